"""Several criteria a review. Its score is the file's own total, or else their weighted mean."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from xlcal.messages import Fix, Message
from xlcal.notices import Notice, note, warning
from xlcal.panel import Criterion
from xlcal.reading.findings import Doubt, Finding, Offer, Skipped
from xlcal.reading.raw import RawReviews, ScoreCells, holds, mapped
from xlcal.reading.vocabulary.weights import criteria_option
from xlcal.reviews import Bools, Floats, Ints, ratio
from xlcal.scale import Scale
from xlcal.settings import Settings
from xlcal.sheets.captions import stated_range
from xlcal.sheets.values import is_mark, number

EMPTY_TOTAL = "with a total of empty cells"  # as the receipt counts it
_DIGITS = 12
_ROUNDED = 0.051  # a total may be shown to one decimal
_MOSTLY = 0.8  # of the totals must follow a formula for it to be theirs
_LOWEST_TOP = 3  # no criterion is scored on a shorter scale than 1 to 3
_SPARE_REVIEWS = 3  # beyond one for each weight, or any totals would fit some weights


@dataclass(frozen=True, eq=False)
class Rubric:
    """One row for each review, and one column for each criterion."""

    reviews: ScoreCells  # each with the first of its cells that count
    weights: dict[str, float]
    values: Floats
    cells: Ints  # each value's index in `scored`, or -1 if the review has no such cell
    scored: ScoreCells
    total_weights: Floats | None = None  # where the file's own total is worked out from these

    def only(self, chosen: Bools) -> "Rubric":
        reviews = self.reviews.only(chosen)
        return replace(self, reviews=reviews, values=self.values[chosen], cells=self.cells[chosen])

    def criteria(self) -> tuple[Criterion, ...]:
        whole = sum(self.weights.values()) or 1
        return tuple(
            Criterion(name, weight / whole, self.values[:, column])
            for column, (name, weight) in enumerate(self.weights.items())
        )

    @property
    def is_counted(self) -> Bools:
        """For each criterion, whether it enters the score."""
        return np.array([weight > 0 for weight in self.weights.values()], dtype=bool)

    @property
    def in_total(self) -> list[str]:
        """The criteria from which the file's own total is worked out, if it is."""
        weights = () if self.total_weights is None else self.total_weights
        return [name for name, weight in zip(self.weights, weights, strict=False) if weight]

    def filled(self, criterion: str) -> ScoreCells:
        """The cells that hold a score for it. "" stands for the review's own score."""
        if not criterion:
            return self.reviews
        column = list(self.weights).index(criterion)
        return self.scored.at(self.cells[~np.isnan(self.values[:, column]), column])


def combined(raw: RawReviews, scored: ScoreCells) -> Rubric:
    """`scored` has at most one cell for each reviewer, submission and criterion."""
    if not raw.weights:
        nothing = np.empty((len(scored), 0))
        return Rubric(scored, {}, nothing, nothing.astype(np.intp), scored)
    cells = _table(scored, [*raw.weights, ""])
    values = np.where(cells >= 0, scored.value[cells], np.nan)
    weights = np.array(list(raw.weights.values()), dtype=float)
    counting = np.append(weights > 0, not weights.any())
    # A review is placed at its first filled cell that counts, or failing that at any cell it has.
    claim = (cells >= 0) * (1 + counting + (counting & ~np.isnan(values)))
    leading = claim.argmax(axis=1)
    reviews = scored.at(cells[np.arange(len(cells)), leading])
    parts, totals = values[:, :-1], values[:, -1]
    rubric = Rubric(reviews, dict(raw.weights), parts, cells[:, :-1], scored)
    if weights.any():
        return replace(rubric, reviews=replace(reviews, value=_means(rubric, weights)))
    return replace(
        rubric, reviews=replace(reviews, value=totals), total_weights=_total_weights(parts, totals)
    )


def _means(rubric: Rubric, weights: Floats) -> Floats:
    """An empty criterion gets the same share of its points as the rest got of theirs."""
    parts, ranges = rubric.values, list(map(stated_range, rubric.weights))
    tops = np.array([found.highest if found and all(ranges) else 1 for found in ranges])
    most = weights * np.maximum(tops, 1)
    share = ratio(np.nan_to_num(parts) @ weights, ~np.isnan(parts) @ most)
    # Rounded, so that equal means tie whatever the order of the sum.
    return np.round(share * most.sum() / weights.sum(), _DIGITS)


