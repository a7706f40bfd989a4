"""Text with commas, semicolons or tabs between its cells."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from sys import intern

from xlcal.notices import InputError
from xlcal.sheets.cells import Row, Sheet
from xlcal.sheets.limits import MOST_BYTES, MOST_CELLS, MOST_REVIEWS, check_limit, check_table
from xlcal.sheets.values import number

_SEPARATORS = "\t;,"  # a comma is the likeliest to occur by chance, so it loses a tie


def read_delimited(text: str) -> Sheet:
    separator = _separator(text)
    csv.field_size_limit(MOST_BYTES)  # a review's text can pass the module's default
    marks = text.count(separator)
    check_limit(marks, 10 * MOST_CELLS, "cells, counting empty ones")
    if marks + text.count("\n") + text.count("\r") > MOST_REVIEWS:
        _check_size(_records(text, separator))
    rows: dict[int, Row] = {}
    widths: deque[int] = deque(maxlen=4)
    for line, record in enumerate(_records(text, separator), 1):
        # Names repeat, and one copy of each is smaller and quicker to compare.
        row: Row = {column: intern(cell) for column, cell in enumerate(record, 1) if cell.strip()}
        if row:
            rows[line] = row
        widths.append(len(record))
    *earlier, last = widths or [0]
    abrupt = len(set(earlier)) == 1 and 1 < last < earlier[0] and text[-1] not in "\r\n"
    return Sheet("", rows, origin="text", ends_abruptly=abrupt)


def _check_size(records: Iterator[list[str]]) -> None:
    """Counted before anything is stored, so that a file past the limits costs little."""
    rows = cells = 0
    for record in records:
        filled = len(record) - record.count("")
        rows, cells = rows + bool(filled), cells + filled
        check_table(rows, cells)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    # Strict, because an unclosed quote would otherwise swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    good_lines = 0
    try:
        for record in reader:
            yield record
            good_lines = reader.line_num
    except csv.Error as error:
        raise InputError(
            "Line {line:d} has a quotation mark that is not closed where it should be. Remove that "
            "mark or, if the file was cut short, download it again.",
            code="damaged_file",
            line=good_lines + 1,
        ) from error


def _separator(text: str) -> str:
    """The one that sets the most numbers free, which tells `4,5;3` from `4,5,3`."""
    lines = re.sub(r'"([^"]*)"', _unquoted, text[:200_000]).splitlines()[:200]

    def evidence(separator: str) -> tuple[int, int]:
        rows = [line.split(separator) for line in lines if separator in line]
        return sum(number(cell[:40]) is not None for row in rows for cell in row), len(rows)

    return max(_SEPARATORS, key=evidence)


def _unquoted(quoted: re.Match[str]) -> str:
    return "" if number(quoted[1][:40]) is None else "0"
