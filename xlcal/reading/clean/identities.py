"""Who is who: one number for each reviewer and each submission, however it was typed."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Generic, TypeVar

import numpy as np

from xlcal.messages import Message, Option
from xlcal.notices import InputError, note, warning
from xlcal.reading.findings import Finding
from xlcal.reading.raw import Person, RawReviews, ScoreCells, holds, mapped
from xlcal.reading.vocabulary.headings import PERSON
from xlcal.reading.vocabulary.systems import NOBODY
from xlcal.scale import folded, unaccented
from xlcal.sheets.values import is_mark

Typed = TypeVar("Typed")

_TITLES = {"dr", "prof", "mr", "mrs", "ms"}


@dataclass(frozen=True)
class Roster(Generic[Typed]):
    names: list[str] = field(default_factory=list)  # as the result shows them
    number_of: dict[Typed, int] = field(default_factory=dict)
    respelt: list[Message] = field(default_factory=list)  # such as 'ann lee' as 'Ann Lee'
    keys: dict[str, str] = field(default_factory=dict)  # a reviewer's email or number, by name

    def shown(self, typed: str) -> str | None:
        """The name in the result, for one that is typed elsewhere. None unless just one fits."""
        found = self.numbers(typed)
        return self.names[min(found)] if len(found) == 1 else None

    def numbers(self, typed: str) -> set[int]:
        """All who go by it: as the result shows them, or else as typed or by email."""
        if typed in self._by_name:
            return {self._by_name[typed]}
        return self._by_key.get(submission_key(typed), set()) if typed else set()

    def with_words(self, words: frozenset[str]) -> list[str]:
        """Give all whose `name_words` are these."""
        return self._by_words.get(words, []) if words else []

    @cached_property
    def _by_words(self) -> dict[frozenset[str], list[str]]:
        found = defaultdict(list)
        for name in self.names:
            found[name_words(name)].append(name)
        return found

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def _by_key(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for typed, number in self.number_of.items():
            spellings = (*typed, typed.bare_name) if isinstance(typed, Person) else ()
            for text in filter(None, spellings):
                found[submission_key(text)].add(number)
        return found | {submission_key(name): {number} for number, name in enumerate(self.names)}


@dataclass(frozen=True)
class Rosters:
    people: Roster[Person]
    submissions: Roster[str]

    def pairs(self, cells: ScoreCells) -> set[tuple[str, str]]:
        """Give each cell's reviewer and submission as the result shows them."""
        numbers = set(zip(cells.reviewer.tolist(), cells.submission.tolist(), strict=True))
        return {(self.people.names[who], self.submissions.names[what]) for who, what in numbers}


def numbered(raw: RawReviews) -> tuple[Rosters, ScoreCells, list[Finding]]:
    """Give each cell the numbers of its reviewer and its submission."""
    is_typed_list = "reviewer" in raw.context.headings
    is_typed_list &= all(sheet.origin != "entries" for sheet in raw.cells.sheets)
    cells, findings = _signed(raw) if is_typed_list else (raw.cells, [])
    who = list(zip(cells.reviewer_name.tolist(), cells.reviewer_key.tolist(), strict=True))
    uses = Counter(chain(raw.people, who))  # plain pairs are quicker to make, and equal a Person
    people = reviewer_roster({Person(*pair): count for pair, count in uses.items()})
    submissions = submission_roster([*raw.submissions, *cells.submission_name.tolist()])
    if respelt := people.respelt + submissions.respelt:
        findings.append(
            note(
                "A name or an id typed in more than one way was read as one: {respelt}.",
                code="respelt",
                respelt=respelt,
            )
        )
    cells = replace(
        cells,
        reviewer=np.fromiter(map(people.number_of.get, who), dtype=np.intp),  # type: ignore[arg-type]
        submission=np.fromiter(map(submissions.number_of.get, cells.submission_name), np.intp),
    )
    return Rosters(people, submissions), cells, findings


def _signed(raw: RawReviews) -> tuple[ScoreCells, list[Finding]]:
    """In a list, drop emails that tell nobody apart, and keep each `anonymous` apart."""
    cells, findings = raw.cells, list[Finding]()
    keys = mapped(
        lambda key: "" if key.lower() in NOBODY or is_mark(key) else key, cells.reviewer_key
    )
    is_anonymous = holds(lambda name: name.lower() in NOBODY, cells.reviewer_name)
    is_signed = ~is_anonymous & (keys != "")
    signatures = set(zip(keys[is_signed], cells.reviewer_name[is_signed], strict=True))
    if not raw.context.system.has_accounts and _share_a_key(signatures):
        keys = np.full(len(cells), "", dtype=object)
        findings.append(
            warning(
                "Different names share a value under {heading!r}, so reviewers were told apart by "
                "name alone. If one person has two names, make them the same.",
                code="shared_key",
                heading=raw.context.headings.get("told apart by", ""),
            )
        )
    names = np.where(is_anonymous, keys, cells.reviewer_name)
    unsigned = {n: cells.row_place(n) for n in np.flatnonzero(names == "").tolist()}
    for index, place in unsigned.items():
        names[index] = f"anonymous, {place}"
    if unsigned:
        findings.append(
            warning(
                "Signed 'anonymous': {count:row}. Each counts as a different person, who cannot be "
                "calibrated. Fill in the names if you know them.",
                code="anonymous_rows",
                count=len(set(unsigned.values())),
            )
        )
    return replace(cells, reviewer_name=names, reviewer_key=keys), findings


