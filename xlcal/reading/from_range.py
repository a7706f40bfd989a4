"""Reviews from rows of values, as a worksheet function or a program hands them over."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from xlcal.notices import InputError
from xlcal.reading.attempt import attempt, check_options_were_used
from xlcal.reading.books.cutting import Scope
from xlcal.reading.books.lookups import with_listed_conflicts
from xlcal.reading.books.search import find_reviews
from xlcal.reading.clean.set_aside import SELF
from xlcal.reading.extract import extract
from xlcal.reading.layout import (
    COLUMN,
    POINTING_OPTIONS,
    ROW,
    Layout,
    Stated,
    column_label,
    stated_on,
)
from xlcal.reading.questions import Attempt, by_asking, in_a_formula, with_warnings
from xlcal.reading.raw import Context, Found, LocatedTable, grid_context
from xlcal.reading.receipt import Reading
from xlcal.reading.stored.template import live_table
from xlcal.settings import Settings
from xlcal.sheets.cells import EVERYTHING, OPEN_END, Cell, Sheet, filled_rows, parse_reference

_TUPLE = ("reviewer", "submission", "score", "confidence")


def read_rows(rows: Iterable[Iterable[Cell]], settings: Settings) -> tuple[Reading, Settings]:
    """Read a table in any layout, as a sheet of the same cells would be."""
    return by_asking(partial(_detected, _sheet(rows), settings))


def read_range(rows: Iterable[Iterable[Cell]], settings: Settings) -> Reading:
    """Read a table for a formula. A template's needs no detection, and is never asked about."""
    sheet = _sheet(rows)
    if table := live_table(sheet, settings):
        return _as_stated(table, settings)
    return in_a_formula(partial(_detected, sheet, settings))


def read_scores(rows: Iterable[Iterable[Cell]], settings: Settings) -> Reading:
    """Read scores alone. An empty row or column keeps its place, unless nothing follows it."""
    sheet, in_rows = _sheet(rows), settings.reviewers_in != "columns"
    labels = ((ROW,), (COLUMN,)) if in_rows else ((COLUMN,), (ROW,))
    layout = Layout(((1, 1, OPEN_END, sheet.width),), *labels)
    return _as_stated(LocatedTable(sheet, layout, grid_context("the range", in_rows)), settings)


def read_tuples(reviews: Iterable[Iterable[Cell]], settings: Settings) -> Reading:
    """Read each review as (reviewer, submission, score), or with a confidence after that."""
    sheet = Sheet("", filled_rows([_TUPLE, *reviews]), origin="entries")
    has_confidence = (settings.confidence_column or "").lower() != "none"
    has_confidence &= sum(len(_TUPLE) in row for row in sheet.rows.values()) > 1
    beside = {"confidence": column_label(4, 2)} if has_confidence else {}
    layout = Layout(((2, 3, OPEN_END, 3),), column_label(1, 2), column_label(2, 2), beside=beside)
    context = Context(("the list",), headings={name: name for name in _TUPLE[: 3 + has_confidence]})
    table = LocatedTable(sheet, layout, context, has_every_label=True)
    return _as_stated(table, replace(settings, keep=(*settings.keep, SELF)))


def _as_stated(table: LocatedTable, settings: Settings) -> Reading:
    found = with_listed_conflicts(Found([table], *extract(table)), settings)
    return with_warnings(attempt(found, settings))


def _detected(sheet: Sheet, given: Settings, answers: Mapping[str, Any]) -> Attempt:
    settings = given.with_options(answers)
    texts = {option: text for option in POINTING_OPTIONS if (text := getattr(settings, option))}
    area = parse_reference(settings.range) if settings.range else EVERYTHING
    found = find_reviews([Scope(sheet, area, stated_on("", texts) or Stated())], settings)
    check_options_were_used(found, settings)
    return attempt(with_listed_conflicts(found, settings), settings)


def _sheet(rows: Iterable[Iterable[Cell]]) -> Sheet:
    filled = filled_rows(rows)
    if not filled:
        raise InputError("There are no scores in the range yet. Enter some.", code="no_scores")
    return Sheet("", filled, origin="range")
