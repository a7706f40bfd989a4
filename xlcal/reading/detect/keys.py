"""The columns that tell rows apart: a grid's side, or a list's reviewer and submission."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from xlcal.reading.tables.lines import (
    BEYOND_CHANCE,
    Line,
    Pool,
    agreements,
    first,
    matching,
    without,
)
from xlcal.reading.tables.table import IdEvidence, id_evidence
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches, mentions
from xlcal.reading.vocabulary.systems import ANYONE, NOBODY

_LEADING_COLUMNS, _SEARCHED_COLUMNS = 3, 30
_FEWEST_NUMBERED_ROWS = 8  # in fewer, columns of scores may tell the rows apart by chance
_MOST_CANDIDATES = 12
_MOSTLY = 0.75
_MOST_KEYS = 4


def headed_reviewer(pool: Pool, columns: Sequence[Line]) -> Line | None:
    system = pool.system
    patterns = system.reviewer + system.reviewer_key + system.per_paper_reviewer
    headed = matching(columns, "|".join(patterns))
    # A form may call everyone "anonymous", and a fresh template has no rows yet.
    signed = [c for c in headed if any(name.lower() not in NOBODY for name in c.names)]
    return first(signed, patterns) or first([c for c in headed if c.cells], patterns)


def headed_submission(pool: Pool, columns: Sequence[Line]) -> Line | None:
    headed = matching(columns, "|".join(pool.system.submission))
    found = first(
        [c for c in headed if c.cells and not _holds_scores(pool, c)], pool.system.submission
    )
    if found and matches(words.TITLE, found.heading) and pool.are_told_apart([found]):
        ids = (c for c in matching(columns, words.ID) if pool.are_told_apart([c]))
        return next(ids, found)
    return found


def row_keys(
    pool: Pool,
    columns: list[Line],
    stated: list[Line],
    open_roles: tuple[bool, bool],
    is_list: bool,
) -> list[Line]:
    """`open_roles` says whether a column may yet name the reviewer, and the submission.

    With `is_list`, both must be in columns, since nothing else tells the scores apart.
    """
    free = without(columns, *stated)
    submission = headed_submission(pool, free) if open_roles[1] else None
    reviewer = headed_reviewer(pool, without(free, submission)) if open_roles[0] else None
    headed = [column for column in (reviewer, submission) if column]
    if pool.system.is_export:
        return stated + headed
    # `Name` or `ID` may head a reviewer, a submission, or the rows' own numbers.
    vague = matching(headed, f"{ANYONE}|{words.ID}")
    keys = stated + without(headed, *vague)
    # A wide table has its names at one end or the other.
    ends = dict.fromkeys([*free[:_SEARCHED_COLUMNS], *free[-_LEADING_COLUMNS:]])
    names = vague + [c for c in without(ends, *headed) if _could_name(pool, c, columns)]
    names = names[:_MOST_CANDIDATES]
    if names and not keys:
        keys = _crossing(pool, names, columns) or _side(pool, names, columns)
    if not keys:
        return []
    if is_list and len(keys) == 1 and any(open_roles):
        partners = sorted(without(names, *keys), key=lambda c: not pool.are_told_apart([*keys, c]))
        keys += partners[:1]
    while len(keys) < _MOST_KEYS and (key := _next_key(pool, keys, without(names, *keys), columns)):
        keys.append(key)
    if len(keys) == 1 and any(open_roles) and _has_one_score(pool, without(free, *keys, *names)):
        keys += _partner_of_lone_key(pool, keys[0], without(names, *keys), reviewer)
    return keys


def reviewer_key(
    pool: Pool, columns: list[Line], reviewer: Line, submission: Line | None
) -> Line | None:
    """Find the emails or member numbers that tell namesakes apart. An author's email does not."""
    return first(
        [
            column
            for column in matching(columns, "|".join(pool.system.reviewer_key))
            if any(name.lower() not in NOBODY for name in column.names)
            and not (
                submission
                and agreements(column, submission.labels)
                and agreements(column, reviewer.labels) is None
            )
        ],
        pool.system.reviewer_key,
    )


def ids_evidence(column: Line, columns: Sequence[Line]) -> IdEvidence:
    highest = max((other.top for other in without(columns, column) if other.figures), default=0)
    return id_evidence([column.cells.get(n) for n in range(column.size)], highest)


