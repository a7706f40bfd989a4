"""Names and ids that may be one, mistyped. Only the chair can say so."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain

import numpy as np

from xlcal.messages import Message
from xlcal.notices import note, warning
from xlcal.reading.clean.assemble import Cleaned
from xlcal.reading.findings import Doubt, Finding, Offer
from xlcal.reading.raw import ScoreCells
from xlcal.reviews import Ints
from xlcal.scale import unaccented
from xlcal.settings import Settings

Pair = tuple[int, int]  # two names, by their numbers

_LETTERS_FOR_A_SECOND_SLIP = 16
_FEW_NAMES = 20  # among more, two that are a letter apart and seldom used occur by chance
_LEAST_SHARE_OF_TWINS = 0.01  # of names that are a letter from another, even if none is seen
_MOST_CHANCE_PAIRS = 0.1  # if more are to be expected, a likeness is only worth a note
_MOST_SAMPLED = 1000
_SHORTEST_WORD = 4  # Team A and Team B, or Li and Lu, differ on purpose
_LONGEST_CODE = 6
_NEIGHBOURS = 2  # in alphabetical order, forwards and backwards, that each name is compared with
_FIGURES = re.compile(r"\d+")
_BETWEEN_FIGURES = re.compile(r"[^\d\n]+(?:0+(?=\d))?")
_LETTERS_FOR_DIGITS = re.compile(r"(?<![^\W\d_])[OoIl]+(?=\d)|(?<=\d)[OoIl]+(?![^\W\d_])|O(?=\d)")
_BREAKS = re.compile(r"[\s_.,'’/-]+")


def lookalikes(cleaned: Cleaned, settings: Settings) -> Iterator[Finding]:
    reviews, people = cleaned.scores.rubric.reviews, cleaned.rosters.people
    if cleaned.raw.context.is_grid and len(cleaned.raw.context.areas) == 1:
        return  # each name is typed once, so no slip can split it in two
    for names, own, other, with_emails in (
        (cleaned.rosters.submissions.names, reviews.submission, reviews.reviewer, {}),
        (people.names, reviews.reviewer, reviews.submission, people.keys),
    ):
        likely, by_chance = (
            [
                pair
                for pair in _never_together(pairs, own, other)
                if not settings.keeps(names[pair[0]])
            ]
            for pairs in _suspects(names, own, with_emails)
        )
        if likely:
            yield _doubt(likely, names, own, reviews)
        if by_chance:
            yield note(
                "Counted apart, though one may be a typo: {pairs}. If so, spell them the same.",
                code="lookalike_names",
                **_cited(by_chance, names, own, reviews),
            )


def _suspects(names: Sequence[str], own: Ints, certain: Collection[str]) -> Iterator[list[Pair]]:
    """Give the likely typos, and then those that chance explains, each with the rarer name first.

    `own` numbers each review's name. Two of the `certain` names are known to differ.
    """
    counts = np.bincount(own, minlength=len(names))
    # A mistyped name has only the few reviews in which it was mistyped.
    few = np.quantile(counts, 0.75, method="higher") / 2
    rare = set(
        np.flatnonzero(counts <= (few if len(names) <= _FEW_NAMES else min(few, 1))).tolist()
    )
    respaced, mistyped = _alike(names, rare)
    by_chance = mistyped if mistyped and _chance_explains(names, rare) else set()
    for alike in (respaced | mistyped - by_chance, by_chance):
        yield [
            (rarer, commoner)
            for rarer, commoner in (sorted(pair, key=lambda n: (counts[n], -n)) for pair in alike)
            if counts[rarer] and not (names[rarer] in certain and names[commoner] in certain)
        ]


def _chance_explains(names: Sequence[str], rare: set[int]) -> bool:
    """Among many Annas and Annes, some who are seldom named will be a letter apart too.

    How often that happens shows among the other names, which are too common to be typos.
    """
    if len(names) <= _FEW_NAMES:
        return False
    common = [name for number, name in enumerate(names) if number not in rare][:_MOST_SAMPLED]
    _, twins = _alike(common, set(range(len(common))))
    share = max(2 * len(twins) / max(len(common), 1), _LEAST_SHARE_OF_TWINS)
    return share * len(rare) > _MOST_CHANCE_PAIRS


def _never_together(pairs: list[Pair], own: Ints, other: Ints) -> list[Pair]:
    """Whoever scored both knew them for two."""
    counterparts = defaultdict(set)
    for index in np.flatnonzero(np.isin(own, pairs)).tolist():
        counterparts[own[index]].add(other[index])
    return sorted((a, b) for a, b in pairs if counterparts[a].isdisjoint(counterparts[b]))


def _doubt(pairs: list[Pair], names: Sequence[str], own: Ints, reviews: ScoreCells) -> Doubt:
    question = warning(
        "One may be a typo for the other: {pairs}.",
        code="lookalike_names",
        **_cited(pairs, names, own, reviews),
    )
    meant = {names[rarer]: names[commoner] for rarer, commoner in pairs}
    same = [Message("{typo!r} is {name!r}", typo=typo, name=name) for typo, name in meant.items()]
    merged = [f"{typo}={meant.get(name, name)}" for typo, name in meant.items()]
    offers = [
        Offer(Message("{same}", same=same), {"read_as": merged}),
        Offer(Message("they are different"), {"keep": list(meant)}),
    ]
    return Doubt(question, offers)


def _cited(
    pairs: list[Pair], names: Sequence[str], own: Ints, reviews: ScoreCells
) -> dict[str, object]:
    numbers, firsts = np.unique(own, return_index=True)
    places = [reviews.place(firsts[np.searchsorted(numbers, n)]) for n, _ in pairs]
    cited = [
        Message("{one!r} ({place}) like {other!r}", one=names[a], place=place, other=names[b])
        for (a, b), place in zip(pairs, places, strict=True)
    ]
    return {"place": places[0], "pairs": cited}


def _alike(names: Sequence[str], suspects: set[int]) -> tuple[set[Pair], set[Pair]]:
    """Those that differ only in spacing, marks or accents; and a suspect's likely typos."""
    respaced, mistyped = set(), set()
    names = _with_digits_for_letters(names)
    for group in _with_same_figures(names):
        words = {number: _words(names[number]) for number in group}
        joined = {number: "".join(words[number]) for number in group}
        uses = Counter(chain(*words.values()) if len(group) > _FEW_NAMES else ())
        for one, other in _neighbours(joined):
            if joined[one] == joined[other]:
                respaced.add((min(one, other), max(one, other)))
            elif (
                (one in suspects or other in suspects)
                and any(
                    typo in suspects and not _has_real_words(words[typo], words[name], uses)
                    for typo, name in ((one, other), (other, one))
                )
                and not (_is_code(names[one]) and _is_code(names[other]))
                and _is_typo(words[one], words[other])
            ):
                mistyped.add((min(one, other), max(one, other)))
    return respaced, mistyped


