"""Would Excel open it? Every kind of file that xlcal writes, with short names and long."""

import json
import os
import shutil
import subprocess
import warnings

import openpyxl
import pytest
import xlsxwriter

from tests.assignment.judging import fill_in
from tests.files import run, write_csv
from tests.opening.limits import breaches
from tests.source import ROOT
from tests.working_file.chair import type_into

TEMPLATES = ["example", "grid", "list", "self-test"]
KINDS = [
    *("accept", "budget", "prizes", "tracks", "no cut", "updated", "anonymous"),
    *("special prizes", "minimum", "letters", "member's copy"),
    *("named grid", "turned grid", "rubric list", "word grid", "word list"),
    *("score sheet", "word sheet", "further sheet"),
]


def succeed(*arguments):
    done = run(*arguments)
    assert done.exit_code == 0, done.output


def write_all(folder, name):
    """`name` makes a name, a title or a heading out of a short one."""
    judges, teams = [name(f"Judge {n}") for n in range(4)], [name(f"Team {n}") for n in range(6)]
    criteria, words = [name("Idea"), name("Demo")], [name(word) for word in ("ugh", "meh", "wow")]
    facts = {
        team: [name(f"On {n}") * 9, name(f"Area {n % 2}"), 100 * n + 50]
        for n, team in enumerate(teams)
    }
    headings = ["Submission", "Title", "Track", "Cost"]
    reviews = write_csv(
        folder / "reviews.csv",
        [
            ["Reviewer", *headings, *criteria, "Comments for authors"],
            *(
                [
                    judge,
                    team,
                    *facts[team],
                    1 + (t + j // 2) % 5,
                    1 + (2 * t + j % 2) % 5,
                    name("Good") * 40,
                ]
                for j, judge in enumerate(judges)
                for t, team in enumerate(teams)
            ),
        ],
    )
    rubric = ("--criteria", ",".join(f"{each}={n}" for n, each in enumerate(criteria, 1)))
    lists = (
        *("--reviewers", write_csv(folder / "who.csv", [["Reviewer"], *zip(judges)])),
        "--submissions",
        write_csv(folder / "what.csv", [headings, *([team, *facts[team]] for team in teams)]),
    )
    process = ("process", reviews, *rubric, "--scale", "1:5", "--yes")
    scale = ("--scale", ",".join(words))
    commands = {
        "accept": (*process, "--accept", 2),
        "budget": (*process, "--budget", 600),
        "prizes": (*process, "--prizes", 2),
        "tracks": (*process, "--accept", f"{name('Area 0')}=1,{name('Area 1')}=2"),
        "no cut": process,
        "special prizes": (*process, "--prizes", f"2,{criteria[1]}=1,{name('Area 0')}=1"),
        "minimum": (*process, "--accept", 3, "--minimum", f"2,{criteria[0]}=2"),
        "named grid": ("template", "grid", *lists),
        "turned grid": ("template", "grid", *lists, "--reviewers-in", "columns"),
        "rubric list": ("template", "list", *lists, *rubric),
        "word grid": ("template", "grid", *scale),
        "word list": ("template", "list", *scale),
    }
    for kind, command in commands.items():
        succeed(*command, "-o", folder / f"{kind}.xlsx")
    updated = shutil.copy(folder / "accept.xlsx", folder / "updated.xlsx")
    type_into(
        updated, {"Final decision": {teams[0]: name("poster")}, "Note": {teams[1]: name("Hm") * 9}}
    )
    succeed("update", updated, "--letters", folder / "letters.xlsx")
    succeed("update", updated, "--copy-for", judges[0], "-o", folder / "member's copy.xlsx")
    succeed("update", updated, "--anonymous", "-o", folder / "anonymous.xlsx")
    for kind, options in {"score sheet": rubric, "word sheet": scale}.items():
        succeed("assign", *lists, *options, "--per-submission", 2, "--seed", 1, "-o", folder / kind)
    shutil.copytree(folder / "score sheet", folder / "back")
    fill_in(folder / "back")
    succeed("process", folder / "back", "--accept", 2, "--yes", "-o", folder / "first.xlsx")
    succeed(
        "assign", "--after", folder / "first.xlsx", "--extra", 2, "-o", folder / "further sheet"
    )
    for kind in (kind for kind in KINDS if kind.endswith("sheet")):
        shutil.copy(min((folder / kind).glob("*.xlsx")), folder / f"{kind}.xlsx")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """By a name such as `long/budget.xlsx`."""
    root = tmp_path_factory.mktemp("written")
    makers = {
        "plain": str,
        "long": lambda name: f"{name} " + "R&D’s <b> 😀 and so on " * 15 + "end",
    }
    for kind, maker in makers.items():
        (root / kind).mkdir()
        # XlsxWriter only warns as it drops what is too large.
        with warnings.catch_warnings(action="error", category=UserWarning):
            write_all(root / kind, maker)
    shutil.copytree(ROOT / "workbook_templates", root / "shipped")
    succeed("addin", "build", "-o", root / "xlcal.xlam")
    many = ",".join(f"Criterion number {n} of a long rubric" for n in range(50))
    succeed("template", "list", "--criteria", many, "-o", root / "many criteria.xlsx")
    return root


FILES = [
    *(f"{folder}/{kind}.xlsx" for folder in ("plain", "long") for kind in KINDS),
    *(f"shipped/{name}.xlsx" for name in TEMPLATES),
    *("xlcal.xlam", "many criteria.xlsx"),
]


@pytest.fixture(scope="module")
def faults():
    """What Microsoft's Open XML SDK finds wrong with a file."""
    if not (program := shutil.which("ooxml-validator")):
        required = os.environ.get("XLCAL_REQUIRE_VALIDATOR") == "1"
        (pytest.fail if required else pytest.skip)("ooxml-validator is not on the path")
    return lambda path: json.loads(subprocess.run([program, path], capture_output=True).stdout)[
        "errors"
    ]


@pytest.mark.parametrize("name", FILES)
def test_it_keeps_within_excels_limits(written, name):
    assert breaches(written / name) == []


@pytest.mark.parametrize("name", FILES)
def test_microsofts_validator_passes_it(written, faults, name):
    assert faults(written / name) == []


def test_the_validator_does_find_faults(faults, tmp_path):
    book = openpyxl.Workbook()
    book.active.sheet_view.zoomScale = 5000
    book.save(tmp_path / "a.xlsx")
    assert any("zoomScale" in fault["description"] for fault in faults(tmp_path / "a.xlsx"))


def test_the_check_of_limits_does_find_breaches(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.set_row(0, 410)
        sheet.write_column("A1", [f'="{"x" * 256}"', "=1" + "+1" * 4100, f"=SUM(1{',1' * 255})"])
    assert len(breaches(tmp_path / "a.xlsx")) == 4
