"""Writes down what detection has made of some tables, as a layout for each of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from xlcal.reading.detect import keys
from xlcal.reading.detect.axes import PART_OF_ID, Axis, Kind, Sharing
from xlcal.reading.detect.choice import Choice
from xlcal.reading.detect.descriptions import Described, describe
from xlcal.reading.detect.structure import Structure
from xlcal.reading.layout import (
    COLUMN,
    CRITERION,
    FILE,
    NONE,
    REVIEWER,
    ROW,
    SHEET,
    SUBMISSION,
    Areas,
    CommentColumn,
    Describing,
    Label,
    Layout,
    RowTest,
    column_label,
    row_label,
    runs,
)
from xlcal.reading.raw import Context, LocatedTable, grid_context
from xlcal.reading.tables import naming
from xlcal.reading.tables.comments import comment_column, is_review_text
from xlcal.reading.tables.lines import Line, agreements, first, matching, without
from xlcal.reading.tables.table import Table
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches
from xlcal.scale import folded
from xlcal.sheets.cells import OPEN_END, Area
from xlcal.sheets.values import label


@dataclass(frozen=True, eq=False)
class Proposal:
    """What is what, in terms of the lines that all the tables share."""

    structure: Structure
    sharing: Sharing
    choice: Choice

    @cached_property
    def axes(self) -> dict[str, list[Axis]]:
        """By the role of their labels."""
        found = {
            REVIEWER: [self.sharing.reviewer],
            SUBMISSION: [self.sharing.submission],
            CRITERION: [],
        }
        for axis in self.sharing.others:
            role = axis.other_roles[0]
            if role == CRITERION and (axis.kind is not Kind.HEADINGS or self.choice.has_criteria):
                found[CRITERION].append(axis)
            elif role == PART_OF_ID:
                found[SUBMISSION].append(axis)
        return found

    @cached_property
    def score_columns(self) -> list[Line]:
        return [column for group in self.choice.groups for column in group]

    @cached_property
    def beside(self) -> dict[str, Line]:
        """The columns that belong to each review, by their fields in `ScoreCells`."""
        structure, system = self.structure, self.structure.pool.system
        free = without(structure.rest, *self.score_columns)
        found = {
            field: first(free, getattr(system, field)) for field in ("version", "time", "slot")
        }
        reviewer, submission = (next(iter(axis.columns), None) for axis in self.sharing[:2])
        if reviewer and not (structure.slots or structure.settings.reviewer_column):
            found["reviewer_key"] = keys.reviewer_key(structure.pool, free, reviewer, submission)
        if any(axis.kind is Kind.ROWS for axis in self.axes[CRITERION]):
            found |= {"version": None, "time": None}  # a review's criteria are made one by one
            found["weight"] = first(free, (words.WEIGHT,))
            found["most_points"] = first(free, (words.MAXIMUM,))
        return {field: column for field, column in found.items() if column}

    @cached_property
    def described(self) -> Described:
        """The columns that describe the submissions, where those run down."""
        structure, submission = self.structure, self.sharing.submission
        if not submission.columns:
            return []
        used = (*self.score_columns, *self.beside.values(), *self.choice.confidence)
        in_slots = (column for own in structure.slots.values() for column in own)
        free = without(structure.rest, *used, *in_slots, *structure.evidence.totals)
        free = [
            c for c in free if not (self._is_headed_as_comment(c) or self._is_reviewers_email(c))
        ]
        system = structure.pool.system
        for pattern in system.ignored:
            free = without(free, *matching(free, pattern))
        decision = system.decision_heading([column.heading for column in structure.pool.columns])
        return describe(submission.columns[0].labels, free, system, structure.settings, decision)

    @cached_property
    def comments(self) -> list[list[Line]]:
        """The columns of reviewers' prose, for each group of scores."""
        used = [*self.score_columns, *self.beside.values(), *self.choice.confidence]
        used += [line for _, lines in self.described for line in lines]
        system = self.structure.pool.system
        used += [c for pattern in system.ignored for c in matching(self.structure.rest, pattern)]
        return [list(filter(self._is_comment, without(own, *used))) for own in self.choice.beside]

    def _is_headed_as_comment(self, column: Line) -> bool:
        is_headed = matches(words.REVIEW_TEXT, column.heading) or self._is_for_authors(column)
        return is_headed and bool(self.choice.beside) and self._is_comment(column)

    def _is_comment(self, column: Line) -> bool:
        ids = (axis.columns[0].labels for axis in self.sharing[:2] if axis.columns)
        return self._is_for_authors(column) or is_review_text(column, ids)

    def _is_for_authors(self, column: Line) -> bool:
        wanted, system = self.structure.settings.comments_column, self.structure.pool.system
        return comment_column(column.number, column.heading, wanted, system).for_authors

    def _is_reviewers_email(self, column: Line) -> bool:
        """Beside a submission's only review, it would pass for the author's."""
        system, (reviewer, submission) = self.structure.pool.system, self.sharing[:2]
        if not matches("|".join(system.reviewer_key), column.heading):
            return False
        tables = self.structure.pool.table_labels
        by_reviewer = agreements(column, reviewer.columns[0].labels if reviewer.columns else tables)
        by_submission = agreements(column, submission.columns[0].labels) or 0
        return bool(system.name) or by_reviewer is not None and by_reviewer >= by_submission

    @property
    def is_grid(self) -> bool:
        is_across = Kind.HEADINGS in (self.sharing.reviewer.kind, self.sharing.submission.kind)
        is_down = Kind.ROWS in (self.sharing.reviewer.kind, self.sharing.submission.kind)
        is_plain = not self.structure.halves and not self.structure.pool.system.is_form
        return is_across and is_down and is_plain and len(self.structure.keys) < 2

    def context(self, area: str, captions: list[str]) -> Context:
        structure, submission = self.structure, self.sharing.submission
        columns = {
            role: axes[0].columns[0] for role, axes in self.axes.items() if axes and axes[0].columns
        }
        headings = {
            REVIEWER: columns.get(REVIEWER) if not structure.slots else None,
            "told apart by": self.beside.get("reviewer_key"),
            SUBMISSION: columns.get(SUBMISSION),
            CRITERION: columns.get(CRITERION),
        }
        texts = {role: column.heading for role, column in headings.items() if column}
        confidence = next(filter(None, self.choice.confidence), None)
        texts |= {
            "score": self.choice.score_heading,
            "confidence": confidence.heading if confidence else "",
        }
        noun = words.noun_in(submission.columns[0].heading) if submission.columns else None
        if self.is_grid:
            grid = grid_context(area, self.sharing.reviewer.kind is Kind.ROWS)
            return replace(
                grid, captions=(*captions, *(key.heading for key in structure.keys)), noun=noun
            )
        return Context(
            (area,),
            self._shape(),
            system=structure.pool.system,
            headings={role: text for role, text in texts.items() if text},
            captions=tuple(captions),
            noun=noun,
            score_heading_is_guess=self.choice.is_guess,
        )

    def _shape(self) -> str:
        if self.structure.slots or any(axis.kind is Kind.HEADINGS for axis in self.sharing[:2]):
            return "several reviews a row"
        in_rows = any(axis.kind is Kind.ROWS for axis in self.axes[CRITERION])
        return "one criterion a row" if in_rows else "one review a row"


