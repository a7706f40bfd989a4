"""Groups tables by their headings, and takes out those that only repeat others in their group.

A copy counts once. One that differs is a version, and the chair says which version counts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean

from xlcal.messages import Message
from xlcal.notices import warning
from xlcal.reading.findings import Doubt, Finding, NotRead, Offer
from xlcal.reading.tables.lines import BEYOND_CHANCE, Line, matching, pooled, without
from xlcal.reading.tables.naming import stem
from xlcal.reading.tables.table import Table
from xlcal.reading.tables.totals import ROUNDING
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches, plain
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.values import label, number

Scores = dict[tuple[tuple[str, ...], str], str]  # by the row's labels and the heading

_COPY_MARK = r"^copy of |[ _-]*(?:\(\d+\)|\(?\bcopy\b(?: ?\d+)?\)?|\(?\b(?:backup|old)\b\)?)$"
_SUMMARY = rf"{words.TOTAL}|summary|results?|ranking|overall|overview|all"
_ACROSS_SHEETS = r"!.+[,+].+!|(?:AVERAGE|SUM)\(.*!"
_FEW_CHANGES = 0.25  # the share of scores in which two versions of one table differ


def grouped(tables: Sequence[Table], settings: Settings) -> list[list[Table]]:
    """Each table of a group has the others' columns of scores. One may have added remarks."""
    groups: list[tuple[set[str], set[str], list[Table]]] = []
    for table in tables:
        columns = [c for c in _side_first(table, settings) if c.heading] if tables[1:] else []
        scored = [column for column in columns[1:] if column.holds_scores]
        side = [column for column in columns[:1] if len(scored) < 2 or column.repeats]
        needed = {plain(column.heading) for column in scored + side}
        has = {plain(column.heading) for column in columns}
        for theirs, have, group in groups:
            if needed and needed <= have and theirs <= has and len(has & have) > 1:
                group.append(table)
                break
        else:
            groups.append((needed, has, [table]))
    return [group for _, _, group in groups]


def without_repetitions(
    tables: list[Table], settings: Settings
) -> tuple[list[Table], list[Finding]]:
    """Leave out copies, summaries and tables that are still empty, though one always stays."""
    if len(tables) < 2 or tables[0].stated.scores:
        return tables, []
    scores = {table: _scores(table, settings) for table in tables}
    gone = {table: Message("no scores") for table in tables if not scores[table]}
    if len(gone) == len(tables):
        return tables[:1], []
    doubts = []
    for table, original in _likenesses([t for t in tables if t not in gone], scores):
        own, theirs = scores[table], scores[original]
        is_namesake = _unmarked(table) == _unmarked(original) and _is_marked(table)
        is_list = any(len(labels) > 1 for labels, _ in islice(own, 1))
        changed = sum(own[key] != theirs[key] for key in own.keys() & theirs.keys())
        is_pair = len(tables) == 2 and (is_list or len({heading for _, heading in own}) > 1)
        if (
            settings.keeps(table.title)
            or settings.each_sheet not in (None, "part")
            and not is_namesake
        ):
            continue
        if own.items() <= theirs.items() and (is_namesake or is_list or is_pair and own == theirs):
            gone[table] = Message("a copy of {name!r}", name=original.title)
        elif own == theirs and len(own) >= BEYOND_CHANCE:
            doubts.append(_same_scores(table, original))
        elif changed and not settings.repeats:
            shared = len(own.keys() & theirs.keys())
            if (
                is_namesake
                or is_pair
                and 2 * shared > len(own)
                and changed <= _FEW_CHANGES * shared
            ):
                doubts.append(versions(original.title, table.title, keeps=not is_namesake))
    rest = [table for table in tables if table not in gone]
    for table in (rest[0], rest[-1]) if len(rest) > 2 else ():
        others = [scores[other] for other in rest if other is not table]
        overlaps = any(scores[table].keys() & other.keys() for other in others)
        if (
            overlaps
            and not settings.keeps(table.title)
            and (is_summary(table) or _sums_up(scores[table], others))
        ):
            gone[table] = Message("a summary")
    findings = [
        NotRead(Message("{name!r}: {why}", name=t.title, why=why), table=t.title)
        for t, why in gone.items()
    ]
    return [table for table in tables if table not in gone], [*findings, *doubts]


