"""Scores that do not fit the others: placeholders, slips, and reviewers on another scale.

A declared scale has already refused whatever lies outside it, and vouches for the rest. So
does a conference system, whose form allows no other score.
"""

import re
from collections.abc import Iterator

import numpy as np

from xlcal.messages import Message
from xlcal.notices import warning
from xlcal.reading.clean.assemble import Cleaned
from xlcal.reading.clean.scales import for_other_scale, not_reviewed
from xlcal.reading.findings import Doubt, Finding, Offer
from xlcal.reading.raw import ScoreCells
from xlcal.reviews import Bools, Floats, extremes, ratio
from xlcal.scale import Scale
from xlcal.sheets.captions import stated_range
from xlcal.sheets.values import label

_USUAL_TOPS = (1, 5, 10, 20, 50)  # of scales that stop short of 100
_FEWEST_OTHERS = 6  # scores that show what the panel's scale is
_FEWEST_OWN = 3  # scores that show what one reviewer's scale is
_NARROWEST_GAP = 4  # steps of the scale between a slip and the nearest other score
# How many times the others' scores a reviewer's must be, or the reverse, to be on another scale.
# Harsh reviewers often give half of what others give, so a smaller scale takes more to show.
_LARGER, _SMALLER = 1.5, 3
_OVER_THEIR_TOP = 2  # times the smaller scale's top, which the others must give on average
_BEYOND_DOUBT = 4  # the factor where a scale is declared, or the reviewer gave few scores
# How far zeros must lie below their submissions' other scores, in those scores' standard
# deviations, by how many other signs there are: a table with no gap at all and zeros for most
# submissions, and far more zeros than there are of the next score up.
_MOST_SUBMISSIONS = 0.75
_ZERO_DISTANCES = (6.0, 4.0, 2.5)


def outliers(cleaned: Cleaned, declared: Scale | None) -> list[Finding]:
    """Check the cells that make the scores, or else the file's own totals."""
    raw, rubric, scale = cleaned.raw, cleaned.scores.rubric, cleaned.panel.reviews.scale
    if scale.words:
        return []
    is_vouched_for = bool(declared) or raw.context.system.is_export
    if is_vouched_for:
        found = list(_among(rubric.reviews, None, is_declared=True))
    else:
        # Each criterion may be out of another number.
        headings = {name: name or raw.context.headings.get("score", "") for name in raw.counted}
        found = [
            doubt
            for name, heading in headings.items()
            for doubt in _among(rubric.filled(name), stated_range(heading))
        ]
    if not any(doubt.question.code == "other_scale" for doubt in found):
        found = list(_inside_totals(cleaned, declared)) or found
    # One placeholder, or one reviewer's scale, shows in every criterion.
    found.sort(key=lambda doubt: doubt.question.code == "far_score")
    distinct = {repr([offer.options for offer in doubt.offers]): doubt for doubt in found[::-1]}
    as_given = Offer(Message("every score is right"), {"scale": str(scale)})
    return [
        doubt.as_warning() if is_vouched_for else Doubt(doubt.question, [*doubt.offers, as_given])
        for doubt in reversed(distinct.values())
    ]


def _inside_totals(cleaned: Cleaned, declared: Scale | None) -> Iterator[Doubt]:
    """A total blurs a slip in one of its criteria, and is not the cell to correct."""
    rubric = cleaned.scores.rubric
    is_for_criteria = declared and not declared.holds(rubric.reviews.value).all()
    for name in rubric.in_total:
        allowed = declared if is_for_criteria else stated_range(name)
        if allowed or not declared:
            yield from _far_scores(rubric.filled(name), allowed)


def _among(scored: ScoreCells, allowed: Scale | None, is_declared: bool = False) -> Iterator[Doubt]:
    """Each score is doubted once, under the first cause that explains it."""
    if not len(scored):
        return
    if _zeros_stand_for_blanks(scored, is_declared):
        yield _placeholder(scored, 0.0)
        scored = scored.only(scored.value != 0)
    if (apart := _on_another_scale(scored, is_declared)).any():
        yield _other_scale(scored, apart)
        scored = scored.only(~apart)
    if not is_declared:
        yield from _far_scores(scored, allowed)


