"""One review for each reviewer and submission, however many copies of a score sheet hold it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from xlcal.messages import Message
from xlcal.notices import Notice, warning
from xlcal.reading.layout import FILE, Layout, column_label, row_label, runs
from xlcal.reading.raw import Context, LocatedTable, Person
from xlcal.reading.stored.score_sheets.handout import (
    CONFLICT,
    SUBMISSION,
    Handout,
    Pair,
    ScoreSheet,
)
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.values import label, rating

_NO_CONFLICT = {"no", "n", "none", "false", "0", "n/a", "no conflict"}


@dataclass(frozen=True, eq=False)
class Copy:
    path: Path
    table: ScoreSheet

    @property
    def name(self) -> str:
        return self.table.sheet.file_name

    @property
    def handout(self) -> Handout:
        return self.table.handout

    @property
    def dealt_to(self) -> Person:
        return Person(self.handout.reviewer, self.handout.email)


@dataclass(frozen=True, eq=False)
class _Answer:
    """One row of one copy."""

    table: ScoreSheet
    row: int
    scores: frozenset[tuple[str, object]]  # what each filled cell means, with its heading
    declares_conflict: bool

    def is_part_of(self, other: "_Answer") -> bool:
        """Or the same as it."""
        return self.scores <= other.scores and self.declares_conflict <= other.declares_conflict

    @property
    def place(self) -> str:
        return self.table.sheet.row_place(self.row)


@dataclass(frozen=True)
class Returned:
    tables: list[LocatedTable]
    answered: set[Pair]
    declared: list[Pair]  # conflicts
    notices: list[Notice]


def returned(
    copies: list[Copy], headings: list[str], dealt: set[Pair], settings: Settings
) -> Returned:
    """Give each copy a layout of the rows in it that count."""
    answers = defaultdict(list)
    for copy in sorted(copies, key=lambda copy: copy.path.stat().st_mtime):
        for row, submission in copy.table.rows():
            answer = _answer(copy.table, row, headings)
            if answer.scores or answer.declares_conflict:
                answers[copy.table.person.name, submission].append(answer)
    versions = {pair: _distinct(answers[pair]) for pair in sorted(answers)}
    rows: dict[ScoreSheet, dict[int, str]] = {copy.table: {} for copy in copies}
    declared, notices = [], []
    for pair, own in versions.items():
        for answer in own if settings.repeats == "mean" else own[-1:]:
            if answer.declares_conflict:
                declared.append(pair)
                notices += [_scored_despite_conflict(answer, pair)] * bool(answer.scores)
            else:
                rows[answer.table][answer.row] = pair[1]
    notices += _disputed([own for own in versions.values() if len(own) > 1], settings)
    notices += _not_as_dealt(copies, answers, dealt)
    tables = [_located(table, own, headings) for table, own in rows.items()]
    return Returned(tables, set(answers), declared, notices)


def _located(table: ScoreSheet, rows: dict[int, str], headings: list[str]) -> LocatedTable:
    """`rows` gives the id that was dealt, which a spreadsheet may have respelt."""
    columns = sorted(table.columns[heading] for heading in headings)
    has_criteria = bool(table.handout.weights)
    # A sheet with no score yet still needs an area, and an empty one lies above its top.
    bands = runs(rows) or [(table.heading_row + 1, table.heading_row)]
    layout = Layout(
        tuple((top, left, bottom, right) for top, bottom in bands for left, right in runs(columns)),
        (FILE,),
        column_label(table.columns[SUBMISSION], table.heading_row + 1),
        row_label(table.heading_row, columns[0], columns[-1]) if has_criteria else (),
    )
    names = {
        "reviewer": {Path(table.sheet.file_name).stem: table.person.name},
        "submission": {label(table.cell(row, SUBMISSION)): name for row, name in rows.items()},
        "criterion": {label(table.cell(table.heading_row, name)): name for name in headings},
    }
    context = Context(
        (table.sheet.file_name,),
        "a score sheet from xlcal assign for each reviewer",
        headings={} if has_criteria else {"score": headings[0]},
        noun=table.handout.noun,
    )
    return LocatedTable(table.sheet, layout, context, names, has_every_label=True)


def _answer(table: ScoreSheet, row: int, headings: list[str]) -> _Answer:
    scores = frozenset(
        (heading, rating(cell) or cell)
        for heading in headings
        if (cell := table.cell(row, heading)) is not None
    )
    conflict = folded(label(table.cell(row, table.handout.heading(CONFLICT)))).strip("-–—")
    return _Answer(table, row, scores, bool(conflict) and conflict not in _NO_CONFLICT)


def _distinct(answers: list[_Answer]) -> list[_Answer]:
    """Oldest first. A copy that says the same as another, or only part of it, adds nothing."""
    kept: list[_Answer] = []
    for answer in answers:
        kept = [older for older in kept if not older.is_part_of(answer)]
        if not any(answer.is_part_of(older) for older in kept):
            kept.append(answer)
    return kept


def _scored_despite_conflict(answer: _Answer, pair: Pair) -> Notice:
    return warning(
        "{name} declared a conflict with {submission} in {place}, so their scores for it do not "
        "count. If there is no conflict, clear that cell.",
        code="conflict_declared",
        name=pair[0],
        submission=pair[1],
        place=answer.place,
    )


def _disputed(disputes: list[list[_Answer]], settings: Settings) -> Iterator[Notice]:
    if not disputes:
        return
    what_counts = "Their mean counts" if settings.repeats == "mean" else "The first named counts"
    yield warning(
        "Copies of a score sheet disagree: {disputes}. {what_counts}. Remove the file or the row "
        "that should not count, and run again.",
        code="copies_disagree",
        disputes=[
            Message("{last} (saved last) and {other}", last=last.place, other=other.place)
            for *_, other, last in disputes
        ],
        what_counts=Message(what_counts),
    )


def _not_as_dealt(
    copies: list[Copy], answers: dict[Pair, list[_Answer]], dealt: set[Pair]
) -> Iterator[Notice]:
    renamed = [copy for copy in copies if copy.table.person != copy.dealt_to]
    for copy in renamed:
        yield warning(
            "{file} was made for {dealt_to}, but now names {person} as its reviewer, and counts "
            "as theirs. If they are one person, type the first name back.",
            code="sheet_renamed",
            file=copy.name,
            dealt_to=copy.dealt_to.name,
            person=copy.table.person.name,
        )
    added = [
        Message("{name!r} in {place}", name=pair[1], place=found[0].place)
        for pair, found in answers.items()
        if pair not in dealt
        and found[0].table.handout.submissions
        and pair[1] not in found[0].table.handout.submissions
    ]
    if added:
        yield warning(
            "Scores that were not asked for count like any other: {added}. Check that each "
            "name is spelt as in your list.",
            code="not_assigned",
            added=added,
        )
