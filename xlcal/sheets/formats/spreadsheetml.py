"""SpreadsheetML 2003, the XML that Microsoft CMT saves under the ending .xls."""

import io
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from xlcal.notices import InputError
from xlcal.sheets.cells import UNSAVED, Book, Cell, Row, Sheet, is_blank
from xlcal.sheets.limits import MOST_CELLS, MOST_REVIEWS, check_limit

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"


def read_spreadsheetml(text: str, name: str) -> Book:
    check_limit(text.count("<"), 2 * MOST_CELLS, "XML tags")
    check_limit(text.count("</Row>"), MOST_REVIEWS, "rows")
    try:
        sheets = _sheets(text.lstrip())
    except (ParseError, DefusedXmlException, ValueError) as error:
        raise InputError(
            "{file} is damaged, or is XML that xlcal does not read ({cause}). Download it again, "
            "or open it in Excel and save it as Excel Workbook (.xlsx).",
            code="damaged_file",
            file=name,
            cause=_cause(error),
        ) from error
    if not sheets:
        raise InputError(
            "{file} is a web page or XML with no worksheet in it. Download it again, or open it in "
            "Excel and save it as Excel Workbook (.xlsx).",
            code="unsupported_file",
            file=name,
        )
    return Book(sheets)


def _cause(error: Exception) -> str:
    return "it declares XML entities" if isinstance(error, DefusedXmlException) else str(error)


def _sheets(text: str) -> list[Sheet]:
    sheets: list[Sheet] = []
    rows: dict[int, Row] = {}
    number = 0
    for _, element in iterparse(io.StringIO(text)):
        if element.tag == f"{_SS}Row":
            number = int(element.get(f"{_SS}Index", number + 1))
            if row := _row(element):
                rows[number] = row
            number += int(element.get(f"{_SS}Span", 0))
            element.clear()
        elif element.tag == f"{_SS}Worksheet":
            sheets.append(Sheet(element.get(f"{_SS}Name", ""), rows))
            rows, number = {}, 0
    return sheets


def _row(element: Element) -> Row:
    row: Row = {}
    column = 0
    for cell in element.findall(f"{_SS}Cell"):
        column = int(cell.get(f"{_SS}Index", column + 1))
        if not is_blank(value := _value(cell)):
            row[column] = value
        column += int(cell.get(f"{_SS}MergeAcross", 0))
    return row


def _value(cell: Element) -> Cell:
    data = cell.find(f"{_SS}Data")
    if data is None:
        return UNSAVED if cell.get(f"{_SS}Formula") else None
    text = "".join(data.itertext())
    return text == "1" if data.get(f"{_SS}Type") == "Boolean" else text
