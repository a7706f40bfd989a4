"""What the grid and list readers hand on, and what it becomes once it is checked."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from xlcal.notices import Notice
from xlcal.reading.cells import Cell, Sheet
from xlcal.reviews import Reviews


class Person(NamedTuple):
    name: str
    key: str = ""  # an email or a member number, where the file has one


class Entry(NamedTuple):
    """One score cell as it was found. Its score may yet turn out to mean "not reviewed"."""

    person: Person
    submission: str
    score: Cell
    sheet: Sheet
    row: int
    column: int
    confidence: Cell = None
    confidence_column: int = 0
    version: Cell = None
    time: Cell = None
    slot: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return self.sheet.place(self.row, self.column)


@dataclass
class Draft:
    is_grid: bool
    shape: str  # in words: which way round, or which columns
    areas: list[str] = field(default_factory=list)
    system: str | None = None
    columns: dict[str, str] = field(default_factory=dict)  # role: heading
    entries: list[Entry] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)  # also those with no entry
    submissions: list[str] = field(default_factory=list)  # likewise
    titles: dict[str, str] = field(default_factory=dict)
    tracks: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)  # rows or cells, by the reason
    left_out: list[str] = field(default_factory=list)  # rows, columns and sheets, in words
    notices: list[Notice] = field(default_factory=list)
    has_blanks: bool = False
    rows_in_time_order: bool = False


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
    left_out: tuple[str, ...]
    file_name: str | None = None
    sha256: str | None = None


@dataclass(frozen=True)
class Reading:
    reviews: Reviews
    receipt: Receipt
    notices: tuple[Notice, ...]
    places: list[str]  # where each review stands in the input
    path: Path | None = None
