"""What becomes of a submission that one reviewer sinks?

python -m benchmarks.sinking

On each random panel, one submission that the default ranks above the cut has one of its scores
replaced by the lowest of the scale. The table pools all four kinds of reviewer.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.panels import KINDS, simulate
from benchmarks.scoring import (
    column,
    default_ranking,
    default_result,
    parser_with_seeds,
    print_table,
    seeds_of,
    slots_for,
)
from xlcal.reviews import Reviews

SIZE = (57, 21)  # submissions, reviewers


def sunk(reviews: Reviews, seed: int, its_best: bool) -> tuple[bool, bool]:
    """Whether it falls below the cut, and whether it is rejected with no discussion."""
    rng, slots = np.random.default_rng([seed, 2]), slots_for(len(reviews.submissions))
    victim = rng.choice(np.flatnonzero(default_ranking(reviews).rank <= slots))
    own, score = np.flatnonzero(reviews.submission == victim), reviews.score.copy()
    score[own[score[own].argmax()] if its_best else rng.choice(own)] = reviews.scale.worst
    result = default_result(replace(reviews, score=score))
    return column(result, "rank")[victim] > slots, column(result, "decision")[victim] == "reject"


def rows(seeds: range) -> Iterator[dict[str, str]]:
    panels = [(simulate(kind, *SIZE, seed).reviews, seed) for kind in KINDS for seed in seeds]
    for name, its_best in (("Any one", False), ("Its best", True)):
        fell, rejected = np.mean([sunk(*panel, its_best) for panel in panels], axis=0)
        yield {"Score": name, "Fell below the cut": f"{fell:.0%}", "Rejected": f"{rejected:.0%}"}


if __name__ == "__main__":
    print_table(rows(seeds_of(parser_with_seeds(__doc__, seeds=100).parse_args())))
