"""Each button, with its questions, cancels and errors. tests/windows runs these again."""

import re
import zipfile

import openpyxl
import pytest

import xlcal
from tests.assignment.judging import fill_in
from tests.excel.ribbon.host import CANCEL, JARGON, OK
from tests.files import run, write_csv, write_xlsx
from tests.working_file.chair import cells, table
from xlcal.working_file.runs import reopen

HEADINGS = ["Reviewer", "Paper", "Score"]
MARKS = {"Oak": (5, 4, 5), "Elm": (4, 4, 3), "Ash": (2, 3, 3), "Yew": (1, 2, 1), "Fir": (3, 1, 2)}
JUDGES = ("Ann", "Łukasz", "陈静")
LIST = [HEADINGS, *([j, p, s[n]] for p, s in MARKS.items() for n, j in enumerate(JUDGES))]
GRID = [[None, *JUDGES], *([paper, *scores] for paper, scores in MARKS.items())]
ORDER = ["Oak", "Elm", "Ash", "Fir", "Yew"]
RESULT = "scores.calibrated.xlsx"
ON_ONEDRIVE = "https://example.invalid/personal/Documents"


def order(path):
    return [submission.id for submission in reopen(path, {}).submissions]


def finals(path):
    return {name: final.word for name, final in reopen(path, {}).finals.items() if final.word}


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def cell_of(sheet, row_with, under):
    rows = sheet.rows()
    row = next(n for n, cells in enumerate(rows, 1) if row_with in cells)
    column = next(cells.index(under) + 1 for cells in rows if under in cells)
    return f"{openpyxl.utils.get_column_letter(column)}{row}"


def decide(chair, submission, word):
    sheet = chair.sheet("Decisions")
    sheet.set_value(cell_of(sheet, submission, "Final decision"), word)
    assert not chair.active.saved


def decision(chair, submission):
    sheet = chair.sheet("Decisions")
    return sheet.value(cell_of(sheet, submission, "Final decision"))


@pytest.fixture
def scores(chair):
    return chair.open(write_xlsx(chair.folder / "scores.xlsx", LIST))


@pytest.fixture
def result(chair):
    """Open, with a decision that is not saved."""
    source = write_xlsx(chair.folder / "scores.xlsx", LIST)
    run("process", source, "--accept", 2, "--scale", "1:5")
    book = chair.open(chair.folder / RESULT)
    decide(chair, "Yew", "accept")
    return book


# Rank


def test_rank_reads_the_workbook_as_it_stands_and_leaves_it_so(chair, scores):
    before = files(chair.folder)
    for cell in ("C11", "C12", "C13"):
        chair.sheet().set_value(cell, 5)
    [said] = chair.press("Rank", 2)
    assert "15 reviews of 5 submissions by 3 reviewers, from scores.xlsx" in said
    assert "Ann; Łukasz; 陈静" in said and "How many do you want to accept?" in said
    assert chair.open_names == ["scores.xlsx", RESULT] and not scores.saved
    assert files(chair.folder).items() > before.items() and len(files(chair.folder)) == 2
    ranked = reopen(chair.folder / RESULT, {})
    assert (ranked.submissions[0].id, ranked.cuts[0].slots) == ("Yew", 2)
    assert any("Calibrating 15 reviews" in status for status in chair.statuses)
    assert RESULT in chair.status
    chair.app.run(*chair.later)
    assert chair.status is False


def test_a_result_names_the_workbook_and_speaks_of_buttons(chair, scores):
    chair.press("Rank", 2)
    book = openpyxl.load_workbook(chair.folder / RESULT)
    shown = [sheet for sheet in book if sheet.sheet_state == "visible"]
    texts = [
        cell for sheet in shown for row in sheet.values for cell in row if isinstance(cell, str)
    ]
    assert [text for text in texts if text[0] != "=" and re.search(JARGON, text)] == []
    assert any("scores.xlsx" in text for text in texts)
    with zipfile.ZipFile(chair.folder / RESULT) as parts:
        assert not any(re.search(b"xlcal-(ribbon|copy)", parts.read(n)) for n in parts.namelist())


