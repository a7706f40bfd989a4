"""Raw reviews from a stated layout, so that these tests do not depend on detection."""

from dataclasses import replace

from xlcal.reading.attempt import attempt
from xlcal.reading.books.lookups import with_listed_conflicts
from xlcal.reading.extract import extract
from xlcal.reading.layout import Layout, column_label, row_label
from xlcal.reading.questions import with_warnings
from xlcal.reading.raw import Context, Description, Fact, Found, LocatedTable
from xlcal.settings import settings_from
from xlcal.sheets.cells import OPEN_END, Sheet, filled_rows

SHEET = Sheet("Scores", {})
SIX = {
    "P1": {"Ann": 5, "Bob": 4, "Cy": 5},
    "P2": {"Ann": 2, "Cy": 1, "Di": 2},
    "P3": {"Bob": 3, "Cy": 4, "Di": 3},
    "P4": {"Ann": 4, "Bob": 4, "Di": 5},
    "P5": {"Ann": 1, "Bob": 2, "Cy": 1},
    "P6": {"Ann": 3, "Cy": 2, "Di": 3},
}
ROWS = [(who, paper, score) for paper, given in SIX.items() for who, score in given.items()]
SIX_MEANS = {paper: sum(given.values()) / 3 for paper, given in SIX.items()}
EMAILS = 20  # their column


def draft(rows, weights=None, sheet=SHEET, columns=(), captions=(), findings=(), **known):
    """Rows from 2 down, each a reviewer (perhaps with an email), a submission and cells from C.

    The cells are the criteria in `weights`, and then perhaps the review's own score.
    """
    width = max((len(row) - 2 for row in rows), default=1)
    names = [*(weights or ()), "Own"][:width]
    cells = filled_rows([["Reviewer", "Submission", *names], *rows])
    for number, (who, *_) in enumerate(rows, 2):
        if isinstance(who, tuple):
            cells[number] |= {1: who[0]} | ({EMAILS: who[1]} if who[1] else {})
    cells = {number: sheet.rows.get(number, {}) | row for number, row in cells.items()}
    layout = Layout(
        ((2, 3, OPEN_END, 2 + width),),
        column_label(1, 2),
        column_label(2, 2),
        row_label(1, 3, 2 + width) if weights else (),
        beside={"reviewer_key": column_label(EMAILS, 2)},
    )
    context = Context(("Scores!A:F",), headings=dict(columns), captions=tuple(captions))
    table = LocatedTable(replace(sheet, rows=cells), layout, context, overall="Own")
    raw, of_cells = extract(table)
    descriptions = [
        *(
            Description(role, "", known.pop(role, []))
            for role in ("title", "track", "cost", "status")
        ),
        *(Description("detail", *pair) for pair in known.pop("details", {}).items()),
    ]
    raw = replace(raw, weights=weights or {}, descriptions=descriptions, **known)
    return Found([table], raw, [*findings, *of_cells])


def facts(*pairs):
    return [Fact(paper, cell, SHEET, row, 7) for row, (paper, cell) in enumerate(pairs, 2)]


def cleaned(rows, sources=(), **options):
    """With each doubt as a warning that names the options which would settle it."""
    found, settings = rows if isinstance(rows, Found) else draft(rows), settings_from(options)
    return with_warnings(attempt(with_listed_conflicts(found, settings), settings, sources))


def means(reading):
    reviews = reading.reviews
    found = zip(reviews.submissions, reviews.mean_by_submission(reviews.score), strict=True)
    return {name: mean for name, mean in found if mean == mean}


def warned(reading):
    return {notice.code: notice for notice in reading.notices if notice.level == "warning"}


def advice(message):
    """The options that a notice or a refusal gives first, to be passed as they stand."""
    fix = message.parts.fixes()[0]
    return {fix.option: fix.value}