def _zeros_stand_for_blanks(scored: ScoreCells, is_declared: bool) -> bool:
    """Real zeros go to submissions that others score low. A placeholder goes to any."""
    is_zero = scored.value == 0
    others = scored.only(~is_zero)
    distinct, counts = np.unique(others.value, return_counts=True)
    if is_zero.sum() < 2 or len(distinct) < 3 or distinct[0] < 0:
        return False
    reviewers, submissions = len(np.unique(scored.reviewer)), len(np.unique(scored.submission))
    is_full = len(scored) == reviewers * submissions and reviewers > 1
    if is_full and 2 * is_zero.sum() > len(scored):
        return True
    reach_most = len(np.unique(scored.submission[is_zero])) >= _MOST_SUBMISSIONS * submissions
    signs = int(is_full and reach_most) + int(is_zero.sum() > 2 * (counts[0] + 1))
    freedom = len(others) - len(np.unique(others.submission))
    if is_declared or not freedom:
        return False
    means = _means_without(scored, is_zero)
    beside_zeros = means[scored.submission[is_zero]]
    if np.isnan(beside_zeros).all():
        return False
    noise = np.sqrt(((others.value - means[others.submission]) ** 2).sum() / freedom)
    return bool(np.nanmean(beside_zeros) > _ZERO_DISTANCES[signs] * noise)


def _means_without(scored: ScoreCells, suspects: Bools) -> Floats:
    """Each submission's mean of its other scores; NaN if it has none."""
    sums = np.bincount(scored.submission, np.where(suspects, 0, scored.value))
    return ratio(sums.astype(float), np.bincount(scored.submission, ~suspects))


def _placeholder(scored: ScoreCells, value: float) -> Doubt:
    holds_it = scored.value == value
    question = warning(
        "{value} does not fit the other scores, and stands {count:time} (the first in {place}).",
        code="placeholder",
        value=value,
        count=int(holds_it.sum()),
        place=scored.first_place(holds_it),
    )
    return Doubt(question, [not_reviewed(value)])


def _on_another_scale(scored: ScoreCells, is_declared: bool) -> Bools:
    """The scores of a minority who alone pass a usual top or, failing that, alone keep under it."""
    _, highest = extremes(scored.reviewer, scored.value, int(scored.reviewer.max()) + 1)
    tops = _USUAL_TOPS if scored.value.min() >= 0 else ()
    for test, side in ((_on_larger_scale, np.greater), (_on_smaller_scale, np.less_equal)):
        for top in tops:
            suspects = side(highest, top)[scored.reviewer]
            if not suspects.any() or (~suspects).sum() < max(_FEWEST_OTHERS, suspects.sum()):
                continue
            usual = _means_without(scored, suspects)[scored.submission[suspects]]
            usual = np.nan_to_num(usual, nan=scored.value[~suspects].mean())
            if (reviewers := test(scored.only(suspects), usual, top, is_declared)).any():
                return np.isin(scored.reviewer, np.flatnonzero(reviewers))
    return np.zeros(len(scored), dtype=bool)


def _on_larger_scale(theirs: ScoreCells, usual: Floats, top: float, is_declared: bool) -> Bools:
    """Flag reviewers who seem to use a larger scale, such as 1-100 among 1-10.

    `usual` is what the others gave where `theirs` were given.
    All who pass the top must do so by habit, or it is not the panel's top.
    """
    factor = _BEYOND_DOUBT if is_declared else _LARGER
    counts = np.bincount(theirs.reviewer)
    _, highest = extremes(theirs.reviewer, theirs.value, len(counts))
    far_above = np.bincount(theirs.reviewer, theirs.value >= factor * usual)
    is_habit = (far_above >= np.maximum(2, counts / 2)) & (highest >= factor * top)
    # One large value again and again, such as 99, is a placeholder.
    is_placeholder = len(np.unique(theirs.value[theirs.value > top])) == 1
    return is_habit & bool(is_habit[counts > 0].all() and not is_placeholder)


def _on_smaller_scale(theirs: ScoreCells, usual: Floats, top: float, is_declared: bool) -> Bools:
    """Flag reviewers who seem to use a smaller scale, such as 1-10 among 1-100.

    One who gives nothing but the lowest scores is only harsh.
    """
    counts, given = np.bincount(theirs.reviewer), theirs.only(theirs.value > 0)
    lowest, highest = extremes(given.reviewer, given.value, len(counts))
    own_sum = np.bincount(theirs.reviewer, theirs.value)
    usual_sum = np.bincount(theirs.reviewer, usual)
    factor = np.where(is_declared | (counts < _FEWEST_OWN), _BEYOND_DOUBT, _OVER_THEIR_TOP)
    is_far_below = (usual_sum >= _SMALLER * own_sum) & (usual_sum >= factor * top * counts)
    return is_far_below & (lowest < highest)


