"""What a result workbook stores for the next run: JSON, in the cells of a hidden sheet.

Cells are the one place that Excel, LibreOffice and openpyxl all keep when they save a workbook.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from xlcal.decisions.finals import Meaning
from xlcal.reading.layout import POINTING_OPTIONS
from xlcal.report.checksums import Checksum
from xlcal.report.history import Run
from xlcal.report.ledger import Ledger, anonymous_ledger, ledger_of
from xlcal.report.styles import Styles, put
from xlcal.report.workbook.entries import EditedComment
from xlcal.results import Result
from xlcal.settings import Settings, as_option

FORMAT, FORMAT_NAME = 2, "xlcal_result_format"
RECORD = "xlcal"

_ABOUT = "xlcal keeps the options and the last run's figures here, for xlcal update. Do not edit."
_CHUNK = 30_000  # characters; a cell holds 32,767
_EDGE = "|"  # round each chunk, so that no program trims it or takes it for a formula


class Standing(NamedTuple):
    """Where a submission stood."""

    rank: int | None = None
    decision: str | None = None
    proposal: str | None = None
    is_above: bool | None = None  # the cut; None if it did not compete
    final: str | None = None
    meaning: Meaning | None = None  # of the final decision
    track_rank: int | None = None
    special_prizes: tuple[str, ...] | None = None  # such as "the best in Demo"; None with no prizes


@dataclass(frozen=True)
class Record:
    """A new field needs a default, or else a new `FORMAT`."""

    standings: dict[str, Standing]
    ledger: Ledger
    options: dict[str, Any] | None  # None where an anonymous copy had to leave some out
    is_anonymous: bool
    ranked_by: str | None = None
    history: list[Run] = field(default_factory=list)
    # As `Entries` has them, for where the chair deletes their cells.
    typed_words: dict[str, str] = field(default_factory=dict)
    meanings: dict[str, Meaning] = field(default_factory=dict)
    taken_back: list[str] = field(default_factory=list)
    overruled: dict[str, str] = field(default_factory=dict)
    comments: list[EditedComment] = field(default_factory=list)
    # What xlcal wrote on the other sheets, to tell it from what the chair typed.
    headings: dict[str, list[str]] = field(default_factory=dict)  # by sheet, of submissions' tables
    review_headings: dict[str, str] = field(default_factory=dict)  # by key
    filled_in: dict[str, str] = field(default_factory=dict)  # under Final decision, by id
    has_entries: bool = False
    checksums: dict[str, list[Checksum]] = field(default_factory=dict)  # by sheet


def record_of(result: Result) -> Record:
    ledger, is_anonymous = ledger_of(result.reading), result.settings.anonymous
    return Record(
        standings(result),
        anonymous_ledger(ledger) if is_anonymous else ledger,
        None if result.lacks_options else stored_options(result.settings),
        is_anonymous,
        result.ranked_by,
    )


def standings(result: Result) -> dict[str, Standing]:
    competing = {name for cut in result.cuts for name in cut.members}
    above = {name for cut in result.cuts for name in cut.above}
    won: dict[str, list[str]] = {}
    for prize in result.special_prizes:
        for place in prize.places:
            won.setdefault(place.submission, []).append(prize.called(place))
    return {
        s.id: Standing(
            s.rank,
            s.decision,
            s.proposal,
            s.id in above if s.id in competing else None,
            s.final,
            result.meaning_of(s),
            s.track_rank,
            tuple(won.get(s.id, ())) if result.settings.prizes else None,
        )
        for s in result.submissions
    }


def stored_options(settings: Settings) -> dict[str, Any]:
    """Those that are not at their default, as keywords. No path is among them."""
    given = {
        option.name: list(value) if isinstance(value, tuple) else value
        for option in fields(settings)
        if (value := getattr(settings, option.name)) != option.default
    }
    if scale := settings.scale:
        given["scale"] = str(scale) if scale.words else [scale.worst, scale.best]
    for name in given.keys() & ("accept", "prizes", "minimum"):
        given[name] = as_option(getattr(settings, name))
    if settings.criteria:
        given["criteria"] = dict(settings.criteria)
    # What was pointed at is stored with its headings instead, since those may move.
    return {
        name: value
        for name, value in given.items()
        if name not in ("conflicts", "yes", *POINTING_OPTIONS)
    }


def add_record(styles: Styles, record: Record) -> None:
    # A spreadsheet would take _x0041_ for an escaped character, so JSON escapes the underscore.
    text = json.dumps(record, default=vars, separators=(",", ":")).replace("_x", "\\u005fx")
    sheet = styles.workbook.add_worksheet(RECORD)
    put(sheet, 0, 0, _ABOUT)
    for row, start in enumerate(range(0, len(text), _CHUNK), 1):
        put(sheet, row, 0, _EDGE + text[start : start + _CHUNK] + _EDGE)
    sheet.hide()
    styles.workbook.define_name(FORMAT_NAME, f"={FORMAT}")


def stored_json(cells: Iterable[object]) -> Any:
    """Parse the hidden sheet's cells, top to bottom."""
    return json.loads("".join(cell[1:-1] for cell in map(str, cells) if cell.startswith(_EDGE)))
