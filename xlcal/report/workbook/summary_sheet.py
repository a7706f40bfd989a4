"""The first sheet: the answers, what was read, what needs attention, and the record."""

from xlcal.report import summary
from xlcal.report.provenance import provenance_lines
from xlcal.report.receipt import receipt_lines
from xlcal.report.styles import GREY, INK, LINE_HEIGHT, WARNING_FILL, Styles, lines_needed
from xlcal.report.summary import Line
from xlcal.report.workbook.page import Look, Page
from xlcal.results import Result

_LABEL_WIDTH, _TEXT_WIDTH = 22, 125
_SECTION_HEIGHT = 24
_MOST_CHANGES = 4
_HOW_TO_READ = (
    "Work in the sheet Decisions. In Ranking, = marks a tie, and the red line is the cut; two "
    "dashed lines enclose a tie across it. Ranges for scores, ranks and reviewers are 90% "
    "intervals: the truth lies within about nine in ten of them. They and the chances come from "
    "the combined model."
)
_LOOKS: dict[str, Look] = {
    "decisions": {"bold": True},
    "warning": {"bg_color": WARNING_FILL},
    "guess": {"bg_color": WARNING_FILL},
}


def add_summary(styles: Styles, result: Result) -> Page:
    page = Page(styles, "Summary")
    page.sheet.hide_gridlines(2)
    page.sheet.fit_to_pages(1, 1)
    page.sheet.set_column(0, 0, _LABEL_WIDTH)
    page.sheet.set_column(1, 1, _TEXT_WIDTH)
    page.put(0, 0, summary.title(result), bold=True, font_size=16, font_color=INK)
    row = 1
    for title, lines in _sections(result).items():
        if lines:
            _add_section(page, row, title, lines)
            row += 1 + len(lines)
    return page


def _sections(result: Result) -> dict[str, list[Line]]:
    warnings, notes, changed_reviews = [], [], []
    for notice in result.notices:
        if notice.code == "reviews_changed":
            changed_reviews.append(Line("change", "Reviews", notice.message))
        elif notice.level == "warning":
            warnings.append(Line("warning", "Warning", notice.message))
        else:
            notes.append(Line("info", "Note", notice.message))
    return {
        "In short": [
            *summary.decision_lines(result),
            Line("verdict", "Does calibration help?", result.verdict.text),
        ],
        "What needs attention": warnings + summary.advice_lines(result),
        "What changed": changed_reviews + _first_changes(result),
        "What was read": [
            Line("guess" if line.is_guess else line.key, line.label, str(line.text))
            for line in receipt_lines(result)
        ],
        "Good to know": [Line("how", "How to read this", _HOW_TO_READ), *notes],
        "For the record": provenance_lines(result),
    }


def _first_changes(result: Result) -> list[Line]:
    lines = summary.change_lines(result.changes[:_MOST_CHANGES])
    if (more := len(result.changes) - len(lines)) > 0:
        lines.append(Line("change", "", f"And {more:,} more, on the working file's sheet History."))
    return lines


def _add_section(page: Page, top: int, title: str, lines: list[Line]) -> None:
    heading = {"bold": True, "font_color": INK, "font_size": 12, "bottom": 1, "bottom_color": INK}
    page.sheet.set_row(top, _SECTION_HEIGHT)
    page.put(top, 0, title, **heading)
    page.put(top, 1, None, **heading)
    for row, line in enumerate(lines, top + 1):
        look = {"valign": "top", "text_wrap": True, **_LOOKS.get(line.key, {})}
        height = max(lines_needed(line.label, _LABEL_WIDTH), lines_needed(line.text, _TEXT_WIDTH))
        page.sheet.set_row(row, LINE_HEIGHT * height + 2)
        page.put(row, 0, line.label, **look | {"font_color": GREY, "bold": False})
        page.put(row, 1, line.text, **look)
