"""Some versions of Excel send Lite an empty cell as 0, which would count as a score."""

from collections.abc import Callable
from typing import Any

from xlcal.messages import Message
from xlcal.udfs.arguments import Rows, rows_of
from xlcal.udfs.boundary import refusal

# Well under half: even a small panel, where everyone reviews most submissions, must be caught.
SUSPICIOUS_SHARE = 1 / 3


def guarding_blanks(function: Callable[..., Rows], **arguments: Any) -> Rows:
    """Call the function, unless the range has many zeros and no blank to vouch for them."""
    scores = next(iter(arguments.values()))
    cells = [cell for row in rows_of(scores) for cell in row]
    numbers = [cell for cell in cells if type(cell) in (int, float)]
    zeros = numbers.count(0)
    # A grid's corner proves nothing: it may be empty text, which always arrives as it is.
    if None not in cells[1:] and zeros > SUSPICIOUS_SHARE * len(numbers):
        return refusal(
            Message(
                "The range has no blank, and {zeros} of its {numbers} numbers are 0. Some versions "
                'of Excel send blanks as zeros, so pass IF(range="","",range) instead of the '
                "range. If the zeros are real scores, also add an empty row to the range.",
                zeros=zeros,
                numbers=len(numbers),
            )
        )
    return function(**arguments)
