import datetime

import pytest

from tests.builders import TABLE_1
from tests.files import read, triples, warnings_of, write_csv, write_xlsx
from tests.reading.advice import offered, question, read_either
from xlcal import InputError
from xlcal.reading.from_range import read_range, read_scores
from xlcal.settings import settings_from

GRID = [
    ["Reviewer", "P1", "P2", "P3"],
    ["Ann", 4, None, 2],
    ["Bob", 5, 3, None],
    ["Cy", None, 1, 0],
]
REVIEWS = {
    ("Ann", "P1", 4),
    ("Ann", "P3", 2),
    ("Bob", "P1", 5),
    ("Bob", "P2", 3),
    ("Cy", "P2", 1),
    ("Cy", "P3", 0),
}
DOWN = [["Paper", *[row[0] for row in GRID[1:]]], *map(list, list(zip(*GRID, strict=True))[1:])]


def grid(rows, **options):
    return read_range(rows, settings_from(options))


def with_corner(rows, corner):
    return [[corner, *rows[0][1:]], *rows[1:]]


def with_column(rows, cells, at=99):
    return [[*row[:at], cell, *row[at:]] for row, cell in zip(rows, cells, strict=True)]


SAME_REVIEWS = {
    "plain": GRID,
    "empty corner": with_corner(GRID, None),
    "unknown corner": with_corner(GRID, "Wer"),
    "two-way corner": with_corner(GRID, "Reviewer \\ Paper"),
    "papers down the side": DOWN,
    "two-way corner, papers first": with_corner(DOWN, "paper / reviewer"),
    "title above": [["Workshop 2026"], [], *GRID],
    "details above": [["Exported", "2026-03-04"], ["Reviewers", 3], ["Papers:", 3], *GRID],
    "away from A1": [[], [], *[[None, None, *row] for row in GRID]],
    "empty row within": [*GRID[:2], [], *GRID[2:]],
    "empty column within": with_column(GRID, [None] * 4, 2),
    "group heading above": [[None, "Papers"], *GRID],
    "corner above the headings": [["Paper", "Reviewers"], *with_corner(DOWN, None)],
    "average row": [*GRID, ["Average", 4.5, 2, 1]],
    "broken average row": [*GRID, ["MEAN SCORE", "#DIV/0!", 2, 1]],
    "amounts": with_column(DOWN, ["Euros", 900, 250, 400]),
    "amounts as text": with_column(DOWN, ["Requested", "$9,000", "$12,500", "$400"], 1),
    "a column of people": with_column(DOWN, ["Director", "L. Ode", "M. Tarn", "N. Vey"], 1),
    "a yes or no beside the scores": with_column(DOWN, ["Accepted", "yes", "no", "no"]),
    "total column": with_column(GRID, ["Total", 6, 8, 1]),
    "max and min rows": [*GRID, ["Max", 5, 3, 2], ["Min", 4, 1, 0]],
    "count row": [*GRID, ["# reviews", 2, 2, 2]],
    "titles": with_column(DOWN, ["Title", "On cats", 1984, "On dogs"], 1),
    "comments": with_column(DOWN, ["Comments", "good", None, "3 votes"]),
    "names under a merged heading": [
        ["Paper", "Scores", None, None, "Average"],
        *with_corner(DOWN, None),
    ],
    "a name over a score and a comment": [
        ["Paper", "Ann", None, "Bob", None, "Cy", None],
        [None, *["Score", "Comment"] * 3],
        *([row[0], row[1], "fine", row[2], None, row[3], None] for row in DOWN[1:]),
    ],
    "confidence beside a name": with_column(DOWN, ["Ann conf", 3, None, 1], 2),
    "a mean and a rank under other headings": with_column(
        with_column(DOWN, ["Mean (raw)", 4.5, 2, 1]), ["Final rank", 1, 2, 3]
    ),
    "row numbers": with_column(GRID, ["#", 1, 2, 3], 0),
    "footnote": [*GRID, [], ["Scores were collected in March"]],
    "labels on the right": [row[::-1] for row in GRID],
    "numbers as text": [[cell if cell is None else f" {cell} " for cell in row] for row in GRID],
    "minus one for blank": [[-1 if cell is None else cell for cell in row] for row in GRID],
    "marks for blank": [["n/a" if cell is None else cell for cell in row] for row in GRID],
    "unused placeholders": [[*GRID[0], "Submission 4"], *GRID[1:], ["Reviewer 4"]],
}


