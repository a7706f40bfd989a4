"""Fits the combined model by expectation propagation.

Each review sends its submission a message: a normal curve for what that review alone says of the
quality. A submission's quality is the product of its messages and the panel's prior. Dividing one
message out again gives what everybody else thinks, and each reviewer is measured against that, so
that nobody vouches for themselves. The measured habits give better messages, and so on round.

A sweep is a few passes over the reviews, and renews all messages at once, so no order matters. The
number of sweeps is fixed, since a stopping rule could be tipped by rounding error.
"""

from dataclasses import dataclass

import numpy as np

from xlcal.methods.habits import Habits, Scores, StandIns, fit_habits
from xlcal.methods.norms import NOISE_LEVELS, Norms, chances_of_kinds, first_norms, learnt_norms
from xlcal.reviews import Bools, Floats

SWEEPS = 24
DAMPING = 0.7  # the share of each new message that is taken


@dataclass(frozen=True)
class Messages:
    """One normal curve a review, as its precision and its precision times its mean."""

    precision: Floats
    push: Floats

    def pooled(self, scores: Scores, norms: Norms) -> tuple[Floats, Floats]:
        """The mean and variance of each submission's quality."""
        doubt = 1 / (1 / norms.quality_variance + scores.by_submission(self.precision))
        return scores.by_submission(self.push) * doubt, doubt

    def from_others(self, scores: Scores, norms: Norms) -> tuple[Floats, Floats]:
        """The same for each review's submission, without that review."""
        precision = scores.by_submission(self.precision)[scores.submission] - self.precision
        doubt = 1 / (1 / norms.quality_variance + precision)
        return (scores.by_submission(self.push)[scores.submission] - self.push) * doubt, doubt


@dataclass(frozen=True)
class Beliefs:
    norms: Norms
    messages: Messages
    habits: list[Habits]  # one for each kind of reviewer
    kinds: Floats  # the chance of each kind (row) for each reviewer (column)


def propagate(scores: Scores, flat: Bools) -> Beliefs:
    norms = first_norms(scores)
    precision = np.full(len(scores.unit), 1 / (norms.noise_variance + norms.offset_variance))
    messages = Messages(precision, precision * (scores.unit - norms.centre))
    habits: list[Habits] = []
    for _ in range(SWEEPS):
        others = messages.from_others(scores, norms)
        habits = _next_habits(scores, norms, *others, habits)
        log_evidence = np.array([habit.log_evidence for habit in habits])
        # Giving everything the same score can look very consistent. It earns no extra trust.
        log_evidence[np.ix_(np.flatnonzero(NOISE_LEVELS < 1), flat)] = -np.inf
        kinds = chances_of_kinds(log_evidence)
        messages = _next_messages(scores, habits, kinds, *others, messages)
        norms, drift = learnt_norms(norms, scores, habits, kinds, *messages.pooled(scores, norms))
        messages = Messages(messages.precision, messages.push - drift * messages.precision)
    return Beliefs(norms, messages, habits, kinds)


def _next_habits(
    scores: Scores, norms: Norms, quality: Floats, doubt: Floats, old: list[Habits]
) -> list[Habits]:
    kinds = norms.kinds(scores)
    if not old:
        as_given = StandIns(scores.unit[scores.at_end], np.ones(len(scores.at_end)))
        everyone = np.ones(scores.reviewer.max() + 1)
        return [fit_habits(scores, k, quality, doubt, k.slope * everyone, as_given) for k in kinds]
    return [
        fit_habits(
            scores, kind, quality, doubt, np.sqrt(h.slope**2 + h.slope_variance), h.stand_ins
        )
        for kind, h in zip(kinds, old, strict=True)
    ]


def _next_messages(
    scores: Scores,
    habits: list[Habits],
    kinds: Floats,
    quality: Floats,
    doubt: Floats,
    old: Messages,
) -> Messages:
    """Each message is chosen so that its submission gets the right mean and variance.

    Where the kinds disagree about a review, it sharpens less. A floor keeps every weight positive.
    """
    pull, pull_squared, stiffness = np.zeros((3, len(quality)))
    for chance, habit in zip(kinds[:-1], habits[:-1], strict=True):
        part = chance[scores.reviewer] * habit.slope_without
        pull += part * habit.pull
        part *= habit.slope_without
        pull_squared += part * habit.pull**2
        stiffness += part * habit.stiffness
    stiffness = np.maximum(stiffness - (pull_squared - pull**2), 0.3 * stiffness)
    gain = DAMPING / np.maximum(1 - doubt * stiffness, 0.02)
    return Messages(
        (1 - DAMPING) * old.precision + gain * stiffness,
        (1 - DAMPING) * old.push + gain * (pull + stiffness * quality),
    )
