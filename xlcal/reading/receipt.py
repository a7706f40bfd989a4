"""A panel as it was read, with the account of what was read and what was assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from xlcal.messages import Message
from xlcal.notices import Notice
from xlcal.panel import Panel
from xlcal.reading.findings import Assumption
from xlcal.reviews import Reviews
from xlcal.sheets.cells import Source


@dataclass(frozen=True)
class Receipt:
    """What was read. Every row of a list, or filled cell of a grid, is used or in `skipped`."""

    areas: tuple[str, ...]
    is_grid: bool
    shape: str
    system: str | None
    columns: dict[str, str]
    scale_assumed: bool
    reviews_used: int
    skipped: dict[str, int]
    left_out: tuple[Message, ...]
    assumed: tuple[Assumption, ...] = ()
    sources: tuple[Source, ...] = ()
    skipped_unit: str = "row"  # what `skipped` counts: a row, a cell or a review
    direction_stated: bool = False  # the sheet itself says which end of the scale is best
    layouts: tuple[dict[str, Any], ...] = ()  # each table's, as keywords of `rank_file`

    @property
    def file_name(self) -> str | None:
        return ", ".join(source.name for source in self.sources) or None

    @property
    def sha256(self) -> str | None:
        """None unless just one file was read."""
        return self.sources[0].sha256 if len(self.sources) == 1 else None


Pair = tuple[str, str]  # a reviewer and a submission, as the result shows them


class Review(NamedTuple):
    """One review on its own, as a result stores it."""

    reviewer: str
    submission: str
    score: float
    confidence: float | None
    criteria: tuple[float | None, ...]  # in the order of the panel's
    place: str

    @property
    def pair(self) -> Pair:
        return self.reviewer, self.submission


def unless_nan(value: float) -> float | None:
    return value if value == value else None


class SheetAsRead(NamedTuple):
    """The start of one of the chair's sheets, with what each cell was taken for."""

    title: str
    cells: list[tuple[int, int, str | float, str]]  # row, column, value and use
    more: str = ""  # what is not shown


class Pointed(NamedTuple):
    """What the chair pointed at on one sheet, with the headings by which to find it again."""

    sheet: str | None  # None if it held for every sheet
    texts: dict[str, str]  # by option
    heading_row: int
    last_row: int
    headings: list[tuple[int, str]]  # each column's number and heading


@dataclass(frozen=True)
class Reading:
    panel: Panel
    receipt: Receipt
    notices: tuple[Notice, ...]
    places: Sequence[str]  # where each review stands in the input
    paths: tuple[Path, ...] = ()  # the files that were read, which must never be written
    dropped: tuple[
        Review, ...
    ] = ()  # which do not count, kept so that a later run can take them back
    # The file of conflicts as it was read, also those of people with no review yet. Each has a
    # reviewer's name and email, and a submission.
    listed_conflicts: tuple[tuple[tuple[str, str], str], ...] = ()
    as_read: tuple[SheetAsRead, ...] = ()
    pointed: tuple[Pointed, ...] = ()
    # For each review that the chair has changed or deleted in a result, what its file says. None
    # for one that the chair typed in, and that no file holds.
    originals: Mapping[Pair, Review | None] = field(default_factory=dict)
    added: frozenset[Pair] = frozenset()  # these came in a file of further reviews
    further_sources: tuple[Source, ...] = ()  # those files, which the receipt has too

    @property
    def reviews(self) -> Reviews:
        return self.panel.reviews

    @cached_property
    def all_reviews(self) -> tuple[Review, ...]:
        """The reviews that count, and then those that were dropped."""
        reviews = self.reviews
        stated = reviews.confidence
        criteria = [map(unless_nan, criterion.score.tolist()) for criterion in self.panel.criteria]
        counted = map(
            Review,
            map(reviews.reviewers.__getitem__, reviews.reviewer.tolist()),
            map(reviews.submissions.__getitem__, reviews.submission.tolist()),
            reviews.score.tolist(),
            repeat(None) if stated is None else map(unless_nan, stated.tolist()),
            zip(*criteria, strict=True) if criteria else repeat(()),
            self.places or repeat(""),
        )
        return *counted, *self.dropped
