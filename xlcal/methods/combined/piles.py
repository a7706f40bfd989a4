"""Tells a strong pile from a lenient reviewer.

Suppose that Ann averages 6, Bo 5, Cy 4 and Di 3. Yet on the submissions that they share, Ann agrees
with Bo, Bo with Cy, and Cy with Di. Then reviewers hardly differ, and the gap between 6 and 3 must
lie in the piles. A model that takes every pile for a fair sample would call it leniency.

So differences on the *same* submission alone say how much reviewers differ, and what is left
between piles, beyond chance, is their strength. This is worked out in a simpler, normal model:

    score = centre + strength[submission] + own[submission] + offset[reviewer] + noise

With the offsets integrated out, it falls apart into independent modes: patterns over the
submissions, each with an eigenvalue λ between 0 and 1. A λ near 1 marks a division of the field
that few reviewers cross, and strength is taken to vary along such modes. Within a mode, variances
are in units of the noise's. docs/derivation.md has the steps.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from scipy.special import expit, logit, logsumexp, softmax

from xlcal.methods.combined import constants
from xlcal.methods.combined.observations import Observations
from xlcal.methods.combined.spectrum import Spectrum, probes, spectrum
from xlcal.reviews import TOLERANCE, Floats, Ints, ratio


@dataclass(frozen=True)
class Piles:
    chance_uneven: float
    strength: Floats  # for each submission, the quality to expect from who reviewed it
    added_variance: Floats | float = 0.0  # of each quality


@dataclass(frozen=True)
class _Disagreement:
    """What differences on the same submission show."""

    noise_variance: float
    offset_ratio: float  # the variance of the offsets, over the noise's


@dataclass(frozen=True)
class _Hypotheses:
    """Quality's variance in a mode is G = own · (1 + size · λ^power): a row for each such curve."""

    own: Floats
    at_modes: Floats  # G
    at_nodes: Floats
    log_likelihood: Floats

    @property
    def log_evidence(self) -> float:
        return float(logsumexp(self.log_likelihood) - np.log(len(self.log_likelihood)))


def find_piles(data: Observations, piles: str, group: Ints) -> Piles:
    """`piles` is `random` or `sorted` where the chair knows, and otherwise `auto`.

    `group` numbers each submission's linked group. No score can show whether a gap between two
    groups is strength or leniency. It is taken for strength, as the plain mean takes it.
    """
    if piles == "random" or data.loads.max() == 1:
        return Piles(0.0, np.zeros(len(data.counts)))
    probe_vectors = probes(len(data.counts), _fingerprints(data))
    disagreement = _disagreement(data, probe_vectors)
    gap = data.means - _centring(group) @ data.means - data.means.mean()
    levelled = replace(data, score=data.score - gap[data.submission])
    within = _within_groups(levelled, piles, group, disagreement, probe_vectors)
    # One that is alone in its group has no pile, and would only vouch for itself.
    has_pile = np.bincount(group)[group] > 1
    strength = within.strength + gap * has_pile
    variance = within.added_variance + _gap_variance(data, group, disagreement) * has_pile
    return Piles(within.chance_uneven, strength - strength.mean(), variance)


def _gap_variance(data: Observations, group: Ints, disagreement: _Disagreement) -> Floats:
    """Each group's level is off by its reviewers' mean offset, less the whole field's."""
    people = np.bincount(group[data.submission], data.of_reviewer(1 / data.loads))
    variance = disagreement.offset_ratio * disagreement.noise_variance / people
    share = np.bincount(group) / len(group)
    return ((1 - 2 * share) * variance + share**2 @ variance)[group]


def _within_groups(
    data: Observations, piles: str, group: Ints, disagreement: _Disagreement, probe_vectors: Floats
) -> Piles:
    if piles == "sorted":
        chance, sizes = 1.0, constants.SORTED_PILE_SIZES
    else:
        chance = _chance_uneven(data, group, disagreement, probe_vectors)
        sizes = constants.PILE_SIZES
    share = float(np.interp(chance, constants.PILE_CHANCE_RANGE, (0, 1)))
    if share == 0:
        return Piles(chance, np.zeros(len(data.counts)))
    modes = _modes(data, disagreement, group, probe_vectors)
    fits, noise = _fit_hypotheses(modes, sizes), disagreement.noise_variance
    strength = _strength(modes, fits) * np.sqrt(noise / data.counts)
    strength -= strength.mean()
    # If piles are uneven, offsets are less well known, and the strength that is left out is missed.
    of_offsets = constants.PILE_WIDENING * _added_variance(modes, fits) * noise / len(data.score)
    return Piles(chance, share * strength, share * (of_offsets + ((1 - share) * strength) ** 2))


def _fingerprints(data: Observations) -> Floats:
    """A number for each reviewer that depends on the reviews alone, and is seldom shared."""
    return data.sum_by_reviewer(np.exp(data.score + np.pi * data.means[data.submission]))


def _disagreement(data: Observations, probe_vectors: Floats) -> _Disagreement:
    """By the method of moments, from the deviations d of scores from their submission's mean.

    Each reviewer's sum of d is t = Laplacian · offsets + noise. With e the Laplacian's diagonal,
    v the variance of offset plus noise, and s the offset's share of it:

        E[Σ d²]     = v · Σ e
        E[Σ t² / e] = v · (reviewers + s · (trace(Laplacian² / e) - reviewers))
    """
    count = data.counts[data.submission]
    deviation = data.score - data.means[data.submission]
    diagonal = data.sum_by_reviewer(1 - 1 / count)
    inverse = ratio(np.ones(len(diagonal)), diagonal, otherwise=0.0)
    reviewers = max(int(np.count_nonzero(diagonal)), 1)
    variance = constants.DISAGREEMENT.updated(
        float(deviation @ deviation), diagonal.sum(), data.score.var()
    )

    links = _links(data, np.power(count, -0.5))
    laplacian = data.loads[:, None] * probe_vectors - links.T @ (links @ probe_vectors)
    excess = inverse @ data.sum_by_reviewer(deviation) ** 2 / variance - reviewers
    excess_at_most = max(inverse @ (laplacian**2).sum(axis=1) - reviewers, 1)
    share = float(np.clip(excess / excess_at_most, *constants.OFFSET_SHARE_RANGE))
    return _Disagreement(variance * (1 - share), share / (1 - share))


