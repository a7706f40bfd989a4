"""Replacing a result that Excel has open, and must close for that."""

import time
from contextlib import suppress
from pathlib import Path
from shutil import copymode

from xlcal.backups import next_backup
from xlcal.excel.ribbon.excel import Book, Excel, Refused
from xlcal.messages import Message
from xlcal.notices import InputError
from xlcal.safe_write import check_target, save_bytes

_TRIES, _PAUSE = 8, 0.25  # in seconds: a virus scanner takes hold of a file that was just closed


def replace_open(excel: Excel, book: Book, path: Path, as_typed: bytes, new: bytes) -> Path:
    """Give the backup, which holds the workbook as it was on the screen."""
    check_target(path)
    backup = next_backup(path)
    save_bytes(backup, as_typed)
    with suppress(OSError):
        copymode(path, backup)  # a result that was made private stays so
    way_back = path if book.is_saved else backup
    try:
        excel.close(book, backup)
    except Refused:
        backup.unlink()
        raise
    try:
        _write_patiently(path, new)
    except InputError as refusal:
        excel.open(way_back)
        if book.is_saved:
            backup.unlink()
        raise _failure(
            path, way_back, refusal.parts.fields.get("reason", "it is read-only")
        ) from None
    try:
        excel.open(path)
    except Refused as refusal:
        save_bytes(path, as_typed)
        excel.open(path)
        raise _failure(path, path, refusal) from None
    return backup


def _write_patiently(path: Path, content: bytes) -> None:
    for _ in range(_TRIES - 1):
        with suppress(InputError):
            return save_bytes(path, content)
        time.sleep(_PAUSE)
    return save_bytes(path, content)


def _failure(path: Path, way_back: Path, reason: object) -> InputError:
    return InputError(
        "{name} could not be replaced ({reason}). Another program may be using it. {state}",
        code="cannot_write",
        name=path.name,
        reason=str(reason).rstrip("."),
        state=Message(
            "It is open again, as it was."
            if way_back == path
            else "All that you typed is open again as {backup}, so go on in that.",
            backup=way_back.name,
        ),
    )
