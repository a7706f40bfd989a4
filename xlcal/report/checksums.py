"""A column's checksum, by which a later run finds where a chair has typed.

It is the same after sorting, and after a spreadsheet has saved the numbers with fewer digits.
"""

import math
from collections.abc import Iterable
from zlib import crc32

FORMULA = "="  # stands for any formula, since both its text and its value may change
_NUMBER = (float, int)

Checksum = tuple[int, float]  # of the texts, and of the numbers


def checksum(cells: Iterable[object]) -> Checksum:
    texts, numbers = 0, 0.0
    for cell in cells:
        if isinstance(cell, _NUMBER):
            numbers += cell
        elif cell is not None:
            texts += crc32(str(cell).strip().encode(errors="replace"))
    return texts, numbers


def is_among(found: Checksum, written: Iterable[Checksum]) -> bool:
    return any(
        found[0] == texts and math.isclose(found[1], numbers, abs_tol=1e-8)
        for texts, numbers in written
    )
