"""The combined model: each reviewer's leniency, spread and reliability, learnt together.

    opinion = centre + offset[reviewer] + slope[reviewer] · quality[submission] + noise
    score   = the opinion, rounded to the scale and cut off at its ends

`propagation` fits it. This module turns the fit into scores on 0..1, with 90% intervals.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from xlcal.methods.groups import flat_reviewers
from xlcal.methods.habits import Scores, log_chance_of_scores
from xlcal.methods.norms import NOISE_LEVELS
from xlcal.methods.propagation import Beliefs, propagate
from xlcal.methods.rounding import DUST, expected_score, scale_step
from xlcal.methods.shared_doubt import shared_doubt
from xlcal.reviews import Bools, Floats, Reviews

Z_90 = 1.6448536269514722


@dataclass(frozen=True)
class Estimate:
    """A best estimate, and its 90% interval."""

    value: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class CombinedFit:
    """Scores are on 0..1. A submission or a reviewer with no review gets NaN."""

    # For each submission.
    score: Estimate  # what a typical reviewer would give, on average
    quality: Floats  # the same order, before rounding and the ends of the scale; 0 is average
    quality_sd: Floats  # its uncertainty against the other submissions
    # For each reviewer.
    leniency: Estimate  # how far above a typical reviewer they score the same submissions
    spread: Estimate  # their slope; 1 is typical
    reliability: Estimate  # their precision; 1 is typical, and 0 is unrelated to quality
    # For each review.
    weight: Floats  # its share in its submission's estimate
    score_without: Floats  # its submission's score without it; NaN for an only review
    held_out: Floats  # the score that all the other reviews lead us to expect from this one
    # For the panel, in the units of `quality`.
    field_sd: float  # how much submissions differ
    review_sd: float  # how far one more review, by a typical stranger, would be from the truth


def fit_combined(reviews: Reviews) -> CombinedFit:
    reviewed, active = reviews.submission_counts > 0, reviews.reviewer_counts > 0
    # Adding up in the order of reviewers makes submissions with the same reviews tie to the bit.
    order = np.argsort(reviews.reviewer, kind="stable")
    back = np.argsort(order)
    scores = _scores(reviews, order)
    beliefs = propagate(scores, flat_reviewers(reviews)[active])
    norms, messages = beliefs.norms, beliefs.messages

    def as_score(quality: Floats) -> Floats:
        return expected_score(norms.centre + quality, norms.typical_noise, scores.step)

    quality, doubt = (_placed(part, reviewed) for part in messages.pooled(scores, norms))
    shared = shared_doubt(reviews, norms)
    margin = Z_90 * np.sqrt(doubt + shared.of_score)
    without = as_score(messages.from_others(scores, norms)[0])[back]
    say = messages.precision[back] + DUST
    leniency, spread, reliability = (
        Estimate(*(_placed(part, active) for part in estimate))
        for estimate in (
            _leniency(beliefs, scores.step, shared.of_offset[active]),
            _spread(beliefs),
            _reliability(beliefs),
        )
    )
    return CombinedFit(
        score=Estimate(as_score(quality), as_score(quality - margin), as_score(quality + margin)),
        quality=quality,
        quality_sd=np.sqrt(doubt + shared.of_comparison),
        leniency=leniency,
        spread=spread,
        reliability=reliability,
        weight=say / reviews.sum_by_submission(say)[reviews.submission],
        score_without=np.where(reviews.submission_counts[reviews.submission] > 1, without, np.nan),
        held_out=_held_out(scores, beliefs)[back],
        field_sd=norms.quality_variance**0.5,
        review_sd=(norms.typical_noise + norms.offset_variance / 2) ** 0.5,
    )


def _scores(reviews: Reviews, order: np.ndarray) -> Scores:
    unit = reviews.unit[order]
    at_end = np.flatnonzero(np.abs(unit - 0.5) > 0.5 - DUST)
    return Scores(
        reviewer=(np.cumsum(reviews.reviewer_counts > 0) - 1)[reviews.reviewer[order]],
        submission=(np.cumsum(reviews.submission_counts > 0) - 1)[reviews.submission[order]],
        unit=unit,
        log_confidence=_log_confidence(reviews)[order],
        step=scale_step(unit),
        at_end=at_end,
        side=np.sign(unit[at_end] - 0.5),
    )


def _log_confidence(reviews: Reviews) -> Floats:
    """Against the panel's usual confidence, so that its range does not matter."""
    result = np.zeros(len(reviews.score))
    if reviews.confidence is not None and np.any(reviews.confidence > 0):
        stated = ~np.isnan(reviews.confidence)
        confidence = reviews.confidence[stated]
        logs = np.log(confidence / confidence.mean() + 0.25)  # even a confidence of 0 counts
        result[stated] = logs - logs.mean()
    return result


def _placed(values: Floats, present: Bools) -> Floats:
    result = np.full(len(present), np.nan)
    result[present] = values
    return result


def _over_kinds(
    kinds: Floats, means: list[Floats], variances: list[Floats]
) -> tuple[Floats, Floats]:
    mean = (kinds * means).sum(axis=0)
    return mean, (kinds * (np.array(variances) + (means - mean) ** 2)).sum(axis=0)


def _leniency(beliefs: Beliefs, step: float, shared: Floats) -> list[Floats]:
    """What the offset comes to, over the whole field of submissions."""
    norms, habits = beliefs.norms, beliefs.habits
    offset, variance = _over_kinds(
        beliefs.kinds, [h.offset for h in habits], [h.offset_variance for h in habits]
    )
    margin = Z_90 * np.sqrt(variance + shared)
    field = norms.quality_variance + norms.typical_noise
    typical = expected_score(np.array([norms.centre]), field, step)
    return [
        expected_score(norms.centre + offset + side * margin, field, step) - typical
        for side in (0, -1, 1)
    ]


def _spread(beliefs: Beliefs) -> list[Floats]:
    habits = beliefs.habits
    slope, variance = _over_kinds(
        beliefs.kinds, [h.slope for h in habits], [h.slope_variance for h in habits]
    )
    return [np.maximum(slope + side * Z_90 * np.sqrt(variance), 0) for side in (0, -1, 1)]


def _reliability(beliefs: Beliefs) -> list[Floats]:
    levels = np.append(1 / NOISE_LEVELS, 0.0)
    value = levels @ beliefs.kinds
    at_least = np.cumsum(beliefs.kinds, axis=0)
    low, high = (levels[np.argmax(at_least >= share, axis=0)] for share in (0.95, 0.05))
    return [value, np.minimum(low, value), np.maximum(high, value)]


def _held_out(scores: Scores, beliefs: Beliefs) -> Floats:
    """The review is taken out of the judgement of its reviewer's kind, too."""
    log_kinds = np.log(np.maximum(beliefs.kinds, 1e-300))[:, scores.reviewer]
    kinds = softmax(log_kinds - [log_chance_of_scores(scores, h) for h in beliefs.habits], axis=0)
    expected = [
        expected_score(h.predicted, h.predicted_variance, scores.step) for h in beliefs.habits
    ]
    return (kinds * expected).sum(axis=0)
