"""What in the pattern of reviews weakens a result: one notice for each kind."""

from collections.abc import Iterator, Sequence

import numpy as np

from xlcal.messages import Fix, Message
from xlcal.methods.combined.fit import CombinedFit
from xlcal.methods.overlap import Groups, flat_reviewers, named_groups
from xlcal.methods.rate import RateFit
from xlcal.notices import Notice, note, warning
from xlcal.ranks import natural
from xlcal.reviews import Bools, Reviews
from xlcal.settings import Settings

MANY_ONE_OFF_REVIEWS = 0.25  # a share of all reviews


def weaknesses(
    reviews: Reviews, groups: Groups, fit: CombinedFit, rate: RateFit, settings: Settings
) -> Iterator[Notice]:
    if obstacle := _nothing_to_calibrate(reviews):
        yield obstacle
    else:
        yield from _about_piles(reviews, groups, fit, settings.piles)
        yield from _about_reviewers(reviews)
    yield from _about_the_idle(reviews)
    if not rate.settled:
        yield (warning if settings.method == "rate" else note)(
            "RATE did not settle in {rounds:round}, so its scores and weights are those of the "
            "last round. The other methods are not affected.",
            code="rate_unsettled",
            rounds=rate.rounds,
        )


def _nothing_to_calibrate(reviews: Reviews) -> Notice | None:
    if np.ptp(reviews.score) == 0 and len(reviews.score) > 1:
        return warning("All scores are equal, so all submissions tie.", code="all_scores_equal")
    if np.count_nonzero(reviews.reviewer_counts) == 1:
        return warning(
            "There is only one reviewer, so nothing could be calibrated: the order is theirs.",
            code="one_reviewer",
        )
    if reviews.reviewer_counts.max() == 1:
        return warning(
            "Nobody reviews twice, so nothing could be calibrated: a harsh reviewer cannot be told "
            "from a weak paper. If the reviewer ids are anonymous and change with each paper, "
            "replace them with the people behind them.",
            code="nobody_reviews_twice",
        )
    return None


def _about_piles(
    reviews: Reviews, groups: Groups, fit: CombinedFit, piles: str
) -> Iterator[Notice]:
    if fit.uneven_piles and piles == "auto":
        yield warning(
            "The piles are uneven: some circles of reviewers give higher scores than others, by "
            "more than they differ on the submissions that they share. Either their submissions "
            "are stronger, as happens with areas, bidding or presorting, or those reviewers are "
            "all more lenient. The combined model takes it mostly for strength, so comparisons "
            "between piles are less sure than those within one. If the submissions were dealt at "
            "random, {fix}.",
            code="uneven_piles",
            fix=Fix("piles", "random"),
        )
    if groups.count > 1:
        yield warning(
            "The reviewers fall into {count} separate groups: {groups} share no submission, so "
            "their strictness cannot be compared. A harsh group looks the same as one with weak "
            "submissions. {assumption}",
            code="separate_groups",
            count=groups.count,
            groups=named_groups(groups, reviews),
            assumption=_assumed_of_groups(piles),
        )


def _assumed_of_groups(piles: str) -> Message:
    if piles == "sorted":
        return Message("Since piles are said to be sorted, the gaps between groups count as real.")
    if piles == "random":
        return Message(
            "Since piles are said to be random, the combined model puts part of the gaps between "
            "groups down to leniency."
        )
    return Message(
        "The gaps between groups are assumed to be real, as the plain mean assumes. If the "
        "submissions were dealt to the groups at random, {fix}.",
        fix=Fix("piles", "random"),
    )


def _about_reviewers(reviews: Reviews) -> Iterator[Notice]:
    if (once := reviews.reviewer_counts == 1).any():
        yield (warning if once.sum() > MANY_ONE_OFF_REVIEWS * len(reviews.score) else note)(
            "Only one review each from {who}. One review says little about a reviewer, so those "
            "scores are calibrated only a little.",
            code="one_off_reviewers",
            who=_reviewers(reviews, once),
        )
    if (flat := flat_reviewers(reviews)).any():
        yield (warning if (reviews.reviewer_counts[flat] > 2).any() else note)(
            "The same score every time from {who}. Flat scores do not tell submissions apart, and "
            "earn no extra trust.",
            code="flat_reviewers",
            who=_reviewers(reviews, flat),
        )


def _about_the_idle(reviews: Reviews) -> Iterator[Notice]:
    if names := _names(reviews.submissions, reviews.submission_counts == 0):
        yield warning(
            "No review, and so no rank or decision, for {count:submission}: {names}.",
            code="unreviewed_submissions",
            count=len(names),
            names=names,
        )
    if (idle := reviews.reviewer_counts == 0).any():
        yield note("No score from {who}.", code="idle_reviewers", who=_reviewers(reviews, idle))


def _reviewers(reviews: Reviews, chosen: Bools) -> Message:
    names = _names(reviews.reviewers, chosen)
    return Message("{count:reviewer}: {names}", count=len(names), names=names)


def _names(names: Sequence[str], chosen: Bools) -> list[str]:
    return sorted((names[index] for index in np.flatnonzero(chosen).tolist()), key=natural)
