"""`update` finds what the chair pointed at by its headings, since the next export may differ."""

import pytest

from tests.files import write_csv
from tests.working_file.chair import as_json, refused, succeed

ROWS = [
    ["Film", "Ann", "Bob", "Last year", "Note"],
    ["Heat", 4, 5, 1, "long"],
    ["Up", 2, 1, 5, None],
    ["Jaws", 3, 4, 2, None],
]
MEANS = {"Heat": 4.5, "Up": 1.5, "Jaws": 3.5}


@pytest.fixture
def result(tmp_path):
    source = write_csv(tmp_path / "films.csv", ROWS)
    pointed = ("--scores-at", "B2:C4", "--reviewers-at", "B1:C1", "--submissions-at", "A2:A4")
    succeed("process", source, *pointed, "-o", tmp_path / "out.xlsx")
    return tmp_path / "out.xlsx"


def means_after(result, rows, *arguments):
    document = as_json(result, write_csv(result.with_name("next.csv"), rows), *arguments)
    return {name: each["mean"] for name, each in document["submissions"].items()}


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["Spring round"], [], *ROWS],
        [[room, *row] for room, row in zip(["Room", "a", "b", "a"], ROWS, strict=True)],
        [[row[n] for n in (3, 2, 0, 4, 1)] for row in ROWS],
    ],
    ids=["the same", "a title above", "a column before", "columns in another order"],
)
def test_the_same_cells_are_found_again(rows, result):
    assert means_after(result, rows) == MEANS


def test_rows_that_were_added_at_the_end_are_read(result):
    assert means_after(result, [*ROWS, ["Alien", 5, 5, 1]]) == MEANS | {"Alien": 5}


def test_a_new_column_of_numbers_is_asked_about(result):
    rows = [[*row[:3], new, *row[3:]] for new, row in zip(["Cy", 3, 3, 5], ROWS, strict=True)]
    said = refused("update", result, write_csv(result.with_name("next.csv"), rows))
    assert "gained the column 'Cy'" in said and said.count("     xlcal update") == 2
    assert means_after(result, rows, "--yes") == {"Heat": 4, "Up": 2, "Jaws": 4}


def test_a_file_without_those_headings_is_not_read_by_position(result):
    other = write_csv(result.with_name("next.csv"), [["Id", "Day", "Room"], [1, 2, 3], [2, 1, 1]])
    assert "Point at its scores again" in refused("update", result, other)


def test_the_layout_outlives_an_update_with_no_file(result):
    succeed("update", result)
    assert as_json(result)["input"]["layouts"][0]["scores_at"] == "B2:C4"
    assert means_after(result, ROWS) == MEANS


def test_a_new_row_of_averages_is_not_taken_in(result):
    rows = [*ROWS, ["Alien", 5, 5, 1], ["Average", 3.5, 3.75, 2.25]]
    assert means_after(result, rows) == MEANS | {"Alien": 5}


def test_a_column_that_was_given_by_its_letter_is_found_by_its_heading(tmp_path):
    rows = [["Judge", "Team", "Pts", "Old", "Counts", "Paid"], ["Ann", "A1", 5, 1, "yes", "no"]]
    rows += [["Ann", "B2", 2, 4, "yes", "yes"], ["Bob", "B2", 4, 4, "no", "yes"]]
    result, options = tmp_path / "out.xlsx", ("--score-column", "C", "--where", "E=yes")
    succeed("process", write_csv(tmp_path / "a.csv", rows), *options, "-o", result)
    moved = [[row[n] for n in (0, 1, 3, 2, 5, 4)] for row in rows]
    assert means_after(result, moved) == {"A1": 5, "B2": 2}
