"""Reads a grid, with reviewers along one side and submissions along the other, into a draft."""

import re
from collections import Counter

from xlcal.notices import InputError, Notice, counted, listed
from xlcal.reading.cells import Cell, Sheet, column_letters
from xlcal.reading.draft import Draft, Entry, Person
from xlcal.reading.grid_frame import Frame
from xlcal.reading.grid_lines import (
    Line,
    kind_by_heading,
    kinds_by_content,
    kinds_by_distance,
    kinds_by_heading,
    looks_like_summary,
)
from xlcal.reading.headings import PERSON, RATING, THING, TITLE, means, plain
from xlcal.reading.layouts import PLAIN
from xlcal.reading.roster import submission_key
from xlcal.reading.values import described, is_error, label, number, remedy
from xlcal.settings import Settings


def read_grid(frame: Frame, settings: Settings) -> Draft:
    sheet = frame.sheet
    draft = Draft(is_grid=True, shape="")
    rows, columns = _lines(frame, draft)
    rows, columns, about = _sorted_out(draft, sheet, rows, columns)
    if not any(row.cells for row in rows):
        raise _no_scores(frame, about)
    in_rows = _reviewers_in_rows(frame, draft, settings, rows, columns, "titles" in about["column"])
    bare = frame.heading_row is None and frame.label_column is None
    first_row, first_column = bare and sheet.chosen_corner or (None, None)
    if frame.label_column is None:
        rows = numbered(rows, "R" if in_rows else "S", first_row, gaps=not in_rows)
    if frame.heading_row is None:
        columns = numbered(columns, "S" if in_rows else "R", first_column, gaps=in_rows)
    _check_names(frame, rows, columns, in_rows)
    top, left = frame.heading_row or rows[0].number, frame.label_column or columns[0].number
    right = max(left, columns[-1].number)
    draft.areas.append(sheet.area(top, min(left, columns[0].number), rows[-1].number, right))
    fill_draft(draft, sheet, rows, columns, in_rows)
    described_by = about["column" if not in_rows else "row"]
    for kind, texts in (("titles", draft.titles), ("tracks", draft.tracks)):
        cells = described_by[kind].cells if kind in described_by else {}
        for line in columns if in_rows else rows:
            texts[line.name] = (
                "" if is_error(cells.get(line.number)) else label(cells.get(line.number))
            )
    _warn_of_doubts(draft, rows, columns, in_rows)
    return draft


def fill_draft(
    draft: Draft, sheet: Sheet, rows: list[Line], columns: list[Line], in_rows: bool
) -> None:
    reviewers, submissions = (rows, columns) if in_rows else (columns, rows)
    draft.shape = (
        "a grid with reviewers in rows and submissions in columns"
        if in_rows
        else "a grid with submissions in rows and reviewers in columns"
    )
    draft.people = [Person(line.name) for line in reviewers]
    draft.submissions = [line.name for line in submissions]
    headings = {column.number: column.name for column in columns}
    for row in rows:
        side = row.name
        for column, cell in row.cells.items():
            who, what = (side, headings[column]) if in_rows else (headings[column], side)
            draft.entries.append(Entry(Person(who), what, cell, sheet, row.number, column))
    draft.has_blanks = len(draft.entries) < len(rows) * len(columns)


def _lines(frame: Frame, draft: Draft) -> tuple[list[Line], list[Line]]:
    sheet, side = frame.sheet, frame.label_column
    scoring = [row for row, columns in frame.scored.items() if columns - {side}]
    top = frame.heading_row + 1 if frame.heading_row else min(scoring, default=1)
    if above := sum(row < top and row != frame.heading_row for row in sheet.rows):
        draft.left_out.append(f"{counted(above, 'row')} above the table")
    headings = sheet.rows[frame.heading_row] if frame.heading_row else {}
    columns = {index: Line(index, cell) for index, cell in headings.items() if index != side}
    rows = []
    for index, cells in sheet.rows.items():
        if index < top:
            continue
        row = Line(index, side and sheet.label_cell(index, side))
        rows.append(row)
        for key, cell in cells.items():
            if key == side:
                continue
            column = columns.get(key) or columns.setdefault(key, Line(key))
            row.cells[key] = column.cells[index] = cell
            if key in frame.scored[index]:
                row.scored.add(key)
                column.scored.add(index)
            if (index, key) in sheet.computed:
                row.computed.add(key)
                column.computed.add(index)
    return rows, [columns[index] for index in sorted(columns)]


