"""Which method ranks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.decisions.panels import BIASED, FAIR, PANELS, by_id, each, ranked
from tests.files import SAMPLES
from xlcal import rank_file
from xlcal.decisions.estimates import falling_with_rank
from xlcal.report.provenance import methods_paragraph
from xlcal.report.summary import decision_lines, title
from xlcal.settings import METHODS


def test_where_calibration_helps_the_model_ranks():
    result = ranked(BIASED)
    assert result.verdict.calibration_helps and result.ranked_by == "combined"
    assert each(result, "rank") == each(ranked(BIASED, method="combined"), "rank")
    assert "using a statistical model" in methods_paragraph(result)


def test_otherwise_the_plain_mean_ranks_and_the_model_breaks_its_ties():
    result = ranked(FAIR, accept=12)
    assert not result.verdict.calibration_helps and result.ranked_by == "mean"
    order = [(round(s.mean, 9), s.combined) for s in result.submissions]
    assert order == sorted(order, reverse=True)
    assert len({s.rank for s in result.submissions}) > 1.5 * len({mean for mean, _ in order})
    by_model = ranked(FAIR, accept=12, method="combined")
    assert each(result, "rank") != each(by_model, "rank")
    assert each(result, "p_accept") == pytest.approx(each(by_model, "p_accept"), abs=0.1)
    assert "plain mean" in title(result) and "using the plain mean" in methods_paragraph(result)


def test_where_the_plain_mean_ranks_the_chances_follow_it():
    for slots in range(1, 40):
        papers = ranked(FAIR, accept=slots).submissions
        likely = [paper.p_accept > 0.5 for paper in papers]
        assert likely == sorted(likely, reverse=True)
        assert papers[slots].p_accept < papers[slots - 1].p_accept + 0.05


def test_qualities_are_pooled_as_the_min_max_formula_of_isotonic_regression_says():
    rng = np.random.default_rng(0)
    quality, sd = rng.normal(-np.arange(12) / 4), rng.uniform(0.5, 2, 12)

    def pooled(first, last):
        return np.average(quality[first : last + 1], weights=sd[first : last + 1] ** -2)

    wanted = [
        min(max(pooled(first, last) for last in range(n, 11)) for first in range(n + 1))
        for n in range(11)
    ]
    rank, mixed = np.append(np.arange(1, 12), np.nan), rng.permutation(12)
    found = falling_with_rank(quality[mixed], sd[mixed], rank[mixed])
    assert found == pytest.approx(np.append(wanted, quality[-1])[mixed])


def test_a_weak_signal_is_ranked_as_its_chances_say():
    result = rank_file(SAMPLES / "meeting/chance-against-rank.csv", accept=4)
    assert "weak" in result.verdict.text and "chance" not in result.verdict.text
    assert result.verdict.calibration_helps and result.ranked_by == "combined"
    chances = [paper.p_accept for paper in result.submissions]
    assert chances == sorted(chances, reverse=True)


@pytest.mark.parametrize("method", METHODS)
def test_a_chair_who_picks_another_method_is_told_whose_the_chances_are(method):
    lines = decision_lines(ranked(BIASED, accept=12, method=method))
    assert any(line.key == "chances" for line in lines) == (method in ("mean", "qp", "rate"))


def test_equal_means_across_the_cut_are_discussed_although_the_model_orders_them():
    papers = ranked(FAIR).submissions
    slots = next(n for n in range(5, 40) if papers[n - 1].mean_rank == papers[n].mean_rank)
    result = ranked(FAIR, accept=slots, accept_above=0.5, reject_below=0.5)
    tied = [s for s in result.submissions if s.mean_rank == papers[slots].mean_rank]
    assert {s.decision for s in tied} == {"discuss"}


def test_the_plain_mean_when_asked_for_keeps_its_ties():
    result = ranked(FAIR, method="mean")
    assert each(result, "rank") == each(result, "mean_rank")


@given(
    PANELS,
    st.randoms(use_true_random=False),
    st.sampled_from(METHODS),
    st.sampled_from([(20, -10), (-1, 6), (0.25, 3)]),
)
def test_row_order_names_and_a_linear_change_of_scale_alter_nothing(rows, random, method, line):
    slope, shift = line
    changed = [(f"x{ord(who) * 7 % 5}", paper + "b", slope * x + shift) for who, paper, x in rows]
    random.shuffle(changed)
    first = ranked(rows, scale=(1, 5), accept=3, method=method)
    scale = (slope + shift, slope * 5 + shift)
    second = by_id(ranked(changed, scale=scale, accept=3, method=method))
    for paper in first.submissions:
        twin, score = second[paper.id + "b"], getattr(paper, first.ranked_by)
        assert (paper.rank, paper.decision, paper.flags) == (twin.rank, twin.decision, twin.flags)
        assert getattr(twin, first.ranked_by) == pytest.approx(slope * score + shift)
        assert (twin.p_accept, twin.p_first) == pytest.approx(
            (paper.p_accept, paper.p_first), abs=1e-6
        )
        assert twin.low <= twin.combined <= twin.high
