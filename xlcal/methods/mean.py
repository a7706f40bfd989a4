"""The plain summaries that every calibration is compared with, on the chair's scale."""

import numpy as np

from xlcal.reviews import Floats, Reviews, ratio


def plain_mean(reviews: Reviews) -> Floats:
    return reviews.mean_by_submission(reviews.score)


def median(reviews: Reviews) -> Floats:
    ordered = reviews.score[np.lexsort((reviews.score, reviews.submission))]
    counts = reviews.submission_counts
    reviewed = counts > 0
    start, size = (np.cumsum(counts) - counts)[reviewed], counts[reviewed]
    result = np.full(len(counts), np.nan)
    result[reviewed] = (ordered[start + (size - 1) // 2] + ordered[start + size // 2]) / 2
    return result


def confidence_weighted_mean(reviews: Reviews) -> Floats:
    """Each score weighs as much as its stated confidence; all NaN where nobody stated any.

    A review that states none gets the panel's average confidence. Where a submission's
    confidences are all 0, it gets its plain mean.
    """
    if reviews.confidence is None:
        return np.full(len(reviews.submissions), np.nan)
    weight = np.nan_to_num(reviews.confidence, nan=float(np.nanmean(reviews.confidence)))
    total = reviews.sum_by_submission(weight)
    weighted = ratio(reviews.sum_by_submission(weight * reviews.score), total)
    return np.where(total > 0, weighted, plain_mean(reviews))
