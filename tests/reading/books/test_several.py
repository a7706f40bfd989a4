"""Several sheets, files and folders."""

import shutil

import pytest

from tests.files import SAMPLES, read, run, triples, warnings_of, write_csv, write_xlsx
from tests.reading.advice import answered, offered, question
from xlcal import InputError
from xlcal.reading.from_file import read_files

ANN = [["Team", "Score"], ["A", 5], ["B", 2], ["C", 3]]
BOB = [["Team", "Score"], ["A", 4], ["B", 1], ["C", 3]]
GRID = [["Team", "Ann", "Bob"], ["A", 5, 4], ["B", 2, 1], ["C", 3, 3]]
REVIEWS = {(who, *row) for who, rows in (("Ann", ANN), ("Bob", BOB)) for row in rows[1:]}
LIST = [["Judge", "Team", "Score"], *map(list, sorted(REVIEWS))]

OTHER_SHEETS = {
    "a summary like a judge's": {"Sheet9": [ANN[0], ["A", 4.5], ["B", 1.5], ["C", 3]]},
    "a blank form": {"Blank": [ANN[0], ["A"], ["B"], ["C"]]},
    "a pivot table": {"Pivot": [["Row Labels", "A", "B", "C"], ["Ann", 5, 2, 3], ["Bob", 4, 1, 3]]},
    "an overview": {"Overview": GRID},
    "a look-up": {"Info": [["Team", "Table", "Year"], ["A", 12, 2024], ["B", 14, 2025]]},
    "the judges": {"Panel": [["Judge", "Load", "Years"], ["Ann", 3, 5], ["Bob", 3, 2]]},
    "notes": {"Notes": [["Slots", 2], ["Room", 14]]},
}
LAYOUTS = {"judges": {"Ann": ANN, "Bob": BOB}, "list": {"Marks": LIST}}


@pytest.mark.parametrize("others", OTHER_SHEETS.values(), ids=OTHER_SHEETS)
@pytest.mark.parametrize("sheets", LAYOUTS.values(), ids=LAYOUTS)
def test_other_sheets_are_passed_over_and_listed(sheets, others, tmp_path):
    reading = read(write_xlsx(tmp_path / "a.xlsx", **others, **sheets))
    assert (triples(reading), warnings_of(reading)) == (REVIEWS, "")
    assert list(others)[0] in str(reading.receipt.left_out[0])


@pytest.mark.parametrize(
    "sheets",
    [
        {"Ann": ANN, "Ann (2)": ANN, "Bob": BOB},
        {"Copy of Ann": ANN[:-1], "Ann": ANN, "Bob": BOB},
        {"Marks": GRID, "Sheet2": GRID},
        {"Marks": LIST, "Sheet2": LIST[:-1]},
    ],
)
def test_a_copy_counts_once(sheets, tmp_path):
    reading = read(write_xlsx(tmp_path / "a.xlsx", **sheets))
    assert (triples(reading), warnings_of(reading)) == (REVIEWS, "")