def _share_a_key(signatures: set[tuple[str, str]]) -> bool:
    """As when a secretary enters everyone's forms. `A. Lee` and `Ann Lee` may be one person."""
    spellings = defaultdict(list)
    for key, name in signatures:
        words = re.sub(rf"\b{PERSON}\b|\W", " ", folded(name)).split()
        spellings[key.casefold()].append(set(words))
    return any(len(own) > 1 and not set.intersection(*own) for own in spellings.values())


def name_words(text: str) -> frozenset[str]:
    """Give the same for `Lee, Ann`, `Dr Ánn Lee` and `Ann Lee (MIT)`."""
    bare = re.sub(r"\([^()]*\)|<[^<>]*>", " ", text)
    return frozenset(re.findall(r"\w+", unaccented(bare))) - _TITLES


def submission_key(name: str) -> str:
    """17.0 is 17 after a spreadsheet has been at it, but 007 is not 7, nor 1.10 1.1."""
    key = folded(name)
    return key[:-2] if key.endswith((".0", ",0")) and key[:-2].isdecimal() else key


def submission_roster(typed: Iterable[str]) -> Roster[str]:
    """Each is shown as it was first typed."""
    spellings = list(dict.fromkeys(typed))
    numbers = _numbers(map(submission_key, spellings))
    names = dict(zip(reversed(numbers), reversed(spellings), strict=True))
    return Roster(
        names=[names[number] for number in range(len(names))],
        number_of=dict(zip(spellings, numbers, strict=True)),
        respelt=[
            _read_as(spelling, names[number])
            for spelling, number in zip(spellings, numbers, strict=True)
            if spelling != names[number]
        ],
    )


def reviewer_roster(typed: Iterable[Person]) -> Roster[Person]:
    """Each is shown as they were most often typed, and namesakes with their keys."""
    uses = Counter(typed)
    spellings = list(uses)
    number_of = dict(zip(spellings, _numbers(_identities(spellings)), strict=True))
    commonest_first = sorted(spellings, key=uses.__getitem__, reverse=True)
    usual = {number_of[person]: person for person in reversed(commonest_first)}
    names = [usual[number].name for number in range(len(usual))]
    keys = {number: person.key for person, number in number_of.items() if person.key}
    respelt = {(p.name, names[n]): None for p, n in number_of.items() if p.name != names[n]}
    namesakes = Counter(map(folded, names if keys else ()))
    for number, key in keys.items():
        if namesakes[folded(names[number])] > 1:
            names[number] = Person(names[number], usual[number].key or key).name_with_key
    return Roster(
        names,
        number_of,
        respelt=[_read_as(*pair) for pair in respelt],
        keys={names[number]: key for number, key in keys.items()},
    )


def _identities(people: list[Person]) -> Iterable[Hashable]:
    """A key tells namesakes apart, and joins the spellings of one name."""
    names = [folded(person.name) for person in people]
    keys_of_name = defaultdict(set)
    for person, name in zip(people, names, strict=True):
        if person.key:
            keys_of_name[name].add(folded(person.key))
    for person, name in zip(people, names, strict=True):
        keys = {folded(person.key)} if person.key else keys_of_name.get(name, ())
        yield ("key", *keys) if len(keys) == 1 else name


def _numbers(identities: Iterable[Hashable]) -> list[int]:
    """From 0, in the order of their first appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(identity, len(numbers)) for identity in identities]


def _read_as(typed: str, shown: str) -> Message:
    return Message("{typed!r} as {shown!r}", typed=typed, shown=shown)


def reviewers_named(people: Roster[Person], wanted: Sequence[str], option: str) -> set[int]:
    numbers = set()
    for name in wanted:
        found = people.numbers(name)
        if len(found) != 1:
            raise InputError(
                "{who} called {name!r}. Give {option} a name as the result shows it; the nearest "
                "are {near}.",
                code="unknown_reviewer",
                who=Message("Several reviewers are" if found else "No reviewer is"),
                name=name,
                option=Option(option),
                near=[people.names[n] for n in sorted(found)] or _nearest(name, people.names),
            )
        numbers |= found
    return numbers


def submissions_named(
    submissions: Roster[str], titles: Mapping[str, str], wanted: Sequence[str]
) -> list[str]:
    """By id, or else by a title that only one has."""
    found = []
    for name in wanted:
        titled = [typed for typed, title in titles.items() if folded(title) == folded(name)]
        shown = submissions.shown(name) or (len(titled) == 1 and submissions.shown(titled[0]))
        if not shown:
            raise InputError(
                "No submission is called {name!r}. Give {option} an id as the result shows it; "
                "the nearest are {near}.",
                code="unknown_submission",
                name=name,
                option=Option("drop_submissions"),
                near=_nearest(name, submissions.names),
            )
        found.append(shown)
    return found


def _nearest(name: str, names: Sequence[str]) -> list[str]:
    return difflib.get_close_matches(name, names, 5, cutoff=0)
