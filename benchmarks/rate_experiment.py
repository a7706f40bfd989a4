"""The RATE paper's own experiment (its section 3), on made-up panels.

    python -m benchmarks.rate_experiment [--panels 30]

The paper gives no error distributions. Here a rating is the true one of the five, plus a Gaussian
error of 0.5, 1 or 2 steps by the kind of reviewer, rounded and cut off at the ends.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks import transcriptions
from benchmarks.panels import assign, numbered, spearman
from xlcal.methods.mean import plain_mean
from xlcal.methods.rate import fit_rate
from xlcal.reviews import Floats, Ints, Reviews
from xlcal.scale import RATE_WORDS
from xlcal.settings import Settings

OMEGA = np.array([value for _, value in RATE_WORDS.words])
TRUTH = np.repeat(np.arange(5), 200)  # 0 is Strong Reject, 4 is Strong Accept
ERRORS = np.repeat([0.5, 1.0, 2.0], [50, 30, 20])  # authoritative, average, unreliable
BETAS = (0, 0.2, 0.4, 0.6, 0.8, 1)


def simulate(seed: int) -> Reviews:
    rng = np.random.default_rng(seed)
    reviewer, submission = assign(len(TRUTH), len(ERRORS), rng)
    step = np.clip(np.round(rng.normal(TRUTH[submission], ERRORS[reviewer])), 0, 4)
    return numbered(reviewer, submission, OMEGA[step.astype(int)], RATE_WORDS)


def penalty(score: Floats, truth: Ints) -> float:
    """Eq. 6: how far good manuscripts fall below the average score, and bad ones rise above it."""
    side = np.array([-1, -0.8, 0, 0.8, 1])[truth]
    return float(np.maximum(side * (score.mean() - score), 0).sum())


def performance(score: Floats, reviews: Reviews) -> float:
    """Eq. 7: the share of the plain mean's penalty that a method saves."""
    return 1 - penalty(score, TRUTH) / penalty(plain_mean(reviews), TRUTH)


def lauw(reviews: Reviews, alpha: float) -> Floats:
    """A reconstruction of Lauw, Lim and Wang (2007), made without their text.

    It divides by the ratings, so they are moved to 0.2..1 and the result is moved back.
    """
    rating = 0.2 + 0.8 * reviews.unit
    quality = reviews.mean_by_submission(rating)
    for _ in range(100):
        leniency = reviews.mean_by_reviewer((rating - quality[reviews.submission]) / rating)
        quality = reviews.mean_by_submission(rating * (1 - alpha * leniency[reviews.reviewer]))
    return (quality - 0.2) / 0.8


def rate(reviews: Reviews, beta: float, stretch: bool = False) -> Floats:
    return fit_rate(reviews, Settings(beta=beta, stretch=stretch)).score


METHODS: dict[str, Callable[[Reviews], Floats]] = {
    "Plain mean": plain_mean,
    "Riggs": lambda reviews: transcriptions.riggs(transcriptions.dense(reviews))[0],
    "Lauw (reconstruction), α = 0.5": partial(lauw, alpha=0.5),
    **{f"RATE, β = {beta}": partial(rate, beta=beta) for beta in BETAS},
    "RATE, β = 0.2, stretched": partial(rate, beta=0.2, stretch=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--panels", type=int, default=30)
    panels = [simulate(seed) for seed in range(parser.parse_args().panels)]
    print("| Method | PF | Lowest | Highest | Spearman |\n|---|--:|--:|--:|--:|")
    for name, method in METHODS.items():
        scores = [method(reviews) for reviews in panels]
        saved = list(map(performance, scores, panels))
        rho = np.mean([spearman(score, TRUTH.astype(float)) for score in scores])
        print(
            f"| {name} | {np.mean(saved):.2f} | {min(saved):.2f} | {max(saved):.2f} | {rho:.3f} |"
        )
    for stretch in (False, True):
        settled = sum(fit_rate(reviews, Settings(stretch=stretch)).settled for reviews in panels)
        print(f"\nWith stretch={stretch}, RATE settled on {settled} of {len(panels)} panels.")


if __name__ == "__main__":
    main()
