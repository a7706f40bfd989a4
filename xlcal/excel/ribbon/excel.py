"""Excel as a button sees it: the orders that the add-in's Ribbon.bas carries out."""

import math
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from xlcal.messages import Message
from xlcal.notices import InputError

T = TypeVar("T")

LONGEST_PROMPT = 950  # VBA cuts a dialog's text at about 1,024 characters
LONGEST_STATUS = 230  # the status bar refuses more than 255
_OK_CANCEL, _WARNING, _INFORMATION = 1, 48, 64  # MsgBox's styles
_CANCEL = "2"  # and its answer
_BOOK_FIELDS = 5


class Cancelled(Exception):
    """The chair pressed Cancel."""


class Refused(Exception):
    """Excel could not carry out an order, for the reason in its own words."""


@dataclass(frozen=True)
class Book:
    """A workbook that is open."""

    name: str
    location: str  # a folder, an address on OneDrive or SharePoint, or "" if it was never saved
    is_saved: bool
    is_read_only: bool
    file_format: int  # of Excel's XlFileFormat

    @property
    def path(self) -> Path | None:
        """None unless it is a file on this computer or its network."""
        if not self.location or is_address(self.location):
            return None
        # In the root of a drive Excel gives `C:`, which alone means that drive's current folder.
        return Path(f"{self.location}/{self.name}")


def is_address(location: str) -> bool:
    return "://" in location


class Excel:
    def __init__(self, order: Callable[..., list[str]]) -> None:
        self._order = order

    def status(self, text: str) -> None:
        self._order("status", f"xlcal: {text[:LONGEST_STATUS]} ...")

    def say(self, text: Message | str) -> None:
        self._order("say", self._last_page(text), str(_INFORMATION))

    def warn(self, text: Message | str) -> None:
        self._order("say", self._last_page(text), str(_WARNING))

    def ask(self, text: Message | str, read: Callable[[str], T], default: str = "") -> T:
        """Ask until `read` takes what was typed. VBA gives Cancel as an empty answer."""
        while True:
            if not (typed := self._order("ask", self._last_page(text), default)[0].strip()):
                raise Cancelled
            try:
                return read(typed)
            except InputError as refusal:
                self.warn(refusal.parts)

    def choose(self, question: Message | str, answers: Sequence[str], default: str = "") -> int:
        """Give the index of the answer. With no default, Enter alone chooses nothing."""
        numbered = [f"{number}. {answer}" for number, answer in enumerate(answers, 1)]
        text = "\n\n".join([str(question), *numbered, "Type its number:"])
        return self.ask(text, lambda typed: whole_number(typed, len(answers)), default) - 1

    def pick_files(self, title: str) -> list[Path]:
        return list(map(_local, self._picked("files", title)))

    def pick_folder(self, title: str) -> Path:
        return _local(self._picked("folder", title)[0])

    def pick_name(self, title: str, suggested: Path) -> Path:
        return _local(self._picked("name", title, str(suggested))[0])

    def active_book(self) -> Book:
        with suppress(Refused):  # in Protected View, even asking may fail
            if books := _books(self._order("active")):
                return books[0]
        raise InputError(
            "No workbook is open for editing. Open yours or, if it has a yellow bar that says "
            "Protected View, click Enable Editing. Then press the button again.",
            code="no_workbook",
        )

    def books(self) -> list[Book]:
        return _books(self._order("books"))

    def selection(self) -> tuple[str, list[str]]:
        """Give the sheet and the address of each area. A chart or a picture has none."""
        sheet, *areas = self._order("selection") or [""]
        return sheet, areas

    def names(self) -> dict[str, str]:
        """Give what each of xlcal's names in the active workbook refers to."""
        fields = self._order("names")
        return dict(zip(fields[::2], fields[1::2], strict=True))

    def name_selection(self, name: str) -> None:
        self._order("mark", name)

    def delete_name(self, name: str) -> None:
        self._order("unmark", name)

    def select(self, name: str) -> None:
        self._order("select", name)

    def save_copy(self, book: Book, path: Path) -> None:
        self._order("copy", book.name, str(path))

    def save_copy_as_xlsx(self, book: Book, path: Path) -> None:
        self._order("convert", book.name, str(path))

    def close(self, book: Book, way_back: Path | None) -> None:
        """Without saving. The add-in opens `way_back` if Python stops before it opens another."""
        self._order("close", book.name, str(way_back or ""))

    def open(self, path: Path) -> None:
        self._order("open", str(path))

    def _picked(self, *order: str) -> list[str]:
        if not any(chosen := self._order(*order)):
            raise Cancelled
        return chosen

    def _last_page(self, text: Message | str) -> str:
        """Show what is too long for one dialog, and give the rest."""
        *earlier, last = _pages(str(text))
        for page in earlier:
            if self._order("say", f"{page}\n\nPress OK to read on.", str(_OK_CANCEL)) == [_CANCEL]:
                raise Cancelled
        return last


def whole_number(typed: str, most: int) -> int:
    if not (typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= most):
        raise InputError("Type a number from 1 to {most}.", code="bad_number", most=most)
    return int(typed)


def _pages(text: str) -> list[str]:
    """As few as hold it, of about equal length, so that a question is not left without answers."""
    count = math.ceil(len(text) / LONGEST_PROMPT)
    pages = [""]
    for line in text.split("\n"):
        for part in textwrap.wrap(line, LONGEST_PROMPT) or [""]:
            is_full = len(pages) < count and len(pages[-1]) + len(part) / 2 > len(text) / count
            if is_full or len(pages[-1]) + len(part) > LONGEST_PROMPT:
                pages.append("")
            pages[-1] += f"{part}\n"
    return [page.strip() for page in pages if page.strip()] or [""]


def _books(fields: list[str]) -> list[Book]:
    rows = (fields[n : n + _BOOK_FIELDS] for n in range(0, len(fields), _BOOK_FIELDS))
    return [
        Book(name, location, saved != "0", read_only != "0", int(file_format))
        for name, location, saved, read_only, file_format in rows
    ]


def _local(location: str) -> Path:
    if is_address(location):
        raise InputError(
            "{location} is on the web, where xlcal does not reach. Choose a place on this "
            "computer. OneDrive's own folder will do: find it under This PC.",
            code="on_the_web",
            location=location,
        )
    return Path(location)
