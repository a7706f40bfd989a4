"""A row for each submission, for a mail merge to its authors.

It holds the outcome and what the reviewers said. It has no reviewer's name, no rank and no chance,
so nothing in it can argue against the decision.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from xlcal.decisions.meeting import BELOW_MINIMUM
from xlcal.decisions.prizes import ordinal
from xlcal.messages import counted, listed
from xlcal.notices import InputError, Notice, warning
from xlcal.panel import Panel
from xlcal.ranks import natural
from xlcal.reading.vocabulary.headings import AUTHORS, PERSON, matches
from xlcal.report.styles import HEADING, LINE_HEIGHT, RULE, Styles, lines_needed, put
from xlcal.report.tables import Value, score_writer
from xlcal.report.text_files import write_rows
from xlcal.results import Result, Submission
from xlcal.scale import unaccented
from xlcal.sheets.cells import LONGEST_TEXT

_ALWAYS = ("Submission", "Contact", "Title", "Outcome", "Scores", "Comments")
_WIDTHS = {"Title": 40, "Contact": 30, "Authors": 30, "Reason": 40, "Comments": 90}
_LETTER = {"valign": "top", "align": "left", "text_wrap": True, "bottom": 1, "border_color": RULE}
_LONGEST_SIGNATURE = 50
_ADDRESS = r"(?:contact )?e-?mails?(?: address(?:es)?)?|contacts?"
_SUBMITTERS = (
    r"(?:(?:primary|corresponding|contact|lead) )*"
    rf"(?:{AUTHORS}|candidate|submitter|pi|principal investigator|contact|team(?: lead(?:er)?)?)"
    rf"(?:'?s)?(?:[ -](?:{_ADDRESS}))?"
)
_EMAIL = re.compile(r"[^\s@,;<>]+@[^\s@,;<>]+\.\w+")


def write_letters(result: Result, path: Path) -> None:
    rows = _rows(result)
    if path.suffix.lower() == ".csv":
        write_rows(rows, path, "utf-8-sig")
        return
    if too_long := [row[0] for row in rows if any(len(str(x)) > LONGEST_TEXT for x in row)]:
        raise InputError(
            "The comments on {ids} are too long for a cell. Write the letters as .csv.",
            code="comments_too_long",
            ids=too_long,
        )
    from xlsxwriter import Workbook  # slow to import

    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as workbook:
        styles, sheet = Styles(workbook), workbook.add_worksheet("Letters")
        workbook.set_properties({"author": "xlcal"})
        sheet.freeze_panes(1, 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        widths = [_WIDTHS.get(str(heading), 16) for heading in rows[0]]
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        for number, row in enumerate(rows):
            sheet.set_row(number, LINE_HEIGHT * max(map(lines_needed, map(str, row), widths)))
            look = styles(**_LETTER) if number else styles(**HEADING)
            for column, value in enumerate(row):
                put(sheet, number, column, value, look)
    path.write_bytes(data.getvalue())


def letters_line(result: Result) -> str:
    """Say what the file holds, and which rows are not ready to send."""
    contacts, everyone = _contacts(result), result.submissions
    lacking = {
        "still open, with no outcome": sum(s.outcome is None for s in everyone),
        "with no contact": sum(s.id not in contacts for s in everyone),
    }
    parts = [counted(len(everyone), "letter"), *(f"{n:,} {why}" for why, n in lacking.items() if n)]
    if headings := list(map(repr, _contact_columns(result.reading.panel))):
        parts.append(f"contacts from {listed(headings)}")
    if not any(comment.for_authors for comment in result.reading.panel.comments.values()):
        parts.append("no comment is known to be for authors")
    return "; ".join(parts)


def about_letters(result: Result) -> list[Notice]:
    """Give what the chair should see to before sending them."""
    return [*_about_names(result), *_about_close_prizes(result), *_about_private_comments(result)]


def _about_close_prizes(result: Result) -> Iterator[Notice]:
    places = [place for cut in result.cuts for place in cut.places]
    places += [place for x in result.special_prizes if x.is_offered for place in x.places]
    close = [place for place in places if place.too_close_to]
    if ids := {name for place in close for name in (place.submission, *place.too_close_to)}:
        yield warning(
            "The letters follow the sheet Winners, where these are too close to call: {ids:20}. "
            "To settle a prize, type a final decision such as accept (2nd).",
            code="prizes_not_settled",
            ids=sorted(ids, key=natural),
        )


def _about_private_comments(result: Result) -> Iterator[Notice]:
    """Late reviews come in a file of their own, whose comments may have another heading."""
    comments = result.reading.panel.comments
    late = {pair: comments[pair] for pair in result.reading.added if pair in comments}
    left_out = {name for (_, name), comment in late.items() if not comment.for_authors}
    if left_out and any(comment.for_authors for comment in comments.values()):
        yield warning(
            "The reviews that you added for {ids:20} have comments that are not known to be for "
            "authors, so the letters leave them out. If they are, move them into the authors' "
            "column on the result's sheet Reviews.",
            code="late_comments_left_out",
            ids=sorted(left_out, key=natural),
        )


def _about_names(result: Result) -> Iterator[Notice]:
    """Warn of each comment in which an author could read who reviewed them."""
    reading = result.reading
    people = {*reading.reviews.reviewers, *(review.reviewer for review in reading.dropped)}
    words = {w for name in people for w in _capitalised(name.title()) if not matches(PERSON, w)}
    words |= {key.casefold() for key in reading.panel.reviewer_keys.values() if "@" in key}
    comments = _comments(result)

    def names_one(text: str) -> bool:
        signature = re.findall(r"\w+", unaccented(text[-_LONGEST_SIGNATURE:]))[-1:]
        found = {*_capitalised(text), *signature, *_EMAIL.findall(text.casefold())}
        return bool(words & found) or any(name in text for name in unspaced)

    unspaced = [name for name in people if not name.isascii()]  # as Chinese names are in a text
    naming = [
        s.id
        for s in result.submissions
        if any(map(names_one, [*comments.get(s.id, ()), s.outcome or ""]))
    ]
    if naming:
        yield warning(
            "The letter to {ids:20} may name a reviewer. Read it before you send the letters, and "
            "change it on the result's sheet Reviews if need be.",
            code="comment_names_reviewer",
            ids=sorted(naming, key=natural),
        )


def _capitalised(text: str) -> set[str]:
    """Give the words that could be names. Young is one, and young is not."""
    return {unaccented(word) for word in re.findall(r"[^\W\d_]{2,}", text) if word[0].isupper()}


def _rows(result: Result) -> list[list[Value]]:
    """In the order of the ids, since the order of the ranking would tell a rank."""
    panel, written = result.reading.panel, score_writer(result.reading.reviews.scale)
    contacts, comments, prizes = _contacts(result), _comments(result), _prizes(result)
    authors = next((own for heading, own in panel.details.items() if matches(AUTHORS, heading)), {})

    def letter(own: Submission) -> dict[str, Value]:
        is_funded = own.decision == "accept" and result.settings.budget is not None
        misses = own.proposal == BELOW_MINIMUM and own.decision == "reject"
        numbered = enumerate(comments.get(own.id, ()), 1)
        return {
            "Submission": own.id,
            "Contact": contacts.get(own.id),
            "Authors": authors.get(own.id),
            "Title": own.title,
            "Track": own.track,
            "Outcome": own.outcome,
            "Prize": ", ".join(prizes[own.id]) if own.decision == "accept" else None,
            "Awarded": (own.cost if own.awarded is None else own.awarded) if is_funded else None,
            "Reason": own.reason if misses else None,
            "Scores": ", ".join(map(written, own.scores)),
            **{f"Mean: {name}": x and round(x, 2) for name, x in own.criteria.items()},
            "Comments": "\n\n".join(f"Comment {number}: {text}" for number, text in numbered),
        }

    letters = [letter(own) for own in sorted(result.submissions, key=lambda s: natural(s.id))]
    headings = [
        heading
        for heading in letters[0]
        if heading in _ALWAYS or any(each[heading] not in (None, "") for each in letters)
    ]
    return [list(headings), *([_plain(each[heading]) for heading in headings] for each in letters)]


def _plain(value: Value) -> Value:
    """A letter should say 20000, and not 20000.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _comments(result: Result) -> dict[str, list[str]]:
    """Of the reviews that count. They are sorted, so that their order tells of no reviewer."""
    reviews, found = result.reading.reviews, defaultdict(list)
    for who, what in zip(reviews.reviewer.tolist(), reviews.submission.tolist(), strict=True):
        comment = result.reading.panel.comments.get(
            (reviews.reviewers[who], reviews.submissions[what])
        )
        if comment and comment.for_authors:
            found[reviews.submissions[what]].append(comment.for_authors)
    return {name: sorted(texts) for name, texts in found.items()}


