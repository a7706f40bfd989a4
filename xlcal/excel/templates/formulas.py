"""Putting formulas together, and the hidden sheet that holds their intermediate steps.

A formula names those steps as Excel's structured references would, and gets their addresses when
it is written:

    [grand mean]          a single value
    reviewers[total]      a column of a table
    [@total], [^total]    in a table, that column's cell in this row, and in the row above
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import Formatter
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

SHEET = "Workings"
ABOUT = "The steps behind the Quick ranking and the live results. Leave this sheet as it is."
HEADING_ROW = 3
VALUE_COLUMN = 1
_LONGEST_TEXT = 255  # between quotes in a formula
_REFERENCE = re.compile(r"(\w*)\[([@^]?)([a-z ]+)\]")


class Alert(NamedTuple):
    """Two formulas: when to say something, and what."""

    condition: str
    text: str


def quoted(text: str) -> str:
    """In pieces if it is long. Excel counts an emoji as two characters."""
    is_short = len(text.encode("utf-16-le")) <= 2 * _LONGEST_TEXT
    pieces = [text] if is_short else re.findall(rf"(?s).{{1,{_LONGEST_TEXT // 2}}}", text)
    joined = "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
    return joined if is_short else f"({joined})"


def sentence(template: str, **formulas: str) -> str:
    """A formula for this text, with each {field} filled in by its own formula."""
    parts = []
    for text, field, _, _ in Formatter().parse(template):
        parts += [quoted(text)] if text else []
        parts += [formulas[field]] if field else []
    return "&".join(parts)


def first_of(*alerts: Alert) -> str:
    """The text of the first alert whose condition holds, or else empty text."""
    formula = '""'
    for condition, text in reversed(alerts):
        formula = f"IF({condition},{text},{formula})"
    return formula


def passed_on(message: str) -> Alert:
    """Whatever that cell says, unless it is empty."""
    return Alert(f'{message}<>""', message)


def always_fresh(formula: str) -> str:
    """LibreOffice opens a cell with its saved value, but an array formula uncalculated, and passes
    no edit on through the latter. So a cell that shows the workings would go stale without TODAY,
    which has it calculated after every edit.
    """
    return f'IF(TODAY()>0,{formula},"")'


def name_in(cell: str) -> str:
    """Without stray spaces, such as the no-break ones that come with text pasted from the web."""
    return f'IFERROR(TRIM(SUBSTITUTE({cell},"\N{NO-BREAK SPACE}"," ")),"")'


def first_where(conditions: str) -> str:
    """The position of the first condition in a row or a column that holds, or 0."""
    return f"IFERROR(MATCH(1,1*({conditions}),0),0)"


@dataclass(frozen=True)
class WholeColumn:
    """One formula that fills a table's column."""

    formula: str
    spills: bool = False  # as a worksheet function's result does


@dataclass(frozen=True)
class _Table:
    left: int
    rows: int
    columns: Mapping[str, str | WholeColumn]

    def position(self, key: str) -> int:
        return self.left + ["n", *self.columns].index(key)


class Workings:
    """Every formula here is an array formula: in any other, Excel 2016 and Google Sheets would
    take one cell of a range where LibreOffice takes them all.
    """

    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self._tables: dict[str, _Table] = {}
        self._next_column = VALUE_COLUMN + 2

    def add(self, values: Mapping[str, str]) -> None:
        self._values |= values

    def add_table(self, name: str, rows: int, columns: Mapping[str, str | WholeColumn]) -> None:
        """It also gets the column `n`, which numbers its rows from 1."""
        self._tables[name] = _Table(self._next_column, rows, columns)
        self._next_column += len(columns) + 2

    def resolved(self, formula: str) -> str:
        """For a cell of another sheet."""
        return "=" + _REFERENCE.sub(lambda found: f"{SHEET}!{self._address(found)}", formula)

    def write(self, sheet: Any) -> None:
        """No value is saved: no preview shows this sheet."""
        sheet.write_string(0, 0, ABOUT)
        sheet.set_column(0, self._next_column, 16)
        for row, (key, formula) in enumerate(self._values.items(), HEADING_ROW):
            sheet.write_string(row, VALUE_COLUMN - 1, key)
            formula = "=" + _REFERENCE.sub(self._address, formula)
            sheet.write_array_formula(row, VALUE_COLUMN, row, VALUE_COLUMN, formula, None, "")
        for name, table in self._tables.items():
            sheet.write_string(HEADING_ROW - 1, table.left, name)
            sheet.write_row(HEADING_ROW, table.left, ["n", *table.columns])
            sheet.write_column(HEADING_ROW + 1, table.left, range(1, table.rows + 1))
            for key in table.columns:
                self._write_column(sheet, table, key)

    def _write_column(self, sheet: Any, table: _Table, key: str) -> None:
        column, content = table.position(key), table.columns[key]
        first, last = HEADING_ROW + 1, HEADING_ROW + table.rows
        if isinstance(content, WholeColumn):
            formula = "=" + _REFERENCE.sub(self._address, content.formula)
            fill = (
                sheet.write_dynamic_array_formula if content.spills else sheet.write_array_formula
            )
            fill(first, column, last, column, formula, None, "")
            return
        for row in range(first, last + 1):
            formula = self._in_row(content, table, row)
            sheet.write_array_formula(row, column, row, column, formula, None, "")

    def _in_row(self, formula: str, table: _Table, row: int) -> str:
        def address(found: re.Match[str]) -> str:
            _, marker, key = found.groups()
            if not marker:
                return self._address(found)
            return str(xl_rowcol_to_cell(row if marker == "@" else row - 1, table.position(key)))

        return "=" + _REFERENCE.sub(address, formula)

    def _address(self, found: re.Match[str]) -> str:
        name, _, key = found.groups()
        if not name:
            row = HEADING_ROW + list(self._values).index(key)
            return str(xl_range_abs(row, VALUE_COLUMN, row, VALUE_COLUMN))
        table = self._tables[name]
        column = table.position(key)
        return str(xl_range_abs(HEADING_ROW + 1, column, HEADING_ROW + table.rows, column))