def _with_digits_for_letters(names: Sequence[str]) -> list[str]:
    """Read T-O1 as T-01, and 1l as 11."""
    digits = str.maketrans("OoIl", "0011")
    lines = _LETTERS_FOR_DIGITS.sub(lambda found: found[0].translate(digits), "\n".join(names))
    return lines.split("\n")


def _has_real_words(suspect: list[str], name: list[str], uses: Counter[str]) -> bool:
    """Anne Wang is no typo for Anna Wang on a panel that has another Anne."""
    differing = set(suspect) - set(name)
    return bool(differing) and all(uses[word] > 1 for word in differing)


def _with_same_figures(names: Sequence[str]) -> list[list[int]]:
    """P1 and P2 differ on purpose, so only the names within each of these groups are compared."""
    lines = " " + "\n ".join(names)  # all at once, which is far quicker than one by one
    figures = _BETWEEN_FIGURES.sub(" ", lines).replace(" \n", "\n").rstrip(" ").split("\n")
    groups = defaultdict(list)
    if len(set(figures)) < len(figures) == len(names):
        for number, key in enumerate(figures):
            groups[key].append(number)
    return [group for group in groups.values() if len(group) > 1]


def _words(name: str) -> list[str]:
    """Without case, accents, a leading "the" or "team", or the zeros in T007."""
    plain = unaccented(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return _BREAKS.sub(" ", re.sub(r"^(?:the|team) |(?<=[a-z -])0+(?=\d)", "", plain)).split()


def _neighbours(texts: dict[int, str]) -> Iterator[Pair]:
    """A typo leaves the start or the end of a name whole, so sorting brings the two together."""
    for step in (1, -1):
        ordered = sorted(texts, key=lambda number: texts[number][::step])
        for distance in range(1, _NEIGHBOURS + 1):
            yield from zip(ordered, ordered[distance:], strict=False)


def _is_code(name: str) -> bool:
    """Among thousands of ids such as XKQ7LM, some are a letter apart by chance."""
    is_short_capitals = name.isupper() and len(name) <= _LONGEST_CODE
    return " " not in name and (is_short_capitals or _FIGURES.search(name) is not None)


def _is_typo(one: list[str], other: list[str]) -> bool:
    """The same words in another order, or one letter wrong, missing or swapped."""
    if sorted(one) == sorted(other):
        return True
    left, right = "".join(one), "".join(other)
    longest = max(len(left), len(right))
    # Swapped letters are a typo in any name, but Moth and Myth are two names.
    if longest <= _SHORTEST_WORD and len(left) == len(right) and sorted(left) != sorted(right):
        return False
    if max(map(len, set(one) ^ set(other)), default=0) < _SHORTEST_WORD:
        return False
    least = longest - 1 - longest // _LETTERS_FOR_A_SECOND_SLIP
    matcher, both = SequenceMatcher(None, left, right), len(left) + len(right)
    ratios = (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio)  # the cheapest first
    return all(round(ratio() * both / 2) >= least for ratio in ratios)
