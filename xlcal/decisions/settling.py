"""Accept, discuss or reject: what the scores settle, and the agenda for the rest."""

from dataclasses import dataclass

import numpy as np

from xlcal.decisions.advice import pivotal_reviews, without_each
from xlcal.decisions.cut import Cut, PoolLine
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.flags import is_split
from xlcal.decisions.threshold import ABOVE, BELOW, ON, side_of
from xlcal.ranks import by_falling
from xlcal.reviews import Bools, Floats, Reviews
from xlcal.settings import Settings

LEANING = 2 / 3  # the chance of being on the right side, from which one is no toss-up


@dataclass(frozen=True)
class ReasonsToDiscuss:
    """Grounds on which people should read a submission, whatever its chance."""

    tied: Bools  # across the line
    one_review: Bools  # where most have more
    split: Bools  # and the plain mean differs on it, so its fate hangs on discounting somebody
    same_mean: Bools  # as one across the line, where the plain mean ranks
    pivotal: Bools  # without one of its reviews, the ranking would put it across the line
    extreme: Bools  # split, and without one score its plain mean would not be on its side

    @property
    def mandatory(self) -> Bools:
        """Flag those that are discussed even if the agenda gets longer than the chair asked for."""
        return self.tied | self.one_review

    @property
    def pressing(self) -> Bools:
        """Flag those that come first on a short agenda. The other reasons apply to too many."""
        return self.mandatory | self.split | self.same_mean

    @property
    def any(self) -> Bools:
        return self.pressing | self.pivotal | self.extreme


@dataclass(frozen=True)
class Settlement:
    outcome: Floats  # ABOVE to accept, ON to discuss, BELOW to reject; NaN for no contender
    to_discuss: ReasonsToDiscuss
    pivotal_reviews: dict[int, int]  # by submission
    as_rival: Bools  # clear in itself, and discussed only as the rival of one that is not
    passed_over: Bools  # held, but left off a shortened agenda
    agenda: list[int]  # most pressing first
    contested: list[float]  # for each line, the room that the agenda is about

    @property
    def discussed(self) -> Bools:
        return self.outcome == ON


def settle(
    reviews: Reviews, estimates: Estimates, without: Floats, cut: Cut, settings: Settings
) -> Settlement:
    """Settle each decision on which the ranking and the chance agree, unless it needs reading.

    What is in doubt is discussed with a rival from the other side, so that there is a slot to
    discuss it for, and not enough for all. `without` is the score with each review left out.
    """
    pivotal = pivotal_reviews(reviews, estimates, cut, without)
    to_discuss = _reasons_to_discuss(reviews, estimates, cut, pivotal)
    unsure = [_unsure(line, to_discuss, settings) for line in cut.lines]
    if cut.capacity.kind == "prizes":  # which are announced, not discussed
        in_doubt = [each & to_discuss.mandatory for each in unsure]
    else:
        in_doubt = [
            _with_rival(line, each, estimates.rank)
            for line, each in zip(cut.lines, unsure, strict=True)
        ]
    if settings.discuss is not None:
        chosen = _shortlist(cut, in_doubt, to_discuss, settings.discuss, reviews.submissions)
        in_doubt = [each & chosen for each in in_doubt]

    by_line = _outcomes(cut, in_doubt)
    outcome = cut.best_of(by_line)
    discussed = outcome == ON
    # Someone has to break a tie across the cut. After that, the nearer a coin toss the sooner.
    urgency: Floats = to_discuss.tied - np.abs(cut.chance - 0.5)
    return Settlement(
        outcome=outcome,
        to_discuss=to_discuss,
        pivotal_reviews=pivotal,
        as_rival=discussed & ~np.any(unsure, axis=0),
        passed_over=(to_discuss.pressing | to_discuss.extreme)
        & ~discussed
        & np.any(unsure, axis=0),
        agenda=by_falling(urgency, np.flatnonzero(discussed), reviews.submissions),
        contested=[
            _contested(line, each, discussed, cut.capacity.cost)
            for line, each in zip(cut.lines, by_line, strict=True)
        ],
    )


def _outcomes(cut: Cut, in_doubt: list[Bools]) -> list[Floats]:
    return [np.where(each, ON, line.side) for line, each in zip(cut.lines, in_doubt, strict=True)]


def _contested(line: PoolLine, outcome: Floats, discussed: Bools, cost: Floats) -> float:
    """Give the slots or money that the settled accepts leave, if anything is discussed for it."""
    is_open = (discussed & (outcome == ON)).any()
    return line.remaining_capacity - float(cost @ (outcome == ABOVE)) if is_open else 0


