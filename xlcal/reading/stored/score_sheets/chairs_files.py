"""The lists that lie beside the score sheets, and that no reviewer gets."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

from xlcal.messages import Message, Option
from xlcal.notices import InputError
from xlcal.reading.clean.identities import submission_key
from xlcal.reading.findings import NotRead
from xlcal.reading.raw import Fact
from xlcal.reading.stored.score_sheets.handout import Pair, id_finder
from xlcal.reading.vocabulary.headings import COST, matches
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.cells import Book
from xlcal.sheets.values import label

Files = Sequence[tuple[Path, Book]]

ASSIGNMENTS, COSTS, CONTACTS = "assignments.csv", "costs.csv", "contacts.csv"
DROPOUTS, NEW_CONFLICTS = "dropouts.csv", "new-conflicts.csv"
HEADINGS = {
    ASSIGNMENTS: ["reviewer", "submission"],
    COSTS: ["submission", "cost"],
    CONTACTS: ["submission", "email"],
    DROPOUTS: ["reviewer"],
    NEW_CONFLICTS: ["reviewer", "submission"],
}
HOTCRP_HEADINGS = ["paper", "action", "email"]
_TOP_ROWS = 5  # among which a list's headings stand


def files_like(name: str, files: Files) -> Files:
    """A file of conflicts has the same headings as the assignments, so the name counts as well."""
    named = [file for file in files if folded(file[0].name).startswith(Path(name).stem)]
    return files_headed(HEADINGS[name], named)


def files_headed(headings: list[str], files: Files) -> Files:
    return [
        (path, book)
        for path, book in files
        if [folded(label(cell)) for cell in book.sheets[0].rows.get(1, {}).values()] == headings
    ]


def pairs_in(files: Files) -> set[Pair]:
    """Give the first two cells of each row under the headings."""
    rows = (row for _, book in files for number, row in book.sheets[0].rows.items() if number > 1)
    return {(_as_dealt(row[1]), _as_dealt(row.get(2))) for row in rows if 1 in row}


def add_listings(listings: Files, rounds: list[set[Pair]]) -> Iterator[NotRead]:
    """Add to the rounds what only assignments.csv knows of: a sheet that is in no folder."""
    known = {submission_key(name) for dealt in rounds for _, name in dealt}
    for path, book in listings:
        pairs = set(filter(all, pairs_in([(path, book)])))
        if known.isdisjoint(submission_key(name) for _, name in pairs):
            yield NotRead(Message("{file}, which fits no score sheet", file=path.name))
            continue
        own_round = max(rounds, key=lambda dealt: len(dealt & pairs))
        if own_round.isdisjoint(pairs):  # none of its sheets is here
            own_round = set()
            rounds.append(own_round)
        with_sheet = {reviewer for reviewer, _ in own_round}
        own_round.update(pair for pair in pairs if pair[0] not in with_sheet)


def facts_in(files: Files, submissions: Collection[str]) -> list[Fact]:
    as_dealt = id_finder(submissions)
    return [
        Fact(name, cells.get(2), book.sheets[0], row, 2)
        for _, book in files
        for row, cells in book.sheets[0].rows.items()
        if row > 1 and (name := as_dealt(_as_dealt(cells.get(1))))
    ]


def check_for_costs(others: Files, settings: Settings) -> None:
    """Refuse a budget, unless one of the chair's other files may have the costs."""
    sheets = (sheet for _, book in others for sheet in book.sheets)
    tops = (row for sheet in sheets for row in islice(sheet.rows.values(), _TOP_ROWS))
    if not (settings.cost_column or any(matches(COST, c) for row in tops for c in row.values())):
        raise InputError(
            "{option} needs the costs, which no score sheet holds. Put {file} beside the sheets: "
            "the deal wrote it if your list had costs. Its headings are submission and cost.",
            code="no_costs",
            option=Option("budget"),
            file=COSTS,
        )


def _as_dealt(cell: object) -> str:
    """Without the apostrophe that kept a spreadsheet from running it."""
    text = label(cell)
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text
