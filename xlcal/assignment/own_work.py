"""Nobody reviews a submission that bears their name, or lists them as an author or a member."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from xlcal.assignment.name_list import ListedReviewer, ListedSubmission
from xlcal.reading.clean.identities import submission_key
from xlcal.reading.raw import Person

Words = frozenset[str]

_BETWEEN_PEOPLE = r"[;&/|\r\n()<>\[\]]|\sand\s"
_WORD = r"\S+@[\w.-]*\w|\d+(?:[.+]\d+)+|\w+(?:[-']\w+)*"  # an email, 1.2, or O'Neil-Roe
_OPTIONAL = r"\(.*?\)|\b[^\W\d]\."  # an affiliation, or an initial
_HONORIFICS = {"dr", "prof", "professor", "mr", "mrs", "ms"}


def own_work(
    reviewers: Sequence[ListedReviewer], submissions: Sequence[ListedSubmission]
) -> set[tuple[str, str]]:
    """Find each reviewer and submission where the submission names that reviewer."""
    by_key = {submission_key(reviewer.name): reviewer.name for reviewer in reviewers}
    by_word = defaultdict(list)
    for words, name in _ways_to_write(reviewers):
        by_word[max(words, key=len)].append((words, name))

    pairs = set()
    for submission in submissions:
        if namesake := by_key.get(submission_key(submission.name)):
            pairs.add((namesake, submission.name))
        for mention in _mentions(submission):
            candidates = (candidate for word in mention for candidate in by_word.get(word, ()))
            pairs.update(
                (name, submission.name)
                for words, name in candidates
                if _mentions_name(words, mention)
            )
    return pairs


def _ways_to_write(reviewers: Sequence[ListedReviewer]) -> Iterator[tuple[Words, str]]:
    """Give each name's spellings: `Ann B. Lee (MIT)` is also `Ann Lee`, if nobody else is."""
    short_names = [_words(re.sub(_OPTIONAL, " ", reviewer.name)) for reviewer in reviewers]
    uses = Counter(short_names)
    for reviewer, short in zip(reviewers, short_names, strict=True):
        # A name that two share stands for both, which is the safer error.
        ways = {_words(Person(reviewer.name, reviewer.email).bare_name), _words(reviewer.email)}
        if len(short) > 1 and uses[short] == 1:
            ways.add(short)
        yield from ((words, reviewer.name) for words in ways if words)


def _mentions_name(name: Words, mention: Words) -> bool:
    """Find Ann Lee in `Ann B. Lee` and in `Ann Lee's essay`, but no reviewer A in `Team A`."""
    is_distinctive = len(name) > 1 or "@" in min(name)
    return name <= mention if is_distinctive else name == mention


def _mentions(submission: ListedSubmission) -> Iterator[Words]:
    """Give the words of each person or team that a submission names."""
    for text in (submission.name, *submission.people):
        for part in re.split(_BETWEEN_PEOPLE, text):
            pieces = list(filter(None, map(_words, part.split(","))))
            yield from pieces
            # A comma may also stand inside one name, as in `Lee, Ann`.
            for last, first in zip(pieces[::2], pieces[1::2], strict=False):
                if len(last) == 1 or len(first) == 1:
                    yield last | first


def _words(text: str) -> Words:
    bare = without_accents(text.casefold().replace("’", "'"))
    return frozenset(word.removesuffix("'s") for word in re.findall(_WORD, bare)) - _HONORIFICS


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
