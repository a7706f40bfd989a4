"""Finds a table's headings, and so its body.

    Spring round                          a caption
            Ann           Bob             the row of groups
    Team    Idea   Demo   Idea   Demo     the row of headings
    Weight  3      1      3      1        belongs to the headings
    Atlas   4      5      3      5        the body

Numbers are headings only on good evidence, since they look like scores: `Jury, 101, 102` over
scores up to 5 is a row of ids, `Ann, 4, 5, 4` is not, and `Jury, 1, 2, 3` is a question.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from xlcal.reading.layout import Stated, areas_of, areas_text, runs_across
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches, plain
from xlcal.reading.vocabulary.scores import is_score_word, known_words, word_in
from xlcal.reading.vocabulary.systems import System, system_of
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.cells import Area, Cell, Row, Sheet
from xlcal.sheets.values import is_error, is_mark, label, number, rating

SEARCHED_ROWS = 40
_MOST_HEADING_ROWS = 3
_LONGEST_HEADING = 1000
_TIMES_LARGER = 5  # than any score, for an id such as 101
_FEWEST_RISING = 5  # numbers that are in rising order by design


class Heading(NamedTuple):
    text: str
    row: int


class IdEvidence(IntEnum):
    """How much a line of numbers looks like ids, and not like scores."""

    NONE = 0  # some repeat, or are not whole
    DISTINCT = 1
    CONSECUTIVE = 2  # 1, 2, 3, as a few scores might also run
    CERTAIN = 3  # they are also out of the scores' reach


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    area: Area  # the part of the sheet in which it stands
    body: dict[int, Row]
    headings: dict[int, Heading] = field(default_factory=dict)
    heading_row: int = 0  # the last of them
    main_row: int = 0  # the one that was known for headings
    captions: dict[int, Row] = field(default_factory=dict)  # the rows above
    rows_beside: dict[str, int] = field(default_factory=dict)  # of each "weight" or "most_points"
    may_start_with_ids: bool = False  # its first row of numbers may be headings
    is_alone: bool = True  # on its sheet
    stated: Stated = field(default_factory=Stated)

    @cached_property
    def system(self) -> System:
        return system_of(self.heading_texts)

    @property
    def heading_texts(self) -> tuple[str, ...]:
        return tuple(heading.text for heading in self.headings.values())

    @cached_property
    def extent(self) -> Area:
        rows = [self.heading_row] * bool(self.heading_row) + list(self.body) or [self.area[0]]
        columns = self.headings.keys() or set().union(*self.body.values()) or {self.area[1]}
        return rows[0], min(columns), rows[-1], max(columns)

    @property
    def title(self) -> str:
        """As a message names it."""
        if self.is_alone:
            return self.sheet.title
        return f"{self.sheet.title}!{areas_text((self.extent,))}".removeprefix("!")

    @property
    def caption_texts(self) -> list[str]:
        return [" ".join(map(label, cells.values())) for cells in self.captions.values()]


def find_table(sheet: Sheet, area: Area, settings: Settings, stated: Stated) -> Table:
    rows, pointed = sheet.rows_in(area), stated.scores
    first_score = min((top for top, *_ in pointed), default=0)
    top = dict(islice(rows.items(), SEARCHED_ROWS))
    across = [
        areas_of(at)[0][0] for at in stated.labels.values() if runs_across(at) and areas_of(at)
    ]
    row = heading_row(top, settings, before=first_score)
    if not row and not pointed and across and max(across) in rows:
        row = max(across)  # numbers, which the chair has said are names
    evidence = IdEvidence.NONE
    if not row and pointed:
        row = first_score - 1 if len(rows.get(first_score - 1, ())) > 1 else 0
    elif not row:
        row, evidence = _row_of_ids(top)
    block = _heading_rows(rows, row, first_score) if row else []
    last_heading = max(block, default=0)
    body = {number: cells for number, cells in rows.items() if number > last_heading}
    if not block:  # a title above bare scores
        start = next((n for n, cells in body.items() if any(map(_is_figure, cells.values()))), 0)
        body = {number: cells for number, cells in body.items() if number >= start}
    above = row or min(body, default=0)
    captions = {number: cells for number, cells in top.items() if number < above}
    near = [*captions, *islice(body, 2), *list(body)[-2:]] if row else []
    beside = {kind: number for number in near if (kind := _kind_of_row(rows[number]))}
    if pointed:
        inside = {n for top, _, end, _ in pointed for n in sheet.row_numbers(top, end)}
        body = {number: rows[number] for number in sorted(inside & rows.keys())}
    elif beside:
        body = {number: cells for number, cells in body.items() if number not in beside.values()}
    return Table(
        sheet,
        area,
        body,
        _headings(rows, block),
        last_heading,
        row,
        captions,
        beside,
        may_start_with_ids=not row and evidence >= IdEvidence.CONSECUTIVE,
        stated=stated,
    )


def heading_row(top: dict[int, Row], settings: Settings, before: int = 0) -> int:
    """Pick the row that names a list's roles, or else the widest row of words over the scores."""
    candidates = {row: cells for row, cells in top.items() if not before or row < before}
    named = {row: _roles_named(cells, settings) for row, cells in candidates.items()}
    if max(named.values(), default=0) > 1:
        return max(named, key=named.__getitem__)
    numbers = {
        row: {c for c in cells if _is_figure(cells[c], settings)} for row, cells in top.items()
    }
    filled_below = Counter(column for cells in top.values() for column in cells)
    numbers_below = Counter(column for columns in numbers.values() for column in columns)
    claims: dict[int, tuple[int, bool, int, int]] = {}
    for row, cells in candidates.items():
        filled_below.subtract(cells.keys())
        numbers_below.subtract(numbers[row])
        corner = cells[min(cells)]
        has_corner = matches(words.CORNER, corner)
        over_numbers = sum(numbers_below[column] > 0 for column in cells.keys() - numbers[row])
        is_heading = has_corner or not numbers[row] or over_numbers > max(1, len(numbers[row]))
        is_caption = label(corner).endswith(":") or len(cells) < 2
        holds_titles = bool(claims) and matches(f"{words.TITLE}|{words.TRACK}", corner)
        if is_heading and not (is_caption or holds_titles):
            texts = [label(cells[column]) for column in cells if filled_below[column] > 0]
            texts += [""] * (min(cells) > min(+filled_below, default=min(cells)))  # an empty corner
            if 2 * len(texts) >= len(+numbers_below):
                claims[row] = len(set(texts)), has_corner, len(cells), row if over_numbers else -row
        elif _is_row_of_scores(cells, numbers[row], bool(claims)):
            break
    return max(claims, key=claims.__getitem__, default=0)


