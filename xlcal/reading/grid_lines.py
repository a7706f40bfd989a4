"""Sorts a grid's rows or columns: a reviewer or a submission, or a total, a title or a note."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from xlcal.reading.cells import Cell
from xlcal.reading.headings import (
    DETAIL,
    ID,
    PERSON,
    PROSE,
    RATING,
    STATISTIC,
    THING,
    TITLE,
    TRACK,
    means,
)
from xlcal.reading.values import is_mark, is_name, label, number

_PLACEHOLDER = re.compile(r"(Reviewer|Submission) \d+")
_HEADED = (
    (TITLE, "titles"),
    (TRACK, "tracks"),
    (rf"{STATISTIC}|overall(?: {RATING})?|(?:final )?score", "a summary"),
    (rf"(?:.* )?confidence|(?:(?:{THING}|{PERSON}) ?)?{ID}|names?", "no scores"),
    (DETAIL, "details"),
)
_FAR_OFF = 200  # empty rows or columns between a grid and a stray cell


@dataclass(eq=False)
class Line:
    """A row or a column. Its cells are keyed by the number of the line that crosses there."""

    number: int
    heading: Cell = None
    cells: dict[int, Cell] = field(default_factory=dict)
    scored: set[int] = field(default_factory=set)
    computed: set[int] = field(default_factory=set)

    @property
    def name(self) -> str:
        return label(self.heading)

    def holds_a_rating(self) -> bool:
        return not all(is_mark(self.cells[key]) for key in self.scored)

    def keep_only(self, crossing: set[int]) -> None:
        self.cells = {key: cell for key, cell in self.cells.items() if key in crossing}
        self.scored &= crossing
        self.computed &= crossing


def kinds_by_heading(lines: Sequence[Line]) -> dict[Line, str]:
    return {line: kind for line in lines if (kind := kind_by_heading(line))}


def kind_by_heading(line: Line) -> str | None:
    """What a line is, if its heading says that it is no reviewer and no submission."""
    for pattern, kind in _HEADED:
        if means(pattern, line.heading) and line.name != "SD":  # more likely initials
            return kind
    # `Text mining` with numbers under it is a submission; `Comments` with a `3 votes` is not.
    is_prose = means(PROSE, line.heading) and (line.cells or len(line.name.split()) == 1)
    numbers = sum(number(cell) is not None for cell in line.cells.values())
    return "no scores" if is_prose and 2 * numbers <= len(line.cells) else None


def kinds_by_distance(lines: Sequence[Line]) -> dict[Line, str]:
    for index in range(max(1, len(lines) - 2), len(lines)):
        if lines[index].number - lines[index - 1].number > _FAR_OFF:
            return {line: "far off" for line in lines[index:] if not line.name and line.cells}
    return {}


def kinds_by_content(lines: Sequence[Line]) -> dict[Line, str]:
    scoring = [position for position, line in enumerate(lines) if line.scored]
    first, last = (scoring[0], scoring[-1]) if scoring else (0, len(lines))
    labelled = any(line.name for line in lines)
    typed = any(line.scored - line.computed for line in lines)
    kinds = {}
    for position, line in enumerate(lines):
        after_gap = position > last and line.number - lines[last].number > position - last
        if not line.cells and (not line.name or _PLACEHOLDER.fullmatch(line.name)):
            kinds[line] = "unused"
        elif line.cells and (
            typed and line.computed == line.cells.keys() or _is_extreme(line, lines)
        ):
            kinds[line] = "a summary"
        elif labelled and not is_name(line.name) and not line.holds_a_rating():
            kinds[line] = "no scores"  # a row of units, a rule, or a note in the margin
        elif not line.scored and not first <= position <= last:
            beside = lines[max(0, position - 1) : position + 2]
            if after_gap or _is_side_text(line, beside, labelled):
                kinds[line] = "no scores"
    return kinds


def _is_side_text(line: Line, beside: Sequence[Line], labelled: bool) -> bool:
    """Text at the table's edge is a note, unless it stands where a mistyped score would."""
    if not labelled:
        return len(line.cells) > 1 or any(len(label(c).split()) > 2 for c in line.cells.values())
    series = [re.sub(r"\d+", "0", other.name) for other in (line, *beside)]
    return bool(line.cells) and not ("0" in series[0] and series.count(series[0]) > 2)


def _is_extreme(line: Line, lines: Sequence[Line]) -> bool:
    """Max and Min are also people, so the figures have to bear it out."""
    return any(
        means(pattern, line.heading) and sums_up(line, _without_extremes(lines), extreme)
        for pattern, extreme in (("max|highest", max), ("min|lowest", min))
    )


def _without_extremes(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if not means("max|highest|min|lowest", line.heading)]


def sums_up(line: Line, others: Sequence[Line], summary: Callable[[list[float]], float]) -> bool:
    """Whether the line is, all along and to two decimals, that summary of the others."""
    crossing = defaultdict(list)
    for other in others:
        for key, cell in other.cells.items():
            if (value := number(cell)) is not None:
                crossing[key].append(value)
    own = {key: number(line.cells.get(key)) for key in crossing}
    return any(len(set(values)) > 1 for values in crossing.values()) and all(
        value is not None and abs(value - summary(crossing[key])) < 0.0051
        for key, value in own.items()
    )


def looks_like_summary(lines: Sequence[Line]) -> bool:
    """Whether the last line, whatever its heading, is the mean or the sum of those before it."""
    return (
        len(lines) > 2
        and len(lines[-1].cells) > 2
        and any(sums_up(lines[-1], lines[:-1], summary) for summary in (fmean, sum))
    )
