"""RATE (Wei, Chan, King and Lee): weigh each reviewer by how well they agree with the panel.

Scores are weighted means, and weights fall with a reviewer's distance from those scores, so the
two are worked out in turn. Equation and algorithm numbers are the paper's.

With the stretch the rounds can be chaotic, and blow a difference in the last bit up into another
ranking. So they run on rounded ratings, with sums that are the same in any order.
"""

from dataclasses import dataclass

import numpy as np

from xlcal.reviews import Bools, Floats, Reviews
from xlcal.settings import Settings

TOLERANCE = 1e-9


@dataclass(frozen=True)
class RateFit:
    """NaN for a submission or a reviewer with no review."""

    score: Floats  # for each submission, on 0..1
    weight: Floats  # for each reviewer; the largest is 1
    consistent: Floats  # the paper's x, from which the weight came
    inconsistent: Floats  # the paper's y
    rounds: int
    settled: bool


def fit_rate(reviews: Reviews, settings: Settings) -> RateFit:
    """Algorithm 2. With theta = 0, sigma = 0 and beta = 1 it is Riggs's method."""
    rating = reviews.unit.round(12)
    rejects, accepts = _sides(rating, settings)
    weight = np.where(reviews.reviewer_counts > 0, 1.0, np.nan)
    rounds, settled = 0, False
    while not settled and rounds < settings.rounds:
        terms = _shares(reviews, weight) * rating
        score = reviews.sum_by_submission(_addable(terms, most=1))
        distance = np.abs(score[reviews.submission] - rating)
        distance = _addable(distance, most=reviews.reviewer_counts.max())
        rejected, accepted = _sides(score, settings)
        opposed = rejected[reviews.submission] & accepts | accepted[reviews.submission] & rejects
        consistent, inconsistent = _mean_distances(reviews, distance, opposed)
        inaccuracy = settings.beta * consistent + (1 - settings.beta) * inconsistent  # Eq. 4
        previous, weight = weight, _weights(inaccuracy, settings.stretch)
        settled = bool(np.nanmax(np.abs(weight - previous)) < TOLERANCE)
        rounds += 1
    score = reviews.sum_by_submission(_shares(reviews, weight) * reviews.unit)
    score[reviews.submission_counts == 0] = np.nan
    return RateFit(score, weight, consistent, inconsistent, rounds, settled)


def _sides(values: Floats, settings: Settings) -> tuple[Bools, Bools]:
    """Which values favour rejecting, and which accepting."""
    reject_to, accept_from = settings.theta - settings.sigma, settings.theta + settings.sigma
    has_reject_side = reject_to > TOLERANCE
    return (values <= reject_to + TOLERANCE) & has_reject_side, values >= accept_from - TOLERANCE


def _mean_distances(reviews: Reviews, distance: Floats, opposed: Bools) -> Floats:
    """Eq. 2 and 3, a row each, with 0 for an empty set."""
    reviewers = len(reviews.reviewers)
    cell = reviews.reviewer + reviewers * opposed
    total, count = (np.bincount(cell, weights, 2 * reviewers) for weights in (distance, None))
    means = (total / np.maximum(count, 1)).reshape(2, reviewers)
    return np.where(reviews.reviewer_counts > 0, means, np.nan)


def _weights(inaccuracy: Floats, stretch: bool) -> Floats:
    """Eq. 5, divided by the largest weight."""
    least, most = np.fmin.reduce(inaccuracy), np.fmax.reduce(inaccuracy)  # both pass over NaN
    if most - least < TOLERANCE:
        return np.where(np.isnan(inaccuracy), np.nan, 1.0)
    zero_at = most if stretch else 1.0
    weight = (zero_at - inaccuracy) / (zero_at - least)
    # Of two reviewers who tie for weight 0, rounding error must not hand one the whole say.
    return np.where(weight < TOLERANCE, 0.0, weight)


def _shares(reviews: Reviews, weight: Floats) -> Floats:
    """Each review's part in Eq. 1. Where a submission's weights are all 0, the parts are equal."""
    each = _addable(weight, most=reviews.submission_counts.max())[reviews.reviewer]
    total = reviews.sum_by_submission(each)
    unheard = total == 0
    if unheard.any():
        each += unheard[reviews.submission]
        total += unheard * reviews.submission_counts
    return each / total[reviews.submission]


def _addable(values: Floats, most: int) -> Floats:
    """Drop the last bits of values in 0..1, so that any sum up to `most` is exact."""
    return (values + most) - most
