"""An OpenDocument spreadsheet (.ods): odfdo reads each cell, as lxml streams the rows.

odfdo's `Document` holds the whole tree, in several times the memory, and its tables write out the
million empty rows that end a sheet.
"""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import odfdo
from lxml import etree
from odfdo.element import ODF_NAMESPACES

from xlcal.sheets.cells import Area, Book, Formula, Position, Row, Sheet
from xlcal.sheets.formats.archive import PartChecker
from xlcal.sheets.formats.common import (
    WIDEST_MERGE,
    DefinedName,
    book_names,
    merged_across,
    merged_down,
)
from xlcal.sheets.formats.ods_cells import OFFICE, TABLE, Content, count_of, is_empty, read_cell
from xlcal.sheets.formats.ods_styles import Styles
from xlcal.sheets.formats.open_formula import excel_formula, excel_reference
from xlcal.sheets.formats.refusals import has_password, refusing_damage, unsupported
from xlcal.sheets.formulas import sums_up, with_hollow_formulas
from xlcal.sheets.limits import MOST_BYTES, MOST_CELLS, check_limit, check_table

_STYLES = (f"{OFFICE}styles", f"{OFFICE}automatic-styles")
_SHEET, _COLUMN, _ROW = (TABLE + tag for tag in ("table", "table-column", "table-row"))
_CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")
_NAMES = (f"{TABLE}named-range", f"{TABLE}named-expression")
_STYLE, _DEFAULT_STYLE = f"{TABLE}style-name", f"{TABLE}default-cell-style-name"
_MANIFEST = "META-INF/manifest.xml"
_LAST_COLUMN = 16_384
_LINKED_SHEET = re.compile(r"'.*'#")  # a copy of cells in another file
_SPACES = etree.XPath("sum(.//text:s/@text:c)", namespaces={"text": ODF_NAMESPACES["text"]})
_MOST_REMEMBERED = 20_000  # different cells


