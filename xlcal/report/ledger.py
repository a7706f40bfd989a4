"""All that a result workbook holds of its input, so that a later run needs no other file."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from xlcal.panel import Comment
from xlcal.reading.findings import Assumption
from xlcal.reading.receipt import Pair, Pointed, Reading, Review, SheetAsRead
from xlcal.scale import Scale
from xlcal.sheets.cells import Source


@dataclass(frozen=True)
class Facts:
    """The fields of `Panel`, but for its reviews. Names are in the order of the input."""

    submissions: list[str] = field(default_factory=list)
    reviewers: list[str] = field(default_factory=list)
    titles: dict[str, str] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)  # of the criteria
    tracks: dict[str, list[str]] = field(default_factory=dict)
    costs: dict[str, float] = field(default_factory=dict)
    details: dict[str, dict[str, str | float]] = field(default_factory=dict)
    withdrawn: dict[str, str] = field(default_factory=dict)
    decisions: dict[str, str] = field(default_factory=dict)
    conflicts: list[Pair] = field(default_factory=list)
    unscored: list[Pair] = field(default_factory=list)
    most_reviews: dict[str, int] = field(default_factory=dict)
    reviewer_keys: dict[str, str] = field(default_factory=dict)
    noun: str = "submission"
    comments: list[tuple[Pair, Comment]] = field(default_factory=list)


@dataclass(frozen=True)
class HowRead:
    """What a run from the workbook alone cannot find out again."""

    sources: list[Source] = field(default_factory=list)
    further_sources: list[Source] = field(default_factory=list)  # of the reviews that were added
    is_grid: bool = False
    direction_stated: bool = False
    assumed: list[Assumption] = field(default_factory=list)
    warnings: list[tuple[str, str, list[str]]] = field(default_factory=list)  # code, text, fixes
    layouts: list[dict[str, Any]] = field(default_factory=list)
    pointed: list[Pointed] = field(default_factory=list)
    as_read: list[SheetAsRead] = field(default_factory=list)
    listed_conflicts: list[tuple[tuple[str, str], str]] = field(default_factory=list)


class Correction(NamedTuple):
    """A review that the chair typed, changed or deleted."""

    pair: Pair
    original: Review | None  # what its file says


@dataclass(frozen=True)
class Ledger:
    reviews: list[Review]  # with the chair's corrections
    scale: Scale | None
    facts: Facts
    how_read: HowRead = field(default_factory=HowRead)
    dropped: list[Review] = field(default_factory=list)  # these did not count at the last run
    corrections: list[Correction] = field(default_factory=list)
    added: list[Pair] = field(default_factory=list)  # these came in a file of further reviews

    def by_pair(self) -> dict[Pair, Review]:
        return {review[:2]: review for review in (*self.reviews, *self.dropped)}

    def as_in_files(self) -> dict[Pair, Review]:
        """Give the reviews without the chair's corrections."""
        reviews = self.by_pair() | dict(self.corrections)
        return {pair: review for pair, review in reviews.items() if review}

    def scores(self) -> dict[str, dict[str, float]]:
        """Give those that counted, by submission and then by reviewer."""
        scores: dict[str, dict[str, float]] = {name: {} for name in self.facts.submissions}
        for review in self.reviews:
            scores.setdefault(review.submission, {})[review.reviewer] = review.score
        return scores


def ledger_of(reading: Reading) -> Ledger:
    panel, receipt, reviews = reading.panel, reading.receipt, reading.reviews
    return Ledger(
        reviews=list(reading.all_reviews[: len(reviews.score)]),
        scale=reviews.scale,
        facts=Facts(
            submissions=list(reviews.submissions),
            reviewers=list(reviews.reviewers),
            titles=dict(panel.titles),
            weights={criterion.name: criterion.weight for criterion in panel.criteria},
            tracks={name: list(own) for name, own in panel.tracks.items()},
            costs=dict(panel.costs),
            details={heading: dict(own) for heading, own in panel.details.items()},
            withdrawn=dict(panel.withdrawn),
            decisions=dict(panel.decisions),
            conflicts=sorted(panel.conflicts),
            unscored=sorted(panel.unscored),
            most_reviews=dict(panel.most_reviews),
            reviewer_keys=dict(panel.reviewer_keys),
            noun=panel.noun,
            comments=list(panel.comments.items()),
        ),
        how_read=HowRead(
            sources=[each for each in receipt.sources if each not in reading.further_sources],
            further_sources=list(reading.further_sources),
            is_grid=receipt.is_grid,
            direction_stated=receipt.direction_stated,
            assumed=list(receipt.assumed),
            warnings=[
                (n.code, n.message, [fix.option for fix in n.parts.fixes()] if n.parts else [])
                for n in reading.notices
                if n.level == "warning"
            ],
            layouts=list(receipt.layouts),
            pointed=list(reading.pointed),
            as_read=list(reading.as_read),
            listed_conflicts=list(reading.listed_conflicts),
        ),
        dropped=list(reading.dropped),
        corrections=[Correction(*each) for each in reading.originals.items()],
        added=sorted(reading.added),
    )


def anonymous_ledger(ledger: Ledger) -> Ledger:
    """Number each submission's scores afresh, since who reviewed what would undo anonymity."""
    reviews = [
        Review(str(number), name, score, None, (), "")
        for name, own in ledger.scores().items()
        for number, score in enumerate(sorted(own.values()))
    ]
    facts = Facts(ledger.facts.submissions, titles=ledger.facts.titles)
    return Ledger(reviews, ledger.scale, facts, HowRead(ledger.how_read.sources))
