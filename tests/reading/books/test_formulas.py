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


MARKS = "'My marks'!"
LIST = f"REVIEW_LIST({MARKS}B2:D5,{MARKS}A2:A5,{MARKS}B1:D1)"


@pytest.mark.parametrize(
    "formula",
    [
        f"={LIST}",
        f"=REVIEW_RANKING(_xludf.{LIST},1,1,5)",
        f"=ROWS({LIST})+ROWS({LIST})+SUM(COMBINED_SCORES(marks))",
        f"=REVIEW_LIST({MARKS}B2:D3,{MARKS}A2:A3,{MARKS}B1:D1,)"
        f"&REVIEW_LIST({MARKS}B4:D5,{MARKS}A4:A5,{MARKS}B1:D1)",
    ],
)
def test_a_list_is_followed_as_a_layout(formula, tmp_path):
    reading, _ = read_files([workbook(tmp_path, formula)], {})
    assert (triples(reading), warnings_of(reading)) == (REVIEWS, "")
    assert reading.receipt.layouts[0]["submissions_at"] == "B1:D1"


def test_a_list_says_which_way_round(tmp_path):
    path = workbook(tmp_path, f"=REVIEW_LIST(marks,{MARKS}B1:D1,{MARKS}A2:A5)")
    assert triples(read_files([path], {})[0]) == {(b, a, score) for a, b, score in REVIEWS}


@pytest.mark.parametrize(
    ("formula", "reviews"),
    [
        (
            f'=REVIEW_LIST({MARKS}C2:C5,"Ann",{MARKS}A2:A5)',
            {("Ann", "N0", 5), ("Ann", "N1", 4), ("Ann", "N2", 5), ("Ann", "N3", 3)},
        ),
        (  # the names stand one row lower, and on another sheet
            f"=REVIEW_LIST({MARKS}B2:C3,A1:B1,{MARKS}A3:A4)",
            {("6", "N1", 4), ("1", "N1", 5), ("6", "N2", 3), ("1", "N2", 4)},
        ),
    ],
)
def test_names_that_are_not_in_line_pair_up_as_in_the_formula(formula, reviews, tmp_path):
    reading, _ = read_files([workbook(tmp_path, formula)], {})
    assert triples(reading) == reviews
    assert all(place.startswith(MARKS) for place in reading.places)


def test_no_list_is_followed_unless_all_can_be(tmp_path):
    first = f"REVIEW_LIST({MARKS}B2:D3,{MARKS}A2:A3,{MARKS}B1:D1)"
    second = f"REVIEW_LIST({MARKS}B4:D5,UPPER({MARKS}A4:A5),{MARKS}B1:D1)"
    path = workbook(tmp_path, f"=VSTACK({first},{second})")
    reading, _ = read_files([path], {"sheet": "My marks", "reviewers_in": "rows"})
    assert "Results!A3 sets --range" in warnings_of(reading)
    assert {who for who, _, _ in triples(reading)} == {"N0", "N1", "N2", "N3"}
