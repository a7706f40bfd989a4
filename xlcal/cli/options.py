"""The options of `process` and `update`, in the groups that `--help` shows."""

import re
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import click

from xlcal.messages import as_typed
from xlcal.notices import InputError
from xlcal.settings import METHODS, ORIENTATIONS, PILES, QP_MODES, REPEATS, SHEET_ROLES, Settings

PATH = click.Path(path_type=Path, readable=False)
TYPED = "xlcal.typed"  # in the context's `meta`: what was typed for each parameter
FILE = click.Path(dir_okay=False, path_type=Path)

Command = TypeVar("Command", bound=Callable[..., Any])


class GroupedOption(click.Option):
    def __init__(self, *names: Any, group: str, **details: Any) -> None:
        super().__init__(*names, **details)
        self.group = group


class GroupedCommand(click.Command):
    """Shows its options in groups, and says which value counts of an option given twice."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
        for group, members in groupby(options, lambda option: getattr(option, "group", "Options")):
            with formatter.section(group):
                formatter.write_dl([row for p in members if (row := p.get_help_record(ctx))])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        values, _, order = self.make_parser(ctx).parse_args(list(args))
        ctx.meta[TYPED] = {p: values[p.name] for p in dict.fromkeys(order) if p.name in values}
        for option in dict.fromkeys(order):
            is_single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if is_single and order.count(option) > 1:
                last = as_typed(option.opts[-1].lstrip("-"), values[option.name or ""])
                click.echo(
                    f"xlcal: {option.opts[-1]} was given more than once. The last counts: {last}",
                    err=True,
                )
        return super().parse_args(ctx, args)


def ending_in(ending: str, path: Path) -> Path:
    """Also keeps a slip of the hand from replacing a file of reviews."""
    if path.suffix.lower() != ending:
        raise InputError(
            "Cannot write {path}. Give a name that ends in {ending}.",
            code="bad_ending",
            path=str(path),
            ending=ending,
        )
    return path


def _chance(text: str) -> float:
    """90%, 90 and 0.9 are the same."""
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        raise click.BadParameter(f"'{text}' is not a chance. Give one such as 90%.") from None
    return value / 100 if text.endswith("%") or value > 1 else value


def _amount(text: str) -> float:
    """50000, 50,000 and $50k are the same. 50.000 could be fifty, so it is refused."""
    match = re.fullmatch(r"[$€£]?(\d+|\d{1,3}(?:[, _]\d{3})+)(\.\d\d?)?([km]?)", text.lower())
    if not match:
        raise click.BadParameter(f"'{text}' is not an amount. Give one such as 50000.")
    return float(re.sub(r"\D", "", match[1]) + (match[2] or "")) * 1000 ** " km".index(
        match[3] or " "
    )


def _option(names: str, takes: Any, text: str, **details: Any) -> tuple[list[str], dict[str, Any]]:
    """`takes` is the value's name in the help, its choices, or None for a flag."""
    if takes is None:
        details["is_flag"] = True
    elif isinstance(takes, tuple):
        details["type"] = click.Choice(takes)
    else:
        details["metavar"] = takes
    return names.split(), details | {"help": text.format(default=Settings)}


