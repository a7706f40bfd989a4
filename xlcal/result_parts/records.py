"""The parts of a `Result`, each made from arrays in which NaN is unknown."""

from collections.abc import Iterable
from dataclasses import fields, replace
from itertools import compress, pairwise, repeat
from typing import Any

import numpy as np

from xlcal.decisions.cut import PoolLine
from xlcal.decisions.estimates import Estimates
from xlcal.decisions.finals import Decided, Finals, Meanings, final_words, outcome
from xlcal.decisions.meeting import Meeting
from xlcal.decisions.minimum import criterion_means
from xlcal.decisions.threshold import ABOVE, BELOW, ON, with_allowance
from xlcal.diagnostics.profiles import describe_reviewers
from xlcal.methods.combined.fit import CombinedFit
from xlcal.methods.mean import confidence_weighted_mean, median, plain_mean
from xlcal.methods.qp.fit import QpFit
from xlcal.methods.rate import RateFit
from xlcal.panel import Panel
from xlcal.ranks import natural, ranks
from xlcal.reading.receipt import Reading
from xlcal.results import CutLine, Doubt, PivotalReview, Reviewer, Submission
from xlcal.reviews import Bools, Floats, Ints, Reviews


def submission_records(
    panel: Panel,
    scores: dict[str, Floats],
    fit: CombinedFit,
    estimates: Estimates,
    meeting: Meeting,
    finals: Finals,
    meanings: Meanings,
    order: list[int],
) -> tuple[Submission, ...]:
    """List them best first. `scores` has each method's, for those that are withdrawn too."""
    reviews = panel.reviews
    ids, on_scale = reviews.submissions, reviews.scale.from_unit
    low, high = np.sort([on_scale(fit.score.low), on_scale(fit.score.high)], axis=0)
    best, worst = estimates.rank_interval()
    words = final_words(panel, finals)
    submissions = _records(
        Submission,
        id=ids,
        title=map(panel.titles.get, ids),
        track=(", ".join(panel.tracks.get(name, ())) or None for name in ids),
        reviews=reviews.submission_counts.tolist(),
        scores=_scores_given(reviews),
        mean=_known(plain_mean(reviews)),
        median=_known(median(reviews)),
        weighted_mean=_known(confidence_weighted_mean(reviews)),
        **{name: _known(on_scale(scores[name])) for name in ("rate", "qp", "combined")},
        low=_known(low),
        high=_known(high),
        rank=_known(estimates.rank, int),
        rank_best=_known(best, int),
        rank_worst=_known(worst, int),
        mean_rank=_known(ranks(estimates.by_method["mean"]), int),
        track_rank=_known(meeting.cut.track_rank, int),
        p_accept=_known(meeting.chance),
        decision=meeting.decisions,
        reason=meeting.reasons,
        flags=meeting.flags,
        criteria=_criterion_means(panel),
        proposal=meeting.proposals,
        final=words,
        note=map({name: final.note for name, final in finals.items()}.get, ids),
        cost=map(panel.costs.get, ids),
        p_first=_known(estimates.p_first()),
        outcome=map(outcome, words, meeting.decisions, repeat(meanings)),
        awarded=map({name: final.awarded for name, final in finals.items()}.get, ids),
    )
    return tuple(submissions[index] for index in order)


def _scores_given(reviews: Reviews) -> Iterable[tuple[float, ...]]:
    ordered = tuple(reviews.score[np.lexsort((-reviews.unit, reviews.submission))].tolist())
    ends = np.cumsum(reviews.submission_counts).tolist()
    return (ordered[start:end] for start, end in pairwise([0, *ends]))


def _criterion_means(panel: Panel) -> list[dict[str, float | None]]:
    reviews = panel.reviews
    means: list[dict[str, float | None]] = [{} for _ in reviews.submissions]
    for criterion in panel.criteria:
        for own, mean in zip(means, _known(criterion_means(reviews, criterion.score)), strict=True):
            own[criterion.name] = mean
    return means


