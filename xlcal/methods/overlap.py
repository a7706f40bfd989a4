"""Who is linked to whom: reviewers can be compared only through submissions that they share."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from xlcal.messages import Message
from xlcal.reviews import Bools, Ints, Reviews, extremes


@dataclass(frozen=True)
class Groups:
    """Linked groups, numbered from 0 by falling size. Whoever has no review is in group -1."""

    count: int
    of_reviewer: Ints
    of_submission: Ints


@lru_cache(maxsize=1)  # each method asks, and reviews never change
def linked_groups(reviews: Reviews) -> Groups:
    people = len(reviews.reviewers)
    size = people + len(reviews.submissions)
    links = (reviews.reviewer, people + reviews.submission)
    graph = coo_matrix((np.ones(len(reviews.score)), links), shape=(size, size))
    count, component = connected_components(graph, directed=False)
    sizes = np.bincount(component[reviews.reviewer], minlength=count)
    by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    number = np.full(count, -1, dtype=np.intp)
    number[by_size] = np.arange(len(by_size))
    return Groups(len(by_size), number[component[:people]], number[component[people:]])


def flat_reviewers(reviews: Reviews) -> Bools:
    """Reviewers with two or more reviews, all with the same score."""
    lowest, highest = extremes(reviews.reviewer, reviews.score, len(reviews.reviewers))
    return (lowest == highest) & (reviews.reviewer_counts > 1)


def named_groups(groups: Groups, reviews: Reviews, most: int = 3) -> list[Message]:
    """The largest groups' reviewers, each as `{A, B}`, and a count of the other groups."""
    named = [_named(groups, reviews, number) for number in range(min(groups.count, most))]
    if groups.count > most:
        named.append(Message("{count:other group}", count=groups.count - most))
    return named


def _named(groups: Groups, reviews: Reviews, number: int, most: int = 4) -> Message:
    members = np.flatnonzero(groups.of_reviewer == number)
    first, *others = (reviews.reviewers[member] for member in members[:most])
    names = Message("{name}", name=first)
    for name in others:
        names = Message("{names}, {name}", names=names, name=name)
    if len(members) > most:
        names = Message("{names}, and {count} more", names=names, count=len(members) - most)
    return Message("{{{names}}}", names=names)
