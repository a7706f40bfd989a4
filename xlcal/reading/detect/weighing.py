"""Finds a table's axes, and weighs what its words and its gaps say of the role of each."""

from collections import Counter, defaultdict
from functools import partial
from itertools import pairwise

from xlcal.reading.detect.axes import (
    BY_DEFAULT,
    CLEAR_LEAD,
    HINT,
    OCCASION,
    PART,
    PROOF,
    SIGN,
    Axis,
    Kind,
    Sharing,
    evidence_of_heading,
    evidence_of_names,
    likely_sharings,
)
from xlcal.reading.detect.structure import Structure
from xlcal.reading.layout import CRITERION, NONE, REVIEWER, ROW, SUBMISSION, runs_across
from xlcal.reading.tables.halves import Halves
from xlcal.reading.tables.lines import SAMPLED_CELLS, Line, agreements, called, first, without
from xlcal.reading.tables.naming import signature
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches, series
from xlcal.scale import folded

_NEARLY_ALL = 0.85  # of a rubric's cells are filled in
_MOST_CORRECTIONS = 1.5  # scores for each pair, in lists that are still parts of one whole


def sharings_of(structure: Structure) -> list[Sharing]:
    """Give the ways to share out the roles that are plausible, and that the options allow."""
    given, axes = structure.given, _row_axes(structure)
    if slots := list(structure.slots):
        names = [name for column in slots for name in column.names]
        axes.append(Axis(Kind.ELSEWHERE, names, roles=(REVIEWER,), columns=slots))
    if structure.has_tables:
        axes.append(_table_axis(structure))
    elsewhere = [role for role in given.labels if not given.is_in_table(role)]
    if structure.halves:
        axes += _half_axes(structure, structure.halves)
    elif not slots:
        named_so_far = len(axes) + (0 if structure.has_tables else len(elsewhere))
        axes += _heading_axes(structure, is_needed=named_so_far < 2)
    for role in given.labels:
        own = [axis for axis in axes if _is_pointed_at(structure, axis, role)]
        _give_role(structure, own, role)
        if not own:
            axes.append(Axis(Kind.ELSEWHERE, [], roles=(role,)))
    if not structure.has_tables and not any(axis.roles == (REVIEWER,) for axis in axes):
        worth = PROOF if signature(structure.pool.tables[0]).name else -SIGN
        axes.append(Axis(Kind.NOBODY, [], Counter({REVIEWER: worth}), (REVIEWER,)))
    return likely_sharings(axes, partial(_options_allow, structure, axes))


def _is_pointed_at(structure: Structure, axis: Axis, role: str) -> bool:
    given, at, halves = structure.given, structure.given.labels[role], structure.halves
    if axis.kind is Kind.TABLES:
        return not given.is_in_table(role) and NONE not in at
    if axis.kind is not Kind.HEADINGS:
        return axis.columns[0] in given.columns_of(role) if axis.columns else ROW in at
    if given.columns_of(role) or not given.is_in_table(role) or ROW in at:
        return False
    if not (halves and halves.above):
        return True
    upper_row, _ = next(iter(halves.above.values()))
    return (upper_row in given.heading_rows_of(role)) == (axis.name_of is halves.first)


def _give_role(structure: Structure, axes: list[Axis], role: str) -> None:
    """Of a heading in two halves, one is what was pointed at, and the other a criterion."""
    is_split = len(axes) > 1 and axes[0].kind is Kind.HEADINGS
    labels = structure.given.labels
    for axis in axes:
        stated = [other for other in axis.roles if other in labels]
        if not is_split:
            axis.roles = (*stated, role)
        elif axis.roles != (CRITERION,) or CRITERION in labels:
            axis.roles = (*stated, role, CRITERION)


def _options_allow(
    structure: Structure, axes: list[Axis], reviewer: Axis, submission: Axis
) -> bool:
    stated = {role for axis in axes if axis.kind is not Kind.NOBODY for role in axis.roles}
    for role, axis in ((REVIEWER, reviewer), (SUBMISSION, submission)):
        if role in stated and role not in axis.roles:
            return False
    across = {"rows": submission, "columns": reviewer}.get(structure.settings.reviewers_in or "")
    if across is None or across.kind is Kind.HEADINGS:
        return True
    # The option `reviewers_in` is about grids, and says nothing of a list.
    down = [axis for axis in axes if axis.kind is Kind.ROWS]
    is_list = all(any(a.evidence[role] >= PROOF for a in down) for role in (REVIEWER, SUBMISSION))
    could_be_grid = any(axis.kind is Kind.HEADINGS and axis.roles != (CRITERION,) for axis in axes)
    return is_list or not could_be_grid or structure.given.labels.keys() >= {REVIEWER, SUBMISSION}


