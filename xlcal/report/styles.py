"""The look of the result workbook, and the one way in which a value gets into a cell."""

from typing import Any

from xlcal.report.tables import Value

INK, GREY, RULE = "#1F3A5F", "#5F6B7A", "#D5DBE3"
DECISION_COLOURS = {"accept": "#2E7D4F", "discuss": "#C77700", "reject": "#7A8594"}
DECISION_FILLS = {"accept": "#DDF0E3", "discuss": "#FFF0CC", "reject": "#ECEFF3"}
CUT_COLOUR = "#C62828"
WARNING_FILL = "#FFF0CC"
HEADING = {"bold": True, "font_color": "white", "bg_color": INK, "text_wrap": True, "valign": "top"}
TYPED_CELL = {"bg_color": "#FFFDF2", "border": 1, "border_color": RULE}  # for the chair to type in
LINE_HEIGHT = 15
_MOST_LINES = 26  # with some padding, Excel's tallest row: 409 points


class Styles:
    """Makes each combination of properties once."""

    def __init__(self, workbook: Any) -> None:
        self.workbook = workbook
        self._made: dict[frozenset[tuple[str, object]], Any] = {}

    def __call__(self, **properties: object) -> Any:
        key = frozenset(properties.items())
        if key not in self._made:
            self._made[key] = self.workbook.add_format(properties)
        return self._made[key]


def put(sheet: Any, row: int, column: int, value: Value, style: Any = None) -> None:
    """Text stays text, even if it looks like a formula, a link or a number."""
    if value is None:
        sheet.write_blank(row, column, None, style)
    elif not isinstance(value, str):
        sheet.write_number(row, column, value, style)
    elif value.startswith("<r>"):
        # XlsxWriter would take this for its own rich-text XML, and write it unescaped.
        sheet.write_rich_string(
            row, column, value[:1], value[1:2], value[2:], *filter(None, [style])
        )
    else:
        sheet.write_string(row, column, value, style)


def lines_needed(text: str, width: float) -> int:
    """Not every spreadsheet fits a row's height to wrapped text in a file that it opens."""
    if "\n" in text:
        return min(sum(lines_needed(line, width) for line in text.split("\n")), _MOST_LINES)
    room = int(width * 1.08)  # a width counts digits, and letters are narrower
    if len(text) <= room:
        return 1
    lines, used = 1, -1
    for word in text.split():
        used += len(word) + 1
        if used > room:
            lines, used = lines + 1, len(word)
    return min(lines, _MOST_LINES)
