"""Places to announce, and how sure each is."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Literal

import numpy as np
from scipy.special import ndtr

from xlcal.decisions.capacity import Capacity, Pool, members_by_track
from xlcal.decisions.chances import chance_of_first, chance_of_place
from xlcal.decisions.cut import Cut, decide
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.finals import Decided
from xlcal.decisions.minimum import criterion_named, known_criteria
from xlcal.decisions.settling import Settlement
from xlcal.decisions.threshold import ABOVE, BELOW
from xlcal.messages import Message, Option
from xlcal.notices import InputError
from xlcal.panel import Criterion, Panel
from xlcal.ranks import by_falling, ranks
from xlcal.reviews import TOLERANCE, Bools, Floats, Ints
from xlcal.scale import folded
from xlcal.settings import Quota

_FIRST_PLACES = ("first", "second", "third")
CLEAR_LEAD = 0.8  # the chance that the higher of two is truly the better


@dataclass(frozen=True, slots=True)
class Place:
    place: int  # equal scores share one
    submission: str
    p_place: float | None  # that this is its true place; None if the chair awarded it
    too_close_to: tuple[str, ...]  # those whose order against it is in doubt, best first


@dataclass(frozen=True, slots=True)
class SpecialPrize:
    name: str
    kind: Literal["track", "criterion"]
    places: tuple[Place, ...]
    is_offered: bool  # the chair named it. Otherwise a track's best is merely mentioned

    def called(self, place: Place) -> str:
        return f"{'the best' if place.place == 1 else ordinal(place.place)} in {self.name}"


def with_typed_prizes(
    decided: Decided, words: Sequence[str | None], prizes: tuple[Quota, ...]
) -> Decided:
    """Read "accept (2nd)" as that place, and "accept (Demo)" as that prize and no overall one."""
    places, special, accepted = {}, defaultdict(list), decided.accepted.copy()
    for index in np.flatnonzero(decided.accepted).tolist():
        place, names = typed_prizes(words[index] or "", prizes)
        if place is not None:
            places[index] = place
        for name in names:
            special[folded(name)].append(index)
            accepted[index] = place is not None
    return replace(decided, accepted=accepted, places=places, special=special)


def typed_prizes(word: str, prizes: tuple[Quota, ...]) -> tuple[int | None, list[str]]:
    """Give the overall place and the special prizes that a final decision names.

    Names are taken out longest first, so that "First hack" is neither a place nor the prize "Hack".
    """
    text, named = folded(word), []
    for name in sorted((quota.track for quota in prizes if quota.track), key=len, reverse=True):
        text, count = re.subn(rf"(?<!\w){re.escape(folded(name))}(?!\w)", " ", text)
        named += [name] if count else []
    typed = re.search(rf"\b(?:(\d+)(?:st|nd|rd|th)|({'|'.join(_FIRST_PLACES)}))\b", text)
    if not typed:
        return None, named
    return int(typed[1]) if typed[1] else 1 + _FIRST_PLACES.index(typed[2]), named


def _numbered(winners: Ints, rank: Floats, typed: Mapping[int, int]) -> Ints:
    """Give each winner its typed place, or else the best that those leave, in rank order."""
    free = np.setdiff1d(np.arange(1, len(winners) + 1 + len(typed)), list(typed.values()))
    is_typed = np.isin(winners, list(typed))
    place = np.array([typed.get(index, 0) for index in winners.tolist()], np.intp)
    place[~is_typed] = free[ranks(-rank[~is_typed]).astype(np.intp) - 1]
    return place


def places_of(
    estimates: Estimates, cut: Cut, decided: Decided, hangs: Bools, names: tuple[str, ...]
) -> tuple[Place, ...]:
    """Place the final accepts and all that are not below the cut.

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
    place = _numbered(field[winners], rank[winners], decided.places)
    chance = np.where(
        place == 1,
        chance_of_first(quality, sd)[winners],
        chance_of_place(quality, sd, winners, np.minimum(place, len(field))),
    )

    is_winner, is_placed = (
        np.isin(np.arange(len(field)), winners),
        np.isin(field, list(decided.places)),
    )

    def too_close_to(winner: int) -> tuple[str, ...]:
        lead = np.sign(rank - rank[winner]) * (quality[winner] - quality)
        close = ndtr(lead / np.hypot(sd[winner], sd)) < CLEAR_LEAD
        close |= np.abs(score - score[winner]) <= TOLERANCE
        close |= hangs[winner] & first_out | last_in[winner] & hangs & (side == BELOW)
        # An accept settles that it wins, and only a typed place settles its order among winners.
        is_settled = decided.accepted[field[winner]] & ~is_winner
        close &= ~is_settled & ~is_placed & ~is_placed[winner]
        close[winner] = False
        return tuple(names[index] for index in field[close])

    places = (
        Place(
            number,
            names[field[winner]],
            None if decided.accepted[field[winner]] else p_place,
            too_close_to(winner),
        )
        for winner, number, p_place in zip(
            winners.tolist(), place.tolist(), chance.tolist(), strict=True
        )
    )
    return tuple(sorted(places, key=attrgetter("place")))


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

    outcomes, one_review = settlement.outcome.tolist(), settlement.to_discuss.one_review.tolist()
    return list(map(proposal, names, outcomes, one_review))


def special_prizes(
    panel: Panel,
    prizes: tuple[Quota, ...],
    estimates: Estimates,
    by_criterion: Callable[[Criterion], Estimates],
    decided: Decided,
) -> Iterator[SpecialPrize]:
    """Give the places in each criterion or track that is named, or else each track's best."""
    named = {quota.track: int(quota.amount) for quota in prizes if quota.track}
    tracks = members_by_track(panel, list(named) if named else None)
    names, everyone = panel.reviews.submissions, np.arange(len(estimates.rank))
    for wanted, count in (named or dict.fromkeys(tracks, 1)).items():
        track = next((name for name in tracks if folded(name) == folded(wanted)), None)
        criterion = criterion_named(panel, wanted) if named else None
        if track and not (criterion and folded(criterion.name) == folded(track)):
            name, own, members = track, estimates, tracks[track]
        elif criterion and not track:
            name, own, members = criterion.name, by_criterion(criterion), everyone
        else:
            raise _unknown_prize(panel, wanted, is_both=bool(track))
        nobody, awarded = (
            np.zeros(len(names), dtype=bool),
            np.isin(everyone, decided.special.get(folded(wanted), [])),
        )
        out = decided.turned_down | ~np.isin(everyone, members) & ~awarded
        field = Decided(awarded, out, nobody, nobody, nobody)
        cut = decide(
            own, Capacity("prizes", [Pool(np.flatnonzero(~out), count)], np.ones(len(names))), field
        )
        if places := places_of(own, cut, field, nobody, names):
            yield SpecialPrize(name, "track" if track else "criterion", places, bool(named))


def _unknown_prize(panel: Panel, name: str, is_both: bool) -> InputError:
    tracks = list(members_by_track(panel))
    return InputError(
        "{option} names {name!r}, which is both a track and a criterion. Rename one of them."
        if is_both
        else "{option} names {name!r}, but {criteria}, and {tracks}.",
        code="unknown_prize",
        option=Option("prizes"),
        name=name,
        criteria=known_criteria(panel),
        tracks=Message("the tracks are {tracks!r:20}", tracks=tracks)
        if tracks
        else "there is no track",
    )


def _in_the_running(estimates: Estimates, decided: Decided) -> Bools:
    return estimates.ranked & ~decided.turned_down


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number:,}{ending or 'th'}"
