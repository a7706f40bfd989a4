"""Takes reviewers' names out of a reading, before anything else can quote them."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from xlcal.reading.draft import Person, Reading
from xlcal.reading.headings import PERSON
from xlcal.reviews import Reviews
from xlcal.scale import folded

_WORD = re.compile(r"[^\W_]+")
_LONGEST_NAME = 6  # words


def anonymised(reading: Reading, people: Iterable[Person]) -> Reading:
    names = _Names(people)
    reviews = _renumbered(reading.reviews)
    titles = {key: names.without_full(title) for key, title in reviews.titles.items()}
    receipt = reading.receipt
    # A file, a sheet or a skipped column is often named after a person, by first name alone.
    receipt = replace(
        receipt,
        file_name=receipt.file_name and names.without_any(receipt.file_name),
        areas=tuple(map(names.without_any, receipt.areas)),
        columns={role: names.without_any(text) for role, text in receipt.columns.items()},
        left_out=tuple(
            names.without_any(re.sub(r" \('.*'\)", "", text)) for text in receipt.left_out
        ),
    )
    notices = tuple(
        replace(
            notice,
            message=names.without_any(notice.message),
            location=notice.location and names.without_any(notice.location),
        )
        for notice in reading.notices
    )
    return Reading(replace(reviews, titles=titles), receipt, notices, places=[])


def _renumbered(reviews: Reviews) -> Reviews:
    """Numbered by mean score, because the file's order or the alphabet would give people away."""
    weights = reviews.sum_by_reviewer(np.sin(reviews.submission + reviews.unit))
    order = np.lexsort((weights, reviews.mean_by_reviewer(reviews.unit)))
    width = len(str(len(order)))
    return replace(
        reviews,
        reviewers=tuple(f"Anon-{n:0{width}}" for n in range(1, len(order) + 1)),
        reviewer=np.argsort(order)[reviews.reviewer],
    )


class _Names:
    def __init__(self, people: Iterable[Person]) -> None:
        texts = {folded(text) for person in people for text in person}
        full = {tuple(_WORD.findall(text)) for text in texts}
        # An id such as 12, A or R1 cannot be told from ordinary text or a cell's address.
        self.full = {
            words for words in full if len("".join(words)) > 2 and not "".join(words).isdigit()
        }
        self.parts = {
            (word,)
            for text in texts
            for word in _WORD.findall(text.partition("@")[0])
            if len(word) > 2 and word.isalpha() and not re.fullmatch(f"{PERSON}|the|and", word)
        }
        self.full_or_part = self.full | self.parts

    def without_full(self, text: str) -> str:
        return _without(self.full, text)

    def without_any(self, text: str) -> str:
        return _without(self.full_or_part, text)


def _without(names: set[tuple[str, ...]], text: str) -> str:
    matches = list(_WORD.finditer(text))
    words = tuple(folded(match[0]) for match in matches)
    for start in range(len(words)):
        for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
            if words[start:end] in names:
                rest = _without(names, text[matches[end - 1].end() :])
                return f"{text[: matches[start].start()]}[name]{rest}"
    return text