def is_worded(cells: Row) -> bool:
    return len(cells) > 1 and not any(map(_is_figure, cells.values()))


def id_evidence(cells: Sequence[Cell], highest_score: float) -> IdEvidence:
    ids = [value for value in map(number, cells) if value is not None and value >= 0]
    if not ids or len(set(ids)) < len(cells) or any(value % 1 for value in ids):
        return IdEvidence.NONE
    rises_past_scores = len(ids) >= _FEWEST_RISING and ids == sorted(ids)
    rises_past_scores &= max(ids) > highest_score + 2
    if min(ids) > _TIMES_LARGER * max(highest_score, 2) or rises_past_scores:
        return IdEvidence.CERTAIN
    if len(ids) > 2 and ids[0] <= 1 and ids == [ids[0] + step for step in range(len(ids))]:
        return IdEvidence.CERTAIN if highest_score <= 1 else IdEvidence.CONSECUTIVE
    return IdEvidence.DISTINCT


def _is_figure(cell: Cell, settings: Settings | None = None) -> bool:
    """A plain score or a mark. `A` and `1. Idea` could be scores, but are as likely headings."""
    found = rating(cell)
    if found is None:
        return is_error(cell) or isinstance(cell, float)
    if not found.word:
        return True
    word = word_in(cell)
    is_own_word = settings is not None and word in known_words(settings.scale)
    return is_mark(cell) or len(word) > 1 and (is_own_word or is_score_word(cell))


def _is_row_of_scores(cells: Row, figures: set[int], is_headed: bool) -> bool:
    """A line such as `Slots: 20` may still stand above the headings."""
    has_scores = len(figures) > 1 or bool(figures) and is_headed and len(cells) > 2
    return has_scores and not _kind_of_row(cells)


