"""The scores that a chair has typed into the sheet Reviews, changed there or deleted from it."""

import math
from collections import Counter
from dataclasses import replace

from xlcal.notices import InputError
from xlcal.reading.attempt import attempt
from xlcal.reading.extract import extract_all
from xlcal.reading.questions import with_warnings
from xlcal.reading.raw import Context, Found, Person
from xlcal.reading.receipt import Pair, Review, all_reviews
from xlcal.report.ledger import Correction, Ledger
from xlcal.report.workbook.table_sheets import COMMENTS, CRITERION, REVIEWS
from xlcal.scale import Scale, folded
from xlcal.settings import Settings
from xlcal.sheets.cells import Cell, Sheet
from xlcal.sheets.headed_table import HeadedTable, table_under, unescaped
from xlcal.sheets.values import label, number
from xlcal.working_file.ledger import amended, are_close, is_identical, put
from xlcal.working_file.stored_result import StoredResult
from xlcal.working_file.stored_reviews import located
from xlcal.working_file.typed.entries import KnownIds


def with_typed_reviews(stored: StoredResult, scale: Scale | None) -> Ledger:
    """Give the ledger with the sheet's edits. `scale` is any that is declared for this run."""
    ledger = stored.record.ledger
    if stored.is_current and (stored.is_untouched or not stored.sheet(REVIEWS)):
        return ledger
    sheet = _ReviewsSheet(stored)
    if stored.is_current and sheet.is_as_written():
        return ledger
    found = sheet.read(scale)
    if not stored.is_current:
        ledger = _with_details(ledger, found, stored.path.name)
    shown = {review.pair: review for review in ledger.reviews}
    in_files = ledger.as_in_files()
    reviews, originals = ledger.by_pair(), dict(ledger.corrections)
    for pair in {**shown, **found}:
        typed, original = found.get(pair), in_files.get(pair)
        if is_identical(typed, shown.get(pair), ledger):
            continue
        if is_identical(typed, original, ledger):
            originals.pop(pair, None)
            put(reviews, pair, original)
        else:
            originals[pair] = original
            put(
                reviews,
                pair,
                typed and typed._replace(place=f"the chair's entry for {pair[0]} and {pair[1]}"),
            )
    return amended(ledger, reviews, originals, set(ledger.added))


def _with_details(ledger: Ledger, found: dict[Pair, Review], name: str) -> Ledger:
    """Complete an earlier format's record, which has only the scores, from the sheet."""

    def completed(review: Review) -> Review:
        row = found.get(review.pair)
        if row and math.isclose(row.score, review.score):
            return row
        return review._replace(place=row.place) if row else review

    reviews = list(map(completed, ledger.reviews))
    # That release took in what the chair had typed, and kept no original.
    is_from_itself = any(each.name == name for each in ledger.how_read.sources)
    typed = [
        each.pair for each in reviews if is_from_itself and each.place.startswith(f"{REVIEWS}!")
    ]
    return replace(ledger, reviews=reviews, corrections=[Correction(pair, None) for pair in typed])


