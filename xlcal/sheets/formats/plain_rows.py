"""Takes the plain rows out of a worksheet's XML, so that the XML parser need not build them.

Nearly every row of a long sheet is plain: visible, with only numbers and unescaped ASCII text.

    <row r="8"><c r="A8" s="2" t="inlineStr"><is><t>Ann</t></is></c><c r="B8"><v>4</v></c></row>

A row that differs from this pattern in any way stays in the XML, for the parser.
"""

import re
from collections.abc import Callable

WrittenCell = tuple[str, str, str, str, str]  # column letters, style, kind, value and inline text

_CELL = re.compile(
    r'<c r="([A-Z]+)[0-9]+"(?: s="([0-9]+)")?(?: t="(n|s|inlineStr)")?'
    r"(?:/>|></c>|><v>([-+.0-9Ee]+)</v></c>"
    r'|><is><t(?: xml:space="preserve")?>([\n -%\'-;=?-~]*)</t></is></c>)'  # ASCII but for & < >
)
_VISIBLE_ROW = r'<row r="([0-9]+)"(?: (?!hidden="(?:1|true))[\w:]+="[\w:.]*")*>'
_ROW = re.compile(f"{_VISIBLE_ROW}((?:{_CELL.pattern})+)</row>".encode())
# In a comment, a row is no row. A row with no number follows on from the one before it.
_NEEDS_THE_PARSER = (rb"<!", rb'<row(?! r=")[\s>/]', rb":row[\s>/]")


def without_plain_rows(xml: bytes, take: Callable[[int, list[WrittenCell]], None]) -> bytes:
    """Hand each plain row to `take`, with its number, and give the XML that is left."""

    def taken(row: re.Match[bytes]) -> bytes:
        take(int(row[1]), _CELL.findall(row[2].decode()))
        return b""

    is_unusual = any(re.search(sign, xml) for sign in _NEEDS_THE_PARSER)
    return xml if is_unusual else _ROW.sub(taken, xml)
