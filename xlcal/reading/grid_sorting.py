"""Cuts a grid into rows and columns, and sets aside those that hold no reviews."""

from collections import Counter

from xlcal.notices import Notice, counted
from xlcal.reading.cells import Sheet, column_letters
from xlcal.reading.draft import Draft
from xlcal.reading.grid_frame import Frame
from xlcal.reading.grid_lines import (
    Line,
    kind_by_heading,
    kinds_by_content,
    kinds_by_distance,
    kinds_by_heading,
)
from xlcal.reading.values import number


def sorted_out(
    frame: Frame, draft: Draft
) -> tuple[list[Line], list[Line], dict[str, dict[str, Line]]]:
    """The lines that are reviewers or submissions, and the others by direction and kind."""
    rows, columns = _lines(frame, draft)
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
                    _report(draft, frame.sheet, direction, line, kind, len(lines[crossing]))
            lines[direction] = [line for line in lines[direction] if line not in kinds]
            kept = {line.number for line in lines[direction]}
            for line in lines[crossing] if kinds else ():
                line.keep_only(kept)
    draft.left_out += [counted(n, f"unused {direction}") for direction, n in (+unused).items()]
    return lines["row"], lines["column"], about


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


def _report(
    draft: Draft, sheet: Sheet, direction: str, line: Line, kind: str, crossing: int
) -> None:
    in_letters = direction == "column" and sheet.origin != "range"
    where = f"{direction} {column_letters(line.number) if in_letters else line.number}"
    name = f" ('{line.name[:40]}')" if line.name else ""
    draft.left_out.append(f"{where}{name}: {kind}")
    numbers = sum(number(cell) is not None for cell in line.cells.values())
    if kind == "far off" and numbers:
        message = f"A number in {where}, far from the table, was not read as a score."
    elif kind == "no scores" and line.name and line.cells and not kind_by_heading(line):
        message = (
            f"Only text was found in {where}, so it was left out. If it holds a reviewer's or a "
            "submission's scores, type them as the others are typed."
        )
    elif numbers and (kind == "details" or kind == "a summary" and 2 * numbers < crossing):
        message = (
            f"The numbers in {where} were left out because of their heading. If they are a "
            "reviewer's or a submission's scores, change that heading."
        )
    else:
        return
    draft.notices.append(Notice("warning", message))