@pytest.mark.parametrize(
    "sheets",
    [
        {"Ann": ANN, "Ann (2)": [*ANN[:-1], ["C", 1]], "Bob": BOB},
        {"Marks": GRID, "Ann (2)": [*GRID[:-1], ["C", 3, 1]]},
        {"Marks": LIST, "Ann (2)": [*LIST[:-1], ["Bob", "C", 1]]},
    ],
)
def test_a_copy_that_differs_is_asked_about(sheets, tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", **sheets)
    assert offered(path)[0] == {"ignore": ["Ann (2)"]}
    assert triples(read(path, yes=True)) == REVIEWS


def test_a_judge_may_have_moved_the_columns(tmp_path):
    moved = [row[::-1] for row in ANN]
    for sheets in ({"Ann": moved, "Bob": BOB}, {"Bob": BOB, "Ann": moved}):
        assert triples(read(write_xlsx(tmp_path / "a.xlsx", **sheets))) == REVIEWS


def test_late_reviews_under_other_headings_are_added(tmp_path):
    late = [["Reviewer", "Project", "Rating"], ["Cy", "A", 2]]
    reading = read(write_xlsx(tmp_path / "a.xlsx", LIST, Late=late))
    assert triples(reading) == {*REVIEWS, ("Cy", "A", 2)}
    assert "Late" in [guess.value for guess in reading.receipt.assumed]


def test_a_sheet_that_cannot_be_read_is_not_dropped_in_silence(tmp_path):
    late = [["Team", "Cy", "Di"], ["D", 2, 3], [None, 4, 4]]
    with pytest.raises(InputError, match="Late!A3 names no submission"):
        read(write_xlsx(tmp_path / "a.xlsx", GRID, Late=late))
    assert "Late!A3" in warnings_of(read(write_xlsx(tmp_path / "a.xlsx", LIST, Late=late)))


def test_a_judges_sheet_may_have_its_criteria_down_the_side(tmp_path):
    def down(rows):
        teams, scores = zip(*rows[1:], strict=True)
        return [["Criterion", *teams], ["Idea", *scores], ["Demo", *scores]]

    path = write_xlsx(tmp_path / "a.xlsx", Ann=down(ANN), Bob=down(BOB))
    assert triples(read(path, each_sheet="reviewer")) == triples(read(path, yes=True)) == REVIEWS


def test_tables_signed_above_are_each_a_judges(tmp_path):
    rows = [["Judge:", "Ann"], *ANN, [], ["Judge:", "Bob"], *BOB]
    assert triples(read(write_csv(tmp_path / "a.csv", rows))) == REVIEWS


def test_other_sheets_give_details_and_conflicts(tmp_path):
    info = [["Team", "Members"], ["A", "Ina"], ["B", "Jon"]]
    conflicts = [["Reviewer", "Submission"], ["Cy", "B"]]
    rows = [*LIST, ["Cy", "A", 3]]
    panel = read(write_xlsx(tmp_path / "a.xlsx", rows, Info=info, Conflicts=conflicts)).panel
    assert (panel.details["Members"]["B"], panel.conflicts) == ("Jon", {("Cy", "B")})


def test_a_folder_is_read_without_what_xlcal_and_excel_leave_in_it(tmp_path):
    files = [
        write_csv(tmp_path / "scores Ann.csv", ANN),
        write_xlsx(tmp_path / "scores Bob.xlsx", BOB),
    ]
    for ending in ("csv", "json", "xlsx"):
        options = ("--accept", 1, "--hotcrp", tmp_path / "upload.csv") if ending == "csv" else ()
        assert run("process", tmp_path, "-o", tmp_path / f"out.{ending}", *options).exit_code == 0
    shutil.copy(SAMPLES.parent / "promises" / "d9d1cd6" / "result.xlsx", tmp_path / "old.xlsx")
    shutil.copy(files[0], tmp_path / "out.backup-1.csv")
    (tmp_path / "~$scores Bob.xlsx").write_bytes(b"\x05Bob")
    (tmp_path / "poster.pdf").write_bytes(b"%PDF")
    reading = read(tmp_path)
    assert (triples(reading), warnings_of(reading)) == (REVIEWS, "")
    assert list(reading.paths) == files


def test_several_folders_and_a_file_named_twice(tmp_path):
    for day, rows in (("mon", slice(1, 3)), ("tue", slice(3, 4))):
        (tmp_path / day).mkdir()
        write_csv(tmp_path / day / "Ann.csv", [ANN[0], *ANN[rows]])
        write_csv(tmp_path / day / "Bob.csv", [BOB[0], *BOB[rows]])
    paths = [tmp_path / "mon", tmp_path / "tue", tmp_path / "mon" / "Ann.csv"]
    assert triples(read_files(paths, {})[0]) == REVIEWS


def test_a_file_that_cannot_be_opened_is_refused_and_can_be_ignored(tmp_path):
    write_csv(tmp_path / "a.csv", LIST)
    (tmp_path / "Cy.xlsx").write_bytes(b"PK\x03\x04 cut short")
    assert "--ignore Cy.xlsx" in question(tmp_path, yes=True).worded("command")
    assert triples(read(tmp_path, ignore="Cy.xlsx")) == REVIEWS


def test_a_bad_cell_is_named_with_its_file(tmp_path):
    write_csv(tmp_path / "Ann.csv", ANN)
    write_csv(tmp_path / "Bob.csv", [*BOB, ["D", "oops"]])
    with pytest.raises(InputError, match="Bob.csv!B5 holds 'oops'"):
        read(tmp_path)


@pytest.mark.parametrize("headings", [["Team", "Rating"], ["Team", "Score", "Bonus"]])
def test_a_judge_who_changed_the_headings_is_not_dropped_in_silence(headings, tmp_path):
    changed = [headings, *([*row, 1][: len(headings)] for row in ANN[1:])]
    path = write_xlsx(tmp_path / "a.xlsx", Ann=ANN, Bob=BOB, Cy=changed)
    with_cy, without = (triples(read(path, **options)) for options in offered(path))
    assert (with_cy - REVIEWS, without) == ({("Cy", *row) for row in ANN[1:]}, REVIEWS)


def test_tracks_that_each_count_from_1_are_asked_about(tmp_path):
    long = [LIST[0], ["Ann", 1, 5], ["Bob", 1, 4], ["Ann", 2, 2]]
    short = [LIST[0], ["Cy", 1, 1], ["Di", 1, 2]]
    path = write_xlsx(tmp_path / "a.xlsx", Long=long, Short=short)
    apart, together = (read(path, **options).reviews.submissions for options in offered(path))
    assert (apart, together) == (("1 Long", "2 Long", "1 Short"), ("1", "2"))


def test_stacked_grids_may_have_numbers_for_headings(tmp_path):
    rows = [["Reviewer", 1, 2], ["Ann", 5, 2], [], ["Reviewer", 3, 4], ["Ann", 3, 1]]
    assert {what for _, what, _ in triples(read(write_csv(tmp_path / "a.csv", rows)))} == set(
        "1234"
    )


def test_a_sheet_for_each_team(tmp_path):
    sheets = {t: [["Judge", "Idea", "Demo"], ["Ann", a, a], ["Bob", b, b]] for t, a, b in GRID[1:]}
    reading = read(write_xlsx(tmp_path / "a.xlsx", **sheets))
    assert (triples(reading), warnings_of(reading)) == (REVIEWS, "")


@pytest.mark.parametrize("names", [("Heats", "Final"), ("Longlist", "Shortlist")])
def test_sheets_that_narrow_the_field_are_not_silently_taken_for_judges(names, tmp_path):
    first = [*GRID, ["D", 1, 2], ["E", 4, 5]]
    later = [GRID[0], ["A", 3, 2], ["E", 5, 3]]
    path = write_xlsx(tmp_path / "a.xlsx", **dict(zip(names, (first, later), strict=True)))
    finals_count = {("Ann", "A", 3), ("Bob", "E", 3), ("Bob", "D", 2)}
    _, answers = answered(path, lambda reading: finals_count <= triples(reading))
    assert answers[-1]["repeats"] == "latest"
