"""The words that people write in place of a number, and what each is worth."""

import math
import re
from collections.abc import Iterable
from string import ascii_lowercase

from xlcal.scale import RATE_WORDS, Scale, folded
from xlcal.sheets.cells import Cell
from xlcal.sheets.values import is_mark, label, points, rating

GRADE = re.compile(r"([a-f])([+-]?)")
ORDINAL = re.compile(r"(\d{1,4})(?:st|nd|rd|th)(?: place| choice)?")
RATE_VALUES = {folded(word): value for word, value in RATE_WORDS.words}
# Each lies halfway between its two neighbours among RATE's words.
BETWEEN_RATE_WORDS = {
    **{"reject": 0.15, "borderline reject": 0.4, "borderline": 0.5},
    **{"borderline accept": 0.6, "accept": 0.85},
}
VOTES = {
    **dict.fromkeys(("no", "n", "reject"), 0.0),
    **dict.fromkeys(("maybe", "borderline"), 0.5),
    **dict.fromkeys(("yes", "y", "accept"), 1.0),
}
TICKS = ("yes", "y", "x", "true", "1", "✓", "✔")

_HALF_GRADES = ("ab", "bc", "cd", "de", "ef")
_WITHDRAWAL = re.compile(
    r"(?:(?:paper|submission|entry|team) )?"
    r"(?:withdr[ae]wn?|withdrawal|retracted|desk[ _-]?reject(?:ed|ion)?|disqualified|dq|dsq"
    r"|ineligible|not eligible|cancell?ed|zurückgezogen|disqualifiziert|retirée?|retirad[oa])"
    r"(?:\W.*)?|deleted\W*"
)
_UNDECIDED = re.compile(
    r"submitted|draft|unspecified|unknown|undecided|(?:no|awaiting|pending) decision"
    r"|(?:decision )?pending|(?:under|in|awaiting) review"
)
_SURENESS = {
    **{"z": 1, "y": 2, "x": 3},  # HotCRP's letters
    **{"none": 0, "very low": 0.5, "low": 1, "medium": 2, "high": 3, "very high": 4, "expert": 4},
    **{"no familiarity": 1, "some familiarity": 2, "knowledgeable": 3, "moderate": 2},
}


def word_in(cell: Cell) -> str:
    """Give the cell's folded text, or "" for a number or a mark for "not reviewed"."""
    found = rating(cell)
    return found.word if found and found.number is None and not found.is_mark else ""


def known_words(scale: Scale | None) -> set[str]:
    """Give the words that are scores whatever else the sheet holds."""
    return {*RATE_VALUES, *(folded(word) for word, _ in (scale.words if scale else ()))}


def is_score_word(cell: Cell) -> bool:
    """Yes, Accept, B+, 2nd or 8/10: a score where all are so written, but else a remark."""
    word = word_in(cell)
    is_listed = any(word in each for each in (VOTES, BETWEEN_RATE_WORDS, RATE_VALUES, _HALF_GRADES))
    return is_listed or bool(GRADE.fullmatch(word) or ORDINAL.fullmatch(word) or points(cell))


def are_places(cells: Iterable[Cell]) -> bool:
    return any(ORDINAL.fullmatch(word_in(cell)) for cell in cells)


def grades_in_order(words: Iterable[str]) -> list[str] | None:
    """Sort grades such as A, AB and B from worst to best. None if any word is no such grade."""
    grades = {folded(word) for word in words}
    if not grades or not grades <= {*ascii_lowercase, *_HALF_GRADES}:
        return None
    letters = "".join(grades)
    between = {letter for letter in ascii_lowercase if min(letters) <= letter <= max(letters)}
    if max(letters) > "f" and not between <= grades:  # a stray X or N is no grade
        return None
    grades |= between
    return [grade.upper() for grade in sorted(grades, reverse=True)]


def is_withdrawal(cell: Cell) -> bool:
    return isinstance(cell, str) and _WITHDRAWAL.fullmatch(folded(cell)) is not None


def decision_in(cell: Cell) -> str:
    """Give a conference system's word for its decision, or "" if it has made none yet."""
    word = label(cell)
    if is_mark(cell) or _UNDECIDED.fullmatch(folded(word)):
        return ""
    return "accepted (confirmed)" if word == "confirmed" else word  # by pretalx's speaker


def confidence_value(cell: Cell) -> float | None:
    """Give a number that is higher for surer: NaN for none stated, and None if unreadable."""
    found = rating(cell)
    if found is None:
        return math.nan if cell is None else None
    if found.number is not None:
        return found.number if found.number >= 0 else math.nan
    return _SURENESS.get(found.word, math.nan if found.is_mark else None)
