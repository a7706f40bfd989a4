"""The manual's commands run, its links lead somewhere, and it leaves nothing out."""

import json
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import xlcal
from docs import generate
from tests.assignment.judging import fill_in
from tests.files import SAMPLES, run, write_csv
from tests.working_file import chair
from xlcal.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
MANUAL = "\n".join(PAGES.values())
BLOCK = r"^```(\w*)\n(.*?)^```"
BLOCKS = re.findall(BLOCK, MANUAL, re.MULTILINE | re.DOTALL)


def commands_of(page):
    """Installing is for Windows, where tests/windows tries it."""
    blocks = re.findall(BLOCK, PAGES[page], re.MULTILINE | re.DOTALL)
    steps = [step for _, block in blocks for step in re.split(r"\n| && ", block)]
    commands = [step for step in steps if re.match(r"(\.venv/bin/)?xlcal (?!addin install)", step)]
    return [shlex.split(command, comments=True)[1:] for command in commands]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A chair's folder, with the files that the manual speaks of."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "workbook_templates", "workbook_templates")
    shutil.copy(ROOT / "workbook_templates" / "example.xlsx", "reviews.xlsx")
    for name in ("reviews.csv", "after-rebuttal.csv"):
        shutil.copy(SAMPLES / "exports" / "hotcrp-reviews.csv", name)
    shutil.copy(ROOT / "docs" / "tutorial" / "scores.csv", "scores.csv")
    write_csv(Path("late.csv"), [["Reviewer", "Paper", "Score"], ["Zoë", 1, 3]])
    Path("late-teams.csv").write_text("Team 31\n")
    for name in ("mine.xlsx", "theirs.xlsx"):
        run("process", "reviews.csv", "-o", name)
    for name, noun, count in (("judges", "Judge", 10), ("teams", "Team", 30)):
        Path(f"{name}.csv").write_text("".join(f"{noun} {n + 1}\n" for n in range(count)))
    scores = [
        [who, f"G{n}", 10_000 * n, *((n * k + len(who)) % 9 + 1 for k in (2, 5))]
        for n in range(1, 9)
        for who in ("Ann", "Boris", "Carmen")
    ]
    headings = ["Reviewer", "Proposal", "Amount requested", "Impact", "Feasibility"]
    write_csv(Path("grants.csv"), [headings, *scores])
    return tmp_path


@pytest.mark.parametrize("page", list(filter(commands_of, PAGES)), ids=lambda path: path.name)
def test_the_commands_of_a_page_run_in_order_and_each_writes_a_file(page, folder):
    def contents():
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*.*")}

    for command in commands_of(page):
        before = contents()
        done = run(*command)
        assert done.exit_code == 0, (command, done.stderr)
        assert contents() != before
        if command[0] == "assign":
            fill_in(Path(command[command.index("-o") + 1]))


def test_the_tutorial_goes_as_it_says(folder):
    rank, with_settings, with_decisions, letters = commands_of(ROOT / "docs" / "tutorial.md")
    result = folder / "scores.calibrated.xlsx"

    said = run(*rank).stdout
    assert "settle 6 of 12 decisions" in said and "WARNING" in said

    chair.set_settings(result, Scale="1:10", Comments_column="Comment")
    done = run(*with_settings)
    assert done.exit_code == 0 and "WARNING" not in done.stdout
    ranked = [row["Submission"] for row in chair.table(result, "Ranking")]
    assert ranked[:5] == ["P7", "P3", "P5", "P9", "P1"]
    reviewers = {row["Reviewer"]: row["In plain words"] for row in chair.table(result, "Reviewers")}
    unusual = {name: words for name, words in reviewers.items() if words != "typical"}
    assert unusual == {"Amara": "lenient", "Bruno": "harsh", "Dagny": "lenient"}

    chair.type_into(result, {"Final decision": dict.fromkeys(ranked[:4], "accept")})
    assert "proposes to reject 8" in run(*with_decisions).stdout

    assert run(*letters).exit_code == 0
    rows = chair.table(folder / "letters.xlsx", "Letters")
    outcomes = {row["Submission"]: row["Outcome"] for row in rows}
    assert outcomes == dict.fromkeys(ranked, "reject") | dict.fromkeys(ranked[:4], "accept")
    assert all("@" in row["Contact"] and row["Comments"] for row in rows)
    assert [name for name in reviewers if name in str(rows)] == []


@pytest.mark.parametrize(
    "code",
    # The script for OpenReview runs against a mock, with the tests of real exports.
    [block for kind, block in BLOCKS if kind == "python" and "import openreview" not in block],
    ids=lambda code: code[:20],
)
def test_python_in_the_manual_runs(code, folder):
    exec(code, {})


def test_every_command_and_option_is_documented():
    def words(command, path):
        yield path
        for parameter in command.params:
            yield from (name for name in parameter.opts if name.startswith("--"))
        for name, part in command.commands.items() if isinstance(command, click.Group) else ():
            yield from words(part, f"{path} {name}")

    assert {word for word in words(main, "xlcal") if word not in MANUAL} == {"--version"}


@pytest.mark.parametrize("path", generate.PAGES, ids=lambda path: path.name)
def test_a_generated_page_is_up_to_date(path):
    assert PAGES[path] == generate.PAGES[path](), "Run: python docs/generate.py"


def test_what_the_reference_calls_public_is_there(folder):
    run("process", "reviews.xlsx", "-o", "a.json")
    keys = list(json.loads((folder / "a.json").read_text("utf-8")))
    result = xlcal.rank_file("reviews.xlsx")
    promised = keys[keys.index("verdict") : keys.index("notices") + 1]
    assert [key for key in promised if not hasattr(result, key)] == []
    reference = PAGES[ROOT / "docs" / "reference.md"]
    assert [name for name in xlcal.__all__ if f"`{name}" not in reference] == []


def test_every_json_key_is_documented(folder):
    run("process", "reviews.xlsx", "-o", "a.json")
    document = json.loads((folder / "a.json").read_text("utf-8"))
    keys = [*document, *document["input"], *document["submissions"][0], *document["reviewers"][0]]
    assert [key for key in keys if f"`{key}`" not in PAGES[ROOT / "docs" / "reference.md"]] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings
            ]


def test_every_picture_is_shown_and_the_readme_lists_every_page():
    assert [path.name for path in ROOT.glob("docs/images/*") if path.name not in MANUAL] == []
    readme = PAGES[ROOT / "README.md"]
    assert [path.name for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in readme] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = (block for _, block in BLOCKS if "bin/pytest" in block)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")


def test_the_developers_page_shows_every_folder_and_names_only_files_that_exist():
    page = PAGES[ROOT / "docs" / "development.md"]
    folders = {path.parent.name for path in (ROOT / "xlcal").rglob("__init__.py")}
    assert {name for name in folders if f" {name}/" not in page} == set()
    assert [
        name for name in re.findall(r"`(\w+/[\w/.]*)`", page) if not (ROOT / name).exists()
    ] == []