def test_rank_asks_and_takes_only_an_answer_that_it_offered(chair):
    chair.open(write_xlsx(chair.folder / "scores.xlsx", GRID))
    dialogs = chair.press("Rank", CANCEL)
    answer = re.search(r"(\d)\. Reviewers: Ann", dialogs[0])[1]
    dialogs = chair.press("Rank", 9, answer, "many", "40%")
    assert "Type a number from 1 to 2." in dialogs[1] and "Cannot read 'many'" in dialogs[4]
    assert order(chair.folder / RESULT) == ORDER


def test_rank_asks_for_a_scale_of_the_chairs_own_words(chair):
    words = dict(enumerate(["ugh", "meh", "hmm", "yay", "wow"], 1))
    rows = [HEADINGS, *([*row[:2], words[row[2]]] for row in LIST[1:])]
    chair.open(write_xlsx(chair.folder / "scores.xlsx", rows))
    first, second, _ = chair.press("Rank", ",".join(words.values()), OK)
    assert "Scores!C2 holds 'wow'" in first and "Type the scale" in second
    assert order(chair.folder / RESULT) == ORDER


def test_a_cancelled_rank_writes_nothing(chair, scores):
    chair.press("Rank", CANCEL)
    assert (list(files(chair.folder)), chair.open_names) == (["scores.xlsx"], ["scores.xlsx"])
    assert chair.status is False and scores.saved


def test_a_bad_cell_is_named(chair, scores):
    chair.sheet().set_value("C3", "=1/0")
    [said] = chair.press("Rank")
    assert "Scores!C3 holds #DIV/0!" in said and chair.open_names == ["scores.xlsx"]


@pytest.mark.parametrize("location", ["", ON_ONEDRIVE, "temporary"])
def test_with_no_folder_to_write_in_rank_asks_for_a_name(chair, location):
    book = chair.type_in(LIST)
    book.path = str(chair.temporary) if location == "temporary" else location
    mine = write_xlsx(chair.folder / "mine.xlsx", LIST)
    before = mine.read_bytes()
    dialogs = chair.press("Rank", OK, f"{ON_ONEDRIVE}/a.xlsx", mine, chair.folder / "ranking")
    assert f"[{book.name}.calibrated.xlsx]" in dialogs[1]
    assert "is on the web" in dialogs[2] and "mine.xlsx is in use" in dialogs[4]
    assert order(chair.folder / "ranking.xlsx") == ORDER and mine.read_bytes() == before
    assert chair.open_names == [book.name, "ranking.xlsx"] and not book.saved


def test_a_read_only_workbook_is_ranked(chair, scores):
    scores.is_read_only = True
    chair.press("Rank", OK)
    assert order(chair.folder / RESULT) == ORDER


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_csv_file_is_read_from_the_disk_unless_it_was_changed(chair, is_edited):
    rows = [[*row[:1], {"Oak": "007"}.get(row[1], row[1]), row[2]] for row in LIST]
    book = chair.open_csv(write_csv(chair.folder / "scores.csv", rows))
    before = files(chair.folder)["scores.csv"]
    if is_edited:
        for cell in ("B2", "B3", "B4"):
            chair.sheet().set_value(cell, "Larch")
    assert "from scores.csv" in chair.press("Rank", OK)[0]
    assert order(chair.folder / RESULT)[0] == ("Larch" if is_edited else "007")
    assert chair.open_names == ["scores.csv", RESULT] and book.saved != is_edited
    assert files(chair.folder)["scores.csv"] == before


@pytest.mark.parametrize("is_csv", [False, True])
def test_when_excel_cannot_copy_the_workbook(chair, is_csv):
    path = chair.folder / "scores.csv"
    book = chair.open_csv(write_csv(path, LIST)) if is_csv else chair.type_in(LIST)
    book.saved = False
    chair.refuse("copy")
    [said] = chair.press("Rank")
    assert f"could not make a copy of {book.name}" in said and "Not now" in said
    assert chair.open_names == [book.name] and chair.app.application.DisplayAlerts()


@pytest.mark.parametrize(
    "button", ["Rank", "Scores", "Show marks", "Clear marks", "Update", "Share", "Deal reviews"]
)
def test_in_protected_view_there_is_no_active_workbook(chair, button):
    [said] = chair.press(button)
    assert "Enable Editing" in said


