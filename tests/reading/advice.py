"""Answers xlcal's questions as a chair would: by picking among the answers that it offers."""

import pytest

from tests.files import read
from xlcal import InputError
from xlcal.reading.from_range import read_rows
from xlcal.settings import settings_from


def read_either(source, **options):
    """A file, a folder, or rows of cells."""
    if isinstance(source, list):
        return read_rows(source, settings_from(options))[0]
    return read(source, **options)


def question(source, **options):
    with pytest.raises(InputError) as refusal:
        read_either(source, **options)
    return refusal.value


def offered(source, **options):
    return [answer.options for answer in question(source, **options).answers]


def outcomes(source, most_answers=2, **options):
    """Each reading that so many answers can lead to, likeliest first, with the answers taken."""
    try:
        yield read_either(source, **options), []
    except InputError as refusal:
        for answer in refusal.answers if most_answers else ():
            for reading, later in outcomes(source, most_answers - 1, **options | answer.options):
                yield reading, [answer.options, *later]


def answered(source, is_right, most_answers=2, **options):
    """The first reading that `is_right`, and the answers that lead to it."""
    found = (each for each in outcomes(source, most_answers, **options) if is_right(each[0]))
    return next(found, (None, None))


def means(reading):
    reviews = reading.reviews
    return {
        name: reviews.score[reviews.submission == number].mean()
        for number, name in enumerate(reviews.submissions)
        if (reviews.submission == number).any()
    }
