"""An old binary .xls workbook, through xlrd, which gives a formula's saved value but no text."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import xlrd
from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from xlrd import biffh
from xlrd.compdoc import CompDoc

from xlcal.sheets.cells import Book, Cell, Row, Sheet
from xlcal.sheets.formats.common import (
    DefinedName,
    book_names,
    merged_across,
    merged_down,
    padding_of,
    sheet_prefix,
    whole_as_int,
)
from xlcal.sheets.formats.refusals import has_password, refusing_damage, unsupported
from xlcal.sheets.formats.worksheet import Style, styled
from xlcal.sheets.limits import MOST_CELLS, check_limit, check_table

_RECORD_HEAD = struct.Struct("<HH")  # its kind and its length


def read_xls(data: bytes, name: str) -> Book:
    with refusing_damage(name):
        records = _records(data, name)
        _check_records(records, name)
        book = xlrd.open_workbook(
            file_contents=records,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        if not book.nsheets:
            raise unsupported("{file} has no sheet.", name)
        styles = [_style(book, style) for style in book.xf_list]
        sheets = []
        for number in range(book.nsheets):
            sheets.append(_sheet(book.sheet_by_index(number), styles))
            book.unload_sheet(number)
        return Book(sheets, book_names(_names(book)))


class _VisitedOnce(dict[int, int]):
    """Each sector's successor. xlrd would follow a damaged chain round in a circle for ever."""

    def __getitem__(self, sector: int) -> int:
        return self.pop(sector)


def _records(data: bytes, name: str) -> bytes:
    """The workbook within a compound file, which is also how an .xlsx with a password is kept."""
    file = CompDoc(data, logfile=io.StringIO())
    if any(entry.name == "EncryptedPackage" for entry in file.dirlist):
        raise has_password(name)
    file.SSAT = _VisitedOnce(enumerate(file.SSAT))
    if records := file.get_named_stream("Workbook") or file.get_named_stream("Book"):
        return records
    raise unsupported("{file} holds no workbook.", name)


def _check_records(records: bytes, name: str) -> None:
    """Counts the filled cells, since xlrd stores a whole sheet before it tells its size."""
    rows: set[bytes] = set()
    at = cells = earlier_cells = 0
    while at + 4 <= len(records) and earlier_cells + cells <= MOST_CELLS:
        kind, length = _RECORD_HEAD.unpack_from(records, at)
        if biffh.is_cell_opcode(kind):
            rows.add(records[at + 4 : at + 6])
            cells += length // 6 - 1 if kind == biffh.XL_MULRK else 1  # a run of numbers
        elif kind == biffh.XL_EOF:  # of a sheet
            check_table(len(rows), cells)
            rows, cells, earlier_cells = set(), 0, earlier_cells + cells
        elif kind == biffh.XL_FILEPASS:
            raise has_password(name)
        at += 4 + length
    check_limit(earlier_cells + cells, MOST_CELLS, "filled cells")


def _style(book: Any, style: Any) -> Style:
    shown_as = book.format_map[style.format_key]
    code = shown_as.format_str or ""  # xlrd has none for the built-in East Asian dates
    is_date = is_date_format(code) if code else shown_as.type == xlrd.FDT
    fonts = book.font_list
    return Style(
        epoch=(MAC_EPOCH if book.datemode else WINDOWS_EPOCH) if is_date else None,
        is_duration=is_timedelta_format(code),
        padding=padding_of(code),
        is_struck=style.font_index < len(fonts) and bool(fonts[style.font_index].struck_out),
    )


def _sheet(sheet: Any, styles: list[Style]) -> Sheet:
    rows: dict[int, Row] = {}
    struck = set()
    for row in range(sheet.nrows):
        for column, value in enumerate(sheet.row_values(row)):
            if isinstance(value, str) and not value.strip():
                continue
            style = styles[sheet.cell_xf_index(row, column)]
            if (cell := _cell(sheet.cell_type(row, column), value, style)) is not None:
                rows.setdefault(row + 1, {})[column + 1] = cell
                if style.is_struck:
                    struck.add((row + 1, column + 1))
    merges = [(top + 1, left + 1, bottom, right) for top, bottom, left, right in sheet.merged_cells]
    return Sheet(
        sheet.name,
        rows,
        hidden=bool(sheet.visibility),
        merged=merged_down(rows, merges),
        merged_across=merged_across(rows, merges),
        hidden_rows=frozenset(n + 1 for n, row in sheet.rowinfo_map.items() if row.hidden),
        hidden_columns=frozenset(n + 1 for n, column in sheet.colinfo_map.items() if column.hidden),
        struck=frozenset(struck),
    )


def _cell(kind: int, value: Any, style: Style) -> Cell:
    if kind == xlrd.XL_CELL_TEXT:
        return value
    if kind == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(value, "#VALUE!")
    if kind == xlrd.XL_CELL_BOOLEAN:
        return bool(value)
    return styled(whole_as_int(float(value)), style)


def _names(book: Any) -> Iterator[DefinedName]:
    for each in book.name_obj_list:
        if each.result and not each.builtin:
            yield DefinedName(each.name, _reference(book, each.result), is_local=each.scope != -1)


def _reference(book: Any, result: Any) -> str:
    if result.kind == xlrd.oNUM and result.value is not None:
        return f"{result.value:.15g}"
    if result.kind != xlrd.oREF or not result.value:
        return "#REF!" if result.kind == xlrd.oERR else result.text
    # xlrd's own text leaves a sheet such as Day-1 without quotes.
    return ",".join(
        sheet_prefix(book.sheet_names()[area.shtxlo]) + xlrd.formula.rangename2d(*area.coords[2:])
        if 0 <= area.shtxlo == area.shtxhi - 1
        else "#REF!"  # a deleted sheet, several sheets, or another workbook
        for area in result.value
    )
