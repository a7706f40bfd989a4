"""From the score cells to numbers on one scale: words, marks, negatives, and the guess."""

import re
from collections.abc import Sequence

import numpy as np

from xlcal.notices import InputError, Notice, counted, listed
from xlcal.reading.draft import Draft, Entry
from xlcal.reading.values import described, label, number, rating, remedy
from xlcal.reviews import Bools, Floats
from xlcal.scale import RATE_WORDS, Scale, folded, word_scale

LETTERS = tuple("abcdef")
_RATE_VALUES = {folded(word): value for word, value in RATE_WORDS.words}
_GOOD = re.compile(r"\b(accept|excellent|exceptional|outstanding)\b")
_BAD = re.compile(r"\b(reject|poor)\b")


def known_words(scale: Scale | None) -> set[str]:
    """The words that are scores whatever else the sheet holds."""
    return {*_RATE_VALUES, *(folded(word) for word, _ in (scale.words if scale else ()))}


def implied_scale(entries: Sequence[Entry]) -> Scale | None:
    """RATE's five words, or letters with A best, where the scores are written so."""
    ratings = [found for cell in {entry.score for entry in entries} if (found := rating(cell))]
    words = {found.word for found in ratings if found.number is None}
    numbers = [found.number for found in ratings if found.number is not None]
    if words & set(_RATE_VALUES) and all(value <= 1 for value in numbers):
        return RATE_WORDS
    letters = words & set(LETTERS)
    if letters and all(value < 0 for value in numbers):
        return word_scale(
            [letter.upper() for letter in LETTERS if letter <= max(*letters, "b")][::-1]
        )
    return None


def score_values(draft: Draft, entries: Sequence[Entry], scale: Scale | None) -> Floats:
    """Each entry's score, and NaN for a blank or a mark. Anything else is refused by its place."""
    words = {folded(word): value for word, value in scale.words} if scale else {}
    if scale and not words:
        words = {word: scale.worst + unit * scale.span for word, unit in _RATE_VALUES.items()}
    known: dict[tuple[type, object], float] = {(type(None), None): np.nan}
    values = np.empty(len(entries))
    for index, entry in enumerate(entries):
        key = type(entry.score), entry.score
        if key not in known:
            known[key] = _value(draft, entry, scale, words)
        values[index] = known[key]
    _refuse_thousands(entries, values)
    return values


def _value(draft: Draft, entry: Entry, scale: Scale | None, words: dict[str, float]) -> float:
    found = rating(entry.score)
    if found is None:
        raise _not_a_score(draft, entry, scale)
    if (whole := folded(label(entry.score))) in words:
        return words[whole]
    own_words = scale is not None and bool(scale.words) and scale != RATE_WORDS
    if found.number is not None and (not own_words or found.number < 0):
        return found.number
    if found.word in words:
        return words[found.word]
    if found.is_mark:
        return np.nan
    raise _not_a_score(draft, entry, scale)


def _not_a_score(draft: Draft, entry: Entry, scale: Scale | None) -> InputError:
    complaint = f"holds {described(entry.score)}, which is not a score. "
    if fix := remedy(entry.score):
        advice = f"{fix}, or clear the cell if the paper was not reviewed."
    else:
        wanted = f"one of {scale}" if scale and scale.words else "a number"
        advice = f"Type {wanted}, or clear the cell if the paper was not reviewed."
        texts = {label(other.score) for other in draft.entries if _is_word(other.score)}
        if (
            _is_word(entry.score)
            and not any(number(other.score) for other in draft.entries)
            or len(texts) > 2
        ):
            advice += (
                f" If your scores are words ({listed(sorted(text[:30] for text in texts), 7)}), "
                "give them all from worst to best, as in --scale poor,fair,good."
            )
    return entry.sheet.refusal(entry.row, entry.column, complaint + advice)


def _is_word(cell: object) -> bool:
    found = rating(cell)
    return (
        found is not None
        and found.number is None
        and found.word[:1].isalpha()
        and not found.is_mark
    )


def _refuse_thousands(entries: Sequence[Entry], values: Floats) -> None:
    """Beside scores in the hundreds, 1,250 may be a thousand and more, or one and a quarter."""
    if not (np.abs(values) >= 200).any():
        return
    for entry in entries:
        if isinstance(entry.score, str) and re.fullmatch(r"\s*[1-9][.,]\d{3}\s*", entry.score):
            raise entry.sheet.refusal(
                entry.row,
                entry.column,
                f"holds {described(entry.score)}, which could be thousands or decimals. Write the "
                "scores without a thousands separator.",
            )


