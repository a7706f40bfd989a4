"""Fits the combined model, and turns the fit into scores on 0..1 with 90% intervals."""

from dataclasses import dataclass

import numpy as np

from xlcal.methods.combined import constants, intervals
from xlcal.methods.combined.censoring import expected_score
from xlcal.methods.combined.ep import Posterior, propagate
from xlcal.methods.combined.intervals import Z_90, Estimate
from xlcal.methods.combined.kinds import evidence_of_unequal_reliability
from xlcal.methods.combined.loop_correction import loop_correction
from xlcal.methods.combined.observations import Observations, observe
from xlcal.methods.combined.piles import find_piles
from xlcal.methods.combined.scoring import score_submissions
from xlcal.methods.overlap import linked_groups
from xlcal.reviews import TOLERANCE, Bools, Floats, Reviews, placed


@dataclass(frozen=True)
class CombinedFit:
    """Scores are on 0..1. A submission or a reviewer with no review gets NaN."""

    # For each submission.
    score: Estimate  # what a typical reviewer would give, on average
    quality: Floats  # the same order, before rounding and the ends of the scale; 0 is average
    quality_sd: Floats  # its uncertainty against the other submissions
    pile_strength: Floats  # the quality to expect from who reviewed it; 0 if piles are even
    # For each reviewer.
    leniency: Estimate  # how far above a typical reviewer they score the same submissions
    spread: Estimate  # their slope; 1 is typical
    reliability: Estimate  # their precision; 1 is typical, and 0 is unrelated to quality
    # For each review.
    weight: Floats  # its share in its submission's estimate
    score_without: Floats  # its submission's score without it; NaN for an only review
    held_out: Floats  # the score that all the other reviews lead us to expect from this one
    # For the panel.
    review_sd: float  # how far one more review, by a typical stranger, would be from the quality
    uneven_piles: bool  # within a linked group, as the scores suggest or the chair says
    unequal_reliability: float  # the log Bayes factor for reviewers differing in it


def fit_combined(reviews: Reviews, piles: str = "auto") -> CombinedFit:
    """`piles` says whether submissions were dealt at `random` or `sorted`; `auto` finds out."""
    if np.ptp(reviews.unit) < TOLERANCE:
        return _all_alike(reviews)
    reviewed, active = reviews.submission_counts > 0, reviews.reviewer_counts > 0
    data, groups = observe(reviews), linked_groups(reviews)
    found = find_piles(data, piles, groups.of_submission[reviewed])
    posterior = propagate(data, found.strength)
    hyper, quality = posterior.hyper, score_submissions(data, posterior)

    own_variance = intervals.quality_variance(data, posterior, quality) + found.added_variance
    shared = loop_correction(reviews, groups, hyper)
    score_variance = (
        own_variance + shared.of_score[reviewed] + intervals.stretch_variance(posterior, quality)
    )
    offset_variance = reviews.mean_by_reviewer(shared.of_comparison[reviews.submission])[active]

    tau = data.in_given_order(quality.precision) + TOLERANCE
    without = data.in_given_order(_as_score(data, posterior, quality.mean_without))
    return CombinedFit(
        score=_score(data, posterior, quality.mean, score_variance).placed(reviewed),
        quality=placed(quality.mean, reviewed),
        quality_sd=np.sqrt(placed(own_variance, reviewed) + shared.of_comparison),
        pile_strength=placed(posterior.prior.mean, reviewed),
        leniency=intervals.leniency(posterior, data.step, offset_variance).placed(active),
        spread=intervals.spread(posterior).placed(active),
        reliability=intervals.reliability(posterior).placed(active),
        weight=tau / reviews.sum_by_submission(tau)[reviews.submission],
        score_without=np.where(reviews.submission_counts[reviews.submission] > 1, without, np.nan),
        held_out=data.in_given_order(_held_out(data, posterior, quality.kinds_without)),
        review_sd=(hyper.typical_noise + hyper.offset_variance / 2) ** 0.5,
        uneven_piles=found.chance_uneven > constants.LIKELY_UNEVEN,
        unequal_reliability=evidence_of_unequal_reliability(posterior.fits.log_evidence),
    )


def _as_score(data: Observations, posterior: Posterior, quality: Floats) -> Floats:
    """What a typical reviewer would give for this quality, on average."""
    hyper = posterior.hyper
    return expected_score(hyper.centre + quality, hyper.typical_noise, data.step)


def _score(data: Observations, posterior: Posterior, quality: Floats, variance: Floats) -> Estimate:
    """Near an end, noise can only pull the average inward. Cover the score without noise too."""
    margin = Z_90 * np.sqrt(variance)
    ends = np.array([quality - margin, quality + margin])
    average = _as_score(data, posterior, ends)
    noise_free = np.clip(posterior.hyper.centre + ends, 0, 1)
    return Estimate(
        _as_score(data, posterior, quality),
        np.minimum(average[0], noise_free[0]),
        np.maximum(average[1], noise_free[1]),
    )


def _held_out(data: Observations, posterior: Posterior, kinds_without: Floats) -> Floats:
    by_kind = expected_score(*posterior.fits.left_out.opinion, data.step)
    return (kinds_without * by_kind).sum(axis=0)


def _all_alike(reviews: Reviews) -> CombinedFit:
    """Equal scores say nothing about any submission or reviewer, however many each has."""
    reviewed, active = reviews.submission_counts > 0, reviews.reviewer_counts > 0
    score, sd = float(reviews.unit[0]), (constants.SCORE_VARIANCE.value / 2) ** 0.5
    margin = Z_90 * sd

    def same(present: Bools, *values: float) -> Estimate:
        return Estimate(*(np.where(present, value, np.nan) for value in values))

    count = reviews.submission_counts[reviews.submission]
    return CombinedFit(
        score=same(reviewed, score, max(score - margin, 0), min(score + margin, 1)),
        quality=np.where(reviewed, 0.0, np.nan),
        quality_sd=np.where(reviewed, sd, np.nan),
        pile_strength=np.where(reviewed, 0.0, np.nan),
        leniency=same(active, 0, -margin / 2, margin / 2),
        spread=same(active, 1, 0, 2),
        reliability=same(active, 1, 0, 3),
        weight=1 / count,
        score_without=np.where(count > 1, score, np.nan),
        held_out=np.full(len(count), score),
        review_sd=sd,
        uneven_piles=False,
        unequal_reliability=0.0,
    )
