"""The questions about what a table's axes are, with the options that would settle each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from xlcal.messages import Message
from xlcal.notices import warning
from xlcal.reading.detect import keys
from xlcal.reading.detect.axes import OCCASION, PART, PART_OF_ID, PROOF, Axis, Kind, Sharing
from xlcal.reading.detect.structure import Structure
from xlcal.reading.findings import Doubt, Offer
from xlcal.reading.layout import (
    COLUMN,
    CRITERION,
    FILE,
    NONE,
    REVIEWER,
    ROW,
    SHEET,
    SUBMISSION,
    areas_text,
    column_label,
    label_text,
)
from xlcal.reading.tables.lines import Line, agreements, first, unique_name, without
from xlcal.reading.tables.table import IdEvidence, Table
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches, series
from xlcal.reading.vocabulary.weights import criteria_option
from xlcal.scale import folded

_MOST_CHOICES = 3  # of one round or one sheet, among the answers
_FEWEST_SPLIT_IDS = 4
_SAME_TITLE = 0.7  # the share of their letters in which two typings of one title agree


def which_sharing(structure: Structure, sharings: Sequence[Sharing]) -> Doubt:
    offers = [Offer(_who_reviews(each), _options(structure, each)) for each in sharings]
    if sharings[0].reviewer.kind is Kind.NOBODY and len(sharings) == 1:
        question = warning(
            "This file does not say who gave each score, so there are no individual reviewers to "
            "calibrate. {export}",
            code="no_reviewer_column",
            export=structure.pool.system.better_export,
        )
        offers[:0] = _possible_reviewers(structure, sharings[0].submission)
        return Doubt(question, offers, must_stop=True, is_of_layout=True)
    if structure.has_tables:
        names = [table.title for table in structure.pool.tables]
        question = warning(
            "Cannot tell what each of {names!r:3} is.", code="sheets_guessed", names=names
        )
    elif len(structure.keys) > 1:
        question = warning("Cannot tell which column names the reviewer.", code="which_reviewer")
    else:
        question = warning("Cannot tell which way round the table is.", code="orientation_guessed")
    return Doubt(question, offers, is_of_layout=True)


def _possible_reviewers(structure: Structure, submission: Axis) -> Iterator[Offer]:
    """Offer each column of text that is filled in throughout, and describes no submission."""
    for key in submission.columns[:1]:
        for column in without(structure.candidates, *structure.scored):
            could_name = column.repeats and not column.holds_scores
            is_full = column.cells.keys() >= key.cells.keys()
            if could_name and is_full and agreements(column, key.labels) is None:
                clause = Message("the reviewers are {names:3}", names=column.names)
                yield Offer(clause, {"reviewer_column": column.option_value})


def _who_reviews(sharing: Sharing) -> Message:
    if sharing.reviewer.kind is Kind.NOBODY:
        return Message("no reviewer is named")
    if not sharing.reviewer.columns and sharing.reviewer.kind is Kind.ROWS:
        return Message("each row is a reviewer")
    if not any(sharing.reviewer.names):
        return Message("each column is a reviewer")
    return Message(
        "the reviewers are {names:3}", names=[name[:20] for name in sharing.reviewer.names]
    )


def _options(structure: Structure, sharing: Sharing) -> dict[str, str]:
    """Give the fewest options that leave no other way to share out the roles."""
    options = {}
    is_plain_grid = len(structure.keys) < 2 and Kind.HEADINGS in (sharing[0].kind, sharing[1].kind)
    for role, axis in ((REVIEWER, sharing.reviewer), (SUBMISSION, sharing.submission)):
        if axis.kind is Kind.NOBODY:
            is_one_each = structure.pool.are_told_apart(sharing.submission.columns)
            options["reviewers_at"] = FILE if is_one_each else NONE
        elif axis.kind is Kind.TABLES:
            options["each_sheet"] = role
        elif axis.kind is Kind.HEADINGS:
            options["reviewers_in"] = "columns" if role == REVIEWER else "rows"
        elif axis.kind is Kind.ROWS and axis.columns and not is_plain_grid:
            options[f"{role}_column"] = unique_name(axis.columns[0], structure.columns)
    for axis in sharing.others:
        if axis.kind is Kind.TABLES:
            options["each_sheet"] = axis.other_roles[0]
        elif axis.kind is Kind.HEADINGS and structure.halves and axis.names[1:] and not axis.roles:
            own_score = "|".join(structure.pool.system.score)
            if not any(matches(own_score, name) for name in axis.names):
                options["criteria"] = criteria_option(axis.names)
    return options


def of_other_axes(structure: Structure, sharing: Sharing) -> Iterator[Doubt]:
    """Ask what it means that a reviewer scored a submission more than once."""
    settings, labels = structure.settings, structure.given.labels
    if settings.repeats or sharing.reviewer.kind is Kind.NOBODY or NONE in labels.get(REVIEWER, ()):
        return
    for axis in sharing.others:
        role = axis.other_roles[0]
        if axis.kind is Kind.ROWS and axis.columns and not (role == CRITERION and axis.is_settled):
            yield _of_third_key(structure, sharing, axis)
        elif axis.kind is Kind.TABLES and not axis.roles:
            system = structure.pool.system
            says_which_is_later = first(structure.columns, system.version + system.time)
            if not says_which_is_later and (not axis.is_settled or axis.overlaps and role == PART):
                yield _of_tables(structure.pool.tables, axis)


def _of_third_key(structure: Structure, sharing: Sharing, axis: Axis) -> Doubt:
    key = axis.columns[0]
    name = unique_name(key, structure.columns)
    ways = {
        CRITERION: [
            Offer(Message("{names!r:4} are criteria", names=axis.names), {"criterion_column": name})
        ],
        OCCASION: [
            Offer(Message("every {name!r} counts, by the mean", name=name), {"repeats": "mean"}),
            Offer(Message("only the latest {name!r} counts", name=name), {"repeats": "latest"}),
            *(
                Offer(Message("only {value!r} counts", value=value), {"where": [f"{name}={value}"]})
                for value in axis.names[:_MOST_CHOICES]
                if len(axis.names) <= _MOST_CHOICES
            ),
        ],
        PART_OF_ID: _joining(structure, sharing.submission, key)
        * (axis.evidence[OCCASION] < PROOF),
    }
    question = warning(
        "Reviewers scored a submission once for each {name!r} ({names!r:4}).",
        code="repeats_by_occasion",
        name=name,
        names=axis.names,
    )
    return Doubt(
        question, [offer for role in axis.other_roles for offer in ways[role]], is_of_layout=True
    )


def _joining(structure: Structure, submission: Axis, other: Line | str) -> list[Offer]:
    """Offer to take another column, or the sheet or the row, as part of each submission's id."""
    table = structure.pool.tables[0]
    if not submission.columns or SUBMISSION in table.stated.labels:
        return []
    is_column = isinstance(other, Line)
    numbers = sorted(line.number for line in (*submission.columns, other) if isinstance(line, Line))
    parts = [label_text(column_label(number, next(iter(table.body)))) for number in numbers]
    clause = Message("each {what} has its own submissions", what=_called(other))
    return [
        Offer(clause, {"submissions_at": "+".join(parts if is_column else [*parts, str(other)])})
    ]


