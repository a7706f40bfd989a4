"""A stored result, read in place of its input: the Reviews sheet, and the record for the rest."""

import math
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256

from xlcal.messages import Fix, Message
from xlcal.notices import InputError, warning
from xlcal.reading.attempt import attempt
from xlcal.reading.books.lookups import with_listed_conflicts
from xlcal.reading.extract import extract_all
from xlcal.reading.findings import Assumption
from xlcal.reading.from_file import Earlier
from xlcal.reading.layout import Layout, column_label, row_label
from xlcal.reading.questions import with_warnings
from xlcal.reading.raw import (
    Context,
    Description,
    Fact,
    Found,
    LocatedTable,
    Person,
    RawReviews,
    mapped,
)
from xlcal.reading.receipt import DroppedReview, Reading, SheetAsRead
from xlcal.reading.vocabulary.weights import weighted
from xlcal.report.workbook.record import Record
from xlcal.report.workbook.table_sheets import CRITERION, REVIEWS
from xlcal.scale import Scale, folded
from xlcal.settings import Settings
from xlcal.sheets.cells import OPEN_END, Cell, Sheet, Source, filled_rows
from xlcal.sheets.values import label
from xlcal.working_file.headed_table import HeadedTable, table_under
from xlcal.working_file.stored_result import StoredResult

_GUESSED_AGAIN = ("scale", "direction")
# Warnings that the stored reviews raise by themselves, for as long as the cause is there.
_FOUND_AGAIN = ("conflicted_review", "self_rating", "lookalike_names")
_READ_EARLIER = "read_earlier"


def stored_reading(
    stored: StoredResult, settings: Settings, changed: set[str], earlier: Earlier
) -> Reading:
    """`changed` has the options that were given anew. Scores typed into the sheet count."""
    record = stored.record
    table, is_edited = _reviews_sheet(stored)
    raw, findings = extract_all([table, _dropped(record)])
    weights = (
        _weights(record.panel.weights, settings) if "criteria" in changed else record.panel.weights
    )
    area = REVIEWS if is_edited else f"the copy in {stored.path.name}"
    raw = replace(raw, context=Context((area,), noun=record.panel.noun), weights=weights)
    raw = _with_scale(
        _with_panel(raw, record), record, settings.scale if "scale" in changed else None
    )
    guesses = (Assumption(**own) for own in record.assumed)
    findings += [
        each for each in guesses if each.option not in changed and each.what not in _GUESSED_AGAIN
    ]
    found = with_listed_conflicts(Found([table], raw, findings), settings, earlier.conflicts)
    sources = [Source(**source) for source in record.sources]
    if is_edited:
        sources = [Source(label(stored.path.name), sha256(stored.content).hexdigest())]
    # The stored scores have had these applied. A mean may equal a placeholder that is gone.
    marks = settings.not_reviewed if "not_reviewed" in changed else ()
    reading = with_warnings(
        attempt(found, replace(settings, not_reviewed=marks, read_as=(), out_of=()), sources)
    )
    # A grid's order is the chair's.
    receipt = replace(reading.receipt, is_grid=record.is_grid, layouts=())
    if not settings.anonymous:
        receipt = replace(receipt, layouts=tuple(record.layouts))
        reading = replace(
            reading,
            listed_conflicts=tuple(found.raw.conflicts[len(raw.conflicts) :]),
            as_read=tuple(SheetAsRead(*each) for each in record.as_read),
            pointed=tuple(earlier.pointed),
        )
    return _with_earlier_warnings(replace(reading, receipt=receipt), record, changed)


def columns_read(record: Record) -> list[str]:
    """The headings of Reviews whose edits count. Under a rubric, the score follows the criteria."""
    is_derived = any(record.panel.weights.values())
    return [
        name for key, name in record.review_headings.items() if key != "score" or not is_derived
    ]


def _person(record: Record, name: str) -> Person:
    return Person(name, record.panel.reviewer_keys.get(name, ""))


def _with_panel(raw: RawReviews, record: Record) -> RawReviews:
    """Add all that the record holds of the submissions and the reviewers."""
    panel, sheet = record.panel, Sheet("", {})

    def description(role: str, values: Mapping[str, Cell], heading: str = "") -> Description:
        return Description(
            role, heading, [Fact(name, x, sheet, 1, 1) for name, x in values.items()]
        )

    by_option = set(map(folded, (record.options or {}).get("drop_submissions", ())))
    tracks = [Fact(name, track, sheet, 1, 1) for name, own in panel.tracks.items() for track in own]
    return replace(
        raw,
        people=[_person(record, name) for name in record.reviewers],
        submissions=[*record.standings, *raw.submissions],
        descriptions=[
            description("title", record.titles),
            Description("track", "", tracks),
            description("cost", panel.costs),
            *(description("detail", own, heading) for heading, own in panel.details.items()),
        ],
        withdrawn={
            name: why for name, why in panel.withdrawn.items() if folded(name) not in by_option
        },
        conflicts=[(_person(record, who), name) for who, name in panel.conflicts],
        assigned=panel.unscored,
        most_reviews=panel.most_reviews,
    )


def _weights(stored: Mapping[str, float], settings: Settings) -> dict[str, float]:
    """A criterion that is no longer asked for is still shown."""
    names = {folded(weighted(name).name): name for name in stored}
    weights = dict.fromkeys(stored, 0.0)
    for heading, weight in settings.criteria:
        asked = weighted(heading)
        if folded(asked.name) not in names:
            raise InputError(
                "The result holds no scores for {heading!r}. Give the file of reviews too{or_}.",
                code="unknown_criterion",
                heading=heading,
                or_=Message(", or {fix}", fix=Fix("criteria", choices=tuple(stored)))
                if stored
                else "",
            )
        weights[names[folded(asked.name)]] = (asked.weight or 1) if weight is None else weight
    return weights