def test_ranking_again_keeps_what_is_typed_into_the_open_result(chair, result):
    chair.open(chair.folder / "scores.xlsx")
    chair.sheet().set_value("C8", 5)
    dialogs = chair.press("Rank", OK, OK)
    assert "There is a result already" in dialogs[0] and dialogs[1].endswith("[2]")
    assert chair.active.name == RESULT and decision(chair, "Yew") == "accept"
    again = reopen(chair.folder / RESULT, {})
    assert [s.mean for s in again.submissions if s.id == "Ash"] == [pytest.approx(11 / 3)]
    assert str(again.settings.scale) == "1:5"


def test_ranking_again_with_the_result_closed_or_afresh(chair, result):
    chair.app.save(workbook=result)
    result.vba_call("Close", [False])
    source = chair.open(chair.folder / "scores.xlsx")
    chair.press("Rank", OK, 3)
    assert finals(chair.folder / RESULT) == {"Yew": "accept"}
    before = files(chair.folder)
    chair.app.activate_workbook(source)
    chair.press("Rank", 2, OK, OK)
    assert finals(chair.folder / "scores.calibrated (2).xlsx") == {}
    assert files(chair.folder).items() > before.items()


def test_rank_asks_how_separate_rooms_were_filled(chair):
    harsh = [[f"{who} B", f"{paper} B", max(1, score - 2)] for who, paper, score in LIST[1:]]
    chair.open(write_xlsx(chair.folder / "scores.xlsx", LIST + harsh))
    assert "How were the submissions dealt" in chair.press("Rank", 2, OK)[0]
    assert reopen(chair.folder / RESULT, {}).settings.piles == "random"


# Marks


def mark(chair, **cells):
    for button, area in cells.items():
        chair.select(area)
        assert chair.press(button) == []


def test_marks_are_names_that_rank_and_the_command_both_follow(chair):
    rows = [[*row[:2], 9 if n else "Room", *row[2:]] for n, row in enumerate(GRID)]
    book = chair.open(write_xlsx(chair.folder / "scores.xlsx", **{"Ann's, day 1": rows}))
    before = files(chair.folder)
    mark(chair, Scores="B2:B6,D2:E6", Reviewers="B1:E1", Submissions="A2:A6")
    assert "Scores: 'Ann''s, day 1'!B2:B6" in chair.status
    assert files(chair.folder) == before and chair.sheet().rows()[1] == rows[1]
    assert "15 reviews of 5 submissions by 3 reviewers" in chair.press("Rank", OK)[0]
    assert order(chair.folder / RESULT) == ORDER
    saved = chair.app.save(chair.folder / "saved.xlsx", workbook=book)
    assert [submission.id for submission in xlcal.rank_file(saved).submissions] == ORDER


def test_many_blocks_can_be_marked(chair, scores):
    mark(chair, Scores=",".join(f"C{row}" for row in range(2, 40)))
    assert "Scores!C39" in chair.press("Show marks")[0]


def test_criteria_can_be_marked_in_a_csv_file_too(chair):
    rows = [["", "", "x", "y"], *([who, paper, score, 3] for who, paper, score in LIST[1:])]
    chair.open_csv(write_csv(chair.folder / "scores.csv", rows))
    mark(chair, Scores="C2:D16", Reviewers="A2:A16", Submissions="B2:B16", Criteria="C1:D1")
    assert "The mean of x and y" in chair.press("Rank", OK)[0]
    assert order(chair.folder / RESULT) == ORDER


def test_marks_can_be_shown_and_cleared(chair, scores):
    scores.names_.Add("mine", "=Scores!$A$1")
    scores.names_.Add("Scores!xlcal_scores_at", "=Scores!$A$1")
    assert "No cells are marked" in chair.press("Show marks")[0]
    mark(chair, Submissions="B2:B16", Scores="C2:C16")
    assert chair.press("Show marks") == ["Scores: Scores!C2:C16", "Submissions: Scores!B2:B16"]
    assert chair.app.evaluate("Selection.Address") == "$B$2:$B$16"
    scores.active_sheet.Range("B:B").Delete()
    assert "cells that have been deleted" in chair.press("Show marks")[1]
    assert "have been deleted" in chair.press("Rank")[0]
    chair.press("Clear marks")
    assert [entry.name for entry in scores.names_.entries] == ["mine"]