def _called(line: Line | str) -> Message:
    return Message("{name!r}", name=line.option_value) if isinstance(line, Line) else Message(line)


def _of_tables(tables: Sequence[Table], axis: Axis) -> Doubt:
    titles = [table.title for table in tables]
    ways = {
        CRITERION: [Offer(Message("each is a criterion"), {"each_sheet": CRITERION})],
        PART: [
            Offer(Message("the later counts"), {"each_sheet": PART, "repeats": "latest"}),
            Offer(Message("all count, by their mean"), {"each_sheet": PART, "repeats": "mean"}),
        ],
    }
    alone = [
        Offer(
            Message("only {name!r} counts", name=name), {"ignore": [t for t in titles if t != name]}
        )
        for name in titles[:_MOST_CHOICES]
    ]
    question = warning(
        "{names!r} give scores for the same reviews.", code="which_sheet_role", names=titles
    )
    # Two are more often a before and an after than a whole rubric.
    roles = [PART, CRITERION] if len(tables) == 2 else axis.other_roles
    return Doubt(question, [o for role in roles for o in ways[role]] + alone, is_of_layout=True)


def of_ids(structure: Structure, sharing: Sharing) -> Iterator[Doubt]:
    """Ask whether one id stands for two submissions, as where each track counts from 1."""
    settings, submission, pool = structure.settings, sharing.submission, structure.pool
    is_stated = SUBMISSION in pool.tables[0].stated.labels or settings.submission_column
    if is_stated or not submission.columns:
        return
    key = submission.columns[0]
    one = Offer(
        Message("each id is one submission"),
        {"submission_column": unique_name(key, structure.columns)},
    )
    is_grid = len(structure.keys) == 1 and len(pool.tables) == 1
    for other, ids in _splits(structure, sharing, key):
        question = warning(
            "{ids!r} stands with more than one {other}, and may be more than one submission.",
            code="mixed_ids",
            ids=ids,
            other=_called(other),
        )
        yield Doubt(question, [*_joining(structure, submission, other), one], is_of_layout=True)
        return
    counts = Counter(map(folded, filter(None, key.labels))) if is_grid else Counter[str]()
    twice = [name for name in key.names if counts[folded(name)] > 1] if is_grid else []
    if twice and not settings.repeats and sharing.reviewer.kind is Kind.HEADINGS:
        question = warning("{ids!r} has more than one row.", code="repeated_submission", ids=twice)
        same = Offer(Message("its rows are one submission, by their mean"), {"repeats": "mean"})
        later = Offer(Message("its lower row replaces the upper"), {"repeats": "latest"})
        yield Doubt(
            question, [same, later, *_joining(structure, submission, ROW)], is_of_layout=True
        )


