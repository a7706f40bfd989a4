"""What xlcal tells the chair: errors that stop it, and notices that travel with a result.

Each has a `code`, which is a stable name for programs, and the fields of a `Message`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from xlcal.messages import FrontEnd, Message


@dataclass(frozen=True)
class Answer:
    """One way to settle a question."""

    meaning: str  # in the chair's own values
    options: dict[str, Any]  # keywords to pass, in place of any earlier values of them


class InputError(ValueError):
    """Input or options that cannot be used. The message gives the place, the cause and the fix.

    Where it is a question, `answers` has the ways to settle it, likeliest first.
    """

    def __init__(
        self,
        template: str = "",
        /,
        *,
        code: str = "bad_input",
        answers: Sequence[Answer] = (),
        **fields: object,
    ) -> None:
        self.code, self.answers = code, tuple(answers)
        self.parts = Message(template, **fields)
        lines = [self.parts.worded("python")]
        for number, answer in enumerate(self.answers, 1):
            keywords = ", ".join(f"{name}={value!r}" for name, value in answer.options.items())
            lines.append(f"  {number}. {answer.meaning} Pass {keywords}.")
        super().__init__("\n".join(lines))

    def worded(self, front_end: FrontEnd) -> str:
        return self.parts.worded(front_end)


@dataclass(frozen=True)
class Notice:
    """Something that weakens a result (`warning`) or helps to read it (`info`)."""

    level: Literal["info", "warning"]
    message: str  # as the command and the result's files word it
    location: str | None = None
    code: str = ""
    parts: Message | None = field(default=None, repr=False, compare=False)

    def worded(self, front_end: FrontEnd) -> str:
        return self.parts.worded(front_end) if self.parts else self.message


def warning(template: str, /, *, code: str, **fields: object) -> Notice:
    """A field called `place` is also the notice's location."""
    parts, place = Message(template, **fields), fields.get("place")
    return Notice("warning", str(parts), None if place is None else str(place), code, parts)


def note(template: str, /, *, code: str, **fields: object) -> Notice:
    return replace(warning(template, code=code, **fields), level="info")
