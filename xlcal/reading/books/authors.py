"""Each submission's authors and contacts, from a conference system's list of authors."""

import re
from collections import defaultdict

from xlcal.reading.clean.identities import submission_key
from xlcal.reading.raw import Description, Fact, RawReviews
from xlcal.reading.tables.table import Table
from xlcal.reading.vocabulary.headings import matches
from xlcal.reading.vocabulary.scores import TICKS
from xlcal.scale import folded
from xlcal.sheets.values import label

# As HotCRP's Authors, EasyChair's Authors and pretalx's speakers have them.
_HEADINGS = {
    "ids": "paper|submission #|proposal ids",
    "first": "(?:first|given)(?: name)?|name",
    "last": "(?:last|family)(?: name)?",
    "email": "e-?mail",
    "is contact": "iscontact|corresponding",
    "of speakers": "proposal ids",
}


def _columns(table: Table) -> dict[str, int]:
    return {
        role: number
        for role, pattern in _HEADINGS.items()
        for number, (text, _) in table.headings.items()
        if matches(pattern, text)
    }


def lists_authors(table: Table) -> bool:
    """Tell it from a list of reviewers or of conflicts, which has names and emails too."""
    roles = _columns(table).keys()
    return {"ids", "email"} <= roles and bool({"is contact", "of speakers"} & roles)


def author_details(raw: RawReviews, table: Table) -> list[Description]:
    """Where no author of a submission is marked as its contact, they all are."""
    columns, known = _columns(table), {submission_key(name): name for name in raw.submissions}
    authors = defaultdict(list)
    for row, cells in table.body.items():
        author = {role: label(cells.get(columns.get(role, 0))) for role in _HEADINGS}
        for key in map(submission_key, re.split(r"[\s,]+", author["ids"])):
            if key in known:
                authors[known[key]].append((row, author))
    names, emails = list[Fact](), list[Fact]()
    for submission, own in authors.items():
        people = [author for _, author in own]
        listed = [each for each in people if each["is contact"] != "nonauthor"]
        marked = [each for each in people if folded(each["is contact"]) in (*TICKS, "nonauthor")]
        for facts, texts in (
            (names, (f"{each['first']} {each['last']}".strip() for each in listed)),
            (emails, (each["email"] for each in marked or people)),
        ):
            text = "; ".join(filter(None, dict.fromkeys(texts)))
            facts.append(Fact(submission, text or None, table.sheet, own[0][0], columns["email"]))
    has_names = any(matches("authors", each.heading) for each in raw.descriptions)
    found = {"Authors": [] if has_names else names, "Contact email": emails}
    return [Description("detail", heading, facts) for heading, facts in found.items() if facts]
