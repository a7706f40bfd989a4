"""Reviews as they were found, before any cell is read as a score or checked."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlcal.messages import Message
from xlcal.panel import Comment
from xlcal.reading.findings import MOST_CELLS_NAMED, BadCells, Finding, Offer
from xlcal.reading.layout import Layout
from xlcal.reading.vocabulary.systems import PLAIN, System
from xlcal.reviews import Bools, Floats, Ints
from xlcal.scale import Scale
from xlcal.sheets.cells import Cell, Sheet
from xlcal.sheets.values import described, for_each, label

Objects = NDArray[np.object_]


def objects(items: Iterable[object]) -> Objects:
    return np.fromiter(items, dtype=object)


def mapped(convert: Callable[[Any], object], cells: Objects) -> Objects:
    """Convert each different cell once."""
    return objects(for_each(convert, cells.tolist()))


def holds(test: Callable[[Any], object], cells: Objects) -> Bools:
    return mapped(test, cells).astype(bool)


class Person(NamedTuple):
    name: str
    key: str = ""  # an email or a member number, where the file has one

    @property
    def name_with_key(self) -> str:
        """As namesakes are shown: `Wei Elm (wei@example.org)`."""
        return f"{self.name} ({self.key})"

    @property
    def bare_name(self) -> str:
        return self.name.removesuffix(f" ({self.key})")


@dataclass(frozen=True, eq=False)
class ScoreCells:
    """Score cells as parallel arrays. A cell may yet turn out to mean "not reviewed"."""

    sheet: Objects
    row: Ints
    column: Ints
    score: Objects  # None for a blank
    reviewer_name: Objects
    submission_name: Objects
    criterion: Objects  # "" for the review's own overall score
    is_struck: Bools  # the cell, or its reviewer's or submission's name
    confidence_column: Ints
    # What stands beside each score, or None.
    reviewer_key: Objects
    confidence: Objects
    version: Objects
    time: Objects
    slot: Objects  # identifies a review through its versions, even if another person wrote one
    weight: Objects
    most_points: Objects
    comment: Objects
    # Filled in by cleaning.
    reviewer: Ints
    submission: Ints
    value: Floats  # NaN for no score

    @classmethod
    def joined(cls, parts: Sequence["ScoreCells"]) -> "ScoreCells":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.row)

    def at(self, indices: Ints) -> "ScoreCells":
        return ScoreCells(*(getattr(self, each.name)[indices] for each in fields(self)))

    def only(self, chosen: Bools) -> "ScoreCells":
        return self if chosen.all() else self.at(np.flatnonzero(chosen))

    @cached_property
    def distinct_scores(self) -> set[Cell]:
        return set(self.score.tolist())

    @cached_property
    def is_filled(self) -> Bools:
        return np.not_equal(self.score, None)  # type: ignore[call-overload]

    @cached_property
    def sheets(self) -> list[Sheet]:
        return list(dict.fromkeys(self.sheet.tolist()))

    @property
    def pair(self) -> Ints:
        """One number for each reviewer and submission."""
        return self.reviewer.astype(np.int64) << 32 | self.submission

    def place(self, index: int) -> str:
        return str(self.sheet[index].place(int(self.row[index]), int(self.column[index])))

    def row_place(self, index: int) -> str:
        return str(self.sheet[index].row_place(int(self.row[index])))

    def first_place(self, chosen: Bools) -> str:
        return self.place(int(np.argmax(chosen)))

    def places(self, chosen: Bools) -> list[str]:
        return list(map(self.place, np.flatnonzero(chosen).tolist()))

    def bad(
        self,
        chosen: Bools,
        code: str,
        fault: Message,
        advice: Message,
        offers: Sequence[Offer] = (),
    ) -> BadCells:
        """`fault` goes on from "which is", as in "holds 'x', which is not a score"."""
        complaints = [
            (self.place(n), Message("holds {cell}, which is {fault}", cell=cell, fault=fault))
            for n in np.flatnonzero(chosen)[:MOST_CELLS_NAMED].tolist()
            for cell in [_shown(self.score[n])]
        ]
        return BadCells(code, complaints, int(chosen.sum()), advice, offers)


def _shown(cell: Cell) -> object:
    """A number needs no quotes, though a CSV file holds it as text."""
    return (
        label(cell) if label(cell).lstrip("-").replace(".", "", 1).isdecimal() else described(cell)
    )


class Places(Sequence[str]):
    """Where each cell stands, worded only when it is asked for."""

    def __init__(self, cells: ScoreCells) -> None:
        self._sheets, self._rows, self._columns = cells.sheet, cells.row, cells.column

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return map(Sheet.place, self._sheets, self._rows.tolist(), self._columns.tolist())

    def __getitem__(self, index: Any) -> Any:
        return self._sheets[index].place(int(self._rows[index]), int(self._columns[index]))


class Fact(NamedTuple):
    """One cell that describes a submission."""

    submission: str
    value: Cell
    sheet: Sheet
    row: int
    column: int

    @property
    def place(self) -> str:
        return self.sheet.place(self.row, self.column)


class Description(NamedTuple):
    """All that one line says of the submissions."""

    role: str  # title, track, cost, status, decision or detail
    heading: str
    facts: list[Fact]


@dataclass(frozen=True)
class Context:
    """What the text around a table's scores says of them."""

    areas: tuple[str, ...] = ()
    shape: str = "one review a row"
    is_grid: bool = False
    system: System = PLAIN
    headings: Mapping[str, str] = field(default_factory=dict)  # of a list's columns, by role
    captions: tuple[str, ...] = ()  # notes and headings, which may give the scale
    noun: str | None = None  # the chair's own word for a submission
    score_heading_is_guess: bool = False  # nothing but its figures says that it heads the scores


