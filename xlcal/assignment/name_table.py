"""Finding the table in a file of names. One name a line is a table of one column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from xlcal.notices import InputError
from xlcal.reading.vocabulary.headings import matches
from xlcal.sheets.cells import Cell, Row, Sheet, filled_rows
from xlcal.sheets.delimited import read_delimited
from xlcal.sheets.files import load, load_text
from xlcal.sheets.values import is_error, label, not_a_name

ADDRESS = r"[^\s@<>,;]+@[^\s@<>,;]+\.[^\s@<>,;]+"
_SEPARATORS = "[,;\t]"
_TOP_ROWS = 5  # among which the headings stand


@dataclass(frozen=True)
class ListKind:
    """Reviewers or submissions. A column takes the first role whose pattern fits its heading."""

    noun: str  # a pattern for what is listed
    roles: dict[str, str]
    loose_roles: dict[str, str]  # `Max` or `Student 1` is a heading only beside a surer one
    example: str  # of headings

    def role(self, heading: Cell) -> str | None:
        roles = self.roles | self.loose_roles
        return next((role for role, pattern in roles.items() if matches(pattern, heading)), None)


@dataclass(frozen=True)
class NameTable:
    file: str
    sheet: Sheet
    rows: list[int]  # those under the headings
    roles: dict[int, str | None]  # by column
    headings: Row = field(default_factory=dict)

    def columns(self, role: str) -> list[int]:
        return [column for column, found in self.roles.items() if found == role]

    def text(self, row: int, columns: list[int]) -> str:
        """Read a row's text in the first of these columns."""
        cell = self.sheet.label_cell(row, columns[0]) if columns else None
        if is_error(cell):
            raise self.refusal(row, "{place} {complaint}", complaint=not_a_name(cell))
        return label(cell)

    def refusal(self, row: int, template: str, **fields: object) -> InputError:
        place = f"{self.file}, {self.sheet.row_place(row)},"
        return InputError(template, code="bad_name_list", answers=(), place=place, **fields)


def name_table(path: Path, kind: ListKind, encoding: str | None = None) -> NameTable:
    text = load_text(path, encoding)
    sheet = _sheet_of_list(path, kind) if text is None else _as_sheet(text, kind)
    top = _heading_row(sheet, kind)
    if top is None:
        table = _without_headings(path.name, sheet, kind)
    else:
        table = _with_headings(path.name, sheet, kind, top)
    if not table.rows:
        raise InputError(
            "{file} holds no names. Type one a line.", code="bad_name_list", file=path.name
        )
    return table


def _sheet_of_list(path: Path, kind: ListKind) -> Sheet:
    """Pick the sheet that is named or headed for this list, since a workbook may hold both."""
    book = load(path)[0]
    sheets = [sheet for sheet in book.sheets if sheet.rows and not sheet.hidden] or book.sheets[:1]
    own_word = rf"{kind.noun}s?(?: \w+)?"

    def is_headed(sheet: Sheet) -> bool:
        headings = sheet.rows.get(_heading_row(sheet, kind) or 0, {})
        return any(matches(own_word, heading) for heading in headings.values())

    named = [sheet for sheet in sheets if matches(own_word, sheet.name)]
    fitting = named or list(filter(is_headed, sheets)) or sheets
    if len(fitting) > 1:
        raise InputError(
            "{file} has several sheets that could be the list: {sheets!r}. Save the right one "
            "as a file of its own.",
            code="bad_name_list",
            file=path.name,
            sheets=[sheet.name for sheet in fitting],
        )
    return fitting[0]


def _as_sheet(text: str, kind: ListKind) -> Sheet:
    """Split text into columns only under headings, since a name may be `Lee, Ann`."""
    lines = text.splitlines()
    top = islice(filter(str.strip, lines), _TOP_ROWS)
    rough = Sheet("", filled_rows(re.split(_SEPARATORS, line.replace('"', "")) for line in top))
    row = _heading_row(rough, kind)
    if row and len(rough.rows[row]) > 1:
        return read_delimited(text)
    return Sheet("", filled_rows([_unquoted(line)] for line in lines), origin="text")


def _unquoted(line: str) -> str:
    line = line.strip(" \t,;")
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', line)
    return quoted[1].replace('""', '"') if quoted else line


def _heading_row(sheet: Sheet, kind: ListKind) -> int | None:
    """Find the row near the top that has the most headings."""
    counts, only_titles_above = {}, True
    for row, cells in islice(sheet.rows.items(), _TOP_ROWS):
        roles = list(filter(None, map(kind.role, cells.values())))
        # Under `Lee, Ann`, the line `Judge, Mike` is one more name.
        if kind.roles.keys() & roles and (only_titles_above or len(roles) > 1):
            counts[row] = len(roles)
        only_titles_above &= len(cells) == 1
    return max(counts, key=counts.__getitem__, default=None)


def _with_headings(file: str, sheet: Sheet, kind: ListKind, top: int) -> NameTable:
    headings = sheet.rows[top]
    roles = {column: kind.role(heading) for column, heading in headings.items()}
    table = NameTable(file, sheet, [row for row in sheet.rows if row > top], roles, headings)
    if top - 1 in sheet.rows and len(headings) == 1:
        raise table.refusal(
            top,
            "{place} holds {text!r}, which could be a name or a heading. If it is a name, put "
            "the heading Name on the first line. If not, delete the lines above it.",
            text=label(*headings.values()),
        )
    return table


def _without_headings(file: str, sheet: Sheet, kind: ListKind) -> NameTable:
    left = min((column for row in sheet.rows.values() for column in row), default=1)
    table = NameTable(file, sheet, list(sheet.rows), {left: "name"})
    if row := next(_rows_with_more_than_a_name(sheet, left), None):
        raise table.refusal(
            row,
            "{place} seems to hold more than a name. Put headings over the columns, such as "
            "{example}. If each line is one name, put the heading Name above them.",
            example=kind.example,
        )
    return table


def _rows_with_more_than_a_name(sheet: Sheet, left: int) -> Iterator[int]:
    yield from (row for row, cells in sheet.rows.items() if set(cells) != {left})
    mixed = [row for row, cells in sheet.rows.items() if _has_second_field(cells.get(left))]
    if sheet.origin == "text" and 2 * len(mixed) > len(sheet.rows):  # not one "1,000 ideas"
        yield from mixed


def _has_second_field(line: Cell) -> bool:
    """Tell whether a line has a number or an email apart from the rest."""
    parts = [part.strip() for part in re.split(_SEPARATORS, str(line))]
    return len(parts) > 1 and any(re.fullmatch(rf"\d+|{ADDRESS}", part) for part in parts)
