"""Four made-up events, each from its first file to its last letter."""

import csv
import re

import openpyxl
import pytest

from tests.assignment.judging import fill_in
from tests.working_file.chair import (
    PEOPLE,
    answers,
    cells,
    conference,
    export,
    refused,
    set_settings,
    set_words,
    succeed,
    table,
    type_into,
    type_score,
)


def letters(result, *arguments, ending=".csv"):
    """Give them by id, and what the command said."""
    path = result.with_name(f"letters{ending}")
    said = succeed("update", result, *arguments, "--letters", path)
    if ending == ".csv":
        rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)))
    else:
        rows = table(path, "Letters")
    assert not re.search(r"%|chance|the cut|[Rr]ank", str(rows))
    return {row["Submission"]: row for row in rows}, said


def outcomes(rows):
    return {name: row["Outcome"] or None for name, row in rows.items()}


def shown_sheets(path):
    return [sheet.title for sheet in openpyxl.load_workbook(path) if sheet.sheet_state == "visible"]


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_a_conference(ending, tmp_path):
    reviews = [
        row
        | {"Contact email": f"author{row['Paper']}@example.org", "Feedback": f"Point {number}."}
        | {"Remarks for the chair": f"Secret {number}"}
        for number, row in enumerate(conference())
    ]
    reviews[0]["Feedback"], reviews[3]["Feedback"] = "As Dr Novak, I like it.", "=1+1"
    source, result = export(tmp_path / "reviews.csv", reviews), tmp_path / "meeting.xlsx"
    succeed("process", source, "--accept", 4, "--scale", "1:10", "-o", result)
    rows, said = letters(result, ending=ending)
    assert "4 still open" in said and "no comment is known to be for authors" in said
    assert not any(row["Comments"] for row in rows.values())

    set_settings(result, Comments_column="Feedback")
    assert "give the file of reviews" in refused("update", result)
    type_into(result, {"Final decision": {"3": "accept (oral)", "4": "poster", "5": "accept"}})
    set_words(result, {"poster": "no"})
    rows, said = letters(result, source, ending=ending)
    assert "The letter to 1 may name a reviewer" in said

    type_score(result, reviews[0]["Reviewer"], "1", "I like it.", heading="Comment for the authors")
    type_into(result, {"Final decision": {"2": "accept", "6": "reject: weak, says Chen"}})
    rows, said = letters(result, source, ending=ending)
    assert "WARNING" not in said and "still open" not in said
    assert outcomes(rows) == {
        **dict.fromkeys(map(str, range(1, 13)), "reject"),
        **dict.fromkeys("1235", "accept"),
        "4": "poster",
    }
    assert (
        rows["1"]["Comments"]
        == "Comment 1: I like it.\n\nComment 2: Point 1.\n\nComment 3: Point 2."
    )
    assert (rows["7"]["Contact"], rows["7"]["Title"]) == (
        "author7@example.org",
        reviews[18]["Title"],
    )
    assert rows["7"]["Scores"].split(", ") == [
        str(x) for x in sorted((r["Score"] for r in reviews[18:21]), reverse=True)
    ]
    assert not re.search("|".join(["Secret", *" ".join(PEOPLE).split()]), str(rows))
    decided_by = cells(result, "Ranking").filled("Decided by")
    assert (decided_by["1"], decided_by["6"]) == ("the scores", "the committee")

    reviews[0]["Feedback"] = "Novak again."
    mine, _ = answers("update", result, export(source, reviews))
    succeed(*mine)
    assert "Novak" not in letters(result, source)[0]["1"]["Comments"]


