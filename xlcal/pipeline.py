"""Reviews and settings in, a result out. Excel and the command both come through here."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from xlcal.decisions.advice import linking_reviews, next_reviews, without_each
from xlcal.decisions.estimates import Estimates, estimates_of
from xlcal.decisions.finals import (
    Finals,
    Meanings,
    about_finals,
    decided_by,
    final_words,
    with_system_words,
)
from xlcal.decisions.meeting import prepare_meeting, with_special_prizes
from xlcal.decisions.minimum import shortfalls, standards_of
from xlcal.decisions.prizes import SpecialPrize, special_prizes, with_typed_prizes
from xlcal.decisions.reasons import counted_as
from xlcal.diagnostics.verdict import verdict
from xlcal.diagnostics.weaknesses import weaknesses
from xlcal.methods.combined.fit import CombinedFit, fit_combined
from xlcal.methods.overlap import linked_groups
from xlcal.methods.qp.fit import QpFit, fit_qp
from xlcal.methods.rate import RateFit, fit_rate
from xlcal.notices import InputError, Notice, note
from xlcal.panel import Criterion
from xlcal.ranks import by_falling
from xlcal.reading.receipt import Reading
from xlcal.result_parts.anonymous import (
    anonymous_finals,
    anonymous_reading,
    anonymous_settings,
    holds_only_safe_options,
)
from xlcal.result_parts.members_copy import barred_from, members_copy
from xlcal.result_parts.records import (
    cut_records,
    doubt_record,
    pivotal_record,
    reviewer_records,
    submission_records,
)
from xlcal.results import LinkingReview, NextReview, Result
from xlcal.reviews import Bools, Floats, Reviews, ratio
from xlcal.scale import Scale
from xlcal.settings import Settings

T = TypeVar("T")


class Fits:
    """Each method's fit of one set of reviews, made when it is first asked for."""

    def __init__(self, reviews: Reviews) -> None:
        self.reviews = reviews
        self._made: dict[Hashable, Any] = {}

    def rate(self, settings: Settings) -> RateFit:
        key = settings.beta, settings.theta, settings.sigma, settings.rounds, settings.stretch
        return self._once(key, lambda: fit_rate(self.reviews, settings))

    def qp(self, mode: str) -> QpFit:
        return self._once(mode, lambda: fit_qp(self.reviews, mode))

    def combined(self, piles: str = "auto") -> CombinedFit:
        return self._once(("combined", piles), lambda: fit_combined(self.reviews, piles))

    def _once(self, key: Hashable, fit: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = fit()
        return self._made[key]


def analyse(
    reading: Reading,
    settings: Settings,
    fits: Fits | None = None,
    finals: Finals | None = None,
    meanings: Meanings | None = None,
) -> Result:
    """`finals` holds the chair's decisions by id. An id that the panel lacks is passed over."""
    finals, meanings = finals or {}, with_system_words(reading.panel, meanings or {})
    if not settings.anonymous:
        return _result(reading, settings, fits or Fits(reading.reviews), finals, meanings)
    barred = None if settings.copy_for is None else barred_from(reading, settings.copy_for)
    safe = anonymous_reading(reading)
    safe_settings = anonymous_settings(settings, reading.panel, safe.panel)
    plain = anonymous_finals(reading, finals, meanings, settings, safe_settings)
    result = _result(safe, safe_settings, Fits(safe.reviews), plain, {"other": "other"})
    result = replace(result, lacks_options=not holds_only_safe_options(settings))
    return result if barred is None else members_copy(result, barred)


def _result(
    reading: Reading, settings: Settings, fits: Fits, finals: Finals, meanings: Meanings
) -> Result:
    panel, reviews, ids = reading.panel, reading.reviews, reading.reviews.submissions
    short = shortfalls(reviews, standards_of(panel, settings.minimum))
    qp, rate = fits.qp(settings.qp_mode), fits.rate(settings)
    combined, groups = fits.combined(settings.piles), linked_groups(reviews)
    judged = verdict(reviews, combined)
    scores = {name: _score_by(name, fits, settings) for name in ("combined", "qp", "rate", "mean")}

    words = final_words(panel, finals)
    decided = decided_by(words, meanings)
    if settings.prizes:
        decided = with_typed_prizes(decided, words, settings.prizes)
    estimates = estimates_of(
        scores, combined, settings.method, judged.calibration_helps, decided.withdrawn
    )
    without = _without_each_review(fits, estimates, settings)
    accepted = set(compress(ids, decided.accepted))
    awarded = {n: x.awarded for n, x in finals.items() if x.awarded is not None and n in accepted}
    funded = replace(panel, costs={**panel.costs, **awarded})
    meeting = prepare_meeting(funded, estimates, without, combined, decided, short, settings)
    prizes: tuple[SpecialPrize, ...] = ()
    if settings.prizes:
        by_criterion = partial(_criterion_estimates, reviews, settings, decided.withdrawn)
        prizes = (
            *special_prizes(panel, settings.prizes, estimates, by_criterion, meeting.decided),
        )
        meeting = with_special_prizes(meeting, prizes, ids)
    pivotal = meeting.settlement.pivotal_reviews
    advised = next_reviews(estimates, meeting.cut, combined.review_sd, ids)
    # An anonymous panel holds no conflicts, so it cannot tell who may be asked.
    links = [] if settings.anonymous else linking_reviews(panel, groups, decided.withdrawn)

    notices = [
        *reading.notices,
        *meeting.notices,
        *about_finals(panel, finals, meanings),
        *weaknesses(reviews, groups, combined, rate, settings),
        *([_qp_note(qp)] if settings.method == "qp" or settings.qp_mode != "auto" else []),
    ]
    order = by_falling(-estimates.rank, np.arange(len(ids)), ids)
    return Result(
        submissions=submission_records(
            panel, scores, combined, estimates, meeting, finals, meanings, order
        ),
        reviewers=reviewer_records(reading, combined, rate, qp),
        verdict=judged,
        notices=tuple(sorted(notices, key=lambda notice: notice.level != "warning")),
        cuts=cut_records(meeting, order, ids),
        agenda=tuple(ids[index] for index in meeting.agenda),
        pivotal_reviews=tuple(pivotal_record(reviews, pivotal[n]) for n in order if n in pivotal),
        next_reviews=tuple(NextReview(ids[index], chance) for index, chance in advised.items()),
        linking_reviews=tuple(LinkingReview(*link) for link in links),
        qp_mode=qp.mode,
        settings=settings,
        reading=reading,
        ranked_by=estimates.ranked_by,
        finals=finals,
        meanings=meanings,
        qp_note=_qp_note(qp),
        doubt=doubt_record(meeting),
        special_prizes=prizes,
        counted_as=(counted_as(reviews, combined), combined.weight)
        if estimates.ranked_by == "combined"
        else None,
    )


def _score_by(method: str, fits: Fits, settings: Settings) -> Floats:
    if method == "combined":
        return fits.combined(settings.piles).score.value
    if method == "mean":
        return fits.reviews.mean_by_submission(fits.reviews.unit)
    return (fits.qp(settings.qp_mode) if method == "qp" else fits.rate(settings)).score


def _criterion_estimates(
    reviews: Reviews, settings: Settings, withdrawn: Bools, criterion: Criterion
) -> Estimates:
    """Rank by one criterion alone, allowing for the reviewers as the whole ranking does."""
    given = ~np.isnan(criterion.score)
    if not given.any():
        raise InputError("Nobody has scored {name!r} yet.", code="no_scores", name=criterion.name)
    scores = criterion.score[given]
    ends = [float(scores.min()), float(scores.max())][:: -1 if reviews.scale.span < 0 else 1]
    names = reviews.reviewers, reviews.submissions
    fits = Fits(
        Reviews(
            *names,
            reviews.reviewer[given],
            reviews.submission[given],
            scores,
            Scale(ends[0], ends[1]),
        )
    )
    methods = {"combined", "mean", settings.method} - {"auto"}
    fit, by_method = (
        fits.combined(settings.piles),
        {m: _score_by(m, fits, settings) for m in methods},
    )
    helps = verdict(fits.reviews, fit).calibration_helps
    return estimates_of(by_method, fit, settings.method, helps, withdrawn)


def _qp_note(qp: QpFit) -> Notice:
    return note(
        "The quadratic program ran in {mode} mode. {reason}",
        code="qp_mode",
        mode=qp.mode,
        reason=qp.reason,
    )


def _without_each_review(fits: Fits, estimates: Estimates, settings: Settings) -> Floats:
    """For each review, the score that ranks its submission, had that review not been written."""
    reviews, scores = fits.reviews, estimates.score
    if estimates.ranked_by == "combined":
        return fits.combined(settings.piles).score_without
    values, weights = reviews.unit, np.ones(len(reviews.unit))
    if estimates.ranked_by == "rate":
        weights = fits.rate(settings).weight[reviews.reviewer]
    elif estimates.ranked_by == "qp":
        qp = fits.qp(settings.qp_mode)
        calibrated = ratio(values - qp.offset[reviews.reviewer], qp.slope[reviews.reviewer])
        values = np.where(np.isnan(calibrated), scores[reviews.submission], calibrated)
    return without_each(reviews, scores, values, weights)
