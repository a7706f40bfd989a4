"""`xlcal process`: from files of reviews to a result."""

from pathlib import Path
from typing import Any

import click

from xlcal.cli.options import PATH, GroupedCommand, ranking_options
from xlcal.cli.tuning import tune_for_one_run


@click.command(cls=GroupedCommand)
@click.argument("files", metavar="FILE|FOLDER...", nargs=-1, required=True, type=PATH)
@ranking_options
def process(files: tuple[Path, ...], output: Path | None, **options: Any) -> None:
    """Rank the reviews in FILE, and write NAME.calibrated.xlsx beside it.

    FILE is a workbook, a CSV file or a conference system's export. Several, or a folder of them,
    are read as one panel. They are never changed. If the result is already there, the decisions
    and notes that you typed into it are carried over.

    \b
    xlcal process reviews.xlsx --accept 20
    xlcal process scores.csv --scale=-3:3 --accept 25% -o ranking.xlsx
    xlcal process judges --criteria "Idea=2,Demo,Pitch" --prizes 3
    """
    tune_for_one_run()
    from xlcal.cli.run import Run  # slow to import
    from xlcal.working_file.runs import default_output

    Run(files, output or default_output(files, options["copy_for"]), options).run()
