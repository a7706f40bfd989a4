"""A review that stands in the file twice counts once: the later one, if the file says which."""

import datetime
import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property

from xlcal.notices import InputError, Notice, counted, listed
from xlcal.reading.cells import Cell
from xlcal.reading.draft import Draft, Entry
from xlcal.reading.values import label, number
from xlcal.reviews import Floats

_STAMP = re.compile(
    r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})"
    r"(?:[ t,]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?)?"
    r" ?[a-z]{0,5} ?(?:([+-])(\d\d?):?(\d\d)?)?"
)


def repeated(
    draft: Draft, entries: Sequence[Entry], values: Floats, pairs: Sequence[tuple[int, int]]
) -> set[int]:
    """The entries to leave out. `pairs` numbers each entry's reviewer and submission."""
    order = _Order(entries, draft.rows_in_time_order)
    losers: dict[int, int] = {}  # each with the entry that counts instead
    slots = [
        (pair[1], entry.slot) if entry.slot else None
        for pair, entry in zip(pairs, entries, strict=True)
    ]
    for keys in (slots, pairs):
        for group in _groups(keys, losers):
            winner = order.latest(group)
            if winner is None:
                winner = _agreed(draft, entries, values, group)
            losers.update({index: winner for index in group if index != winner})
    scored = {loser: winner for loser, winner in losers.items() if not math.isnan(values[loser])}
    if scored:
        cited = [
            f"{_place(draft, entries[winner])} counts instead of {_place(draft, entries[loser])}"
            for loser, winner in sorted(scored.items())
        ]
        message = (
            f"Repeated reviews count once, the later version where the file says which "
            f"({counted(len(scored), 'repeat')}): {listed(cited)}."
        )
        draft.notices.append(Notice("warning", message, entries[min(scored)].place))
    return set(scored)


def _groups(keys: Sequence[Hashable], gone: dict[int, int]) -> list[list[int]]:
    if len(set(keys)) == len(keys):
        return []
    by_key = defaultdict(list)
    for index, key in enumerate(keys):
        if key is not None and index not in gone:
            by_key[key].append(index)
    return [group for group in by_key.values() if len(group) > 1]


def _agreed(draft: Draft, entries: Sequence[Entry], values: Floats, group: list[int]) -> int:
    scored = [index for index in group if not math.isnan(values[index])] or group[:1]
    first = entries[scored[0]]
    for index in scored[1:]:
        if values[index] != values[scored[0]]:
            raise InputError(
                f"{first.person.name} scored {first.submission} twice: {label(first.score)} in "
                f"{_place(draft, first)} and {label(entries[index].score)} in "
                f"{_place(draft, entries[index])}, and the file does not say which is later. "
                "Delete the one that should not count."
            )
    # The lowest confidence, so that the order of the rows cannot matter.
    return min(scored, key=lambda index: label(entries[index].confidence))


def _place(draft: Draft, entry: Entry) -> str:
    return entry.place if draft.is_grid else entry.sheet.row_place(entry.row)


class _Order:
    def __init__(self, entries: Sequence[Entry], rows_in_time_order: bool) -> None:
        self.entries = entries
        self.rows_in_time_order = rows_in_time_order

    @cached_property
    def date_orders(self) -> list[bool]:
        """Whether 3/4 has the day first: both, unless a date such as 3/13 settles it."""
        stamps = {entry.time for entry in self.entries}
        read = {
            day: sum(_moment(stamp, day) is not None for stamp in stamps) for day in (True, False)
        }
        return [day_first for day_first, count in read.items() if count == max(read.values())]

    def latest(self, group: list[int]) -> int | None:
        entries = [self.entries[index] for index in group]
        last = _last([number(entry.version) for entry in entries])
        if last is None:
            by_time = {
                _last([_moment(entry.time, day_first) for entry in entries])
                for day_first in self.date_orders
            }
            last = by_time.pop() if len(by_time) == 1 else None
        if last is None:
            return group[-1] if self.rows_in_time_order else None
        return group[last]


def _last(keys: list[float | None]) -> int | None:
    known = [key for key in keys if key is not None]
    if len(known) < len(keys) or known.count(max(known)) > 1:
        return None
    return known.index(max(known))


def _moment(cell: Cell, day_first: bool) -> float | None:
    """In days since the start of Excel's calendar, so that a bare serial number compares too."""
    match = _STAMP.fullmatch(label(cell).lower())
    if not match:
        return number(cell)
    first, second, third, hour, minute, seconds, half, sign, zone_hours, zone_minutes = (
        match.groups("")
    )
    if len(first) == 4:
        year, month, day = first, second, third
    else:
        year, (day, month) = third, ((first, second) if day_first else (second, first))
    try:
        date = datetime.date(int(year) + (2000 if len(year) < 4 else 0), int(month), int(day))
    except ValueError:
        return None
    hours = int(hour or 0) % (12 if half else 24) + (12 if half == "pm" else 0)
    zone = int(zone_hours or 0) * 60 + int(zone_minutes or 0)
    minutes = hours * 60 + int(minute or 0) + (zone if sign == "-" else -zone)
    return (date - datetime.date(1899, 12, 30)).days + (minutes + float(seconds or 0) / 60) / 1440
