"""Why each submission stands where it does, in words that could be read to its author."""

import math
from collections.abc import Iterator

import numpy as np

from xlcal.decisions.cut import Cut
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.prizes import ordinal
from xlcal.decisions.settling import Settlement, first_that_holds
from xlcal.decisions.threshold import ABOVE, BELOW, ON
from xlcal.methods.combined.fit import CombinedFit
from xlcal.panel import Panel
from xlcal.ranks import last_places, moves, ranks
from xlcal.reviews import TOLERANCE, Bools, Floats, Reviews
from xlcal.scale import Scale

LONGEST = 255  # characters, which is all that Excel takes in one cell of a function's array
LONGEST_NAME = 30  # of a track or a status
NOTABLE = 0.02  # an effect on a score, as a share of the scale

_SIDES = {
    "slots": {ABOVE: "above the cut", ON: "in a tie across the cut", BELOW: "below the cut"},
    "budget": {
        ABOVE: "within the budget",
        ON: "in a tie where the budget runs out",
        BELOW: "past where the budget runs out",
    },
    "prizes": {
        ABOVE: "among the prizes",
        ON: "in a tie for the last prize",
        BELOW: "outside the prizes",
    },
}
_GOALS = {"slots": "deserving a slot", "budget": "being funded", "prizes": "deserving one"}
# For one whose scores make no difference.
_NO_ROOM = {
    "slots": "no slot is free for it",
    "budget": "it asks for more than is available",
    "prizes": "no prize is left",
}

# Each cause, as it is said of one that falls and of one that rises.
_LENIENCY = (
    "its reviewers seem more generous than most, by about {points}",
    "its reviewers seem stricter than most, by about {points}",
)
_WEIGHT = (
    "its best scores seem the less reliable ones, and count for less",
    "its worst scores seem the less reliable ones, and count for less",
)
_CAUTION = (
    "a good mean from few reviews may be partly luck",
    "a poor mean from few reviews may be partly bad luck",
)
_SPREAD = (
    "its scores seem to mean less from these reviewers than from most",
    "its scores seem to mean more from these reviewers than from most",
)
_NEIGHBOURS = (
    "allowing for the reviewers seems to lift others near it",
    "allowing for the reviewers seems to lower others near it",
)
_OTHER_METHODS = {
    "rate": "RATE gives more weight to reviewers who agree with their colleagues",
    "qp": "each reviewer's scores are rescaled to match their colleagues'",
}


def decimals(scale: Scale) -> int:
    """Enough to tell apart what the reviews can tell apart."""
    return 3 if 0 < abs(scale.span) < 2 else 2 if abs(scale.span) < 50 else 1


