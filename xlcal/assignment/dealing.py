"""Who reviews what, by number: every need met, with the most even loads that are allowed.

Reviews flow from submissions to reviewers. All loads are raised together, like water, and whoever
can take no more stays behind. More flow never lowers a load, and the possible loads form a
polymatroid, so this makes the largest load as small as it can be, then the second, and so on.
"""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from xlcal.reviews import Bools, Ints

_SHORTLIST = 20  # candidates for each review that are tried before all reviewers are
_SWAPS_PER_REVIEW = 10


@dataclass(frozen=True, eq=False)
class Needs:
    """What is to be dealt. A pair is the one number `submission * reviewers + reviewer`."""

    wanted: Ints  # reviews, for each submission
    earlier_loads: Ints  # each reviewer's load so far
    capacity: Ints  # how many more each will do
    barred: frozenset[int]  # pairs

    @property
    def reviewers(self) -> int:
        return len(self.earlier_loads)

    def split(self, pairs: Ints) -> tuple[Ints, Ints]:
        """Split pairs into their submissions and their reviewers."""
        return np.divmod(pairs, self.reviewers)

    def loads(self, pairs: Ints) -> Ints:
        return np.bincount(pairs % self.reviewers, minlength=self.reviewers)

    def unmet(self, pairs: Ints) -> Ints:
        return self.wanted - np.bincount(pairs // self.reviewers, minlength=len(self.wanted))

    def after(self, pairs: Ints) -> "Needs":
        """Give the needs that are left once these pairs are dealt."""
        loads, barred = self.loads(pairs), self.barred.union(pairs.tolist())
        return Needs(self.unmet(pairs), self.earlier_loads + loads, self.capacity - loads, barred)

    def allows(self, pairs: Ints) -> Bools:
        return ~np.isin(pairs, self._barred) & (self.capacity[pairs % self.reviewers] > 0)

    def allowed_pairs(self) -> Ints:
        firsts = np.flatnonzero(self.wanted) * self.reviewers
        pairs = np.add.outer(firsts, np.arange(self.reviewers)).ravel()
        return pairs[self.allows(pairs)]

    def free_reviewers(self) -> Ints:
        """Count the reviewers who could take each submission."""
        submission, reviewer = self.split(self._barred)
        closed = np.bincount(submission[self.capacity[reviewer] > 0], minlength=len(self.wanted))
        return np.count_nonzero(self.capacity) - closed

    @cached_property
    def _barred(self) -> Ints:
        return np.fromiter(self.barred, np.intp)


def deal(needs: Needs, rng: np.random.Generator) -> Ints:
    """Choose the pairs. If not every need can be met, meet as many as possible."""
    if _SHORTLIST * needs.wanted.sum() < np.count_nonzero(needs.wanted) * needs.reviewers:
        pairs = _fill_evenly(needs, _shortlist(needs, rng), rng)
        if not needs.unmet(pairs).any() and _is_level(needs, pairs):
            return pairs
    return _fill_evenly(needs, needs.allowed_pairs(), rng)


def feasible_needs(needs: Needs, wishes: Ints, most: int, rng: np.random.Generator) -> Needs:
    """Grant `wishes`, a submission for each review, in order. Skip any that nobody is left for."""

    def asking_for(count: int) -> Needs:
        return replace(needs, wanted=np.bincount(wishes[:count], minlength=len(needs.wanted)))

    def falls_short(count: int) -> bool:
        asked = asking_for(count)
        return bool(asked.unmet(deal(asked, rng)).any())

    most = min(most, int(needs.capacity.sum()))
    while falls_short(most):
        refused = bisect_left(range(most), True, key=falls_short) - 1
        is_later = np.arange(len(wishes)) >= refused
        wishes = wishes[~(is_later & (wishes == wishes[refused]))]
    return asking_for(most)


def _shortlist(needs: Needs, rng: np.random.Generator) -> Ints:
    submissions = np.repeat(np.arange(len(needs.wanted)), _SHORTLIST * needs.wanted)
    reviewers = rng.integers(needs.reviewers, size=len(submissions))
    pairs = np.unique(submissions * needs.reviewers + reviewers)
    return pairs[needs.allows(pairs)]


def _is_level(needs: Needs, pairs: Ints) -> bool:
    """Tell whether no review could move to someone who has two fewer."""
    loads = needs.loads(pairs)
    totals = needs.earlier_loads + loads
    return bool((totals[loads < needs.capacity] >= totals[loads > 0].max() - 1).all())


def _fill_evenly(needs: Needs, candidates: Ints, rng: np.random.Generator) -> Ints:
    network = _Network(needs, candidates, rng)
    taken = np.zeros(len(candidates), bool)
    rising = needs.capacity > 0
    longest_step = int(needs.wanted.sum())
    while rising.any() and (left := int(needs.wanted.sum() - taken.sum())):
        loads = needs.loads(candidates[taken])
        totals = needs.earlier_loads + loads
        step = max(1, min(longest_step, left // int(rising.sum())))
        offered = np.clip(totals[rising].min() + step - totals, 0, needs.capacity - loads) * rising
        raised = network.augmented(taken, offered)
        stuck = needs.loads(candidates[raised]) < loads + offered
        if stuck.any() and step > 1:  # a long step keeps the loads level only if all take it whole
            longest_step = step // 2
        else:
            taken = raised
            rising &= ~stuck & (loads + offered < needs.capacity)
    return candidates[taken]


class _Network:
    """Source → submissions → reviewers → sink, numbered at random so no list's order counts."""

    def __init__(self, needs: Needs, candidates: Ints, rng: np.random.Generator) -> None:
        self.needs, self.candidates = needs, candidates
        count = len(needs.wanted) + needs.reviewers
        self.submissions, self.reviewers = np.split(rng.permutation(count), [len(needs.wanted)])
        self.source, self.sink = count, count + 1
        submission, reviewer = needs.split(candidates)
        self.starts, self.ends = self.submissions[submission], self.reviewers[reviewer]

    def residual(self, taken: Bools, offered: Ints) -> csr_matrix:
        """Build the residual graph, in which a pair that is taken can only be handed back."""
        edges: list[tuple[ArrayLike, ...]] = [
            (self.source, self.submissions, self.needs.unmet(self.candidates[taken])),
            (self.starts[~taken], self.ends[~taken], 1),
            (self.ends[taken], self.starts[taken], 1),
            (self.reviewers, self.sink, offered),
        ]
        tails, heads, capacities = np.hstack([np.broadcast_arrays(*e) for e in edges], dtype="i4")
        graph = csr_matrix((capacities, (tails, heads)), shape=(self.sink + 1, self.sink + 1))
        graph.eliminate_zeros()
        return graph

    def augmented(self, taken: Bools, offered: Ints) -> Bools:
        if not len(taken):
            return taken
        flow = maximum_flow(self.residual(taken, offered), self.source, self.sink).flow
        return taken ^ (np.asarray(flow[self.starts, self.ends]).ravel() != 0)


def find_bottleneck(needs: Needs, pairs: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Find the submissions that compete for too few reviews, and the reviewers who limit them.

    They are the near side of the minimum cut of a deal that fell short.
    """
    candidates = needs.allowed_pairs()
    network = _Network(needs, candidates, rng)
    graph = network.residual(np.isin(candidates, pairs), np.zeros_like(needs.capacity))
    reached = breadth_first_order(graph, network.source, return_predecessors=False)
    submissions = np.flatnonzero(np.isin(network.submissions, reached))
    return submissions, np.flatnonzero(np.isin(network.reviewers, reached))


def shuffle_pairs(needs: Needs, pairs: Ints, rng: np.random.Generator) -> Ints:
    """Swap submissions at random, since a flow tends to keep the same reviewers together."""
    submission, reviewer = (part.tolist() for part in needs.split(pairs))
    size, taken = needs.reviewers, set(pairs.tolist())
    for a, b in rng.integers(len(pairs) or 1, size=(_SWAPS_PER_REVIEW * len(pairs), 2)).tolist():
        new = {submission[a] * size + reviewer[b], submission[b] * size + reviewer[a]}
        if new.isdisjoint(taken) and new.isdisjoint(needs.barred):
            taken -= {submission[a] * size + reviewer[a], submission[b] * size + reviewer[b]}
            taken |= new
            reviewer[a], reviewer[b] = reviewer[b], reviewer[a]
    return np.array(sorted(taken), np.intp)
