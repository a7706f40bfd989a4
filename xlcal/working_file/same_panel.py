"""Which submission is which in new reviews, and whether they are of the same panel at all.

Ids alone cannot say: every conference has its papers 1, 2 and 3, and a withdrawal may shift them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import Enum
from statistics import fmean
from typing import TypeVar

from xlcal.reading.clean.identities import name_words, submission_key
from xlcal.reading.receipt import Pair
from xlcal.report.ledger import Ledger
from xlcal.scale import folded

T = TypeVar("T", bound=Hashable)
Scores = dict[str, float]  # of one submission, by reviewer

# Cohen's kappa between the old and the new scores is near 0 for another panel. After a rebuttal
# that revises a third of them, it is still over a half.
_LEAST_KAPPA = 0.4
_REWORDED = 0.6  # difflib's ratio, from which two titles may be one
_DIGITS = 9


class Likeness(Enum):
    SAME = "most reviews are still there, and no titles say otherwise"
    DOUBTFUL = "only the titles, or only who reviewed which id"
    OTHER = "nothing but ids in common, if that"


@dataclass(frozen=True)
class Match:
    """Each mapping is from an old id or name."""

    ids: dict[str, str]  # to its new one, where that differs
    people: dict[str, str]  # in the same way
    compared: dict[str, str]  # to the new id that has its title, or else its number
    by_title: set[str]  # whose title vouches for that
    doubtful: dict[str, str] = field(default_factory=dict)  # to an id that may be another's now
    displaced: frozenset[str] = frozenset()  # these have gone, and another has their number

    def new_pair(self, pair: Pair) -> Pair:
        return self.people.get(pair[0], pair[0]), self.ids.get(pair[1], pair[1])

    def displacing(self, names: Iterable[str], titles: Mapping[str, str]) -> "Match":
        """Give these an id that no submission has, so that their entries are set aside."""
        aside = {name: f"{name} ({titles.get(name, 'earlier')})" for name in names}
        return replace(self, ids=self.ids | aside, displaced=self.displaced.union(aside))

    def doubting_all(self) -> "Match":
        sure = self.by_title | self.displaced
        return replace(self, doubtful={a: b for a, b in self.compared.items() if a not in sure})


def matched(old: Ledger, titles: Mapping[str, str], new: Ledger, by_reviews: bool = True) -> Match:
    """Follow a title wherever it goes. `titles` are the old ones."""
    numbers = ways_to_name(new.facts.submissions, new.facts.titles)
    names = dict.fromkeys([*old.facts.submissions, *titles])
    by_number = {name: numbers[key] for name in names if (key := submission_key(name)) in numbers}
    before = {name: folded(title) for name, title in titles.items()}
    now = {name: folded(title) for name, title in new.facts.titles.items()}
    by_title = {a: b for a, b in by_number.items() if a in before and before[a] == now.get(b)}
    free = _unique({name: now[name] for name in now.keys() - by_title.values()})
    for title, name in _unique({n: before[n] for n in before.keys() - by_title.keys()}).items():
        if title in free and (name not in by_number or by_number[name] in now):
            by_title[name] = free[title]
    taken = set(by_title.values())
    rest = {a: b for a, b in by_number.items() if a not in by_title}
    compared, people = by_number | by_title, _same_people(old, new)
    match = Match({a: b for a, b in compared.items() if a != b}, people, compared, set(by_title))
    match = match.displacing((a for a, b in rest.items() if b in taken and a in before), titles)
    old_scores, new_scores = (each.scores() if rest and by_reviews else {} for each in (old, new))
    holder = {frozenset(own.items()): name for name, own in new_scores.items() if len(own) > 1}

    def is_doubtful(name: str, number: str) -> bool:
        own = {people.get(who, who): x for who, x in old_scores.get(name, {}).items()}
        theirs = new_scores.get(number, {})
        if own and own.items() <= theirs.items():
            return False
        has_others = 2 * len(own.keys() & theirs.keys()) < min(len(own), len(theirs))
        if name in before and number in now:
            return (
                has_others or SequenceMatcher(None, before[name], now[number]).ratio() < _REWORDED
            )
        has_moved = (other := holder.get(frozenset(own.items()))) and old_scores.get(other) != own
        return has_others or bool(has_moved)

    return replace(
        match, doubtful={a: b for a, b in rest.items() if b not in taken and is_doubtful(a, b)}
    )


def ways_to_name(ids: Sequence[str], titles: Mapping[str, str]) -> dict[str, str]:
    """Give each id by its key, and by what else people type for it: #7, or its title."""
    by_title = _unique({name: folded(title) for name, title in titles.items()})
    keys = {submission_key(name): name for name in ids}
    return by_title | {f"#{key}": name for key, name in keys.items()} | keys


