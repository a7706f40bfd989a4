"""Cuts a sheet into its tables, which may be stacked or side by side."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from xlcal.messages import Message
from xlcal.reading.findings import NotRead
from xlcal.reading.layout import Stated
from xlcal.reading.tables.exports import decoded
from xlcal.reading.tables.table import SEARCHED_ROWS, Table, find_table, is_worded
from xlcal.reading.vocabulary.headings import plain
from xlcal.settings import Settings
from xlcal.sheets.cells import EVERYTHING, OPEN_END, Area, Row, Sheet
from xlcal.sheets.values import label, number

_CAPTION_ROWS = 3
_FAR_OFF = 200  # empty rows, which is several screens


class Scope(NamedTuple):
    """Where to look for tables, and what is known of them already."""

    sheet: Sheet
    area: Area = EVERYTHING
    stated: Stated = Stated()


def without_stray_cell(scope: Scope) -> tuple[Scope, list[NotRead]]:
    """Leave out a lone cell far below all else, as Ctrl+Down and a slip of the hand leave one."""
    sheet, area, stated = scope
    rows = list(islice(reversed(sheet.rows), 2))
    is_stray = len(rows) == 2 and rows[0] - rows[1] > _FAR_OFF and len(sheet.rows[rows[0]]) == 1
    if not is_stray or stated.scores or area != EVERYTHING:
        return scope, []
    stray = Message("a stray cell ({place})", place=sheet.place(rows[0], *sheet.rows[rows[0]]))
    return scope._replace(area=(1, 1, rows[1], area[3])), [NotRead(stray)]


def tables_in(scope: Scope, settings: Settings) -> list[Table]:
    sheet, area, stated = scope
    whole = find_table(sheet, area, settings, replace(stated, scores=()))
    if (plainer := decoded(whole, settings)) is not sheet:
        sheet, whole = plainer, find_table(plainer, area, settings, Stated(labels=stated.labels))
        stated = _without_packed_scores(stated, sheet)
    parts = [whole]
    if len(bands := _stacked(whole)) > 1:
        parts = [find_table(sheet, band, settings, whole.stated) for band in bands]
    parts = [part for band in parts for part in _side_by_side(band, settings)]
    if stated.scores:
        parts = list(_pointed_at(whole, parts, stated, settings))
    return [replace(part, is_alone=len(parts) == 1) for part in parts]


def _without_packed_scores(stated: Stated, sheet: Sheet) -> Stated:
    """Pointing at a column of packed scores says no more than that it is the export."""
    is_packed = any(area[1] in sheet.unpacked_from.values() for area in stated.scores)
    return replace(stated, scores=()) if is_packed else stated


def _pointed_at(
    whole: Table, parts: list[Table], stated: Stated, settings: Settings
) -> Iterator[Table]:
    """Give each table that holds some of the chair's areas, or one for all if an area spans two."""

    def is_inside(area: Area, part: Table) -> bool:
        top, left, bottom, right = part.area
        return (
            top <= area[0]
            and min(area[2], last_row) <= bottom
            and left <= area[1]
            and area[3] <= right
        )

    last_row = next(reversed(whole.sheet.rows))
    # A column that was selected whole starts under its heading.
    scores = [
        (whole.heading_row + 1, *area[1:]) if area[::2] == (1, OPEN_END) else area
        for area in stated.scores
    ]
    if not all(any(is_inside(area, part) for part in parts) for area in scores):
        parts = [whole]
    for part in parts:
        own = [n for n, area in enumerate(scores) if part is whole or is_inside(area, part)]
        labels = {
            role: tuple(
                each
                if isinstance(each, str) or len(each) != len(scores)
                else tuple(each[n] for n in own)
                for each in at
            )
            for role, at in stated.labels.items()
        }
        if own:
            in_part = replace(stated, scores=tuple(scores[n] for n in own), labels=labels)
            yield find_table(whole.sheet, part.area, settings, in_part)


def _stacked(table: Table) -> list[Area]:
    top, left, bottom, right = table.area
    starts = [
        _with_caption(table.body, row, table.main_row - 1 in table.captions)
        for row in _later_headings(table)
    ]
    edges = sorted({top, *starts, bottom + 1})
    return [(start, left, end - 1, right) for start, end in pairwise(edges)]


def _later_headings(table: Table) -> Iterator[int]:
    """Find the same headings again, or words after a gap where there were and will be numbers."""
    if not table.headings or table.system.has_accounts:
        return
    own = table.sheet.rows_in((table.main_row, table.area[1], table.main_row, table.area[3]))[
        table.main_row
    ]
    first, last = min(own), max(own)
    sample = islice(table.body.values(), SEARCHED_ROWS)
    numeric = {column for cells in sample for column in cells if number(cells[column]) is not None}
    rows, latest = table.body, table.main_row
    for row, cells in rows.items():
        follows_gap = len(rows.get(row - 1, ())) < 2  # or a caption
        if (
            follows_gap or cells.get(first) == own[first] or cells.get(last) == own[last]
        ) and row > latest + 1:
            is_same_corner = (
                plain(cells.get(first)) == plain(own[first]) and number(own[first]) is None
            )
            again = sum(cells.get(c) == own[c] and number(own[c]) is None for c in own)
            is_new = (
                follows_gap
                and is_worded(cells)
                and _heads_numbers(cells, rows.get(row + 1, {}), numeric)
            )
            if (
                is_same_corner
                and len(cells) > 1
                and (follows_gap or is_worded(cells))
                or again > 1
                or is_new
            ):
                yield (latest := row)


def _heads_numbers(cells: Row, below: Row, numeric: set[int]) -> bool:
    return len({cells[c] for c in numeric & cells.keys() if number(below.get(c)) is not None}) > 1


def _with_caption(rows: dict[int, Row], heading_row: int, first_has_caption: bool) -> int:
    """A lone cell right under another table may be a submission with no score yet."""
    start = heading_row
    while heading_row - start < _CAPTION_ROWS and _is_caption(rows.get(start - 1)):
        start -= 1
    if start - 1 not in rows:
        stands_alone = _is_caption(rows.get(start - 2)) and start - 3 not in rows
        return start - 2 if stands_alone else start
    return max(start, heading_row - first_has_caption)


def _is_caption(cells: Row | None) -> bool:
    return cells is not None and (len(cells) == 1 or is_worded(cells))


def _side_by_side(table: Table, settings: Settings) -> list[Table]:
    """Cut where the first heading comes again, or before a shorter table beyond an empty column."""
    headings, (top, left, bottom, right) = table.headings, table.area
    if not headings or any(
        min(cells) < min(headings) for cells in islice(table.body.values(), SEARCHED_ROWS)
    ):
        return [table]
    corner = plain(headings[min(headings)].text)
    starts = [
        column
        for before, column in pairwise(headings)
        if plain(headings[column].text) == corner
        or column > before + 1
        and _is_side_table(table, column)
    ]
    areas = [(top, start, bottom, end - 1) for start, end in pairwise([left, *starts, right + 1])]
    return (
        [find_table(table.sheet, area, settings, table.stated) for area in areas]
        if starts
        else [table]
    )


def _is_side_table(table: Table, column: int) -> bool:
    body = list(table.body.values())
    labels = [cells[column] for cells in body if column in cells]
    is_on_top = all(column in cells for cells in body[: len(labels)])
    is_apart = not any(column - 1 in cells for cells in body)
    are_names = all(number(cell) is None and label(cell) for cell in labels)
    return is_apart and is_on_top and are_names and 1 < len(labels) < len(body)
