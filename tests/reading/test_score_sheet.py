"""Score sheets as they come back."""

import csv
import os
import shutil
from statistics import fmean

import openpyxl
import pytest

from tests.assignment.judging import JUDGES, Opened, assign, assignments, fill, fill_in, opinion
from tests.files import triples, warnings_of, write_csv
from tests.reading.advice import offered, question
from xlcal.notices import InputError
from xlcal.reading.from_file import read_files

TEAMS = ["Team,Title,Track,Cost", *(f"00{n},Über {n},{'AB'[n % 2]},{n}50" for n in range(1, 7))]
RUBRIC = ["--criteria", "Idea=3,Demo", "--scale", "0:10"]


def read(*paths, **options):
    return read_files(paths, options)[0]


def expected(*folders, without=()):
    return {
        (judge, team, 0.75 * opinion(judge, team, "Idea") + 0.25 * opinion(judge, team, "Demo"))
        for folder in folders
        for judge, team in assignments(folder)
        if judge not in without and (judge, team) not in without
    }


@pytest.fixture(scope="module")
def dealt(tmp_path_factory):
    """A folder of blank sheets, and beside it one of filled sheets."""
    blank = tmp_path_factory.mktemp("event") / "blank"
    assign(blank, *RUBRIC, judges=["Judge,Max", "Ann,9", *JUDGES[1:]], teams=TEAMS)
    fill_in(shutil.copytree(blank, blank.with_name("filled")))
    return blank


@pytest.fixture
def folder(dealt, tmp_path):
    return shutil.copytree(dealt.with_name("filled"), tmp_path / "sheets")


def test_they_need_no_options(folder):
    reading = read(folder)
    panel = reading.panel
    assert triples(reading) == expected(folder) and warnings_of(reading) == ""
    assert str(panel.reviews.scale) == "0:10" and not reading.receipt.scale_assumed
    assert (panel.titles["003"], panel.tracks["003"], panel.costs["003"]) == ("Über 3", ("B",), 350)
    assert (panel.most_reviews, panel.noun, panel.unscored) == ({"Ann": 9}, "team", frozenset())


def values_of(path):
    rows = list(openpyxl.load_workbook(path).worksheets[0].values)
    path.unlink()
    return rows


def saved_as(rows, path, above=()):
    workbook = openpyxl.Workbook()
    workbook.active.append(["This document was exported."])
    sheet = workbook.create_sheet("Table 1")
    for row in [*above, *rows]:
        sheet.append(row)
    workbook.save(path)


RESAVINGS = {
    "values alone": lambda rows, to: saved_as(rows, to / "x.xlsx", above=[["Table 1"]]),
    "sorted": lambda rows, to: saved_as(rows[:6] + rows[:5:-1], to / "Bo (1).xlsx"),
    "visible rows": lambda rows, to: saved_as(rows[:2] + rows[4:], to / "x.xlsx"),
    "ids as numbers": lambda rows, to: saved_as(
        rows[:6] + [[int(row[0]), *row[1:]] for row in rows[6:]], to / "x.xlsx"
    ),
    "csv": lambda rows, to: write_csv(to / "x.csv", rows),
    "european csv": lambda rows, to: write_csv(to / "x.csv", rows, "cp1252", delimiter=";"),
    "quoted tabs": lambda rows, to: write_csv(
        to / "x.txt", rows, "utf-16", delimiter="\t", quoting=csv.QUOTE_ALL
    ),
}


@pytest.mark.parametrize("resave", RESAVINGS.values(), ids=RESAVINGS)
def test_renamed_and_saved_by_another_program(folder, resave):
    resave(values_of(folder / "Ann.xlsx"), folder)
    reading = read(folder)
    assert triples(reading) == expected(folder) and warnings_of(reading) == ""


def test_saved_by_libreoffice(folder, calc):
    calc.open(folder / "Ann.xlsx", with_add_in=False)
    (folder / "Ann.xlsx").unlink()
    calc.save(folder / "back.xlsx")
    assert triples(read(folder)) == expected(folder)


