"""Why a submission stands where it does, in one sentence whose figures add up."""

from dataclasses import dataclass

from xlcal.methods.combined import CombinedFit
from xlcal.notices import counted, listed
from xlcal.reviews import Ints, Reviews
from xlcal.scale import Scale

_MOST_CAUSES = 3
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_OTHER_METHODS = {
    "rate": "RATE gives more weight to reviewers who agree with their colleagues",
    "qp": "each reviewer's scores are rescaled, and the result is stretched to the scale's ends",
}

Cause = tuple[float, str]  # points on the chair's scale, and why


@dataclass(frozen=True)
class Standing:
    mean: float
    score: float
    mean_rank: int
    rank: int
    chance: float
    tied_across_cut: bool
    track: str | None


def decimals(scale: Scale) -> int:
    """Enough to tell apart what the reviews can tell apart."""
    return 3 if 0 < abs(scale.span) < 2 else 2 if abs(scale.span) < 50 else 1


def percent(chance: float) -> str:
    """Never 0% or 100% by rounding: a model is not that sure."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def reason(reviews: Reviews, fit: CombinedFit, method: str, own: Ints, standing: Standing) -> str:
    """`own` picks the submission's reviews."""
    places = decimals(reviews.scale)
    mean, score = round(standing.mean, places), round(standing.score, places)
    where = f"Ranked {standing.rank}" + (f" in {standing.track}" if standing.track else "")
    if standing.rank != standing.mean_rank:
        where += f" ({standing.mean_rank} by plain mean)"
    if standing.tied_across_cut:
        where += ", in a tie across the cut"
    opening = f"{where}, with a {percent(standing.chance)} chance of making the cut"
    if mean == score:
        return f"{opening}: its score is its plain mean, {mean:.{places}f}."
    if method == "combined":
        causes = _causes(reviews, fit, own, standing.score, places)
    else:
        causes = [(score - mean, _OTHER_METHODS[method])]
    parts = [
        f"{points:+.{places}f} {why}"
        for points, why in _adding_up(causes, score - mean, reviews.scale)
    ]
    return (
        f"{opening}: its mean of {mean:.{places}f} becomes {score:.{places}f}, by {listed(parts)}."
    )


def _causes(
    reviews: Reviews, fit: CombinedFit, own: Ints, score: float, places: int
) -> list[Cause]:
    """From the mean to the score: level the reviewers, weigh them, and allow for few reviews."""
    lean = fit.leniency.value[reviews.reviewer[own]] * reviews.scale.span
    levelled = reviews.score[own] - lean
    weighed = float(fit.weight[own] @ levelled)
    causes = []
    for among, way in ((lean < 0, "below"), (lean > 0, "above")):
        if among.any():
            size = f"about {abs(lean[among].mean()):.{places}f} {way}"
            who = _some_reviewers(int(among.sum()), len(own))
            causes.append(
                (-lean[among].sum() / len(own), f"{who} {size} colleagues on the same papers")
            )
    surer = "steadier or more confident" if reviews.confidence is not None else "steadier"
    causes.append((weighed - levelled.mean(), f"{surer} reviewers count for more"))
    if (score - weighed) * (reviews.average - weighed) > 0:
        rest = f"a score from just {counted(len(own), 'review')} is drawn toward the average"
    else:
        rest = "of how its reviewers use the scale"
    return [*causes, (score - weighed, rest)]


def _some_reviewers(some: int, total: int) -> str:
    def spelt(count: int) -> str:
        return _NUMBERS[count] if count < len(_NUMBERS) else str(count)

    if some == total:
        return "its reviewer scores" if total == 1 else f"its {spelt(total)} reviewers score"
    return f"{spelt(some)} of its {spelt(total)} reviewers {'scores' if some == 1 else 'score'}"


def _adding_up(causes: list[Cause], total: float, scale: Scale) -> list[Cause]:
    """The largest causes, rounded so that the printed figures make exactly the total."""
    places = decimals(scale)
    by_size = sorted(causes, key=lambda cause: -round(abs(cause[0]), 9))[:_MOST_CAUSES]
    notable = [cause for cause in by_size if abs(cause[0]) >= abs(scale.span) / 100] or by_size[:1]
    shown = [(round(points, places), f"because {why}") for points, why in notable]
    shown.append(
        (round(total - sum(points for points, _ in shown), places), "from smaller effects")
    )
    return [cause for cause in shown if cause[0]]
