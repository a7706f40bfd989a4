import numpy as np
import pytest

from tests.reading.clean.drafts import (
    ROWS,
    SIX,
    SIX_MEANS,
    advice,
    cleaned,
    draft,
    means,
    warned,
)

GAPS = [
    (who, paper) for paper in SIX for who in ("Ann", "Bob", "Cy", "Di") if who not in SIX[paper]
]


def scaled(rows, factor, only=None):
    return [(who, p, score * factor if only in (None, who) else score) for who, p, score in rows]


@pytest.mark.parametrize("placeholder", [0, 9, 99, 999, -9])
def test_a_placeholder_is_a_warning_whose_advice_gives_the_panel_back(placeholder):
    rows = ROWS + [(*gap, placeholder) for gap in GAPS]
    (doubt,) = warned(cleaned(rows)).values()
    assert (doubt.code, doubt.location) == ("placeholder", "Scores!C20")
    reading = cleaned(rows, **advice(doubt))
    assert (means(reading), reading.notices) == (pytest.approx(SIX_MEANS), ())


def test_a_few_zeros_among_blanks_are_placeholders_only_beside_good_scores():
    assert "placeholder" in warned(cleaned([*ROWS[:12], ("Di", "P1", 0), ("Cy", "P4", 0)]))
    assert not cleaned([*ROWS, ("Bob", "P2", 0), ("Di", "P5", 0), ("Eve", "P5", 0)]).notices


def test_zeros_in_a_full_table_that_go_to_weak_submissions_are_scores():
    table = {"A": "5445", "B": "3423", "C": "0102", "D": "0020", "E": "2334"}
    rows = [(f"R{n}", paper, s) for paper, given in table.items() for n, s in enumerate(given)]
    assert not cleaned(rows).notices


def test_one_low_score_on_a_short_scale_is_no_slip():
    assert not cleaned([(f"R{n}", "P1", score) for n, score in enumerate("5453452")]).notices
    assert not cleaned([(f"R{n}", "P1", score) for n, score in enumerate("5453451")]).notices


def test_zeros_that_go_to_weak_submissions_are_scores():
    rows = [(who, paper, max(score - 2, 0)) for who, paper, score in ROWS]
    assert not cleaned(rows).notices


@pytest.mark.parametrize(
    ("factor", "score", "is_far"),
    [
        (1, 11, True),
        (1, 9, True),
        (1, 8, False),
        (2, 22, True),
        (2, 12, False),
        (2, 11, True),
        (1, 0, False),
    ],
)
def test_where_a_score_starts_to_be_far_from_the_rest(factor, score, is_far):
    doubts = warned(cleaned([*scaled(ROWS, factor), ("Di", "P1", score)]))
    assert {code: doubt.location for code, doubt in doubts.items()} == (
        {"far_score": "Scores!C20"} if is_far else {}
    )


@pytest.mark.parametrize(("heading", "doubts"), [("Mark (1-5)", 1), ("Mark /5", 1), ("Day 1/2", 0)])
def test_a_score_outside_the_range_in_its_heading(heading, doubts):
    rows = [(who, paper, max(score, 3)) for who, paper, score in ROWS] + [("Di", "P1", 6)]
    notices = cleaned(draft(rows, columns={"score": heading})).notices
    assert [notice.location for notice in notices] == ["Scores!C20"] * doubts


def test_slips_at_both_ends_are_named_together():
    rows = [(who, paper, 60 + 7 * score + len(who)) for who, paper, score in ROWS]
    doubt = warned(cleaned([*rows, ("Di", "P1", 8), ("Bob", "P2", 770)]))["far_score"]
    assert "8 in Scores!C20 and 770 in Scores!C21" in doubt.message


def test_a_slip_in_one_criterion_is_found_among_criteria_of_other_sizes():
    rows = [(*row, 10 * row[2]) for row in ROWS] + [("Di", "P1", 44, 40)]
    (doubt,) = cleaned(draft(rows, {"Style": 1, "Content": 1})).notices
    assert doubt.location == "Scores!C20"


