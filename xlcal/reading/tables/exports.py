"""Rewrites a conference system's export so that each cell holds one thing, as in any other list."""

import re
from dataclasses import replace

from xlcal.reading.tables.table import Table
from xlcal.reading.vocabulary.headings import matches, plain, squeezed
from xlcal.reading.vocabulary.systems import Patterns
from xlcal.settings import Settings
from xlcal.sheets.cells import Cell, Row, Sheet
from xlcal.sheets.values import is_mark, label, rating


def decoded(table: Table, settings: Settings) -> Sheet:
    """Give the table's sheet itself if there is nothing to decode."""
    system = table.system
    has_signatures = _column(table, system.per_paper_reviewer)
    has_hours = _column(table, system.time) and _column(table, system.time_of_day)
    if not (system.packed or system.sheet_is_track or has_signatures or has_hours):
        return table.sheet
    rows = {number: dict(cells) for number, cells in table.sheet.rows.items()}
    body = [rows[number] for number in table.body]
    if not settings.reviewer_column:
        _put_subreviewers_first(table, body)
    _number_signatures(table, body)
    _join_day_and_hour(table, body)
    _caption_values(table, body, rows[table.heading_row])
    unpacked = _unpack(table, body, rows[table.heading_row])
    return replace(table.sheet, rows=rows, unpacked_from=unpacked)


def _column(table: Table, patterns: Patterns) -> int:
    headings = table.headings.items()
    return next((n for each in patterns for n, (text, _) in headings if matches(each, text)), 0)


def _put_subreviewers_first(table: Table, body: list[Row]) -> None:
    """In EasyChair, whoever wrote a review for a member is the one to calibrate."""
    system = table.system
    parts = [_column(table, (pattern,)) for pattern in system.subreviewer]
    name, key = _column(table, system.reviewer), _column(table, system.reviewer_key)
    own_key = _column(table, system.subreviewer_key)
    for cells in body if parts else ():
        # A member may give one submission to several people, and each may revise their review.
        member = label(cells.get(key) or cells.get(name))
        if (slot := _column(table, system.slot)) in cells:
            cells[slot] = f"{label(cells[slot])} of {member}"
        if subreviewer := " ".join(label(cells[part]) for part in parts if part in cells):
            cells.pop(key, None)
            cells[name or key] = subreviewer
            if name and key and own_key in cells:
                cells[key] = cells[own_key]


def _number_signatures(table: Table, body: list[Row]) -> None:
    """`AnonReviewer1` is someone else on each paper, unless it is a path or a profile."""
    column = _column(table, table.system.per_paper_reviewer)
    submission = _column(table, table.system.submission)
    for cells in body if column else ():
        if column in cells and not re.search("[/~]", label(cells[column])):
            cells[column] = f"{label(cells.get(submission))}/{label(cells[column])}"


def _join_day_and_hour(table: Table, body: list[Row]) -> None:
    day, hour = _column(table, table.system.time), _column(table, table.system.time_of_day)
    for cells in body if day and hour else ():
        if day in cells and hour in cells:
            cells[day] = f"{label(cells[day])} {label(cells[hour])}"


def _caption_values(table: Table, body: list[Row], headings: Row) -> None:
    """CMT gives an answer as `Q2 (text)` and `Q2 (text - Value)`. Together they are `4: text`."""
    by_heading = {squeezed(text): column for column, (text, _) in table.headings.items()}
    for heading, value in by_heading.items():
        text = by_heading.get(heading.removesuffix("-value)") + ")")
        if text and heading.endswith("-value)"):
            headings.pop(text, None)
            for cells in body:
                if (both := _captioned(cells.get(value), cells.pop(text, None))) is not None:
                    cells[value] = both


def _captioned(value: Cell, text: Cell) -> Cell:
    if value is None or is_mark(text):
        return text
    both = f"{label(value)}: {label(text)}"
    found = rating(both)
    return both if found and found.number is not None else value


def _unpack(table: Table, body: list[Row], headings: Row) -> dict[int, int]:
    """Add a column for each label in EasyChair's lines of `Label: score`."""
    packed, columns = _column(table, table.system.packed), dict[str, int]()
    for cells in body if packed else ():
        for line in re.split(r"[\r\n]|_x000D_", str(cells.pop(packed, ""))):
            numbered = re.fullmatch(r"(.+?):\s*([-+−]?\d.*)", line)  # a label may hold a colon
            if match := numbered or re.fullmatch(r"(.+?):(.*)", line):
                column = columns.setdefault(plain(match[1]), table.sheet.width + len(columns) + 1)
                headings.setdefault(column, label(match[1]))
                if match[2].strip():
                    cells[column] = match[2].strip()
    return dict.fromkeys(columns.values(), packed)