def _table(scored: ScoreCells, names: list[str]) -> Ints:
    """The cells' indices, by review in the file's order and then by criterion."""
    _, first, review = np.unique(scored.pair, return_index=True, return_inverse=True)
    column_of = {name: column for column, name in enumerate(names)}
    cells = np.full((len(first), len(names)), -1, dtype=np.intp)
    cells[review, mapped(column_of.get, scored.criterion).astype(int)] = np.arange(len(scored))
    return cells[np.argsort(first)]


def _total_weights(parts: Floats, totals: Floats) -> Floats | None:
    """The weights that give the file's totals; None if those are a judgement of their own."""
    whole = ~np.isnan(parts).any(axis=1) & ~np.isnan(totals)
    parts, totals, count = parts[whole], totals[whole], parts.shape[1]
    if not len(totals) or count < 2:
        return None
    candidates = [np.ones(count), np.full(count, 1 / count)]
    if len(np.unique(parts, axis=0)) >= count + _SPARE_REVIEWS:
        candidates.append(np.linalg.lstsq(parts, totals, rcond=None)[0].round(4))
    for weights in candidates:
        if np.mean(abs(parts @ weights - totals) <= _ROUNDED) >= _MOSTLY and weights.min() >= 0:
            return weights
    return None


def with_sound_totals(rubric: Rubric) -> tuple[Rubric, list[Finding]]:
    """A total of no scores is no review. One that is missing, or that added up a placeholder
    such as 99, is worked out from the criteria that have a score."""
    reviews, weights = rubric.reviews, rubric.total_weights
    if weights is None:
        return rubric, []
    empty = np.isnan(rubric.values)
    of_nothing = empty.all(axis=1) & (reviews.value == 0)
    findings: list[Finding] = [Skipped(EMPTY_TOTAL, int(of_nothing.sum()))]
    worked_out = (_means(rubric, weights) * weights.sum()).round(_DIGITS - 2)
    # Where 99 means not reviewed, a total of 99 that its criteria bear out is still a score.
    is_borne_out = mapped(number, reviews.score).astype(float) == worked_out
    is_blank = (reviews.criterion != "") | ~reviews.is_filled
    missing = np.isnan(reviews.value) & ~empty.any(axis=1) & (is_blank | is_borne_out)
    if (missing & is_blank).any():
        findings.append(
            note(
                "A missing total was worked out from its criteria, like the others: {places}.",
                code="missing_total",
                places=reviews.places(missing & is_blank),
            )
        )
    totals = np.where(missing | _adds_up_placeholder(rubric, weights), worked_out, reviews.value)
    return replace(rubric, reviews=replace(reviews, value=totals)).only(~of_nothing), findings


def _adds_up_placeholder(rubric: Rubric, weights: Floats) -> Bools:
    """For each review, whether one of its criteria holds a number that is no score."""
    typed = mapped(number, rubric.scored.score).astype(float)
    holds_number = (rubric.cells >= 0) & ~np.isnan(typed[rubric.cells])
    return np.asarray((holds_number & np.isnan(rubric.values) & (weights > 0)).any(axis=1))


def is_sum_of_blanks(cells: ScoreCells) -> Bools:
    """Find the formulas over empty cells, which show 0 or, for an average, an error."""
    found = np.zeros(len(cells), dtype=bool)
    if any(sheet.hollow for sheet in cells.sheets):
        places = zip(cells.sheet, cells.row.tolist(), cells.column.tolist(), strict=True)
        found |= np.array([(row, column) in sheet.hollow for sheet, row, column in places])
    is_criterion = cells.criterion != ""
    if is_criterion.any() and "#DIV/0!" in cells.distinct_scores:
        is_given = is_criterion & cells.is_filled & ~holds(is_mark, cells.score)
        divides_by_zero = ~is_criterion & (cells.score == "#DIV/0!")
        found |= divides_by_zero & ~np.isin(cells.pair, cells.pair[is_given])
    return found


def gaps(raw: RawReviews, rubric: Rubric, settings: Settings) -> Iterator[Finding]:
    """Report the reviews that are filled in only in part, and totals that do not add up."""
    empty, has_score = np.isnan(rubric.values), ~np.isnan(rubric.reviews.value)
    if rubric.is_counted.any():
        yield from _scored_by_the_rest(rubric, empty & rubric.is_counted & has_score[:, None])
        return
    if (weights := rubric.total_weights) is not None:
        lacking = empty & (weights > 0) & (has_score & ~empty.all(axis=1))[:, None]
        reworked = _adds_up_placeholder(rubric, weights)[:, None]
        yield from _scored_by_the_rest(rubric, lacking & reworked)
        # A conference system works out its own totals, so they stand.
        is_settled = settings.score_column or raw.context.system.has_accounts
        for question in _unsound_totals(rubric, lacking & ~reworked):
            yield question if is_settled else Doubt(question, _total_or_criteria(raw))
    if rubric.weights and (unscored := ~has_score & ~empty.all(axis=1)).any():
        by_criteria = Message(
            "Fill it in or, to score every review by its criteria, {fix}.",
            fix=Fix("criteria", criteria_option(rubric.weights)),
        )
        # A field of another form, such as a metareview's, cannot score the other reviews.
        would_lose = (has_score & empty.all(axis=1)).any()
        yield warning(
            "Not counted, with criteria filled in but no overall score: {places}. {advice}",
            code="partly_filled",
            places=rubric.reviews.places(unscored),
            place=rubric.reviews.first_place(unscored),
            advice=Message("Fill it in if it should count.") if would_lose else by_criteria,
        )


