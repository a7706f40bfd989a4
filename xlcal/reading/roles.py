"""Finds a list's heading row, and settles which columns hold the reviews."""

import re
from dataclasses import dataclass
from itertools import islice

from xlcal.notices import InputError
from xlcal.reading.cells import Cell, Sheet
from xlcal.reading.columns import (
    Column,
    columns_of,
    first,
    headings_of,
    is_about_confidence,
    matching,
    named,
    score_candidates,
)
from xlcal.reading.headings import ID, PERSON, RATING, STATISTIC, SURENESS, means, plain
from xlcal.reading.layouts import BARE_NAME, PLAIN, Layout, layout_of
from xlcal.reading.scores import known_words
from xlcal.reading.values import label, number
from xlcal.scale import folded
from xlcal.settings import Settings

_SEARCHED_ROWS = 40
_BRACKETED = re.compile(r"(.*?) ?\[(.+)\]")  # Google Forms: `Question [Paper]`
_NUMBERED_REVIEWER = rf"{PERSON} ?#?(\d+)(?: name)?"  # `Reviewer 1`, beside `Score 1`


@dataclass(frozen=True)
class Listing:
    """A table with one review a row, or with several side by side in each row."""

    sheet: Sheet
    layout: Layout
    heading_row: int
    rows: list[int]
    columns: list[Column]


@dataclass(frozen=True)
class Roles:
    """The columns of one review. `submission` is text where a heading names the paper."""

    reviewer: Column
    reviewer_key: Column | None
    submission: Column | str
    score: Column
    confidence: Column | None


def find_listing(sheet: Sheet, settings: Settings) -> Listing | None:
    """None where the sheet has no list: it may still hold a grid."""
    numbers = list(islice(sheet.rows, _SEARCHED_ROWS))
    claims = {row: _claim(_headings(sheet, row), settings) for row in numbers}
    best = max(numbers, key=claims.__getitem__, default=None)
    if best is None or claims[best] < 2:
        return None
    headings = _headings(sheet, best)
    if best + 1 in sheet.rows and _continues_headings(sheet, best + 1, headings):
        best += 1
        headings |= sheet.rows[best]
    layout = layout_of(headings.values())
    rows = [row for row in sheet.rows if row > best]
    listing = Listing(sheet, layout, best, rows, columns_of(sheet, headings, rows, layout))
    return None if _is_grid(listing, settings) else listing


def _headings(sheet: Sheet, row: int) -> dict[int, Cell]:
    merged = {column: cell for (r, column), cell in sheet.merged.items() if r == row}
    return dict(sorted((merged | sheet.rows[row]).items()))


def _claim(headings: dict[int, Cell], settings: Settings) -> int:
    """How many of the three roles (reviewer, submission, score) a row has a heading for."""
    texts = [cell for cell in headings.values() if isinstance(cell, str) and len(cell) < 1000]
    layout = layout_of(texts)
    reviewer = (*layout.reviewer, *layout.reviewer_key, *layout.per_paper_reviewer)
    roles = (
        (settings.reviewer_column, (*reviewer, _NUMBERED_REVIEWER + "$")),
        (settings.submission_column, (*layout.submission, r".+\[.+\]")),
        (settings.score_column, (*layout.score, *layout.packed, rf"{RATING} ?#?\d+")),
    )
    return (len(texts) > 1) * sum(
        any(
            bool(wanted and folded(wanted) in folded(text)) or means("|".join(patterns), text)
            for text in texts
        )
        for wanted, patterns in roles
    )


def _continues_headings(sheet: Sheet, row: int, above: dict[int, Cell]) -> bool:
    """A second row of headings, as under a merged `Scores`: nothing of its own on the left."""
    cells = sheet.rows[row]
    roles = "|".join(PLAIN.score + PLAIN.confidence)
    return (
        min(cells) > min(above)
        and all(number(cell) is None for cell in cells.values())
        and any(means(roles, cell) for cell in cells.values())
    )


def _is_grid(listing: Listing, settings: Settings) -> bool:
    """`Paper, Name, Ann, Bob, Total` has a list's words, but its scores are under the names."""
    columns, layout = listing.columns, listing.layout
    if layout.system or settings.score_column or settings.reviewer_column or _side_by_side(columns):
        return False
    submission = first(columns, layout.submission)
    reviewer = first(columns, layout.reviewer + layout.reviewer_key + layout.per_paper_reviewer)
    words = known_words(settings.scale)
    has_score = first(columns, layout.score) is not None
    if submission and len(set(ids := list(filter(None, submission.labels)))) < 0.8 * len(ids):
        return False
    if reviewer and submission and not means(f"{BARE_NAME}|e-?mail.*", reviewer.heading):
        # `#` may only count the rows, and `Reviewers` may be merged over their names.
        return not has_score and (means(ID, submission.heading) or _holds_numbers(reviewer))
    roles = "|".join((*layout.score, STATISTIC))
    unexplained = sum(
        column not in (submission, reviewer)
        and column.holds_scores(words)
        and not (means(roles, column.heading) or is_about_confidence(column))
        for column in columns
    )
    return unexplained > has_score


