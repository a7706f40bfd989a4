"""A list of reviewers or of submissions: one name a line, or a table with headings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xlcal.assignment.name_table import ADDRESS, ListKind, NameTable, name_table
from xlcal.reading.clean.identities import submission_key
from xlcal.reading.raw import Person
from xlcal.reading.vocabulary.headings import (
    ID,
    LOCATION,
    PERSON,
    THING,
    TITLE,
    TRACK,
    matches,
    plain,
)
from xlcal.sheets.cells import Cell
from xlcal.sheets.values import described, is_name, label, number

_NAME = r"(?:full )?names?|nom|nombre"
_EMAIL = r"(?:.* )?e-?mail(?: ?address)?(?:es|s)?"
_CONFLICTS = r"(?:.* )?(?:conflicts?|coi)(?: .*)?"
_PEOPLE = (
    r"(?:.* )?(?:(?:co-?)?author|member|speaker|presenter|applicant|student|investigator|pi|lead"
    r"|leader|captain|contact|submitter|participant)s?(?: ?\(s\))?(?: names?| ?\d+)?"
)
_CONTACT_EMAIL = rf"(?:(?:{THING}|{_PEOPLE})(?:'s)? )?e-?mail(?: ?address)?(?:es|s)?(?: ?\d+)?"
_COUNTER = r"#|no|nr"  # heads a column that may only count the rows

REVIEWERS = ListKind(
    noun=PERSON,
    roles={
        "name": rf"{PERSON}s?(?:'?s? (?:full )?name)?|{_NAME}",
        "first name": r"first(?: ?name)?|given name|forename",
        "last name": r"last(?: ?name)?|family name|surname",
        "id": rf"(?:{PERSON} ?)?{ID}",
        "email": _EMAIL,
    },
    loose_roles={
        "most": r"(?:.* )?(?:max(?:imum)?|most|limit|cap|capacity|quota|load)(?:\W.*|reviews)?",
        "conflicts": _CONFLICTS,
    },
    example="Reviewer, Email and Most reviews",
)
SUBMISSIONS = ListKind(
    noun=THING,
    roles={
        "id": rf"(?:{THING} ?)?{ID}",
        "name": rf"{THING}s?(?: name)?|entries|{_NAME}",
        "title": TITLE,
        "track": rf"{TRACK}|tracks|categories",
    },
    loose_roles={
        "cost": r"(?:total |requested )?(?:cost|budget|amount|funding|request(?:ed)?)(?:\W.*)?",
        "location": LOCATION,
        "people": f"{_PEOPLE}|{_EMAIL}|{_CONFLICTS}",
    },
    example="Submission, Title and Track",
)


@dataclass(frozen=True)
class ListedReviewer:
    name: str
    email: str = ""
    most_reviews: int | None = None
    conflicts: str = ""  # submissions, as they were typed


@dataclass(frozen=True)
class ListedSubmission:
    name: str
    title: str = ""
    track: str = ""
    cost: str = ""  # as it was typed
    people: tuple[str, ...] = ()  # the cells that list those who must not review it
    email: str = ""  # of its contacts
    location: tuple[tuple[str, str], ...] = ()  # by heading, such as ("Table", "12")


def read_reviewers(path: Path) -> list[ListedReviewer]:
    return reviewers_in(name_table(path, REVIEWERS))


def read_submissions(path: Path) -> list[ListedSubmission]:
    return submissions_in(name_table(path, SUBMISSIONS))


def reviewers_in(table: NameTable) -> list[ListedReviewer]:
    """List the reviewers, with an email in the name of each who has a namesake."""
    listed = [_reviewer(table, row) for row in table.rows]
    uses = Counter(submission_key(who.name) for who in listed)
    lacking = {submission_key(who.name) for who in listed if not who.email}
    shared = {name for name in uses if uses[name] > 1} - lacking
    reviewers = [
        replace(who, name=Person(who.name, who.email).name_with_key)
        if submission_key(who.name) in shared
        else who
        for who in listed
    ]
    _check_names(table, [reviewer.name for reviewer in reviewers])
    return reviewers


def _reviewer(table: NameTable, row: int) -> ListedReviewer:
    def text(role: str) -> str:
        return table.text(row, table.columns(role))

    # `Name` beside `Surname` is a first name.
    name = f"{text('first name') or text('name')} {text('last name')}".strip()
    if table.columns("first name") and text("name"):
        name = text("name")
    email = text("email")
    if both := re.fullmatch(rf'"?(.+?)"? ?<({ADDRESS})>', name):  # as a mail program lists it
        name, email = both.groups()
    name = name or table.text(row, _unheaded_name_column(table) + table.columns("id")) or email
    return ListedReviewer(name, email, _most_reviews(table, row), text("conflicts"))


def _most_reviews(table: NameTable, row: int) -> int | None:
    text = table.text(row, table.columns("most"))
    if not is_name(text):
        return None
    most = number(text)
    if most is None or most < 0 or not most.is_integer():
        raise table.refusal(
            row,
            "{place} gives {text} as the most reviews. Type a whole number, or leave it empty "
            "for no limit.",
            text=described(text),
        )
    return int(most)


def submissions_in(table: NameTable) -> list[ListedSubmission]:
    name, titles = _name_and_titles(table)
    people = {n for n, heading in table.headings.items() if lists_people(heading)} - {name}
    headings = {n: label(heading) for n, heading in table.headings.items() if n != name}
    emails = [n for n, heading in headings.items() if matches(_CONTACT_EMAIL, heading)]
    places = [n for n in table.columns("location") if n != name]
    submissions = [
        ListedSubmission(
            name=table.text(row, [name]),
            title=table.text(row, titles),
            track=table.text(row, table.columns("track")),
            cost=table.text(row, table.columns("cost")),
            # Not tidied, since a new line may be all that parts two names.
            people=tuple(str(cell) for n, cell in table.sheet.rows[row].items() if n in people),
            email="; ".join(filter(None, (table.text(row, [n]) for n in emails))),
            location=tuple((headings[n], table.text(row, [n])) for n in places),
        )
        for row in table.rows
    ]
    _check_names(table, [submission.name for submission in submissions])
    return submissions


def lists_people(heading: Cell) -> bool:
    return matches(rf"{SUBMISSIONS.loose_roles['people']}|team(?: name)?|{_NAME}", heading)


def _name_and_titles(table: NameTable) -> tuple[int, list[int]]:
    """Find the columns of the name and of any title: in `#, Team, Project`, Team and Project."""
    ids, names, titles = map(table.columns, ("id", "name", "title"))
    things = [n for n in names if not matches(_PEOPLE, table.headings.get(n))]
    if things and ids and matches(_COUNTER, table.headings[ids[0]]):
        ids = []
    name = [*ids, *things, *names, *_unheaded_name_column(table), *titles, *table.roles][0]
    return name, [n for n in titles + things if n != name]


def noun_of(table: NameTable) -> str:
    """Give the table's own word for a submission, such as `team`."""
    found = re.match(THING, plain(table.headings.get(_name_and_titles(table)[0])))
    return found[0] if found else "submission"


def _unheaded_name_column(table: NameTable) -> list[int]:
    """Take the first column for the names, whatever its heading, if no other is headed so."""
    first = min(table.roles)
    is_taken = table.roles[first] not in (None, "location")
    return [] if is_taken or table.columns("name") or table.columns("id") else [first]


def unused_headings(table: NameTable) -> list[str]:
    unknown = [
        n for n, role in table.roles.items() if not role and n not in _unheaded_name_column(table)
    ]
    return [label(table.headings[column]) for column in unknown]


def _check_names(table: NameTable, names: Sequence[str]) -> None:
    first_rows: dict[str, int] = {}
    for row, name in zip(table.rows, names, strict=True):
        if not name:
            raise table.refusal(row, "{place} has no name. Type one, or delete the row.")
        first = first_rows.setdefault(submission_key(name), row)
        if first != row:
            raise table.refusal(
                row,
                "{place} repeats {name!r} from row {first}. Delete one of them or, if they "
                "differ, add something to a name that tells them apart.",
                name=name,
                first=first,
            )
