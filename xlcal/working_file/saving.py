"""A result into a file, in the format of the file's ending."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from xlcal.backups import is_untouched, is_xlsx, replace_keeping
from xlcal.notices import InputError, Notice
from xlcal.report.history import Run, run_of
from xlcal.report.ledger import anonymous_ledger, ledger_of
from xlcal.report.text_files import write_csv, write_json
from xlcal.report.workbook.entries import Entries, entries_of
from xlcal.results import Result
from xlcal.safe_write import check_target
from xlcal.working_file.stored_result import StoredResult, is_result
from xlcal.working_file.working_copy import WorkingCopy, opened

_TEXT_WRITERS = {".csv": write_csv, ".json": write_json}


@dataclass(frozen=True)
class Output:
    result: Result
    entries: Entries = field(default_factory=Entries)
    history: Sequence[Run] = ()  # with this run; empty for a result that has no past
    replaces: WorkingCopy | None = None  # with the result's ids, if it is open already
    remarks: Sequence[Notice] = ()  # for the chair, and not for an anonymous copy


def check_output(target: Path, *keep: Path) -> None:
    if not is_xlsx(target) and target.suffix.lower() not in _TEXT_WRITERS:
        raise InputError(
            "Cannot tell the format of {path}. End it in .xlsx, .csv or .json.",
            code="bad_ending",
            path=str(target),
        )
    check_target(target, *keep)


def save_output(output: Output, target: Path) -> Path | None:
    """Write it, and give the backup of what was there, if that needed one."""
    check_output(target, *output.result.reading.paths)
    if not is_xlsx(target):
        return replace_keeping(target, partial(_TEXT_WRITERS[target.suffix.lower()], output.result))
    from xlcal.report.workbook.write import write_workbook  # XlsxWriter is slow to import

    result = output.result
    history = output.history or [run_of(result, result.reading.receipt.sources)]
    write = partial(write_workbook, result, output.entries, history)
    return replace_keeping(target, write, _loses_something(output, target))


def _loses_something(output: Output, target: Path) -> bool:
    """Tell whether an untouched result at `target` holds a review or an entry that this lacks."""
    if not (is_result(target) and is_untouched(target)):
        return False
    earlier, now = (
        output.replaces or opened(StoredResult(target), {}),
        ledger_of(output.result.reading),
    )
    entries = output.entries
    if output.result.settings.anonymous:
        now, entries = anonymous_ledger(now), entries_of(output.result)
    return not (
        earlier.entries.cells() <= entries.cells()
        and earlier.entries.meanings.keys() <= entries.meanings.keys()
        and len(earlier.entries.comments) <= len(entries.comments)
        and earlier.ledger.by_pair().keys() <= now.by_pair().keys()
        and dict(earlier.ledger.corrections).keys() <= dict(now.corrections).keys()
    )
