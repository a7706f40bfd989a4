"""Pointing at cells. A mark is a defined name, which the command reads from the saved file too."""

from contextlib import suppress

from xlcal.excel.ribbon.excel import Excel, Refused
from xlcal.messages import MARK_BUTTONS, Message
from xlcal.notices import InputError

_NO_MARKS = "No cells are marked, so Rank finds the scores by itself."


def marks(excel: Excel) -> dict[str, str]:
    """Give the marked cells of the active workbook, by option."""
    names = {name.lower(): cells for name, cells in excel.names().items()}
    return {o: names[_name(o)].removeprefix("=") for o in MARK_BUTTONS if _name(o) in names}


def mark(excel: Excel, option: str) -> str:
    excel.active_book()
    if not excel.selection()[1]:
        raise InputError(
            "Select the cells first, and then press {button}.",
            code="no_selection",
            button=MARK_BUTTONS[option],
        )
    # A copied sheet has names of its own, which Excel would change in place of the workbook's.
    for name in excel.names():
        if name.lower().endswith(f"!{_name(option)}"):
            excel.delete_name(name)
    excel.name_selection(_name(option))
    return f"Marked. {'. '.join(_described(marks(excel)))}. When all is marked, press Rank."


def show_marks(excel: Excel) -> str:
    """One at a time, each selected behind its dialog."""
    excel.active_book()
    found = marks(excel)
    for option, text in zip(found, _described(found), strict=True):
        with suppress(Refused):  # its cells were deleted, or its sheet is hidden
            excel.select(_name(option))
        excel.say(text)
    if not found:
        excel.say(Message(_NO_MARKS))
    return ""


def clear_marks(excel: Excel) -> str:
    excel.active_book()
    for name in excel.names():
        if name.lower().rpartition("!")[2] in map(_name, MARK_BUTTONS):
            excel.delete_name(name)
    return _NO_MARKS


def _name(option: str) -> str:
    return f"xlcal_{option}"


def _described(found: dict[str, str]) -> list[str]:
    return [
        f"{MARK_BUTTONS[option]}: "
        + ("cells that have been deleted" if "#REF!" in cells else cells.replace("$", ""))
        for option, cells in found.items()
    ]
