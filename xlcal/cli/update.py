"""`xlcal update`: a result worked out again, with what the chair has typed into it."""

from pathlib import Path
from typing import Any

import click

from xlcal.cli.options import PATH, GroupedCommand, ranking_options
from xlcal.cli.tuning import tune_for_one_run


@click.command(cls=GroupedCommand)
@click.argument("result", type=PATH)
@click.argument("files", metavar="[FILE|FOLDER]...", nargs=-1, type=PATH)
@ranking_options
def update(
    result: Path,
    files: tuple[Path, ...],
    output: Path | None,
    **options: Any,
) -> None:
    """Work out RESULT again, keeping your decisions and notes.

    RESULT is a workbook that xlcal wrote. It holds its options, so give only those that change.
    With no FILE it is worked out from the reviews in it; with one, from that new export. A FILE
    that is a co-chair's copy of RESULT is merged into it.

    \b
    xlcal update reviews.calibrated.xlsx
    xlcal update reviews.calibrated.xlsx after-rebuttal.csv
    xlcal update reviews.calibrated.xlsx late.csv --add
    xlcal update mine.xlsx theirs.xlsx
    xlcal update reviews.calibrated.xlsx --hotcrp decisions.csv
    """
    tune_for_one_run()
    from xlcal.cli.run import Run  # slow to import
    from xlcal.working_file.runs import copy_name

    is_copy = options["copy_for"] or options["anonymous"]
    target = copy_name(result, options["copy_for"]) if is_copy else result
    Run(files, output or target, options).run(result)