def _reviews_sheet(stored: StoredResult) -> tuple[LocatedTable, bool]:
    """Give its layout, and whether a score there differs from what was written."""
    record, table = stored.record, _review_table(stored)
    column = {key: table.column(heading) or 0 for key, heading in record.review_headings.items()}
    places: dict[int, str] = {}  # in the input, of the scores that are as xlcal wrote them
    # Without its hidden rows: a filter that was left on is no reason to doubt a review.
    sheet = Sheet(REVIEWS, table.sheet.rows, struck=table.sheet.struck, copied_from=places)
    scores = {
        column["score"]: "",
        **{column[CRITERION + name]: name for name in record.panel.weights},
    }
    scored = [(number, row) for number, row in table.body() if row.keys() & scores.keys()]
    for number, row in scored:
        reviewer, submission = (
            label(row.get(column["reviewer"])),
            label(row.get(column["submission"])),
        )
        if _is_as_written(record, reviewer, submission, row.get(column["score"])):
            places[number] = label(row.get(column["place"])) or sheet.place(number, column["score"])
    written = sum(len(standing.scores) for standing in record.standings.values())
    names = column["reviewer"], column["submission"], column.get("confidence", 0)
    return _located(sheet, table.top, names, scores), len(places) < max(len(scored), written)


def _dropped(record: Record) -> LocatedTable:
    """Lay out as a sheet the reviews that do not count, which only the record holds."""
    dropped = [DroppedReview(*review) for review in record.dropped]
    headings = [
        "Reviewer",
        "Submission",
        "Confidence",
        "Score",
        *(f"{n}" for n in range(len(record.panel.weights))),
    ]
    rows = [(*each[:2], each.confidence, each.score, *each.criteria) for each in dropped]
    places = {number: review.place for number, review in enumerate(dropped, 2)}
    sheet = Sheet("", filled_rows([headings, *rows]), copied_from=places)
    return _located(sheet, 1, (1, 2, 3), dict(enumerate(["", *record.panel.weights], 4)))


def _located(
    sheet: Sheet, heading_row: int, names: tuple[int, int, int], scores: dict[int, str]
) -> LocatedTable:
    """`names` has the columns of the reviewer, the submission and any confidence."""
    reviewer, submission, confidence = (column_label(column, heading_row + 1) for column in names)
    headings = {label(sheet.rows[heading_row][column]): name for column, name in scores.items()}
    layout = Layout(
        tuple((heading_row + 1, column, OPEN_END, column) for column in scores),
        reviewer,
        submission,
        row_label(heading_row, min(scores), max(scores)) if len(scores) > 1 else (),
        beside={"confidence": confidence} if names[2] else {},
    )
    own = next(iter(headings))
    criteria = {"criterion": headings | {own: own}}
    return LocatedTable(sheet, layout, Context(), criteria, overall=own, has_every_label=True)


def _review_table(stored: StoredResult) -> HeadedTable:
    needed = [heading for key, heading in stored.record.review_headings.items() if key != "place"]
    sheet = stored.sheet(REVIEWS)
    table = sheet and table_under(sheet, needed[0])
    optional = ("Confidence",) if stored.is_first_release else ()  # it does not say if it had one
    if table and all(table.column(heading) for heading in needed if heading not in optional):
        return table
    raise InputError(
        "{name} no longer has its sheet {sheet}, with the headings {headings!r:20}. Put that "
        "back, or give the file of reviews as well.",
        code="no_stored_reviews",
        name=stored.path.name,
        sheet=REVIEWS,
        headings=needed,
    )


def _is_as_written(record: Record, reviewer: str, submission: str, score: Cell) -> bool:
    standing = record.standings.get(submission)
    written = standing.scores.get(reviewer) if standing else None
    return written is not None and isinstance(score, int | float) and math.isclose(score, written)


def _with_scale(raw: RawReviews, record: Record, given: Scale | None) -> RawReviews:
    """The scores are numbers on the stored scale. Another scale of words needs the words back."""
    if record.scale is None:
        return raw
    words = tuple((word, value) for word, value in record.scale["words"])
    word_for = {value: word for word, value in words if given and given.words}
    return replace(
        raw,
        cells=replace(raw.cells, score=mapped(lambda x: word_for.get(x, x), raw.cells.score)),
        stored_scale=Scale(record.scale["worst"], record.scale["best"], words),
        direction_stated=record.direction_stated,
    )


def _with_earlier_warnings(reading: Reading, record: Record, changed: set[str]) -> Reading:
    """A doubt about how the input was read stays a doubt, though the input is not read again."""
    raised_again = {*_FOUND_AGAIN, *(notice.code for notice in reading.notices)}
    earlier = []
    for code, text, fixes in record.warnings:
        if code in raised_again or not changed.isdisjoint(fixes):
            continue
        if code == _READ_EARLIER:
            earlier.append(warning("{text}", code=code, text=text))
        else:
            earlier.append(
                warning("When the input was read: {text}", code=_READ_EARLIER, text=text)
            )
    if earlier and "anonymous" in changed:  # as finished sentences, they cannot be masked
        earlier = [
            warning(
                "Reading the input raised {count:warning}. The named result has the words.",
                code=_READ_EARLIER,
                count=len(earlier),
            )
        ]
    return replace(reading, notices=(*reading.notices, *earlier))
