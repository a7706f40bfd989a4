"""Places to announce, and how sure each is."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from xlcal.decisions.capacity import members_by_track
from xlcal.decisions.chances import chance_of_first, chance_of_place
from xlcal.decisions.cut import Cut
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.finals import Decided
from xlcal.decisions.settling import Settlement
from xlcal.decisions.threshold import ABOVE, BELOW
from xlcal.panel import Panel
from xlcal.ranks import by_falling, natural, ranks
from xlcal.reviews import TOLERANCE, Bools

CLEAR_LEAD = 0.8  # the chance that the higher of two is truly the better


@dataclass(frozen=True, slots=True)
class Place:
    place: int  # equal scores share one
    submission: str
    p_place: float | None  # that this is its true place; None if the chair awarded it
    too_close_to: tuple[str, ...]  # those whose order against it is in doubt, best first


def places_of(
    estimates: Estimates, cut: Cut, decided: Decided, hangs: Bools, names: tuple[str, ...]
) -> tuple[Place, ...]:
    """For final accepts and those not below the line, in the order of the ranking.

    One whose side `hangs` on one of its reviews is too close to its nearest rival across the line.
    """
    running = np.flatnonzero(_in_the_running(estimates, decided))
    field = np.array(by_falling(-estimates.rank, running, names), np.intp)
    winners = np.flatnonzero((decided.accepted | (cut.side > BELOW))[field])
    if not len(winners):
        return ()
    rank, quality, sd = estimates.rank[field], estimates.quality[field], estimates.quality_sd[field]
    score = estimates.score[field]
    side, hangs = cut.side[field], hangs[field]
    last_in = rank == rank[side == ABOVE].max(initial=0)
    first_out = rank == rank[side == BELOW].min(initial=np.inf)
    place = ranks(-rank[winners]).astype(np.intp)
    chance = np.where(
        place == 1,
        chance_of_first(quality, sd)[winners],
        chance_of_place(quality, sd, winners, place),
    )

    def too_close_to(winner: int) -> tuple[str, ...]:
        lead = np.sign(rank - rank[winner]) * (quality[winner] - quality)
        close = ndtr(lead / np.hypot(sd[winner], sd)) < CLEAR_LEAD
        close |= np.abs(score - score[winner]) <= TOLERANCE
        close |= hangs[winner] & first_out | last_in[winner] & hangs & (side == BELOW)
        close[winner] = False
        return tuple(names[index] for index in field[close])

    return tuple(
        Place(number, names[field[winner]], None, ())
        if decided.accepted[field[winner]]
        else Place(number, names[field[winner]], p_place, too_close_to(winner))
        for winner, number, p_place in zip(
            winners.tolist(), place.tolist(), chance.tolist(), strict=True
        )
    )


def prize_proposals(
    places: tuple[Place, ...], settlement: Settlement, names: tuple[str, ...]
) -> list[str | None]:
    won = {place.submission: place for place in places}
    runners_up = {name for place in places for name in place.too_close_to}

    def proposal(name: str, outcome: float, one_review: bool) -> str | None:
        if name in won:
            place = f"{ordinal(won[name].place)} place"
            if won[name].too_close_to:
                return f"{place} (too close to call)"
            return f"{place} (one review)" if one_review else place
        if np.isnan(outcome):
            return None
        if name in runners_up:
            return "too close to call"
        return "needs another review" if one_review else "no prize"

    outcomes, one_review = settlement.outcome.tolist(), settlement.holds.one_review.tolist()
    return list(map(proposal, names, outcomes, one_review))


def best_in_track(
    panel: Panel, estimates: Estimates, decided: Decided
) -> dict[str, tuple[str, ...]]:
    """For a special prize in each track. There are several where they tie."""
    names, running = panel.reviews.submissions, _in_the_running(estimates, decided)
    best = {}
    for track, entered in members_by_track(panel).items():
        members = entered[running[entered]]
        if len(members):
            leaders = members[ranks(-estimates.rank[members]) == 1]
            best[track] = tuple(sorted((names[index] for index in leaders), key=natural))
    return best


def _in_the_running(estimates: Estimates, decided: Decided) -> Bools:
    return estimates.ranked & ~decided.turned_down


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number:,}{ending or 'th'}"
