"""Temporary copies of open workbooks. They hold confidential reviews, so none outlives the work."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from xlcal.excel.ribbon.excel import Book, Excel, Refused
from xlcal.notices import InputError

PREFIX = "xlcal-ribbon-"
_IN_USE = "in use"
# Of XlFileFormat: .xlsx, .xlsm and their templates, whose copies hold all that xlcal reads.
_OPEN_XML = (51, 52, 53, 54)
_XLS = (56, -4143)


class Copies:
    def __init__(self, excel: Excel, folder: Path) -> None:
        self._excel, self._folder = excel, folder

    def new_path(self, name: str) -> Path:
        folder = self._folder / str(len(list(self._folder.iterdir())))
        folder.mkdir()
        return folder / name

    def of(self, book: Book) -> Path:
        """Copy it as it stands, under its own name, which is what messages and results then say."""
        self._excel.status(f"Copying {book.name}")
        # Excel is given a short, plain name, since it refuses long paths and square brackets.
        path = self.new_path("xlcal-copy.xls" if book.file_format in _XLS else "xlcal-copy.xlsx")
        try:
            if is_copied_whole(book):
                self._excel.save_copy(book, path)
            else:
                self._excel.save_copy_as_xlsx(book, path)
        except Refused as refusal:
            raise InputError(
                "Excel could not make a copy of {name} for xlcal to read ({reason}). Save it as an "
                "Excel Workbook (.xlsx), and press the button again.",
                code="cannot_copy",
                name=book.name,
                reason=str(refusal).rstrip("."),
            ) from None
        return path.replace(path.with_name(book.name))


def without_paths_of_copies(text: str) -> str:
    """Leave only the name of each, which is that of the chair's own workbook."""
    return re.sub(rf"{re.escape(gettempdir())}.{PREFIX}\w+.\d+.", "", text)


def is_copied_whole(book: Book) -> bool:
    """Otherwise, as for a CSV file, its sheets are copied into a new workbook."""
    return book.file_format in _OPEN_XML + _XLS


@contextmanager
def temporary_copies(excel: Excel) -> Iterator[Copies]:
    delete_leftovers()
    folder = Path(mkdtemp(prefix=PREFIX))
    try:
        with (folder / _IN_USE).open("w"):
            yield Copies(excel, folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def delete_leftovers() -> None:
    """Of work that a crash ended. Work that goes on holds a file open, which Windows keeps."""
    for folder in Path(gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            (folder / _IN_USE).unlink(missing_ok=True)
            shutil.rmtree(folder)