@dataclass(frozen=True, eq=False)
class Locator:
    """Finds a proposal's lines in one of its tables."""

    proposal: Proposal
    index: int
    table: Table  # with all of its rows
    left_out: set[int]  # those that hold no review
    where: tuple[RowTest, ...]

    @property
    def has_scores(self) -> bool:
        has_rows = bool(self.proposal.structure.pool.tables[self.index].body)
        return has_rows and bool(self._columns and self._bands)

    def located(self) -> LocatedTable:
        proposal, table = self.proposal, self.table
        labels = {role: self._label(role) for role in proposal.axes}
        layout = Layout(
            self._areas,
            labels[REVIEWER],
            labels[SUBMISSION],
            labels[CRITERION],
            self.where,
            self._beside(),
            self._describing(),
            table.stated.comments or self._comments(),
        )
        notes = [
            " ".join(map(label, table.body[row].values())) for row in sorted(self._rows_left_out)
        ]
        return LocatedTable(
            table.sheet,
            layout,
            proposal.context(table.sheet.area(*self._extent()), table.caption_texts + notes),
            {role: self._names(role, labels[role]) for role in labels},
            {column: heading.text for column, heading in table.headings.items()},
            self._overall(),
            line_prefix=f"{table.title} " * (len(proposal.structure.pool.tables) > 1),
        )

    @cached_property
    def _rows_left_out(self) -> set[int]:
        """An unused row of a grid may stay among the scores, unless it has a placeholder's name."""
        if not self.proposal.choice.rows:
            return self.left_out
        sifted = self.proposal.choice.rows[self.index]
        return self.left_out | {line.number for line in sifted.left_out}

    @cached_property
    def _bands(self) -> list[tuple[int, int]]:
        """The first and last of each run of rows with scores. The sheet's last row is open."""
        is_numbered = (
            not self.proposal.structure.keys and self.proposal.sharing.reviewer.kind is Kind.ROWS
        )
        runs_of_rows = [
            list(rows)
            for is_out, rows in groupby(self.table.body, self._rows_left_out.__contains__)
            if not is_out
        ]
        bands = [
            band
            for rows in runs_of_rows
            for band in (runs(rows) if is_numbered else [(rows[0], rows[-1])])
        ]
        last = next(reversed(self.table.sheet.rows))
        return [(top, OPEN_END if bottom == last else bottom) for top, bottom in bands]

    @cached_property
    def _columns(self) -> dict[int, tuple[Line, int]]:
        """Each column of scores with its group, by its number in this table."""
        groups = enumerate(self.proposal.choice.groups)
        return dict(
            sorted(
                (c.numbers[self.index], (c, n))
                for n, own in groups
                for c in own
                if c.numbers[self.index]
            )
        )

    @cached_property
    def _areas(self) -> Areas:
        """An area never spans two groups, or two rows of headings, so that labels can pair up."""
        stated, structure = self.table.stated.scores, self.proposal.structure
        ignored = [column.number for column in without(structure.pool.columns, *structure.columns)]
        has_ignored = any(left <= n <= right for _, left, _, right in stated for n in ignored)
        if stated and not (self.left_out or has_ignored):
            return stated
        headings = self.table.headings

        def kind(number: int) -> tuple[int, int]:
            return self._columns[number][1], headings[number].row if number in headings else 0

        spans = [span for _, numbers in groupby(self._columns, kind) for span in runs(numbers)]
        if not headings and self.proposal.sharing.submission.kind is Kind.HEADINGS:
            spans = [(spans[0][0], spans[-1][1])]  # an unreviewed submission keeps its number
        return tuple(
            (top, left, bottom, right) for top, bottom in self._bands for left, right in spans
        )

    def _extent(self) -> Area:
        if not self.proposal.is_grid:
            top, left, bottom, right = self.table.extent
            added = self.table.sheet.unpacked_from  # columns that the file itself does not have
            return top, left, bottom, min(added, default=right + 1) - 1
        sides = [key.numbers[self.index] for key in self.proposal.structure.keys]
        columns = [*sides, *self._columns]
        rows = [row for row in self.table.body if row not in self._rows_left_out]
        return self.table.heading_row or rows[0], min(columns), rows[-1], max(columns)

    def _label(self, role: str) -> Label:
        if stated := self.table.stated.labels.get(role):
            return stated
        parts = tuple(part for axis in self.proposal.axes[role] for part in self._axis_label(axis))
        # Headings that are no axis of their own, as within slots, still name the criteria.
        is_unlabelled = self.proposal.structure.slots or not parts
        needs_headings = role == CRITERION and self.proposal.choice.has_criteria and is_unlabelled
        return parts + (self._heading_label() if needs_headings else ())

    def _axis_label(self, axis: Axis) -> Label:
        structure = self.proposal.structure
        if axis.kind is Kind.TABLES:
            return structure.table_names[self.index].at
        if axis.kind is Kind.NOBODY:
            is_one_each = structure.pool.are_told_apart(self.proposal.sharing.submission.columns)
            return naming.signature(self.table).at or (FILE if is_one_each else NONE,)
        if axis.kind is Kind.ELSEWHERE:
            return self._for_each_area(lambda area: self._down(axis.columns[self._group(area)]))
        if axis.kind is Kind.ROWS:
            return tuple((self._down(column),) for column in axis.columns) or (ROW,)
        if structure.halves and structure.halves.above and axis.name_of is structure.halves.first:
            return self._for_each_area(self._name_above)
        return self._heading_label()

    def _heading_label(self) -> Label:
        headings = self.table.headings
        if not headings:
            return (COLUMN,)
        rows = {headings[n].row for n in self._columns if n in headings} or {self.table.heading_row}
        if len(rows) == 1:
            return row_label(rows.pop(), min(self._columns), max(self._columns))

        def over(area: Area) -> Area:
            row = headings[area[1]].row if area[1] in headings else self.table.heading_row
            return row, area[1], row, area[3]

        return self._for_each_area(over)

    def _name_above(self, area: Area) -> Area:
        halves = self.proposal.structure.halves
        column = self._columns[min(n for n in self._columns if n >= area[1])][0]
        assert halves
        row, start = halves.above[column]
        row += self.table.heading_row - self.proposal.structure.pool.tables[0].heading_row
        start += column.numbers[self.index] - column.numbers[0]
        return (
            (row, start, row, start)
            if self._is_split_by_group
            else (row, min(start, area[1]), row, area[3])
        )

    @property
    def _is_split_by_group(self) -> bool:
        """Whether each area lies under one name. The chair's own may span several."""
        halves = self.proposal.structure.halves
        assert halves
        under = [
            {halves.above.get(c) for n, (c, _) in self._columns.items() if a[1] <= n <= a[3]}
            for a in self._areas
        ]
        return all(len(each) == 1 for each in under)

    def _for_each_area(self, pick: Callable[[Area], Area]) -> Label:
        areas = tuple(map(pick, self._areas))
        return (areas[:1] if len(set(areas)) == 1 else areas,)

    def _group(self, area: Area) -> int:
        return self._columns[
            min((n for n in self._columns if n >= area[1]), default=max(self._columns))
        ][1]

    def _down(self, column: Line) -> Area:
        """A column that this table lacks is taken from beyond its edge, where all is blank."""
        number = column.numbers[self.index] or self.table.sheet.width + 1
        tops, _, bottoms, _ = zip(*self._areas, strict=True)
        return min(tops), number, max(bottoms), number

    def _beside(self) -> dict[str, Label]:
        found: dict[str, Label] = {
            field: ((self._down(column),),) for field, column in self.proposal.beside.items()
        }
        confidence = list(filter(None, self.proposal.choice.confidence))
        if len(confidence) == len(self.proposal.choice.groups):
            found["confidence"] = self._for_each_area(
                lambda area: self._down(confidence[self._group(area)])
            )
        if self.proposal.choice.has_criteria:
            across = min(self._columns), max(self._columns)
            found |= {
                field: row_label(row, *across) for field, row in self.table.rows_beside.items()
            }
        return found

    def _comments(self) -> tuple[CommentColumn, ...]:
        groups, structure = self.proposal.comments, self.proposal.structure
        wanted, system = structure.settings.comments_column, structure.pool.system
        return tuple(
            comment_column(line.numbers[self.index], line.heading, wanted, system)._replace(
                score_columns=tuple(n for n, (_, own) in self._columns.items() if own == group)
            )
            for group, lines in enumerate(groups)
            for line in lines
            if line.numbers[self.index]
        )

    def _describing(self) -> tuple[Describing, ...]:
        proposal, structure = self.proposal, self.proposal.structure
        found = [
            Describing(role, lines[0].heading, tuple((self._down(line),) for line in lines))
            for role, lines in proposal.described
        ]
        if proposal.choice.rows and proposal.sharing.submission.kind is Kind.HEADINGS:
            ids = [column.heading for column in proposal.score_columns]
            rows = proposal.choice.rows[self.index].describing
            across = min(self._columns), max(self._columns)
            found += [
                Describing(
                    role,
                    lines[0].heading,
                    tuple(part for line in lines for part in row_label(line.number, *across)),
                )
                for role, lines in describe(ids, rows, structure.pool.system, structure.settings)
            ]
        has_track = structure.settings.track_column or any(each.role == "track" for each in found)
        if structure.pool.system.sheet_is_track and not has_track:
            # CMT puts the whole name alone in A1. A sheet's own name is cut at 31 characters.
            is_in_corner = self.table.sheet.rows.get(1, {}).keys() == {1}
            found.append(
                Describing("track", "", column_label(1, 1, 1) if is_in_corner else (SHEET,))
            )
        return tuple(found)

    def _names(self, role: str, at: Label) -> dict[str, str]:
        """Give the name in each of this role's labels that holds more than that."""
        structure, names = self.proposal.structure, naming.signed_names(self.table, at)
        if FILE in at:
            own = structure.file_names[self.index]
            names[own.text] = own.name
        for axis in self.proposal.axes[role]:
            if axis.kind is Kind.TABLES and role not in self.table.stated.labels:
                own = structure.table_names[self.index]
                names[own.text] = own.name
            elif axis.kind is Kind.HEADINGS and structure.halves and not structure.halves.above:
                names |= {column.heading: name for column, name in axis.name_of.items()}
        if role == CRITERION and structure.slots:
            names |= {
                c.heading: name
                for group in self.proposal.choice.groups
                for c, name in group.items()
            }
        return names

    def _overall(self) -> str | None:
        """Among criteria that are rows or sheets, one such as Total is the review's own score."""
        proposal, settings = self.proposal, self.proposal.structure.settings
        names = [
            name
            for axis in proposal.axes[CRITERION]
            if axis.kind is not Kind.HEADINGS
            for name in axis.names
        ]
        if settings.score_column and not proposal.choice.overall:
            return next(
                (name for name in names if folded(name) == folded(settings.score_column)), None
            )
        own_score = "|".join((*proposal.structure.pool.system.score[:2], words.TOTAL))
        totals = (
            name for name in names if matches(own_score, name) and not self.table.stated.scores
        )
        return proposal.choice.overall or next(totals, None)
