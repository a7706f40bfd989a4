"""Headings in two halves, a name and a criterion, where every name has every criterion.

    Atlas - Idea, Atlas - Demo, Brook - Idea, Brook - Demo       or       Ann           Bob
                                                                          Idea   Demo   Idea   Demo
Either half may be the names: `Idea [Atlas]` is as common as `Atlas [Idea]`.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from xlcal.reading.tables.lines import Line, Pool
from xlcal.reading.vocabulary.headings import plain
from xlcal.sheets.cells import Position
from xlcal.sheets.values import label

_BRACKETED = r"(.*?) ?\[(.+)\]"  # Google Forms: `Question [Row]`
_SEPARATORS = (" [-–—] ", ": ", r" ?[|/>›] ?", "[_.]")
_IN_PLAIN_NAMES = ("(.+)-(.+)", "(.+?)-(.+)", "(.+) (.+)", "(.+?) (.+)")
_PATTERNS = (
    _BRACKETED,
    r"(.+?) ?\(([^()]+)\)",
    *(rf"(.+{lazy}){separator}(.+)" for separator in _SEPARATORS for lazy in ("", "?")),
    *_IN_PLAIN_NAMES,
)
_WORD_OR_QUESTION = r"[^\W\d]{3}|^[Qq]\d"  # a criterion, unlike the 2 of poster A-2
_MOST_OF = 0.8  # the pairs of a name and a criterion


@dataclass(frozen=True)
class Halves:
    first: dict[Line, str]
    second: dict[Line, str]
    is_bracketed: bool = False
    may_be_plain_names: bool = False  # the halves are only a space or a hyphen apart
    above: dict[Line, Position] = field(default_factory=dict)  # where the first half has a cell


def find_halves(pool: Pool, columns: list[Line], scored: list[Line]) -> Halves | None:
    """`scored` are those of `columns` that hold scores. Most of them must have both halves."""
    if under_groups := _under_groups(pool, columns, scored):
        return under_groups
    if all(column.heading.isalnum() for column in scored):
        return None  # spares a wide grid of P1, P2, P3 the search
    for pattern in _PATTERNS:
        split = {c: match for c in columns if (match := re.fullmatch(pattern, c.heading))}
        halves = Halves(
            {column: match[1].strip() for column, match in split.items()},
            {column: match[2].strip() for column, match in split.items()},
            pattern == _BRACKETED,
            pattern in _IN_PLAIN_NAMES,
        )
        pairs = {(halves.first[c], halves.second[c]) for c in scored if c in split}
        firsts, seconds = {a for a, _ in pairs}, {b for _, b in pairs}
        is_full = 2 * len(pairs) > len(scored) and len(pairs) >= _MOST_OF * len(firsts) * len(
            seconds
        )
        has_criteria = any(
            all(re.search(_WORD_OR_QUESTION, name) for name in side) for side in (firsts, seconds)
        )
        if is_full and (halves.is_bracketed or min(len(firsts), len(seconds)) > 1 and has_criteria):
            return halves
    return None


def _under_groups(pool: Pool, columns: list[Line], scored: list[Line]) -> Halves | None:
    """Find a name above each run of the same headings, anywhere over that run."""
    table = pool.tables[0]
    counts = Counter(plain(column.heading) for column in columns if column.numbers[0])
    repeating = [c for c in columns if c.heading and counts[plain(c.heading)] > 1]
    if 2 * len(set(scored) & set(repeating)) <= len(scored):
        return None
    starts = [c.number for c in repeating if plain(c.heading) == plain(repeating[0].heading)]
    row = table.headings[starts[0]].row - 1
    upper, above = table.sheet.rows.get(row, {}), dict[Line, Position]()
    for start, end in pairwise([*starts, repeating[-1].number + 1]):
        found = next((column for column in range(start, end) if column in upper), None)
        if found is None:
            return None
        above |= {column: (row, found) for column in columns if start <= column.number < end}
    names = {column: label(upper[at[1]]) for column, at in above.items()}
    return Halves(names, {column: column.heading for column in above}, above=above)
