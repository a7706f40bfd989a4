"""Takes reviewers' names out of a reading, before anything else can quote them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from operator import methodcaller
from string import Formatter
from typing import Any

import numpy as np

from xlcal.messages import Message
from xlcal.notices import Notice, warning
from xlcal.panel import Panel
from xlcal.reading.raw import Person
from xlcal.reading.receipt import Reading, Receipt
from xlcal.reading.vocabulary.headings import PERSON
from xlcal.reviews import Reviews
from xlcal.scale import folded, unaccented
from xlcal.settings import Settings

MASK = "[name]"
_WORD = re.compile(r"[^\W_]+")
_CAMEL_CASE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_NO_NAME = rf"{PERSON}|the|and|of|van|von|der|de|la|dr|prof|mrs?|ms|anonymous|row"
_LONGEST_NAME = 6  # words
_SHORTEST_INSIDE = 4  # letters of a name that is sought inside a longer word; Li is in too many
_FIRST_IDEOGRAPH = "\u2e80"  # from here on, scripts put no spaces around a name


def anonymised(reading: Reading, people: Iterable[Person], settings: Settings) -> Reading:
    # A line, sheet or file that was left out may be a reviewer's, whose name we then never learnt.
    unread = {text for line in reading.receipt.left_out for text in _quoted(line)}
    names = _Names(people, unread)
    notices = (_notice(notice, names) for notice in reading.notices)
    return Reading(
        _panel(reading.panel, names),
        _receipt(reading.receipt, names),
        tuple(filter(None, notices)),
        places=[],
        masked_options=_options(settings, names),
        mask=methodcaller("masked", names.without_any),
    )


def _options(settings: Settings, names: "_Names") -> dict[str, Any]:
    return {
        "accept": tuple(
            replace(q, track=q.track and names.track(q.track)) for q in settings.accept
        ),
        "not_reviewed": tuple(map(names.without_any, settings.not_reviewed)),
        "drop_submissions": tuple(map(names.without_surnames, settings.drop_submissions)),
    }


def _panel(panel: Panel, names: "_Names") -> Panel:
    """Without conflicts, assignments or emails, each of which tells who is who."""
    ids = _distinct(panel.reviews.submissions, names.without_full)
    criteria = _distinct((criterion.name for criterion in panel.criteria), names.without_parts)
    return Panel(
        replace(_renumbered(panel.reviews), submissions=tuple(ids.values())),
        criteria=tuple(replace(c, name=criteria[c.name]) for c in panel.criteria),
        titles={ids[key]: names.without_surnames(title) for key, title in panel.titles.items()},
        tracks={ids[key]: tuple(map(names.track, own)) for key, own in panel.tracks.items()},
        costs={ids[key]: cost for key, cost in panel.costs.items()},
        details={
            heading: {
                ids[key]: names.without_parts(value) if isinstance(value, str) else value
                for key, value in column.items()
            }
            for heading, column in panel.details.items()
            if names.without_any(heading) == heading and not _tells_of_reviewers(heading)
        },
        withdrawn={ids[key]: names.without_parts(why) for key, why in panel.withdrawn.items()},
        noun=panel.noun,
    )


def _tells_of_reviewers(heading: str) -> bool:
    return re.search(rf"\b(?:{PERSON}|conflict|coi|note|comment)s?\b", heading.lower()) is not None


def _receipt(receipt: Receipt, names: "_Names") -> Receipt:
    mask = names.without_any
    skipped: Counter[str] = Counter()
    for why, count in receipt.skipped.items():
        ours, quote, mark = why.partition("'")
        # A condition may name a reviewer, who was then never read.
        skipped["left out by a condition" if ours == "where " else ours + quote + mask(mark)] += (
            count
        )
    return replace(
        receipt,
        sources=tuple(replace(source, name=mask(source.name)) for source in receipt.sources),
        areas=tuple(map(mask, receipt.areas)),
        columns={role: mask(heading) for role, heading in receipt.columns.items()},
        skipped=dict(skipped),
        layouts=(),
        left_out=tuple(line.masked(mask) for line in receipt.left_out),
        assumed=tuple(replace(a, what=mask(a.what), value=mask(a.value)) for a in receipt.assumed),
    )


def _quoted(message: Message) -> Iterator[str]:
    for _, name, _, is_quoted in Formatter().parse(message.template):
        field = message.fields[name] if name else None
        for part in field if isinstance(field, list | tuple) else [field]:
            if isinstance(part, Message):
                yield from _quoted(part)
            elif is_quoted and isinstance(part, str):
                yield part
                yield from re.findall(r"^\[(.+)\]", part)  # the file in [ann.xlsx]Scores


def _notice(notice: Notice, names: "_Names") -> Notice | None:
    if notice.code == "unmatched_conflicts" and notice.level == "info":
        return None
    if notice.code in ("conflicted_review", "self_rating"):  # their places would say who
        return None
    if notice.code == "unmatched_conflicts":
        return warning(
            "The conflicts need attention. A result that is not anonymous says why.",
            code=notice.code,
        )
    return notice.masked(names.without_any)


def _distinct(texts: Iterable[str], mask: Callable[[str], str]) -> dict[str, str]:
    """Each text masked, and numbered where that changed it, so that none merge."""
    masked = ((text, mask(text)) for text in dict.fromkeys(texts))
    return {old: new if new == old else f"{new} {n}" for n, (old, new) in enumerate(masked, 1)}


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
    """Masks more or less eagerly: a file's name can spare a word, and a title or an id cannot."""

    def __init__(self, people: Iterable[Person], unread: set[str]) -> None:
        self.unread = unread
        typed = {text for person in people for text in person}
        # A name that was taken from a file's name may be run together.
        spaced = {re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text) for text in typed}
        texts = set(map(unaccented, typed | spaced))
        full = {tuple(_WORD.findall(text)) for text in texts}
        # An id such as 12 or A cannot be told from ordinary text.
        self.full = {
            words for words in full if len("".join(words)) > 1 and not "".join(words).isdigit()
        }
        names = [_name_words(text.partition("@")[0]) for text in texts]
        self.parts = {word for words in names for word in words}
        self.surnames = {
            words[0] if "," in text else words[-1]
            for text, words in zip(texts, names, strict=True)
            if words and "@" not in text
        }
        self.without_any = cache(self._without_any)
        self._tracks: dict[str, str] = {}

    def track(self, text: str) -> str:
        """Numbered, so that none merge. Item by item, since a cell may list several tracks."""
        return re.sub(r"[^,;|\s][^,;|]*", lambda item: self._track(item[0]), text)

    def _track(self, name: str) -> str:
        if folded(name) not in self._tracks and (masked := self.without_surnames(name)) != name:
            self._tracks[folded(name)] = f"{masked} {len(self._tracks) + 1}"
        return self._tracks.get(folded(name), name)

    def without_full(self, text: str) -> str:
        matches = list(_WORD.finditer(text))
        words = tuple(unaccented(match[0]) for match in matches)
        for start in range(len(words)):
            for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
                if words[start:end] in self.full:
                    rest = self.without_full(text[matches[end - 1].end() :])
                    return text[: matches[start].start()] + MASK + rest
        return text

    def without_surnames(self, text: str) -> str:
        return self._without(
            text, lambda word: not word.islower() and unaccented(word) in self.surnames
        )

    def without_parts(self, text: str) -> str:
        return self._without(text, lambda word: unaccented(word) in self.parts)

    def _without_any(self, text: str) -> str:
        return MASK if text in self.unread else self._without(text, self._holds_a_name)

    def _without(self, text: str, is_name: Callable[[str], bool]) -> str:
        masked = _WORD.sub(
            lambda word: MASK if is_name(word[0]) else word[0], self.without_full(text)
        )
        return re.sub(rf"(?<={re.escape(MASK)})@[\w.-]+\w", "", masked)

    def _holds_a_name(self, word: str) -> bool:
        """As in ZeldaQuorn, zquorn or quorn2026."""
        plain = unaccented(word)
        if plain in self.parts or not self.parts.isdisjoint(
            map(str.lower, _CAMEL_CASE.findall(word))
        ):
            return True
        shortest = 2 if max(plain, default="") >= _FIRST_IDEOGRAPH else _SHORTEST_INSIDE
        return any(
            plain[start:end] in self.parts
            for start in range(len(plain))
            for end in range(start + shortest, len(plain) + 1)
        )


def _name_words(text: str) -> list[str]:
    words = _WORD.findall(text)
    return [w for w in words if len(w) > 1 and w.isalpha() and not re.fullmatch(_NO_NAME, w)]
