"""Why a submission stands where it does: only what its rank, scores and chance do not show."""

import numpy as np

from xlcal.decisions.cut import Cut
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.prizes import ordinal
from xlcal.decisions.settling import Settlement, first_that_holds
from xlcal.decisions.threshold import BELOW, ON
from xlcal.methods.combined.fit import CombinedFit
from xlcal.panel import Panel
from xlcal.ranks import last_places, moves, ranks
from xlcal.reviews import TOLERANCE, Bools, Floats, Reviews, ratio
from xlcal.scale import Scale

LONGEST_NAME = 30  # of a status
NOTABLE = 0.02  # an effect on a score, as a share of the scale

# Each cause, as it is said of one that falls and of one that rises.
_LENIENCY = (
    "its reviewers are about {points} kinder than most",
    "its reviewers are about {points} harsher than most",
)
_WEIGHT = (
    "its best scores count for less, as those reviewers often disagree with the others",
    "its worst scores count for less, as those reviewers often disagree with the others",
)
_CAUTION = (
    "a good mean from few reviews may be partly luck",
    "a poor mean from few reviews may be partly bad luck",
)
_SPREAD = (
    "its reviewers give scores like these to weaker work than most reviewers do",
    "its reviewers give scores like these to stronger work than most reviewers do",
)
_NEIGHBOURS = (
    "others near it moved up once their reviewers were allowed for",
    "others near it moved down once their reviewers were allowed for",
)
_OTHER_METHODS = {
    "rate": "RATE gives more weight to reviewers who agree with their colleagues",
    "qp": "each reviewer's scores are rescaled to match their colleagues'",
}


def decimals(scale: Scale) -> int:
    """Give enough decimals to tell apart what the reviews can tell apart."""
    return 3 if 0 < abs(scale.span) < 2 else 2 if abs(scale.span) < 50 else 1


