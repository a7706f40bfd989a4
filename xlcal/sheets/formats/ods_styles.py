"""The styles of an OpenDocument spreadsheet, as far as they bear on what a cell says."""

from collections.abc import Iterator
from typing import NamedTuple

from odfdo import Element

from xlcal.sheets.formats.common import padding_of

_LONGEST_NUMBER = 99  # digits


class CellStyle(NamedTuple):
    is_duration: bool = False
    padding: str | None = None
    is_struck: bool = False


class Styles:
    def __init__(self) -> None:
        self._styles: dict[tuple[str | None, str | None], Element] = {}  # by family and name
        self._of_cells: dict[str | None, CellStyle] = {}

    def add(self, styles: Element) -> None:
        for style in styles.children:
            family = style.get_attribute_string("style:family")  # a number format has none
            self._styles[family, style.get_attribute_string("style:name")] = style

    def hides_table(self, name: str | None) -> bool:
        return self._inherited("table", name, "style:table-properties/@table:display") == "false"

    def of_cell(self, name: str | None) -> CellStyle:
        if name not in self._of_cells:
            line = self._inherited("table-cell", name, "*/@style:text-line-through-style")
            shown_as = self._inherited("table-cell", name, "@style:data-style-name")
            overflow = self._inherited(None, shown_as, "@number:truncate-on-overflow")
            self._of_cells[name] = CellStyle(
                is_duration=overflow == "false",
                padding=padding_of(self._digits(shown_as)),
                is_struck=line not in (None, "none"),
            )
        return self._of_cells[name]

    def _digits(self, name: str | None) -> str:
        """Excel's code, such as 0.00, for a number format that has nothing but digits."""
        style = self._styles.get((None, name))
        parts = style.children if style is not None else []
        if [part.tag for part in parts] != ["number:number"]:
            return ""
        given = parts[0].attributes
        places = given.get("number:decimal-places", "0")
        if given.get("number:grouping") == "true" or (
            given.get("number:min-decimal-places", places) != places
        ):
            return ""
        counts = (given.get("number:min-integer-digits", "0"), places)
        return ".".join("0" * min(int(count), _LONGEST_NUMBER) for count in counts).rstrip(".")

    def _inherited(self, family: str | None, name: str | None, path: str) -> str | None:
        found = (str(value) for style in self._lineage(family, name) for value in style.xpath(path))
        return next(found, None)

    def _lineage(self, family: str | None, name: str | None) -> Iterator[Element]:
        seen = set()
        while name and name not in seen and (family, name) in self._styles:
            seen.add(name)
            yield (style := self._styles[family, name])
            name = style.get_attribute_string("style:parent-style-name")
