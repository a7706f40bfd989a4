"""The sheet `Reviews`: one review a row, with a score or with the criteria of a rubric."""

from xlcal.excel.templates import entry
from xlcal.excel.templates.formulas import Alert, first_of, quoted
from xlcal.excel.templates.page import CENTRED, ENTRY, HEADING, RESULT, TEXT, Area, Book, Page
from xlcal.excel.templates.plan import Plan
from xlcal.excel.templates.quick.listing import CRITERION_WEIGHTS
from xlcal.excel.templates.quick.scores import Reader
from xlcal.reading.stored.template import COUNTS

NOTES = (
    "Set your scale in Settings, then type one review a row. Spell each name the same way "
    "throughout. For more room, insert rows between two others.",
    "Confidence is optional, from 1 (a guess) to 5 (certain). So is Comment: the authors will read "
    "it, without the reviewer's name.",
)
COUNT_COLUMNS = {"reviews": "of this submission", "by reviewer": "by this reviewer"}
UNWEIGHTED = (
    "Each column between Reviewer and Confidence is a criterion, and needs a name and a weight "
    "above it: a number, 0 or more. At least one must be above 0."
)
CONFIDENCE_RULE = {
    "validate": "list",
    "source": [1, 2, 3, 4, 5],
    "error_title": "Not a confidence",
    "error_message": "Choose from 1 (a guess) to 5 (certain), or leave the cell blank.",
}
WEIGHT_RULE = {
    "validate": "decimal",
    "criteria": ">=",
    "value": 0,
    "error_title": "Not a weight",
    "error_message": "Give a number, 0 or more. A criterion with weight 2 counts twice.",
}
SUBMISSION_COLUMN, REVIEWER_COLUMN, FIRST_SCORE_COLUMN = range(3)


def list_page(book: Book, plan: Plan, reader: Reader) -> None:
    page = entry.entry_page(book, "Reviews", plan, NOTES)
    top = page.top + 1 if plan.weights else page.top
    table = Area(top, 0, top + len(plan.scores), len(plan.table[0]) - 1)
    _write_table(page, plan, table)
    comments = _write_comments(page, table)
    beside = _write_counts(page, comments)
    entry.keep_out(
        page,
        beside._replace(left=comments.right + 1),
        table._replace(top=table.bottom + 1, bottom=table.bottom + entry.MARGIN),
    )
    alerts = [_write_weights(page, plan, table)] if plan.weights else []
    around = [
        table._replace(top=table.bottom + 1, bottom=table.bottom + len(plan.scores)),
        table._replace(left=comments.right + 1, right=comments.right + 1),
        table._replace(left=beside.right + 1, right=beside.right + entry.MARGIN),
    ]
    book.workings.add({"layout fault": first_of(*alerts, entry.stray_scores(page, around, reader))})
    entry.entry_banner(page, plan)


def names_page(book: Book, plan: Plan) -> None:
    """The names that the list's drop-downs offer."""
    note = "The drop-downs on the sheet Reviews offer these. Insert a cell between two to add one."
    page = Page(book, "Names", "Names", [note])
    page.set_widths(0, [50] * len(plan.choices))
    for column, (heading, names) in enumerate(plan.choices.items()):
        page.put(page.top, column, heading, HEADING)
        for row, name in enumerate(names, page.top + 1):
            page.put(row, column, name, ENTRY | TEXT)
        page.name(_choices(heading), Area(page.top + 1, column, page.top + len(names), column))


def _choices(heading: str) -> str:
    return f"xlcal_{heading.lower()}_names"


def _write_table(page: Page, plan: Plan, table: Area) -> None:
    headings = plan.table[0]
    score_width = max(13, entry.score_width(plan) + 4)
    page.sheet.set_row(table.top, 34)
    page.set_widths(0, [42, 26, *[score_width] * len(plan.scores[0]), 13])
    for column, heading in enumerate(headings):
        style = TEXT if column < FIRST_SCORE_COLUMN else CENTRED
        page.put(table.top, column, heading, HEADING | style)
        for row in range(table.top + 1, table.bottom + 1):
            page.put(row, column, None, ENTRY | style)

    body = table._replace(top=table.top + 1)
    scores = body._replace(left=FIRST_SCORE_COLUMN, right=table.right - 1)
    page.name("xlcal_list", table)
    page.name("xlcal_scores", scores)
    for name, column in (
        ("xlcal_submission", SUBMISSION_COLUMN),
        ("xlcal_reviewer", REVIEWER_COLUMN),
        ("xlcal_confidence", table.right),
    ):
        page.name(name, Area(table.top, column, table.top, column))
    page.sheet.data_validation(*scores, entry.score_rule(plan))
    page.sheet.data_validation(*body._replace(left=table.right), CONFIDENCE_RULE)
    for heading in plan.choices:
        column = headings.index(heading)
        rule = {
            "validate": "list",
            "source": f"={_choices(heading)}",
            "error_type": "warning",
            "error_title": "A new name",
            "error_message": "That name is not on the sheet Names. Check its spelling.",
        }
        page.sheet.data_validation(*body._replace(left=column, right=column), rule)
    page.sheet.freeze_panes(body.top, 0)
    page.sheet.set_selection(body.top, 0, body.top, 0)
    page.sheet.repeat_rows(table.top)


def _write_comments(page: Page, table: Area) -> Area:
    """Keep them out of the name xlcal_list, since formulas need no prose and fail on long text."""
    area = table._replace(left=table.right + 1, right=table.right + 1)
    page.set_widths(area.left, [40, 1.5])
    page.put(area.top, area.left, "Comment", HEADING | TEXT)
    for row in range(area.top + 1, area.bottom + 1):
        page.put(row, area.left, None, ENTRY | TEXT | {"text_wrap": True})
    page.name("xlcal_comments", area)
    return area


def _write_counts(page: Page, table: Area) -> Area:
    area = table._replace(left=table.right + 2, right=table.right + 1 + len(COUNT_COLUMNS))
    page.set_widths(area.left, [15] * len(COUNT_COLUMNS))
    for column, (key, label) in enumerate(COUNT_COLUMNS.items(), area.left):
        style = RESULT | CENTRED
        page.put(table.top, column, f"{COUNTS} {label}", style | {"bold": True, "text_wrap": True})
        for row in range(table.top + 1, table.bottom + 1):
            page.formula(
                row, column, f'IFERROR(INDEX(submissions[{key}],ROW()-[top]),"")', "", style
            )
    page.name("xlcal_beside", area)
    return area


def _write_weights(page: Page, plan: Plan, table: Area) -> Alert:
    """Above the headings. Their name is as wide as the list, to take in a new criterion."""
    row = table.top - 1
    page.put(row, REVIEWER_COLUMN, "Weight", {"bold": True, "align": "right", "indent": 1})
    for column, weight in enumerate(plan.weights.values(), FIRST_SCORE_COLUMN):
        page.put(row, column, weight, ENTRY | CENTRED)
    page.sheet.data_validation(row, FIRST_SCORE_COLUMN, row, table.right - 1, WEIGHT_RULE)
    page.name("xlcal_weights", table._replace(top=row, bottom=row))
    headings = "INDEX(xlcal_list,1,[first score]):INDEX(xlcal_list,1,[last score])"
    is_usable = (
        f"AND(MIN(COUNT({CRITERION_WEIGHTS}),COUNTA({headings}))=[last score]-[first score]+1,"
        "MIN(xlcal_weights)>=0,MAX(xlcal_weights)>0)"
    )
    return Alert(f"NOT(IFERROR({is_usable},FALSE))", quoted(UNWEIGHTED))
