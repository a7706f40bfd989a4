"""`xlcal assign`: who reviews what, and a score sheet for each reviewer."""

import secrets
from pathlib import Path

import click

from xlcal.cli.options import PATH
from xlcal.settings import Options, settings_from

_PER_SUBMISSION = 3
_SEEDS = 10**18  # too many for a reviewer to try until one gives their own pile
_COUNT = click.IntRange(1, 1_000_000)


@click.command()
@click.option("--reviewers", type=PATH, metavar="FILE", help="One name a line, or a table.")
@click.option("--submissions", type=PATH, metavar="FILE", help="One name a line, or a table.")
@click.option("-o", "--output", type=PATH, metavar="FOLDER", required=True, help="A new folder.")
@click.option(
    "--per-submission",
    type=_COUNT,
    metavar="N",
    help=f"Reviews of each. Default: {_PER_SUBMISSION}.",
)
@click.option("--scale", metavar="WORST:BEST", help="Or words, such as D,C,B,A. Default: 1:5.")
@click.option("--criteria", metavar="LIST", help='A rubric and its weights: "Idea=2,Demo,Pitch".')
@click.option("--conflicts", type=PATH, metavar="FILE", help="Pairs of Reviewer and Submission.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Gives the same deal again.")
@click.option("--encoding", metavar="NAME", help="The lists' encoding, such as gbk.")
@click.option("--after", type=PATH, metavar="RESULT.xlsx", help="Deal a further round.")
@click.option("--extra", type=_COUNT, metavar="N", help="How many reviews that round has in all.")
def assign(
    reviewers: Path | None,
    submissions: Path | None,
    output: Path,
    per_submission: int | None,
    scale: str | None,
    criteria: str | None,
    conflicts: Path | None,
    seed: int | None,
    encoding: str | None,
    after: Path | None,
    extra: int | None,
) -> None:
    """Deal the reviews, and write a score sheet for each reviewer.

    A table of reviewers has the heading Reviewer, and may have Email, Most reviews and Conflicts.
    A table of submissions has Submission, and may have Title, Track, Cost, and Authors or Members.

    \b
    xlcal assign --reviewers judges.csv --submissions teams.csv -o sheets
    xlcal process sheets --accept 10 -o result.xlsx
    xlcal assign --after result.xlsx --extra 15 -o more
    xlcal update result.xlsx sheets more
    """
    from xlcal.assignment.first_round import first_round
    from xlcal.assignment.folder import write_round
    from xlcal.assignment.read_event import event_after, event_from_lists
    from xlcal.assignment.summary import report

    settings = settings_from(
        Options(scale=scale, criteria=criteria, conflicts=conflicts, encoding=encoding)
    )
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    if reviewers and submissions and not (after or extra):
        event = event_from_lists(reviewers, submissions, settings)
        dealt = first_round(event, per_submission or _PER_SUBMISSION, seed)
    elif after and extra and not (reviewers or submissions or per_submission or criteria):
        from xlcal.assignment.second_round import second_round
        from xlcal.working_file.runs import reopen

        result = reopen(after, {})
        dealt = second_round(event_after(result, settings), result, extra, seed)
    else:
        raise click.UsageError(
            "Give --reviewers and --submissions. For a further round give --after and --extra "
            "instead: the result supplies the lists and the rubric."
        )
    write_round(dealt, output)
    click.echo(report(dealt, output, after))
