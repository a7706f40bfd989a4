"""Sheets of cells, whatever they came from, and the names of places in them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache, cached_property
from typing import Literal, NamedTuple

from xlcal.messages import Message
from xlcal.notices import InputError

Cell = object  # text, a number, a boolean, a date, or UNSAVED
Row = dict[int, Cell]
Position = tuple[int, int]  # row and column
Area = tuple[int, int, int, int]  # top, left, bottom and right

OPEN_END = 9_999_999  # the bottom of an area that runs to the last row
LONGEST_TEXT = 32_767  # the characters that Excel allows in a cell
LAST_COLUMN = 16_384
EVERYTHING: Area = (1, 1, OPEN_END, LAST_COLUMN)


class _Unsaved(Enum):
    UNSAVED = "a formula with no saved value"


UNSAVED = _Unsaved.UNSAVED


class Formatted(float):
    """A number that the sheet shows with extra zeros, such as the id 007."""

    text: str


class Formula(NamedTuple):
    text: str  # as the file stores it: no "=", and perhaps a prefix such as _xlfn. or _xludf.
    spill: Area | None = None  # the cells that an array formula fills
    # A formula that was filled down or across is stored once. `text` is then the first cell's,
    # and this cell lies so many rows and columns from it.
    shift: tuple[int, int] = (0, 0)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Only the cells that hold something, by row and column number from 1, in reading order."""

    name: str
    rows: dict[int, Row]
    origin: Literal["workbook", "text", "range", "entries"] = "workbook"
    hidden: bool = False
    ends_abruptly: bool = False  # text that stops in the middle of a row
    merged: Mapping[Position, Cell] = field(default_factory=dict)  # below a merge's first cell
    computed: frozenset[Position] = frozenset()  # formulas that sum up the sheet's cells
    merged_across: Mapping[Position, Cell] = field(default_factory=dict)  # right of a merge's first
    formulas: Mapping[Position, Formula] = field(default_factory=dict)
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    struck: frozenset[Position] = frozenset()  # filled cells that are struck through
    hollow: frozenset[Position] = frozenset()  # formulas that add up nothing but empty cells
    file_name: str = ""
    is_among_files: bool = False  # so that a place must say which file
    # By column: the one whose cells held it among other values, before they were unpacked.
    unpacked_from: Mapping[int, int] = field(default_factory=dict)
    copied_from: Mapping[int, str] = field(default_factory=dict)  # by row: its place in the input

    @cached_property
    def title(self) -> str:
        """`Scores`, or among several files `ann.csv` or `[ann.xlsx]Scores`."""
        file = self.file_name if self.is_among_files else ""
        return f"[{file}]{self.name}" if file and self.name else file or self.name

    @cached_property
    def width(self) -> int:
        return max(set().union(*self.rows.values()), default=0)

    def row_numbers(self, top: int, bottom: int) -> list[int]:
        """Of the rows that hold something."""
        numbers = self._row_numbers
        return numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]

    def rows_in(self, area: Area) -> dict[int, Row]:
        top, left, bottom, right = area
        numbers = self.row_numbers(top, bottom)
        rows = (
            self.rows.copy()
            if len(numbers) == len(self.rows)
            else {n: self.rows[n] for n in numbers}
        )
        if left == 1 and right >= self.width:
            return rows
        if left == right:
            return {number: {left: row[left]} for number, row in rows.items() if left in row}
        clipped = (
            (number, {column: cell for column, cell in row.items() if left <= column <= right})
            for number, row in rows.items()
        )
        return {number: row for number, row in clipped if row}

    def place(self, row: int, column: int) -> str:
        if row in self.copied_from:
            return self.copied_from[row]
        if self.origin == "range":
            return f"row {row}, column {column} of the range"
        if self.origin == "entries":
            return f"{self.row_place(row)} ({self.rows[1].get(column)})"
        return f"{self._prefix or 'cell '}{address(row, self.unpacked_from.get(column, column))}"

    def row_place(self, row: int) -> str:
        if row in self.copied_from:
            return self.copied_from[row]
        line = f"entry {row - 1}" if self.origin == "entries" else f"row {row}"
        return f"{line} of {self.title}" if self.title else line

    def area(self, top: int, left: int, bottom: int, right: int) -> str:
        if self.origin == "range":
            return "the range"
        if self.origin == "entries":
            return self.title or "the list"
        return f"{self._prefix}{address(top, left)}:{address(bottom, right)}"

    def refusal(
        self, row: int, column: int, complaint: str, /, *, code: str = "bad_cell", **fields: object
    ) -> InputError:
        """`complaint` is the template of a message, which goes on after the cell's place."""
        return InputError(
            "{place} {complaint}" if self._prefix else "{place:^} {complaint}",
            code=code,
            place=self.place(row, column),
            complaint=Message(complaint, **fields),
        )

    def label_cell(self, row: int, column: int) -> Cell:
        """A label merged over several rows stands in each of them. A score never does."""
        return self.rows.get(row, {}).get(column, self.merged.get((row, column)))

    @cached_property
    def _row_numbers(self) -> list[int]:
        return sorted(self.rows)

    @cached_property
    def _prefix(self) -> str:
        if not self.title:
            return ""
        is_plain = re.fullmatch(r"\w+" if self.name else r"[\w.-]+", self.title)
        return f"{self.title}!" if is_plain else f"'{self.title}'!"


@dataclass(frozen=True)
class Source:
    """A file that was read."""

    name: str
    sha256: str
    encoding: str | None = None  # of text that is not UTF-8
    encoding_in_doubt: bool = False


@dataclass(frozen=True)
class Book:
    sheets: list[Sheet]
    names: dict[str, str] = field(default_factory=dict)  # defined names, and what they refer to

    def from_file(self, file_name: str, is_among_files: bool) -> "Book":
        sheets = [
            replace(sheet, file_name=file_name, is_among_files=is_among_files)
            for sheet in self.sheets
        ]
        return replace(self, sheets=sheets)


def is_blank(cell: Cell) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    return cell is None or cell != cell  # NaN is NumPy's blank


def filled_rows(rows: Iterable[Iterable[Cell]]) -> dict[int, Row]:
    filled = (
        {column: cell for column, cell in enumerate(row, 1) if not is_blank(cell)} for row in rows
    )
    return {number: row for number, row in enumerate(filled, 1) if row}


@cache
def column_letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def parse_reference(reference: str) -> Area:
    """The top, left, bottom and right of `B4:K20`, `B4:K`, `B:K`, `4:4` or `B4`."""
    if rows := re.fullmatch(r"\s*\$?([1-9][0-9]{0,6}):\$?([1-9][0-9]{0,6})\s*", reference):
        reference = f"A{rows[1]}:XFD{rows[2]}"
    ends = reference.replace("$", "").upper().split(":")
    corners = [re.fullmatch(r"\s*([A-Z]{1,3})([1-9][0-9]{0,6})?\s*", end) for end in ends]
    found = [corner for corner in corners if corner]
    if len(found) != len(ends) or len(ends) > 2:
        raise InputError(
            "Cannot read the range {reference!r}. Give two corners, such as A1:J6.",
            code="bad_range",
            reference=reference,
        )
    left, right = sorted(column_number(corner[1]) for corner in (found[0], found[-1]))
    top, bottom = sorted((int(found[0][2] or 1), int(found[-1][2] or OPEN_END)))
    return top, left, bottom, right


@cache
def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**n for n, letter in enumerate(reversed(letters)))
