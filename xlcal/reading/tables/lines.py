"""A table's columns and rows, and what their cells show whatever their headings say.

Taster  Wine   Region  Points      Taster and Wine each repeat, but no pair of them does: they
Ann     Rioja  Spain   4           tell the rows apart. Region is fixed by Wine, so it describes
Bob     Rioja  Spain   5           a wine. Points holds scores.
Ann     Soave  Italy   2
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count, islice

from xlcal.messages import Fix, Message
from xlcal.notices import InputError
from xlcal.reading.look_up import is_written_once
from xlcal.reading.tables.table import Table
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches, plain
from xlcal.reading.vocabulary.scores import is_score_word, known_words, word_in
from xlcal.reading.vocabulary.systems import Patterns, System
from xlcal.scale import Scale, folded
from xlcal.sheets.cells import Cell, column_letters
from xlcal.sheets.dates import moment
from xlcal.sheets.values import for_each, is_error, is_mark, label, number

BEYOND_CHANCE = 6  # so many figures agree, or count up, only by design
SAMPLED_CELLS = 300  # enough to tell what kind of thing a line holds
_NEARLY_ALL = 0.9  # leaves room for a few repeated reviews
_MOST_DISTINCT = 0.75  # of the rows, for a column that still counts as repeating
_LONGEST_NAME = 40  # characters; longer text is prose
_ATTEMPT = re.compile(r"[-+~]?\d{1,2}([.,]\d+)?([ ?/*+-].{0,10})?")  # as in `4?` or `3-4`


@dataclass(eq=False)
class Line:
    """A column of all the tables that share their headings, or one row of one table."""

    heading: str
    numbers: list[int]  # in each table; 0 in one that lacks it
    size: int
    scale: Scale | None
    cells: dict[int, Cell] = field(default_factory=dict)  # the filled ones, by position along it
    merged: dict[int, Cell] = field(default_factory=dict)
    is_row: bool = False

    @property
    def number(self) -> int:
        return next(filter(None, self.numbers))

    @property
    def option_value(self) -> str:
        """What names it to an option."""
        return self.heading or (str(self.number) if self.is_row else column_letters(self.number))

    @cached_property
    def sample(self) -> list[Cell]:
        """Its first cells, but for marks and errors, which may stand in any kind of line."""
        cells = list(islice(self.cells.values(), SAMPLED_CELLS))
        return list(compress(cells, for_each(_is_plain, cells)))

    @cached_property
    def labels(self) -> list[str]:
        """Its text at each position, with names that are merged or written once filled in."""
        cells = list(map((self.merged | self.cells).get, range(self.size)))
        if len(self.cells) < self.size and is_written_once(cells):
            for position in range(1, self.size):
                cells[position] = (
                    cells[position - 1] if cells[position] is None else cells[position]
                )
        return for_each(label, cells)

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(map(self.labels.__getitem__, self.cells)))

    @cached_property
    def figures(self) -> dict[int, float]:
        """The numbers among its first cells."""
        values = for_each(number, list(islice(self.cells.values(), SAMPLED_CELLS)))
        found = zip(self.cells, values, strict=False)
        return {key: value for key, value in found if value is not None}

    @cached_property
    def top(self) -> float:
        return max(self.figures.values(), default=0)

    @cached_property
    def decimals(self) -> int:
        """How many its figures need: none, one, or two for more."""
        return max((0, *(1 + (round(x, 1) != x) for x in set(self.figures.values()) if x % 1)))

    @cached_property
    def holds_numbers(self) -> bool:
        return self._mostly(lambda cell: number(cell) is not None)

    @cached_property
    def holds_scores(self) -> bool:
        """Numbers, or words such as Accept or B+."""
        known = known_words(self.scale)
        return self.holds_numbers or self._mostly(
            lambda cell: number(cell) is not None or word_in(cell) in known or is_score_word(cell)
        )

    @cached_property
    def has_figure(self) -> bool:
        """Whether any cell is a score, or a failed attempt at one that must not be passed over."""
        known = known_words(self.scale)
        return any(
            is_error(cell)
            or number(cell) is not None
            or word_in(cell) in known
            or _ATTEMPT.fullmatch(word_in(cell))
            for cell in set(self.cells.values())
        )

    @cached_property
    def holds_long_text(self) -> bool:
        return self._mostly(lambda cell: len(label(cell)) > _LONGEST_NAME)

    @cached_property
    def holds_times(self) -> bool:
        is_time = any(moment(cell, True) or moment(cell, False) for cell in self.sample[:5])
        return is_time and not self.holds_numbers

    @property
    def repeats(self) -> bool:
        return 1 < len(self.names) <= _MOST_DISTINCT * (self.size - self.labels.count(""))

    @property
    def counts_up(self) -> bool:
        """Whether it numbers its cells 1, 2, 3 in turn."""
        return list(self.figures.values()) == list(range(1, len(self.sample) + 1))

    def place(self, in_letters: bool = True) -> Message:
        where = column_letters(self.number) if in_letters and not self.is_row else self.number
        line = f"{'row' if self.is_row else 'column'} {where}"
        template = "{line} ({name!r})" if self.heading else "{line}"
        return Message(template, line=line, name=self.heading[:_LONGEST_NAME])

    def _mostly(self, test: Callable[[Cell], bool]) -> bool:
        return 2 * sum(for_each(test, self.sample)) > len(self.sample)


def _is_plain(cell: Cell) -> bool:
    return not (is_error(cell) or is_mark(cell))


@dataclass(frozen=True, eq=False)
class Pool:
    """Tables with the same headings, one under another, so that every row has a say."""

    tables: Sequence[Table]
    rows: list[tuple[int, int]]  # each a table's index and a row's number
    columns: list[Line]
    _counts: dict[frozenset[Line], tuple[int, int]] = field(default_factory=dict)

    @property
    def system(self) -> System:
        return self.tables[0].system

    @cached_property
    def table_labels(self) -> list[str]:
        return [
            name for n, table in enumerate(self.tables) for name in [f"table {n}"] * len(table.body)
        ]

    def place(self, line: Line) -> Message:
        return line.place(in_letters=self.tables[0].sheet.origin != "range")

    def count_distinct(self, keys: Sequence[Line]) -> tuple[int, int]:
        """Count the rows that have all these labels, and how many of them differ in a table."""
        if frozenset(keys) not in self._counts:
            labels = [key.labels for key in keys] + [self.table_labels] * (len(self.tables) > 1)
            rows = list(filter(all, zip(*labels, strict=True))) if keys else self.table_labels
            self._counts[frozenset(keys)] = len(rows), len(set(rows))
        return self._counts[frozenset(keys)]

    def are_told_apart(self, keys: Sequence[Line]) -> bool:
        rows, distinct = self.count_distinct(keys)
        return distinct >= _NEARLY_ALL * rows > 0


def pooled(tables: Sequence[Table], scale: Scale | None) -> Pool:
    rows = [(index, row) for index, table in enumerate(tables) for row in table.body]
    corner = next(iter(_column_keys(tables[0]).values()), None)
    shares_corner = all(corner in _column_keys(table).values() for table in tables[1:])
    columns: dict[object, Line] = {}
    start = 0
    for index, table in enumerate(tables):
        own = {}
        for position, (column, key) in enumerate(_column_keys(table).items()):
            heading = table.headings[column].text if column in table.headings else ""
            line = Line(heading, [0] * len(tables), len(rows), scale)
            own[column] = columns.setdefault(key if position or shares_corner else corner, line)
            own[column].numbers[index] = column
        filled = {column: line.cells for column, line in own.items()}
        for position, cells in enumerate(table.body.values(), start):
            for column, cell in cells.items():
                filled[column][position] = cell
        positions = dict(zip(table.body, count(start))) if table.sheet.merged else {}
        for (row, column), cell in table.sheet.merged.items():
            if row in positions and column in own:
                own[column].merged[positions[row]] = cell
        start += len(table.body)
    return Pool(tables, rows, list(columns.values()))


def _column_keys(table: Table) -> dict[int, tuple[str, int]]:
    """Give each column's heading, with how many times that has stood so far."""
    seen: Counter[str] = Counter()
    keys = {}
    for column in sorted(set(table.headings).union(*table.body.values())):
        heading = plain(table.headings[column].text) if column in table.headings else ""
        seen[heading] += 1
        keys[column] = heading, seen[heading]
    return keys


