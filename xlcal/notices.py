"""What xlcal tells the chair: errors that stop it, and notices that travel with a result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


class InputError(ValueError):
    """Input or options that cannot be used. The message gives the place, the cause and the fix."""


@dataclass(frozen=True)
class Notice:
    """Something that weakens a result (`warning`) or helps to read it (`info`)."""

    level: Literal["info", "warning"]
    message: str
    location: str | None = None


def counted(count: int, noun: str) -> str:
    """`1 review`, `1,200 reviews`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """`A, B and C`, cut short so that a message stays readable on a large panel."""
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    if len(names) > 1:
        return f"{', '.join(names[:-1])} and {names[-1]}"
    return "".join(names)


def for_formula(message: str) -> str:
    """A message speaks of the command's options, which a formula has under other names."""
    return message + " In a formula, the scale is worst and best." * ("--scale" in message)
