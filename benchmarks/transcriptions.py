"""The papers' algorithms as printed: dense, slow, and sharing no code with xlcal.

Each takes a grid with reviewers in rows, scores on 0..1, and a negative number for no review.
Everyone in the grid must have a review. Comments give the papers' line numbers.
"""

import numpy as np

from xlcal.reviews import Floats, Reviews

EPSILON = 1e-9


def dense(reviews: Reviews) -> Floats:
    grid = np.full((len(reviews.reviewers), len(reviews.submissions)), -1.0)
    grid[reviews.reviewer, reviews.submission] = reviews.unit
    return grid


def qp_system(M: Floats) -> Floats:
    """The calibration paper's Algorithm 1, lines 1 to 18, as the matrix of its optimality rules.

    The two inequalities make one equality. The optimum is unique if this matrix is regular.
    """
    m, n = M.shape
    H = np.zeros((2 * m + n, m * n))  # 2
    for j in range(m):
        for k in range(n):
            if M[j, k] >= 0:  # 5
                H[k, k * m + j] = 1
                H[n + j, k * m + j] = -M[j, k]
                H[n + m + j, k * m + j] = 1
    H = H[:-1]  # 12
    Q = 2 * (H @ H.T)  # 13
    A = np.concatenate([np.zeros(n), np.ones(m) / m, np.zeros(m - 1)])[None, :]  # 14 to 17
    return np.block([[Q, A.T], [A, np.zeros((1, 1))]])


def qp(M: Floats) -> tuple[Floats, Floats, Floats]:
    """Lines 19 to 21: ẑ, and with it p̂ and q̂."""
    m, n = M.shape
    system = qp_system(M)
    x = np.linalg.solve(system, np.append(np.zeros(len(system) - 1), 1))
    return x[:n], x[n : n + m], np.append(x[n + m : -1], 0)


def stretched(z: Floats) -> Floats:
    return (z - z.min()) / (z.max() - z.min())


def rate(
    E: Floats,
    beta: float = 0.2,
    theta: float = 0.5,
    sigma: float = 0.1,
    t: int = 100,
    stretch: bool = False,
) -> tuple[Floats, Floats]:
    """The RATE paper's Algorithm 2: S and W."""
    W = np.ones(len(E))  # 15
    S = _summarise(E, W)  # 16 to 18
    for _ in range(t):  # 19
        x, y = np.array([inaccuracies(row, S, theta, sigma) for row in E]).T  # 20 to 22
        z = beta * x + (1 - beta) * y  # 23 to 25
        if stretch:
            z = stretched(z) if np.ptp(z) > EPSILON else z * 0
        before, W = W, (1 - z) / (1 - z).max()  # 26 to 29
        S = _summarise(E, W)  # 30 to 32
        if np.abs(W - before).max() < EPSILON:
            break
    return S, W


def inaccuracies(e: Floats, S: Floats, theta: float, sigma: float) -> tuple[float, float]:
    """The RATE paper's Algorithm 1, for one reviewer's row: x and y."""
    low, high = theta - sigma + EPSILON, theta + sigma - EPSILON
    x, y = [], []
    for m in np.flatnonzero(e >= 0):  # 9
        if (S[m] <= low and e[m] >= high) or (S[m] >= high and e[m] <= low):  # 10 and 11
            y.append(abs(S[m] - e[m]))
        else:
            x.append(abs(S[m] - e[m]))
    return sum(x) / len(x) if x else 0.0, sum(y) / len(y) if y else 0.0


def riggs(E: Floats, t: int = 100) -> tuple[Floats, Floats]:
    """Riggs's method as the RATE paper has it: weight is 1 less the mean absolute deviation."""
    W = np.ones(len(E))
    S = _summarise(E, W)
    for _ in range(t):
        accuracy = np.array([1 - np.abs(S - e)[e >= 0].mean() for e in E])
        before, W = W, accuracy / accuracy.max()
        S = _summarise(E, W)
        if np.abs(W - before).max() < EPSILON:
            break
    return S, W


def _summarise(E: Floats, W: Floats) -> Floats:
    """Eq. 1, or the plain mean where the weights are all 0."""
    S = []
    for column in E.T:
        e, w = column[column >= 0], W[column >= 0]
        S.append(w @ e / w.sum() if w.sum() > EPSILON else e.mean())
    return np.array(S)
