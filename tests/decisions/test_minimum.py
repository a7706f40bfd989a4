"""Minimums and special prizes, against plain means that are worked out by hand."""

import pytest

import xlcal
from tests.decisions.panels import LADDER, each, ranked
from xlcal import InputError
from xlcal.decisions.finals import FinalDecision
from xlcal.pipeline import analyse

# Impact falls from A to F. Only B is short on Ethics, and E is the best at it.
ETHICS = {"A": 4, "B": 2, "C": 3, "D": 4, "E": 5, "F": 3}
ROWS = [
    ["Reviewer", "Proposal", "Track", "Amount", "Impact", "Ethics"],
    *(
        [who, name, "North" if name in "ABC" else "South", 1000, 9 - 1.5 * n + shift, ETHICS[name]]
        for n, name in enumerate(ETHICS)
        for who, shift in (("Ann", 0), ("Bob", 0.1), ("Cy", -0.1))
    ),
]


def rubric(rows=ROWS, **options):
    return xlcal.rank_grid(rows, criteria="Impact=9,Ethics", **options)


def accepted(result):
    return "".join(sorted(s.id for s in result.submissions if s.outcome == "accept"))


@pytest.mark.parametrize("cut", [{"accept": 3}, {"budget": 3000}, {"prizes": 3}])
@pytest.mark.parametrize("anonymous", [False, True])
def test_one_that_misses_takes_no_slot_or_money_and_is_told_why(cut, anonymous):
    assert accepted(rubric(**cut)) == "ABC"
    result = rubric(minimum="ethics=3", anonymous=anonymous, **cut)
    assert (accepted(result), each(result, "outcome")["B"]) == ("ACD", "reject")
    name = "Criterion 2" if anonymous else "Ethics"
    assert each(result, "reason")["B"] == f"Its mean for {name} is 2, and 3 or more is needed."


def test_alone_it_is_a_pass_mark_that_may_be_just_met():
    rows = [
        ("Ann", "A", 4),
        ("Bob", "A", 4),
        ("Ann", "B", 3),
        ("Bob", "B", 4.99),
        ("Ann", "C", None),
    ]
    result = xlcal.rank_reviews(rows, minimum=4)
    assert each(result, "outcome") == {"A": "accept", "B": "reject", "C": None}
    assert "is 3.995, and 4 or more" in each(result, "reason")["B"]
    assert accepted(xlcal.rank_reviews(rows, minimum=3.995, scale="9:1")) == "B"


def test_it_may_be_a_word_of_the_scale():
    rows = [("Ann", "X", "A"), ("Bob", "X", "C"), ("Ann", "Y", "B"), ("Bob", "Y", "C")]
    assert accepted(xlcal.rank_reviews(rows, scale="D,C,B,A", minimum="b")) == "X"


def test_one_with_no_score_for_the_criterion_stays_open():
    rows = [[*row[:-1], None] if row[1] == "A" else row for row in ROWS]
    result = rubric(rows, accept=2, minimum="Ethics=3")
    assert (accepted(result), result.agenda) == ("C", ("A",))


def test_a_final_accept_stands_and_is_flagged():
    result = ranked(LADDER, {"F": "accept"}, accept=2, minimum=4)
    assert accepted(result) == "AF" and "against_reviews" in each(result, "flags")["F"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"minimum": "3,5"}, "bad_minimum"),
        ({"minimum": "good"}, "bad_minimum"),
        ({"minimum": "Style=3"}, "unknown_criterion"),
        ({"prizes": "3,Style=1"}, "unknown_prize"),
        ({"prizes": "3,North=1,north=2"}, "bad_number"),
        ({"prizes": 0}, "bad_number"),
    ],
)
def test_what_cannot_be_meant_is_refused(options, code):
    with pytest.raises(InputError) as refusal:
        rubric(**options)
    assert refusal.value.code == code


def test_prizes_for_a_criterion_and_a_track():
    result = rubric(prizes="1,Ethics=1,south=2")
    places = {p.name: [place.submission for place in p.places] for p in result.special_prizes}
    assert places == {"Ethics": ["E"], "South": ["D", "E"]}
    assert (accepted(result), each(result, "proposal")["E"]) == ("ADE", "best in Ethics")


def test_a_tie_for_a_special_prize_is_too_close_to_call():
    [prize] = rubric([row for row in ROWS if row[1] != "E"], prizes="Ethics=1").special_prizes
    assert {(p.submission, *p.too_close_to) for p in prize.places} <= {("A", "D"), ("D", "A")}
    assert prize.places


@pytest.mark.parametrize("options", [{"criteria": "Impact,Ethics"}, {"yes": True}])
def test_a_criterion_on_which_all_reviewers_agree_is_read_once_it_is_named(options):
    result = xlcal.rank_grid(ROWS, minimum="Ethics=3", scale="0:10", **options)
    assert accepted(result) == "ACDEF"


@pytest.mark.parametrize("minimum", [40, "Ethics=30"])
def test_a_minimum_that_no_score_could_reach_is_refused(minimum):
    with pytest.raises(InputError, match="could reach"):
        rubric(minimum=minimum)


def test_a_pass_mark_on_an_assumed_scale_says_so():
    assert "direction_assumed" in [notice.code for notice in rubric(minimum=5).notices]


def test_a_typed_place_stands_and_settles_its_doubt():
    tied = [(who, name, x) for who in "AB" for name, x in zip("PQRS", (5, 5, 3, 1), strict=True)]

    def places(finals):
        return [
            (p.place, p.submission, p.too_close_to)
            for p in ranked(tied, finals, prizes=3).cuts[0].places
        ]

    assert places({"Q": "accept"})[:2] == [(1, "P", ("Q",)), (1, "Q", ("P",))]
    assert places({"Q": "accept (1st)"})[:2] == [(1, "Q", ()), (2, "P", ())]
    assert [place[:2] for place in places({"P": "Accept (third place)", "S": "accept (2nd)"})] == [
        (1, "Q"),
        (2, "S"),
        (3, "P"),
    ]


def test_a_special_prize_that_is_awarded_takes_no_overall_place():
    first = rubric(prizes="2,Ethics=1")
    result = analyse(first.reading, first.settings, finals={"D": FinalDecision("accept (Ethics)")})
    assert [place.submission for place in result.cuts[0].places] == ["A", "B"]
    assert [place.submission for place in result.special_prizes[0].places] == ["D"]
    assert accepted(result) == "ABD"


def test_an_award_counts_only_with_an_accept():
    first = rubric(budget=2000)
    for word, funded in ((None, "AB"), ("accept", "ABF")):
        awards = {"A": FinalDecision(word, awarded=500), "F": FinalDecision(word, awarded=500)}
        assert accepted(analyse(first.reading, first.settings, finals=awards)) == funded
