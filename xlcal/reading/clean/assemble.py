"""From raw reviews to a panel, with findings that account for every cell.

cells → numbers (scores) → one for each cell (repeats) → one for each review (rubric) → a scale
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from xlcal.messages import Message
from xlcal.notices import warning
from xlcal.panel import Comment, Panel
from xlcal.reading.clean import conflicts, direction, facts, rubric, scales
from xlcal.reading.clean.confidence import confidence_values
from xlcal.reading.clean.corrections import (
    with_revised_scores,
    with_scores_converted,
    with_texts_replaced,
)
from xlcal.reading.clean.criteria import with_weights
from xlcal.reading.clean.identities import Rosters, numbered, reviewers_named
from xlcal.reading.clean.repeats import why_unscored, without_repeats
from xlcal.reading.clean.rubric import Rubric
from xlcal.reading.clean.scores import with_values
from xlcal.reading.clean.set_aside import set_aside, skipped
from xlcal.reading.findings import Doubt, Finding, Skipped
from xlcal.reading.raw import Fact, RawReviews, ScoreCells, holds
from xlcal.reading.receipt import Pair, Review, unless_nan
from xlcal.reading.tables.comments import joined_comment
from xlcal.reading.vocabulary.scores import is_withdrawal
from xlcal.reviews import Reviews
from xlcal.scale import Scale
from xlcal.settings import Settings
from xlcal.sheets.limits import MOST_REVIEWS, check_limit
from xlcal.sheets.values import is_conflict


@dataclass(frozen=True)
class Scores:
    rubric: Rubric  # of the reviews that have a score
    cells: ScoreCells  # the filled cells that those scores come from
    unscored: ScoreCells  # one for each review that has none
    scale: Scale | None  # declared, stored, or implied by words


@dataclass(frozen=True)
class Cleaned:
    panel: Panel
    raw: RawReviews  # with its criteria weighed
    rosters: Rosters
    scores: Scores
    dropped: tuple[Review, ...]
    direction_stated: bool


def clean(raw: RawReviews, settings: Settings) -> tuple[Cleaned | None, list[Finding]]:
    """The panel is None if no score can be read, and a finding then says why."""
    raw, findings = with_texts_replaced(raw, settings)
    raw, of_revisions = with_revised_scores(raw, settings)
    raw, of_weights = with_weights(raw, settings)
    check_limit(len(raw.cells) // (len(raw.weights) + 1), MOST_REVIEWS, "reviews")
    rosters, cells, of_names = numbered(raw)
    titles = facts.titles(raw, rosters.submissions)
    listed, of_conflicts = conflicts.matched(
        raw.conflicts, rosters.people, rosters.submissions, titles
    )
    listed |= conflicts.noted_beside(raw, rosters)
    dropped = reviewers_named(rosters.people, settings.drop_reviewers, "drop_reviewers")
    barred = listed, conflicts.own_work(raw, rosters, titles)
    aside = set_aside(raw, cells, rosters, dropped, barred, settings)
    counting = cells.only(~aside.is_excluded & ~aside.is_marked_out)
    scores, of_scores = _scores(raw, counting, rosters, settings)
    findings += [*of_revisions, *of_weights, *of_names, *of_conflicts]
    findings += [*aside.findings, *of_scores]
    if not len(scores.rubric.reviews):
        return None, [*findings, _no_scores(raw, bool(dropped))]

    scores, scale, direction_stated, of_scale = _on_a_scale(raw, scores, settings)
    reviews, of_confidence = _reviews(scores.rubric.reviews, scale, rosters, dropped)
    marks = _withdrawals(scores.unscored)
    withdrawn, of_statuses = facts.withdrawn(raw, rosters.submissions, titles, marks, settings)
    decided = facts.decisions(raw, rosters.submissions)
    withdrawn |= {name: word for name, word in decided.items() if is_withdrawal(word)}
    panel = Panel(
        reviews,
        criteria=scores.rubric.criteria(),
        titles=titles,
        withdrawn={**raw.withdrawn, **aside.withdrawn, **withdrawn},
        decisions={
            **raw.decisions,
            **{name: word for name, word in decided.items() if not is_withdrawal(word)},
        },
        conflicts=listed | rosters.pairs(cells.only(holds(is_conflict, cells.score))),
    )
    counted, kept = [scores.cells], tuple[Review, ...]()
    if aside.is_excluded.any():
        # As far as they can be read: scores that cannot may be why their reviewer was dropped.
        on_scale = replace(settings, scale=scores.scale)
        excluded = _scores(raw, cells.only(aside.is_excluded), rosters, on_scale)[0]
        kept = _as_reviews(excluded.rubric, rosters)
        counted.append(excluded.cells)
    panel = _described(panel, raw, scores, rosters, settings)
    panel = replace(panel, comments=_comments(raw, counted, rosters))
    findings += [*of_scale, *of_confidence, *of_statuses]
    return Cleaned(panel, raw, rosters, scores, kept, direction_stated), findings


def _scores(
    raw: RawReviews, cells: ScoreCells, rosters: Rosters, settings: Settings
) -> tuple[Scores, list[Finding]]:
    is_hollow = rubric.is_sum_of_blanks(cells)
    hollow = skipped(raw, rubric.EMPTY_TOTAL, cells, is_hollow & raw.enter_score(cells))
    cells, scale, of_values = with_values(raw, cells.only(~is_hollow), settings)
    counted = cells.only(raw.enter_score(cells))
    are_scores, of_negatives = scales.negatives_are_scores(raw, counted, scale)
    if not are_scores:
        cells = replace(cells, value=np.where(cells.value < 0, np.nan, cells.value))
    cells, of_conversions = with_scores_converted(cells, rosters, settings)
    cells, of_repeats = without_repeats(raw, cells, settings.repeats)
    table, of_totals = rubric.with_sound_totals(rubric.combined(raw, cells))
    findings = [hollow, *of_values, *of_negatives, *of_conversions, *of_repeats, *of_totals]
    findings += rubric.gaps(raw, table, settings)

    has_score = ~np.isnan(table.reviews.value)
    unscored = table.reviews.only(~has_score)
    reasons = Counter(map(why_unscored, unscored.score[raw.enter_score(unscored)]))
    findings += map(Skipped, reasons, reasons.values())
    table = table.only(has_score)
    sources = cells.only(raw.enter_score(cells) & ~np.isnan(cells.value))
    return Scores(
        table, sources if table.is_counted.any() else table.reviews, unscored, scale
    ), findings


def _no_scores(raw: RawReviews, has_dropped: bool) -> Doubt:
    advice = "from the remaining reviewers. Drop fewer." if has_dropped else "yet. Enter some."
    refusal = warning(
        "There are no scores in {areas} {advice}",
        code="no_scores",
        areas=raw.context.areas,
        advice=Message(advice),
    )
    return Doubt(refusal, must_stop=True)


def _on_a_scale(
    raw: RawReviews, scores: Scores, settings: Settings
) -> tuple[Scores, Scale, bool, list[Finding]]:
    """Settle the scale, and tell whether the sheet itself says which end is best."""
    cells, scale = scores.cells, scores.scale
    findings = list(scales.tracks_that_differ(raw, cells))
    said = direction.statements(raw, cells)
    if scale is None or not (settings.scale or scale.words):
        scale = scales.guessed_scale(cells, bool(said) and said[0].lower_is_better)
    else:
        if scale != raw.stored_scale:
            scale, cells = rubric.score_scale(scores.rubric, cells, scale)
        findings += scales.outside_scale(cells, scale)
    if not settings.scale:
        findings += scales.assumptions(scale)
    findings += direction.direction_findings(raw, scores.rubric.reviews, scale, said, settings)
    reviews, of_places = direction.with_places_by_pile(raw, scores.rubric.reviews, scale)
    scores = replace(scores, rubric=replace(scores.rubric, reviews=reviews))
    return scores, scale, bool(said), findings + of_places


def _reviews(
    cells: ScoreCells, scale: Scale, rosters: Rosters, dropped: set[int]
) -> tuple[Reviews, list[Finding]]:
    names = rosters.people.names
    staying = [number for number in range(len(names)) if number not in dropped]
    confidence, findings = confidence_values(cells)
    reviews = Reviews(
        reviewers=tuple(names[number] for number in staying),
        submissions=tuple(rosters.submissions.names),
        reviewer=np.searchsorted(staying, cells.reviewer),
        submission=cells.submission,
        score=cells.value,
        scale=scale,
        confidence=confidence,
    )
    return reviews, findings


def _withdrawals(unscored: ScoreCells) -> list[Fact]:
    marks = unscored.only(holds(is_withdrawal, unscored.score))
    places = marks.sheet, marks.row.tolist(), marks.column.tolist()
    return list(map(Fact, marks.submission_name, marks.score, *places))


def _described(
    panel: Panel, raw: RawReviews, scores: Scores, rosters: Rosters, settings: Settings
) -> Panel:
    """Add all else that is known of the submissions and the reviewers."""
    people, submissions, reviews = rosters.people, rosters.submissions, panel.reviews
    competing = set()
    if settings.budget is not None:
        reviewed = np.flatnonzero(reviews.submission_counts)
        competing = {reviews.submissions[index] for index in reviewed} - panel.withdrawn.keys()
    waiting = rosters.pairs(scores.unscored.only(~scores.unscored.is_filled))
    staying = set(reviews.reviewers)
    if raw.assigned:
        shown = ((people.shown(who), submissions.shown(what)) for who, what in raw.assigned)
        waiting |= {(who, what) for who, what in shown if who and what and who in staying}
        waiting -= rosters.pairs(scores.rubric.reviews)
    limits = {people.shown(name): most for name, most in raw.most_reviews.items()}
    return replace(
        panel,
        tracks=facts.tracks(raw, submissions),
        costs=facts.costs(raw, submissions, needed=competing),
        details=facts.details(raw, submissions),
        # Whoever has dropped out has a limit of 0, and nobody waits for their scores.
        unscored=frozenset(pair for pair in waiting if limits.get(pair[0]) != 0) - panel.conflicts,
        most_reviews={name: most for name, most in limits.items() if name and name in staying},
        noun=raw.noun,
        reviewer_keys=people.keys,
    )


def _comments(raw: RawReviews, scored: list[ScoreCells], rosters: Rosters) -> dict[Pair, Comment]:
    """Give the comments beside these scores, and any that an earlier result stored."""
    people, submissions = rosters.people, rosters.submissions
    found = {
        (people.shown(who) or who, submissions.shown(what) or what): comment
        for (who, what), comment in raw.comments.items()
    }
    by_review = defaultdict(list)
    for cells in scored:
        at = np.flatnonzero(cells.comment)
        numbers = cells.reviewer[at].tolist(), cells.submission[at].tolist()
        for who, what, comment in zip(*numbers, cells.comment[at], strict=True):
            by_review[people.names[who], submissions.names[what]].append(comment)
    return found | {
        pair: own[0] if len(own) == 1 else joined_comment(own) or own[0]
        for pair, own in by_review.items()
    }


def _as_reviews(table: Rubric, rosters: Rosters) -> tuple[Review, ...]:
    reviews, (confidence, _) = table.reviews, confidence_values(table.reviews)
    return tuple(
        Review(
            rosters.people.names[reviews.reviewer[index]],
            rosters.submissions.names[reviews.submission[index]],
            score=float(reviews.value[index]),
            confidence=None if confidence is None else unless_nan(float(confidence[index])),
            criteria=tuple(map(unless_nan, table.values[index].tolist())),
            place=reviews.place(index),
        )
        for index in range(len(reviews))
    )