def _chance_uneven(
    data: Observations, group: Ints, disagreement: _Disagreement, probe_vectors: Floats
) -> float:
    """Good submissions may have had a second round, and that is no sign of uneven piles.

    So only submissions with equally many reviews are compared. Among those, a harsh reviewer's pile
    is still a little stronger, as it was harder to get through. The evidence is docked for that, as
    far as the number of reviews goes with the scores.
    """
    by_count = np.unique(data.counts, return_inverse=True)[1]
    comparable = np.unique(group * len(group) + by_count, return_inverse=True)[1]
    modes = _modes(data, disagreement, comparable, probe_vectors)
    uneven, even = _fit_hypotheses(modes, constants.PILE_SIZES), _fit_hypotheses(modes, (0,))
    between = data.means - _centring(by_count) @ data.means
    selection = len(between) * between.var() / max(data.means.var(), TOLERANCE)
    evidence = uneven.log_evidence - even.log_evidence - constants.SELECTION_EVIDENCE * selection
    return float(expit(logit(constants.UNEVEN_PILES_PRIOR) + evidence))


def _modes(
    data: Observations, disagreement: _Disagreement, groups: Ints, probe_vectors: Floats
) -> Spectrum:
    """The submissions' levelled scores, mode by mode. No mode runs between the `groups`.

    A mode's component is x = (1 - λ) · quality + noise of variance 1 - λ.
    """
    padded_load = data.loads[data.reviewer] + 1 / disagreement.offset_ratio
    centred = (data.score - data.score.mean()) / disagreement.noise_variance**0.5
    levelled = centred - data.of_reviewer(data.sum_by_reviewer(centred)) / padded_load
    scores = data.sum_by_submission(levelled) / np.sqrt(data.counts)
    links = _links(data, np.power(data.counts[data.submission] * padded_load, -0.5))
    return spectrum(_centring(groups) @ aslinearoperator(links), scores, probe_vectors)


def _fit_hypotheses(modes: Spectrum, sizes: tuple[float, ...]) -> _Hypotheses:
    """Each hypothesis learns its own variance by MacKay's update, and then

    2 · log likelihood = Σ x² · G / (1 + (1 - λ) G) - log(1 + (1 - λ) G)
    """
    size, power = np.array(list(product(sizes, constants.PILE_POWERS))).T[:, :, None]
    top = max(modes.eigenvalues.max(), modes.nodes.max(), TOLERANCE)
    mode_shape = 1 + size * (modes.eigenvalues / top) ** power
    node_shape = 1 + size * (modes.nodes / top) ** power
    squares, prior = modes.components**2, constants.OWN_VARIANCE
    own = next_own = np.full(size.shape, prior.value)
    for _ in range(constants.OWN_VARIANCE_ROUNDS):
        own = next_own
        at_modes, at_nodes = own * mode_shape, own * node_shape
        mode_spread = 1 + (1 - modes.eigenvalues) * at_modes
        node_spread = 1 + (1 - modes.nodes) * at_nodes
        seen = own * ((at_modes / mode_spread**2) @ squares)[:, None]
        freedom = ((1 - 1 / node_spread) @ modes.multiplicities)[:, None]
        next_own = (seen + prior.weight * prior.value) / (freedom + prior.weight)
    twice = (at_modes / mode_spread) @ squares - np.log(node_spread) @ modes.multiplicities
    return _Hypotheses(own, at_modes, at_nodes, twice / 2)


def _strength(modes: Spectrum, fits: _Hypotheses) -> Floats:
    """Its posterior mean, which in a mode is x · (G - own) / (1 + (1 - λ) G)."""
    gain = (fits.at_modes - fits.own) / (1 + (1 - modes.eigenvalues) * fits.at_modes)
    return modes.vectors @ (softmax(fits.log_likelihood) @ gain * modes.components)


def _added_variance(modes: Spectrum, fits: _Hypotheses) -> float:
    """How much less is known of the offsets than if quality varied alike in all modes, in sum."""

    def of_offsets(quality_variance: Floats) -> Floats:
        return modes.nodes / (1 - modes.nodes + modes.nodes / (1 + quality_variance))

    alike = np.average(fits.at_nodes, 1, modes.multiplicities)[:, None]
    added = (of_offsets(fits.at_nodes) - of_offsets(alike)) @ modes.multiplicities
    return max(float(softmax(fits.log_likelihood) @ added), 0)


def _links(data: Observations, values: Floats) -> csr_matrix:
    return csr_matrix((values, (data.submission, data.reviewer)))


def _centring(groups: Ints) -> LinearOperator:
    """Takes each group's mean from its members."""
    size = len(groups)
    members = csr_matrix((np.bincount(groups)[groups] ** -0.5, (np.arange(size), groups)))
    by_group = members.T.tocsr()

    def centre(values: Floats) -> Floats:
        return values - members @ (by_group @ values)

    return LinearOperator((size, size), matvec=centre, rmatvec=centre, matmat=centre, dtype=float)
