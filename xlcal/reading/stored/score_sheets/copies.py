"""One review for each reviewer and submission, however many copies of a score sheet hold it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlcal.messages import Message, Step
from xlcal.notices import Notice, note, warning
from xlcal.reading.clean.identities import submission_key
from xlcal.reading.findings import Doubt, Finding, Offer, Skipped
from xlcal.reading.layout import FILE, Layout, column_label, row_label, runs
from xlcal.reading.raw import Context, LocatedTable
from xlcal.reading.stored.score_sheets.entries import Entry, entries_of
from xlcal.reading.stored.score_sheets.handout import SUBMISSION, Copy, Pair, ScoreSheet
from xlcal.reading.stored.score_sheets.signatures import stand_ins
from xlcal.settings import Settings
from xlcal.sheets.values import label


@dataclass(frozen=True)
class Returned:
    tables: list[LocatedTable]
    answered: set[Pair]
    declared: list[Pair]  # conflicts
    findings: list[Finding]


def returned(
    copies: list[Copy], headings: list[str], dealt: set[Pair], settings: Settings
) -> Returned:
    """Give each copy a layout of the rows in it that count."""
    entries, of_rows = defaultdict(list), []
    dealt_ids = {submission_key(name) for _, name in dealt}
    for copy in sorted(copies, key=lambda copy: copy.path.stat().st_mtime):
        own, found = entries_of(copy, headings, dealt_ids, settings)
        of_rows += found
        for entry in own:
            entries[entry.pair].append(entry)
    findings = [*stand_ins(copies, set(entries), dealt, settings), *of_rows]
    rows: dict[ScoreSheet, dict[int, str]] = {copy.table: {} for copy in copies}
    declared, disputes = [], defaultdict(list)
    for pair in sorted(entries):
        versions = _distinct(entries[pair])
        counting = _counting(versions, settings)
        if not counting:
            disputes[tuple(_sources(versions))].append(versions)
        elif len(counting) < len(versions):
            findings.append(Skipped("replaced by another copy", len(versions) - 1))
        for entry in counting or versions[-1:]:
            if entry.declares_conflict:
                declared.append(pair)
                findings += [_scored_despite_conflict(entry)] * bool(entry.scores)
            else:
                rows[entry.copy.table][entry.row] = entry.submission
    findings += [_which_copy(sources, own) for sources, own in disputes.items()]
    findings += _not_as_dealt([own[0] for own in entries.values()], dealt)
    tables = [_located(table, own, headings, settings) for table, own in rows.items()]
    return Returned(tables, set(entries), declared, findings)


def _located(
    table: ScoreSheet, rows: dict[int, str], headings: list[str], settings: Settings
) -> LocatedTable:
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
        comments=table.comment_columns(settings.comments_column),
    )
    names = {
        "reviewer": {Path(table.sheet.file_name).stem: table.person.name},
        "submission": {label(table.cell(row, SUBMISSION)): name for row, name in rows.items()},
        "criterion": {label(table.cell(table.heading_row, name)): name for name in headings},
    }
    context = Context(
        (table.sheet.file_name,),
        str(Step("a score sheet from xlcal assign for each reviewer", "a score sheet each")),
        headings={} if has_criteria else {"score": headings[0]},
        noun=table.handout.noun,
    )
    return LocatedTable(table.sheet, layout, context, names, has_every_label=True)


def _distinct(entries: list[Entry]) -> list[Entry]:
    """Oldest first. A copy that says the same as another, or only part of it, adds nothing."""
    kept: list[Entry] = []
    for entry in entries:
        if not entry.has_comment and any(o.has_comment and entry.is_part_of(o) for o in kept):
            continue
        kept = [older for older in kept if not older.is_part_of(entry)]
        if not any(entry.is_part_of(older) for older in kept):
            kept.append(entry)
    return kept


def _counting(versions: list[Entry], settings: Settings) -> list[Entry]:
    """Empty until the chair has said which, since a download sets a file's time anew."""
    if len(versions) == 1:
        return versions
    sources = _sources(versions)
    for version, source in zip(versions, sources, strict=True):
        if all(map(settings.keeps, _preferring(source, sources))):
            return [version]
    if settings.repeats == "mean" and not any(each.declares_conflict for each in versions):
        return versions
    return versions[-1:] if settings.repeats == "latest" else []


def _sources(versions: list[Entry]) -> list[str]:
    """Name each by its file, or by as much more as tells them apart."""
    for names in ([v.copy.name for v in versions], [v.copy.table.sheet.title for v in versions]):
        if len(set(names)) == len(names):
            return names
    return [version.place for version in versions]


def _preferring(source: str, sources: Sequence[str]) -> list[str]:
    """Give values of `keep`. Each names both copies, so that a third is asked about anew."""
    return [f"{source} over {other}" for other in sources if other != source]


def _which_copy(sources: Sequence[str], disputes: list[list[Entry]]) -> Doubt:
    first = disputes[0]
    question = warning(
        "Copies of the score sheet of {name} disagree about {submissions}: {rows}.",
        code="copies_disagree",
        name=first[0].pair[0],
        submissions=[versions[0].submission for versions in disputes],
        rows=[Message("{place} has {what}", place=v.place, what=_in_words(v)) for v in first],
    )
    offers = [
        Offer(
            Message("the copy in {name} is right", name=source),
            {"keep": _preferring(source, sources)},
        )
        for source in reversed(sources)
    ]
    return Doubt(question, offers, must_stop=True)


def _in_words(entry: Entry) -> Message | str:
    table = entry.copy.table
    cells = (label(table.cell(entry.row, heading)) for heading in table.handout.score_headings)
    return Message("a conflict") if entry.declares_conflict else "/".join(c or "-" for c in cells)


def _scored_despite_conflict(entry: Entry) -> Notice:
    return note(
        "{name} declared a conflict with {submission} in {place}, so their scores for it do not "
        "count. If there is no conflict, clear that cell.",
        code="conflict_declared",
        name=entry.pair[0],
        submission=entry.submission,
        place=entry.place,
    )


def _not_as_dealt(entries: list[Entry], dealt: set[Pair]) -> Iterator[Notice]:
    added = [
        Message("{name!r} in {place}", name=entry.submission, place=entry.place)
        for entry in entries
        if entry.pair not in dealt
        and entry.copy.is_marked
        and entry.submission not in entry.copy.handout.submissions
    ]
    if added:
        yield warning(
            "Scores that were not asked for count like any other: {added}. Check that each "
            "name is spelt as in your list.",
            code="not_assigned",
            added=added,
        )
