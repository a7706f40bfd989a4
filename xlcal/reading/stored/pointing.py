"""What the chair has pointed at: by options, by defined names, or in an earlier run.

    xlcal_scores_at, xlcal_reviewers_at, xlcal_submissions_at, xlcal_criteria_at

An option beats a name, and a name beats what a result remembers.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, cast

from xlcal.messages import Message, Option
from xlcal.notices import InputError, Notice, warning
from xlcal.reading.findings import Doubt, Offer
from xlcal.reading.layout import (
    POINTING_OPTIONS,
    Areas,
    Stated,
    areas_of,
    runs,
    sheets_named_in,
    stated_on,
)
from xlcal.reading.raw import LocatedTable
from xlcal.reading.receipt import Pointed
from xlcal.reading.vocabulary.headings import STATISTIC, matches, plain
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.cells import OPEN_END, Area, Book, Sheet, column_letters
from xlcal.sheets.values import label, number

# The other options that say where the same cells are, and so also beat a name.
_SHORTHAND = {
    "scores_at": ("range", "score_column"),
    "reviewers_at": ("range", "reviewer_column", "reviewers_in", "each_sheet"),
    "submissions_at": ("range", "submission_column", "reviewers_in"),
    "criteria_at": ("range", "criterion_column", "score_column"),
}
_SEARCHED_ROWS = 40


def pointed_texts(book: Book, given: Settings) -> dict[str, str]:
    """By option."""
    names = {folded(name): reference for name, reference in book.names.items()}
    texts = {}
    for option in POINTING_OPTIONS:
        reference = names.get(name := f"xlcal_{option}", "").removeprefix("=").strip('"')
        sheets = set(map(folded, sheets_named_in(reference)))
        is_elsewhere = given.sheet and sheets and folded(given.sheet) not in sheets
        if getattr(given, option):
            texts[option] = getattr(given, option)
        elif reference and not is_elsewhere and not _is_overruled(option, given):
            if "#REF!" in reference:
                raise InputError(
                    "The cells named {name} have been deleted. Define that name again, or delete "
                    "it, or give {option}.",
                    code="broken_name",
                    name=name,
                    option=Option(option),
                )
            texts[option] = reference
    return texts


def past_the_name(sheet: Sheet, stated: Stated) -> Iterator[Notice]:
    """A defined name does not grow when a late entry is typed under its cells."""
    for _, left, bottom, right in sorted(stated.scores, key=lambda area: area[2])[-1:]:
        below = sheet.rows_in((bottom + 1, left, min(bottom + 1, _last_row(sheet)), right))
        for row, cells in below.items():
            if any(number(cell) is not None for cell in cells.values()):
                yield warning(
                    "{place:^} has figures just below the cells named xlcal_scores_at, and was "
                    "not read. If they are scores, extend the names over that row.",
                    code="outside_range",
                    place=sheet.row_place(row),
                )


def with_headings_for_letters(settings: Settings, headings: Mapping[int, str]) -> Settings:
    """An option is stored by heading, since in the next export a letter may be another column."""
    counts = Counter(map(plain, headings.values()))
    by_letter = {
        column_letters(column): heading
        for column, heading in headings.items()
        if counts[plain(heading)] == 1 and plain(heading) and "=" not in heading
    }

    def spelt_out(name: str) -> str:
        return name if plain(name) in counts else by_letter.get(name, name)

    columns = {
        option: spelt_out(name)
        for option, name in vars(settings).items()
        if option.endswith("_column") and name
    }
    tests = (re.split(r"\s*(!?=)", test, maxsplit=1) for test in settings.where)
    return replace(
        settings,
        where=tuple(
            spelt_out(name.upper() if len(name) == 1 else name) + "".join(rest)
            for name, *rest in tests
        ),
        criteria=tuple((spelt_out(name), weight) for name, weight in settings.criteria),
        **cast(dict[str, Any], columns),
    )


def _is_overruled(option: str, given: Settings) -> bool:
    return any(getattr(given, other) for other in _SHORTHAND[option])


def to_remember(
    sheet: Sheet, stated: Stated, is_for_all: bool, tables: Sequence[LocatedTable]
) -> Iterator[Pointed]:
    """Give what was stated of this sheet, if a table on it was read."""
    tops = [
        area[0]
        for table in tables
        if table.sheet.title == sheet.title
        for area in table.layout.scores
    ]
    if stated and tops:
        above = sheet.row_numbers(1, min(tops) - 1)[-3:]
        row = max(reversed(above), key=lambda number: len(sheet.rows[number]), default=0)
        headings = [(column, label(cell)) for column, cell in sheet.rows.get(row, {}).items()]
        yield Pointed(
            None if is_for_all else sheet.name, stated.texts(), row, _last_row(sheet), headings
        )


def remembered_texts(
    sheet: Sheet, earlier: Sequence[Pointed], given: Settings
) -> tuple[dict[str, str], list[Doubt]] | None:
    """Find an earlier layout on this sheet by its headings, which may have moved."""
    for pointed in earlier:
        texts = {key: text for key, text in pointed.texts.items() if not _is_overruled(key, given)}
        stated = stated_on("", texts) or Stated()
        row, columns = _find_headings(sheet, pointed)
        areas = [*stated.scores, *(area for at in stated.labels.values() for area in areas_of(at))]
        known = dict(pointed.headings)
        is_lost = any(
            left in known and left not in columns for _, left, _, right in areas if left == right
        )
        if not is_lost and 2 * len(columns) >= len(known):
            move = _Move(pointed, row, columns, sheet)
            if not move.areas(stated.scores) and stated.scores:
                continue
            return move.stated(stated).texts(), list(_doubts(sheet, stated, move))
    return None


def _last_row(sheet: Sheet) -> int:
    """Not counting rows such as Average at the foot."""
    rows = reversed(sheet.rows.items())
    return next((n for n, cells in rows if not matches(STATISTIC, cells[min(cells)])), 1)


def _find_headings(sheet: Sheet, pointed: Pointed) -> tuple[int, dict[int, int]]:
    """Give the row that has the most of them, and each one's column there by its earlier one."""

    def found_in(row: int) -> dict[int, int]:
        waiting = [(column, plain(cell)) for column, cell in sheet.rows[row].items()]
        columns = {}
        for earlier, heading in pointed.headings:
            if match := next((each for each in waiting if each[1] == plain(heading)), None):
                waiting.remove(match)
                columns[earlier] = match[0]
        return columns

    found = {row: found_in(row) for row in islice(sheet.rows, _SEARCHED_ROWS)}
    row = max(found, key=lambda row: len(found[row]))
    return (row, found[row]) if found[row] else (pointed.heading_row, {})


