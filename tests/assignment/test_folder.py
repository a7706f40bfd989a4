"""What `xlcal assign` writes, as another program sees it."""

import csv
import json
import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.assignment.judging import JUDGES, Opened, assign, assignments, fill_in
from tests.files import SAMPLES, read, run, triples, warnings_of
from xlcal.assignment.folder import file_stems
from xlcal.reading.from_file import read_files


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "sheets"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_each_sheet_holds_its_own_submissions_and_the_rubric(folder):
    teams = ["Team,Project,Members", *(f"T{n},Idea {n}!,{JUDGES[n % 4]}" for n in range(8))]
    options = ["--criteria", "Idea=2,Demo,Title (weight 1)", "--scale", "0:10"]
    outcome = assign(folder, *options, "--per-submission", 2, teams=teams)
    assert "16 reviews: 2 for each of 8 teams, and 4 from each of 4 reviewers" in outcome.output
    assert set(contents(folder)) == {"assignments.csv", *(f"{name}.xlsx" for name in JUDGES)}
    for n, judge in enumerate(JUDGES):
        opened = Opened(folder / f"{judge}.xlsx")
        assert list(opened.rows) == [team for name, team in assignments(folder) if name == judge]
        assert not {f"T{n}", f"T{n + 4}"} & set(opened.rows)
        text = " ".join(str(cell) for row in opened.sheet.values for cell in row)
        assert set(re.findall(r"T\d", text)) == set(opened.rows)
        assert "0 (worst) to 10 (best)" in text and "Idea 50%, Demo 25%, Title 25%" in text
        assert list(opened.headings) == [
            "Submission",
            "Title*",
            "Idea",
            "Demo",
            "Title",
            "Conflict",
            "Comment",
        ]
        rules = opened.sheet.data_validations.dataValidation
        assert [(str(rule.sqref), rule.formula1, rule.formula2) for rule in rules] == [
            ("C7:E10", "0.0", "10.0"),
            ("F7:F10", '"yes,no"', None),
        ]


@pytest.mark.parametrize("words", [["C", "B", "A"], ['"no"', "x" * 200, "y" * 200]])
def test_a_scale_of_words_is_a_drop_down(folder, words):
    assign(folder, "--scale", ",".join(words))
    sheet = Opened(folder / "Ann.xlsx").sheet
    source = sheet.data_validations.dataValidation[0].formula1
    offered = source[1:-1].split(",") if '"' in source else [c.value for c in sheet[source][0]]
    assert offered == words and len(source) <= 255


def test_text_stays_text(folder):
    names = ["=1+1", "007", "@home", "http://x.org", "<r>a</r>", "{=A1}"]
    assert assign(folder, "--per-submission", 1, judges=["=2+2"], teams=names).exit_code == 0
    opened = Opened(next(folder.glob("*.xlsx")))
    assert opened.reviewer == "=2+2" and set(opened.rows) == set(names)
    assert all(cell.data_type != "f" for row in opened.sheet.iter_rows() for cell in row)
    assert {("'=2+2", "'=1+1"), ("'=2+2", "007")} <= set(assignments(folder))


LETTERS = 'aAáe\u0301ß./\\:*?"<>|~$ -\t\n\x00\u202e😀'
AWKWARD = ["../up", "a/b", "a\\b", "CON", "con.txt", "LPT¹", "...", "~$x", "é", "e", "É", "长" * 99]