def test_blank_partial_and_identical_copies_are_no_disagreement(folder, dealt):
    shutil.copy(folder / "Ann.xlsx", folder / "Ann (1).xlsx")
    partial = Opened(folder / "Bo.xlsx")
    next(iter(partial.rows.values()))["Demo"].value = None
    partial.save(folder / "Bo so far.xlsx")
    reading = read(folder, dealt)
    assert triples(reading) == expected(folder) and warnings_of(reading) == ""


def corrected(folder, name, score, age=60):
    """Save a copy of Ann's sheet with other scores in its first row, and give that row's team."""
    opened = Opened(folder / "Ann.xlsx")
    team, cells = next(iter(opened.rows.items()))
    cells["Idea"].value = cells["Demo"].value = score
    cells["Conflict"].value = None
    opened.save(folder / name)
    os.utime(folder / name, (opened.path.stat().st_mtime + age,) * 2)
    return team


def with_score(folder, team, score):
    return expected(folder, without=[("Ann", team)]) | {("Ann", team, score)}


def by_answer(folder):
    return [triples(read(folder, **options)) for options in offered(folder)]


@pytest.mark.parametrize("age", [60, -60])
def test_copies_that_disagree_are_a_question(folder, age):
    team = corrected(folder, "again.xlsx", 10, age)
    assert all(word in str(question(folder)) for word in ("[again.xlsx]Scores has 10/10", "Ann"))
    newer_first = [with_score(folder, team, 10), expected(folder)][:: 1 if age > 0 else -1]
    assert by_answer(folder) == newer_first
    assert triples(read(folder, repeats="latest")) == newer_first[0]
    before = next(x for who, what, x in expected(folder) if (who, what) == ("Ann", team))
    assert triples(read(folder, repeats="mean")) == with_score(folder, team, (before + 10) / 2)


def test_an_answer_about_two_copies_does_not_settle_a_third(folder):
    team = corrected(folder, "again.xlsx", 10)
    first = offered(folder)[0]
    corrected(folder, "final.xlsx", 9, age=120)
    assert triples(read(folder, **offered(folder, **first)[0])) == with_score(folder, team, 9)


@pytest.mark.parametrize("was_scored", [True, False])
def test_an_older_copys_conflict_does_not_beat_the_corrected_copy(folder, was_scored):
    opened = Opened(folder / "Ann.xlsx")
    cells = next(iter(opened.rows.values()))
    cells["Conflict"].value = "yes"
    cells["Idea"].value = cells["Demo"].value = 10 if was_scored else None
    opened.save()
    team = corrected(folder, "again.xlsx", 10)
    without = expected(folder, without=[("Ann", team)])
    assert by_answer(folder) == [with_score(folder, team, 10), without]


@pytest.mark.parametrize("state", ["hidden", "visible"])
@pytest.mark.parametrize("offset", [0, -1])
def test_an_old_tab_beside_the_sheet(folder, state, offset):
    opened = Opened(folder / "Ann.xlsx")
    old = opened.workbook.copy_worksheet(opened.sheet)
    old["C7"] = old["D7"] = 10
    old.sheet_state = state
    opened.workbook.move_sheet(old, offset)
    opened.workbook.active = opened.sheet
    opened.save()
    if state == "hidden":
        assert triples(read(folder)) == expected(folder) and not warnings_of(read(folder))
    else:
        assert expected(folder) in by_answer(folder) and len(offered(folder)) == 2


def under_conflict(folder, text):
    opened = Opened(folder / "Ann.xlsx")
    team = next(iter(opened.rows))
    opened.rows[team]["Conflict"].value = text
    opened.save()
    return team


@pytest.mark.parametrize("text", ["No.", "NA", "nein", "no conflict of interest", "-", False, 0])
def test_a_no_under_conflict_keeps_the_scores(folder, text):
    under_conflict(folder, text)
    reading = read(folder)
    assert triples(reading) == expected(folder)
    assert not reading.panel.conflicts and not warnings_of(reading)


@pytest.mark.parametrize("text", ["No, but she was my student", "いいえ", "?", 3, "a=b"])
def test_any_other_remark_beside_scores_is_a_question(folder, text):
    team = under_conflict(folder, text)
    assert by_answer(folder) == [expected(folder, without=[("Ann", team)]), expected(folder)]


