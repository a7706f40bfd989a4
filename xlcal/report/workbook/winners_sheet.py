"""The prizes, on a page to print and read out. It names no reviewer, and gives no score."""

from collections import Counter
from collections.abc import Sequence

from xlcal.decisions.prizes import Place, ordinal
from xlcal.messages import listed
from xlcal.report.styles import CUT_COLOUR, GREY, INK, RULE, Styles, lines_needed
from xlcal.report.workbook.page import Page
from xlcal.results import Result

_WIDTHS = (12, 48, 36)
_LARGE, _SMALL = 14, 10  # points
_MOST_RIVALS = 3
_HINT = (
    "To settle a place, type a final decision such as accept (2nd) or accept (Demo), and update."
)


def add_winners(styles: Styles, result: Result) -> Page:
    page = Page(styles, "Winners")
    page.sheet.set_portrait()
    page.sheet.hide_gridlines(2)
    for column, width in enumerate(_WIDTHS):
        page.sheet.set_column(column, column, width)
    page.put(0, 0, "Winners", bold=True, font_size=22, font_color=INK)
    page.put(1, 0, _HINT, font_color=GREY, font_size=9)
    sections = [("Overall", result.cuts[0].places)]
    sections += [(f"Best in {prize.name}", prize.places) for prize in result.special_prizes]
    row = 2
    for title, places in sections:
        if places:
            _add_places(page, row, title, places, result)
            row += 1 + len(places)
    return page


def _add_places(page: Page, top: int, title: str, places: Sequence[Place], result: Result) -> None:
    heading = {
        "bold": True,
        "font_size": _LARGE,
        "font_color": INK,
        "bottom": 1,
        "bottom_color": INK,
    }
    page.sheet.set_row(top, 3 * _LARGE)
    for column, text in enumerate((title, None, None)):
        page.put(top, column, text, **heading)
    titles, sharing = result.reading.panel.titles, Counter(place.place for place in places)
    ruled = {"valign": "vcenter", "text_wrap": True, "bottom": 1, "bottom_color": RULE}
    for row, place in enumerate(places, top + 1):
        name = ": ".join(filter(None, (place.submission, titles.get(place.submission))))
        rivals = listed(place.too_close_to, _MOST_RIVALS)
        doubt = f"Too close to call against {rivals}" if rivals else None
        joint = "Joint " * (sharing[place.place] > 1)
        page.put(row, 0, joint + ordinal(place.place), font_size=_LARGE, **ruled)
        page.put(row, 1, name, font_size=_LARGE, bold=True, **ruled)
        page.put(row, 2, doubt, font_size=_SMALL, font_color=CUT_COLOUR, **ruled)
        lines = lines_needed(name, _WIDTHS[1] * _SMALL / _LARGE)
        height = max(lines * _LARGE, lines_needed(doubt or "", _WIDTHS[2]) * _SMALL)
        page.sheet.set_row(row, min(1.3 * height + _SMALL, 400))
