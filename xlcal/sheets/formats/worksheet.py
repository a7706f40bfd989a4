"""The XML of one worksheet, as a sheet of cells.

openpyxl's rows pad every gap, show a formula either as its text or as its saved value, and take
several times as long. This gives only the cells that exist, and tells both, in one pass.
"""

import datetime
import io
from collections.abc import Iterator, Mapping
from sys import intern
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from defusedxml.ElementTree import iterparse
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.xml.constants import SHEET_MAIN_NS

from xlcal.sheets.cells import (
    UNSAVED,
    Cell,
    Formula,
    Position,
    Row,
    Sheet,
    column_letters,
    column_number,
    parse_reference,
)
from xlcal.sheets.formats.common import merged_across, merged_down, padded
from xlcal.sheets.formats.plain_rows import WrittenCell, without_plain_rows
from xlcal.sheets.formulas import sums_up

_NS = f"{{{SHEET_MAIN_NS}}}"
_VALUE, _FORMULA, _INLINE, _TEXT, _RUN = (_NS + tag for tag in ("v", "f", "is", "t", "r"))
_TRUE = ("1", "true")
_CHUNK = 1 << 15  # bytes parsed at a time, so that a long sheet is never held as a tree


class Style(NamedTuple):
    epoch: datetime.datetime | None = None  # where a number is shown as a date or a time
    is_duration: bool = False
    padding: str | None = None  # Python's format, where a number is shown with extra zeros
    is_struck: bool = False


def read_strings(xml: bytes) -> list[str]:
    """The workbook's shared strings."""
    return [_text(item).replace("x005F_", "") for item in _Stream(xml).children("*")]


def read_worksheet(
    xml: bytes, name: str, state: str, strings: list[str], styles: Mapping[str, Style]
) -> Sheet:
    cells = _Cells(strings, styles)
    stream = _Stream(without_plain_rows(_without_empty_tail(xml), cells.add_cells))
    for row in stream.children(f"*/{_NS}sheetData"):
        cells.add_row(row)
    merges = [parse_reference(each.attrib["ref"]) for each in stream.top.iter(f"{_NS}mergeCell")]
    return Sheet(
        name,
        dict(sorted(cells.rows.items())),
        hidden=state != "visible",
        merged=merged_down(cells.rows, merges),
        merged_across=merged_across(cells.rows, merges),
        formulas=cells.formulas,
        computed=frozenset(at for at, formula in cells.formulas.items() if sums_up(formula.text)),
        hidden_rows=frozenset(cells.hidden_rows),
        hidden_columns=frozenset(
            number
            for columns in stream.top.iter(f"{_NS}col")
            if columns.get("hidden") in _TRUE
            for number in range(int(columns.attrib["min"]), _last_column(columns) + 1)
        ),
        struck=frozenset(cells.struck),
    )


def _last_column(columns: Element) -> int:
    return min(int(columns.get("max") or columns.attrib["min"]), column_number("XFD"))


def _without_empty_tail(xml: bytes) -> bytes:
    """A sheet that is formatted down to its last row has a million rows after its last value."""
    last_value = 0
    for mark in (b"</v>", b"</is>", b"</f>", b"<f "):
        last_value = max(last_value, xml.rfind(mark, last_value))
    start, end = xml.find(b"</row>", last_value), xml.rfind(b"</sheetData>")
    return xml[:start] + b"</row>" + xml[end:] if 0 < last_value < start < end else xml


class _Stream:
    """A part's XML. Whatever `children` does not hand out stays under `top`."""

    def __init__(self, xml: bytes) -> None:
        # Entities are declared before the first element, so defusedxml, which refuses them, need
        # read no further. The parser written in C does the rest.
        next(iterparse(io.BytesIO(xml), events=("start",)))
        self._xml, self._builder = xml, TreeBuilder()
        self.top = self._builder.start("top", {})

    def children(self, path: str) -> Iterator[Element]:
        parser = XMLParser(target=self._builder)
        for start in range(0, len(self._xml), _CHUNK):
            parser.feed(self._xml[start : start + _CHUNK])
            if (parent := self.top.find(path)) is not None:
                yield from parent[:-1]  # the last may not be whole yet
                del parent[:-1]
        parser.close()
        yield from self.top.iterfind(f"{path}/*")


