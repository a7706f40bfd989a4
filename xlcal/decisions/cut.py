"""The cut: who is above the line, and how surely. All else in a meeting is read from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlcal.decisions.capacity import Capacity, Pool
from xlcal.decisions.chances import chance_of_funding, chance_of_slot
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.finals import Decided
from xlcal.decisions.threshold import side_of, threshold
from xlcal.ranks import ranks
from xlcal.reviews import Bools, Floats, Ints


@dataclass(frozen=True)
class PoolLine:
    """The line through one pool. `side` and `chance` are NaN for all but its `contenders`."""

    pool: Pool
    slot_holders: Ints  # the members that take room here if they are accepted
    contenders: Ints  # the members that are ranked, and have no final decision
    remaining_capacity: float  # what the final accepts leave; below 0 if they take too much
    rank: Floats  # within the pool, for each of its ranked members
    side: Floats
    chance: Floats
    at_stake: Bools  # not for one that fits, or cannot fit, whatever it scores


@dataclass(frozen=True)
class Cut:
    """A submission in several pools makes the cut if it makes any of them."""

    capacity: Capacity
    lines: list[PoolLine]

    @cached_property
    def side(self) -> Floats:
        return self.best_of(line.side for line in self.lines)

    @cached_property
    def chance(self) -> Floats:
        return self.best_of(line.chance for line in self.lines)

    @cached_property
    def risk(self) -> Floats:
        """Give each one's chance of being on the wrong side, with a coin to break any tie."""
        return 0.5 + self.side * (0.5 - self.chance)

    @cached_property
    def best_pool(self) -> Ints:
        """Give the number of the pool in which each contender does best, or -1 for any other."""
        best_pool = np.full(len(self.capacity.cost), -1)
        standings = [line.side + line.chance / 2 for line in self.lines]
        best = self.best_of(standings)
        for number in reversed(range(len(self.lines))):
            best_pool[standings[number] == best] = number
        return best_pool

    @cached_property
    def at_stake(self) -> Bools:
        at_stake = np.zeros(len(self.best_pool), dtype=bool)
        for number, line in enumerate(self.lines):
            at_stake |= line.at_stake & (self.best_pool == number)
        return at_stake

    @cached_property
    def track_rank(self) -> Floats:
        return -self.best_of(-line.rank for line in self.lines if line.pool.track)

    def to_beat(self, score: Floats) -> Floats:
        """Give the score that each contender would need, if these scores drew the cut."""
        cost = self.capacity.cost
        needed = (
            _threshold(score, cost, line.contenders, line.remaining_capacity) for line in self.lines
        )
        return -self.best_of(-each for each in needed)

    def side_by(self, score: Floats) -> Floats:
        return side_of(score, self.to_beat(score))

    def best_of(self, by_line: Iterable[Floats]) -> Floats:
        return np.fmax.reduce([np.full(len(self.capacity.cost), np.nan), *by_line])


def decide(estimates: Estimates, capacity: Capacity, decided: Decided) -> Cut:
    """Draw the cut: final accepts take their share, and the undecided compete for the rest."""
    order, cost = -estimates.rank, capacity.cost
    undecided = estimates.ranked & ~decided.any
    lines = []
    for pool, slot_holders in zip(
        capacity.pools, _slot_holders(estimates, capacity, decided), strict=True
    ):
        contenders = pool.members[undecided[pool.members]]
        room = pool.limit - float(cost[slot_holders] @ decided.accepted[slot_holders])
        to_beat = _threshold(order, cost, contenders, room)
        chance = np.full(len(cost), np.nan)
        if len(contenders):
            chance[contenders] = _chances(estimates, capacity, contenders, room)
        rank, side = _rank_in(pool, estimates), side_of(order, to_beat)
        lines.append(
            PoolLine(pool, slot_holders, contenders, room, rank, side, chance, np.isfinite(to_beat))
        )
    return Cut(capacity, lines)


def _rank_in(pool: Pool, estimates: Estimates) -> Floats:
    rank = np.full(len(estimates.rank), np.nan)
    rank[pool.members] = ranks(-estimates.rank[pool.members])
    return rank


def _threshold(score: Floats, cost: Floats, among: Ints, room: float) -> Floats:
    to_beat = np.full(len(score), np.nan)
    to_beat[among] = threshold(score[among], cost[among], room)
    return to_beat


def _chances(estimates: Estimates, capacity: Capacity, among: Ints, room: float) -> Floats:
    quality, sd = estimates.quality[among], estimates.quality_sd[among]
    if capacity.kind == "budget":
        return chance_of_funding(quality, sd, capacity.cost[among], room)
    return chance_of_slot(quality, sd, round(room))


def _slot_holders(estimates: Estimates, capacity: Capacity, decided: Decided) -> list[Ints]:
    """Give one in several tracks a slot wherever it earns one, or else where it comes nearest.

    Its own final decision plays no part, so a sheet's formulas can count slots as the chair types.
    """
    if not capacity.pools:
        return []
    rank = np.nan_to_num(estimates.rank, nan=np.inf)
    entered = np.array([np.isin(np.arange(len(rank)), pool.members) for pool in capacity.pools])
    takes = entered & (entered.sum(axis=0) == 1)
    # Twice, because where one final accept takes its slot changes what the others earn.
    for _ in range(2):
        places_short = np.where(entered, 0.0, np.inf)
        for number, pool in enumerate(capacity.pools):
            waiting = entered[number] & ~decided.turned_down
            seated = takes[number] & decided.accepted
            places_short[number] += _place_in_queue(rank, waiting & ~seated, seated) - pool.limit
        takes = (places_short <= 0) & estimates.ranked
        takes[places_short.argmin(axis=0), np.arange(len(rank))] = True
        takes &= entered
    return [np.flatnonzero(each) for each in takes]


def _place_in_queue(rank: Floats, waiting: Bools, seated: Bools) -> Ints:
    """Queue each behind all others that hold a slot, and those waiting that rank higher."""
    return 1 + (seated.sum() - seated) + np.searchsorted(np.sort(rank[waiting]), rank)
