"""The parts of a table: its columns of names, its reviews side by side, and its likely scores."""

from dataclasses import dataclass
from functools import cached_property

from xlcal.reading.detect import keys
from xlcal.reading.detect.axes import evidence_of_names
from xlcal.reading.detect.given import Given
from xlcal.reading.detect.rubric import Evidence
from xlcal.reading.detect.slots import Slots, find_slots, slots_of
from xlcal.reading.layout import CRITERION, REVIEWER, ROW, SUBMISSION
from xlcal.reading.tables.halves import Halves, find_halves
from xlcal.reading.tables.lines import Line, Pool, without
from xlcal.reading.tables.naming import TableName, file_names, table_names
from xlcal.reading.vocabulary.headings import OCCASION, matches
from xlcal.settings import Settings


@dataclass(frozen=True, eq=False)
class Structure:
    pool: Pool
    columns: list[Line]  # those that are not ignored
    settings: Settings

    @cached_property
    def given(self) -> Given:
        return Given(self.pool, self.columns, self.settings)

    @property
    def has_tables(self) -> bool:
        """Whether it matters in which table a score stands."""
        return len(self.pool.tables) > 1 or self.settings.each_sheet in (REVIEWER, SUBMISSION)

    @cached_property
    def slots(self) -> Slots:
        given, reviewers = self.given, self.given.columns_of(REVIEWER)
        if len(reviewers) > 1 and len(given.labels[REVIEWER]) == 1:  # and not joined by +
            return slots_of(reviewers, given.scores or without(self.columns, *given.names))
        is_settled = given.has(REVIEWER) or self.settings.each_sheet == REVIEWER
        return {} if is_settled or self.pool.system.has_accounts else find_slots(self.columns)

    @cached_property
    def keys(self) -> list[Line]:
        """The columns that tell the rows apart."""
        given, stated = self.given, without(self.given.names, *self.slots)
        if any(ROW in at for at in given.labels.values()):
            return stated
        in_slots = [column for reviewer, own in self.slots.items() for column in (reviewer, *own)]
        free = without(self.columns, *given.scores, *in_slots, *given.set_apart)
        open_roles = not (given.has(REVIEWER) or self.slots), not given.has(SUBMISSION)
        is_named_elsewhere = (
            self.has_tables or self.slots or not all(map(given.columns_of, given.labels))
        )
        is_list = len(given.scores) == 1 and bool(given.labels) and not is_named_elsewhere
        return keys.row_keys(self.pool, free, stated, open_roles, is_list and given.has(REVIEWER))

    @cached_property
    def rest(self) -> list[Line]:
        """The columns that hold no label."""
        return without(self.columns, *self.keys, *self.slots)

    @cached_property
    def candidates(self) -> list[Line]:
        """The columns among which the scores are."""
        in_slots = [column for own in self.slots.values() for column in own]
        return self.given.scores or in_slots or without(self.rest, *self.given.set_apart)

    @cached_property
    def ids(self) -> list[list[str]]:
        return [key.labels for key in self.keys] + [self.pool.table_labels] * self.has_tables

    @cached_property
    def evidence(self) -> Evidence:
        headed = [c for c in self.candidates if c.heading or not self.pool.tables[0].headings]
        return Evidence(headed, self.ids, self.pool.system, self.settings)

    @cached_property
    def scored(self) -> list[Line]:
        """The columns whose headings would be names or criteria."""
        return self.given.scores or self.evidence.likeliest(self.evidence.possible)

    @cached_property
    def halves(self) -> Halves | None:
        people = [key for key in self.keys if not matches(OCCASION, key.heading)]
        if self.slots or len(people) > 1 or self.pool.system.has_accounts:
            return None
        likely = (c for c in self.evidence.free if c.holds_scores or not c.cells)
        scored = self.given.scores or list(likely)
        found = find_halves(self.pool, self.candidates, scored) if scored else None
        if found and found.may_be_plain_names:  # only words can show that they are not
            for side in (found.first, found.second):
                names = list(dict.fromkeys(side.values()))
                if evidence_of_names(names)[CRITERION] or self.given.are_criteria(names):
                    return found
            return None
        return found

    @cached_property
    def table_names(self) -> list[TableName]:
        return table_names(self.pool.tables)

    @cached_property
    def file_names(self) -> list[TableName]:
        return file_names(self.pool.tables)
