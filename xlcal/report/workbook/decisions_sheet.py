"""The sheet that a chair runs the meeting from: a row for each submission, under a live tally."""

import re
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from xlcal.decisions.finals import STRUCK, ordinary_meaning
from xlcal.messages import Message, Step
from xlcal.report.styles import CUT_COLOUR, DECISION_FILLS, GREY, TYPED_CELL, WARNING_FILL, Styles
from xlcal.report.tables import (
    Column,
    Table,
    by_track,
    chosen,
    criterion_keys,
    money_format,
    score_writer,
    submission_columns,
    text_column,
)
from xlcal.report.workbook import tally
from xlcal.report.workbook.entries import (
    AWARDED,
    DECISIONS,
    FINAL,
    NOTE,
    SET_ASIDE,
    SUBMISSION,
    TITLE,
    Entries,
    added_columns,
    added_formats,
    is_chairs,
    unused_heading,
)
from xlcal.report.workbook.page import Accents, Look, Page, narrowed, roomy_look
from xlcal.report.workbook.table_sheets import tie_marks
from xlcal.results import Result, Submission
from xlcal.sheets.values import number

_AMOUNT, _AWARDED = "Amount", f"added:{AWARDED}"
_MOST_SCORE_LINES = 4
_SPARE_COLUMNS = 8  # inside the filter, so that columns which the chair adds are sorted too
_SPACER = 5  # points of height
_OTHER_FILL = "#E3ECFA"
_SMALL_PRINT = {"font_color": GREY, "font_size": 9}
_SUGGESTED = ("accept", "reject", "withdrawn")
_HINT = Message(
    "Under Final decision, type accept, reject or withdrawn. Say on the sheet Settings what any "
    "other word means. To work out the rest again, {update}.",
    update=Step("save this file and update it", "press Update on the xlcal tab"),
)
_ONLY_AMOUNTS = {
    **{"validate": "decimal", "criteria": ">=", "value": 0},
    "error_message": "Type the amount as a plain number, such as 12000.",
}
_ANONYMOUS_HINT = "This is an anonymous copy, to show or to share. It keeps no notes."


class _Vanished(NamedTuple):
    id: str


def filled_in(result: Result, entries: Entries) -> dict[str, str]:
    """Give the final decisions that xlcal writes itself: the export's, and the withdrawals."""
    panel, typed = result.reading.panel, entries.words()
    exported = {name: word for name, word in panel.decisions.items() if name not in typed}
    return exported | {
        name: f"withdrawn (was {typed[name].strip()})" if name in typed else "withdrawn"
        for name in panel.withdrawn
        if ordinary_meaning(typed.get(name)) != "withdrawn"
    }


def add_decisions(styles: Styles, result: Result, entries: Entries) -> list[Page]:
    """This sheet, and then any that its tally needs."""
    typed = {s.id: word for s in result.submissions if (word := entries.of(s.id).word)}
    words = typed | filled_in(result, entries)
    table = _table(result, entries, words)
    page = Page(styles, DECISIONS)
    page.put(0, 0, _ANONYMOUS_HINT if result.settings.anonymous else str(_HINT), **_SMALL_PRINT)
    top = tally.rows_above(result) + 2  # with the hint and a spacer
    page.sheet.set_row(top - 1, _SPACER)
    accents = added_formats(entries, table) | tie_marks(table) | _proposal_colours(result, table)
    _add_typed_table(page, table, accents, top)
    bottom, last = top + len(table.records), len(table.columns) - 1
    page.sheet.autofilter(top, 0, bottom, last + _SPARE_COLUMNS)
    page.zoom_to_show(table.position("note") + 1)
    page.sheet.print_area(0, 0, bottom, table.position("note"))
    counting = tally.Tally(result, words, _ranges(table, top))
    _offer_words(page, table, top, counting.own_words)
    if result.settings.budget is not None:  # the tally cannot add up an amount such as 10k
        column = table.position(_AWARDED)
        page.sheet.data_validation(top + 1, column, bottom, column, dict(_ONLY_AMOUNTS))
    _colour(page, table, top, counting)
    tracks_page = counting.add(page, 1)
    return [page, *tracks_page]


