"""One sheet of a template, and the look that they all share."""

from collections.abc import Sequence
from io import BytesIO
from itertools import accumulate, count
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range_abs, xl_rowcol_to_cell

from xlcal.excel.templates.formulas import (
    Alert,
    WholeColumn,
    Workings,
    always_fresh,
    first_of,
    quoted,
)
from xlcal.excel.templates.plan import Live
from xlcal.report.styles import GREY, INK, RULE, WARNING_FILL, Styles, put

Style = dict[str, Any]
TITLE: Style = {"font_size": 18, "bold": True, "font_color": INK}
NOTE: Style = {"font_color": GREY}
HEADING: Style = {"bold": True, "font_color": "#FFFFFF", "bg_color": INK, "text_wrap": True}
CENTRED: Style = {"align": "center"}
BOXED: Style = {"border": 1, "border_color": RULE}
ENTRY: Style = BOXED | {"bg_color": "#FFFDF5"}
TEXT: Style = {"num_format": "@"}  # so that 007 and 3/5 stay as they are typed
RESULT: Style = {"bg_color": "#E8F0F8", "bottom": 1, "bottom_color": "#FFFFFF"}

DEFAULT_WIDTH = 8.43  # of a column, in characters
BANNER_WIDTH = 120

WITHOUT_ADD_IN = "Without the xlcal add-in"
NO_ADD_IN = (
    f"{WITHOUT_ADD_IN}, see the sheet Quick ranking, or run 'xlcal process' on the saved file. For "
    "live results, run xlcal's installer or 'xlcal addin install'. Mac or web: add xlcal to "
    "xlwings Lite, and run the script connect_xlcal."
)
FAILED = "#XLCAL A live formula failed. Press Check set-up or, in xlwings Lite, run connect_xlcal."

ADD_IN_MISSING = Alert("[no add in]", quoted(NO_ADD_IN))


def add_probe(workings: Workings) -> None:
    """It depends on the scores, so that Excel tries it again after the add-in is installed."""
    probe = WholeColumn("ISERROR(INDEX(RATE_SCORES([typed]),1,1))", spills=True)
    workings.add_table("probe", 1, {"failed": probe})
    workings.add({"no add in": "INDEX(probe[failed],1)"})


def guarded(call: str) -> str:
    """Shows nothing with no score or no add-in, which the banner explains, and any other error."""
    return f'IF(OR([typed]=0,[no add in]),"",IFERROR({call},{quoted(FAILED)}))'


class Area(NamedTuple):
    """Rows and columns count from 0."""

    top: int
    left: int
    bottom: int
    right: int


class Book:
    """A workbook that is being written."""

    def __init__(self, content: BytesIO) -> None:
        self.workbook = Workbook(content, {"in_memory": True})
        self.styles = Styles(self.workbook)
        self.workings = Workings()


class Page:
    """It opens with its title, its notes and a banner. Formulas are given without their `=`."""

    def __init__(self, book: Book, name: str, title: str, notes: Sequence[str]) -> None:
        self.book, self.sheet = book, book.workbook.add_worksheet(name)
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
        self.sheet.set_row(0, 32)
        self._widths: dict[int, float] = {}
        self.put(0, 0, title, TITLE)
        for row, note in enumerate(notes, 1):
            self.put(row, 0, note, NOTE)
        self.banner_row = len(notes) + 1
        self.top = self.banner_row + 1

    def format(self, style: Style) -> Any:
        return self.book.styles(**{"valign": "vcenter"} | style)

    def set_widths(self, left: int, widths: Sequence[float]) -> None:
        for column, width in enumerate(widths, left):
            self._widths[column] = width
            self.sheet.set_column(column, column, width)

    def put(self, row: int, column: int, value: Any, style: Style) -> None:
        put(self.sheet, row, column, None if value == "" else value, self.format(style))

    def formula(self, row: int, column: int, formula: str, saved: Any, style: Style) -> None:
        """`saved` is for previews and for Protected View, which calculate nothing."""
        formula = self.book.workings.resolved(always_fresh(formula))
        self.sheet.write_formula(row, column, formula, self.format(style), saved)

    def spill(self, top: int, left: int, live: Live, styles: Sequence[Sequence[Style]]) -> None:
        """A live formula that fills as many cells as `styles`, with its values saved."""
        saved = {(r, c): cell for r, row in enumerate(live.cells) for c, cell in enumerate(row)}
        self.sheet.write_dynamic_array_formula(
            *Area(top, left, top + len(styles) - 1, left + len(styles[0]) - 1),
            self.book.workings.resolved(guarded(live.call)),
            self.format(styles[0][0]),
            saved.get((0, 0), ""),
        )
        for r, row in enumerate(styles):
            for c, style in enumerate(row):
                if r or c:
                    self.put(top + r, left + c, saved.get((r, c)), style)

    def banner(self, saved: str, *alerts: Alert) -> None:
        """Two lines for the first alert that holds. The columns must have their widths by now."""
        row, style = self.banner_row, {"text_wrap": True}
        edges = accumulate(self._widths.get(column, DEFAULT_WIDTH) for column in count())
        right = next(column for column, edge in enumerate(edges) if edge >= BANNER_WIDTH)
        area = Area(row, 0, row, right)
        self.sheet.set_row(row, 34)
        self.sheet.merge_range(*area, "", self.format(style))
        self.formula(row, 0, first_of(*alerts), saved, style)
        # With no add-in the banner is never empty, so a fault must look unlike that advice.
        text = f"$A${row + 1}"
        is_advice = f"LEFT({text},{len(WITHOUT_ADD_IN)})={quoted(WITHOUT_ADD_IN)}"
        self.highlight(area, is_advice, {"bg_color": RESULT["bg_color"]})
        warning = {"bg_color": WARNING_FILL, "bold": True}
        self.highlight(area, f'AND({text}<>"",NOT({is_advice}))', warning)

    def highlight(self, area: Area, condition: str, style: Style) -> None:
        rule = {
            "type": "formula",
            "criteria": f"={condition}",
            "format": self.book.workbook.add_format(style),
        }
        self.sheet.conditional_format(*area, rule)

    def hide_padding(self, area: Area) -> None:
        """Where formulas cannot spill (Excel 2019, LibreOffice), their unused cells hold #N/A."""
        first = xl_rowcol_to_cell(area.top, area.left)
        self.highlight(area, f"ISNA({first})", {"font_color": "#FFFFFF"})

    def reference(self, area: Area) -> str:
        return f"{quote_sheetname(self.sheet.name)}!{xl_range_abs(*area)}"

    def name(self, name: str, area: Area) -> None:
        self.book.workbook.define_name(name, f"={self.reference(area)}")
