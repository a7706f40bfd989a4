"""Does calibration help on these reviews? Judged on reviews held out, one at a time."""

from dataclasses import dataclass

import numpy as np

from xlcal.methods.combined import constants
from xlcal.methods.combined.fit import CombinedFit
from xlcal.methods.combined.intervals import Z_90
from xlcal.reviews import TOLERANCE, Bools, Floats, Reviews

_SHRINKAGES = (0, *np.geomspace(0.03, 100, 24))  # in imaginary reviews of average score


@dataclass(frozen=True)
class Verdict:
    calibration_helps: bool
    text: str


def verdict(reviews: Reviews, fit: CombinedFit) -> Verdict:
    shared = reviews.submission_counts[reviews.submission] > 1
    if obstacle := _obstacle(reviews, int(shared.sum())):
        return Verdict(False, obstacle)
    found = _whether_calibration_helps(reviews, fit, shared)
    levelled = reviews.unit - fit.leniency.value[reviews.reviewer]
    if _has_clear_signal(levelled, fit, shared):
        return found
    before, after = (_agreement(reviews, scores, shared) for scores in (reviews.unit, levelled))
    if found.calibration_helps and after < before:
        return Verdict(
            False,
            "Calibration would take some of what these reviewers agree on for leniency, and leave "
            "only a weak signal. Their piles may really differ, so the plain mean is safer.",
        )
    weak = "The signal in these scores is weak, so the order is unsure: go by the likely ranks."
    return Verdict(found.calibration_helps, f"{weak} {found.text}")


def _whether_calibration_helps(reviews: Reviews, fit: CombinedFit, shared: Bools) -> Verdict:
    reason = _how_reviewers_differ(reviews, fit, shared)
    if not reason:
        return Verdict(
            False,
            "These reviewers show no clear differences in how they score, so the plain mean is as "
            "good. Calibration was not clearly better at predicting reviews that were held out.",
        )
    if _correction(reviews, fit) < constants.NOTABLE_CORRECTION:
        return Verdict(
            False,
            "These reviewers differ, but their differences fall on all comparable submissions "
            "almost alike, so the plain mean is as good.",
        )
    return Verdict(True, f"These reviewers differ enough for calibration to help. {reason}")


def _agreement(reviews: Reviews, scores: Floats, shared: Bools) -> float:
    """The share of the scores' variance that their submissions' other scores predict."""
    return _gain(_plain_error(reviews, scores, shared), scores[shared].var())


def _has_clear_signal(levelled: Floats, fit: CombinedFit, shared: Bools) -> bool:
    gain = _gain(np.mean((levelled - fit.score_without)[shared] ** 2), levelled[shared].var())
    return gain >= constants.FAINT_SIGNAL or (
        gain > constants.NOTABLE_GAIN and _evidence(gain, shared) > constants.CLEAR_SIGNAL
    )


def _how_reviewers_differ(reviews: Reviews, fit: CombinedFit, shared: Bools) -> str | None:
    """The stronger of two kinds of evidence, in words, if together they are clear.

    Held-out reviews show leniency well, but hardly a careless reviewer, whom nothing predicts.
    """
    error = np.mean((reviews.unit - fit.held_out)[shared] ** 2)
    # Knowing the piles changes no rank, so the plain mean is allowed to know them too.
    within_piles = reviews.unit - fit.pile_strength[reviews.submission]
    gain = _gain(error, _plain_error(reviews, within_piles, shared))
    of_prediction = _evidence(gain, shared)
    of_reliability = constants.RELIABILITY_WEIGHT * fit.unequal_reliability
    if of_prediction + of_reliability < constants.CLEAR_EVIDENCE:
        return None
    if gain > constants.NOTABLE_GAIN and of_prediction >= of_reliability:
        return (
            f"It predicted reviews that were held out with {1 - (1 - gain) ** 0.5:.0%} less error "
            "than the plain mean did."
        )
    if of_reliability > 0:
        return "Some agree with their colleagues much less than others do, and count for less."
    return None


def _obstacle(reviews: Reviews, shared: int) -> str | None:
    """Why nothing can be judged, if that is so."""
    if len(reviews.score) > 1 and np.ptp(reviews.unit) < TOLERANCE:
        return "All the scores are equal, so they carry no signal and every submission ties."
    if shared == 0:
        cause = "No submission has two reviews, so reviewers cannot be compared"
    elif reviews.reviewer_counts.max() == 1:
        cause = "Nobody reviewed twice, so reviewers' habits cannot be learnt"
    elif shared < constants.FEWEST_TO_JUDGE or np.count_nonzero(reviews.submission_counts) < 3:
        cause = "There are too few reviews to tell whether calibration helps"
    else:
        return None
    return f"{cause}. As far as these scores can show, the plain mean is as good."


def _gain(error: float | np.floating, rival: float | np.floating) -> float:
    """The share of the rival's squared error that is saved."""
    return float(1 - error / rival) if rival > TOLERANCE else 0.0


def _evidence(gain: float, shared: Bools) -> float:
    """The log likelihood ratio that a gain amounts to, with normal errors."""
    return float(-shared.sum() / 2 * np.log(max(1 - gain, TOLERANCE)))


def _plain_error(reviews: Reviews, scores: Floats, shared: Bools) -> float:
    """The squared error of predicting each review by the mean of its submission's other reviews.

    That mean is pulled toward the middle, by whatever amount suits it best. Otherwise the model
    would win merely by being cautious.
    """
    centred = scores - np.nanmean(reviews.mean_by_submission(scores))
    others = (reviews.submission_counts[reviews.submission] - 1)[shared]
    total = (reviews.sum_by_submission(centred)[reviews.submission] - centred)[shared]
    centred = centred[shared]
    return min(float(np.mean((centred - total / (others + pull)) ** 2)) for pull in _SHRINKAGES)


def _correction(reviews: Reviews, fit: CombinedFit) -> float:
    """The share of the plain mean's error that the model expects to remove from the scores."""
    reviewed = reviews.submission_counts > 0
    score, mean = fit.score.value[reviewed], reviews.mean_by_submission(reviews.unit)[reviewed]
    moved = score.var() - np.cov(score, mean, bias=True)[0, 1] ** 2 / max(mean.var(), TOLERANCE)
    left = np.mean(((fit.score.high - fit.score.low)[reviewed] / (2 * Z_90)) ** 2)
    return _gain(left, left + moved)
