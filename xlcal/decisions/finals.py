"""Final decisions: what their words mean, and the outcome of each submission."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from xlcal.notices import Notice, warning
from xlcal.panel import Panel
from xlcal.ranks import natural
from xlcal.reviews import Bools
from xlcal.scale import folded

Meaning = Literal["accept", "reject", "withdrawn", "other"]  # "other" decides, and takes no slot
Meanings = Mapping[str, Meaning]  # of words that are not the ordinary ones, by the word folded

# The formulas of the result workbook count by these three constants too.
ORDINARY_FORMS: dict[Meaning, tuple[str, ...]] = {
    "accept": ("accept", "accepted"),
    "reject": ("reject", "rejected"),
    "withdrawn": (
        *("withdrawn", "withdraw", "withdrew", "withdrawal", "disqualified", "disqualify"),
        *("desk reject", "desk rejected", "desk-reject", "desk-rejected"),
    ),
}
# A reason may follow a refusal. What follows an accept in this way is as often a condition.
BEFORE_A_REASON = (":", " - ", " – ")
HEDGES: dict[Meaning, tuple[str, ...]] = {
    "accept": ("?", "(if ", " if ", "unless", "reject"),
    "reject": ("?", "(if ", " if ", "unless", "accept"),
    "withdrawn": ("?",),
}

STRUCK = "struck through: "  # stands before a word that the chair struck through

_HEAD = re.compile("|".join(map(re.escape, ("(", "[", *BEFORE_A_REASON))))


@dataclass(frozen=True)
class FinalDecision:
    """As the chair typed it. A note without a word decides nothing."""

    word: str | None = None
    note: str | None = None
    awarded: float | None = None  # the amount, if it is not the one that was asked for


Finals = Mapping[str, FinalDecision]  # by a submission's id


@dataclass(frozen=True)
class Decided:
    """Which submissions have which final decision."""

    accepted: Bools
    rejected: Bools
    withdrawn: Bools
    other: Bools
    unclear: Bools  # these have a word with no known meaning, which leaves them open
    # With prizes, what the chair has awarded: by the submission's number, its overall place, and
    # by a track's or criterion's folded name, its winners.
    places: Mapping[int, int] = field(default_factory=dict)
    special: Mapping[str, list[int]] = field(default_factory=dict)

    @property
    def any(self) -> Bools:
        return self.accepted | self.turned_down

    @property
    def turned_down(self) -> Bools:
        return self.rejected | self.withdrawn | self.other


def ordinary_meaning(word: str | None) -> Meaning | None:
    """Know "Accepted (oral)" and "reject: out of scope", but not "accept?" or "accept if short"."""
    text = folded((word or "").replace(".", ""))
    head = _HEAD.split(text)[0].strip()
    meant = next((meant for meant, forms in ORDINARY_FORMS.items() if head in forms), None)
    is_qualified = text[len(head) :].lstrip().startswith(("(", "[")) and text.endswith((")", "]"))
    is_conditional = meant == "accept" and head != text and not is_qualified
    return None if not meant or is_conditional or any(x in text for x in HEDGES[meant]) else meant


def meaning(word: str | None, own: Meanings) -> Meaning | None:
    """Give what a final decision means, or None if it decides nothing."""
    return ordinary_meaning(word) or own.get(folded(word or ""))


def says_no_more(word: str, other: str, own: Meanings) -> bool:
    """Whether `word` is `other`, or only its plain form, as "accept" is of "Accepted (oral)"."""
    meant = meaning(other, own)
    return folded(word) in (folded(other), *(ORDINARY_FORMS.get(meant, ()) if meant else ()))


def with_system_words(panel: Panel, said: Meanings) -> dict[str, Meaning]:
    """Add the names that a conference system gives its decisions, such as "Accepted as poster".

    Such a name is never a hedge, so its first word tells its meaning.
    """
    names = {folded(word) for word in panel.decisions.values() if not ordinary_meaning(word)}
    first_words = {name: ordinary_meaning(re.split(r"\W", name)[0]) for name in sorted(names)}
    return {name: meant for name, meant in first_words.items() if meant} | dict(said)


def final_words(panel: Panel, finals: Finals) -> list[str | None]:
    """Give each one's word: "withdrawn" if anything says so, else what was typed or exported."""
    typed = {name: final.word for name, final in finals.items() if folded(final.word or "")}
    words = {**panel.decisions, **typed}
    gone = [*panel.withdrawn, *(n for n in words if ordinary_meaning(words[n]) == "withdrawn")]
    return list(map((words | dict.fromkeys(gone, "withdrawn")).get, panel.reviews.submissions))


def decided_by(words: Sequence[str | None], own: Meanings) -> Decided:
    kinds = {word: meaning(word, own) or ("unclear" if word else "") for word in set(words)}
    kind = np.array([kinds[word] for word in words])
    return Decided(
        kind == "accept", kind == "reject", kind == "withdrawn", kind == "other", kind == "unclear"
    )


def outcome(word: str | None, decision: str | None, own: Meanings) -> str | None:
    """Give what the author is told: the final word, else what the scores settle, else None."""
    if not word:
        return None if decision == "discuss" else decision
    return ordinary_meaning(word) or (word.strip() if meaning(word, own) else None)


def about_finals(panel: Panel, finals: Finals, own: Meanings) -> Iterator[Notice]:
    accepted = {name for name, final in finals.items() if meaning(final.word, own) == "accept"}
    if ids := sorted(accepted & panel.withdrawn.keys(), key=natural):
        yield warning(
            "The final decision accepts {ids}, but the input or the options say withdrawn. A "
            "withdrawn {noun} takes no slot, and is not exported.",
            code="accepted_but_withdrawn",
            ids=ids,
            noun=panel.noun,
        )
    words = zip(panel.reviews.submissions, final_words(panel, finals), strict=True)
    if unclear := [f"{name} ({word!r})" for name, word in words if word and not meaning(word, own)]:
        yield warning(
            "Still open, as the final decision has no known meaning: {unclear:10}. Type accept, "
            "reject or withdrawn, or say on the sheet Settings whether your word takes a slot.",
            code="unknown_decision",
            unclear=unclear,
        )
