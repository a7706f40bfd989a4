"""What a chair has typed into a result workbook, and the columns that show it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from xlcal.decisions.finals import FinalDecision, Finals, Meanings
from xlcal.panel import Comment
from xlcal.reading.receipt import Pair
from xlcal.report.tables import Column, Table, Value, text_column
from xlcal.report.workbook.page import Accents
from xlcal.results import Result
from xlcal.scale import folded
from xlcal.sheets.values import label

# The sheets that a chair types in, and the headings by which their columns are found again.
DECISIONS, SET_ASIDE = "Decisions", "Set aside"
SUBMISSION, TITLE, FINAL, NOTE = "Submission", "Title", "Final decision", "Note"
AWARDED = "Awarded"  # with a budget. It is carried over as a column that the chair added is

_WIDEST_ADDED = 30
_DATE_WIDTH = 18


class AddedCell(NamedTuple):
    value: Value
    number_format: str | None = None  # where the value needs one, as a date does

    @property
    def text(self) -> str:
        from openpyxl.utils.datetime import from_excel  # slow to import

        if isinstance(self.value, float | int) and "y" in (self.number_format or ""):
            return label(from_excel(self.value))
        return label(self.value)


class EditedComment(NamedTuple):
    pair: Pair
    typed: Comment
    original: Comment


@dataclass(frozen=True)
class Entries:
    """By a submission's id, whether or not it is still among the reviews."""

    finals: Finals = field(default_factory=dict)
    added: Mapping[str, Mapping[str, AddedCell]] = field(default_factory=dict)  # first by heading
    titles: Mapping[str, str] = field(default_factory=dict)  # to know a vanished one by
    meanings: Meanings = field(default_factory=dict)  # of the chair's own words
    taken_back: Sequence[str] = ()  # choices that a co-chair's copy may still hold
    overruled: Mapping[str, str] = field(
        default_factory=dict
    )  # an export's, where the chair's stand
    comments: Sequence[EditedComment] = ()

    def of(self, submission: str) -> FinalDecision:
        return self.finals.get(submission, _NOTHING)

    def words(self) -> dict[str, str]:
        return {name: final.word for name, final in self.finals.items() if final.word}

    def without_word(self, submission: str) -> "Entries":
        finals = {**self.finals, submission: replace(self.of(submission), word=None)}
        return replace(self, finals={n: final for n, final in finals.items() if final != _NOTHING})

    def cells(self) -> set[tuple[str, str]]:
        """The id and the heading of each."""
        return {
            *((name, FINAL) for name in self.words()),
            *((name, NOTE) for name, final in self.finals.items() if final.note),
            *((name, heading) for heading, own in self.added.items() for name in own),
        }

    def vanished(self, submissions: Collection[str]) -> list[str]:
        """The ids that have an entry, and are not among these."""
        added = (name for own in self.added.values() for name in own)
        present = set(submissions)
        return [name for name in dict.fromkeys([*self.finals, *added]) if name not in present]


_NOTHING, _EMPTY = FinalDecision(), AddedCell(None)


def entries_of(result: Result) -> Entries:
    """Give those that the result itself holds."""
    awards = {s.id: AddedCell(s.awarded) for s in result.submissions if s.awarded is not None}
    return Entries(result.finals, {AWARDED: awards} if awards else {})


def is_chairs(column: Column) -> bool:
    """Whether what it holds was typed, and not worked out."""
    return column.key in ("final", "note") or column.key.startswith("added:")


def added_columns(entries: Entries, records: list[Any]) -> list[Column]:
    """Each record has an `id`."""

    def column(heading: str, own: Mapping[str, AddedCell]) -> Column:
        def value(record: Any) -> Value:
            return own.get(record.id, _EMPTY).value

        if any(cell.number_format for cell in own.values()):
            return Column(f"added:{heading}", heading, _DATE_WIDTH, None, value)
        return text_column(f"added:{heading}", heading, value, records, _WIDEST_ADDED)

    return [column(heading, own) for heading, own in entries.added.items()]


def added_formats(entries: Entries, table: Table) -> Accents:
    index = {record.id: number for number, record in enumerate(table.records)}
    return {
        table.position(f"added:{heading}"): {
            index[name]: {"num_format": cell.number_format}
            for name, cell in own.items()
            if cell.number_format and name in index
        }
        for heading, own in entries.added.items()
    }


def unused_heading(heading: str, taken: Collection[str]) -> str:
    """Columns are found again by their headings, so no two may share one."""
    used = set(map(folded, taken))
    numbered = (f"{heading} ({number})" for number in range(2, len(used) + 2))
    return next(name for name in (heading, *numbered) if folded(name) not in used)
