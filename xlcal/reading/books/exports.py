"""What a pretalx export leaves unsaid, depending on which of its columns were ticked."""

import re
from collections.abc import Iterator

import numpy as np

from xlcal.messages import Message
from xlcal.notices import note, warning
from xlcal.reading.findings import Doubt, Finding, Offer
from xlcal.reading.raw import LocatedTable, RawReviews, mapped
from xlcal.reading.vocabulary.headings import matches
from xlcal.reading.vocabulary.systems import PRETALX, SCORE_IN_CATEGORY
from xlcal.reading.vocabulary.weights import criteria_option
from xlcal.settings import Settings
from xlcal.sheets.values import number

_CODE = re.compile("[A-HJ-NP-Z3789]{6}")  # a proposal's id
_ROUNDING = 0.02  # pretalx keeps a total to two decimals


def gaps_in_export(raw: RawReviews, table: LocatedTable, settings: Settings) -> Iterator[Finding]:
    # A chair's own table may have the headings Proposal ID and Reviewer name too.
    ticked = [text for text in table.headings.values() if matches(SCORE_IN_CATEGORY, text)]
    if raw.context.system is not PRETALX or not (
        ticked or all(map(_CODE.fullmatch, raw.submissions))
    ):
        return
    if not (settings.score_column or settings.criteria):
        yield from _overwritten_total(raw, table.overall, ticked)
    if not ("reviewer_key" in table.layout.beside or settings.reviewer_column or settings.repeats):
        yield from _namesakes(raw)
    if not any(each.role in ("decision", "status") for each in raw.descriptions):
        yield note(
            "pretalx's reviews do not say which proposals are withdrawn or decided, so all of them "
            "compete. Export the sessions with Proposal state ticked, and give both files.",
            code="states_unknown",
        )


def _overwritten_total(raw: RawReviews, total: str | None, ticked: list[str]) -> Iterator[Doubt]:
    """pretalx heads each category by its name, and its first category is named like the total."""
    others = [name for name in dict.fromkeys(raw.cells.criterion) if name]
    if not (total and others):
        return
    is_category = any(text[:-1].endswith((f"“{total}", f"‚{total}")) for text in ticked)
    if is_category or not (ticked or _is_weighted_sum(raw)):
        question = warning(
            "{total!r} seems to hold one category of that name, which pretalx writes over its own "
            "total. To rank by that total, rename the category in pretalx and export again.",
            code="total_overwritten",
            total=total,
        )
        mean = Message("the score is the mean of {names!r:12}", names=[total, *others])
        offers = [
            Offer(mean, {"criteria": criteria_option([total, *others])}),
            Offer(Message("{total!r} alone is the score", total=total), {"score_column": total}),
        ]
        yield Doubt(question, offers)


def _is_weighted_sum(raw: RawReviews) -> bool:
    """Whether some weights turn the categories into each review's score. A blank adds nothing."""
    cells = raw.cells
    reviews = list(zip(cells.sheet.tolist(), cells.row.tolist(), strict=True))
    row_of = {review: n for n, review in enumerate(dict.fromkeys(reviews))}
    rows = [row_of[review] for review in reviews]
    names, columns = np.unique(cells.criterion.astype(str), return_inverse=True)
    figures = np.zeros((len(row_of), len(names) + 1))  # the score, the categories, confidence
    figures[rows, columns] = np.nan_to_num(mapped(number, cells.score).astype(float))
    figures[rows, -1] = np.nan_to_num(mapped(number, cells.confidence).astype(float))
    totals, parts = figures[:, 0], figures[:, 1:]
    weights = np.linalg.lstsq(parts, totals, rcond=None)[0]
    return bool(abs(parts @ weights - totals).max() < _ROUNDING)


def _namesakes(raw: RawReviews) -> Iterator[Doubt]:
    """An account reviews a proposal once, so a name that stands twice beside one is two people."""
    cells, first_rows = raw.cells, dict[object, int]()
    reviews = zip(cells.sheet, cells.reviewer_name, cells.submission_name, strict=True)
    for index, review in enumerate(reviews):
        first = first_rows.setdefault(review, index)
        if cells.row[first] != cells.row[index]:
            question = warning(
                "Two reviewers are called {name}: both have {submission}, in {first} and {place}. "
                "Export the reviews again with Reviewer email ticked, which tells them apart.",
                code="namesakes",
                name=cells.reviewer_name[index],
                submission=cells.submission_name[index],
                first=cells.row_place(first),
                place=cells.row_place(index),
            )
            as_one = Offer(Message("they may count as one reviewer"), {"repeats": "mean"})
            yield Doubt(question, [as_one], must_stop=True)
            return
