"""One conference from its first export to the upload, with the chair typing in LibreOffice."""

import csv

from openpyxl.utils import get_column_letter

from tests.working_file.chair import (
    Cells,
    as_json,
    backups,
    cells,
    conference,
    export,
    history,
    succeed,
)


def meet(calc, result, columns):
    """Sort the sheet, insert a column, type, and save. Gives the tally that the chair then sees."""
    calc.open(result, False, recalculate=False)
    table = Cells(calc.read()["Decisions"])
    last = f"{get_column_letter(len(table.headings))}{table.top + len(table.rows)}"
    calc.sort("Decisions", f"A{table.top + 1}:{last}", table.headings.index("Title"))
    for heading in columns.keys() - table.headings:
        calc.insert("Decisions", "Columns", 3)
        calc.type("Decisions", f"C{table.top}", heading)
    moved = Cells(calc.read()["Decisions"])
    assert list(moved.rows) != list(table.rows)
    for heading, values in columns.items():
        for name, value in values.items():
            calc.type("Decisions", moved.address(name, heading), value)
    calc.save(result)
    return Cells(calc.read()["Decisions"]).tally()


def test_a_conference(calc, tmp_path):
    reviews = [row | {"Status": "submitted"} for row in conference(papers=20)]
    late = reviews[0] | {"Reviewer": "Zoë Late", "Score": 1}
    result, upload = tmp_path / "meeting.xlsx", tmp_path / "upload.csv"

    succeed("process", export(tmp_path / "first.csv", reviews), "--accept", 6, "-o", result)
    notes = {"1": "Award?", "8": "Wait for the rebuttal"}
    assert meet(calc, result, {"Note": notes, "Shepherd": {"8": "Chen"}})["Left"] == 6

    # After the rebuttal, paper 8's reviewers are won over, and paper 2 is withdrawn.
    for row in reviews:
        row |= {"8": {"Score": 9}, "2": {"Status": "withdrawn"}}.get(row["Paper"], {})
    said = succeed("update", result, export(tmp_path / "second.csv", reviews))
    assert "3 reviews changed" in said and "Not carried" not in said
    assert "Is now in line" in dict(history(result, "Crossed the cut"))["8"]
    assert ("2", "'withdrawn'.") in history(result, "Decision")

    finals = {"1": "Accept", "3": "accept (oral)", "8": "accept", "15": "ACCEPT", "4": "reject"}
    finals |= {"5": "poster", "6": "Withdrawn"}
    tally = meet(calc, result, {"Final decision": finals})
    assert [tally[key] for key in ("Used", "Left", "Withdrawn", "No meaning yet")] == [4, 2, 2, 1]

    # A late review comes with the third export, and the chair runs the first command again.
    third = export(tmp_path / "third.csv", [*reviews, late])
    said = succeed("process", third, "--accept", 6, "-o", result)
    assert "1 review came" in said and "Not carried" not in said
    table = cells(result)
    assert table.filled("Final decision") == finals | {"2": "withdrawn"}
    assert (table.filled("Note"), table.filled("Shepherd")) == (notes, {"8": "Chen"})
    assert "Zoë Late: 1" in table.rows["1"]["Scores given"]

    # A co-chair has nothing but the workbook, and fills the last two slots.
    for name in ("first", "second", "third"):
        (tmp_path / f"{name}.csv").unlink()
    calc.open(result, False, recalculate=False)
    assert calc.read()["Settings"][13][0] == "poster"
    calc.type("Settings", "B14", "no")
    calc.save(result)
    open_chances = [
        p["p_accept"] for p in as_json(result)["submissions"].values() if not p["final"]
    ]
    assert round(sum(open_chances), 1) == 2
    assert meet(calc, result, {"Final decision": {"7": "accept", "9": "accept"}})["Left"] == 0
    succeed("update", result, "--hotcrp", upload)
    sent = {
        row["paper"]: row["decision"] for row in csv.DictReader(upload.read_text().splitlines())
    }
    assert {name for name in sent if sent[name] == "accept"} == {"1", "3", "7", "8", "9", "15"}
    assert {str(number) for number in range(1, 21)} - sent.keys() == {"2", "5", "6"}
    assert backups(result) == [f"meeting.backup-{number}.xlsx" for number in (1, 2, 3)]
