"""What dealing well and a second round are worth, and how long a deal takes.

python -m benchmarks.assignment [rooms] [rounds] [speed]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.panels import KINDS, simulate, spearman
from xlcal import Result, rank_reviews
from xlcal.assignment.event import Event
from xlcal.assignment.first_round import first_round
from xlcal.assignment.folder import write_round
from xlcal.assignment.name_list import ListedReviewer, ListedSubmission
from xlcal.assignment.read_event import event_after
from xlcal.assignment.second_round import second_round
from xlcal.reading.stored.score_sheets.handout import Pair
from xlcal.scale import Scale
from xlcal.settings import Settings

ROOM_SIZES = ((120, 36, 100), (30, 9, 200))  # submissions, reviewers, panels
ROUND_SIZE = 200, 60, 40
ACCEPTED = 0.3
ROOM = 3  # reviewers


def event(submissions: int, reviewers: int, conflicts: frozenset[Pair] = frozenset()) -> Event:
    return Event(
        [ListedReviewer(str(n)) for n in range(reviewers)],
        [ListedSubmission(f"S{n}") for n in range(submissions)],
        Scale(1, 7),
        {},
        conflicts,
    )


class Field:
    """Simulated submissions and reviewers. Each opinion is drawn once, whoever asks for it."""

    def __init__(self, kind: str, submissions: int, reviewers: int, seed: int) -> None:
        panel = simulate(kind, submissions, reviewers, seed)
        everyone = np.indices((reviewers, submissions)).reshape(2, -1)
        rng = np.random.default_rng([seed, 1])
        self.opinions = panel.scores(*everyone, rng).reshape(reviewers, submissions)
        self.truth = {f"S{n}": quality for n, quality in enumerate(panel.quality)}
        self.event, self.seed = event(submissions, reviewers), seed
        self.slots = round(ACCEPTED * submissions)

    def dealt(self, each: int) -> list[Pair]:
        return first_round(self.event, each, self.seed).pairs

    def in_rooms(self) -> list[Pair]:
        reviewers, submissions = self.opinions.shape
        rooms = reviewers // ROOM
        return [
            (str(n % rooms * ROOM + seat), f"S{n}")
            for n in range(submissions)
            for seat in range(ROOM)
        ]

    def ranked(self, pairs: list[Pair]) -> Result:
        rows = [(who, what, self.opinions[int(who), int(what[1:])]) for who, what in pairs]
        return rank_reviews(rows, scale="1:7", accept=self.slots)

    def agreement(self, result: Result) -> float:
        ranks, truth = zip(*((s.rank, self.truth[s.id]) for s in result.submissions), strict=True)
        return spearman(-np.array(ranks), np.array(truth))

    def wrong_per_100(self, result: Result) -> float:
        deserving = set(sorted(self.truth, key=self.truth.get)[-self.slots :])
        accepted = {submission.id for submission in result.submissions[: self.slots]}
        return 100 * len(accepted ^ deserving) / len(self.truth)


def with_error(differences: np.ndarray, digits: int) -> str:
    error = differences.std(ddof=1) / len(differences) ** 0.5
    return f"{differences.mean():+.{digits}f} ± {error:.{digits}f}"


def rooms() -> None:
    print("| Panel | Reviewers | Rooms | Dealt | Gain |\n|---|---|---|---|---|")
    for submissions, reviewers, panels in ROOM_SIZES:
        for kind in KINDS:
            fields = (Field(kind, submissions, reviewers, seed) for seed in range(panels))
            apart, dealt = np.transpose(
                [[f.agreement(f.ranked(p)) for p in (f.in_rooms(), f.dealt(ROOM))] for f in fields]
            )
            figures = f"{apart.mean():.3f} | {dealt.mean():.3f} | {with_error(dealt - apart, 3)}"
            print(f"| {submissions} × {reviewers} | {kind} | {figures} |", flush=True)


def two_rounds(field: Field) -> list[float]:
    """Wrong decisions with two each, two and a half, and three; then the last two's Spearman."""
    first = field.dealt(2)
    so_far = field.ranked(first)
    more = second_round(event_after(so_far, Settings()), so_far, len(first) // 4, field.seed).pairs
    loads = np.bincount([int(reviewer) for reviewer, _ in first + more])
    assert np.ptp(loads) <= 1 and len(more) == len(first) // 4
    results = [so_far, field.ranked(first + more), field.ranked(field.dealt(3))]
    return [*map(field.wrong_per_100, results), *map(field.agreement, results[1:])]


def rounds() -> None:
    submissions, reviewers, panels = ROUND_SIZE
    print("| Reviewers | Two each | Two, then up to 2.5 | Three each | 2.5 less three |")
    print("|---|---|---|---|---|")
    figures = {
        kind: [two_rounds(Field(kind, submissions, reviewers, n + seed)) for seed in range(panels)]
        for kind, n in zip(KINDS, range(0, len(KINDS) * panels, panels), strict=True)
    }
    figures["all"] = np.vstack(list(figures.values()))
    for kind, rows in figures.items():
        two, more, three, _, _ = np.transpose(rows)
        means = " | ".join(f"{wrong.mean():.1f}" for wrong in (two, more, three))
        print(f"| {kind} | {means} | {with_error(more - three, 1)} |")
    print("Spearman: {:.3f} with 2.5, {:.3f} with three".format(*figures["all"].mean(axis=0)[3:]))


def speed(submissions: int = 2000, reviewers: int = 600, conflicts: int = 20_000) -> None:
    drawn = np.random.default_rng(0).integers([reviewers, submissions], size=(conflicts, 2))
    large = event(submissions, reviewers, frozenset((str(r), f"S{s}") for r, s in drawn))
    start = time.process_time()
    dealt = first_round(large, 3, seed=0)
    middle = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        write_round(dealt, Path(folder))
    writing = time.process_time() - middle
    print(f"{submissions} × {reviewers}: {middle - start:.1f} s to deal, {writing:.1f} s to write")


if __name__ == "__main__":
    parts = {"rooms": rooms, "rounds": rounds, "speed": speed}
    for name in sys.argv[1:] or parts:
        parts[name]()
