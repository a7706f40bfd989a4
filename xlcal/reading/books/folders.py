"""The files to read, among those named and those in the folders named."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from xlcal.messages import Fix, Message
from xlcal.notices import InputError
from xlcal.reading.findings import Finding, NotRead
from xlcal.settings import Settings
from xlcal.sheets.cells import Book, Source
from xlcal.sheets.files import load
from xlcal.sheets.values import label

# Also those that xlcal cannot open, so that a judge's file is refused and not overlooked.
_ENDINGS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers", ".csv", ".tsv", ".txt", ".json")
_LOCK_OR_HIDDEN = ("~$", ".")
_BACKUP = re.compile(r".*\.backup-\d+\.\w+")
_JSON_RESULT = re.compile(rb'\{\s*"format":\s*\d+,\s*"version"')
_RESULT_SHEETS = {"Summary", "Ranking", "Reviewers", "Reviews"}  # before results had a format
_RESULT_HEADINGS = ({"Rank", "Submission", "Plain mean"}, {"paper", "action", "decision"})


class File(NamedTuple):
    path: Path
    book: Book
    source: Source


def load_files(paths: Sequence[Path], settings: Settings) -> tuple[list[File], list[Finding]]:
    """One file is read whatever it is. Among several, each that is passed over is accounted for."""
    if len(paths) == 1 and not paths[0].is_dir():
        book, source = load(paths[0], settings.encoding)
        return [File(paths[0], book.from_file(source.name, is_among_files=False), source)], []
    listings = list(map(_listed, paths))
    found = {path.resolve(): path for tables, _ in listings for path in tables}
    others = (label(path.name) for _, others in listings for path in others)
    findings: list[Finding] = [NotRead(Message("{name!r}", name=name)) for name in others]
    if settings.conflicts:
        found.pop(Path(settings.conflicts).resolve(), None)
    namesakes = Counter(path.name for path in found.values())
    files = []
    for path in found.values():
        name = label(path.name if namesakes[path.name] == 1 else f"{path.parent.name}/{path.name}")
        if ignored_as := settings.ignores(name, path.name, path.stem, str(path)):
            findings.append(NotRead(Message("{name!r}: ignored", name=name), ignored_as))
        elif file := _loaded(path, name, settings):
            files.append(file)
        else:
            findings.append(NotRead(Message("{name!r}: a result of xlcal's", name=name)))
    if not files:
        raise InputError(
            "There is no workbook or CSV file with reviews in {names}. Put the scores there, or "
            "name the folder that holds them.",
            code="no_files",
            names=[str(path) for path in paths],
        )
    return [
        file._replace(book=file.book.from_file(file.source.name, len(files) > 1)) for file in files
    ], findings


def _listed(path: Path) -> tuple[list[Path], list[Path]]:
    """Give the files that may hold tables, and the others."""
    if not path.is_dir():
        return [] if path.name.startswith("~$") else [path], []
    try:
        inside = sorted(p for p in path.iterdir() if not p.name.startswith(_LOCK_OR_HIDDEN))
    except OSError as error:
        raise InputError(
            "Cannot open {path}: {cause}. Check that you may read the folder.",
            code="cannot_open",
            path=str(path),
            cause=error.strerror,
        ) from error
    tables = [p for p in inside if p.suffix.lower() in _ENDINGS and p.is_file()]
    return tables, sorted(set(inside) - set(tables))


def _loaded(path: Path, name: str, settings: Settings) -> File | None:
    """None for something that xlcal wrote."""
    if _BACKUP.fullmatch(path.name):
        return None
    try:
        book, source = load(path, settings.encoding)
    except InputError as refusal:
        if path.is_file() and _is_json_result(path):
            return None
        raise InputError(
            "{cause} To go on without {name}, {fix}.",
            code=refusal.code,
            name=name,
            cause=refusal.parts,
            fix=Fix("ignore", name),
        ) from refusal
    return None if _is_result(book) else File(path, book, replace(source, name=name))


def _is_json_result(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return _JSON_RESULT.match(file.read(100)) is not None
    return False


def _is_result(book: Book) -> bool:
    if "xlcal_result_format" in book.names or {s.name for s in book.sheets} >= _RESULT_SHEETS:
        return True
    sheet = book.sheets[0]
    headings = set(map(label, sheet.rows.get(1, {}).values())) if sheet.origin == "text" else set()
    return any(wanted <= headings for wanted in _RESULT_HEADINGS)
