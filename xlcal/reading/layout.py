"""Where a table's scores and their labels are: positions, and never cells.

        A       B     C
    1   Team    Ann   Bob        scores       B2:C
    2   Atlas   5     4          reviewers    B1:C1
    3   Brook   2     3          submissions  A2:A

A chair states a layout in this notation, detection fills in what they leave out, and the JSON
gives it back in the same notation.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from xlcal.messages import Option
from xlcal.notices import InputError
from xlcal.scale import folded
from xlcal.sheets.cells import OPEN_END, Area, Cell, address, column_letters, parse_reference
from xlcal.sheets.values import label, number

Areas = tuple[Area, ...]
# Where the names of one kind stand. Each part is areas or a keyword, and several are joined.
Label = tuple[Areas | str, ...]

SHEET, FILE, ROW, COLUMN, NONE = "sheet", "file", "row", "column", "none"
REVIEWER, SUBMISSION, CRITERION = "reviewer", "submission", "criterion"
LABEL_OPTIONS = {REVIEWER: "reviewers_at", SUBMISSION: "submissions_at", CRITERION: "criteria_at"}
POINTING_OPTIONS = ("scores_at", *LABEL_OPTIONS.values())
_QUOTED = r"'(?:[^']|'')*'"
_SHEET_NAME = r"'((?:[^']|'')+)'!|([^,;!'+=\s][^,;!'+]*)!"


class RowTest(NamedTuple):
    """One condition of the option `where`."""

    column: int
    heading: str  # or its letter, where no heading tells it from the others
    value: str
    must_equal: bool

    def passes(self, cell: Cell) -> bool:
        is_same_number = number(cell) is not None and number(cell) == number(self.value)
        return (is_same_number or folded(label(cell)) == folded(self.value)) == self.must_equal

    def __str__(self) -> str:
        return f"{self.heading}{'=' if self.must_equal else '!='}{self.value}"


class Describing(NamedTuple):
    """A line that says something of each submission."""

    role: str  # title, track, cost, status, decision or detail
    heading: str
    at: Label


class CommentColumn(NamedTuple):
    """A column of what reviewers wrote about the scores in its rows."""

    number: int
    heading: str
    for_authors: bool = False
    private_from: str = ""  # a pattern for where a text stops being for them
    score_columns: tuple[int, ...] = ()  # its review's, where a row holds several reviews


@dataclass(frozen=True)
class Layout:
    scores: Areas
    reviewers: Label
    submissions: Label
    criteria: Label = ()
    where: tuple[RowTest, ...] = ()
    # What else belongs to each score, by the name of its field in `ScoreCells`.
    beside: Mapping[str, Label] = field(default_factory=dict)
    describing: tuple[Describing, ...] = ()
    comments: tuple[CommentColumn, ...] = ()

    @property
    def labels(self) -> dict[str, Label]:
        return {REVIEWER: self.reviewers, SUBMISSION: self.submissions, CRITERION: self.criteria}

    @property
    def is_crossed(self) -> bool:
        """Whether reviewers run one way and submissions the other, so that a blank is no review."""
        one, other = self.reviewers, self.submissions
        return runs_down(one) and runs_across(other) or runs_across(one) and runs_down(other)

    def keywords(self) -> dict[str, object]:
        """As `rank_file` takes it."""
        where = {"where": list(map(str, self.where))} if self.where else {}
        return {**Stated(self.scores, self.labels).texts(), **where}


@dataclass(frozen=True)
class Stated:
    """The part of a layout that the chair has pointed at, and that detection must leave alone."""

    scores: Areas = ()
    labels: Mapping[str, Label] = field(default_factory=dict)  # by role
    comments: tuple[CommentColumn, ...] = ()  # a template's, which lie outside its table

    def __bool__(self) -> bool:
        return bool(self.scores or self.labels)

    def texts(self) -> dict[str, str]:
        """By option."""
        labels = {LABEL_OPTIONS[role]: label_text(at) for role, at in self.labels.items() if at}
        return ({"scores_at": areas_text(self.scores)} if self.scores else {}) | labels


def areas_of(at: Label) -> list[Area]:
    return [area for part in at if not isinstance(part, str) for area in part]


def runs_down(at: Label) -> bool:
    """Whether it gives each row its own name."""
    return ROW in at or any(top < end and left == right for top, left, end, right in areas_of(at))


def runs_across(at: Label) -> bool:
    """Whether it gives each column its own name."""
    return COLUMN in at or any(
        top == end and left < right for top, left, end, right in areas_of(at)
    )


def column_label(column: int, top: int, bottom: int = OPEN_END) -> Label:
    return (((top, column, bottom, column),),)


def row_label(row: int, left: int, right: int) -> Label:
    return (((row, left, row, right),),)


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """Give the first and last of each unbroken run: 2, 3, 4, 7 gives (2, 4) and (7, 7)."""
    found: list[tuple[int, int]] = []
    for each in sorted(numbers):
        is_next = found and found[-1][1] == each - 1
        found.append((found.pop()[0] if is_next else each, each))
    return found


def stated_on(sheet_name: str, texts: Mapping[str, str]) -> Stated | None:
    """Read what was pointed at, by option. None if any of it is on other sheets alone."""
    labels = {role: _label(texts, option, sheet_name) for role, option in LABEL_OPTIONS.items()}
    scores = _areas(texts.get("scores_at", ""), "scores_at", sheet_name)
    if "scores_at" in texts and not scores or any(not all(at) for at in labels.values()):
        return None
    return Stated(scores, {role: at for role, at in labels.items() if at})


def sheets_named_in(text: str) -> list[str]:
    """Give `My marks` from `'My marks'!B2:D5`."""
    return [plain or quoted.replace("''", "'") for quoted, plain in re.findall(_SHEET_NAME, text)]


def _label(texts: Mapping[str, str], option: str, sheet_name: str) -> Label:
    """Read areas or a keyword, or several of those joined by +."""
    keywords = (SHEET, FILE, ROW, COLUMN, *[NONE] * (option == LABEL_OPTIONS[REVIEWER]))
    return tuple(
        folded(part) if folded(part) in keywords else _areas(part, option, sheet_name)
        for part in re.findall(rf"(?:{_QUOTED}|[^+])+", texts.get(option, ""))
    )


def _areas(text: str, option: str, sheet_name: str) -> Areas:
    """Read `B2:K20`, `B2:K` or several with commas. A sheet's name holds until the next one."""
    areas, own_sheet = [], sheet_name
    for reference in re.findall(rf"(?:{_QUOTED}|[^,;])+", text.removeprefix("=")):
        own_sheet = next(iter(sheets_named_in(reference)), own_sheet)
        try:
            area = parse_reference(reference.rpartition("!")[2])
        except InputError:
            raise InputError(
                "Cannot read {text!r} as cells for {option}. Give a range such as B2:K20, or B2:K "
                "to the last row, or several with commas.",
                code="bad_range",
                text=text,
                option=Option(option),
            ) from None
        if folded(own_sheet) == folded(sheet_name) or not sheet_name:
            areas.append(area)
    return tuple(areas)


def areas_text(areas: Areas) -> str:
    return ",".join(map(_area_text, areas))


def label_text(at: Label) -> str:
    return "+".join(part if isinstance(part, str) else areas_text(part) for part in at)


def _area_text(area: Area) -> str:
    top, left, bottom, right = area
    if (top, left) == (bottom, right):
        return address(top, left)
    return f"{address(top, left)}:{column_letters(right)}{'' if bottom == OPEN_END else bottom}"