def test_a_grant_panel(calc, tmp_path):
    reviews = [
        {"Proposal": f"G{row['Paper']}", "Amount": 10_000, "Reviewer": row["Reviewer"]}
        | {"Impact": 10 - row["Score"], "Ethics": 8 if row["Paper"] == "2" else 2}
        for row in conference()
    ]
    conflicts = export(tmp_path / "coi.csv", [{"Reviewer": "Gus Roy", "Submission": "G1"}])
    result = tmp_path / "panel.xlsx"
    options = ["--scale", "9:1", "--criteria", "Impact=20,Ethics", "--conflicts", conflicts]
    succeed("process", export(tmp_path / "reviews.csv", reviews), *options, "-o", result)
    set_settings(result, Budget=25_000, Minimum="Ethics=4")
    succeed("update", result)
    assert cells(result).rows["G2"]["xlcal proposes"] == "misses the minimum"

    type_into(
        result, {"Final decision": {"G1": "accept", "G3": "accept"}, "Awarded": {"G1": "half"}}
    )
    assert "Under Awarded, G1 has 'half'" in refused("update", result)
    type_into(result, {"Awarded": {"G1": 4_000}})
    calc.open(result, False)
    assert calc.read()["Decisions"][2][2:5] == [25_000, 14_000, 11_000]
    set_settings(result, Agenda_length=0)
    rows, _ = letters(result)
    assert (cells(result).tally()["Spent"], cells(result).rows["G1"]["Awarded"]) == (14_000, 4_000)
    # The part award leaves enough for one more, which the whole of G1 would not have.
    assert {n: float(row["Awarded"]) for n, row in rows.items() if row["Outcome"] == "accept"} == {
        "G1": 4_000,
        "G3": 10_000,
        "G5": 10_000,
    }
    assert rows["G2"]["Reason"] == "Its mean for Ethics is 8, and 4 or less is needed."

    succeed("update", result, "--copy-for", "Gus Roy", "-o", copy := tmp_path / "gus.xlsx")
    assert cells(copy).filled("Final decision") == {"G3": "accept"}


def test_a_hackathon(tmp_path):
    judges = export(tmp_path / "judges.csv", [{"Name": name} for name in PEOPLE])
    teams = export(
        tmp_path / "teams.csv",
        [{"Team": f"Team {n}", "Track": "Health" if n % 2 else "Games"} for n in range(1, 11)],
    )
    sheets, result = tmp_path / "sheets", tmp_path / "prizes.xlsx"
    lists = ["--reviewers", judges, "--submissions", teams]
    succeed("assign", *lists, "--criteria", "Idea,Demo", "--seed", 1, "-o", sheets)
    fill_in(sheets)
    succeed("process", sheets, "--prizes", "3,Demo=1,Health=1", "-o", result)
    assert shown_sheets(result)[:3] == ["Winners", "Summary", "Decisions"]
    winners = [row for row in openpyxl.load_workbook(result)["Winners"].values if row[0]][2:]
    assert [row[0] for row in winners] == [
        *("Overall", "1st", "2nd", "3rd", "Best in Demo", "1st", "Best in Health", "1st")
    ]
    ranking = cells(result).rows
    assert [row[1] for row in winners[1:4]] == list(ranking)[:3]
    assert winners[-1][1] == next(name for name in ranking if ranking[name]["Track"] == "Health")
    assert not any(name in str(winners) for name in PEOPLE)
    rows, _ = letters(result)
    assert {name for name in rows if rows[name]["Outcome"] == "accept"} == {
        r[1] for r in winners if r[1]
    }
    assert rows[winners[1][1]]["Prize"].startswith("1st place")


def winners_of(path):
    return [row[:2] for row in openpyxl.load_workbook(path)["Winners"].values if row[1]]


def test_an_anonymous_copy_has_the_winners_that_the_chair_chose(tmp_path):
    reviews = [
        {"Team": f"T{row['Paper']}", "Judge": row["Reviewer"]}
        | {"Idea": row["Score"], "First demo": row["Score"]}
        for row in conference()
    ]
    source, result = export(tmp_path / "a.csv", reviews), tmp_path / "prizes.xlsx"
    options = ["--criteria", "Idea,First demo", "--scale", "1:10", "--prizes", "2,First demo=1"]
    succeed("process", source, *options, "-o", result)
    words = {"T7": "accept (first, says Chen)", "T1": "accept (2nd)", "T9": "accept (First demo)"}
    assert "too close to call: T1" in letters(result)[1]
    type_into(result, {"Final decision": words})
    assert "too close" not in letters(result)[1].partition("letters.csv")[2]
    assert cells(result).rows["T9"]["xlcal proposes"] == "best in First demo (awarded)"
    assert cells(result).tally().items() >= {"Prizes": 3, "Winners": 3}.items()

    said = succeed("update", result, "--anonymous", "-o", copy := tmp_path / "screen.xlsx")
    assert winners_of(copy) == winners_of(result)
    assert winners_of(copy)[-3:] == [("1st", "T7"), ("2nd", "T1"), ("1st", "T9")]
    everything = said + str([list(sheet.values) for sheet in openpyxl.load_workbook(copy)])
    assert not re.search("Chen|demo|a change to", everything)
    succeed("update", result, "--copy-for", "Chen Wei", "-o", copy := tmp_path / "chen.xlsx")
    assert cells(copy).filled("Final decision") == dict.fromkeys(words, "accept")


