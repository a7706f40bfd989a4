"""What one cell of an OpenDocument spreadsheet holds."""

import datetime
import re
from typing import Any, NamedTuple

import odfdo
from lxml import etree
from odfdo.element import ODF_NAMESPACES

from xlcal.sheets.cells import UNSAVED, Cell
from xlcal.sheets.formats.common import padded, whole_as_int
from xlcal.sheets.formats.ods_styles import CellStyle
from xlcal.sheets.formats.open_formula import excel_formula
from xlcal.sheets.values import is_error

OFFICE, TABLE, _TEXT, _CALC = (
    f"{{{ODF_NAMESPACES[prefix]}}}" for prefix in ("office", "table", "text", "calcext")
)
_KIND, _CALC_KIND, _FORMULA = f"{OFFICE}value-type", f"{_CALC}value-type", f"{TABLE}formula"
_TRUTHS = {"TRUE": True, "FALSE": False, "TRUE()": True, "FALSE()": False}


class Content(NamedTuple):
    value: Cell  # None where a formula gave ""
    is_struck: bool
    formula: str
    spill: tuple[int, int] | None  # rows and columns
    merge: tuple[int, int] | None


def is_empty(cell: Any) -> bool:
    return not (len(cell) or cell.get(_KIND) or cell.get(_CALC_KIND) or cell.get(_FORMULA))


def count_of(element: Any, what: str) -> int:
    text = element.get(f"{TABLE}number-{what}")
    return max(int(text), 1) if text else 1


def read_cell(cell: Any, style: CellStyle) -> Content | None:
    """None for a blank."""
    formula = excel_formula(text) if (text := cell.get(_FORMULA)) else ""
    value = _value(cell, formula, style)
    if value is None and not formula:
        return None
    return Content(value, style.is_struck, formula, _span(cell, "matrix-"), _span(cell, ""))


def _span(cell: Any, kind: str) -> tuple[int, int] | None:
    span = count_of(cell, f"{kind}rows-spanned"), count_of(cell, f"{kind}columns-spanned")
    return None if span == (1, 1) and not cell.get(f"{TABLE}number-{kind}rows-spanned") else span


def _value(cell: Any, formula: str, style: CellStyle) -> Cell:
    kind, shown = cell.get(_KIND), cell.findtext(f"{_TEXT}p")
    if "error" in (kind, cell.get(_CALC_KIND)):
        return shown if is_error(shown) else "#VALUE!"  # it may be in another language
    if formula:
        if kind is None and shown is None:
            return UNSAVED
        # Not every program marks an error: it may only be shown. ### is a narrow column.
        if is_error(shown) and shown.strip("#"):
            return shown
        # Unless the cell is formatted as a boolean, LibreOffice saves TRUE as 1.
        if kind == "float" and (truth := _TRUTHS.get(formula, _TRUTHS.get(shown))) is not None:
            return truth
    if kind in ("float", "percentage", "currency"):
        return padded(whole_as_int(float(cell.get(f"{OFFICE}value"))), style.padding)
    if kind == "boolean":
        return odfdo.Cell(tag_or_elem=cell).bool
    if kind == "date":
        return odfdo.Cell(tag_or_elem=cell).datetime
    if kind == "time":
        return _time(cell.get(f"{OFFICE}time-value"), style)
    return _text(cell)


def _time(text: str, style: CellStyle) -> datetime.time | datetime.timedelta:
    # odfdo would take 1.5 seconds for 15.
    length = odfdo.datatype.Duration.decode(re.sub(r"\.\d+S", "S", text))
    return length if style.is_duration or length.days else (datetime.datetime.min + length).time()


def _text(cell: Any) -> str | None:
    cell.set(_KIND, "string")  # odfdo drops text that has no type
    etree.strip_tags(cell, f"{_TEXT}a")  # and gives a link as Markdown
    text = str(odfdo.Cell(tag_or_elem=cell).value)
    return text if text.strip() else None
