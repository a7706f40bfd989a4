import json
import shutil

import pytest

from tests.files import SAMPLES
from tests.promises.frozen import RELEASE
from tests.working_file.chair import (
    PEOPLE,
    as_json,
    cells,
    conference,
    editing,
    export,
    refused,
    succeed,
    type_into,
)
from xlcal.reading.from_file import read_files
from xlcal.working_file.runs import reopen

SAME = ("submissions", "reviewers", "cuts", "agenda", "settings", "next_reviews", "verdict")


def grants():
    """With all that a panel can hold."""
    rows = [
        {
            "Proposal": f"G-{row['Paper']:0>3}",
            "Title": row["Title"],
            "Track": "Health" if int(row["Paper"]) % 2 else "Energy",
            "Applicant": f"Dr {row['Title'].split()[1]} {row['Paper']}",
            "Amount": 1000 * int(row["Paper"]),
            "Status": "withdrawn" if row["Paper"] == "3" else "",
            "Reviewer": row["Reviewer"],
            "Impact": row["Score"],
            "Plan": number % 9 + 1,
            "Confidence": number % 3 + 1,
        }
        for number, row in enumerate(conference())
    ]
    rows[4] |= {"Impact": "conflict", "Plan": None}
    rows[9] |= {"Impact": None, "Plan": None}
    rows[13] |= {"Plan": None}
    return rows


