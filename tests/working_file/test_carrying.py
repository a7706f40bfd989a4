import datetime
import random
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl.comments import Comment

import xlcal
from tests.working_file.chair import (
    PEOPLE,
    Cells,
    answers,
    as_json,
    backups,
    cells,
    conference,
    editing,
    export,
    refused,
    set_words,
    succeed,
    type_into,
)
from xlcal.decisions.finals import FinalDecision
from xlcal.report.workbook import table_xml
from xlcal.report.workbook.entries import Entries
from xlcal.working_file.saving import Output, save_output
from xlcal.working_file.stored_result import StoredResult
from xlcal.working_file.typed.entries import read_entries

TYPED = {
    "Final decision": {"1": "Accept", "2": "poster", "12": "reject"},
    "Note": {"1": "Best paper?", "7": "Ask Zoë\nby Friday"},
    "Room": {"1": "Aula", "2": 204},
}
PLAIN = {"1": "accept", "2": "open", "12": "reject"}


def typed(path):
    table = cells(path)
    return {heading: table.filled(heading) for heading in TYPED if heading in table.headings}


def all_text(path):
    with zipfile.ZipFile(path) as archive:
        return " ".join(archive.read(name).decode() for name in archive.namelist())


@pytest.mark.parametrize("command", ["process", "update"])
def test_entries_survive_run_after_run(command, edited, source):
    for _ in range(2):
        said = succeed(command, source if command == "process" else edited)
        assert typed(edited) == TYPED
        assert "3 final decisions, 2 notes and 1 added column" in said
        assert "Not carried" not in said


def test_rows_and_columns_may_be_moved_and_headings_recased(edited):
    with editing(edited) as workbook:
        sheet = workbook["Decisions"]
        top = Cells(sheet.values).top
        headings, *lines = [list(row) for row in sheet.iter_rows(min_row=top, values_only=True)]
        random.Random(1).shuffle(lines)
        for line in lines:
            line[1] = int(line[1])  # as after "Convert to Number"
        headings = [f" {h.upper()}" if h in ("Note", "Submission") else h for h in headings]
        for row, line in enumerate([headings, *lines], top):
            for column, value in enumerate(reversed(line), 1):
                sheet.cell(row, column).value = value
        sheet.insert_rows(1, 2)
        sheet["A1"] = "Submission"
        sheet.insert_rows(top + 5)
        sheet.insert_cols(2)
        sheet.title = "Our meeting"
    succeed("update", edited)
    assert typed(edited) == TYPED


def test_added_columns_keep_their_kinds(result):
    day, moment = datetime.datetime(2026, 3, 4), datetime.datetime(2026, 3, 4, 9, 30)
    values = dict(
        zip("123456", [day, moment, datetime.time(14, 15), True, 0.5, "007"], strict=True)
    )
    type_into(result, {"When": values, "Empty so far": {}})
    for _ in range(2):
        succeed("update", result)
        assert cells(result).filled("When") == values
        assert "Empty so far" in cells(result).headings


def test_columns_with_no_heading_or_one_of_ours_or_on_another_sheet(result):
    with editing(result) as workbook:
        sheet = workbook["Decisions"]
        top, last = Cells(sheet.values).top, sheet.max_column
        sheet.cell(top, last + 1, "Title")
        sheet.cell(top + 1, last + 1, "A better one")
        letter = sheet.cell(top + 1, last + 2, "stray").column_letter
    type_into(result, {"Minutes": {"3": "Long debate"}}, sheet="Ranking")
    succeed("update", result)
    table = cells(result)
    assert list(table.filled("Title (2)").values()) == ["A better one"]
    assert list(table.filled(f"Column {letter}").values()) == ["stray"]
    assert table.filled("Minutes") == {"3": "Long debate"}


@pytest.mark.parametrize("long_table", [0, 2_000])
@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([*"=<>&\"' \n\t\r\x07é李😀r", "_x0041_", "<r>", "#N/A"]), min_size=1)
)
def test_any_note_comes_back_as_typed(long_table, source, monkeypatch, parts):
    monkeypatch.setattr(table_xml, "LONG_TABLE", long_table)
    finals = {"1": FinalDecision(None, "".join(parts) + ".")}
    target = source.with_name("out.xlsx")
    save_output(Output(xlcal.rank_file(source), Entries(finals)), target)
    assert read_entries(StoredResult(target), []).finals == finals


