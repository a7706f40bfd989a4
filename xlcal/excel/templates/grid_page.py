"""The sheet `Scores`: a grid, with a few figures at the end of each row and column.

Each of those is a formula of its own, which looks its value up in the workings. One array formula
along the grid would stop a line being inserted, in a spreadsheet that cannot spill.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from xlcal.excel.templates import entry
from xlcal.excel.templates.formulas import Alert, WholeColumn, first_of, quoted
from xlcal.excel.templates.page import (
    BOXED,
    CENTRED,
    ENTRY,
    FAILED,
    HEADING,
    NOTE,
    RESULT,
    TEXT,
    Area,
    Book,
    Page,
    Style,
    guarded,
)
from xlcal.excel.templates.plan import Axis, Plan
from xlcal.excel.templates.quick.scores import Reader
from xlcal.reading.stored.template import COUNTS, SUBMISSION
from xlcal.report.styles import LINE_HEIGHT, lines_needed

LIVE_SCORES = {
    "COMBINED_SCORES": "Combined score",
    "CALIBRATE_SCORES": "Quadratic program",
    "RATE_SCORES": "RATE score",
}
LIVE_WEIGHTS = {"RATE_WEIGHTS": "RATE weight"}
ABOUT_LIVE_SCORES = (
    "The combined score allows for each reviewer's habits. The sheet Check says which score the "
    "full ranking goes by."
)
AT_THE_EDGE = (
    "The formulas miss a row or column that was inserted after the thin line that ends the table. "
    "Undo that, and insert it between two others."
)
TYPED_OVER = (
    f"The label '{COUNTS}' has been typed over, and scores there would be lost. Undo that, and "
    "insert a row or column between two others."
)

COUNT: Style = RESULT | CENTRED
POINTS: Style = COUNT | {"num_format": "0.00"}
LABEL: Style = HEADING | BOXED | TEXT
CORNER: Style = HEADING | {"align": "left", "valign": "bottom", "indent": 1}
SCORE: Style = ENTRY | CENTRED
NAME_WIDTH, TITLE_WIDTH, WIDEST_LABEL = 24, 48, 70  # in characters
LONGEST_FLAT, SHORTEST_UPRIGHT, LONGEST_UPRIGHT = 5, 16, 36  # characters, of headings along the top
UPRIGHT_LETTER = 5.5  # points


@dataclass(frozen=True)
class _Figure:
    """One value for each reviewer, or for each submission."""

    label: str
    column: str  # of the workings
    saved: Sequence[Any]
    style: Style
    is_live: bool = False


def grid_page(book: Book, plan: Plan, reader: Reader) -> None:
    """A thin empty row and column end the table, so that a score typed just past it is read."""
    notes = [
        plan.about or "Set your scale in Settings, and type or change the names in the blue cells.",
        "Type each score in its cell, and leave the rest blank. For more room, insert a row or "
        "column between two others.",
    ]
    page = entry.entry_page(book, "Scores", plan, notes)
    grid = _write_table(page, plan)

    rows, columns = plan.reviewers, plan.submissions
    if plan.reviewers_in_columns:
        rows, columns = columns, rows
    of_rows, of_columns = _figures(book, plan, rows), _figures(book, plan, columns)
    beside, below = _write_beside(page, grid, of_rows), _write_below(page, grid, of_columns)
    page.put(below.bottom + 2, 0, ABOUT_LIVE_SCORES, NOTE)
    entry.keep_out(
        page,
        Area(grid.bottom, grid.left, below.bottom, beside.right),
        Area(grid.top, grid.right, grid.bottom - 1, beside.right),
    )
    _watch_layout(page, beside, below, reader)
    failures = [_failure(figure.column) for figure in (*of_rows, *of_columns) if figure.is_live]
    book.workings.add({"live fault": first_of(Alert("OR([typed]=0,[no add in])", '""'), *failures)})
    entry.entry_banner(page, plan, Alert("TRUE", "[live fault]"))


def _write_table(page: Page, plan: Plan) -> Area:
    """Titles stand before the names of the submissions, outside the grid."""
    (corner, *headings), *rows = plan.table
    is_turned, has_titles = plan.reviewers_in_columns, bool(plan.titles)
    top, left = page.top + (has_titles and not is_turned), int(has_titles and is_turned)
    grid = Area(top, left, top + len(rows) + 1, left + len(headings) + 1)
    typed = Area(top + 1, left + 1, grid.bottom - 1, grid.right - 1)

    page.set_widths(typed.left, [*[entry.score_width(plan)] * len(headings), 1.5])
    page.sheet.set_row(grid.bottom, 8)
    _label_columns(page, top, left, [corner, *headings])
    least_width = TITLE_WIDTH if is_turned and not has_titles else NAME_WIDTH
    _label_rows(page, top, left, [corner, *(row[0] for row in rows)], least_width)
    if has_titles and is_turned:
        _label_rows(page, top, left - 1, ["Title", *plan.titles], TITLE_WIDTH)
        page.name("xlcal_titles", grid._replace(left=left - 1, right=left - 1))
    elif has_titles:
        _label_columns(page, top - 1, left, ["Title", *plan.titles])
        page.name("xlcal_titles", grid._replace(top=top - 1, bottom=top - 1))
    for row, scores in enumerate(plan.scores, typed.top):
        for column, score in enumerate(scores, typed.left):
            page.put(row, column, score, SCORE)

    page.name("xlcal_grid", grid)
    page.name(
        "xlcal_reviewers", grid._replace(bottom=top) if is_turned else grid._replace(right=left)
    )
    page.name("xlcal_scores", grid._replace(top=typed.top, left=typed.left))
    page.sheet.data_validation(*typed, entry.score_rule(plan))
    page.sheet.freeze_panes(typed.top, typed.left)
    page.sheet.set_selection(typed.top, typed.left, typed.top, typed.left)
    return grid


def _label_columns(page: Page, row: int, left: int, texts: list[str]) -> None:
    """The first text is the corner's. The others stand upright, unless they are all short."""
    longest = max(map(len, texts[1:]))
    style, height = LABEL | CENTRED, 32.0
    if longest > LONGEST_FLAT:
        style |= {"rotation": 90, "text_wrap": False, "valign": "bottom"}
        height = 20 + UPRIGHT_LETTER * min(max(longest, SHORTEST_UPRIGHT), LONGEST_UPRIGHT)
    page.sheet.set_row(row, height)
    page.put(row, left, texts[0], CORNER)
    for column, text in enumerate(texts[1:], left + 1):
        page.put(row, column, text, style)


