"""The sheet on which a chair changes the cut, the scale or the method, and explains their words."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from xlcal.decisions.finals import STRUCK, Meaning, Meanings, ordinary_meaning
from xlcal.messages import Message, Step
from xlcal.report.styles import GREY, HEADING, INK, LINE_HEIGHT, TYPED_CELL, Styles, lines_needed
from xlcal.report.tables import Value
from xlcal.report.workbook.page import Page
from xlcal.scale import folded
from xlcal.settings import METHODS, Settings, as_option

SETTINGS = "Settings"
WORD, TAKES_A_SLOT = "Your word", "Takes a slot?"
WORDS_NAME, ANSWERS_NAME = "xlcal_own_words", "xlcal_own_meanings"  # for the tally's formulas
ANSWERS: dict[str, Meaning] = {
    "yes": "accept",
    "no": "other",
    "reject": "reject",
    "withdrawn": "withdrawn",
}


class SettingRow(NamedTuple):
    label: str
    help: str
    suggestions: tuple[str, ...] = ()


ROWS = {
    "accept": SettingRow(
        "Accept",
        "How many to accept: a number (20), a share (25%), or a number for each track "
        "(Long=10,Short=3).",
        ("10%", "20%", "25%", "33%", "50%"),
    ),
    "budget": SettingRow("Budget", "Or else the money to hand out, best first."),
    "prizes": SettingRow(
        "Prizes",
        "Or else how many places to announce: 3, or with some for a criterion or a track, as "
        "in 3,Demo=1.",
        ("1", "3", "5"),
    ),
    "scale": SettingRow(
        "Scale",
        "From the worst score to the best: 1:5, or 5:1 if 1 is best, or words such as D,C,B,A. If "
        "this is empty, xlcal goes by the scores that it finds.",
        ("1:5", "1:7", "1:10", "0:10", "0:100", "-3:3", "5:1"),
    ),
    "discuss": SettingRow(
        "Agenda length",
        "The most that you have time to discuss. xlcal then proposes a side for the rest. If this "
        "is empty, all that are in doubt are discussed.",
        ("5", "10", "20", "40"),
    ),
    "method": SettingRow(
        "Method",
        "auto corrects for harsh and lenient reviewers where that helps, and combined always does. "
        "mean is the plain mean. qp and rate are the two published methods.",
        METHODS,
    ),
    "minimum": SettingRow(
        "Minimum",
        "The least plain mean that may be accepted: 4, or for a criterion Ethics=3, or both, as in "
        "4,Ethics=3. With no cut above, it is a pass mark.",
    ),
    "comments_column": SettingRow(
        "Comments column",
        "The heading, in your file of reviews, of the comments that the authors may read. After "
        "changing it, update with that file.",
    ),
}

_WIDTHS = (30, 24, 84)
_FIRST_ROW = 3
_SPARE_WORDS, _ROOM_FOR_WORDS = 6, 200  # rows that are shown empty, and rows that formulas read
_INTRO = Message(
    "Change a shaded cell{update}. Clear a cell to forget that setting.",
    update=Step(", save, and update this file", ", and press Update on the xlcal tab"),
)
_ABOUT_WORDS = (
    "Under Final decision, xlcal knows accept, reject and withdrawn. Any other word leaves its "
    "submission open until you answer here. yes: it counts as accept, like fund. no: it decides "
    "but takes no slot or money, like poster. Or say that it means reject, or withdrawn."
)


def setting_cells(settings: Settings) -> dict[str, Value]:
    """Give what the sheet shows for each option."""
    return {
        "accept": as_option(settings.accept),
        "budget": settings.budget,
        "prizes": as_option(settings.prizes),
        "scale": str(settings.scale) if settings.scale else None,
        "discuss": settings.discuss,
        "method": settings.method,
        "minimum": as_option(settings.minimum),
        "comments_column": settings.comments_column,
    }


def own_words(words: Iterable[str | None], meanings: Meanings) -> dict[str, Meaning | None]:
    """List the words that are not ordinary ones, each as it was first typed."""
    spellings: dict[str, str] = {}
    for word in (*filter(None, words), *meanings):
        if not (ordinary_meaning(word) or word.startswith(STRUCK)):
            spellings.setdefault(folded(word), " ".join(word.split()))
    return {word: meanings.get(key) for key, word in spellings.items()}


def add_settings(styles: Styles, settings: Settings, words: Mapping[str, Meaning | None]) -> Page:
    page = Page(styles, SETTINGS)
    page.sheet.hide_gridlines(2)
    page.sheet.ignore_errors({"number_stored_as_text": "A1:B1000"})
    for column, width in enumerate(_WIDTHS):
        page.sheet.set_column(column, column, width)
    page.put(0, 0, SETTINGS, bold=True, font_size=16, font_color=INK)
    page.put(1, 0, str(_INTRO), font_color=GREY)
    for row, (name, value) in enumerate(setting_cells(settings).items(), _FIRST_ROW):
        label, text, suggestions = ROWS[name]
        page.put(row, 0, label, bold=True, valign="vcenter")
        # In a cell that is not text, Excel takes 1:5 for a time, and 100% for 1.
        _put_typed(page, row, 1, value, "#,##0.00" if name == "budget" else "@")
        page.put(row, 2, text, font_color=GREY, text_wrap=True, valign="vcenter", indent=1)
        page.sheet.set_row(row, LINE_HEIGHT * max(2, lines_needed(text, _WIDTHS[2])) + 4)
        if suggestions:
            page.sheet.data_validation(row, 1, row, 1, _drop_down(suggestions, name == "method"))
    _add_words(page, _FIRST_ROW + len(ROWS) + 1, words)
    return page


def _add_words(page: Page, top: int, words: Mapping[str, Meaning | None]) -> None:
    for column, heading in enumerate((WORD, TAKES_A_SLOT)):
        page.put(top, column, heading, **HEADING)
    answer_for = {meant: answer for answer, meant in ANSWERS.items()}
    rows = [*words.items(), *[(None, None)] * _SPARE_WORDS]
    for row, (word, meant) in enumerate(rows, top + 1):
        _put_typed(page, row, 0, word)
        _put_typed(page, row, 1, answer_for[meant] if meant else None)
    about = {"font_color": GREY, "text_wrap": True, "valign": "top", "align": "left", "indent": 1}
    page.sheet.merge_range(top, 2, top + _SPARE_WORDS, 2, "", page.styles(**about))
    page.put(top, 2, _ABOUT_WORDS, **about)
    bottom = top + len(words) + _ROOM_FOR_WORDS
    page.sheet.data_validation(top + 1, 1, bottom, 1, _drop_down(ANSWERS, is_strict=True))
    for letter, name in (("A", WORDS_NAME), ("B", ANSWERS_NAME)):
        cells = f"${letter}${top + 1}:${letter}${bottom + 1}"
        page.styles.workbook.define_name(name, f"={SETTINGS}!{cells}")


def _put_typed(page: Page, row: int, column: int, value: Value, shown_as: str = "@") -> None:
    look = {"num_format": shown_as, "align": "left", "indent": 1, "valign": "vcenter"}
    page.put(row, column, value, **TYPED_CELL, **look, shrink=True)


def _drop_down(choices: Iterable[str], is_strict: bool) -> dict[str, Any]:
    return {"validate": "list", "source": list(choices), "show_error": is_strict}
