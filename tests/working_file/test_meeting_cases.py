"""Results of release 88287be, edited as chairs edit them, and made-up exports of real systems."""

import json
import shutil

import openpyxl
import pytest

from tests.files import SAMPLES
from tests.report.test_anonymous import all_text
from tests.working_file.chair import (
    answers,
    as_json,
    backups,
    cells,
    history,
    scores,
    set_words,
    succeed,
    table,
    type_into,
    upload,
)

FIELDS = SAMPLES / "exports" / "hotcrp" / "fields-scores.csv"


@pytest.fixture
def case(tmp_path):
    return lambda name: shutil.copyfile(SAMPLES / "meeting" / name, tmp_path / name)


def accepted(sent):
    return {name for name, word in sent.items() if word == "accept"}


def test_decisions_follow_their_titles(case):
    result = case("renumber.xlsx")
    sent = upload(result, case("renumbered.csv"))
    rows = cells(result).rows
    assert (rows["6"]["Title"], rows["6"]["Note"]) == ("Tall stacks", "Tall stacks is in")
    assert (sent["6"], sent["7"], rows["7"]["Final decision"]) == ("accept", "reject", None)
    assert cells(result, "Set aside").filled("Note") == {"6 (Blue heaps)": "Blue heaps withdrew"}


def test_a_few_late_reviews_are_a_question(case):
    result = case("chair-a.xlsx")
    add, replace = answers("update", result, case("late.csv"))
    assert add[-1] == "--add"
    succeed(*replace, "-o", few := result.with_name("few.xlsx"))
    succeed(*add)
    assert (len(scores(few)), len(scores(result))) == (4, 28)
    assert scores(result)["Ann Zeller", "3"] == 2 and cells(result).rows["1"]["Note"] == "chair A"


def test_two_chairs_copies_are_merged(case):
    theirs = case("chair-b.xlsx")
    before = theirs.read_bytes()
    succeed("update", mine := case("chair-a.xlsx"), theirs)
    assert cells(mine).filled("Final decision") == {"1": "accept", "4": "reject"}
    assert cells(mine).filled("Note") == {"1": "chair A", "4": "chair B"}
    assert theirs.read_bytes() == before


def test_a_corrected_score_stays_the_chairs(case):
    result = case("corrected-score.xlsx")
    source = table_of_csv(case("reviews.csv"))
    typed = {
        pair: (x, source.get(pair)) for pair, x in scores(result).items() if x != source.get(pair)
    }
    for files in ([], [case("reviews.csv")], []):
        succeed("update", result, *files)
        assert typed == {
            (row["Reviewer"], row["Submission"]): (row["Score"], row["Original score"])
            for row in table(result, "Reviews")
            if "chair" in row["Read from"]
        }
    assert len(history(result, "Correction")) == len(typed) > 0
    assert len(as_json(result)["input"]["corrections"]) == len(typed)


def table_of_csv(path):
    rows = [line.split(",") for line in path.read_text().splitlines()[1:]]
    return {(reviewer, paper): int(score) for reviewer, paper, _, score in rows}


def test_a_merged_accept_counts_for_all_its_rows(case):
    assert {"5", "6", "7"} <= accepted(upload(case("merged-cell.xlsx")))


def test_a_hedge_is_open(case):
    assert upload(case("maybe.xlsx")).keys().isdisjoint({"3", "4"})


def test_other_words_free_no_slot_until_they_are_explained(case):
    result = case("other-words.xlsx")
    papers = as_json(result)["submissions"]
    assert (papers["2"]["outcome"], papers["3"]["outcome"]) == (None, None)
    sent = upload(result)
    assert sent.keys().isdisjoint({"2", "3"}) and accepted(sent) <= {"1", "4"}
    assert cells(result).tally()["No meaning yet"] == 2
    set_words(result, {"conditional accept": "yes", "acept": "yes"})
    assert {"1", "2", "3"} <= accepted(upload(result))
    assert (cells(result).tally()["Used"], cells(result).tally()["No meaning yet"]) == (3, 0)
    assert as_json(result)["submissions"]["2"]["outcome"] == "conditional accept"


def test_a_struck_accept_is_no_decision_and_stays_visible(case):
    result = case("struck-through.xlsx")
    for _ in range(2):
        assert "3" not in upload(result)
        assert cells(result).filled("Final decision") == {"3": "struck through: accept"}
        assert cells(result).tally()["Used"] == 0


def test_a_copy_has_no_reason_for_a_decision(case):
    result = case("telling-words.xlsx")
    succeed("update", result, "--anonymous", "-o", copy := result.with_name("copy.xlsx"))
    assert cells(copy).filled("Final decision") == {"3": "reject", "4": "reject"}
    assert not any(word in all_text(copy) for word in ("plagiarism", "Zeller", "Quorn", "telling"))
    assert {"Settings", "History", "Reviews"}.isdisjoint(openpyxl.load_workbook(copy).sheetnames)


def test_a_copy_has_no_private_column(case):
    source = case("private-column.csv")
    succeed("process", source, "--anonymous", "-o", copy := source.with_name("copy.xlsx"))
    assert "secret" not in all_text(copy) and "Chair only" not in all_text(copy)


@pytest.fixture
def decided(tmp_path):
    """HotCRP has rejected 7, and accepted 13 as a poster."""
    succeed("process", FIELDS, "--accept", 6, "-o", result := tmp_path / "out.xlsx")
    return result


def test_decisions_that_hotcrp_has_made_stand(decided):
    for files in ([], [FIELDS]):
        assert upload(decided, *files).keys().isdisjoint({"7", "13"})
        papers = as_json(decided)["submissions"]
        assert (papers["7"]["decision"], papers["13"]["decision"]) == ("reject", "accept")
        assert cells(decided).tally()["Used"] == 1
    assert backups(decided) == []


def test_a_word_of_the_sites_is_sent_as_it_is(decided):
    type_into(
        decided, {"Final decision": {"2": "accepted as POSTER", "3": "accept", "7": "reject"}}
    )
    sent = upload(decided)
    assert (sent["2"], sent["3"], sent.get("7")) == ("Accepted as poster", "accept", None)


@pytest.mark.parametrize("files", [[], [FIELDS]])
def test_a_typed_decision_against_hotcrps_is_asked_about_once(files, decided):
    type_into(decided, {"Final decision": {"7": "accept"}, "Note": {"7": "Appealed"}})
    mine, theirs = answers("update", decided, *files)
    succeed(*theirs, "-o", other := decided.with_name("theirs.json"))
    [paper] = [each for each in json.loads(other.read_text())["submissions"] if each["id"] == "7"]
    assert (paper["decision"], paper["note"]) == ("reject", "Appealed")
    succeed(*mine)
    assert upload(decided, FIELDS)["7"] == "accept"
    assert len(history(decided, "Disagreement")) == 1