@pytest.mark.parametrize("rows", SAME_REVIEWS.values(), ids=SAME_REVIEWS)
def test_a_grid_as_people_lay_it_out(rows, tmp_path):
    for reading in (
        grid(rows),
        read(write_csv(tmp_path / "a.csv", rows)),
        read(write_xlsx(tmp_path / "a.xlsx", rows)),
    ):
        assert triples(reading) == REVIEWS
        assert sorted(reading.reviews.submissions) == ["P1", "P2", "P3"]
        assert sorted(reading.reviews.reviewers) == ["Ann", "Bob", "Cy"]
        assert not warnings_of(reading)


def test_titles_and_tracks_come_along():
    rows = with_column(
        with_column(with_corner(DOWN, "ID"), ["Title", "a", "b", "c"], 1),
        ["Track", "Long", "long", "Short"],
    )
    panel = grid(rows).panel
    assert panel.titles == {"P1": "a", "P2": "b", "P3": "c"}
    assert panel.tracks == {"P1": ("Long",), "P2": ("Long",), "P3": ("Short",)}
    assert grid([GRID[0], ["Title", "a", "b", "c"], *GRID[1:]]).panel.titles == panel.titles


@pytest.mark.parametrize(
    "name", ["Max", "Min", "N", "SD", "Tim Page", "Mark", "Jo Note", "Anna Country"]
)
def test_a_person_is_not_taken_for_a_summary(name):
    assert (name, "P2", 2) in triples(grid([*GRID, [name, 3, 2, 1]]))


@pytest.mark.parametrize(
    "title",
    ["Text mining", "Self confidence", "Rate limiting", "Learning to rank", "Total recall", "Beta"],
)
def test_a_submissions_title_is_not_taken_for_a_remark(title):
    assert ("Bob", title, 2) in triples(grid(with_column(GRID, [title, 1, 2, None])))
    assert ("Bob", title, 2) in triples(grid(with_column(GRID, [title, "n/a", 2, "COI"])))
    letters = [["Reviewer", "P1", title], ["Ann", "A", "B"], ["Bob", "C", "A"]]
    assert ("Bob", title, 3) in triples(grid(letters))


def test_a_reviewer_called_grant_is_not_the_column_of_ids():
    assert ("Grant", "Cats", 4) in triples(
        grid([["Title", "Grant", "Ann"], ["Cats", 4, 3], ["Dogs", 2, 5]])
    )