# Update, Add reviews and Share


@pytest.mark.parametrize("button", ["Update", "Rank"])
def test_update_follows_decisions_reviews_and_settings(chair, result, button):
    settings, reviews = chair.sheet("Settings"), chair.sheet("Reviews")
    [row] = (n for n, cells in enumerate(settings.rows(), 1) if cells[0] == "Accept")
    settings.set_value(f"B{row}", 4)
    reviews.set_value(cell_of(reviews, "Oak", "Score"), 2)
    assert chair.press(button) == []
    assert chair.open_names == [RESULT] and chair.active is not result
    assert decision(chair, "Yew") == "accept"
    updated = reopen(chair.folder / RESULT, {})
    assert updated.cuts[0].slots == 4
    assert [s.mean for s in updated.submissions if s.id == "Oak"] == [pytest.approx(11 / 3)]
    backup = chair.folder / "scores.calibrated.backup-1.xlsx"
    assert backup.name in chair.status and finals(backup) == {"Yew": "accept"}
    assert len(files(chair.folder)) == 3


def test_what_update_cannot_carry_over_is_in_the_backup_that_it_names(chair, result):
    chair.press("Update")
    chair.active.add_sheet("My agenda").Range("A1").vba_set("Value", "Lunch")
    chair.press("Update")
    backup = "scores.calibrated.backup-2.xlsx"
    assert any(backup in str(cell) for row in chair.sheet("Summary").rows() for cell in row)
    assert openpyxl.load_workbook(chair.folder / backup)["My agenda"]["A1"].value == "Lunch"


def as_it_was(chair, result, before):
    assert chair.app.workbooks() == [result] and not result.saved
    assert decision(chair, "Yew") == "accept" and files(chair.folder) == before


def test_a_bad_setting_leaves_all_as_it_was(chair, result):
    settings, before = chair.sheet("Settings"), files(chair.folder)
    [row] = (n for n, cells in enumerate(settings.rows(), 1) if cells[0] == "Accept")
    settings.set_value(f"B{row}", "lots")
    [said] = chair.press("Update")
    assert "lots" in said
    as_it_was(chair, result, before)


@pytest.mark.parametrize("step", ["copy", "close"])
def test_a_step_that_excel_refuses_leaves_all_as_it_was(chair, result, step):
    before = files(chair.folder)
    chair.refuse(step)
    assert "Not now" in chair.press("Update")[0]
    as_it_was(chair, result, before)


def test_if_the_new_result_does_not_open_the_old_one_comes_back(chair, result):
    chair.refuse("open")
    assert "open again, as it was" in chair.press("Update")[0]
    assert chair.open_names == [RESULT] and decision(chair, "Yew") == "accept"
    assert files(chair.folder)[RESULT] == files(chair.folder)["scores.calibrated.backup-1.xlsx"]


@pytest.mark.parametrize("is_saved", [False, True])
def test_if_the_closed_result_cannot_be_replaced_what_was_typed_opens_again(
    chair, result, is_saved
):
    if is_saved:
        chair.app.save(workbook=result)
    before = files(chair.folder)
    chair.once("closed", lambda: chair.block(chair.folder / RESULT))
    [said] = chair.press("Update")
    assert "could not be replaced" in said and decision(chair, "Yew") == "accept"
    assert chair.active.name in said
    assert files(chair.folder)[RESULT] == before[RESULT]
    assert (chair.open_names == [RESULT]) == (files(chair.folder) == before) == is_saved


def test_if_python_stops_while_the_result_is_closed_the_add_in_opens_what_was_typed(chair, result):
    chair.once("closed", lambda: chair.refuse("call"))
    chair.check_copies_are_gone = lambda: None  # the next press sees to that
    [said] = chair.press("Update")
    assert "could not get an answer from Python (Not now.)" in said
    assert decision(chair, "Yew") == "accept" and chair.status is False
    del chair.check_copies_are_gone
    chair.press("Update")


