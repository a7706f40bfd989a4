"""One sheet of the result workbook, and the way in which a table is laid out on it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any

from xlcal.report.checksums import FORMULA, Checksum, checksum
from xlcal.report.styles import HEADING, LINE_HEIGHT, RULE, Styles, lines_needed, put
from xlcal.report.tables import Column, Table, Value

Look = dict[str, object]  # XlsxWriter's properties of a format
Accents = dict[int, dict[int, Look]]  # what single cells add to it: by column, then by record

_A4 = 9
_FILTER_BUTTON = 14  # points of height
_SMALL_FONT, _SMALL_LINE, _PADDING = 10, 13, 4  # points
_SMALL_TEXT_GAIN = 1.14  # characters in each unit of a column's width
_MARGINS = 2
_MOST_LINES = 12
_SCREEN = 182  # the widths of columns that fit across 1,366 pixels
_NARROWEST_WHY, _WIDEST_WHY = 26, 56
_WIDEST = {  # by a column's key
    **{"rank": 7, "track_rank": 9, "id": 20, "title": 24, "track": 12, "scores": 20},
    **{"cost": 11, "running_total": 11, "proposal": 13, "conflicts": 12},
    **{"flags": 14, "pivotal": 15, "next": 14},
}


class Page:
    def __init__(self, styles: Styles, name: str) -> None:
        from xlcal.report.workbook.table_xml import TableSheet  # XlsxWriter is slow to import

        self.styles, self.name = styles, name
        self.sheet = styles.workbook.add_worksheet(name, TableSheet)
        self.sheet.set_landscape()
        self.sheet.set_paper(_A4)
        self.sheet.set_margins(0.4, 0.4, 0.5, 0.5)
        self.sheet.fit_to_pages(1, 0)
        self.columns: list[Column] = []  # of its table
        self._outside_table: dict[int, list[Value]] = defaultdict(list)  # by column
        self._table_checksums: list[Checksum] = []

    def checksums(self) -> list[Checksum]:
        return [*map(checksum, self._outside_table.values()), *self._table_checksums]

    def put(self, row: int, column: int, value: Value, **look: object) -> None:
        self._outside_table[column].append(value)
        put(self.sheet, row, column, value, self.styles(**look))

    def put_formula(
        self, row: int, column: int, formula: str, value: float, **look: object
    ) -> None:
        self._outside_table[column].append(FORMULA)
        self.sheet.write_formula(row, column, formula, self.styles(**look), value)

    def add_table(
        self,
        table: Table,
        frozen: int,
        looks: Sequence[Look] = (),
        accents: Accents | None = None,
        top: int = 0,
    ) -> None:
        """With headings in row `top`, which stay in view with the first `frozen` columns."""
        self.columns = table.columns
        looks = looks or [plain_look(column) for column in table.columns]
        self._add_headings(table, looks, top)
        values = [_values(column, table.records) for column in table.columns]
        formats = [
            self._formats(cells, look, (accents or {}).get(number, {}))
            for number, (cells, look) in enumerate(zip(values, looks, strict=True))
        ]
        self.sheet.write_columns(top + 1, values, formats, _heights(table, values, looks))
        for column, cells in zip(table.columns, values, strict=True):
            self._table_checksums.append(checksum([column.heading, *cells]))
        self.sheet.freeze_panes(top + 1, frozen)
        self.sheet.autofilter(top, 0, top + len(table.records), len(table.columns) - 1)
        self.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # ids are text

    def zoom_to_show(self, count: int) -> None:
        """Where so many columns are too wide for a laptop's screen."""
        width = sum(column.width for column in self.columns[:count])
        self.sheet.set_zoom(min(100, int(100 * _SCREEN / width)))

    def _add_headings(self, table: Table, looks: Sequence[Look], top: int) -> None:
        for number, (column, look) in enumerate(zip(table.columns, looks, strict=True)):
            self.sheet.set_column(number, number, column.width)
            shared = {key: look[key] for key in ("align", "indent", "font_size") if key in look}
            put(self.sheet, top, number, column.heading, self.styles(**HEADING | shared))
        # A long heading far to the right should not take rows from the screen.
        in_view = _columns_in_view(table)
        lines = max(lines_needed(c.heading, c.width - _MARGINS) for c in table.columns[:in_view])
        self.sheet.set_row(top, LINE_HEIGHT * lines + _FILTER_BUTTON)
        self.sheet.repeat_rows(top)

    def _formats(
        self, values: Sequence[Value], look: Look, accents: Mapping[int, Look]
    ) -> list[Any]:
        """Each cell's format, or None for an empty cell that need not be written."""
        usual = self.styles(**look)
        if_empty = usual if "bottom" in look else None
        formats = [if_empty if value is None else usual for value in values]
        accented = cache(lambda items: self.styles(**look | dict(items)))
        for index, accent in accents.items():
            formats[index] = accented(tuple(accent.items()))
        return formats


def _values(column: Column, records: Sequence[Any]) -> list[Value]:
    values = list(map(column.value, records))
    return [None if x == "" else x for x in values] if "" in values else values


def _heights(table: Table, values: list[list[Value]], looks: Sequence[Look]) -> list[float | None]:
    """Room for each row's wrapped text, or None where one line will do."""
    lines = [1] * len(table.records)
    for column, cells, look in zip(table.columns, values, looks, strict=True):
        if look.get("text_wrap"):
            room = column.width * _SMALL_TEXT_GAIN - _MARGINS
            needed = {x: lines_needed(x, room) if isinstance(x, str) else 1 for x in set(cells)}
            lines = list(map(max, lines, map(needed.__getitem__, cells)))
    return [_SMALL_LINE * min(n, _MOST_LINES) + _PADDING if n > 1 else None for n in lines]


def _columns_in_view(table: Table) -> int:
    """How many fit across a screen or a page."""
    edges = accumulate(column.width for column in table.columns)
    return sum(edge <= _SCREEN for edge in edges)


def narrowed(columns: Sequence[Column]) -> list[Column]:
    """To fit a laptop's screen, and a page. Why gets what room is left."""
    capped = [replace(c, width=min(c.width, _WIDEST.get(c.key, c.width))) for c in columns]
    room = _SCREEN - sum(column.width for column in capped if column.key != "reason")
    why = min(max(room, _NARROWEST_WHY), _WIDEST_WHY)
    return [replace(column, width=why) if column.key == "reason" else column for column in capped]


def plain_look(column: Column) -> Look:
    if column.number_format is None:
        return {"align": "left", "indent": 1, "valign": "top"}
    return {"align": "center", "num_format": column.number_format, "valign": "top"}


def roomy_look(column: Column) -> Look:
    """For a table that is read row by row."""
    ruled = {"font_size": _SMALL_FONT, "bottom": 1, "bottom_color": RULE}
    return plain_look(column) | ruled | {"text_wrap": column.number_format is None}
