"""What a result workbook stores for the next run: JSON, in the cells of a hidden sheet.

Cells are the one place that Excel, LibreOffice and openpyxl all keep when they save a workbook.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

from xlcal.panel import Panel
from xlcal.reading.layout import POINTING_OPTIONS
from xlcal.report.styles import Styles, put
from xlcal.report.workbook.checksums import Checksum
from xlcal.results import Result
from xlcal.reviews import Reviews
from xlcal.settings import Settings

FORMAT, FORMAT_NAME = 1, "xlcal_result_format"
RECORD = "xlcal"

_ABOUT = "xlcal keeps the options and the last run's figures here, for xlcal update. Do not edit."
_CHUNK = 30_000  # characters; a cell holds 32,767
_EDGE = "|"  # round each chunk, so that no program trims it or takes it for a formula
# Options that cannot hold a reviewer's name. Those that are numbers or flags cannot either.
_NAMELESS = ("method", "qp_mode", "piles", "repeats", "reviewers_in", "each_sheet", "scale")


class Standing(NamedTuple):
    """Where a submission stood."""

    rank: int | None
    decision: str | None
    proposal: str | None
    is_above: bool | None  # the cut; None if it did not compete
    final: str | None
    scores: dict[str, float]  # by reviewer, or merely numbered in an anonymous copy


@dataclass(frozen=True)
class StoredPanel:
    """The fields of `Panel` that neither the standings nor the Reviews sheet hold."""

    weights: dict[str, float] = field(default_factory=dict)  # of its criteria
    tracks: dict[str, list[str]] = field(default_factory=dict)
    costs: dict[str, float] = field(default_factory=dict)
    details: dict[str, dict[str, str | float]] = field(default_factory=dict)
    withdrawn: dict[str, str] = field(default_factory=dict)
    conflicts: list[tuple[str, str]] = field(default_factory=list)
    unscored: list[tuple[str, str]] = field(default_factory=list)
    most_reviews: dict[str, int] = field(default_factory=dict)
    reviewer_keys: dict[str, str] = field(default_factory=dict)
    noun: str = "submission"


@dataclass(frozen=True)
class Record:
    """Ids are in the order of the input. A new field needs a default, or else a new `FORMAT`."""

    standings: dict[str, Standing]
    options: dict[str, Any] | None  # None where an anonymous copy had to leave some out
    is_anonymous: bool
    scale: dict[str, Any] | None
    titles: dict[str, str]
    ranked_by: str | None = None
    reviewers: list[str] = field(default_factory=list)
    panel: StoredPanel = field(default_factory=StoredPanel)
    dropped: list[list[Any]] = field(default_factory=list)  # each a `DroppedReview`
    listed_conflicts: list[Any] = field(default_factory=list)  # as `Reading` has them
    # How the input was read, which a run from the workbook alone cannot find out again.
    sources: list[dict[str, Any]] = field(default_factory=list)
    is_grid: bool = False
    direction_stated: bool = False
    assumed: list[dict[str, str]] = field(default_factory=list)
    warnings: list[tuple[str, str, list[str]]] = field(default_factory=list)  # code, text, fixes
    layouts: list[dict[str, Any]] = field(default_factory=list)
    pointed: list[list[Any]] = field(default_factory=list)  # each a `Pointed`
    as_read: list[list[Any]] = field(default_factory=list)  # each a `SheetAsRead`
    # What xlcal wrote on the other sheets, to tell it from what the chair typed.
    headings: dict[str, list[str]] = field(default_factory=dict)  # by sheet, of submissions' tables
    review_headings: dict[str, str] = field(default_factory=dict)  # by key
    filled_in: dict[str, tuple[str, str | None]] = field(default_factory=dict)  # shown, and typed
    has_entries: bool = False
    checksums: dict[str, list[Checksum]] = field(default_factory=dict)  # by sheet


def record_of(result: Result) -> Record:
    reading, anonymous = result.reading, result.settings.anonymous
    panel, receipt = reading.panel, reading.receipt
    options = stored_options(result.settings)
    basics: dict[str, Any] = {
        "standings": standings(result),
        "options": None
        if anonymous and (_may_name_someone(options) or result.settings.scores_at)
        else options,
        "is_anonymous": anonymous,
        "scale": asdict(reading.reviews.scale),
        "titles": dict(panel.titles),
        "ranked_by": result.ranked_by,
    }
    if anonymous:
        return Record(**basics)
    return Record(
        **basics,
        reviewers=list(reading.reviews.reviewers),
        panel=_stored_panel(panel),
        dropped=[list(review) for review in reading.dropped],
        listed_conflicts=list(reading.listed_conflicts),
        sources=[asdict(source) for source in receipt.sources],
        is_grid=receipt.is_grid,
        direction_stated=receipt.direction_stated,
        assumed=[asdict(assumption) for assumption in receipt.assumed],
        layouts=list(receipt.layouts),
        pointed=list(map(list, reading.pointed)),
        as_read=list(map(list, reading.as_read)),
        warnings=[
            (n.code, n.message, [fix.option for fix in n.parts.fixes()] if n.parts else [])
            for n in reading.notices
            if n.level == "warning"
        ],
    )


def _stored_panel(panel: Panel) -> StoredPanel:
    return StoredPanel(
        weights={criterion.name: criterion.weight for criterion in panel.criteria},
        tracks={name: list(own) for name, own in panel.tracks.items()},
        costs=dict(panel.costs),
        details={heading: dict(own) for heading, own in panel.details.items()},
        withdrawn=dict(panel.withdrawn),
        conflicts=sorted(panel.conflicts),
        unscored=sorted(panel.unscored),
        most_reviews=dict(panel.most_reviews),
        reviewer_keys=dict(panel.reviewer_keys),
        noun=panel.noun,
    )


def standings(result: Result) -> dict[str, Standing]:
    competing = {name for cut in result.cuts for name in cut.members}
    above = {name for cut in result.cuts for name in cut.members[: cut.line]}
    by_id = {submission.id: submission for submission in result.submissions}
    found = {}
    for name, scores in scores_given(result.reading.reviews, result.settings.anonymous).items():
        own, is_above = by_id[name], name in above if name in competing else None
        found[name] = Standing(own.rank, own.decision, own.proposal, is_above, own.final, scores)
    return found


def scores_given(reviews: Reviews, anonymous: bool) -> dict[str, dict[str, float]]:
    """By submission and then by reviewer. Who reviewed what would undo anonymity."""
    scores: list[dict[str, float]] = [{} for _ in reviews.submissions]
    triples = reviews.submission.tolist(), reviews.reviewer.tolist(), reviews.score.tolist()
    for submission, reviewer, score in zip(*triples, strict=True):
        scores[submission][reviews.reviewers[reviewer]] = score
    if anonymous:
        scores = [{str(n): x for n, x in enumerate(sorted(own.values()))} for own in scores]
    return dict(zip(reviews.submissions, scores, strict=True))


def stored_options(settings: Settings) -> dict[str, Any]:
    """Those that are not at their default, as keywords. No path is among them."""
    given = {
        option.name: list(value) if isinstance(value, tuple) else value
        for option in fields(settings)
        if (value := getattr(settings, option.name)) != option.default
    }
    if scale := settings.scale:
        given["scale"] = str(scale) if scale.words else [scale.worst, scale.best]
    if settings.accept:
        given["accept"] = ",".join(map(str, settings.accept))
    if settings.criteria:
        given["criteria"] = dict(settings.criteria)
    # What was pointed at is stored with its headings instead, since those may move.
    return {
        name: value
        for name, value in given.items()
        if name not in ("conflicts", "yes", *POINTING_OPTIONS)
    }


def _may_name_someone(options: dict[str, Any]) -> bool:
    texts = {name for name, value in options.items() if isinstance(value, str | list | dict)}
    has_tracks = "=" in options.get("accept", "")
    return has_tracks or bool(texts - {*_NAMELESS, "accept"})


def add_record(styles: Styles, record: Record) -> None:
    # A spreadsheet would take _x0041_ for an escaped character, so JSON escapes the underscore.
    text = json.dumps(record, default=vars, separators=(",", ":")).replace("_x", "\\u005fx")
    sheet = styles.workbook.add_worksheet(RECORD)
    put(sheet, 0, 0, _ABOUT)
    for row, start in enumerate(range(0, len(text), _CHUNK), 1):
        put(sheet, row, 0, _EDGE + text[start : start + _CHUNK] + _EDGE)
    sheet.hide()
    styles.workbook.define_name(FORMAT_NAME, f"={FORMAT}")


def parse_record(cells: Iterable[object]) -> Record:
    """From the hidden sheet's cells, top to bottom."""
    chunks = [cell[1:-1] for cell in map(str, cells) if cell.startswith(_EDGE)]
    stored = json.loads("".join(chunks))
    stored["standings"] = {name: Standing(*own) for name, own in stored["standings"].items()}
    return Record(**stored | {"panel": StoredPanel(**stored["panel"])})
