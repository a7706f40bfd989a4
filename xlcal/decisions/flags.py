"""What deserves a second look in a submission's reviews."""

from itertools import compress

import numpy as np

from xlcal.decisions.cut import Cut
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.threshold import ABOVE, BELOW
from xlcal.ranks import last_places, ranks
from xlcal.reviews import TOLERANCE, Bools, Reviews, extremes, ratio

ENOUGH_REVIEWS = 3


def flags(
    reviews: Reviews,
    estimates: Estimates,
    cut: Cut,
    discussed: Bools,
    against_reviews: Bools,
    withdrawn: Bools,
) -> list[tuple[str, ...]]:
    counts = reviews.submission_counts
    usual = np.median(counts[counts > 0])
    raised = {
        # Not if every score is the best there is, or the worst.
        "borderline": discussed & (np.abs(estimates.by_method["mean"] - 0.5) < 0.5 - TOLERANCE),
        "split": is_split(reviews),
        "few_reviews": counts < np.clip(usual, 2, ENOUGH_REVIEWS),
        "low_confidence": _low_confidence(reviews),
        "methods_disagree": _methods_disagree(estimates, cut),
        "against_reviews": against_reviews,
    }
    rows = list(zip(*((up & ~withdrawn).tolist() for up in raised.values()), strict=True))
    named = {row: tuple(compress(raised, row)) for row in set(rows)}
    return [named[row] for row in rows]


def is_split(reviews: Reviews) -> Bools:
    """Flag submissions whose scores span more than half the scale."""
    lowest, highest = extremes(reviews.submission, reviews.unit, len(reviews.submissions))
    return highest - lowest > 0.5 + TOLERANCE


def _low_confidence(reviews: Reviews) -> Bools:
    """Flag a mean confidence in the lowest third of the range that this panel used."""
    if reviews.confidence is None:
        return np.zeros(len(reviews.submissions), dtype=bool)
    stated = ~np.isnan(reviews.confidence)
    lowest, highest = np.nanmin(reviews.confidence), np.nanmax(reviews.confidence)
    total = reviews.sum_by_submission(np.nan_to_num(reviews.confidence))
    mean = ratio(total, reviews.sum_by_submission(stated))
    return (mean <= lowest + (highest - lowest) / 3 + TOLERANCE) & (highest > lowest)


def _methods_disagree(estimates: Estimates, cut: Cut) -> Bools:
    """Flag methods that differ on the side of the cut or, with none, by a quarter of the field."""
    by_method = estimates.by_method.values()
    if cut.lines:
        side = np.array([cut.side_by(scores) for scores in by_method])
        return (side == ABOVE).any(axis=0) & (side == BELOW).any(axis=0)
    # The middle of a tie, so that a method which merely breaks it does not disagree.
    middle = np.array([(ranks(scores) + last_places(scores)) / 2 for scores in by_method])
    return np.ptp(middle, axis=0) > max(2, estimates.ranked.sum() / 4)
