"""The Why of each submission."""

import re

import pytest

import xlcal
from tests.decisions.panels import BIASED, FAIR, LADDER, agreed, by_id, each, ranked
from tests.files import SAMPLES
from xlcal.decisions.prizes import ordinal
from xlcal.settings import METHODS


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", ["1:7", "7:1"])
def test_it_is_short_and_has_no_reviewer_rank_or_chance(method, scale):
    rows = [*BIASED, ("R1", "Late", 6), ("R1", "Unread", None)]
    track = "A very long name " * 20
    known = {"tracks": {name: (track.strip(),) for _, name, _ in rows}, "withdrawn": {"S1": track}}
    result = ranked(rows, known=known, accept=f"{track}=12", method=method, scale=scale)
    for paper in result.submissions:
        assert len(paper.reason) <= 255
        assert not re.search(r"R\d|[-+]\d|%|Ranked|(above|below) the cut", paper.reason)
    assert by_id(result)["Unread"].reason == "It has no review."


def test_it_does_not_depend_on_the_order_of_rows():
    assert each(ranked(BIASED, accept=12), "reason") == each(
        ranked(BIASED[::-1], accept=12), "reason"
    )


@pytest.mark.parametrize(("lean", "word"), [(-1.5, "harsher"), (1.5, "kinder")])
@pytest.mark.parametrize("scale", ["0:10", "10:0"])
def test_one_that_moves_is_told_how_its_reviewers_lean(lean, word, scale):
    leans = dict(zip("ABCDEFG", (lean, lean, 0, 0, 0, 0, 0), strict=True))
    rows = [(who, f"P{n}", 3 + n / 5 + leans[who]) for n in range(20) for who in leans]
    rows = [row for row in rows if row[1] != "P10" or row[0] in "ABC"]
    if scale == "10:0":
        rows = [(who, name, 10 - score) for who, name, score in rows]
    paper = by_id(ranked(rows, scale=scale, method="combined"))["P10"]
    assert f"would rank it {ordinal(paper.mean_rank)}, but" in paper.reason
    points = re.search(rf"about (\S+) points {word} than most", paper.reason)[1]
    assert float(points) == pytest.approx(1.5 * (2 / 3 - 2 / 7), abs=0.15)


def test_one_that_rises_past_an_erratic_score_is_told_so():
    rows = agreed(**{f"P{n}": 1 + n / 2 for n in range(16)})
    rows += [("Dice", f"P{n}", 0 if n == 12 else n * 7 % 10) for n in range(16)]
    paper = by_id(ranked(rows, scale="0:10", method="combined"))["P12"]
    assert paper.rank < paper.mean_rank
    assert "its worst scores count for less" in paper.reason


def test_breaking_a_tie_is_not_a_move():
    result = ranked(FAIR, accept=12)
    assert any(s.rank > s.mean_rank for s in result.submissions)
    assert not any("would rank it" in s.reason for s in result.submissions)


@pytest.mark.parametrize("accept", [0, 2, 6])
def test_a_clear_case_needs_none(accept):
    assert set(each(ranked(LADDER, accept=accept), "reason").values()) == {""}


def test_top_marks_are_never_borderline():
    rows = [(who, name, 7) for who in "AB" for name in ("Top", "Too")]
    result = ranked([*rows, ("A", "Low", 2), ("B", "Low", 3)], scale="1:7", accept=1)
    assert set(result.agenda) == {"Top", "Too"}
    assert not any("borderline" in flags for flags in each(result, "flags").values())


def test_what_the_reviews_count_as_adds_up_to_the_score():
    result = ranked(BIASED, method="combined")
    reviews, (counted, share) = result.reading.reviews, result.counted_as
    for paper in result.submissions:
        own = reviews.submission == reviews.submissions.index(paper.id)
        assert share[own].sum() == pytest.approx(1)
        assert counted[own] @ share[own] == pytest.approx(paper.combined)
    harshest = min(result.reviewers, key=lambda reviewer: reviewer.leniency)
    own = reviews.reviewer == reviews.reviewers.index(harshest.id)
    assert counted[own].mean() > reviews.score[own].mean() + 0.5
    assert ranked(BIASED, method="mean").counted_as is None


def test_one_below_the_cut_is_told_that_one_above_has_the_same_mean():
    path = SAMPLES / "organisers/lone-objection.csv"
    papers = by_id(xlcal.rank_file(path, accept=2, method="combined"))
    assert papers["T1"].mean == papers["T2"].mean
    assert "Only an estimate orders them" in papers["T2"].reason
