"""The least mean score with which a submission may be accepted, overall or on a criterion."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlcal.messages import Fix, Option
from xlcal.notices import InputError
from xlcal.panel import Criterion, Panel
from xlcal.reading.vocabulary.headings import matching_names
from xlcal.reviews import TOLERANCE, Bools, Floats, Reviews, ratio
from xlcal.scale import Scale, folded
from xlcal.settings import Minimum


class Standard(NamedTuple):
    criterion: Criterion | None  # None for the overall score
    least: float


@dataclass(frozen=True)
class Shortfalls:
    fails: Bools
    untested: Bools  # reviewed, but nobody scored a criterion that has a minimum
    reasons: dict[int, str]  # for each of both kinds, in words for its author


def standards_of(panel: Panel, minimums: tuple[Minimum, ...]) -> list[Standard]:
    standards = []
    for name, typed in minimums:
        criterion = criterion_named(panel, name) if name else None
        if name and not criterion:
            raise InputError(
                "{option} names {name!r}, but {known}.",
                code="unknown_criterion",
                option=Option("minimum"),
                name=name,
                known=known_criteria(panel),
            )
        standards.append(Standard(criterion, _as_score(typed, panel.reviews.scale)))
        _check_within_reach(standards[-1], panel.reviews)
    return standards


def _check_within_reach(standard: Standard, reviews: Reviews) -> None:
    """Refuse a minimum beyond the best score, such as one that is meant for a total."""
    scores = np.append(standard.criterion.score if standard.criterion else [], reviews.scale.best)
    way = -1 if reviews.scale.span < 0 else 1
    if way * standard.least > (best := np.nanmax(way * scores)):
        raise InputError(
            "No submission could reach the {option} {least}: the best score is {best}. It goes by "
            "the mean, and not a total. Correct it or, if the scale goes further, {fix}.",
            code="bad_minimum",
            option=Option("minimum"),
            least=standard.least,
            best=float(way * best),
            fix=Fix("scale"),
        )


def criterion_named(panel: Panel, wanted: str) -> Criterion | None:
    names = [criterion.name for criterion in panel.criteria]
    found = matching_names(wanted, names, [""] * len(names))
    return panel.criteria[found[0]] if len(found) == 1 else None


def known_criteria(panel: Panel) -> str:
    names = ", ".join(repr(criterion.name) for criterion in panel.criteria)
    return f"the criteria are {names}" if names else "the reviews have no criteria"


def criterion_means(reviews: Reviews, scores: Floats) -> Floats:
    """Give each submission's plain mean of these scores, of which NaN is none."""
    total = reviews.sum_by_submission(np.nan_to_num(scores))
    return ratio(total, reviews.sum_by_submission(~np.isnan(scores)))


def shortfalls(reviews: Reviews, standards: list[Standard]) -> Shortfalls:
    """Go by the plain mean of the scores as they were given, which an author can check."""
    count, lower_is_better = len(reviews.submissions), reviews.scale.span < 0
    fails, untested = np.zeros(count, dtype=bool), np.zeros(count, dtype=bool)
    sentences: dict[int, list[str]] = {}
    for criterion, least in standards:
        means = criterion_means(reviews, criterion.score if criterion else reviews.score)
        is_short = (means - least if lower_is_better else least - means) > TOLERANCE
        has_none = np.isnan(means) & (reviews.submission_counts > 0)
        what = f"mean for {criterion.name}" if criterion else "mean score"
        word = next((word for word, value in reviews.scale.words if value == least), None)
        needed = (
            f"{word} or better" if word else f"{least:g} or {'less' if lower_is_better else 'more'}"
        )
        for index in np.flatnonzero(is_short).tolist():
            shown = f"below {word}" if word else _apart_from(float(means[index]), least)
            sentences.setdefault(index, []).append(
                f"Its {what} is {shown}, and {needed} is needed."
            )
        for index in np.flatnonzero(has_none).tolist():
            sentences.setdefault(index, []).append(f"It has no {what}, where {needed} is needed.")
        fails, untested = fails | is_short, untested | has_none
    return Shortfalls(fails, untested & ~fails, {n: " ".join(own) for n, own in sentences.items()})


def _apart_from(mean: float, least: float) -> str:
    """Round it, but never so that 3.996 reads as the 4 that it misses."""
    return f"{next((x for n in range(2, 9) if (x := round(mean, n)) != least), mean):.9g}"


def _as_score(typed: str, scale: Scale) -> float:
    words = {folded(word): value for word, value in scale.words}
    try:
        return float(words.get(folded(typed), folded(typed)))
    except ValueError:
        raise InputError(
            "{option} is {typed!r}, which is no score on the scale {scale}. Give one such as 4, or "
            "4,Ethics=3.",
            code="bad_minimum",
            option=Option("minimum"),
            typed=typed,
            scale=str(scale),
        ) from None
