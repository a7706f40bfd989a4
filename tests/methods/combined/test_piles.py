from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest

from benchmarks.coverage import judge, pooled
from benchmarks.designs import DESIGNS, areas, at_random, overlapping, rooms, second_round
from benchmarks.panels import KINDS, numbered, simulate
from benchmarks.rooms import ROOMS
from benchmarks.scoring import column, correlation, default_result
from tests.files import SAMPLES
from xlcal import rank_file
from xlcal.methods.combined import constants
from xlcal.methods.combined.fit import fit_combined
from xlcal.methods.combined.observations import observe
from xlcal.methods.combined.piles import find_piles
from xlcal.methods.mean import plain_mean
from xlcal.methods.overlap import linked_groups

LARGE = (1200, 360)  # too large to decompose exactly


def gain_over_mean(panel, piles="auto"):
    rank = column(default_result(panel.reviews, piles), "rank")
    return correlation(-rank, panel.quality) - correlation(plain_mean(panel.reviews), panel.quality)


def chance_uneven(panel):
    group = linked_groups(panel.reviews).of_submission
    return find_piles(observe(panel.reviews), "auto", group).chance_uneven


@pytest.mark.parametrize("design", ["Areas", "Bidding", "Presorted", "Sorted"])
@pytest.mark.parametrize(("kind", "least"), [("noisy", -0.012), ("biased", 0.015)])
def test_the_default_ranking_holds_on_uneven_piles(design, kind, least):
    assert np.mean([gain_over_mean(DESIGNS[design](kind, seed)) for seed in range(5)]) > least


def test_taking_sorted_piles_for_random_is_what_does_the_harm():
    panel = overlapping("biased", 0)
    assert correlation(fit_combined(panel.reviews, "random").score.value, panel.quality) < 0.7
    assert correlation(fit_combined(panel.reviews).score.value, panel.quality) > 0.85


def test_reviewers_who_agree_are_not_marked_down_even_if_piles_are_wrongly_called_random():
    panel = overlapping("fair", 0)
    assert correlation(fit_combined(panel.reviews, "random").score.value, panel.quality) > 0.75


def test_careless_reviewers_hide_part_of_a_piles_strength_and_the_fit_restores_it():
    panels = [overlapping("careless", seed) for seed in range(4)]
    with patch.object(constants, "PILE_SCALE", constants.Prior(1.0, 1e9)):
        unscaled = np.mean([gain_over_mean(panel) for panel in panels])
    assert np.mean([gain_over_mean(panel) for panel in panels]) > unscaled + 0.01


@pytest.mark.parametrize("kind", ["noisy", "biased"])
def test_rooms_that_are_said_to_be_sorted_keep_their_levels(kind):
    panels = [rooms(kind, seed, insight=1.0) for seed in range(5)]
    assert np.mean([gain_over_mean(panel, "sorted") for panel in panels]) > -0.015


@pytest.mark.parametrize("design", ["Sorted, 16 × 6", "Sorted, 27 × 9", "Roughly sorted, 48 × 12"])
def test_separate_rooms_keep_their_levels_by_default(design):
    gains = [gain_over_mean(ROOMS[design]("biased", seed)) for seed in range(10)]
    assert np.mean(gains) > -0.015 and min(gains) > -0.08


def test_rooms_that_are_said_to_be_random_gain_from_it():
    assert np.mean([gain_over_mean(rooms("biased", seed), "random") for seed in range(10)]) > 0.03


def test_the_room_with_the_best_scores_is_not_marked_down_for_them():
    result = rank_file(SAMPLES / "meeting/sorted-rooms.csv", scale="1:7", method="combined")
    assert correlation(-column(result, "rank"), column(result, "mean")) > 0.9


def test_a_stray_group_does_not_stop_the_rest_from_being_calibrated():
    reviews = at_random("biased", 0, (57, 21)).reviews
    given = reviews.reviewer, reviews.submission, reviews.score
    stray = [21, 21, 22, 22], [57, 58, 57, 58], [5, 3, 6, 3]
    with_stray = fit_combined(numbered(*map(np.append, given, stray), reviews.scale))
    assert with_stray.score.value[:57] == pytest.approx(fit_combined(reviews).score.value, abs=0.01)


def test_gaps_between_rooms_count_as_real_but_not_as_sure():
    panels = [rooms("biased", seed) for seed in range(12)]
    assert pooled([judge(panel) for panel in panels])["Rank"].mean() > 0.84


def test_a_submission_alone_in_its_group_does_not_vouch_for_itself():
    reviews = simulate("noisy", 100, 270, seed=0).reviews
    group = linked_groups(reviews).of_submission
    alone = np.bincount(group)[group] == 1
    assert alone.sum() > 20 and np.ptp(fit_combined(reviews).pile_strength[alone]) < 1e-9


@pytest.mark.parametrize("design", ["Areas", "Bidding", "Presorted", "Sorted"])
def test_uneven_piles_are_noticed_even_among_biased_reviewers(design):
    chances = [chance_uneven(DESIGNS[design]("biased", seed)) for seed in range(60)]
    assert np.mean(np.array(chances) > constants.LIKELY_UNEVEN) >= 0.85


@pytest.mark.parametrize("design", [at_random, second_round, rooms, partial(areas, share=0)])
def test_even_piles_are_seldom_called_uneven(design):
    chances = [chance_uneven(design(kind, seed)) for seed, kind in enumerate([*KINDS] * 15)]
    assert np.mean(np.array(chances) > constants.LIKELY_UNEVEN) < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_a_large_second_round_is_not_called_uneven(seed):
    assert chance_uneven(second_round("biased", seed, (900, 270))) < 0.2


def test_large_panels_are_told_apart_too():
    uneven = overlapping("biased", 0, LARGE, insight=0.7)
    assert chance_uneven(uneven) > 0.99
    assert chance_uneven(overlapping("biased", 0, LARGE, insight=0.0)) < 0.2
    assert gain_over_mean(uneven) > 0.015


@pytest.mark.parametrize("size", [(120, 36), LARGE])
def test_order_and_names_change_nothing(size):
    reviews, rng = areas("biased", 0, size).reviews, np.random.default_rng(0)
    papers, people, order = map(rng.permutation, (*size, len(reviews.score)))
    who, what = people[reviews.reviewer[order]], papers[reviews.submission[order]]
    fit, other = map(
        fit_combined, (reviews, numbered(who, what, reviews.score[order], reviews.scale))
    )
    assert fit.uneven_piles
    assert other.score.value[papers] == pytest.approx(fit.score.value, abs=1e-9)
    assert other.quality_sd[papers] == pytest.approx(fit.quality_sd, abs=1e-9)


def test_no_submission_gets_credit_for_its_neighbours():
    """Fair reviewers give the same scores to one in the weakest pile and one in the strongest."""
    panel = overlapping("fair", 0)
    weakest, strongest = panel.quality.argmin(), panel.quality.argmax()
    chosen = np.isin(panel.reviews.submission, [weakest, strongest])
    fit = fit_combined(replace(panel.reviews, score=np.where(chosen, 4, panel.reviews.score)))
    assert fit.pile_strength[strongest] - fit.pile_strength[weakest] > 0.4
    assert fit.score.value[strongest] == pytest.approx(fit.score.value[weakest], abs=0.04)
