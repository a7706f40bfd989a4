"""The rows that hold no review: those that `where` keeps out, drafts, totals and notes.

Team     Judge  Score
Atlas    Ann    4
Atlas    Bob    5
Average         4.5     is left out
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean, median

from xlcal.messages import Fix
from xlcal.notices import InputError
from xlcal.reading.layout import RowTest
from xlcal.reading.tables.lines import Line, Pool
from xlcal.reading.tables.table import Table
from xlcal.reading.tables.totals import ROUNDING
from xlcal.reading.vocabulary.headings import CONFLICTS, STATISTIC, TOTAL, matches, mentions, plain
from xlcal.reading.vocabulary.scores import TICKS
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.cells import Cell, column_letters, column_number
from xlcal.sheets.values import is_conflict, is_name, label, number

TOTALS, NOTES, IGNORED = "holding totals", "without a score", "ignored"
_STATUS = r"(?:review )?(?:status|state)"
_DRAFT = r"(?:is )?draft|unsubmitted|not submitted|in progress|incomplete|unfinished"
_FINISHED = r"(?:review )?(?:is )?(?:submitted|completed?|finished)"
_NO = r"no|n|not|false|0|free|without"
_WORDS_IN_A_NOTE = 4


def row_tests(table: Table, settings: Settings) -> tuple[RowTest, ...]:
    """Give the chair's conditions, and those that keep out drafts and conflicted reviews."""
    tests = [_stated_test(table, text) for text in settings.where]
    system = table.system
    of_a_review = "|".join((*system.reviewer, *system.reviewer_key, *system.score))
    if not any(matches(of_a_review, text) for text, _ in table.headings.values()):
        return tuple(tests)  # in a grid, a row's status is the submission's
    for column, (heading, _) in table.headings.items():
        if column not in {test.column for test in tests}:
            values = _not_counting(heading, (cells.get(column) for cells in table.body.values()))
            tests += [RowTest(column, heading, value, must_equal=False) for value in values]
    return tuple(tests)


def _not_counting(heading: str, cells: Iterable[Cell]) -> list[str]:
    """Give the values under this heading which say that a review is unfinished or conflicted."""
    is_flag = matches(_DRAFT, heading) or matches(CONFLICTS, heading) and not mentions(_NO, heading)
    if not (is_flag or matches(f"{_STATUS}|{_FINISHED}", heading)):
        return []
    counts = Counter(folded(label(cell)) for cell in cells)
    if matches(_STATUS, heading):
        return [
            text for text in counts if re.search(rf"\b(?:{_DRAFT})$", text) or is_conflict(text)
        ]
    found = [text for text in counts if (text in TICKS if is_flag else re.fullmatch(_NO, text))]
    # A box that most have ticked says something else, such as "I have declared my conflicts".
    return found if 2 * sum(map(counts.__getitem__, found)) < counts.total() else []


def passing(table: Table, tests: Sequence[RowTest]) -> Table:
    def passes(row: int) -> bool:
        return all(test.passes(table.sheet.label_cell(row, test.column)) for test in tests)

    return (
        replace(table, body={n: table.body[n] for n in filter(passes, table.body)})
        if tests
        else table
    )


def _stated_test(table: Table, text: str) -> RowTest:
    wanted, _, value = (part.strip() for part in text.partition("="))
    wanted, must_equal = wanted.removesuffix("!").strip(), not wanted.endswith("!")
    columns = [n for n, heading in table.headings.items() if plain(heading.text) == plain(wanted)]
    if len(columns) == 1:
        return RowTest(columns[0], table.headings[columns[0]].text, value, must_equal)
    letters = wanted.upper()
    if re.fullmatch("[A-Z]{1,3}", letters) and column_number(letters) <= table.sheet.width:
        return RowTest(column_number(letters), letters, value, must_equal)
    choices = (heading.text or column_letters(n) for n, heading in table.headings.items())
    raise InputError(
        "No one column is headed {wanted!r}. {fix:^}, or a column's letter, before the =.",
        code="no_such_column",
        wanted=wanted,
        fix=Fix("where", choices=tuple(choices)),
    )


