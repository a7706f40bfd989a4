"""One page: what to do next, what is settled, what needs attention, and what was read."""

from xlcal.report import summary
from xlcal.report.provenance import methods_paragraph
from xlcal.report.receipt import receipt_lines
from xlcal.report.styles import GREY, INK, LINE_HEIGHT, WARNING_FILL, Styles, lines_needed
from xlcal.report.summary import Line
from xlcal.report.workbook.page import Look, Page
from xlcal.results import Result

_LABEL_WIDTH, _TEXT_WIDTH = 20, 96
_SECTION_HEIGHT = 24
_LINES_ON_A_PAGE = 54
_MOST_CHANGES = 3
_ON_WINNERS = ("place", "special_prizes")
_LOOKS: dict[str, Look] = {
    "next": {"bold": True, "font_color": INK},
    "warning": {"bg_color": WARNING_FILL},
    "guess": {"bg_color": WARNING_FILL},
}


def add_summary(styles: Styles, result: Result) -> Page:
    page = Page(styles, "Summary")
    page.sheet.hide_gridlines(2)
    page.sheet.set_portrait()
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
    """Every warning is shown. Notes get what room is left, and History has them all."""
    warnings, notes, changed_reviews = [], [], []
    for notice in result.notices:
        if notice.code == "reviews_changed":
            changed_reviews.append(Line("change", "Reviews", notice.message))
        elif notice.level == "warning":
            warnings.append(Line("warning", "Warning", notice.message))
        else:
            notes.append(Line("info", "Note", notice.message))
    asks = [line for line in summary.advice_lines(result) if line.key == "ask"]
    sections = {
        "In short": [
            Line("next", "What to do", _next_step(result)),
            *(line for line in summary.decision_lines(result) if line.key not in _ON_WINNERS),
            Line("verdict", "Does calibration help?", result.verdict.text),
        ],
        "What needs attention": warnings + asks,
        "What changed": changed_reviews + _first_changes(result),
        "What was read": [
            Line("guess" if line.is_guess else line.key, line.label, str(line.text))
            for line in receipt_lines(result)
        ],
        "Good to know": [],
        "For your report": [Line("paragraph", "Method", methods_paragraph(result))],
    }
    room = _LINES_ON_A_PAGE - sum(2 + sum(map(_height, lines)) for lines in sections.values())
    for number, line in enumerate(notes):
        if (room := room - _height(line)) < 0 and not result.settings.anonymous:
            more = Line("info", "Notes", f"{len(notes) - number:,} more on the sheet History.")
            sections["Good to know"].append(more)
            break
        sections["Good to know"].append(line)
    return sections


def _next_step(result: Result) -> str:
    still_open = sum(each.decision == "discuss" for each in result.submissions)
    if result.settings.anonymous:
        return "See the sheet Decisions. This is a copy to share: the chair works in the original."
    if any(place.too_close_to for cut in result.cuts for place in cut.places):
        return "Some places are too close to call. See the sheet Winners, and settle those first."
    if result.settings.prizes:
        return "Print the sheet Winners. Check What was read, below, before you announce them."
    if not any(each.proposal for each in result.submissions if each.rank):
        return (
            "See the ranking on the sheet Decisions. Say on the sheet Settings how many to accept."
        )
    if still_open:
        return (
            f"Discuss the {still_open:,} on the sheet Agenda. Type accept or reject on the sheet "
            "Decisions, save, and update."
        )
    return "Nothing is left to discuss. Check the sheet Decisions, and then write the letters."


def _first_changes(result: Result) -> list[Line]:
    lines = summary.change_lines(result.changes[:_MOST_CHANGES])
    if (more := len(result.changes) - len(lines)) > 0:
        lines.append(Line("change", "", f"And {more:,} more, on the working file's sheet History."))
    return lines


def _height(line: Line) -> int:
    return max(lines_needed(line.label, _LABEL_WIDTH), lines_needed(line.text, _TEXT_WIDTH))


def _add_section(page: Page, top: int, title: str, lines: list[Line]) -> None:
    heading = {"bold": True, "font_color": INK, "font_size": 12, "bottom": 1, "bottom_color": INK}
    page.sheet.set_row(top, _SECTION_HEIGHT)
    page.put(top, 0, title, **heading)
    page.put(top, 1, None, **heading)
    for row, line in enumerate(lines, top + 1):
        look = {"valign": "top", "text_wrap": True, **_LOOKS.get(line.key, {})}
        page.sheet.set_row(row, LINE_HEIGHT * _height(line) + 2)
        page.put(row, 0, line.label, **look | {"font_color": GREY, "bold": False})
        page.put(row, 1, line.text, **look)
