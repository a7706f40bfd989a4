"""OpenDocument's formulas and references, as Excel writes them."""

import re

from xlcal.sheets.formats.common import sheet_prefix

_QUOTED = r"'(?:[^']|'')*'"
_CORNER = rf"\$?({_QUOTED}|[^'.:]*)\.([$\w]+)"
_AREA = re.compile(rf"{_CORNER}(?::{_CORNER})?")
_TOKEN = re.compile(rf""""(?:[^"]|"")*"|\[((?:{_QUOTED}|[^]['])*)\]|[;~|]""")
_SEPARATORS = {";": ",", "~": ",", "|": ";"}


def excel_formula(text: str) -> str:
    """`of:=SUM([.A1:.B1];2)` gives `SUM(A1:B1,2)`."""
    if text.startswith("msoxl:="):  # Excel's own
        return text.removeprefix("msoxl:=")
    return _TOKEN.sub(
        lambda token: (
            excel_reference(token[1]) if token[1] else _SEPARATORS.get(token[0], token[0])
        ),
        re.sub(r"^(\w+:)?=", "", text),
    )


def excel_reference(text: str) -> str:
    """`$Scores.$B$2:.$D$5` gives `Scores!$B$2:$D$5`. Only an area of one sheet is followed."""
    match = _AREA.fullmatch(text)
    if not match or "#REF!" in text or match[3] not in (None, "", match[1]):
        return "#REF!"
    sheet, first, _, last = match.groups()
    if sheet.startswith("'"):
        sheet = sheet[1:-1].replace("''", "'")
    return (sheet and sheet_prefix(sheet)) + (f"{first}:{last}" if last else first)
