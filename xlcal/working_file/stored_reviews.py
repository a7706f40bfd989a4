"""The reviews that a result stores, read in place of its input."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from xlcal.messages import Fix, Message
from xlcal.notices import InputError, Notice, warning
from xlcal.reading.attempt import attempt
from xlcal.reading.books.lookups import with_listed_conflicts
from xlcal.reading.extract import extract_all
from xlcal.reading.layout import Layout, column_label, row_label
from xlcal.reading.questions import Attempt
from xlcal.reading.raw import Context, Description, Fact, Found, LocatedTable, Person, RawReviews
from xlcal.reading.vocabulary.weights import weighted
from xlcal.report.ledger import Facts, HowRead, Ledger
from xlcal.scale import Scale, folded
from xlcal.settings import Settings
from xlcal.sheets.cells import OPEN_END, Cell, Sheet, filled_rows
from xlcal.sheets.values import label

_GUESSED_AGAIN = ("scale", "direction")
# Warnings that the stored reviews raise by themselves, for as long as the cause is there.
_FOUND_AGAIN = ("conflicted_review", "self_rating", "lookalike_names")
_READ_EARLIER = "read_earlier"


def attempt_on(ledger: Ledger, settings: Settings, changed: Collection[str], area: str) -> Attempt:
    """Read the ledger's reviews as those of a file are read.

    `changed` has the options that are given anew. The stored scores have had the others.
    """
    facts, how_read = ledger.facts, ledger.how_read
    table = _laid_out(ledger)
    raw, findings = extract_all([table])
    raw = replace(
        _with_facts(raw, facts),
        context=Context((area,), noun=facts.noun),
        weights=_weights(facts.weights, settings) if "criteria" in changed else facts.weights,
        stored_scale=_stored_scale(ledger, settings, changed),
        direction_stated=how_read.direction_stated,
    )
    findings += [
        each
        for each in how_read.assumed
        if each.option not in changed and each.what not in _GUESSED_AGAIN
    ]
    found = with_listed_conflicts(Found([table], raw, findings), settings, listed_conflicts(ledger))
    once = {name: () for name in ("not_reviewed", "read_as", "out_of") if name not in changed}
    tried = attempt(
        found, settings.with_options(once), [*how_read.sources, *how_read.further_sources]
    )
    if tried.reading is None:
        return replace(tried, settings=settings)
    receipt = replace(
        tried.reading.receipt,
        is_grid=how_read.is_grid,  # a grid's order is the chair's
        direction_stated=how_read.direction_stated,
        layouts=tuple(how_read.layouts),
    )
    notices = tried.reading.notices
    reading = replace(
        tried.reading,
        receipt=receipt,
        notices=(*notices, *_earlier_warnings(how_read, notices, changed)),
        listed_conflicts=tuple(found.raw.conflicts[len(raw.conflicts) :]),
        as_read=tuple(how_read.as_read),
        pointed=tuple(how_read.pointed),
        originals=dict(ledger.corrections),
        added=frozenset(ledger.added),
        further_sources=tuple(how_read.further_sources),
    )
    return Attempt(reading, settings, tried.doubts)


def listed_conflicts(ledger: Ledger) -> list[tuple[Person, str]]:
    return [(Person(*who), submission) for who, submission in ledger.how_read.listed_conflicts]


def located(
    sheet: Sheet,
    heading_row: int,
    names: tuple[int, int, int],
    scores: dict[int, str],
    ids: Mapping[str, str],
) -> LocatedTable:
    """Give the layout of a list of reviews that xlcal wrote.

    `names` has the columns of the reviewer, the submission and any confidence.

    `scores` has each criterion by its column, after "" for the review's own score.
    """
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
    labels = {"criterion": headings | {own: own}, "submission": ids}
    return LocatedTable(sheet, layout, Context(), labels, overall=own, has_every_label=True)


def _laid_out(ledger: Ledger) -> LocatedTable:
    reviews, criteria = [*ledger.reviews, *ledger.dropped], ledger.facts.weights
    headings = ["Reviewer", "Submission", "Confidence", "Score", *map(str, range(len(criteria)))]
    rows = ((*each.pair, each.confidence, each.score, *each.criteria) for each in reviews)
    places = {number: review.place for number, review in enumerate(reviews, 2)}
    sheet = Sheet("", filled_rows([headings, *rows]), copied_from=places)
    has_confidence = any(review.confidence is not None for review in reviews)
    return located(sheet, 1, (1, 2, 3 * has_confidence), dict(enumerate(["", *criteria], 4)), {})


def _with_facts(raw: RawReviews, facts: Facts) -> RawReviews:
    sheet = Sheet("", {})

    def person(name: str) -> Person:
        return Person(name, facts.reviewer_keys.get(name, ""))

    def description(role: str, values: Mapping[str, Cell], heading: str = "") -> Description:
        return Description(role, heading, [Fact(n, x, sheet, 1, 1) for n, x in values.items()])

    tracks = [Fact(name, track, sheet, 1, 1) for name, own in facts.tracks.items() for track in own]
    return replace(
        raw,
        people=list(map(person, facts.reviewers)),
        submissions=[*facts.submissions, *raw.submissions],
        descriptions=[
            description("title", facts.titles),
            Description("track", "", tracks),
            description("cost", facts.costs),
            *(description("detail", own, heading) for heading, own in facts.details.items()),
        ],
        withdrawn=facts.withdrawn,
        decisions=facts.decisions,
        conflicts=[(person(who), name) for who, name in facts.conflicts],
        assigned=facts.unscored,
        most_reviews=facts.most_reviews,
        comments=dict(facts.comments),
    )


def _weights(stored: Mapping[str, float], settings: Settings) -> dict[str, float]:
    """Weigh the stored criteria anew. One that is no longer asked for is still shown."""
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


def _stored_scale(ledger: Ledger, settings: Settings, changed: Collection[str]) -> Scale | None:
    """Give the stored scale, widened for further scores if it was only guessed."""
    scale = ledger.scale
    if scale is None or scale.words or settings.scale:
        return scale
    lowest = min(scale.lowest, *(review.score for review in ledger.reviews))
    is_forgotten = "scale" in changed and not ledger.how_read.direction_stated
    if scale.span < 0 and not is_forgotten:
        return Scale(scale.highest, lowest)
    return Scale(lowest, scale.highest)


def _earlier_warnings(
    how_read: HowRead, raised: Collection[Notice], changed: Collection[str]
) -> list[Notice]:
    """Repeat the warnings about how the input was read, though it is not read again."""
    raised_again = {*_FOUND_AGAIN, *(notice.code for notice in raised)}
    return [
        warning(
            "{text}" if code == _READ_EARLIER else "When the input was read: {text}",
            code=_READ_EARLIER,
            text=text,
        )
        for code, text, fixes in how_read.warnings
        if code not in raised_again and set(changed).isdisjoint(fixes)
    ]
