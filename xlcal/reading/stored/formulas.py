"""xlcal's own formulas in a chair's workbook, which declare its table, its scale and more.

    =CALIBRATE_SCORES(B2:F5, 1, 5)     the scores are in B2:F5, reviewers in rows, from 1 to 5

Only the formulas' text is read, so it does not matter whether their results were saved.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple, cast

from xlcal.messages import Fix, Message, Option
from xlcal.notices import InputError, Notice, warning
from xlcal.reading.books.cutting import Scope
from xlcal.reading.layout import CRITERION, REVIEWER, SUBMISSION, Stated
from xlcal.reading.stored.cell_options import accept_option, number_option, scale_option
from xlcal.reading.stored.review_list import list_headings, listed_scores
from xlcal.reading.vocabulary.headings import FIGURE, STATISTIC, matches
from xlcal.scale import folded
from xlcal.settings import Options, settings_from
from xlcal.sheets.cells import (
    OPEN_END,
    UNSAVED,
    Area,
    Book,
    Cell,
    Position,
    Sheet,
    filled_rows,
    parse_reference,
)
from xlcal.sheets.limits import MOST_CELLS, check_limit
from xlcal.sheets.values import label, number

_LAYOUT = ("worst", "best", "reviewers_in_columns")
_RATE = ("scores", "beta", *_LAYOUT, "theta", "sigma", "rounds", "stretch")
_ROLES = {"reviewers": REVIEWER, "submissions": SUBMISSION, "criteria": CRITERION}
# `scores` is a range of scores alone, `reviews` a table with its headings, and `listed` scores
# whose names the other arguments give.
PARAMETERS = {
    "CALIBRATE_SCORES": ("scores", *_LAYOUT, "mode"),
    "COMBINED_SCORES": ("scores", *_LAYOUT),
    "RATE_SCORES": _RATE,
    "RATE_WEIGHTS": _RATE,
    "REVIEW_RANKING": ("reviews", "accept", *_LAYOUT, "method", "beta"),
    "REVIEWER_REPORT": ("reviews", *_LAYOUT, "beta"),
    "REVIEW_CHECK": ("reviews", *_LAYOUT, "beta"),
    "REVIEW_LIST": ("listed", *_ROLES),
}
_CALL = re.compile(rf"(?<![A-Z0-9])({'|'.join(PARAMETERS)})\(", re.IGNORECASE)  # after any prefix
_TOKEN = re.compile(r""""(?:[^"]|"")*"|'(?:[^']|'')*'|.""", re.DOTALL)
_KEEPING_BLANKS = re.compile(r'IF\((.+?) ?= ?"", ?"", ?\1\)', re.IGNORECASE)
_REFERENCE = re.compile(
    r"(?:(.+)!)?(\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3})"
)
_LEFT_OUT = ("", '""')
_NOT_PLAIN = Message("in a way that xlcal cannot follow")
_NOT_FIRST = Message("otherwise than an earlier one, which was followed")


class Range(NamedTuple):
    sheet: str
    area: Area
    has_headings: bool = False

    def holds(self, other: "Range") -> bool:
        top, left, bottom, right = self.area
        is_within = top <= other.area[0] <= other.area[2] <= bottom
        return (
            self.sheet == other.sheet
            and is_within
            and left <= other.area[1] <= other.area[3] <= right
        )


@dataclass
class Declaration:
    book: Book  # without what the formulas put out
    scopes: list[Scope] = field(default_factory=list)
    options: Options = field(default_factory=lambda: Options())
    notices: list[Notice] = field(default_factory=list)
    beyond: list[Notice] = field(default_factory=list)  # of scores that the ranges just miss


class _NotPlain(Exception):
    """An argument that only a spreadsheet can work out."""


def read_formulas(book: Book, given: Options) -> Declaration | None:
    """None for a workbook without any. What the chair has `given` is not looked for."""
    calls = [(sheet, *call) for sheet in book.sheets for call in _calls(sheet)]
    if not calls:
        return None
    found = Declaration(replace(book, sheets=list(map(_without_results, book.sheets))))
    ranges, lists = [], dict[tuple[Range | Cell, ...], Scope]()
    unfollowed = None
    for sheet, position, arguments in calls:
        text = arguments.get("scores") or arguments.get("reviews", "")
        if where := _range(book, sheet, text):
            ranges.append(where._replace(has_headings="reviews" in arguments))
        if "listed" in arguments:
            try:
                parts = tuple(
                    _part(book, sheet, text) for text in arguments.values() if text not in _LEFT_OUT
                )
                lists[parts] = _list_scope(found.book, parts)
            except (_NotPlain, InputError):
                unfollowed = sheet.place(*position)
        _add_options(found, book, sheet, position, arguments, given)
    if unfollowed:  # the other lists alone would be only a part of the reviews
        lists, ranges = {}, []
    if not (ranges or lists or given.get("range")):
        place = unfollowed or calls[0][0].place(*calls[0][1])
        found.notices.append(_not_followed(place, "range", _NOT_PLAIN))
    listed = [cast(Range, parts[0]) for parts in lists]
    ranges = [
        r
        for r in dict.fromkeys(ranges)
        if not any(o.area != r.area and o.holds(r) for o in ranges)
        and not any(o.holds(r) or r.holds(o) for o in listed)
    ]
    found.scopes = list(lists.values())
    for sheet in found.book.sheets:
        own = [where for where in ranges if where.sheet == sheet.name]
        found.scopes += [
            Scope(sheet, area) if has_headings else Scope(sheet, stated=Stated((area,)))
            for _, area, has_headings in own
            if sheet.rows_in(area)
        ]
        if any(not where.has_headings for where in own):
            found.options.setdefault("reviewers_in", "rows")
        own += [where for where in listed if where.sheet == sheet.name]
        found.beyond += [notice for where in own for notice in _scores_beyond(sheet, where, own)]
    return found


