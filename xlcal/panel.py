"""A panel: its reviews, and all else that is known of its submissions and reviewers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from xlcal.reviews import Floats, Reviews


@dataclass(frozen=True, eq=False)
class Criterion:
    name: str
    weight: float  # its share in a review's score; 0 if the file's own total is the score
    score: Floats  # for each review; NaN where it was left empty


class Comment(NamedTuple):
    """What a reviewer wrote beside a score."""

    for_authors: str = ""
    private: str = ""  # all that is not known to be for them


@dataclass(frozen=True, eq=False)
class Panel:
    """Submissions and reviewers are given by their ids in `reviews`."""

    reviews: Reviews
    criteria: tuple[Criterion, ...] = ()
    titles: Mapping[str, str] = field(default_factory=dict)
    # As they were typed, so one of them may itself be a list, such as "Health, Games".
    tracks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    costs: Mapping[str, float] = field(default_factory=dict)
    # The other columns that describe a submission (authors, email), by heading and then by id.
    details: Mapping[str, Mapping[str, str | float]] = field(default_factory=dict)
    withdrawn: Mapping[str, str] = field(default_factory=dict)  # with the word for why
    # Those already made in the conference system that wrote the export, in its own words.
    decisions: Mapping[str, str] = field(default_factory=dict)
    conflicts: frozenset[tuple[str, str]] = frozenset()  # (reviewer, submission)
    unscored: frozenset[tuple[str, str]] = frozenset()  # likewise: assigned, but with no score yet
    most_reviews: Mapping[str, int] = field(default_factory=dict)  # that a reviewer will do
    noun: str = "submission"  # the chair's own word for one, such as team or proposal
    reviewer_keys: Mapping[str, str] = field(default_factory=dict)  # emails or member numbers
    comments: Mapping[tuple[str, str], Comment] = field(default_factory=dict)  # as `conflicts` are
