"""Which columns make a review's score, where each row or group of columns is one review.

The first of these that applies is taken:

    the options                   criteria, or score_column
    the file's own score          Idea, Demo, Total
    one column of scores          Stars
    several, as criteria          Idea, Demo
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from xlcal.messages import Fix, Message
from xlcal.notices import InputError, warning
from xlcal.reading.findings import Assumption, Doubt, Finding, Offer
from xlcal.reading.tables.lines import (
    BEYOND_CHANCE,
    Line,
    agreements,
    first,
    matching,
    named,
    without,
)
from xlcal.reading.tables.totals import OFF_SCALE, Total, find_totals
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches, mentions, plain
from xlcal.reading.vocabulary.scores import confidence_value
from xlcal.reading.vocabulary.systems import System
from xlcal.reading.vocabulary.weights import criteria_option, weighted
from xlcal.scale import Scale, folded
from xlcal.settings import Settings
from xlcal.sheets.values import number

UNLIKE_TOPS = 2.5  # one column's highest figure over another's, if they are on different scales
HIGHEST_SCORE = 100
_AVERAGE = r"(?:\w+ )?(?:average|avg|mean|median)\b[^=]*"
_NEVER_CRITERION = rf"{words.STATISTIC}|{_AVERAGE}|{words.PLACES}|{words.MAXIMUM}|{words.WEIGHT}"
# Such a heading, like Budget or Clean code, is a criterion only among others.
_SELDOM_CRITERION = rf"(?:\w+ )?{words.FIGURE}|{words.REMARK}|{words.OCCASION}|(?:.* )?{words.ID}"
_PLAINLY_SCORE = r".*\b(?:overall|score|rating|total|recommendation)\b.*"
_REVIEWERS_OWN = rf".*\b(?:{words.PERSON}|your?|my|self)\b.*|(?:level of )?\w+(?: level| score)?"
_NO_MERIT = "penalty|penalties|deduction|fault|seconds|minutes|hours"  # more of it is not better
_SLIP = 5  # times a usual score, as 44 is for 4
_STANDARD_ERRORS = 3  # of a correlation, beyond which it is no accident
_MOST_VERDICTS = 5  # different words in a column that might be a reviewer's verdict
_MOST_OFFERS = 4


@dataclass(frozen=True)
class Scoring:
    own: Line | None = None  # the review's own score
    criteria: list[Line] = field(default_factory=list)  # only shown, if there is an own score
    findings: list[Finding] = field(default_factory=list)
    is_guess: bool = False  # no heading says that `own` is the score


@dataclass(frozen=True)
class Evidence:
    """What headings and figures show of each column that names nobody and nothing."""

    columns: list[Line]
    ids: list[list[str]]  # for each kind of name, that of every row; the reviewers' first
    system: System
    settings: Settings

    @cached_property
    def totals(self) -> dict[Line, Total]:
        found = find_totals([c for c in self.columns if c.holds_numbers and not self._is_amount(c)])
        # A criterion that is the sum or the mean of the others by chance would change no place.
        return {c: total for c, total in found.items() if total.is_certain or total.is_a_score}

    @cached_property
    def free(self) -> list[Line]:
        """All but confidence and prose."""
        return [
            column
            for column in self.columns
            if not is_about_confidence(column)
            and (
                column.holds_scores
                or not (matches(words.REMARK, column.heading) or column.holds_long_text)
            )
        ]

    @cached_property
    def possible(self) -> list[Line]:
        """Those whose figures could be criteria."""
        return [
            column
            for column in without(self.free, *self.totals)
            if column.holds_scores and self.varies(column)
            if not (matches(_NEVER_CRITERION, column.heading) or self._is_amount(column))
        ]

    @cached_property
    def revised(self) -> list[Line]:
        """Those that may replace another column's score, where they are filled."""
        return [c for c in self.possible if words.is_revised_score(c.heading)]

    def varies(self, column: Line) -> bool:
        """As a judgement does, unlike a team's booth, a judge's table or a row's number."""
        if folded(weighted(column.heading).name) in self.settings.named_criteria:
            return True
        is_serial = len(column.sample) >= BEYOND_CHANCE and column.counts_up
        return not is_serial and self.agreed(column) < BEYOND_CHANCE

    def agreed(self, column: Line) -> int:
        """Count how often it says the same again of one name, if it never says otherwise."""
        counts = (agreements(column, ids) or 0 for ids in self._repeating_ids)
        return max(counts, default=0) if self._repeating_ids and len(column.names) > 1 else 0

    def likeliest(self, columns: list[Line]) -> list[Line]:
        """Prefer those on the declared scale; and numbers to words, as beside a yes or no."""
        scale = self.settings.scale
        numeric = [column for column in columns if column.holds_numbers]
        if scale and scale.words:
            return without(columns, *numeric) or columns
        on_scale = [c for c in numeric if scale and _mostly_within(c, scale.lowest, scale.highest)]
        return on_scale or numeric or columns

    def usual_top(self, column: Line) -> float:
        """Give its highest figure, but for placeholders and a slip or two."""
        placeholders = set(map(number, self.settings.not_reviewed))
        values = sorted(x for x in column.figures.values() if x not in placeholders) or [0]
        return max(x for x in values if x <= max(_SLIP * values[len(values) * 3 // 4], values[0]))

    @cached_property
    def _repeating_ids(self) -> list[list[str]]:
        return [ids for ids in self.ids if len(set(ids)) < len(ids)]

    def _is_amount(self, column: Line) -> bool:
        return matches(words.COST, column.heading) and column.top > HIGHEST_SCORE


def find_scoring(evidence: Evidence, criteria_are_columns: bool = True) -> Scoring:
    settings = evidence.settings
    if settings.criteria and criteria_are_columns:
        return Scoring(
            criteria=[named(evidence.columns, name, "criteria") for name, _ in settings.criteria]
        )
    if settings.score_column:
        own = named(evidence.columns, settings.score_column, "score_column")
        return Scoring(own, _shown_beside(own, evidence))
    scoring = _own_score(evidence) or _without_own_score(evidence)
    if scoring.own is None and not criteria_are_columns:
        cause = Message("Each row is one criterion, but several columns could be its score.")
        return _ask(Scoring(scoring.criteria[0]), "which_score", cause, scoring.criteria)
    return scoring


def find_confidence(
    columns: list[Line], system: System, settings: Settings
) -> tuple[Line | None, list[Finding]]:
    if wanted := settings.confidence_column:
        return None if plain(wanted) == "none" else named(columns, wanted, "confidence_column"), []
    about = [c for c in columns if c.sample and not c.holds_long_text]
    found = first(
        [c for c in about if system.has_accounts or is_about_confidence(c)], system.confidence
    )
    if found and 2 * sum(confidence_value(c) is None for c in found.sample) > len(found.sample):
        unreadable = warning(
            "The column {heading!r} was not used as confidence, because it holds neither numbers "
            "nor low, medium, high and expert.",
            code="confidence_unreadable",
            heading=found.heading,
        )
        return None, [] if matches(words.PROSE, found.heading) else [unreadable]
    return found, []


def is_about_confidence(column: Line) -> bool:
    """`Confidence in your overall score` is, and `Team expertise` is not."""
    heading, thing = plain(column.heading), words.THING
    match = re.search(rf"{words.SURENESS}(?!tial)|overall|^conf?$", heading)
    is_theirs = re.search(rf"{thing}s?'?s? expertise|expertise of (?:the )?{thing}", heading)
    is_criterion = is_theirs or weighted(column.heading).weight is not None
    return match is not None and match[0] != "overall" and not is_criterion


def _own_score(evidence: Evidence) -> Scoring | None:
    """Find it by its heading, or else by its being the total of the others."""
    headed = _headed_as_score(evidence)
    totals = {} if evidence.system.name else evidence.totals  # an export's headings say which
    sums = [c for c in totals if totals[c].is_a_score and not _only_adds_confidence(c, evidence)]
    total = max(reversed(sums), key=lambda column: len(totals[column].parts), default=None)
    inside = [column for column in headed if total and column in totals[total].parts]
    # One plain Score stays the score, even where another column adds to it.
    if total and (not headed or total in headed or inside and not _is_plain(inside[0])):
        headed, inside = [total], []
    if not headed:
        return None
    own = headed[0]
    shown = _shown_beside(own, evidence)
    scoring = Scoring(
        own, shown, [Assumption("the score", own.heading, "score_column")] * bool(shown)
    )
    if len(headed) > 1:
        cause = Message("Several columns could be the score.")
        return _ask(scoring, "which_score", cause, headed, [c for c in headed if c.holds_numbers])
    if total and inside:
        cause = Message("{total!r} adds more to {own!r}.", total=total.heading, own=own.heading)
        return _ask(scoring, "score_is_part_of_total", cause, [total, own])
    if revised := without(evidence.revised, own):
        return _ask_if_revised(scoring, own, revised, evidence.settings)
    others = without(_candidates(evidence), own)
    if evidence.system.name or own in evidence.totals or not others:
        return scoring
    if not evidence.varies(own):
        cause = Message("{own!r} is the same in every review of a submission.", own=own.heading)
        return _ask(scoring, "score_never_varies", cause, [own], others, criteria_first=True)
    alike = [c for c in others if c.holds_numbers and _are_alike([own, c], evidence)]
    if alike and own.holds_numbers and not _is_plain(own):
        cause = Message("{own!r} may be the overall score, or one criterion.", own=own.heading)
        every = [column for column in evidence.columns if column in (own, *alike)]
        return _ask(scoring, "score_may_be_criterion", cause, [own], every, criteria_first=True)
    return scoring


def _ask_if_revised(
    scoring: Scoring, own: Line, revised: list[Line], settings: Settings
) -> Scoring:
    if any(settings.keeps(column.heading) for column in revised):
        return replace(scoring, findings=[])  # nothing is assumed
    names = [column.heading for column in revised]
    cause = Message("{names!r} may replace {own!r}.", names=names, own=own.heading)
    clause = Message("{names!r} counts where given, else {own!r}", names=names, own=own.heading)
    later = Offer(clause, {"keep": names})
    return _ask(scoring, "revised_score", cause, [own, *revised], likeliest=[later])


def _is_plain(column: Line) -> bool:
    """Whether it is headed as the score, in a way that no criterion is."""
    return (
        matches(_PLAINLY_SCORE, column.heading)
        and not mentions(words.USUAL_CRITERION, column.heading)
        or mentions("overall", column.heading)
    )


def _headed_as_score(evidence: Evidence) -> list[Line]:
    free = [
        column
        for column in evidence.free
        if not matches(_AVERAGE, column.heading)
        and weighted(column.heading).weight is None
        and not _only_adds_confidence(column, evidence)
    ]
    for columns, pattern in product(
        (without(free, *evidence.revised), free), evidence.system.score
    ):
        if found := matching(columns, pattern):
            scored = [column for column in found if column.holds_scores]
            return scored or [column for column in found if column.sample] or found
    # As `Cheese score` or `JMark` is, unless others are too, or are criteria on its scale.
    candidates = _candidates(evidence)
    spoken = [c for c in candidates if c in free and mentions(f"{words.RATING}|liking", c.heading)]
    rivals = [
        c for c in without(candidates, *spoken) if spoken and _are_alike([c, spoken[0]], evidence)
    ]
    return spoken if len(spoken) == 1 and not rivals else []


def _only_adds_confidence(column: Line, evidence: Evidence) -> bool:
    """A score plus the reviewer's confidence is no better score."""
    parts = evidence.totals[column].parts if column in evidence.totals else []
    judged = [part for part in parts if not is_about_confidence(part)]
    return len(judged) == 1 and matches("|".join(evidence.system.score), judged[0].heading)


def _shown_beside(own: Line, evidence: Evidence) -> list[Line]:
    """A column that does not count must never be the cause of a refusal, so all are numbers."""
    others = [
        column
        for column in without(evidence.possible, own)
        if 0 < column.top <= UNLIKE_TOPS * own.top
        and not matches(rf"(?:.* )?{words.ID}", column.heading)
    ]
    parts = evidence.totals[own].parts if own in evidence.totals else others
    shown = [column for column in parts if len(column.figures) == len(column.sample)]
    kept = [c for c in without(evidence.revised, own, *shown) if evidence.settings.keeps(c.heading)]
    return shown + kept


def _candidates(evidence: Evidence) -> list[Line]:
    return without(evidence.possible, *matching(evidence.possible, _SELDOM_CRITERION))


def _without_own_score(evidence: Evidence) -> Scoring:
    scored = [column for column in evidence.free if column.holds_scores]
    places = list(filter(evidence.varies, matching(scored, words.PLACES)))
    unlikely = matching(scored, f"{_NEVER_CRITERION}|{_SELDOM_CRITERION}")
    weighed = [c for c in evidence.columns if c.heading and weighted(c.heading).weight is not None]
    found = evidence.likeliest(_candidates(evidence) or places or without(scored, *unlikely))
    if weighed:
        return Scoring(
            criteria=[c for c in evidence.columns if c in weighed or c in found and c.holds_numbers]
        )
    last_resort = list(filter(evidence.varies, without(scored, *matching(scored, words.STATISTIC))))
    if not found and last_resort:
        cause = Message("No column is headed like a score.")
        return _ask(Scoring(last_resort[0]), "no_score_column", cause, last_resort, must_stop=True)
    if not found:
        raise InputError(
            "No column holds individual scores. If they are words, {scale} with those from worst "
            "to best. Otherwise {fix}. If the file has only averages: {export}",
            code="no_score_column",
            fix=Fix("score_column", choices=tuple(c.option_value for c in evidence.columns)),
            scale=Fix("scale"),
            export=evidence.system.better_export,
        )
    found = [column for column in found if not _is_rescaled_copy(column, found)]
    return _lone_score(found[0], evidence) if len(found) == 1 else _criteria(found, evidence)


def _is_rescaled_copy(column: Line, columns: list[Line]) -> bool:
    """As a mark converted to another scale is, beside the mark itself."""
    before = columns[max(columns.index(column) - 1, 0)]
    if column.decimals <= before.decimals or column.figures.keys() != before.figures.keys():
        return False
    own, theirs = (list(line.figures.values()) for line in (column, before))
    return min(len(set(own)), len(set(theirs))) > 3 and np.corrcoef(own, theirs)[0, 1] > 1 - 1e-6


def _lone_score(score: Line, evidence: Evidence) -> Scoring:
    """It may be minutes, with the verdict in words beside it, or one of two criteria."""
    scoring = Scoring(score, [], [Assumption("the score", score.heading, "score_column")], True)
    rivals = [
        column
        for column in without(evidence.free, score)
        if 2 * len(column.cells) > len(score.cells)
        and all(agreements(column, ids) is None for ids in evidence.ids[:1])
        and (
            column in evidence.likeliest(evidence.possible) and not evidence.agreed(column)
            if column.holds_numbers
            else column.holds_scores and len(column.names) <= _MOST_VERDICTS
        )
    ]
    if (
        not rivals
        or words.speaks_of_scores(score.heading)
        or evidence.settings.scale
        and not rivals[0].holds_numbers
    ):
        return scoring
    cause = Message("No heading says which column is the score.")
    numeric = [column for column in (score, *rivals) if column.holds_numbers]
    singles = rivals + [score] if mentions(words.EITHER_WAY, score.heading) else [score, *rivals]
    return _ask(scoring, "score_guessed", cause, singles, numeric)


def _criteria(found: list[Line], evidence: Evidence) -> Scoring:
    """Take the columns of scores that were `found` as criteria, with any others like them."""
    top = max(column.top for column in found)
    alike = [
        column
        for column in without(evidence.columns, *evidence.totals)
        if column in found
        or column.holds_numbers
        and _mostly_within(column, 0, top)
        and _joins_rubric(column, evidence)
    ]
    doubtful = [column for column in alike if _is_doubtful(column, alike, evidence)]
    criteria = [c for c in alike if c in found or not (c in doubtful and _is_aside(c))]
    names = ", ".join(column.heading for column in criteria)
    scoring = Scoring(None, criteria, [Assumption("the score", f"mean of {names}", "criteria")])
    spoken = [column for column in criteria if words.speaks_of_scores(column.heading)]
    last_first = spoken[::-1] if len(spoken) < len(criteria) else []
    if not _are_alike(found, evidence):
        cause = Message(
            "{names!r:12} seem to be on different scales.", names=[c.heading for c in found]
        )
        usual = max(
            ([c for c in found if _are_alike([each, c], evidence)] for each in found), key=len
        )
        singles = last_first or sorted(found, key=lambda column: -column.top)
        # A formula can only answer by declaring the scale.
        scales = [_offer_of_scale(usual), _offer_of_scale(criteria)]
        return _ask(
            scoring,
            "which_criteria",
            cause,
            singles,
            usual,
            criteria,
            criteria_first=True,
            also=scales,
        )
    if doubtful:
        cause = Message(
            "{odd!r} may be no criterion like the others.", odd=[c.heading for c in doubtful]
        )
        sure = without(alike, *doubtful)
        return _ask(
            scoring,
            "criteria_guessed",
            cause,
            sure[: len(sure) == 1],
            sure,
            alike,
            criteria_first=True,
        )
    if (
        evidence.system.has_accounts
        and not evidence.system.packed
        or last_first[-1:] == criteria[-1:]
    ):
        cause = Message("No heading says plainly which column is the overall score.")
        return _ask(scoring, "criteria_guessed", cause, last_first or criteria, criteria)
    return scoring


def _are_alike(columns: Sequence[Line], evidence: Evidence) -> bool:
    """Whether they share a scale, or their headings show that they need not: `Design /20`."""
    if evidence.settings.scale or all(
        re.search(r"\d\W*$|\d ?[a-z]+\W*$", c.heading) for c in columns
    ):
        return True
    tops = [top for column in columns if (top := evidence.usual_top(column))]
    return not tops or max(tops) <= UNLIKE_TOPS * min(tops)


def _joins_rubric(column: Line, evidence: Evidence) -> bool:
    """Among criteria, Budget and Technical expertise are criteria too, if reviewers differ."""
    if matches(words.PLACES, column.heading):  # `Market position`: a judge gives each place once
        given = [(evidence.ids[0][n % len(evidence.ids[0])], x) for n, x in column.figures.items()]
        return evidence.varies(column) and len(set(given)) < len(given)
    if matches(_NEVER_CRITERION, column.heading) or evidence.agreed(column) and _is_aside(column):
        return False
    if is_about_confidence(column):
        is_theirs = mentions(rf"{words.PERSON}|your?|my|self", column.heading)
        return not (
            is_theirs
            or evidence.settings.confidence_column
            or _is_plain_confidence(column, evidence)
        )
    return evidence.varies(column)


def _is_plain_confidence(column: Line, evidence: Evidence) -> bool:
    """After the criteria, Confidence is the reviewer's. Amid them it may be the speaker's."""
    scored = [other for other in evidence.possible if other.holds_numbers]
    is_amid = bool(scored) and scored[0].number < column.number < scored[-1].number
    return mentions("confidence|conf", column.heading) and not is_amid


def _is_aside(column: Line) -> bool:
    is_own_confidence = is_about_confidence(column) and matches(_REVIEWERS_OWN, column.heading)
    return is_own_confidence or matches(rf"{words.PLACES}|(?:.* )?{words.ID}", column.heading)


def _is_doubtful(column: Line, criteria: list[Line], evidence: Evidence) -> bool:
    """Expertise may be the team's or the judge's. A booth's number is agreed on by all."""
    if is_about_confidence(column) or matches(words.PLACES, column.heading):
        return True
    is_agreed = evidence.agreed(column) >= BEYOND_CHANCE / 2
    is_agreed &= not all(map(evidence.agreed, criteria))
    is_measured = mentions(_NO_MERIT, column.heading)
    return is_agreed or is_measured or _is_out_of_step(column, without(criteria, column))


def _is_out_of_step(column: Line, others: list[Line]) -> bool:
    """A risk runs against the other criteria. Hours spent keep low, and do not follow them."""
    others = others[: _MOST_VERDICTS * 2]
    keys = [key for key in column.figures if all(key in other.figures for other in others)]
    own, *theirs = np.array([[line.figures[key] for key in keys] for line in (column, *others)])
    rest = np.sum(theirs, axis=0)
    if len(own) < 2 * BEYOND_CHANCE or not (np.ptp(own) and np.ptp(rest)):
        return False
    follows = np.corrcoef(own, rest)[0, 1] * len(own) ** 0.5
    keeps_low = OFF_SCALE * own.max() < np.max(theirs, axis=1).min() and not re.search(
        r"\d", column.heading
    )
    return bool(follows < -_STANDARD_ERRORS or keeps_low and follows < _STANDARD_ERRORS)


def _mostly_within(column: Line, lowest: float, highest: float) -> bool:
    return 2 * sum(lowest <= x <= highest for x in column.figures.values()) > len(column.figures)


def _ask(
    scoring: Scoring,
    code: str,
    cause: Message,
    singles: list[Line],
    *rubrics: list[Line],
    criteria_first: bool = False,
    must_stop: bool = False,
    likeliest: Sequence[Offer] = (),
    also: Sequence[Offer] = (),
) -> Scoring:
    """Add the doubt between ranking by one of `singles`, and by the mean of one of `rubrics`."""
    by_one = [
        Offer(Message("{name!r} is the score", name=name), {"score_column": name})
        for name in (column.option_value for column in singles[:_MOST_OFFERS])
    ]
    by_mean = list(_offers_of_means(rubrics))
    offers = [*likeliest, *(by_mean + by_one if criteria_first else by_one + by_mean), *also]
    doubt = Doubt(warning("{cause}", code=code, cause=cause), offers, must_stop, is_of_layout=True)
    return replace(scoring, findings=[*scoring.findings, doubt])


def _offer_of_scale(columns: list[Line]) -> Offer:
    figures = [figure for column in columns for figure in column.figures.values()] or [0]
    scale = str(Scale(min(figures), max(figures)))
    return Offer(Message("the scores are on the scale {scale}", scale=scale), {"scale": scale})


def _offers_of_means(rubrics: Sequence[list[Line]]) -> Iterator[Offer]:
    for names in ([column.option_value for column in rubric] for rubric in rubrics if rubric[1:]):
        clause = Message("the score is the mean of {names!r:12}", names=names)
        yield Offer(clause, {"criteria": criteria_option(names)})