def placeholders(
    draft: Draft, entries: Sequence[Entry], values: Floats, declared: Scale | None
) -> Bools:
    """Which negative numbers mean "not reviewed", with a warning where that is in doubt."""
    negative = values < 0
    if declared or not negative.any():
        return negative & (declared is not None and declared.lowest >= 0)
    distinct, others = np.unique(values[negative]), values[values >= 0]
    top = others.max(initial=0)
    first = entries[int(np.argmax(negative))].place
    found = f"{counted(int(negative.sum()), 'negative number')} (the first in {first})"
    if draft.is_grid and _look_like_scores(distinct, others, draft.has_blanks):
        end = max(top, -distinct[0])
        message = (
            f"Left out as not reviewed, though they look like scores: {found}. If they are "
            f"scores, this ranking is wrong: give --scale=-{end:g}:{end:g} (in a formula, worst "
            "and best)."
        )
        if not len(others):
            raise InputError(message)
        draft.notices.append(Notice("warning", message, first))
    elif not draft.is_grid and len(distinct) == 1 and len(others):
        message = (
            f"{distinct[0]:g} was counted as a score, but no other negative value occurs: {found}. "
            f"If it means not reviewed, give --scale={others.min():g}:{top:g} (in a formula, worst "
            "and best)."
        )
        draft.notices.append(Notice("warning", message, first))
    return negative & draft.is_grid


def _look_like_scores(negatives: Floats, others: Floats, has_blanks: bool) -> bool:
    """A placeholder is one value: -1 instead of blanks, or something far off such as -99."""
    top = others.max(initial=0)
    if len(negatives) > 1:
        return True
    if -negatives[0] > max(top, 3):
        return False
    whole = bool((others % 1 == 0).all())
    return negatives[0] != -1 or whole and (has_blanks or top <= 3 and 0 in others)


def check_within(entries: Sequence[Entry], values: Floats, scale: Scale) -> None:
    outside = np.flatnonzero((values < scale.lowest - 1e-9) | (values > scale.highest + 1e-9))
    if len(outside):
        entry = entries[outside[0]]
        more = f" ({len(outside) - 1:,} more are outside it too)" if len(outside) > 1 else ""
        raise entry.sheet.refusal(
            entry.row,
            entry.column,
            f"holds {values[outside[0]]:g}, which is outside the scale {scale}{more}. Correct the "
            "score, or the scale.",
        )


def guessed_scale(draft: Draft, entries: Sequence[Entry], values: Floats) -> Scale:
    """Higher is better, unless captions such as `1: accept` and `5: reject` say otherwise."""
    lowest, highest = float(values.min()), float(values.max())
    if lowest >= 0 and highest <= 1:
        lowest, highest = 0.0, 1.0
    _warn_of_slip(draft, entries, values)
    captioned = [found for cell in {entry.score for entry in entries} if (found := rating(cell))]
    good, bad = (
        [
            found.number
            for found in captioned
            if found.number is not None and kind.search(found.word)
        ]
        for kind in (_GOOD, _BAD)
    )
    if good and bad and max(good) < min(bad):
        return Scale(highest, lowest)
    return Scale(lowest, highest)


def _warn_of_slip(draft: Draft, entries: Sequence[Entry], values: Floats) -> None:
    """With no declared scale to refuse it, 44 typed for 4 would quietly top the ranking."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 4:
        return
    for end, inner, far in ((-1, -2, 0), (0, 1, -1)):
        gap, rest = abs(distinct[end] - distinct[inner]), abs(distinct[inner] - distinct[far])
        if gap > 1.5 * rest and counts[end] <= max(1, len(values) // 10):
            place = entries[int(np.argmax(values == distinct[end]))].place
            message = (
                f"The score {distinct[end]:g} in {place} lies far from all the others. If it is a "
                "slip or a placeholder, correct it; otherwise confirm the scale with --scale."
            )
            draft.notices.append(Notice("warning", message, place))


_SURENESS = {
    **{"z": 1, "y": 2, "x": 3},  # HotCRP's letters
    **{"none": 0, "very low": 0.5, "low": 1, "medium": 2, "high": 3, "very high": 4, "expert": 4},
    **{"no familiarity": 1, "some familiarity": 2, "knowledgeable": 3, "moderate": 2},
}


def confidence_value(cell: object) -> float | None:
    """NaN where none is stated, and None where the cell cannot be read."""
    found = rating(cell)
    if found is None:
        return np.nan if cell is None else None
    if (value := number(cell)) is not None:
        return value if value >= 0 else np.nan
    return _SURENESS.get(found.word, np.nan if found.is_mark else None)


def confidence_values(entries: Sequence[Entry]) -> Floats | None:
    values = np.full(len(entries), np.nan)
    for index, entry in enumerate(entries):
        if entry.confidence is None:
            continue
        value = confidence_value(entry.confidence)
        if value is None:
            fix = remedy(entry.confidence) or "Type a number, or low, medium, high or expert"
            complaint = f"holds {described(entry.confidence)}, which is not a confidence."
            raise entry.sheet.refusal(
                entry.row, entry.confidence_column, f"{complaint} {fix}, or clear the cell."
            )
        values[index] = value
    return None if np.isnan(values).all() else values