_GROUPS = {
    "Common options": [
        _option("-o --output", "FILE", "Where to write: .xlsx, .csv or .json.", type=PATH),
        _option("--accept", "N", "The slots: 20, 25% or Long=10,Short=3."),
        _option("--scale", "WORST:BEST", "Such as 1:5, 5:1 or -3:3, or words: D,C,B,A."),
        _option("--criteria", "LIST", 'A rubric\'s headings and weights: "Idea=2,Demo,Pitch".'),
        _option("--prizes", "N", "Instead of slots: the places to announce: 3, or 3,Demo=1."),
        _option("--budget", "AMOUNT", "Instead of slots: fund in rank order.", type=_amount),
    ],
    "The meeting": [
        _option(
            "--discuss", "N", "Keep the agenda to N, and propose a side for the rest.", type=int
        ),
        _option("--minimum", "SCORE", 'The least mean that may be accepted: 4, or "4,Ethics=3".'),
        _option("--conflicts", "FILE", "Pairs of Reviewer and Submission.", type=PATH),
        _option(
            "--drop-submission drop_submissions", "ID", "Withdraw it. Repeatable.", multiple=True
        ),
        _option(
            "--drop-reviewer drop_reviewers",
            "NAME",
            "Leave out their scores. Repeatable.",
            multiple=True,
        ),
        _option("--anonymous", None, "Write a copy with only ids, titles, tracks and figures."),
        _option("--copy-for", "NAME", "Write such a copy without this member's conflicts."),
        _option("--letters", "FILE", "Also write a .csv or .xlsx for a mail merge.", type=PATH),
        _option("--hotcrp", "FILE", "Also write the decisions as a CSV for HotCRP.", type=PATH),
        _option(
            "--accept-above",
            "CHANCE",
            "Accept without discussion above this chance. Default: {default.accept_above:.0%}.",
            type=_chance,
        ),
        _option(
            "--reject-below",
            "CHANCE",
            "Reject without discussion below this chance. Default: {default.reject_below:.0%}.",
            type=_chance,
        ),
    ],
    "With a result that is already there": [
        _option("--add", None, "The files hold further reviews, and not a whole export."),
        _option("--replace", None, "The files hold all the reviews that count, however few."),
        _option(
            "--prefer", ("mine", "theirs"), "What stands where the result and a file disagree."
        ),
    ],
    "Pointing at the table": [
        _option("--scores-at", "AREAS", "The scores: B2:K20, B2:K to the last row, or several."),
        _option("--reviewers-at", "LABEL", "Their names: areas, or sheet, file, row or none."),
        _option("--submissions-at", "LABEL", "Their ids. B2:B+C2:C joins two."),
        _option("--criteria-at", "LABEL", "The criteria's names, where a review has several."),
        _option(
            "--where",
            "TEST",
            "Only rows with Round=final, or Ignored!=yes. Repeatable.",
            multiple=True,
        ),
    ],
    "Answering a question": [
        _option("--yes", None, "Take the first answer to every question."),
        _option(
            "--keep",
            "NAME",
            "A line, sheet or id that counts as it stands. Repeatable.",
            multiple=True,
        ),
        _option(
            "--read-as", "OLD=NEW", "Read a score or a name as another. Repeatable.", multiple=True
        ),
        _option("--out-of", "NAME=N", "A reviewer who scored out of N. Repeatable.", multiple=True),
    ],
    "If the file is misread": [
        _option("--sheet", "NAME", "The sheet that holds the reviews."),
        _option("--range", "A1:J6", "The cells that hold them."),
        _option("--each-sheet", SHEET_ROLES, "What one of several sheets or files is."),
        _option("--reviewers-in", ORIENTATIONS, "Which way round a grid is."),
        _option(
            "--ignore", "NAME", "A row, column or sheet to pass over. Repeatable.", multiple=True
        ),
        _option(
            "--not-reviewed",
            "VALUE",
            "A placeholder such as 0 or 99. Repeatable.",
            multiple=True,
        ),
        _option("--repeats", REPEATS, "What counts where a reviewer scored one submission twice."),
        _option("--encoding", "NAME", "A text file's encoding, such as gbk."),
    ],
    "Columns, by heading or letter": [
        _option("--reviewer-column", "HEADING", "Who gave the score."),
        _option("--submission-column", "HEADING", "What was scored."),
        _option("--score-column", "HEADING", "The overall score."),
        _option("--criterion-column", "HEADING", "The criterion, where each has its own row."),
        _option("--confidence-column", "HEADING", "The reviewer's confidence, or none."),
        _option("--title-column", "HEADING", "The title."),
        _option("--track-column", "HEADING", "The track or category."),
        _option("--cost-column", "HEADING", "The amount asked for."),
        _option("--comments-column", "HEADING", "The reviewers' comments that authors may read."),
    ],
    "Methods": [
        _option("--method", METHODS, "What to rank by. Default: {default.method}."),
        _option(
            "--piles",
            PILES,
            "Were piles dealt at random, or sorted by quality? Default: {default.piles}.",
        ),
        _option("--qp-mode", QP_MODES, "The quadratic program's mode. Default: {default.qp_mode}."),
        _option(
            "--beta", "X", "RATE: weight of errors of degree. Default: {default.beta}.", type=float
        ),
        _option("--theta", "X", "RATE: the neutral point. Default: {default.theta}.", type=float),
        _option(
            "--sigma", "X", "RATE: the cushion around it. Default: {default.sigma}.", type=float
        ),
        _option("--rounds", "N", "RATE: the most rounds. Default: {default.rounds}.", type=int),
        _option("--stretch", None, "RATE: stretch the inaccuracies over 0..1."),
    ],
}


def ranking_options(command: Command) -> Command:
    for group, options in reversed(_GROUPS.items()):
        for names, details in reversed(options):
            command = click.option(*names, cls=GroupedOption, group=group, **details)(command)
    return command
