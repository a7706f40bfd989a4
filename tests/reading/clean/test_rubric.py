from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.clean.drafts import SHEET, advice, cleaned, draft, means, warned
from xlcal import InputError
from xlcal.scale import Scale

EQUAL, SHOWN = {"Idea": 1, "Demo": 1}, {"Idea": 0, "Demo": 0}
PARTS = [
    *(("Ann", "A", 5, 5), ("Bob", "A", 5, 4), ("Ann", "B", 3, 4)),
    *(("Bob", "B", 4, 2), ("Ann", "C", 1, 2), ("Bob", "C", 2, 1)),
]
TOTALS = [(*row, row[2] + row[3]) for row in PARTS]


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.none() | st.integers(0, 9), min_size=3, max_size=3), max_size=6),
    st.lists(st.integers(1, 50), min_size=3, max_size=3),
    st.randoms(),
)
def test_a_score_is_the_weighted_mean_of_the_filled_criteria(table, weights, random):
    table = [[1, 2, 3], *table]
    found = draft(
        [("Ann", f"P{n}", *cells) for n, cells in enumerate(table)],
        dict(zip("abc", weights, strict=True)),
    )
    order = random.sample(range(len(found.raw.cells)), len(found.raw.cells))
    found = found._replace(raw=replace(found.raw, cells=found.raw.cells.at(np.array(order))))
    reading = cleaned(found, scale="0:9")
    expected = {}
    for n, cells in enumerate(table):
        if filled := [pair for pair in zip(cells, weights, strict=True) if pair[0] is not None]:
            expected[f"P{n}"] = sum(c * w for c, w in filled) / sum(w for _, w in filled)
    assert means(reading) == pytest.approx(expected)
    assert ("partly_filled" in warned(reading)) == any(0 < row.count(None) < 3 for row in table)
    assert reading.receipt.reviews_used + sum(reading.receipt.skipped.values()) == len(table)


def test_each_criterion_reaches_the_panel_with_its_share():
    reading = cleaned(draft(PARTS, {"Idea": 3, "Demo": 1}), scale="1:5")
    idea, demo = reading.panel.criteria
    assert (idea.name, idea.weight, demo.weight) == ("Idea", 0.75, 0.25)
    assert demo.score.tolist() == [row[3] for row in PARTS]
    assert not reading.notices


@pytest.mark.parametrize("gap", [None, "n/a", -1, 99])
def test_an_empty_criterion_is_never_zero(gap):
    reading = cleaned(draft([*PARTS, ("Cy", "D", 4, gap)], EQUAL), scale="1:5", not_reviewed=99)
    assert means(reading)["D"] == 4
    assert warned(reading)["partly_filled"].location == "Scores!D8"


def test_an_empty_criterion_out_of_more_points_does_not_drag_a_review_down():
    rows = [("Ann", "A", 8, 40), ("Ann", "B", 8, None)]
    assert means(cleaned(draft(rows, {"Style /10": 1, "Content /50": 1}))) == {"A": 24, "B": 24}


def test_a_criterion_with_no_cell_is_placed():
    reading = cleaned(draft([*PARTS, ("Cy", "D", 4)], EQUAL))
    assert "'Demo' for D in Scores!D8" in warned(reading)["partly_filled"].message


def test_the_files_own_score_wins_and_its_criteria_are_never_refused():
    rows = [("Ann", "A", 90, "tbd", 2), ("Ann", "B", None, 1, 5)]
    reading = cleaned(draft(rows, SHOWN), scale="1:5")
    assert means(reading) == {"A": 2, "B": 5}
    assert [criterion.weight for criterion in reading.panel.criteria] == [0, 0]
    assert not reading.notices


@pytest.mark.parametrize("nothing", [0, "#DIV/0!"])
@pytest.mark.parametrize("scale", [None, "0:10", "2:10"])
def test_a_total_of_empty_cells_is_no_review(nothing, scale):
    reading = cleaned(draft([*TOTALS, ("Cy", "A", None, None, nothing)], SHOWN), scale=scale)
    assert means(reading) == {"A": 9.5, "B": 6.5, "C": 3}
    assert reading.receipt.skipped == {"with a total of empty cells": 1}
    assert not reading.notices


def test_an_overall_score_of_zero_is_a_score_if_it_is_no_total():
    rows = [(*row, 3) for row in PARTS] + [("Cy", "A", None, None, 0)]
    assert means(cleaned(draft(rows, SHOWN), scale="0:5"))["A"] == 2


