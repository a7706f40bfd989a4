"""What does each setting of `--piles` gain over the plain mean, where judges sit in rooms?

python -m benchmarks.rooms

Gains in Spearman's correlation, in thousandths, for each kind of reviewer in turn. The worst panel
is in brackets.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.designs import Design, linked_rooms, rooms
from benchmarks.panels import KINDS, Panel
from benchmarks.scoring import (
    correlation,
    default_ranking,
    parser_with_seeds,
    print_table,
    seeds_of,
)
from xlcal.settings import PILES

ROOMS: dict[str, Design] = {
    "Sorted, 16 × 6": partial(rooms, size=(16, 6), insight=1.0),
    "Sorted, 27 × 9": partial(rooms, size=(27, 9), insight=1.0),
    "Sorted, 40 × 30": partial(rooms, size=(40, 30), insight=1.0),
    "Roughly sorted, 48 × 12": partial(rooms, size=(48, 12), insight=0.7),
    "Random, 48 × 12": partial(rooms, size=(48, 12)),
    "Sorted, 27 × 9, one link a room": partial(linked_rooms, size=(27, 9), insight=1.0),
    "Random, 48 × 12, one link a room": partial(linked_rooms, size=(48, 12)),
}


def gain(panel: Panel, piles: str = "auto") -> float:
    reviews = panel.reviews
    plain = correlation(reviews.mean_by_submission(reviews.unit), panel.quality)
    return correlation(-default_ranking(reviews, piles).rank, panel.quality) - plain


def rows(seeds: range) -> Iterator[dict[str, str]]:
    for name, design in ROOMS.items():
        panels = [[design(kind, seed) for seed in seeds] for kind in KINDS]
        row = {"Rooms": name}
        for piles in PILES:
            gains = 1000 * np.array([[gain(panel, piles) for panel in each] for each in panels])
            by_kind = ", ".join(str(round(mean)) for mean in gains.mean(axis=1))
            row[piles] = f"{by_kind} ({gains.min():.0f})"
        yield row


if __name__ == "__main__":
    print_table(rows(seeds_of(parser_with_seeds(__doc__, seeds=30).parse_args())))
