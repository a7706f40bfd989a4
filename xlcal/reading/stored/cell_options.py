"""Options as a chair types them into cells: a formula's arguments, or a template's Settings."""

from collections.abc import Sequence
from typing import Any

from xlcal.messages import Option
from xlcal.notices import InputError
from xlcal.scale import RATE_WORDS, folded
from xlcal.sheets.values import is_error


def scale_option(worst: Sequence[object], best: object) -> str | None:
    """`worst` holds the cells that are not blank: one end of the scale, or all of its words."""
    words = [_text(cell) for cell in worst]
    for word in (*words, _text(best)):
        if is_error(word):
            raise InputError(
                "The scale holds {error}. Fix the formula that gives it.",
                code="bad_scale",
                error=word,
            )
    if len(words) > 1:
        if best is not None:
            raise InputError(
                "The scale is a list of words, so leave out its best score.", code="bad_scale"
            )
        if any("," in word or ":" in word for word in words):
            raise InputError(
                "The words of a scale cannot hold a comma or a colon. Take it out.",
                code="bad_scale",
            )
        return ",".join(words)
    if words and best is not None:
        ends = f"{words[0]}:{_text(best)}"
        return str(RATE_WORDS) if folded(ends) == "strong reject:strong accept" else ends
    if words and isinstance(worst[0], str) and ("," in words[0] or ":" in words[0]):
        return words[0]
    if words or best is not None:
        raise InputError(
            "The scale needs both its worst and its best score. Give both, or neither.",
            code="bad_scale",
        )
    return None


def accept_option(cell: object) -> str | None:
    """A cell that shows 25% holds 0.25."""
    if isinstance(cell, float) and 0 < cell < 1:
        return f"{cell * 100:.10g}%"
    return None if cell is None else _text(cell)


def number_option(name: str, cell: object) -> Any:
    """None, or a number, which is an int if it is whole. A number typed as text is a number."""
    if cell is None:
        return None
    try:
        number = float(str(cell).replace(",", "."))
    except ValueError:
        raise InputError(
            "{option} is {value}. Give a number.",
            code="bad_number",
            option=Option(name),
            value=str(cell),
        ) from None
    return int(number) if number.is_integer() and abs(number) < 2**31 else number


def _text(cell: object) -> str:
    return repr(float(cell)).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