@pytest.fixture
def zellers(tmp_path):
    assign(tmp_path / "s", *RUBRIC, judges=["Ann Zeller", "Ann Young", "Bo Kim", "Cy"], teams=TEAMS)
    fill_in(tmp_path / "s")
    return tmp_path / "s"


def signed(folder, name, keeps_hidden_row=True):
    opened = Opened(folder / "Ann Zeller.xlsx")
    opened.sheet["B1"] = name
    if not keeps_hidden_row:
        opened.sheet.delete_rows(3)
    opened.save(folder / "second.xlsx")


@pytest.mark.parametrize(
    ("name", "keeps_hidden_row"),
    [("Ann", True), ("A. Zeller", True), ("Zeller, Ann", False), ("ann zeller", False)],
)
def test_a_shorter_signature_is_the_same_reviewer(zellers, name, keeps_hidden_row):
    signed(zellers, name, keeps_hidden_row)
    reading = read(zellers)
    assert triples(reading) == expected(zellers) and not warnings_of(reading)
    assert len(reading.reviews.reviewers) == 4


@pytest.mark.parametrize(("name", "keeps_hidden_row"), [("Annie", True), ("Ann", False)])
def test_a_second_copy_under_another_name_is_a_question(zellers, name, keeps_hidden_row):
    signed(zellers, name, keeps_hidden_row)
    again = {(name, team, x) for who, team, x in expected(zellers) if who == "Ann Zeller"}
    answers = by_answer(zellers)
    assert expected(zellers) in answers and answers[-1] == expected(zellers) | again


def with_averages(folder, name):
    opened = Opened(folder / "Ann.xlsx")
    rows = opened.rows.values()
    means = [round(fmean(row[each].value for row in rows), 1) for each in ("Idea", "Demo")]
    opened.sheet.append([name, None, *means])
    opened.save()


@pytest.mark.parametrize("name", ["Average", "TOTAL:", "my average", "Mittelwert"])
def test_a_typed_average_is_not_ranked(folder, name):
    with_averages(folder, name)
    reading = read(folder)
    assert triples(reading) == expected(folder) and name not in reading.reviews.submissions
    assert name in " ".join(map(str, reading.receipt.left_out))


def test_an_average_under_an_unknown_word_is_a_question(folder):
    with_averages(folder, "Schnitt")
    summary, submission = by_answer(folder)
    assert summary == expected(folder)
    assert {team for _, team, _ in submission - summary} == {"Schnitt"}


def test_a_budget_takes_its_costs_from_the_chairs_own_file(folder, dealt):
    costs = folder / "costs.csv"
    costs.write_text(costs.read_text().replace("003,350", "3,999"))  # as a spreadsheet saves it
    assert read(folder, budget=900).panel.costs["003"] == 999
    costs.unlink()
    shutil.copy(dealt.with_name("judges.csv"), folder)
    assert triples(read(folder)) == expected(folder)
    assert "Put costs.csv beside the sheets" in str(question(folder, budget=900))
    shutil.copy(dealt.with_name("teams.csv"), folder)
    assert read(folder, budget=900).panel.costs["003"] == 350


def test_who_and_what_is_missing(folder, dealt):
    shutil.copy(dealt / "Bo.xlsx", folder)
    (folder / "Cy.xlsx").unlink()
    opened = Opened(folder / "Ann.xlsx")
    skipped, declared, marked = list(opened.rows)[:3]
    for team in (skipped, declared, marked):
        opened.rows[team]["Idea"].value = opened.rows[team]["Demo"].value = None
    opened.rows[declared]["Conflict"].value = "Yes"
    opened.rows[marked]["Idea"].value = "COI"
    opened.save()
    reading = read(folder)
    gone = ["Bo", "Cy", ("Ann", skipped), ("Ann", declared), ("Ann", marked)]
    assert triples(reading) == expected(folder, without=gone)
    assert reading.panel.conflicts == {("Ann", declared), ("Ann", marked)}
    held = {pair for pair in assignments(folder) if pair[0] in ("Bo", "Cy")}
    assert reading.panel.unscored == held | {("Ann", skipped)}
    assert "2 reviewers: Bo and Cy" in warnings_of(reading)
    assert f"came back: {skipped} (by Ann)." in warnings_of(reading)
    said = warnings_of(read(folder, drop_reviewers="Cy", drop_submissions=skipped))
    assert "1 reviewer: Bo." in said and "Unscored" not in said


