"""The Quick ranking's model in numpy, for the values that a filled template is saved with.

    score[r, s] = grand mean + merit[s] + leniency[r] + error

It is fitted by ridge regression, which has a closed form that spreadsheet formulas can hold.
"""

import numpy as np

from xlcal.reviews import Floats, Reviews

# The ridge penalty: each reviewer's imaginary reviews that show no leniency. Merit has none, as
# drawing it toward the middle would make a strong pile look like a lenient reviewer.
LENIENCY_PENALTY = 2


def adjusted_mean_and_leniency(reviews: Reviews) -> tuple[Floats, Floats]:
    """Both in points of the scale, and NaN for a submission or a reviewer with no review."""
    reviewed = np.zeros((len(reviews.reviewers), len(reviews.submissions)))
    reviewed[reviews.reviewer, reviews.submission] = 1
    centred = reviews.score - reviews.average
    divisor = np.maximum(reviews.submission_counts, 1)
    raw_merit = reviews.sum_by_submission(centred) / divisor

    # The normal equations, with the merits eliminated.
    matrix = np.diag(reviews.reviewer_counts + LENIENCY_PENALTY) - (reviewed / divisor) @ reviewed.T
    leniency = np.linalg.solve(matrix, reviews.sum_by_reviewer(centred) - reviewed @ raw_merit)
    adjusted = reviews.average + raw_merit - leniency @ reviewed / divisor
    return (
        np.where(reviews.submission_counts > 0, adjusted, np.nan),
        np.where(reviews.reviewer_counts > 0, leniency, np.nan),
    )