def test_an_unlabelled_row_of_average_formulas_is_left_out(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(GRID):
            sheet.write_row(number, 0, row)
        for letter, value in zip("BCD", (4.5, 2, 1), strict=True):
            sheet.write_formula(f"{letter}5", f"=AVERAGE({letter}2:{letter}4)", None, value)
    assert triples(read(tmp_path / "a.xlsx")) == REVIEWS


def test_a_bare_grid_is_named_by_position(tmp_path):
    reading = read(write_csv(tmp_path / "a.csv", [["Table 1"], *TABLE_1]))
    assert len(triples(reading)) == 27
    assert {("R1", "S1", 0.4), ("R5", "S9", 0.5)} <= triples(reading)
    assert ("R9", "S5", 0.5) in triples(grid(TABLE_1, reviewers_in="columns"))


@pytest.mark.parametrize(
    "rows", [[[1, 2, 3], [2, 3, 4], [3, 4, 5]], [[None, 4, 2], [3, 5, 2], [3, None, 1]], [[4]]]
)
def test_small_whole_scores_are_not_taken_for_ids(rows):
    assert len(triples(grid(rows))) == sum(cell is not None for row in rows for cell in row)


@pytest.mark.parametrize(
    "rows",
    [
        [[None, 1, 2, 3], ["7", 4, 5, 1], ["8", 2, 2, 3]],
        [[None, 1, 2, 3], [1, 4, 5, 1], [2, 2, 2, 3]],
        [[None, 1, 2, 3], ["Ann", 4, 5, 1], ["Bob", 2, 2, 3]],
        [["Reviewer", 1, 2, 3], [11, 4, 5, 1], [12, 2, 2, 3]],
    ],
)
def test_numeric_ids_are_headings(rows):
    reviews = grid(rows).reviews
    assert reviews.submissions == ("1", "2", "3")
    assert reviews.score.tolist() == [4, 5, 1, 2, 2, 3]


@pytest.mark.parametrize(
    "rows",
    [
        [[None, 1, 2, 3], [4, 4, 5, 1], [4, None, 2, 3]],
        [list(range(1, 10)), *TABLE_1],
        [[101, 4, 5], [102, 3, 3], [105, 2, 1], [109, 4, 4]],
    ],
)
def test_where_ids_cannot_be_told_from_scores_it_asks(rows, tmp_path):
    path = write_csv(tmp_path / "a.csv", rows)
    assert question(path).code == "ids_or_scores"
    assert len({options["scores_at"] for options in offered(path)}) > 1
    assert len(read(path, range="B2:C3").reviews.score) >= 2


def test_a_list_without_headings_is_not_read_as_a_grid():
    named = [[who, f"P{n}", n] for who in ("Ann", "Bob") for n in (1, 2, 3)]
    for rows in (named, [["Wer", "Was", "Wie gut"], *named]):
        assert triples(read_either(rows, scale="1:5")) == set(map(tuple, named))
    numbered = [[n % 7 + 1, n // 3 + 1, n % 5 + 1] for n in range(60)]
    assert question(numbered).code == "which_reviewer"


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        ("#DIV/0!", "#DIV/0!"),
        ("=B2+1", "a formula with no saved value"),
        (datetime.date(2026, 3, 5), "a date"),
        (True, "TRUE"),
        ("0.4 or so", "'0.4 or so'"),
        ("3-4", "'3-4'"),
        ("inf", "'inf'"),
    ],
)
@pytest.mark.parametrize("rows", [GRID, TABLE_1], ids=["labelled", "bare"])
@pytest.mark.parametrize("address", ["B2", "C3", "D4"])
def test_what_is_no_score_is_refused_by_its_address(cell, named, rows, address, tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", rows, lambda sheet: sheet.__setitem__(address, cell))
    with pytest.raises(InputError) as refusal:
        read(path)
    assert str(refusal.value).startswith(f"Scores!{address} holds {named}")


@pytest.mark.parametrize("cell", ["0.4 or so", "oops", True, datetime.date(2026, 3, 5)])
@pytest.mark.parametrize(
    ("rows", "column"), [(with_column(GRID, ["P4", None, None, None]), "E"), (TABLE_1, "J")]
)
def test_a_bad_cell_alone_in_the_last_column_is_refused_too(cell, rows, column, tmp_path):
    path = write_xlsx(
        tmp_path / "a.xlsx", rows, lambda sheet: sheet.__setitem__(f"{column}3", cell)
    )
    with pytest.raises(InputError, match=f"{column}3"):
        read(path)


def test_a_score_outside_the_declared_scale_is_refused():
    with pytest.raises(
        InputError, match="Row 4, column 4 of the range holds 0.*outside the scale 1:5"
    ):
        grid(GRID, scale="1:5")


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([*GRID, [None, 1, 2, 3]], "names no reviewer"),
        (with_column(GRID, [None, 1, 2, 3]), "names no submission"),
        (with_column(GRID, ["p1", 1, 2, 3]), "scored P1 more than once"),
        ([*GRID, ["#REF!", 1, 2, 3]], "#REF! instead of a name"),
        ([*GRID, ["ann", 1, None, None]], "does not say which is later"),
    ],
)
def test_scores_are_never_dropped_for_want_of_a_label(rows, complaint):
    with pytest.raises(InputError, match=complaint):
        grid(rows)


