"""An .xlsx or .xlsm workbook: its parts, names and styles through openpyxl, and then its cells."""

import io
import zipfile
from collections.abc import Collection
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.xml.constants import SHARED_STRINGS

from xlcal.sheets.cells import Book
from xlcal.sheets.formats.archive import PartChecker
from xlcal.sheets.formats.common import DefinedName, book_names, padding_of
from xlcal.sheets.formats.refusals import refusing_damage, unsupported
from xlcal.sheets.formats.worksheet import Style, read_strings, read_worksheet
from xlcal.sheets.formulas import with_hollow_formulas


def read_xlsx(data: bytes, name: str, only: Collection[str] | None = None) -> Book:
    """With `only`, just the sheets of those names."""
    with refusing_damage(name):
        return _book(data, name, only)


def _book(data: bytes, name: str, only: Collection[str] | None) -> Book:
    """The steps of openpyxl's `load_workbook`, but for the strings and the cells."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "xl/workbook.bin" in archive.namelist():
        raise unsupported("{file} is a binary (.xlsb) workbook.", name)
    checker = PartChecker(archive)
    checker.add(part for part in archive.namelist() if "/worksheets/" not in part)
    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    apply_stylesheet(reader.archive, reader.wb)
    parts = [
        (sheet, relation.target)
        for sheet, relation in reader.parser.find_sheets()
        if relation.target in reader.valid_files and "chartsheet" not in relation.Type
    ]
    if not parts:
        raise unsupported("{file} is a Strict Open XML workbook, or has no sheet.", name)
    parts = [(sheet, part) for sheet, part in parts if only is None or sheet.name in only]
    checker.add(part for _, part in parts)
    table = reader.package.find(SHARED_STRINGS)
    strings = read_strings(reader.archive.read(table.PartName[1:])) if table else []
    styles = _styles(reader.wb)
    sheets = [
        read_worksheet(reader.archive.read(part), sheet.name, sheet.state, strings, styles)
        for sheet, part in parts
    ]
    names = (
        DefinedName(each.name, each.attr_text or "", is_local=each.localSheetId is not None)
        for each in reader.parser.defined_names.definedName
    )
    return Book(with_hollow_formulas(sheets), book_names(names))


def _styles(workbook: Any) -> dict[str, Style]:
    """Those that bear on what a cell says, by the number that a cell gives for its style."""
    styles = {}
    for index, style in enumerate(workbook._cell_styles):
        custom = style.numFmtId - BUILTIN_FORMATS_MAX_SIZE
        code = BUILTIN_FORMATS.get(style.numFmtId, "")
        if custom >= 0:
            code = workbook._number_formats[custom]
        fonts = workbook._fonts
        styles[str(index)] = Style(
            epoch=workbook.epoch if index in workbook._date_formats else None,
            is_duration=index in workbook._timedelta_formats,
            padding=padding_of(code),
            is_struck=style.fontId < len(fonts) and bool(fonts[style.fontId].strike),
        )
    return {number: style for number, style in styles.items() if style != Style()}
