from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from benchmarks.designs import at_random, overlapping, rooms
from benchmarks.panels import SIZES, simulate
from tests.builders import from_grid
from xlcal.diagnostics.verdict import verdict
from xlcal.methods.combined.fit import fit_combined


def judged(reviews):
    return verdict(reviews, fit_combined(reviews))


@pytest.mark.parametrize("size", SIZES)
def test_the_plain_mean_is_as_good_on_fair_panels(size):
    for seed in range(5):
        found = judged(simulate("fair", *size, seed).reviews)
        assert not found.calibration_helps
        assert "the plain mean is as good" in found.text and "weak" not in found.text


@pytest.mark.parametrize("kind", ["biased", "careless"])
@pytest.mark.parametrize("size", SIZES)
def test_calibration_helps_where_reviewers_differ(kind, size):
    assert judged(simulate(kind, *size, seed=0).reviews).calibration_helps


def test_leniency_that_falls_on_every_submission_alike_needs_no_calibration():
    rng = np.random.default_rng(0)
    grid = 50 + rng.normal(0, 8, 60) + rng.normal(0, 10, (6, 1)) + rng.normal(0, 5, (6, 60))
    found = judged(from_grid(grid.round(), 0, 100))
    assert not found.calibration_helps
    assert "differ, but" in found.text


@pytest.mark.parametrize("seed", range(4))
def test_scores_without_signal_are_called_weak_even_where_leniency_differs(seed):
    rng = np.random.default_rng(seed)
    grid = 10 + rng.normal(0, 2, (9, 1)) + rng.normal(0, 2, (9, 20))
    found = judged(from_grid(grid.round().clip(0, 20), 0, 20))
    assert not found.calibration_helps
    assert "signal in these scores is weak" in found.text


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ([[3]], "No submission has two reviews"),
        ([[1, 2, 3, 4, 5] * 8], "No submission has two reviews"),
        ([[1], [2], [5]], "Nobody reviewed twice"),
        ([[4, 4], [5, 2]], "too few reviews"),
        ([[3] * 9] * 4, "All the scores are equal"),
    ],
)
def test_says_when_nothing_can_be_judged(grid, words):
    found = judged(from_grid(grid, 1, 5))
    assert not found.calibration_helps
    assert words in found.text


def test_submissions_and_reviewers_with_no_review_change_nothing():
    reviews = simulate("biased", 57, 21, seed=0).reviews
    padded = replace(
        reviews, reviewers=(*reviews.reviewers, "idle"), submissions=(*reviews.submissions, "late")
    )
    assert judged(padded) == judged(reviews)


def test_calibration_that_would_remove_the_signal_does_not_help():
    reviews = rooms("biased", 0, (240, 60), insight=1.0).reviews
    found = verdict(reviews, fit_combined(reviews, "random"))
    assert not found.calibration_helps
    assert "the plain mean is safer" in found.text


def share_helped(kind, design):
    return np.mean([judged(design(kind, seed).reviews).calibration_helps for seed in range(40)])


def test_a_careless_reviewer_on_a_small_panel_is_mostly_noticed():
    small = partial(at_random, size=(20, 8))
    assert share_helped("careless", small) > 0.65
    assert share_helped("fair", small) <= 0.05


def test_knowing_the_piles_is_not_taken_for_calibration_helping():
    for seed in range(3):
        assert not judged(overlapping("fair", seed).reviews).calibration_helps
        assert judged(overlapping("biased", seed).reviews).calibration_helps
