"""The reviews that are owed once a reviewer has dropped out, or a submission has come late."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean, median_high

import numpy as np

from xlcal.assignment.dealing import Needs, deal, feasible_needs, shuffle_pairs
from xlcal.assignment.event import Event
from xlcal.messages import Message
from xlcal.notices import InputError, Notice, warning
from xlcal.reading.stored.score_sheets.handout import Pair
from xlcal.reviews import Ints


def owed_reviews(
    event: Event, earlier: frozenset[Pair], unscored: frozenset[Pair], per_submission: int | None
) -> Counter[str]:
    """Count them by submission. A late entry gets as many as most others were dealt."""
    dealt = Counter(name for _, name in earlier)
    owed = Counter(name for who, name in unscored if who in event.dropouts)
    if not event.people.keys() >= set(event.dropouts):
        # A result forgets the pile of a reviewer who is dropped from it, but the gaps still show.
        counts = {each.name: dealt[each.name] for each in event.submissions}
        dealt_before = [count for name, count in counts.items() if name not in event.late]
        usual = math.ceil(fmean(dealt_before))
        owed += Counter({name: usual - count for name, count in counts.items()})
    else:
        usual = median_high(dealt.values())
    return Counter({**owed, **dict.fromkeys(event.late, per_submission or usual)})


def deal_owed(needs: Needs, counts: Ints, has_scored: Ints, rng: np.random.Generator) -> Ints:
    """Deal what `needs` wants, first where `counts` has the fewest reviews that will come.

    Once most reviewers have scored, the others may be gone too, and are only a last resort.
    """
    pairs = np.empty(0, np.intp)
    everyone, most_have_scored = np.ones_like(has_scored), has_scored.mean() > 0.5
    for is_asked in [has_scored, everyone] if most_have_scored else [everyone]:
        left = needs.after(pairs)
        left = replace(left, capacity=left.capacity * is_asked)
        wanted = np.minimum(left.wanted, left.free_reviewers())
        submission, nth = np.nonzero(np.arange(wanted.max()) < wanted[:, None])
        so_far = counts + needs.wanted - left.wanted
        wishes = submission[np.argsort(so_far[submission] + nth, kind="stable")]
        left = feasible_needs(left, wishes, len(wishes), rng)
        pairs = np.append(pairs, shuffle_pairs(left, deal(left, rng), rng))
    return pairs


def check_shortfall(event: Event, owed: Mapping[str, int], lacking: Ints) -> list[Notice]:
    """Warn of owed reviews that nobody can take. Refuse if a late entry would be on no sheet."""
    short = {each.name: int(n) for each, n in zip(event.submissions, lacking, strict=True) if n}
    cause = Message("Everyone else has it already, has a conflict, or has their most reviews.")
    if unseen := [name for name in event.late if short.get(name) == owed[name]]:
        raise InputError(
            "Nobody is left to review {names!r}. {cause} Nothing was written. Add its scores under "
            "Reviews in the result instead.",
            code="nobody_to_ask",
            names=unseen,
            cause=cause,
        )
    notice = warning(
        "Still short of reviews: {names}. {cause}",
        code="fewer_reviews",
        names=[Message("{name} (by {n})", name=name, n=n) for name, n in short.items()],
        cause=cause,
    )
    return [notice] if short else []