def grid_context(area: str, reviewers_in_rows: bool) -> Context:
    down, across = ("reviewers", "submissions")[:: 1 if reviewers_in_rows else -1]
    return Context((area,), f"a grid with {down} in rows and {across} in columns", is_grid=True)


@dataclass(frozen=True, eq=False)
class LocatedTable:
    """A sheet with the layout of one table on it, and how that table's labels are read."""

    sheet: Sheet
    layout: Layout
    context: Context
    # By role, the name in each label that holds more: `Ann` for `Judge: Ann` or `Ann - Idea`.
    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    headings: Mapping[int, str] = field(default_factory=dict)  # by column, if they were sought
    overall: str | None = None  # the label, among the criteria's, of the review's own score
    line_prefix: str = ""  # tells its numbered lines, such as R1, from another table's
    has_every_label: bool = False  # as xlcal's own sheets do, so that no gap means "the same"


@dataclass(frozen=True, eq=False)
class RawReviews:
    cells: ScoreCells
    context: Context
    people: Sequence[Person] = ()  # in the file's order, and also those with no score
    submissions: Sequence[str] = ()  # in the same way
    descriptions: Sequence[Description] = ()
    has_blanks: bool = False  # in a grid, whose blank cells are not among `cells`
    # A rubric's criteria, with their weights: 0 if only shown beside the file's own score.
    weights: Mapping[str, float] = field(default_factory=dict)
    conflicts: Sequence[tuple[Person, str]] = ()  # listed apart from the scores
    # The rest is known only of files that xlcal itself wrote.
    assigned: Sequence[tuple[str, str]] = ()  # reviewers and submissions, scored yet or not
    withdrawn: Mapping[str, str] = field(default_factory=dict)  # with the word for why
    decisions: Mapping[str, str] = field(default_factory=dict)  # a conference system's
    most_reviews: Mapping[str, int] = field(default_factory=dict)
    comments: Mapping[tuple[str, str], Comment] = field(default_factory=dict)
    stored_scale: Scale | None = None  # each score is then a number on it
    direction_stated: bool = False  # their sheet said which end of that scale is best

    @property
    def noun(self) -> str:
        return self.context.noun or "submission"

    @property
    def counted(self) -> list[str]:
        """The criteria that make the score. The name "" stands for the review's own score."""
        return [name for name, weight in self.weights.items() if weight] or [""]

    def enter_score(self, cells: ScoreCells) -> Bools:
        """For each cell, whether it enters a score. The others are only shown beside it."""
        if not self.weights:
            return np.ones(len(cells), dtype=bool)
        return holds(set(self.counted).__contains__, cells.criterion)

    def facts(self, role: str) -> list[Fact]:
        return [fact for each in self.descriptions if each.role == role for fact in each.facts]


class Found(NamedTuple):
    """Some tables, their reviews, and what there is to report of finding them."""

    tables: list[LocatedTable]
    raw: RawReviews
    findings: list[Finding]


def joined(parts: Sequence[RawReviews]) -> RawReviews:
    """Take several tables as parts of one panel."""
    if len(parts) == 1:
        return parts[0]
    contexts = [part.context for part in parts]
    headings: dict[str, dict[str, None]] = {}
    for role, heading in (pair for each in contexts for pair in each.headings.items()):
        headings.setdefault(role, {})[heading] = None
    context = replace(
        contexts[0],
        areas=tuple(area for each in contexts for area in each.areas),
        is_grid=all(each.is_grid for each in contexts),
        headings={role: " / ".join(own) for role, own in headings.items()},
        captions=tuple(dict.fromkeys(text for each in contexts for text in each.captions)),
    )
    return replace(
        parts[0],
        cells=ScoreCells.joined([part.cells for part in parts]),
        context=context,
        people=[person for part in parts for person in part.people],
        submissions=[name for part in parts for name in part.submissions],
        descriptions=[each for part in parts for each in part.descriptions],
        conflicts=[pair for part in parts for pair in part.conflicts],
        has_blanks=any(part.has_blanks for part in parts),
        weights={name: weight for part in parts for name, weight in part.weights.items()},
    )
