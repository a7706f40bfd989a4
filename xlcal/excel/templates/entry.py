"""What the two sheets that a chair types into have in common."""

from collections.abc import Sequence
from typing import Any

from xlcal.excel.templates.formulas import Alert, quoted, sentence
from xlcal.excel.templates.page import ADD_IN_MISSING, NO_ADD_IN, Area, Book, Page
from xlcal.excel.templates.plan import Plan
from xlcal.excel.templates.quick.scores import Reader

SCALE_NOTE = "Scores, from worst to best: {scale}. The sheet Quick ranking follows as you type."
OUTSIDE = (
    "There is a number or a score outside the table. If it is a score, insert a row or column for "
    "it between two others. If not, move it to another sheet."
)
WIDEST_SCORE = 40  # characters
MARGIN = 50  # how many lines around the table are watched for a stray score


def entry_page(book: Book, name: str, plan: Plan, notes: Sequence[str]) -> Page:
    """Its last note names the scale, for someone who was sent the file and never opens Settings."""
    page = Page(book, name, plan.title, [*notes, ""])
    words = ", ".join(word for word, _ in plan.scale.words)
    saved = SCALE_NOTE.format(scale=words or f"{plan.scale.worst:g} to {plan.scale.best:g}")
    note = sentence(SCALE_NOTE, scale='IFERROR([scale],"see Settings")')
    page.formula(page.banner_row - 1, 0, note, saved, {"bold": True})
    return page


def entry_banner(page: Page, plan: Plan, *live_alerts: Alert) -> None:
    refused = Alert('IFERROR(LEFT(xlcal_ranking,6)="#XLCAL",FALSE)', "xlcal_ranking")
    saved = NO_ADD_IN if plan.is_blank else ""
    fault = Alert('AND([fault]<>"",NOT([is off]))', "[fault]")
    page.banner(saved, fault, ADD_IN_MISSING, refused, *live_alerts)


def stray_scores(page: Page, areas: Sequence[Area], reader: Reader) -> Alert:
    """`xlcal process` refuses what could be a misplaced score, so the formulas do too."""
    references = [page.reference(area) for area in areas]
    counts = [f"COUNT({','.join(references)})"]
    if reader.has_words:
        counts += [f"SUM({reader.is_score(reference)})" for reference in references]
    return Alert(f"{'+'.join(counts)}>0", quoted(OUTSIDE))


def score_width(plan: Plan) -> float:
    texts = [word for word, _ in plan.scale.words] or [f"{plan.scale.highest:.2f}"]
    return min(max(5.5, max(map(len, texts)) + 1), WIDEST_SCORE)


def score_rule(plan: Plan) -> dict[str, Any]:
    complaint = {
        "error_title": "Not a score on your scale",
        "error_message": "Give a score on the scale in the Settings sheet, or change the scale "
        "there. Leave the cell blank if there is no review.",
    }
    if plan.scale.words:
        return complaint | {"validate": "list", "source": "=xlcal_words"}
    return complaint | {
        "validate": "decimal",
        "criteria": "between",
        "minimum": "=MIN(xlcal_worst,xlcal_best)",
        "maximum": "=MAX(xlcal_worst,xlcal_best)",
    }


def keep_out(page: Page, *areas: Area) -> None:
    """A warning that can be overruled: protecting the sheet would stop rows being inserted."""
    for area in areas:
        rule = {
            "validate": "custom",
            "value": "=FALSE",
            "error_type": "warning",
            "error_title": "Outside the table",
            "error_message": "For more room, insert a row or column between two others.",
        }
        page.sheet.data_validation(*area, rule)