@pytest.mark.parametrize("is_read_only", [False, True])
def test_a_result_on_onedrive_or_read_only_is_updated_into_a_new_file(chair, result, is_read_only):
    before = files(chair.folder)
    if is_read_only:
        result.is_read_only = True
    else:
        chair.release(result)
        result.path = ON_ONEDRIVE
    chair.press("Update", CANCEL)
    as_it_was(chair, result, before)
    result.saved = not is_read_only  # as AutoSave has it
    assert "cannot be replaced where it is" in chair.press("Update", OK)[0]
    new = "scores.calibrated (2).xlsx"
    assert chair.open_names == [RESULT] * is_read_only + [new]
    assert finals(chair.folder / new) == {"Yew": "accept"}
    assert files(chair.folder).items() > before.items()


def test_a_result_that_was_saved_with_macros_is_not_replaced(chair, result):
    chair.release(result)
    result.name, result.file_format = "mine.xlsm", 52
    chair.press("Update", OK)
    assert finals(chair.folder / "mine.xlsx") == {"Yew": "accept"}
    assert chair.open_names == ["mine.xlsm", "mine.xlsx"]


@pytest.mark.parametrize("button", ["Update", "Add reviews", "Share"])
def test_a_results_button_elsewhere(chair, scores, button):
    [said] = chair.press(button)
    assert "scores.xlsx is not one" in said and list(files(chair.folder)) == ["scores.xlsx"]


def test_add_reviews(chair, result):
    late = write_csv(chair.folder / "late.csv", [HEADINGS, ["Di", "Oak", 4], ["Di", "Yew", 2]])
    before = files(chair.folder)
    chair.press("Add reviews", CANCEL)
    as_it_was(chair, result, before)
    chair.press("Add reviews", [late])
    assert len(reopen(chair.folder / RESULT, {}).reading.reviews.score) == 17
    assert decision(chair, "Yew") == "accept"


def test_a_co_chairs_copy_is_merged_and_a_disagreement_is_a_question(chair, result):
    theirs = chair.folder / "theirs.xlsx"
    theirs.write_bytes(files(chair.folder)[RESULT])
    other = chair.open(theirs)
    decide(chair, "Yew", "reject")
    decide(chair, "Oak", "accept")
    chair.app.activate_workbook(result)
    assert "theirs.xlsx has changes that are not saved" in chair.press("Add reviews", [theirs])[1]
    chair.app.save(workbook=other)
    other.vba_call("Close", [False])
    before = files(chair.folder)
    assert "disagree" in chair.press("Add reviews", [theirs], CANCEL)[1]
    as_it_was(chair, result, before)
    chair.press("Add reviews", [theirs], 1)
    assert finals(chair.folder / RESULT) == {"Yew": "accept", "Oak": "accept"}


def test_share_writes_a_members_copy_and_the_letters(chair, result):
    assert "No reviewer is called 'Zed'" in chair.press("Share", 2, "Zed", "ann", OK)[2]
    assert "Chance" not in cells(chair.folder / "scores.calibrated (for ann).xlsx").headings
    chair.app.activate_workbook(result)
    assert "letters" in chair.press("Share", 3, OK)[-1]
    letters = table(chair.folder / "scores.calibrated (letters).xlsx", "Letters")
    assert {row["Submission"]: row["Outcome"] for row in letters}["Yew"] == "accept"


def test_share_writes_an_anonymous_copy_and_never_over_the_result(chair, result):
    before = files(chair.folder)
    assert "is in use" in chair.press("Share", OK, chair.folder / RESULT, CANCEL)[2]
    as_it_was(chair, result, before)
    chair.press("Share", OK, OK)
    copy = chair.folder / "scores.calibrated (anonymous).xlsx"
    assert chair.open_names == [RESULT, copy.name] and not result.saved
    assert decision(chair, "Yew") == "accept"
    with zipfile.ZipFile(copy) as parts:
        text = b"".join(map(parts.read, parts.namelist())).decode(errors="replace")
    assert "Oak" in text and not re.search("Łukasz|陈静|xlcal-ribbon", text)


# Before the reviews


