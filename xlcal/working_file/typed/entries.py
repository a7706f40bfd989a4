"""What a chair typed beside the submissions: final decisions, notes and columns of their own."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from xlcal.decisions.finals import STRUCK, FinalDecision
from xlcal.notices import InputError
from xlcal.reading.clean.identities import submission_key
from xlcal.report.workbook.entries import (
    AWARDED,
    DECISIONS,
    FINAL,
    NOTE,
    SET_ASIDE,
    SUBMISSION,
    TITLE,
    AddedCell,
    Entries,
    unused_heading,
)
from xlcal.scale import folded
from xlcal.sheets.amounts import amounts
from xlcal.sheets.cells import UNSAVED, Cell, Formatted, Sheet, column_letters
from xlcal.sheets.headed_table import HeadedTable, table_under, unescaped
from xlcal.sheets.values import is_error, label
from xlcal.working_file.earlier_formats import overtyped_decisions
from xlcal.working_file.same_panel import ways_to_name
from xlcal.working_file.stored_result import StoredResult

_TYPED_IN = (DECISIONS, SET_ASIDE)
_DATE_FORMATS: dict[type, str] = {
    datetime.datetime: "yyyy-mm-dd hh:mm",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm",
    datetime.timedelta: "[h]:mm",
}


@dataclass(frozen=True)
class TypedTable:
    """A table of submissions, and those of its columns that are the chair's."""

    name: str  # as xlcal called its sheet
    table: HeadedTable
    headings: dict[int, str]  # by column

    def filled(self, number: int) -> Iterator[tuple[str, Cell]]:
        """Give the chair's cells in one row, by heading. A merged one is in all its rows."""
        sheet = self.table.sheet
        for column, heading in self.headings.items():
            if (cell := sheet.label_cell(number, column)) is None:
                continue
            first = number
            while column not in sheet.rows.get(first, ()):
                first -= 1
            formula = sheet.formulas.get((first, column))
            if heading == FINAL and (first, column) in sheet.struck:
                yield heading, STRUCK + label(cell).removeprefix(STRUCK)
                continue
            if not (formula and (cell is UNSAVED or is_error(cell))):
                yield heading, cell
            elif heading != FINAL:  # a spreadsheet takes "=see minutes" for a formula
                yield heading, f"={formula.text}"


def typed_tables(stored: StoredResult) -> Iterator[TypedTable]:
    for name, own in stored.record.headings.items():
        if stored.is_untouched and not (stored.record.has_entries and name in _TYPED_IN):
            continue  # nothing of the chair's can be there, and a large sheet is slow to read
        sheet = stored.sheet(name)
        if sheet is None and name == DECISIONS:
            sheet = _renamed_decisions(stored)
        table = sheet and table_under(sheet, SUBMISSION, beside=own)
        if table:
            yield TypedTable(name, table, _chairs_headings(table, own))
        elif sheet and name in _TYPED_IN:
            raise InputError(
                "The sheet {sheet} of {name} has no heading {heading!r}, so xlcal cannot tell "
                "whose each decision is. Put that heading back above the ids.",
                code="no_id_heading",
                sheet=sheet.name,
                name=stored.path.name,
                heading=SUBMISSION,
            )


def _renamed_decisions(stored: StoredResult) -> Sheet | None:
    others = (sheet for own, sheet in stored.sheets.items() if own not in stored.record.checksums)
    return next((sheet for sheet in others if table_under(sheet, FINAL)), None)


def _chairs_headings(table: HeadedTable, own: list[str]) -> dict[int, str]:
    filled = {column for _, row in table.body() for column in row}
    top = table.sheet.rows[table.top]
    headings: dict[int, str] = {}
    for column in sorted((filled | top.keys()) - set(map(table.column, own))):
        heading = label(top.get(column)) or f"Column {column_letters(column)}"
        heading = {folded(ours): ours for ours in (FINAL, NOTE, AWARDED)}.get(
            folded(heading), heading
        )
        headings[column] = unused_heading(heading, [*own, *headings.values()])
    return headings