def test_late_comments_are_not_left_out_of_the_letters_in_silence(tmp_path):
    reviews = [row | {"Feedback": f"Point {n}."} for n, row in enumerate(conference())]
    source, result = export(tmp_path / "a.csv", reviews), tmp_path / "a.xlsx"
    succeed("process", source, "--comments-column", "Feedback", "-o", result)
    late = [{"Paper": n, "Reviewer": "Gus Roy", "Score": n, "Comments": f"Late {n}."} for n in "34"]
    rows, said = letters(result, export(tmp_path / "late.csv", late), "--add")
    assert "you added for 3 and 4" in said and "Late" not in str(rows)
    for name in "34":
        type_score(result, "Gus Roy", name, "Late.", heading="Comment for the authors")
    rows, said = letters(result, ending=".xlsx")
    assert "you added for" not in said and "Late." in rows["3"]["Comments"]
    heights = openpyxl.load_workbook(tmp_path / "letters.xlsx")["Letters"].row_dimensions
    assert heights[4].height >= 15 * len(rows["3"]["Comments"].splitlines())


def test_an_exam_board(tmp_path):
    marks = [
        {"Student": f"S{n:02}", "Marker": PEOPLE[(n + k) % 3], "Mark": 36 + 3 * n + 2 * k}
        for n in range(10)
        for k in (0, 1)
    ]
    result = tmp_path / "board.xlsx"
    succeed(
        "process",
        export(tmp_path / "marks.csv", marks),
        "--scale",
        "0:100",
        "--minimum",
        43,
        "-o",
        result,
    )
    assert "Agenda" not in shown_sheets(result)
    assert [n for n, x in outcomes(letters(result)[0]).items() if x == "reject"] == ["S00", "S01"]
    type_score(result, PEOPLE[1], "S01", 45)
    type_into(result, {"Final decision": {"S00": "resit"}})
    set_words(result, {"resit": "no"})
    rows, _ = letters(result)
    assert outcomes(rows) == {"S00": "resit"} | {f"S{n:02}": "accept" for n in range(1, 10)}
    assert rows["S01"]["Scores"] == "45, 41"


def test_a_result_is_short(tmp_path):
    reviews = [row | {"Track": "A", "Confidence": n % 3 + 1} for n, row in enumerate(conference())]
    succeed("process", export(tmp_path / "a.csv", reviews), "--accept", 4, "--method", "combined")
    workbook = openpyxl.load_workbook(result := tmp_path / "a.calibrated.xlsx")
    assert workbook["Ranking"].max_column <= 15
    assert {"RATE score", "Quadratic program"} <= set(cells(result, "Ranking").headings)
    assert not re.search("[0-9a-f]{64}", str(list(workbook["Summary"].values)))
    [hidden] = workbook["Charts"].column_dimensions.values()
    assert hidden.hidden and hidden.min <= workbook["Charts"].min_column
    assert hidden.max >= workbook["Charts"].max_column
    rows = [row for row in table(result, "Reviews") if row["Submission"] == "5"]
    assert sum(row["Counted as"] * row["Share of its score"] for row in rows) == pytest.approx(
        cells(result, "Ranking").rows["5"]["Combined score"]
    )


def test_letters_go_to_the_applicant_alone_and_never_over_the_reviews(tmp_path):
    reviews = [
        row
        | {
            "Candidate email": f"c{row['Paper']}@example.org",
            "Panel lead": f"{int(row['Paper']) % 2}@pc.example",
        }
        for row in conference()
    ]
    succeed(
        "process",
        source := export(tmp_path / "a.csv", reviews),
        "-o",
        result := tmp_path / "a.xlsx",
    )
    rows, said = letters(result)
    assert rows["3"]["Contact"] == "c3@example.org" and "contacts from 'Candidate email'" in said
    assert "would overwrite the reviews" in refused("update", result, "--letters", source)
