"""A fair ranking from a spreadsheet of review scores, and how far to trust it.

The names in `__all__` are the public interface. Every module below this one may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from xlcal.notices import Answer, InputError, Notice
from xlcal.version import VERSION as __version__

if TYPE_CHECKING:
    from xlcal.api import rank_file, rank_grid, rank_reviews, save
    from xlcal.results import Result, Reviewer, Submission
else:

    def __getattr__(name: str) -> object:
        """Loads the numerics on first use, so that `xlcal --help` does not wait for them."""
        if name not in __all__:
            raise AttributeError(f"module 'xlcal' has no attribute '{name}'")
        return getattr(import_module("xlcal.results" if name.istitle() else "xlcal.api"), name)


__all__ = [
    "Answer",
    "InputError",
    "Notice",
    "Result",
    "Reviewer",
    "Submission",
    "__version__",
    "rank_file",
    "rank_grid",
    "rank_reviews",
    "save",
]