def percent(chance: float) -> str:
    """Never 0% or 100% by rounding: a model is not that sure."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def amount(value: float) -> str:
    """With its cents only if it has any."""
    return f"{round(value, 2) + 0:,.2f}".removesuffix(".00")


def reasons(
    panel: Panel,
    estimates: Estimates,
    fit: CombinedFit,
    cut: Cut,
    settlement: Settlement,
    displaced: Bools,
) -> list[str]:
    """Where it stands, what keeps it open, and the main cause, as far as there is room.

    Those that are `displaced` would be on the other side, but for the chair's final decisions.
    """
    mean = estimates.by_method["mean"]
    move = moves(estimates.rank, ranks(mean), last_places(mean))
    tie_broken = (cut.side_by(mean) == ON) & (move == 0)
    sentences = zip(
        _standings(panel, estimates, cut),
        _caveats(settlement, displaced, tie_broken),
        _causes(panel.reviews, estimates, cut, _main_causes(panel.reviews, estimates, fit, move)),
        strict=True,
    )
    return [_shortened(standing, caveat or "", cause) for standing, caveat, cause in sentences]


def _shortened(standing: str, caveat: str, cause: str) -> str:
    for rest in (cause + caveat, caveat):
        if len(standing) + len(rest) <= LONGEST:
            return standing + rest
    return standing


def _standings(panel: Panel, estimates: Estimates, cut: Cut) -> Iterator[str]:
    """With a quota for each track, the rank is that in the track where it does best."""
    rank, where = estimates.rank, [f"of {estimates.ranked.sum():,}"]
    for number, line in enumerate(cut.lines):
        rank = np.where(cut.home == number, line.rank, rank)
        track, size = line.pool.track, estimates.ranked[line.pool.members].sum()
        where.append(f"of {size:,}" + (f" in {track[:LONGEST_NAME]}" if track else ""))
    reviews, kind = panel.reviews, cut.capacity.kind
    short_of_certain = np.clip(cut.chance, TOLERANCE, 1 - TOLERANCE)
    columns = (reviews.submission_counts, rank, cut.home, cut.side, short_of_certain, cut.at_stake)
    rows = zip(reviews.submissions, *(column.tolist() for column in columns), strict=True)
    for name, count, place, home, side, chance, at_stake in rows:
        if name in panel.withdrawn or (count and math.isnan(place)):
            status = panel.withdrawn.get(name) or "withdrawn"
            yield f"Listed as {status[:LONGEST_NAME]}, so it has no rank and does not compete."
        elif not count:
            yield "It has no review, and so no rank."
        elif home < 0:
            yield f"Ranked {int(place):,} {where[0]}."
        elif not at_stake:
            outlook = "and there is room for all" if side == ABOVE else f"but {_NO_ROOM[kind]}"
            yield f"Ranked {int(place):,} {where[home + 1]}, {outlook}."
        else:
            yield (
                f"Ranked {int(place):,} {where[home + 1]}, {_SIDES[kind][side]}, with an estimated "
                f"{percent(chance)} chance of {_GOALS[kind]}."
            )


def _caveats(settlement: Settlement, displaced: Bools, tie_broken: Bools) -> list[str | None]:
    holds, discussed = settlement.holds, settlement.discussed
    return first_that_holds(
        {
            " Final decisions on others have moved the cut past it.": displaced,
            " One review is too few to settle it.": discussed & holds.one_review,
            " Its reviewers disagree widely, and its side of the cut hangs on whom one believes.": (
                holds.extreme
            ),
            " Its mean ties with another's at the cut, and only an estimate orders them.": (
                tie_broken & ~holds.tied
            ),
            " Its side of the cut hangs on one review.": holds.pivotal,
            " It is the nearest rival of one that is still open.": settlement.as_rival,
        }
    )


def _causes(
    reviews: Reviews, estimates: Estimates, cut: Cut, cause_of: dict[int, str]
) -> Iterator[str]:
    """Its mean and, if that alone would rank it elsewhere, why it does not."""
    scale, mean = reviews.scale, estimates.by_method["mean"]
    first, last = ranks(mean), last_places(mean)
    direction = " (lower is better)" if scale.span < 0 else ""
    field = " across tracks" if any(line.pool.track for line in cut.lines) else ""
    overall, *means = _rounded(np.append(reviews.average, scale.from_unit(mean)), scale)
    rows = zip(
        reviews.submission_counts.tolist(), means, first.tolist(), last.tolist(), strict=True
    )
    for index, (count, average, place, last_place) in enumerate(rows):
        if math.isnan(average):
            yield ""
        elif cause := cause_of.get(index):
            rank = f"{'joint ' if last_place > place else ''}{ordinal(int(place))}{field}"
            yield f" Its mean of {average:g}{direction} would rank it {rank}, but {cause}."
        else:
            scores = "one review gives" if count == 1 else f"{count:,} reviews average"
            yield f" Its {scores} {average:g}, against {overall:g} overall{direction}."


def _rounded(scores: Floats, scale: Scale) -> list[float]:
    """Twice, so that a half goes the same way in any order of adding. The 0 turns -0 into 0."""
    return (scores.round(9).round(decimals(scale)) + 0).tolist()


def _main_causes(
    reviews: Reviews, estimates: Estimates, fit: CombinedFit, move: Floats
) -> dict[int, str]:
    """For each that has moved, the largest effect in the direction of its `move`."""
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
    """From the mean to the score: level the reviewers, weigh them, and allow for the rest."""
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


def _roughly(points: float) -> str:
    rounded = float(f"{points:.1g}")
    return f"{rounded:g} point" + ("" if rounded == 1 else "s")
