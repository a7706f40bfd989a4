from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from tests.builders import TABLE_1, from_grid
from tests.methods.grids import grids
from xlcal.methods.mean import confidence_weighted_mean, median, plain_mean


def with_confidence(rows, confidence):
    reviews = from_grid(rows, 1, 10)
    stated = np.array(confidence, dtype=float)[reviews.reviewer, reviews.submission]
    return replace(reviews, confidence=stated)


def test_mean_matches_the_papers_table():
    averages = [0.25, 0.28, 0.21, 0.50, 0.43, 0.68, 0.63, 0.71, 0.76]
    assert_allclose(plain_mean(from_grid(TABLE_1)), averages, atol=0.005)


@given(grids())
def test_mean_and_median_match_numpy(grid):
    assert_allclose(plain_mean(from_grid(grid)), np.nanmean(grid, axis=0))
    assert_allclose(median(from_grid(grid)), np.nanmedian(grid, axis=0))


def test_confidence_weighs_each_score():
    reviews = with_confidence([[10, 4], [7, 5], [3, 4]], [[1, 5], [10, 5], [5, 5]])
    assert_allclose(plain_mean(reviews), [6.67, 4.33], atol=0.005)
    assert_allclose(confidence_weighted_mean(reviews), [5.94, 4.33], atol=0.005)


def test_unstated_confidence_counts_as_the_panels_average():
    reviews = with_confidence([[10], [1], [4]], [[1], [3], [None]])
    assert_allclose(confidence_weighted_mean(reviews), [(10 + 3 + 2 * 4) / 6])


def test_all_zero_confidence_gives_the_plain_mean():
    reviews = with_confidence([[10, 2], [4, 8]], [[0, 0], [0, 1]])
    assert_allclose(confidence_weighted_mean(reviews), [7, 8])


def test_without_confidence_there_is_no_weighted_mean():
    assert np.isnan(confidence_weighted_mean(from_grid(TABLE_1))).all()


@pytest.mark.parametrize("summary", [plain_mean, median, confidence_weighted_mean])
def test_a_submission_without_reviews_has_no_summary(summary):
    reviews = with_confidence(
        [[None, 2, None, 5, None], [None, 4, None, None, None]], [[1] * 5] * 2
    )
    assert_allclose(summary(reviews), [np.nan, 3, np.nan, 5, np.nan])
