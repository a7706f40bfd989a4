"""The four templates: what each holds, and the order of its sheets."""

from collections.abc import Sequence
from datetime import datetime
from importlib import resources
from io import BytesIO
from pathlib import Path
from typing import Any

from xlcal.excel.templates import example, formulas
from xlcal.excel.templates.grid_page import grid_page
from xlcal.excel.templates.list_page import list_page, names_page
from xlcal.excel.templates.live_pages import live_pages
from xlcal.excel.templates.page import Book, add_probe
from xlcal.excel.templates.plan import CONFIDENCE, SCORE, Plan
from xlcal.excel.templates.quick.grid import add_grid
from xlcal.excel.templates.quick.listing import add_list
from xlcal.excel.templates.quick.order import add_cut
from xlcal.excel.templates.quick.page import quick_page
from xlcal.excel.templates.quick.scores import add_scale
from xlcal.excel.templates.self_test_page import self_test_page
from xlcal.excel.templates.settings_page import settings_page
from xlcal.reading.stored.template import CORNER, REVIEWER, SUBMISSION, TURNED_CORNER
from xlcal.scale import RATE_WORDS, Scale

NAMES = ("grid", "list", "example", "self-test")
GRID_REVIEWERS, GRID_SUBMISSIONS, GRID_SCALE = 12, 20, Scale(1, 5)
LIST_ROWS = 500
ROWS_PER_SUBMISSION = 4

Names = int | Sequence[str] | None  # how many, or who they are


def shipped(name: str) -> Path:
    return Path(str(resources.files("xlcal.templates")), f"{name}.xlsx")


def plan_of(name: str) -> Plan:
    """As it is shipped."""
    if name == "example":
        about = "The titles, the names and the scores here are all made up."
        table = example.workshop()
        return Plan("Example workshop", "grid", table, example.SCALE, example.ACCEPT, about)
    if name == "self-test":
        about = "The scores are Table 1 of the calibration paper by Roos, Rothe and Scheuermann."
        table = example.table_1()
        title = "The paper's example"
        return Plan(title, "grid", table, Scale(0, 1), about=about, is_self_test=True)
    return grid_plan() if name == "grid" else list_plan()


def grid_plan(
    reviewers: Names = None,
    submissions: Names = None,
    scale: Scale | None = None,
    reviewers_in_columns: bool = False,
    titles: Sequence[str] = (),
) -> Plan:
    side = _named(REVIEWER, reviewers or GRID_REVIEWERS)
    top = _named(SUBMISSION, submissions or GRID_SUBMISSIONS)
    if reviewers_in_columns:
        side, top = top, side
    headings = [TURNED_CORNER if reviewers_in_columns else CORNER, *top]
    table: list[list[Any]] = [headings, *([name, *[None] * len(top)] for name in side)]
    return Plan(
        "Review scores",
        "grid",
        table,
        scale or GRID_SCALE,
        reviewers_in_columns=reviewers_in_columns,
        titles=titles,
    )


def list_plan(
    reviewers: Sequence[str] = (),
    submissions: Sequence[str] = (),
    scale: Scale | None = None,
    weights: dict[str, float] | None = None,
    rows: int | None = None,
) -> Plan:
    """Criteria are scored in numbers by default, since few are a matter of accept or reject."""
    headings = [SUBMISSION, REVIEWER, *(weights or [SCORE]), CONFIDENCE]
    rows = max(rows or LIST_ROWS, ROWS_PER_SUBMISSION * len(submissions))
    choices = {SUBMISSION: submissions, REVIEWER: reviewers}
    return Plan(
        "Reviews",
        "list",
        [headings, *[[None] * len(headings)] * rows],
        scale or (GRID_SCALE if weights else RATE_WORDS),
        weights=weights or {},
        choices={heading: names for heading, names in choices.items() if names},
    )


def _named(noun: str, names: int | Sequence[str]) -> Sequence[str]:
    return [f"{noun} {n}" for n in range(1, names + 1)] if isinstance(names, int) else names


def workbook_bytes(plan: Plan) -> bytes:
    content = BytesIO()
    book = Book(content)
    reader = add_scale(book.workings, plan.scale)
    add_means, entry_page = (add_grid, grid_page) if plan.kind == "grid" else (add_list, list_page)
    add_means(book.workings, plan, reader)
    add_cut(book.workings)
    add_probe(book.workings)

    if plan.is_self_test:
        self_test_page(book, plan)
    entry_page(book, plan, reader)
    quick_page(book, plan)
    live_pages(book, plan)
    settings_page(book, plan)
    if plan.choices:
        names_page(book, plan)
    workings = book.workbook.add_worksheet(formulas.SHEET)
    book.workings.write(workings)
    workings.hide()

    # A fixed date, so that the same plan gives the same bytes.
    created = datetime(2026, 1, 1)
    book.workbook.set_properties({"title": plan.title, "author": "xlcal", "created": created})
    book.workbook.close()
    return content.getvalue()
