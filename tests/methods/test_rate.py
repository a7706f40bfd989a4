import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from benchmarks import rate_experiment, transcriptions
from tests.builders import TABLE_1, from_grid
from tests.methods.grids import disguised, grids, padded, seeds
from xlcal.methods.rate import fit_rate
from xlcal.settings import Settings

_ = None
DEFAULTS = Settings()


def test_known_values_on_table_1():
    fit = fit_rate(from_grid(TABLE_1), DEFAULTS)
    scores = [0.2489, 0.2789, 0.2195, 0.5022, 0.4579, 0.6791, 0.6680, 0.7494, 0.7935]
    assert_allclose(fit.weight, [0.9746, 0.9955, 0.9954, 1, 0.6750], atol=5e-5)
    assert_allclose(fit.score, scores, atol=5e-5)
    assert fit.settled


@given(
    grids(),
    st.sampled_from([0, 0.2, 0.7, 1]),
    st.sampled_from([0.35, 0.5, 0.7]),
    st.sampled_from([0, 0.1, 0.2]),
    st.booleans(),
)
def test_matches_the_transcription(grid, beta, theta, sigma, stretch):
    rounds = 5 if stretch else 100  # with the stretch, rounding error can grow without bound
    reviews = from_grid(grid)
    settings = Settings(beta=beta, theta=theta, sigma=sigma, rounds=rounds, stretch=stretch)
    fit = fit_rate(reviews, settings)
    dense = transcriptions.dense(reviews)
    score, weight = transcriptions.rate(dense, beta, theta, sigma, rounds, stretch)
    assert_allclose(fit.score, score, atol=1e-7)
    assert_allclose(fit.weight, weight, atol=1e-7)


@given(grids())
def test_riggs_is_a_special_case(grid):
    reviews = from_grid(grid)
    fit = fit_rate(reviews, Settings(beta=1, theta=0, sigma=0))
    score, weight = transcriptions.riggs(transcriptions.dense(reviews))
    assert_allclose(fit.score, score, atol=1e-8)
    assert_allclose(fit.weight, weight, atol=1e-8)


def test_a_mean_on_the_boundary_takes_that_side():
    fit = fit_rate(from_grid([[0.1], [0.4], [0.7]]), Settings(rounds=1))
    assert_allclose(fit.consistent, [0.3, 0, 0], atol=1e-12)
    assert_allclose(fit.inconsistent, [0, 0, 0.3], atol=1e-12)


def test_the_round_limit_is_reported():
    fit = fit_rate(from_grid(TABLE_1), Settings(rounds=2))
    assert (fit.rounds, fit.settled) == (2, False)


def test_reviewers_with_weight_0_give_the_plain_mean():
    fit = fit_rate(from_grid([[0.1, _], [0.7, _], [_, 0.5]]), Settings(stretch=True, sigma=0.4))
    assert fit.weight.tolist() == [0, 0, 1]
    assert_allclose(fit.score, [0.4, 0.5])


def test_the_stretch_finds_no_difference_in_rounding_error():
    fit = fit_rate(from_grid([[0.1, 0.7], [0.3, 0.9]]), Settings(stretch=True))
    assert fit.weight.tolist() == [1, 1]


@given(grids(), seeds, st.booleans())
def test_order_names_and_scale_do_not_matter(grid, seed, stretch):
    settings = Settings(stretch=stretch, beta=1 if stretch else 0.2)
    changed, reviewer_at, submission_at = disguised(from_grid(grid), seed)
    fit, other = fit_rate(from_grid(grid), settings), fit_rate(changed, settings)
    assert_allclose(other.score[submission_at], fit.score, atol=1e-11)
    assert_allclose(other.weight[reviewer_at], fit.weight, atol=1e-11)


def test_order_does_not_matter_even_where_the_rounds_never_settle():
    reviews, settings = rate_experiment.simulate(0), Settings(stretch=True)
    changed, reviewer_at, _submission_at = disguised(reviews, 0)
    fit = fit_rate(reviews, settings)
    assert not fit.settled
    assert np.array_equal(fit_rate(changed, settings).weight[reviewer_at], fit.weight)


@given(grids(), st.booleans())
def test_those_without_reviews_get_nan_and_change_nothing(grid, stretch):
    fit, other = (fit_rate(from_grid(g), Settings(stretch=stretch)) for g in (grid, padded(grid)))
    for field in ("score", "weight", "consistent", "inconsistent"):
        assert_allclose(getattr(other, field), [np.nan, *getattr(fit, field)])


@pytest.mark.parametrize(
    ("rows", "scale", "expected"),
    [
        ([[4]], (4, 4), [0.5]),
        ([[3, 3], [3, 3]], (3, 3), [0.5, 0.5]),
        ([[1, 4]], (1, 5), [0, 0.75]),
        ([[1], [5]], (1, 5), [0.5]),
        ([[9, 8, 7, _, _], [_, _, 7, 4, 3]], (0, 10), [0.9, 0.8, 0.7, 0.4, 0.3]),
    ],
)
def test_tiny_grids(rows, scale, expected):
    fit = fit_rate(from_grid(rows, *scale), DEFAULTS)
    assert_allclose(fit.score, expected)
    assert fit.settled
    assert (fit.weight == 1).all()


def test_a_flat_reviewer_does_not_overturn_the_other():
    first, second = fit_rate(from_grid([[4, 4], [5, 2]], 2, 5), DEFAULTS).score
    assert first > second


def test_the_experiments_penalty_is_equation_6():
    score, truth = np.array([0.9, 0.6, 0.7, 0.3, 0.1, 0.4]), np.array([0, 1, 2, 3, 4, 0])
    assert rate_experiment.penalty(score, truth) == pytest.approx(0.4 + 0.08 + 0.16 + 0.4)
