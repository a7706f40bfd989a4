"""Accept, discuss or reject, and the agenda."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlcal
from tests.decisions.panels import (
    BIASED,
    LADDER,
    PANELS,
    agreed,
    by_id,
    each,
    having,
    notice,
    ranked,
)
from tests.files import SAMPLES
from xlcal.report.summary import decision_lines
from xlcal.settings import METHODS

WORDS = st.sampled_from(["accept", "Reject", "withdrawn", "poster"])


@given(
    PANELS,
    st.integers(0, 10),
    st.sampled_from(METHODS),
    st.sampled_from([0.5, 0.9, 1]),
    st.none() | st.integers(0, 5),
    st.dictionaries(st.sampled_from(["P1", "P2", "P3"]), WORDS),
)
def test_decisions_fit_the_slots(rows, accept, method, bar, discuss, finals):
    options = {"method": method, "accept_above": bar, "reject_below": 1 - bar, "discuss": discuss}
    result = ranked(rows, finals, meanings={"poster": "other"}, accept=accept, **options)
    papers = [s for s in result.submissions if not s.final]
    taken = sum(s.final == "accept" for s in result.submissions)
    slots = min(max(accept - taken, 0), len(papers))
    count = Counter(paper.decision for paper in papers)
    assert sum(paper.p_accept for paper in papers) == pytest.approx(slots)
    assert set(result.agenda) == having(result, "discuss")
    assert result.cuts[0].contested == slots - count["accept"]
    if discuss is None:
        assert {review.submission for review in result.pivotal_reviews} <= set(result.agenda)
    if count["discuss"]:
        assert 0 < slots - count["accept"] < count["discuss"] + (discuss == 1)
    else:
        assert count["accept"] == slots
    for paper in result.submissions:
        assert len(paper.reason) <= 255
        assert paper.final == "withdrawn" or paper.rank_best <= paper.rank <= paper.rank_worst


@pytest.mark.parametrize(
    "options", [{}, {"discuss": 0}, {"accept_above": 0.5, "reject_below": 0.5}]
)
def test_a_tie_across_the_cut_is_never_settled(options):
    """Three tie for two slots, so each has a chance over a half."""
    rows = [
        (who, name, score)
        for who in "XYZ"
        for name, score in zip("ABCDE", (9, 6, 6, 6, 1), strict=True)
    ]
    result = ranked(rows, accept=3, **options)
    assert by_id(result)["B"].p_accept > 0.6
    assert each(result, "decision") == {
        "A": "accept",
        **dict.fromkeys("BCD", "discuss"),
        "E": "reject",
    }
    assert (result.cuts[0].line, result.cuts[0].tied) == (1, ("B", "C", "D"))
    assert bool(notice(result, "agenda_too_long")) == ("discuss" in options)


def test_the_bars_decide_and_the_nearest_to_a_coin_toss_comes_first():
    result = ranked(BIASED, accept=12, accept_above=0.8, reject_below=0.3)
    pivotal = {review.submission for review in result.pivotal_reviews}
    for paper in (s for s in result.submissions if "split" not in s.flags and s.id not in pivotal):
        wanted = (
            "accept" if paper.p_accept > 0.8 else "reject" if paper.p_accept < 0.3 else "discuss"
        )
        assert paper.decision == wanted
    doubts = [abs(by_id(result)[name].p_accept - 0.5) for name in result.agenda]
    assert len(doubts) > 2 and doubts == sorted(doubts)


def test_what_is_discussed_leans_one_way_or_is_a_toss_up():
    papers = ranked(BIASED, accept=12, accept_above=0.99, reject_below=0.01).submissions
    for paper in papers:
        lean = (
            "lean accept"
            if paper.p_accept > 2 / 3
            else "lean reject"
            if paper.p_accept < 1 / 3
            else "toss-up"
        )
        assert paper.proposal == (lean if paper.decision == "discuss" else paper.decision)
    assert len({paper.proposal for paper in papers}) == 5


def test_a_single_review_settles_nothing_and_lengthens_a_short_agenda_unless_most_have_only_one():
    result = ranked([*LADDER, ("W", "G", 0.5)], accept=2)
    assert by_id(result)["G"].p_accept < 0.1
    assert having(result, "discuss") == {"G", "B"}
    assert "One review is too few" in by_id(result)["G"].reason
    assert "nearest rival" in by_id(result)["B"].reason
    singles = [("W", f"G{n}", 0.5) for n in range(7)]
    assert by_id(ranked(LADDER + singles, accept=2))["G0"].decision == "discuss"
    assert by_id(ranked(LADDER + singles, accept=2, discuss=0))["G0"].decision == "reject"
    assert by_id(ranked(LADDER + singles[:1], accept=2, discuss=0))["G0"].decision == "discuss"
    assert having(ranked([*LADDER, ("W", "G", 0.5)], accept=7), "accept") == set("ABCDEFG")


def test_a_split_that_the_plain_mean_puts_on_the_other_side_is_discussed():
    rows = agreed(A=9.5, B=8.5, **{f"P{n}": 1 + n / 2 for n in range(14)})
    rows += [
        ("Dice", "A", 0),
        ("Dice", "B", 9),
        *(("Dice", f"P{n}", n * 7 % 10) for n in range(14)),
    ]
    options = {"accept": 1, "method": "combined", "scale": "0:10"}
    result = ranked(rows, accept_above=0.5, reject_below=0.5, **options)
    paper = by_id(result)["A"]
    assert paper.rank == 1 < paper.mean_rank and paper.p_accept > 0.5
    assert having(result, "discuss") == {"A", "B"}
    assert "disagree widely" in paper.reason
    hurried = ranked(rows, discuss=0, **options)
    assert by_id(hurried)["A"].decision == "accept"
    assert "decides A." in notice(hurried, "proposed_on_an_estimate")


def test_what_hangs_on_one_review_is_discussed_whatever_its_chance():
    """Without its 4, C would average 7 and pass B."""
    rows = agreed(A=9, B=6.8, D=3, E=2) + list(zip("WXYZ", "CCCC", (7, 7, 7, 4), strict=True))
    options = {"accept": 2, "scale": "0:10", "accept_above": 0.5, "reject_below": 0.5}
    result = ranked(rows, **options)
    assert having(result, "discuss") == {"B", "C"}
    assert "Without one of its reviews" in by_id(result)["C"].reason
    assert not notice(ranked(rows, discuss=0, **options), "agenda_too_long")


def test_one_that_an_extreme_score_sank_is_discussed_although_the_model_is_sure():
    """S7 has 7, 3 and 1. Without the 1 its mean is 5, where 4 would make the cut."""
    path = SAMPLES / "meeting/sunk.csv"
    result = xlcal.rank_file(path, scale="1:7", accept=4)
    paper = by_id(result)["S7"]
    assert "S7" not in {review.submission for review in result.pivotal_reviews}
    assert paper.p_accept < 0.1 and paper.decision == "discuss"
    hurried = xlcal.rank_file(path, scale="1:7", accept=4, discuss=0)
    assert "S7" in notice(hurried, "proposed_on_an_estimate")
    assert "S7" not in xlcal.rank_file(path, scale="1:7", accept=4, discuss=4).agenda


def test_a_prize_that_an_extreme_score_gave_away_is_too_close_to_call():
    """Without its 1, S7 would tie with S8 for the third."""
    result = xlcal.rank_file(SAMPLES / "meeting/sunk.csv", scale="1:7", prizes=3)
    assert ["S7" in place.too_close_to for place in result.cuts[0].places] == [False, False, True]
    assert by_id(result)["S7"].proposal == "too close to call"


@pytest.mark.parametrize("method", METHODS)
def test_a_lone_objection_is_discussed_with_its_rival(method):
    result = xlcal.rank_file(SAMPLES / "organisers/lone-objection.csv", accept=2, method=method)
    assert {"T1", "T2"} <= having(result, "discuss")
    assert "0 slots" not in decision_lines(result)[0].text


@pytest.mark.parametrize("most", [0, 1, 2, 5])
def test_a_short_agenda_holds_those_most_in_doubt_and_the_rest_get_their_side(most):
    result = ranked(BIASED, accept=12, discuss=most)
    assert len(result.agenda) == most
    risk = {s.id: 1 - s.p_accept if s.rank <= 12 else s.p_accept for s in result.submissions}
    rest = [s for s in result.submissions if s.id not in result.agenda]
    assert all(s.decision == ("accept" if s.rank <= 12 else "reject") for s in rest)
    assert result.doubt.settled == pytest.approx(sum(risk[s.id] for s in rest))
    if most == 5:
        assert set(sorted(risk, key=risk.get)[-3:]) <= set(result.agenda)


def test_a_long_agenda_is_not_filled_with_what_is_settled():
    assert ranked(BIASED, accept=12, discuss=40).agenda == ranked(BIASED, accept=12).agenda


def test_without_a_cut_there_is_only_a_ranking():
    result = ranked(BIASED)
    assert {(s.p_accept, s.decision, s.proposal) for s in result.submissions} == {
        (None, None, None)
    }
    assert [s.rank for s in result.submissions] == sorted(s.rank for s in result.submissions)
