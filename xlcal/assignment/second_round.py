"""More reviews where they count: a first for the unreviewed, links, and then open decisions."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import ndtri, owens_t

from xlcal.assignment.catch_up import check_shortfall, deal_owed, owed_reviews
from xlcal.assignment.dealing import Needs, deal, feasible_needs, shuffle_pairs
from xlcal.assignment.event import Event, Round
from xlcal.messages import Fix, Message, Option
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


def second_round(
    event: Event, result: Result, extra: int, seed: int, per_submission: int | None = None
) -> Round:
    """Deal what dropouts left and what late entries need, and then `extra` reviews more."""
    rng, panel = np.random.default_rng(seed), result.reading.panel
    earlier = _dealt_so_far(panel)
    names = [submission.name for submission in event.submissions]
    decided = {each.id for each in result.submissions if result.meaning_of(each)}
    is_open = np.array([name not in decided for name in names])
    has_scored = np.minimum(panel.reviews.reviewer_counts, 1)

    owed = owed_reviews(event, earlier, panel.unscored, per_submission)
    needs = _needs(event, earlier, np.array([owed[name] for name in names]) * is_open)
    coming = Counter(name for who, name in earlier if who not in event.dropouts)
    pairs = deal_owed(needs, np.array([coming[name] for name in names]), has_scored, rng)
    needs = needs.after(pairs)
    notices = check_shortfall(event, owed, needs.wanted)
    if extra:
        is_open[len(panel.reviews.submissions) :] = False  # nothing is known of a late entry yet
        needs = replace(needs, capacity=needs.capacity * has_scored)
        needs = replace(needs, wanted=np.minimum(needs.free_reviewers(), extra) * is_open)
        _check_extra(event, needs, extra)
        more, links = _extra_reviews(result, needs, extra, rng)
        notices += _notices(event, result, extra, len(more), links)
        pairs = np.append(pairs, more)
    if not len(pairs):
        raise InputError(
            "There is nothing to deal: {names} left no undecided {noun} unscored that someone else "
            "could take. Nothing was written.",
            code="nobody_to_ask",
            names=event.dropouts,
            noun=event.noun,
        )
    new_conflicts = event.all_conflicts - panel.conflicts
    return Round(event, event.piles(needs, pairs, rng), seed, notices, earlier, new_conflicts)


def _dealt_so_far(panel: Panel) -> frozenset[Pair]:
    reviews = panel.reviews
    scored = zip(reviews.reviewer.tolist(), reviews.submission.tolist(), strict=True)
    return panel.unscored | {(reviews.reviewers[r], reviews.submissions[s]) for r, s in scored}


def _needs(event: Event, earlier: frozenset[Pair], wanted: Ints) -> Needs:
    given, reviewers = event.pair_numbers(earlier), len(event.reviewers)
    loads = np.bincount([pair % reviewers for pair in given], minlength=reviewers)
    # A later sheet tells its event by its reviewer's earlier pile, so they must have had one.
    capacity = np.maximum(event.limits() - loads, 0) * (loads > 0)
    return Needs(wanted, loads, capacity, given | event.pair_numbers(event.all_conflicts))


def _check_extra(event: Event, needs: Needs, extra: int) -> None:
    """Refuse more reviews than the reviewers are free to do, before any is weighed or dealt."""
    barred = np.fromiter(needs.barred, np.intp)
    closed = needs.loads(barred[needs.wanted[needs.split(barred)[0]] > 0])
    most = int(np.minimum(np.count_nonzero(needs.wanted) - closed, needs.capacity).sum())
    if extra > most:
        raise InputError(
            "{option} asks for {extra:review}, but at most {most} can be dealt: {cause}. {fix:^}."
            if most
            else "Nobody is left to ask: {cause}.",
            code="too_many_reviews" if most else "nobody_to_ask",
            option=Option("extra"),
            extra=extra,
            most=most,
            cause=Message(
                "nobody gets a {noun} twice, a decided one, a conflict, or more than their most "
                "reviews",
                noun=event.noun,
            ),
            fix=Fix("extra", str(most)),
        )


def _extra_reviews(
    result: Result, needs: Needs, extra: int, rng: np.random.Generator
) -> tuple[Ints, int]:
    """Choose the most useful pairs, and count those among them that link separate groups."""
    reviews = result.reading.reviews
    wanted = needs.wanted[: len(reviews.submissions)]
    wishes = _by_usefulness(result, wanted, extra, rng)
    unreviewed = int(np.count_nonzero(wanted[reviews.submission_counts == 0]))
    links = _linking_pairs(reviews, needs, wishes, extra - unreviewed, rng)

    needs = needs.after(links)
    for submission in needs.split(links)[0]:  # a link is also that submission's next review
        wishes = np.delete(wishes, np.argmax(wishes == submission))
    needs = feasible_needs(needs, wishes, extra - len(links), rng)
    return np.append(links, shuffle_pairs(needs, deal(needs, rng), rng)), len(links)


def _by_usefulness(result: Result, wanted: Ints, extra: int, rng: np.random.Generator) -> Ints:
    """List the submission of each review that could be asked for, the most useful first."""
    reviews = result.reading.reviews
    fit = fit_combined(reviews, result.settings.piles)
    spread_of_field = math.sqrt(np.nanvar(fit.quality) + np.nanmean(fit.quality_sd**2))
    sd = np.nan_to_num(fit.quality_sd, nan=spread_of_field)
    share = math.ceil(extra / np.count_nonzero(wanted))
    more = np.arange(min(wanted.max(), _MOST_SHARES * share) + 1)
    information = np.outer((sd / fit.review_sd) ** 2, more)  # as a multiple of what is known

    loss = _WEIGHT_OF_PRECISION * (sd[:, None] / spread_of_field) ** 2 / (1 + information)
    for chance in _chances(result):
        loss += chance_of_wrong_decision(chance[:, None], information)
    gain = np.minimum.accumulate(-np.diff(loss), axis=1)  # a second review cannot come first
    gain[reviews.submission_counts == 0, :1] = np.inf
    submission, nth = np.nonzero(more[1:] <= wanted[:, None])
    return submission[np.lexsort((rng.random(len(nth)), nth, -gain[submission, nth]))]


def _chances(result: Result) -> Iterator[Floats]:
    """Give each submission's chance of making the cut, and with prizes also of winning."""
    reviews = result.reading.reviews
    by_id = {submission.id: submission for submission in result.submissions}
    submissions = [by_id[name] for name in reviews.submissions]
    if result.cuts:
        chance = np.array([submission.p_accept or 0.0 for submission in submissions])
        yield np.where(reviews.submission_counts > 0, chance, chance.mean())
    if result.settings.prizes:
        yield np.array([submission.p_first or 0.0 for submission in submissions])


