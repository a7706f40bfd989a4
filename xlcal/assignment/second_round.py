"""More reviews where they count: a first for the unreviewed, links, and then open decisions."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import ndtri, owens_t

from xlcal.assignment.dealing import Needs, deal, shuffled
from xlcal.assignment.event import Event, Round
from xlcal.messages import Option
from xlcal.methods.combined.fit import fit_combined
from xlcal.methods.overlap import linked_groups
from xlcal.notices import InputError, Notice, note, warning
from xlcal.panel import Panel
from xlcal.reading.stored.score_sheets.handout import Pair
from xlcal.results import Result
from xlcal.reviews import Floats, Ints, Reviews

# So small that it only orders the submissions whose decision is not in doubt, or that have none.
_WEIGHT_OF_PRECISION = 1e-6
_LEAST_CHANCE = 1e-12  # a chance of 0 or 1 would be infinitely far from the cut
_MOST_SHARES = 10  # no submission gets more than this many equal shares of the extra reviews


def second_round(event: Event, result: Result, extra: int, seed: int) -> Round:
    rng = np.random.default_rng(seed)
    reviews = result.reading.reviews
    earlier = _given_so_far(result.reading.panel)
    needs = _open_places(event, result, earlier, extra)
    wishes = _wishes(result, needs, extra, rng)
    unreviewed = int(np.count_nonzero(needs.wanted[reviews.submission_counts == 0]))
    links = _links(reviews, needs, wishes, extra - unreviewed, rng)

    needs = needs.after(links)
    for submission in needs.split(links)[0]:  # a link is also that submission's next review
        wishes = np.delete(wishes, np.argmax(wishes == submission))
    needs = _granted(needs, wishes, extra - len(links), rng)
    pairs = np.append(links, shuffled(needs, deal(needs, rng), rng))
    if not len(pairs):
        raise InputError(
            "Nobody is left to ask: every undecided {noun} has been given to all who have no "
            "conflict with it and are within their most reviews.",
            code="nobody_to_ask",
            noun=event.noun,
        )
    notices = list(_notices(event, result, extra, len(pairs), len(links)))
    return Round(event, event.piles(needs, pairs, rng), seed, notices, earlier)


def _given_so_far(panel: Panel) -> frozenset[Pair]:
    reviews = panel.reviews
    scored = zip(reviews.reviewer.tolist(), reviews.submission.tolist(), strict=True)
    return panel.unscored | {(reviews.reviewers[r], reviews.submissions[s]) for r, s in scored}


def _open_places(event: Event, result: Result, earlier: frozenset[Pair], extra: int) -> Needs:
    """Each undecided submission wants all the reviews that it could get."""
    reviews, given = result.reading.reviews, event.numbered(earlier)
    reviewers = len(event.reviewers)
    held = np.bincount([pair % reviewers for pair in given], minlength=reviewers)
    # Whoever has not scored anything yet is not given more.
    room = np.maximum(event.limits() - held, 0) * (reviews.reviewer_counts > 0)
    barred = given | event.numbered(event.all_conflicts)
    needs = Needs(np.zeros(len(event.submissions), np.intp), held, room, barred)
    decided = {each.id for each in result.submissions if result.meaning_of(each)}
    is_open = np.array([name not in decided for name in reviews.submissions])
    return replace(needs, wanted=np.minimum(needs.free_reviewers(), extra) * is_open)


def _wishes(result: Result, needs: Needs, extra: int, rng: np.random.Generator) -> Ints:
    """For each review that could be asked for, its submission: the most useful first."""
    reviews = result.reading.reviews
    fit = fit_combined(reviews, result.settings.piles)
    spread_of_field = math.sqrt(np.nanvar(fit.quality) + np.nanmean(fit.quality_sd**2))
    sd = np.nan_to_num(fit.quality_sd, nan=spread_of_field)
    share = math.ceil(extra / (np.count_nonzero(needs.wanted) or 1))
    more = np.arange(min(needs.wanted.max(), _MOST_SHARES * share) + 1)
    information = np.outer((sd / fit.review_sd) ** 2, more)  # as a multiple of what is known

    loss = _WEIGHT_OF_PRECISION * (sd[:, None] / spread_of_field) ** 2 / (1 + information)
    for chance in _chances(result):
        loss += chance_of_wrong_decision(chance[:, None], information)
    gain = np.minimum.accumulate(-np.diff(loss), axis=1)  # a second review cannot come first
    gain[reviews.submission_counts == 0, :1] = np.inf
    submission, nth = np.nonzero(more[1:] <= needs.wanted[:, None])
    return submission[np.lexsort((rng.random(len(nth)), nth, -gain[submission, nth]))]


def _chances(result: Result) -> Iterator[Floats]:
    """Each submission's chance of making the cut, and with prizes also of winning."""
    reviews = result.reading.reviews
    by_id = {submission.id: submission for submission in result.submissions}
    submissions = [by_id[name] for name in reviews.submissions]
    if result.cuts:
        chance = np.array([submission.p_accept or 0.0 for submission in submissions])
        yield np.where(reviews.submission_counts > 0, chance, chance.mean())
    if result.settings.prizes:
        yield np.array([submission.p_first or 0.0 for submission in submissions])


