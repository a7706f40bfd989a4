"""Formulas on the same range share one fit, so that an edit costs one fit and not one a formula."""

from dataclasses import dataclass, field
from functools import lru_cache

from xlcal.pipeline import Fits, Result, analyse
from xlcal.reading.ranges import read_range, read_scores
from xlcal.reviews import Reviews
from xlcal.settings import Settings
from xlcal.udfs.arguments import Rows, rows_of

KEPT = 8


@dataclass(frozen=True)
class _Keyed:
    """Reviews that compare by what they say, however their range was padded."""

    content: tuple[object, ...]
    reviews: Reviews = field(compare=False)


def fits_of(scores: Rows, settings: Settings) -> Fits:
    return _shared(read_scores(rows_of(scores), settings).reviews)


def result_of(reviews: Rows, settings: Settings) -> Result:
    reading = read_range(rows_of(reviews), settings)
    return analyse(reading, settings, _shared(reading.reviews))


def _shared(reviews: Reviews) -> Fits:
    arrays = (reviews.reviewer, reviews.submission, reviews.score, reviews.confidence)
    content = (
        *(None if array is None else array.tobytes() for array in arrays),
        *(tuple(texts.items()) for texts in (reviews.titles, reviews.tracks)),
        reviews.reviewers,
        reviews.submissions,
        reviews.scale,
    )
    return _fits(_Keyed(content, reviews))


@lru_cache(maxsize=KEPT)
def _fits(keyed: _Keyed) -> Fits:
    return Fits(keyed.reviews)
