"""`process` and `update`, from the files' names to what is to be written. Nothing here writes."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from xlcal.backups import is_untouched, is_xlsx, next_backup
from xlcal.messages import Message, Option, counted, listed, shell_word
from xlcal.notices import InputError, Notice, warning
from xlcal.pipeline import analyse
from xlcal.reading.from_file import read_files
from xlcal.report.ledger import ledger_of
from xlcal.results import Result
from xlcal.safe_write import is_same_file
from xlcal.settings import Options, Settings
from xlcal.sheets.cells import Source
from xlcal.sheets.values import label
from xlcal.working_file.carry_over import (
    against_export,
    carried_over,
    with_edited_comments,
    with_left_out,
    with_remarks,
)
from xlcal.working_file.clashes import Clashes, Outcomes
from xlcal.working_file.merging import merged
from xlcal.working_file.reopen import Reopened, Request, reopened
from xlcal.working_file.same_panel import Likeness, likeness, matched
from xlcal.working_file.saving import Output, check_output
from xlcal.working_file.stored_result import StoredResult, is_result
from xlcal.working_file.working_copy import DROPS, WorkingCopy, combined, opened

Progress = Callable[[str], None]

_DAMAGED = ("damaged_result", "damaged_file")
_IF_FORGOTTEN = Outcomes("What was left out stays out.", "What was left out counts again.")


def work_out(
    files: Sequence[Path],
    target: Path,
    options: Mapping[str, Any],
    result: Path | None = None,
    progress: Progress = lambda step: None,
) -> Output:
    """Rank the files for `target`, or update `result` with them.

    Besides those of `rank_file`, the options are `add`, `replace` and `prefer`. A question is an
    `InputError` with answers: call again with the options of one.
    """
    # The command passes None, False or () for an option that was left out.
    given = {k: v for k, v in options.items() if v is not None and v is not False and v != ()}
    clashes = Clashes(given.pop("prefer", "mine" if given.get("yes") else None))
    request = Request(files, given, clashes, given.pop("add", False), given.pop("replace", False))
    _check(request, target, result)
    progress(f"Reading {listed([path.name for path in files or [result or target]])}")
    if result or request.add:
        output = _update(StoredResult(result or target), request, target, progress)
    else:
        output = _process(request, target, progress)
    check_is_no_input(target, output)
    return output


def check_is_no_input(path: Path, output: Output) -> None:
    """Refuse to overwrite a file that the result was made from, known by its checksum."""
    read = {source.sha256 for source in output.result.reading.receipt.sources}
    if (
        path.is_file()
        and hashlib.sha256(path.read_bytes()).hexdigest() in read
        and not is_result(path)
    ):
        raise InputError(
            "Writing {path} would overwrite the reviews. Choose another name.",
            code="overwrites_input",
            path=str(path),
        )


def reopen(path: Path, options: Options) -> Result:
    """Give what `update` works out from the workbook alone, with the chair's final decisions."""
    return work_out((), path.with_suffix(".json"), {**options, "prefer": "mine"}, path).result


def default_output(files: Sequence[Path], member: str | None = None) -> Path:
    """Name the result: beside a folder and not in it, and the same as more files arrive."""
    first, *others = input_files(files)
    if first.name in ("", ".."):
        first = first.resolve()
    own_name = first.name if first.is_dir() else first.stem
    path = first.parent / f"{'panel' if others else own_name}.calibrated.xlsx"
    return copy_name(path, member) if member else path


def copy_name(result: Path, member: str | None) -> Path:
    """Name a member's copy, or else the anonymous one. Neither may replace the working file."""
    kind = "-".join(["for", *re.findall(r"\w+", member)]) if member else "anonymous"
    return result.with_name(f"{result.stem}.{kind}.xlsx")


def input_files(files: Sequence[Path]) -> list[Path]:
    """Leave out any earlier results that a wildcard has taken in."""
    return [file for file in files if not is_result(file)] or list(files)


