"""Where what a chair typed and what another file says cannot both stand, the chair is asked."""

from dataclasses import dataclass, field

from xlcal.messages import Message
from xlcal.notices import Answer, InputError
from xlcal.report.history import Event

_MOST_SHOWN = 20


@dataclass
class Clashes:
    """Collects those of one run, so that one question shows them all."""

    prefer: str | None  # mine or theirs, once the chair has answered
    found: list[Event] = field(default_factory=list)

    def takes_theirs(self, what: str, mine: str, theirs: str, submission: str = "") -> bool:
        self.found.append(Event("Disagreement", f"{what}: {mine}, against {theirs}", submission))
        return self.prefer == "theirs"

    def ask(self, mine: str, theirs: str) -> None:
        """Raise the question, if it is open. The arguments name the two sides."""
        if self.prefer or not self.found:
            return
        lines: list[object] = [f"{event.text}." for event in self.found[:_MOST_SHOWN]]
        if len(self.found) > _MOST_SHOWN:
            lines.append(Message("And {count} more.", count=len(self.found) - _MOST_SHOWN))
        raise InputError(
            "{mine} and {theirs} disagree.\n  {lines:|}\nFor some of each, first change those in "
            "{mine} that should give way.",
            code="disagreement",
            answers=[
                Answer(f"What {mine} says stands.", {"prefer": "mine"}),
                Answer(f"What {theirs} says stands.", {"prefer": "theirs"}),
            ],
            mine=mine,
            theirs=theirs,
            lines=lines,
        )

    def events(self) -> list[Event]:
        which = "first" if self.prefer == "mine" else "second"
        return [each._replace(text=f"{each.text}. The {which} stands.") for each in self.found]
