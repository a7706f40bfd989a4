"""One run of `process` or `update`: check the names, read, rank, write, and say what happened."""

import os
import time
from functools import partial
from pathlib import Path
from typing import Any

import click

from xlcal.backups import is_xlsx, replace_keeping
from xlcal.cli.asking import asking
from xlcal.cli.options import ending_in
from xlcal.messages import Option
from xlcal.notices import InputError
from xlcal.report.hotcrp import hotcrp_line, write_hotcrp
from xlcal.report.letters import about_letters, letters_line, write_letters
from xlcal.report.terminal import labelled, notice_line, report
from xlcal.safe_write import check_target, is_same_file
from xlcal.working_file.runs import check_is_no_input, work_out
from xlcal.working_file.saving import Output, save_output

_LARGE_FILE = 200_000  # bytes, from which a run shows its progress at once
_PATIENCE = 2.0  # seconds, after which any run does


class Run:
    def __init__(self, files: tuple[Path, ...], target: Path, options: dict[str, Any]) -> None:
        self.files, self.target = files, target
        self.hotcrp: Path | None = options.pop("hotcrp")
        self.letters: Path | None = options.pop("letters")
        self.options = options
        self._start, self._is_large = time.monotonic(), False

    def run(self, result: Path | None = None) -> None:
        """Update `result`, if one is given."""
        options = self.options
        paths = [path for path in self.files or [result] if path and os.path.exists(path)]
        self._is_large = sum(path.stat().st_size for path in paths) > _LARGE_FILE
        conflicts = map(Path, filter(None, [options.get("conflicts")]))
        self._check_other_files(*self.files, *conflicts, *filter(None, [result]))
        work = partial(work_out, self.files, self.target, result=result, progress=self._progress)
        output = asking(work, options)
        self._check_other_files(*output.result.reading.paths)  # a folder's files are only now known
        for path in filter(None, (self.hotcrp, self.letters)):
            check_is_no_input(path, output)
        self._write(output)
        if result and not is_same_file(result, self.target):
            _warn_if_open(result)

    def _check_other_files(self, *inputs: Path) -> None:
        if self.hotcrp:
            check_target(ending_in(".csv", self.hotcrp), *inputs, self.target)
        if self.letters:
            ending = ".xlsx" if is_xlsx(self.letters) else ".csv"
            others = [self.target, *filter(None, [self.hotcrp])]
            check_target(ending_in(ending, self.letters), *inputs, *others)
        for name in ("letters", "hotcrp"):
            copy = "copy_for" if self.options.get("copy_for") else "anonymous"
            if (
                getattr(self, name)
                and self.options.get(copy)
                and (name, copy) != ("hotcrp", "anonymous")
            ):
                raise InputError(
                    "{file} needs what {copy} leaves out. Give them in two runs.",
                    code="not_from_a_copy",
                    file=Option(name),
                    copy=Option(copy),
                )

    def _write(self, output: Output) -> None:
        result = output.result
        if self.hotcrp and not any(submission.decision for submission in result.submissions):
            raise InputError(
                "{hotcrp} writes decisions, so it needs {accept} as well.",
                code="no_decisions",
                hotcrp=Option("hotcrp"),
                accept=Option("accept"),
            )
        self._progress(f"Writing {self.target.name}")
        backup = save_output(output, self.target)
        click.echo("\n".join([report(result), *map(notice_line, output.remarks), ""]))
        _say_written(self.target, str(self.target), backup)
        if self.hotcrp:
            backup = replace_keeping(self.hotcrp, partial(write_hotcrp, result))
            _say_written(self.hotcrp, f"{self.hotcrp}: {hotcrp_line(result)}", backup)
            if not all(submission.id.isdigit() for submission in result.submissions):
                _warn("HotCRP knows papers by number, and takes any other id for a search.")
        if self.letters:
            backup = replace_keeping(self.letters, partial(write_letters, result))
            _say_written(self.letters, f"{self.letters}: {letters_line(result)}", backup)
            for notice in about_letters(result):
                click.echo(notice_line(notice))

    def _progress(self, step: str) -> None:
        if self._is_large or time.monotonic() - self._start > _PATIENCE:
            click.echo(f"{step} ...", err=True)


def _say_written(path: Path, text: str, backup: Path | None) -> None:
    click.echo(labelled("Written", text))
    if backup:
        click.echo(labelled("Backup", f"The earlier {path.name} is kept whole as {backup}"))
    _warn_if_open(path)


def _warn_if_open(path: Path) -> None:
    """Only Windows stops an open file from being replaced. Elsewhere, a lock file gives it away."""
    locks = (path.with_name(name) for name in (f"~${path.name}", f".~lock.{path.name}#"))
    if any(map(os.path.exists, locks)):
        _warn(
            f"{path.name} seems to be open in a spreadsheet. Anything that is not yet saved there "
            "is not in this result: if so, save and close it, and run this again."
        )


def _warn(text: str) -> None:
    click.echo(labelled("WARNING", text, loud=True))