def _roles_named(cells: Row, settings: Settings) -> int:
    """Count how many of reviewer, submission and score have a heading in this row."""
    texts = tuple(c for c in cells.values() if isinstance(c, str) and len(c) < _LONGEST_HEADING)
    if len(texts) < 2 or 2 * sum(number(text) is None for text in texts) <= len(cells):
        return 0
    system = system_of(texts)
    roles = (
        (
            settings.reviewer_column,
            system.reviewer + system.reviewer_key + system.per_paper_reviewer,
        ),
        (settings.submission_column, system.submission),
        (settings.score_column, system.score + system.packed),
    )
    return system.is_form + sum(
        any(
            matches("|".join(patterns), text) or folded(text) == folded(wanted or "")
            for text in texts
        )
        for wanted, patterns in roles
    )


def _row_of_ids(top: dict[int, Row]) -> tuple[int, IdEvidence]:
    """Give the first row of numbers if they are ids, or else 0; and the evidence that they are."""
    scored = {row: cells for row, cells in top.items() if any(map(_is_figure, cells.values()))}
    if len(scored) < 2:
        return 0, IdEvidence.NONE
    (row, first), *others = scored.items()
    left = min(map(min, scored.values()))
    side = [cells.get(left) for _, cells in others]
    side_is_text = 2 * sum(map(_is_figure, side)) < len(side) - side.count(None)
    inside = [(c, number(cell)) for _, cells in others for c, cell in cells.items() if c > left]
    highest = max((value for _, value in inside if value is not None), default=0)
    across = id_evidence([cell for column, cell in first.items() if column > left], highest)
    if left not in first and side_is_text:
        return row, across
    if not {column for column, _ in inside} <= first.keys():
        return 0, IdEvidence.NONE
    if left not in first:
        down = id_evidence(side, highest)
        return row * (min(across, down) > 0 and max(across, down) >= IdEvidence.CONSECUTIVE), across
    if side_is_text:
        is_alike = words.series(first[left]) == words.series(side[0])
        return row * (across is IdEvidence.CERTAIN), IdEvidence.NONE if is_alike else across
    if not _is_figure(first[left]) and across > IdEvidence.NONE:  # a word over numbered rows
        return row, across
    whole = max(across, id_evidence(list(first.values()), highest))
    return 0, whole if whole is IdEvidence.CERTAIN else IdEvidence.NONE


def _heading_rows(rows: dict[int, Row], row: int, first_score: int) -> list[int]:
    """Add the rows that divide the headings above, or leave their left end to those."""
    block = [row]
    while len(block) < _MOST_HEADING_ROWS and block[-1] + 1 != first_score:
        below = rows.get(block[-1] + 1, {})
        after = [rows[n] for n in range(block[-1] + 2, block[-1] + 6) if n in rows]
        heads_figures = any(_is_figure(cells.get(column)) for cells in after for column in below)
        above = rows[block[-1]]
        is_under = min(below, default=0) > min(rows[row]) or len(below) > len(above) + 1
        if not (is_worded(below) and is_under and heads_figures):
            break
        block.append(block[-1] + 1)
    while len(block) < _MOST_HEADING_ROWS and block[0] - 1 in rows:
        if _kind_of_row(rows[block[0] - 1]):
            break
        block.insert(0, block[0] - 1)
    return block


def _headings(rows: dict[int, Row], block: list[int]) -> dict[int, Heading]:
    """Each column's is its lowest, unless that row only repeats a unit, such as `points`."""
    headings: dict[int, Heading] = {}
    for row in block:
        texts = set(map(plain, rows[row].values()))
        if not (len(texts) == 1 < len(rows[row]) and rows[row].keys() <= headings.keys()):
            headings |= {column: Heading(label(cell), row) for column, cell in rows[row].items()}
    return dict(sorted(headings.items()))


def _kind_of_row(cells: Row) -> str:
    """Tell a row of the criteria's weights, or of their most points, from any other."""
    texts = [cell for cell in cells.values() if number(cell) is None]
    if len(texts) != 1 or len(cells) < 3:
        return ""
    if matches(words.MAXIMUM, texts[0]) and plain(texts[0]) != "max":  # who may be a judge
        return "most_points"
    return "weight" if matches(words.WEIGHT, texts[0]) else ""