def _scored_by_the_rest(rubric: Rubric, lacking: Bools) -> Iterator[Notice]:
    if lacking.any():
        yield _partly_filled(
            rubric,
            lacking,
            Message("Each is scored by its other criteria. Fill in the rest if you can."),
        )


def _unsound_totals(rubric: Rubric, lacking: Bools) -> Iterator[Notice]:
    if lacking.any():
        yield _partly_filled(rubric, lacking, Message("The file's total may count a blank as 0."))
    wrong = abs(rubric.values.sum(axis=1) - rubric.reviews.value) > _ROUNDED
    if np.all(rubric.total_weights == 1) and wrong.any():
        yield warning(
            "Unlike the other totals, not the sum of its criteria: {places}.",
            code="wrong_total",
            places=rubric.reviews.places(wrong),
            place=rubric.reviews.first_place(wrong),
        )


def _total_or_criteria(raw: RawReviews) -> list[Offer]:
    total = raw.context.headings.get("score", "Total")
    return [
        Offer(
            Message("a review's score is the mean of its filled criteria"),
            {"criteria": criteria_option(raw.weights)},
        ),
        Offer(Message("{total!r} counts as it stands", total=total), {"score_column": total}),
    ]


def _partly_filled(rubric: Rubric, lacking: Bools, outcome: Message) -> Notice:
    names, found, places = list(rubric.weights), [], []
    for review, column in np.argwhere(lacking).tolist():
        index = rubric.cells[review, column]
        places.append(
            rubric.scored.place(index) if index >= 0 else rubric.reviews.row_place(review)
        )
        found.append(
            Message(
                "{criterion!r} for {submission} in {place}",
                criterion=names[column],
                submission=rubric.reviews.submission_name[review],
                place=places[-1],
            )
        )
    return warning(
        "Only partly filled in: {count:review}, with no {found}. {outcome}",
        code="partly_filled",
        count=int(lacking.any(axis=1).sum()),
        found=found,
        place=places[0],
        outcome=outcome,
    )


def score_scale(rubric: Rubric, cells: ScoreCells, declared: Scale) -> tuple[Scale, ScoreCells]:
    """The scale of a review's score, and those of its `cells` that must lie on it.

    The chair may have declared a criterion's scale, or the total's.
    """
    if declared.words or not rubric.weights:
        return declared, cells
    if not rubric.is_counted.any():
        return _scale_of_totals(rubric, declared), cells
    of_mean = declared.times(1 / int(rubric.is_counted.sum()))
    if not _is_scale_of_sum(declared, of_mean, rubric.reviews.value, cells.value):
        return declared, cells
    # Criteria may be out of different numbers, so only a review as a whole can be too high.
    outside = rubric.reviews.only(~of_mean.holds(rubric.reviews.value))
    return of_mean, cells.only(np.isin(cells.pair, outside.pair))


def _is_scale_of_sum(declared: Scale, of_mean: Scale, means: Floats, cells: Floats) -> bool:
    if not declared.holds(cells).all():
        return bool((~of_mean.holds(means)).sum() < (~declared.holds(cells)).sum())
    # No score reaches the upper part of the scale, but their sums do.
    fills_it = 2 * means.max() > of_mean.highest >= _LOWEST_TOP
    return bool(fills_it and of_mean.lowest.is_integer() and of_mean.holds(means).all())


def _scale_of_totals(rubric: Rubric, declared: Scale) -> Scale:
    totals = rubric.reviews.value
    if rubric.total_weights is None or declared.holds(totals).all():
        return declared
    factor = round(float(rubric.total_weights.sum()), 2)
    if np.mean(declared.holds(rubric.values)) < _MOSTLY or factor <= 1:
        return declared
    scale = declared.times(factor)
    # A partly filled review's total may lie below the least that a whole one can have.
    least = min(scale.lowest, float(totals.min()))
    return Scale(least, scale.best) if scale.span > 0 else Scale(scale.worst, least)
