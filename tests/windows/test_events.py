"""The made-up events of tests/test_events.py, with each command run by the installed xlcal."""

from pathlib import Path

import pytest

from tests import test_events as events
from tests.windows.wine import DRIVE, on_windows


@pytest.fixture(autouse=True)
def commands_run_on_windows(windows, folder, monkeypatch):
    def succeed(*arguments):
        words = [
            on_windows(Path(word)) if word.startswith(str(DRIVE)) else word
            for word in map(str, arguments)
        ]
        run = windows.xlcal(*words, folder=folder)
        assert run.status == 0, run.text
        return run.text

    monkeypatch.setattr(events, "succeed", succeed)


def test_a_conference(folder):
    events.test_a_conference(".xlsx", folder)


def test_a_grant_panel(calc, folder):
    events.test_a_grant_panel(calc, folder)


def test_a_hackathon(folder):
    events.test_a_hackathon(folder)
