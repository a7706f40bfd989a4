"""The usual first mistake: a table with its names, given to a function that takes scores alone."""

from xlcal.messages import Message
from xlcal.notices import InputError
from xlcal.reading.vocabulary.scores import known_words, word_in
from xlcal.settings import Settings
from xlcal.sheets.cells import Cell, filled_rows
from xlcal.sheets.values import points
from xlcal.udfs.arguments import Rows


def refuse_headings(rows: Rows, settings: Settings) -> None:
    """Names along the top or down the side would otherwise be blamed as scores, one by one."""
    lines = filled_rows(rows)
    top, left = min(lines, default=0), min(map(min, lines.values()), default=0)
    edges = {
        "first row": list(lines.get(top, {}).values()),
        "first column": [line[left] for line in lines.values() if left in line],
    }
    inside = {c for n, line in lines.items() for k, c in line.items() if n > top and k > left}
    named = [edge for edge, cells in edges.items() if _are_names(cells, inside, settings)]
    if named:
        raise InputError(
            "The range has names in its {edges}. Select the scores alone, with no heading above or "
            "beside them, or use REVIEW_RANKING, which takes the headings too.",
            code="headings_among_scores",
            edges=[Message(edge) for edge in named],
        )


def _are_names(cells: list[Cell], inside: set[Cell], settings: Settings) -> bool:
    """Words of a scale come again among the scores, and names do not."""
    known = {word_in(cell) for cell in inside} | known_words(settings.scale)
    words = {word_in(cell) for cell in cells if points(cell) is None} - known - {""}
    return bool(inside) and len(words) > max(1, len(cells) / 2)
