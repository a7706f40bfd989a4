"""Names what a chair did to a result workbook that the next one will not hold."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator

from xlcal.messages import Message
from xlcal.report.checksums import FORMULA, checksum, is_among
from xlcal.report.workbook.entries import SUBMISSION
from xlcal.report.workbook.record import RECORD
from xlcal.report.workbook.settings_sheet import SETTINGS
from xlcal.report.workbook.table_sheets import AGENDA, COMMENTS, REVIEWS
from xlcal.sheets.cells import Cell, Sheet, column_letters
from xlcal.sheets.headed_table import table_under, unescaped
from xlcal.working_file import earlier_formats
from xlcal.working_file.stored_result import StoredResult
from xlcal.working_file.typed.entries import TypedTable, typed_tables


def leftovers(stored: StoredResult) -> list[Message]:
    """Name each edit that the next result will not hold, as a noun phrase."""
    if stored.is_untouched:
        return []
    typed = {each.table.sheet.name: each for each in typed_tables(stored)}
    found = [part for each in typed.values() for part in _beside_entries(each)]
    written = stored.record.checksums or (*earlier_formats.SHEETS, AGENDA, REVIEWS)
    for name, sheet in stored.sheets.items():
        if name == RECORD or not sheet.rows:
            continue
        if name not in written and name not in typed:
            found.append(Message("the sheet {name!r}", name=name))
        elif not stored.is_first_release:
            found += _edits(stored, sheet, typed.get(name))
    if stored.is_first_release:
        found.append(Message("any edits to xlcal's own cells, other than under Decision"))
    return found + list(_attachments(stored.content))


def _beside_entries(typed: TypedTable) -> Iterator[Message]:
    table, sheet = typed.table, typed.table.sheet
    computed = {column for row, column in sheet.formulas if row > table.top}
    if headings := [heading for column, heading in typed.headings.items() if column in computed]:
        yield Message(
            "the formulas under {headings!r} (they became plain values or text)", headings=headings
        )
    if rows := [
        str(number)
        for number, row in table.body()
        if table.cell(row, SUBMISSION) is None and row.keys() & typed.headings.keys()
    ]:
        yield Message(
            "entries with no id beside them (row {rows} of {sheet})", rows=rows, sheet=sheet.name
        )


def _edits(stored: StoredResult, sheet: Sheet, typed: TypedTable | None) -> Iterator[Message]:
    """Name the columns whose checksum is none that xlcal wrote, apart from those that are kept."""
    top, kept = (typed.table.top, set(typed.headings)) if typed else (0, set())
    if sheet.name == REVIEWS and (table := table_under(sheet, SUBMISSION)):
        kept = {
            table.column(heading) or 0
            for heading in (*stored.record.review_headings.values(), *COMMENTS.values())
        }
    elif sheet.name == SETTINGS:
        kept = {1, 2}
    # What stands above a table has checksums of its own.
    above: dict[int, list[Cell]] = defaultdict(list)
    within: dict[int, list[Cell]] = defaultdict(list)
    for number, row in sheet.rows.items():
        for column, cell in row.items():
            written = FORMULA if (number, column) in sheet.formulas else unescaped(cell)
            if number < top:
                above[column].append(written)
            elif column not in kept:
                within[column].append(written)
    before = stored.record.checksums[typed.name if typed else sheet.name]
    parts = [*above.items(), *within.items()]
    edited = {column for column, cells in parts if not is_among(checksum(cells), before)}
    if edited:
        letters = [column_letters(column) for column in sorted(edited)]
        yield Message("edits to {sheet} (column {letters})", sheet=sheet.name, letters=letters)


def _attachments(workbook: bytes) -> Iterator[Message]:
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = archive.namelist()
        cells = [
            cell.decode()
            for part in parts
            if re.fullmatch(r"xl/comments.*\.xml", part)
            for cell in re.findall(rb'comment\s[^>]*?ref="([A-Z]+\d+)"', archive.read(part))
        ]
    if cells:
        yield Message("{count:cell comment} (on {cells})", count=len(cells), cells=cells)
    if any(part.startswith("xl/media/") for part in parts):
        yield Message("pictures")
