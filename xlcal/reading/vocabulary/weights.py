"""A criterion's weight, as a heading gives it: `Impact (40%)`, `Idea (weight 2)` or `Demo x3`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_NUMBER = r"\d+(?:[.,]\d+)?"
_WEIGHT = rf"(?:weight(?:ing)?[ :=]*|w ?= ?|[x×] ?){_NUMBER} ?%?|{_NUMBER} ?(?:%(?: weight)?|[x×])"
# Where a weight may stand. Each matches it with the punctuation that belongs to it.
_POSITIONS = (
    rf"(?<=.) ?[(\[] ?({_WEIGHT}|0[.,]\d+) ?[)\]](?= ?[(\[/]|$)",  # Idea (40%) [1-5]
    rf"[,;] ({_WEIGHT})(?=[)\]]$)",  # Idea (1-5, 40%)
    rf"(?<=[(\[])({_WEIGHT})[,;] ",  # Idea (40%, 1-5)
    rf"(?<=[^\W\d]|\))(?:[,:]| [-–])? ({_WEIGHT})$",  # Idea - 40%
    rf"^\(?({_NUMBER} ?%)\)?(?::| [-–])? (?=[^\W\d])",  # 40% Idea
)
_WEIGHTED = re.compile("|".join(_POSITIONS), re.IGNORECASE)


class Weighted(NamedTuple):
    name: str
    weight: float | None = None
    is_share: bool = False


def weighted(heading: str) -> Weighted:
    text = unicodedata.normalize("NFKC", heading).strip()
    match = _WEIGHTED.search(text)
    if match is None:
        return Weighted(heading)
    weight = next(filter(None, match.groups()))
    number = re.findall(_NUMBER, weight)[0]
    name = text[: match.start()] + text[match.end() :]
    return Weighted(name, float(number.replace(",", ".")), "%" in weight)


def criteria_option(names: Iterable[str]) -> str:
    """Write these criteria as the option takes them."""
    return ",".join(f'"{name}"' if "," in name else name for name in names)