@pytest.mark.parametrize(
    ("rows", "first_answer"),
    [
        ([*GRID, ["Keskiarvo", 4.5, 2, 1]], {"ignore": ["Keskiarvo"]}),
        ([*GRID, ["Di", 44, 2, 3]], {"read_as": ["44=4"]}),
        (with_column(GRID, ["Time", 3, 2, 4]), {"ignore": ["Time"]}),
        (with_column(GRID, ["Spread", 3, None, None]), {"ignore": ["Spread"]}),
        ([*GRID, [], ["Excellent", 5], ["Poor", 0]], {"ignore": ["Excellent", "Poor"]}),
        (with_column(DOWN, ["Age", 60, 25, 40]), {"ignore": ["Age"]}),
        (with_column(DOWN, [None, 3, None, None]), {"ignore": ["E"]}),
        ([["ID", "Ann", "Bob"], [101, 4, 5], [102, 2, 3]], {"reviewers_in": "columns"}),
        (
            [["Wine", "C1", "C2"], ["a", 4, 5], ["b", 2, 3], ["c", 1, 1]],
            {"reviewers_in": "columns"},
        ),
    ],
)
def test_a_doubt_is_a_question(rows, first_answer):
    assert first_answer in offered(rows)[:2]


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        (
            [["Paper", "Score 1", "Score 2"], ["a", 1, 2], ["b", 2, 3]],
            "each taken to be one person",
        ),
        (with_column(DOWN, ["Di", "good", "bad", None]), "holds only text"),
        ([*GRID, ["Di", -1, None, 2]], "--scale=-5:5"),
    ],
)
def test_what_follows_a_convention_is_only_a_warning(rows, doubt):
    assert doubt in warnings_of(read_either(rows))


def test_a_formula_asks_only_what_an_argument_can_answer():
    assert "no scores in 'Time'" in warnings_of(grid(with_column(GRID, ["Time", 3, 2, 4])))
    with pytest.raises(InputError, match="which way round"):
        grid([["Film", "Ann", "Bob"], ["Heat", 4, 5], ["Up", 2, 3]])


@pytest.mark.parametrize(
    "rows",
    [
        [["Team", "Ann", "Bob"], ["A", 5, 4], ["B", 2, 1], ["C", 3, 3]],
        [["Team", "Ann", "Bob"], ["A", 1, 2], ["B", 3, 3], ["C", 4, 1], ["D", 5, 3]],
        [GRID[0], ["A", 1, 2, 3], ["B", 3, 4, 5], ["C", 2, 3, 4]],
    ],
)
def test_a_line_that_is_the_sum_or_the_mean_of_others_by_chance_stays(rows):
    assert len(triples(read_either(rows))) == (len(rows) - 1) * (len(rows[0]) - 1)


def test_letters_are_scores_only_where_they_fill_the_table():
    reading = grid([["Paper", "A", "B"], ["P1", "A", "c"], ["P2", "B", None]])
    assert triples(reading) == {("A", "P1", 3), ("B", "P1", 1), ("A", "P2", 2)}
    lettered = [[None, "A", "B"], ["C", 1, 2], ["D", 2, 3]]
    assert grid(lettered, reviewers_in="rows").reviews.submissions == ("A", "B")


def test_a_chairs_own_words():
    rows = [["Reviewer", "P1", "P2"], ["Ann", "Good", "none"], ["Bob", "fair", "GOOD"]]
    assert grid(rows, scale="none,fair,good").reviews.score.tolist() == [3, 1, 2, 3]
    with pytest.raises(InputError, match="from worst to best"):
        grid(rows)


def test_scores_alone_keep_empty_lines_in_place_and_trim_trailing_ones():
    rows = [[None] * 5, [None, 1, None, 2, None], [None] * 5, [None, 3, None, None, ""], [None] * 5]
    reviews = read_scores(rows, settings_from()).reviews
    assert reviews.submission_counts.tolist() == [0, 2, 0, 1]
    assert reviews.reviewer_counts.tolist() == [0, 2, 0, 1]


@pytest.mark.parametrize("cells", [("Accept", "Reject"), ("4 pts", "2 pts"), (5e-6, 1e-6)])
def test_scores_of_any_form_are_neither_headings_nor_totals(cells):
    rows = [[who, *(cells[n < k] for k in range(4))] for n, who in enumerate(["Ann", "Bob", "Cy"])]
    reviews = grid([["Judge", "Aero", "Brix", "Cove", "Dune"], *rows]).reviews
    assert (reviews.reviewers, len(reviews.score)) == (("Ann", "Bob", "Cy"), 12)