def test_a_vanished_id_is_set_aside_and_returns(edited, source):
    export(source, [review for review in conference() if review["Paper"] != "1"])
    for _ in range(2):
        assert "No longer in the input: 1." in succeed("update", edited, source)
    aside = cells(edited, "Set aside").rows["1"]
    assert list(aside.values()) == ["1", conference()[0]["Title"], "Accept", "Best paper?", "Aula"]
    assert "1" not in cells(edited).rows and cells(edited).tally()["Used"] == 0
    succeed("update", edited, export(source, conference()))
    assert typed(edited) == TYPED
    assert "Set aside" not in openpyxl.load_workbook(edited).sheetnames


def test_a_withdrawal_overrules_an_accept_until_it_is_taken_back(edited):
    succeed("update", edited, "--drop-submission", 1)
    succeed("update", edited, "--drop-submission", 3)
    finals = cells(edited).filled("Final decision")
    assert (finals["1"], finals["3"]) == ("withdrawn (was Accept)", "withdrawn")
    assert cells(edited).tally()["Used"] == 0
    succeed("update", edited, "--drop-submission", "")
    assert typed(edited) == TYPED


def test_what_cannot_be_carried_is_named_with_its_backup(edited):
    type_into(edited, {"Sum": {"1": "=1+1"}, "xlcal proposes": {"5": "yes!"}})
    with editing(edited) as workbook:
        workbook.create_sheet("Minutes")["A1"] = "Present: all"
        workbook["Ranking"]["B3"].comment = Comment("Really?", "Chair")
        workbook["Summary"]["D2"] = "Checked"
        workbook["Reviewers"]["C2"] = 99
        table = Cells(workbook["Decisions"].values)
        workbook["Decisions"].cell(40, table.headings.index("Note") + 1, "Lunch at one")
    [line] = [line for line in succeed("update", edited).splitlines() if "Not carried" in line]
    for part in (
        "the sheet 'Minutes'",
        "1 cell comment (on B3)",
        "the formulas under 'Sum'",
        "edits to Summary (column D)",
        "edits to Reviewers (column C)",
        f"edits to Decisions (column {table.address('5', 'xlcal proposes')[0]})",
        "row 40 of Decisions",
        "reviews.calibrated.backup-1.xlsx",
    ):
        assert part in line
    assert line.count("edits to") == 3


def test_a_renamed_column_of_decisions_is_kept_and_warned_of(edited):
    with editing(edited) as workbook:
        table = Cells(workbook["Decisions"].values)
        workbook["Decisions"].cell(table.top, table.headings.index("Final decision") + 1, "Verdict")
    assert "had no column 'Final decision'" in succeed("update", edited)
    assert cells(edited).filled("Verdict") == TYPED["Final decision"]


@pytest.mark.parametrize("deleted", ["rows", "sheet"])
def test_a_final_decision_outlives_its_cell(deleted, result):
    finals = {"1": "withdrawn", "12": "accept"}
    type_into(result, {"Final decision": finals | {"11": "accept"}})
    succeed("update", result, "--drop-submission", 11)
    with editing(result) as workbook:
        sheet = workbook["Decisions"]
        for name in ("1", "5", "11", "12"):
            sheet.delete_rows(sheet[Cells(sheet.values).address(name, "Note")].row)
        if deleted == "sheet":
            workbook.remove(sheet)
    said = succeed("update", result, "--drop-submission", "")
    assert ("no row for 1, 5, 11 and 12" if deleted == "rows" else "those of the last run") in said
    assert cells(result).filled("Final decision") == finals | {"11": "accept"}


def test_a_cleared_decision_is_gone(edited):
    succeed("update", edited)
    type_into(edited, {"Final decision": {"1": None}})
    succeed("update", edited)
    assert "1" not in cells(edited).filled("Final decision")


def test_a_note_that_was_taken_for_a_formula_is_kept_as_text(result):
    type_into(result, {"Note": {"1": "=see minutes"}, "Final decision": {"2": "=A1"}})
    assert "the formulas under 'Final decision' and 'Note'" in succeed("update", result)
    assert typed(result) == {"Final decision": {}, "Note": {"1": "=see minutes"}}
    assert "Not carried" not in succeed("update", result)


@pytest.mark.parametrize("has_format", [True, False])
def test_without_its_hidden_sheet_a_result_is_kept_and_replaced(has_format, edited, source):
    with editing(edited) as workbook:
        del workbook["xlcal"]
        if not has_format:
            del workbook.defined_names["xlcal_result_format"]
    assert "hidden sheet" in refused("update", edited)
    said = succeed("process", source)
    [backup] = backups(edited)
    assert f"Copy your decisions and notes from {backup}" in said
    assert typed(edited.with_name(backup)) == TYPED