def percent(chance: float) -> str:
    """Write a chance, never rounded to 0% or 100%, since a model is not that sure."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def amount(value: float) -> str:
    """Write a sum of money, with its cents only if it has any."""
    return f"{round(value, 2) + 0:,.2f}".removesuffix(".00")


def reasons(
    panel: Panel,
    estimates: Estimates,
    fit: CombinedFit,
    cut: Cut,
    settlement: Settlement,
    displaced: Bools,
) -> list[str]:
    """Say what keeps each open, and why its mean alone would rank it elsewhere. Often nothing.

    Those that are `displaced` would be on the other side, but for the chair's final decisions.
    """
    reviews, mean = panel.reviews, estimates.by_method["mean"]
    first, last = ranks(mean), last_places(mean)
    move = moves(estimates.rank, first, last)
    field = " across tracks" if any(line.pool.track for line in cut.lines) else ""
    causes = {
        index: f"Its mean alone would rank it {'joint ' * bool(last[index] > first[index])}"
        f"{ordinal(int(first[index]))}{field}, but {cause}."
        for index, cause in _main_causes(reviews, estimates, fit, move).items()
    }
    tie_broken = (cut.side_by(mean) == ON) & (move == 0)
    caveats = _caveats(reviews, estimates, cut, settlement, displaced, tie_broken)
    return [
        f"Listed as {status[:LONGEST_NAME]}."
        if (status := panel.withdrawn.get(name, "withdrawn")) != "withdrawn"
        else f"{caveat or ''} {causes.get(index, '')}".strip()
        for index, (name, caveat) in enumerate(zip(reviews.submissions, caveats, strict=True))
    ]


def _caveats(
    reviews: Reviews,
    estimates: Estimates,
    cut: Cut,
    settlement: Settlement,
    displaced: Bools,
    tie_broken: Bools,
) -> list[str | None]:
    to_discuss, discussed = settlement.to_discuss, settlement.discussed
    is_too_dear = (cut.side == BELOW) & ~cut.at_stake & (cut.capacity.kind == "budget")
    has_top_scores = estimates.by_method["mean"] > 1 - TOLERANCE
    return first_that_holds(
        {
            "It has no review.": reviews.submission_counts == 0,
            "It asks for more than is available.": is_too_dear,
            "Final decisions on others have moved the cut past it.": displaced,
            "It ties with another across the cut.": to_discuss.tied,
            "One review is too few to settle it.": discussed & to_discuss.one_review,
            "Its reviewers disagree widely, and it matters whom you believe.": to_discuss.extreme,
            "It has the same mean as another at the cut. Only an estimate orders them.": tie_broken,
            "Without one of its reviews, it would cross the cut.": to_discuss.pivotal,
            "It is the nearest rival of one that is still open.": settlement.as_rival,
            "It has top marks, but others come close.": discussed & has_top_scores,
        }
    )


def _main_causes(
    reviews: Reviews, estimates: Estimates, fit: CombinedFit, move: Floats
) -> dict[int, str]:
    """Name, for each that has moved, the largest effect in the direction of its `move`."""
    moved = np.flatnonzero(np.abs(move) > 0).tolist()
    if not moved:
        return {}
    if estimates.ranked_by in _OTHER_METHODS:
        return dict.fromkeys(moved, _OTHER_METHODS[estimates.ranked_by])
    wordings, effects = zip(*_effects(reviews, fit), strict=True)
    helping = np.array([*(np.array(effects) * np.sign(move)), np.full(len(move), NOTABLE)])
    wordings = (*wordings, _NEIGHBOURS)  # if none of its own is notable
    main = np.nan_to_num(helping).round(9).argmax(axis=0).tolist()
    rose, points = (move > 0).tolist(), (np.abs(effects[0]) * abs(reviews.scale.span)).tolist()
    causes = {index: wordings[main[index]][rose[index]] for index in moved}
    return {
        index: cause.format(points=_roughly(points[index])) if cause in _LENIENCY else cause
        for index, cause in causes.items()
    }


def _effects(reviews: Reviews, fit: CombinedFit) -> list[tuple[tuple[str, str], Floats]]:
    """Split the step from mean to score into leniency, weights, caution and use of the scale."""
    counts = reviews.submission_counts
    leniency = fit.leniency.value[reviews.reviewer]
    levelled = reviews.unit - leniency
    weighed = reviews.sum_by_submission(fit.weight * levelled)
    # The model draws every score toward the average. What all have in common moves no rank.
    reviewed = counts > 0
    above_average = weighed - weighed[reviewed].mean()
    rest = fit.score.value - fit.score.value[reviewed].mean()
    x, y = above_average[reviewed], rest[reviewed]
    rest -= above_average * (x @ y) / max(x @ x, TOLERANCE)
    cautious = (counts < np.median(counts[reviewed])) & (rest * above_average < 0)
    return [
        (_LENIENCY, -reviews.mean_by_submission(leniency)),
        (_WEIGHT, weighed - reviews.mean_by_submission(levelled)),
        (_CAUTION, rest * cautious),
        (_SPREAD, rest * ~cautious),
    ]


def counted_as(reviews: Reviews, fit: CombinedFit) -> Floats:
    """Give what each review counts as: its submission's score is their mean, by `fit.weight`.

    Each is levelled for its reviewer's leniency. What the model then does to the submission as a
    whole, such as drawing it toward the average, is added to all its reviews alike.
    """
    levelled = reviews.unit - fit.leniency.value[reviews.reviewer]
    weighed = ratio(
        reviews.sum_by_submission(fit.weight * levelled), reviews.sum_by_submission(fit.weight)
    )
    return reviews.scale.from_unit(levelled + (fit.score.value - weighed)[reviews.submission])


def _roughly(points: float) -> str:
    rounded = float(f"{points:.1g}")
    return f"{rounded:g} point" + ("" if rounded == 1 else "s")
