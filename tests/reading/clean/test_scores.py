import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.clean.drafts import ROWS, advice, cleaned, draft, facts, means, warned
from xlcal import InputError
from xlcal.scale import Scale
from xlcal.sheets.cells import UNSAVED


def column(*cells):
    return [("Ann", f"P{n}", cell) for n, cell in enumerate(cells)]


@pytest.mark.parametrize(
    ("cells", "scale", "scores"),
    [
        (["8/10", "6.5 / 10", "7 out of 10", 9], None, [8, 6.5, 7, 9]),
        ([7, "8/10", 3, "6 points"], None, [7, 8, 3, 6]),
        (["8/10", "6/10", "4/5"], None, [8, 6, 8]),
        (["4 stars", "1 star", "★★★☆☆", "5 pts"], None, [4, 1, 3, 5]),
        (["A", "B+", "b", "B-", "C"], None, [3, 2.3, 2, 1.7, 1]),
        (["A+", "B", "D-"], "D:A", [4.3, 3, 0.7]),
        (["Yes", "no", "Maybe", "Y", "n/a"], None, [1, 0, 0.5, 1]),
        (["Yes", "No"], "1:5", [5, 1]),
        (["Accept", "REJECT"], None, [1, 0]),
        (["Strong Accept", "Accept", "Weak Accept", "Reject"], None, [1, 0.85, 0.7, 0.15]),
        (["6 p", "10 p", "2,5 p", "n/a"], None, [6, 10, 2.5]),
        (["1st", "2nd", "3rd place"], None, [1, 2, 3]),
    ],
)
def test_scores_as_people_write_them(cells, scale, scores):
    reading = cleaned(column(*cells), scale=scale)
    assert reading.reviews.score.tolist() == pytest.approx(scores)
    assert (reading.reviews.scale.span < 0) == ("1st" in cells)
    assert not warned(reading)


@pytest.mark.parametrize("odd", ["4/5", "7/8", "yes", "Accept", "B+", "12/3"])
@pytest.mark.parametrize("scale", [None, "1:10"])
def test_among_plain_numbers_those_are_refused(odd, scale):
    with pytest.raises(InputError, match="Scores!C4 holds"):
        cleaned(column(7, 3, odd), scale=scale)


@pytest.mark.parametrize(
    ("cells", "scores"),
    [
        ((4, "tbd", 2), [4, 2]),
        (("Good", "Poor", "Very good", "Excellent"), [2, 1, 3, 4]),
        (("Major revision", "Accept", "Minor revision", "Reject"), None),
    ],
)
def test_following_a_refusal_gives_the_scores(cells, scores):
    with pytest.raises(InputError) as refusal:
        cleaned(column(*cells))
    reading = cleaned(column(*cells), **advice(refusal.value))
    assert reading.reviews.score.tolist() == (scores or [2, 4, 3, 1])


def test_not_reviewed_matches_a_number_however_it_is_typed():
    reading = cleaned(column(4, 99, "99.0", "X", 2), not_reviewed=["99", "x"])
    assert reading.reviews.score.tolist() == [4, 2]
    assert sum(reading.receipt.skipped.values()) == 3


def test_stored_numbers_are_not_guessed_at_again():
    letters = cleaned(column("A", "B+", "C")).reviews
    again = cleaned(draft(column(*letters.score), stored_scale=letters.scale))
    assert (again.reviews.scale, again.reviews.score.tolist()) == (letters.scale, [3, 2.3, 1])
    again = cleaned(draft(column(-1, 2, 3), stored_scale=Scale(3, -1)))
    assert (again.reviews.scale, len(again.places)) == (Scale(3, -1), 3)


@pytest.mark.parametrize(("rule", "score"), [("latest", 2), ("mean", 3)])
def test_repeats_ask_for_a_rule(rule, score):
    rows = [("Ann", "P1", 4), ("Ann", "P1", 2), ("Ann", "P1", None)]
    with pytest.raises(InputError) as refusal:
        cleaned(rows)
    assert rule in [fix.value for fix in refusal.value.parts.fixes()]
    reading = cleaned(rows, repeats=rule)
    assert means(reading) == {"P1": score}
    assert sum(reading.receipt.skipped.values()) == 2
    assert not warned(reading)


def test_where_every_review_is_there_twice_nobody_is_told_to_remove_one():
    with pytest.raises(InputError) as refusal:
        cleaned(ROWS + [(who, paper, 6 - score) for who, paper, score in ROWS])
    assert [fix.value for fix in refusal.value.parts.fixes()] == ["mean", "latest"]
    assert "should not count" not in str(refusal.value)


CELLS = st.sampled_from(
    [
        *(None, 0, 0, 1, 2, 3, 4.5, 99, -1, -2, 10**400, float("inf"), True, UNSAVED, "#DIV/0!"),
        *("B+", "a", "yes", "Accept", "Neutral", "COI", "withdrawn", "3/5", "0/0", "2nd", "$5"),
        *("1: best", "5 - poor", datetime.date(2026, 3, 4)),
    ]
)
NAMES = st.sampled_from(["Ann", "ann", "Bob", "P1", "P2", "1", "1.0", "-"])
OPTIONS = st.fixed_dictionaries(
    {"repeats": st.sampled_from([None, "latest", "mean"]), "anonymous": st.booleans()},
    optional={
        "scale": st.sampled_from(["0:5", "-3:3", "C,B,A", "10:0"]),
        "not_reviewed": st.sampled_from([["99", "self"], ["TRUE", "#DIV/0!", "$5"]]),
        "drop_reviewers": st.just("Bob"),
        "budget": st.just(5),
    },
)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(NAMES, NAMES, *[CELLS | st.integers(0, 5)] * 3), min_size=1, max_size=5),
    st.sampled_from([None, {"a": 0, "b": 0}, {"a": 2, "b": 1}, {"a": 1, "b": 0}]),
    st.lists(st.tuples(NAMES, CELLS), max_size=2),
    OPTIONS,
)
def test_any_draft_gives_sound_reviews_or_a_message(rows, weights, about, options):
    known = {"cost": facts(*about), "status": facts(*about), "details": {"x": facts(*about)}}
    known["title"] = facts(*((name, "Ann") for name, _ in about))
    found = draft(rows if weights else [row[:3] for row in rows], weights, **known)
    try:
        reviews = cleaned(found, **options).reviews
    except InputError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert ((reviews.unit > -1e-9) & (reviews.unit < 1 + 1e-9)).all()
        assert len(set(zip(reviews.reviewer, reviews.submission, strict=True))) == len(
            reviews.score
        )


def test_scores_that_are_symbols_are_listed_in_the_refusal():
    rows = [("Ann", "P1", "✓"), ("Ann", "P2", "✗")]
    with pytest.raises(InputError, match="✓ and ✗"):
        cleaned(rows)
    assert means(cleaned(rows, scale="✗,✓")) == {"P1": 2, "P2": 1}