@pytest.mark.parametrize(
    ("rows", "scale"),
    [
        (scaled(ROWS, 20, "Di"), None),
        (scaled(ROWS, 20, "Di"), "0:100"),
        (scaled(ROWS, 2, "Di"), None),
        (scaled(ROWS, 0.2, "Di"), None),
        (scaled(scaled(ROWS, 10), 2, "Di"), None),
        (scaled(scaled(ROWS, 20), 0.2, "Di"), None),
        (scaled(scaled(ROWS, 4), 0.25, "Di"), None),
        (scaled([(*row[:2], 50 + 10 * row[2]) for row in ROWS], 0.1, "Di"), None),
        (scaled([(*row[:2], 50 + 10 * row[2]) for row in ROWS], 0.1, "Di"), "0:100"),
    ],
)
def test_a_reviewer_on_another_scale_is_named(rows, scale):
    (doubt,) = cleaned(rows, scale=scale).notices
    assert (doubt.code, advice(doubt)["out_of"][:3]) == ("other_scale", "Di=")
    assert not warned(cleaned(rows, scale=scale, **advice(doubt)))


def test_a_lenient_or_a_harsh_reviewer_is_on_the_same_scale():
    assert not cleaned([*ROWS, ("Eve", "P1", 7), ("Eve", "P4", 6)]).notices
    assert not cleaned([*scaled(ROWS, 4), ("Eve", "P2", 3), ("Eve", "P5", 2)]).notices
    assert not cleaned([(who, p, score + 2 * (who == "Di")) for who, p, score in ROWS]).notices


@pytest.mark.parametrize(("worst", "best"), [(1, 5), (0, 5), (1, 10), (0, 100)])
def test_clean_panels_are_seldom_doubted_and_never_on_a_declared_scale(worst, best):
    rng, alarms = np.random.default_rng(best), 0
    for _ in range(50):
        quality, bias = rng.normal(0.6, 0.18, rng.integers(5, 25)), rng.normal(0, 0.1, 6)
        units = [
            (f"R{who}", f"P{paper}", np.clip(level + bias[who] + rng.normal(0, 0.12), 0, 1))
            for paper, level in enumerate(quality)
            for who in rng.choice(6, 3, replace=False)
        ]
        rows = [(who, paper, round(worst + unit * (best - worst))) for who, paper, unit in units]
        assert not cleaned(rows, scale=(worst, best)).notices
        alarms += bool(cleaned(rows).notices)
    assert alarms <= 1


def with_totals(*extra):
    rows = [(*row, 1 + (row[2] + n) % 5) for n, row in enumerate(ROWS)] + list(extra)
    return draft([(*row, row[2] + row[3]) for row in rows], {"Idea": 0, "Demo": 0})


@pytest.mark.parametrize("scale", [None, "1:5"])
def test_a_slip_that_a_total_hides_is_found_in_its_criterion(scale):
    assert not cleaned(with_totals(), scale=scale).notices
    (doubt,) = cleaned(with_totals(("Di", "P1", 1, 9)), scale=scale).notices
    assert (doubt.code, doubt.location) == ("far_score", "Scores!D20")


def test_a_total_that_added_up_a_placeholder_is_worked_out_without_it():
    extra = ("Di", "P7", 4, 99), ("Bob", "P7", 99, 99), ("Cy", "P7", 3, 99)
    doubt = warned(cleaned(with_totals(*extra)))["placeholder"]
    reading = cleaned(with_totals(*extra), **advice(doubt))
    assert means(reading)["P7"] == (8 + 6) / 2
    assert list(warned(reading)) == ["partly_filled"]


def test_a_true_total_that_equals_the_placeholder_is_kept():
    reading = cleaned(with_totals(("Di", "P7", 4, 5)), not_reviewed=9)
    assert means(reading)["P7"] == 9


def test_a_criterion_that_is_mostly_zero_is_no_placeholder_on_a_declared_scale():
    rows = [(who, f"P{n}", 3, n * (n < 4)) for who in ("Ann", "Bob") for n in range(1, 10)]
    assert not cleaned(draft(rows, {"Idea": 1, "Bonus": 1}), scale="0:5").notices
