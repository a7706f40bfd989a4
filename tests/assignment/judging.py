"""Reviewers at work on their score sheets, with openpyxl and no help from xlcal."""

import csv
import zlib

import openpyxl

from tests.files import run

JUDGES = ["Ann", "Bo", "Cy", "Di"]
TEAMS = ["Owls", "Bats", "Elks", "Yaks", "Emus", "Cods"]
NOT_SCORES = {"Submission", "Title", "Title*", "Track", "Conflict", "Comment", "Table", "Room"}


def assign(folder, *options, judges=JUDGES, teams=TEAMS):
    """The lists are written beside the folder."""
    lists = [folder.with_name("judges.csv"), folder.with_name("teams.csv")]
    for path, lines in zip(lists, (judges, teams), strict=True):
        path.write_text("\n".join(lines), "utf-8")
    arguments = ["--reviewers", lists[0], "--submissions", lists[1], "-o", folder]
    return run("assign", *arguments, *options, *([] if "--seed" in options else ["--seed", 1]))


def assignments(folder):
    with (folder / "assignments.csv").open(encoding="utf-8-sig", newline="") as file:
        return [(row["reviewer"], row["submission"]) for row in csv.DictReader(file)]


class Opened:
    def __init__(self, path):
        self.path, self.workbook = path, openpyxl.load_workbook(path)
        self.sheet = self.workbook.worksheets[0]
        self.reviewer = self.sheet["B1"].value
        rows = list(self.sheet.iter_rows())
        top = next(n for n, row in enumerate(rows) if row[0].value == "Submission")
        self.headings = {cell.value: cell for cell in rows[top] if cell.value}
        self.rows = {
            row[0].value: {text: row[cell.column - 1] for text, cell in self.headings.items()}
            for row in rows[top + 1 :]
        }

    def save(self, path=None):
        self.workbook.save(path or self.path)


def opinion(reviewer, submission, heading="Score"):
    """Made up, on 1..5: mostly the submission's own merit."""
    merit, whim = (
        zlib.crc32(text.encode()) for text in (submission, reviewer + heading + submission)
    )
    return 1 + merit % 4 + whim % 2


def fill(path, score=opinion):
    opened = Opened(path)
    for submission, cells in opened.rows.items():
        for heading in cells.keys() - NOT_SCORES:
            cells[heading].value = score(opened.reviewer, submission, heading)
    opened.save()


def fill_in(folder, score=opinion):
    for path in folder.glob("*.xlsx"):
        if not path.name.endswith(".calibrated.xlsx"):
            fill(path, score)
