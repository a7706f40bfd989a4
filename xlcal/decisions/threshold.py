"""The one rule by which room is given out: in order of score, until the next does not fit."""

import numpy as np

from xlcal.reviews import TOLERANCE, Floats

ABOVE, ON, BELOW = 1, 0, -1  # of the line; a tie across it is on it

_ROUNDING = 1e-12  # as a share of a sum of money


def with_allowance(room: float) -> float:
    """Allow for rounding, so that amounts which add up to exactly the budget fit."""
    return room + abs(room) * _ROUNDING + TOLERANCE


def threshold(score: Floats, cost: Floats, room: float) -> Floats:
    """Give the score that each has to beat: that of the rival who would leave too little for it.

    For scores 9, 7, 5 and two slots, it is 5, 5 and 7. It is -inf for one that fits whatever it
    scores, and inf for one that cannot fit.
    """
    room = with_allowance(room)
    order = np.argsort(-score)
    position = np.empty_like(order)
    position[order] = np.arange(len(order))
    total = np.cumsum(cost[order])
    # Down to its own position the running total is its rivals' alone. From there it counts too.
    blocker = np.searchsorted(total, room - cost, side="right")
    blocker[blocker >= position] = np.searchsorted(total, room, side="right")
    return np.where(cost > room, np.inf, np.append(score[order], -np.inf)[blocker])


def side_of(score: Floats, to_beat: Floats) -> Floats:
    """Give ABOVE, ON or BELOW, or NaN for a submission that competes for nothing."""
    margin = score - to_beat
    return np.where(np.abs(margin) <= TOLERANCE, ON, np.sign(margin))
