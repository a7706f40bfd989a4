"""Finds the reviews among all the tables of some files, and accounts for every other table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xlcal.messages import Fix, Message, Option
from xlcal.notices import InputError, warning
from xlcal.reading.books.authors import author_details, lists_authors
from xlcal.reading.books.choosing import choose
from xlcal.reading.books.cutting import Scope, tables_in, without_stray_cell
from xlcal.reading.books.exports import gaps_in_export
from xlcal.reading.books.lookups import conflicts_in, is_catalogue, lists_conflicts, with_lookup
from xlcal.reading.findings import Doubt, Finding, NotRead, Offer, of_kind
from xlcal.reading.raw import Found, RawReviews, joined
from xlcal.reading.tables.table import Table
from xlcal.settings import Settings
from xlcal.sheets.cells import Sheet
from xlcal.sheets.values import label, number

_ROWS_IN_A_KEY = 15


def find_reviews(
    scopes: Sequence[Scope],
    settings: Settings,
    other_sheets: Sequence[Sheet] = (),
    start: Found | None = None,
) -> Found:
    """`other_sheets` may only describe submissions. `start` has any reviews read already."""
    tables, findings = _tables(scopes, settings)
    if not (tables or start):
        raise InputError(
            "Every table is left out by {option}. Keep one.",
            code="all_ignored",
            option=Option("ignore"),
        )
    searched = [table for table in tables if not (lists_conflicts(table) or lists_authors(table))]
    searched = searched or ([] if start else tables)
    searched, of_pointing = _with_scores(searched)
    chosen, of_choice = choose(searched, settings, start.raw if start else None)
    parts = [start] if start else []
    parts += [Found(each.located, each.raw, each.findings) for each in chosen if each.raw]
    if (
        start
        and chosen
        and chosen[0].rubric != {name.casefold() for name in start.raw.counted if name}
    ):
        raise InputError(
            "The reviews in {name!r} do not have the score sheets' criteria, so they cannot be "
            "ranked together. Give them the same columns, or {fix}.",
            code="other_criteria",
            name=chosen[0].titles,
            fix=Fix("ignore", chosen[0].tables[0].sheet.file_name),
        )
    read = [table for each in chosen for table in each.tables]
    others, of_others = _tables([Scope(sheet) for sheet in other_sheets if sheet.rows], settings)
    findings += [
        *of_pointing,
        *of_choice,
        *(each for part in parts for each in part.findings),
        *of_others,
    ]
    explained = {each.table for each in of_kind(NotRead, findings)}
    raw = joined([part.raw for part in parts])
    for table in [table for table in tables if table not in read] + others:
        raw, what = _with_other_table(
            raw, table, any(each.sheet is table.sheet for each in read), settings
        )
        findings += [NotRead(what)] if what and table.title not in explained else []
    findings += _cut_short([scope.sheet for scope in scopes])
    located = [table for part in parts for table in part.tables]
    return Found(located, raw, [*findings, *gaps_in_export(raw, located[0], settings)])


def _tables(scopes: Sequence[Scope], settings: Settings) -> tuple[list[Table], list[Finding]]:
    """Give their tables, but for those that are to be ignored."""
    trimmed = list(map(without_stray_cell, scopes))
    kept, findings = [], list[Finding](stray for _, strays in trimmed for stray in strays)
    for table in (table for scope, _ in trimmed for table in tables_in(scope, settings)):
        names = (table.title, table.sheet.name, table.sheet.title, *table.caption_texts[-1:])
        if ignored_as := settings.ignores(*names):
            findings.append(NotRead(Message("{name!r}: ignored", name=table.title), ignored_as))
        else:
            kept.append(table)
    return kept, findings


def _with_scores(tables: list[Table]) -> tuple[list[Table], list[Finding]]:
    """Areas apply to every sheet, and one of notes has text there, or nothing."""

    def pointed_cells(table: Table) -> list[object]:
        areas = (table.sheet.rows_in(area).values() for area in table.stated.scores)
        return [cell for rows in areas for row in rows for cell in row.values()]

    if len(tables) < 2 or not tables[0].stated.scores:
        return tables, []
    filled = [table for table in tables if pointed_cells(table)] or tables[:1]
    texts = [t.title for t in filled if all(number(cell) is None for cell in pointed_cells(t))]
    if len(texts) in (0, len(filled)):
        return filled, []
    question = warning("{names!r} has only text in those cells.", code="which_sheet", names=texts)
    offer = Offer(Message("{names!r} holds no reviews", names=texts), {"ignore": texts})
    return [t for t in filled if t.title not in texts], [Doubt(question, [offer], True, True)]


def _with_other_table(
    raw: RawReviews, table: Table, is_beside_reviews: bool, settings: Settings
) -> tuple[RawReviews, Message | None]:
    """Take what a table says of submissions, conflicts or the scale, and say if it went unused."""
    if lists_conflicts(table):
        return replace(raw, conflicts=[*raw.conflicts, *(conflicts_in(table) or ())]), None
    if lists_authors(table) and (details := author_details(raw, table)):
        return replace(raw, descriptions=[*raw.descriptions, *details]), None
    if is_beside_reviews and len(table.body) <= _ROWS_IN_A_KEY:
        rows = table.sheet.rows_in(table.area).values()
        captions = (*raw.context.captions, *(" ".join(map(label, row.values())) for row in rows))
        raw = replace(raw, context=replace(raw.context, captions=captions))
    described = with_lookup(raw, table, settings)
    if len(described.descriptions) > len(raw.descriptions):
        used = Message("{name!r}, but for what it says of each submission", name=table.title)
        return described, None if is_catalogue(table) else used
    is_a_sheet = table.is_alone and table.sheet.name
    return raw, Message("a sheet ({name!r})" if is_a_sheet else "{name!r}", name=table.title)


def _cut_short(sheets: Sequence[Sheet]) -> Iterator[Finding]:
    for sheet in (sheet for sheet in sheets if sheet.ends_abruptly):
        yield warning(
            "The last line of {name} has fewer cells than the others, and no line end. If the "
            "file was cut short, reviews are missing: download it again.",
            code="cut_short",
            name=sheet.title or "the file",
        )
