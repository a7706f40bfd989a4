"""Names each of several tables: by `Judge: Ann` above it, its sheet, its file or a caption."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from xlcal.reading.layout import FILE, SHEET, Label, areas_of
from xlcal.reading.tables.table import Table
from xlcal.reading.vocabulary.headings import PERSON
from xlcal.sheets.cells import Position
from xlcal.sheets.values import label

_SIGNED = re.compile(rf"(?:{PERSON}(?:'s)?(?: name)?|name) ?[:=] ?(.+)", re.IGNORECASE)


class TableName(NamedTuple):
    name: str
    at: Label = ()
    text: str = ""  # what stands there, which may be more than the name


def table_names(tables: Sequence[Table]) -> list[TableName]:
    """Take whichever way of naming them differs most."""
    sheets = [TableName(table.sheet.name, (SHEET,), table.sheet.name) for table in tables]
    namings = [list(map(signature, tables)), sheets, file_names(tables)]
    namings += [list(map(_caption, tables)), list(map(_corner, tables))]
    complete = (names for names in namings if all(each.name for each in names))
    best = max(complete, key=lambda names: len({each.name for each in names}), default=[])
    if len({each.name for each in best}) >= min(2, len(tables)):
        return best
    return [
        TableName(
            table.title or "the table", (SHEET,), table.sheet.name or stem(table) or "the table"
        )
        for table in tables
    ]


def signature(table: Table) -> TableName:
    """Find Ann in `Judge: Ann` above the table, in one cell or in two."""
    for (row, cells), text in zip(table.captions.items(), table.caption_texts, strict=True):
        if signed := _SIGNED.fullmatch(text):
            return _in_cell(table, (row, max(cells)))._replace(name=signed[1])
    return TableName("")


def file_names(tables: Sequence[Table]) -> list[TableName]:
    """Give `Ann` from `scores_Ann_final`, but `Judge 1` whole."""
    stems = list(map(stem, tables))
    split = [re.split(r"[\s_]+|(?<=\w)-(?=\w)", each) for each in stems]
    shared = set.intersection(*map(set, split))
    at_an_end = all(words[0] in shared or words[-1] in shared for words in split)
    own = [" ".join(word for word in words if word not in shared).strip(" -") for words in split]
    is_name = all(re.search(r"[^\W\d]{2}", name) for name in own)
    names = own if at_an_end and is_name and len(set(own)) == len(set(stems)) else stems
    return [TableName(name, (FILE,), text) for name, text in zip(names, stems, strict=True)]


def signed_names(table: Table, at: Label) -> dict[str, str]:
    """Give the name in each of these single cells that reads like `Judge: Ann`."""
    cells = (table.sheet.rows.get(top, {}).get(left) for top, left, *_ in areas_of(at))
    return {text: signed[1] for text in map(label, cells) if (signed := _SIGNED.fullmatch(text))}


def stem(table: Table) -> str:
    return os.path.splitext(os.path.basename(table.sheet.file_name))[0]


def _caption(table: Table) -> TableName:
    if not table.captions:
        return TableName("")
    row, cells = list(table.captions.items())[-1]
    return _in_cell(table, (row, max(cells)))


def _corner(table: Table) -> TableName:
    if not table.headings:
        return TableName("")
    column, heading = next(iter(table.headings.items()))
    return _in_cell(table, (heading.row, column))


def _in_cell(table: Table, position: Position) -> TableName:
    row, column = position
    text = label(table.sheet.rows[row][column])
    return TableName(text, (((row, column, row, column),),), text)
