"""What every kind of workbook has: defined names, padded numbers and merged cells."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from xlcal.sheets.cells import Area, Cell, Formatted, Position, Row

WIDEST_MERGE = 1000  # columns; a wider one is a title across the whole sheet


class DefinedName(NamedTuple):
    name: str
    reference: str
    is_local: bool  # to one sheet


def book_names(defined: Iterable[DefinedName]) -> dict[str, str]:
    """A workbook-wide name wins. One that several sheets have refers to the cells of them all."""
    namesakes: dict[str, list[DefinedName]] = {}
    for each in defined:
        if not each.name.startswith("_xlnm."):  # print areas and filters
            namesakes.setdefault(each.name.casefold(), []).append(each)
    names = {}
    for group in namesakes.values():
        winners = [each for each in group if not each.is_local] or group
        # Copying a sheet also copies its names, even those that refer to another sheet.
        names[winners[0].name] = ",".join(dict.fromkeys(each.reference for each in winners))
    return names


def sheet_prefix(name: str) -> str:
    """`Scores!` or `'Day 1'!`, as Excel writes it before a reference."""
    is_plain = re.fullmatch(r"(?![A-Za-z]{1,3}\d+$)[^\W\d]\w*", name)
    return f"{name}!" if is_plain else "'{}'!".format(name.replace("'", "''"))


def padding_of(code: str) -> str | None:
    """Python's format for one of Excel's that shows extra zeros, such as 000 or 0.00."""
    is_padded = re.fullmatch(r"00+|0+\.0+", code)
    return f"0{len(code)}.{len(code.partition('.')[2])}f" if is_padded else None


def padded(value: float, padding: str | None) -> Cell:
    if padding and float(text := format(value, padding)) == value:
        shown = Formatted(value)
        shown.text = text
        return shown
    return value if value == value else None  # NaN is a blank


def whole_as_int(value: float) -> float:
    """As in an .xlsx, which stores 7 and not 7.0."""
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def merged_down(rows: dict[int, Row], merges: list[Area]) -> dict[Position, Cell]:
    merged = {}
    for top, left, bottom, _ in merges:
        row = top + 1
        while left in rows.get(top, ()) and row <= bottom and row in rows:
            merged[row, left] = rows[top][left]
            row += 1
    return merged


def merged_across(rows: dict[int, Row], merges: list[Area]) -> dict[Position, Cell]:
    return {
        (top, column): rows[top][left]
        for top, left, _, right in merges
        if left in rows.get(top, ())
        for column in range(left + 1, min(right, left + WIDEST_MERGE) + 1)
    }