def add_set_aside(styles: Styles, entries: Entries, vanished: list[str]) -> Page:
    records = list(map(_Vanished, vanished))
    columns = [
        text_column("id", SUBMISSION, lambda record: record.id, records, 30),
        text_column("title", TITLE, lambda record: entries.titles.get(record.id), records, 40),
        Column("final", FINAL, 16, None, lambda record: entries.of(record.id).word),
        Column("note", NOTE, 50, None, lambda record: entries.of(record.id).note),
        *added_columns(entries, records),
    ]
    page = Page(styles, SET_ASIDE)
    hint = "No longer in the input. If an id returns, so does its row. Delete a row to forget it."
    page.put(0, 0, hint, **_SMALL_PRINT)
    table = Table(columns, records)
    _add_typed_table(page, table, added_formats(entries, table), top=2)
    return page


def _table(result: Result, entries: Entries, words: Mapping[str, str]) -> Table:
    """What the meeting needs fits the screen. The other figures come after it."""
    records, known = by_track(result), submission_columns(result)
    known["scores"] = _who_gave_what(result)
    known["final"] = Column("final", FINAL, 14, None, lambda s: words.get(s.id))
    known["note"] = Column("note", NOTE, 21, None, lambda s: entries.of(s.id).note)
    if "p_accept" in known and not result.settings.prizes:
        known["p_accept"] = replace(known["p_accept"], heading="Chance", width=10)
    rank = "track_rank" if "track_rank" in known else "rank"
    # Where there is a meeting, the chance says more than the score.
    score = [] if result.cuts and not result.settings.prizes else [result.ranked_by]
    on_screen = [
        *(rank, "id", "title", "track", "cost", "running_total", *score, "scores", "proposal"),
        *("p_accept", "conflicts", "reason", "final", "awarded", "note"),
    ]
    figures = ["would_fit", "rank", result.ranked_by, "p_first", *criterion_keys(result)]
    after = chosen(known, [key for key in figures if key not in on_screen])
    after += [*_slot_column(result), *_details(result)]
    if not any(submission.reason for submission in records):
        known.pop("reason", None)
    added = added_columns(entries, records)
    if result.settings.budget is not None:
        known["awarded"] = Column(
            _AWARDED, AWARDED, 12, money_format(result), attrgetter("awarded")
        )
        added = [column for column in added if column.key != _AWARDED]
    columns = [*narrowed(chosen(known, on_screen)), *added, *after]
    return Table(_with_distinct_headings(columns), records)


def _who_gave_what(result: Result) -> Column:
    reviews, anonymous = result.reading.reviews, result.settings.anonymous
    given = list(map(score_writer(reviews.scale), reviews.score.tolist()))
    if not anonymous:
        people = map(reviews.reviewers.__getitem__, reviews.reviewer.tolist())
        given = [f"{person}: {score}" for person, score in zip(people, given, strict=True)]
    index_of = {name: index for index, name in enumerate(reviews.submissions)}

    def scores(submission: Submission) -> str | None:
        own = reviews.of_submission(index_of[submission.id]).tolist()
        between = "\n" if len(own) <= _MOST_SCORE_LINES and not anonymous else "; "
        return between.join(given[index] for index in own) or None

    heading = "Scores given" + (" (lower is better)" if reviews.scale.span < 0 else "")
    return text_column("scores", heading, scores, result.submissions, 30)


def _slot_column(result: Result) -> list[Column]:
    """Only where the Track column does not already say it."""
    tracks = {n: tally.TRACK_SEPARATOR.join(own) for n, own in tally.slot_tracks(result).items()}
    if not tracks or all(tracks.get(s.id) == s.track for s in result.submissions):
        return []
    heading = "Takes a slot in"
    return [text_column("slot", heading, lambda s: tracks.get(s.id), result.submissions, 24)]


def _details(result: Result) -> list[Column]:
    def column(heading: str, own: Mapping[str, str | float]) -> Column:
        key = f"detail:{heading}"
        return text_column(key, heading, lambda s: own.get(s.id), result.submissions, 40)

    panel = result.reading.panel
    details = dict(panel.details)
    if {name: number(cell) for name, cell in details.get(_AMOUNT, {}).items()} == panel.costs:
        details.pop(_AMOUNT, None)  # xlcal's own column of that name says the same
    return [column(heading, own) for heading, own in details.items()]


