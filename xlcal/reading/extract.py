"""From a layout to raw reviews. Nothing here guesses."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from xlcal.messages import Fix, Message
from xlcal.reading.findings import MOST_CELLS_NAMED, BadCells, Finding, Offer, Skipped
from xlcal.reading.layout import (
    COLUMN,
    CRITERION,
    FILE,
    NONE,
    REVIEWER,
    ROW,
    SHEET,
    SUBMISSION,
    Describing,
    Label,
    Layout,
    column_label,
    runs_down,
)
from xlcal.reading.look_up import Labels, Positions, cells_at, look_up
from xlcal.reading.raw import (
    Description,
    Fact,
    LocatedTable,
    Objects,
    Person,
    RawReviews,
    ScoreCells,
    holds,
    joined,
    mapped,
    objects,
)
from xlcal.reading.tables.comments import comments_beside
from xlcal.reading.vocabulary.headings import CONFLICTS, matches
from xlcal.reviews import Bools, Ints
from xlcal.sheets.cells import Area, Cell, Position, Sheet, address, column_letters
from xlcal.sheets.limits import MOST_CELLS, check_limit
from xlcal.sheets.values import described, is_conflict, is_error, is_mark, label, remedy

_BESIDE = ("reviewer_key", "confidence", "version", "time", "slot", "weight", "most_points")
_ROW_LENGTH = 1 << 15  # more than a sheet has columns


def extract_all(tables: Sequence[LocatedTable]) -> tuple[RawReviews, list[Finding]]:
    parts = list(map(extract, tables))
    return joined([raw for raw, _ in parts]), [each for _, findings in parts for each in findings]


def extract(table: LocatedTable) -> tuple[RawReviews, list[Finding]]:
    sheet, layout = table.sheet, table.layout
    at = _positions(sheet, layout)
    beside = {field: _beside(at, where) for field, where in layout.beside.items()}
    labels = {role: _labels(table, at, role) for role in layout.labels}
    if key := beside.get("reviewer_key"):  # it stands in for a missing name
        own = _beside(at, layout.reviewers) if runs_down(layout.reviewers) else labels[REVIEWER]
        stands_in = (mapped(label, own.cells) == "") & (mapped(label, key.cells) != "")
        labels[REVIEWER].cells[stands_in] = key.cells[stands_in]
    names = {role: mapped(_name, found.cells) for role, found in labels.items()}
    cells = _score_cells(table, at, labels, names, beside)

    passes, findings = _passing(at, layout)
    is_given = at.is_filled & ~holds(is_mark, cells.score)
    is_named = passes.copy()
    for role, found in labels.items():
        if layout.labels[role]:
            lacks = names[role] == ""
            findings += _unnamed(table, at, found, lacks & is_given & passes, role)
            is_named &= ~lacks
    is_kept = is_named & at.is_filled if layout.is_crossed else is_named
    if not layout.is_crossed:
        labelled = passes & ((cells.reviewer_name != "") | (cells.submission_name != ""))
        is_in_scored_row = np.isin(at.row, at.row[is_kept | is_given])
        findings.append(Skipped("without a score", _count(at.row[labelled & ~is_in_scored_row])))

    listed, conflicts = cells.only(passes), _declared_conflicts(at, layout, cells, passes)
    raw = RawReviews(
        cells.only(is_kept),
        table.context,
        people=list(map(Person, _roster(listed.reviewer_name)))
        if layout.is_crossed
        else [who for who, _ in conflicts],
        conflicts=conflicts,
        submissions=_roster(listed.submission_name),
        descriptions=[
            _description(at, line, np.where(passes, cells.submission_name, ""))
            for line in layout.describing
        ],
        has_blanks=at.is_filled.sum() < _count(at.row) * _count(at.column),
    )
    return raw, findings


def label_positions(table: LocatedTable, window: Area) -> Iterator[tuple[str, Iterable[Position]]]:
    """Give where the scores in this part of the sheet stand, and where each kind of label does."""
    layout = table.layout
    clipped = tuple(
        (top, left, min(bottom, window[2]), min(right, window[3]))
        for top, left, bottom, right in layout.scores
    )
    at = replace(_positions(table.sheet, replace(layout, scores=clipped)), areas=layout.scores)
    details = [*layout.beside.values(), *(line.at for line in layout.describing)]
    details += [column_label(column.number, 1) for column in layout.comments]
    for use, where in [*(("detail", each) for each in details), *layout.labels.items()]:
        for found in (look_up(at, part, True) for part in where if not isinstance(part, str)):
            yield use, zip(found.row.tolist(), found.column.tolist(), strict=True)
    yield "score", zip(at.row.tolist(), at.column.tolist(), strict=True)


def _positions(sheet: Sheet, layout: Layout) -> Positions:
    """Every cell of a list. Of a grid only the filled ones, and the edges, to name empty lines."""
    keys, indices = [], []
    for index, (top, left, bottom, right) in enumerate(layout.scores):
        rows = np.array(sheet.row_numbers(top, bottom), dtype=np.int64)
        if ROW in layout.reviewers + layout.submissions and layout.is_crossed and len(rows):
            rows = np.arange(top, rows[-1] + 1)  # an empty row keeps its number
        columns = np.arange(left, min(right, sheet.width) + 1)
        if layout.is_crossed:
            filled = sheet.rows_in((top, left, bottom, right)).items()
            own = [row * _ROW_LENGTH + column for row, cells in filled for column in cells]
            edges = rows * _ROW_LENGTH + left, (rows[:1, None] * _ROW_LENGTH + columns).ravel()
            keys.append(np.concatenate([np.array(own, dtype=np.int64), *edges]))
        else:
            check_limit(len(rows) * len(columns), 2 * MOST_CELLS, "cells among its scores")
            keys.append((rows[:, None] * _ROW_LENGTH + columns).ravel())
        indices.append(np.full(len(keys[-1]), index))
    distinct, first = np.unique(np.concatenate(keys), return_index=True)
    row, column = (part.astype(np.intp) for part in np.divmod(distinct, _ROW_LENGTH))
    is_filled = np.not_equal(cells_at(sheet, row, column), None)  # type: ignore[call-overload]
    return Positions(sheet, layout.scores, np.concatenate(indices)[first], row, column, is_filled)


def _labels(table: LocatedTable, at: Positions, role: str) -> Labels:
    """Each score's label of one role, with the part of it that is the name."""
    names = table.names.get(role, {})
    parts = [
        _by_keyword(table, at, part, role)
        if isinstance(part, str)
        else look_up(at, part, not table.has_every_label)
        for part in table.layout.labels[role]
    ]
    if not parts:
        return Labels(np.full(len(at.row), None), at.row, at.column)
    if names:
        parts = [p._replace(cells=mapped(lambda c: names.get(label(c), c), p.cells)) for p in parts]
    return _joined(parts)


