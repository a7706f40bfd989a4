"""The people, the submissions and the rubric of an event, and one round of its reviews."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlcal.assignment.dealing import Needs
from xlcal.assignment.name_list import ListedReviewer, ListedSubmission
from xlcal.assignment.own_work import own_work
from xlcal.notices import Notice
from xlcal.reading.raw import Person
from xlcal.reading.stored.score_sheets.handout import Pair
from xlcal.reviews import Ints
from xlcal.scale import Scale, folded


@dataclass(frozen=True)
class Event:
    reviewers: Sequence[ListedReviewer]
    submissions: Sequence[ListedSubmission]
    scale: Scale
    weights: Mapping[str, float]  # by criterion; empty for one overall score
    conflicts: frozenset[Pair] = frozenset()
    noun: str = "submission"
    notices: Sequence[Notice] = ()  # from reading all this
    dropouts: Sequence[str] = ()  # reviewers whose unscored submissions go to others
    late: Sequence[str] = ()  # the last of `submissions`, which no earlier round had

    @cached_property
    def people(self) -> dict[str, Person]:
        """Give each reviewer by name. Leave out a shared email, which would make two into one."""
        uses = Counter(folded(reviewer.email) for reviewer in self.reviewers)
        return {
            who.name: Person(who.name, who.email if uses[folded(who.email)] == 1 else "")
            for who in self.reviewers
        }

    @cached_property
    def own_work(self) -> set[Pair]:
        return own_work(self.reviewers, self.submissions)

    @cached_property
    def all_conflicts(self) -> frozenset[Pair]:
        return self.conflicts | self.own_work

    def pair_numbers(self, pairs: Iterable[Pair]) -> frozenset[int]:
        """Number pairs as `Needs` does, skipping any with an unknown name."""
        reviewers = {reviewer.name: n for n, reviewer in enumerate(self.reviewers)}
        submissions = {submission.name: n for n, submission in enumerate(self.submissions)}
        return frozenset(
            submissions[submission] * len(reviewers) + reviewers[reviewer]
            for reviewer, submission in pairs
            if reviewer in reviewers and submission in submissions
        )

    def limits(self) -> Ints:
        """Give each reviewer's most reviews, or the number of submissions if that is less."""
        everything = len(self.submissions)
        stated = (reviewer.most_reviews for reviewer in self.reviewers)
        return np.array([everything if most is None else min(most, everything) for most in stated])

    def piles(self, needs: Needs, pairs: Ints, rng: np.random.Generator) -> dict[str, list[str]]:
        """List each reviewer's submissions, in a random order."""
        piles: dict[str, list[str]] = {reviewer.name: [] for reviewer in self.reviewers}
        for submission, reviewer in zip(*needs.split(rng.permutation(pairs)), strict=True):
            piles[self.reviewers[reviewer].name].append(self.submissions[submission].name)
        return {name: pile for name, pile in piles.items() if pile}


@dataclass(frozen=True)
class Round:
    event: Event
    piles: Mapping[str, Sequence[str]]  # by reviewer, of those who have any
    seed: int
    notices: Sequence[Notice] = ()
    earlier: frozenset[Pair] = frozenset()  # dealt in the rounds before
    new_conflicts: frozenset[Pair] = frozenset()  # that those rounds did not know of

    @property
    def pairs(self) -> list[Pair]:
        return [(reviewer, name) for reviewer, pile in self.piles.items() for name in pile]
