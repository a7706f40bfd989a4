"""Through a real pseudo-terminal, as a chair would answer."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.files import SAMPLES, run

pty = pytest.importorskip("pty")

FILMS = SAMPLES / "organisers" / "film-corner.csv"


def on_terminal(arguments, typed):
    """The exit status, and all that the screen showed."""
    screen, terminal = pty.openpty()
    os.write(screen, typed.encode())
    command = [sys.executable, "-m", "xlcal", *map(str, arguments)]
    shown = b""
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as child:
        os.close(terminal)
        try:
            while part := os.read(screen, 4096):
                shown += part
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(screen)
    return child.returncode, shown.decode()


def means_in(path):
    submissions = json.loads(path.read_text("utf-8"))["submissions"]
    return {each["id"]: round(each["mean"], 2) for each in submissions}


def commands_in(text):
    return [shlex.split(line) for line in re.findall(r"^ +xlcal (.*?)\r?$", text, re.MULTILINE)]


def test_on_a_terminal_one_picks_an_answer_and_the_printed_command_skips_it(tmp_path):
    target = tmp_path / "a.json"
    status, shown = on_terminal(["process", FILMS, "-o", target], "7\n1\n\x04")
    assert (status, means_in(target)["Deep nets"]) == (0, 4.67)
    assert "1. Reviewers: Ann, Bob, Cy, Di. Ranked: Deep nets" in shown
    answered = target.read_text("utf-8")
    (printed,) = commands_in(shown)
    assert run(*printed).exit_code == 0
    assert target.read_text("utf-8") == answered


def test_on_a_terminal_one_can_type_the_ranges(tmp_path):
    target = tmp_path / "a.json"
    status, shown = on_terminal(["process", FILMS, "-o", target], "3\nB2:C\nB1:C1\n\n\n\x04")
    assert (status, means_in(target)["Deep nets"]) == (0, 4.5)
    assert "--scores-at B2:C --reviewers-at B1:C1" in shown


def test_with_no_answer_nothing_is_written(tmp_path):
    status, _ = on_terminal(["process", FILMS, "-o", tmp_path / "a.json"], "\x04")
    assert (status, list(tmp_path.iterdir())) == (1, [])


def test_elsewhere_each_answer_is_a_command_to_paste(tmp_path):
    source = shutil.copy(FILMS, tmp_path / "Ann's & Bob's films.csv")
    target = tmp_path / "the result.json"
    asked = run("process", source, "-o", target, "--accept", 2)
    assert (asked.exit_code, target.exists()) == (2, False)
    assert "--scores-at" in asked.stderr
    ranked = []
    for command in commands_in(asked.stderr):
        assert "--accept" in command and run(*command).exit_code == 0
        ranked.append(set(means_in(target)))
    assert "Deep nets" in ranked[0] and ranked[1] == {"Ann", "Bob", "Cy", "Di"}


def test_yes_takes_the_first_answer_and_says_so(tmp_path):
    target = tmp_path / "a.json"
    done = run("process", FILMS, "-o", target, "--yes")
    assert (done.exit_code, means_in(target)["Deep nets"]) == (0, 4.67)
    assert "--reviewers-in columns" in " ".join(done.output.split())
