"""Where what a chair typed and what another file says cannot both stand, the chair is asked."""

from dataclasses import dataclass, field
from typing import NamedTuple

from xlcal.messages import Message
from xlcal.notices import Answer, InputError
from xlcal.report.history import Event

_MOST_SHOWN = 20


class Outcomes(NamedTuple):
    """What follows from each answer, as a sentence."""

    if_mine: str
    if_theirs: str


@dataclass
class Clashes:
    """Collects those of one run, so that one question shows them all."""

    prefer: str | None  # mine or theirs, once the chair has answered
    found: list[tuple[Event, Outcomes]] = field(default_factory=list)

    def takes_theirs(self, what: str, mine: str, theirs: str, submission: str = "") -> bool:
        outcomes = Outcomes("What is named first stands.", "What is named second stands.")
        return self.gives_way(f"{what}: {mine}, against {theirs}.", outcomes, submission)

    def gives_way(self, text: str, outcomes: Outcomes, submission: str = "") -> bool:
        """Note a clash, and tell whether the chair has said that the other file is right."""
        self.found.append((Event("Disagreement", text, submission), outcomes))
        return self.prefer == "theirs"

    def ask(self, mine: str, theirs: str) -> None:
        """Raise the question, if it is open. The arguments name the two sides."""
        if self.prefer or not self.found:
            return
        lines: list[object] = [event.text for event, _ in self.found[:_MOST_SHOWN]]
        if len(self.found) > _MOST_SHOWN:
            lines.append(Message("And {count} more.", count=len(self.found) - _MOST_SHOWN))
        if_mine, if_theirs = map(
            " ".join, zip(*dict.fromkeys(o for _, o in self.found), strict=True)
        )
        raise InputError(
            "{mine} and {theirs} disagree.\n  {lines:|}\nOne answer settles them all. To "
            "take only some of the other's, type those into {mine} first.",
            code="disagreement",
            answers=[
                Answer(f"Go by {mine}. {if_mine}", {"prefer": "mine"}),
                Answer(f"Go by {theirs}. {if_theirs}", {"prefer": "theirs"}),
            ],
            mine=mine,
            theirs=theirs,
            lines=lines,
        )

    def events(self) -> list[Event]:
        return [
            event._replace(text=f"{event.text} {outcomes[self.prefer == 'theirs']}")
            for event, outcomes in self.found
        ]
