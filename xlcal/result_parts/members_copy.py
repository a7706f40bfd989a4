"""The committee's view for one member, with no trace of what they have a conflict with.

Each submission keeps its scores and its decision. Whatever would tell of a missing one by
subtraction goes: chances, which add up to the slots, places, totals, and all counts of the whole.
"""

from bisect import bisect_left
from dataclasses import replace
from typing import Any

import numpy as np

from xlcal.messages import Option
from xlcal.notices import InputError
from xlcal.panel import Panel
from xlcal.reading.clean.conflicts import matched, names_in
from xlcal.reading.clean.identities import reviewer_roster, reviewers_named, submission_roster
from xlcal.reading.raw import Person
from xlcal.reading.receipt import Reading
from xlcal.results import Result, Submission
from xlcal.scale import folded
from xlcal.settings import Settings


def barred_from(reading: Reading, member: str) -> set[str]:
    """Find the submissions that the member has a conflict with, or is named beside."""
    panel = reading.panel
    names = {*panel.reviews.reviewers, *(each.reviewer for each in reading.dropped)}
    names |= {who for who, _ in panel.conflicts}
    listed = [(Person(*who), what) for who, what in reading.listed_conflicts]
    known = [Person(name, panel.reviewer_keys.get(name, "")) for name in sorted(names)]
    people = reviewer_roster([*known, *(who for who, _ in listed)])
    [number] = reviewers_named(people, [member], "copy_for")
    spellings = {
        folded(text)
        for person in people.number_of
        for text in (*person, " ".join(reversed(person.name.split(", "))))
        if text and people.number_of[person] == number
    }
    pairs, _ = matched(listed, people, submission_roster(panel.reviews.submissions), panel.titles)
    texts = [(what, who) for who, what in pairs | panel.conflicts]
    texts += [(name, " ".join(reversed(who.split(", ")))) for name, who in texts]
    # An author, or a member who reviews nothing, may be named only in a column of the input.
    if any(sum(map(str.isalpha, text)) > 1 for text in spellings):
        beside = (pair for own in (panel.titles, *panel.details.values()) for pair in own.items())
        texts += [(name, part) for name, cell in beside for part in names_in(str(cell))]
        texts += [(name, name) for name in panel.reviews.submissions]
    return {name for name, text in texts if folded(text) in spellings}


def members_copy(result: Result, barred: set[str]) -> Result:
    """`result` is anonymous already. Each part is built afresh, so a new field is left out."""
    kept = [each for each in result.submissions if each.id not in barred]
    if not any(each.reviews for each in kept):
        raise InputError(
            "The member given to {option} has a conflict with every reviewed submission.",
            code="nothing_to_show",
            option=Option("copy_for"),
        )
    ranks = sorted(each.rank for each in kept if each.rank)
    mean_ranks = sorted(each.mean_rank for each in kept if each.mean_rank)

    def shown(own: Submission) -> Submission:
        has_place = result.settings.prizes and own.decision
        return replace(
            own,
            rank=own.rank and 1 + bisect_left(ranks, own.rank),
            mean_rank=own.mean_rank and 1 + bisect_left(mean_ranks, own.mean_rank),
            rank_best=None,
            rank_worst=None,
            track_rank=None,
            p_accept=None,
            p_first=None,
            reason="",
            proposal=own.decision if has_place else own.proposal,
        )

    settings = result.settings
    return Result(
        submissions=tuple(map(shown, kept)),
        reviewers=(),
        verdict=result.verdict,
        notices=(),
        cuts=(),
        agenda=tuple(name for name in result.agenda if name not in barred),
        pivotal_reviews=(),
        next_reviews=(),
        linking_reviews=(),
        qp_mode=result.qp_mode,
        settings=Settings(scale=settings.scale, method=settings.method, anonymous=True),
        reading=_without(result.reading, barred),
        ranked_by=result.ranked_by,
        finals={name: final for name, final in result.finals.items() if name not in barred},
        meanings=result.meanings,
        lacks_options=True,
        is_members_copy=True,
    )


def _without(reading: Reading, barred: set[str]) -> Reading:
    panel, reviews = reading.panel, reading.reviews
    is_kept = np.array([name not in barred for name in reviews.submissions])
    rows = is_kept[reviews.submission]
    active, reviewer = np.unique(reviews.reviewer[rows], return_inverse=True)
    shown = replace(
        reviews,
        reviewers=reviews.reviewers[: len(active)],
        submissions=tuple(name for name in reviews.submissions if name not in barred),
        reviewer=reviewer,
        submission=(np.cumsum(is_kept) - 1)[reviews.submission[rows]],
        score=reviews.score[rows],
        confidence=None if reviews.confidence is None else reviews.confidence[rows],
    )
    known: dict[str, Any] = {
        field: {name: x for name, x in getattr(panel, field).items() if name not in barred}
        for field in ("titles", "tracks", "costs", "withdrawn")
    }
    criteria = tuple(replace(each, score=each.score[rows]) for each in panel.criteria)
    receipt = replace(reading.receipt, reviews_used=int(rows.sum()), skipped={}, sources=())
    return Reading(Panel(shown, criteria, **known), receipt, (), [], reading.paths)