@pytest.mark.parametrize("fault", ["no heading", "Clear one of them", "newer xlcal"])
def test_a_result_that_cannot_be_read_safely_is_left_alone(fault, edited, source):
    with editing(edited) as workbook:
        sheet = workbook["Decisions"]
        table = Cells(sheet.values)
        if fault == "no heading":
            sheet.cell(table.top, 2, "Paper")
        elif fault == "Clear one of them":
            sheet.append(list((table.rows["1"] | {"Final decision": "reject"}).values()))
        else:
            workbook.defined_names["xlcal_result_format"].attr_text = "3"
    before = edited.read_bytes()
    assert fault in refused("update", edited)
    assert fault in refused("process", source)
    assert (edited.read_bytes(), backups(edited)) == (before, [])


def rebutted(reviews):
    return [row | {"Score": max(1, row["Score"] - (n % 3 == 0))} for n, row in enumerate(reviews)]


def rescored(reviews):
    chance = random.Random(0)
    return [row | {"Score": chance.randint(1, 10)} for row in reviews]


def with_strangers(reviews):
    return [row | {"Reviewer": row["Reviewer"][::-1]} for row in reviews]


def with_one_title(reviews, title):
    return [row | {"Title": title if row["Paper"] == "1" else None} for row in reviews]


def numbered(reviews):
    return [row | {"Title": f"Paper {row['Paper']}"} for row in reviews]


@pytest.mark.parametrize(
    ("first", "second", "titles", "is_same"),
    [
        (conference(), rebutted(conference()), False, True),
        (conference()[::2], conference(), False, True),
        (with_one_title(conference(), "Old"), with_one_title(conference(), "New"), True, True),
        (conference(), rescored(conference()), True, True),
        (conference(), with_strangers(conference()), True, True),
        (conference(), rescored(with_strangers(conference())), True, False),
        (conference(), conference(seed=1), True, False),
        (conference(), conference(seed=1), False, False),
        (conference(), rescored(conference()), False, False),
        (conference(), with_strangers(conference()), False, False),
        (numbered(conference()), numbered(rescored(conference())), True, False),
    ],
)
def test_only_the_same_panel_inherits(first, second, titles, is_same, source):
    result, without = source.with_name("reviews.calibrated.xlsx"), () if titles else ["Title"]
    succeed("process", export(source, first, without))
    type_into(result, {"Final decision": {"1": "accept"}})
    said = succeed("process", export(source, second, without), "--replace")
    assert cells(result).filled("Final decision") == ({"1": "accept"} if is_same else {})
    assert ("another panel" in said) != is_same
    assert cells(source.with_name(*backups(result))).filled("Final decision") == {"1": "accept"}


def test_update_refuses_another_panel_and_doubts_new_scores(edited, source):
    export(source, with_strangers(conference(seed=1)))
    assert "not of the panel" in refused("update", edited, source)
    export(source, rescored(conference()), without=["Title"])
    same, other = answers("update", edited, source)
    succeed(*other, "-o", aside := edited.with_name("aside.xlsx"))
    assert typed(aside)["Final decision"] == {}
    assert cells(aside, "Set aside").rows["1 (Private Routing)"]["Final decision"] == "Accept"
    succeed(*same)
    assert typed(edited) == TYPED


def test_two_edited_results_are_not_merged_in_silence(edited, source):
    succeed("process", source, "-o", other := source.with_name("co-chair.xlsx"))
    said = succeed("update", other, "-o", edited)
    [backup] = backups(edited)
    assert f"What was typed there is in {backup}" in said
    assert "edited too" not in succeed("update", other, "-o", edited)


def retitled(title, more=0):
    changed = {"Title": title}
    return [
        row | changed | {"Score": row["Score"] + more} if row["Paper"] == "2" else row
        for row in conference()
    ]


@pytest.mark.parametrize("reviews", [retitled("New"), retitled("On Private Caches", more=-1)])
def test_a_new_title_with_the_same_scores_or_the_same_words_is_no_question(reviews, edited, source):
    succeed("update", edited, export(source, reviews))
    assert typed(edited) == TYPED


def test_a_new_title_with_new_scores_is_a_question(edited, source):
    said = refused("update", edited, export(source, retitled("New", more=-1)))
    assert "2 now has the title 'New', not 'Private Caches'" in said


def shifted(reviews, gone):
    return [
        row | {"Paper": str(int(row["Paper"]) - (int(row["Paper"]) > gone))}
        for row in reviews
        if row["Paper"] != str(gone)
    ]


