"""Sorts a grid's rows or columns: a reviewer or a submission, or a total, a title or a note."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from xlcal.reading.cells import Cell
from xlcal.reading.headings import ID, RATING, REMARK, STATISTIC, TITLE, TRACK, means
from xlcal.reading.values import label, number

_PLACEHOLDER = re.compile(r"(Reviewer|Submission) \d+")
_NO_SCORES = rf"{REMARK}|(?:.* )?confidence|(?:.* )?{ID}|names?"
_SUMMARY = rf"{STATISTIC}|overall(?: {RATING})?|(?:final )?score|n"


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

    def keep_only(self, crossing: set[int]) -> None:
        self.cells = {key: cell for key, cell in self.cells.items() if key in crossing}
        self.scored &= crossing
        self.computed &= crossing


def kind_by_heading(line: Line) -> str | None:
    """What a line is, if its heading says that it is no reviewer and no submission."""
    if means(TITLE, line.heading):
        return "titles"
    if means(TRACK, line.heading):
        return "tracks"
    if means(_SUMMARY, line.heading) and line.name not in ("N", "n", "SD") or _is_count(line):
        return "a summary"
    if (
        means(_NO_SCORES, line.heading)
        and len(line.name.split()) < 4
        or line.name.endswith(":")
        and not line.scored
    ):
        return "no scores"
    return None


def _is_count(line: Line) -> bool:
    """N and SD are also people's initials, and a person's line has gaps or whole scores."""
    return line.name in ("N", "n", "SD") and bool(line.computed)


def kind_by_content(line: Line, lines: Sequence[Line], position: int, scoring: range) -> str | None:
    """`scoring` spans the positions from the first line that holds a score to the last."""
    if not line.cells:
        return "unused" if not line.name or _PLACEHOLDER.fullmatch(line.name) else None
    if line.computed == line.cells.keys() and any(o.scored - o.computed for o in lines):
        return "a summary"
    # Max and Min are also people.
    for pattern, extreme in (("max|highest", max), ("min|lowest", min)):
        if means(pattern, line.heading) and sums_up(line, _without_extremes(lines), extreme):
            return "a summary"
    if line.scored:
        return None
    series = re.sub(r"\d+", "0", line.name)
    beside = lines[max(0, position - 1) : position + 2]
    in_series = "0" in series and sum(re.sub(r"\d+", "0", o.name) == series for o in beside) > 1
    if not line.name or position not in scoring and not in_series:
        return "no scores"
    return None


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
