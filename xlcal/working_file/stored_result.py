"""A result workbook, opened again."""

import html
import io
import re
import zipfile
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import cast

import msgspec

from xlcal.backups import is_untouched
from xlcal.notices import InputError
from xlcal.report.workbook.entries import DECISIONS
from xlcal.report.workbook.record import FORMAT, FORMAT_NAME, RECORD, Record, stored_json
from xlcal.settings import Options, settings_from
from xlcal.sheets.cells import Sheet
from xlcal.working_file import earlier_formats

_LONGEST_INDEX = 10_000_000  # bytes


class StoredResult:
    """Sheets are parsed only when they are needed, since a large result has a million cells."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.content, self.is_untouched = path.read_bytes(), is_untouched(path)
        except OSError as error:
            raise InputError(
                "Cannot open {path}: {reason}. Check its name and, if Excel has it open, close it.",
                code="cannot_open",
                path=str(path),
                reason=error.strerror,
            ) from error
        self._index = _index(io.BytesIO(self.content))
        if not _is_index_of_result(self._index):
            raise InputError(
                "{path} is not a result workbook that xlcal can open. Give the .xlsx that xlcal "
                "process wrote, without a password, before any file of reviews.",
                code="not_a_result",
                path=str(path),
            )
        self.is_first_release = not _has_record(self._index)
        self._check_format()
        try:
            self.is_current, self.record = self._record()
            settings_from(cast(Options, self.record.options or {}))
        except (ValueError, KeyError, TypeError, IndexError, msgspec.ValidationError) as error:
            raise self._damaged() from error

    def sheet(self, name: str) -> Sheet | None:
        sheets = self._parsed({name}) if self.is_untouched else self.sheets
        return sheets.get(name)

    @cached_property
    def sheets(self) -> dict[str, Sheet]:
        return self._parsed(None)

    def _parsed(self, names: set[str] | None) -> dict[str, Sheet]:
        from xlcal.sheets.formats.xlsx import read_xlsx  # openpyxl is slow to import

        if names and names.isdisjoint(_sheet_names(self._index)):
            return {}
        return {s.name: s for s in read_xlsx(self.content, self.path.name, only=names).sheets}

    def _record(self) -> tuple[bool, Record]:
        """Give whether the record is in the current format, and the record brought up to date."""
        if self.is_first_release:
            stored = earlier_formats.from_first_release(self.sheets)
        else:
            rows = sheet.rows.values() if (sheet := self.sheet(RECORD)) else ()
            stored = stored_json(cell for row in rows for cell in row.values())
        if not (is_current := "ledger" in stored):
            stored = earlier_formats.from_format_1(stored, self.sheet(earlier_formats.CHANGES))
        return is_current, msgspec.convert(stored, Record)

    def _check_format(self) -> None:
        marked = re.search(rf'name="{FORMAT_NAME}"[^>]*>=?(\d+)<', self._index)
        if marked and int(marked[1]) > FORMAT:
            raise InputError(
                "{name} was written by a newer xlcal, in format {found}, and this one knows "
                "format {known}. Upgrade xlcal. The file has not been changed.",
                code="newer_result",
                name=self.path.name,
                found=int(marked[1]),
                known=FORMAT,
            )

    def _damaged(self) -> InputError:
        return InputError(
            "{name} is a result, but what xlcal stored in it (on the hidden sheet {sheet!r}) was "
            "deleted or changed. Go back to a backup, or rank the reviews afresh and copy "
            "your decisions across. The file has not been changed.",
            code="damaged_result",
            name=self.path.name,
            sheet=RECORD,
        )


def is_result(path: Path) -> bool:
    """Tell from its list of sheets and names alone, so that asking costs nothing."""
    return path.is_file() and _is_index_of_result(_index(path))


def _is_index_of_result(index: str) -> bool:
    return _has_record(index) or set(earlier_formats.SHEETS) <= set(_sheet_names(index))


def _index(workbook: Path | io.BytesIO) -> str:
    """Give the XML that lists its sheets and names, or "" if it is no workbook."""
    with (
        suppress(OSError, KeyError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error),
        zipfile.ZipFile(workbook) as archive,
        archive.open("xl/workbook.xml") as part,
    ):
        return part.read(_LONGEST_INDEX).decode(errors="replace")
    return ""


def _sheet_names(index: str) -> list[str]:
    return [*map(html.unescape, re.findall(r'<(?:\w+:)?sheet\s[^>]*?name="([^"]*)"', index))]


def _has_record(index: str) -> bool:
    """Look for the format's name or, since some programs drop that, for the two sheets."""
    return f'name="{FORMAT_NAME}"' in index or {RECORD, DECISIONS} <= set(_sheet_names(index))