@pytest.mark.parametrize(
    ("answers", "name"),
    [
        ((1, 4, 6, "9:1"), "grid"),
        ((2, "Idea=2,Demo", OK), "list"),
        ((3,), "example"),
        ((4,), "self-test"),
    ],
)
def test_new_template(chair, answers, name):
    chair.press("New template", *answers, CANCEL)
    assert files(chair.folder) == {}
    chair.press("New template", *answers, OK)
    assert chair.open_names == list(files(chair.folder)) == [f"{name}.xlsx"]
    cells = {cell for sheet in chair.app.sheets() for row in sheet.rows() for cell in row}
    wanted = {"grid": "Submission 6", "list": "Idea", "example": "Amara", "self-test": "OK"}[name]
    assert any(wanted in str(cell) for cell in cells) and "Submission 7" not in cells


def test_the_example_ranks_with_its_own_settings(chair):
    chair.press("New template", 3, OK)
    assert chair.press("Rank", OK)[0].endswith("[8]")
    assert len(order(chair.folder / "example.calibrated.xlsx")) == 20


LISTS = [["Judge", "Team"], ["Ann", "=1+1"], ["Bob", "Elm"], ["Cy", "Ash"], [None, "Yew"]]


@pytest.mark.parametrize("selection", ["A1:A4,B1:B5", "A:B", None])
def test_reviews_are_dealt_and_their_folder_is_ranked(chair, selection):
    lists = chair.folder / "lists.xlsx"
    chair.open(write_xlsx(lists, LISTS, lambda sheet: setattr(sheet["B2"], "data_type", "s")))
    if selection:
        chair.select(selection)
    else:
        mark(chair, Reviewers="A2:A4", Submissions="B2:B5")
        chair.select("D9")
    dialogs = chair.press("Deal reviews", 2, "Idea,Demo", "1:1", "1:10")
    assert "3 reviewers: Ann, Bob and Cy.\n\n4 submissions: =1+1, Elm, Ash and Yew." in dialogs[0]
    assert "Dealt 8 reviews to 3 reviewers" in dialogs[-1]
    folder = chair.folder / "Score sheets"
    assert set(files(folder)) == {"Ann.xlsx", "Bob.xlsx", "Cy.xlsx", "assignments.csv"}
    fill_in(folder)
    chair.press("Rank a folder", CANCEL)
    assert "8 reviews of 4 submissions" in "".join(chair.press("Rank a folder", folder, 1))
    assert set(order(chair.folder / "Score sheets.calibrated.xlsx")) == {
        "=1+1",
        "Elm",
        "Ash",
        "Yew",
    }


def test_a_deal_that_cannot_be_made(chair):
    chair.type_in([["Judge", "Team"], ["Ann", "Oak"], ["Bob", "Elm"], ["Ann", "Ash"]])
    chair.select("A1")
    assert "hold Ctrl" in chair.press("Deal reviews")[0]
    chair.select("A1:B4")
    assert "row 4 of Sheet1, repeats 'Ann'" in chair.press("Deal reviews")[0]
    chair.select("A1:A3,B1:B4")
    assert "only 2 reviewers" in chair.press("Deal reviews", 3, OK, OK)[-1]
    chair.press("Deal reviews", OK, OK, OK, CANCEL)
    assert list(chair.folder.iterdir()) == []
    (chair.folder / "Score sheets").mkdir()
    chair.press("Deal reviews", OK, OK, OK, chair.folder)
    assert len(files(chair.folder / "Score sheets (2)")) == 3


def test_an_empty_workbook(chair):
    chair.type_in([[None]])
    assert "empty" in chair.press("Rank")[0]
    chair.select("A1:B4")
    assert "holds no names" in chair.press("Deal reviews")[0]


def test_a_folder_with_no_scores(chair):
    (chair.folder / "empty").mkdir()
    assert "empty" in chair.press("Rank a folder", chair.folder / "empty")[1]


def test_copies_that_a_crash_left_go_at_the_next_press(chair, scores):
    left = chair.temporary / "xlcal-ribbon-crashed"
    left.mkdir()
    write_xlsx(left / "scores.xlsx", LIST)
    chair.press("Rank", CANCEL)
    assert not left.exists()
