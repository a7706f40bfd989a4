"""Rank intervals and chances, from each submission's quality as a normal distribution.

Most come from one count: how many rivals are truly above a given level of quality. It is a sum of
many yes-or-no events, so close to normal, and its mean and variance at a few dozen levels are all
that is needed. A sum of money is not, when a few requests are large, and neither is a single place:
those are simulated. Either way, equal submissions get equal answers, in any order of the input.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import ndtr, ndtri

from xlcal.decisions.threshold import threshold
from xlcal.methods.combined.intervals import Z_90
from xlcal.reviews import TOLERANCE, Floats, Ints

RANK_LEVELS = 48
CUT_LEVELS = 40
FIRST_LEVELS = 40
# A large field needs few draws, because its cut hardly moves from one to the next.
FEWEST_DRAWS, MOST_DRAWS, DRAWN_IN_ALL = 200, 2_000, 1_000_000
_ROUNDING = 1e-6  # error, in a rank


def rank_interval(quality: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """Give each rank's 90% interval, allowing for doubt about it and about its rivals.

    One that holds no whole rank comes out empty, until it is widened to hold the actual rank.
    """
    top, bottom = quality + Z_90 * sd, quality - Z_90 * sd
    # Evenly spaced levels serve the sparse ends of the field, and quantiles its crowded parts.
    crowded = np.quantile([bottom, quality, top], np.linspace(0, 1, RANK_LEVELS), method="lower")
    levels = np.union1d(np.linspace(bottom.min(), top.max(), RANK_LEVELS), crowded)
    rivals = (ndtr((quality - level) / sd) for level in levels)
    count, variance = np.array([(above.sum(), above @ (1 - above)) for above in rivals]).T
    middle = 0.5 + np.interp(quality, levels, count)

    def reach(level: Floats, itself: float) -> Floats:
        moved = 1 + np.interp(level, levels, count) - itself - middle
        jostle = np.maximum(np.interp(level, levels, variance) - itself * (1 - itself), 0)
        return np.sqrt(moved**2 + Z_90**2 * jostle)

    # Inward: to the nearest rank, the intervals of a small panel would hold far more than 90%.
    best = np.ceil(middle - reach(top, 0.05) - _ROUNDING)
    worst = np.floor(middle + reach(bottom, 0.95) + _ROUNDING)
    return np.clip(best, 1, len(quality)), np.clip(worst, 1, len(quality))


def chance_of_slot(quality: Floats, sd: Floats, slots: int) -> Floats:
    """Give each one's chance of passing the level that `slots` of its rivals reach."""
    if not 0 < slots < len(quality):
        return np.full(len(quality), float(slots > 0))

    def surplus(level: float, sds: float) -> float:
        above = ndtr((quality - level) / sd)
        return above.sum() + sds * np.sqrt(above @ (1 - above)) - slots

    span = (quality - 6 * sd).min(), (quality + 6 * sd).max()
    lowest = _root(lambda level: surplus(level, -4) - 0.5, *span)
    highest = _root(lambda level: surplus(level, 4) + 0.5, *span)
    levels = np.linspace(lowest, highest, CUT_LEVELS)
    chance, cut_passed = np.zeros((2, len(quality)))
    above = np.ones(len(quality))
    for level in levels:
        before, above = above, ndtr((quality - level) / sd)
        unsure = above * (1 - above)
        room = slots - 0.5 - (above.sum() - above)
        cut_below = ndtr(room / np.sqrt(np.maximum(unsure.sum() - unsure, TOLERANCE)))
        chance += (cut_below - cut_passed) * (before + above) / 2
        cut_passed = cut_below
    chance += (1 - cut_passed) * above

    # The normal curve is not exact, so nudge all the chances alike until they fill the slots.
    z = ndtri(np.clip(chance, 1e-12, 1 - 1e-12))
    return ndtr(z - _root(lambda nudge: ndtr(z - nudge).sum() - slots, -15, 15))


def chance_of_first(quality: Floats, sd: Floats) -> Floats:
    """Give each one's chance of being the best of all.

    The best is under x with chance F(x) = Π Φ((x - quality) / sd). The chance that it lies between
    two levels is shared out by each submission's part in the rise of log F between them.
    """

    def log_under(level: float) -> Floats:
        return np.log(np.maximum(ndtr((level - quality) / sd), np.finfo(float).tiny))

    span = (quality - 5 * sd).max(), (quality + 5 * sd).max()
    lowest = _root(lambda level: np.log(1e-6) - log_under(level).sum(), *span)
    chance, before = np.zeros(len(quality)), log_under(lowest)
    for level in np.linspace(lowest, span[1], FIRST_LEVELS)[1:]:
        after = log_under(level)
        rise = after - before
        chance += (np.exp(after.sum()) - np.exp(before.sum())) * rise / max(rise.sum(), TOLERANCE)
        before = after
    return chance / chance.sum()


def chance_of_funding(quality: Floats, sd: Floats, cost: Floats, budget: float) -> Floats:
    """Give each one's chance if money went out in the true order until the next did not fit.

    Only the rivals are drawn. That a submission beats the threshold they set has an exact chance.
    """
    order, alike = _fixed_order(quality, sd, cost)
    quality, sd, cost = quality[order], sd[order], cost[order]
    found = [ndtr((quality - threshold(drawn, cost, budget)) / sd) for drawn in _draws(quality, sd)]
    chance = np.mean(found, axis=0)[np.argsort(order)]
    return (np.bincount(alike, chance) / np.bincount(alike))[alike]


def chance_of_place(quality: Floats, sd: Floats, who: Ints, place: Ints) -> Floats:
    """Give the chance that each of `who` truly has its `place`, where 1 is first."""
    order, _ = _fixed_order(quality, sd)
    position = np.argsort(order)[who]
    found = []
    for drawn in _draws(quality[order], sd[order]):
        own = drawn[position]
        # It has to lie between two of its rivals, so its own draw is stepped over.
        levels = np.concatenate([[np.inf], np.sort(drawn)[::-1], [-np.inf]])
        upper = levels[place - 1 + (own >= levels[place - 1])]
        lower = levels[place + (own >= levels[place])]
        found.append(
            ndtr((upper - quality[who]) / sd[who]) - ndtr((lower - quality[who]) / sd[who])
        )
    return np.mean(found, axis=0)


def _fixed_order(*traits: Floats) -> tuple[Ints, Ints]:
    """Order them in a way that the input cannot change, and number equal ones alike."""
    alike = np.unique(np.round(np.transpose(traits), 7), axis=0, return_inverse=True)[1].ravel()
    return np.argsort(alike, kind="stable"), alike


def _draws(quality: Floats, sd: Floats) -> Iterator[Floats]:
    """Draw the same numbers every time, in mirrored pairs, which cancels much of their luck."""
    generator = np.random.default_rng(0)
    for _ in range(np.clip(DRAWN_IN_ALL // len(quality), FEWEST_DRAWS, MOST_DRAWS) // 2):
        error = sd * generator.standard_normal(len(quality))
        yield quality + error
        yield quality - error


def _root(falling: Callable[[float], float], low: float, high: float) -> float:
    """Find a root by bisection, which spares the import of scipy.optimize."""
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > 0 else (low, middle)
    return (low + high) / 2
