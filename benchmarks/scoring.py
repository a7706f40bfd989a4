"""What the benchmarks of the ranking share: running xlcal, marking it, and printing a table."""

import argparse
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from scipy.stats import rankdata

from xlcal.decisions.estimates import Estimates, estimates_of
from xlcal.diagnostics.verdict import verdict
from xlcal.methods.combined.fit import fit_combined
from xlcal.panel import Panel
from xlcal.pipeline import analyse
from xlcal.ranks import last_places, ranks
from xlcal.reading.from_range import read_tuples
from xlcal.results import Result
from xlcal.reviews import Floats, Reviews
from xlcal.settings import Quota, Settings

ACCEPTED_SHARE = 0.3
_READING = read_tuples([("R", "S", 1)], Settings())  # for its receipt, which no figure depends on


def slots_for(submissions: int) -> int:
    return round(ACCEPTED_SHARE * submissions)


def default_result(reviews: Reviews, piles: str = "auto") -> Result:
    settings = Settings(accept=(Quota(slots_for(len(reviews.submissions))),), piles=piles)
    return analyse(replace(_READING, panel=Panel(reviews)), settings)


def default_ranking(reviews: Reviews, piles: str = "auto") -> Estimates:
    """The default result's ranks and scores, in half the time."""
    fit = fit_combined(reviews, piles)
    scores = {"combined": fit.score.value, "mean": reviews.mean_by_submission(reviews.unit)}
    nobody_withdrawn = np.zeros(len(reviews.submissions), dtype=bool)
    return estimates_of(
        scores, fit, "auto", verdict(reviews, fit).calibration_helps, nobody_withdrawn
    )


def column(result: Result, field: str) -> np.ndarray:
    """A field of the submissions, in the order of the input."""
    values = {submission.id: getattr(submission, field) for submission in result.submissions}
    return np.array([values[name] for name in result.reading.reviews.submissions])


def correlation(score: Floats, truth: Floats) -> float:
    """Spearman's, on average over all the ways to break the ties in `score`.

    The usual form flatters a method that ties, but a cut has to break ties somehow.
    """
    found, true = (rankdata(np.round(values, 9)) for values in (score, truth))
    without_ties = np.arange(len(score)).std()
    return float(np.cov(found, true, bias=True)[0, 1] / (without_ties * true.std()))


def wrong_per_100(score: Floats, truth: Floats) -> float:
    """Submissions on the wrong side of the cut, likewise on average over ties in either."""
    found, true = share_accepted(score), share_accepted(truth)
    return float(100 * np.mean(found * (1 - true) + true * (1 - found)))


def share_accepted(score: Floats) -> Floats:
    ahead = ranks(score) - 1
    return np.clip((slots_for(len(score)) - ahead) / (last_places(score) - ahead), 0, 1)


def parser_with_seeds(description: str | None, seeds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seeds", type=int, default=seeds, help="panels for each case")
    parser.add_argument("--first-seed", type=int, default=9000, help="tuning used those below")
    return parser


def seeds_of(options: argparse.Namespace) -> range:
    return range(options.first_seed, options.first_seed + options.seeds)


def print_table(rows: Iterable[Mapping[str, str]]) -> None:
    """In Markdown, each row as soon as it is known."""
    for number, row in enumerate(rows):
        if number == 0:
            print("\n|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        print("|", " | ".join(row.values()), "|", flush=True)
