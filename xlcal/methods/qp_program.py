"""The quadratic program's objective and its solver, for both modes.

The objective (Eq. 4 of the paper) is the sum over reviews of (p̂·score − q̂ − z)². Given the
reviewers' p̂ and q̂, the best z is the mean of a submission's corrected scores, so only the
reviewers' unknowns remain, and applying their matrix takes one pass over the reviews. Conjugate
gradients need nothing more, and can keep every step within the constraint on the mean of p̂.

On a well-mixed panel they finish in tens of steps, where a factorisation would fill in. They are
slow where reviewers are linked only in long chains; but that is just where the matrix has a narrow
band, whose Cholesky factor is cheap and takes them to the answer in a few steps more.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.sparse.csgraph import reverse_cuthill_mckee

from xlcal.methods.groups import linked_groups
from xlcal.reviews import Floats, Ints, Reviews, extremes, ratio

DUST = 1e-9  # differences below this are rounding error
PRECISION = 1e-14
QUICK_STEPS = 150
MOST_STEPS = 5_000
MOST_BAND_CELLS = 10_000_000

Operator = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Penalty:
    """Adds `gain`·Σ(p̂ − 1)² + `shift`·Σq̂² to the objective."""

    gain: float = 0.0
    shift: float = 0.0


class Program:
    """The objective on standardised scores, for reviews in which nobody is without a review.

    A point is one array: each reviewer's gain (p̂), then each reviewer's level, which is what
    their average score is corrected to. Unlike p̂ and q̂, these two hardly interact.
    """

    def __init__(self, reviews: Reviews) -> None:
        self.reviews = reviews
        self.people = len(reviews.reviewers)
        self.groups = linked_groups(reviews)
        self.mean = float(reviews.unit.mean())
        self.spread = float(reviews.unit.std()) if np.ptp(reviews.unit) > DUST else 1.0
        score = (reviews.unit - self.mean) / self.spread
        # A review tells about its reviewer only so far as others reviewed the submission too.
        telling = 1 - 1 / reviews.submission_counts[reviews.submission]
        self.evidence = reviews.sum_by_reviewer(telling)
        self.centre = ratio(reviews.sum_by_reviewer(telling * score), self.evidence, 0.0)
        centred = score - self.centre[reviews.reviewer]
        self.gain_evidence = reviews.sum_by_reviewer(telling * centred**2)

        count = len(score)
        cells = np.concatenate([centred, np.ones(count)])
        columns = np.concatenate([reviews.reviewer, self.people + reviews.reviewer])
        self._correct = sparse.csr_matrix((cells, (np.tile(np.arange(count), 2), columns)))
        self._collect = self._correct.T

    def uncorrected(self) -> Floats:
        """The point at which every p̂ is 1 and every q̂ is 0."""
        return np.concatenate([np.ones(self.people), self.centre])

    def gain(self, point: Floats) -> Floats:
        return point[: self.people]

    def shift(self, point: Floats) -> Floats:
        """The paper's q̂."""
        return self.gain(point) * self.centre - point[self.people :]

    def quality(self, point: Floats) -> Floats:
        """The paper's ẑ."""
        return self.reviews.mean_by_submission(self._correct @ point)

    def residual(self, point: Floats) -> Floats:
        """The paper's Δ, for each review."""
        corrected, reviews = self._correct @ point, self.reviews
        quality = reviews.sum_by_submission(corrected) / reviews.submission_counts
        return corrected - quality[reviews.submission]

    def minimise(
        self, start: Floats, share: Floats, penalty: Penalty, patient: bool = True
    ) -> tuple[Floats, bool]:
        """The best point that keeps each group's Σ share·p̂ as at `start`, and whether it was found.

        Whatever the objective leaves undecided stays as at `start`.
        """
        diagonal = self._diagonal(penalty)
        point, found = self._descend(start, share, penalty, lambda r: r / diagonal, QUICK_STEPS)
        if found or not patient:
            return point, found
        precondition = self._band_solver(penalty) or (lambda r: r / diagonal)
        return self._descend(point, share, penalty, precondition, MOST_STEPS)

    def _descend(
        self, start: Floats, share: Floats, penalty: Penalty, precondition: Operator, steps: int
    ) -> tuple[Floats, bool]:
        """Projected conjugate gradients."""
        group = np.tile(self.groups.of_reviewer, 2)
        normal = np.concatenate([share, np.zeros(self.people)])
        dual = precondition(normal)
        dual *= ratio(np.ones(self.groups.count), np.bincount(group, dual * normal), 0.0)[group]
        diagonal = self._diagonal(penalty)
        small = PRECISION**2 * diagonal.sum()

        point, direction, previous = start.copy(), np.zeros(len(start)), 1.0
        downhill = -self._apply(point, penalty)
        downhill[: self.people] += penalty.gain
        for _ in range(steps):
            downhill -= normal * np.bincount(group, dual * downhill)[group]
            if downhill @ (downhill / diagonal) <= small:
                return point, True
            suggested = precondition(downhill)
            progress = downhill @ suggested
            direction = suggested + progress / previous * direction
            change = self._apply(direction, penalty)
            curvature = direction @ change
            if min(curvature, progress) <= 0:
                break
            point += progress / curvature * direction
            downhill -= progress / curvature * change
            previous = progress
        return point, False

    def _apply(self, point: Floats, penalty: Penalty) -> Floats:
        """The objective's matrix times a point."""
        result: Floats = self._collect @ self.residual(point)
        pull = penalty.shift * self.shift(point)
        result[: self.people] += penalty.gain * self.gain(point) + self.centre * pull
        result[self.people :] -= pull
        return result

    def _diagonal(self, penalty: Penalty) -> Floats:
        gain = self.gain_evidence + penalty.gain + penalty.shift * self.centre**2
        diagonal = np.concatenate([gain, self.evidence + penalty.shift])
        return np.where(diagonal > 0, diagonal, 1.0)  # 0 for a panel of one

    @cached_property
    def _band(self) -> tuple[Ints, int]:
        """An order of the unknowns that keeps linked reviewers close, and the band's width."""
        reviews, size = self.reviews, self.people + len(self.reviews.submissions)
        links = (reviews.reviewer, self.people + reviews.submission)
        graph = sparse.csr_matrix((np.ones(len(reviews.score)), links), shape=(size, size))
        order = reverse_cuthill_mckee(graph)
        order = order[order < self.people]
        place = np.argsort(order)[reviews.reviewer].astype(float)
        first, last = extremes(reviews.submission, place, len(reviews.submissions))
        return np.column_stack([order, self.people + order]).ravel(), 2 * int(max(last - first)) + 2

    def _band_solver(self, penalty: Penalty) -> Operator | None:
        """Nearly the inverse of the objective's matrix; None where it would be too large."""
        order, width = self._band
        if len(order) * width > MOST_BAND_CELLS:
            return None
        reviews, count = self.reviews, len(self.reviews.score)
        share = reviews.submission_counts[reviews.submission] ** -0.5
        pooled = sparse.csr_matrix((share, (reviews.submission, np.arange(count)))) @ self._correct
        shift = sparse.hstack([sparse.diags(self.centre), -sparse.identity(self.people)])
        # The ridge makes a singular matrix factorable. It steers the search and moves no answer.
        ridge = 1e-10 * self._diagonal(penalty)
        ridge[: self.people] += penalty.gain
        matrix = self._collect @ self._correct - pooled.T @ pooled
        matrix += penalty.shift * (shift.T @ shift) + sparse.diags(ridge)
        lower = sparse.tril(matrix.tocsr()[order][:, order], format="coo")
        band = np.zeros((width, len(order)))
        band[lower.row - lower.col, lower.col] = lower.data
        factor, back = cholesky_banded(band, lower=True), np.argsort(order)
        return lambda r: cho_solve_banded((factor, True), r[order], check_finite=False)[back]
