"""Formulas on the same range share one fit, so that an edit costs one fit and not one a formula."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, TypeVar

from xlcal.messages import Message
from xlcal.methods.combined.fit import CombinedFit
from xlcal.notices import InputError
from xlcal.pipeline import Fits, analyse
from xlcal.reading.from_range import read_range, read_scores
from xlcal.reading.receipt import Reading
from xlcal.results import Result
from xlcal.reviews import Reviews
from xlcal.settings import Settings
from xlcal.udfs.arguments import Rows, rows_of
from xlcal.udfs.boundary import REFUSAL
from xlcal.udfs.headings import refuse_headings

KEPT = 16

T = TypeVar("T")
Reader = Callable[[Rows, Settings], Reading]


def fits_of(scores: Rows, settings: Settings) -> Fits:
    try:
        return _shared(_read(read_scores, scores, settings).reviews)
    except InputError:
        refuse_headings(rows_of(scores), settings)
        raise


def result_of(reviews: Rows, settings: Settings) -> Result:
    reading = _read(read_range, reviews, settings)
    return analyse(reading, settings, _shared(reading.reviews))


@dataclass(frozen=True)
class _Keyed(Generic[T]):
    """Lets a cache look a value up by what it says."""

    content: Hashable
    value: T = field(compare=False)


def _read(reader: Reader, given: Rows, settings: Settings) -> Reading:
    # Without trailing blanks, so that a whole column costs the cache no more than its scores.
    rows = rows_of(given)
    while rows and all(cell is None for cell in rows[-1]):
        rows.pop()
    for cell in (cell for row in rows for cell in row[:1]):
        if isinstance(cell, str) and cell.startswith(REFUSAL):  # of a REVIEW_LIST within
            raise InputError(
                "{said}", code="inner_refusal", said=Message(cell.removeprefix(REFUSAL))
            )
    # Their text tells TRUE from 1, and only these two settings bear on reading.
    key = _Keyed(repr(rows), rows)
    return _reading(reader, key, Settings(settings.scale, reviewers_in=settings.reviewers_in))


@lru_cache(maxsize=KEPT)
def _reading(reader: Reader, rows: _Keyed[Rows], settings: Settings) -> Reading:
    return reader(rows.value, settings)


class _SharedFits(Fits):
    def combined(self, piles: str = "auto") -> CombinedFit:
        """The slowest fit, and names play no part: a grid shares it with and without headings."""
        return _fits(_Keyed(_numbers(self.reviews), self.reviews), Fits).combined(piles)


def _shared(reviews: Reviews) -> Fits:
    content = (*_numbers(reviews), reviews.reviewers, reviews.submissions)
    return _fits(_Keyed(content, reviews), _SharedFits)


def _numbers(reviews: Reviews) -> tuple[object, ...]:
    arrays = (reviews.reviewer, reviews.submission, reviews.score, reviews.confidence)
    return (
        *(None if array is None else array.tobytes() for array in arrays),
        len(reviews.reviewers),
        len(reviews.submissions),
        reviews.scale,
    )


@lru_cache(maxsize=KEPT)
def _fits(keyed: _Keyed[Reviews], kind: type[Fits]) -> Fits:
    return kind(keyed.value)
