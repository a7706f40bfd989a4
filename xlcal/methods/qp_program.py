"""The quadratic program's objective and its solver, for both modes.

The objective (Eq. 4 of the paper) is the sum over reviews of (p̂·score − q̂ − ẑ)². Given the
reviewers' p̂ and q̂, the best ẑ is the mean of a submission's corrected scores, so only the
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
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from xlcal.methods.groups import linked_groups
from xlcal.reviews import Floats, Ints, Reviews, extremes, ratio

DUST = 1e-9  # differences below this are rounding error
NO_RESIDUAL = 1e-4  # in standard deviations of the scores: what a few decimal places leave
PRECISION = 1e-14
QUICK_STEPS = 150
MOST_STEPS = 3_000
MOST_BAND_CELLS = 10_000_000

Operator = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Penalty:
    """Adds `gain`·Σ(p̂ − 1)² + `shift`·Σq̂² to the objective."""

    gain: float = 0.0
    shift: float = 0.0


class Program:
    """The objective on standardised scores. Every reviewer and submission must have a review.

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
        fellows = reviews.submission_counts[reviews.submission]
        telling = 1 - 1 / fellows
        self.evidence = reviews.sum_by_reviewer(telling)
        self.centre = ratio(reviews.sum_by_reviewer(telling * score), self.evidence, 0.0)
        self._centred = score - self.centre[reviews.reviewer]
        self.gain_evidence = reviews.sum_by_reviewer(telling * self._centred**2)
        self.gain_evidence[self.gain_evidence < DUST**2] = 0

        # The matrix is the reviewers' own 2 × 2 blocks, less pooledᵀ·pooled.
        shared = fellows > 1
        self._own = [reviews.sum_by_reviewer(shared * self._centred**power) for power in (2, 1, 0)]
        weight = shared / np.sqrt(fellows)
        columns = np.concatenate([reviews.reviewer, self.people + reviews.reviewer])
        self._pooled = sparse.csr_matrix(
            (np.append(weight * self._centred, weight), (np.tile(reviews.submission, 2), columns))
        )

    @property
    def spare_reviews(self) -> int:
        """How many more reviews there are than unknowns for them to decide, in one group."""
        gains = max(int(np.count_nonzero(self.gain_evidence)) - 1, 0)
        return len(self.reviews.score) - len(self.reviews.submissions) - (self.people - 1) - gains

    @cached_property
    def may_be_noise_free(self) -> bool:
        """A quick test. Without spare reviews, a perfect fit would prove nothing."""
        return self.groups.count == 1 and self.spare_reviews > 0 and _orders_agree(self.reviews)

    def uncorrected(self) -> Floats:
        """The point at which every p̂ is 1 and every q̂ is 0."""
        return np.concatenate([np.ones(self.people), self.centre])

    def gain(self, point: Floats) -> Floats:
        return point[: self.people]

    def level(self, point: Floats) -> Floats:
        return point[self.people :]

    def shift(self, point: Floats) -> Floats:
        """The paper's q̂."""
        return self.gain(point) * self.centre - self.level(point)

    def quality(self, point: Floats) -> Floats:
        """The paper's ẑ."""
        return self.reviews.mean_by_submission(self._corrected(point))

    def residual(self, point: Floats) -> Floats:
        """The paper's Δ, for each review."""
        return self._corrected(point) - self.quality(point)[self.reviews.submission]

    def explains_all(self, point: Floats) -> bool:
        """Whether every gain is positive and no score is left with a residual."""
        allowed = NO_RESIDUAL * self.gain(point)[self.reviews.reviewer]
        return bool(np.all(np.abs(self.residual(point)) < allowed))

    def minimise(
        self, start: Floats, share: Floats, penalty: Penalty, patient: bool = True
    ) -> tuple[Floats, bool]:
        """The best point with each group's Σ share·p̂ as at `start`, and whether it was found.

        Whatever the objective leaves undecided stays as at `start`.
        """
        point, found = self._descend(start, share, penalty, None, QUICK_STEPS)
        if found or not patient:
            return point, found
        return self._descend(point, share, penalty, self._band_solver(penalty), MOST_STEPS)

    def _corrected(self, point: Floats) -> Floats:
        reviewer = self.reviews.reviewer
        return self.gain(point)[reviewer] * self._centred + self.level(point)[reviewer]

    def _descend(
        self, start: Floats, share: Floats, penalty: Penalty, solver: Operator | None, steps: int
    ) -> tuple[Floats, bool]:
        """Projected conjugate gradients, preconditioned by `solver` or else by the diagonal."""
        apply, diagonal = self._operator(penalty), self._diagonal(penalty)
        group = np.tile(self.groups.of_reviewer, 2)
        normal = np.concatenate([share, np.zeros(self.people)])
        dual = solver(normal) if solver else normal / diagonal
        dual *= ratio(np.ones(self.groups.count), np.bincount(group, dual * normal), 0.0)[group]
        small = PRECISION**2 * diagonal.sum()

        point, direction, previous = start.copy(), np.zeros(len(start)), 1.0
        downhill = -apply(point)
        downhill[: self.people] += penalty.gain
        for _ in range(steps):
            if self.groups.count == 1:
                downhill -= normal * (dual @ downhill)
            else:
                downhill -= normal * np.bincount(group, dual * downhill)[group]
            suggested = downhill / diagonal
            if downhill @ suggested <= small:
                return point, True
            if solver:
                suggested = solver(downhill)
            progress = float(downhill @ suggested)
            direction = suggested + progress / previous * direction
            change = apply(direction)
            curvature = float(direction @ change)
            if min(curvature, progress) <= 0:
                break
            point += progress / curvature * direction
            downhill -= progress / curvature * change
            previous = progress
        return point, False

    def _blocks(self, penalty: Penalty) -> sparse.dia_matrix:
        gains, cross, levels = self._own
        gains = gains + penalty.gain + penalty.shift * self.centre**2
        cross = np.tile(cross - penalty.shift * self.centre, 2)
        diagonals = np.array([cross, np.concatenate([gains, levels + penalty.shift]), cross])
        return sparse.dia_matrix((diagonals, [-self.people, 0, self.people]), (len(cross),) * 2)

    def _operator(self, penalty: Penalty) -> Operator:
        blocks, pooled, back = self._blocks(penalty), self._pooled, self._pooled.T
        return lambda point: blocks @ point - back @ (pooled @ point)

    def _diagonal(self, penalty: Penalty) -> Floats:
        """The matrix's diagonal, with 1 for an unknown that the objective does not involve."""
        gains = self.gain_evidence + penalty.gain + penalty.shift * self.centre**2
        diagonal = np.concatenate([gains, self.evidence + penalty.shift])
        return np.where(diagonal > 0, diagonal, 1.0)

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
        width = 2 * int(np.max(last - first)) + 2
        return np.column_stack([order, self.people + order]).ravel(), width

    def _band_solver(self, penalty: Penalty) -> Operator | None:
        """Nearly the inverse of the matrix; None where it would be too large."""
        order, width = self._band
        if len(order) * width > MOST_BAND_CELLS:
            return None
        # The ridge makes a singular matrix factorable. It steers the search and moves no answer.
        ridge = sparse.diags(1e-10 * self._diagonal(penalty))
        matrix = (self._blocks(penalty) + ridge - self._pooled.T @ self._pooled).tocsr()
        lower = sparse.tril(matrix[order][:, order], format="coo")
        band = np.zeros((width, len(order)))
        band[lower.row - lower.col, lower.col] = lower.data
        factor, back = cholesky_banded(band, lower=True), np.argsort(order)
        return lambda r: cho_solve_banded((factor, True), r[order], check_finite=False)[back]


def _orders_agree(reviews: Reviews) -> bool:
    """Whether one ranking agrees with every reviewer's own, as it must if there is no noise.

    Link each submission to its reviewer's next better one: a contradiction is then a cycle.
    """
    order = np.lexsort((reviews.unit, reviews.reviewer))
    submission, same = reviews.submission[order], np.diff(reviews.reviewer[order]) == 0
    tied = np.diff(reviews.unit[order])[same] < DUST
    worse, better = submission[:-1][same], submission[1:][same]
    links = np.concatenate([worse, better[tied]]), np.concatenate([better, worse[tied]])
    graph = sparse.coo_matrix((np.ones(len(links[0])), links), (len(reviews.submissions),) * 2)
    _, cycle = connected_components(graph, connection="strong")
    return bool(np.all(tied | (cycle[worse] != cycle[better])))