def _check(request: Request, target: Path, result: Path | None) -> None:
    files, given = request.files, request.given
    for file in files:
        if not os.path.exists(file):
            raise InputError(
                "There is no file {path}. Check its name and its folder.",
                code="no_file",
                path=str(file),
            )
    if not result and len(files) == 1 and not given.get("sheet") and is_result(files[0]):
        raise InputError(
            "{name} is a result, not a file of reviews. To work it out again, with your "
            "decisions, run: xlcal update {path}",
            code="result_as_input",
            name=files[0].name,
            path=shell_word(str(files[0])),
        )
    if request.add and (request.replace or not files or not is_result(result or target)):
        raise InputError(
            "{add} needs a result and a file of further reviews, and cannot go with {replace}.",
            code="nothing_to_add",
            add=Option("add"),
            replace=Option("replace"),
        )
    if given.get("copy_for") is not None and (
        not given["copy_for"].strip() or result and is_same_file(result, target)
    ):
        raise InputError(
            "{option} needs a member's name, and another file than the result to write to.",
            code="bad_copy",
            option=Option("copy_for"),
        )
    others = [file for file in input_files(files) if not (result and is_same_file(file, result))]
    check_output(target, *others, *map(Path, filter(None, [given.get("conflicts")])))


def _update(stored: StoredResult, request: Request, target: Path, progress: Progress) -> Output:
    results = [] if request.given.get("sheet") else list(filter(is_result, request.files))
    files = [file for file in request.files if file not in results]
    copies = [path for path in results if not is_same_file(path, stored.path)]
    if len(request.files) > 1:  # a wildcard takes in backups too
        copies = [path for path in copies if not re.search(r"\.backup-\d+$", path.stem)]
    mine, inputs = opened(stored, request.given, bool(files)), _as_input(stored, bool(files))
    for theirs in map(StoredResult, copies):
        mine = merged(mine, opened(theirs, request.given), request.clashes)
        inputs += _as_input(theirs)
    run = reopened(mine, replace(request, files=files))
    in_place = is_same_file(stored.path, target)
    output = _ranked(
        run, request, inputs, next_backup(target) if in_place else stored.path, progress
    )
    if in_place:
        return output
    return with_remarks(replace(output, replaces=None), _about_unmerged(target))


def _process(request: Request, target: Path, progress: Progress) -> Output:
    """Rank the files, and take over from a result at `target` only if it is of the same panel."""
    first = reading, settings = read_files(request.files, cast(Options, request.given))

    def afresh(*remarks: Notice) -> Output:
        progress(f"Calibrating {counted(len(reading.reviews.score), 'review')}")
        return with_remarks(with_left_out(Output(analyse(reading, settings)), reading), remarks)

    if not (is_xlsx(target) and is_result(target)):
        return afresh()
    backup = next_backup(target)
    try:
        copy = opened(StoredResult(target), request.given, has_files=True)
    except InputError as refusal:
        if refusal.code not in _DAMAGED:
            raise
        return afresh(_about_damage(backup))
    new, is_anonymous = ledger_of(reading), copy.last_run.is_anonymous
    match = matched(copy.ledger, copy.titles, new, by_reviews=not is_anonymous)
    alike = likeness(copy.ledger, new, match, is_anonymous)
    if alike is not Likeness.SAME:
        return replace(afresh(*_about_other_panel(copy, alike, backup)), replaces=copy)
    bare = _with_only_typed_options(copy, settings, request.clashes)
    # Over output that nobody has worked in, a script may rank fewer reviews without being asked.
    request = replace(request, replace=request.replace or not copy.is_worked_in)
    is_as_read = not (bare.options or bare.ledger.how_read.listed_conflicts)
    run = reopened(bare, request, first if is_as_read else None)
    output = _ranked(run, request, _as_input(copy.stored, True), backup, progress)
    return with_remarks(output, _about_forgotten_options(copy, run))


