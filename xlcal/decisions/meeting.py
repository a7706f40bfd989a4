"""Everything that a decision meeting needs, read from one cut."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from xlcal.decisions.capacity import Capacity, capacity_of, ids_of, in_track
from xlcal.decisions.cut import Cut, decide
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.finals import Decided, decided_by
from xlcal.decisions.flags import flags
from xlcal.decisions.minimum import Shortfalls
from xlcal.decisions.prizes import Place, SpecialPrize, places_of, prize_proposals
from xlcal.decisions.reasons import amount, reasons
from xlcal.decisions.settling import LEANING, Settlement, first_that_holds, proposals, settle
from xlcal.decisions.threshold import ABOVE, BELOW, with_allowance
from xlcal.messages import Fix, Message, Option
from xlcal.methods.combined.fit import CombinedFit
from xlcal.notices import Notice, note, warning
from xlcal.panel import Panel
from xlcal.ranks import by_falling
from xlcal.reviews import Bools, Floats
from xlcal.settings import Settings

T = TypeVar("T")

BELOW_MINIMUM = "misses the minimum"


@dataclass(frozen=True)
class Meeting:
    """Each list has an item for each submission.

    One that the chair has decided takes no part in the cut. Its chance, proposal and reason are
    what the reviews alone would say, so that the chair can see them beside the decision.
    """

    cut: Cut
    settlement: Settlement
    places: tuple[Place, ...]
    decided: Decided  # with those that miss a minimum among the rejected
    agenda: list[int]  # most pressing first
    chance: Floats
    decisions: list[str | None]
    proposals: list[str | None]
    reasons: list[str]
    flags: list[tuple[str, ...]]
    notices: list[Notice]


@dataclass(frozen=True)
class _View:
    """What xlcal proposes, given the chair's final decisions or, if it is unaided, given none."""

    cut: Cut
    settlement: Settlement
    places: tuple[Place, ...]
    proposals: list[str | None]
    reasons: list[str]


def prepare_meeting(
    panel: Panel,
    estimates: Estimates,
    without: Floats,
    fit: CombinedFit,
    decided: Decided,
    short: Shortfalls,
    settings: Settings,
) -> Meeting:
    """Work out each submission's proposal, chance and reason, and the agenda.

    `without` has, for each review, the score that would rank its submission without it.
    """
    capacity, notices = capacity_of(panel, settings, ~decided.withdrawn, decided.accepted)
    by_chair, fails = decided.any & ~decided.withdrawn, short.fails & ~decided.withdrawn
    only_minimum = replace(decided_by([None] * len(by_chair), {}), rejected=fails)
    decided = replace(decided, rejected=decided.rejected | fails & ~decided.any)
    view = unaided = _view(panel, estimates, without, fit, capacity, only_minimum, settings)
    if by_chair.any():
        view = _view(panel, estimates, without, fit, capacity, decided, settings, unaided.cut)

    cut, settlement = view.cut, view.settlement
    # With no cut, a minimum is a pass mark.
    passes = estimates.ranked & ~fails & bool(settings.minimum and not cut.lines)
    is_above = (settlement.outcome == ABOVE) | passes & ~decided.any
    left_open = decided.unclear | is_above & short.untested
    decisions = {
        "discuss": settlement.discussed | left_open,
        "accept": decided.accepted | is_above,
        "reject": decided.rejected | (settlement.outcome == BELOW),
    }
    overriding = {
        "withdrawn": decided.withdrawn,
        BELOW_MINIMUM: fails,
        "needs a score": short.untested & (passes | (settlement.outcome == ABOVE)),
        "accept": passes,
    }
    proposed = _either(by_chair, unaided.proposals, view.proposals)
    why = _either(by_chair, unaided.reasons, view.reasons)
    against = _against_reviews(unaided.cut, decided) | decided.accepted & fails
    return Meeting(
        cut=cut,
        settlement=settlement,
        places=view.places,
        decided=decided,
        agenda=[*settlement.agenda, *np.flatnonzero(left_open & ~settlement.discussed).tolist()],
        chance=np.where(by_chair, unaided.cut.chance, cut.chance),
        decisions=first_that_holds(decisions),
        proposals=[a or b for a, b in zip(first_that_holds(overriding), proposed, strict=True)],
        reasons=[short.reasons.get(index, text) for index, text in enumerate(why)],
        flags=flags(
            panel.reviews, estimates, unaided.cut, settlement.discussed, against, decided.withdrawn
        ),
        notices=[
            *notices,
            *_about_large_requests(panel, estimates, capacity, decided),
            *_about_finals(panel, cut, against),
            *_about_tracks(panel, cut, decided),
            *_about_agenda(panel, settlement, settings.discuss),
        ],
    )


def with_special_prizes(
    meeting: Meeting, prizes: Iterable[SpecialPrize], names: tuple[str, ...]
) -> Meeting:
    """Accept one that wins only a criterion's or a track's prize, or leave it open if it ties."""
    decisions, proposals = list(meeting.decisions), list(meeting.proposals)
    for prize in (each for each in prizes if each.is_offered):
        sharing = Counter(place.place for place in prize.places)
        for place in prize.places:
            index = names.index(place.submission)
            if place.p_place is None:  # the chair has awarded it
                decisions[index] = "accept"
                if not meeting.decided.accepted[index]:  # it has no overall place to show
                    proposals[index] = f"{prize.called(place).removeprefix('the ')} (awarded)"
            elif decisions[index] == "reject":
                decisions[index] = "accept" if sharing[place.place] == 1 else "discuss"
                proposals[index] = prize.called(place).removeprefix("the ")
    return replace(meeting, decisions=decisions, proposals=proposals)


