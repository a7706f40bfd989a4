"""The lines that describe a submission: its title, tracks, cost and status, and any others."""

import re
from collections.abc import Sequence

from xlcal.reading.tables.lines import Line, agreements, called, first, matching, named, without
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches
from xlcal.reading.vocabulary.scores import is_withdrawal
from xlcal.reading.vocabulary.systems import System
from xlcal.settings import Settings

Described = list[tuple[str, list[Line]]]  # each a role, and the lines that are joined for it

_STATUS = r"(?:\w+ )?(?:status|state|decision)"
_NOT_ABOUT_SUBMISSIONS = (
    rf"{words.PROSE}|{words.STATISTIC}|rank|.*\b(?:{words.PERSON}|review)\b.*"
    rf"|(?!team ).*(?:{words.PERSON}|chair)s?\W*e-?mail.*"
)


def describe(
    ids: list[str],
    lines: Sequence[Line],
    system: System,
    settings: Settings,
    decision_heading: str = "",
) -> Described:
    """`lines` are those that hold no part of a review, and `ids` runs along them."""
    wanted = {role: getattr(settings, f"{role}_column") for role in ("title", "track", "cost")}
    # One that is not here may be on another sheet.
    stated = {
        role: named(lines, heading, f"{role}_column")
        for role, heading in wanted.items()
        if heading and called(lines, heading)
    }
    decisions = [line for line in lines if decision_heading and line.heading == decision_heading]
    lines = without(lines, *decisions)
    free = without(lines, *stated.values())
    title = stated.get("title") if wanted["title"] else first(free, system.title)
    track = stated.get("track") if wanted["track"] else first(free, system.track)
    details = [
        c for c in without(lines, title, track) if c.heading and c.cells and _describes(c, ids)
    ]
    cost = stated.get("cost") if wanted["cost"] else _cost(details)
    titles = [title] if title else [] if wanted["title"] else _names(ids, details)
    others = [
        ("status" if _is_status(line) else "detail", [line]) for line in without(details, cost)
    ]
    found = [
        ("title", titles),
        ("track", [track] if track else []),
        ("cost", [cost] if cost else []),
        ("decision", decisions[:1]),
    ]
    return sorted(
        ((role, own) for role, own in found + others if own), key=lambda each: each[1][0].number
    )


def _describes(line: Line, ids: list[str]) -> bool:
    """It is the same in each of a submission's rows, or is written only in the first."""
    if matches(_NOT_ABOUT_SUBMISSIONS, line.heading):
        return False
    count = agreements(line, ids)
    if count is None or count or len(set(ids)) == len(ids):
        return count is not None
    first_rows = set(dict(zip(reversed(ids), reversed(range(len(ids))), strict=True)).values())
    is_on_first_rows = line.cells.keys() <= first_rows and 2 * len(line.cells) > len(first_rows)
    return is_on_first_rows or _is_status(line)


def _cost(details: list[Line]) -> Line | None:
    priced = [
        line
        for line in matching(details, words.COST)
        if 2 * sum(bool(re.search(r"\d", name)) for name in line.names) > len(line.names)
    ]
    return first(priced, (".*request.*", ".*"))


def _names(ids: list[str], details: list[Line]) -> list[Line]:
    """Where ids are numbers or codes, a line of names says who or what each is."""
    distinct = set(ids) - {""}
    if not details or not all(re.search(r"\d", name) for name in distinct):
        return []
    texts = [line for line in details if not (line.holds_numbers or line.holds_times)]
    if len(parts := matching(texts, r"(?:first|given|last|family|sur) ?name")) > 1:
        return parts
    found = first(texts, (r"(?:\w+ )?name", words.THING))
    return [found] if found and len(found.names) > len(distinct) / 2 else []


def _is_status(line: Line) -> bool:
    is_headed = matches(_STATUS, line.heading) or is_withdrawal(line.heading)
    return is_headed or any(
        is_withdrawal(name) and len(name.split()) < 3 for name in line.names[:100]
    )
