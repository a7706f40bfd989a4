"""Reviews and settings in, a result out. Excel and the command both come through here."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from xlcal.decisions.advice import linking_reviews, next_reviews, without_each
from xlcal.decisions.estimates import Estimates, estimates_of
from xlcal.decisions.finals import (
    FinalDecision,
    Finals,
    Meanings,
    about_finals,
    decided_by,
    final_words,
    meaning,
    with_system_words,
)
from xlcal.decisions.meeting import prepare_meeting
from xlcal.decisions.prizes import best_in_track
from xlcal.diagnostics.verdict import verdict
from xlcal.diagnostics.weaknesses import weaknesses
from xlcal.methods.combined.fit import CombinedFit, fit_combined
from xlcal.methods.overlap import linked_groups
from xlcal.methods.qp.fit import QpFit, fit_qp
from xlcal.methods.rate import RateFit, fit_rate
from xlcal.notices import Notice, note
from xlcal.ranks import by_falling
from xlcal.reading.anonymise import anonymous_reading, anonymous_settings, holds_only_safe_options
from xlcal.reading.receipt import Reading
from xlcal.result_parts import (
    cut_records,
    doubt_record,
    pivotal_record,
    reviewer_records,
    submission_records,
)
from xlcal.results import LinkingReview, NextReview, Result
from xlcal.reviews import Floats, Reviews, ratio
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
    can_be_read_again = holds_only_safe_options(settings)
    if settings.anonymous:
        finals, meanings = _in_plain_words(reading, finals, meanings), {"other": "other"}
        reading, settings, fits = anonymous_reading(reading), anonymous_settings(settings), None
    panel, reviews, ids = reading.panel, reading.reviews, reading.reviews.submissions
    fits = fits or Fits(reviews)
    qp, rate = fits.qp(settings.qp_mode), fits.rate(settings)
    combined, groups = fits.combined(settings.piles), linked_groups(reviews)
    judged = verdict(reviews, combined)
    scores = {
        "combined": combined.score.value,
        "qp": qp.score,
        "rate": rate.score,
        "mean": reviews.mean_by_submission(reviews.unit),
    }

    decided = decided_by(final_words(panel, finals), meanings)
    estimates = estimates_of(
        scores, combined, settings.method, judged.calibration_helps, decided.withdrawn
    )
    without = _without_each_review(fits, estimates, settings)
    meeting = prepare_meeting(panel, estimates, without, combined, decided, settings)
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
        cuts=cut_records(meeting, decided, order, ids),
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
        lacks_options=settings.anonymous and not can_be_read_again,
        qp_note=_qp_note(qp),
        doubt=doubt_record(meeting),
        best_in_track=best_in_track(panel, estimates, decided) if settings.prizes else {},
    )


def _in_plain_words(reading: Reading, finals: Finals, meanings: Meanings) -> Finals:
    """A decision's own words may give a reason, or name a person."""
    words = zip(reading.reviews.submissions, final_words(reading.panel, finals), strict=True)
    return {name: FinalDecision(meaning(word, meanings) or "open") for name, word in words if word}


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
