"""The sheets that show the live tables.

A table's columns come and go with the Settings and the reviews: decisions need a number to accept.
So each column is laid out to suit all that may land in it, and number formats follow the headings.
"""

from collections.abc import Callable
from itertools import zip_longest

from xlsxwriter import Workbook

from xlcal.excel import example
from xlcal.excel.page import CENTRED, HEADING, Page, Style, quoted
from xlcal.excel.plan import LIST_HEADINGS, Plan
from xlcal.pipeline import Fits, Result, analyse
from xlcal.reading.ranges import read_range
from xlcal.report.styles import DECISION_FILLS, RULE, WARNING_FILL
from xlcal.report.tables import Column, Table, check_table, ranking_table, reviewer_table
from xlcal.settings import settings_from

LIST_ROOM = 150  # formatted rows under a table of unknown length; it may spill further
CHECK_ROOM = 24
WIDE = 20  # characters: text this long is set to the left


def result_pages(book: Workbook, plan: Plan) -> None:
    samples = _samples(plan)
    is_grid = plan.kind == "grid"

    def table_page(
        name: str, note: str, function: str, table: Callable[[Result], Table], rows: int
    ) -> Page:
        page = Page(book, name, name, [note])
        _lay_out(page, plan, function, [table(sample).columns for sample in samples], rows)
        return page

    ranking = table_page(
        "Ranking",
        "Best first. With a number to accept in Settings, each submission gets a decision, and "
        "the last column says why. Ranges are 90% intervals.",
        "REVIEW_RANKING",
        ranking_table,
        len(plan.scores[0]) if is_grid else LIST_ROOM,
    )
    ranking.name("xlcal_ranking", ranking.top, 0, ranking.top, 0)
    ranking.sheet.freeze_panes(ranking.top + 1, 2)
    decisions = (ranking.top + 1, 2, ranking.top + 2000, 5)
    for decision, colour in DECISION_FILLS.items():
        ranking.highlight(decisions, f'C{ranking.top + 2}="{decision}"', {"bg_color": colour})

    reviewers = table_page(
        "Reviewers",
        "How each reviewer compares with a typical one on the same submissions. Ranges are 90% "
        "intervals.",
        "REVIEWER_REPORT",
        reviewer_table,
        len(plan.scores) if is_grid else LIST_ROOM,
    )
    reviewers.sheet.freeze_panes(reviewers.top + 1, 1)

    check = table_page(
        "Check",
        "What xlcal read, and what weakens the ranking. Read this before you decide.",
        "REVIEW_CHECK",
        check_table,
        CHECK_ROOM,
    )
    check.sheet.set_column(1, 1, 125)
    check.sheet.set_row(check.top, 22)
    for row in range(check.top + 1, check.top + CHECK_ROOM + 1):
        check.sheet.set_row(row, 33)
    findings = (check.top + 1, 0, check.top + 100, 1)
    check.highlight(findings, f'$A{check.top + 2}="Warning"', {"bg_color": WARNING_FILL})


def _lay_out(page: Page, plan: Plan, function: str, layouts: list[list[Column]], rows: int) -> None:
    places = [[column for column in place if column] for place in zip_longest(*layouts)]
    heading_styles: list[Style] = []
    styles: list[Style] = []
    for number, columns in enumerate(places):
        width = max(column.width for column in columns)
        is_last = number == len(places) - 1
        page.sheet.set_column(number, number, width if is_last else min(width, 44))
        is_text = all(column.number_format is None for column in columns)
        align = {"align": "left"} if is_text or width >= WIDE else CENTRED
        heading_styles.append(align | {"bold": True, "text_wrap": True})
        shown = {"num_format": columns[0].number_format or "General"}
        styles.append(align | shown | {"text_wrap": function == "REVIEW_CHECK"})
    live = plan.live(function)
    top, bottom, right = page.top, page.top + 2000, len(places) - 1
    page.sheet.set_row(top, 48)
    page.spill(top, 0, live, [heading_styles, *[styles] * rows])
    heading = f"A${top + 1}"
    colours = {key: HEADING[key] for key in ("font_color", "bg_color")}
    page.highlight(
        (top, 0, top, right), f'IFERROR(AND({heading}<>"",$B${top + 1}<>""),FALSE)', colours
    )
    body = (top + 1, 0, bottom, right)
    for name, shown in {c.heading: c.number_format for place in places for c in place}.items():
        if shown:
            page.highlight(body, f"{heading}={quoted(name)}", {"num_format": shown})
    ruled = f'IFERROR(AND($B{top + 2}<>"",{heading}<>""),FALSE)'
    page.highlight(body, ruled, {"bottom": 1, "bottom_color": RULE})
    page.banner(
        live,
        min(len(places), 12),
        ('xlcal_alert<>""', "xlcal_alert"),
        ("COUNTA(xlcal_scores)=0", quoted("Results appear here as you type scores.")),
    )


def _samples(plan: Plan) -> list[Result]:
    """The example's reviews on this template's scale, in each way that changes the columns."""
    (_, *titles), *grid = example.workshop()
    words = [word for word, _ in plan.scale.words]

    def score(given: float) -> object:
        unit = (given - 1) / 9
        return words[round(unit * (len(words) - 1))] if words else plan.scale.from_unit(unit)

    reviews = [
        [title, f"Reviewer {reviewer}", score(given), 3]
        for reviewer, *scores in grid
        for title, given in zip(titles, scores, strict=True)
        if given is not None
    ]
    scale = str(plan.scale) if words else (plan.scale.worst, plan.scale.best)
    accepts = [plan.accept] if plan.accept else [None, 8]
    samples = []
    for width in (3, 4) if plan.kind == "list" else (3,):
        table = [row[:width] for row in (LIST_HEADINGS, *reviews)]
        reading = read_range(table, settings_from({"scale": scale}))
        fits = Fits(reading.reviews)
        for accept in accepts:
            samples.append(
                analyse(reading, settings_from({"scale": scale, "accept": accept}), fits)
            )
    return samples
