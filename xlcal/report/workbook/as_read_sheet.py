"""The chair's own table, with each cell marked by what it was taken for."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from xlcal.messages import Message, Step
from xlcal.reading.as_read import DETAIL, NOT_COUNTED, SCORE, UNUSED
from xlcal.reading.layout import CRITERION, REVIEWER, SUBMISSION
from xlcal.reading.receipt import SheetAsRead
from xlcal.report.styles import GREY, INK, RULE, Styles
from xlcal.report.workbook.page import Look, Page
from xlcal.sheets.cells import column_letters

# Each use has its own type as well as its own colour, for print and for colour-blind readers.
_USES: dict[str, tuple[str, Look]] = {
    SCORE: ("Score", {"bg_color": "#DDF0E3", "border": 1, "border_color": "#2E7D4F"}),
    REVIEWER: ("Reviewer", {"bg_color": "#CFE2FA", "bold": True}),
    SUBMISSION: ("Submission", {"bg_color": "#FFE3B3", "underline": 1}),
    CRITERION: ("Criterion", {"bg_color": "#E8D9F5", "bold": True, "italic": True}),
    DETAIL: ("Detail", {"bg_color": "#FFFBE0"}),
    NOT_COUNTED: ("Not counted", {"bg_color": "#F9DCDC", "font_strikeout": True}),
    UNUSED: ("Not used", {"bg_color": "#F1F2F4", "font_color": GREY, "italic": True}),
}
_MARGIN: Look = {"font_color": GREY, "font_size": 9, "align": "center"}
_ABOUT = Message(
    "Check that each cell is marked as what it is. If one is not, {point}.",
    point=Step(
        "point xlcal at the right cells and run it again",
        "mark the right cells in your own workbook, and press Rank again",
    ),
)
_NARROWEST, _WIDEST = 12, 26


def add_as_read(styles: Styles, sheets: Sequence[SheetAsRead]) -> Page:
    page = Page(styles, "As read")
    page.sheet.hide_gridlines(2)
    page.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    page.put(0, 0, "Your table, as xlcal read it", bold=True, font_size=16, font_color=INK)
    page.put(1, 0, str(_ABOUT), font_color=GREY)
    page.put(2, 0, "Key", **_MARGIN)
    for column, (name, look) in enumerate(_USES.values(), 1):
        page.put(2, column, name, **look, align="center")
    page.sheet.freeze_panes(3, 0)
    widths: dict[int, int] = defaultdict(
        lambda: _NARROWEST, dict.fromkeys(range(1, len(_USES) + 1), _NARROWEST)
    )
    row = 4
    for sheet in sheets:
        row = _add_sheet(page, row, sheet, widths) + 1
    page.sheet.set_column(0, 0, 6)
    for column, width in widths.items():
        page.sheet.set_column(column, column, min(width, _WIDEST))
    return page


def _add_sheet(page: Page, top: int, sheet: SheetAsRead, widths: dict[int, int]) -> int:
    """Give the row after its last. Rows and columns that are empty in the input are left out."""
    rows = {row: top + 3 + n for n, row in enumerate(sorted({cell[0] for cell in sheet.cells}))}
    columns = {column: n for n, column in enumerate(sorted({cell[1] for cell in sheet.cells}), 1)}
    uses: dict[int, Counter[str]] = defaultdict(Counter)
    filled = {(row, column) for row, column, _, _ in sheet.cells}
    page.put(top, 0, sheet.title or None, bold=True, font_color=INK, font_size=12)
    for row, column, value, use in sheet.cells:
        align = "center" if use in (SCORE, NOT_COUNTED) else "left"
        page.put(rows[row], columns[column], value, **_USES[use][1], align=align)
        uses[column][use] += 1
        if (row, column + 1) in filled:  # or else its text can run on
            widths[columns[column]] = max(widths[columns[column]], len(str(value)) + 2)
    for column, shown in columns.items():
        page.put(top + 1, shown, _in_words(uses[column]), **_MARGIN, bold=True)
        page.put(top + 2, shown, column_letters(column), **_MARGIN, bottom=1, bottom_color=RULE)
    for row, shown in rows.items():
        page.put(shown, 0, row, **_MARGIN)
    end = max(rows.values(), default=top - 1) + 1
    page.put(end, 0, sheet.more or None, font_color=GREY)
    return end + 1


def _in_words(uses: Counter[str]) -> str:
    """Say what a column mostly holds, apart from its heading and any notes."""
    used = [use for use, _ in uses.most_common() if use != UNUSED] or [UNUSED]
    use = SCORE if SCORE in used else used[0]
    return (
        _USES[use][0] + "s" * (use in (SCORE, REVIEWER, SUBMISSION, DETAIL))
        if use != CRITERION
        else "Criteria"
    )
