"""REVIEW_LIST, and the tables that it feeds."""

import datetime

import pytest

from tests.udfs.test_functions import RUBRIC, WORKSHOP, column, refusal, transposed
from xlcal.udfs import REVIEW_LIST, REVIEW_RANKING

HEADINGS = ["Reviewer", "Submission", "Score"]
SCORES, JUDGES, TEAMS = [[5, None], [0, 3]], [["Ann", "Bob"]], [["Oak"], [17]]


def means(reviews, *arguments):
    ranking = REVIEW_RANKING(reviews, None, *arguments)
    return dict(zip(column(ranking, "Submission"), column(ranking, "Plain mean"), strict=True))


@pytest.mark.parametrize(
    ("reviewers", "names"),
    [
        (JUDGES, ["Ann", "Ann", "Bob"]),
        ("Cy", ["Cy"] * 3),
        ([["Ann"], ["Bob"]], ["Ann", "Bob", "Bob"]),
        ([["Ann", None], ["Cy", "Di"]], ["Ann", "Cy", "Di"]),
    ],
)
def test_a_label_is_a_row_a_cell_a_column_or_the_same_shape(reviewers, names):
    expected = zip(names, ["Oak", 17, 17], [5, 0, 3], strict=True)
    assert REVIEW_LIST(SCORES, reviewers, TEAMS) == [HEADINGS, *map(list, expected)]


@pytest.mark.parametrize("turned", [list, transposed])
def test_a_grid_ranks_as_it_does_with_its_headings(turned):
    scores, who = [row[1:] for row in WORKSHOP[1:]], [row[:1] for row in WORKSHOP[1:]]
    listed = REVIEW_LIST(*map(turned, (scores, who, [WORKSHOP[0][1:]])))
    direct, by_list = REVIEW_RANKING(WORKSHOP, 8, 1, 10), REVIEW_RANKING(listed, 8, 1, 10)
    assert by_list == [pytest.approx(row, abs=0.02) for row in direct]


def test_criteria_keep_their_weights():
    who, what = ([[row[n]] for row in RUBRIC[1:]] for n in (0, 1))
    listed = REVIEW_LIST([row[2:] for row in RUBRIC[1:]], who, what, [RUBRIC[0][2:]])
    assert listed[0] == ["Reviewer", "Submission", "Criterion", "Score"]
    assert means(listed) == pytest.approx(means(RUBRIC))


@pytest.mark.parametrize("gap", [None, 0])
def test_a_merged_name_stands_for_the_columns_under_it(gap):
    listed = REVIEW_LIST([[1, 2, 3, 4]], [["Ann", gap, "Bob", gap]], "Oak", [["a", "b"] * 2])
    assert column(listed, "Reviewer") == ["Ann", "Ann", "Bob", "Bob"]


def test_marks_words_and_signs_mean_what_they_do_in_a_grid():
    scores = [["-2 (reject)", "-"], ["+1", 3]]
    assert means(REVIEW_LIST(scores, JUDGES, TEAMS), -3, 3) == {"Oak": -2, "17": 2}
    assert means(REVIEW_LIST([[4, -1], [1, 2]], JUDGES, TEAMS), 1, 5) == {"Oak": 4, "17": 1.5}


def test_a_name_cannot_come_back_as_a_formula():
    assert REVIEW_LIST([[1]], "=1+1", "@A1")[1] == ["'=1+1", "'@A1", 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SCORES, [["Ann", "Bob", "Cy"]], TEAMS), "reviewers is 1 row by 3 columns"),
        ((SCORES, JUDGES, [["Oak"], [None]]), "Row 2, column 1 of submissions has no name"),
        ((SCORES, None, TEAMS), "Row 1, column 1 of reviewers has no name"),
        ((SCORES, [["Ann", "#REF!"]], TEAMS), "column 2 of reviewers holds #REF!"),
        ((SCORES, JUDGES, TEAMS, "#N/A"), "of criteria holds #N/A"),
        (([[5, "#N/A"], [1, 2]], JUDGES, TEAMS), "Row 1, column 2 of the range holds #N/A"),
        (([[True]], "Ann", "Oak"), "holds TRUE"),
        (([[datetime.date(2026, 3, 5)]], "Ann", "Oak"), "holds a date"),
        (([[None]], "Ann", "Oak"), "no scores"),
    ],
)
def test_bad_input_gives_one_line(arguments, message):
    answer = REVIEW_LIST(*arguments)
    assert message in refusal(answer)
    assert REVIEW_RANKING(answer) == answer
