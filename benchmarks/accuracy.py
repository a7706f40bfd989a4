"""Which method ranks best? Spearman's correlation with the truth, and wrong decisions per 100.

python -m benchmarks.accuracy [--data DIR]

Panels are simulated, unless DIR holds real ratings as NAME.csv (reviewer,submission,score),
with gold values, if any, in NAME.truth.csv (submission,truth). Each set is thinned to three ratings
an item. Without gold values, the truth is the mean of the ratings left out.
"""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.designs import DESIGNS
from benchmarks.panels import KINDS, numbered
from benchmarks.quick_ranking import adjusted_mean
from benchmarks.scoring import (
    column,
    correlation,
    default_ranking,
    default_result,
    parser_with_seeds,
    print_table,
    seeds_of,
    share_accepted,
    wrong_per_100,
)
from xlcal.methods.qp.fit import fit_qp
from xlcal.methods.rate import fit_rate
from xlcal.reviews import Floats, Reviews, ratio
from xlcal.scale import Scale
from xlcal.settings import Settings

Trial = tuple[Reviews, Floats]  # reviews, and the truth for each submission
Method = Callable[[Sequence[Reviews]], Iterable[Floats]]  # higher is better

KEPT = 3
# Any other set is taken to run from its lowest score to its highest.
SCALES = {
    "essays_sirt": Scale(0, 13),
    "grants_aibs_panel": Scale(40, 0),
    "hackathon_dc": Scale(0, 5),
    "skating_2018": Scale(0, 10),
    "wine_princeton": Scale(0, 20),
}


def each(method: Callable[[Reviews], Floats]) -> Method:
    return lambda panels: map(method, panels)


METHODS: dict[str, Method] = {
    "Plain mean": each(lambda reviews: reviews.mean_by_submission(reviews.unit)),
    "z-scores": each(peers.z_scores),
    "RATE": each(lambda reviews: fit_rate(reviews, Settings()).score),
    "Quadratic program": each(lambda reviews: fit_qp(reviews).score),
    "Quick ranking": each(lambda reviews: reviews.scale.to_unit(adjusted_mean(reviews))),
    "lme4": lambda panels: (fit.score for fit in peers.fit_lme4(panels)),
    "Default": each(lambda reviews: -default_ranking(reviews).rank),
}


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def thinned(path: Path, seeds: range) -> list[Trial]:
    """No trials where most items have too few ratings to leave any out."""
    rows = read_rows(path)
    reviewer = np.unique([row["reviewer"] for row in rows], return_inverse=True)[1]
    names, submission = np.unique([row["submission"] for row in rows], return_inverse=True)
    score = np.array([float(row["score"]) for row in rows])
    whole = numbered(
        reviewer, submission, score, SCALES.get(path.stem, Scale(min(score), max(score)))
    )
    counts = whole.submission_counts
    dense = counts > KEPT
    if dense.sum() < 10 or counts.mean() <= KEPT + 1:
        return []
    gold_path = path.with_suffix(".truth.csv")
    gold = {r["submission"]: r["truth"] for r in read_rows(gold_path)} if gold_path.exists() else {}

    trials = []
    for seed in seeds:
        order = np.lexsort((np.random.default_rng(seed).random(len(score)), submission))
        place = np.argsort(order) - (np.cumsum(counts) - counts)[submission]
        kept = (place < KEPT) & dense[submission]
        if gold:
            truth = np.array([float(gold[name]) for name in names])
        else:
            truth = ratio(whole.sum_by_submission(whole.unit * ~kept), counts - KEPT)
        who, what = (np.unique(ids[kept], return_inverse=True)[1] for ids in (reviewer, submission))
        trials.append((numbered(who, what, score[kept], whole.scale), truth[dense]))
    return trials


def marks(trials: Sequence[Trial]) -> dict[str, str]:
    """Each method's correlation, then the wrong decisions of the plain mean and of the default."""
    panels, truths = zip(*trials, strict=True)
    scores = {
        name: list(method(panels))
        for name, method in METHODS.items()
        if name != "lme4" or peers.has_lme4()
    }
    row = {
        name: f"{np.mean(list(map(correlation, found, truths))):.3f}"
        for name, found in scores.items()
    }
    for name in ("Plain mean", "Default"):
        wrong = np.mean(list(map(wrong_per_100, scores[name], truths)))
        row[f"Wrong: {name.lower()}"] = f"{wrong:.1f}"
    return row


def simulated_rows(seeds: range) -> Iterator[dict[str, str]]:
    for name, design in DESIGNS.items():
        for kind in KINDS:
            panels = [design(kind, seed) for seed in seeds]
            trials = [(panel.reviews, panel.quality) for panel in panels]
            yield {"Piles": name, "Reviewers": kind, **marks(trials)}


def real_sets(folder: Path, seeds: range) -> Iterator[tuple[str, list[Trial]]]:
    for path in sorted(folder.glob("*.csv")):
        if ".truth" not in path.name and (trials := thinned(path, seeds)):
            yield path.stem, trials


def settled_shares(trials: Sequence[Trial]) -> Floats:
    """The shares of all decisions that the default settles, and that it settles wrongly."""
    decision = np.concatenate([column(default_result(panel), "decision") for panel, _ in trials])
    belongs = np.concatenate([share_accepted(truth) for _, truth in trials])
    wrong = (decision == "accept") * (1 - belongs) + (decision == "reject") * belongs
    return np.array([np.mean(decision != "discuss"), wrong.mean()])


def print_real(folder: Path, seeds: range) -> None:
    sets = dict(real_sets(folder, seeds))
    print_table({"Real ratings": name, **marks(trials)} for name, trials in sets.items())
    shares = {name: settled_shares(trials) for name, trials in sets.items()}
    shares["All, weighted alike"] = np.mean(list(shares.values()), axis=0)
    print_table(
        {"Real ratings": name, "Settled": f"{settled:.0%}", "Wrongly": f"{wrong / settled:.1%}"}
        for name, (settled, wrong) in shares.items()
    )


def main() -> None:
    parser = parser_with_seeds(__doc__, seeds=30)
    parser.add_argument("--data", type=Path, metavar="DIR", help="a folder of real ratings")
    options = parser.parse_args()
    seeds = seeds_of(options)
    if options.data:
        print_real(options.data, seeds)
    else:
        print_table(simulated_rows(seeds))


if __name__ == "__main__":
    main()
