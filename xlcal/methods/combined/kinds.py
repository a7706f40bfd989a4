"""How likely each reviewer is to be of each kind.

The careful kinds differ in their noise (`constants.NOISE_LEVELS`). After them comes one careless
kind, whose scores have nothing to do with quality. How common each kind is differs from panel to
panel, so the answer is averaged over kinds of panel.
"""

import numpy as np
from scipy.special import logsumexp, softmax

from xlcal.methods.combined import constants
from xlcal.methods.combined.observations import Observations
from xlcal.reviews import Floats

# Rows, in any array that has one for each kind.
CAREFUL, NOISIEST, CARELESS = slice(-1), -2, -1

PanelKinds = tuple[Floats, Floats]


def noise_levels() -> Floats:
    """A column, with a row for each careful kind."""
    return np.array(constants.NOISE_LEVELS)[:, None]


def kind_chances(data: Observations, log_evidence: Floats, panels: PanelKinds) -> Floats:
    """A row for each kind, and a column for each reviewer.

    Giving everything the same score can look very consistent, but it earns no extra trust.
    """
    is_steady = np.array([*constants.NOISE_LEVELS, np.inf])[:, None] < 1
    chances = _posterior(np.where(is_steady & (data.repeats > 0), -np.inf, log_evidence), panels)
    trust = constants.TRUST_KEPT**data.repeats
    chances *= trust
    chances[CARELESS] += 1 - trust
    return chances


def kind_chances_without(data: Observations, chances: Floats, log_likelihood: Floats) -> Floats:
    """For each review, its reviewer's chances as their other reviews alone would have them."""
    log_chances = np.log(np.maximum(chances, np.finfo(float).tiny))
    return softmax(data.of_reviewer(log_chances) - log_likelihood, axis=0)


def evidence_of_unequal_reliability(log_evidence: Floats) -> float:
    """The log Bayes factor of all other kinds of panel against the first, where all are alike."""
    mixes, prior = kinds_of_panel()
    of_panel = np.log(mixes @ np.exp(log_evidence - log_evidence.max(axis=0))).sum(axis=1)
    return float(logsumexp(of_panel[1:], b=prior[1:] / prior[1:].sum()) - of_panel[0])


def _posterior(log_evidence: Floats, panels: PanelKinds) -> Floats:
    """P(kind | scores) = Σ P(panel | everyone's scores) · P(kind | panel, own scores)."""
    mixes, prior = panels
    evidence = np.exp(log_evidence - log_evidence.max(axis=0))
    evidence_in_panel = mixes @ evidence
    log_chances = np.log(evidence_in_panel).sum(axis=1) + np.log(prior)
    panel_chances = np.exp(log_chances - log_chances.max())
    panel_chances /= panel_chances.sum()
    return evidence * ((mixes.T * panel_chances) @ (1 / evidence_in_panel))


def kinds_of_panel() -> PanelKinds:
    """For each kind of panel, a row with its share of each kind of reviewer; and its chance."""
    spreads, shares = constants.NOISE_SPREADS, constants.CARELESS_SHARES
    careless = np.array(list(shares))[:, None]
    careful = np.exp(-0.5 * (np.log(noise_levels()) / list(spreads)).T ** 2)
    mixes = [np.hstack([(1 - careless) * curve / curve.sum(), careless]) for curve in careful]
    return np.vstack(mixes), np.outer(list(spreads.values()), list(shares.values())).ravel()