def _beside(at: Positions, where: Label) -> Labels:
    sheet_name = Labels(objects(repeat(at.sheet.name, len(at.row))), at.row, at.column)
    return _joined([sheet_name if isinstance(part, str) else look_up(at, part) for part in where])


def _joined(parts: list[Labels]) -> Labels:
    if len(parts) == 1:
        return parts[0]
    texts = zip(*(mapped(label, part.cells) for part in parts), strict=True)
    whole = (next(filter(is_error, row), " ".join(filter(None, row))) for row in texts)
    return parts[0]._replace(cells=objects(text or None for text in whole))


def _by_keyword(table: LocatedTable, at: Positions, keyword: str, role: str) -> Labels:
    sheet, layout = table.sheet, table.layout
    if keyword in (SHEET, FILE):
        stem = os.path.splitext(os.path.basename(sheet.file_name))[0]
        name = (sheet.name or stem if keyword == SHEET else stem or sheet.name) or "the table"
        return Labels(objects(repeat(name, len(at.row))), at.row, at.column)
    if keyword == NONE and not layout.criteria:
        names = map(address, at.row.tolist(), at.column.tolist())
    else:
        # Where a review is several cells, `none` gives one reviewer to all of them.
        by_column = keyword == COLUMN or keyword == NONE and runs_down(layout.criteria)
        position = np.unique(at.column if by_column else at.row, return_inverse=True)[1] + 1
        names = map((role[0].upper() + "{}").format, position.tolist())
    return Labels(objects(table.line_prefix + name for name in names), at.row, at.column)


def _name(cell: Cell) -> str:
    return "" if is_error(cell) else label(cell)


def _score_cells(
    table: LocatedTable,
    at: Positions,
    labels: dict[str, Labels],
    names: dict[str, Objects],
    beside: dict[str, Labels],
) -> ScoreCells:
    size = len(at.row)
    blank, zeros = np.full(size, None), np.zeros(size, np.intp)
    struck = [_is_struck(at.sheet, found.row, found.column) for found in labels.values()]
    struck.append(_is_struck(at.sheet, at.row, at.column))
    others = [beside[field].cells if field in beside else blank for field in _BESIDE]
    reviewer_key, confidence, version, time, slot, weight, most_points = others
    return ScoreCells(
        objects(repeat(at.sheet, size)),
        at.row,
        at.column,
        cells_at(at.sheet, at.row, at.column),
        names[REVIEWER],
        names[SUBMISSION],
        np.where(names[CRITERION] == table.overall, "", names[CRITERION]),
        is_struck=np.any(struck, axis=0),
        confidence_column=beside["confidence"].column if "confidence" in beside else zeros,
        reviewer_key=mapped(label, reviewer_key),
        confidence=confidence,
        version=version,
        time=time,
        slot=slot,
        weight=weight,
        most_points=most_points,
        comment=comments_beside(at.sheet, at.row, at.column, table.layout.comments),
        reviewer=zeros,
        submission=zeros,
        value=np.full(size, np.nan),
    )


