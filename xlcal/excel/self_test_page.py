"""The sheet that shows whether this Excel gives the right numbers."""

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range

from xlcal import udfs
from xlcal.excel.example import TABLE_1_WEIGHTS, TABLE_2
from xlcal.excel.page import BOXED, CENTRED, HEADING, NOTE, RESULT, Page, Style
from xlcal.excel.plan import Live, Plan, keeping_blanks

PROBE = (0.5, None, 0, 1)
LABEL: Style = RESULT | {"bold": True}


def self_test_page(book: Workbook, plan: Plan) -> None:
    note = "Every result should say OK, as long as the Scores and Settings sheets are unchanged."
    page = Page(book, "Self-test", "Self-test", [note])
    page.sheet.set_column(0, 0, 44)
    page.sheet.set_column(1, len(TABLE_2), 9)
    headings, *rows = plan.table

    scores = plan.live("CALIBRATE_SCORES")
    _heading(page, page.top, "CALIBRATE_SCORES", headings[1:])
    _expected(page, page.top + 1, "Expected: the paper's Table 2", TABLE_2, "0.00")
    _compare(page, page.top + 2, page.top + 1, "Live", scores, "0.005", "0.0000")

    top, weights = page.top + 5, plan.live("RATE_WEIGHTS")
    across = Live(f"TRANSPOSE({weights.call})", [[weight for (weight,) in weights.cells]])
    _heading(page, top, "RATE_WEIGHTS", [row[0] for row in rows])
    _expected(page, top + 1, "Expected: xlcal's reference values", TABLE_1_WEIGHTS, "0.0000")
    _compare(page, top + 2, top + 1, "Live", across, "0.0001", "0.0000")

    top += 5
    probe, cells = xl_range(top + 1, 1, top + 1, len(PROBE)), udfs.RATE_SCORES([list(PROBE)])
    _heading(page, top, "Is a blank told from a zero?", ["A score", "Blank", "Zero", "A score"])
    _expected(page, top + 1, "Given to RATE_SCORES, and expected back", PROBE, "0.00")
    for row, label, argument in (
        (top + 2, 'Live, as IF(range="","",range)', keeping_blanks(probe)),
        (top + 4, "Live, as a plain range", probe),
    ):
        _compare(
            page, row, top + 1, label, Live(f"RATE_SCORES({argument})", cells), "0.0001", "0.00"
        )
    advice = (
        "If only the plain range fails, this Excel sends blanks as zeros. The templates allow for "
        'that; in your own formulas, pass IF(range="","",range).'
    )
    page.put(top + 7, 0, advice, NOTE)

    results = (page.top, 1, top + 5, len(TABLE_2))
    for word, colour in (("OK", "#DDF0E3"), ("WRONG", "#F8D7D7")):
        page.highlight(results, f'B{page.top + 1}="{word}"', {"bg_color": colour})
    page.banner(scores, len(TABLE_2) + 1)


def _heading(page: Page, row: int, title: str, headings: list[str]) -> None:
    page.put(row, 0, title, HEADING)
    for column, heading in enumerate(headings, 1):
        page.put(row, column, heading, HEADING | CENTRED)


def _expected(
    page: Page, row: int, label: str, values: tuple[float | None, ...], shown: str
) -> None:
    page.put(row, 0, label, LABEL)
    for column, value in enumerate(values, 1):
        page.put(row, column, value, BOXED | CENTRED | {"num_format": shown})


def _compare(
    page: Page, row: int, expected_row: int, label: str, live: Live, within: str, shown: str
) -> None:
    """No value is saved for these cells: an OK must come from the Excel that shows it."""
    width = len(live.cells[0])
    page.put(row, 0, label, LABEL)
    page.spill(row, 1, Live(live.call, []), [[BOXED | CENTRED | {"num_format": shown}] * width])
    page.put(row + 1, 0, "Result", LABEL)
    for column in range(1, width + 1):
        got, wanted = (xl_range(r, column, r, column) for r in (row, expected_row))
        agrees = f'IF({wanted}="",{got}="",AND(ISNUMBER({got}),ABS(N({got})-{wanted})<={within}))'
        formula = f'=IF($B{row + 1}="","not run",IF(IFERROR({agrees},FALSE),"OK","WRONG"))'
        page.formula(row + 1, column, formula, "not run", BOXED | CENTRED)
