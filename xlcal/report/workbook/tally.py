"""Ordinary formulas that count the final decisions as the chair types them.

Each is saved with its value, for viewers that do not calculate. None holds the chair's text: a
track's name or a word is compared with the cell that shows it.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from xlcal.decisions.finals import (
    BEFORE_A_REASON,
    HEDGES,
    ORDINARY_FORMS,
    STRUCK,
    Meaning,
    meaning,
    ordinary_meaning,
)
from xlcal.report.styles import CUT_COLOUR, GREY, INK
from xlcal.report.tables import money_format
from xlcal.report.workbook.page import Page
from xlcal.report.workbook.settings_sheet import ANSWERS, ANSWERS_NAME, WORDS_NAME
from xlcal.results import CutLine, Result
from xlcal.scale import folded

TRACKS = "Tracks"
TRACK_SEPARATOR = " | "

_MOST_TRACKS_ABOVE = 4  # more would crowd the submissions off the screen, so they get a sheet
_MOST_OWN_WORDS = 5
_LONGEST_WORD = 120  # COUNTIFS fails on more than 255 characters, and escaping may double them
_UNCLEAR = "No meaning yet"
_FIRST_COLUMN = 2  # the row's name runs on into the column before it
_TRACKS_COLUMN_WIDTH = 16
_LOOK = {"align": "left", "indent": 1, "shrink": True}


class Ranges(NamedTuple):
    """The columns of the Decisions sheet that are counted."""

    ids: str
    finals: str
    tracks: str | None  # where each takes its slot
    costs: str | None
    awards: str | None


class _Count(NamedTuple):
    label: str
    formula: str | None
    value: float
    number_format: str = "#,##0"


def slot_tracks(result: Result) -> dict[str, list[str]]:
    """For each submission, the tracks in which accepting it takes a slot."""
    tracks: dict[str, list[str]] = {}
    for cut in _track_cuts(result):
        for name in cut.slot_holders:
            tracks.setdefault(name, []).append(cut.track or "")
    with_quota = {cut.track for cut in _track_cuts(result)}
    for submission in result.submissions:  # a withdrawn one is counted too, and may come back
        if submission.id not in tracks and submission.track in with_quota:
            tracks[submission.id] = [submission.track or ""]
    return tracks


def rows_above(result: Result) -> int:
    """How many rows the tally takes on the Decisions sheet."""
    tracks = len(_track_cuts(result))
    return 2 + (tracks if tracks <= _MOST_TRACKS_ABOVE else 0)


def _track_cuts(result: Result) -> list[CutLine]:
    return [cut for cut in result.cuts if cut.track]


@dataclass(frozen=True)
class Tally:
    result: Result
    words: Mapping[str, str]  # the Final decision cells, by id
    ranges: Ranges

    @cached_property
    def own_words(self) -> list[str]:
        """The chair's commonest words other than accept, reject and withdrawn."""
        typed = (word for word in self.words.values() if not word.startswith(STRUCK))
        others = Counter(folded(word) for word in typed if not ordinary_meaning(word))
        return [word for word, _ in others.most_common(_MOST_OWN_WORDS)]

    def means(self, cells: str, meant: Meaning) -> str:
        """Give the test that `meaning` makes, as a formula that is 1 or 0 for each cell."""
        tests = [_is_ordinary(cells, meant)] if meant in ORDINARY_FORMS else []
        if not self.result.settings.anonymous:
            tests.append(_is_explained(cells, meant))
        elif meant == "other":  # an anonymous copy has no Settings, and only this plain word
            tests.append(f'(TRIM({cells})="other")')
        return f"SIGN({'+'.join(tests)}+0)"

    def add(self, page: Page, top: int) -> list[Page]:
        """Labels, the whole field, and each track. Gives the tracks' own sheet, if they need it."""
        cuts = _track_cuts(self.result)
        is_apart = len(cuts) > _MOST_TRACKS_ABOVE
        tracks_page = Page(page.styles, TRACKS) if is_apart else page
        first = 1 if is_apart else top + 2
        for row, cut in enumerate(cuts, first):
            _add_counts(tracks_page, row, cut.track or "", self._of_track(cut, row))
        if is_apart:
            labelled = self._of_track(cuts[0], first)
            _add_labels(tracks_page, 0, labelled)
            tracks_page.sheet.set_column(0, _FIRST_COLUMN + len(labelled), _TRACKS_COLUMN_WIDTH)
            tracks_page.sheet.freeze_panes(1, 0)
        counts = self._of_all(top + 1, tracks_page.name, first)
        _add_labels(page, top, counts)
        _add_counts(page, top + 1, "All tracks" if cuts else "So far", counts)
        return [tracks_page] if is_apart else []

    def _of_all(self, row: int, tracks_sheet: str, first_track: int) -> list[_Count]:
        everyone = [submission.id for submission in self.result.submissions]
        among = f'({self.ranges.ids}<>"")'
        accepted = self._count("Accepted", "accept", among, everyone)
        if cuts := _track_cuts(self.result):  # one that wins in two tracks takes a slot in each
            rows = first_track, first_track + len(cuts) - 1
            used = ":".join(xl_rowcol_to_cell(n, _FIRST_COLUMN + 1) for n in rows)
            taken = sum(self._meaning(n) == "accept" for c in cuts for n in c.slot_holders)
            accepted = _Count("Accepted", f"SUM({tracks_sheet}!{used})", taken)
        counts = [
            *self._capacity(self.result.cuts, accepted, row),
            *self._not_accepted(among, everyone),
        ]
        for column, word in enumerate(self.own_words, _FIRST_COLUMN + len(counts)):
            label = xl_rowcol_to_cell(row - 1, column)
            formula = f"SUMPRODUCT(--(LOWER(TRIM({self.ranges.finals}))={label}))"
            typed = sum(folded(each) == word for each in self.words.values())
            counts.append(_Count(word, formula, typed))
        return counts

    def _of_track(self, cut: CutLine, row: int) -> list[_Count]:
        gap, name = f'"{TRACK_SEPARATOR}"', xl_rowcol_to_cell(row, 0)
        among = f"ISNUMBER(FIND({gap}&{name}&{gap},{gap}&{self.ranges.tracks}&{gap}))"
        ids = [name for name, own in self._slot_tracks.items() if cut.track in own]
        accepted = self._count("Accepted", "accept", among, ids)
        return [*self._capacity((cut,), accepted, row), *self._not_accepted(among, ids)]

    @cached_property
    def _slot_tracks(self) -> dict[str, list[str]]:
        return slot_tracks(self.result)

    def _capacity(self, cuts: tuple[CutLine, ...], accepted: _Count, row: int) -> list[_Count]:
        """What there is to give, what is given and what is left."""
        if not cuts:
            return [accepted]
        there, given = (xl_rowcol_to_cell(row, _FIRST_COLUMN + n) for n in (0, 1))
        budget = cuts[0].budget
        if budget is None:
            slots = sum(cut.slots for cut in cuts)
            if special := sum(int(x.amount) for x in self.result.settings.prizes if x.track):
                # One team may win several, so the winners do not tell how many prizes are left.
                return [_Count("Prizes", None, slots + special), accepted._replace(label="Winners")]
            return [
                _Count("Prizes" if cuts[0].kind == "prizes" else "Slots", None, slots),
                accepted._replace(label="Used"),
                _Count("Left", f"{there}-{given}", slots - accepted.value),
            ]
        costs = {s.id: s.cost if s.awarded is None else s.awarded for s in self.result.submissions}
        spent = sum(costs[n] or 0 for n in self.words if self._meaning(n) == "accept")
        funded, awards, money = self._is("accept"), self.ranges.awards, money_format(self.result)
        in_full = f"SUMPRODUCT({funded}*(1-ISNUMBER({awards})),{self.ranges.costs})"
        return [
            _Count("Budget", None, budget, money),
            _Count("Spent", f"{in_full}+SUMPRODUCT({funded},{awards})", spent, money),
            _Count("Left", f"{there}-{given}", budget - spent, money),
            accepted,
        ]

    def _not_accepted(self, among: str, ids: list[str]) -> list[_Count]:
        is_empty = f'(TRIM({self.ranges.finals})="")'
        undecided = sum(name not in self.words for name in ids)
        known = "-".join(map(self._is, ANSWERS.values()))
        unclear = sum(name in self.words and not self._meaning(name) for name in ids)
        return [
            _Count("Undecided", f"SUMPRODUCT({among}*{is_empty})", undecided),
            self._count("Rejected", "reject", among, ids),
            self._count("Withdrawn", "withdrawn", among, ids),
            self._count("Other words", "other", among, ids),
            _Count(_UNCLEAR, f"SUMPRODUCT({among}*(1-{is_empty}-{known}))", unclear),
        ]

    def _count(self, label: str, meant: Meaning, among: str, ids: list[str]) -> _Count:
        """`among` picks the rows for the formula, and `ids` the same ones for its saved value."""
        count = sum(self._meaning(name) == meant for name in ids)
        return _Count(label, f"SUMPRODUCT({among}*{self._is(meant)})", count)

    def _is(self, meant: Meaning) -> str:
        return self.means(self.ranges.finals, meant)

    def _meaning(self, name: str) -> Meaning | None:
        return meaning(self.words[name], self.result.meanings) if name in self.words else None


