"""Where the ribbon saves a file: beside the chair's own, or where they say."""

import os
import re
from itertools import chain, count
from pathlib import Path
from tempfile import gettempdir

from xlcal.excel.ribbon.excel import Book, Excel
from xlcal.notices import InputError


def folder_of(book: Book) -> Path | None:
    """None if a file could not be written beside it, or would soon be cleared away from there."""
    return book.path.parent if book.path and is_lasting(book.path.parent) else None


def is_lasting(folder: Path) -> bool:
    """A mail's attachment, or a file in a zip archive, opens from a folder that Windows empties."""
    temporary = folder.resolve().is_relative_to(Path(gettempdir()).resolve())
    if temporary or "inetcache" in map(str.lower, folder.parts):
        return False
    probe = folder / f".xlcal-probe-{os.getpid()}"
    try:  # on Windows, only trying tells
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


def ask_for_name(excel: Excel, title: str, wanted: Path) -> Path:
    """Excel's dialog lets any file be chosen without a word, so one in use is refused here."""
    while True:
        try:
            path = excel.pick_name(title, _free_name(excel, wanted))
        except InputError as refusal:
            excel.warn(refusal.parts)
            continue
        path = path if path.suffix.lower() == ".xlsx" else path.with_name(f"{path.name}.xlsx")
        if is_free(excel, path):
            return path
        excel.warn(f"{path.name} is in use, and xlcal will not replace it. Choose another name.")
        wanted = path


def is_free(excel: Excel, path: Path) -> bool:
    return not path.exists() and can_open(excel, path)


def can_open(excel: Excel, path: Path) -> bool:
    """Excel opens no two workbooks of one name, even from different folders."""
    return all(book.name.lower() != path.name.lower() for book in excel.books())


def without_number(name: str) -> str:
    return re.sub(r" \(\d+\)(?=\.xlsx$)", "", name)


def _free_name(excel: Excel, wanted: Path) -> Path:
    stem = Path(without_number(wanted.name)).stem
    start = 2 if stem == wanted.stem else int(wanted.stem[len(stem) :].strip(" ()")) + 1
    numbered = (wanted.with_stem(f"{stem} ({number})") for number in count(start))
    return next(path for path in chain([wanted], numbered) if is_free(excel, path))
