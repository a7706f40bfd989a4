"""What the chair has stated of a table, by pointing or by options, in terms of its columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from xlcal.reading.layout import (
    CRITERION,
    REVIEWER,
    ROW,
    SUBMISSION,
    Label,
    areas_of,
    runs_across,
)
from xlcal.reading.tables.comments import is_chosen
from xlcal.reading.tables.lines import Line, Pool, called, first, matching, named, without
from xlcal.reading.tables.rows import row_tests
from xlcal.reading.vocabulary.weights import weighted
from xlcal.scale import folded
from xlcal.settings import Settings

_COLUMN_OPTIONS = {role: f"{role}_column" for role in (REVIEWER, SUBMISSION, CRITERION)}


@dataclass(frozen=True, eq=False)
class Given:
    pool: Pool
    columns: list[Line]  # those that are not ignored
    settings: Settings

    @property
    def labels(self) -> Mapping[str, Label]:
        """Where the names were pointed at, by role."""
        return self.pool.tables[0].stated.labels

    @cached_property
    def by_option(self) -> dict[str, Line]:
        """The columns of names that were given by their headings, by role."""
        wanted = {role: getattr(self.settings, option) for role, option in _COLUMN_OPTIONS.items()}
        return {
            role: named(self.columns, heading, _COLUMN_OPTIONS[role])
            for role, heading in wanted.items()
            if heading and role not in self.labels
        }

    @cached_property
    def names(self) -> list[Line]:
        """All the columns of names."""
        pointed = [column for role in self.labels for column in self.columns_of(role)]
        return list(dict.fromkeys([*self.by_option.values(), *pointed]))

    @cached_property
    def scores(self) -> list[Line]:
        """The columns of scores, which were pointed at themselves or by the names above them."""
        stated = self.pool.tables[0].stated.scores
        across = [at for at in self.labels.values() if runs_across(at)]
        areas = stated or areas_of(across[0] if across else ())
        inside = [
            column
            for column in self.columns
            if any(left <= column.number <= right for _, left, _, right in areas)
        ]
        return inside if stated else without(inside, *self.names)

    @cached_property
    def set_apart(self) -> list[Line]:
        """The columns to which an option or an export gives another job."""
        system, settings = self.pool.system, self.settings
        wanted = (settings.title_column, settings.track_column, settings.cost_column)
        found = [c for name in filter(None, wanted) for c in called(self.columns, name)[:1]]
        if settings.confidence_column and folded(settings.confidence_column) != "none":
            found += called(self.columns, settings.confidence_column)
        chosen = settings.comments_column
        found += [c for c in self.columns if is_chosen(chosen, c.heading, c.number)]
        tests = row_tests(self.pool.tables[0], settings)
        held_fixed = {test.column for test in tests if test.must_equal}
        found += [column for column in self.columns if column.numbers[0] in held_fixed]
        for pattern in (*system.ignored * (not settings.score_column), *system.slot):
            found += matching(self.columns, pattern)
        stamps = (first(self.columns, own) for own in (system.version, system.time))
        return [*found, *filter(None, stamps)]

    def has(self, role: str) -> bool:
        return role in self.labels or role in self.by_option

    def are_criteria(self, names: Sequence[str]) -> bool:
        """Whether the option `criteria` names some of these."""
        wanted = {folded(weighted(name).name) for name, _ in self.settings.criteria}
        return bool(wanted) and any(folded(weighted(name).name) in wanted for name in names)

    def columns_of(self, role: str) -> list[Line]:
        """The columns in which this role's names run down beside the scores."""
        rows = self.pool.tables[0].body
        numbers = [
            number
            for top, left, bottom, right in areas_of(self.labels.get(role, ()))
            for number in range(left, min(right, self.pool.tables[0].sheet.width) + 1)
            if (left == right or top < bottom)
            and rows
            and bottom >= next(iter(rows))
            and top <= next(reversed(rows))
        ]
        return [column for column in self.pool.columns if column.numbers[0] in numbers]

    def heading_rows_of(self, role: str) -> set[int]:
        """The rows in which this role's names stand over the scores. A lone caption is none."""
        areas, headings = areas_of(self.labels[role]), self.pool.tables[0].headings
        cells_in = Counter(top for top, _, bottom, _ in areas if top == bottom)
        over = {(headings[c.number].row, c.number) for c in self.scores if c.number in headings}
        return {
            top
            for top, left, bottom, right in areas
            if top == bottom and (left < right or cells_in[top] > 1 or (top, left) in over)
        }

    def is_in_table(self, role: str) -> bool:
        """Whether its names differ within a table, unlike a sheet's name or a caption."""
        at = self.labels[role]
        return (
            ROW in at
            or runs_across(at)
            or bool(self.columns_of(role) or self.heading_rows_of(role))
        )
