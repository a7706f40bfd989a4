"""How much xlcal reads. Each limit is far above the largest conferences."""

from xlcal.notices import InputError

MOST_REVIEWS = 1_000_000
MOST_ROWS = MOST_REVIEWS + 1_000  # room for titles and headings
MOST_CELLS = 10_000_000
MOST_BYTES = 250_000_000  # of a file, and of a workbook once unpacked


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(
            f"The input has more than {limit:,} {what}, which is xlcal's limit. Save a copy with "
            "only the reviewer, submission and score columns, or one file for each track."
        )