def test_a_count_of_reviews_is_in_doubt_even_where_it_never_varies():
    turns = [[4, 5, None], [None, 1, 3], [3, None, 5]] * 2
    rows = [[f"P{n}", *scores, 2] for n, scores in enumerate(turns, 1)]
    assert offered([["Paper", "Ann", "Bob", "Cy", "Seen"], *rows])[0] == {"ignore": ["Seen"]}


@pytest.mark.parametrize("unit", [1, 1e-3, 1e-6])
def test_the_size_of_the_scores_does_not_change_how_a_grid_is_read(unit):
    scores = [[4, 2, 3, 5], [5, 3, 1, 2], [1, 2, 4, 4], [3, 3, 2, 1]]
    rows = [[f"R{n}", *(unit * score for score in row)] for n, row in enumerate(scores)]
    reading = grid([["Reviewer", "P1", "P2", "P3", "P4"], *rows])
    assert (len(triples(reading)), warnings_of(reading)) == (16, "")


SIX_TEAMS = [[f"T{n}", x, x - 1 - n % 2, x + 1] for n, x in enumerate([8, 3, 6, 9, 4, 2])]


def test_a_line_that_is_not_named_like_the_judges_is_asked_about():
    rows = with_column([["Team", "J1", "J2", "J3"], *SIX_TEAMS], ["Size", 4, 9, 2, 5, 8, 6])
    assert offered(rows) == [{"ignore": ["Size"]}, {"keep": ["Size"]}]


FULL_NAMES = ["Ann Lee", "Bo Berg", "Cy Diaz"]


@pytest.mark.parametrize(
    ("judges", "line", "at"),
    [
        (FULL_NAMES, ["Grade", 6, 7, 8, 6, 7, 7], 1),
        (FULL_NAMES, ["Time penalty", 0, 0, 2, 0, 1, 0], 99),
        (["Ann", "Bob", "Cy"], ["Table", 1, 2, 3, 4, 5, 6], 1),
    ],
)
def test_a_line_that_is_unlike_the_judges_is_asked_about(judges, line, at):
    assert offered(with_column([["Team", *judges], *SIX_TEAMS], line, at))[0] == {
        "ignore": line[:1]
    }


def test_a_heading_that_follows_each_name_is_no_judge():
    rows = [["Team", "Ann", "Pl.", "Bob", "Pl."], ["A", 9, 1, 7, 2], ["B", 5, 2, 8, 1]]
    assert read_either(rows, yes=True).reviews.reviewers == ("Ann", "Bob")


def test_a_film_may_have_any_title():
    rows = [["Film", "Ann", "Bob"], ["Heat", 4, 5], ["Room", 2, 1], ["Groundhog Day", 3, 4]]
    assert len(triples(read_either(rows, reviewers_in="columns"))) == 6


def test_numbered_judges_under_any_corner():
    rows = [["Bib", 1, 2, 3], [1, 4, 3, 6], [2, 6, 9, 9], [3, 7, 7, 5], [4, 1, 2, 2]]
    assert ("3", "2", 9) in triples(read_either(rows, reviewers_at="B1:D1"))
    assert question(rows).code == "orientation_guessed"


def test_a_line_that_was_left_out_for_its_figures_can_be_kept():
    rows = [["Team", "Ann", "Bob", "Cy"], *([t, a, b, (a + b) / 2] for t, a, b, _ in SIX_TEAMS)]
    assert read_either(rows).reviews.reviewers == ("Ann", "Bob")
    for option in ({"keep": "Cy"}, {"range": "A1:D7"}, {"scores_at": "B2:D"}):
        assert read_either(rows, **option).reviews.reviewers == ("Ann", "Bob", "Cy")


def test_the_chairs_own_total_shows_that_a_line_before_it_holds_no_scores():
    rows = [["Team", "Ann", "Bob", "Cy", "Zut"], *([*row, sum(row[1:])] for row in SIX_TEAMS)]
    assert offered(with_column(rows, ["Size", 2, 4, 3, 3, 4, 2], 1))[0] == {"ignore": ["Size"]}