def _label_rows(page: Page, top: int, column: int, texts: list[str], least_width: int) -> None:
    """The first text is the corner's."""
    width = min(max(least_width, max(map(len, texts)) + 2), WIDEST_LABEL)
    page.set_widths(column, [width])
    page.put(top, column, texts[0], CORNER)
    for row, text in enumerate(texts[1:], top + 1):
        page.sheet.set_row(row, 3 + LINE_HEIGHT * lines_needed(text, width - 2))
        page.put(row, column, text, LABEL | {"indent": 1})


def _figures(book: Book, plan: Plan, axis: Axis) -> list[_Figure]:
    lines = plan.scores if axis.in_rows else zip(*plan.scores, strict=True)
    given = [[score for score in line if score is not None] for line in lines]
    counts = ["" if plan.is_large else len(scores) for scores in given]
    figures = [_Figure(COUNTS, f"{axis.table}[reviews]", counts, COUNT)]
    if axis.noun == SUBMISSION:
        means = [fmean(scores) if scores else "" for scores in given]
        figures.append(_Figure("Plain mean", "submissions[plain mean]", means, POINTS))

    table, columns = f"live_{axis.table}", {}
    for function, label in (LIVE_SCORES if axis.noun == SUBMISSION else LIVE_WEIGHTS).items():
        live, key = plan.live(function), label.lower()
        downwards = live.call if axis.in_rows else f"TRANSPOSE({live.call})"
        columns[key] = WholeColumn(guarded(downwards), spills=True)
        saved = [cell for row in live.cells for cell in row] or [""] * len(given)
        figures.append(_Figure(label, f"{table}[{key}]", saved, POINTS, is_live=True))
    book.workings.add_table(table, axis.room, columns)
    return figures


def _write_beside(page: Page, grid: Area, figures: list[_Figure]) -> Area:
    area = Area(grid.top, grid.right + 1, grid.bottom, grid.right + len(figures))
    page.set_widths(area.left, [10.5] * len(figures))
    label_style = COUNT | {"bold": True, "text_wrap": True, "valign": "bottom"}
    for column, figure in enumerate(figures, area.left):
        page.put(grid.top, column, figure.label, label_style)
        formula = _look_up(figure, "ROW()-[top]")
        for row, saved in enumerate(figure.saved, grid.top + 1):
            page.formula(row, column, formula, saved, figure.style)
    page.name("xlcal_beside", area)
    return area


def _write_below(page: Page, grid: Area, figures: list[_Figure]) -> Area:
    area = Area(grid.bottom + 1, grid.left, grid.bottom + len(figures), grid.right)
    for row, figure in enumerate(figures, area.top):
        page.sheet.set_row(row, 18)
        page.put(row, grid.left, figure.label, RESULT | {"bold": True, "indent": 1})
        formula = _look_up(figure, "COLUMN()-[left]")
        for column, saved in enumerate(figure.saved, grid.left + 1):
            page.formula(row, column, formula, saved, figure.style)
    page.name("xlcal_below", area)
    return area


def _look_up(figure: _Figure, position: str) -> str:
    cell = f"INDEX({figure.column},{position})"
    is_shown = f"ISNUMBER({cell})" if figure.is_live else f"AND(ISNUMBER({cell}),NOT([is off]))"
    return f'IF({is_shown},{cell},"")'


def _failure(column: str) -> Alert:
    """A live column with no number in it holds the function's own refusal, or an error."""
    first = f'IFERROR(INDEX({column},1),"")'
    return Alert(f"COUNT({column})=0", f'IF({first}="",{quoted(FAILED)},{first})')


def _watch_layout(page: Page, beside: Area, below: Area, reader: Reader) -> None:
    """By the first label of each block of formulas, which is all that `xlcal process` checks."""
    under, after = (
        page.reference(area._replace(bottom=area.top, right=area.left)) for area in (below, beside)
    )
    has_gap = (
        f"OR([top]+ROWS(xlcal_grid)<>MIN(ROW({under})),"
        f"[left]+COLUMNS(xlcal_grid)<>MIN(COLUMN({after})))"
    )
    is_typed_over = ",".join(f'LEFT({label},{len(COUNTS)})<>"{COUNTS}"' for label in (under, after))
    bottom, right = below.bottom + entry.MARGIN, beside.right + entry.MARGIN
    around = [
        Area(0, 1, page.banner_row, right),
        Area(beside.top, beside.right + 1, beside.bottom, right),
        Area(below.top, beside.left, below.bottom, right),
        Area(below.bottom + 1, 0, bottom, right),
    ]
    fault = first_of(
        Alert(has_gap, quoted(AT_THE_EDGE)),
        Alert(f"OR({is_typed_over})", quoted(TYPED_OVER)),
        entry.stray_scores(page, around, reader),
    )
    page.book.workings.add({"layout fault": fault})