def _is_struck(sheet: Sheet, rows: Ints, columns: Ints) -> Bools:
    if not sheet.struck:
        return np.zeros(len(rows), dtype=bool)
    struck = [row * _ROW_LENGTH + column for row, column in sheet.struck]
    return np.isin(rows.astype(np.int64) * _ROW_LENGTH + columns, struck)


def _declared_conflicts(
    at: Positions, layout: Layout, cells: ScoreCells, passes: Bools
) -> list[tuple[Person, str]]:
    """Find who has a row that was kept out for its conflict, and no other for that submission."""
    tests = tuple(
        test
        for test in layout.where
        if not test.must_equal and (matches(CONFLICTS, test.heading) or is_conflict(test.value))
    )
    if not tests:
        return []
    flagged, kept = (
        set(zip(map(Person, own.reviewer_name, own.reviewer_key), own.submission_name, strict=True))
        for own in (cells.only(~_passing(at, replace(layout, where=tests))[0]), cells.only(passes))
    )
    return sorted((who, what) for who, what in flagged - kept if who.name and what)


def _passing(at: Positions, layout: Layout) -> tuple[Bools, list[Finding]]:
    """Which cells are in rows that pass every test of `where`."""
    passes, findings = np.ones(len(at.row), dtype=bool), list[Finding]()
    for test in layout.where:
        cells = objects(map(at.sheet.label_cell, at.row.tolist(), repeat(test.column)))
        fails = passes & ~holds(test.passes, cells)
        reason = f"where '{test.heading}' is {'not ' * test.must_equal}'{test.value}'"
        lost = fails & at.is_filled
        findings.append(
            Skipped(reason, int(lost.sum()) if layout.is_crossed else _count(at.row[lost]))
        )
        passes &= ~fails
    return passes, findings


def _count(lines: Ints) -> int:
    """Count the different rows, or columns, among these."""
    return int(np.count_nonzero(np.bincount(lines)))


def _unnamed(
    table: LocatedTable, at: Positions, labels: Labels, lacks: Bools, role: str
) -> Iterator[BadCells]:
    """A score is never dropped for want of a label."""
    places = zip(labels.row[lacks].tolist(), labels.column[lacks].tolist(), strict=True)
    scores = zip(at.row[lacks].tolist(), at.column[lacks].tolist(), strict=True)
    blanks, errors = {}, {}
    for place, cell, score in zip(places, labels.cells[lacks], scores, strict=True):
        if is_error(cell):
            errors[place] = Message("holds {cell} instead of a name", cell=described(cell))
            mend = Message("{remedy}.", remedy=remedy(cell))
        elif place not in blanks:
            complaint = "names no {role} for the score in {score}"
            blanks[place] = Message(complaint, role=role, score=at.sheet.place(*score))
    if blanks:
        advice = Message(
            "Fill in each name."
            if table.has_every_label
            else "Fill in each name or, if those are no scores, {fix} with the ones that are.",
            fix=Fix("scores_at"),
        )
        fault = _bad_labels(at.sheet, "unnamed_score", blanks, advice)
        are_headings = (labels.column == at.column)[lacks].all()
        letters = [column_letters(column) for _, column in blanks]
        offer = Offer(
            Message("column {letters} holds no scores", letters=letters), {"ignore": letters}
        )
        yield fault._replace(offers=[offer] if are_headings else [])
    if errors:
        yield _bad_labels(at.sheet, "not_a_name", errors, mend)


def _bad_labels(
    sheet: Sheet, code: str, complaints: dict[tuple[int, int], Message], advice: Message
) -> BadCells:
    first = [(sheet.place(*at), complaints[at]) for at in list(complaints)[:MOST_CELLS_NAMED]]
    return BadCells(code, first, len(complaints), advice)


def _roster(names: Objects) -> list[str]:
    return [name for name in dict.fromkeys(names.tolist()) if name]


def _description(at: Positions, line: Describing, submissions: Objects) -> Description:
    """Each different thing that the line says of a submission, once. A blank cost has a place."""
    found = _beside(at, line.at)
    said = list(zip(submissions.tolist(), found.cells.tolist(), strict=True))
    first_index = dict(zip(reversed(said), reversed(range(len(said))), strict=True))
    facts = [
        Fact(name, cell, at.sheet, int(found.row[index]), int(found.column[index]))
        for index in sorted(first_index.values())
        for name, cell in [said[index]]
        if name and (cell is not None or line.role == "cost")
    ]
    return Description(line.role, line.heading, facts)
