"""The manual's commands run, its links lead somewhere, and it leaves nothing out."""

import json
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from tests.files import SAMPLES, run
from xlcal.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
MANUAL = "\n".join(PAGES.values())
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
COMMANDS = [
    step.removeprefix(".venv/bin/")
    for _, block in BLOCKS
    for step in re.split(r"\n| && ", block)
    if re.match(r"(\.venv/bin/)?xlcal ", step)
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A chair's folder, with the files that the manual speaks of."""
    shutil.copytree(ROOT / "workbook_templates", tmp_path / "workbook_templates")
    shutil.copy(ROOT / "workbook_templates" / "example.xlsx", tmp_path / "reviews.xlsx")
    shutil.copy(SAMPLES / "exports" / "hotcrp-reviews.csv", tmp_path / "reviews.csv")
    monkeypatch.chdir(tmp_path)
    return tmp_path


# Installing is for Windows; tests/excel tries it against a scratch profile.
@pytest.mark.parametrize("command", [c for c in COMMANDS if c != "xlcal addin install"])
def test_a_command_in_the_manual_runs_and_writes_a_file(command, folder):
    before = set(folder.iterdir())
    done = run(*shlex.split(command)[1:])
    assert done.exit_code == 0, done.stderr
    assert set(folder.iterdir()) > before


@pytest.mark.parametrize(
    "code", [block for kind, block in BLOCKS if kind == "python"], ids=lambda code: code[:20]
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


def test_ci_runs_the_readmes_test_command():
    (command,) = (block for _, block in BLOCKS if "bin/pytest" in block)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