class _ReviewsSheet:
    def __init__(self, stored: StoredResult) -> None:
        record = stored.record
        self._ledger, self._table = record.ledger, _review_table(stored)
        self._column = {k: self._table.column(h) or 0 for k, h in record.review_headings.items()}
        self._criteria = {self._column[CRITERION + n]: n for n in self._ledger.facts.weights}
        self._scores = {self._column["score"]: "", **self._criteria}
        self._ids = KnownIds(self._ledger.facts.submissions, self._ledger.facts.titles)
        self._pairs = {  # by row, of those with a score
            number: (
                label(unescaped(self._cell(number, "reviewer"))),
                self._ids.meant_by(self._cell(number, "submission")),
            )
            for number, row in self._table.body()
            if row.keys() & self._scores.keys()
        }

    def is_as_written(self) -> bool:
        written = {review.pair: review for review in self._ledger.reviews}
        if self._table.sheet.struck or sorted(self._pairs.values()) != sorted(written):
            return False
        columns = (self._column["score"], self._column.get("confidence", 0), *self._criteria)
        for row, pair in self._pairs.items():
            review, cells = written[pair], map(self._table.sheet.rows[row].get, columns)
            if not all(map(_holds, cells, (review.score, review.confidence, *review.criteria))):
                return False
        return True

    def read(self, scale: Scale | None) -> dict[Pair, Review]:
        """Read it as any list is read. Each review has the place that its row says it came from."""
        self._check_one_row_each()
        ledger, table, column = self._ledger, self._table, self._column
        # Without its hidden rows: a filter that was left on is no reason to doubt a review.
        sheet = Sheet(REVIEWS, table.sheet.rows, struck=table.sheet.struck)
        names = column["reviewer"], column["submission"], column.get("confidence", 0)
        ids = {label(self._cell(row, "submission")): pair[1] for row, pair in self._pairs.items()}
        whole = located(sheet, table.top, names, self._scores, ids)
        raw, findings = extract_all([whole])
        raw = replace(
            raw,
            context=Context((REVIEWS,)),
            people=list(map(Person, ledger.facts.reviewers)),
            submissions=[*ledger.facts.submissions, *raw.submissions],
            weights=ledger.facts.weights,
            stored_scale=ledger.scale,
        )
        settings = Settings(scale=None if scale and scale.words else scale)
        reading = with_warnings(attempt(Found([whole], raw, findings), settings))
        rows = {(folded(who), what): row for row, (who, what) in self._pairs.items()}
        found = {}
        for review in all_reviews(reading):
            row = rows.get((folded(review.reviewer), review.submission))
            found[review.pair] = review._replace(place=label(row and self._cell(row, "place")))
        self._check_no_total_is_typed(found)
        return found

    def _cell(self, row: int, key: str) -> Cell:
        return self._table.sheet.rows[row].get(self._column.get(key, 0))

    def _check_one_row_each(self) -> None:
        struck = {row for row, _ in self._table.sheet.struck}
        keys = {n: (folded(a), b) for n, (a, b) in self._pairs.items() if a and n not in struck}
        for key, count in Counter(keys.values()).most_common(1):
            if count > 1:
                rows = [row for row in keys if keys[row] == key]
                raise InputError(
                    "Rows {rows} of {sheet} each hold {name}'s score of {submission}. Keep one.",
                    code="repeated_review",
                    rows=list(map(str, rows)),
                    sheet=REVIEWS,
                    name=self._pairs[rows[0]][0],
                    submission=key[1],
                )

    def _check_no_total_is_typed(self, found: dict[Pair, Review]) -> None:
        """Refuse a score that is typed where it follows from the criteria, and would be lost."""
        if not any(self._ledger.facts.weights.values()):
            return
        written = {review.pair: review for review in self._ledger.reviews}
        for row, pair in self._pairs.items():
            cell, scores = self._cell(row, "score"), (written.get(pair), found.get(pair))
            if cell is not None and not any(each and _holds(cell, each.score) for each in scores):
                raise self._table.sheet.refusal(
                    row,
                    self._column["score"],
                    "holds {cell}, but the score follows from {criteria!r:20}. Clear that cell, "
                    "and type under those headings.",
                    code="typed_total",
                    cell=label(cell),
                    criteria=[
                        name for name, weight in self._ledger.facts.weights.items() if weight
                    ],
                )


def _holds(cell: Cell, value: float | None) -> bool:
    return cell is None if value is None else are_close(number(cell), value)


def _review_table(stored: StoredResult) -> HeadedTable:
    optional = (
        "place",
        "original",
        "counted",
        "share",
        *COMMENTS,
        *["confidence"] * stored.is_first_release,
    )
    needed = [text for key, text in stored.record.review_headings.items() if key not in optional]
    sheet = stored.sheet(REVIEWS)
    table = sheet and table_under(sheet, needed[0])
    if table and all(map(table.column, needed)):
        return table
    raise InputError(
        "{name} no longer has its sheet {sheet}, with the headings {headings!r:20}. Put that back.",
        code="no_stored_reviews",
        name=stored.path.name,
        sheet=REVIEWS,
        headings=needed,
    )
