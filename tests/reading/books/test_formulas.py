"""A chair's own sheet, whose xlcal formulas declare the table."""

import inspect

import pytest
import xlsxwriter

import xlcal
from tests.files import triples, warnings_of
from xlcal import udfs
from xlcal.reading.from_file import read_files
from xlcal.reading.stored.formulas import PARAMETERS

SCORES = [[4, 5, None], [3, 4, 1], [None, 5, 2], [5, 3, 3]]
ROWS = [["Who", "Total", "Budget", "Cats"], *([f"N{n}", *row] for n, row in enumerate(SCORES))]
REVIEWS = {
    (row[0], *pair)
    for row in ROWS[1:]
    for pair in zip(ROWS[0][1:], row[1:], strict=True)
    if pair[1]
}


def workbook(folder, formula, rows=ROWS):
    """The formula is on another sheet, beside a scale in A1:B1."""
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        scores, results = book.add_worksheet("My marks"), book.add_worksheet("Results")
        for number, row in enumerate(rows):
            scores.write_row(number, 0, row)
        results.write_row("A1", [6, 1])
        results.write_array_formula("A3:C3", formula, None, 0.5)
        book.define_name("marks", "='My marks'!$B$2:$D$5")
        book.define_name("trust", "=0.4")
    return folder / "a.xlsx"


def test_the_parameters_are_those_of_the_functions():
    for name in udfs.__all__:
        assert PARAMETERS[name][1:] == tuple(inspect.signature(getattr(udfs, name)).parameters)[1:]


@pytest.mark.parametrize(
    "formula",
    [
        "=RATE_SCORES('My marks'!B2:D5,0.4,6,1)",
        "=RATE_SCORES('My marks'!$B$2:$D$9, 40%, A1, Results!$B$1)",
        '=_xludf.rate_scores(marks,trust,"6:1",,FALSE)',
        '=IFERROR(ROUND(_xldudf_RATE_SCORES(IF(marks="","",marks),0.4,6,1),2),"")',
        "='C:\\a (b)\\xlcal.xlam'!RATE_SCORES(marks,0.4,6,1)",
    ],
)
def test_the_command_gives_the_sheets_numbers(formula, tmp_path):
    result = xlcal.rank_file(workbook(tmp_path, formula))
    assert triples(result.reading) == REVIEWS
    rate = {submission.id: submission.rate for submission in result.submissions}
    assert [rate[name] for name in ROWS[0][1:]] == pytest.approx(
        udfs.RATE_SCORES(SCORES, 0.4, 6, 1)[0]
    )
    assert not warnings_of(result.reading)


def test_the_formula_says_which_way_round_and_options_win(tmp_path):
    path = workbook(tmp_path, "=CALIBRATE_SCORES(marks,1,5,TRUE)")
    assert read_files([path], {})[0].reviews.submissions == ("N0", "N1", "N2", "N3")
    reading, settings = read_files([path], {"reviewers_in": "rows", "scale": "0:9"})
    assert (triples(reading), str(settings.scale)) == (REVIEWS, "0:9")
    assert len(read_files([path], {"range": "My marks!B2:C3"})[0].reviews.score) == 4


def test_a_function_that_takes_headings_declares_its_table(tmp_path):
    rows = [
        ["Judge", "Team", "Idea", "Demo"],
        ["Ann", "A", 5, 4],
        ["Ann", "B", 1, 2],
        [],
        ["x", "y", 9],
    ]
    path = workbook(tmp_path, "=REVIEW_RANKING('My marks'!A1:D3,1,1,5,,\"mean\")", rows)
    reading, settings = read_files([path], {})
    assert triples(reading) == {("Ann", "A", 4.5), ("Ann", "B", 1.5)}
    assert (settings.method, str(settings.accept[0])) == ("mean", "1")


def test_an_argument_that_needs_working_out_is_a_warning(tmp_path):
    reading, settings = read_files([workbook(tmp_path, "=RATE_SCORES(marks,A1/10)")], {})
    assert (settings.beta, "Results!A3 sets --beta" in warnings_of(reading)) == (0.2, True)


def test_a_review_just_past_the_range_is_a_warning(tmp_path):
    path = workbook(tmp_path, "=COMBINED_SCORES(marks,1,5)", [*ROWS, ["Late", 1, 2, 3]])
    reading, _ = read_files([path], {})
    assert (triples(reading), "D6 is just outside" in warnings_of(reading)) == (REVIEWS, True)


def test_a_range_that_needs_working_out_is_a_warning(tmp_path):
    path = workbook(tmp_path, "=RATE_SCORES(TRANSPOSE(marks))")
    reading, _ = read_files([path], {"sheet": "My marks", "reviewers_in": "rows"})
    assert "Results!A3 sets --range" in warnings_of(reading)