def _holds_numbers(column: Column) -> bool:
    return any(number(cell) is not None for cell in column.sample())


def review_columns(listing: Listing, settings: Settings) -> list[Roles]:
    """One set of columns for each review in a row: usually just one."""
    layout = listing.layout
    ignored = "|".join(layout.ignored)
    columns = [column for column in listing.columns if not means(ignored, column.heading)]
    submission = _submission(listing, columns, settings)
    if isinstance(submission, Column) and not settings.score_column:
        pairs = _side_by_side(columns)
        if pairs:
            return [Roles(who, None, submission, score, sure) for who, score, sure in pairs]
    reviewer, key = _reviewer(listing, [c for c in columns if c is not submission], settings)
    others = [
        first(columns, role) for role in (layout.title, layout.track, layout.version, layout.time)
    ]
    free = [column for column in columns if column not in (submission, reviewer, key, *others)]
    if submission:
        return [Roles(reviewer, key, submission, *_score(listing, free, settings))]
    return [
        Roles(reviewer, key, paper, *_score(listing, questions, settings))
        for paper, questions in _by_paper(free).items()
    ]


def _submission(listing: Listing, columns: list[Column], settings: Settings) -> Column | None:
    if settings.submission_column:
        return named(listing.columns, settings.submission_column, "--submission-column")
    version = first(columns, listing.layout.version)
    words = known_words(settings.scale)
    # `Abstract` heads an id in one system and the text in another.
    short = [
        c
        for c in columns
        if c is not version and not (means("abstract", c.heading) and c.holds_prose(words))
    ]
    found = first(short, listing.layout.submission)
    if found or _by_paper(columns):
        return found
    raise InputError(
        "Cannot tell which column names the submission. Give --submission-column one of "
        f"{headings_of(listing.columns)}."
    )


def _reviewer(
    listing: Listing, columns: list[Column], settings: Settings
) -> tuple[Column, Column | None]:
    layout = listing.layout
    if settings.reviewer_column:
        return named(listing.columns, settings.reviewer_column, "--reviewer-column"), None
    filled = [column for column in columns if column.names_somebody()]
    key = first(filled, layout.reviewer_key)
    name = first(filled, layout.reviewer) or key or first(filled, layout.per_paper_reviewer)
    # A form may call everyone "anonymous", and a fresh template has no rows yet.
    unfilled = [column for column in columns if column.sample() or not listing.rows]
    name = name or first(unfilled, layout.reviewer + layout.reviewer_key)
    if name is None:
        raise InputError(
            "This file does not say who gave each score, so there are no individual reviewers to "
            f"calibrate. {layout.better_export} If a column does name the reviewer, give it to "
            "--reviewer-column."
        )
    return name, (None if key is name else key)


def _score(
    listing: Listing, columns: list[Column], settings: Settings
) -> tuple[Column, Column | None]:
    words = known_words(settings.scale)
    if settings.score_column:
        found = [named(columns, settings.score_column, "--score-column")]
    else:
        found = score_candidates(columns, listing.layout, words)
    if len(found) > 1:
        raise InputError(
            f"Several columns could be the score: {headings_of(found)}. Give the overall one to "
            "--score-column."
        )
    if not found:
        raise InputError(
            "No column holds individual scores. Give --score-column one of "
            f"{headings_of(columns or listing.columns)}. If the file has only averages: "
            f"{listing.layout.better_export}"
        )
    if settings.confidence_column:
        if folded(settings.confidence_column) == "none":
            return found[0], None
        return found[0], named(columns, settings.confidence_column, "--confidence-column")
    about = [c for c in columns if c is not found[0] and is_about_confidence(c) and c.sample()]
    return found[0], first(
        [c for c in about if not c.holds_prose(words)], listing.layout.confidence
    )


def _by_paper(columns: list[Column]) -> dict[str, list[Column]]:
    papers: dict[str, list[Column]] = {}
    for column in columns:
        if match := _BRACKETED.fullmatch(column.heading):
            question = Column(match[1], column.number, column.cells)
            papers.setdefault(label(match[2]), []).append(question)
    return papers


def _side_by_side(columns: list[Column]) -> list[tuple[Column, Column, Column | None]]:
    """`Reviewer 1, Score 1, Reviewer 2, Score 2`, or the same headings without numbers."""
    who = matching(columns, rf"{_NUMBERED_REVIEWER}|{PERSON}")
    scores = matching(columns, rf"(?:overall )?{RATING} ?#?\d*|{PERSON} ?#?\d+ {RATING}")
    sure = [column for column in columns if re.search(SURENESS, plain(column.heading))]
    if len(who) < 2 or len(who) != len(scores):
        return []
    confidences: list[Column | None] = [*sure] if len(sure) == len(who) else [None] * len(who)
    return list(zip(who, scores, confidences, strict=True))