def _is_ordinary(cells: str, meant: Meaning) -> str:
    """As `ordinary_meaning` does, compare what stands before any bracket with the known forms."""
    text = f'LOWER(TRIM(SUBSTITUTE(SUBSTITUTE({cells},".",""),"\u00a0"," ")))'
    bracketed = text
    for opening in ("[", *(() if meant == "accept" else BEFORE_A_REASON)):
        bracketed = f'SUBSTITUTE({bracketed},"{opening}","(")'
    head = f'TRIM(LEFT({text},FIND("(",{bracketed}&"(")-1))'
    forms = "|".join(ORDINARY_FORMS[meant])
    hedges = (f'ISERROR(FIND("{hedge}",LOWER({cells})))' for hedge in HEDGES[meant])
    test = "*".join([f'ISNUMBER(FIND("|"&{head}&"|","|{forms}|"))', *hedges])
    is_whole = f'(ISERROR(FIND("(",{bracketed}))+(RIGHT({text})=")")+(RIGHT({text})="]"))'
    return f"{test}*{is_whole}" if meant == "accept" else test


def _is_explained(cells: str, meant: Meaning) -> str:
    """Look the word up on the sheet Settings. COUNTIFS would take ? and * for wildcards."""
    word = f"LEFT(TRIM({cells}),{_LONGEST_WORD})"
    for wildcard in "~?*":
        word = f'SUBSTITUTE({word},"{wildcard}","~{wildcard}")'
    answer = next(answer for answer in ANSWERS if ANSWERS[answer] == meant)
    return f'COUNTIFS({WORDS_NAME},"="&{word},{ANSWERS_NAME},"{answer}")*(TRIM({cells})<>"")'


def _add_labels(page: Page, row: int, counts: list[_Count]) -> None:
    for column, count in enumerate(counts, _FIRST_COLUMN):
        page.put(row, column, count.label, font_color=GREY, font_size=9, **_LOOK)


def _add_counts(page: Page, row: int, name: str, counts: list[_Count]) -> None:
    page.put(row, 0, name, bold=True, font_color=INK)
    for column, count in enumerate(counts, _FIRST_COLUMN):
        look = {"bold": True, "font_color": INK, "num_format": count.number_format, **_LOOK}
        if count.formula:
            page.put_formula(row, column, count.formula, count.value, **look)
        else:
            page.put(row, column, count.value, **look)
    overdrawn = page.styles(bg_color=CUT_COLOUR, font_color="white")
    below_zero = {"type": "cell", "criteria": "<", "value": 0, "format": overdrawn}
    unclear = _FIRST_COLUMN + [count.label for count in counts].index(_UNCLEAR)
    page.sheet.conditional_format(row, unclear, row, unclear, below_zero | {"criteria": ">"})
    page.sheet.conditional_format(row, _FIRST_COLUMN, row, _FIRST_COLUMN + len(counts), below_zero)