class _Move:
    """From positions on the earlier sheet to those on this one."""

    def __init__(
        self, pointed: Pointed, row: int, columns: Mapping[int, int], sheet: Sheet
    ) -> None:
        self.pointed, self.row, self.columns = pointed, row, columns
        self.shift = row - pointed.heading_row
        last_row = _last_row(sheet)
        self.growth = last_row - pointed.last_row - self.shift
        self.end = OPEN_END if last_row == max(sheet.rows) else last_row

    def stated(self, earlier: Stated, grows: bool = False, gained: Sequence[int] = ()) -> Stated:
        scores = self.areas(earlier.scores, grows, splits=True)
        scores += tuple((scores[0][0], column, scores[0][2], column) for column in gained)
        widest = [*(area[1] for area in scores), *(area[3] for area in scores)]
        labels = {
            role: tuple(
                part if isinstance(part, str) else self._label(part, grows, widest) for part in at
            )
            for role, at in earlier.labels.items()
        }
        return Stated(scores, labels)

    def areas(self, earlier: Areas, grows: bool = False, splits: bool = False) -> Areas:
        """With `splits`, a column that has come between two of an area's is left out of it."""
        known, found = dict(self.pointed.headings), list[Area]()
        for top, left, bottom, right in earlier:
            inside = range(left, min(right, max(known, default=right)) + 1) or [left]
            columns = [self._column(n) for n in inside if n in self.columns or n not in known]
            spans = runs(columns) if splits else [(min(columns), max(columns))] if columns else []
            is_last = bottom >= self.pointed.last_row and (
                top < bottom or top > self.pointed.heading_row
            )
            end = (
                self.end
                if is_last
                else bottom + self.shift + self.growth * (grows and top < bottom)
            )
            found += [(max(top + self.shift, 1), first, max(end, 1), last) for first, last in spans]
        return tuple(found)

    def _label(self, earlier: Areas, grows: bool, scores: list[int]) -> Areas:
        areas = self.areas(earlier, grows)
        if (
            len(areas) == 1 and scores and earlier[0][1] < earlier[0][3]
        ):  # a row, over all the scores
            return (
                (areas[0][0], min(areas[0][1], *scores), areas[0][2], max(areas[0][3], *scores)),
            )
        return areas

    def _column(self, earlier: int) -> int:
        """One with no heading moves with the nearest that has one."""
        nearest = min(self.columns, key=lambda column: abs(column - earlier), default=0)
        return max(earlier + self.columns.get(nearest, 0) - nearest, 1)


def _doubts(sheet: Sheet, earlier: Stated, move: _Move) -> Iterator[Doubt]:
    """Ask about what the sheet has gained, where that may be more scores."""
    scores = move.areas(earlier.scores, splits=True)
    body = sheet.rows_in((move.row + 1, 1, OPEN_END, sheet.width)).values()
    new = {
        n: label(cell)
        for n, cell in sheet.rows.get(move.row, {}).items()
        if n not in move.columns.values()
    }
    is_several = len({area[1:4:2] for area in scores}) > 1 or any(
        area[1] < area[3] for area in scores
    )
    near = [n for n in new if is_several and n >= min(area[1] for area in scores) - 1]
    gained = [n for n in near if any(number(row.get(n)) is not None for row in body)]
    has_grown = bool(move.growth) and any(area[2] != move.end for area in scores)
    if not (gained or has_grown):
        return
    changes = [Message("the column {name!r}", name=new[n]) for n in gained]
    question = warning(
        "Since you pointed at its scores, {name} has {changes}.",
        code="layout_changed",
        name=sheet.title or "the table",
        changes=[Message("gained {columns}", columns=changes)] * bool(gained)
        + [Message("another number of rows")] * has_grown,
    )
    ways = [(True, gained), *[(True, [])] * bool(gained and has_grown), (False, [])]
    offers = [
        Offer(Message("the scores are in {cells}", cells=texts["scores_at"]), texts)
        for texts in (move.stated(earlier, grows, more).texts() for grows, more in ways)
    ]
    yield Doubt(question, offers, is_of_layout=True)