def _contact_columns(panel: Panel) -> dict[str, dict[str, list[str]]]:
    """Give the addresses under each heading that says they are the submitters', by id.

    A bare Email column that holds nothing but reviewers' addresses is theirs.
    """
    reviewers = {key.casefold() for key in panel.reviewer_keys.values()}
    found = {}
    for heading, cells in panel.details.items():
        addresses = {name: own for name in cells if (own := _EMAIL.findall(str(cells[name])))}
        is_reviewers = all(x.casefold() in reviewers for own in addresses.values() for x in own)
        if matches(_SUBMITTERS, heading) or matches(_ADDRESS, heading) and not is_reviewers:
            found[heading] = addresses
    return {heading: own for heading, own in found.items() if own}


def _contacts(result: Result) -> dict[str, str]:
    found: dict[str, list[str]] = defaultdict(list)
    for column in _contact_columns(result.reading.panel).values():
        for name, addresses in column.items():
            found[name] += addresses
    return {name: "; ".join(dict.fromkeys(own)) for name, own in found.items()}


def _prizes(result: Result) -> dict[str, list[str]]:
    won = defaultdict(list)
    for place in (place for cut in result.cuts for place in cut.places):
        won[place.submission].append(f"{ordinal(place.place)} place")
    for prize in (each for each in result.special_prizes if each.is_offered):
        for place in prize.places:
            won[place.submission].append(prize.called(place))
    return won
