"""Several scores from one reviewer for one submission count as one: the later, or their mean."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from xlcal.messages import Fix, Message
from xlcal.notices import note, warning
from xlcal.reading.findings import Assumption, Doubt, Finding, Offer, Skipped
from xlcal.reading.raw import RawReviews, ScoreCells
from xlcal.reading.tables.comments import joined_comment
from xlcal.reviews import Ints
from xlcal.scale import folded
from xlcal.sheets.cells import Cell
from xlcal.sheets.dates import moment
from xlcal.sheets.values import label, number

_MOST_ROUNDS = 12  # more scores for a usual review are a sign of a wrong column


def without_repeats(
    raw: RawReviews, cells: ScoreCells, rule: str | None
) -> tuple[ScoreCells, list[Finding]]:
    """Keep one cell for each reviewer, submission and criterion."""
    order, values = _Order(cells, raw.context.system.is_form), cells.value.copy()
    comments = cells.comment.copy()
    losers: dict[int, int] = {}  # each with the cell that counts instead
    unsettled = []
    # A later review in one slot replaces the earlier, even if somebody else wrote it.
    in_slots = np.flatnonzero(cells.slot), (cells.submission, cells.slot), False
    in_pairs = np.arange(len(cells)), (cells.pair,), rule == "mean"
    for among, keys, averages in (in_slots, in_pairs):
        for group in _groups(among, [*keys, cells.criterion], losers):
            given = [index for index in group if not math.isnan(values[index])] or group[:1]
            winner = given[-1]
            if averages:
                values[winner] = values[given].mean()
                comments[winner] = joined_comment(comments[given])
            elif (latest := order.latest(group)) is not None:
                winner = latest
            elif not rule and cells.criterion[winner] in raw.counted:
                # The lowest confidence, so that the order of the rows cannot matter.
                winner = min(given, key=lambda index: label(cells.confidence[index]))
                if len(set(values[given])) > 1:  # their mean stands in until the chair has said
                    unsettled.append(given)
                    values[winner] = values[given].mean()
            losers.update({index: winner for index in group if index != winner})
    if not losers:
        return cells, []
    findings = [_which_counts(raw, cells, unsettled)] if unsettled else []
    cells_now = replace(cells, value=values, comment=comments)
    kept = cells_now.only(~np.isin(np.arange(len(cells)), list(losers)))
    return kept, [*findings, *_account_for(raw, cells, losers, rule)]


def why_unscored(score: Cell) -> str:
    """Give the reason under which the receipt counts it."""
    if (number(score) or 0) < 0:
        return "negative, so not reviewed"
    mark = folded(label(score))
    return f"marked '{mark}'" if mark else "without a score"


def _groups(among: Ints, columns: list[np.ndarray], gone: Mapping[int, int]) -> list[list[int]]:
    keys = list(zip(*(column[among].tolist() for column in columns), strict=True))
    if len(set(keys)) == len(keys):
        return []
    by_key = defaultdict(list)
    for index, key in zip(among.tolist(), keys, strict=True):
        if index not in gone:
            by_key[key].append(index)
    return [group for group in by_key.values() if len(group) > 1]


def _which_counts(raw: RawReviews, cells: ScoreCells, unsettled: list[list[int]]) -> Doubt:
    first = unsettled[0][0]
    second = next(n for n in unsettled[0] if cells.value[n] != cells.value[first])
    is_wrong_column = np.median(list(map(len, unsettled))) > _MOST_ROUNDS
    question = warning(
        "{name} scored {submission} more than once{criterion}: {one} in {place} and {other} in "
        "{other_place}, and the file does not say which is later.{more}{otherwise}",
        code="repeated_review",
        name=cells.reviewer_name[first],
        submission=cells.submission_name[first],
        criterion=Message(" for {name!r}", name=name) if (name := cells.criterion[first]) else "",
        one=label(cells.score[first]),
        place=_place(raw, cells, first),
        other=label(cells.score[second]),
        other_place=_place(raw, cells, second),
        more=Message(" So it is with {n} more.", n=len(unsettled) - 1) if unsettled[1:] else "",
        otherwise=Message(
            " If the wrong cells were taken for names, {fix}.", fix=Fix("reviewers_at")
        )
        if is_wrong_column
        else "",
    )
    offers = [
        Offer(Message("the one further down counts"), {"repeats": "latest"}),
        Offer(Message("their mean counts"), {"repeats": "mean"}),
    ]
    are_most = 2 * len(unsettled) > len(np.unique(cells.pair))  # rounds, and no corrections
    return Doubt(question, [] if is_wrong_column else offers[:: -1 if are_most else 1], True)


def _account_for(
    raw: RawReviews, cells: ScoreCells, losers: dict[int, int], rule: str | None
) -> Iterator[Finding]:
    """The cells of one review count once."""
    by_criterion, blanks = defaultdict(list), Counter[str]()
    for loser, winner in sorted(losers.items()):
        if math.isnan(cells.value[loser]):
            blanks[why_unscored(cells.score[loser])] += cells.criterion[loser] == raw.counted[0]
        elif cells.criterion[loser] in raw.counted:
            by_criterion[cells.criterion[loser]].append((winner, loser))
    yield from map(Skipped, blanks, blanks.values())
    if not by_criterion:
        return
    repeats = max(by_criterion.values(), key=len)
    how = "{winner} with {loser}" if rule == "mean" else "{winner} counts instead of {loser}"
    fields = {
        "count": len(repeats),
        "place": cells.place(repeats[0][1]),
        "cited": [
            Message(how, winner=_place(raw, cells, winner), loser=_place(raw, cells, loser))
            for winner, loser in repeats
        ],
    }
    if rule == "mean":
        yield Skipped("averaged with a repeat", len(repeats))
        yield note(
            "Repeated reviews were averaged ({count:repeat}): {cited}.", code="repeats", **fields
        )
        return
    yield Skipped("repeated or replaced by a later version", len(repeats))
    pairs = (pair for own in by_criterion.values() for pair in own)
    is_guess = not rule and any(cells.value[one] != cells.value[other] for one, other in pairs)
    if is_guess:
        yield Assumption("repeats", "the later counts", "repeats")
    advice = Message(
        " If each should count, as in several rounds, {fix}.", fix=Fix("repeats", "mean")
    )
    yield (note if rule else warning)(
        "Repeated reviews count once, the later version where the file says which "
        "({count:repeat}): {cited}.{advice}",
        code="repeats",
        advice=advice if is_guess else "",
        **fields,
    )


def _place(raw: RawReviews, cells: ScoreCells, index: int) -> str:
    return cells.place(index) if raw.context.is_grid else cells.row_place(index)


class _Order:
    def __init__(self, cells: ScoreCells, rows_in_time_order: bool) -> None:
        self.cells = cells
        self.rows_in_time_order = rows_in_time_order

    @cached_property
    def date_orders(self) -> list[bool]:
        """Whether 3/4 has the day first: both, unless a date such as 3/13 settles it."""
        stamps = set(self.cells.time)
        read = {
            day: sum(moment(stamp, day) is not None for stamp in stamps) for day in (True, False)
        }
        return [day_first for day_first, count in read.items() if count == max(read.values())]

    def latest(self, group: list[int]) -> int | None:
        last = _last(list(map(number, self.cells.version[group])))
        if last is None:
            by_time = {
                _last([moment(stamp, day_first) for stamp in self.cells.time[group]])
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
