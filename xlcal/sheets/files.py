"""A file, as sheets of cells. What it holds decides how it is read, not its ending.

Each library is imported where it is needed: openpyxl is slow to load, and xlwings Lite has none.
"""

import codecs
import hashlib
import re
from dataclasses import replace
from pathlib import Path

from xlcal.messages import Fix
from xlcal.notices import InputError
from xlcal.sheets.cells import Book, Source
from xlcal.sheets.delimited import read_delimited
from xlcal.sheets.limits import MOST_BYTES, check_limit
from xlcal.sheets.records import read_json
from xlcal.sheets.values import label

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Those to offer where text is in none of the above, each with what it is used for.
ENCODINGS = {
    **{"gbk": "simplified Chinese", "big5": "traditional Chinese", "shift_jis": "Japanese"},
    **{"euc_kr": "Korean", "cp1251": "Cyrillic", "cp1250": "Central European"},
    "cp1252": "Western European",
}
# What no Western language has: four accented letters in a row, or a symbol inside a word.
_GARBLED = re.compile(r"[^\x00-\x7f\s–—…]{4}|[^\W\d][¡-©¬¯±³¶¸¹¼-¿†‡ƒ‰ˆ˜“„‚‹›][^\W\d]")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_WORKBOOK = re.compile(rb"PK[\x00-\x1f]|" + _COMPOUND_FILE)
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm")


def load(path: Path, encoding: str | None = None) -> tuple[Book, Source]:
    data = _bytes(path)
    source = Source(label(path.name), hashlib.sha256(data).hexdigest())
    if _WORKBOOK.match(data):
        return _workbook(data, path.name), source
    text, used = _decoded(data, path.name, encoding)
    if not used.startswith("utf-8"):
        in_doubt = used == "cp1252" and not encoding and _GARBLED.search(text) is not None
        source = replace(source, encoding=used, encoding_in_doubt=in_doubt)
    return _book(text, path), source


def load_text(path: Path, encoding: str | None = None) -> str | None:
    """None for a workbook."""
    data = _bytes(path)
    return None if _WORKBOOK.match(data) else _decoded(data, path.name, encoding)[0]


def _bytes(path: Path) -> bytes:
    try:
        check_limit(path.stat().st_size, MOST_BYTES, "bytes")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(
            "Cannot open {path}: {cause}. Check the name, and that you may read the file.",
            code="cannot_open",
            path=str(path),
            cause=error.strerror,
        ) from error
    if not data or data.isspace():
        raise InputError(
            "{file} is empty. Download or save it again.", code="empty_file", file=path.name
        )
    return data


def _workbook(data: bytes, name: str) -> Book:
    from xlcal.sheets.formats.archive import is_open_document

    if data.startswith(_COMPOUND_FILE):
        from xlcal.sheets.formats.xls import read_xls

        return read_xls(data, name)
    if is_open_document(data, name):
        from xlcal.sheets.formats.ods import read_ods

        return read_ods(data, name)
    from xlcal.sheets.formats.xlsx import read_xlsx

    return read_xlsx(data, name)


def _book(text: str, path: Path) -> Book:
    start = text.lstrip()[:200]
    if start.startswith("<") and start.partition(">")[0][1:2] in "?!WwHhTt":
        from xlcal.sheets.formats.spreadsheetml import read_spreadsheetml

        return read_spreadsheetml(text, path.name)
    if path.suffix.lower() == ".json" or "".join(start.split()).startswith(("[{", '{"')):
        return Book([read_json(text, path.name)])
    if path.suffix.lower() in _WORKBOOK_ENDINGS:
        raise InputError(
            "{file} is not a workbook, despite its name. Download it again or, if it holds "
            "comma-separated text, rename it to end in .csv.",
            code="unsupported_file",
            file=path.name,
        )
    return Book([read_delimited(text)])


def _decoded(data: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
        except UnicodeError:
            raise _not_text(name, encoding) from None
    from charset_normalizer import from_bytes

    # With a sample this small, only whether the bytes are valid counts. Judging how natural the
    # text looks takes a few Cyrillic names in UTF-8 for Windows-1252.
    match = from_bytes(
        data, steps=1, chunk_size=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_text(name, "UTF-8, UTF-16 or Windows-1252")
    return str(match), codecs.lookup(match.encoding).name


def _not_text(name: str, tried: str) -> InputError:
    return InputError(
        "{file} is neither a workbook nor text in {tried}. Open it in Excel and save it as Excel "
        "Workbook (.xlsx) or as CSV UTF-8, or {fix}, or whichever encoding it has.",
        code="bad_encoding",
        file=name,
        tried=tried,
        fix=Fix("encoding", choices=tuple(ENCODINGS)),
    )