@given(
    st.lists(st.sampled_from([*AWKWARD, "e (2)", "x.calibrated"]) | st.text(LETTERS), max_size=12)
)
def test_any_names_make_safe_and_different_files(names):
    stems = file_stems(names)
    bare = [re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", s)).lower() for s in stems]
    assert len(set(bare)) == len(names)
    for stem, plain in zip(stems, bare, strict=True):
        assert re.fullmatch(r'[^\\/:*?"<>|.~\x00-\x1f]+', stem) and stem == stem.strip()
        assert len(stem.encode()) < 80 and plain not in ("con", "lpt1")


@pytest.mark.parametrize("left", ["assignments.csv", "Ann.xlsx", "renamed.xlsx"])
def test_a_folder_never_gets_a_second_deal(folder, left):
    assign(folder)
    fill_in(folder)
    (folder / "Bo.xlsx").rename(folder / "renamed.xlsx")
    for path in folder.iterdir():
        if path.name != left:
            path.unlink()
    before = contents(folder)
    outcome = assign(folder, "--seed", 2)
    assert outcome.exit_code == 2 and f"already holds {left}" in outcome.output
    assert contents(folder) == before


def test_a_full_disk_leaves_nothing_behind(folder, monkeypatch):
    really_open = Path.open

    def open_until_full(path, *arguments, **keywords):
        if path.name == "Cy.xlsx":
            raise OSError(28, "No space left on device")
        return really_open(path, *arguments, **keywords)

    monkeypatch.setattr(Path, "open", open_until_full)
    assert "No space left" in assign(folder).output
    assert not folder.exists()


def test_the_seed_that_is_shown_deals_the_same_again(folder, tmp_path):
    assign(folder)
    lists = ["--reviewers", tmp_path / "judges.csv", "--submissions", tmp_path / "teams.csv"]
    seed = re.search(r"--seed (\d+)", run("assign", *lists, "-o", tmp_path / "a").output)[1]
    run("assign", *lists, "-o", tmp_path / "b", "--seed", seed)
    assert assignments(tmp_path / "a") == assignments(tmp_path / "b")


def test_a_sheet_holds_nothing_that_gives_away_the_seed_or_a_cost(folder, tmp_path):
    assign(folder, "--seed", 987654, teams=["Team,Cost", "Owls,123451", "Bats,123452"])
    hidden = Opened(next(folder.glob("*.xlsx"))).sheet["C3"].value
    assert "987654" not in hidden and "12345" not in hidden and "seed" not in json.loads(hidden)
    lists = ["--reviewers", tmp_path / "judges.csv", "--submissions", tmp_path / "teams.csv"]
    seed = re.search(r"--seed (\d+)", run("assign", *lists, "-o", tmp_path / "a").output)[1]
    assert int(seed) > 10**9  # or trying each would find the one that gives this pile


def test_hotcrps_committee_with_two_namesakes(folder, tmp_path):
    committee = (SAMPLES / "exports" / "hotcrp" / "pcinfo.csv").read_text("utf-8").splitlines()
    papers = ["ID,Authors", "1,Wei Elm", *(f"{n},Someone" for n in range(2, 11))]
    conflicts = tmp_path / "conflicts.csv"
    conflicts.write_text("paper,name,email\n2,Wei Elm,wei2@madeup.test\n3,Wei Elm,")
    outcome = assign(
        folder,
        *("--conflicts", conflicts, "--per-submission", 8, "--hotcrp", folder / "up.csv"),
        judges=committee,
        teams=papers,
    )
    assert outcome.exit_code == 0
    first, second = "Wei Elm (wei1@madeup.test)", "Wei Elm (wei2@madeup.test)"
    fill_in(folder)
    reading = read(folder)
    assert reading.panel.conflicts == {
        *((who, paper) for who in (first, second) for paper in "13"),
        (second, "2"),
    }
    emails = reading.panel.reviewer_keys
    assert sorted(emails.values()) == sorted(row["email"] for row in csv.DictReader(committee))
    assert {(who, paper) for who, paper, _ in triples(reading)} == set(assignments(folder))
    assert not reading.receipt.left_out and not warnings_of(reading)
    with (folder / "up.csv").open() as file:
        assert list(csv.reader(file)) == [
            ["paper", "action", "email"],
            *([paper, "primaryreview", emails[who]] for who, paper in assignments(folder)),
        ]

    assert run("process", folder, "-o", tmp_path / "result.xlsx").exit_code == 0
    more = tmp_path / "more"
    run("assign", "--after", tmp_path / "result.xlsx", "--extra", 15, "-o", more)
    fill_in(more)
    both = read_files([folder, more], {})[0]
    assert (len(both.reviews.reviewers), len(both.reviews.score)) == (10, 95)


def test_a_file_of_conflicts(folder, tmp_path):
    (tmp_path / "conflicts.csv").write_text("Reviewer,Submission\nann,owls\nBo,Bats\nEd,Elks")
    outcome = assign(folder, "--conflicts", tmp_path / "conflicts.csv")
    assert not {("Ann", "Owls"), ("Bo", "Bats")} & set(assignments(folder))
    assert "2 known" in outcome.output and "Ed" in outcome.output


def test_conflicts_in_the_lists_and_columns_that_are_not_used(folder):
    judges = ["Name,Conflicts,Happy to do,Email", "Ann,Owls; Bats,2,a@x.org", "Bo,-,,a@x.org", "Cy"]
    teams = ["Team,Conflict with,Cost", "Owls,Bo,5", "Bats,Cy,tbd"]
    outcome = assign(folder, "--per-submission", 1, judges=judges, teams=teams)
    assert set(assignments(folder)) == {("Cy", "Owls"), ("Bo", "Bats")}
    assert "Not used in judges.csv: 'Happy to do'" in outcome.output
    assert "No cost can be read for 'Bats'" in outcome.output


def test_a_first_name_that_looks_like_a_heading_is_not_dropped_in_silence(folder, tmp_path):
    outcome = assign(folder, teams=["Project", "Owls"])
    assert "'Project' in teams.csv was read as a heading" in " ".join(outcome.output.split())
    assign(tmp_path / "again", teams=["Name", "Project", "Owls"])
    assert {team for _, team in assignments(tmp_path / "again")} == {"Project", "Owls"}


@pytest.mark.parametrize("options", [["--extra", 3], ["--after", "x.xlsx", "--extra", 3]])
def test_the_two_forms_do_not_mix(folder, options):
    outcome = assign(folder, *options)
    assert outcome.exit_code == 2 and "For a further round" in outcome.output
