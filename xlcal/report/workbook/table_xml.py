"""The rows of a table as a worksheet's XML, made a column at a time.

XlsxWriter stores each cell, and later formats it through several calls: for a million cells, that
takes longer than all the rest of the command. It also fixes any height that it is given, so that
a row would not grow with a note. This module holds all that we use of its inner workings.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from io import BytesIO
from types import NoneType
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from xlsxwriter import Workbook
from xlsxwriter.packager import Packager
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from xlcal.report.tables import Value
from xlcal.sheets.cells import LONGEST_TEXT
from xlcal.sheets.values import for_each

# Some phones' previews show only text from the workbook's shared list. The text of a longer table
# stands in its cells, which is quicker to write, and lets a later run read one sheet alone.
LONG_TABLE = 2_000

# What XML cannot hold, and the underscore of text that looks like the escape for such a character.
_UNWRITABLE = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"


class QuickWorkbook(Workbook):
    """A workbook that is zipped into `target` at the quickest level, which XlsxWriter cannot set.

    It is made in memory, so that no review is left behind in a temporary file.
    """

    def __init__(self, target: BytesIO) -> None:
        super().__init__(BytesIO(), {"in_memory": True})
        self._target = target

    def _get_packager(self) -> Packager:
        return _QuickPackager(self._target)


class _QuickPackager(Packager):
    def __init__(self, target: BytesIO) -> None:
        super().__init__()
        self._target = target

    def _create_package(self) -> list[object]:
        with ZipFile(self._target, "w") as archive:
            for part, name, _ in super()._create_package():
                with part:
                    archive.writestr(ZipInfo(name), part.getvalue(), ZIP_DEFLATED, compresslevel=1)
        return []  # so XlsxWriter has nothing left to zip


class TableSheet(Worksheet):
    """A worksheet whose last rows are a table's."""

    _table_rows: Sequence[str] = ()

    def write_columns(
        self,
        top: int,
        columns: Sequence[Sequence[Value]],
        formats: Sequence[Sequence[Any]],
        heights: Sequence[float | None],
    ) -> None:
        """Below all other cells. A cell whose format is None is left out."""
        rows = [str(number) for number in range(top + 1, top + len(heights) + 1)]
        text = self._shared if len(rows) <= LONG_TABLE else _inline
        cells = [
            _cells(xl_col_to_name(number), rows, _contents(values, text), own)
            for number, (values, own) in enumerate(zip(columns, formats, strict=True))
        ]
        sizes = [f' ht="{height:g}"' if height else "" for height in heights]
        self._table_rows = [
            f'<row r="{row}"{size}>{"".join(own)}</row>'
            for row, size, own in zip(rows, sizes, zip(*cells, strict=True), strict=True)
        ]
        self.dim_rowmax = top + len(rows) - 1

    def _shared(self, text: str) -> str:
        if text.startswith("<r>"):  # XlsxWriter would take it for its own rich text
            return _inline(text)
        return f' t="s"><v>{self.str_table._get_shared_string_index(text)}</v></c>'

    def _write_rows(self) -> None:
        self.dim_rowmax = max(self.table)
        super()._write_rows()
        self.fh.writelines(self._table_rows)
        self._table_rows = ()


def _cells(
    letter: str, rows: Sequence[str], contents: Sequence[str], formats: Sequence[Any]
) -> Iterator[str]:
    styles = {own: f'" s="{own._get_xf_index()}"' for own in dict.fromkeys(formats) if own}
    return (
        f'<c r="{letter}{row}{styles[own]}{content}' if own else ""
        for row, content, own in zip(rows, contents, formats, strict=True)
    )


def _contents(values: Sequence[Value], text: Callable[[str], str]) -> list[str]:
    """Give the rest of each cell's element, after its style."""

    def content(value: object) -> str:
        if isinstance(value, str):
            return text(value[:LONGEST_TEXT])
        if isinstance(value, bool):
            return f' t="b"><v>{value:d}</v></c>'
        return "/>" if value is None else f"><v>{value:.16G}</v></c>"

    if not values or not {float, int, NoneType}.issuperset(map(type, values)):
        return for_each(content, values)
    # msgspec writes a column of numbers ten times as fast as Python formats them.
    numbers = msgspec.json.encode(values).decode().replace(".0,", ",")[1:-1].split(",")
    return ["/>" if number == "null" else f"><v>{number}</v></c>" for number in numbers]


def _inline(text: str) -> str:
    text = escape(text, quote=False)
    if "_x" in text or not text.isprintable():
        text = re.sub(_UNWRITABLE, lambda match: f"_x{ord(match[0]):04X}_", text)
    space = ' xml:space="preserve"' if "\n" in text or text != text.strip() else ""
    return f' t="inlineStr"><is><t{space}>{text}</t></is></c>'
