import errno
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import xlcal
from tests.builders import TABLE_1
from tests.files import SAMPLES, run, write_csv, write_xlsx
from xlcal.cli import run as command
from xlcal.report import text_files


@pytest.fixture
def source(tmp_path):
    return write_xlsx(tmp_path / "reviews.xlsx", TABLE_1)


def test_process_prints_a_receipt_and_writes_beside_the_input(source, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)  # reviews are confidential
    before = source.read_bytes()
    done = run("process", source)
    assert (done.exit_code, done.stderr) == (0, "")
    for part in (
        "27 reviews of 9 submissions by 5 reviewers",
        "Scores!A1:I5",
        "reviewers in rows",
        "ASSUMED 0 to 1",
        "--scale",
        "S9",
    ):
        assert part in done.stdout
    assert sorted(os.listdir(source.parent)) == ["reviews.calibrated.xlsx", "reviews.xlsx"]
    assert "reviews.calibrated.xlsx" in done.stdout
    assert source.read_bytes() == before


def test_options_reach_the_result(source, tmp_path):
    options = "--scale -1:1 --accept 25% --accept-above 80 --reject-below 5%"
    options += " --method rate --beta 1 --stretch"
    assert run("process", source, "-o", tmp_path / "a.JSON", *options.split()).exit_code == 0
    settings = json.loads((tmp_path / "a.JSON").read_text("utf-8"))["settings"]
    wanted = {
        "scale": "-1:1",
        "accept": "25%",
        "accept_above": 0.8,
        "reject_below": 0.05,
        "method": "rate",
        "beta": 1,
        "stretch": True,
    }
    assert wanted.items() <= settings.items()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--scale 5", "Cannot read the scale"),
        ("--scale 1:1", "two different numbers"),
        ("--scale nan:1", "two different numbers"),
        ("--scale 1:5", "Scores!A1 holds 0.4"),
        ("--beta 2", "from 0 to 1"),
        ("--beta nan", "from 0 to 1"),
        ("--accept many", "whole number"),
        ("--accept Long=3", "name no track"),
        ("--accept-above lots", "such as 90%"),
        ("--range 7", "such as A1:J6"),
        ("--range Z1:Z9", "nothing in Z1:Z9"),
        ("--score-column Merit", "For a grid"),
        ("--drop-reviewer Zed", "No reviewer is called 'Zed'"),
        ("--hotcrp d.csv", "needs --accept"),
        ("-o out.pdf", ".xlsx, .csv or .json"),
        ("-o nowhere/out.csv", "no folder"),
        ("-o reviews.xlsx", "would overwrite"),
        ("-o link.xlsx", "would overwrite"),
        ("--accept 3 --hotcrp reviews.xlsx", "in .csv"),
        ("--accept 3 --hotcrp a.csv -o a.csv", "would overwrite"),
    ],
)
def test_bad_usage_exits_with_2_and_writes_nothing(options, message, source, monkeypatch):
    monkeypatch.chdir(source.parent)
    os.link(source, "link.xlsx")
    done = run("process", source, *options.split())
    assert done.exit_code == 2
    assert message in done.stderr
    assert sorted(os.listdir()) == ["link.xlsx", "reviews.xlsx"]


def test_a_missing_file(tmp_path):
    done = run("process", tmp_path / "none.csv")
    assert done.exit_code == 2 and "There is no file" in done.stderr


@pytest.mark.parametrize(
    ("owner", "name", "code"),
    [(Path, "replace", errno.EACCES), (text_files, "write_rows", errno.ENOSPC)],
    ids=["locked", "disk full"],
)
def test_a_failed_write_keeps_the_earlier_result(owner, name, code, source, monkeypatch):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    target = source.with_name("out.csv")
    target.write_text("earlier")
    monkeypatch.setattr(owner, name, fail)
    done = run("process", source, "-o", target)
    assert done.exit_code == 2 and os.strerror(code) in done.stderr and "close it" in done.stderr
    assert target.read_text() == "earlier"
    assert sorted(os.listdir(source.parent)) == ["out.csv", "reviews.xlsx"]


def test_a_read_only_target_is_left_alone(source):
    target = source.with_name("out.csv")
    target.touch(0o444)
    assert "read-only" in run("process", source, "-o", target).stderr


def test_hotcrp_gets_only_what_is_settled(tmp_path):
    done = run(
        "process",
        SAMPLES / "exports" / "hotcrp-scores.csv",
        "--accept",
        4,
        "-o",
        tmp_path / "a.json",
        "--hotcrp",
        tmp_path / "d.csv",
    )
    papers = json.loads((tmp_path / "a.json").read_text("utf-8"))["submissions"]
    settled = [f"{p['id']},decision,{p['decision']}" for p in papers if p["decision"] != "discuss"]
    assert done.exit_code == 0 and 0 < len(settled) < len(papers)
    assert (tmp_path / "d.csv").read_text().splitlines() == ["paper,action,decision", *settled]


def test_a_long_run_shows_progress_on_stderr(source, monkeypatch):
    monkeypatch.setattr(command, "_LARGE_FILE", 10)
    assert "Calibrating 27 reviews" in run("process", source).stderr


def test_a_console_without_accents_gets_no_traceback(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["reviewer", "paper", "score"], ["Zoë", "李明", 3]])
    command = [sys.executable, "-m", "xlcal", "process", path]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_help_imports_no_numerics():
    command = [sys.executable, "-X", "importtime", "-m", "xlcal", "process", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--accept" in done.stdout and "click" in done.stderr
    assert not any(name in done.stderr for name in ("numpy", "scipy", "openpyxl", "xlwings"))


def judges(folder):
    folder.mkdir()
    for name, scores in {"ann": (4, 2, 1), "bob": (5, 4, 2)}.items():
        rows = [[name, f"Team {number}", score] for number, score in enumerate(scores, 1)]
        write_csv(folder / f"{name}.csv", [["Judge", "Team", "Score"], *rows])
    return folder


def test_a_folders_result_goes_beside_it(tmp_path, monkeypatch):
    monkeypatch.chdir(judges(tmp_path / "day.one"))
    for name in (".", tmp_path / "day.one"):
        assert "6 reviews" in run("process", name).stdout
    assert sorted(os.listdir(tmp_path)) == ["day.one", "day.one.calibrated.xlsx"]
    assert "would overwrite" in run("process", ".", "-o", "bob.csv").stderr


def test_a_wildcard_may_take_in_the_last_result(tmp_path):
    folder = judges(tmp_path / "judges")
    for _ in range(2):
        assert "6 reviews" in run("process", *sorted(folder.iterdir())).stdout
    assert sorted(os.listdir(folder)) == ["ann.csv", "bob.csv", "panel.calibrated.xlsx"]
    assert len(xlcal.rank_file([folder / "ann.csv", str(folder / "bob.csv")]).reviewers) == 2
    assert xlcal.rank_file(folder).submissions[0].scores == (5, 4)
