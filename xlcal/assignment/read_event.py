"""An event as the chair's two lists give it, or as an earlier result does."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from xlcal.assignment.event import Event
from xlcal.assignment.name_list import (
    REVIEWERS,
    SUBMISSIONS,
    ListedReviewer,
    ListedSubmission,
    lists_people,
    noun_of,
    reviewers_in,
    submissions_in,
    unused_headings,
)
from xlcal.assignment.name_table import NameTable, name_table
from xlcal.messages import Fix, Step
from xlcal.notices import InputError, Notice, note, warning
from xlcal.reading.books.lookups import read_conflicts
from xlcal.reading.clean.conflicts import matched
from xlcal.reading.clean.identities import reviewer_roster, reviewers_named, submission_roster
from xlcal.reading.raw import Person
from xlcal.reading.receipt import Reading
from xlcal.reading.stored.score_sheets.chairs_files import COSTS
from xlcal.reading.stored.score_sheets.handout import SUBMISSION, id_finder
from xlcal.reading.vocabulary.headings import LOCATION, matches
from xlcal.reading.vocabulary.weights import weighted
from xlcal.results import Result
from xlcal.scale import Scale, folded
from xlcal.settings import Settings
from xlcal.sheets.amounts import amounts
from xlcal.sheets.values import is_name, label

DEFAULT_SCALE = Scale(1.0, 5.0)


def event_from_lists(reviewers: Path, submissions: Path, settings: Settings) -> Event:
    who = name_table(reviewers, REVIEWERS, settings.encoding)
    what = name_table(submissions, SUBMISSIONS, settings.encoding)
    listed = submissions_in(what)
    event = Event(
        reviewers_in(who),
        listed,
        settings.scale or DEFAULT_SCALE,
        _weights(settings),
        noun=noun_of(what),
        notices=[*_reading_notes(who), *_reading_notes(what), *_unreadable_costs(listed)],
    )
    return _with_conflicts(event, settings)


def _reading_notes(table: NameTable) -> Iterator[Notice]:
    first_line = list(map(label, table.headings.values()))
    if len(first_line) == 1 and folded(first_line[0]) != "name":  # a team may be called Project
        yield note(
            "{text!r} in {file} was read as a heading. If it is a name, put the heading Name "
            "above it and deal again.",
            code="first_line_is_heading",
            text=first_line[0],
            file=table.file,
        )
    if headings := unused_headings(table):
        yield note(
            "Not used in {file}: {headings!r}. {help} lists the headings that are.",
            help=Step("xlcal assign --help", "The manual's page on dealing"),
            code="unused_columns",
            file=table.file,
            headings=headings,
        )


def _unreadable_costs(submissions: list[ListedSubmission]) -> Iterator[Notice]:
    costs = amounts([submission.cost for submission in submissions])
    lacking = [item.name for item, cost in zip(submissions, costs, strict=True) if cost is None]
    if lacking and any(submission.cost for submission in submissions):
        yield warning(
            "No cost can be read for {names!r}. To fund within a budget, type it into {file}, "
            "beside the sheets.",
            code="unreadable_costs",
            names=lacking,
            file=COSTS,
        )


def _weights(settings: Settings) -> dict[str, float]:
    weights = {}
    for heading, weight in settings.criteria:
        name, stated, _ = weighted(label(heading))
        weights[name] = next(given for given in (weight, stated, 1.0) if given is not None)
    if folded(SUBMISSION) in map(folded, weights):
        raise InputError(
            "{heading!r} heads a score sheet's first column. Give that criterion another name.",
            code="bad_criteria",
            heading=SUBMISSION,
        )
    return weights


def event_after(result: Result, settings: Settings, late_list: Path | None = None) -> Event:
    """Take the lists and the rubric from a result, with any dropouts and late entries."""
    panel, dropouts = result.reading.panel, _dropouts(result, settings)
    limits = {**panel.most_reviews, **dict.fromkeys(dropouts, 0)}
    places = {heading: own for heading, own in panel.details.items() if matches(LOCATION, heading)}
    people = [values for heading, values in panel.details.items() if lists_people(heading)]
    reviewers = [
        ListedReviewer(name, panel.reviewer_keys.get(name, ""), limits.get(name))
        for name in panel.reviews.reviewers
    ]
    submissions = [
        ListedSubmission(
            name,
            title=panel.titles.get(name, ""),
            track=", ".join(panel.tracks.get(name, ())),
            people=tuple(label(values.get(name)) for values in people),
            location=tuple((heading, label(own.get(name))) for heading, own in places.items()),
        )
        for name in panel.reviews.submissions
    ]
    is_rubric = any(criterion.weight for criterion in panel.criteria)
    weights = {criterion.name: criterion.weight for criterion in panel.criteria if is_rubric}
    scale, notices = (settings.scale, []) if settings.scale else _scale_of(result.reading)
    event = Event(
        reviewers, submissions, scale, weights, panel.conflicts, panel.noun, notices, dropouts
    )
    if late_list:
        event = _with_late_entries(event, name_table(late_list, SUBMISSIONS, settings.encoding))
    return _with_conflicts(event, settings)


def _dropouts(result: Result, settings: Settings) -> list[str]:
    """Find them by name or email, also among those whom the result itself has dropped."""
    panel = result.reading.panel
    names = [*panel.reviews.reviewers, *result.settings.drop_reviewers]
    roster = reviewer_roster(Person(name, panel.reviewer_keys.get(name, "")) for name in names)
    numbers = reviewers_named(roster, settings.drop_reviewers, "drop_reviewers")
    return [roster.names[number] for number in sorted(numbers)]


def _with_late_entries(event: Event, table: NameTable) -> Event:
    """Add those that are new. The list may hold the earlier submissions too."""
    known, late = {each.name: each for each in event.submissions}, []
    as_dealt = id_finder(known)
    for row, entry in zip(table.rows, submissions_in(table), strict=True):
        earlier = known.get(as_dealt(entry.name) or "")
        if earlier is None:
            late.append(entry)
        elif entry.title and earlier.title and folded(entry.title) != folded(earlier.title):
            raise table.refusal(
                row,
                "{place} has {name!r} as {title!r}, but the result has it as {earlier!r}. Give a "
                "late entry a name of its own, or delete the row.",
                name=entry.name,
                title=entry.title,
                earlier=earlier.title,
            )
    if not late:
        raise InputError(
            "{file} holds no late entry: the result has each of its names already. Add the new "
            "ones, each under a name of its own.",
            code="bad_name_list",
            file=table.file,
        )
    notices = [*event.notices, *_reading_notes(table), *_unreadable_costs(late)]
    names = [entry.name for entry in late]
    return replace(event, submissions=[*event.submissions, *late], late=names, notices=notices)


def _scale_of(reading: Reading) -> tuple[Scale, list[Notice]]:
    scale = reading.reviews.scale
    if scale.words or not reading.receipt.scale_assumed:
        return scale, []
    lowest = math.floor(scale.lowest)
    highest = max(math.ceil(scale.highest), lowest + 1)
    scale = Scale(highest, lowest) if scale.span < 0 else Scale(lowest, highest)
    doubt = warning(
        "The scale {scale} is only assumed from the scores so far. If the reviewers had another, "
        "deal again into a new folder and {fix}.",
        code="scale_assumed",
        scale=str(scale),
        fix=Fix("scale"),
    )
    return scale, [doubt]


def _with_conflicts(event: Event, settings: Settings) -> Event:
    """Add the conflicts in the table of reviewers, and those in a file of their own."""
    listed = [
        (Person(who.name), who.conflicts) for who in event.reviewers if is_name(who.conflicts)
    ]
    if settings.conflicts:
        listed += read_conflicts(Path(settings.conflicts), settings.encoding)
    conflicts, notices = matched(
        listed,
        reviewer_roster(event.people.values()),
        submission_roster(submission.name for submission in event.submissions),
        {submission.name: submission.title for submission in event.submissions},
    )
    return replace(event, conflicts=event.conflicts | conflicts, notices=[*event.notices, *notices])