def test_a_formula_over_empty_cells_is_no_review_even_with_no_criteria_in_sight():
    sheet = replace(SHEET, hollow=frozenset({(3, 3)}))
    assert means(cleaned(draft([("Ann", "A", 8), ("Bob", "A", 0)], sheet=sheet))) == {"A": 8}


@pytest.mark.parametrize(
    ("row", "code", "mean"),
    [
        (("Cy", "D", 4, None, 4), "partly_filled", 4),
        (("Cy", "D", 4, 3, 9), "wrong_total", 9),
        (("Cy", "D", 4, None, None), "partly_filled", None),
    ],
)
def test_a_doubtful_total_is_a_warning_that_offers_the_criteria(row, code, mean):
    reading = cleaned(draft([*TOTALS, row], SHOWN))
    assert means(reading).get("D") == mean
    assert warned(reading)[code].location.endswith("8")
    assert advice(warned(reading)[code]) == {"criteria": "Idea,Demo"}


def test_a_missing_total_is_worked_out_as_the_others_were():
    rows = [(*row, 2 * row[2] + row[3]) for row in PARTS] + [("Cy", "D", 4, 3, None)]
    assert means(cleaned(draft(rows, SHOWN)))["D"] == 11


@pytest.mark.parametrize(
    ("rows", "weights", "declared", "scale"),
    [
        (PARTS, EQUAL, "1:5", Scale(1, 5)),
        (PARTS, EQUAL, "2:10", Scale(1, 5)),
        (PARTS, EQUAL, "0:10", Scale(0, 5)),
        (PARTS, EQUAL, "9:1", Scale(9, 1)),
        (TOTALS, SHOWN, "1:5", Scale(2, 10)),
        (TOTALS, SHOWN, "5:1", Scale(10, 2)),
        (TOTALS, SHOWN, "0:10", Scale(0, 10)),
        ([("Ann", "A", 65, 20), ("Ann", "B", 40, 10)], EQUAL, "0:100", Scale(0, 50)),
    ],
)
def test_a_declared_scale_may_be_a_criterions_or_the_totals(rows, weights, declared, scale):
    reading = cleaned(draft(rows, weights), scale=declared)
    assert reading.reviews.scale == scale
    assert not reading.notices


@pytest.mark.parametrize(("slip", "scale"), [(6, "1:5"), (44, "1:5"), (44, "2:10")])
def test_a_slip_in_a_criterion_is_refused_by_its_cell(slip, scale):
    with pytest.raises(InputError, match=f"Scores!D8 holds {slip}, which is outside"):
        cleaned(draft([*PARTS, ("Cy", "D", 1, slip)], EQUAL), scale=scale)


def test_a_slip_in_an_overall_score_is_not_taken_for_a_total():
    rows = [(*row, score) for row, score in zip(PARTS, (5, 3, 4, 2, 1, 9), strict=True)]
    with pytest.raises(InputError, match="Scores!E7 holds 9"):
        cleaned(draft(rows, SHOWN), scale="1:5")


def test_a_repeated_review_with_criteria_counts_once():
    rows = [*PARTS, ("Ann", "A", 1, 2)]
    with pytest.raises(InputError, match="row 2 of Scores.*row 8 of Scores"):
        cleaned(draft(rows, EQUAL))
    for rule, score in (("latest", 1.5), ("mean", 3.25)):
        reading = cleaned(draft(rows, EQUAL), repeats=rule)
        assert means(reading)["A"] == (score + 4.5) / 2
        assert list(reading.receipt.skipped.values()) == [1]


def test_a_dropped_reviewers_reviews_are_kept_apart():
    reading = cleaned(draft([*PARTS, ("Cy", "A", 80, 60)], EQUAL), scale="1:5", drop_reviewers="Cy")
    (review,) = reading.dropped
    assert (*review[:3], review.criteria, review.place) == ("Cy", "A", 70, (80, 60), "Scores!C8")
    assert review.confidence is None
    assert reading.receipt.skipped == {"from a dropped reviewer": 1}


def test_the_scale_of_xlcals_own_score_sheets_is_each_criterions():
    found = draft(PARTS, EQUAL, stored_scale=Scale(0, 10))
    assert cleaned(found, scale="0:10").reviews.scale == Scale(0, 10)
