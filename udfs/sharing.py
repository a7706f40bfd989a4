"""Formulas on the same range share one fit, so that an edit costs one fit and not one a formula."""

from dataclasses import dataclass, field
from functools import lru_cache

from xlcal.methods.combined import CombinedFit
from xlcal.pipeline import Fits, analyse
from xlcal.reading.ranges import read_range, read_scores
from xlcal.results import Result
from xlcal.reviews import Reviews
from xlcal.settings import Settings
from xlcal.udfs.arguments import Rows, rows_of

KEPT = 16


def fits_of(scores: Rows, settings: Settings) -> Fits:
    return _shared(read_scores(rows_of(scores), settings).reviews)


def result_of(reviews: Rows, settings: Settings) -> Result:
    reading = read_range(rows_of(reviews), settings)
    return analyse(reading, settings, _shared(reading.reviews))


@dataclass(frozen=True)
class _Keyed:
    """Reviews that compare by what they say, however their range was padded."""

    content: tuple[object, ...]
    reviews: Reviews = field(compare=False)


class _SharedFits(Fits):
    def combined(self) -> CombinedFit:
        """The slowest fit, and names play no part: a grid shares it with and without headings."""
        return _fits(_Keyed(_numbers(self.reviews), self.reviews), Fits).combined()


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
def _fits(keyed: _Keyed, kind: type[Fits]) -> Fits:
    return kind(keyed.reviews)
