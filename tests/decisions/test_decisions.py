"""Decisions, flags, reasons and what-ifs, seen through the public interface."""

import re
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlcal
from benchmarks.panels import simulate
from tests.files import panel_rows, warnings_of
from xlcal.settings import METHODS

PANELS = st.dictionaries(
    st.tuples(st.sampled_from("ABCDE"), st.integers(1, 9).map("P{}".format)),
    st.integers(1, 5),
    min_size=1,
).map(lambda panel: [(*pair, score) for pair, score in panel.items()])
BIASED = panel_rows(simulate("biased", 40, 10, seed=1).reviews)


def by_id(result):
    return {submission.id: submission for submission in result.submissions}


def with_tracks(rows):
    tracked = [(*row, "Short, fun" if int(row[1][1:]) % 4 == 0 else "Long") for row in rows]
    return [("reviewer", "paper", "score", "track"), *tracked]


@given(PANELS, st.integers(0, 10), st.sampled_from(METHODS), st.sampled_from([0.5, 0.9, 1]))
def test_decisions_fit_the_slots(rows, accept, method, bar):
    result = xlcal.rank_reviews(
        rows, accept=accept, method=method, accept_above=bar, reject_below=1 - bar
    )
    papers = result.submissions
    slots = min(accept, len(papers))
    count = Counter(paper.decision for paper in papers)
    assert count["accept"] <= slots <= count["accept"] + count["discuss"]
    assert sum(paper.p_accept for paper in papers) == pytest.approx(slots)
    assert set(result.agenda) == {paper.id for paper in papers if paper.decision == "discuss"}
    assert all(paper.reason for paper in papers if paper.decision == "discuss")
    if 0 < slots < len(papers) and papers[slots - 1].rank == papers[slots].rank:
        assert {p.decision for p in papers if p.rank == papers[slots].rank} == {"discuss"}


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
    first = by_id(xlcal.rank_reviews(rows, scale=(1, 5), accept=3, method=method))
    scale = (slope + shift, slope * 5 + shift)
    second = by_id(xlcal.rank_reviews(changed, scale=scale, accept=3, method=method))
    for name, paper in first.items():
        twin = second[name + "b"]
        assert (paper.rank, paper.decision, paper.flags) == (twin.rank, twin.decision, twin.flags)
        assert getattr(twin, method) == pytest.approx(slope * getattr(paper, method) + shift)
        assert twin.p_accept == pytest.approx(paper.p_accept, abs=1e-6)
        assert twin.low <= twin.combined <= twin.high


def test_the_bars_decide_and_the_nearest_to_a_coin_toss_comes_first():
    result = xlcal.rank_reviews(BIASED, accept=12, accept_above=0.8, reject_below=0.3)
    for paper in result.submissions:
        wanted = (
            "accept" if paper.p_accept > 0.8 else "reject" if paper.p_accept < 0.3 else "discuss"
        )
        assert paper.decision == wanted
    doubts = [abs(by_id(result)[name].p_accept - 0.5) for name in result.agenda]
    assert len(doubts) > 2 and doubts == sorted(doubts)


def test_without_accept_there_is_only_a_ranking():
    result = xlcal.rank_reviews(BIASED)
    assert {(s.p_accept, s.decision, s.reason) for s in result.submissions} == {(None, None, None)}
    assert [s.rank for s in result.submissions] == sorted(s.rank for s in result.submissions)


def test_a_share_is_of_the_reviewed_submissions_and_rounds_to_the_nearest():
    rows = [("A", n, n) for n in range(10)] + [("A", 99, None)] * 1
    assert [
        xlcal.rank_reviews(rows, accept=share).cuts[0].slots for share in ("24%", "25%", "100%")
    ] == [2, 3, 10]
    result = xlcal.rank_reviews(rows, accept=11)
    assert "all are accepted" in warnings_of(result)
    assert [s.decision for s in result.submissions] == ["accept"] * 10 + [None]


def test_each_track_has_its_own_cut():
    result = xlcal.rank_grid(with_tracks(BIASED), accept="long=10, Short, fun=20%")
    assert [(cut.track, cut.slots) for cut in result.cuts] == [("Long", 10), ("Short, fun", 2)]
    for cut in result.cuts:
        papers = [s for s in result.submissions if s.track == cut.track]
        assert sum(s.p_accept for s in papers) == pytest.approx(cut.slots)
        assert [s.track_rank for s in papers] == list(range(1, cut.submissions + 1))
    partial = xlcal.rank_grid(with_tracks(BIASED), accept="Long=10")
    assert "no quota for Short, fun" in warnings_of(partial)
    assert sum(s.decision is None for s in partial.submissions) == 10


@pytest.mark.parametrize(
    ("accept", "complaint"),
    [
        ("Poster=2", "not there"),
        ("Long=1,long=2", "twice"),
        ("2.5", "whole number"),
        ("-1", "whole number"),
        ("101%", "up to 100%"),
    ],
)
def test_a_bad_quota_is_refused(accept, complaint):
    with pytest.raises(xlcal.InputError, match=complaint):
        xlcal.rank_grid(with_tracks(BIASED), accept=accept)


