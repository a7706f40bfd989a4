"""Replacing a file, and keeping the old one unless it is xlcal's own untouched output.

To know that output again, xlcal seals it with a hash of its bytes. A workbook holds the hash as its
zip comment, which goes wherever the file is copied, and which no spreadsheet writes back. CSV and
JSON have no room that their readers would pass over, so there it is the microseconds of the file's
modification time. Where a seal is lost, the cost is one needless backup.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from xlcal.notices import InputError
from xlcal.safe_write import write_atomically

_PRIVATE = 0o600  # until the copy takes on the old file's own mode
_SECOND, _MICROSECOND = 10**9, 10**3  # in nanoseconds
_TAG = b"xlcal:"
_COMMENT_SIZE = len(_TAG) + len(hashlib.sha256().hexdigest())
_SIZE_FIELD = 2  # a zip file ends in the size of its comment, and then the comment


def replace_keeping(
    path: Path, write: Callable[[Path], object], even_untouched: bool = False
) -> Path | None:
    """Write `path` through `write`, and give the backup of what was there, if one was needed."""
    backup = None

    def write_and_keep(draft: Path) -> None:
        nonlocal backup
        write(draft)
        _seal(draft)
        # Last of all, because the chair may have saved the file during a long run.
        if _is_worth_keeping(path, draft, even_untouched):
            backup = _claim_backup(path)
            shutil.copy2(path, backup)

    try:
        write_atomically(path, write_and_keep)
    except InputError:
        if backup:  # the old file is still in its place
            backup.unlink(missing_ok=True)
        raise
    return backup


def next_backup(path: Path) -> Path:
    """Give the name that a backup would get now."""
    names = (path.with_name(f"{path.stem}.backup-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def is_untouched(path: Path) -> bool:
    content = path.read_bytes()
    if is_xlsx(path):
        return content == _with_comment(content[: -_SIZE_FIELD - _COMMENT_SIZE])
    return path.stat().st_mtime_ns % _SECOND == _fraction_of_second(content)


def is_xlsx(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _is_worth_keeping(path: Path, draft: Path, even_untouched: bool) -> bool:
    if not path.is_file() or path.read_bytes() in (b"", draft.read_bytes()):
        return False
    return even_untouched or not is_untouched(path)


def _claim_backup(path: Path) -> Path:
    """Claim a name by creating the file, so that two runs cannot take the same one."""
    while True:
        backup = next_backup(path)
        with suppress(FileExistsError):
            backup.touch(_PRIVATE, exist_ok=False)
            return backup


def _seal(path: Path) -> None:
    content = path.read_bytes()
    if is_xlsx(path):
        path.write_bytes(_with_comment(content[:-_SIZE_FIELD]))
        return
    now = time.time_ns()
    moment = now - (now - _fraction_of_second(content)) % _SECOND  # within the last second
    with suppress(OSError):  # some network drives let nobody set a time
        os.utime(path, ns=(now, moment))


def _with_comment(archive: bytes) -> bytes:
    comment = _TAG + hashlib.sha256(archive).hexdigest().encode()
    return archive + _COMMENT_SIZE.to_bytes(_SIZE_FIELD, "little") + comment


def _fraction_of_second(content: bytes) -> int:
    """Hash it to nanoseconds, but never to 0, which a coarse clock gives every file."""
    digest = int.from_bytes(hashlib.sha256(content).digest())
    return (1 + digest % (_SECOND // _MICROSECOND - 1)) * _MICROSECOND
