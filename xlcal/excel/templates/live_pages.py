"""The sheets that show the live tables.

A table's columns come and go with the Settings and the reviews: decisions need a number to accept.
So each column is laid out to suit all that may land in it, and formats follow the headings.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from xlcal.excel.templates import example
from xlcal.excel.templates.formulas import Alert, passed_on, quoted
from xlcal.excel.templates.page import (
    ADD_IN_MISSING,
    CENTRED,
    FAILED,
    HEADING,
    NO_ADD_IN,
    Area,
    Book,
    Page,
    Style,
)
from xlcal.excel.templates.plan import CONFIDENCE, SCORE, Live, Plan
from xlcal.pipeline import Fits, analyse
from xlcal.reading.from_range import read_range
from xlcal.reading.stored.template import REVIEWER, SUBMISSION
from xlcal.report.styles import DECISION_FILLS, WARNING_FILL
from xlcal.report.tables import Column, Table, check_table, ranking_table, reviewer_table
from xlcal.results import Result
from xlcal.scale import Scale
from xlcal.settings import Quota, Settings

LIST_ROOM = 150  # rows set aside for a table of unknown length; it may spill further
CHECK_ROOM = 30
STYLED_ROWS = 2000
WIDE, WIDEST = 20, 44  # characters: text this long is set to the left, and only the last is wider
PRINTED_COLUMNS = 13

NO_SCORES = "Results appear here as you type scores."
BLOCKED = (
    "The table cannot be shown. If its first cell says #SPILL!, clear the cells below it and to "
    "its right. Otherwise, press Check set-up on the xlcal tab, or run 'xlcal doctor'."
)


def live_pages(book: Book, plan: Plan) -> None:
    samples = list(_samples(plan))
    _ranking_page(book, plan, list(map(ranking_table, samples)))
    _reviewers_page(book, plan, list(map(reviewer_table, samples)))
    _check_page(book, plan, list(map(check_table, samples)))


def _ranking_page(book: Book, plan: Plan, tables: list[Table]) -> None:
    note = (
        "The full ranking, best first. With a number to accept in Settings, each submission gets a "
        "decision. The last column says why. Ranges are 90% intervals."
    )
    page = Page(book, "Ranking", "Ranking", [note])
    rows = len(plan.submissions.names) if plan.kind == "grid" else LIST_ROOM
    body = _lay_out(page, plan.live("REVIEW_RANKING"), tables, rows)
    decision = _by_key(tables)["decision"]
    for word, colour in DECISION_FILLS.items():
        condition = f"AND({_is_under(page, decision)},A{body.top + 1}={quoted(word)})"
        page.highlight(body, condition, {"bg_color": colour})
    page.name("xlcal_ranking", Area(page.top, 0, page.top, 0))
    page.sheet.freeze_panes(body.top, tables[0].position("id") + 1)
    page.sheet.print_area(0, 0, page.top + rows, PRINTED_COLUMNS - 1)


def _reviewers_page(book: Book, plan: Plan, tables: list[Table]) -> None:
    note = (
        "How each reviewer compares with a typical one on the same submissions. Ranges are 90% "
        "intervals."
    )
    page = Page(book, "Reviewers", "Reviewers", [note])
    rows = len(plan.reviewers.names) if plan.kind == "grid" else LIST_ROOM
    body = _lay_out(page, plan.live("REVIEWER_REPORT"), tables, rows)
    page.set_widths(tables[0].position("description"), [WIDEST])  # more than the samples need
    page.sheet.freeze_panes(body.top, tables[0].position("id") + 1)


def _check_page(book: Book, plan: Plan, tables: list[Table]) -> None:
    note = "What xlcal read, and what weakens the ranking. Read this before you decide."
    page = Page(book, "Check", "Check", [note])
    body = _lay_out(page, plan.live("REVIEW_CHECK"), tables, CHECK_ROOM, wrap=True)
    page.highlight(body, f'$A{body.top + 1}="Warning"', {"bg_color": WARNING_FILL})
    page.set_widths(tables[0].position("finding"), [140])
    page.sheet.fit_to_pages(1, 1)
    page.sheet.set_row(page.top, 22)
    for row in range(body.top, body.top + CHECK_ROOM):
        page.sheet.set_row(row, 33)


def _lay_out(page: Page, live: Live, tables: list[Table], rows: int, wrap: bool = False) -> Area:
    """Returns the cells under the headings."""
    layouts = zip_longest(*(table.columns for table in tables))
    places = [[column for column in place if column] for place in layouts]
    widths = [max(column.width for column in place) for place in places]
    page.set_widths(0, [*(min(width, WIDEST) for width in widths[:-1]), widths[-1]])
    page.sheet.hide_gridlines(1)
    page.sheet.set_row(page.top, 48)

    heading_styles = [_alignment(place) | {"bold": True, "text_wrap": True} for place in places]
    styles = [
        _alignment(place) | {"num_format": _number_format(place), "text_wrap": wrap}
        for place in places
    ]
    page.spill(page.top, 0, live, [heading_styles, *[styles] * rows])

    headings = Area(page.top, 0, page.top, len(places) - 1)
    body = headings._replace(top=page.top + 1, bottom=page.top + STYLED_ROWS)
    first = f"A${page.top + 1}"
    page.hide_padding(headings._replace(bottom=body.bottom))
    colours = {key: HEADING[key] for key in ("font_color", "bg_color")}
    page.highlight(headings, f'AND({first}<>"",LEFT({first})<>"#")', colours)
    for column in _by_key(tables).values():
        if column.number_format:
            page.highlight(body, _is_under(page, column), {"num_format": column.number_format})
    page.banner(
        "" if live.cells else NO_ADD_IN,
        ADD_IN_MISSING,
        passed_on("[layout fault]"),
        Alert("[typed]=0", quoted(NO_SCORES)),
        Alert(f"ISERROR({first})", quoted(BLOCKED)),
        Alert(f'{first}=""', quoted(FAILED)),
        Alert(f'LEFT({first})="#"', first),
    )
    return body


def _alignment(columns: list[Column]) -> Style:
    is_text = all(column.number_format is None for column in columns)
    is_wide = any(column.width >= WIDE for column in columns)
    return {"align": "left", "indent": 1} if is_text or is_wide else CENTRED


def _number_format(columns: list[Column]) -> str:
    """A criterion's comes first: the chair may rename it, and no format would follow it then."""
    criteria = [column for column in columns if column.key.startswith("criterion:")]
    return (criteria or columns)[0].number_format or "General"


