"""A result workbook of format 1 opens whole. Never rewrite the sample: add one for a new format.

It is a made-up grant panel, whose chair sorted the sheet Decisions, added a column and typed in
LibreOffice 7.4, which saved it. One proposal had by then left the input.
"""

import shutil
from pathlib import Path

import pytest

from tests.working_file.chair import cells, succeed
from xlcal.working_file.runs import reopen

SAMPLE = Path(__file__).with_name("88287be") / "result-format-1.xlsx"


@pytest.fixture
def result(tmp_path):
    return shutil.copyfile(SAMPLE, tmp_path / "result.xlsx")


def test_what_the_chair_typed_is_carried_over(result):
    said = succeed("update", result)
    table = cells(result)
    assert table.filled("Final decision") == {
        **{"G-001": "Accept", "G-002": "accept (half)", "G-003": "withdrawn"},
        **{"G-005": "waitlist", "G-011": "reject"},
    }
    assert table.filled("Note") == {"G-002": "Ask for a new plan", "G-007": "Zoë to check"}
    assert table.filled("Officer") == {"G-001": "Kim"}
    assert cells(result, "Set aside").filled("Note") == {"G-012": "Moved to the next call"}
    assert (table.tally()["Spent"], table.tally()["Left"]) == (3_000, 17_000)
    assert "Not carried" not in said and "Since the last run" not in said


def test_its_options_and_panel_come_back(result):
    again = reopen(result, {})
    panel, settings = again.reading.panel, again.settings
    assert (settings.budget, settings.discuss, str(panel.reviews.scale)) == (20_000, 3, "1:10")
    assert {c.name: round(c.weight, 2) for c in panel.criteria} == {"Impact": 0.67, "Plan": 0.33}
    assert (len(panel.reviews.score), panel.noun) == (26, "proposal")
    assert (panel.costs["G-004"], panel.tracks["G-004"]) == (4_000, ("Energy",))
    assert panel.details["Applicant"]["G-004"] == "Dr Sensors 4"
    assert (list(panel.withdrawn), settings.drop_reviewers) == (["G-003"], ("Dana Levi",))
    assert panel.conflicts == {("Emil Novak", "G-002"), ("Amara Obi", "G-001")}
    assert len(reopen(result, {"drop_reviewers": [""]}).reading.reviews.score) == 31