def _unique(signs: Mapping[str, T]) -> dict[T, str]:
    """Give each name by its sign, such as a title, unless another has that sign too."""
    counts = Counter(signs.values())
    return {sign: name for name, sign in signs.items() if counts[sign] == 1}


def _same_people(old: Ledger, new: Ledger) -> dict[str, str]:
    """Find the reviewers who are spelt otherwise now: by email, by their words, or by scores."""
    old_names, new_names = (
        {*each.facts.reviewers, *(review.reviewer for review in each.dropped)}
        for each in (old, new)
    )
    gone, fresh = old_names - new_names, new_names - old_names
    if not (gone and fresh):
        return {}

    def signs(ledger: Ledger, names: set[str]) -> list[dict[Hashable, str]]:
        scores = defaultdict(set)
        for review in ledger.as_in_files().values():
            scores[review.reviewer].add((review.submission, review.score))
        return [
            _unique(
                {n: folded(key) for n, key in ledger.facts.reviewer_keys.items() if n in names}
            ),
            _unique({n: name_words(n) for n in names}),
            _unique({n: frozenset(scores[n]) for n in names if len(scores[n]) > 2}),
        ]

    found: dict[str, str] = {}
    for before, now in zip(signs(old, gone), signs(new, fresh), strict=True):
        taken = set(found.values())
        same = {before[sign]: now[sign] for sign in before.keys() & now.keys()}
        found = {name: other for name, other in same.items() if other not in taken} | found
    return found


def likeness(old: Ledger, new: Ledger, match: Match, is_anonymous: bool) -> Likeness:
    """Judge whether two ledgers are of one panel. `is_anonymous` if either has no names."""
    before, now = old.scores(), new.scores()
    shared = {a: b for a, b in match.compared.items() if a in before}
    if not shared:
        return Likeness.OTHER
    hashes = [{source.sha256 for source in each.how_read.sources} for each in (old, new)]
    if hashes[0] and hashes[0] == hashes[1]:
        return Likeness.SAME
    pairs = [(before[a], now[b]) for a, b in shared.items()]
    if is_anonymous:
        same_people = same_scores = _same_sets(pairs)
    else:
        same_people, same_scores = _same_reviews(pairs)
    same_names = _same_names(old, new, shared, match)
    if same_names:  # with other judges and other scores, it is another round
        return Likeness.SAME if same_people or _same_sets(pairs) else Likeness.DOUBTFUL
    if same_names is None and same_scores:
        return Likeness.SAME
    return (
        Likeness.DOUBTFUL
        if same_people or same_names is None and _are_further(pairs)
        else Likeness.OTHER
    )


def _are_further(pairs: list[tuple[Scores, Scores]]) -> bool:
    """Whether nobody scores a submission again, as in a file of late reviews."""
    return not any(before.keys() & now.keys() for before, now in pairs)


def _same_names(old: Ledger, new: Ledger, shared: dict[str, str], match: Match) -> bool | None:
    """Compare titles, or else ids that are names. Give None if there are only numbers."""
    titled = [a for a, b in shared.items() if a in old.facts.titles and b in new.facts.titles]
    if len(titled) > len(shared) / 2:  # a few titles cannot speak for the panel
        if fmean(name in match.by_title for name in titled) <= 0.5:
            return False
        if _are_names([old.facts.titles[name] for name in titled]):
            return True
    smaller = min(len(old.facts.submissions), len(new.facts.submissions))
    return len(shared) > smaller / 2 if _are_names(list(shared)) else None


def _are_names(texts: list[str]) -> bool:
    """Tell real names from one word that is numbered or lettered, as in Team 1 or Team A."""
    stems = {re.sub(r"\d+|\b\w\b", "", folded(text)) for text in texts}
    return len(stems) > max(1, len(texts) / 2)


def _same_reviews(pairs: list[tuple[Scores, Scores]]) -> tuple[bool, bool]:
    """Whether most reviews are still by the same person, and whether their scores stayed too."""
    kept = []
    for before, now in pairs:
        by_name = {folded(reviewer): score for reviewer, score in now.items()}
        kept += [(x, by_name[key]) for who, x in before.items() if (key := folded(who)) in by_name]
    possible = sum(min(len(before), len(now)) for before, now in pairs)
    if not kept or len(kept) < possible / 2:
        return False, False
    old, new = ([round(score, _DIGITS) for score in side] for side in zip(*kept, strict=True))
    agreed = fmean(a == b for a, b in zip(old, new, strict=True))
    uses = Counter(new)
    by_chance = fmean(uses[score] for score in old) / len(new)
    return True, agreed - by_chance >= _LEAST_KAPPA * (1 - by_chance)


def _same_sets(pairs: list[tuple[Scores, Scores]]) -> bool:
    """Tell whether most submissions still have all the scores that they had, by whomever."""
    return fmean(Counter(old.values()) <= Counter(new.values()) for old, new in pairs) > 0.5