def _by_key(tables: list[Table]) -> dict[str, Column]:
    return {column.key: column for table in tables for column in table.columns}


def _is_under(page: Page, column: Column) -> str:
    """A condition for the cells of that column, wherever it lands."""
    return f"A${page.top + 1}={quoted(column.heading)}"


def _samples(plan: Plan) -> Iterator[Result]:
    """The example's reviews on this template's scale, in each way that changes the columns.

    The first is the way in which the template is handed out.
    """
    (_, *titles), *grid = example.workshop()
    headings = [f"{name} (weight 1)" for name in plan.weights] or [SCORE]
    rows: list[list[Any]] = [
        [title, f"Reviewer {reviewer}", *[_rescaled(given, plan.scale)] * len(headings), 3]
        for reviewer, *scores in grid
        for title, given in zip(titles, scores, strict=True)
        if given is not None
    ]
    with_confidence = [[SUBMISSION, REVIEWER, *headings, CONFIDENCE], *rows]
    without = [row[:-1] for row in with_confidence]
    cuts = [(), (Quota(example.ACCEPT),)]
    for table in [without, with_confidence] if plan.kind == "list" else [without]:
        reading = read_range(table, Settings(plan.scale))
        fits = Fits(reading.reviews)
        for cut in reversed(cuts) if plan.accept else cuts:
            yield analyse(reading, Settings(plan.scale, accept=cut), fits)


def _rescaled(score: float, scale: Scale) -> str | float:
    unit = (score - example.SCALE.worst) / example.SCALE.span
    if scale.words:
        return scale.words[round(unit * (len(scale.words) - 1))][0]
    return scale.worst + unit * scale.span