def reviewer_records(
    reading: Reading, fit: CombinedFit, rate: RateFit, qp: QpFit
) -> tuple[Reviewer, ...]:
    reviews, scale = reading.reviews, reading.reviews.scale
    traits = {
        name + suffix: _known(values * unit)
        for name, estimate, unit in (
            ("leniency", fit.leniency, abs(scale.span)),
            ("spread", fit.spread, 1),
            ("reliability", fit.reliability, 1),
        )
        for suffix, values in (
            ("", estimate.value),
            ("_low", estimate.low),
            ("_high", estimate.high),
        )
    }
    reviewers = _records(
        Reviewer,
        id=reviews.reviewers,
        reviews=reviews.reviewer_counts.tolist(),
        mean=_known(reviews.mean_by_reviewer(reviews.score)),
        description=describe_reviewers(reviews, fit),
        **traits,
        rate_weight=_known(rate.weight),
        qp_slope=_known(qp.slope),
        qp_offset=_known(scale.from_unit(qp.offset) - qp.slope * scale.worst),
    )
    if not reading.receipt.is_grid:  # a grid's order is the chair's own; a list's is chance
        reviewers.sort(key=lambda reviewer: natural(reviewer.id))
    return tuple(reviewers)


def pivotal_record(reviews: Reviews, review: int) -> PivotalReview:
    return PivotalReview(
        reviews.submissions[reviews.submission[review]],
        reviews.reviewers[reviews.reviewer[review]],
        float(reviews.score[review]),
    )


def doubt_record(meeting: Meeting) -> Doubt:
    risk, settlement = meeting.cut.risk, meeting.settlement
    return Doubt(
        float(np.nansum(risk[~settlement.discussed])), tuple(risk[settlement.agenda].tolist())
    )


def cut_records(meeting: Meeting, order: list[int], ids: tuple[str, ...]) -> tuple[CutLine, ...]:
    capacity, decided, best_first = meeting.cut.capacity, meeting.decided, np.array(order)
    is_open = (np.array(meeting.decisions) == "discuss") & (meeting.settlement.outcome == ABOVE)
    records = []
    for line, contested in zip(meeting.cut.lines, meeting.settlement.contested, strict=True):
        members = best_first[~np.isnan(line.rank[best_first])]
        side = line.side[members]
        record = CutLine(
            track=line.pool.track,
            slots=round(line.pool.limit),
            submissions=len(members),
            kind=capacity.kind,
            members=_named(members, ids),
            line=_count_above(side, decided.accepted[members]),
            above=_named(members[(side == ABOVE) | decided.accepted[members]], ids),
            tied=_named(members[side == ON], ids),
            slot_holders=_named(line.slot_holders, ids),
            taken=int(decided.accepted[line.slot_holders].sum()),
            contested=contested + float(capacity.cost[members] @ is_open[members]),
            places=meeting.places,
        )
        if capacity.kind == "budget":
            record = _with_money(record, line, members, capacity.cost, decided)
        records.append(record)
    return tuple(records)


def _count_above(side: Floats, accepted: Bools) -> int:
    """Count down to the last above the cut, and any final accepts that follow it directly."""
    count = int(np.flatnonzero(side == ABOVE).max(initial=-1)) + 1
    while count < len(side) and accepted[count]:
        count += 1
    return count


def _with_money(
    record: CutLine, line: PoolLine, members: Ints, cost: Floats, decided: Decided
) -> CutLine:
    side, asked, accepted = line.side[members], cost[members], decided.accepted[members]
    left = line.remaining_capacity - asked[side == ABOVE].sum()
    turned_down = decided.turned_down[members]
    on_unreviewed = cost[decided.accepted].sum() - asked[accepted].sum()
    running_total = on_unreviewed + np.cumsum(asked * ~turned_down)
    fitting = (side == BELOW) & (asked <= with_allowance(left))
    return replace(
        record,
        slots=record.taken + int((side == ABOVE).sum()),
        budget=float(line.pool.limit),
        spent=float(line.pool.limit - left),
        running_total=tuple(_known(np.where(turned_down, np.nan, running_total))),
        would_fit=tuple(compress(record.members, fitting)),
    )


def _named(indices: Ints, ids: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(ids[index] for index in indices.tolist())


def _records(kind: Any, **columns: Iterable[object]) -> list[Any]:
    return list(map(kind, *(columns[field.name] for field in fields(kind))))


def _known(values: Floats, kind: type = float) -> list[Any]:
    known = np.nan_to_num(values).astype(kind).astype(object)
    known[np.isnan(values)] = None
    return known.tolist()