def versions(one: str, other: str, keeps: bool = False) -> Doubt:
    question = warning(
        "{names!r} look like versions of one table, but some scores differ.",
        code="differing_copies",
        names=[one, other],
    )
    offers = [
        Offer(Message("{name!r} is out of date", name=name), {"ignore": [name]})
        for name in (other, one)
    ]
    both = Offer(Message("they are not versions, and both count"), {"keep": [other]})
    return Doubt(question, offers + [both] * keeps, is_of_layout=True)


def is_summary(table: Table) -> bool:
    """By its name, or by formulas that add up other sheets in most of its rows."""
    if (
        matches(_SUMMARY, table.sheet.name)
        or table.sheet.is_among_files
        and matches(_SUMMARY, stem(table))
    ):
        return True
    formulas = table.sheet.formulas.items()
    rows = {row for (row, _), formula in formulas if re.search(_ACROSS_SHEETS, formula.text)}
    return 2 * len(rows) > len(table.body)


def _side_first(table: Table, settings: Settings) -> list[Line]:
    """Give its columns, starting with the one that names its rows."""
    columns = pooled([table], settings.scale).columns
    texts = [c for c in columns if len(c.cells) == c.size and not c.holds_numbers]
    sides = [*matching(columns, words.CORNER), *texts, *columns][:1]
    return sides + without(columns, *sides)


def _scores(table: Table, settings: Settings) -> Scores:
    side, *others = _side_first(table, settings)
    names = [side, *filter(_holds_names, others)]
    labels = list(zip(*(map(folded, column.labels) for column in names), strict=True))
    return {
        (labels[position], plain(column.heading)): label(cell)
        for column in without(others, *names)
        if column.holds_scores
        for position, cell in column.cells.items()
        if not matches(words.STATISTIC, labels[position][0])
    }


def _holds_names(column: Line) -> bool:
    """Teams may be called A, B and C, as grades are."""
    is_headed = matches(f"{words.THING}|{words.PERSON}", column.heading)
    return column.repeats and (is_headed or not column.holds_scores)


def _likenesses(tables: list[Table], scores: dict[Table, Scores]) -> Iterator[tuple[Table, Table]]:
    """Pair each table with any fuller one that it may repeat, without trying every pair."""
    fullest_first = sorted(tables, key=lambda table: (-len(scores[table]), _is_marked(table)))
    earlier: dict[object, Table] = {}
    for table in fullest_first:
        keys = [_unmarked(table), frozenset(scores[table].items())]
        found = [earlier[key] for key in keys if key in earlier]
        if table is not fullest_first[0]:
            yield table, next(iter(found), fullest_first[0])
        for key in keys:
            earlier.setdefault(key, table)


def _same_scores(table: Table, original: Table) -> Doubt:
    question = warning(
        "{name!r} holds the very same scores as {other!r}.",
        code="same_scores",
        name=table.title,
        other=original.title,
    )
    offers = [
        Offer(Message("{name!r} is a copy", name=table.title), {"ignore": [table.title]}),
        Offer(Message("both count"), {"keep": [table.title]}),
    ]
    return Doubt(question, offers, is_of_layout=True)


def _is_marked(table: Table) -> bool:
    """As Excel and Windows name a copy: `Ann (2)`, `Copy of Ann`, `Ann - Copy`."""
    return any(re.search(_COPY_MARK, folded(name)) for name in (table.sheet.name, stem(table)))


def _unmarked(table: Table) -> tuple[str, ...]:
    names = (re.sub(_COPY_MARK, "", folded(name)) for name in (table.sheet.name, stem(table)))
    return (*names, "" if table.is_alone else str(table.area))


def _sums_up(own: Scores, others: list[Scores]) -> bool:
    """With figures that no judge gave, since one judge may well be the mean of two."""
    theirs = defaultdict(list)
    for key, text in (item for other in others for item in other.items()):
        if key in own and (value := number(text)) is not None:
            theirs[key].append(value)
    pairs = [(value, theirs[key]) for key in theirs if (value := number(own[key])) is not None]
    given = {value for _, values in pairs for value in values}
    is_unlike = any(value % 1 or value > max(given) for value, _ in pairs if value not in given)
    if not is_unlike or len({value for value, _ in pairs}) <= 2:
        return False
    return any(
        all(abs(value - summary(values)) <= ROUNDING for value, values in pairs)
        for summary in (fmean, sum)
    )
