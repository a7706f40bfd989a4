"""What the Quick ranking shows as a template is handed out, for viewers that calculate nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np

from xlcal.excel.templates.plan import Axis, Plan
from xlcal.excel.templates.quick.leniency import adjusted_mean_and_leniency
from xlcal.excel.templates.quick.order import ABOVE, BELOW, CUT, NO_CUT, SWITCHED_OFF
from xlcal.ranks import ranks
from xlcal.reading.from_range import read_scores
from xlcal.reading.vocabulary.headings import is_placeholder
from xlcal.settings import Settings

NO_SCORES = "The ranking appears here as you type scores."


@dataclass(frozen=True)
class Saved:
    """Each row has its values under the keys of the workings."""

    submissions: list[dict[str, Any]] = field(default_factory=list)
    reviewers: list[dict[str, Any]] = field(default_factory=list)
    cut: str = ""
    banner: str = ""


def saved_values(plan: Plan) -> Saved:
    if plan.is_large:
        return Saved(banner=SWITCHED_OFF)
    if plan.kind == "list":
        return Saved(banner=NO_SCORES)
    if plan.is_blank:
        return Saved(
            _unreviewed(plan.submissions, plan.titles),
            _unreviewed(plan.reviewers),
            banner=NO_SCORES,
        )
    return _ranked(plan)


def _unreviewed(axis: Axis, titles: Sequence[str] = ()) -> list[dict[str, Any]]:
    return [
        {"name": name, "title": title, "reviews": 0}
        for name, title in zip_longest(axis.names, titles, fillvalue="")
        if not is_placeholder(name)
    ]


def _ranked(plan: Plan) -> Saved:
    """For the filled templates: higher is better, every line has a score, and no tie is cut."""
    reviews = read_scores(plan.scores, Settings(plan.scale)).reviews
    adjusted, leniency = adjusted_mean_and_leniency(reviews)
    plain, rank = reviews.mean_by_submission(reviews.score), ranks(adjusted)
    submissions = [
        {
            "rank": rank[n],
            "name": plan.submissions.names[n],
            "adjusted mean": adjusted[n],
            "plain mean": plain[n],
            "reviews": reviews.submission_counts[n],
            "side": "" if plan.accept is None else ABOVE if rank[n] <= plan.accept else BELOW,
        }
        for n in np.argsort(rank, kind="stable")
    ]
    reviewers = [
        {"name": name, "reviews": reviews.reviewer_counts[n], "towards best": leniency[n]}
        for n, name in enumerate(plan.reviewers.names)
    ]
    cut = NO_CUT if plan.accept is None else CUT.format(slots=plan.accept, ranked=len(rank))
    return Saved(submissions, reviewers, cut)
