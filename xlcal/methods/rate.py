"""RATE (Wei, Chan, King and Lee): weigh each reviewer by how well they agree with the panel.

Scores are weighted means, and weights fall with a reviewer's distance from those scores, so the
two are worked out in turn. Equation and algorithm numbers are the paper's.
"""

from dataclasses import dataclass

import numpy as np

from xlcal.reviews import Bools, Floats, Reviews, ratio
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
    active = reviews.reviewer_counts > 0
    rejects, accepts = _sides(reviews.unit, settings)
    mean = reviews.mean_by_submission(reviews.unit)
    score, weight = mean, np.where(active, 1.0, np.nan)
    rounds, settled = 0, False
    while not settled and rounds < settings.rounds:
        distance = np.abs(score[reviews.submission] - reviews.unit)
        rejected, accepted = _sides(score, settings)
        opposed = rejected[reviews.submission] & accepts | accepted[reviews.submission] & rejects
        consistent = _mean_where(reviews, distance, ~opposed)
        inconsistent = _mean_where(reviews, distance, opposed)
        inaccuracy = settings.beta * consistent + (1 - settings.beta) * inconsistent  # Eq. 4
        previous, weight = weight, _weights(inaccuracy, settings.stretch)
        score = _weighted_scores(reviews, weight, otherwise=mean)
        settled = bool(np.nanmax(np.abs(weight - previous)) < TOLERANCE)
        rounds += 1
    return RateFit(score, weight, consistent, inconsistent, rounds, settled)


def _sides(values: Floats, settings: Settings) -> tuple[Bools, Bools]:
    """Which values favour rejecting, and which accepting."""
    reject_to, accept_from = settings.theta - settings.sigma, settings.theta + settings.sigma
    has_reject_side = reject_to > TOLERANCE
    return (values <= reject_to + TOLERANCE) & has_reject_side, values >= accept_from - TOLERANCE


def _mean_where(reviews: Reviews, distance: Floats, chosen: Bools) -> Floats:
    """Eq. 2 and 3, with 0 for an empty set."""
    total, count = reviews.sum_by_reviewer(distance * chosen), reviews.sum_by_reviewer(chosen)
    return np.where(reviews.reviewer_counts > 0, total / np.maximum(count, 1), np.nan)


def _weights(inaccuracy: Floats, stretch: bool) -> Floats:
    """Eq. 5, divided by the largest weight."""
    least, most = np.nanmin(inaccuracy), np.nanmax(inaccuracy)
    if most - least < TOLERANCE:
        return np.where(np.isnan(inaccuracy), np.nan, 1.0)
    zero_at = most if stretch else 1.0
    weight = (zero_at - inaccuracy) / (zero_at - least)
    # Of two reviewers who tie for weight 0, rounding error must not hand one the whole say.
    return np.where(weight < TOLERANCE, 0.0, weight)


def _weighted_scores(reviews: Reviews, weight: Floats, otherwise: Floats) -> Floats:
    """Eq. 1, and `otherwise` where all of a submission's reviewers have weight 0."""
    each = weight[reviews.reviewer]
    total = reviews.sum_by_submission(each)
    weighted = ratio(reviews.sum_by_submission(each * reviews.unit), total)
    return np.where(total > 0, weighted, otherwise)
