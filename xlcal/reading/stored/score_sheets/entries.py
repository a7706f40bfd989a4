"""What each row of a score sheet says: scores, a conflict, or only the reviewer's own average."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean, median

from xlcal.messages import Message
from xlcal.notices import warning
from xlcal.reading.clean.identities import submission_key
from xlcal.reading.findings import Doubt, Finding, NotRead, Offer
from xlcal.reading.stored.score_sheets.handout import CONFLICT, Copy, Pair, ScoreSheet
from xlcal.reading.tables.comments import comment_in_row
from xlcal.reading.vocabulary.headings import STATISTIC, TOTAL, matches
from xlcal.reading.vocabulary.scores import TICKS
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.values import is_conflict, is_mark, label, number, rating

_NO = r"(?:no|n|none|not|false|0|nein|non|nee|não)(?: (?:conflicts?|coi|of|interests?|known))*"
_ROUNDING = 0.5  # of an average that was worked out by hand


@dataclass(frozen=True, eq=False)
class Entry:
    """One row of one copy."""

    copy: Copy
    row: int
    submission: str
    scores: frozenset[tuple[str, object]]  # what each filled cell means, with its heading
    declares_conflict: bool
    has_comment: bool

    @property
    def pair(self) -> Pair:
        return self.copy.table.person.name, self.submission

    @property
    def place(self) -> str:
        return self.copy.table.sheet.row_place(self.row)

    def is_part_of(self, other: "Entry") -> bool:
        """Or the same as it. Scores with no conflict are no part of scores with one."""
        if self.declares_conflict or other.declares_conflict:
            return self.declares_conflict == other.declares_conflict
        return self.scores <= other.scores


def entries_of(
    copy: Copy, headings: list[str], dealt_ids: Collection[str], settings: Settings
) -> tuple[list[Entry], list[Finding]]:
    """Give the rows that hold a score or a conflict. `dealt_ids` are by `submission_key`."""
    table, entries, findings = copy.table, [], list[Finding]()
    rows, comments = dict(table.rows()), table.comment_columns(settings.comments_column)
    dealt_rows = [row for row, name in rows.items() if submission_key(name) in dealt_ids]
    for row, name in rows.items():
        if row not in dealt_rows and not settings.keeps(name):
            place, ignored_as = table.sheet.row_place(row), settings.ignores(name)
            if ignored_as or matches(f"{STATISTIC}|.* {TOTAL}", name):
                findings.append(
                    NotRead(Message("{name!r} in {at}", name=name, at=place), ignored_as)
                )
                continue
            if _sums_up(table, row, dealt_rows):
                findings.append(_summary_or_submission(name, place))
        cells = {heading: table.cell(row, heading) for heading in headings}
        scores = frozenset((h, rating(c) or c) for h, c in cells.items() if c is not None)
        remark = _under_conflict(table, row)
        is_declared = _declares_conflict(remark, settings)
        has_comment = comment_in_row(table.sheet, row, comments) is not None
        entry = Entry(copy, row, name, scores, is_declared is not False, has_comment)
        if is_declared is None and scores:
            findings.append(_conflict_or_remark(entry, remark))
        if scores or entry.declares_conflict:
            entries.append(entry)
    return entries, findings


def _sums_up(table: ScoreSheet, row: int, others: list[int]) -> bool:
    """Whether each figure in the row is the mean, the median or the sum of its column."""

    def fits(heading: str, own: float) -> bool:
        column = [x for n in others if (x := number(table.cell(n, heading))) is not None]
        return bool(column) and any(abs(f(column) - own) <= _ROUNDING for f in (fmean, median, sum))

    figures = {h: number(table.cell(row, h)) for h in table.handout.score_headings}
    fitting = [fits(heading, own) for heading, own in figures.items() if own is not None]
    return bool(fitting) and all(fitting)


def _summary_or_submission(name: str, place: str) -> Doubt:
    question = warning(
        "{name!r} in {place} was dealt to nobody, and its figures may sum up the other rows.",
        code="added_row",
        name=name,
        place=place,
    )
    offers = [
        Offer(Message("{name!r} is only a summary", name=name), {"ignore": [name]}),
        Offer(Message("{name!r} competes too", name=name), {"keep": [name]}),
    ]
    return Doubt(question, offers, must_stop=True)


def _under_conflict(table: ScoreSheet, row: int) -> str:
    heading = table.handout.heading(CONFLICT)
    is_struck = (row, table.columns.get(heading)) in table.sheet.struck
    return "" if is_struck else label(table.cell(row, heading))


def _as_option(remark: str, meaning: str) -> str:
    """Give a value of `read_as` that can apply to no score and no name."""
    return f"{CONFLICT}: {remark}={meaning}"


def _declares_conflict(remark: str, settings: Settings) -> bool | None:
    """None unless it is a plain yes or no, or the chair has said which it is."""
    text, said = folded(remark).rstrip(".!"), set(map(folded, settings.read_as))
    if text in TICKS or is_conflict(text) or folded(_as_option(remark, "yes")) in said:
        return True
    is_no = not text or is_mark(text) or re.fullmatch(_NO, text)
    return False if is_no or folded(_as_option(remark, "no")) in said else None


def _conflict_or_remark(entry: Entry, remark: str) -> Doubt:
    question = warning(
        "{name} scored {submission} in {place}, but wrote {remark!r} under Conflict.",
        code="conflict_unclear",
        name=entry.pair[0],
        submission=entry.submission,
        place=entry.place,
        remark=remark,
    )
    offers = [
        Offer(Message("that is a conflict"), {"read_as": [_as_option(remark, "yes")]}),
        Offer(Message("those scores count"), {"read_as": [_as_option(remark, "no")]}),
    ]
    return Doubt(question, offers, must_stop=True)