def _sorted_out(
    draft: Draft, sheet: Sheet, rows: list[Line], columns: list[Line]
) -> tuple[list[Line], list[Line], dict[str, dict[str, Line]]]:
    """The lines that are reviewers or submissions, and the others by direction and kind."""
    lines = {"column": columns, "row": rows}
    about: dict[str, dict[str, Line]] = {"column": {}, "row": {}}
    unused: Counter[str] = Counter()
    for judge in (kinds_by_heading, kinds_by_distance, kinds_by_content):
        for direction, crossing in (("column", "row"), ("row", "column")):
            kinds = judge(lines[direction])
            for line, kind in kinds.items():
                about[direction].setdefault(kind, line)
                if kind == "unused":
                    unused[direction] += bool(line.name)
                elif kind not in ("titles", "tracks"):
                    _report(draft, sheet, direction, line, kind)
            lines[direction] = [line for line in lines[direction] if line not in kinds]
            kept = {line.number for line in lines[direction]}
            for line in lines[crossing] if kinds else ():
                line.keep_only(kept)
    draft.left_out += [counted(n, f"unused {direction}") for direction, n in (+unused).items()]
    return lines["row"], lines["column"], about


def _report(draft: Draft, sheet: Sheet, direction: str, line: Line, kind: str) -> None:
    in_letters = direction == "column" and sheet.origin != "range"
    where = f"{direction} {column_letters(line.number) if in_letters else line.number}"
    name = f" ('{line.name[:40]}')" if line.name else ""
    draft.left_out.append(f"{where}{name}: {kind}")
    if kind == "far off" and line.scored:
        message = f"A number in {where}, far from the table, was not read as a score."
        draft.notices.append(Notice("warning", message))
    elif kind == "no scores" and line.name and line.cells and not kind_by_heading(line):
        message = (
            f"Only text was found in {where}, so it was left out. If it holds a reviewer's or a "
            "submission's scores, type them as the others are typed."
        )
        draft.notices.append(Notice("warning", message))


def _no_scores(frame: Frame, about: dict[str, dict[str, Line]]) -> InputError:
    if any("a summary" in kinds and kinds["a summary"].scored for kinds in about.values()):
        return only_averages()
    return InputError(
        f"There are no scores in {frame.sheet.name or 'the table'} yet. Enter some. If they are "
        "words, give those from worst to best, as in --scale poor,fair,good."
    )


def only_averages() -> InputError:
    return InputError(
        "This file has only averages or totals, not the individual reviews that calibration "
        f"needs. {PLAIN.better_export}"
    )


def _reviewers_in_rows(
    frame: Frame,
    draft: Draft,
    settings: Settings,
    rows: list[Line],
    columns: list[Line],
    has_title_column: bool,
) -> bool:
    if settings.reviewers_in:
        return settings.reviewers_in == "rows"
    corner = plain(frame.corner)
    if re.match(rf"{PERSON}s?(?:\b|id|name)", corner) and _is_corner(frame.corner):
        return True
    if (
        re.match(THING, corner)
        and _is_corner(frame.corner)
        or means(TITLE, corner)
        or has_title_column
    ):
        return False
    if _mostly(columns, rf"(?:{PERSON}|r|rev) ?#?\d+") or _mostly(rows, rf"(?:{THING}|p|s) ?#?\d+"):
        message = (
            "Reviewers were taken to be the rows, but the labels suggest the opposite. If so, this "
            "ranking is wrong: give --reviewers-in columns, or head the corner Paper."
        )
        draft.notices.append(Notice("warning", message))
    return True


def _is_corner(cell: Cell) -> bool:
    """`Paper ID` or `Paper \\ Reviewer`, not a title such as `Paper scores 2026`."""
    return not re.search(rf"\b(?:{RATING}|review)s\b|\d", plain(cell))


