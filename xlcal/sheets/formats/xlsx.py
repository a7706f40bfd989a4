"""An .xlsx or .xlsm workbook: its parts, names and styles through openpyxl, and then its cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable
from typing import Any

from defusedxml import DefusedXmlException
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.xml.constants import SHARED_STRINGS

from xlcal.messages import Message
from xlcal.notices import InputError
from xlcal.sheets.cells import Book
from xlcal.sheets.formats.worksheet import Style, read_strings, read_worksheet
from xlcal.sheets.formulas import with_hollow_formulas
from xlcal.sheets.limits import MOST_BYTES, MOST_CELLS, check_limit, check_table

_SAVE_AS = Message(
    "Open it in Excel or LibreOffice, and use Save As with the type Excel Workbook (.xlsx)."
)
_MOST_LOOSE_ELEMENTS = 1_000_000


def read_xlsx(data: bytes, name: str, only: Collection[str] | None = None) -> Book:
    """With `only`, just the sheets of those names."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that we do not read
            return _book(data, name, only)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part happens to raise
        if isinstance(error.__cause__ or error, DefusedXmlException):
            raise _unsupported("{file} declares XML entities, unlike a workbook.", name) from error
        raise InputError(
            "{file} is damaged or cut short, or is not an Excel workbook. Download it again. If "
            "that does not help: {save_as}",
            code="damaged_file",
            file=name,
            save_as=_SAVE_AS,
        ) from error


def _unsupported(cause: str, name: str) -> InputError:
    return InputError(
        "{cause} {save_as}",
        code="unsupported_file",
        cause=Message(cause, file=name),
        save_as=_SAVE_AS,
    )


def _book(data: bytes, name: str, only: Collection[str] | None) -> Book:
    """The steps of openpyxl's `load_workbook`, but for the strings and the cells."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if {"content.xml", "xl/workbook.bin"} & set(archive.namelist()):
        raise _unsupported("{file} is an OpenDocument (.ods) or binary (.xlsb) file.", name)
    size = _Size(archive)
    size.add(part for part in archive.namelist() if "/worksheets/" not in part)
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
        raise _unsupported("{file} is a Strict Open XML workbook, or has no sheet.", name)
    parts = [(sheet, part) for sheet, part in parts if only is None or sheet.name in only]
    size.add(part for _, part in parts)
    table = reader.package.find(SHARED_STRINGS)
    strings = read_strings(reader.archive.read(table.PartName[1:])) if table else []
    styles = _styles(reader.wb)
    sheets = [
        read_worksheet(reader.archive.read(part), sheet.name, sheet.state, strings, styles)
        for sheet, part in parts
    ]
    names = reader.parser.defined_names.by_sheet().get("global", {})
    return Book(with_hollow_formulas(sheets), {key: at.attr_text for key, at in names.items()})


def _styles(workbook: Any) -> dict[str, Style]:
    """Those that bear on what a cell says, by the number that a cell gives for its style."""
    styles = {}
    for index, style in enumerate(workbook._cell_styles):
        custom = style.numFmtId - BUILTIN_FORMATS_MAX_SIZE
        code = BUILTIN_FORMATS.get(style.numFmtId, "")
        if custom >= 0:
            code = workbook._number_formats[custom]
        is_padded = re.fullmatch(r"00+|0+\.0+", code)
        fonts = workbook._fonts
        styles[str(index)] = Style(
            epoch=workbook.epoch if index in workbook._date_formats else None,
            is_duration=index in workbook._timedelta_formats,
            padding=f"0{len(code)}.{len(code.partition('.')[2])}f" if is_padded else None,
            is_struck=style.fontId < len(fonts) and bool(fonts[style.fontId].strike),
        )
    return {number: style for number, style in styles.items() if style != Style()}


class _Size:
    """Counting tags takes a moment, where parsing too many would take minutes and gigabytes."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._counted: set[str] = set()
        self._bytes = self._tags = 0

    def add(self, parts: Iterable[str]) -> None:
        """Refuses the workbook if, with these parts, it is past a limit."""
        new = set(parts) - self._counted
        self._counted |= new
        self._bytes += sum(self._archive.getinfo(part).file_size for part in new)
        check_limit(self._bytes, MOST_BYTES, "bytes unpacked")
        for part in sorted(new):
            if part.endswith(".xml"):
                self._count_tags(part)

    def _count_tags(self, part: str) -> None:
        rows = values = since_row = 0
        with self._archive.open(part) as stream:
            while chunk := stream.read(1 << 20):
                opened = chunk.count(b"<") - chunk.count(b"</")
                rows += chunk.count(b"row>")
                values += chunk.count(b"</v>") + chunk.count(b"</is>")
                self._tags += opened
                since_row = 0 if re.search(b"row[ >]|si>|</r>|<c r=", chunk) else since_row + opened
                if rows:  # some of them may only be formatted
                    check_table(min(rows, values), values)
                check_limit(self._tags, 2 * MOST_CELLS, "XML elements")
                check_limit(since_row, _MOST_LOOSE_ELEMENTS, "XML elements outside its rows")
