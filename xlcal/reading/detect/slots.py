"""Reviews that stand side by side in a row, each with a column that names its reviewer.

Paper, Reviewer 1, Score 1, Reviewer 2, Score 2
Team, Heat 1, Judge, Heat 2, Judge
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from xlcal.messages import Fix
from xlcal.notices import InputError
from xlcal.reading.tables.lines import Line, matching, without
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches, plain, series

Slots = dict[Line, list[Line]]  # each review's other columns, by the column of its reviewer

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_ROLE_WORDS = (
    rf"\(.*\)|'s|\b(?:{words.PERSON}|{words.RATING}|{words.SURENESS}\w*|review|name|overall"
    r"|r(?=\d))(?![a-z])|\W"
)
_NEARLY_ALL = 0.8  # of the rows
_WIDEST = 200  # columns; a wider table is a grid


def find_slots(columns: list[Line]) -> Slots:
    if not 4 < len(columns) <= _WIDEST:
        return {}
    in_turn = _by_position(columns)
    has_criteria = in_turn and sum(map(_is_scored, next(iter(in_turn.values())))) > 1
    return in_turn if has_criteria else _by_heading(columns) or in_turn


def shared_words(columns: Sequence[Line]) -> str:
    """Give `Impact`, from `Impact 1` and `Impact 2`."""
    split = [re.findall(r"[^\W\d]+|\S+", column.heading) for column in columns]
    if len({column.heading for column in columns}) == 1:
        return columns[0].heading
    return (
        " ".join(w for w in split[0] if all(w in others for others in split)) or columns[0].heading
    )


def _is_scored(column: Line) -> bool:
    is_other = matches(words.NO_SCORE, column.heading) or re.search(
        words.SURENESS, plain(column.heading)
    )
    return column.holds_numbers and not is_other


def _by_heading(columns: list[Line]) -> Slots:
    """Pair them by what their headings share: a number, a letter, a word or nothing."""
    tagged: dict[str, dict[str, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for column in columns:
        role, tag = _role_and_tag(plain(column.heading))
        tagged[tag][role].append(column)
    slots = {
        reviewer: [score, *roles["confidence"][index : index + 1]]
        for roles in tagged.values()
        for index, (reviewer, score) in enumerate(
            zip(roles["reviewer"], roles["score"], strict=False)
        )
    }
    for tag, roles in tagged.items() if len(slots) > 1 else ():
        unpaired = roles["score"][len(roles["reviewer"]) :]
        if unpaired and re.fullmatch(r"\d+|[a-h]", tag):
            raise InputError(
                "No column names the reviewer for {heading!r}. Head each pair alike, as in "
                "Reviewer 1, Score 1, Reviewer 2, Score 2. If it is no review, {fix}.",
                code="unpaired_score",
                heading=unpaired[0].heading,
                fix=Fix("ignore", unpaired[0].heading),
            )
    return slots if len(slots) > 1 else {}


@lru_cache(maxsize=4096)
def _role_and_tag(heading: str) -> tuple[str, str]:
    tag = re.sub(r"(?<=\d)[a-z]{2}$", "", re.sub(_ROLE_WORDS, "", heading))  # 2nd is 2
    tag = str(_ORDINALS.index(tag) + 1) if tag in _ORDINALS else tag
    roles = {
        "confidence": words.SURENESS,
        "score": words.RATING,
        "reviewer": rf"{words.PERSON}|^r\d",
    }
    return next((role for role, word in roles.items() if re.search(word, heading)), ""), tag


def _by_position(columns: list[Line]) -> Slots:
    """Find columns of names at even steps, each with its scores after it or before it."""
    people = _people(columns)
    starts = list(map(columns.index, people))
    steps = {after - before for before, after in pairwise(starts)}
    if len(steps) != 1 or (step := steps.pop()) < 2:
        return {}
    after = [columns[start + 1 : start + step] for start in starts]
    before = [columns[max(start - step + 1, 0) : start] for start in starts]
    sides = [side for side in (after, before) if _are_alike(side, step - 1)]
    sides = [side for side in sides if all(map(_is_signed, people, side))]
    # Where both sides fit, the end that is no slot has a heading unlike the others.
    sides.sort(key=lambda side: len({series(slot[0].heading) for slot in side}))
    return dict(zip(people, sides[0], strict=True)) if sides else {}


def _people(columns: list[Line]) -> list[Line]:
    """Find columns that draw on one pool of names, and never have the same one in a row."""
    headed = matching(columns, rf"\W*(?:\w+ )?{words.PERSON}s?(?: ?#?\w)?(?:\W+name)?")
    texts = [c for c in columns if c.sample and not (c.holds_scores or c.holds_long_text)]
    texts = without(texts, *matching(texts, words.REMARK))
    pools = {column: set(column.sample) for column in texts}
    pooled = [c for c in texts if any(pools[c] & pools[other] for other in without(texts, c))]
    # As in `Internal, Internal score, External, External score`.
    leading = [
        a for a, b in pairwise(columns) if a in texts and b.heading.startswith(f"{a.heading} ")
    ]
    found = next((each for each in (headed, pooled, leading) if len(each) > 1), [])
    rows = [
        [c.cells[n] for c in found if n in c.cells] for n in range(found[0].size if found else 0)
    ]
    without_repeats = sum(len(set(row)) == len(row) for row in rows)
    return found if without_repeats >= _NEARLY_ALL * len(rows) else []


def _is_signed(reviewer: Line, slot: list[Line]) -> bool:
    """Whether most of its scores have a name, as they do not beside a column of remarks."""
    scored = set().union(*(column.cells for column in slot if _is_scored(column)))
    return 2 * len(scored & reviewer.cells.keys()) >= len(scored)


def _are_alike(slots: list[list[Line]], width: int) -> bool:
    """Whether each has scores, as a grid's `Judge 1, Rank, Judge 2, Rank` has not."""
    have_scores = all(any(_is_scored(c) or not c.sample for c in slot) for slot in slots)
    is_used = any(map(_is_scored, slots[0]))
    return is_used and have_scores and all(len(slot) == width for slot in slots)


def slots_of(reviewers: list[Line], columns: list[Line]) -> Slots:
    """Give each column of scores to the reviewer of the same rank, or else to the one before it."""
    if len(columns) == len(reviewers):
        return {reviewer: [column] for reviewer, column in zip(reviewers, columns, strict=True)}
    is_ahead = reviewers[0].number < columns[0].number or reviewers[-1].number < columns[-1].number
    slots: Slots = {reviewer: [] for reviewer in reviewers}
    for column in columns:
        near = [each for each in reviewers if (each.number < column.number) == is_ahead]
        if near:
            slots[near[-1] if is_ahead else near[0]].append(column)
    return slots
