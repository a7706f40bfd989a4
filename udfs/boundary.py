"""Between Excel and a worksheet function.

No error value gets in unseen. What comes out is a block of cells that any Excel can show, or one
line that says why not.
"""

import atexit
import functools
import inspect
import math
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

import xlwings as xw

from xlcal.messages import Message
from xlcal.notices import InputError
from xlcal.report.tables import Value, inert
from xlcal.reviews import Floats
from xlcal.settings import Settings
from xlcal.sheets.values import is_mark, rating
from xlcal.udfs.arguments import Rows, argument_help

REFUSAL = "#XLCAL "
# In older Excel, one longer text turns a whole array into #VALUE!.
LONGEST_TEXT = 255
# Where a message must be cut: what is kept of each quotation, and of the opening with the place.
LONGEST_QUOTATION = 40
SHORTEST_OPENING = 80

# On exit xlwings kills each Excel that shows no workbook. We start none, so none is ours to kill.
if "xlwings._xlwindows" in sys.modules:
    atexit.unregister(sys.modules["xlwings._xlwindows"].cleanup)


def cell_function(function: Callable[..., Rows]) -> Callable[..., Rows]:
    """Turn any failure into one line, and have xlwings pass every argument as rows."""

    @functools.wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> Rows:
        try:
            return function(*args, **kwargs)
        except InputError as error:
            return refusal(error.parts)
        except Exception as error:
            return refusal(
                Message(
                    "This is a fault in xlcal, not in your scores ({kind}: {error}). Please "
                    "report it.",
                    kind=type(error).__name__,
                    error=str(error),
                )
            )

    for name in inspect.signature(function).parameters:
        # Without err_to_str, #N/A would arrive as a blank and pass for "not reviewed".
        xw.arg(name, ndim=2, err_to_str=True, doc=argument_help(function.__name__, name))(guarded)
    return guarded


def refusal(message: Message) -> Rows:
    """In one cell, because a second might not be free. What it quotes is the first to be cut."""
    if _length(_line(message)) > LONGEST_TEXT:
        message = message.with_texts(lambda text: _clipped(text, LONGEST_QUOTATION))
    line = _line(message)
    return [[line if _length(line) <= LONGEST_TEXT else _without_middle(line)]]


def along_submissions(values: Floats, settings: Settings) -> Rows:
    return _in_line(values, downwards=settings.reviewers_in == "columns")


def along_reviewers(values: Floats, settings: Settings) -> Rows:
    return _in_line(values, downwards=settings.reviewers_in != "columns")


def as_cells(rows: Iterable[Iterable[Value]]) -> Rows:
    return [[_cell(value) for value in row] for row in rows]


def as_score(cell: Any) -> Value:
    """The same score in a form that needs no apostrophe, with which it could not be read again."""
    if inert(cell) == cell:
        return cell
    found = rating(cell)
    if found and found.number is not None:
        return found.number
    return "n/a" if is_mark(cell) else cell


def _in_line(values: Floats, downwards: bool) -> Rows:
    return as_cells(values.reshape((-1, 1) if downwards else (1, -1)).tolist())


def _cell(value: Value) -> Value:
    if isinstance(value, str):
        # A result is inert where it spills, but not once it is pasted elsewhere or saved as CSV.
        return _clipped(str(inert(value)), LONGEST_TEXT)
    return value if value is not None and math.isfinite(value) else ""


def _line(message: Message) -> str:
    """Of a list of cells between the fault and the fix, as many stay as there is room for."""
    lines = [" ".join(line.split()) for line in (REFUSAL + message.worded("formula")).split("\n")]
    while len(lines) > 3 and _length(" ".join(lines)) > LONGEST_TEXT:
        del lines[-2]
    return " ".join(lines)


def _without_middle(line: str) -> str:
    """A refusal opens with the place and ends with the fix. Whole sentences go, if they can."""
    ending = _ending(line, ". ") or _ending(line, " ")
    opening = _clipped(line.removesuffix(ending), LONGEST_TEXT - _length(ending) - 1)
    sentences, stop, _ = opening.rpartition(". ")
    return f"{sentences}. … {ending}" if stop else f"{opening} {ending}"


def _ending(line: str, separator: str) -> str:
    """The longest that follows a separator, and leaves room for the opening."""
    endings = (line[found.end() :] for found in re.finditer(re.escape(separator), line))
    return next((end for end in endings if _length(end) <= LONGEST_TEXT - SHORTEST_OPENING), "")


def _clipped(text: str, room: int) -> str:
    if _length(text) <= room:
        return text
    kept = text[: room - 1]
    while _length(kept) >= room:
        kept = kept[:-1]
    return f"{kept}…"


def _length(text: str) -> int:
    """As Excel counts, for which an emoji is two characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