def agreements(line: Line, ids: Sequence[str]) -> int | None:
    """Count how often the line says again what it said of an id. None if it ever says otherwise."""
    said: dict[str, Cell] = {}
    times = 0
    for position, cell in line.cells.items():
        if name := ids[position % len(ids)]:  # columns of one criterion may be stacked
            earlier = said.setdefault(name, cell)
            if earlier != cell and folded(label(earlier)) != folded(label(cell)):
                return None
            times += 1
    return times - len(said)


def matching(lines: Iterable[Line], pattern: str) -> list[Line]:
    return [line for line in lines if matches(pattern, line.heading)]


def first(lines: Sequence[Line], patterns: Patterns) -> Line | None:
    """Find the first line under the most telling of these headings."""
    return next((line for pattern in patterns for line in matching(lines, pattern)), None)


def without(lines: Iterable[Line], *taken: Line | None) -> list[Line]:
    gone = set(taken)
    return [line for line in lines if line not in gone]


def called(lines: Sequence[Line], wanted: str) -> list[Line]:
    letters = ["" if line.is_row else column_letters(line.number) for line in lines]
    found = words.matching_names(wanted, [line.heading for line in lines], letters)
    return [lines[index] for index in found]


def named(lines: Sequence[Line], wanted: str, option: str) -> Line:
    """Find the one line that an option names, or refuse."""
    found = called(lines, wanted)
    if len(found) == 1:
        return found[0]
    raise InputError(
        "Several columns match {wanted!r}. {fix:^}, or the column's letter."
        if found
        else "No column is headed {wanted!r}. {fix:^}.",
        code="ambiguous_column" if found else "no_such_column",
        wanted=wanted,
        fix=Fix(option, choices=tuple(unique_name(line, lines) for line in found or lines)),
    )


def unique_name(line: Line, lines: Sequence[Line]) -> str:
    """Give its heading, or its letter where that heading would name another column too."""
    is_own = line.heading and sum(plain(c.heading) == plain(line.heading) for c in lines) == 1
    return line.heading if is_own else column_letters(line.number)
