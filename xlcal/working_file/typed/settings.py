"""What a chair has changed on the sheet Settings, and what they say that their words mean."""

from datetime import time
from typing import Any, cast

from xlcal.decisions.finals import Meaning, ordinary_meaning
from xlcal.notices import InputError
from xlcal.reading.stored.cell_options import accept_option, number_option
from xlcal.report.workbook.settings_sheet import (
    ANSWERS,
    ROWS,
    SETTINGS,
    TAKES_A_SLOT,
    WORD,
    setting_cells,
)
from xlcal.scale import folded
from xlcal.settings import Options, settings_from
from xlcal.sheets.amounts import amounts
from xlcal.sheets.cells import Cell, Sheet
from xlcal.sheets.headed_table import table_under, unescaped
from xlcal.sheets.values import label
from xlcal.working_file.stored_result import StoredResult

_SHORT_ANSWERS = {"y": "yes", "true": "yes", "n": "no", "false": "no"}


def typed_options(stored: StoredResult) -> dict[str, Any]:
    """Give only those that differ from what xlcal wrote. A cleared cell gives ""."""
    sheet = _sheet(stored)
    if sheet is None:
        return {}
    written = setting_cells(settings_from(cast(Options, stored.record.options or {})))
    names = {folded(row.label): name for name, row in ROWS.items()}
    words = table_under(sheet, WORD)
    typed = {}
    for number, row in sheet.rows.items():
        column = min(row)
        name = names.get(folded(label(row[column])))
        is_above_words = not words or number < words.top
        if name and is_above_words and label(row.get(column + 1)) != label(written[name]):
            typed[name] = _option(name, sheet, number, column + 1)
    return typed


def typed_meanings(stored: StoredResult) -> dict[str, Meaning]:
    sheet = _sheet(stored)
    table = sheet and table_under(sheet, WORD)
    if not (table and (column := table.column(TAKES_A_SLOT))):
        return stored.record.meanings
    meanings: dict[str, Meaning] = {}
    for number, row in table.body():
        word, answer = label(unescaped(table.cell(row, WORD))), folded(label(row.get(column)))
        if not (word and answer):
            continue
        meant = ANSWERS.get(_SHORT_ANSWERS.get(answer, answer)) or ordinary_meaning(answer)
        if not meant:
            complaint = (
                "holds {answer!r}. Type yes if {word!r} takes a slot, and no if it does not."
            )
        elif meant != (ordinary_meaning(word) or meanings.setdefault(folded(word), meant)):
            complaint = "gives {word!r} a second meaning. Clear that cell."
        else:
            continue
        raise table.sheet.refusal(
            number, column, complaint, code="bad_setting", answer=answer, word=word
        )
    return meanings


def _sheet(stored: StoredResult) -> Sheet | None:
    """Give the sheet if it may be edited. In an earlier format, a Settings is the chair's own."""
    is_ours = SETTINGS in stored.record.checksums
    return stored.sheet(SETTINGS) if is_ours and not stored.is_untouched else None


def _option(name: str, sheet: Sheet, row: int, column: int) -> Any:
    cell = sheet.rows[row].get(column)
    try:
        value = "" if cell is None else _parsed(name, cell)
        settings_from(cast(Options, {name: value if cell is not None else None}))
    except InputError as refusal:
        raise sheet.refusal(
            row,
            column,
            "holds {cell!r}, which cannot be used for {label}. {help}",
            code="bad_setting",
            cell=label(cell),
            label=ROWS[name].label,
            help=ROWS[name].help,
        ) from refusal
    return value


def _parsed(name: str, cell: Cell) -> Any:
    if name == "accept":
        return accept_option(cell)
    if name in ("prizes", "minimum", "comments_column"):
        return label(cell)
    if name == "budget":
        return amount.value if (amount := amounts([cell])[0]) else label(cell)
    if name == "scale":  # pasting can bring a format in which 1:5 is five past one
        return f"{cell.hour}:{cell.minute}" if isinstance(cell, time) else label(cell)
    return folded(label(cell)) if name == "method" else number_option(name, cell)