class _Cells:
    def __init__(self, strings: list[str], styles: Mapping[str, Style]) -> None:
        self._strings, self._styles = strings, styles
        self._shared: dict[str, tuple[str, Position]] = {}  # formulas that were filled along
        self._row = 0
        self.rows: dict[int, Row] = {}
        self.formulas: dict[Position, Formula] = {}
        self.hidden_rows: set[int] = set()
        self.struck: set[Position] = set()

    def add_row(self, element: Element) -> None:
        self._row = number = int(float(element.get("r") or self._row + 1))
        if element.get("hidden") in _TRUE:
            self.hidden_rows.add(number)
        cells, column = [], 0
        for cell in element:
            address = cell.get("r")
            column = column_number(address.rstrip("0123456789")) if address else column + 1
            if not len(cell):
                continue
            kind, text = cell.get("t", ""), cell.findtext(_VALUE, "")
            if (formula := cell.find(_FORMULA)) is not None:
                self.formulas[number, column] = self._formula(formula, (number, column))
                # A formula that gave "" is saved as the kind "str" with no value: that is a blank.
                kind = kind if text or kind in ("str", "inlineStr") else "unsaved"
            inline = "".join(map(_text, cell.findall(_INLINE))) if kind == "inlineStr" else ""
            cells.append((column_letters(column), cell.get("s", ""), kind, text, inline))
        self.add_cells(number, cells)

    def add_cells(self, number: int, cells: list[WrittenCell]) -> None:
        row = {}
        for letters, style_number, kind, text, inline in cells:
            style = self._styles.get(style_number or "0")
            value: Cell
            if kind in ("", "n"):
                value = _number(text, style) if text else None
            elif kind == "s":
                value = self._strings[int(text)] if text else None
            else:
                value = intern(inline) if kind == "inlineStr" else _other_value(kind, text)
            if value is None or isinstance(value, str) and not value.strip():
                continue
            row[column_number(letters)] = value
            if style and style.is_struck and value is not UNSAVED:
                self.struck.add((number, column_number(letters)))
        if row:
            self.rows[number] = row

    def _formula(self, element: Element, at: Position) -> Formula:
        text, first = element.text or "", at
        if element.get("t") == "array" and (filled := element.get("ref")):
            return Formula(text, spill=parse_reference(filled))
        if key := element.get("si"):
            text, first = self._shared.setdefault(key, (text, at))
        return Formula(text, shift=(at[0] - first[0], at[1] - first[1]))


def _text(string: Element) -> str:
    """Its runs of differently formatted text joined, without any phonetic guide."""
    return string.findtext(_TEXT) or "".join(
        run.findtext(_TEXT, "") for run in string.findall(_RUN)
    )


def _other_value(kind: str, text: str) -> Cell:
    """Give a truth value, a date, an error, or what a formula gave if that is no number."""
    if not text:
        return UNSAVED if kind == "unsaved" else None
    return text in _TRUE if kind == "b" else from_ISO8601(text) if kind == "d" else text


def _number(text: str, style: Style | None) -> Cell:
    value = int(text) if "." not in text and text.lstrip("-").isdigit() else float(text)
    return styled(value, style) if style else padded(value, None)


def styled(value: float, style: Style) -> Cell:
    """A number, or the date or id that its style makes of it."""
    if style.epoch:
        try:
            return from_excel(value, style.epoch, timedelta=style.is_duration)
        except (OverflowError, ValueError):
            return "#VALUE!"
    return padded(value, style.padding)
