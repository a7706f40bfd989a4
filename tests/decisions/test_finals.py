"""The chair's decisions, and submissions that are withdrawn."""

import pytest

from tests.decisions.panels import BIASED, LADDER, by_id, each, having, notice, ranked
from xlcal.decisions.finals import meaning
from xlcal.report.provenance import methods_paragraph
from xlcal.report.summary import decision_lines


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (["accept", " ACCEPTED ", "Accept (oral)", "accept[short]", "Accept."], "accept"),
        (["Reject", "rejected", "reject: out of scope", "Reject - see the mail"], "reject"),
        (["WITHDRAWN", "Desk-rejected", "disqualified"], "withdrawn"),
        (["poster", " Poster"], "other"),
        ([None, "", " ", "not accepted", "acept", "conditional accept", "acceptable"], None),
        (["accept?", "reject (?)", "Accept if shepherded, else reject", "accept/reject"], None),
        (["Accept (oral) or reject (tbd)", "accept (if short)", "reject - unless fixed"], None),
        (["accept - if shortened", "accept (oral) or reject", "rejecting", "withdrawing"], None),
    ],
)
def test_words(words, meant):
    assert {meaning(word, {"poster": "other"}) for word in words} == {meant}


def test_a_final_accept_takes_a_slot_from_the_last_in_line():
    result = ranked(LADDER, {"F": ("Accept (talk)", "Invited"), "A": (None, "Check")}, accept=3)
    assert having(result, "accept") == {"A", "B", "F"}
    last = by_id(result)["F"]
    assert (last.final, last.note, last.proposal, last.rank) == (
        "Accept (talk)",
        "Invited",
        "reject",
        6,
    )
    assert (by_id(result)["A"].final, by_id(result)["A"].note) == (None, "Check")
    assert (result.cuts[0].taken, result.cuts[0].line) == (1, 2)
    assert "For the 2 slots left of 3" in decision_lines(result)[0].text
    assert [s.id for s in result.submissions if "moved the cut" in s.reason] == ["C"]
    assert "1 accepted" in methods_paragraph(result)


@pytest.mark.parametrize(("word", "decision"), [("reject", "reject"), ("Poster", None)])
def test_any_other_decision_frees_its_slot(word, decision):
    result = ranked(LADDER, {"A": word}, meanings={"poster": "other"}, accept=2)
    assert having(result, "accept") == {"B", "C"}
    assert (by_id(result)["A"].decision, by_id(result)["A"].final) == (decision, word)
    assert f"1 {word.lower()}" in {line.key: line.text for line in decision_lines(result)}["finals"]


def test_a_word_with_no_meaning_leaves_it_open_and_frees_nothing():
    result = ranked(LADDER, {"A": "accept?", "F": "waitlist"}, accept=2)
    assert each(result, "outcome") == {"A": None, "B": "accept", "F": None} | dict.fromkeys(
        "CDE", "reject"
    )
    assert set(result.agenda) == having(result, "discuss") == {"A", "F"}
    assert "2 to discuss, for 1 slot" in decision_lines(result)[0].text


def test_chances_agenda_and_advice_are_for_the_rest():
    before = ranked(BIASED, accept=12)
    decided = {
        *before.agenda[:3],
        before.next_reviews[0].submission,
        before.pivotal_reviews[0].submission,
    }
    after = ranked(BIASED, dict.fromkeys(decided, "accept"), accept=12)
    rest = [s for s in after.submissions if not s.final]
    assert sum(s.p_accept for s in rest) == pytest.approx(12 - len(decided))
    advised = {each.submission for each in (*after.next_reviews, *after.pivotal_reviews)}
    assert advised and not decided & {*after.agenda, *advised}
    for name in decided:
        assert by_id(after)[name].p_accept == by_id(before)[name].p_accept


def test_more_accepts_than_slots_is_a_warning():
    result = ranked(LADDER, dict.fromkeys("BCD", "accept"), accept=2)
    assert "3 for 2" in notice(result, "too_many_accepts")
    assert having(result, "reject") == set("AEF")
    assert not notice(ranked(LADDER, dict.fromkeys("BC", "accept"), accept=2), "too_many_accepts")


def test_a_decision_that_the_reviews_speak_against_is_flagged_and_stands():
    result = ranked(LADDER, {"A": "reject", "B": "accept", "E": "reject", "F": "accept"}, accept=3)
    assert {s.id for s in result.submissions if "against_reviews" in s.flags} == {"A", "F"}
    assert "A and F" in notice(result, "final_against_reviews")
    assert (by_id(result)["A"].decision, by_id(result)["F"].decision) == ("reject", "accept")


@pytest.mark.parametrize(
    "how",
    [
        {"finals": {"A": "Withdrawn"}},
        {"known": {"withdrawn": {"A": "disqualified"}}},
        {"known": {"withdrawn": {"A": "withdrawn"}}, "finals": {"A": "accept"}},
    ],
)
def test_one_that_is_withdrawn_is_listed_and_does_not_compete(how):
    result = ranked(LADDER, accept="40%", **how)
    assert each(result, "rank") == {"B": 1, "C": 2, "D": 3, "E": 4, "F": 5, "A": None}
    gone = result.submissions[-1]
    assert (gone.final, gone.decision, gone.p_accept, gone.p_first) == (
        "withdrawn",
        None,
        None,
        None,
    )
    assert (gone.mean, gone.mean_rank, gone.rank_best) == (pytest.approx(9), None, None)
    assert having(result, "accept") == {"B", "C"}
    assert bool(notice(result, "accepted_but_withdrawn")) == (len(how) == 2)


@pytest.mark.parametrize("cut", [{}, {"accept": 2}, {"prizes": 2}, {"budget": 5}])
@pytest.mark.parametrize("word", ["withdrawn", "reject"])
def test_all_may_be_decided(cut, word):
    result = ranked(
        LADDER, dict.fromkeys("ABCDEF", word), {"costs": dict.fromkeys("ABCDEF", 2)}, **cut
    )
    assert (having(result, "accept"), result.agenda) == (set(), ())
    assert any(line.text == f"6 {word}." for line in decision_lines(result))


def test_an_invited_submission_with_no_review_takes_a_slot():
    result = ranked([*LADDER, ("W", "Keynote", None)], {"Keynote": "accept"}, accept=2)
    assert having(result, "accept") == {"Keynote", "A"}
