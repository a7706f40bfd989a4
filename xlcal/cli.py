"""The command line: arguments, progress and exit status."""

import gc
import io
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Unpack

import click

from xlcal import cli_excel
from xlcal.notices import InputError, counted
from xlcal.settings import METHODS, ORIENTATIONS, QP_MODES, Options, Settings
from xlcal.version import VERSION

_FILE = click.Path(path_type=Path, readable=False)
_LARGE_FILE = 200_000  # bytes, from which a run shows its progress at once
_PATIENCE = 2.0  # seconds, after which any run does


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # a name that the console cannot show
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"xlcal: {error}", err=True)
        except MemoryError:
            click.echo(
                "xlcal: Out of memory. Close other programs, or rank fewer tracks at once.",
                err=True,
            )
        raise SystemExit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="xlcal")
def main() -> None:
    """A fair ranking from review scores, and how far to trust it.

    Start with: xlcal process reviews.xlsx --accept 20
    """


def _chance(text: str) -> float:
    """90%, 90 and 0.9 are the same."""
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        raise click.BadParameter(f"'{text}' is not a chance. Give one such as 90%.") from None
    return value / 100 if text.endswith("%") or value > 1 else value


def _default(name: str, shown: str = "") -> str:
    return f" Default: {getattr(Settings, name):{shown}}."


@main.command()
@click.argument("file", type=_FILE)
@click.option("-o", "--output", type=_FILE, help="Where to write: .xlsx, .csv or .json.")
@click.option("--accept", metavar="N", help="The slots: 20, 25% or Long=10,Short=3.")
@click.option("--scale", metavar="WORST:BEST", help="Such as 1:5, 5:1 or -3:3, or words: D,C,B,A.")
@click.option(
    "--accept-above",
    type=_chance,
    metavar="CHANCE",
    help="Accept without discussion above this chance." + _default("accept_above", ".0%"),
)
@click.option(
    "--reject-below",
    type=_chance,
    metavar="CHANCE",
    help="Reject without discussion below this chance." + _default("reject_below", ".0%"),
)
@click.option(
    "--drop-reviewer",
    "drop_reviewers",
    metavar="NAME",
    multiple=True,
    help="Leave out this reviewer's scores. May be repeated.",
)
@click.option("--anonymous", is_flag=True, help="Write a result that names no reviewer.")
@click.option("--hotcrp", type=_FILE, help="Also write the settled decisions as a CSV for HotCRP.")
@click.option("--sheet", metavar="NAME", help="The sheet that holds the reviews.")
@click.option("--range", metavar="A1:J6", help="The cells that hold them.")
@click.option("--reviewers-in", type=click.Choice(ORIENTATIONS), help="Which way round a grid is.")
@click.option("--reviewer-column", metavar="HEADING", help="In a list: who gave the score.")
@click.option("--submission-column", metavar="HEADING", help="In a list: what was scored.")
@click.option("--score-column", metavar="HEADING", help="In a list: the overall score.")
@click.option("--confidence-column", metavar="HEADING", help="In a list: the confidence, or none.")
@click.option("--method", type=click.Choice(METHODS), help="What to rank by." + _default("method"))
@click.option(
    "--qp-mode",
    type=click.Choice(QP_MODES),
    help="The quadratic program's mode." + _default("qp_mode"),
)
@click.option("--beta", type=float, help="RATE: weight of errors of degree." + _default("beta"))
@click.option("--theta", type=float, help="RATE: the neutral point." + _default("theta"))
@click.option("--sigma", type=float, help="RATE: the cushion around it." + _default("sigma"))
@click.option("--rounds", type=int, help="RATE: the most rounds." + _default("rounds"))
@click.option("--stretch", is_flag=True, help="RATE: stretch the inaccuracies over 0..1.")
def process(
    file: Path, output: Path | None, hotcrp: Path | None, **options: Unpack[Options]
) -> None:
    """Rank the reviews in FILE, and write NAME.calibrated.xlsx beside it.

    FILE is a workbook, a CSV file or a conference system's export. It is never changed.

    \b
    xlcal process reviews.xlsx --accept 20
    xlcal process scores.csv --scale=-3:3 --accept 25% -o ranking.xlsx
    """
    from xlcal.api import check_ending, save
    from xlcal.pipeline import analyse
    from xlcal.reading.source import read_file
    from xlcal.report.output import check_target, write_atomically
    from xlcal.report.terminal import labelled, report
    from xlcal.report.text_files import write_hotcrp

    if not os.path.isfile(file):
        raise InputError(f"There is no file {file}. Check its name and its folder.")
    output = output or file.with_name(f"{file.stem}.calibrated.xlsx")
    check_ending(output)
    check_target(output, file)
    if hotcrp:
        if hotcrp.suffix.lower() != ".csv":
            raise InputError(f"--hotcrp writes CSV, so end {hotcrp} in .csv.")
        check_target(hotcrp, file, output)

    # Millions of small objects and no cycles: collecting garbage would take a fifth of the time.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    progress = _progress(file)
    progress(f"Reading {file.name}")
    reading, settings = read_file(file, options)
    if hotcrp and not settings.accept:
        raise InputError("--hotcrp writes decisions, so it needs --accept as well.")
    progress(f"Calibrating {counted(len(reading.reviews.score), 'review')}")
    result = analyse(reading, settings)
    progress(f"Writing {output.name}")
    save(result, output)
    click.echo(f"{report(result)}\n\n{labelled('Written', str(output))}")
    if hotcrp:
        write_atomically(hotcrp, lambda draft: write_hotcrp(result, draft))
        click.echo(labelled("Written", f"{hotcrp}, without the {len(result.agenda):,} to discuss"))
        if not all(submission.id.isdigit() for submission in result.submissions):
            problem = "HotCRP knows papers by number, and takes any other id for a search."
            click.echo(labelled("WARNING", problem, loud=True))


def _progress(file: Path) -> Callable[[str], None]:
    start, is_large = time.monotonic(), file.stat().st_size > _LARGE_FILE

    def show(step: str) -> None:
        if is_large or time.monotonic() - start > _PATIENCE:
            click.echo(f"{step} ...", err=True)

    return show


for command in (cli_excel.template, cli_excel.addin, cli_excel.doctor):
    main.add_command(command)
