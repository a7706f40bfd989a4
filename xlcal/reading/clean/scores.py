"""From what a score cell holds to a number: words, fractions, and marks for "not reviewed"."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from xlcal.messages import Fix, Message
from xlcal.notices import note
from xlcal.reading.findings import BadCells, Finding, Offer
from xlcal.reading.raw import RawReviews, ScoreCells, holds, mapped
from xlcal.reading.vocabulary.scores import (
    BETWEEN_RATE_WORDS,
    GRADE,
    ORDINAL,
    RATE_VALUES,
    VOTES,
    grades_in_order,
    is_withdrawal,
    word_in,
)
from xlcal.reading.vocabulary.weights import criteria_option
from xlcal.reviews import Bools, Floats
from xlcal.scale import RATE_WORDS, Scale, folded, word_scale
from xlcal.settings import Settings
from xlcal.sheets.captions import in_order_of_merit
from xlcal.sheets.cells import UNSAVED, Cell
from xlcal.sheets.values import is_mark, label, number, points, rating, remedy

_LETTERS = tuple("abcdef")
_GRADE_STEPS = {"+": 0.3, "-": -0.3}  # as in a grade point average
_USUAL_DENOMINATORS = (5, 10, 20, 100)
_MOST_MARKS = 3  # kinds of word that may each stand for no score
_MOST_WORDS = 12  # in a scale; more are names or remarks, in a column that holds no scores
_ABSENT = r"no[ -]?show|absent|dn[sf]|(?:did )?not (?:show|present|submit|attend|finish)\w*.*"
_WITH_UNIT = re.compile(r"(\d+(?:[.,]\d+)?) ?(?!th)([^\W\d]+\.?)")
_NOT_A_SCORE = Message("not a score")
_DOUBTFUL_FIGURES = (  # the least other score that casts the doubt, the figure, and the doubt
    (
        200,
        r"[1-9][.,]\d{3}",
        Message("either thousands or decimals"),
        Message("Write the scores without a thousands separator."),
    ),
    (
        2,
        r"\d\d?(?:[.,]\d+)? ?%",
        Message("either a share or points"),
        Message("Write all scores with the % sign, or none."),
    ),
)


def with_values(
    raw: RawReviews, cells: ScoreCells, settings: Settings
) -> tuple[ScoreCells, Scale | None, list[Finding]]:
    """Give each cell its number or NaN, with the scale if it is declared or the words imply one.

    A cell that enters a score is a bad one if it cannot be read. The others are only shown.
    """
    cells = _without_unit(cells)
    is_counted = raw.enter_score(cells)
    counted = cells.only(is_counted)
    given, stored = settings.scale, raw.stored_scale
    if stored and (given is None or given.words and set(given.words) <= set(stored.words)):
        given = stored  # which may have steps such as B+ between the declared words
    reader = _Reader(counted.distinct_scores, given, settings.not_reviewed)
    reader.takes_numbers |= stored is not None
    found = mapped(reader.value, counted.score)
    is_unread = np.equal(found, None)  # type: ignore[call-overload]
    counted = replace(counted, value=found.astype(float))
    findings: list[Finding] = [*_unreadable(raw, counted, is_unread, reader.scale)]
    findings += _doubtful_figures(counted)
    values = np.empty(len(cells))
    values[is_counted], of_fractions = _on_one_denominator(counted)
    reader.takes_numbers = True
    values[~is_counted] = mapped(reader.value, cells.score[~is_counted]).astype(float)
    return replace(cells, value=values), reader.scale, findings + of_fractions


def _without_unit(cells: ScoreCells) -> ScoreCells:
    """Where every score ends in the same word, as `6 p` and `10 p` do, that is their unit."""
    given = [cell for cell in cells.distinct_scores if cell is not None and not is_mark(cell)]
    found = {cell: match for cell in given if (match := _WITH_UNIT.fullmatch(word_in(cell)))}
    if not 2 < len(found) == len(given) or len({match[2] for match in found.values()}) > 1:
        return cells
    figures = {cell: match[1] for cell, match in found.items()}
    return replace(cells, score=mapped(lambda cell: figures.get(cell, cell), cells.score))


def _figure(cell: Cell) -> float | None:
    return given.number if (given := points(cell)) else number(cell)


class _Reader:
    """Knows what each cell is worth, given the scale and all the other cells."""

    def __init__(
        self, cells: Collection[Cell], declared: Scale | None, not_reviewed: Sequence[str]
    ) -> None:
        self._marks = {folded(mark) for mark in not_reviewed}
        self._marked_numbers = {number(mark) for mark in not_reviewed} - {None}
        cells = [cell for cell in cells if not self._is_declared_mark(cell)]
        words = {word_in(cell) for cell in cells} - {""}
        numbers = [value for cell in cells if (value := _figure(cell)) is not None]
        self.scale = _with_words(declared or _implied_scale(words, numbers), words)
        self._words = _word_values(self.scale, words, has_numbers=bool(numbers))
        # On a scale of the chair's own words, a number could be any of them.
        self.takes_numbers = not (self.scale and self.scale.words) or self.scale.worst == 0

    def value(self, cell: Cell) -> float | None:
        """NaN for a blank or a mark, and None for what cannot be read."""
        if cell is None or self._is_declared_mark(cell):
            return math.nan
        found = rating(cell)
        if found is None:
            return None
        if (whole := folded(label(cell))) in self._words:
            return self._words[whole]
        if found.word != "none" and is_mark(found.word):  # also `0: N/A`
            return math.nan
        if found.number is not None and (self.takes_numbers or found.number < 0):
            return found.number
        if found.word in self._words:
            return self._words[found.word]
        if self.takes_numbers and (given := points(cell)):
            return given.number
        if self.takes_numbers and (place := ORDINAL.fullmatch(found.word)):
            return float(place[1])
        return math.nan if found.is_mark or is_withdrawal(cell) else None

    def _is_declared_mark(self, cell: Cell) -> bool:
        return bool(self._marks) and (
            folded(label(cell)) in self._marks or number(cell) in self._marked_numbers
        )


def _implied_scale(words: set[str], numbers: list[float]) -> Scale | None:
    """Recommendations, votes, or letters with A best, where the scores are written so."""
    if words & RATE_VALUES.keys() and all(value <= 1 for value in numbers):
        return RATE_WORDS
    if not words or any(value >= 0 for value in numbers):
        return None
    if letters := {grade[1] for word in words if (grade := GRADE.fullmatch(word))}:
        return word_scale([each.upper() for each in _LETTERS if each <= max(*letters, "b")][::-1])
    if words & (BETWEEN_RATE_WORDS.keys() - VOTES.keys()):
        return RATE_WORDS
    if votes := words & VOTES.keys():
        ends = {"reject", "accept"} if votes & {"reject", "accept"} else {"no", "yes"}
        return _scale_of({word.capitalize(): VOTES[word] for word in votes | ends})
    return None


def _with_words(scale: Scale | None, words: set[str]) -> Scale | None:
    """The scale with the steps between its words that were used, such as B+ or Accept."""
    if scale is None or not scale.words:
        return scale
    values = {folded(word): value for word, value in scale.words}
    added = {}
    for word in words - values.keys():
        if scale == RATE_WORDS and word in BETWEEN_RATE_WORDS:
            added[word.title()] = BETWEEN_RATE_WORDS[word]
        elif word[:-1] in values and word[-1] in _GRADE_STEPS and len(word) == 2:
            added[word.upper()] = round(values[word[:-1]] + _GRADE_STEPS[word[-1]], 1)
    return _scale_of(dict(scale.words) | added) if added else scale


def _scale_of(values: dict[str, float]) -> Scale:
    words = sorted(values.items(), key=lambda item: (item[1], len(item[0]), item[0]))
    return Scale(words[0][1], words[-1][1], tuple(words))


def _word_values(scale: Scale | None, words: set[str], has_numbers: bool) -> dict[str, float]:
    """On a scale of numbers, the usual words are spread over it."""
    if scale is None or scale.words:
        return {folded(word): value for word, value in (scale.words if scale else ())}
    shares = dict(RATE_VALUES)
    if words & RATE_VALUES.keys():
        shares |= BETWEEN_RATE_WORDS
    elif not has_numbers:
        shares |= VOTES
    return {word: scale.worst + share * scale.span for word, share in shares.items()}


def _unreadable(
    raw: RawReviews, cells: ScoreCells, is_unread: Bools, scale: Scale | None
) -> Iterator[BadCells]:
    """Those that Excel got wrong, by their remedy, and then those that were typed."""
    if not is_unread.any():
        return
    remedies = np.where(is_unread, mapped(remedy, cells.score), "")
    for mend in filter(None, dict.fromkeys(remedies)):
        advice = Message(
            "{mend}, or clear the cell if the {noun} was not reviewed.", mend=mend, noun=raw.noun
        )
        offers = []
        if mend == remedy(UNSAVED) and raw.weights and raw.counted == [""]:
            clause = Message("a review's score is the mean of its criteria")
            offers = [Offer(clause, {"criteria": criteria_option(raw.weights)})]
        yield cells.bad(remedies == mend, "not_a_score", _NOT_A_SCORE, advice, offers)
        is_unread = is_unread & (remedies != mend)
    if is_unread.any():
        yield cells.bad(
            is_unread, "not_a_score", _NOT_A_SCORE, *_about_text(cells, is_unread, scale)
        )


def _about_text(
    cells: ScoreCells, is_unread: Bools, scale: Scale | None
) -> tuple[Message, list[Offer]]:
    """Advise on text in place of scores: a scale of words, a mark for no score, or a slip."""
    words = {label(cell) for cell in cells.distinct_scores if word_in(cell)}
    texts = list({folded(label(cell)): label(cell) for cell in cells.score[is_unread]}.values())
    has_numbers = any(_figure(cell) is not None for cell in cells.distinct_scores)
    ordered = len(words) <= _MOST_WORDS and (grades_in_order(words) or in_order_of_merit(words))
    if ordered and not has_numbers:
        clause = Message("the scores run {words:12} from worst to best", words=ordered)
        return Message("It may be a word of your scale."), [
            Offer(clause, {"scale": ",".join(ordered)})
        ]
    if 2 * is_unread.sum() > cells.is_filled.sum() and len(words) > _MOST_WORDS:
        return Message("These may be the wrong cells: {fix}.", fix=Fix("scores_at")), []
    if not has_numbers and not (scale and 2 * is_unread.sum() < cells.is_filled.sum()):
        advice = Message(
            "If your scores are words ({words:12}), {fix} with all of them from worst to best, "
            "such as poor,fair,good.",
            words=sorted(words),
            fix=Fix("scale"),
        )
        return advice, []
    wanted = Message("one of {scale}", scale=str(scale)) if scale and scale.words else "a number"
    advice = Message("Type {wanted}, or clear the cell.", wanted=wanted)
    # Text with a figure in it is an attempt at a score, which only the chair can mend.
    if len(texts) > _MOST_MARKS or any(re.search(r"\d", text) for text in texts):
        return advice, []
    offers = [
        Offer(Message("{texts!r} means not reviewed", texts=texts), {"not_reviewed": texts}),
        Offer(
            Message("{texts!r} is a score of 0", texts=texts),
            {"read_as": [f"{text}=0" for text in texts]},
        ),
    ]
    is_absence = all(re.fullmatch(_ABSENT, folded(text)) for text in texts)
    return advice, offers[::-1] if is_absence else offers


def _doubtful_figures(cells: ScoreCells) -> Iterator[BadCells]:
    """Beside 900, 1,250 may be a thousand and more. Beside 75, 80% is not 0.8."""
    for least, figure, doubt, advice in _DOUBTFUL_FIGURES:
        texts = (cell for cell in cells.distinct_scores if isinstance(cell, str))
        doubtful = {text for text in texts if re.fullmatch(figure, text.strip())}
        if doubtful and (cells.value >= least).any():
            chosen = holds(doubtful.__contains__, cells.score)
            yield cells.bad(chosen, "doubtful_figure", doubt, advice)


def _on_one_denominator(cells: ScoreCells) -> tuple[Floats, list[Finding]]:
    """Among scores such as 8/10, 4/5 counts as 8. Each criterion may have its own denominator."""
    fractions = {c: found.out_of for c in cells.distinct_scores if (found := points(c))}
    if not any(fractions.values()):
        return cells.value, []
    findings: list[Finding] = []
    values, out_of = cells.value.copy(), mapped(fractions.get, cells.score).astype(float)
    has_denominator = ~np.isnan(out_of + values)
    for criterion in dict.fromkeys(cells.criterion[has_denominator]):
        is_own = (cells.criterion == criterion) & ~np.isnan(values)
        is_fraction, plain = is_own & has_denominator, values[is_own & ~has_denominator]
        usual = Counter(out_of[is_fraction].tolist()).most_common(1)[0][0]
        # Unless the plain numbers are out of the same, 4/5 may mean "4 or 5", and 1/2 a half.
        top = plain.max(initial=0)
        is_their_scale = usual in _USUAL_DENOMINATORS and usual <= 2 * top
        if top > usual or len(plain) > is_fraction.sum() and not is_their_scale:
            advice = Message("Type a plain number, or type every score with what it is out of.")
            fault = Message("not a score like the others")
            findings.append(cells.bad(is_fraction, "doubtful_figure", fault, advice))
        elif (converted := is_fraction & (out_of != usual)).any():
            values[converted] *= usual / out_of[converted]
            findings.append(
                note(
                    "Scores out of another number were converted to scores out of {usual}: "
                    "{places}.",
                    code="converted_scores",
                    usual=usual,
                    places=cells.places(converted),
                )
            )
    return values, findings
