"""The start of the chair's own sheets, with what each cell was taken for."""

from collections.abc import Iterator, Sequence
from itertools import islice

from xlcal.messages import counted
from xlcal.reading.extract import label_positions
from xlcal.reading.raw import LocatedTable, ScoreCells
from xlcal.reading.receipt import SheetAsRead
from xlcal.sheets.cells import UNSAVED, Cell, Formatted, Position, Sheet
from xlcal.sheets.values import described, label

# What a cell may be used as, besides a reviewer, a submission or a criterion.
SCORE, NOT_COUNTED, DETAIL, UNUSED = "score", "not counted", "detail", "not used"

_MOST_SHEETS, _MOST_ROWS, _MOST_COLUMNS = 6, 200, 100
_LONGEST_TEXT = 60


def as_read(tables: Sequence[LocatedTable], counting: ScoreCells) -> tuple[SheetAsRead, ...]:
    """`counting` has the cells that the reviews' scores come from."""
    sheets = list(dict.fromkeys(table.sheet for table in tables))
    shown = [
        _sheet(sheet, [table for table in tables if table.sheet is sheet], counting)
        for sheet in sheets[:_MOST_SHEETS]
    ]
    if more := len(sheets) - len(shown):
        shown.append(SheetAsRead("", [], f"Not shown: {counted(more, 'more table')}."))
    return tuple(shown)


def _sheet(sheet: Sheet, tables: list[LocatedTable], counting: ScoreCells) -> SheetAsRead:
    # A table far down or far across is shown from just before its start.
    top, left = (min(area[n] for table in tables for area in table.layout.scores) for n in (0, 1))
    first = max(len(sheet.row_numbers(1, top)) - _MOST_ROWS // 4, 0)
    rows = list(islice(sheet.rows, first, first + _MOST_ROWS))
    left = max(left - _MOST_COLUMNS // 2, 1)
    window = (rows[0], left, rows[-1], left + _MOST_COLUMNS - 1)
    uses: dict[Position, str] = {}
    for table in tables:
        for use, positions in label_positions(table, window):
            uses |= dict.fromkeys(positions, NOT_COUNTED if use == SCORE else use)
    own = counting.only((counting.sheet == sheet) & (counting.row <= rows[-1]))
    uses |= dict.fromkeys(zip(own.row.tolist(), own.column.tolist(), strict=True), SCORE)
    cells = [
        (row, column, _value(cell), uses.get((row, column), UNUSED))
        for row, line in sheet.rows_in(window).items()
        for column, cell in line.items()
    ]
    more = list(_not_shown(sheet, len(rows), window[3] - left + 1))
    return SheetAsRead(
        sheet.title or sheet.file_name, cells, f"Not shown: {' and '.join(more)}." if more else ""
    )


def _not_shown(sheet: Sheet, rows: int, columns: int) -> Iterator[str]:
    for amount, noun in (
        (len(sheet.rows) - rows, "more row"),
        (sheet.width - columns, "more column"),
    ):
        if amount > 0:
            yield counted(amount, noun)


def _value(cell: Cell) -> str | float:
    if (
        isinstance(cell, int | float)
        and not isinstance(cell, bool | Formatted)
        and abs(cell) < 1e15
    ):
        return cell
    text = described(cell) if isinstance(cell, bool) or cell is UNSAVED else label(cell)
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
