"""Tables without reviews that say what each submission is, or who has a conflict."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from xlcal.notices import InputError
from xlcal.reading.clean.identities import submission_key
from xlcal.reading.detect.descriptions import describe
from xlcal.reading.layout import Stated
from xlcal.reading.raw import Description, Fact, Found, Person, RawReviews
from xlcal.reading.tables.lines import Line, Pool, first, matching, pooled, without
from xlcal.reading.tables.naming import stem
from xlcal.reading.tables.table import Table, find_table
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import CONFLICTS, ID, PERSON, THING, TITLE, matches, plain
from xlcal.reading.vocabulary.systems import PLAIN, SYSTEMS
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.cells import EVERYTHING
from xlcal.sheets.files import load
from xlcal.sheets.values import is_error, is_name, label

_RESULTS = "|".join((*PLAIN.score, words.STATISTIC, words.FIGURE, words.TOTAL + " .*"))
# HotCRP's export has paper, title, first, last, email and conflicttype, or given_name and
# family_name in later versions. The first pattern that fits a heading wins.
_CONFLICT_HEADINGS = (
    (rf"{THING}s?[ -]?{ID}s?", rf"{THING}s?(?: name)?", ID, TITLE),
    (rf"{PERSON}s?(?:[ -]?(?:name|{ID}))?", r"(?:full )?name|pc"),
    (r"(?:first|given)(?: ?name)?",),
    (r"(?:last|family|sur)(?: ?name)?",),
    (rf"(?:{PERSON} ?|pc )?e-?mail(?: address)?",),
    (r"conflict(?: ?type)?|coi",),
)
_OF_A_REVIEWER = rf"action|conflict ?type|(?:assigned )?{PERSON}(?: name| {ID})?"
_NO_CONFLICT = r"no|n|none|false|0|no conflict|(?:pinned )?(?:unconflicted|non-?conflict)"


def read_conflicts(path: Path, encoding: str | None = None) -> list[tuple[Person, str]]:
    book, source = load(path, encoding)
    sheets = [sheet for sheet in book.from_file(source.name, True).sheets if sheet.rows]
    for sheet in [sheet for sheet in sheets if matches(CONFLICTS, sheet.name)] or sheets:
        if (found := conflicts_in(find_table(sheet, EVERYTHING, Settings(), Stated()))) is not None:
            return found
    raise InputError(
        "{file} is no list of conflicts. Give each conflict a row, under the headings Reviewer and "
        "Submission, or download PC conflicts from HotCRP.",
        code="bad_conflicts",
        file=source.name,
    )


def with_listed_conflicts(
    found: Found, settings: Settings, remembered: Sequence[tuple[Person, str]] = ()
) -> Found:
    """Add those in the file of conflicts or, if none is given, those of an earlier run."""
    listed = (
        read_conflicts(Path(settings.conflicts), settings.encoding)
        if settings.conflicts
        else remembered
    )
    return found._replace(raw=replace(found.raw, conflicts=[*found.raw.conflicts, *listed]))


def lists_conflicts(table: Table) -> bool:
    is_named = (
        matches(CONFLICTS, table.sheet.name)
        or table.sheet.is_among_files
        and matches(CONFLICTS, stem(table))
    )
    has_scores = any(matches("|".join(PLAIN.score), text) for text, _ in table.headings.values())
    return is_named and not has_scores and conflicts_in(table) is not None


def conflicts_in(table: Table) -> list[tuple[Person, str]] | None:
    """None if the table has no headings for a reviewer and a submission."""
    pool = pooled([table], None)
    columns = [first(pool.columns, patterns) for patterns in _CONFLICT_HEADINGS]
    if not columns[0] or not (columns[1] or columns[3] or columns[4]):
        return None
    found = []
    for row in table.body:
        cells = (column and table.sheet.label_cell(row, column.number) for column in columns)
        submission, name, given, family, email, kind = map(label, cells)
        name = name or f"{given} {family}".strip() or email
        if not is_name(submission) or (kind and re.fullmatch(_NO_CONFLICT, folded(kind))):
            continue
        if not name or is_error(name) or is_error(submission):
            raise InputError(
                "A conflict needs a reviewer and a submission, and {place} lacks one. Fill it in.",
                code="bad_conflicts",
                place=table.sheet.row_place(row),
            )
        found.append((Person(name, email), submission))
    return found


def is_catalogue(table: Table) -> bool:
    """A sheet such as EasyChair's Submissions, which lists them all, with their titles."""
    names = (table.sheet.name, stem(table) * table.sheet.is_among_files)
    has_titles = any(matches(TITLE, text) for text, _ in table.headings.values())
    is_exported = any(system.decision_heading(table.heading_texts) for system in SYSTEMS)
    is_named = has_titles and any(matches(f"{THING}s|titles", name) for name in names)
    return is_named or is_exported and not table.system.name


def with_lookup(raw: RawReviews, table: Table, settings: Settings) -> RawReviews:
    """Add what a table says of each submission, if its ids are the reviews'."""
    known = {submission_key(name): name for name in raw.submissions}
    pool = pooled([table], settings.scale)
    ids = _id_column(raw, pool, known)
    if ids is None:
        return raw
    names = [
        known.get(submission_key(name), name * (is_catalogue(table) and is_name(name)))
        for name in ids.labels
    ]
    # A pivot table has a column for each reviewer.
    taken = {
        *map(plain, set(raw.cells.reviewer_name)),
        *(plain(each.heading) for each in raw.descriptions if each.role == "detail"),
    }
    columns = [
        column for column in without(pool.columns, ids) if plain(column.heading) not in taken
    ]
    decision = raw.context.system.decision_heading(table.heading_texts)
    free = without(columns, *matching(columns, _RESULTS))
    if matching(pool.columns, _OF_A_REVIEWER):  # then a bare name or email is no author's
        free = without(free, *matching(free, "|".join(sum(_CONFLICT_HEADINGS[1:5], ()))))
    described = describe(names, free, PLAIN, settings, decision)
    descriptions = [
        Description(role, lines[0].heading, _facts(pool, names, lines))
        for role, lines in described
        if role != "track" or settings.track_column or not raw.facts("track")
    ]
    return replace(
        raw,
        submissions=[*raw.submissions, *filter(None, names)],
        descriptions=[*raw.descriptions, *descriptions],
    )


def _facts(pool: Pool, names: list[str], lines: Sequence[Line]) -> list[Fact]:
    def cell(position: int) -> object:
        joined = " ".join(label(line.cells[position]) for line in lines if position in line.cells)
        return joined if lines[1:] else lines[0].cells.get(position)

    rows = (row for _, row in pool.rows)
    return [
        Fact(name, cell(position), pool.tables[0].sheet, row, lines[0].number)
        for position, (name, row) in enumerate(zip(names, rows, strict=True))
        if name
    ]


def _id_column(raw: RawReviews, pool: Pool, known: dict[str, str]) -> Line | None:
    """Numbers alone prove nothing: a list of reviewers counts 1, 2, 3 too."""
    own_heading = plain(raw.context.headings.get("submission"))
    headings = rf"{THING}s?(?:[ -]?{ID})?" + f"|{ID}" * is_catalogue(pool.tables[0])
    for column in pool.columns:
        is_headed = (
            column.heading
            and plain(column.heading) == own_heading
            or matches(headings, column.heading)
        )
        counts_rows = column.holds_numbers and min(column.figures.values()) <= 1
        shared = sum(submission_key(name) in known for name in column.names)
        is_most = 2 * shared > min(len(known), len(column.names))
        if shared and pool.are_told_apart([column]) and (is_headed or is_most and not counts_rows):
            return column
    return None