@pytest.mark.parametrize("method", ["combined", "qp", "rate"])
@pytest.mark.parametrize("scale", ["1:7", "7:1"])
def test_the_figures_in_a_reason_add_up(method, scale):
    result = xlcal.rank_reviews(BIASED, accept=12, method=method, scale=scale)
    changed = [s for s in result.submissions if s.reason and "becomes" in s.reason]
    assert len(changed) > 3
    for paper in changed:
        mean, score = map(
            float, re.search(r"mean of (\S+) becomes ([\d.]+)", paper.reason).groups()
        )
        assert (mean, score) == pytest.approx((paper.mean, getattr(paper, method)), abs=0.0051)
        parts = [float(part) for part in re.findall(r" ([-+]\d+\.\d+)", paper.reason)]
        assert mean + sum(parts) == pytest.approx(score)


def test_a_paper_lifted_over_the_line_is_told_that_its_reviewers_are_harsh():
    quality = {f"P{n}": 3 + n / 5 for n in range(20)}
    rows = [
        (who, p, q + lean)
        for p, q in quality.items()
        for who, lean in zip("ABCDEFG", (-1.5, -1.5, 0, 0, 0, 0, 0), strict=True)
    ]
    rows = [row for row in rows if row[1] != "P16" or row[0] in "ABC"]
    result = xlcal.rank_reviews(rows, accept=5, scale="0:10")
    paper = by_id(result)["P16"]
    assert paper.rank <= 5 < paper.mean_rank
    said = re.search(r"\+(\S+) because .* reviewers score .*? (\S+) below colleagues", paper.reason)
    assert float(said[1]) == pytest.approx(1 - 3 / 7, abs=0.1)  # two of three, against two of seven


def test_flags():
    rows = [(who, paper, 3, 4) for who in "ABC" for paper in ("plain", "usual", "also")]
    rows += [("A", "split", 1, 4), ("B", "split", 4, 4), ("C", "split", 3, 4)]
    rows += [("A", "half", 1, 4), ("B", "half", 3, 4), ("C", "half", 3, 4), ("A", "thin", 3, 4)]
    rows += [
        (who, "unsure", 3, confidence) for who, confidence in zip("ABC", (1, 1, 2), strict=True)
    ]
    flags = {
        s.id: set(s.flags) - {"methods_disagree"}
        for s in xlcal.rank_reviews(rows, scale="1:5").submissions
    }
    assert {name: up for name, up in flags.items() if up} == {
        "split": {"split"},
        "thin": {"few_reviews"},
        "unsure": {"low_confidence"},
    }


def test_methods_disagree_where_they_put_a_paper_on_different_sides():
    papers = xlcal.rank_reviews(BIASED, accept=12).submissions
    for paper in papers:
        better = [sum(getattr(o, m) > getattr(paper, m) + 1e-7 for o in papers) for m in METHODS]
        as_good = [sum(getattr(o, m) > getattr(paper, m) - 1e-7 for o in papers) for m in METHODS]
        assert ("methods_disagree" in paper.flags) == (min(as_good) <= 12 <= max(better))
    assert any("methods_disagree" in paper.flags for paper in papers)


def test_pivotal_reviews_of_the_plain_mean_match_leaving_each_out():
    rows = [(who, paper, score + n / 1000) for n, (who, paper, score) in enumerate(BIASED)]

    def accepted(reviews):
        papers = {paper for _, paper, _ in reviews}
        means = {paper: fmean(x for _, p, x in reviews if p == paper) for paper in papers}
        return set(sorted(papers, key=means.get)[-12:])

    pivotal = {
        row[:2]
        for row in rows
        if row[1] in accepted(rows) ^ accepted([r for r in rows if r != row])
    }
    found = xlcal.rank_reviews(rows, accept=12, method="mean").pivotal_reviews
    assert {review.submission for review in found} == {paper for _, paper in pivotal} != set()
    assert {(review.reviewer, review.submission) for review in found} <= pivotal


def test_pivotal_reviews_of_the_combined_model_mostly_survive_a_refit():
    result = xlcal.rank_reviews(BIASED, accept=12, scale="1:7")
    crossed = []
    for review in result.pivotal_reviews:
        rest = [row for row in BIASED if row[:2] != (review.reviewer, review.submission)]
        after = by_id(xlcal.rank_reviews(rest, scale="1:7"))[review.submission]
        crossed.append((after.rank <= 12) != (by_id(result)[review.submission].rank <= 12))
    assert len(crossed) > 2 and fmean(crossed) > 0.6


def test_the_suggested_links_join_all_groups():
    rows = [(f"{who}{g}", f"P{g}{n}", n + 1) for g in range(4) for who in "AB" for n in range(2)]
    links = xlcal.rank_reviews(rows).linking_reviews
    assert len(links) == 3
    joined = xlcal.rank_reviews(rows + [(link.reviewer, link.submission, 2) for link in links])
    assert "separate groups" not in warnings_of(joined)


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
        "Only one review from 8 reviewers",
        "every time from 7 reviewers",
        "RATE did not settle",
    ):
        assert sum(kind in message for message in messages) == 1
