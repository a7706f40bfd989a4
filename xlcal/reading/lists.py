"""Reads a list, one review a row, into a draft. Every system's export goes through here."""

from collections.abc import Sequence
from dataclasses import replace

from xlcal.notices import InputError, Notice, counted
from xlcal.reading.cells import Cell, Sheet
from xlcal.reading.columns import NOBODY, Column, first
from xlcal.reading.draft import Draft, Entry, Person
from xlcal.reading.headings import TOTAL, means
from xlcal.reading.layouts import Patterns
from xlcal.reading.roles import Listing, Roles, review_columns
from xlcal.reading.scores import confidence_value
from xlcal.reading.values import described, is_error, is_mark, is_name, label, number, remedy
from xlcal.settings import Settings


def read_lists(listings: Sequence[Listing], settings: Settings) -> Draft:
    """Several listings are the tracks of one conference."""
    layout = listings[0].layout
    draft = Draft(is_grid=False, shape="one review a row", system=layout.system)
    draft.rows_in_time_order = layout.rows_in_time_order
    for listing in listings:
        sheet, numbers = listing.sheet, [column.number for column in listing.columns]
        bottom = max(listing.rows, default=listing.heading_row)
        draft.areas.append(sheet.area(listing.heading_row, min(numbers), bottom, max(numbers)))
        _refuse_spilled_decimals(listing, max(numbers))
        reviews = review_columns(listing, settings)
        if len(reviews) > 1:
            draft.shape = "several reviews a row"
        for roles in reviews:
            roles = _with_usable_confidence(draft, roles, settings)
            _read_reviews(draft, listing, roles, settings, alone=len(reviews) == 1)
            if roles.score is reviews[0].score:
                _note_columns(draft, roles)
    return draft


def _refuse_spilled_decimals(listing: Listing, last: int) -> None:
    """`Ann,P1,4,5` under three headings must not be read as 4."""
    sheet = listing.sheet
    for row in listing.rows if sheet.origin == "text" else ():
        if last + 1 in sheet.rows[row] and number(sheet.rows[row][last + 1]) is not None:
            raise sheet.refusal(
                row,
                last + 1,
                "holds a number under no heading. A comma in a score or a name may have split a "
                "cell in two: put that cell in quotes, or give the column a heading.",
            )


def _with_usable_confidence(draft: Draft, roles: Roles, settings: Settings) -> Roles:
    """A column of prose about expertise, found by its heading alone, need not stop the ranking."""
    if roles.confidence is None or settings.confidence_column:
        return roles
    cells = [cell for cell in roles.confidence.sample() if not is_error(cell)]
    if 2 * sum(confidence_value(cell) is None for cell in cells) <= len(cells):
        return roles
    message = (
        f"The column '{roles.confidence.heading}' was not used as confidence, because it holds "
        "neither numbers nor low, medium, high and expert."
    )
    draft.notices.append(Notice("warning", message))
    return replace(roles, confidence=None)


def _note_columns(draft: Draft, roles: Roles) -> None:
    taken = {
        "reviewer": roles.reviewer,
        "told apart by": roles.reviewer_key,
        "submission": roles.submission,
        "score": roles.score,
        "confidence": roles.confidence,
    }
    for role, column in taken.items():
        if column:
            heading = "[in the headings]" if isinstance(column, str) else column.heading
            earlier = draft.columns.setdefault(role, heading)
            if heading not in earlier:
                draft.columns[role] = f"{earlier} / {heading}"


def _read_reviews(
    draft: Draft, listing: Listing, roles: Roles, settings: Settings, alone: bool
) -> None:
    sheet, layout = listing.sheet, listing.layout
    blank: list[Cell] = [None] * len(listing.rows)

    def cells(patterns: Patterns) -> list[Cell]:
        column = first(listing.columns, patterns)
        return column.cells if column and column is not roles.submission else blank

    if isinstance(roles.submission, str):
        submissions = [roles.submission] * len(blank)
    else:
        submissions = _labels(listing, roles.submission)
    people = _people(draft, listing, roles, submissions, settings)
    titles, tracks = cells(layout.title), cells(layout.track)
    versions, days, hours = cells(layout.version), cells(layout.time), cells(layout.time_of_day)
    slots = [cells((pattern,)) for pattern in layout.slot]
    sure = roles.confidence or Column("", 0, blank)
    totals = {text for text in {*submissions, *(p.name for p in people)} if means(TOTAL, text)}

    for index, row in enumerate(listing.rows):
        person, submission, score = people[index], submissions[index], roles.score.cells[index]
        if reason := _no_review(sheet, row, roles, person, submission, score, totals):
            draft.skipped[reason] += alone or score is not None
            continue
        draft.submissions.append(submission)
        if titles[index] is not None and not is_error(titles[index]):
            draft.titles.setdefault(submission, label(titles[index]))
        if tracks[index] is not None or layout.sheet_is_track:
            draft.tracks.setdefault(submission, label(tracks[index]) or _track_name(listing))
        if score is None and not alone:
            continue  # an empty cell among several reviews a row
        if not person.name and (score is None or is_mark(score)):
            draft.skipped["without a score"] += 1
        elif not person.name:
            raise _unnamed(sheet, row, roles.reviewer, "reviewer", score)
        else:
            when = days[index] if hours[index] is None else _joined(days[index], hours[index])
            slot = tuple(label(part[index]) for part in slots)
            draft.entries.append(
                Entry(
                    *(person, submission, score, sheet, row, roles.score.number),
                    *(sure.cells[index], sure.number, versions[index], when),
                    slot if all(slot) else (),
                )
            )