def _row_axes(structure: Structure) -> list[Axis]:
    """One for each key, or for the keys that the chair has joined. With none, rows are numbered."""
    stated = {role: structure.given.columns_of(role) for role in structure.given.labels}
    joined = [own for own in stated.values() if len(own) > 1 and own[0] not in structure.slots]
    groups = joined + [[key] for key in structure.keys if not any(key in own for own in joined)]
    if groups:
        return [_row_axis(structure, columns, is_list=len(groups) > 1) for columns in groups]
    if any(own and ROW not in structure.given.labels[role] for role, own in stated.items()):
        return []
    return [Axis(Kind.ROWS, list(map(str, range(len(structure.pool.rows)))))]


def _row_axis(structure: Structure, columns: list[Line], is_list: bool) -> Axis:
    key, system = columns[0], structure.pool.system
    evidence = evidence_of_names(key.names)
    if is_list and key.holds_numbers:
        evidence[SUBMISSION] = 0  # in a list, reviewers are numbered as often
    of_heading = evidence_of_heading(key.heading, system, PROOF if is_list else SIGN)
    evidence.update(of_heading)
    title = first(structure.rest, system.title)
    if title and agreements(title, key.labels) is not None:
        evidence[SUBMISSION] += SIGN
    if is_list:
        evidence.update(_as_third_key(structure, key, without(structure.keys, *columns)))
    elif system.is_form or _follows_timestamps(structure, key):
        evidence[REVIEWER] += SIGN + HINT
    roles = tuple(role for role, column in structure.given.by_option.items() if column is key)
    if not roles and structure.given.are_criteria(key.names):
        roles = (CRITERION,)
    is_unknown = bool(key.heading) and not of_heading
    return Axis(Kind.ROWS, key.names, evidence, roles, columns, has_unknown_heading=is_unknown)


def _follows_timestamps(structure: Structure, key: Line) -> bool:
    """Each row of a form's responses starts with the minute at which it was sent."""
    stamps = first(structure.columns[:1], structure.pool.system.time)
    return bool(stamps and stamps is not key and all(":" in name for name in stamps.names))


def _as_third_key(structure: Structure, key: Line, others: list[Line]) -> dict[str, int]:
    """A review has all of its criteria, and these are words. Rounds are numbered."""
    pool = structure.pool
    if_complete = pool.count_distinct(others)[1] * len(key.names)
    if pool.count_distinct([*others, key])[1] < _NEARLY_ALL * if_complete and len(others) < 2:
        return {CRITERION: -SIGN}
    if len(set(map(series, key.names[:SAMPLED_CELLS]))) == 1 or structure.settings.repeats:
        return {OCCASION: HINT}
    is_known = any(evidence_of_heading(column.heading, pool.system, PROOF) for column in others)
    is_usual = is_known and len(others) > 1 and not first(structure.rest, pool.system.time)
    return dict.fromkeys((CRITERION, BY_DEFAULT), CLEAR_LEAD if is_usual else HINT)


def _heading_axes(structure: Structure, is_needed: bool) -> list[Axis]:
    """One for the headings, or none for a lone score. `is_needed` if nothing else can name."""
    given, system, scored = structure.given, structure.pool.system, structure.scored
    own_score = first(structure.evidence.free, system.score)
    columns = scored if given.scores and len(scored) > 1 else without(scored, own_score)
    is_stated = any(map(runs_across, given.labels.values()))
    if len(scored) < 2 and not (is_stated or is_needed and (columns or not own_score)):
        return []
    names = [column.heading for column in columns or scored]
    names = list(dict.fromkeys(names)) if all(names) else names
    evidence = evidence_of_names(names) if any(names) else Counter[str]()
    evidence.update(_of_word_above(structure, columns))
    if _are_partly_filled([columns]):
        evidence[CRITERION] -= SIGN
    if not is_needed:
        totals = structure.evidence.totals
        has_total = bool(own_score) or any(total.is_a_score for total in totals.values())
        default = SIGN * has_total + CLEAR_LEAD * (len(structure.keys) > 1)
        default += CLEAR_LEAD * bool(own_score and own_score not in totals)
        evidence.update({CRITERION: default, BY_DEFAULT: default})
    wanted = structure.settings.score_column
    has_named_score = wanted and called(structure.candidates, wanted)
    is_rubric = system.is_export or has_named_score or given.are_criteria(names)
    name_of = {column: column.heading for column in structure.candidates}
    return [Axis(Kind.HEADINGS, names, evidence, (CRITERION,) if is_rubric else (), [], name_of)]


def _of_word_above(structure: Structure, columns: list[Line]) -> Counter[str]:
    """A word such as Reviewers may stand over all the headings."""
    table = structure.pool.tables[0]
    own = table.headings.get(columns[0].numbers[0]) if columns else None
    above = table.sheet.rows.get(own.row - 1, {}).get(columns[0].number) if own else None
    for role, pattern in ((REVIEWER, words.PERSON), (SUBMISSION, words.THING)):
        if matches(f"{pattern}s?", above):
            return Counter({role: SIGN})
    return Counter()