def test_who_abstains_has_still_been_given_it(folder):
    fill(folder / "Ann.xlsx", lambda *_: "n/a")
    assert read(folder).panel.unscored == {pair for pair in assignments(folder) if "Ann" in pair}


def test_the_chairs_lists_may_lie_in_the_folder(folder, dealt):
    for name in ("judges.csv", "teams.csv"):
        shutil.copy(dealt.with_name(name), folder)
    assert triples(read(folder)) == expected(folder)


def test_a_score_beside_a_declared_conflict_does_not_count(folder):
    opened = Opened(folder / "Ann.xlsx")
    team = next(iter(opened.rows))
    opened.rows[team]["Conflict"].value = "yes"
    opened.save()
    reading = read(folder)
    assert triples(reading) == expected(folder, without=[("Ann", team)])
    assert [n.level for n in reading.notices if n.code == "conflict_declared"] == ["info"]
    assert not warnings_of(reading)


def test_a_stand_in_and_an_added_row_count_with_a_warning(folder):
    opened = Opened(folder / "Ann.xlsx")
    opened.sheet["B1"] = "Ed"
    opened.sheet.append(["Late", None, 8, 4])
    opened.sheet.append(["Average", None, "=AVERAGE(C7:C9)"])
    opened.save()
    reading = read(folder)
    assert ("Ed", "Late", 7) in triples(reading) and "Average" not in reading.reviews.submissions
    assert "made for Ann, but now names Ed" in warnings_of(reading)
    assert "'Late' in row" in warnings_of(reading)


def test_the_chair_may_weigh_the_rubric_anew(folder):
    ideas = {(judge, team, opinion(judge, team, "Idea")) for judge, team in assignments(folder)}
    assert triples(read(folder, criteria="idea")) == triples(read(folder, ignore="Demo")) == ideas


def test_another_events_sheet_is_not_mixed_in(folder, tmp_path):
    assign(tmp_path / "old", *RUBRIC, "--seed", 2, teams=TEAMS)
    fill(tmp_path / "old" / "Ann.xlsx")
    assert "another event" in warnings_of(read(folder, tmp_path / "old"))
    shutil.copy(tmp_path / "old" / "Ann.xlsx", folder / "stray.xlsx")
    with pytest.raises(InputError, match="another event's: stray.xlsx"):
        read(folder)
    assert triples(read(folder, ignore="stray.xlsx")) == expected(folder)


@pytest.mark.parametrize("rubric", [RUBRIC[:2], [*RUBRIC[2:], "--criteria", "Idea,Demo"]])
def test_deals_with_different_rubrics_are_not_ranked_together(folder, tmp_path, rubric):
    assign(tmp_path / "other", *rubric)
    with pytest.raises(InputError, match="differ in their scale or their rubric"):
        read(folder, tmp_path / "other")


@pytest.mark.parametrize(
    ("cell", "value", "said"),
    [
        ("B3", 2, "format 2, and this xlcal reads up to 1. Upgrade"),
        ("C3", "oops", "that row has been changed"),
        ("C6", "Notion", "no row has all its headings"),
        ("A7", None, "A7 is empty, but its row holds a score"),
        ("C7", 11, "C7 holds 11"),
    ],
)
def test_refusals_name_the_file(folder, cell, value, said):
    opened = Opened(folder / "Bo.xlsx")
    opened.sheet[cell] = value
    opened.save()
    with pytest.raises(InputError, match=f"Bo.xlsx.*{said}"):
        read(folder)


def test_awkward_names_and_words_come_back(tmp_path):
    judges, teams = ["=Ann", "CON", "José", "Jose", "a/b"], ["-1", "+x", "1.10", "1.1", "Score"]
    assign(tmp_path / "s", "--scale", "poor,fair,good", judges=judges, teams=["Name", *teams])
    fill_in(tmp_path / "s", lambda *_: "fair")
    (tmp_path / "s" / "=Ann.xlsx").unlink()
    reading = read(tmp_path / "s")
    assert set(reading.reviews.reviewers) == set(judges)
    assert set(reading.reviews.submissions) == set(teams)
    assert list(reading.reviews.score) == [2] * 12
