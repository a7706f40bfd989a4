"""Small inputs for tests."""

import numpy as np

from xlcal.reviews import Reviews
from xlcal.scale import Scale

# Table 1 of the calibration paper: reviewers in rows.
TABLE_1 = [
    [0.40, 0.44, None, 0.67, None, 0.81, 0.89, 0.95, 0.99],
    [0.15, 0.19, 0.32, 0.45, 0.49, 0.62, None, None, None],
    [None, 0.21, None, 0.39, None, 0.61, None, 0.79, None],
    [0.20, None, 0.20, None, 0.60, None, 0.70, None, 0.80],
    [None, None, 0.10, None, 0.20, None, 0.30, 0.40, 0.50],
]


def from_grid(rows, worst=0.0, best=1.0):
    """Reviews by R1, R2, ... (rows) of S1, S2, ... (columns). None or NaN is not reviewed."""
    grid = np.array(rows, dtype=float)
    reviewer, submission = np.nonzero(~np.isnan(grid))
    return Reviews(
        tuple(f"R{n + 1}" for n in range(grid.shape[0])),
        tuple(f"S{n + 1}" for n in range(grid.shape[1])),
        reviewer,
        submission,
        grid[reviewer, submission],
        Scale(worst, best),
    )