def _with_distinct_headings(columns: list[Column]) -> list[Column]:
    """The chair's columns keep theirs."""
    taken = [column.heading for column in columns if is_chairs(column)]
    distinct = []
    for column in columns:
        if not is_chairs(column):
            taken.append(unused_heading(column.heading, taken))
            column = replace(column, heading=taken[-1])
        distinct.append(column)
    return distinct


def _add_typed_table(page: Page, table: Table, accents: Accents, top: int) -> None:
    looks = [roomy_look(column) for column in table.columns]
    for column, look in zip(table.columns, looks, strict=True):
        if column.key in ("final", "note", _AWARDED):
            look |= TYPED_CELL
        elif column.key.startswith("detail:"):  # an abstract would make its row a page high
            look["text_wrap"] = False
    page.add_table(table, table.position("id") + 1, looks, accents, top)


def _proposal_colours(result: Result, table: Table) -> Accents:
    """Red where the reviews speak against a final decision."""
    if "proposal" not in (column.key for column in table.columns):
        return {}
    close = [place for cut in result.cuts for place in cut.places if place.too_close_to]
    in_doubt = {name for place in close for name in (place.submission, *place.too_close_to)}
    looks: dict[int, Look] = {}
    for index, submission in enumerate(table.records):
        if "against_reviews" in submission.flags:
            looks[index] = {"font_color": CUT_COLOUR, "bold": True}
        elif submission.decision and not result.meaning_of(submission):
            kind = "discuss" if submission.id in in_doubt else submission.decision
            looks[index] = {"bg_color": DECISION_FILLS[kind]}
    return {table.position("proposal"): looks}


def _ranges(table: Table, top: int) -> tally.Ranges:
    position = {column.key: index for index, column in enumerate(table.columns)}
    cells = {
        key: f"{DECISIONS}!{xl_range_abs(top + 1, column, top + len(table.records), column)}"
        for key, column in position.items()
    }
    tracks = cells.get("slot") or cells.get("track")
    return tally.Ranges(cells["id"], cells["final"], tracks, cells.get("cost"), cells.get(_AWARDED))


def _offer_words(page: Page, table: Table, top: int, own: list[str]) -> None:
    """The list is part of a formula, so only plain, short words join it."""
    words = [*_SUGGESTED, *(word for word in own if re.fullmatch(r"\w[\w -]{0,29}", word))]
    column = table.position("final")
    rule = {"validate": "list", "source": list(dict.fromkeys(words)), "show_error": False}
    page.sheet.data_validation(top + 1, column, top + len(table.records), column, rule)


def _colour(page: Page, table: Table, top: int, counting: tally.Tally) -> None:
    """By formula, so that colours follow typing and sorting. The first rule to hold wins."""
    final = xl_rowcol_to_cell(top + 1, table.position("final"), col_abs=True)
    rules: dict[str, Look] = {
        counting.means(final, "accept"): {"bg_color": DECISION_FILLS["accept"]},
        counting.means(final, "reject"): {"bg_color": DECISION_FILLS["reject"]},
        counting.means(final, "withdrawn"): {"font_color": GREY, "italic": True},
        counting.means(final, "other"): {"bg_color": _OTHER_FILL},
        f'TRIM({final})<>""': {"bg_color": WARNING_FILL},
    }
    column, bottom = table.position("final"), top + len(table.records)
    struck = {"type": "text", "criteria": "begins with", "value": STRUCK}
    shown = {"format": page.styles(font_strikeout=True, bg_color=WARNING_FILL)}
    page.sheet.conditional_format(top + 1, column, bottom, column, struck | shown)
    area = top + 1, 0, bottom, table.position("note")
    for formula, look in rules.items():
        rule = {"type": "formula", "criteria": f"={formula}", "stop_if_true": True}
        page.sheet.conditional_format(*area, rule | {"format": page.styles(**look)})
