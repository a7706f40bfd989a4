"""The frozen result. Scores are on the chair's scale, intervals are 90%, and None is unknown."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from xlcal.decisions.capacity import Kind
from xlcal.decisions.finals import Finals, Meaning, Meanings, meaning
from xlcal.decisions.prizes import Place, SpecialPrize
from xlcal.diagnostics.verdict import Verdict
from xlcal.notices import Notice
from xlcal.reading.receipt import Reading
from xlcal.reviews import Floats
from xlcal.settings import Settings


@dataclass(frozen=True, slots=True)
class Submission:
    id: str
    title: str | None
    track: str | None
    reviews: int
    scores: tuple[float, ...]  # as given, best first
    mean: float | None
    median: float | None
    weighted_mean: float | None  # by stated confidence
    rate: float | None
    qp: float | None
    combined: float | None
    low: float | None  # the interval of `combined`
    high: float | None
    rank: int | None  # by the chosen method; 1 is best, and equal scores share a rank
    rank_best: int | None
    rank_worst: int | None
    mean_rank: int | None
    track_rank: int | None  # only with a quota for each track; the best, if it is in several
    p_accept: float | None
    decision: str | None  # accept, discuss or reject
    reason: str | None
    flags: tuple[str, ...]
    criteria: Mapping[str, float | None] = field(default_factory=dict, hash=False)  # plain means
    proposal: str | None = None  # the decision as a chair reads it, such as "lean accept"
    final: str | None = None  # as the chair typed it, or "withdrawn"
    note: str | None = None
    cost: float | None = None
    p_first: float | None = None  # the chance that it is the best of all
    outcome: str | None = None  # what its author is told; None while it is open
    awarded: float | None = None  # the amount that the chair typed in place of `cost`


@dataclass(frozen=True, slots=True)
class Reviewer:
    id: str
    reviews: int
    mean: float | None
    description: str | None
    leniency: float | None  # points kinder than a typical reviewer, on the same submissions
    leniency_low: float | None
    leniency_high: float | None
    spread: float | None  # 1 is typical
    spread_low: float | None
    spread_high: float | None
    reliability: float | None  # 1 is typical
    reliability_low: float | None
    reliability_high: float | None
    rate_weight: float | None
    qp_slope: float | None  # the paper's p and q, on the chair's scale; noise inflates p
    qp_offset: float | None


@dataclass(frozen=True, slots=True)
class CutLine:
    """The line through the whole field, or through one track. Submissions are given by id."""

    track: str | None
    slots: int  # under a budget, how many it funds
    submissions: int
    budget: float | None = None
    spent: float | None = None  # on final accepts and on all others above the line
    would_fit: tuple[str, ...] = ()  # below the line, and each alone within what is left
    places: tuple[Place, ...] = ()
    # The rest is for the reports, and not part of the public interface.
    kind: Kind = "slots"
    members: tuple[str, ...] = ()  # best first, with those that the chair has decided
    line: int = 0  # it runs below this many of the members
    above: tuple[str, ...] = ()  # those in line for a slot, or accepted. Others may stand between
    tied: tuple[str, ...] = ()  # a tie across the line, which then runs above them
    slot_holders: tuple[str, ...] = ()  # those whose acceptance takes a slot here, reviewed or not
    taken: int = 0  # slots that final decisions have taken
    contested: float = 0  # the slots, or the money, left for those to be discussed
    running_total: tuple[float | None, ...] = ()  # for each member; None if it is turned down


@dataclass(frozen=True, slots=True)
class PivotalReview:
    """Without this review, the submission would be on the other side of the cut."""

    submission: str
    reviewer: str
    score: float


@dataclass(frozen=True, slots=True)
class NextReview:
    submission: str
    p_change: float  # that one more review moves it across the cut


@dataclass(frozen=True, slots=True)
class LinkingReview:
    """An extra review that would link a separate group of reviewers to the largest."""

    reviewer: str
    submission: str


@dataclass(frozen=True, slots=True)
class Change:
    """How a submission's standing differs from that in the result which this one replaces."""

    submission: str
    rank_before: int | None
    rank: int | None
    decision_before: str | None
    decision: str | None
    cause: str


@dataclass(frozen=True, slots=True)
class Doubt:
    """How many submissions the model expects to be on the wrong side of the cut."""

    settled: float = 0  # among those that xlcal proposes to accept or reject
    by_item: tuple[float, ...] = ()  # for each on the agenda


@dataclass(frozen=True)
class Result:
    submissions: tuple[Submission, ...]  # best first
    reviewers: tuple[Reviewer, ...]
    verdict: Verdict
    notices: tuple[Notice, ...]  # warnings first
    cuts: tuple[CutLine, ...]
    agenda: tuple[str, ...]  # ids to discuss, most pressing first
    pivotal_reviews: tuple[PivotalReview, ...]
    next_reviews: tuple[NextReview, ...]
    linking_reviews: tuple[LinkingReview, ...]
    qp_mode: str  # the one that was used
    settings: Settings = field(repr=False, compare=False)  # not public
    reading: Reading = field(repr=False, compare=False)  # not public
    ranked_by: str = "combined"  # the method that gave `rank`
    changes: tuple[Change, ...] = ()
    special_prizes: tuple[SpecialPrize, ...] = ()
    # The rest is for the reports, and not part of the public interface.
    finals: Finals = field(default_factory=dict, repr=False, compare=False)  # exactly as typed
    qp_note: Notice | None = field(default=None, repr=False, compare=False)  # on its mode
    doubt: Doubt = field(default=Doubt(), repr=False, compare=False)
    meanings: Meanings = field(default_factory=dict, repr=False, compare=False)
    lacks_options: bool = False  # an anonymous copy had to leave out some that shaped it
    is_members_copy: bool = False
    # Where the model ranks: for each review, what it counts as and its share in the score.
    counted_as: tuple[Floats, Floats] | None = field(default=None, repr=False, compare=False)

    def meaning_of(self, submission: Submission) -> Meaning | None:
        """Give what its final decision means, or None if it has none that decides."""
        return meaning(submission.final, self.meanings) if submission.final else None
