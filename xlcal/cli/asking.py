"""A question at the command line: asked on a terminal, and elsewhere given as commands."""

import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import click

from xlcal.cli.options import TYPED
from xlcal.messages import as_typed, flag, shell_word
from xlcal.notices import InputError

T = TypeVar("T")

_POINTING = {
    "scores_at": "The scores, such as B2:K20",
    "reviewers_at": "The reviewers' names, such as B1:K1, or sheet or file",
    "submissions_at": "The submissions' names, such as A2:A20",
    "criteria_at": "The criteria's names, if there are any",
}
# Refusals that may only mean that the wrong cells were read.
_MAY_BE_MISREAD = (
    *("no_score_column", "no_reviewer_column", "which_submission", "unpaired_score", "bad_range"),
    *("repeated_review", "number_without_heading", "bad_label_area"),
)
_HOW_TO_POINT = (
    "You can also point at the cells, as in --scores-at B2:K20 --reviewers-at B1:K1 "
    "--submissions-at A2:A20. "
)
_ABOUT_THE_RESULT = ("more_or_all", "disagreement", "scale_reversed")


def asking(read: Callable[[Mapping[str, Any]], T], options: Mapping[str, Any]) -> T:
    """Read with these options, and with the chair's answers to whatever is still open."""
    answered: dict[str, Any] = {}
    while True:
        try:
            found = read({**options, **answered})
        except InputError as refusal:
            if not refusal.answers and refusal.code not in _MAY_BE_MISREAD:
                raise
            click.echo(f"xlcal: {refusal.worded('command')}", err=True)
            if not on_terminal():
                click.echo("\n".join(_as_commands(refusal, answered)), err=True)
                raise SystemExit(2) from None
            answered |= _ask(refusal)
        else:
            if answered:
                click.echo(f"\nTo skip the questions next time:\n  {_command(answered)}\n")
            return found


def on_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def _as_commands(question: InputError, answered: Mapping[str, Any]) -> Iterator[str]:
    for number, answer in enumerate(question.answers, 1):
        yield f"\n  {number}. {answer.meaning}\n     {_command({**answered, **answer.options})}"
    yield f"\n{_HOW_TO_POINT * _is_about_reading(question)}Nothing was written."


def _is_about_reading(question: InputError) -> bool:
    return question.code not in _ABOUT_THE_RESULT


def _command(answered: Mapping[str, Any]) -> str:
    """Write the command as it was typed, with the answers in place of any of the same options."""
    context = click.get_current_context()
    files, words = [], []
    for parameter, typed in context.meta[TYPED].items():
        values = list(typed) if isinstance(typed, list | tuple) else [typed]
        if isinstance(parameter, click.Argument):
            files += [
                shell_word("./" * name.startswith("-") + name)
                for name in values
                if isinstance(name, str)
            ]
        elif parameter.is_flag:
            words.append(parameter.opts[-1])
        elif parameter.name not in answered:
            words += [as_typed(parameter.name, value) for value in values]
    for option, given in answered.items():
        values = given if isinstance(given, list) else [given]
        words += [flag(option)] if given is True else [as_typed(option, each) for each in values]
    return " ".join(["xlcal", str(context.info_name), *files, *words])


def _ask(question: InputError) -> dict[str, Any]:
    meanings = [answer.meaning for answer in question.answers]
    meanings += ["Point at the cells yourself."] * _is_about_reading(question)
    for number, meaning in enumerate(meanings, 1):
        click.echo(f"  {number}. {meaning}", err=True)
    choice = click.prompt("Type its number", type=click.IntRange(1, len(meanings)), err=True)
    if choice <= len(question.answers):
        return question.answers[choice - 1].options
    click.echo("Type each range, or nothing to let xlcal find it.", err=True)
    typed = {
        option: click.prompt(f"{what} ({flag(option)})", "", show_default=False, err=True).strip()
        for option, what in _POINTING.items()
    }
    return {option: text for option, text in typed.items() if text}
