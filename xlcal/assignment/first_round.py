"""The same number of reviews for every submission, or the reason why that cannot be."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlcal.assignment.dealing import Needs, deal, find_bottleneck, shuffle_pairs
from xlcal.assignment.event import Event, Round
from xlcal.assignment.linking import count_groups, link_groups
from xlcal.messages import Fix, Message, Option
from xlcal.notices import InputError, Notice, note, warning
from xlcal.reviews import Ints


def first_round(event: Event, per_submission: int, seed: int) -> Round:
    rng = np.random.default_rng(seed)
    needs = Needs(
        wanted=np.full(len(event.submissions), per_submission),
        earlier_loads=np.zeros(len(event.reviewers), np.intp),
        capacity=event.limits(),
        barred=event.pair_numbers(event.all_conflicts),
    )
    _check_totals(event, needs)
    _check_each_submission(event, needs)
    pairs = deal(needs, rng)
    if needs.unmet(pairs).any():
        raise _bottleneck_error(event, needs, pairs, rng)
    pairs = link_groups(needs, shuffle_pairs(needs, pairs, rng), rng)
    notices = list(_notices(event, needs, pairs, rng))
    return Round(event, event.piles(needs, pairs, rng), seed, notices)


def _advice_to_ask_fewer(per_submission: int) -> Message:
    if not per_submission:
        return Message("")
    return Message(", or {fix}", fix=Fix("per_submission", str(per_submission)))


def _check_totals(event: Event, needs: Needs) -> None:
    each, room, willing = (
        int(needs.wanted[0]),
        int(needs.capacity.sum()),
        np.count_nonzero(needs.capacity),
    )
    fewer = _advice_to_ask_fewer(room // len(needs.wanted))
    if needs.reviewers < each:
        raise InputError(
            "Each {noun} is to have {each:review}, but the list has only {count:reviewer}. Add "
            "reviewers{fewer}.",
            code="too_few_reviewers",
            noun=event.noun,
            each=each,
            count=needs.reviewers,
            fewer=fewer,
        )
    if room < needs.wanted.sum() or willing < each:
        raise InputError(
            "{each:review} for each {noun} make {needed}, but the reviewers' limits allow only "
            "{room}. Raise their most reviews by {short} in all, or add reviewers{fewer}.",
            code="limits_too_low",
            each=each,
            noun=event.noun,
            needed=int(needs.wanted.sum()),
            room=room,
            short=int(needs.wanted.sum()) - room,
            fewer=fewer,
        )


def _check_each_submission(event: Event, needs: Needs) -> None:
    free = needs.free_reviewers()
    short = np.flatnonzero(free < needs.wanted).tolist()
    if short:
        first = event.submissions[short[0]].name
        raise InputError(
            "Conflicts leave too few reviewers for {names!r}. {first!r} needs {each} and can have "
            "{free}: it is closed to {barred}. Add a reviewer who is free to take it{fewer}.",
            code="too_many_conflicts",
            names=[event.submissions[n].name for n in short],
            first=first,
            each=int(needs.wanted[0]),
            free=int(free[short[0]]),
            barred=list(_reviewers_barred_from(event, first)),
            fewer=_advice_to_ask_fewer(int(free.min())),
        )


def _reviewers_barred_from(event: Event, submission: str) -> Iterator[str | Message]:
    for reviewer in event.reviewers:
        if (reviewer.name, submission) in event.conflicts:
            yield reviewer.name
        elif (reviewer.name, submission) in event.own_work:
            yield Message("{name} (whom it names)", name=reviewer.name)


def _bottleneck_error(
    event: Event, needs: Needs, pairs: Ints, rng: np.random.Generator
) -> InputError:
    submissions, reviewers = find_bottleneck(needs, pairs, rng)
    return InputError(
        "Conflicts and limits leave {names!r} short of {short:review}: all who are free to take "
        "them have reached their most reviews: {limits}. Raise those limits, or add reviewers.",
        code="limits_too_low",
        names=[event.submissions[n].name for n in submissions],
        short=int(needs.unmet(pairs).sum()),
        limits=[
            Message("{name} ({most})", name=event.reviewers[n].name, most=int(needs.capacity[n]))
            for n in reviewers
        ],
    )


def _notices(event: Event, needs: Needs, pairs: Ints, rng: np.random.Generator) -> Iterator[Notice]:
    count = count_groups(needs, pairs)
    if count > 1:
        yield warning(
            "The reviewers fall into {count} groups that share no {noun}, so one group's leniency "
            "cannot be compared with another's. {advice}",
            code="separate_groups",
            count=count,
            noun=event.noun,
            advice=_way_to_link(needs, pairs, rng),
        )
    if event.own_work:
        yield note(
            "Kept from their own work: {pairs}.",
            code="own_work",
            pairs=[Message("{who} from {what}", who=r, what=s) for r, s in sorted(event.own_work)],
        )
    loads = needs.loads(pairs)
    if idle := [event.reviewers[n].name for n in np.flatnonzero(loads == 0).tolist()]:
        yield note("No review, and so no sheet, for {names}.", code="idle_reviewers", names=idle)


def _way_to_link(needs: Needs, pairs: Ints, rng: np.random.Generator) -> Message:
    submissions = len(needs.wanted)
    spanning_tree = submissions + np.count_nonzero(needs.capacity) - 1
    each = max(int(needs.wanted[0]) + 1, math.ceil(spanning_tree / submissions))
    more = replace(needs, wanted=np.full(submissions, each))
    trial = deal(more, rng)
    if not more.unmet(trial).any() and count_groups(more, link_groups(more, trial, rng)) == 1:
        return Message("To link them, {fix}.", fix=Fix("per_submission", str(each)))

    still_free = replace(needs.after(pairs), wanted=needs.wanted).allowed_pairs()
    if count_groups(needs, np.append(pairs, still_free)) == 1:
        return Message(
            "Once the scores are in, a further round can link them: see {option}.",
            option=Option("after"),
        )
    return Message("Linking them takes higher limits, or reviewers with fewer conflicts.")
