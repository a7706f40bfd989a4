"""The zip archive of an .xlsx or an .ods, checked before its XML is parsed."""

import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import iterparse

from xlcal.sheets.formats.refusals import refusing_damage
from xlcal.sheets.limits import MOST_BYTES, MOST_CELLS, check_limit, check_table

_MOST_LOOSE_ELEMENTS = 1_000_000
_VALUES = (b"</v>", b"</is>", b"office:value-type=")


def is_open_document(data: bytes, name: str) -> bool:
    with refusing_damage(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return not {"content.xml", "encrypted-package"}.isdisjoint(archive.namelist())


class PartChecker:
    """Counting tags takes a moment, where parsing too many would take minutes and gigabytes."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._counted: set[str] = set()
        self._bytes = self._tags = 0

    def add(self, parts: Iterable[str]) -> None:
        """Refuses the workbook if, with these parts, it is past a limit or declares entities."""
        new = set(parts) - self._counted
        self._counted |= new
        self._bytes += sum(self._archive.getinfo(part).file_size for part in new)
        check_limit(self._bytes, MOST_BYTES, "bytes unpacked")
        for part in sorted(new):
            if part.endswith((".xml", ".rels")):
                self._refuse_entities(part)
                self._count_tags(part)

    def _refuse_entities(self, part: str) -> None:
        """lxml would accept them, and openpyxl uses lxml wherever it is installed."""
        # They come before the first element. Damage matters only in a part that is then read.
        with self._archive.open(part) as stream, suppress(ParseError):
            next(iterparse(stream, events=("start",)))

    def _count_tags(self, part: str) -> None:
        rows = values = since_row = 0
        with self._archive.open(part) as stream:
            while chunk := stream.read(1 << 20):
                opened = chunk.count(b"<") - chunk.count(b"</")
                rows += chunk.count(b"row>")
                values += sum(map(chunk.count, _VALUES))
                self._tags += opened
                since_row = 0 if re.search(b"row[ >]|si>|</r>|<c r=", chunk) else since_row + opened
                if rows:  # some of them may only be formatted
                    check_table(min(rows, values), values)
                check_limit(self._tags, 2 * MOST_CELLS, "XML elements")
                check_limit(since_row, _MOST_LOOSE_ELEMENTS, "XML elements outside its rows")
