"""The tutorial's steps, with its buttons. tests/test_manual.py takes them with its commands."""

import shutil
from pathlib import Path

from tests.excel.ribbon.host import OK
from tests.excel.ribbon.test_buttons import cell_of, decide
from tests.working_file.chair import table

SCORES = Path(__file__).parents[3] / "docs" / "tutorial" / "scores.csv"


def test_the_tutorials_buttons_lead_from_scores_to_letters(chair):
    scores = chair.open_csv(Path(shutil.copy(SCORES, chair.folder)))
    chair.press("Rank", 4)

    settings = chair.sheet("Settings")
    for label, value in (("Scale", "1:10"), ("Comments column", "Comment")):
        settings.set_value(cell_of(settings, label, label).replace("A", "B"), value)
    chair.app.activate_workbook(scores)
    assert "1 to 10, higher is better" in chair.press("Rank", OK, OK)[1]

    for paper in ("P7", "P3", "P5", "P9"):
        decide(chair, paper, "accept")
    chair.press("Update")

    chair.press("Share", 3, OK)
    letters = table(chair.folder / "scores.calibrated (letters).xlsx", "Letters")
    assert sorted(row["Outcome"] for row in letters) == ["accept"] * 4 + ["reject"] * 8
    assert all(row["Contact"] and row["Comments"] for row in letters)