def _ranked(
    run: Reopened, request: Request, inputs: list[Source], kept_as: Path, progress: Progress
) -> Output:
    settled = with_edited_comments(run, request.clashes)
    entries = against_export(settled.copy.entries, run.reading.panel, request.clashes)
    request.clashes.ask(
        run.copy.stored.path.name, request.file_names or "the export that it was made from"
    )
    progress(f"Calibrating {counted(len(run.reading.reviews.score), 'review')}")
    settled = settled._replace(copy=replace(run.copy, entries=entries))
    return replace(carried_over(settled, inputs, request.clashes, kept_as), replaces=run.copy)


def _as_input(stored: StoredResult, only_if_edited: bool = False) -> list[Source]:
    if only_if_edited and stored.is_untouched:
        return []
    return [Source(label(stored.path.name), hashlib.sha256(stored.content).hexdigest())]


def _with_only_typed_options(
    copy: WorkingCopy, settings: Settings, clashes: Clashes
) -> WorkingCopy:
    """Forget stored options, as `process` does, but ask before that lets anyone back in."""
    options, conflicts = combined({}, copy.typed_options), copy.ledger.how_read.listed_conflicts
    forgotten = _forgotten(copy, settings)
    text = Message(
        "The result was made with {options}, and this command lacks that.",
        options=list(map(Option, forgotten)),
    )
    if not (forgotten and copy.is_worked_in) or clashes.gives_way(str(text), _IF_FORGOTTEN):
        forgotten = []
    options |= {name: copy.options[name] for name in forgotten if name in DROPS}
    how_read = replace(
        copy.ledger.how_read,
        pointed=[],
        listed_conflicts=conflicts if "conflicts" in forgotten else [],
    )
    return replace(
        copy,
        last_run=replace(copy.last_run, options=copy.last_run.options or {}),
        ledger=replace(copy.ledger, how_read=how_read),
        options=options,
    )


def _forgotten(copy: WorkingCopy, settings: Settings) -> list[str]:
    earlier = copy.options | {"conflicts": copy.ledger.how_read.listed_conflicts}
    return [n for n in (*DROPS, "conflicts") if earlier.get(n) and not getattr(settings, n)]


def _about_forgotten_options(copy: WorkingCopy, run: Reopened) -> Iterator[Notice]:
    names = _forgotten(copy, run.settings)
    if names := [n for n in names if n != "conflicts" or not run.reading.listed_conflicts]:
        yield warning(
            "The earlier result was made with {options}, and this one is not. Add that again "
            "if it still holds. xlcal update remembers options, and xlcal process does not.",
            code="options_forgotten",
            options=list(map(Option, names)),
        )


def _about_damage(backup: Path) -> Notice:
    return warning(
        "The result that was replaced is damaged, or lacks its hidden sheet, so nothing was "
        "carried over. Copy your decisions and notes from {kept}.",
        code="damaged_result",
        kept=backup.name,
    )


def _about_other_panel(copy: WorkingCopy, alike: Likeness, backup: Path) -> Iterator[Notice]:
    way_back = Message(
        " If it is the same panel after all, run: xlcal update {kept} FILE -o {path}",
        kept=shell_word(str(backup)),
        path=shell_word(str(copy.stored.path)),
    )
    if copy.is_worked_in:
        yield warning(
            "The result that was replaced seems to be of another panel, so its decisions and "
            "notes were not carried over. They are in {kept}.{way_back}",
            code="other_panel",
            kept=backup.name,
            way_back=way_back if alike is Likeness.DOUBTFUL else "",
        )


def _about_unmerged(target: Path) -> Iterator[Notice]:
    """Warn where one edited result is written over another, as a co-chair's over the chair's."""
    if is_xlsx(target) and is_result(target) and not is_untouched(target):
        yield warning(
            "The result that was replaced had been edited too. What was typed there is in {kept}. "
            "To merge it in, run: xlcal update {path} {copy}",
            code="not_merged",
            kept=next_backup(target).name,
            path=shell_word(str(target)),
            copy=shell_word(str(next_backup(target))),
        )
