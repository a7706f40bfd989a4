"""Changing a deal so that everyone is linked through shared submissions, at no cost in evenness."""

import numpy as np
from scipy.sparse import bmat, csr_matrix, identity
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from xlcal.assignment.dealing import Needs
from xlcal.reviews import Ints

_MOST_TRIES = 200  # reviews for which a partner in another group is sought
# Where swaps fail, the problem is NP-hard, so the exact search is bounded.
_MOST_PAIRS = 20_000
_MOST_SECONDS = 20


def link_groups(needs: Needs, pairs: Ints, rng: np.random.Generator) -> Ints:
    while count_groups(needs, pairs) > 1:
        swapped = _joined_by_swap(needs, pairs, rng)
        if swapped is None:
            solved = _joined_by_search(needs, pairs)
            return pairs if solved is None else solved
        pairs = swapped
    return pairs


def count_groups(needs: Needs, pairs: Ints) -> int:
    return len(np.unique(_groups(needs, pairs)))


def _groups(needs: Needs, pairs: Ints) -> Ints:
    """Give each pair the number of its connected component."""
    return connected_components(_graph(needs, pairs), directed=False)[1][needs.split(pairs)[0]]


def _graph(needs: Needs, pairs: Ints) -> csr_matrix:
    """Weigh each edge by its pair's index plus 1, so that a spanning tree tells its pairs."""
    submission, reviewer = needs.split(pairs)
    size = len(needs.wanted) + needs.reviewers
    ends = submission, len(needs.wanted) + reviewer
    return csr_matrix((np.arange(1.0, len(pairs) + 1), ends), shape=(size, size))


def _joined_by_swap(needs: Needs, pairs: Ints, rng: np.random.Generator) -> Ints | None:
    """Join two groups by swapping the reviewers of a spare review and of another group's."""
    pairs = rng.permutation(pairs)
    group, (submission, reviewer) = _groups(needs, pairs), needs.split(pairs)
    needed = minimum_spanning_tree(_graph(needs, pairs)).data.astype(int) - 1
    for spare in np.delete(np.arange(len(pairs)), needed)[-_MOST_TRIES:]:
        gives = submission[spare] * needs.reviewers + reviewer
        takes = submission * needs.reviewers + reviewer[spare]
        fits = (group != group[spare]) & needs.allows(gives) & needs.allows(takes)
        if fits.any():
            partner = fits.argmax()
            pairs[[spare, partner]] = gives[partner], takes[partner]
            return pairs
    return None


def _joined_by_search(needs: Needs, pairs: Ints) -> Ints | None:
    loads, submissions = needs.loads(pairs), len(needs.wanted)
    has_enough_reviews = len(pairs) >= submissions + np.count_nonzero(loads) - 1
    too_many = submissions * needs.reviewers - len(needs.barred) > _MOST_PAIRS
    if too_many or not has_enough_reviews:
        return None
    candidates = needs.allowed_pairs()
    return None if count_groups(needs, candidates) > 1 else _solve_milp(needs, candidates, loads)


def _solve_milp(needs: Needs, candidates: Ints, loads: Ints) -> Ints | None:
    """Find a linked deal by an integer program, or give None.

    A deal is linked if one submission can send a unit to each of the others along its reviews, and
    as even as before if the sum of the squared loads has not grown.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp  # slow to import, and seldom needed

    submissions = len(needs.wanted)
    submission, reviewer = needs.split(candidates)
    of_submission = _incidence(submission, submissions)
    of_reviewer = _incidence(reviewer, len(loads))
    each_pair, each_reviewer = identity(len(candidates)), identity(len(loads))
    received = np.append(1 - submissions, np.ones(submissions - 1))
    zeros, unbounded = np.zeros(len(candidates)), np.full(len(candidates), np.inf)
    # The variables: is a pair taken, what it carries, has a reviewer one more, or one fewer.
    # A row is their coefficients, and the least and the most that the sum may be.
    rows = [
        # Each submission has its reviews, and the loads move by one at most and stay as even.
        ([of_submission, None, None, None], needs.wanted, needs.wanted),
        ([of_reviewer, None, -each_reviewer, each_reviewer], loads, loads),
        ([None, None, csr_matrix(2 * loads + 1), csr_matrix(1 - 2 * loads)], [-np.inf], [0]),
        # Each submission receives its unit, and reviewers pass on all that reaches them.
        ([None, of_submission, None, None], received, received),
        ([None, of_reviewer, None, None], np.zeros_like(loads), np.zeros_like(loads)),
        # Only a pair that is taken carries anything, in either direction.
        ([submissions * each_pair, each_pair, None, None], zeros, unbounded),
        ([submissions * each_pair, -each_pair, None, None], zeros, unbounded),
    ]
    blocks, lowest, highest = zip(*rows, strict=True)
    sizes = [len(candidates), len(candidates), len(loads), len(loads)]
    ones = np.ones(len(candidates))
    solution = milp(
        np.zeros(sum(sizes)),
        constraints=LinearConstraint(bmat(blocks), np.hstack(lowest), np.hstack(highest)),
        integrality=np.repeat([1, 0, 1, 1], sizes),
        bounds=Bounds(
            np.repeat([0, -submissions, 0, 0], sizes),
            np.hstack([ones, submissions * ones, loads < needs.capacity, loads > 0]),
        ),
        options={"time_limit": _MOST_SECONDS},
    ).x
    return None if solution is None else candidates[solution[: len(candidates)] > 0.5]


def _incidence(owner: Ints, owners: int) -> csr_matrix:
    ends = owner, np.arange(len(owner))
    return csr_matrix((np.ones(len(owner)), ends), shape=(owners, len(owner)))
