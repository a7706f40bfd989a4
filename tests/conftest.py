import os
import random

import pytest
from hypothesis import settings

from tests import calc as libreoffice

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def calc(tmp_path_factory):
    if obstacle := libreoffice.obstacle():
        required = os.environ.get("XLCAL_REQUIRE_LIBREOFFICE") == "1"
        (pytest.fail if required else pytest.skip)(obstacle)
    with libreoffice.started(tmp_path_factory.mktemp("profile")) as calc:
        yield calc


@pytest.fixture(autouse=True)
def same_deals_at_each_run(monkeypatch):
    """`assign` draws a seed where none is given."""
    monkeypatch.setattr("secrets.randbelow", random.Random(0).randrange)
