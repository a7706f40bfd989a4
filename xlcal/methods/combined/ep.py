"""Fits the combined model by expectation propagation (EP).

Each review has a site: a normal curve for what that review alone says of its submission's quality.
The quality's posterior is the product of its sites and the prior. Dividing one site out again gives
the cavity, which is what everybody else thinks. Each reviewer is measured against the cavities, so
that nobody vouches for themselves. That gives better sites, and so on round.

A sweep is a few passes over the reviews, and renews all sites at once, so no order matters.
"""

from dataclasses import dataclass

import numpy as np

from xlcal.methods.combined import constants
from xlcal.methods.combined.hyperparameters import (
    Hyperparameters,
    first_hyperparameters,
    next_hyperparameters,
)
from xlcal.methods.combined.kinds import kind_chances, kinds_of_panel
from xlcal.methods.combined.observations import Observations
from xlcal.methods.combined.regression import Normal, Regressions, fit_regressions
from xlcal.reviews import Floats


@dataclass(frozen=True)
class Sites:
    """One normal curve a review, in natural parameters."""

    tau: Floats  # the precision
    nu: Floats  # the precision times the mean

    def posterior(self, data: Observations, prior: Normal) -> Normal:
        """Each submission's quality."""
        return _normal(*self._product(data, prior))

    def cavity(self, data: Observations, prior: Normal) -> Normal:
        """For each review, its submission's quality without it."""
        tau, nu = self._product(data, prior)
        return _normal(tau[data.submission] - self.tau, nu[data.submission] - self.nu)

    def shifted(self, by: Floats) -> "Sites":
        return Sites(self.tau, self.nu + by * self.tau)

    def scaled(self, by: Floats | float) -> "Sites":
        return Sites(by * self.tau, by * self.nu)

    def damped(self, old: "Sites") -> "Sites":
        new = constants.DAMPING
        return Sites(new * self.tau + (1 - new) * old.tau, new * self.nu + (1 - new) * old.nu)

    def _product(self, data: Observations, prior: Normal) -> tuple[Floats, Floats]:
        return (
            data.sum_by_submission(self.tau) + 1 / prior.variance,
            data.sum_by_submission(self.nu) + prior.mean / prior.variance,
        )


@dataclass(frozen=True)
class Posterior:
    hyper: Hyperparameters
    prior: Normal  # of each quality, given its pile
    sites: Sites
    cavity: Normal  # the one against which `fits` were made
    fits: Regressions
    kinds: Floats  # the chance of each kind (row) for each reviewer (column)


def propagate(data: Observations, pile_strength: Floats) -> Posterior:
    """Sweep until the qualities stand still. Their prior means go as `pile_strength`."""
    hyper = first_hyperparameters(data, float(pile_strength.var()))
    tau = np.full(len(data.score), 1 / (hyper.noise_variance + hyper.offset_variance))
    sites = Sites(tau, tau * (data.score - hyper.centre))
    panels, fits, last = kinds_of_panel(), None, None
    for sweep in range(1, _most_sweeps(len(data.score)) + 1):
        prior = hyper.quality_prior(pile_strength)
        cavity = sites.cavity(data, prior)
        fits = fit_regressions(data, hyper.reviewer_prior(data), cavity, fits)
        kinds = kind_chances(data, fits.log_evidence, panels)
        sites = match_moments(fits, data.of_reviewer(kinds), cavity).damped(sites)
        quality = sites.posterior(data, prior)
        hyper, drift = next_hyperparameters(hyper, data, fits, kinds, quality, pile_strength)
        # Follow the origin of quality, and carry on a little in the direction of this move.
        mean = quality.mean - drift
        move = np.zeros(len(mean)) if last is None else mean - last
        sites, last = sites.shifted((constants.MOMENTUM * move - drift)[data.submission]), mean
        if sweep > 1 and np.mean(move**2 / quality.variance) < constants.SETTLED**2:
            break
    assert fits is not None
    return Posterior(hyper, hyper.quality_prior(pile_strength), sites, cavity, fits, kinds)


def _most_sweeps(reviews: int) -> int:
    """On a very large panel some corner is always still moving, and waiting for it is dear."""
    fewest, most = constants.SWEEP_LIMITS
    return min(max(constants.SWEEP_BUDGET // reviews, fewest), most)


def match_moments(fits: Regressions, kinds: Floats, cavity: Normal) -> Sites:
    """The sites that move each cavity N(m, v) as its review's likelihood does.

    With g and c the likelihood's gradient and curvature in quality, averaged over the kinds,

        tau = c / (1 - v·c)        nu = (g + c·m) / (1 - v·c)

    A careless reviewer's slope is 0, so that kind adds nothing to either.
    """
    slope, likelihood = fits.left_out.slope, fits.likelihood
    weighted_slope = kinds * slope
    gradient = (weighted_slope * likelihood.gradient).sum(axis=0)
    curvature = (weighted_slope * slope * likelihood.curvature).sum(axis=0)
    kept = np.maximum(1 - cavity.variance * curvature, constants.LEAST_VARIANCE_KEPT)
    return Sites(curvature / kept, (gradient + curvature * cavity.mean) / kept)


def _normal(tau: Floats, nu: Floats) -> Normal:
    return Normal(nu / tau, 1 / tau)
