"""The buttons that rank. Each runs what `process` or `update` does, on workbooks as they stand."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from xlcal.backups import is_xlsx, next_backup, replace_keeping
from xlcal.excel.ribbon.asking import Options, WorkOut, confirmed, with_answers
from xlcal.excel.ribbon.copies import Copies, is_copied_whole, temporary_copies
from xlcal.excel.ribbon.excel import Book, Excel, Refused
from xlcal.excel.ribbon.marks import marks
from xlcal.excel.ribbon.places import (
    ask_for_name,
    can_open,
    folder_of,
    is_free,
    is_lasting,
    without_number,
)
from xlcal.excel.ribbon.replacing import replace_open
from xlcal.notices import InputError
from xlcal.report.letters import about_letters, letters_line, write_letters
from xlcal.working_file.runs import default_output, work_out
from xlcal.working_file.saving import Output, save_output
from xlcal.working_file.stored_result import is_result

Asking = Callable[[Excel, WorkOut, Options], Output]

_TEXT = (6, 62, 42, 20, -4158)  # of XlFileFormat: CSV, and text with tabs
_TO_SHARE = {
    "anonymous": "A copy with no reviewer's name, for the screen or the committee.",
    "member": "The same for one member, without what they have a conflict with.",
    "letters": "Letters to the authors, for a mail merge.",
}


def rank(excel: Excel) -> str:
    book = excel.active_book()
    # Another kind of file has no place for names, and its copy may lack them.
    options: Options = {} if is_copied_whole(book) else marks(excel)
    with temporary_copies(excel) as copies:
        # Excel changes text as it opens it, 007 into 7, so the file itself is the better source.
        is_as_saved = book.file_format in _TEXT and book.is_saved and not options
        source = book.path if is_as_saved and book.path else copies.of(book)
        if is_result(source):
            return _Work(excel, copies).update(book, source)
        return _Work(excel, copies, [source], options).rank(folder_of(book))


def rank_folder(excel: Excel) -> str:
    folder = excel.pick_folder("Choose the folder of score sheets")
    _check_saved(excel, lambda path: path.parent == folder)
    with temporary_copies(excel) as copies:
        return _Work(excel, copies, [folder]).rank(
            folder.parent if is_lasting(folder.parent) else None
        )


def update(excel: Excel) -> str:
    with temporary_copies(excel) as copies:
        return _Work(excel, copies).update(*_active_result(excel, copies))


def add_reviews(excel: Excel) -> str:
    with temporary_copies(excel) as copies:
        book, copy = _active_result(excel, copies)
        files = excel.pick_files("Choose the late reviews, or a co-chair's copy of this result")
        _check_saved(excel, lambda path: path in files)
        return _Work(excel, copies, files, {"add": True}).update(book, copy)


def share(excel: Excel) -> str:
    with temporary_copies(excel) as copies:
        book, copy = _active_result(excel, copies)
        work, folder = _Work(excel, copies), folder_of(book) or Path()
        kind = list(_TO_SHARE)[
            excel.choose("What do you want to share?", [*_TO_SHARE.values()], "1")
        ]
        if kind == "letters":
            said = work.letters(copy, folder / f"{copy.stem} (letters).xlsx")
        else:
            if kind == "member":
                kind = excel.ask("Type the member's name.", partial(work.for_member, copy), "")
            work.options["anonymous"] = True
            wanted = folder / f"{copy.stem} ({kind}).xlsx"
            target = work.into_new_file(copy, "Save the copy as", wanted, with_answers)
            said = (
                f"This is the copy to share: {target}\n\nIt has no reviewer's name, and none of "
                "your notes."
            )
    excel.say(f"{said}\n\nLook it over before you send it, and go on working in {book.name}.")
    return ""


class _Work:
    def __init__(
        self,
        excel: Excel,
        copies: Copies,
        files: Sequence[Path] = (),
        options: Options | None = None,
    ) -> None:
        self.excel, self.copies, self.files, self.options = excel, copies, files, options or {}

    def rank(self, folder: Path | None) -> str:
        excel = self.excel
        wanted = (folder or Path()) / default_output(self.files).name
        earlier = self._open_result(wanted, folder)
        is_on_disk = folder is not None and is_result(wanted) and can_open(excel, wanted)
        if (earlier or is_on_disk) and _goes_on_with(
            excel, earlier[0].name if earlier else wanted.name
        ):
            if earlier:
                return self.update(*earlier, confirmed)
            output, target = self._worked_out(confirmed, wanted, wanted), wanted
        else:
            output = self._worked_out(confirmed, self.copies.new_path(wanted.name))
            is_settled = folder is not None and is_free(excel, wanted)
            target = wanted if is_settled else ask_for_name(excel, "Save the result as", wanted)
        self._save(output, target)
        excel.open(target)
        return f"Ranked. The result is saved as {target}."

    def update(self, book: Book, copy: Path, asking: Asking = with_answers) -> str:
        """`copy` is the open result as it stands."""
        folder = folder_of(book)
        if book.is_read_only or folder is None or not is_xlsx(copy):
            title = f"{book.name} cannot be replaced where it is. Save the updated result as"
            target = self.into_new_file(
                copy, title, (folder or Path()) / f"{copy.stem}.xlsx", asking
            )
            if book.is_saved:  # or what is typed into it next would be missing from the new one
                with suppress(Refused):
                    self.excel.close(book, None)
            return f"Updated. Go on in this workbook, which is saved as {target}."
        target, as_typed = folder / book.name, copy.read_bytes()
        # The result may name its backup, so the copy's must get the number that the real one will.
        while next_backup(copy).name != next_backup(target).name:
            next_backup(copy).touch()
        self._save(self._worked_out(asking, copy, copy), copy)
        backup = replace_open(self.excel, book, target, as_typed, copy.read_bytes())
        return f"Updated. The result as it was before is kept as {backup.name}."

    def into_new_file(self, copy: Path, title: str, wanted: Path, asking: Asking) -> Path:
        output = self._worked_out(asking, self.copies.new_path(wanted.name), copy)
        target = ask_for_name(self.excel, title, wanted)
        self._save(output, target)
        self.excel.open(target)
        return target

    def for_member(self, copy: Path, name: str) -> str:
        """Check the name, and give a part of a file's name."""
        self.options["copy_for"] = name
        output = self._worked_out(with_answers, self.copies.new_path(copy.name), copy)
        self.excel.say("\n".join(notice.message for notice in output.remarks))
        return "for " + " ".join(re.findall(r"\w+", name))

    def letters(self, copy: Path, wanted: Path) -> str:
        """Write and open them, and give what there is to say of them."""
        result = self._worked_out(with_answers, self.copies.new_path(wanted.name), copy).result
        target = ask_for_name(self.excel, "Save the letters as", wanted)
        replace_keeping(target, partial(write_letters, result))
        self.excel.open(target)
        warnings = (f"\n\nWARNING: {notice.message}" for notice in about_letters(result))
        return f"{target} has {letters_line(result)}.{''.join(warnings)}"

    def _open_result(self, wanted: Path, folder: Path | None) -> tuple[Book, Path] | None:
        """Find the latest that an earlier Rank gave, which may hold what is not yet saved."""
        for book in reversed(self.excel.books()):
            is_elsewhere = folder and book.path and book.path.parent != folder
            is_named = without_number(book.name).lower() == wanted.name.lower()
            if is_named and not is_elsewhere and is_result(copy := self.copies.of(book)):
                return book, copy
        return None

    def _worked_out(self, asking: Asking, target: Path, result: Path | None = None) -> Output:
        work = partial(work_out, self.files, target, result=result, progress=self.excel.status)
        return asking(self.excel, work, self.options)

    def _save(self, output: Output, target: Path) -> None:
        self.excel.status(f"Writing {target.name}")
        save_output(output, target)


def _goes_on_with(excel: Excel, name: str) -> bool:
    answers = [
        "Bring it up to date, and keep its decisions, notes and settings.",
        "Leave it as it is, and start a new result.",
    ]
    return excel.choose(f"There is a result already: {name}.", answers, "1") == 0


def _active_result(excel: Excel, copies: Copies) -> tuple[Book, Path]:
    book = excel.active_book()
    if is_copied_whole(book) and is_result(copy := copies.of(book)):
        return book, copy
    raise InputError(
        "This button works in a result, and {name} is not one. To rank its scores, press Rank.",
        code="not_a_result",
        name=book.name,
    )


def _check_saved(excel: Excel, is_read: Callable[[Path], bool]) -> None:
    """These files are read from the disk, where what was typed a moment ago is not."""
    for book in excel.books():
        if book.path and is_read(book.path) and not book.is_saved:
            raise InputError(
                "{name} has changes that are not saved. Save it, and press the button again.",
                code="not_saved",
                name=book.name,
            )
