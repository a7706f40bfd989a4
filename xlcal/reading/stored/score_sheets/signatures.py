"""Whose a score sheet is, once another name has been typed over its reviewer's."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from xlcal.messages import Message
from xlcal.notices import warning
from xlcal.reading.findings import Doubt, Finding, Offer
from xlcal.reading.raw import Person
from xlcal.reading.stored.score_sheets.handout import Copy, Pair
from xlcal.scale import folded
from xlcal.settings import Settings


def with_signers(copies: list[Copy], listed: set[Pair], settings: Settings) -> list[Copy]:
    """Give each copy the reviewer whom its signature means. `listed` is all that was dealt."""
    people = {name: Person(name) for name, _ in listed}
    people |= {copy.dealt_to.name: copy.dealt_to for copy in copies if copy.is_marked}
    respelt = dict(text.rpartition("=")[::2] for text in settings.read_as)
    meant = {folded(old): new.strip() for old, new in respelt.items()}
    return [_with_signer(copy, people, meant, settings) for copy in copies]


def _with_signer(
    copy: Copy, people: dict[str, Person], meant: dict[str, str], settings: Settings
) -> Copy:
    table = copy.table
    if copy.is_marked and table.person == copy.dealt_to:
        return copy
    name = meant.get(folded(table.person.name), table.person.name)
    same = [person for person in people.values() if folded(name) in map(folded, person)]
    alike = [p for p in people.values() if _is_short_for(name, p.name) and not settings.keeps(name)]
    fitting = same or ([copy.dealt_to] if copy.dealt_to in alike else alike)
    person = fitting[0] if len(fitting) == 1 else Person(name)
    handout = table.handout
    if not copy.is_marked:
        handout = replace(handout, reviewer=person.name, email=person.key)
    return replace(copy, table=replace(table, person=person, handout=handout))


def _is_short_for(typed: str, name: str) -> bool:
    """As `Ann`, `A. Zeller` and `Zeller, Ann` are for Ann Zeller."""
    own, words = (re.findall(r"\w+", folded(text)) for text in (typed, name))
    initials = [word[0] for word in words if word not in own]
    return any(word in words for word in own) and all(word in words + initials for word in own)


def stand_ins(
    copies: list[Copy], answered: set[Pair], listed: set[Pair], settings: Settings
) -> Iterator[Finding]:
    """Report each filled sheet under a name that it was not dealt to."""
    reviewers, signers = {name for name, _ in listed}, {name for name, _ in answered}
    filled = [copy for copy in copies if copy.table.person.name in signers]
    for copy in filled:
        name = copy.table.person.name
        if name in reviewers and name == copy.dealt_to.name:
            continue
        owners = [copy.dealt_to.name] if copy.is_marked else _holders(copy, listed)
        has_twin = any(
            other.table.person.name != name and other.dealt_to.name in owners for other in filled
        )
        if has_twin and name not in reviewers and not settings.keeps(name):
            yield _same_or_another(copy, owners)
        elif copy.is_marked:
            yield warning(
                "{file} was made for {dealt_to}, but now names {person} as its reviewer, and "
                "counts as theirs. If they are one person, type the first name back.",
                code="sheet_renamed",
                file=copy.name,
                dealt_to=copy.dealt_to.name,
                person=name,
            )


def _holders(copy: Copy, listed: Collection[Pair]) -> list[str]:
    """Find who was dealt every submission on a sheet that has lost its hidden row."""
    pile = {name for _, name in copy.table.rows()} & {name for _, name in listed}
    reviewers = sorted({reviewer for reviewer, _ in listed})
    return [who for who in reviewers if pile and all((who, name) in listed for name in pile)]


def _same_or_another(copy: Copy, owners: list[str]) -> Doubt:
    name = copy.table.person.name
    question = warning(
        "{file} is signed {name!r}, and the sheet of {owners} has also come back under another "
        "name. One person must not count twice.",
        code="signed_twice",
        file=copy.name,
        name=name,
        owners=owners,
    )
    same = [
        Offer(Message("{name!r} is {who}", name=name, who=who), {"read_as": [f"{name}={who}"]})
        for who in owners
    ]
    another = Offer(Message("{name!r} is another reviewer", name=name), {"keep": [name]})
    return Doubt(question, [*same, another], must_stop=True)