def _reasons_to_discuss(
    reviews: Reviews, estimates: Estimates, cut: Cut, pivotal: dict[int, int]
) -> ReasonsToDiscuss:
    """Find each reason to discuss. None applies where no score could change the outcome."""
    counts = reviews.submission_counts
    most_have_one = np.count_nonzero(estimates.ranked & (counts == 1)) > estimates.ranked.sum() / 2
    mean, of = estimates.by_method["mean"], reviews.submission
    by_mean, split = cut.side_by(mean), cut.at_stake & is_split(reviews)
    same_mean = (by_mean == ON) & (estimates.ranked_by == "mean")
    mean_without = without_each(reviews, mean, reviews.unit, np.ones(len(of)))
    changes_side = side_of(mean_without, cut.to_beat(mean)[of]) != cut.side[of]
    return ReasonsToDiscuss(
        tied=cut.side == ON,
        one_review=cut.at_stake & (counts == 1) & (not most_have_one),
        split=split & (by_mean != cut.side) & ~same_mean,
        same_mean=same_mean,
        pivotal=np.isin(np.arange(len(counts)), list(pivotal)),
        extreme=split & (reviews.sum_by_submission(changes_side) > 0),
    )


def _unsure(line: PoolLine, to_discuss: ReasonsToDiscuss, settings: Settings) -> Bools:
    accept = (line.side == ABOVE) & ((line.chance > settings.accept_above) | (line.chance == 1))
    reject = (line.side == BELOW) & ((line.chance < settings.reject_below) | (line.chance == 0))
    contending = ~np.isnan(line.side)
    return contending & (~(accept | reject) | to_discuss.any & line.at_stake)


def _with_rival(line: PoolLine, unsure: Bools, rank: Floats) -> Bools:
    """Add the nearest across the cut, if all that are in doubt are on one side of it."""
    sides = set(line.side[unsure].tolist())
    if sides not in ({ABOVE}, {BELOW}):
        return unsure
    other_side = -sides.pop()
    rivals = (line.side == other_side) & line.at_stake
    nearness = rank * other_side
    return unsure | rivals & (nearness == nearness[rivals].max(initial=-np.inf))


def _shortlist(
    cut: Cut, in_doubt: list[Bools], to_discuss: ReasonsToDiscuss, most: int, names: tuple[str, ...]
) -> Bools:
    """Shorten the agenda to pressing cases and then the riskiest, each with a rival."""
    priority = cut.risk + to_discuss.pressing + to_discuss.mandatory
    queues = [by_falling(priority, np.flatnonzero(each), names) for each in in_doubt]
    rival = [
        {side: next((n for n in queue if line.side[n] != side), None) for side in (ABOVE, BELOW)}
        for line, queue in zip(cut.lines, queues, strict=True)
    ]
    # A rival that another track accepts anyway takes up no time.
    is_item = cut.best_of(_outcomes(cut, in_doubt)) == ON
    mandatory, chosen = to_discuss.mandatory, set[int]()
    for index in by_falling(priority, np.flatnonzero(is_item), names):
        best_pool, side = cut.best_pool[index], cut.side[index]
        if not in_doubt[best_pool][index]:
            continue
        pair = (index, rival[best_pool].get(side))
        added = {n for n in pair if n is not None and is_item[n]} - chosen
        if mandatory[index] or len(chosen) + len(added) <= most:
            chosen |= added
        elif side == ABOVE and len(chosen) < most:  # with no time for a rival, it has its own slot
            chosen.add(index)
    return np.isin(np.arange(len(names)), list(chosen)) | ~is_item


def proposals(cut: Cut, settlement: Settlement) -> list[str | None]:
    """Word each decision for the chair, telling the three kinds of "discuss" apart."""
    leans = cut.risk <= 1 - LEANING
    cases = {
        "accept": settlement.outcome == ABOVE,
        "reject": settlement.outcome == BELOW,
        "lean accept": leans & (cut.side == ABOVE),
        "lean reject": leans & (cut.side == BELOW),
        "toss-up": settlement.discussed,
    }
    return first_that_holds(cases)


def first_that_holds(cases: dict[str, Bools]) -> list[str | None]:
    """Give each submission the word of the first case that it falls under."""
    words: list[str | None] = [*cases, None]
    numbers = np.select(list(cases.values()), list(range(len(cases))), len(cases))
    return [words[number] for number in numbers.tolist()]