def _part(book: Book, sheet: Sheet, text: str) -> Range | Cell:
    return _range(book, sheet, text) or _one(_values(book, sheet, text))


def _list_scope(book: Book, parts: tuple[Range | Cell, ...]) -> Scope:
    """A REVIEW_LIST as a layout or, if its names are not in line with its scores, as its list."""
    scores, *labels = parts or [None]
    if not isinstance(scores, Range) or len(labels) < 2:
        raise _NotPlain
    sheets = {sheet.name: sheet for sheet in book.sheets}
    sheet = sheets[scores.sheet]
    areas = [each.area for each in labels if isinstance(each, Range) and _in_line(each, scores)]
    if len(areas) == len(labels):
        by_role = {role: ((area,),) for role, area in zip(_ROLES.values(), areas, strict=False)}
        return Scope(sheet, stated=Stated((scores.area,), by_role))

    def rows(part: Range | Cell) -> list[list[Cell]]:
        if not isinstance(part, Range):
            return [[part]]
        (top, left, bottom, right), cells = part.area, sheets[part.sheet].rows
        bottom = max(sheet.rows, default=1) if bottom == OPEN_END else bottom
        check_limit((bottom - top + 1) * (right - left + 1), MOST_CELLS, "cells in a range")
        columns = range(left, right + 1)
        return [list(map(cells.get(row, {}).get, columns)) for row in range(top, bottom + 1)]

    by_argument = dict(zip(_ROLES, map(rows, labels), strict=False))
    listed = listed_scores(rows(scores), by_argument)
    top, left = scores.area[:2]
    origins = {n: (top + at[0] - 1, left + at[1] - 1) for n, (at, _) in enumerate(listed, 2)}
    return Scope(
        Sheet(
            sheet.name,
            filled_rows([list_headings(by_argument), *(row for _, row in listed)]),
            struck=frozenset((n, len(parts)) for n, at in origins.items() if at in sheet.struck),
            file_name=sheet.file_name,
            is_among_files=sheet.is_among_files,
            copied_from={n: sheet.place(*at) for n, at in origins.items()},
        )
    )


def _in_line(labels: Range, scores: Range) -> bool:
    """Whether a layout pairs these labels with the scores as the formula does."""
    (top, left, bottom, right), own = labels.area, scores.area
    has_same_shape = (bottom - top, right - left) == (own[2] - own[0], own[3] - own[1])
    return labels.sheet == scores.sheet and (
        (top == bottom or (top, bottom) == own[::2])
        and (left == right or (left, right) == own[1::2])
        or has_same_shape
        and top < bottom
        and left < right
    )


def _calls(sheet: Sheet) -> Iterator[tuple[Position, dict[str, str]]]:
    for position, formula in sheet.formulas.items():
        for call in _CALL.finditer(formula.text) if formula.shift == (0, 0) else ():
            arguments = _arguments(formula.text[call.end() :])
            yield position, dict(zip(PARAMETERS[call[1].upper()], arguments, strict=False))


def _arguments(text: str) -> list[str]:
    """Split at the commas of this call, up to its closing bracket."""
    arguments, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in "({[") - (token in ")}]")
        if depth < 0:
            break
        if token == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += token
    return [argument.strip() for argument in arguments]


def _range(book: Book, sheet: Sheet, text: str) -> Range | None:
    if wrapped := _KEEPING_BLANKS.fullmatch(text):
        text = wrapped[1]
    names = {folded(name): reference for name, reference in book.names.items()}
    match = _REFERENCE.fullmatch(names.get(folded(text), text))
    if match is None:
        return None
    wanted = folded((match[1] or sheet.name).strip("'").replace("''", "'"))
    found = (other.name for other in book.sheets if folded(other.name) == wanted)
    return next((Range(name, parse_reference(match[2])) for name in found), None)


