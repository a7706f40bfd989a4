"""Prints the CPU seconds of the worksheet functions after one edit: the ranking, then all seven.

`benchmarks.speed` runs this on a list of reviews scored 1 to 7. It uses only public names, so that
any release can run it.
"""

import csv
import sys
import time
from statistics import median

from xlcal import udfs

EDITS = 30

Scores = dict[tuple[str, str], float]


def recalculate(scores: Scores, everything: bool) -> float:
    reviewers, submissions = (list(dict.fromkeys(names)) for names in zip(*scores, strict=True))
    grid = [[scores.get((who, what)) for what in submissions] for who in reviewers]
    table = [["Reviewer", *submissions]]
    table += [[name, *row] for name, row in zip(reviewers, grid, strict=True)]
    start = time.process_time()
    results = [udfs.REVIEW_RANKING(table, 20, 1, 7)]
    if everything:
        results += [f(table, 1, 7) for f in (udfs.REVIEWER_REPORT, udfs.REVIEW_CHECK)]
        results += [f(grid, 1, 7) for f in (udfs.COMBINED_SCORES, udfs.CALIBRATE_SCORES)]
        results += [f(grid, 0.2, 1, 7) for f in (udfs.RATE_SCORES, udfs.RATE_WEIGHTS)]
    seconds = time.process_time() - start
    assert not any(str(rows[0][0]).startswith("#XLCAL") for rows in results)
    return seconds


def main(path: str) -> None:
    with open(path, newline="") as file:
        _, *rows = csv.reader(file)
    scores = {(who, what): float(score) for who, what, score in rows}
    cells = iter(scores)
    for everything in (False, True):
        times = []
        for _ in range(EDITS):
            cell = next(cells)
            scores[cell] = scores[cell] % 7 + 1  # a new score, so that no fit is remembered
            times.append(recalculate(scores, everything))
        print(median(times))


if __name__ == "__main__":
    main(sys.argv[1])