def chance_of_wrong_decision(chance: Floats, information: Floats) -> Floats:
    """That the truth and the estimate after more reviews lie on different sides of the cut.

    The two are jointly normal, and for such a pair this comes to twice Owen's T.
    """
    distance = np.abs(
        ndtri(np.clip(chance, _LEAST_CHANCE, 1 - _LEAST_CHANCE))
    )  # from the cut, in sds
    with np.errstate(divide="ignore"):
        return 2 * owens_t(distance, information**-0.5)


def _links(
    reviews: Reviews, needs: Needs, wishes: Ints, most: int, rng: np.random.Generator
) -> Ints:
    """Pairs that join separate groups, through the submissions that most need a review anyway."""
    groups = linked_groups(reviews)
    of_reviewer, of_submission = groups.of_reviewer.copy(), groups.of_submission.copy()
    links = np.empty(0, np.intp)
    for submission in wishes[of_submission[wishes] >= 0]:
        if len(links) >= min(most, groups.count - 1):
            break
        loads, own = needs.loads(links), of_submission[submission]
        outsiders = rng.permutation(np.flatnonzero((of_reviewer != own) & (loads < needs.room)))
        free = outsiders[needs.allows(submission * needs.reviewers + outsiders)]
        if len(free):
            reviewer = free[np.argmin((needs.held + loads)[free])]
            links = np.append(links, submission * needs.reviewers + reviewer)
            of_submission[of_submission == own] = of_reviewer[reviewer]
            of_reviewer[of_reviewer == own] = of_reviewer[reviewer]
    return links


def _granted(needs: Needs, wishes: Ints, most: int, rng: np.random.Generator) -> Needs:
    """The wishes in their order, passing over any for which the earlier ones leave nobody."""

    def asking_for(count: int) -> Needs:
        return replace(needs, wanted=np.bincount(wishes[:count], minlength=len(needs.wanted)))

    def falls_short(count: int) -> bool:
        asked = asking_for(count)
        return bool(asked.unmet(deal(asked, rng)).any())

    most = min(most, int(needs.room.sum()))
    while falls_short(most):
        refused = bisect_left(range(most), True, key=falls_short) - 1
        is_later = np.arange(len(wishes)) >= refused
        wishes = wishes[~(is_later & (wishes == wishes[refused]))]
    return asking_for(most)


def _notices(event: Event, result: Result, extra: int, dealt: int, links: int) -> Iterator[Notice]:
    reviews = result.reading.reviews
    if dealt < extra:
        yield warning(
            "Only {dealt} of the {extra:review} could be dealt. Everyone else has been given "
            "those {noun}s already, has a conflict, or has reached their most reviews.",
            code="fewer_reviews",
            dealt=dealt,
            extra=extra,
            noun=event.noun,
        )
    if apart := linked_groups(reviews).count - 1 - links:
        yield warning(
            "These reviews may leave as many as {groups} separate groups of reviewers.",
            code="separate_groups",
            groups=apart + 1,
        )
    if links:
        yield note("Separate groups are linked by {links:review}.", code="links", links=links)
    if not result.cuts:
        yield note(
            "The result has no cut, so the reviews go where the scores are least sure. To aim "
            "them at a decision, first update it with {cuts}.",
            code="no_cut",
            cuts=Option("accept"),
        )
    if silent := [reviews.reviewers[n] for n in np.flatnonzero(reviews.reviewer_counts == 0)]:
        yield note("Not asked, having scored nothing yet: {names}.", code="not_asked", names=silent)
