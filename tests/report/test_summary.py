"""What the chair reads: the summary, the record and the terminal."""

from dataclasses import replace

import pytest

from tests.decisions.panels import BIASED, LADDER, ranked
from xlcal.report.provenance import methods_paragraph, settings_line
from xlcal.report.summary import advice_lines, decision_lines
from xlcal.report.terminal import report
from xlcal.results import Change


def texts(lines):
    return {line.key: line.text for line in lines}


def test_a_long_agenda_says_where_to_start():
    result = ranked(BIASED, accept=15, accept_above=0.999, reject_below=0.001)
    assert "Start with the first 10" in texts(decision_lines(result))["doubt"]
    assert "--" not in str(decision_lines(result, "formula"))


def test_a_short_agenda_says_how_many_of_the_rest_are_expected_to_be_wrong():
    result = ranked(BIASED, accept=12, discuss=0)
    wrong = round(2 * sum(s.p_accept for s in result.submissions[12:]))
    assert wrong > 1
    for text in (texts(decision_lines(result))["doubt"], methods_paragraph(result)):
        assert f"about {wrong} are expected to be wrong" in text


def test_sentences_use_the_chairs_noun_and_say_when_lower_is_better():
    result = ranked(LADDER, known={"noun": "entry"}, prizes=2, scale="10:0")
    assert "among 6 entries" in report(result) and "(lower is better)" in report(result)
    paragraph = methods_paragraph(result)
    assert "submission" not in paragraph and "Lower scores were better" in paragraph


def test_advice_warns_of_conflicts_only_where_none_is_known():
    assert "not known" in texts(advice_lines(ranked(BIASED, accept=12)))["ask"]
    known = {"conflicts": frozenset({("R1", "S1")})}
    assert "not known" not in texts(advice_lines(ranked(BIASED, known=known, accept=12)))["ask"]


def test_the_record_hides_names_in_an_anonymous_copy():
    for anonymous in (False, True):
        result = ranked(LADDER, drop_reviewers=["Vera"], ignore=["Ulf"], anonymous=anonymous)
        settings = settings_line(result)
        assert ("Vera" in settings, "Ulf" in settings) == (not anonymous,) * 2


def test_the_terminal_stays_short_however_much_has_changed():
    changes = tuple(Change(f"S{n}", 20, 3, "reject", "accept", "A review came.") for n in range(30))
    text = report(replace(ranked(BIASED, accept=12), changes=changes))
    assert "S0: A review came." in text and "and 25 more" in text
    assert len(text.splitlines()) < 40


@pytest.mark.parametrize(("accept", "finals"), [(0, {}), (1, {"F": "accept"})])
def test_with_no_slot_free_the_scores_are_not_said_to_settle_anything(accept, finals):
    text = texts(decision_lines(ranked(LADDER, finals, accept=accept)))["decisions"]
    assert text == f"No slot is free, so xlcal proposes to reject {6 - accept} submissions."


def test_a_lone_item_is_not_said_to_compete_for_a_slot():
    text = texts(decision_lines(ranked(BIASED, accept=12, discuss=1)))["decisions"]
    assert text.endswith("That leaves 1 to discuss.")


def test_an_agenda_that_is_shorter_than_was_asked_for_says_why():
    assert "short of 40" in texts(decision_lines(ranked(BIASED, accept=12, discuss=40)))["doubt"]
    assert "short of" not in texts(decision_lines(ranked(BIASED, accept=12, discuss=4)))["doubt"]


def test_what_only_the_input_withdraws_is_not_called_a_final_decision():
    known = {"withdrawn": {"A": "disqualified"}}
    assert "finals" not in texts(decision_lines(ranked(LADDER, known=known, accept=2)))
    assert "finals" in texts(decision_lines(ranked(LADDER, {"B": "withdrawn"}, known, accept=2)))
