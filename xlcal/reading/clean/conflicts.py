"""Conflicts of interest: who has one with what, and who is their own reviewer."""

import difflib
import re
from collections.abc import Iterable, Mapping

from xlcal.messages import Message
from xlcal.notices import Notice, note, warning
from xlcal.reading.clean.identities import Roster, Rosters, name_words
from xlcal.reading.raw import Person, RawReviews
from xlcal.reading.vocabulary.headings import AUTHORS, CONFLICTS, matches
from xlcal.scale import folded
from xlcal.sheets.values import label

Pairs = frozenset[tuple[str, str]]  # each a reviewer and a submission, as the result shows them

_BETWEEN_NAMES = re.compile(r"[;&/\n]|\band\b")
_LIKELY_TYPO = 0.8  # difflib's ratio


def matched(
    pairs: Iterable[tuple[Person, str]],
    people: Roster[Person],
    submissions: Roster[str],
    titles: Mapping[str, str],
) -> tuple[Pairs, list[Notice]]:
    """The conflicts among these people and submissions, and notices of what matched nobody."""
    found: set[tuple[str, str]] = set()
    strangers: dict[str, None] = {}
    unknown_ids: dict[str, None] = {}
    pairs = list(pairs)
    by_title = {folded(title): name for name, title in titles.items()} if pairs else {}
    for person, typed in pairs:
        reviewers = _reviewers(people, person)
        whole = submissions.shown(typed) or by_title.get(folded(typed))
        for part in [whole] if whole else filter(None, re.split(r" ?[,;] ?", typed)):
            if name := submissions.shown(part) or submissions.shown(part.lstrip("#")):
                found.update((reviewer, name) for reviewer in reviewers)
            else:
                unknown_ids[part] = None
        if not reviewers:
            strangers[person.name] = None
    notices = [
        _unmatched(Message(what), list(unknown), known, bool(found))
        for what, unknown, known in (
            ("reviewer", strangers, people.names),
            ("submission", unknown_ids, submissions.names),
        )
        if unknown
    ]
    return frozenset(found), notices


def _reviewers(people: Roster[Person], person: Person) -> list[str]:
    """By email first. A shared name stands for each namesake, which is the safer error."""
    numbers = people.numbers(person.key) or people.numbers(person.name)
    return [people.names[n] for n in numbers] or people.with_words(name_words(person.name))


def _unmatched(what: Message, unknown: list[str], known: list[str], any_match: bool) -> Notice:
    """A committee's list also names members with no reviews, so only a likely typo is a warning."""
    words = [name for name in known if not name[-1:].isdigit()]
    mistyped = any(difflib.get_close_matches(n, words, 1, _LIKELY_TYPO) for n in unknown[:20])
    return (warning if mistyped or not any_match else note)(
        "Some conflicts were not applied, because no {what} is called {unknown!r}. If one is "
        "spelt otherwise here, correct the list of conflicts.",
        code="unmatched_conflicts",
        what=what,
        unknown=unknown,
    )


def noted_beside(raw: RawReviews, rosters: Rosters) -> Pairs:
    """Find the reviewers who are named in a submission's column of conflicts."""
    return frozenset(
        (who, shown)
        for what, name in _named_under(CONFLICTS, raw)
        if (shown := rosters.submissions.shown(what)) and not name.isdigit()
        for who in _reviewers(rosters.people, Person(name))
    )


def _named_under(heading: str, raw: RawReviews) -> set[tuple[str, str]]:
    """Give each submission with each name that stands beside it, under such a heading."""
    columns = (each.facts for each in raw.descriptions if matches(heading, each.heading))
    cells = {(fact.submission, fact.value) for facts in columns for fact in facts}
    return {
        (submission, label(name))
        for submission, cell in cells
        for part in _BETWEEN_NAMES.split(cell if isinstance(cell, str) else label(cell))
        for name in (part, *part.split(","))  # a comma parts two names, or those of one person
    }


def own_work(raw: RawReviews, rosters: Rosters, titles: Mapping[str, str]) -> Pairs:
    """Find where a reviewer's name is a submission's id, its title, or one of its authors."""
    # Reviewer 3 and paper 3, or judge A and team A, are not one.
    named = (name for name in rosters.people.names if sum(map(str.isalpha, name)) > 1)
    reviewer = {name.casefold(): name for name in named}
    owners = [*((name, name) for name in rosters.submissions.names), *titles.items()]
    owners += _named_under(AUTHORS, raw)
    return frozenset(
        (reviewer[name.casefold()], shown)
        for submission, name in owners
        if name.casefold() in reviewer and (shown := rosters.submissions.shown(submission))
    )