def has_id_heading(column: Line) -> bool:
    is_id = mentions(rf"{words.ID}|{words.THING}|{words.PERSON}|\w+id", column.heading)
    is_one_of_many = "0" in words.series(column.heading) or words.speaks_of_scores(column.heading)
    return column.heading == "#" or is_id and not is_one_of_many


def _holds_scores(pool: Pool, column: Line) -> bool:
    """Figures under Team or Grant are scores, if the names before them tell the rows apart."""
    if pool.system.name or not column.holds_numbers or mentions(words.ID, column.heading):
        return False
    texts = [
        c for c in pool.columns[: pool.columns.index(column)] if c.sample and not c.holds_numbers
    ]
    if not texts or any(agreements(column, text.labels) for text in texts):
        return False
    if len(texts) == 1 and matches(words.PERSON, texts[0].heading):
        return False
    is_id = ids_evidence(column, pool.columns) >= IdEvidence.CONSECUTIVE
    rows, distinct = pool.count_distinct([*texts[:1], column])
    is_key = len(texts) == 1 and rows == distinct and (texts[0].repeats or column.repeats)
    return pool.are_told_apart(texts) and not (is_id or is_key and texts[0].repeats)


def _could_name(pool: Pool, column: Line, columns: list[Line]) -> bool:
    """Short text could, and whole numbers that stand or are headed as ids."""
    is_leading = column in columns[:_LEADING_COLUMNS]
    is_other = matches("|".join((*pool.system.score, words.STATISTIC, words.PROSE)), column.heading)
    if is_other or not column.sample or not (is_leading or 4 * len(column.cells) > column.size):
        return False
    if column.holds_numbers:
        is_headed = has_id_heading(column) or matches(
            f"{words.OCCASION}|{words.CRITERION}", column.heading
        )
        is_other = column.decimals > 0 or words.speaks_of_scores(column.heading)
        could = (is_headed or is_leading or _numbers_rounds(column)) and not is_other
    elif column.holds_scores:  # A, B and C may be teams
        could = is_leading and all(len(name) == 1 for name in column.names)
    else:
        could = not (column.holds_times or column.holds_long_text and not is_leading)
    return could and column.labels.count("") <= (1 - _MOSTLY) * column.size


def _numbers_rounds(column: Line) -> bool:
    """Whether it holds each of 1, 2, 3 and so on equally often."""
    counts = Counter(column.figures.values())
    return counts.keys() == set(range(1, len(counts) + 1)) and len(set(counts.values())) == 1


def _is_surely_name(column: Line) -> bool:
    return not column.holds_scores or has_id_heading(column) or not column.holds_numbers


def _is_occasion(column: Line) -> bool:
    return matches(words.OCCASION, column.heading)


def _crossing(pool: Pool, names: list[Line], columns: list[Line]) -> list[Line]:
    """Find two columns that each repeat, but together tell the rows apart, as a list's do."""
    repeating = [column for column in names if column.repeats]
    pairs = [list(pair) for pair in combinations(repeating, 2) if pool.are_told_apart(pair)]
    pairs = [pair for pair in pairs if _is_plausible(pool, pair, columns)]
    if not pairs:
        return []
    pair = max(pairs, key=lambda pair: sum(_is_surely_name(c) or _is_occasion(c) for c in pair))
    # A grid's other columns may cross by chance. It has a name for each row, ahead of its scores.
    scores = [c for c in without(columns, *names) if c.holds_scores] or columns[-1:]
    sides = [c for c in names if pool.are_told_apart([c]) and c.number < scores[0].number]
    is_sure = all(map(_is_surely_name, pair)) and pool.rows[_FEWEST_NUMBERED_ROWS - 1 :]
    return [] if any(not (is_sure and c.holds_numbers) for c in sides) else pair


def _is_plausible(pool: Pool, keys: list[Line], columns: list[Line]) -> bool:
    """Bare numbers are keys only if they tell many rows apart, and leave a column for scores."""
    bare = [key for key in keys if not _is_surely_name(key)]
    scores = [column for column in without(columns, *keys) if column.holds_scores]
    if not bare or not scores:
        return not bare
    rows, distinct = pool.count_distinct(keys)
    has_more_values = max(len(key.names) for key in keys) > len(scores[0].names) + 2
    is_by_design = len(bare) < len(keys) or has_more_values and len(scores) < 3
    return rows == distinct >= _FEWEST_NUMBERED_ROWS and is_by_design


