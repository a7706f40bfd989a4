"""Whether score sheets belong together: one event, with one scale and one rubric."""

import math
from collections import defaultdict
from collections.abc import Iterator

from xlcal.messages import Fix, Message
from xlcal.notices import InputError, Notice, warning
from xlcal.reading.stored.score_sheets.handout import Copy, Handout, digest
from xlcal.scale import folded
from xlcal.settings import Settings

_LEAST_REMEMBERED = 0.75  # the share of a first round by which a later one is known to follow it


def by_deal(copies: list[Copy]) -> list[list[Copy]]:
    """First rounds come first, and among them the one with the most sheets."""
    deals = defaultdict(list)
    for copy in copies:
        deals[copy.handout.deal].append(copy)
    return sorted(deals.values(), key=lambda deal: (deal[0].handout.is_extra, -len(deal)))


def _file_names(deal: list[Copy]) -> list[str]:
    return list(dict.fromkeys(copy.name for copy in deal))


def _titles(deal: list[Copy]) -> dict[str, str]:
    return {
        name: facts["title"]
        for copy in deal
        for name, facts in copy.handout.submissions.items()
        if "title" in facts
    }


def check_one_event(deals: list[list[Copy]]) -> Iterator[Notice]:
    accepted = list(deals[0])
    for deal in deals[1:]:
        if not (_titles_agree(deal, accepted) and _follows(deal, accepted)):
            if {copy.path.parent for copy in deal} & {copy.path.parent for copy in accepted}:
                raise InputError(
                    "These score sheets were not dealt with {usual:2}, and may be another "
                    "event's: {strays}. Move them to another folder. To rank them all together, "
                    "then give both folders.",
                    code="mixed_deals",
                    usual=_file_names(deals[0]),
                    strays=_file_names(deal),
                )
            yield warning(
                "Score sheets of separate deals are ranked together. If {strays} came from "
                "another event, leave their folder out.",
                code="mixed_deals",
                strays=_file_names(deal),
            )
        accepted += deal


def _titles_agree(deal: list[Copy], others: list[Copy]) -> bool:
    own, known = _titles(deal), _titles(others)
    return all(own[name] == known[name] for name in own.keys() & known.keys())


def _follows(deal: list[Copy], others: list[Copy]) -> bool:
    """A later round remembers its reviewers' first piles, less any that were since withdrawn."""
    firsts = [copy.handout for copy in others if not copy.handout.is_extra]
    earlier = {
        copy.handout.reviewer: {*copy.handout.earlier, *copy.handout.conflicts} for copy in deal
    }
    remembered = [
        digest(name) in earlier[handout.reviewer]
        for handout in firsts
        if handout.reviewer in earlier
        for name in handout.submissions
    ]
    is_remembered = sum(remembered) > _LEAST_REMEMBERED * len(remembered)
    return deal[0].handout.is_extra and (is_remembered or not firsts)


def shared_weights(deals: list[list[Copy]], settings: Settings) -> dict[str, float]:
    """Deals that differ in their scale or their rubric are refused."""
    first = deals[0][0]
    weights = _weights(first.handout, settings)
    for copy, *_ in deals[1:]:
        own = _weights(copy.handout, settings)
        same_scale = settings.scale or copy.handout.scale == first.handout.scale
        if not same_scale or own.keys() != weights.keys():
            advice = Message("Rank them apart.")
        elif not all(math.isclose(own[name], weights[name]) for name in own):
            advice = Message("To say which weights count, {fix}.", fix=Fix("criteria"))
        else:
            continue
        raise InputError(
            "{one} and {other} differ in their scale or their rubric. {advice}",
            code="mixed_rubrics",
            one=first.name,
            other=copy.name,
            advice=advice,
        )
    return weights


def _weights(handout: Handout, settings: Settings) -> dict[str, float]:
    """Each criterion's share, as it was dealt unless the chair now says otherwise."""
    names = {folded(name): name for name in handout.weights}
    if unknown := [name for name, _ in settings.criteria if folded(name) not in names]:
        raise InputError(
            "The score sheets have no criterion {unknown!r}. They have {known!r:20}.",
            code="unknown_criterion",
            unknown=unknown,
            known=handout.score_headings,
        )
    given = {names[folded(name)]: 1 if w is None else w for name, w in settings.criteria}
    ignored = set(map(folded, settings.ignore))
    kept = {n: w for n, w in (given or handout.weights).items() if folded(n) not in ignored}
    total = sum(kept.values())
    if handout.weights and not total:
        raise InputError("Every criterion is ignored. Ignore fewer.", code="no_scores")
    return {name: weight / total for name, weight in kept.items()}
