"""What a score sheet says about itself, and how one is read back.

Format 1 uses nothing but the cells of one sheet, since other programs drop defined names,
properties and hidden sheets, and CSV keeps nothing else. Chairs store these files, so every later
release must go on reading them.

    Reviewer            Ann Lee
    Score each team from 1 (worst) to 5 (best) ...
    xlcal score sheet   1       {"deal": ...}        hidden: the format, and a `Handout` as JSON

    Submission          Title   Idea   Demo   Conflict   Comment
"""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path

from xlcal.reading.clean.identities import submission_key
from xlcal.reading.layout import CommentColumn
from xlcal.reading.raw import Person
from xlcal.reading.tables.comments import stored_comment_columns
from xlcal.scale import folded, parse_scale
from xlcal.sheets.cells import Cell, Position, Sheet
from xlcal.sheets.values import label, number

Pair = tuple[str, str]  # the names of a reviewer and a submission

FORMAT = 1
MARKER = "xlcal score sheet"
REVIEWER, SUBMISSION, SCORE = "Reviewer", "Submission", "Score"
CONFLICT, COMMENT = "Conflict", "Comment"

ROLES = ("title", "track", "cost")  # among the keys of what is known of a submission

_CELL_LENGTH = 30_000  # Excel holds 32,767 characters in a cell
_TOP_ROWS = 20  # room for rows that a reviewer or a program inserted


@dataclass(frozen=True)
class Handout:
    """One reviewer's part of one deal. They can read all of it, so it holds nothing of others."""

    deal: str  # the same on all the sheets that were written together
    scale: str
    weights: dict[str, float]  # by criterion; empty for one overall score
    noun: str
    reviewer: str
    email: str = ""
    most_reviews: int | None = None
    # By id, each with its "title" and "track" where they are known. Early sheets have "cost" too.
    # Any other key is a heading that says where to find it, such as "Table".
    submissions: dict[str, dict[str, str]] = field(default_factory=dict)
    # As digests, so that a later round can respect them and yet no sheet names others' work.
    conflicts: list[str] = field(default_factory=list)
    # Likewise, in a later round: what the reviewer was given before, which tells the event.
    earlier: list[str] = field(default_factory=list)
    # Whether it says that authors will read Comment. On an early sheet, that is the reviewer's own.
    has_comments: bool = False

    @property
    def is_extra(self) -> bool:
        return bool(self.earlier)

    @property
    def score_headings(self) -> list[str]:
        return list(self.weights) or [SCORE]

    def heading(self, wanted: str) -> str:
        """For a column beside the scores, whose name a criterion may have taken."""
        taken = folded(wanted) in map(folded, self.weights)
        return self.heading(f"{wanted}*") if taken else wanted

    def cells(self) -> list[str | int]:
        """The hidden row. It is ASCII with no space, so no encoding or trimming can alter it."""
        text = json.dumps(asdict(self), separators=(",", ":")).replace(" ", r"\u0020")
        starts = range(0, len(text), _CELL_LENGTH)
        return [MARKER, FORMAT, *(text[start : start + _CELL_LENGTH] for start in starts)]


def digest(submission: str) -> str:
    return hashlib.sha256(submission_key(submission).encode()).hexdigest()[:12]


def id_finder(ids: Collection[str]) -> Callable[[str], str | None]:
    """Find an id as it was dealt. Reopening a CSV file turns 007 into 7."""
    by_key = {submission_key(name): name for name in ids}
    by_number = {number(name): name for name in ids if name.isdigit()}
    return lambda typed: by_key.get(submission_key(typed)) or by_number.get(number(typed))


@dataclass(frozen=True, eq=False)
class ScoreSheet:
    sheet: Sheet
    handout: Handout
    person: Person  # as the sheet now names them
    heading_row: int
    columns: dict[str, int]  # by heading, as it was written

    def cell(self, row: int, heading: str) -> Cell:
        return self.sheet.rows[row].get(self.columns.get(heading, 0))

    def comment_columns(self, wanted: str | None) -> tuple[CommentColumn, ...]:
        scores = {self.columns[heading] for heading in self.handout.score_headings}
        headings = {n: c for n, c in self.sheet.rows[self.heading_row].items() if n not in scores}
        own = self.columns.get(self.handout.heading(COMMENT)) if self.handout.has_comments else None
        return stored_comment_columns(headings, own, wanted)

    def rows(self) -> Iterator[tuple[int, str]]:
        """Each row that names a submission or holds a score, in whatever order they now stand."""
        as_dealt = id_finder(self.handout.submissions)
        for row in self.sheet.rows:
            typed = label(self.cell(row, SUBMISSION))
            name = as_dealt(typed)
            if name and row != self.heading_row:
                yield row, name
            elif row > self.heading_row and self._has_typed_score(row):
                if not typed:
                    raise self.sheet.refusal(
                        row,
                        self.columns[SUBMISSION],
                        "is empty, but its row holds a score. Type what was scored, or clear "
                        "the row.",
                        code="score_without_submission",
                    )
                yield row, typed

    def _has_typed_score(self, row: int) -> bool:
        """Formulas under the table are the reviewer's own averages."""
        columns = (self.columns[heading] for heading in self.handout.score_headings)
        cells = self.sheet.rows[row]
        return any(n in cells and (row, n) not in self.sheet.formulas for n in columns)


