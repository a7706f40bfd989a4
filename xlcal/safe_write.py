"""Writing a file whole or not at all, and never over the input."""

import os
import secrets
import shutil
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from xlcal.notices import InputError


def check_target(path: Path, *keep: Path) -> None:
    """Refuse early what would fail after a long run, or would destroy a file in `keep`."""
    for kept in keep:
        if is_same_file(path, kept):
            raise InputError(
                "Writing {path} would overwrite {kept}. Choose another name.",
                code="overwrites_input",
                path=str(path),
                kept=str(kept),
            )
    if not os.path.isdir(path.parent):
        raise InputError(
            "Cannot write {path}: there is no folder {folder}. Create it first.",
            code="no_folder",
            path=str(path),
            folder=str(path.parent),
        )
    if os.path.isdir(path):
        raise InputError(
            "Cannot write {path}: it is a folder. Give the name of a file.",
            code="target_is_folder",
            path=str(path),
        )
    if os.path.exists(path) and not path.stat().st_mode & stat.S_IWUSR:
        raise InputError(
            "Cannot write {path}: it is read-only. Make it writable, or choose another name.",
            code="read_only",
            path=str(path),
        )


def is_same_file(path: Path, other: Path) -> bool:
    if os.path.exists(path) and os.path.exists(other):
        return path.samefile(other)
    return os.path.realpath(path) == os.path.realpath(other)


def write_atomically(path: Path, write: Callable[[Path], object]) -> None:
    """`write` fills a hidden draft beside `path`, which then takes its place in one step."""
    check_target(path)
    _clear_abandoned_drafts(path.parent)
    draft = path.with_name(f".xlcal-{secrets.token_hex(4)}{path.suffix}")
    try:
        try:
            with draft.open("wb") as held:
                with suppress(OSError):  # some network drives have no locks
                    _lock(held)
                if path.exists():
                    shutil.copymode(path, draft)  # a result that was made private stays so
                write(draft)
                os.fsync(held.fileno())  # or a power cut could leave an empty file in its place
                if sys.platform == "win32":  # where an open file cannot be renamed
                    held.close()
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            "Cannot write {path}: {reason}. If it is open in Excel, save and close it, and try "
            "again. Otherwise choose another place. It has not been changed.",
            code="cannot_write",
            path=str(path),
            reason=error.strerror or str(error),
        ) from error


def _clear_abandoned_drafts(folder: Path) -> None:
    """A killed run leaves its draft, which holds reviews. A live run's is locked, and stays."""
    for draft in folder.glob(f".xlcal-{'[0-9a-f]' * 8}.*"):
        with suppress(OSError):
            with draft.open("rb") as file:
                _lock(file)
            draft.unlink()


def _lock(file: IO[bytes]) -> None:
    """Until the file is closed. On Windows, being open is what keeps a file from being deleted."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def save_bytes(path: Path, content: bytes) -> None:
    write_atomically(path, lambda draft: draft.write_bytes(content))
