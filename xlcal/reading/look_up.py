"""The one rule by which every label is found. It knows no word and no shape of table.

A score's label is the cell of the label area in its own row or column. If there are as many label
areas as score areas, they pair up. Otherwise the nearest above or to the left counts. A label that
is merged, or written once, stands for the lines after it.

        A       B      C      D      E
    1           Ann           Bob              reviewers B1:E1 gives C3 the name in B1
    2   Team    Idea   Demo   Idea   Demo      criteria B2:E2 gives it C2
    3   Atlas   5      4      3      5         submissions A3:A gives it A3
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np

from xlcal.notices import InputError
from xlcal.reading.layout import Areas, areas_text
from xlcal.reading.raw import Objects, objects
from xlcal.reviews import Bools, Ints
from xlcal.sheets.cells import Area, Cell, Sheet

_FAR = 1 << 24  # more than a sheet has rows or columns


@dataclass(frozen=True, eq=False)
class Positions:
    """The score cells of one layout."""

    sheet: Sheet
    areas: Areas
    area: Ints  # each cell's index in `areas`
    row: Ints
    column: Ints
    is_filled: Bools


class Labels(NamedTuple):
    """For each score, its label's cell (None if that is blank) and where that stands."""

    cells: Objects
    row: Ints
    column: Ints


def cells_at(sheet: Sheet, rows: Ints, columns: Ints) -> Objects:
    lines = map(sheet.rows.get, rows.tolist(), repeat({}))
    return objects(map(dict.get, lines, columns.tolist()))


def look_up(scores: Positions, areas: Areas, may_be_written_once: bool = False) -> Labels:
    areas = tuple(_without_merge(scores, area) for area in areas)
    is_paired = len(areas) == len(scores.areas) > 1
    choice = scores.area if is_paired else _nearest(scores, areas)
    size = len(choice)
    found = Labels(np.full(size, None), np.zeros(size, np.intp), np.zeros(size, np.intp))
    by_choice = np.argsort(choice, kind="stable")
    groups = np.split(by_choice, np.searchsorted(choice[by_choice], range(1, len(areas))))
    for area, served in zip(areas, groups, strict=True):
        if len(served):
            for whole, part in zip(
                found, _in_area(scores, served, area, may_be_written_once), strict=True
            ):
                whole[served] = part
    return found


def is_written_once(labels: Sequence[Cell]) -> bool:
    """Whether a line's gaps mean "the same again". Where most are labelled, a gap is a slip."""
    written = [index for index, cell in enumerate(labels) if cell is not None]
    gaps = len(labels) - len(written)
    if not written or written[0] or gaps < 2 or 2 * gaps <= len(written):
        return False
    # A name that comes back must do so in step, as a judge does under each team.
    is_each_new = len({labels[index] for index in written}) == len(written)
    return is_each_new or 1 not in np.diff(written)


def _without_merge(scores: Positions, area: Area) -> Area:
    """Selecting a merged cell selects a block, of which only the first cell holds the label."""
    top, left, bottom, right = area
    if top == bottom or left == right or _shape(area) in map(_shape, scores.areas):
        return area
    if sum(map(len, scores.sheet.rows_in(area).values())) > 1:
        raise InputError(
            "{area} is several rows and columns, so it cannot say which label is whose. Point at "
            "one row or one column. To join two, put + between them.",
            code="bad_label_area",
            area=areas_text((area,)),
        )
    return top, left, top, left


def _shape(area: Area) -> tuple[int, int]:
    return area[2] - area[0], area[3] - area[1]


def _nearest(scores: Positions, areas: Areas) -> Ints:
    """For each score, the index of its label area. One after the score is the last resort."""
    choice, least = np.zeros(len(scores.row), np.intp), np.full(len(scores.row), np.inf)
    for index, area in enumerate(areas if len(areas) > 1 else ()):
        row, column, is_in_line = _in_line(scores, np.arange(len(choice)), area)
        up, back = scores.row - row, scores.column - column
        distance = np.where(up < 0, _FAR - up, up) * 2.0 * _FAR
        distance += np.where(back < 0, _FAR - back, back)
        is_nearer = is_in_line & (distance < least)
        choice[is_nearer], least[is_nearer] = index, distance[is_nearer]
    return choice


def _in_line(scores: Positions, served: Ints, area: Area) -> tuple[Ints, Ints, Bools]:
    """The area's cell in line with each score, and whether the area reaches that far."""
    top, left, bottom, right = area
    row, column = scores.row[served], scores.column[served]
    if top < bottom and left < right:  # a block of the scores' own shape
        corners = np.array(scores.areas)[scores.area[served]]
        row, column = row - corners[:, 0] + top, column - corners[:, 1] + left
    row = np.full(len(served), top) if top == bottom else row
    column = np.full(len(served), left) if left == right else column
    return row, column, (top <= row) & (row <= bottom) & (left <= column) & (column <= right)


def _in_area(scores: Positions, served: Ints, area: Area, may_be_written_once: bool) -> Labels:
    sheet, (top, left, bottom, right) = scores.sheet, area
    row, column, is_in_line = _in_line(scores, served, area)
    cells = cells_at(sheet, row, column)
    blanks = np.flatnonzero(np.equal(cells, None))  # type: ignore[call-overload]
    if sheet.merged or sheet.merged_across:
        for index in blanks.tolist():
            at = int(row[index]), int(column[index])
            cells[index] = sheet.merged.get(at, sheet.merged_across.get(at))
    if may_be_written_once and len(blanks) and (top == bottom) != (left == right):
        along = column if top == bottom else row
        scored = along[scores.is_filled[served] & is_in_line]
        for line, (start, cell) in _inherited(sheet, area, scored, along[blanks], blanks).items():
            if cells[line] is None:
                cells[line], along[line] = cell, start
    cells[~is_in_line] = None
    return Labels(cells, row, column)


def _inherited(
    sheet: Sheet, area: Area, scored: Ints, blank: Ints, indices: Ints
) -> dict[int, tuple[int, Cell]]:
    """For each of `indices`, the line before its `blank` one that has a label, and that label."""
    is_row = area[0] == area[2]
    written = {
        column if is_row else row: cell
        for row, cells in sheet.rows_in(area).items()
        for column, cell in cells.items()
    }
    if not is_written_once([written.get(line) for line in sorted({*written, *scored.tolist()})]):
        return {}
    starts = sorted(written)
    before = (np.searchsorted(starts, blank) - 1).tolist()
    return {
        index: (starts[n], written[starts[n]])
        for index, n in zip(indices.tolist(), before, strict=True)
        if n >= 0
    }
