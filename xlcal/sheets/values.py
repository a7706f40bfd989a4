"""What one cell says: a rating, a mark for "not reviewed", a label, or nothing usable."""

import datetime
import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import NamedTuple, TypeVar

from xlcal.messages import Message
from xlcal.scale import folded
from xlcal.sheets.cells import UNSAVED, Cell, Formatted

Value = TypeVar("Value")

_CONFLICT = r"coi|conflict(ed| of interests?)?|recused"
_MARK = re.compile(
    r"[-–—]+|n[/.]? ?a\.?|\(?(none|null|no entry)\)?|no (score|review|opinion)|abstain(ed)?"
    rf"|not (applicable|reviewed|rated|assigned)|{_CONFLICT}"
)
_ERROR = re.compile(r"#(N/A|NV|GETTING_DATA|[A-Z][A-Z/0_]+[!?])|Err:\d{3}|#{3,}")
_DIGITS = r"[+-]?(?:[0-9]+(?:[.,][0-9]+)?|[.,][0-9]+)"
_NUMBER = re.compile(rf"({_DIGITS}(?:e[+-]?[0-9]+)?) ?(%?)")
# `8: accept`, `-1 (weak reject)`, `3 - good`, `4. Accept`; but not `3 - 4` or `0.4 or so`.
_CAPTION = r" ?(?::(?=.*[^\W\d])|[-–=.)] ?(?=[^\W\d])|\((?=[^\W\d].*\)$))(.*)"
_CAPTIONED_NUMBER = re.compile(rf"({_DIGITS}){_CAPTION}")
_COUNTED_STARS = re.compile(rf"({_DIGITS}) ?(?:stars?|[★⭐]\ufe0f?)")
_POINTS = re.compile(
    rf"({_DIGITS}) ?(?:(?:/|out of|of) ?([0-9]{{1,3}}))? ?(?:stars?|\*|points?|pts?\.?)?"
)
_STARS = re.compile(r"(?:[★⭐]\ufe0f? ?)+☆*")
_CAPTIONED_LETTER = re.compile(r"([a-z][+-]?)(?: ?:|\. | - | \()(.+)")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


class Rating(NamedTuple):
    """A number (with its caption as `word`), or a word alone."""

    number: float | None
    word: str = ""

    @property
    def is_mark(self) -> bool:
        return self.number is None and bool(_MARK.fullmatch(self.word))


@lru_cache(maxsize=4096, typed=True)
def rating(cell: Cell) -> Rating | None:
    """None for what can never be a rating: an error, a date, a boolean, an unsaved formula."""
    if isinstance(cell, int) and not isinstance(cell, bool):
        return rating(str(cell))  # as text, a huge one cannot overflow
    if isinstance(cell, Real | Decimal) and not isinstance(cell, bool):
        return Rating(float(cell)) if abs(float(cell)) < 1e15 else None
    if not isinstance(cell, str) or is_error(cell):
        return None
    text = folded(cell).replace("–", "-")
    if match := _NUMBER.fullmatch(text):
        return rating(float(match[1].replace(",", ".")) / (100 if match[2] else 1))
    if match := _COUNTED_STARS.fullmatch(text):
        return rating(match[1])
    if _STARS.fullmatch(text):
        return Rating(float(text.count("★") + text.count("⭐")))
    if match := _CAPTIONED_NUMBER.fullmatch(text):
        found = rating(match[1])
        return found and found._replace(word=match[2].strip(" )"))
    if match := _CAPTIONED_LETTER.fullmatch(text):
        return Rating(None, match[1])
    return Rating(None, text)


class Points(NamedTuple):
    number: float
    out_of: float | None = None


def points(cell: Cell) -> Points | None:
    """`8/10` or `7 points`, for a cell that is known to hold a score.

    Elsewhere `3/4` may be a date or a count, so it is no `number`.
    """
    found = rating(cell)
    match = _POINTS.fullmatch(found.word) if found and found.number is None else None
    if not match or (value := number(match[1])) is None:
        return None
    if match[2] is None:
        return Points(value)
    return Points(value, float(match[2])) if 0 <= value <= float(match[2]) > 0 else None


def for_each(read: Callable[[Cell], Value], cells: Sequence[Cell]) -> list[Value]:
    """What `read` gives for each cell, asking it once for each different one."""
    distinct = set(cells)
    has_numbers = any(isinstance(cell, int | float) for cell in distinct)
    if has_numbers and not {bool, Formatted}.isdisjoint(map(type, cells)):
        return list(map(read, cells))  # in a set, TRUE would pass for 1, and 007 for 7
    if len(distinct) == 1:  # as in a column that is absent
        return [read(cells[0])] * len(cells)
    return list(map({cell: read(cell) for cell in distinct}.__getitem__, cells))


def number(cell: Cell) -> float | None:
    found = rating(cell)
    return found.number if found else None


def is_mark(cell: Cell) -> bool:
    found = rating(cell)
    return found is not None and found.is_mark


def is_conflict(cell: Cell) -> bool:
    found = rating(cell)
    return found is not None and bool(re.fullmatch(_CONFLICT, found.word))


def is_name(text: str) -> bool:
    """A dash, or a rule of symbols under a table, names nobody."""
    return any(map(str.isalnum, text))


def is_error(cell: Cell) -> bool:
    """An error value or an unsaved formula: either would pass for a blank if let through."""
    return cell is UNSAVED or isinstance(cell, str) and bool(_ERROR.fullmatch(cell.strip()))


@lru_cache(maxsize=65_536, typed=True)
def _tidy(text: str) -> str:
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", text)).split())


def label(cell: Cell) -> str:
    """A name or an id as the chair sees it, on one line."""
    if isinstance(cell, str):
        return _tidy(cell)
    if cell is None:
        return ""
    if isinstance(cell, Formatted):
        return cell.text
    if isinstance(cell, float) and math.isfinite(cell):
        return f"{cell:.15g}"
    return str(cell).removesuffix(" 00:00:00")


def described(cell: Cell) -> str:
    """A cell as a message names it."""
    if cell is UNSAVED:
        return UNSAVED.value
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return f"a date or time ({label(cell)})"
    text = label(cell)
    if is_error(cell) or not isinstance(cell, str):
        return text
    return f"'{text[:40]}…'" if len(text) > 40 else f"'{text}'"


def not_a_name(cell: Cell) -> Message:
    return Message(
        "holds {cell} instead of a name. {mend}.", cell=described(cell), mend=remedy(cell)
    )


def remedy(cell: Cell) -> str | None:
    """How to mend a cell that Excel, not the chair, got wrong."""
    if cell is UNSAVED:
        return "Open the workbook in Excel or LibreOffice and save it, so that it holds the values"
    if is_error(cell):
        return "Fix the formula"
    if isinstance(cell, datetime.date):
        return "Excel may have turned an entry such as 3/5 into a date: format it as a number"
    return None
