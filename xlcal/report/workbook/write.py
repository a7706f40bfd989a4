"""The result as a workbook that needs no add-in, with what the chair needs first."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from xlcal.report.history import Run
from xlcal.report.styles import Styles
from xlcal.report.workbook import table_sheets
from xlcal.report.workbook.as_read_sheet import add_as_read
from xlcal.report.workbook.charts import add_charts
from xlcal.report.workbook.decisions_sheet import add_decisions, add_set_aside, filled_in
from xlcal.report.workbook.entries import DECISIONS, SET_ASIDE, Entries, entries_of, is_chairs
from xlcal.report.workbook.page import Page
from xlcal.report.workbook.record import Record, add_record, record_of
from xlcal.report.workbook.settings_sheet import add_settings, own_words
from xlcal.report.workbook.summary_sheet import add_summary
from xlcal.report.workbook.table_sheets import AGENDA, RANKING, REVIEWS
from xlcal.report.workbook.table_xml import QuickWorkbook
from xlcal.report.workbook.winners_sheet import add_winners
from xlcal.results import Result


def write_workbook(result: Result, entries: Entries, history: Sequence[Run], path: Path) -> None:
    if result.settings.anonymous:  # whose decisions are in plain words
        entries, history = entries_of(result), []
    data = io.BytesIO()
    with QuickWorkbook(data) as workbook:
        workbook.set_properties({"title": "Calibrated ranking", "author": "xlcal"})
        styles = Styles(workbook)
        pages = {page.name: page for page in _pages(styles, result, entries, history)}
        add_record(styles, replace(_record(result, entries, pages), history=list(history)))
    path.write_bytes(data.getvalue())


def _pages(
    styles: Styles, result: Result, entries: Entries, history: Sequence[Run]
) -> Iterator[Page]:
    is_named = not result.settings.anonymous
    if result.settings.prizes:
        yield add_winners(styles, result)
    yield add_summary(styles, result)
    yield from add_decisions(styles, result, entries)
    if result.agenda:
        yield table_sheets.add_agenda(styles, result)
    yield table_sheets.add_ranking(styles, result)
    if is_named:
        words = own_words((s.final for s in result.submissions), result.meanings)
        yield add_settings(styles, result.settings, words)
    if vanished := entries.vanished(result.reading.reviews.submissions):
        yield add_set_aside(styles, entries, vanished)
    if result.reading.as_read:
        yield add_as_read(styles, result.reading.as_read)
    if len({s.rank for s in result.submissions if s.rank}) > 1:
        yield add_charts(styles, result)
    if sum(reviewer.reviews > 1 for reviewer in result.reviewers) > 1:  # or none can be compared
        yield table_sheets.add_reviewers(styles, result)
    if is_named:
        yield table_sheets.add_reviews(styles, result)
        yield table_sheets.add_history(styles, history)


def _record(result: Result, entries: Entries, pages: dict[str, Page]) -> Record:
    headings = {}
    for name, page in pages.items():
        if name in (DECISIONS, SET_ASIDE):
            headings[name] = [column.heading for column in page.columns if not is_chairs(column)]
        elif name in (AGENDA, RANKING):  # a final decision there is only a copy
            headings[name] = [column.heading for column in page.columns]
    reviews = pages[REVIEWS].columns if REVIEWS in pages else []
    return replace(
        record_of(result),
        typed_words=entries.words(),
        meanings=dict(entries.meanings),
        taken_back=list(entries.taken_back),
        overruled=dict(entries.overruled),
        comments=list(entries.comments),
        headings=headings,
        review_headings={column.key: column.heading for column in reviews},
        filled_in=filled_in(result, entries),
        has_entries=bool(entries.finals or entries.added),
        checksums={name: page.checksums() for name, page in pages.items()},
    )