def _mostly(lines: list[Line], pattern: str) -> bool:
    return 2 * sum(means(pattern, line.heading) for line in lines) > len(lines)


def numbered(lines: list[Line], prefix: str, start: int | None, gaps: bool) -> list[Line]:
    """Names for a side without labels. With `gaps`, an empty line keeps its place."""
    if gaps:
        filled = {line.number: line for line in lines}
        numbers = range(start or lines[0].number, lines[-1].number + 1)
        lines = [filled.get(number) or Line(number) for number in numbers]
    for position, line in enumerate(lines, 1):
        line.heading = f"{prefix}{position}"
    return lines


def _check_names(frame: Frame, rows: list[Line], columns: list[Line], in_rows: bool) -> None:
    sheet = frame.sheet
    if _looks_like_list(frame, rows, columns):
        raise InputError(
            "This looks like a list with one review a row, under headings that xlcal does not "
            "know. Head the columns Reviewer, Submission and Score, or give --reviewer-column, "
            "--submission-column and --score-column."
        )
    seen = set()
    for lines, are_rows in ((rows, True), (columns, False)):
        what = "reviewer" if are_rows == in_rows else "submission"
        for line in lines:
            if is_error(line.heading):
                complaint = (
                    f"holds {described(line.heading)} instead of a name. {remedy(line.heading)}."
                )
            elif not line.name:
                complaint = (
                    f"names no {what} for the scores in line with it. Fill it in, or leave them "
                    "out with --range."
                )
            elif what == "submission" and submission_key(line.name) in seen:
                complaint = f"repeats the submission '{line.name}'. Give each its own id."
            else:
                seen.add(submission_key(line.name) if what == "submission" else "")
                continue
            if are_rows:
                raise sheet.refusal(line.number, frame.label_column or 1, complaint)
            raise sheet.refusal(frame.heading_row or 1, line.number, complaint)


def _looks_like_list(frame: Frame, rows: list[Line], columns: list[Line]) -> bool:
    """Labels that keep coming back, or two columns of ids that together never do."""
    labels = [row.name for row in rows if row.name]
    if len(labels) > 3 and len(set(labels)) <= 0.75 * len(labels):
        return len(columns) < 9
    if (
        frame.label_column
        or frame.sheet.chosen_corner
        or len(rows) < 12
        or not 2 < len(columns) < 5
    ):
        return False
    first, second, third = ([number(c.cells.get(r.number)) for r in rows] for c in columns[:3])
    if not all(value is not None and value % 1 == 0 for value in first + second):
        return False
    more_ids = max(len(set(first)), len(set(second))) > len(set(third)) + 2
    return more_ids and len(set(zip(first, second, strict=True))) == len(rows)


def _warn_of_doubts(draft: Draft, rows: list[Line], columns: list[Line], in_rows: bool) -> None:
    doubts = [
        f"The last {direction} equals the mean or the sum of the others, but was read as scores. "
        "If it is a summary, head it Average or Total, or leave it out with --range."
        for direction, lines in (("row", rows), ("column", columns))
        if looks_like_summary(lines)
    ]
    reviewers = rows if in_rows else columns
    if _mostly(reviewers, rf"(?:review|{RATING}) ?#?\d+"):
        doubts.append(
            f"{listed([line.name for line in reviewers], 3)} were each taken to be one person. If "
            "they are just first, second and third reviews, calibration means nothing here: add "
            "the names (Reviewer 1, Score 1, Reviewer 2, ...), or use --method mean."
        )
    zeros = sum(number(entry.score) == 0 for entry in draft.entries)
    if (
        not draft.has_blanks
        and 2 * zeros > len(draft.entries)
        and all((number(entry.score) or 0) >= 0 for entry in draft.entries)
    ):
        doubts.append(
            "Most cells are 0 and none is blank, and every 0 was counted as a score. If 0 means "
            "not reviewed, this ranking is wrong: clear those cells."
        )
    draft.notices += [Notice("warning", doubt) for doubt in doubts]
