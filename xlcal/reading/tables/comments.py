"""What reviewers wrote beside their scores. It is private, unless known to be for authors."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from xlcal.panel import Comment
from xlcal.reading.layout import CommentColumn
from xlcal.reading.raw import Objects, objects
from xlcal.reading.tables.lines import Line, agreements
from xlcal.reading.vocabulary.headings import REVIEW_TEXT, matches, plain, squeezed
from xlcal.reading.vocabulary.systems import CONFIDENTIAL_SECTION, System
from xlcal.reviews import Ints
from xlcal.sheets.cells import Cell, Sheet, column_letters
from xlcal.sheets.values import label


def is_chosen(wanted: str | None, heading: str, number: int) -> bool:
    """Match a whole heading or a letter. A part, such as `Comments`, may fit `Comments for PC`."""
    is_same = squeezed(plain(wanted)) == squeezed(plain(heading))
    return bool(wanted) and (is_same or wanted == column_letters(number))


def is_review_text(line: Line, ids: Iterable[Sequence[str]]) -> bool:
    """Tell a review's prose from an abstract or an address, which repeats with one of `ids`."""
    if line.holds_numbers or not (matches(REVIEW_TEXT, line.heading) or line.holds_long_text):
        return False
    repeats = (agreements(line, own) or 0 for own in ids)
    return 2 * max(repeats, default=0) < len(line.cells) or len(set(line.cells.values())) < 2


def comment_column(number: int, heading: str, wanted: str | None, system: System) -> CommentColumn:
    if is_chosen(wanted, heading, number):
        return CommentColumn(number, heading, True, CONFIDENTIAL_SECTION)
    is_for_authors = any(matches(pattern, heading) for pattern in system.for_authors)
    return CommentColumn(number, heading, is_for_authors, system.private_section)


def stored_comment_columns(
    headings: Mapping[int, Cell], own: int | None, wanted: str | None
) -> tuple[CommentColumn, ...]:
    """Find them in one of xlcal's sheets, where column `own` says that authors will read it."""
    columns = (
        CommentColumn(number, label(cell), number == own or is_chosen(wanted, label(cell), number))
        for number, cell in headings.items()
    )
    return tuple(each for each in columns if each.for_authors or matches(REVIEW_TEXT, each.heading))


def comments_beside(
    sheet: Sheet, rows: Ints, score_columns: Ints, columns: Sequence[CommentColumn]
) -> Objects:
    """Give each score the comment of its review, or None."""
    found = np.full(len(rows), None)
    for scope in dict.fromkeys(column.score_columns for column in columns):
        own = [column for column in columns if column.score_columns == scope]
        is_served = np.isin(score_columns, scope) if scope else np.ones(len(rows), dtype=bool)
        served = rows[is_served].tolist()
        by_row = {row: comment_in_row(sheet, row, own) for row in set(served)}
        found[is_served] = objects(map(by_row.get, served))
    return found


def comment_in_row(sheet: Sheet, row: int, columns: Sequence[CommentColumn]) -> Comment | None:
    """Where several columns have the same readers, label each text with its heading."""
    cells, shared, private = sheet.rows.get(row, {}), [], []
    for column in columns:
        cell = None if (row, column.number) in sheet.struck else cells.get(column.number)
        text = cell if isinstance(cell, str) else label(cell)
        if "\r" in text or "_x000D_" in text:
            text = re.sub(r"(?:_x000D_|\r)\n?", "\n", text)
        if column.for_authors:
            section = column.private_from and re.search(column.private_from, text)
            end = section.start() if section else len(text)
            shared.append((column.heading, text[:end]))
            text = text[end:]
        if text or not column.for_authors:
            private.append((column.heading, text))
    comment = Comment(_labelled(shared), _labelled(private))
    return comment if any(comment) else None


def _labelled(parts: list[tuple[str, str]]) -> str:
    if len(parts) < 2:
        return parts[0][1].strip() if parts else ""
    return "\n\n".join(
        f"{heading}: {text.strip()}" if heading else text.strip()
        for heading, text in parts
        if text.strip()
    )


def joined_comment(comments: Iterable[Comment | None]) -> Comment | None:
    """Join those of one review's rows, giving each text once."""
    sides = zip(*filter(None, comments), strict=True)
    texts = ["\n\n".join(filter(None, dict.fromkeys(side))) for side in sides]
    return Comment(*texts) if texts else None