def chance_of_wrong_decision(chance: Floats, information: Floats) -> Floats:
    """Give the chance that the truth and a later estimate lie on different sides of the cut.

    The two are jointly normal, and for such a pair this comes to twice Owen's T.
    """
    sds_from_cut = np.abs(ndtri(np.clip(chance, _LEAST_CHANCE, 1 - _LEAST_CHANCE)))
    with np.errstate(divide="ignore"):
        return 2 * owens_t(sds_from_cut, information**-0.5)


def _linking_pairs(
    reviews: Reviews, needs: Needs, wishes: Ints, most: int, rng: np.random.Generator
) -> Ints:
    """Choose pairs that join separate groups, on submissions that need a review anyway."""
    groups = linked_groups(reviews)
    of_reviewer, of_submission = groups.of_reviewer.copy(), groups.of_submission.copy()
    links = np.empty(0, np.intp)
    for submission in wishes[of_submission[wishes] >= 0]:
        if len(links) >= min(most, groups.count - 1):
            break
        loads, own = needs.loads(links), of_submission[submission]
        outsiders = rng.permutation(np.flatnonzero((of_reviewer != own) & (loads < needs.capacity)))
        free = outsiders[needs.allows(submission * needs.reviewers + outsiders)]
        if len(free):
            reviewer = free[np.argmin((needs.earlier_loads + loads)[free])]
            links = np.append(links, submission * needs.reviewers + reviewer)
            of_submission[of_submission == own] = of_reviewer[reviewer]
            of_reviewer[of_reviewer == own] = of_reviewer[reviewer]
    return links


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
    idle = (reviews.reviewers[n] for n in np.flatnonzero(reviews.reviewer_counts == 0))
    if silent := [name for name in idle if name not in event.dropouts]:
        yield note("Not asked, having scored nothing yet: {names}.", code="not_asked", names=silent)