def _other_scale(scored: ScoreCells, apart: Bools) -> Doubt:
    question = warning(
        "Another scale seems to have been used by {who}: {theirs} (the first in {place}), where "
        "the others give {others}.",
        code="other_scale",
        who=sorted(set(scored.reviewer_name[apart])),
        theirs=_span(scored.value[apart]),
        others=_span(scored.value[~apart]),
        place=scored.first_place(apart),
    )
    return Doubt(question, for_other_scale(scored, apart))


def _span(values: Floats) -> Message:
    return Message("{low} to {high}", low=float(values.min()), high=float(values.max()))


def _far_scores(scored: ScoreCells, allowed: Scale | None) -> Iterator[Doubt]:
    """A far value that recurs is a placeholder, and one that does not is a slip."""
    if not len(scored):
        return
    # A heading's range that most scores break is about something else, as in "Day 1/2".
    if allowed and allowed.holds(scored.value).mean() >= 1 / 2:
        far = ~allowed.holds(scored.value) & (scored.value >= 0)
    else:
        far = _far_from_the_rest(scored.value) | _doubled_digit(scored.value)
    values, counts = np.unique(scored.value[far], return_counts=True)
    for value in values[counts > 1].tolist():
        yield _placeholder(scored, value)
    if (slips := np.isin(scored.value, values[counts == 1])).any() and not far.all():
        yield _slips(scored.only(slips), scored.value[~far])


def _far_from_the_rest(values: Floats) -> Bools:
    """Beyond a gap as wide as all the other scores span, as 11 or 99 lie beyond 1 to 5."""
    too_high = values > _last_before_gap(values)
    rest = values[~too_high]
    too_low = values < -_last_before_gap(-rest)
    # A lone negative value has its own warning.
    return too_high | too_low & ~((values < 0) & (len(np.unique(rest[rest < 0])) == 1))


def _doubled_digit(values: Floats) -> Bools:
    """A lone 11 among scores up to 10 is near enough, but may be a key that was struck twice."""
    above = values > 10
    return above & (values % 11 == 0) & (above.sum() == 1) & (len(values) > 2 * _FEWEST_OTHERS)


def _last_before_gap(values: Floats) -> float:
    """The highest score below the first wide gap; infinity if there is no such gap."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 4:
        return np.inf
    gaps, spans = np.diff(distinct), distinct[:-1] - distinct[0]
    below, position = np.cumsum(counts)[:-1], np.arange(len(gaps))
    is_wide = (gaps >= spans) & (gaps >= _NARROWEST_GAP * np.minimum.accumulate(gaps))
    # Slips are few. A placeholder may be most of a grid, but it is one value.
    is_few = (len(values) - below <= max(1, len(values) / 5)) | (position == len(gaps) - 1)
    found = np.flatnonzero(is_wide & is_few & (position >= 2))
    return float(distinct[found[0]]) if len(found) else np.inf


def _slips(slips: ScoreCells, rest: Floats) -> Doubt:
    typed = list(map(label, slips.score))
    cited = [
        Message("{score} in {place}", score=score, place=slips.place(index))
        for index, score in enumerate(typed)
    ]
    question = warning(
        "{slips:^} lies far from all the others, which run from {rest}. If it is a slip, correct "
        "it.",
        code="far_score",
        slips=Message("the score {cited}" if len(cited) == 1 else "each of {cited}", cited=cited),
        place=slips.place(0),
        rest=_span(rest),
    )
    offers = [not_reviewed(*slips.value)]
    # A key that was struck twice, as in 44, can only have meant one score.
    if all(re.fullmatch(r"([1-8])\1", score) and int(score[0]) <= rest.max() for score in typed):
        meant = [f"{score}={score[0]}" for score in typed]
        clause = Message("{typed} should be {meant}", typed=typed, meant=[s[0] for s in typed])
        offers.insert(0, Offer(clause, {"read_as": meant}))
    return Doubt(question, offers)