def _values(book: Book, sheet: Sheet, text: str) -> list[Cell]:
    """An argument's cells that are not blank."""
    if where := _range(book, sheet, text):
        source = next(other for other in book.sheets if other.name == where.sheet)
        cells = [cell for row in source.rows_in(where.area).values() for cell in row.values()]
        if UNSAVED in cells:
            raise _NotPlain
        return cells
    text = {folded(name): value for name, value in book.names.items()}.get(folded(text), text)
    parts = _arguments(re.sub(r'";"', '","', text[1:])) if text.startswith("{") else [text]
    return [_constant(part) for part in parts if part not in _LEFT_OUT]


def _constant(text: str) -> Cell:
    if re.fullmatch(r'"(?:[^"]|"")*"', text):
        return text[1:-1].replace('""', '"')
    if match := re.fullmatch(r"(TRUE|FALSE)(?:\(\))?", text, re.IGNORECASE):
        return match[1].upper() == "TRUE"
    if match := re.fullmatch(r"([-+]?\d*\.?\d+)(%?)", text):
        return float(match[1]) / (100 if match[2] else 1)
    raise _NotPlain


def _add_options(
    found: Declaration,
    book: Book,
    sheet: Sheet,
    position: Position,
    arguments: dict[str, str],
    given: Options,
) -> None:
    place = sheet.place(*position)
    options = cast(dict[str, Any], found.options)
    for option, (parameters, parse) in _OPTIONS.items():
        if given.get(option) is not None:
            continue
        try:
            value = parse(*(_values(book, sheet, arguments.get(name, "")) for name in parameters))
            settings_from(cast(Options, {option: value}))
        except (_NotPlain, InputError):
            found.notices.append(_not_followed(place, option, _NOT_PLAIN))
            continue
        if value is not None and options.setdefault(option, value) != value:
            found.notices.append(_not_followed(place, option, _NOT_FIRST))


def _not_followed(place: str, option: str, how: Message) -> Notice:
    return warning(
        "The formula in {place} sets {option} {how}. To match that formula, {fix}.",
        code="formula_argument",
        place=place,
        option=Option(option),
        how=how,
        fix=Fix(option),
    )


def _one(cells: list[Cell]) -> Cell:
    if len(cells) > 1:
        raise _NotPlain
    return cells[0] if cells else None


def _word(cells: list[Cell]) -> str | None:
    return label(_one(cells)).lower() or None


def _switch(cells: list[Cell]) -> bool | None:
    return _word(cells) in ("true", "1") if cells else None


def _side(cells: list[Cell]) -> str | None:
    return ("columns" if _switch(cells) else "rows") if cells else None


def _number(cells: list[Cell]) -> object:
    return number_option("", _one(cells))


# Each option, with the parameters that set it and how their cells are read.
_OPTIONS: dict[str, tuple[tuple[str, ...], Any]] = {
    "scale": (("worst", "best"), lambda worst, best: scale_option(worst, _one(best))),
    "reviewers_in": (("reviewers_in_columns",), _side),
    "accept": (("accept",), lambda cells: accept_option(_one(cells))),
    "method": (("method",), _word),
    "qp_mode": (("mode",), _word),
    "stretch": (("stretch",), _switch),
    **{name: ((name,), _number) for name in ("beta", "theta", "sigma", "rounds")},
}


def _scores_beyond(sheet: Sheet, where: Range, ranges: list[Range]) -> Iterator[Notice]:
    """A late review that was typed just past the range is missing from the sheet's results too."""
    top, left, bottom, right = where.area
    below: Area = (bottom + 1, max(1, left - 1), bottom + 1, right)
    beside: Area = (max(1, top - 1), right + 1, bottom, right + 1)
    for area in (below,) if where.has_headings else (below, beside):
        cells = {(row, n): line[n] for row, line in sheet.rows_in(area).items() for n in line}
        typed = [place for place, cell in cells.items() if number(cell) is not None]
        is_summary = any(matches(f"{STATISTIC}|{FIGURE}", cell) for cell in cells.values())
        if not typed or is_summary or any(place in sheet.formulas for place in cells):
            continue
        if not any(other.holds(Range(where.sheet, (*typed[-1], *typed[-1]))) for other in ranges):
            yield warning(
                "{place} is just outside the range that the sheet's formulas read, and was left "
                "out. If it is a score, widen their range, or {fix}.",
                code="outside_formula_range",
                place=sheet.place(*typed[-1]),
                fix=Fix("range"),
            )


def _without_results(sheet: Sheet) -> Sheet:
    """Without the cells that the formulas fill, and the label at the start of such a line."""
    results: set[Position] = set()
    for (row, column), formula in sheet.formulas.items():
        if _CALL.search(formula.text):
            top, left, bottom, right = formula.spill or (row, column, row, column)
            results.update(product(range(top, bottom + 1), range(left, right + 1)))
            if (top == bottom) != (left == right):
                start = (top, left - 1) if top == bottom else (top - 1, left)
                if number(sheet.rows.get(start[0], {}).get(start[1])) is None:
                    results.add(start)
    if not results:
        return sheet
    rows = {
        row: {column: cell for column, cell in cells.items() if (row, column) not in results}
        for row, cells in sheet.rows.items()
    }
    return replace(sheet, rows={row: cells for row, cells in rows.items() if cells})
