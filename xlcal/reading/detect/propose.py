"""Proposes a layout for each of some tables that have the same headings.

rows that count → axes (structure) → their roles (axes) → the scores (choice) → positions (locate)
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from xlcal.messages import Fix, Message, Option
from xlcal.notices import InputError, warning
from xlcal.reading.detect import doubts
from xlcal.reading.detect.axes import PROOF, Kind, Sharing, evidence_of_heading
from xlcal.reading.detect.choice import choose_scores
from xlcal.reading.detect.locate import Locator, Proposal
from xlcal.reading.detect.structure import Structure
from xlcal.reading.detect.weighing import sharings_of
from xlcal.reading.findings import Assumption, Finding, NotRead, Skipped
from xlcal.reading.layout import REVIEWER, SUBMISSION, RowTest, runs
from xlcal.reading.raw import LocatedTable
from xlcal.reading.tables import rows
from xlcal.reading.tables.lines import Line, Pool, pooled, without
from xlcal.reading.tables.table import Table
from xlcal.reading.vocabulary.weights import weighted
from xlcal.settings import Settings
from xlcal.sheets.cells import column_letters
from xlcal.sheets.limits import MOST_GRID_CELLS, check_limit
from xlcal.sheets.values import number


def propose(
    tables: Sequence[Table], settings: Settings
) -> tuple[list[LocatedTable], list[Finding]]:
    tests = [rows.row_tests(table, settings) for table in tables]
    structure = _structure(list(map(rows.passing, tables, tests)), settings)
    pool, left_out = structure.pool, [set[int]() for _ in tables]
    findings = list(_ignored_columns(pool, settings))
    findings += (each for table in tables if table.stated.scores for each in _rows_outside(table))
    findings += _idle_tests(tables, tests, settings)
    scores = [c for c in structure.candidates if c.holds_scores] or structure.given.scores
    if reasons := dict(rows.rows_without_reviews(pool, structure.keys, scores, settings)):
        for index, row in map(pool.rows.__getitem__, reasons):
            left_out[index].add(row)
        findings += _rows_not_read(structure, reasons)
        structure = _structure(list(map(_without_rows, pool.tables, left_out)), settings)

    sharings = sharings_of(structure)
    if not sharings:
        raise _no_sharing(structure)
    proposal = Proposal(structure, sharings[0], choose_scores(structure, sharings[0]))
    if proposal.is_grid:
        filled = sum(len(column.cells) for column in proposal.score_columns)
        check_limit(filled, MOST_GRID_CELLS, "filled cells in a grid")
    else:
        _refuse_spilled_decimals(proposal)
    locators = [
        Locator(proposal, n, table, left_out[n], tests[n]) for n, table in enumerate(tables)
    ]
    located = [locator.located() for locator in locators if locator.has_scores]
    if not located:
        raise _no_scores(structure)
    findings += [*_doubts(proposal, sharings), *_assumptions(proposal), *_unused(proposal)]
    return located, findings


def _structure(tables: Sequence[Table], settings: Settings) -> Structure:
    pool = pooled(tables, settings.scale)
    columns = [column for column in pool.columns if not _ignored_as(column, settings)]
    if not pool.rows or not columns:
        raise InputError(
            "No row passes {option} {tests!r}. Check how the sheet spells it."
            if settings.where
            else "There are no scores in {areas} yet. Enter some.",
            code="no_scores",
            option=Option("where"),
            tests=settings.where,
            areas=[table.sheet.area(*table.extent) for table in tables],
        )
    return Structure(pool, columns, settings)


def _without_rows(table: Table, left_out: set[int]) -> Table:
    return replace(table, body={row: table.body[row] for row in table.body if row not in left_out})


def _ignored_as(column: Line, settings: Settings) -> str:
    """A heading in two halves goes by either, and a letter serves where no heading is that."""
    if not settings.ignore:
        return ""
    halves = column.heading.split(" - ")
    found = settings.ignores(column.heading, weighted(column.heading).name, *halves)
    letter = column_letters(column.number)
    return found or (letter if letter in settings.ignore and not column.heading else "")


def _ignored_columns(pool: Pool, settings: Settings) -> Iterator[Finding]:
    for column in pool.columns:
        if name := _ignored_as(column, settings):
            yield NotRead(Message("{line}: ignored", line=pool.place(column)), name)


def _idle_tests(
    tables: Sequence[Table], tests: list[tuple[RowTest, ...]], settings: Settings
) -> Iterator[Finding]:
    """A value that is mistyped after != keeps no row out."""
    for index, text in enumerate(settings.where):
        pairs = list(zip(tables, (own[index : index + 1] for own in tests), strict=True))
        if "!=" in text and all(
            len(rows.passing(t, test).body) == len(t.body) for t, test in pairs
        ):
            yield warning(
                "{test!r} keeps no row out. If it should, check its spelling.",
                code="where_unused",
                test=text,
            )


def _rows_not_read(structure: Structure, reasons: dict[int, str]) -> Iterator[Finding]:
    """A list's are counted. A grid's few are named."""
    pool, keys = structure.pool, structure.keys
    for name in {key.labels[n] for n in reasons if reasons[n] == rows.IGNORED for key in keys}:
        if ignored_as := structure.settings.ignores(name):
            yield NotRead(Message("{name!r}: ignored", name=name), ignored_as)
    if len(keys) > 1:
        counts = Counter(reasons.values())
        yield from map(Skipped, counts, counts.values())
        return
    for position, reason in sorted(reasons.items()):
        name = keys[0].labels[position] if keys and position in keys[0].cells else ""
        line = Line(name, [pool.rows[position][1]], 0, None, is_row=True)
        if reason != rows.IGNORED:
            why = Message("a summary" if reason == rows.TOTALS else "no scores")
            yield NotRead(Message("{line}: {why}", line=line.place(), why=why))


def _no_scores(structure: Structure) -> InputError:
    where = structure.pool.tables[0].title or "the table"
    return InputError(
        "There are no scores in {where} yet. Enter some.", code="no_scores", where=where
    )


def _no_sharing(structure: Structure) -> InputError:
    if not structure.scored and not structure.candidates:
        return _no_scores(structure)
    return InputError(
        "Cannot tell which cells name the submissions. {fix:^}, or {point}.",
        code="which_submission",
        fix=Fix("submission_column", choices=tuple(c.option_value for c in structure.columns)),
        point=Fix("submissions_at"),
    )


def _refuse_spilled_decimals(proposal: Proposal) -> None:
    """`Ann,P1,4,5` under three headings must not be read as 4."""
    for table in proposal.structure.pool.tables:
        beyond = max(table.headings, default=-1) + 1
        for row, cells in (
            table.body.items() if table.sheet.origin == "text" and not table.stated.scores else ()
        ):
            if beyond in cells and number(cells[beyond]) is not None:
                raise table.sheet.refusal(
                    row,
                    beyond,
                    "holds a number under no heading. A comma in a score or a name may have split "
                    "a cell in two: put that cell in quotes, or give the column a heading.",
                    code="number_without_heading",
                )


def _doubts(proposal: Proposal, sharings: list[Sharing]) -> Iterator[Finding]:
    """In the order in which they are best asked: each may make the next one needless."""
    structure, sharing = proposal.structure, proposal.sharing
    yield from doubts.of_bare_numbers(structure)
    is_unnamed = sharing.reviewer.kind is Kind.NOBODY and sharing.reviewer.evidence[REVIEWER] < 0
    if len(sharings) > 1 or is_unnamed:
        yield doubts.which_sharing(structure, sharings)
    yield from doubts.of_ids(structure, sharing)
    yield from doubts.of_other_axes(structure, sharing)
    yield from proposal.choice.findings
    yield from _lines_of_other_forms(proposal)


def _lines_of_other_forms(proposal: Proposal) -> Iterator[Finding]:
    """In EasyChair's `scores`, another track's form may call the overall score something else."""
    pool, heading = proposal.structure.pool, proposal.choice.score_heading
    unpacked = [c for c in pool.columns if c.number in pool.tables[0].sheet.unpacked_from]
    own = next((column for column in unpacked if column.heading == heading), None)
    lacking = sorted(set().union(*(c.cells for c in unpacked)) - own.cells.keys()) if own else []
    if lacking:
        yield warning(
            "Left out {count:review} with scores but no {heading!r}: {rows}. If their form calls "
            "it something else, rank each track on its own.",
            code="other_score_label",
            count=len(lacking),
            heading=heading,
            rows=[
                pool.tables[i].sheet.row_place(row)
                for i, row in map(pool.rows.__getitem__, lacking)
            ],
        )


def _assumptions(proposal: Proposal) -> Iterator[Finding]:
    """Record the roles that neither an option nor a heading gave."""
    structure, settings = proposal.structure, proposal.structure.settings
    for role, axis in zip((REVIEWER, SUBMISSION), proposal.sharing[:2], strict=True):
        heading = axis.columns[0].heading if axis.columns else ""
        is_headed = evidence_of_heading(heading, structure.pool.system, PROOF)[role]
        if axis.kind is not Kind.ROWS or axis.roles or is_headed:
            continue
        if proposal.is_grid and not (settings.reviewers_in or structure.given.labels):
            way = "rows" if role == REVIEWER else "columns"
            yield Assumption("reviewers in", way, "reviewers_in")
        elif not proposal.is_grid and axis.columns:
            yield Assumption(f"{role}s", heading, f"{role}_column")
    for axis in proposal.sharing.axes:
        if axis.kind is Kind.TABLES and not axis.roles and not structure.pool.system.sheet_is_track:
            role = next((role for role, own in proposal.axes.items() if axis in own), "part")
            yield Assumption("each sheet", role, "each_sheet")


def _unused(proposal: Proposal) -> Iterator[Finding]:
    """Name every column that gave no score and no label, and the rows above the table."""
    structure, pool = proposal.structure, proposal.structure.pool
    used = [*proposal.score_columns, *proposal.beside.values(), *proposal.choice.confidence]
    for role, lines in proposal.described:
        used += lines if role in ("title", "track", "decision") else []
    used += [*proposal.choice.explained, *(line for own in proposal.comments for line in own)]
    rest = [column for column in without(structure.rest, *used) if column.cells]
    details = [line for _, lines in proposal.described for line in lines if line in rest]
    if unused := without(rest, *details):
        yield NotRead(Message("{columns:1000}", columns=list(map(pool.place, unused))))
    if details:
        places = list(map(pool.place, details))
        yield NotRead(Message("{columns:1000} as scores (kept as details)", columns=places))
    if above := sum(len(table.captions) for table in pool.tables) * proposal.is_grid:
        yield NotRead(Message("{count:row} above the table", count=above))


def _rows_outside(table: Table) -> Iterator[Finding]:
    """Name the rows with figures in the columns that were pointed at, but not in their areas."""
    _, lefts, _, rights = zip(*table.stated.scores, strict=True)
    below = table.sheet.rows_in(
        (min(table.body, default=1), min(lefts), table.area[2], max(rights))
    )
    has_figures = (row for row in below if any(number(c) is not None for c in below[row].values()))
    spans = runs(row for row in has_figures if row not in table.body)
    if spans:
        rows = [str(first) if first == last else f"{first} to {last}" for first, last in spans]
        where = Message(" of {name!r}", name=table.sheet.title) if table.sheet.title else ""
        yield NotRead(
            Message("figures in row {rows}{where}, outside the scores", rows=rows, where=where)
        )