def lettered():
    return [row | {"Score": "EDCBA"[(row["Score"] - 1) // 2]} for row in conference()]


def direct(source, *options):
    target = source.with_name("direct.json")
    succeed("process", source, *options, "-o", target)
    document = json.loads(target.read_text("utf-8"))
    return document | {"submissions": {each["id"]: each for each in document["submissions"]}}


def same(first, second):
    """Up to the last digit or two, which a workbook does not keep."""
    first, second = (
        json.loads(
            json.dumps({key: d[key] for key in SAME}), parse_float=lambda x: f"{float(x):.5f}"
        )
        for d in (first, second)
    )
    assert first == second


@pytest.mark.parametrize(
    ("reviews", "options", "new"),
    [
        (conference(), "--accept 4", "--accept 25% --method rate --beta 0.5"),
        (conference(), "--scale 10:1 --prizes 3", "--scale 1:10"),
        (lettered(), "--scale E,D,C,B,A --accept 4 --discuss 2", "--scale A,B,C,D,E"),
        (grants(), "--criteria Impact=2,Plan --budget 20000", "--criteria Impact,Plan=3"),
        (grants(), "--criteria Impact,Plan --accept Health=2,Energy=1", "--drop-submission G-002"),
    ],
)
def test_the_workbook_alone_gives_what_the_input_gives(reviews, options, new, source):
    export(source, reviews)
    result = source.with_name("reviews.calibrated.xlsx")
    succeed("process", source, *options.split())
    expected = direct(source, *options.split()), direct(source, *options.split(), *new.split())
    source.unlink()
    succeed("update", result)
    again = as_json(result)
    same(again, expected[0])
    assert (again["changes"], again["input"]["scale"]) == ([], expected[0]["input"]["scale"])
    same(as_json(result, *new.split()), expected[1])


@pytest.mark.parametrize("name", ["cmt-Reviews.xls", "easychair.xlsx", "pretalx_reviews.json"])
def test_an_export_comes_back(name, tmp_path):
    source = shutil.copyfile(SAMPLES / "exports" / name, tmp_path / name)
    succeed("process", source, "--accept", 4, "-o", tmp_path / "result.xlsx")
    same(as_json(tmp_path / "result.xlsx"), direct(source, "--accept", 4))


def test_all_of_the_panel_comes_back(source):
    options = {"criteria": "Impact=2,Plan", "budget": 20000}
    read = read_files([export(source, grants())], options)[0].panel
    succeed("process", source, "--criteria", "Impact=2,Plan", "--budget", 20000)
    again = reopen(source.with_name("reviews.calibrated.xlsx"), {}).reading.panel
    for name in ("titles", "tracks", "costs", "details", "withdrawn", "conflicts", "unscored"):
        assert getattr(read, name) and getattr(again, name) == getattr(read, name), name
    assert again.noun == "proposal"


def test_a_new_kind_of_cut_replaces_the_stored_one(result):
    succeed("update", result, "--discuss", 2)
    succeed("update", result, "--prizes", 2)
    assert cells(result).tally()["Prizes"] == 2


def test_a_dropped_reviewer_stays_dropped_and_can_be_taken_back(result, source):
    succeed("update", result, "--drop-reviewer", PEOPLE[0])
    options = ["--accept", 4, "--scale", "1:10"]
    same(as_json(result), direct(source, *options, "--drop-reviewer", PEOPLE[0]))
    same(as_json(result, "--drop-reviewer", ""), direct(source, *options))


def test_a_withdrawn_paper_may_leave_the_export_and_return(result, source):
    succeed("update", result, "--drop-submission", 2)
    export(source, [row for row in conference() if row["Paper"] != "2"])
    assert "'2', which was given to --drop-submission earlier" in succeed("update", result, source)
    export(source, conference())
    assert as_json(result, source)["submissions"]["2"]["final"] == "withdrawn"
    assert "No submission is called '99'" in refused("update", result, "--drop-submission", 99)


def test_conflicts_are_stored_and_their_file_is_never_opened_again(result, source):
    free = next(name for name in PEOPLE if name not in [r["Reviewer"] for r in conference()[:3]])
    path = export(source.with_name("coi.csv"), [{"Reviewer": free, "Submission": "1"}])
    succeed("update", result, "--conflicts", path)
    export(path, [{"Reviewer": free, "Submission": "2"}])
    for files in ([], [source]):
        succeed("update", result, *files)
        assert cells(result).filled("Leaves the room") == {"1": free}


def test_a_path_written_into_the_workbook_is_not_opened(result, source):
    path = export(source.with_name("coi.csv"), [{"Reviewer": PEOPLE[0], "Submission": "1"}])
    with editing(result) as workbook:
        record = workbook["xlcal"]["A2"]
        named = f'"options":{{"conflicts":{json.dumps(str(path))},'
        record.value = record.value.replace('"options":{', named)
    assert "Conflicts" not in succeed("update", result, source)


def test_a_late_reviewer_is_held_to_the_stored_conflicts(result, source):
    path = export(source.with_name("coi.csv"), [{"Reviewer": "Zoë Late", "Submission": "1"}])
    succeed("update", result, "--conflicts", path)
    export(source, [*conference(), conference()[0] | {"Reviewer": "Zoë Late"}])
    assert "conflicted_review" in [notice["code"] for notice in as_json(result, source)["notices"]]


def test_a_review_typed_into_the_workbook_counts(result):
    with editing(result) as workbook:
        workbook["Reviews"].append(["Zoë", 12, 9])
    said = succeed("update", result)
    assert "new review from Zoë (9)" in said and "Not carried" not in said
    assert as_json(result)["submissions"]["12"]["reviews"] == 4


@pytest.mark.parametrize(
    ("row", "complaint"),
    [(["Zoë", 12, 55], "Reviews!C38 holds 55"), ([None, 12, 5], "Reviews!A38 names no reviewer")],
)
def test_a_bad_review_in_the_workbook_is_placed(row, complaint, result):
    with editing(result) as workbook:
        workbook["Reviews"].append(row)
    assert complaint in refused("update", result)


def test_a_warning_about_the_input_outlives_it(source):
    result = source.with_name("out.xlsx")
    shutil.copyfile(SAMPLES / "organisers" / "numbered-slots.csv", source)
    succeed("process", source, "-o", result)
    first = direct(source)
    succeed("update", result)
    again = as_json(result)
    assert again["input"]["assumed"] == first["input"]["assumed"]
    doubts = [n["message"] for n in first["notices"] if n["level"] == "warning"]
    assert doubts and len(doubts) == sum(n["level"] == "warning" for n in again["notices"])


def test_an_answer_holds_for_the_next_export(source):
    result = source.with_name("out.xlsx")
    shutil.copyfile(SAMPLES / "organisers" / "misspelt-teams.csv", source)
    succeed("process", source, "-o", result, "--yes")
    succeed("update", result, source)
    assert len(as_json(result)["submissions"]) == 6


def test_a_review_despite_a_conflict_stays_out(result, source):
    first = conference()[0]
    pair = {"Reviewer": first["Reviewer"], "Submission": first["Paper"]}
    conflicts = export(source.with_name("coi.csv"), [pair])
    succeed("update", result, source, "--conflicts", conflicts)
    for files in ((), (source,)):
        assert "1 row given despite a conflict" in " ".join(
            succeed("update", result, *files).split()
        )
        assert as_json(result)["input"]["reviews_used"] == len(conference()) - 1


def test_a_stored_range_may_be_too_small_for_a_new_file(result, source):
    succeed("update", result, source, "--range", "A1:D31")
    assert "Only A1:D31 was read" in succeed("update", result, source)
    assert "36 reviews" in succeed("update", result, source, "--range", "")


def test_a_filter_on_the_reviews_changes_nothing(result):
    with editing(result) as workbook:
        workbook["Reviews"].row_dimensions[2].hidden = True
    said = succeed("update", result)
    assert "36 reviews" in said and "WARNING" not in said


def test_refusals_say_what_to_do(result, source):
    assert "For --repeats, give the file" in refused("update", result, "--repeats", "mean")
    assert "run: xlcal update" in refused("process", result)
    assert "not a result workbook" in refused("update", source)
    assert "Check its name" in refused("update", source.with_name("none.xlsx"))
    assert "give the file of reviews" in refused("update", result, "--score-column", "Merit")
    assert "holds no scores for 'Idea'" in refused("update", result, "--criteria", "Idea,Demo")
    assert "would overwrite" in refused("update", result, source, "-o", source)
    assert "needs a result and a file" in refused("update", result, "--add")
    with editing(result) as workbook:
        workbook["Reviews"]["C1"] = "Mark"
    assert "no longer has its sheet Reviews" in refused("update", result)
    with editing(result) as workbook:
        del workbook["Reviews"]
    assert "36 reviews" in succeed("update", result)


def test_a_result_of_the_last_release_can_be_updated(tmp_path):
    result = shutil.copyfile(RELEASE / "result.xlsx", tmp_path / "result.xlsx")
    typed = {"6": "accept", "8": "reject", "1": "poster"}
    type_into(result, {"Final decision": {"9": "accept"}, "Decision": typed}, sheet="Ranking")
    type_into(result, {"Minutes": {"6": "Close"}}, sheet="Agenda")
    source = shutil.copyfile(SAMPLES / "exports" / "hotcrp-reviews.csv", tmp_path / "reviews.csv")
    expected = direct(source, "--accept", 4, "--method", "combined")["submissions"]
    for files in ([source], []):
        papers = as_json(result, *files)["submissions"]
        for name, paper in papers.items():
            for key in ("title", "scores", "rank", "weighted_mean", "combined"):
                assert paper[key] == pytest.approx(expected[name][key], abs=1e-3)
    assert "backup-1" in succeed("update", result)
    assert cells(result).tally()["Left"] == 2
    assert cells(result).filled("Final decision") == typed | {"9": "accept"}
    assert cells(result).filled("Minutes") == {"6": "Close"}
