"""The sheets behind Decisions: the agenda, the figures, the reviews and the history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

from xlcal.reading.receipt import Pair, Review
from xlcal.report.history import Run
from xlcal.report.styles import CUT_COLOUR, DECISION_FILLS, RULE, WARNING_FILL, Styles
from xlcal.report.summary import qp_line
from xlcal.report.tables import (
    Column,
    Table,
    agenda_table,
    methods_table,
    reviewer_table,
    text_column,
)
from xlcal.report.workbook.entries import SUBMISSION, unused_heading
from xlcal.report.workbook.page import Accents, Look, Page, narrowed, plain_look, roomy_look
from xlcal.results import CutLine, Result

AGENDA, HISTORY, RANKING, REVIEWS = "Agenda", "History", "Ranking", "Reviews"
CRITERION = "criterion:"  # with its name, the key of its column in Reviews
COMMENTS = {"for_authors": "Comment for the authors", "private": "Private comment"}  # by key

_SOLID, _DASHED = 2, 8  # XlsxWriter's medium borders
_LONGEST_PROMPT = 255
_ABOUT_RANKS = "= marks a tie. A red line is the cut, and two dashed ones enclose a tie across it."
_ABOUT_RANGES = "The truth lies within about nine in ten of these ranges, by the combined model."
_TIED: Look = {"num_format": '0"="'}


def add_agenda(styles: Styles, result: Result) -> Page:
    table = agenda_table(result)
    return _roomy_page(styles, AGENDA, Table(narrowed(table.columns), table.records), frozen=2)


def add_history(styles: Styles, history: Sequence[Run]) -> Page:
    """The latest run comes first."""
    rows = [(_when(run.time), event) for run in reversed(history) for event in run.events]
    columns = [
        Column("when", "When", 26, None, itemgetter(0)),
        Column("kind", "What", 17, None, lambda row: row[1].kind),
        text_column("id", SUBMISSION, lambda row: row[1].submission or None, rows, 24),
        Column("text", "Details", 84, None, lambda row: row[1].text),
        Column("sha256", "SHA-256", 35, None, lambda row: row[1].sha256 or None),
    ]
    start: Look = {"bold": True, "bg_color": RULE}
    starts = {number: start for number, (_, event) in enumerate(rows) if event.kind == "Run"}
    accents = dict.fromkeys(range(len(columns)), starts)
    return _roomy_page(styles, HISTORY, Table(columns, rows), 0, accents)


def _when(time: str) -> str:
    return f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M:%S %z}" if time else "earlier"


def _roomy_page(
    styles: Styles, name: str, table: Table, frozen: int, accents: Accents | None = None
) -> Page:
    page = Page(styles, name)
    page.add_table(table, frozen, [roomy_look(column) for column in table.columns], accents)
    page.zoom_to_show(len(table.columns))
    return page


def add_ranking(styles: Styles, result: Result) -> Page:
    page, table = Page(styles, RANKING), methods_table(result)
    page.add_table(table, frozen=2, accents=_ranking_accents(result, table))
    page.zoom_to_show(len(table.columns))
    # Each shows when its heading is selected.
    for key, text in (("rank", _ABOUT_RANKS), ("low", _ABOUT_RANGES), ("qp", qp_line(result).text)):
        prompt = {"validate": "any", "input_message": text[:_LONGEST_PROMPT]}
        page.sheet.data_validation(0, table.position(key), 0, table.position(key), prompt)
    return page


def tie_marks(table: Table) -> Accents:
    """An = after each rank that is shared."""
    marks: Accents = {}
    for number, column in enumerate(table.columns):
        if column.key in ("rank", "mean_rank", "track_rank"):
            in_track = column.key == "track_rank"
            ranks = [(column.value(s), s.track if in_track else None) for s in table.records]
            sharing = Counter(ranks)
            marks[number] = {
                index: _TIED
                for index, (rank, track) in enumerate(ranks)
                if rank and sharing[rank, track] > 1
            }
    return marks


def _ranking_accents(result: Result, table: Table) -> Accents:
    """Ties, the colour of each decision, and the cut lines."""
    accents: Accents = defaultdict(dict, tie_marks(table))
    if any(submission.outcome for submission in table.records):
        accents[table.position("outcome")] = {
            index: {"bg_color": DECISION_FILLS[submission.decision]}
            for index, submission in enumerate(table.records)
            if submission.decision
        }
    index_of = {submission.id: index for index, submission in enumerate(table.records)}
    drawn_in: dict[str, CutLine] = {
        name: cut for cut in reversed(result.cuts) for name in cut.members
    }
    for cut in result.cuts:
        # One that is in two tracks stands among the rows of only the first.
        for name, border in _cut_lines(cut, [n for n in cut.members if drawn_in[n] is cut]):
            for column in range(len(table.columns)):
                own = accents[column]
                own[index_of[name]] = own.get(index_of[name], {}) | border
    return accents


def _cut_lines(cut: CutLine, shown: Sequence[str]) -> list[tuple[str, Look]]:
    """Each line, with the id of the row that it borders."""
    tie, upper = set(cut.tied), set(cut.members[: cut.line])
    if tied := [name for name in shown if name in tie]:
        return [
            (tied[0], {"top": _DASHED, "top_color": CUT_COLOUR}),
            (tied[-1], {"bottom": _DASHED, "bottom_color": CUT_COLOUR}),
        ]
    above = [name for name in shown if name in upper]
    if not above or cut.line == len(cut.members):
        return []
    return [(above[-1], {"bottom": _SOLID, "bottom_color": CUT_COLOUR})]


def add_reviewers(styles: Styles, result: Result) -> Page:
    page, table = Page(styles, "Reviewers"), reviewer_table(result)
    page.add_table(table, frozen=1)
    return page


def add_reviews(styles: Styles, result: Result) -> Page:
    """A review that the chair deleted keeps its row, with no score, so that it can be put back."""
    reading = result.reading
    reviews, originals = reading.all_reviews, reading.originals
    kept = {review.pair for review in reviews} if originals else set()
    rows = list(reviews[: len(reading.reviews.score)])
    rows += [
        _emptied(original) for pair, original in originals.items() if original and pair not in kept
    ]
    columns = [
        text_column("reviewer", "Reviewer", attrgetter("reviewer"), rows, 36),
        text_column("submission", SUBMISSION, attrgetter("submission"), rows, 30),
        Column("score", "Score", 10, "General", attrgetter("score")),
    ]
    notes = [text_column("place", "Read from", attrgetter("place"), rows, 60)]
    for number, (key, heading) in enumerate(COMMENTS.items()):
        if texts := {
            pair: own[number] for pair, own in reading.panel.comments.items() if own[number]
        }:
            notes.insert(-1, Column(key, heading, 60, None, partial(_text_of, texts)))
    if originals:
        scores = {pair: original.score for pair, original in originals.items() if original}
        heading = "Original score"
        columns.append(Column("original", heading, 12, "General", lambda r: scores.get(r.pair)))
    if result.counted_as:
        counted, share = (dict(zip(rows, x.tolist(), strict=False)) for x in result.counted_as)
        columns += [
            Column("counted", "Counted as", 11, "0.00", counted.get),
            Column("share", "Share of its score", 11, "0%", share.get),
        ]
    if reading.reviews.confidence is not None:
        columns.append(Column("confidence", "Confidence", 14, "General", attrgetter("confidence")))
    for number, criterion in enumerate(reading.panel.criteria):
        heading = unused_heading(criterion.name, [column.heading for column in columns + notes])
        columns.append(Column(CRITERION + criterion.name, heading, 14, "General", _of(number)))
    page, table = Page(styles, REVIEWS), Table(columns + notes, rows)
    typed: dict[int, Look] = {
        n: {"bg_color": WARNING_FILL} for n, row in enumerate(rows) if row[:2] in originals
    }
    looks = [plain_look(each) | {"text_wrap": each.key in COMMENTS} for each in table.columns]
    page.add_table(
        table, frozen=0, looks=looks, accents=dict.fromkeys(range(len(table.columns)), typed)
    )
    return page


def _emptied(review: Review) -> Review:
    nothing: Any = None
    place = f"Deleted by the chair; was in {review.place}"
    return Review(*review.pair, nothing, None, (None,) * len(review.criteria), place)


def _text_of(texts: Mapping[Pair, str], review: Review) -> str | None:
    return texts.get(review.pair)


def _of(criterion: int) -> Callable[[Review], float | None]:
    return lambda review: review.criteria[criterion]
