"""Simulated panels with a known truth."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from xlcal.reviews import Floats, Ints, Reviews
from xlcal.scale import Scale


@dataclass(frozen=True)
class Kind:
    offset_spread: float
    slope_spread: float
    noise: float
    careless_share: float = 0.0


KINDS = {
    "fair": Kind(0.0, 0.0, 0.7),
    "noisy": Kind(0.45, 0.15, 0.95),
    "biased": Kind(0.8, 0.3, 0.5),
    "careless": Kind(0.5, 0.2, 0.5, 0.2),
}
SIZES = ((57, 21), (200, 150), (300, 40))  # submissions, reviewers
CARELESS_NOISE = 1.3


@dataclass(frozen=True)
class Panel:
    reviews: Reviews
    quality: Floats
    offset: Floats
    slope: Floats
    noise: Floats
    careless: np.ndarray

    def scores(self, reviewer: Ints, submission: Ints, rng: np.random.Generator) -> Floats:
        """What these reviewers would give these submissions, on 1..7."""
        seen = np.where(self.careless[reviewer], 0.0, self.quality[submission])
        seen = seen + self.noise[reviewer] * rng.normal(size=len(reviewer))
        given = 4 + 1.2 * (self.slope[reviewer] * seen + self.offset[reviewer])
        return np.clip(np.round(given), 1, 7)


def assign(
    submissions: int, reviewers: int, rng: np.random.Generator, each: int = 3
) -> tuple[Ints, Ints]:
    """Deal `each` different reviewers to every submission, with even loads."""
    dealt = rng.permutation(np.arange(submissions * each) % reviewers).reshape(submissions, each)
    while True:
        dealt.sort(axis=1)
        rows, places = np.nonzero(np.diff(dealt, axis=1) == 0)
        if not len(rows):
            return dealt.ravel(), np.repeat(np.arange(submissions), each)
        for row, place in zip(rows, places, strict=True):
            other = rng.integers(submissions), rng.integers(each)
            dealt[row, place], dealt[other] = dealt[other], dealt[row, place]


def numbered(reviewer: Ints, submission: Ints, score: Floats, scale: Scale) -> Reviews:
    return Reviews(
        tuple(f"R{n + 1}" for n in range(reviewer.max() + 1)),
        tuple(f"S{n + 1}" for n in range(submission.max() + 1)),
        reviewer,
        submission,
        score,
        scale,
    )


def simulate(kind: str, submissions: int, reviewers: int, seed: int, each: int = 3) -> Panel:
    rng = np.random.default_rng(seed)
    traits = KINDS[kind]
    reviewer, submission = assign(submissions, reviewers, rng, each)
    careless = rng.permutation(reviewers) < round(traits.careless_share * reviewers)
    panel = Panel(
        numbered(reviewer, submission, np.empty(len(reviewer)), Scale(1, 7)),
        quality=rng.normal(size=submissions),
        offset=rng.normal(0, traits.offset_spread, reviewers),
        slope=np.exp(rng.normal(0, traits.slope_spread, reviewers)),
        noise=np.where(careless, CARELESS_NOISE, traits.noise),
        careless=careless,
    )
    panel.reviews.score[:] = panel.scores(reviewer, submission, rng)
    return panel


def write_csv(reviews: Reviews, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["reviewer", "submission", "score"])
        for r, s, score in zip(reviews.reviewer, reviews.submission, reviews.score, strict=True):
            writer.writerow([reviews.reviewers[r], reviews.submissions[s], f"{score:g}"])


def spearman(first: Floats, second: Floats) -> float:
    """Rounded first, so that floating-point dust does not break a tie."""
    return float(spearmanr(np.round(first, 9), np.round(second, 9)).statistic)
