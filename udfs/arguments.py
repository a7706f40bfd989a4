"""A formula's arguments: their help, and their values as cells for the reader and as settings."""

from decimal import Decimal
from typing import Any

from xlcal.notices import InputError
from xlcal.reading.stored.cell_options import accept_option, number_option, scale_option
from xlcal.settings import Options, Settings, settings_from

Rows = list[list[Any]]

# For Excel's function wizard, which takes at most 255 characters of each.
_HELP = {
    "scores": "The scores alone, without headings: a row for each reviewer and a column for each "
    "submission. Blank means not reviewed, and 0 is a score.",
    "reviews": "The reviews with their headings: a grid with names down the side and along the "
    "top, or one review a row under headings such as Reviewer, Submission and Score. In place of "
    "Score there may be a column for each criterion.",
    "worst": "The worst possible score, as a number or a letter. Or your own words from worst to "
    'best, as a range or as "poor,fair,good". If left out, the scale is guessed from the scores.',
    "best": "The best possible score. It may be lower than worst. Leave it out if worst lists "
    "your words.",
    "reviewers_in_columns": "TRUE if each reviewer has a column and each submission a row.",
    "mode": '"auto" (the default), "exact" for the published program, or "stable", which always '
    "has an answer.",
    "beta": "For RATE: how much small disagreements count against a reviewer, compared with "
    "disagreeing on accept or reject. From 0 to 1; the default is 0.2.",
    "theta": "Where reject ends and accept begins, from 0 (worst) to 1 (best). The default is 0.5.",
    "sigma": "How far either side of theta counts as undecided. The default is 0.1.",
    "rounds": "The most rounds that RATE may take. The default is 100.",
    "stretch": "TRUE to stretch the weights, so that the reviewer who agrees least gets 0.",
    "accept": 'How many to accept: a number (20), a share (25%), or a quota for each track ("Long='
    '10,Short=3").',
    "method": 'What to rank by: "auto" (the default), "combined", "qp", "rate" or "mean". With '
    '"auto", REVIEW_CHECK says which was chosen.',
}
_LABELS = "one cell, one row as wide as the scores, one column as tall, or the same shape."
_LIST_HELP = {
    "scores": "The scores alone, without names or headings. A blank cell is left out.",
    "reviewers": f"Who gave each score: {_LABELS}",
    "submissions": f"What each score is for: {_LABELS}",
    "criteria": f"With a rubric, each score's criterion: {_LABELS}",
}

# COM sends error value n as this plus n. xlwings names the seven oldest and passes on the rest.
COM_ERROR_BASE = -2146828288
ERROR_NAMES = {
    2000: "#NULL!",
    2007: "#DIV/0!",
    2015: "#VALUE!",
    2023: "#REF!",
    2029: "#NAME?",
    2036: "#NUM!",
    2042: "#N/A",
    2043: "#GETTING_DATA",
    2045: "#SPILL!",
    2046: "#CONNECT!",
    2047: "#BLOCKED!",
    2048: "#UNKNOWN!",
    2049: "#FIELD!",
    2050: "#CALC!",
    2051: "#BUSY!",
}


def argument_help(function: str, argument: str) -> str:
    return (_LIST_HELP if function == "REVIEW_LIST" else _HELP)[argument]


def rows_of(given: Any) -> Rows:
    """A range, a row or one value, as rows."""
    given = given.tolist() if hasattr(given, "tolist") else given
    if not isinstance(given, list | tuple):
        given = [given]
    if not given or not isinstance(given[0], list | tuple):
        given = [given]
    return [[cell if cell is None else _plain(cell) for cell in row] for row in given]


def _plain(cell: Any) -> Any:
    if isinstance(cell, int) and 0 <= cell - COM_ERROR_BASE < 2**16:
        return ERROR_NAMES.get(cell - COM_ERROR_BASE, "#ERROR!")
    if isinstance(cell, Decimal):  # a cell formatted as currency
        return float(cell)
    return None if cell == "" else cell


def settings_of(worst: Any, best: Any, reviewers_in_columns: Any, **others: Any) -> Settings:
    """An argument that is left out, or that points at an empty cell, takes its default."""
    one = {name: _single(name, given) for name, given in others.items()}
    in_columns = _switch(
        "reviewers_in_columns", _single("reviewers_in_columns", reviewers_in_columns)
    )
    options: Options = {
        "scale": scale_option(_filled(worst), _single("best", best)),
        "reviewers_in": None if in_columns is None else "columns" if in_columns else "rows",
        "accept": accept_option(one.get("accept")),
        "method": _word(one.get("method")),
        "qp_mode": _word(one.get("mode")),
        "beta": number_option("beta", one.get("beta")),
        "theta": number_option("theta", one.get("theta")),
        "sigma": number_option("sigma", one.get("sigma")),
        "rounds": number_option("rounds", one.get("rounds")),
        "stretch": _switch("stretch", one.get("stretch")),
    }
    return settings_from(options)


def _filled(given: Any) -> list[Any]:
    cells = (cell for row in rows_of(given) for cell in row if cell is not None)
    return [cell for cell in cells if str(cell).strip()]


def _single(name: str, given: Any) -> Any:
    cells = _filled(given)
    if len(cells) > 1:
        raise InputError(
            "{argument} is a range of {count:value}. Give one value or one cell.",
            code="several_values",
            argument=name,
            count=len(cells),
        )
    return cells[0] if cells else None


def _switch(name: str, cell: Any) -> bool | None:
    if cell is None:
        return None
    if cell in (0, 1):
        return bool(cell)
    if _word(cell) not in ("true", "false"):
        raise InputError(
            "{argument} is {value}. Give TRUE or FALSE.",
            code="bad_switch",
            argument=name,
            value=str(cell),
        )
    return _word(cell) == "true"


def _word(cell: Any) -> str | None:
    return None if cell is None else str(cell).strip().lower()
