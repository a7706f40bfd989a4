"""What one template holds, and its live formulas with the values that they should show."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from xlcal import udfs
from xlcal.reading.stored.template import REVIEWER, SUBMISSION
from xlcal.scale import Scale
from xlcal.settings import Settings

SCORE, CONFIDENCE = "Score", "Confidence"

# From the grid's corner, since a range of the scores alone would miss a line inserted before them.
GRID_SCORES = "INDEX(xlcal_grid,2,2):INDEX(xlcal_grid,ROWS(xlcal_grid),COLUMNS(xlcal_grid))"
UNSET = ('""', None)  # an argument left out between two commas may arrive as 0

# How many lines may be inserted before the formulas run out of room. A long list gets more.
SPARE_LINES = 50

# Up to about these sizes, LibreOffice recalculates the Quick ranking within three seconds.
MOST_GRID_WORK = 30_000_000  # multiplications to form the reviewers' matrix and to invert it
MOST_LIST_ROWS = 1200


@dataclass(frozen=True)
class Live:
    """A call of a worksheet function, and what it gives for the template as it is handed out."""

    call: str
    cells: list[list[Any]]


@dataclass(frozen=True)
class Axis:
    """A grid's reviewers, or its submissions."""

    noun: str
    names: Sequence[str]
    in_rows: bool

    @property
    def table(self) -> str:
        """Its table in the workings."""
        return f"{self.noun.lower()}s"

    @property
    def room(self) -> int:
        """With the thin line that ends the grid."""
        return len(self.names) + SPARE_LINES + 1


@dataclass(frozen=True)
class Plan:
    title: str
    kind: Literal["grid", "list"]
    table: list[list[Any]]  # with its headings, as the sheet has it
    scale: Scale
    accept: int | None = None
    about: str = ""  # a line that comes before the instructions
    is_self_test: bool = False
    reviewers_in_columns: bool = False
    titles: Sequence[str] = ()  # of a grid's submissions, where their names are only ids
    weights: Mapping[str, float] = field(default_factory=dict)  # of a list's criteria
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a list's, by heading

    @cached_property
    def scores(self) -> list[list[Any]]:
        columns = slice(1, None) if self.kind == "grid" else slice(2, -1)
        return [row[columns] for row in self.table[1:]]

    @cached_property
    def is_blank(self) -> bool:
        return all(cell is None for row in self.scores for cell in row)

    @property
    def reviewers(self) -> Axis:
        return self._axis(REVIEWER, in_rows=not self.reviewers_in_columns)

    @property
    def submissions(self) -> Axis:
        return self._axis(SUBMISSION, in_rows=self.reviewers_in_columns)

    @property
    def list_room(self) -> int:
        return len(self.scores) + max(SPARE_LINES, len(self.scores) // 2)

    @property
    def is_large(self) -> bool:
        """Its Quick ranking would hold up typing, and so has a switch in Settings."""
        if self.kind == "list":
            return len(self.scores) > MOST_LIST_ROWS
        reviewers, submissions = len(self.reviewers.names), len(self.submissions.names)
        return reviewers**2 * (submissions + reviewers) > MOST_GRID_WORK

    def _axis(self, noun: str, in_rows: bool) -> Axis:
        names = [row[0] for row in self.table[1:]] if in_rows else self.table[0][1:]
        return Axis(noun, names, in_rows)

    def live(self, function: str, reviews: str | None = None) -> Live:
        """The function on the template's own table and Settings, in so far as it takes them."""
        given: dict[str, tuple[str, Any]] = {
            "scores": (keeping_blanks(GRID_SCORES), self.scores),
            "reviews": (reviews or self._reviews(), self.table),
            "accept": (keeping_blanks("xlcal_accept"), self.accept),
            "beta": (keeping_blanks("xlcal_beta"), Settings.beta),
        }
        if self.scale.words:
            given["worst"] = (keeping_blanks("xlcal_words"), [word for word, _ in self.scale.words])
        else:
            given["worst"] = (keeping_blanks("xlcal_worst"), self.scale.worst)
            given["best"] = (keeping_blanks("xlcal_best"), self.scale.best)
        if self.kind == "grid":
            turned = self.reviewers_in_columns
            given["reviewers_in_columns"] = (str(turned).upper(), turned)

        calculate = getattr(udfs, function)
        arguments = [given.get(name, UNSET) for name in inspect.signature(calculate).parameters]
        while arguments[-1] == UNSET:
            arguments.pop()
        call = f"{function}({','.join(text for text, _ in arguments)})"
        return Live(call, [] if self.is_blank else calculate(*(value for _, value in arguments)))

    def _reviews(self) -> str:
        """A function learns a criterion's weight from its heading, as in `Idea (weight 2)`."""
        if not self.weights:
            return keeping_blanks(f"xlcal_{self.kind}")
        is_criterion = "(ROW(xlcal_list)=MIN(ROW(xlcal_list)))*ISNUMBER(xlcal_weights)"
        weighted = f'IF({is_criterion},xlcal_list&" (weight "&xlcal_weights&")",xlcal_list)'
        return f'IF(xlcal_list="","",{weighted})'


def keeping_blanks(reference: str) -> str:
    """Some versions of Excel would send xlwings Lite an empty cell as 0."""
    return f'IF({reference}="","",{reference})'
