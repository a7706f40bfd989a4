"""Scores and their labels as one score a row, for REVIEW_LIST."""

from xlcal.messages import Message
from xlcal.notices import InputError
from xlcal.reading.look_up import is_written_once
from xlcal.sheets.cells import Cell, Position, Sheet, filled_rows
from xlcal.sheets.values import described, is_error, label, not_a_name, rating, remedy

_HEADINGS = {"reviewers": "Reviewer", "submissions": "Submission", "criteria": "Criterion"}
_Rows = list[list[Cell]]


def listed_scores(scores: _Rows, labels: dict[str, _Rows]) -> list[tuple[Position, list[Cell]]]:
    """Give each filled cell's position, and its row of the list. `labels` is by argument."""
    sheet = Sheet("", filled_rows(scores), origin="range")
    filled = [(row, column) for row, cells in sheet.rows.items() for column in cells]
    if not filled:
        raise InputError("There are no scores in the range yet. Enter some.", code="no_scores")
    shape = len(scores), len(scores[0])
    columns = [_names(argument, cells, shape, filled) for argument, cells in labels.items()]
    columns.append([_score(sheet, *position) for position in filled])
    return list(zip(filled, map(list, zip(*columns, strict=True)), strict=True))


def list_headings(labels: dict[str, _Rows]) -> list[Cell]:
    return [*(_HEADINGS[argument] for argument in labels), "Score"]


def _score(sheet: Sheet, row: int, column: int) -> Cell:
    cell = sheet.rows[row][column]
    if rating(cell) is None:
        raise sheet.refusal(
            row,
            column,
            "holds {cell}, which is not a score. {mend}, or clear the cell.",
            code="not_a_score",
            cell=described(cell),
            mend=remedy(cell) or Message("Type a number"),
        )
    return cell


def _names(argument: str, cells: _Rows, shape: Position, filled: list[Position]) -> list[Cell]:
    height, width = len(cells), len(cells[0])
    if height not in (1, shape[0]) or width not in (1, shape[1]):
        raise InputError(
            "{argument} is {height:row} by {width:column}, and the scores are {rows} by {columns}. "
            "Give one cell, one row as wide as the scores, one column as tall, or the same shape.",
            code="bad_label_area",
            argument=Message(argument),
            height=height,
            width=width,
            rows=shape[0],
            columns=shape[1],
        )
    places = [(min(row, height), min(column, width)) for row, column in filled]
    names = _written(cells)
    if 1 in (height, width):
        _carry_forward(names, places)
    for place, score in zip(places, filled, strict=True):
        if place not in names or is_error(names[place]):
            raise InputError(
                "Row {row}, column {column} of {argument} {complaint}",
                code="unnamed_score",
                row=place[0],
                column=place[1],
                argument=Message(argument),
                complaint=not_a_name(names[place]) if place in names else _unnamed(*score),
            )
    return [names[place] for place in places]


def _unnamed(row: int, column: int) -> Message:
    return Message(
        "has no name for the score in row {row}, column {column}. Fill in each name, and give the "
        "scores without their headings.",
        row=row,
        column=column,
    )


def _written(cells: _Rows) -> dict[Position, Cell]:
    """Among names, 0 is how a link to an empty cell arrives, and in some Excels any empty cell."""
    names = {
        (row, column): cell if is_error(cell) or type(cell) in (int, float) else label(cell)
        for row, line in filled_rows(cells).items()
        for column, cell in line.items()
    }
    has_text = any(isinstance(name, str) for name in names.values())
    return {place: name for place, name in names.items() if not (has_text and name == 0)}


def _carry_forward(names: dict[Position, Cell], scored: list[Position]) -> None:
    """A label that is merged, or written once, stands for the lines after it."""
    line = sorted({*names, *scored})
    if is_written_once([names.get(place) for place in line]):
        for before, place in zip(line, line[1:], strict=False):
            names.setdefault(place, names[before])
