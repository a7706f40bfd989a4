"""A made-up conference, and what its chair does to a result workbook."""

import csv
import io
import json
import random
import shlex
from contextlib import contextmanager
from pathlib import Path

import openpyxl
from openpyxl.utils import get_column_letter

from tests.files import run, write_csv

PEOPLE = ["Amara Obi", "Ben Okafor", "Chen Wei", "Dana Levi", "Emil Novak", "Farah Aziz"]
QUALITIES = ["Sparse", "Robust", "Fair", "Causal", "Private", "Lazy"]
SUBJECTS = ["Routing", "Parsers", "Caches", "Auctions", "Sensors", "Ledgers"]


def conference(seed=0, papers=12):
    """Three reviews for each paper, as dictionaries. The lower its number, the better."""
    chance = random.Random(seed)
    titles = chance.sample([f"{a} {b}" for a in QUALITIES for b in SUBJECTS], papers)
    return [
        {
            "Paper": str(number),
            "Title": title,
            "Reviewer": person,
            "Score": round(9 - 7 * number / papers + chance.uniform(-1.4, 1.4)),
        }
        for number, title in enumerate(titles, 1)
        for person in chance.sample(PEOPLE, 3)
    ]


def export(path, reviews, without=()):
    headings = [heading for heading in reviews[0] if heading not in without]
    return write_csv(path, [headings, *([row.get(h) for h in headings] for row in reviews)])


def succeed(*arguments):
    done = run(*arguments)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def refused(*arguments):
    done = run(*arguments)
    assert done.exit_code == 2, done.stdout
    return done.stderr


def as_json(result, *arguments):
    """What `update` works out, with the submissions by id."""
    target = result.with_name("asked.json")
    succeed("update", result, *arguments, "-o", target)
    document = json.loads(target.read_text("utf-8"))
    target.unlink()
    return document | {"submissions": {each["id"]: each for each in document["submissions"]}}


def backups(path):
    return sorted(found.name for found in path.parent.glob("*.backup-*"))


class Cells:
    """A sheet's table, by id and heading."""

    def __init__(self, rows):
        rows = [list(row) for row in rows]
        self.top = next(number for number, row in enumerate(rows, 1) if "Submission" in row)
        self.above, self.headings = rows[: self.top - 1], rows[self.top - 1]
        lines = [dict(zip(self.headings, row, strict=True)) for row in rows[self.top :]]
        self.rows = {line["Submission"]: line for line in lines}

    def address(self, name, heading):
        row = self.top + 1 + list(self.rows).index(name)
        return f"{get_column_letter(self.headings.index(heading) + 1)}{row}"

    def filled(self, heading):
        return {
            name: row[heading] for name, row in self.rows.items() if row[heading] not in (None, "")
        }

    def tally(self, row=0):
        """The counts above the table, by their labels."""
        labels, *counts = self.above[1:]
        return {label: n for label, n in zip(labels, counts[row], strict=True) if label}


def cells(path, sheet="Decisions"):
    content = io.BytesIO(path.read_bytes())
    return Cells(openpyxl.load_workbook(content, read_only=True, data_only=True)[sheet].values)


@contextmanager
def editing(path):
    workbook = openpyxl.load_workbook(path)
    yield workbook
    workbook.save(path)


def type_into(path, columns, sheet="Decisions"):
    """`columns` has values by heading and then by id. A new heading goes after the others."""
    with editing(path) as workbook:
        for heading, values in columns.items():
            page = workbook[sheet]
            if heading not in (table := Cells(page.values)).headings:
                page.cell(table.top, page.max_column + 1, heading)
                table = Cells(page.values)
            for name, value in values.items():
                page[table.address(name, heading)] = value


def setting_cell(sheet, label):
    return next(row[1] for row in sheet.iter_rows() if row[0].value == label)


def set_settings(path, **values):
    with editing(path) as workbook:
        for label, value in values.items():
            setting_cell(workbook["Settings"], label.replace("_", " ")).value = value


def set_words(path, answers):
    """Say what each word means, beside the word if Settings has it already."""
    with editing(path) as workbook:
        sheet = workbook["Settings"]
        top = setting_cell(sheet, "Your word").row
        for word, answer in answers.items():
            rows = range(top + 1, top + 200)
            row = next(n for n in rows if sheet.cell(n, 1).value in (word, None))
            sheet.cell(row, 1).value, sheet.cell(row, 2).value = word, answer


def table(path, sheet):
    headings, *rows = openpyxl.load_workbook(path, data_only=True)[sheet].values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def scores(path):
    rows = table(path, "Reviews")
    return {(r["Reviewer"], r["Submission"]): r["Score"] for r in rows if r["Score"] is not None}


def type_score(path, reviewer, submission, score, heading="Score"):
    """Into the review's row, or a new one."""
    with editing(path) as workbook:
        sheet = workbook["Reviews"]
        rows = [row[:2] for row in sheet.values]
        if (reviewer, submission) not in rows:
            sheet.append([reviewer, submission])
            rows.append((reviewer, submission))
        column = [cell.value for cell in sheet[1]].index(heading) + 1
        sheet.cell(rows.index((reviewer, submission)) + 1, column).value = score


def history(path, kind):
    """Oldest first, as pairs of a submission and the text."""
    rows = reversed(table(path, "History"))
    return [(row["Submission"], row["Details"]) for row in rows if row["What"] == kind]


def answers(*arguments):
    """The commands that a question offers. Nothing may have been written."""
    before = {
        path: path.read_bytes() for path in arguments if isinstance(path, Path) and path.is_file()
    }
    lines = map(str.strip, refused(*arguments).splitlines())
    assert {path: path.read_bytes() for path in before} == before
    return [
        shlex.split(line)[1:]
        for line in lines
        if line.startswith(("xlcal process", "xlcal update"))
    ]


def upload(result, *arguments):
    """What would be sent to HotCRP."""
    target = result.with_name("upload.csv")
    succeed("update", result, *arguments, "--hotcrp", target)
    return {
        row["paper"]: row["decision"] for row in csv.DictReader(target.read_text().splitlines())
    }
