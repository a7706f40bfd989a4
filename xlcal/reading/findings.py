"""What a step of reading has to report, besides its result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from xlcal.messages import Fix, Message
from xlcal.notices import Notice, warning

T = TypeVar("T")

MOST_CELLS_NAMED = 20


@dataclass(frozen=True)
class Assumption:
    """A guess that could change the ranking."""

    what: str
    value: str
    option: str  # the Python keyword of the option that overrules it


class Skipped(NamedTuple):
    """Scores or rows that do not count."""

    reason: str
    amount: int


class NotRead(NamedTuple):
    """A line, table or file that was not used."""

    what: Message
    ignored_as: str = ""  # the value of the option `ignore` that named it
    table: str = ""  # the title, if it is a whole table


class Offer(NamedTuple):
    """One way to settle a doubt. It becomes an answer once it has been tried."""

    if_true: Message  # a clause, such as "99 means not reviewed"
    options: Mapping[str, Any]  # a list adds to what that option holds already

    @property
    def fixes(self) -> list[Fix]:
        return [
            Fix(option, str(value))
            for option, given in self.options.items()
            for value in (given if isinstance(given, list) else [given])
        ]


@dataclass(frozen=True, eq=False)
class Doubt:
    """Two readings are plausible, and reading went on with one of them."""

    question: Notice
    offers: Sequence[Offer] = ()  # likeliest first
    must_stop: bool = False  # what reading went on with is no result, as with a bad cell
    is_of_layout: bool = False  # its answers differ in who and what they read
    is_hopeless: bool = False  # most cells are bad, so no answer that leads here makes sense

    @property
    def identity(self) -> str:
        """The same in each attempt that has this very doubt."""
        return repr((self.question.message, [offer.options for offer in self.offers]))

    def as_warning(self) -> Notice:
        """For where nobody can be asked: the question, and then how to give each answer."""
        advice = [
            Message("If {clause}, {fixes}.", clause=offer.if_true, fixes=offer.fixes)
            for offer in self.offers
        ]
        return warning(
            "{sentences:+}",
            code=self.question.code,
            sentences=[self.question.parts, *advice],
            place=self.question.location,
        )


class BadCells(NamedTuple):
    """Cells with one kind of fault. All kinds are refused together, so that one run finds all."""

    code: str
    complaints: list[tuple[str, Message]]  # of the first few: a place, and what is wrong there
    amount: int
    advice: Message
    offers: Sequence[Offer] = ()


Finding = Notice | Assumption | Skipped | NotRead | Doubt | BadCells


def of_kind(kind: type[T], findings: Iterable[Finding]) -> list[T]:
    return [finding for finding in findings if isinstance(finding, kind)]


def refusal_of(faults: Sequence[BadCells], filled_cells: int = 0) -> Doubt:
    """Name the first bad cells, and count the rest."""
    total = sum(fault.amount for fault in faults)
    named = [pair for fault in faults for pair in fault.complaints][:MOST_CELLS_NAMED]
    lines = [
        Message(
            "{place} {complaint}." if "!" in place else "{place:^} {complaint}.",
            place=place,
            complaint=complaint,
        )
        for place, complaint in named
    ]
    if total > len(named):
        lines.append(Message("And {count} more.", count=total - len(named)))
    question = warning(
        "{total} cells need mending:\n  {lines:|}\n{advice:+}" if total > 1 else "{lines} {advice}",
        code=faults[0].code,
        total=total,
        lines=lines,
        advice=list({str(fault.advice): fault.advice for fault in faults}.values()),
        place=named[0][0],
    )
    return Doubt(
        question,
        faults[0].offers if len(faults) == 1 else (),
        must_stop=True,
        is_hopeless=2 * total > filled_cells,
    )