def read_entries(stored: StoredResult) -> Entries:
    record = stored.record
    ids = KnownIds(list(record.standings))
    cells: dict[str, dict[str, Cell]] = defaultdict(dict)  # by heading, and then by id
    titles = dict(record.ledger.facts.titles)
    for typed in typed_tables(stored):
        for heading in typed.headings.values():
            cells.setdefault(heading, {})  # a column that is still empty is kept too
        for number, row in typed.table.body() if typed.headings else ():
            if not (name := ids.meant_by(typed.table.cell(row, SUBMISSION))):
                continue
            titles.setdefault(name, label(typed.table.cell(row, TITLE)))
            for heading, cell in typed.filled(number):
                if heading == FINAL and label(cell) == label(record.filled_in.get(name)):
                    cell = record.typed_words.get(name)  # xlcal wrote it, perhaps over the chair's
                if cell is not None:
                    earlier = cells[heading].get(name)
                    cells[heading][name] = _merged(earlier, cell, heading, name, stored)
    for name, word in _finals_with_no_cell(stored).items():
        cells[FINAL].setdefault(ids.meant_by(name), word)
    if AWARDED in cells and not stored.is_current and None in amounts([*cells[AWARDED].values()]):
        cells[unused_heading(AWARDED, cells)] = cells.pop(AWARDED)  # the chair's own, of yes and no
    entries = _entries(cells, titles)
    return replace(entries, taken_back=record.taken_back, overruled=record.overruled)


def without_final_cell(stored: StoredResult) -> list[str]:
    """List the ids whose cell for a final decision went with its row, column or sheet."""
    if stored.is_untouched or stored.is_first_release:
        return []
    ids = KnownIds(list(stored.record.standings))
    with_cell = {
        ids.meant_by(typed.table.cell(row, SUBMISSION))
        for typed in typed_tables(stored)
        if typed.name == DECISIONS and FINAL in typed.headings.values()
        for _, row in typed.table.body()
    }
    return [name for name in stored.record.standings if name not in with_cell]


def _finals_with_no_cell(stored: StoredResult) -> dict[str, str]:
    """Recall their words, so that tidying away a withdrawn paper's row does not bring it back."""
    if stored.is_first_release:
        return overtyped_decisions(stored.sheets)
    words = stored.record.typed_words
    return {name: words[name] for name in without_final_cell(stored) if name in words}


class KnownIds:
    """Known ids, also where a spreadsheet has made a number of one, such as 7 of 007."""

    def __init__(self, known: list[str], titles: Mapping[str, str] | None = None) -> None:
        self._known, self._titles = known, titles or {}

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return ways_to_name(self._known, self._titles)

    @cached_property
    def _by_number(self) -> dict[float, list[str]]:
        found = defaultdict(list)
        for name in self._known:
            with suppress(ValueError):
                found[float(name)].append(name)
        return found

    def meant_by(self, cell: Cell) -> str:
        key = submission_key(label(cell))
        if key not in self._by_key and isinstance(cell, int | float):
            equal = self._by_number.get(cell, [])
            return equal[0] if len(equal) == 1 else label(cell)
        return self._by_key.setdefault(key, label(cell))


def _merged(earlier: Cell, cell: Cell, heading: str, name: str, stored: StoredResult) -> Cell:
    """Join two cells for one submission, as from a copied row or a heading on two sheets."""
    if earlier is None or folded(label(earlier)) == folded(label(cell)):
        return cell
    if heading != FINAL:
        return f"{_text(earlier)}\n{_text(cell)}"
    raise InputError(
        "{file} has two rows for {name}, with the final decisions {words!r}. Clear one of them.",
        code="two_finals",
        file=stored.path.name,
        name=name,
        words=[label(earlier), label(cell)],
    )


def _entries(cells: dict[str, dict[str, Cell]], titles: dict[str, str]) -> Entries:
    words, notes = cells.pop(FINAL, {}), cells.pop(NOTE, {})
    return Entries(
        finals={
            name: FinalDecision(_text(words.get(name)), _text(notes.get(name)))
            for name in words | notes
        },
        added={
            heading: {name: _added(cell) for name, cell in own.items()}
            for heading, own in cells.items()
        },
        titles={name: title for name, title in titles.items() if title},
    )


def _text(cell: Cell) -> str | None:
    return str(unescaped(cell)) if isinstance(cell, str) else label(cell) or None


def _added(cell: Cell) -> AddedCell:
    from openpyxl.utils.datetime import to_excel  # slow to import

    if isinstance(cell, Formatted):  # shown with zeros, as in 007 or 1.50
        whole, point, decimals = cell.text.partition(".")
        zeros = "0" * len(whole) if whole.startswith("0") else "0"
        return AddedCell(float(cell), zeros + point + "0" * len(decimals))
    if isinstance(cell, int | float):
        return AddedCell(cell)
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        cell = cell.date()
    if type(cell) in _DATE_FORMATS:
        return AddedCell(to_excel(cell), _DATE_FORMATS[type(cell)])
    return AddedCell(_text(cell))
