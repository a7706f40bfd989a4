"""The buttons for before the reviews: New template and Deal reviews."""

import secrets
from functools import partial
from itertools import count
from pathlib import Path

import xlsxwriter

from xlcal.assignment.first_round import first_round
from xlcal.assignment.folder import write_round
from xlcal.assignment.read_event import DEFAULT_SCALE, event_from_lists
from xlcal.excel.ribbon.asking import ask_scale
from xlcal.excel.ribbon.copies import Copies, temporary_copies
from xlcal.excel.ribbon.excel import Excel, whole_number
from xlcal.excel.ribbon.marks import marks
from xlcal.excel.ribbon.places import ask_for_name, folder_of
from xlcal.excel.templates.build import GRID_REVIEWERS, GRID_SUBMISSIONS
from xlcal.excel.templates.hand_out import MOST, Request, hand_out
from xlcal.messages import Message, counted
from xlcal.notices import InputError
from xlcal.reading.layout import sheets_named_in
from xlcal.report.styles import put
from xlcal.settings import Options, parse_criteria, settings_from
from xlcal.sheets.cells import Area, Sheet, parse_reference
from xlcal.sheets.files import load
from xlcal.sheets.values import label

_TEMPLATES = {
    "grid": "A grid, with reviewers down the side and submissions along the top",
    "list": "A list, with one review a row, and a rubric if you like",
    "example": "An example with made-up scores, to try Rank on",
    "self-test": "A self-test, which shows whether the formulas give the right numbers here",
}
_NONE = "none"
_MOST_REVIEWS = 1000  # of one submission
_SEEDS = 1_000_000

Place = tuple[str, Area]  # with its sheet's name


def new_template(excel: Excel) -> str:
    name = list(_TEMPLATES)[excel.choose("Which workbook?", list(_TEMPLATES.values()), "1")]
    request = Request()
    if name == "grid":
        reviewers = _ask_how_many(excel, "reviewers", GRID_REVIEWERS)
        submissions = _ask_how_many(excel, "submissions", GRID_SUBMISSIONS)
        request = Request(reviewers, submissions, _ask_scale(excel))
    elif name == "list":
        request = Request(criteria=_ask_criteria(excel), scale=_ask_scale(excel))
    path = ask_for_name(excel, "Save the new workbook as", Path(f"{name}.xlsx"))
    excel.status(f"Writing {path.name}")
    hand_out(name, path, request)
    excel.open(path)
    return ""


def deal_reviews(excel: Excel) -> str:
    book, places = excel.active_book(), _two_lists(excel)
    with temporary_copies(excel) as copies:
        sheets = {sheet.name: sheet for sheet in load(copies.of(book))[0].sheets}
        who, what = (_cut_out(sheets[name], area, book.name, copies) for name, area in places)
        event = event_from_lists(who, what, settings_from())
        question = Message(
            "{judges:reviewer}: {judge_names}.\n\n{entries:submission}: {entry_names}.\n\nIf these "
            "are the wrong way round, cancel and select the reviewers first.\n\nHow many reviews "
            "should each submission have?",
            judges=len(event.reviewers),
            judge_names=[each.name for each in event.reviewers],
            entries=len(event.submissions),
            entry_names=[each.name for each in event.submissions],
        )
        usual = str(min(3, len(event.reviewers)))
        each = excel.ask(question, partial(whole_number, most=_MOST_REVIEWS), usual)
        settings = settings_from(Options(criteria=_ask_criteria(excel), scale=_ask_scale(excel)))
        event = event_from_lists(who, what, settings)
    excel.status("Dealing the reviews")
    dealt = first_round(event, each, secrets.randbelow(_SEEDS))
    parent = folder_of(book) or excel.pick_folder("Where should the folder of score sheets go?")
    names = (f"Score sheets ({number})" if number > 1 else "Score sheets" for number in count(1))
    folder = next(parent / name for name in names if not (parent / name).exists())
    excel.status("Writing the score sheets")
    write_round(dealt, folder)
    lines = [
        f"Dealt {counted(len(dealt.pairs), 'review')} to {counted(len(dealt.piles), 'reviewer')}.",
        *(notice.message for notice in (*event.notices, *dealt.notices)),
        f"The score sheets are in {folder}. Send each reviewer theirs. Save those that come back "
        "in that folder, and press Rank a folder.",
    ]
    excel.say("\n\n".join(lines))
    return ""


def _ask_scale(excel: Excel) -> str:
    return ask_scale(excel, "What scores can a reviewer give?", str(DEFAULT_SCALE))


def _ask_criteria(excel: Excel) -> str | None:
    def checked(typed: str) -> str | None:
        return typed if typed.lower() != _NONE and parse_criteria(typed) else None

    how = f"With a rubric, type its criteria and any weights: Idea=2,Demo,Pitch. Or leave {_NONE}."
    return excel.ask(how, checked, _NONE)


def _ask_how_many(excel: Excel, what: str, usual: int) -> int:
    return excel.ask(f"How many {what}?", partial(whole_number, most=MOST[what]), str(usual))


def _two_lists(excel: Excel) -> list[Place]:
    """Give the reviewers' cells and the submissions': selected, side by side, or marked."""
    sheet, addresses = excel.selection()
    areas = list(map(parse_reference, addresses))
    if len(areas) == 1 and areas[0][3] == areas[0][1] + 1:
        top, left, bottom, right = areas[0]
        areas = [(top, column, bottom, column) for column in (left, right)]
    if len(areas) == 2:
        return [(sheet, area) for area in areas]
    marked = [marks(excel).get(option, "") for option in ("reviewers_at", "submissions_at")]
    if all(len(sheets_named_in(text)) == 1 and "#REF!" not in text for text in marked):
        return [(sheets_named_in(text)[0], parse_reference(text.split("!")[-1])) for text in marked]
    raise InputError(
        "Select the list of reviewers, hold Ctrl and select the list of submissions, and then "
        "press Deal reviews. If they are on two sheets, mark one with Reviewers and the other with "
        "Submissions instead.",
        code="no_lists",
    )


def _cut_out(sheet: Sheet, area: Area, name: str, copies: Copies) -> Path:
    """Write those cells alone, each in its own place, so that messages name the right rows."""
    path, cells = copies.new_path(name), sheet.rows_in(area)
    is_one_row = len(cells) == 1  # as the names over a grid are
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        page = book.add_worksheet(sheet.name)
        for row, line in cells.items():
            for column, cell in line.items():
                at = (column, row) if is_one_row else (row, column)
                put(page, at[0] - 1, at[1] - 1, cell if isinstance(cell, str) else label(cell))
    return path