def _half_axes(structure: Structure, halves: Halves) -> list[Axis]:
    likely = (column for column in structure.candidates if column.holds_scores)
    scored = [column for column in structure.given.scores or likely if column in halves.first]
    axes = [
        _half_axis(structure, halves.first, halves.second, scored),
        _half_axis(structure, halves.second, halves.first, scored),
    ]
    firsts, seconds = (len(axis.names) for axis in axes)
    # A form has its names in the brackets. Elsewhere they usually come first.
    names_are_second = halves.is_bracketed and (seconds >= 2 * firsts or firsts == 1)
    criteria, names = axes if names_are_second else axes[::-1]
    is_clear = names_are_second or firsts >= seconds + halves.is_bracketed
    if is_clear and names.evidence[CRITERION] <= 0:
        criteria.evidence.update({CRITERION: CLEAR_LEAD, BY_DEFAULT: CLEAR_LEAD})
    if len(criteria.names) == 1:
        criteria.roles = (CRITERION,)
    return axes


def _half_axis(
    structure: Structure, own: dict[Line, str], other: dict[Line, str], scored: list[Line]
) -> Axis:
    names = list(dict.fromkeys(own[column] for column in scored))
    evidence = evidence_of_names(names)
    of_a_review = "|".join((*structure.pool.system.score, words.TOTAL, words.PROSE, "confidence"))
    if any(matches(of_a_review, name) for name in own.values()):
        evidence[CRITERION] += SIGN + HINT
    groups = defaultdict(list)
    for column in scored:
        groups[other[column]].append(column)
    if _are_partly_filled(list(groups.values())):  # a judge skips a whole team
        evidence[CRITERION] -= SIGN
    is_named = folded(structure.settings.score_column or "") in map(folded, names)
    roles = (CRITERION,) if is_named or structure.given.are_criteria(names) else ()
    return Axis(Kind.HEADINGS, names, evidence, roles, name_of=own)


def _table_axis(structure: Structure) -> Axis:
    pool, keys = structure.pool, structure.keys
    names = [each.name for each in structure.table_names]
    evidence = evidence_of_names(names)
    is_a_file_each = len({table.sheet.file_name for table in pool.tables}) == len(pool.tables)
    # Judges send in files. Nobody keeps a file for each criterion.
    are_phrases = any(name.split()[-1].islower() for name in names if " " in name)  # no people
    evidence[REVIEWER] += is_a_file_each + HINT * (not are_phrases)
    if all(signature(table).name for table in pool.tables):
        evidence[REVIEWER] += PROOF
    if len(keys) == 1 and len(names) >= len(structure.scored):
        has_judges_down = evidence_of_heading(keys[0].heading, pool.system, SIGN)[REVIEWER]
        evidence[SUBMISSION] += CLEAR_LEAD * bool(has_judges_down)
    overlaps, of_gaps = _of_filled_cells(structure)
    evidence.update(of_gaps)
    role = structure.settings.each_sheet or structure.given.are_criteria(names) and CRITERION
    roles = (role,) if role else ()
    return Axis(Kind.TABLES, list(dict.fromkeys(names)), evidence, roles, overlaps=overlaps)


def _of_filled_cells(structure: Structure) -> tuple[bool, dict[str, int]]:
    """Parts of a panel fill different cells, and criteria the same. Tell if the tables overlap."""
    pool, are_lists = structure.pool, len(structure.keys) > 1
    filled: list[set[tuple[object, ...]]] = [set() for _ in pool.tables]
    labels = list(zip(*(key.labels for key in structure.keys), strict=True)) or pool.rows
    for column in structure.scored:
        for position in column.cells:
            filled[pool.rows[position][0]].add((labels[position], column))
    sizes, whole = list(map(len, filled)), len(set().union(*filled))
    overlaps = sum(sizes) > whole * (_MOST_CORRECTIONS if are_lists else 1)
    rows = sorted(({row for row, _ in own} for own in filled), key=len)
    are_heats = all(later < sooner and len(sooner - later) > 1 for later, sooner in pairwise(rows))
    evidence = {PART: SIGN * are_heats - HINT if overlaps else SIGN + CLEAR_LEAD * are_lists}
    if sum(sizes) < _NEARLY_ALL * whole * len(sizes):
        evidence[CRITERION] = -SIGN
    elif min(sizes) == whole and _are_partly_filled([structure.scored]):
        evidence[CRITERION] = HINT
    return overlaps, evidence


def _are_partly_filled(groups: list[list[Line]]) -> bool:
    """Whether many rows fill only part of a group, as they would not a review's criteria."""
    counts = [
        (Counter(n for column in group for n in column.cells), len(group)) for group in groups
    ]
    rows = [filled == width for own, width in counts for filled in own.values()]
    return sum(rows) < _NEARLY_ALL * len(rows)