@dataclass(frozen=True, eq=False)
class Copy:
    path: Path
    table: ScoreSheet

    @property
    def name(self) -> str:
        return self.table.sheet.file_name

    @property
    def handout(self) -> Handout:
        return self.table.handout

    @property
    def dealt_to(self) -> Person:
        return Person(self.handout.reviewer, self.handout.email)

    @property
    def is_marked(self) -> bool:
        """Whether it still has its hidden row, which says to whom it was dealt."""
        return bool(self.handout.submissions)


def score_sheet(sheet: Sheet) -> ScoreSheet | None:
    """None for any other sheet."""
    marker = _find(sheet, MARKER)
    if marker is None:
        return None
    handout = _handout(sheet, *marker)
    found = _with_table(sheet, handout)
    if found is None:
        raise sheet.refusal(
            *marker,
            "marks a score sheet, but no row has all its headings: {headings!r:20}. Type them "
            "back over their columns.",
            code="score_sheet_changed",
            headings=[SUBMISSION, *handout.score_headings],
        )
    return found


def unmarked_score_sheet(sheet: Sheet, handouts: Iterable[Handout]) -> ScoreSheet | None:
    """One that has lost its hidden row, as on pasting, is known by its likeness to the others."""
    name = _named_reviewer(sheet)
    for handout in handouts if name else ():
        bare = replace(
            handout, reviewer=name, email="", most_reviews=None, submissions={}, conflicts=[]
        )
        found = _with_table(sheet, bare)
        if found and bare.heading(CONFLICT) in found.columns:
            return found
    return None


def _find(sheet: Sheet, text: str) -> Position | None:
    """Of a row that starts with this text."""
    for row, cells in islice(sheet.rows.items(), _TOP_ROWS):
        if cells[min(cells)] == text:
            return row, min(cells)
    return None


def _after(sheet: Sheet, row: int, column: int) -> list[Cell]:
    return [cell for n, cell in sheet.rows[row].items() if n > column]


def _handout(sheet: Sheet, row: int, column: int) -> Handout:
    version, *parts = _after(sheet, row, column) or [None]
    if (found := number(version)) and found > FORMAT:
        raise sheet.refusal(
            row,
            column,
            "marks a score sheet of format {found}, and this xlcal reads up to {known}. "
            "Upgrade xlcal.",
            code="newer_format",
            found=found,
            known=FORMAT,
        )
    try:
        stored = json.loads("".join(map(str, parts)))
        stored.pop("seed", None)  # which early sheets hold
        handout = Handout(**stored)
        parse_scale(handout.scale)
    except (ValueError, TypeError, AttributeError):
        raise sheet.refusal(
            row,
            column,
            "starts the hidden row in which a score sheet describes itself, and that row has "
            "been changed. Copy the scores into the sheet as it was handed out.",
            code="score_sheet_changed",
        ) from None
    return handout


def _named_reviewer(sheet: Sheet) -> str:
    place = _find(sheet, REVIEWER)
    return label(next(iter(_after(sheet, *place)), None)) if place else ""


def _with_table(sheet: Sheet, handout: Handout) -> ScoreSheet | None:
    needed = [SUBMISSION, *handout.score_headings]
    name = _named_reviewer(sheet) or handout.reviewer
    is_own = folded(name) == folded(handout.reviewer)
    person = Person(handout.reviewer, handout.email) if is_own else Person(name)
    for row, cells in sheet.rows.items():
        found = {folded(label(cell)): column for column, cell in reversed(cells.items())}
        if all(folded(heading) in found for heading in needed):
            headings = [*needed, handout.heading(CONFLICT), handout.heading(COMMENT)]
            columns = {text: found[folded(text)] for text in headings if folded(text) in found}
            return ScoreSheet(sheet, handout, person, row, columns)
    return None