def read_ods(data: bytes, name: str) -> Book:
    with refusing_damage(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        checker, held = PartChecker(archive), archive.namelist()
        if _MANIFEST in held:
            checker.add([_MANIFEST])
            if b"encryption-data" in archive.read(_MANIFEST):
                raise has_password(name)
        parts = [part for part in ("styles.xml", "content.xml") if part in held]
        checker.add(parts)
        book = _book(element for part in parts for element in _elements(archive, part))
        if not book.sheets:
            raise unsupported("{file} is an OpenDocument file with no sheet.", name)
        return book


def _elements(archive: zipfile.ZipFile, part: str) -> Iterator[Any]:
    """Those that are read, each as it ends. A row is dropped once the next has come."""
    tags = (*_STYLES, _SHEET, _COLUMN, _ROW, *_NAMES)
    with archive.open(part) as stream:
        for _, element in etree.iterparse(
            stream, tag=tags, resolve_entities=False, remove_comments=True, remove_pis=True
        ):
            # A table may also stand in a cell, a drawing or a link.
            table = element if element.tag == _SHEET else next(element.iterancestors(_SHEET), None)
            if table is None or table.getparent().tag == f"{OFFICE}spreadsheet":
                yield element
            if element.tag == _ROW:
                element.clear()
                if element.getprevious() is not None:
                    element.getparent().remove(element.getprevious())


def _book(elements: Iterator[Any]) -> Book:
    styles, size = Styles(), _Size()
    table = _Table(styles, size)
    sheets, names = [], []
    for element in elements:
        if element.tag == _ROW:
            table.add_row(element)
        elif element.tag == _COLUMN:
            table.add_column(element)
        elif element.tag == _SHEET:
            sheets.append(table.sheet(element))
            table = _Table(styles, size)
        elif element.tag in _NAMES:
            names.append(_name(element))
        else:
            styles.add(odfdo.Element.from_tag(element))
    own = [sheet for sheet in sheets if not _LINKED_SHEET.match(sheet.name)]
    return Book(with_hollow_formulas(own), book_names(names))


def _name(element: Any) -> DefinedName:
    area = element.get(f"{TABLE}cell-range-address")
    return DefinedName(
        element.attrib[f"{TABLE}name"],
        excel_reference(area) if area else excel_formula(element.get(f"{TABLE}expression", "")),
        is_local=element.getparent().getparent().tag == _SHEET,
    )


_Run = tuple[range, Content]  # a filled cell, and the columns over which it repeats


class _Size:
    """Of the whole workbook. A few bytes can repeat a cell or a space a billion times."""

    def __init__(self) -> None:
        self._rows = self._cells = self._merged = self._spaces = 0

    def add_spaces(self, row: Any) -> None:
        self._spaces += abs(int(_SPACES(row)))
        check_limit(self._spaces, MOST_BYTES, "bytes unpacked")

    def add_rows(self, count: int, runs: list[_Run]) -> None:
        self._rows += count
        for columns, content in runs:
            self._cells += count * len(columns)
            if content.merge:
                down, across = content.merge
                self._merged += count * len(columns) * (down + min(across, WIDEST_MERGE) - 2)
        check_table(self._rows, self._cells)
        check_limit(self._merged, MOST_CELLS, "merged cells")


class _Table:
    def __init__(self, styles: Styles, size: _Size) -> None:
        self._styles, self._size = styles, size
        self._next_row = self._next_column = 1
        self._column_styles = [(1, "Default")]  # each with the column from which it holds
        self._contents: dict[object, Content | None] = {}
        self._rows: dict[int, Row] = {}
        self._formulas: dict[Position, Formula] = {}
        self._merges: list[Area] = []
        self._hidden_rows: set[int] = set()  # only filled ones, since a million may be hidden
        self._hidden_columns: set[int] = set()
        self._struck: set[Position] = set()

    def add_column(self, element: Any) -> None:
        first = self._next_column
        self._next_column += count_of(element, "columns-repeated")
        if _is_hidden(element):
            self._hidden_columns.update(range(first, min(self._next_column, _LAST_COLUMN + 1)))
        style = element.get(_DEFAULT_STYLE, "Default")
        if style != self._column_styles[-1][1]:
            self._column_styles.append((first, style))

    def add_row(self, element: Any) -> None:
        first = self._next_row
        self._next_row += count_of(element, "rows-repeated")
        self._size.add_spaces(element)
        if not (runs := list(self._runs(element))):
            return
        self._size.add_rows(self._next_row - first, runs)
        rows = range(first, self._next_row)
        if _is_hidden(element):
            self._hidden_rows.update(rows)
        for row in rows:
            for columns, content in runs:
                for column in columns:
                    self._store(row, column, content)

    def sheet(self, element: Any) -> Sheet:
        return Sheet(
            element.get(f"{TABLE}name", ""),
            self._rows,
            hidden=self._styles.hides_table(element.get(_STYLE)),
            merged=merged_down(self._rows, self._merges),
            merged_across=merged_across(self._rows, self._merges),
            formulas=self._formulas,
            computed=frozenset(at for at, each in self._formulas.items() if sums_up(each.text)),
            hidden_rows=frozenset(self._hidden_rows),
            hidden_columns=frozenset(self._hidden_columns),
            struck=frozenset(self._struck),
        )

    def _runs(self, row: Any) -> Iterator[_Run]:
        following, row_style = 1, row.get(_DEFAULT_STYLE)
        for cell in row.iterchildren(_CELLS):
            first, following = following, following + count_of(cell, "columns-repeated")
            if is_empty(cell):
                continue
            own = cell.get(_STYLE, row_style)
            styled = [(range(first, following), own)] if own else self._by_column(first, following)
            for columns, style in styled:
                if content := self._content(cell, style):
                    yield columns, content

    def _by_column(self, first: int, stop: int) -> Iterator[tuple[range, str]]:
        """A cell with no style of its own has its column's, which may change along a run."""
        at = bisect_right(self._column_styles, first, key=itemgetter(0))
        while at < len(self._column_styles) and (change := self._column_styles[at][0]) < stop:
            yield range(first, change), self._column_styles[at - 1][1]
            first, at = change, at + 1
        yield range(first, stop), self._column_styles[at - 1][1]

    def _content(self, cell: Any, style: str) -> Content | None:
        """Scores and names recur, so each plain cell is read only the first time."""
        if len(cell) != 1 or len(paragraph := cell[0]):
            return read_cell(cell, self._styles.of_cell(style))
        key = (style, paragraph.text, *cell.items())
        if key not in self._contents:
            if len(self._contents) > _MOST_REMEMBERED:
                self._contents.clear()
            self._contents[key] = read_cell(cell, self._styles.of_cell(style))
        return self._contents[key]

    def _store(self, row: int, column: int, content: Content) -> None:
        if content.formula:
            spill = content.spill and _area(row, column, *content.spill)
            self._formulas[row, column] = Formula(content.formula, spill)
        if content.value is not None:
            self._rows.setdefault(row, {})[column] = content.value
            if content.is_struck:
                self._struck.add((row, column))
            if content.merge:
                self._merges.append(_area(row, column, *content.merge))


def _area(top: int, left: int, rows: int, columns: int) -> Area:
    return top, left, top + rows - 1, left + columns - 1


def _is_hidden(line: Any) -> bool:
    return line.get(f"{TABLE}visibility") in ("collapse", "filter")
