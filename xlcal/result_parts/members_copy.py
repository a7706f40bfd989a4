"""The committee's view for one member, with no trace of what they have a conflict with.

Each submission keeps its scores and its decision. Whatever would tell of a missing one by
subtraction goes: chances, which add up to the slots, places, totals, and all counts of the whole.
"""

import re
from bisect import bisect_left
from dataclasses import replace
from typing import Any

import numpy as np

from xlcal.decisions.finals import ordinary_meaning
from xlcal.messages import Option
from xlcal.notices import InputError
from xlcal.panel import Panel
from xlcal.reading.clean.conflicts import matched
from xlcal.reading.clean.identities import (
    Roster,
    name_words,
    reviewer_roster,
    reviewers_named,
    submission_roster,
)
from xlcal.reading.raw import Person
from xlcal.reading.receipt import Reading
from xlcal.reading.vocabulary.headings import CONFLICTS, matches
from xlcal.results import Result, Submission
from xlcal.scale import folded, unaccented
from xlcal.settings import Settings


def barred_from(reading: Reading, member: str) -> set[str]:
    """Find the submissions that the member has a conflict with, or is named beside.

    A name is matched loosely, since leaving out one too many is the smaller harm.
    """
    panel = reading.panel
    names = {*panel.reviews.reviewers, *(each.reviewer for each in reading.dropped)}
    names |= {who for who, _ in panel.conflicts}
    listed = [(Person(*who), what) for who, what in reading.listed_conflicts]
    known = [Person(name, panel.reviewer_keys.get(name, "")) for name in sorted(names)]
    people = reviewer_roster([*known, *(who for who, _ in listed)])
    [number] = reviewers_named(people, [member], "copy_for")
    own = [person for person in people.number_of if people.number_of[person] == number]
    spellings = {words for person in own if _could_name(words := name_words(person.name))}
    emails = {folded(person.key) for person in own if "@" in person.key}
    others = {
        word for name in names for word in name_words(name) if name_words(name) not in spellings
    }
    telling = {word for words in spellings for word in words - others if len(word) > 2}

    def is_named(text: str, in_part: bool = False) -> bool:
        words = frozenset(re.findall(r"\w+", unaccented(text)))
        has_part = in_part and not telling.isdisjoint(words)
        return (
            has_part
            or any(map(words.issuperset, spellings))
            or any(x in folded(text) for x in emails)
        )

    found = {what for who, what in panel.conflicts if people.numbers(who) == {number}}
    found |= set(filter(is_named, panel.reviews.submissions))
    for heading, cells in {"": panel.titles, **panel.details}.items():
        in_part = matches(CONFLICTS, heading)
        found |= {name for name, cell in cells.items() if is_named(str(cell), in_part)}
    theirs = [
        (own[0], what)
        for who, what in listed
        if who in own or not who.key and is_named(who.name, True)
    ]
    return found | _submissions_in(theirs, people, panel)


def _could_name(words: frozenset[str]) -> bool:
    """Tell a name from a label such as 3 or A, which could be found in any text."""
    return any(len(word) > 1 and not word.isdigit() for word in words)


def _submissions_in(
    conflicts: list[tuple[Person, str]], people: Roster[Person], panel: Panel
) -> set[str]:
    """Find the submissions that these conflicts name. G2 is G02 too, if none is called G2."""

    def without_zeros(text: str) -> str:
        return re.sub(r"\W|(?<!\d)0+", "", folded(text))

    ids = submission_roster(panel.reviews.submissions)
    unknown = {without_zeros(what) for _, what in conflicts if not ids.shown(what)}
    pairs, _ = matched(conflicts, people, ids, panel.titles)
    return {what for _, what in pairs} | {
        name for name in ids.names if without_zeros(name) in unknown
    }


def members_copy(result: Result, barred: set[str]) -> Result:
    """Project an anonymous result. Each part is built afresh, so a new field is left out."""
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
            final=_without_place(own.final),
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
        finals={
            name: replace(final, word=_without_place(final.word))
            for name, final in result.finals.items()
            if name not in barred
        },
        meanings=result.meanings,
        lacks_options=True,
        is_members_copy=True,
    )


def _without_place(word: str | None) -> str | None:
    """Shorten "accept (2nd)", which would tell that a missing submission came first."""
    return ordinary_meaning(word) or word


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