def test_all_that_names_a_submission_follows_its_title_there_and_back(edited, source):
    barred = next(row for row in conference() if row["Paper"] == "9")
    conflicts = export(
        source.with_name("coi.csv"), [{"Reviewer": barred["Reviewer"], "Submission": "9"}]
    )
    succeed("update", edited, "--conflicts", conflicts, "--drop-submission", 5)
    before = as_json(edited)["submissions"]
    succeed("update", edited, export(source, shifted(conference(), gone=1)))
    after = as_json(edited)["submissions"]
    for key in ("title", "final", "note", "scores"):
        assert [after[str(n - 1)][key] for n in range(2, 13)] == [
            before[str(n)][key] for n in range(2, 13)
        ]
    succeed("update", edited, export(source, conference()))
    assert as_json(edited)["submissions"] == before


def test_ids_that_shift_with_no_titles_are_a_question(source):
    result = source.with_name("out.xlsx")
    succeed("process", export(source, conference(), ["Title"]), "-o", result)
    type_into(result, {"Final decision": {"11": "accept"}})
    export(source, shifted(conference(), gone=10), ["Title"])
    assert "11 now has other reviews" in refused("update", result, source)


@pytest.mark.parametrize("with_file", [False, True])
def test_an_anonymous_copy_holds_decisions_and_nothing_private(with_file, edited, source):
    conflicts = export(source.with_name("coi.csv"), [{"Reviewer": PEOPLE[0], "Submission": "5"}])
    succeed("update", edited, "--conflicts", conflicts, "--drop-reviewer", PEOPLE[1])
    export(source, rebutted(conference()))
    copy = edited.with_name("screen.xlsx")
    succeed("update", edited, *[source] * with_file, "--anonymous", "-o", copy)
    private = [
        *(name.split()[1] for name in PEOPLE),
        "Best paper",
        "Aula",
        "Leaves the room",
        "coi.csv",
    ]
    assert [word for word in private if word in all_text(edited)] == private[:-1]
    assert [word for word in private if word in all_text(copy)] == []
    assert cells(copy).filled("Final decision") == PLAIN
    assert "anonymous copy" in refused("update", copy)


@pytest.mark.parametrize("command", ["update", "process"])
def test_an_anonymous_copy_over_the_working_file_keeps_that(command, edited, source):
    succeed("update", edited)
    said = succeed(command, edited if command == "update" else source, "--anonymous", "-o", edited)
    assert "no notes" in said and "backup-2" in said
    assert typed(edited.with_name("reviews.calibrated.backup-2.xlsx")) == TYPED
    assert cells(edited).filled("Final decision") == PLAIN


def test_an_anonymous_decision_is_only_its_meaning(result):
    words = {"1": "Accept (Chen)", "2": "poster", "3": "fund", "4": "ask Gus", "5": "Desk reject"}
    type_into(result, {"Final decision": words})
    set_words(result, {"poster": "no", "fund": "yes"})
    named, papers = as_json(result)["submissions"], as_json(result, "--anonymous")["submissions"]
    assert [papers[n]["final"] for n in words] == ["accept", "other", "accept", "open", "withdrawn"]
    assert [papers[n]["decision"] for n in named] == [named[n]["decision"] for n in named]


def test_process_asks_before_it_lets_a_withdrawn_paper_back_into_a_meeting(edited, source):
    succeed("update", edited, "--drop-submission", 3)
    stays_out, counts = answers("process", source, "--accept", 4)
    succeed(*stays_out)
    assert cells(edited).filled("Final decision")["3"] == "withdrawn"
    succeed(*counts)
    assert typed(edited) == TYPED


def test_process_says_that_it_forgets_a_withdrawal(result, source):
    succeed("update", result, "--drop-submission", 1)
    assert "was made with --drop-submission" in succeed("process", source, "--accept", 4)


def test_an_id_that_became_a_number_is_still_known(source):
    export(source, [row | {"Paper": row["Paper"].zfill(3)} for row in conference()])
    succeed("process", source, "-o", result := source.with_name("out.xlsx"))
    type_into(result, {"Note": {"007": "Licensed"}, "Submission": {"007": 7}})
    succeed("update", result)
    assert cells(result).filled("Note") == {"007": "Licensed"}


def test_the_json_follows_the_entries(edited):
    papers = as_json(edited)["submissions"]
    assert (papers["1"]["final"], papers["1"]["note"]) == ("Accept", "Best paper?")
    assert (papers["2"]["final"], papers["2"]["decision"]) == ("poster", "discuss")
    assert [papers[name]["outcome"] for name in ("1", "2", "12")] == ["accept", None, "reject"]
