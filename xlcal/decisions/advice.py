"""Which decisions hang on one review, and which further reviews would be worth asking for."""

from collections import deque

import numpy as np
from scipy.special import ndtr

from xlcal.decisions.cut import Cut
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.threshold import ON
from xlcal.methods.overlap import Groups
from xlcal.panel import Panel
from xlcal.ranks import by_falling
from xlcal.reviews import TOLERANCE, Bools, Floats, Reviews, ratio

MOST_NEXT_REVIEWS = 20
WORTH_A_REVIEW = 0.02  # the chance that it changes a decision


def without_each(reviews: Reviews, scores: Floats, values: Floats, weights: Floats) -> Floats:
    """Give each review's submission's score without it, where a score is a weighted mean.

    The reviewers stay as they were fitted. NaN where nothing else carries any weight.
    """
    total = reviews.sum_by_submission(weights)[reviews.submission]
    weighted = reviews.sum_by_submission(weights * values)[reviews.submission]
    rest = np.where(total - weights > TOLERANCE, total - weights, 0)
    return (
        scores[reviews.submission]
        + ratio(weighted - weights * values, rest)
        - ratio(weighted, total)
    )


def pivotal_reviews(
    reviews: Reviews, estimates: Estimates, cut: Cut, without: Floats
) -> dict[int, int]:
    """Find, for each submission, a review without which it would cross the cut."""
    of = reviews.submission
    to_beat = cut.to_beat(estimates.score)
    to_beat = np.where(np.isfinite(to_beat) & (cut.side != ON), to_beat, np.nan)[of]
    overshoot = cut.side[of] * (to_beat - without)
    overshoot[np.isnan(without) & ~np.isnan(to_beat)] = 1  # it would have no score at all
    crossing = np.flatnonzero(overshoot > TOLERANCE)
    names = [reviews.reviewers[reviewer] for reviewer in reviews.reviewer[crossing].tolist()]
    furthest_first = crossing[by_falling(overshoot[crossing], np.arange(len(crossing)), names)]
    return {int(of[k]): k for k in reversed(furthest_first.tolist())}


def chance_of_change(quality: Floats, sd: Floats, to_beat: Floats, review_sd: float) -> Floats:
    """Estimate how likely one more review is to carry each submission across the cut."""
    likely_move = sd**2 / np.hypot(sd, review_sd)
    return ndtr(-np.abs(quality - to_beat) / likely_move)


def next_reviews(
    estimates: Estimates, cut: Cut, review_sd: float, names: tuple[str, ...]
) -> dict[int, float]:
    """Find where one more review is most likely to change a decision, each with that chance."""
    quality = estimates.quality
    change = chance_of_change(quality, estimates.quality_sd, cut.to_beat(quality), review_sd)
    promising = by_falling(change, np.flatnonzero(change >= WORTH_A_REVIEW), names)
    return {index: float(change[index]) for index in promising[:MOST_NEXT_REVIEWS]}


def linking_reviews(panel: Panel, groups: Groups, withdrawn: Bools) -> list[tuple[str, str]]:
    """Suggest one review that links each group to the largest, as (reviewer, submission).

    A link tells the most when both its ends are well known, so the busiest reviewers of the
    largest group take turns to read the most reviewed submission of each other group. Nobody is
    given one with which they have a conflict.
    """
    reviews = panel.reviews
    people, names = reviews.reviewers, reviews.submissions
    # Ids that change with each paper are not people whom the chair could ask.
    if groups.count < 2 or reviews.reviewer_counts.max() == 1:
        return []
    largest = np.flatnonzero(groups.of_reviewer == 0)
    turns = deque(people[n] for n in by_falling(reviews.reviewer_counts, largest, people))
    outside = np.flatnonzero((groups.of_submission > 0) & ~withdrawn)
    choices: dict[int, list[str]] = {}
    for index in by_falling(reviews.submission_counts, outside, names):
        choices.setdefault(int(groups.of_submission[index]), []).append(names[index])
    links = []
    for group in sorted(choices):
        pairs = ((reviewer, name) for name in choices[group] for reviewer in turns)
        if link := next((pair for pair in pairs if pair not in panel.conflicts), None):
            links.append(link)
            turns.remove(link[0])
            turns.append(link[0])
    return links
