"""What a chair stored with release 1.0.0 opens whole. The data is made up. Never rewrite a sample.

LibreOffice saved each workbook last. The result is of a grant panel, with a late review, a
corrected score, and typing from both before and after its last update.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.files import triples
from tests.promises.test_results import lost
from tests.working_file.chair import cells, history, scores, succeed
from xlcal.reading.from_file import read_files
from xlcal.working_file.runs import reopen

RELEASE = Path(__file__).with_name("1.0.0")


@pytest.fixture
def result(tmp_path):
    return shutil.copyfile(RELEASE / "result-format-2.xlsx", tmp_path / "result.xlsx")


def test_what_the_chair_typed_is_carried_over(result):
    said = succeed("update", result, "--letters", letters := result.with_name("letters.csv"))
    table = cells(result)
    assert table.filled("Final decision") == {
        **{"G-001": "Accept (Zoë agrees)", "G-002": "accept"},
        **{"G-003": "withdrawn", "G-005": "waitlist"},
    }
    assert table.filled("Note") == {"G-007": "Zoë to check"}
    assert table.filled("Officer") == {"G-001": "Kim"}
    assert (table.tally()["Spent"], table.tally()["Other words"]) == (3_000 + 1_500, 1)
    assert scores(result)["Dana Levi", "G-001"] == pytest.approx((2 * 7 + 2) / 3)
    assert [name for name, _ in history(result, "Correction")] == ["G-001"]
    rows = {x["Submission"]: x for x in csv.DictReader(letters.read_text("utf-8-sig").splitlines())}
    assert "Reworded." in rows["G-002"]["Comments"] and "Late, but" in rows["G-004"]["Comments"]
    assert rows["G-004"]["Contact"] == "pi4@example.org"
    assert "Not carried" not in said and "Private" not in str(rows)


def test_its_options_and_panel_come_back(result):
    again = reopen(result, {})
    panel, settings = again.reading.panel, again.settings
    assert (settings.budget, str(panel.reviews.scale)) == (20_000, "1:10")
    assert [each.criterion for each in settings.minimum] == ["Plan"]
    assert {c.name: round(c.weight, 2) for c in panel.criteria} == {"Impact": 0.67, "Plan": 0.33}
    assert (len(panel.reviews.score), again.reading.added) == (31, {("Łukasz Wójcik", "G-004")})
    assert panel.conflicts == {("Amara Obi", "G-001")}
    assert panel.comments["Chen Wei", "G-001"] == ("Point 1.", "Private 1.")


def test_json_keys_are_only_added(result):
    succeed("update", result, "-o", now := result.with_suffix(".json"))
    documents = (json.loads(path.read_text("utf-8")) for path in (RELEASE / "result.json", now))
    assert list(lost(*documents)) == []


def comments_for_authors(reading):
    return {pair: comment.for_authors for pair, comment in reading.panel.comments.items()}


def test_score_sheets_with_comments_tables_and_contacts():
    reading, _ = read_files([RELEASE / "score-sheet-1"], {})
    assert triples(reading) == {
        *(("Ann Lee", "Owls", 5), ("Ann Lee", "Bats", 3), ("Ann Lee", "007", 2)),
        *(("Bo Kim", "Owls", 4), ("Bo Kim", "Bats", 2), ("Bo Kim", "007", 1)),
    }
    assert comments_for_authors(reading) == {
        ("Ann Lee", "Bats"): "Très bien.",
        ("Bo Kim", "Bats"): "Too short.",
    }
    assert reading.panel.details["Email"]["007"] == "007@example.org"


def test_a_list_template_with_comments():
    reading, _ = read_files([RELEASE / "list-with-comments.xlsx"], {})
    assert triples(reading) == {
        *(("Ann", "Owls", 5), ("Ann", "Bats", 3), ("Bo", "Owls", 4), ("Bo", "Bats", 1))
    }
    assert comments_for_authors(reading) == {
        ("Ann", "Owls"): "Très bien.",
        ("Bo", "Bats"): "Too short.",
    }
