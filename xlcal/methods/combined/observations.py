"""The reviews as the model sees them: on 0..1, in order of reviewer, and with nobody idle."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlcal.methods.combined import constants
from xlcal.methods.combined.censoring import scale_step
from xlcal.methods.overlap import flat_reviewers
from xlcal.reviews import TOLERANCE, Floats, Ints, Reviews


@dataclass(frozen=True)
class Observations:
    """Arrays run over the reviews. One that differs by kind of reviewer has a row for each kind."""

    position: Ints  # in the `Reviews` that these came from
    reviewer: Ints
    submission: Ints
    score: Floats
    log_confidence: Floats  # 0 for the panel's usual confidence
    step: float  # between neighbouring scores
    repeats: Ints  # for each reviewer: their reviews after the first if all are equal, else 0

    @cached_property
    def loads(self) -> Ints:
        """Each reviewer's number of reviews."""
        return np.bincount(self.reviewer)

    @cached_property
    def counts(self) -> Ints:
        """Each submission's number of reviews."""
        return np.bincount(self.submission)

    @cached_property
    def means(self) -> Floats:
        """Each submission's plain mean."""
        return self.sum_by_submission(self.score) / self.counts

    @cached_property
    def censored(self) -> Ints:
        """The reviews that give the worst or the best score."""
        return np.flatnonzero(np.abs(self.score - 0.5) > 0.5 - TOLERANCE)

    @cached_property
    def side(self) -> Floats:
        """For each censored review, -1 for the worst score and 1 for the best."""
        return np.sign(self.score[self.censored] - 0.5)

    @cached_property
    def _kind_and_reviewer(self) -> Ints:
        """For each kind in turn, where each review's reviewer stands in a flat array of sums."""
        kinds = np.arange(len(constants.NOISE_LEVELS) + 1)[:, None]
        return (kinds * len(self.loads) + self.reviewer).ravel()

    def at_ends(self, values: Floats) -> Floats:
        """The censored reviews' values."""
        return values.take(self.censored, axis=-1)

    def beyond_end(self, opinion: Floats) -> Floats:
        """For each censored review, how far this opinion is past the least that rounds to it."""
        return self.side * (opinion - 0.5) - (1 - self.step) / 2

    def sum_by_reviewer(self, values: Floats) -> Floats:
        sums = np.bincount(self._kind_and_reviewer[: values.size], values.ravel())
        return sums.astype(float, copy=False).reshape(*values.shape[:-1], -1)

    def sum_by_submission(self, values: Floats) -> Floats:
        return np.bincount(self.submission, values).astype(float, copy=False)

    def of_reviewer(self, values: Floats) -> Floats:
        """For each review, its reviewer's value."""
        return values.take(self.reviewer, axis=-1)

    def in_given_order(self, values: Floats) -> Floats:
        result = np.empty_like(values)
        result[self.position] = values
        return result


def observe(reviews: Reviews) -> Observations:
    # Adding up in the order of reviewers makes submissions with the same reviews tie to the bit.
    order = np.argsort(reviews.reviewer, kind="stable")
    active, reviewed = reviews.reviewer_counts > 0, reviews.submission_counts > 0
    return Observations(
        position=order,
        reviewer=(np.cumsum(active) - 1)[reviews.reviewer[order]],
        submission=(np.cumsum(reviewed) - 1)[reviews.submission[order]],
        score=reviews.unit[order],
        log_confidence=_log_confidence(reviews)[order],
        step=scale_step(reviews.unit),
        repeats=(flat_reviewers(reviews) * (reviews.reviewer_counts - 1))[active],
    )


def _log_confidence(reviews: Reviews) -> Floats:
    """Against the panel's usual confidence, so that its range does not matter."""
    result = np.zeros(len(reviews.score))
    if reviews.confidence is not None and np.any(reviews.confidence > 0):
        stated = ~np.isnan(reviews.confidence)
        confidence = reviews.confidence[stated]
        logs = np.log(confidence / confidence.mean() + constants.CONFIDENCE_FLOOR)
        result[stated] = logs - logs.mean()
    return result
