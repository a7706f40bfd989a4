"""Random grids, and changes to them that must alter no result."""

import numpy as np
from hypothesis import strategies as st

from xlcal.reviews import Reviews
from xlcal.scale import Scale

seeds = st.integers(0, 2**32 - 1)


def random_grid(seed):
    """Scores on 0..1: sparse or full, coarse or fine, noisy or not. Everyone has a review."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 9), rng.integers(2, 16)
    seen = rng.normal(size=shape[1]) + rng.choice([0, 0.1, 0.5, 3]) * rng.normal(size=shape)
    grid = rng.lognormal(0, 0.3, (shape[0], 1)) * seen + rng.normal(0, 0.5, (shape[0], 1))
    grid = (grid - grid.min()) / np.ptp(grid)
    if steps := rng.choice([0, 0, 3, 10]):
        grid = np.round(grid * steps) / steps
    draw = rng.random(shape)
    given = draw <= max(rng.uniform(0.3, 1.1), draw.min())
    return np.where(given, grid, np.nan)[given.any(axis=1)][:, given.any(axis=0)]


def grids():
    return seeds.map(random_grid)


def disguised(reviews, seed):
    """The same reviews in another order, under other names, on a reversed and stretched scale.

    Also where each reviewer and each submission went.
    """
    rng = np.random.default_rng(seed)
    people, papers = len(reviews.reviewers), len(reviews.submissions)
    reviewer_at, submission_at = rng.permutation(people), rng.permutation(papers)
    order = rng.permutation(len(reviews.score))
    changed = Reviews(
        tuple(f"Person {n}" for n in range(people)),
        tuple(f"Paper {n}" for n in range(papers)),
        reviewer_at[reviews.reviewer[order]],
        submission_at[reviews.submission[order]],
        11 - 7.3 * reviews.score[order],
        Scale(11 - 7.3 * reviews.scale.worst, 11 - 7.3 * reviews.scale.best),
    )
    return changed, reviewer_at, submission_at


def padded(grid):
    """With an empty first row and first column."""
    return np.pad(grid, ((1, 0), (1, 0)), constant_values=np.nan)