def rows_without_reviews(
    pool: Pool, keys: list[Line], scores: list[Line], settings: Settings
) -> Iterator[tuple[int, str]]:
    """Give each one's position, and why. Among pointed scores, only the chair leaves one out."""
    for key in keys:
        ignored = {name for name in key.names if settings.ignores(name)} if settings.ignore else ()
        yield from (
            (n, IGNORED) for n, name in enumerate(key.labels if ignored else ()) if name in ignored
        )
    if pool.tables[0].stated.scores or not scores:
        return
    for key in keys:
        others = [other for other in keys if other is not key]
        # No word for a total ends in a digit, and most ids do.
        words = "\n".join(name for name in key.names if not name[-1:].isdigit())
        totals = words and re.findall(rf"^(?:{STATISTIC}|.* {TOTAL})[ :*.]*$", words, re.I | re.M)
        for name in (name for name in totals if not settings.keeps(name)):
            rows = [n for n, cell in key.cells.items() if label(cell) == name]
            is_total = matches(STATISTIC, name) and not (
                others and _is_real(rows, others[0], scores[0])
            )
            yield from (
                (n, TOTALS) for n in rows if is_total or any(n not in c.cells for c in others)
            )
    scored = set().union(*(column.cells for column in scores))
    unlabelled = {n for key in keys if len(key.cells) < key.size for n in scored - key.cells.keys()}
    yield from ((n, TOTALS) for n in unlabelled if _sums_up(pool, n, scores))
    if len(scored) < len(pool.rows):
        yield from ((n, NOTES) for n in _notes(pool, scored, is_list=len(keys) > 1))


def _is_real(rows: list[int], other: Line, scores: Line) -> bool:
    """Whether someone called Sum gave scores like anyone's, which sum up nothing."""
    theirs, own = defaultdict(list), set(rows)
    for position, cell in scores.cells.items():
        if position not in own and (value := number(cell)) is not None:
            theirs[other.labels[position]].append(value)
    given = [(number(scores.cells.get(n)), theirs[other.labels[n]]) for n in rows]
    pairs = [(value, others) for value, others in given if value is not None and others]
    usual = {value for values in theirs.values() for value in values}
    is_summary = any(
        all(abs(value - summary(others)) <= ROUNDING for value, others in pairs)
        for summary in (sum, fmean, median)
    )
    return not is_summary and all(value in usual for value, _ in pairs)


def _sums_up(pool: Pool, position: int, scores: list[Line]) -> bool:
    """Whether a row with no name holds formulas that sum up, or a word such as Total."""
    index, row = pool.rows[position]
    table = pool.tables[index]
    filled = [(row, column.numbers[index]) for column in scores if position in column.cells]
    is_computed = table.sheet.computed.issuperset(filled)
    return is_computed or any(matches(TOTAL, cell) for cell in table.body[row].values())


def _notes(pool: Pool, scored: set[int], is_list: bool) -> Iterator[int]:
    """Find rules of dashes, a lone sentence in a list, and text after a gap below the scores."""
    last_scored = {pool.rows[position][0]: pool.rows[position][1] for position in sorted(scored)}
    for position in set(range(len(pool.rows))) - scored:
        index, row = pool.rows[position]
        table, last = pool.tables[index], last_scored.get(index, row)
        texts = list(map(label, table.body[row].values()))
        is_apart = row > last and len(table.sheet.row_numbers(last, row)) <= row - last
        is_sentence = len(texts) == 1 and len(texts[0].split()) >= _WORDS_IN_A_NOTE
        if is_apart and len(texts) < 3 or is_list and is_sentence or not any(map(is_name, texts)):
            yield position
