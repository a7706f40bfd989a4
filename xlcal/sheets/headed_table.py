"""A table of a result workbook, found by its headings wherever a chair has moved them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from xlcal.scale import folded
from xlcal.sheets.cells import Cell, Row, Sheet
from xlcal.sheets.values import label

_ROWS_SEARCHED = 100  # for the headings


@dataclass(frozen=True)
class HeadedTable:
    sheet: Sheet
    top: int  # the row of the headings
    position: dict[str, int]  # of the first column with each heading, by that heading folded

    def column(self, heading: str) -> int | None:
        return self.position.get(folded(heading))

    def cell(self, row: Row, heading: str) -> Cell:
        return row.get(self.column(heading) or 0)

    def body(self) -> Iterator[tuple[int, Row]]:
        return ((number, row) for number, row in self.sheet.rows.items() if number > self.top)


def table_under(sheet: Sheet, heading: str, beside: Iterable[str] = ()) -> HeadedTable | None:
    """Its headings are the first row that holds this one, and the most of those `beside` it."""
    others = set(map(folded, beside))
    found = []
    for number, row in islice(sheet.rows.items(), _ROWS_SEARCHED):
        position = {folded(label(cell)): column for column, cell in reversed(row.items())}
        if folded(heading) in position:
            found.append(HeadedTable(sheet, number, position))
    return max(found, key=lambda table: len(others & table.position.keys()), default=None)


def unescaped(cell: Cell) -> Cell:
    """A workbook stores a character that XML cannot hold as _x000D_, and reading leaves it so."""
    if not isinstance(cell, str) or "_x" not in cell:
        return cell
    return re.sub(r"_x(00[01][0-9A-F]|005F)_", lambda match: chr(int(match[1], 16)), cell)
