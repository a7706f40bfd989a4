"""Small inputs that trip up tools of this kind, with their right results."""

import math

import pytest

import xlcal
from tests.decisions.panels import BIASED
from tests.files import SAMPLES, warnings_of
from xlcal.settings import METHODS


def case(name, **options):
    result = xlcal.rank_file(SAMPLES / "cases" / f"{name}.csv", **options)
    return result, {submission.id: submission for submission in result.submissions}


def test_an_outlier_is_flagged_and_can_be_dropped():
    _, paper = case("outlier")
    assert (paper["P1"].mean, paper["P1"].median) == (pytest.approx(11 / 3), 5)
    assert [name for name in paper if "split" in paper[name].flags] == ["P1"]
    result, paper = case("outlier", drop_reviewers=["c"])
    assert (paper["P1"].rank, paper["P2"].rank) == (1, 2)
    assert [reviewer.id for reviewer in result.reviewers] == ["A", "B"]
    assert result.reading.receipt.skipped == {"from a dropped reviewer": 3}


@pytest.mark.parametrize("method", METHODS)
def test_a_strong_pile_is_not_taken_for_leniency(method):
    _, paper = case("strong-pile", method=method)
    assert [paper[f"P{n}"].rank for n in range(1, 6)] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("method", METHODS)
def test_a_flat_reviewer_is_named_and_earns_no_extra_trust(method):
    result, paper = case("flat-reviewer", method=method)
    assert all(math.isfinite(getattr(s, result.ranked_by)) for s in result.submissions)
    assert (paper["P1"].rank, paper["P2"].rank) == (1, 2)
    assert any("same score every time from 1 reviewer: A" in n.message for n in result.notices)
    assert result.reviewers[0].reliability <= result.reviewers[1].reliability


def test_marks_mean_not_reviewed_and_are_counted():
    result, paper = case("not-applicable")
    assert [(paper[name].reviews, paper[name].mean) for name in ("P1", "P2")] == [(1, 2), (2, 3.5)]
    assert sum(result.reading.receipt.skipped.values()) == 3


def test_a_repeated_row_counts_once():
    result, paper = case("repeated-row")
    assert (paper["P1"].reviews, paper["P1"].mean) == (3, 4)
    assert "row 3 counts instead of row 4" in warnings_of(result)


def test_confidence_weighs_a_mean():
    _, paper = case("confidence")
    assert (paper["P1"].mean, paper["P1"].weighted_mean) == pytest.approx((20 / 3, 95 / 16))


def test_averages_alone_are_refused_with_the_export_to_fetch():
    with pytest.raises(xlcal.InputError, match="individual reviews.*Download"):
        case("averages-only")


def test_separate_groups_are_named_and_a_link_is_suggested():
    result, _ = case("separate-groups")
    assert "{A, B} and {C, D} share no submission" in warnings_of(result)
    assert [(link.reviewer, link.submission) for link in result.linking_reviews] == [("A", "P3")]


def test_a_signed_grid_needs_its_scale():
    result, paper = case("signed-grid")
    assert "--scale=-3:3" in warnings_of(result)
    assert (paper["P4"].reviews, paper["P4"].rank, paper["P4"].combined) == (0, None, None)
    result, paper = case("signed-grid", scale="-3:3")
    assert (paper["P4"].reviews, paper["P4"].mean) == (2, -2.5)
    assert not warnings_of(result)


def test_rates_words_in_any_case():
    _, paper = case("word-grid")
    assert [paper[name].mean for name in ("P1", "P2", "P3")] == pytest.approx([0.85, 0.15, 0.6])


@pytest.mark.parametrize(
    ("grid", "notice", "ranks"),
    [
        ([[3]], "only one reviewer", [1]),
        ([[3, 5, 4]], "only one reviewer", [1, 2, 3]),
        ([[3], [5]], "Nobody reviews twice", [1]),
        ([[4, 4], [4, 4]], "All scores are equal", [1, 1]),
        ([[4, None, 2], [5, None, 2]], "No review", [1, 2, None]),
    ],
)
@pytest.mark.parametrize("method", METHODS)
def test_tiny_grids_get_an_answer_and_a_notice(grid, notice, ranks, method, tmp_path):
    result = xlcal.rank_grid(grid, method=method, accept=1)
    assert [submission.rank for submission in result.submissions] == ranks
    assert notice in warnings_of(result)
    for ending in (".xlsx", ".json", ".csv"):
        xlcal.save(result, tmp_path / f"out{ending}")


def test_there_is_one_notice_for_each_kind_of_weakness():
    rows = BIASED + [(f"Once {n}", f"S{n}", 3) for n in range(1, 9)]
    rows += [(f"Flat {n}", f"S{s}", 4) for n in range(7) for s in range(1, 4)]
    messages = [notice.message for notice in xlcal.rank_reviews(rows, rounds=1).notices]
    for kind in (
        "Only one review each from 8 reviewers",
        "every time from 7 reviewers",
        "RATE did not settle",
    ):
        assert sum(kind in message for message in messages) == 1
