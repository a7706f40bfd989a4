"""How fast the combined model and the whole command are, as ratios within one run.

    python -m benchmarks.speed [--against PYTHON] [PART ...]

PYTHON is the interpreter of an environment with another release of xlcal, which then runs on the
same files, in turn with this one. Times are CPU seconds, user and system, the best of three. It
needs Linux.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import openpyxl
import xlsxwriter

from benchmarks import peers
from benchmarks.panels import simulate, write_csv
from xlcal.decisions.chances import chance_of_slot, rank_interval
from xlcal.methods.combined.fit import fit_combined
from xlcal.reviews import Reviews

REPEATS = 3

Row = tuple[str, str, str, str]  # what, this xlcal, what it is compared with, and the ratio


class Command(NamedTuple):
    words: Sequence[object]
    result: Path | None = None  # copied to result.xlsx before each run


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(command: Command, folder: Path) -> Cost:
    """In `folder`, so that no interpreter finds this checkout instead of its own xlcal."""
    for old in folder.glob("result.*"):
        old.unlink()
    if command.result:
        shutil.copy(command.result, folder / "result.xlsx")
    words, quiet = list(map(str, command.words)), subprocess.DEVNULL
    child = subprocess.Popen(words, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, child.args)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def in_turn(commands: Sequence[Command], folder: Path) -> list[Cost]:
    """Each command's best run. They take turns, so that a busy spell falls on all alike."""
    rounds = [[cost_of(command, folder) for command in commands] for _ in range(REPEATS)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def process(python: str, source: Path, ending: str) -> Command:
    return Command(
        [python, "-m", "xlcal", "process", source, "-o", f"result{ending}", "--accept", "25%"]
    )


def panel(submissions: int, reviewers: int, source: Path) -> Reviews:
    reviews = simulate("careless", submissions, reviewers, seed=0, each=4).reviews
    write_csv(reviews, source)
    return reviews


def one_edit(folder: Path, pythons: list[str]) -> Iterator[Row]:
    source = folder / "grid.csv"
    write_csv(simulate("careless", 60, 20, seed=0).reviews, source)

    def timed(python: str) -> list[float]:
        script = Path(__file__).with_name("one_edit.py")
        printed = subprocess.check_output([python, "-P", script, source], cwd=folder, text=True)
        return list(map(float, printed.split()))

    best = np.min([[timed(python) for python in pythons] for _ in range(REPEATS)], axis=0)
    ours, theirs = best[0], best[1] if pythons[1:] else [None, None]
    names = ("`REVIEW_RANKING`", "All seven functions")
    for name, own, before in zip(names, ours, theirs, strict=True):
        yield f"{name}: one edit of a 60 × 20 grid", f"{own:.3f} s", *_release(own, before)


def against_lme4(folder: Path, pythons: list[str]) -> Iterator[Row]:
    source = folder / "reviews.csv"
    reviews = panel(3_000, 2_000, source)

    def fit_with_intervals() -> float:
        start = time.process_time()
        fit = fit_combined(reviews)
        rank_interval(fit.quality, fit.quality_sd)
        chance_of_slot(fit.quality, fit.quality_sd, 750)
        return time.process_time() - start

    commands = [process(pythons[0], source, ".json")]
    if peers.has_lme4():
        commands.append(Command(peers.lme4_command(source, folder / "lme4.csv")))
    own, *lme4 = in_turn(commands, folder)
    ours = [min(fit_with_intervals() for _ in range(REPEATS)), own.seconds]
    theirs: Sequence[float | None] = [None, None]
    if lme4:
        theirs = [min(fit.seconds for fit in peers.fit_lme4([reviews] * REPEATS)), lme4[0].seconds]
    names = ("The fit with intervals", "The command, to JSON")
    for name, seconds, other in zip(names, ours, theirs, strict=True):
        against = f"lme4: {other:.1f} s" if other else "lme4: absent"
        ratio = f"{other / seconds:.1f} times as fast" if other else ""
        yield f"{name}: 12,000 reviews", f"{seconds:.2f} s", against, ratio


def at_full_size(folder: Path, pythons: list[str]) -> Iterator[Row]:
    text, workbook = folder / "reviews.csv", folder / "reviews.xlsx"
    panel(25_000, 20_000, text)
    _as_workbook(text, workbook)
    for source, ending in ((text, ".json"), (workbook, ".xlsx")):
        commands = [process(python, source, ending) for python in pythons]
        yield _compared(f"{source.suffix} to {ending}", in_turn(commands, folder))


def updating(folder: Path, pythons: list[str]) -> Iterator[Row]:
    """Each release updates a result of its own."""
    source, commands = folder / "reviews.csv", []
    panel(25_000, 20_000, source)
    for number, python in enumerate(pythons):
        cost_of(process(python, source, ".xlsx"), folder)
        result = (folder / "result.xlsx").rename(folder / f"{number}.xlsx")
        commands.append(Command([python, "-m", "xlcal", "update", "result.xlsx"], result))
    yield _compared("`update`, untouched", in_turn(commands, folder))
    # In other processes, since a command's peak memory counts that of the one which starts it.
    with ProcessPoolExecutor(len(commands)) as pool:
        list(pool.map(_type_a_decision, [command.result for command in commands]))
    yield _compared("`update`, one decision typed", in_turn(commands, folder))


def growth(folder: Path, pythons: list[str]) -> Iterator[Row]:
    for noun, write, sizes in (
        ("files", _a_file_a_judge, (300, 900)),
        ("criteria", _rubric, (200, 400)),
    ):
        commands = [process(pythons[0], write(size, folder), ".json") for size in sizes]
        small, large = (cost.seconds for cost in in_turn(commands, folder))
        against, ratio = f"{sizes[0]} {noun}: {small:.2f} s", f"{large / small:.1f} times as long"
        yield f"{sizes[1]} {noun}", f"{large:.2f} s", against, ratio


def _compared(what: str, costs: list[Cost]) -> Row:
    own, *before = costs
    ours = f"{own.seconds:.1f} s, {own.megabytes:.0f} MB"
    return (
        f"{what}: 100,000 reviews",
        ours,
        *_release(own.seconds, before[0].seconds if before else None),
    )


def _release(own: float, other: float | None) -> tuple[str, str]:
    if other is None:
        return "", ""
    return f"The other release: {other:.3g} s", f"{own / other:.2f} times as long"


def _as_workbook(source: Path, target: Path) -> None:
    with (
        source.open(newline="") as file,
        xlsxwriter.Workbook(target, {"strings_to_numbers": True}) as book,
    ):
        sheet = book.add_worksheet()
        for number, row in enumerate(csv.reader(file)):
            sheet.write_row(number, 0, row)


def _type_a_decision(result: Path) -> None:
    """Saving rewrites every sheet, as a spreadsheet does."""
    book = openpyxl.load_workbook(result)
    cells = (cell for row in book["Decisions"].iter_rows() for cell in row)
    next(cell for cell in cells if cell.value == "Final decision").offset(row=1).value = "reject"
    book.save(result)


def _a_file_a_judge(judges: int, folder: Path) -> Path:
    """Each scores 12 teams on three criteria."""
    random, target = np.random.default_rng(0), folder / f"{judges} judges"
    target.mkdir()
    for judge in range(judges):
        teams = random.choice(3 * judges, 12, replace=False)
        rows = ([f"T{team}", *random.integers(1, 8, 3)] for team in teams)
        _write_rows(target / f"Judge {judge}.csv", [["Team", "Idea", "Demo", "Pitch"], *rows])
    return target


def _rubric(criteria: int, folder: Path) -> Path:
    """300 reviews, with a column for each criterion."""
    random, target = np.random.default_rng(0), folder / f"{criteria} criteria.csv"
    headings = ["Reviewer", "Submission", *(f"Criterion {n}" for n in range(criteria))]
    rows = (
        [f"R{who}", f"S{what}", *random.integers(1, 8, criteria)]
        for what in range(100)
        for who in random.choice(30, 3, replace=False)
    )
    _write_rows(target, [headings, *rows])
    return target


def _write_rows(target: Path, rows: Iterable[Iterable[object]]) -> None:
    with target.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


PARTS = {
    "edit": one_edit,
    "lme4": against_lme4,
    "process": at_full_size,
    "update": updating,
    "growth": growth,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="PYTHON", help="another release's interpreter")
    parser.add_argument("parts", metavar="PART", nargs="*", help=f"some of {', '.join(PARTS)}")
    arguments = parser.parse_args()
    pythons = [sys.executable, *filter(None, [arguments.against])]
    print("| What | xlcal | Against | Ratio |\n|---|---|---|---|")
    for part in [PARTS[name] for name in arguments.parts or PARTS]:
        with tempfile.TemporaryDirectory() as name:
            for row in part(Path(name), pythons):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
