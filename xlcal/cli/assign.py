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
@click.option(
    "--submissions", type=PATH, metavar="FILE", help="A list too. With --after, late ones."
)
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
@click.option("--hotcrp", type=PATH, metavar="FILE", help="Also write the deal for HotCRP.")
@click.option("--after", type=PATH, metavar="RESULT.xlsx", help="Deal a further round.")
@click.option("--extra", type=_COUNT, metavar="N", help="Further reviews for the closest calls.")
@click.option(
    "--drop-reviewer",
    "dropouts",
    metavar="NAME",
    multiple=True,
    help="With --after, deal their unscored submissions to others.",
)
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
    dropouts: tuple[str, ...],
    hotcrp: Path | None,
) -> None:
    """Deal the reviews, and write a score sheet for each reviewer.

    A table of reviewers has the heading Reviewer, and may have Email, Most reviews and Conflicts.
    A table of submissions has Submission, and may have Title, Track, Cost, Table or Room, Email,
    and Authors or Members.

    \b
    xlcal assign --reviewers judges.csv --submissions teams.csv -o sheets
    xlcal process sheets --accept 10 -o result.xlsx
    xlcal assign --after result.xlsx --extra 15 -o more
    xlcal assign --after result.xlsx --drop-reviewer Ann --submissions late.csv -o more
    xlcal update result.xlsx sheets more
    """
    from xlcal.assignment.first_round import first_round
    from xlcal.assignment.folder import write_round
    from xlcal.assignment.read_event import event_after, event_from_lists
    from xlcal.assignment.summary import report

    settings = settings_from(
        Options(
            scale=scale,
            criteria=criteria,
            conflicts=conflicts,
            encoding=encoding,
            drop_reviewers=dropouts,
        )
    )
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    if reviewers and submissions and not (after or extra or dropouts):
        event = event_from_lists(reviewers, submissions, settings)
        dealt = first_round(event, per_submission or _PER_SUBMISSION, seed)
    elif (
        after
        and (submissions or (extra or dropouts) and not per_submission)
        and not (reviewers or criteria)
    ):
        from xlcal.assignment.second_round import second_round
        from xlcal.working_file.runs import reopen

        result = reopen(after, {})
        event = event_after(result, settings, submissions)
        dealt = second_round(event, result, extra or 0, seed, per_submission)
    else:
        raise click.UsageError(
            "Give --reviewers and --submissions. For a further round give --after, with --extra, "
            "--drop-reviewer or the late --submissions: the result supplies the reviewers and the "
            "rubric."
        )
    write_round(dealt, output, hotcrp)
    click.echo(report(dealt, output, after, hotcrp))