def _side(pool: Pool, names: list[Line], columns: list[Line]) -> list[Line]:
    """Find the column that names a grid's rows. Rooms or categories may stand before it."""
    scored = [c for c in without(columns, *names) if c.holds_scores]
    ahead = [
        c for c in names if not scored or c.number < scored[0].number or _is_vague(c) or c.counts_up
    ]
    # The first column names the rows if it has no heading, or if the scores were pointed at.
    is_stated = len(columns) < len(pool.columns) and bool(pool.tables[0].stated)
    is_side = bool(pool.tables[0].headings) and (is_stated or not columns[0].heading)
    sure = [
        column
        for column in ahead
        if not column.holds_scores
        or has_id_heading(column)
        or column is pool.columns[0]
        and is_side
        or pool.tables[0].headings
        and _is_id_under_heading(column, columns)
    ]
    varied = [c for c in sure if pool.count_distinct([c])[1] > _MOSTLY * len(pool.rows)]
    # The rows' own numbers say less than the names beside them.
    best = sorted(varied, key=lambda c: c.counts_up and not _is_vague(c))
    return (best or [c for c in sure if len(c.names) > 1] or sure)[:1]


def _is_vague(column: Line) -> bool:
    return matches(f"{ANYONE}|{words.ID}", column.heading)


def _is_id_under_heading(column: Line, columns: list[Line]) -> bool:
    others = without(columns, column)
    if words.series(column.heading) in {words.series(other.heading) for other in others}:
        return False
    if not column.holds_numbers:
        return column is columns[0] and any(other.holds_numbers for other in others)
    are_places = any(set(other.names) == set(column.names) for other in others)
    is_numbering = column.counts_up and column.size > 3 and not are_places
    return is_numbering or ids_evidence(column, columns) is IdEvidence.CERTAIN


def _next_key(pool: Pool, keys: list[Line], names: list[Line], columns: list[Line]) -> Line | None:
    """Find the column that best tells apart the rows in which these keys repeat."""
    rows, distinct = pool.count_distinct(keys)
    claims = {}
    for column in names if distinct < rows else ():
        is_headed = matches(f"{words.CRITERION}|{words.OCCASION}", column.heading)
        is_person = mentions(words.PERSON, column.heading) or matches(ANYONE, column.heading)
        after = pool.count_distinct([*keys, column])[1]
        # Unless its heading says so, a column is no key for the sake of a few corrections.
        is_needed = is_headed or distinct <= (_MOSTLY if len(keys) == 1 else 2 / 3) * rows
        # A reviewer's rows may each have another submission, but nothing else is new in each row.
        may_be_unique = len(keys) == 1 and (is_person or mentions(words.PERSON, keys[0].heading))
        is_needed &= len(keys) == 1 or is_headed or len(column.names) <= 2 * rows / distinct + 1
        is_ahead = column.number < max(key.number for key in keys)
        is_needed |= is_ahead and after == rows >= distinct + BEYOND_CHANCE
        if after <= distinct or not is_needed or not (column.repeats or may_be_unique or is_headed):
            continue
        if is_headed or _is_plausible(pool, [*keys, column], columns):
            is_enough = pool.are_told_apart([*keys, column])
            is_sure = _is_surely_name(column)
            claims[column] = (
                is_sure or is_headed,
                is_enough,
                is_person or is_headed,
                column.repeats,
                after,
            )
    return max(claims, key=claims.__getitem__, default=None)


def _has_one_score(pool: Pool, columns: list[Line]) -> bool:
    scored = [c for c in columns if c.holds_scores and not mentions(words.SURENESS, c.heading)]
    return len(scored) == 1 and first(scored, pool.system.score) is not None


def _partner_of_lone_key(
    pool: Pool, key: Line, names: list[Line], reviewer: Line | None
) -> list[Line]:
    """Where nobody reviewed twice, the other name is not needed to tell the rows apart."""
    if len(pool.tables) > 1:
        return []
    if key is reviewer:
        return [column for column in names if _is_surely_name(column)][:1]
    return [reviewer] if reviewer in names and reviewer else []