def _splits(
    structure: Structure, sharing: Sharing, key: Line
) -> Iterator[tuple[Line | str, list[str]]]:
    """Find what divides some ids' rows as another submission would, with those ids."""
    pool = structure.pool
    are_numbered = all(any(map(str.isdigit, name)) for name in key.names)
    for column in structure.rest if len(key.names) < len(key.cells) else ():
        is_title = matches(words.TITLE, column.heading) and not column.holds_numbers
        is_division = are_numbered and matches(words.DIVISION, column.heading)
        is_near = column.number <= key.number + 1 and len(key.names) >= _FEWEST_SPLIT_IDS
        if not (is_title or is_division or is_near) or agreements(column, key.labels) is not None:
            continue
        if is_title or is_division and not column.holds_numbers or _is_finer_id(column, key):
            said = _said_of(key.labels, list(map(folded, column.labels)))
            differ = _are_other_titles if is_title else bool
            if ids := [name for name, own in said.items() if len(own) > 1 and differ(own)]:
                yield column, ids
    tables = next((axis for axis in sharing.others if axis.kind is Kind.TABLES), None)
    if tables and not tables.roles and "1" in key.names and sharing.reviewer.columns:
        people = sharing.reviewer.columns[0]
        committees = Counter(
            table for table, _ in set(zip(pool.table_labels, people.labels, strict=True))
        )
        is_apart = sum(committees.values()) == len(people.names) and min(committees.values()) > 1
        ids = [name for name, own in _said_of(key.labels, pool.table_labels).items() if own[1:]]
        if is_apart and "1" in ids:
            yield SHEET, ids


def _is_finer_id(column: Line, key: Line) -> bool:
    """As a table's number is beside teams of one name: each is one team's, in several rows."""
    is_full = len(column.cells) == len(key.cells)
    return (
        is_full
        and agreements(key, column.labels) is not None
        and min(Counter(column.labels).values()) > 1
    )


def _said_of(ids: Sequence[str], values: Sequence[str]) -> dict[str, list[str]]:
    """Give the different values beside each id."""
    said = defaultdict(list)
    for name, value in dict.fromkeys(zip(ids, values, strict=True)):
        if name and value:
            said[name].append(value)
    return said


def _are_other_titles(titles: list[str]) -> bool:
    """Each reviewer may have typed one title a little differently."""
    first, *others = (title[:200] for title in titles)
    return any(SequenceMatcher(None, first, other).ratio() < _SAME_TITLE for other in others)


def of_bare_numbers(structure: Structure) -> Iterator[Doubt]:
    """Ask whether a first row or column of numbers, which was read as scores, holds ids."""
    table, side = structure.pool.tables[0], structure.columns[0]
    if table.stated.scores or structure.settings.range or len(structure.pool.tables) > 1:
        return
    top, left, bottom, right = (next(iter(table.body)), side.number, *table.extent[2:])
    side_may_be_ids = False
    if not structure.keys and len(structure.columns) > 1:
        is_unlike = series(side.heading) != series(structure.columns[1].heading)
        least = IdEvidence.DISTINCT if is_unlike else IdEvidence.CERTAIN
        is_long = is_unlike or side.size > 3
        side_may_be_ids = is_long and keys.ids_evidence(side, structure.columns) >= least
    if not (table.may_start_with_ids or side_may_be_ids):
        return
    left += bool(structure.keys)
    corners = {
        (top + table.may_start_with_ids, left + side_may_be_ids),
        (
            top + table.may_start_with_ids,
            left + (not structure.keys and table.may_start_with_ids and side.cells.get(0) is None),
        ),
    }
    offers = [
        Offer(Message("they are ids"), {"scores_at": areas_text(((row, column, bottom, right),))})
        for row, column in sorted(corners - {(top, left)}, reverse=True)
    ]
    offers.append(
        Offer(Message("they are scores"), {"scores_at": areas_text(((top, left, bottom, right),))})
    )
    question = warning(
        "{place:^} starts a {line} of numbers that could be ids or scores.",
        code="ids_or_scores",
        place=table.sheet.place(top, side.number),
        line=ROW if table.may_start_with_ids else COLUMN,
    )
    yield Doubt(question, offers, must_stop=not table.headings, is_of_layout=True)