def _no_review(
    sheet: Sheet,
    row: int,
    roles: Roles,
    person: Person,
    submission: str,
    score: Cell,
    totals: set[str],
) -> str | None:
    """Why a row is no review and no submission either, if so."""
    if person.name in totals or submission in totals:
        return "holding totals"
    if score is None or is_mark(score):
        is_note = len(sheet.rows[row]) == 1 and len(submission.split()) > 3
        return "without a score" if is_note or not is_name(submission) else None
    if person.name == roles.reviewer.heading and label(score) == roles.score.heading:
        return "repeating the headings"
    if not (person.name and submission) and _is_total(sheet, row, roles.score):
        return "holding totals"
    if submission or isinstance(roles.submission, str):
        return None
    raise _unnamed(sheet, row, roles.submission, "submission", score)


def _is_total(sheet: Sheet, row: int, score: Column) -> bool:
    labelled = any(means(TOTAL, cell) for cell in sheet.rows[row].values())
    return labelled or (row, score.number) in sheet.computed


def _unnamed(sheet: Sheet, row: int, column: Column, role: str, score: Cell) -> InputError:
    complaint = f"names no {role} for the score {described(score)}. Fill it in, or delete the row."
    return sheet.refusal(row, column.number, complaint)


def _labels(listing: Listing, column: Column) -> list[str]:
    sheet = listing.sheet
    labels = column.labels
    if sheet.merged:
        labels = [label(sheet.label_cell(row, column.number)) for row in listing.rows]
    for row, cell in zip(listing.rows, column.cells, strict=True):
        if is_error(cell):
            raise _not_a_name(sheet, row, column.number, cell)
    return labels


def _not_a_name(sheet: Sheet, row: int, column: int, cell: Cell) -> InputError:
    return sheet.refusal(row, column, f"holds {described(cell)} instead of a name. {remedy(cell)}.")


def _people(
    draft: Draft, listing: Listing, roles: Roles, submissions: list[str], settings: Settings
) -> list[Person]:
    layout = listing.layout
    names = _labels(listing, roles.reviewer)
    keys = _labels(listing, roles.reviewer_key) if roles.reviewer_key else [""] * len(names)
    keys = ["" if key.lower() in NOBODY else key for key in keys]
    people = [
        Person(key if key and name.lower() in NOBODY else name, key)
        for name, key in zip(names, keys, strict=True)
    ]
    if not settings.reviewer_column:
        _put_in_subreviewers(draft, listing, people)
    per_paper = means("|".join(layout.per_paper_reviewer), roles.reviewer.heading)
    unnamed = 0
    for index, (name, _) in enumerate(people):
        if name.lower() == "anonymous":
            people[index] = Person(f"anonymous, {listing.sheet.row_place(listing.rows[index])}")
            unnamed += 1
        elif per_paper and name and not any(sign in name for sign in "/~"):
            people[index] = Person(f"{submissions[index]}/{name}")
    message = (
        f"Signed 'anonymous': {counted(unnamed, 'row')}. Each counts as a different person, who "
        "cannot be calibrated. Fill in the names if you know them."
    )
    if unnamed and Notice("warning", message) not in draft.notices:
        draft.notices.append(Notice("warning", message))
    return people


def _put_in_subreviewers(draft: Draft, listing: Listing, people: list[Person]) -> None:
    parts = [first(listing.columns, (pattern,)) for pattern in listing.layout.subreviewer]
    key = first(listing.columns, listing.layout.subreviewer_key)
    for index, names in enumerate(zip(*(part.labels for part in parts if part), strict=True)):
        if name := " ".join(filter(None, names)):
            people[index] = Person(name, key.labels[index] if key else "")
            draft.columns["subreviewer"] = " + ".join(part.heading for part in parts if part)


def _joined(day: Cell, hour: Cell) -> str:
    return f"{label(day)} {label(hour)}".strip()


def _track_name(listing: Listing) -> str:
    """A1 has the whole name; a sheet's own name is cut at 31 characters."""
    above = listing.sheet.rows.get(1, {}) if listing.heading_row > 1 else {}
    return label(above.get(1)) or listing.sheet.name