def _view(
    panel: Panel,
    estimates: Estimates,
    without: Floats,
    fit: CombinedFit,
    capacity: Capacity,
    decided: Decided,
    settings: Settings,
    unaided: Cut | None = None,
) -> _View:
    names = panel.reviews.submissions
    cut = decide(estimates, capacity, decided)
    settlement = settle(panel.reviews, estimates, without, cut, settings)
    displaced = cut.side * (unaided or cut).side < 0
    why = reasons(panel, estimates, fit, cut, settlement, displaced)
    if capacity.kind != "prizes":
        return _View(cut, settlement, (), proposals(cut, settlement), why)
    to_discuss = settlement.to_discuss
    hangs = to_discuss.extreme | to_discuss.pivotal & (panel.reviews.submission_counts > 1)
    places = places_of(estimates, cut, decided, hangs, names)
    return _View(cut, settlement, places, prize_proposals(places, settlement, names), why)


def _either(first_where: Bools, first: list[T], second: list[T]) -> list[T]:
    return [
        a if chosen else b for chosen, a, b in zip(first_where.tolist(), first, second, strict=True)
    ]


def _against_reviews(unaided: Cut, decided: Decided) -> Bools:
    """Flag final decisions for one side, where the reviews at least lean to the other."""
    opposed = decided.accepted & (unaided.side == BELOW) | decided.rejected & (
        unaided.side == ABOVE
    )
    return opposed & (unaided.risk <= 1 - LEANING)


def _about_large_requests(
    panel: Panel, estimates: Estimates, capacity: Capacity, decided: Decided
) -> Iterator[Notice]:
    """Warn of requests above the whole budget, best first, since that holds up the most."""
    if capacity.kind != "budget":
        return
    names = panel.reviews.submissions
    too_large = estimates.ranked & ~decided.any & (capacity.cost > capacity.pools[0].limit)
    if ids := [names[n] for n in by_falling(-estimates.rank, np.flatnonzero(too_large), names)]:
        yield warning(
            "The whole budget is too small for {ids}. Funding stops at the first {noun} that does "
            "not fit, so such a request also lowers the chances of those that it might outrank. "
            "To pass one over, {fix}.",
            code="cost_above_budget",
            ids=ids,
            noun=panel.noun,
            fix=Fix("drop_submissions", ids[0]),
        )


def _about_finals(panel: Panel, cut: Cut, against: Bools) -> Iterator[Notice]:
    excesses = [
        in_track(
            Message(
                "{taken} for {room}",
                taken=amount(line.pool.limit - line.remaining_capacity),
                room=amount(line.pool.limit),
            ),
            line.pool.track,
        )
        for line in cut.lines
        if line.pool.limit - line.remaining_capacity > with_allowance(line.pool.limit)
    ]
    if excesses:
        yield warning(
            "The final decisions accept more than the {kind} can take ({excesses}), which leaves "
            "nothing for the rest. Change a decision, or raise {option}.",
            code="too_many_accepts",
            kind=Message(cut.capacity.kind),
            excesses=excesses,
            option=Option(cut.capacity.kind.replace("slots", "accept")),
        )
    if against.any():
        yield warning(
            "The reviews speak against the final decision on {ids:10}. It stands.",
            code="final_against_reviews",
            ids=ids_of(panel, against),
        )


def _about_tracks(panel: Panel, cut: Cut, decided: Decided) -> Iterator[Notice]:
    slots_held = np.zeros(len(decided.any))
    for line in cut.lines:
        slots_held[line.slot_holders] += decided.accepted[line.slot_holders]
        slots_held += line.side == ABOVE
    if ids := ids_of(panel, slots_held > 1):
        yield note(
            "A {noun} in several tracks takes a slot in each where it makes the cut, as with "
            "{ids}. To free one for another {noun}, raise that track's quota.",
            code="slot_in_several_tracks",
            noun=panel.noun,
            ids=ids,
        )


def _about_agenda(panel: Panel, settlement: Settlement, most: int | None) -> Iterator[Notice]:
    to_discuss = settlement.to_discuss
    if most is not None and len(settlement.agenda) > most:
        yield warning(
            "The agenda has {count:item}, not {most}, because neither a tie across the cut nor a "
            "single review settles a decision. These are discussed, with their rivals: {ids}.",
            code="agenda_too_long",
            count=len(settlement.agenda),
            most=most,
            ids=ids_of(panel, to_discuss.mandatory & settlement.discussed),
        )
    if ids := ids_of(panel, settlement.passed_over):
        yield warning(
            "One extreme score, or xlcal's estimate of the reviewers, decides {ids}. Read those "
            "reviews before you follow the proposal.",
            code="proposed_on_an_estimate",
            ids=ids,
        )
