"""A template's Settings sheet, which its formulas and `xlcal process` both read."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from xlcal.excel.templates.page import CENTRED, ENTRY, HEADING, NOTE, TEXT, Area, Book, Page
from xlcal.excel.templates.plan import Plan
from xlcal.reading.stored.template import FORMAT
from xlcal.settings import Settings

ANY_NUMBER = {"validate": "decimal", "criteria": "between", "minimum": -1e9, "maximum": 1e9}
LABEL_COLUMN, VALUE_COLUMN, MEANING_COLUMN = range(3)


class _Setting(NamedTuple):
    name: str  # the defined name of its cells
    label: str
    values: Sequence[Any]
    meaning: str
    rule: dict[str, Any] | None = None


def settings_page(book: Book, plan: Plan) -> None:
    note = "Both rankings follow these, and so do the Rank button and 'xlcal process'."
    page = Page(book, "Settings", "Settings", [note])
    page.set_widths(0, [24, 18, 84])
    for column, heading in enumerate(("Setting", "Value", "Meaning")):
        alignment = CENTRED if column == VALUE_COLUMN else {"indent": 1}
        page.put(page.top, column, heading, HEADING | alignment)
    row = page.top + 1
    for setting in (*_scale_settings(plan), *_other_settings(plan)):
        _write(page, row, setting)
        row += len(setting.values)


def _write(page: Page, top: int, setting: _Setting) -> None:
    page.put(top, LABEL_COLUMN, setting.label, {"bold": True, "indent": 1})
    page.put(top, MEANING_COLUMN, setting.meaning, NOTE | {"indent": 1})
    for row, value in enumerate(setting.values, top):
        page.sheet.set_row(row, 22)
        page.put(
            row, VALUE_COLUMN, value, ENTRY | CENTRED | (TEXT if isinstance(value, str) else {})
        )
    area = Area(top, VALUE_COLUMN, top + len(setting.values) - 1, VALUE_COLUMN)
    page.name(setting.name, area)
    if setting.rule:
        complaint = {"error_title": setting.label, "error_message": setting.meaning}
        page.sheet.data_validation(*area, setting.rule | complaint)


def _scale_settings(plan: Plan) -> Iterator[_Setting]:
    if plan.scale.words:
        yield _Setting(
            "xlcal_words",
            "Scale, worst to best",
            [word for word, _ in plan.scale.words],
            "Type over them to use your own words. For more, insert a row between two others.",
        )
    else:
        worst = "The worst score that a reviewer may give."
        best = "The best score that a reviewer may give. It may be lower than the worst."
        yield _Setting("xlcal_worst", "Worst score", [plan.scale.worst], worst, ANY_NUMBER)
        yield _Setting("xlcal_best", "Best score", [plan.scale.best], best, ANY_NUMBER)


def _other_settings(plan: Plan) -> Iterator[_Setting]:
    yield _Setting(
        "xlcal_accept",
        "Number to accept",
        [plan.accept],
        "A number (8) or a share (40%). Leave it blank for a ranking with no cut.",
    )
    if plan.is_large:
        yield _Setting(
            "xlcal_quick",
            "Quick ranking",
            ["no"],
            "yes or no. At this size it takes several seconds after each edit, so type first.",
            {"validate": "list", "source": ["yes", "no"]},
        )
    yield _Setting(
        "xlcal_beta",
        "β (beta)",
        [Settings.beta],
        "For RATE only: how much small disagreements count against a reviewer, from 0 to 1.",
        ANY_NUMBER | {"minimum": 0, "maximum": 1},
    )
    yield _Setting(
        "xlcal_format",
        "Format version",
        [FORMAT],
        "Tells xlcal how to read this file. Leave it as it is.",
        {"validate": "decimal", "criteria": "==", "value": FORMAT},
    )
