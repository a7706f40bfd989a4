"""One reviewer's score sheet, as a workbook: plain cells, narrow, and a page when printed."""

import io
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import xlsxwriter

from xlcal.messages import listed
from xlcal.reading.stored.score_sheets.handout import (
    COMMENT,
    CONFLICT,
    REVIEWER,
    ROLES,
    SUBMISSION,
    Handout,
)
from xlcal.report.styles import GREY, HEADING, LINE_HEIGHT, RULE, Styles, lines_needed, put
from xlcal.scale import Scale, parse_scale

# Rows, from 0. The gap keeps a spreadsheet from sorting the rows above along with the table.
_NAME_ROW, _INSTRUCTION_ROW, _HANDOUT_ROW, _WORDS_ROW, _GAP_ROW, _HEADING_ROW = range(6)
_FIRST_ROW = _HEADING_ROW + 1

_NARROWEST, _WIDEST = 7, 22  # a column, in characters
_COMMENT_WIDTH = 36
_PHONE_WIDTH, _WIDEST_PORTRAIT = 56, 110
_ROWS_ON_A_SCREEN, _LINES_ON_A_PAGE = 20, 70
_PADDING = 8  # makes a row tall enough for a finger or a pen
_INPUT_FILL = "#FFFBE6"
_LONGEST_LIST = 255  # Excel's limit for a drop-down that is not in cells
_A4 = 9


def sheet_bytes(handout: Handout) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        _ScoreSheetWriter(workbook, handout).write()
    return content.getvalue()


def scale_in_words(scale: Scale) -> str:
    if scale.words:
        return f"{listed([word for word, _ in scale.words], 20, 'or')} (worst to best)"
    return f"{scale.worst:g} (worst) to {scale.best:g} (best)"


def rubric_in_words(weights: Mapping[str, float]) -> str:
    total = sum(weights.values())
    return ", ".join(f"{name} {weight / total:.0%}" for name, weight in weights.items())


def _instructions(handout: Handout) -> str:
    text = (
        f"Score each {handout.noun} in the yellow cells: "
        f"{scale_in_words(parse_scale(handout.scale))}. If you have a conflict of interest, choose "
        f"yes under {handout.heading(CONFLICT)} instead. A {handout.heading(COMMENT)} is optional: "
        "the authors will read it, without your name. Then save this file and send it back."
    )
    return f"{text} Weights: {rubric_in_words(handout.weights)}." if handout.weights else text


class _ScoreSheetWriter:
    def __init__(self, workbook: Any, handout: Handout) -> None:
        self.sheet, self.style = workbook.add_worksheet("Scores"), Styles(workbook)
        self.handout, self.scale = handout, parse_scale(handout.scale)
        self.last_row = _HEADING_ROW + len(handout.submissions)
        # Each column's cells by its heading. Those to be filled in hold nothing.
        keys = dict.fromkeys(key for facts in handout.submissions.values() for key in facts)
        places = [key for key in keys if key not in ROLES]
        self.columns: dict[str, list[str]] = {
            SUBMISSION: list(handout.submissions),
            **{
                heading: cells for key in places for heading, cells in self._facts(key, key).items()
            },
            **self._facts("title", "Title"),
            **{heading: [] for heading in [*handout.score_headings, handout.heading(CONFLICT)]},
            handout.heading(COMMENT): [],
            **self._facts("track", "Track"),
        }
        self.widths = [self._width(heading, cells) for heading, cells in self.columns.items()]

    def _facts(self, key: str, heading: str) -> dict[str, list[str]]:
        cells = [facts.get(key, "") for facts in self.handout.submissions.values()]
        return {self.handout.heading(heading): cells} if any(cells) else {}

    def _width(self, heading: str, cells: list[str]) -> int:
        if heading == self.handout.heading(COMMENT):
            return _COMMENT_WIDTH
        is_score = heading in self.handout.score_headings
        words = [word for word, _ in self.scale.words if is_score]
        longest = max(map(len, [*heading.split(), *cells, *words]))
        return min(max(longest + 2, _NARROWEST), _WIDEST)

    def write(self) -> None:
        self._write_top()
        lines = self._write_table()
        self._validate()
        self._set_view(lines)

    def _write_top(self) -> None:
        """Write the name and the instructions, over no more columns than a phone shows."""
        sheet, style = self.sheet, self.style
        last = max(1, bisect_right(list(accumulate(self.widths)), _PHONE_WIDTH) - 1)
        put(sheet, _NAME_ROW, 0, REVIEWER, style(font_color=GREY, valign="vcenter"))
        name_style = style(bold=True, font_size=13, shrink=True, num_format="@", valign="vcenter")
        if last > 1:
            sheet.merge_range(_NAME_ROW, 1, _NAME_ROW, last, "", name_style)
        put(sheet, _NAME_ROW, 1, self.handout.reviewer, name_style)
        sheet.set_row(_NAME_ROW, LINE_HEIGHT + _PADDING)

        text, wrapped = _instructions(self.handout), style(text_wrap=True, valign="top")
        sheet.merge_range(_INSTRUCTION_ROW, 0, _INSTRUCTION_ROW, last, text, wrapped)
        sheet.set_row(
            _INSTRUCTION_ROW, LINE_HEIGHT * lines_needed(text, sum(self.widths[: last + 1]))
        )

        for column, cell in enumerate(self.handout.cells()):
            put(sheet, _HANDOUT_ROW, column, cell)
        for row in (_HANDOUT_ROW, _WORDS_ROW):
            sheet.set_row(row, options={"hidden": True})
        sheet.set_row(_GAP_ROW, _PADDING)

    def _write_table(self) -> int:
        """Write the table, and count the lines of text that it takes."""
        boxed = {"border": 1, "border_color": RULE, "valign": "vcenter"}
        given = self.style(**boxed, text_wrap=True, num_format="@")
        to_fill = self.style(**boxed, bg_color=_INPUT_FILL, align="center")
        lines = [1] * (1 + len(self.handout.submissions))
        for column, (heading, cells) in enumerate(self.columns.items()):
            self.sheet.set_column(column, column, self.widths[column])
            style = to_fill if heading in self.handout.score_headings else given
            heading_style = self.style(**HEADING, align="left" if style is given else "center")
            put(self.sheet, _HEADING_ROW, column, heading, heading_style)
            for row in range(_FIRST_ROW, self.last_row + 1):
                text = cells[row - _FIRST_ROW] if cells else ""
                put(self.sheet, row, column, text or None, style)
            for n, text in enumerate([heading, *cells]):
                lines[n] = max(lines[n], lines_needed(text, self.widths[column] - 1))
        self.sheet.set_row(_HEADING_ROW, LINE_HEIGHT * lines[0])
        for row, count in enumerate(lines[1:], _FIRST_ROW):
            self.sheet.set_row(row, LINE_HEIGHT * count + _PADDING)
        return sum(lines)

    def _validate(self) -> None:
        conflict = list(self.columns).index(self.handout.heading(CONFLICT))
        first_score = conflict - len(self.handout.score_headings)
        for left, right, rule in (
            (first_score, conflict - 1, self._score_rule(self.scale)),
            (conflict, conflict, {"validate": "list", "source": ["yes", "no"]}),
        ):
            self.sheet.data_validation(_FIRST_ROW, left, self.last_row, right, rule)

    def _score_rule(self, scale: Scale) -> dict[str, object]:
        if not scale.words:
            return {
                "validate": "decimal",
                "criteria": "between",
                "minimum": scale.lowest,
                "maximum": scale.highest,
                "error_message": f"Type a number from {scale.lowest:g} to {scale.highest:g}.",
            }
        words = [word for word, _ in scale.words]
        if len(str(scale)) <= _LONGEST_LIST and '"' not in str(scale):
            return {"validate": "list", "source": words}
        for column, word in enumerate(words):
            put(self.sheet, _WORDS_ROW, column, word)
        cells = xlsxwriter.utility.xl_range_abs(_WORDS_ROW, 0, _WORDS_ROW, len(words) - 1)
        return {"validate": "list", "source": f"={cells}"}

    def _set_view(self, lines: int) -> None:
        sheet = self.sheet
        first_score = list(self.columns).index(self.handout.score_headings[0])
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": f"A1:Z{self.last_row + 1}"})
        is_long, is_wide = self.last_row > _ROWS_ON_A_SCREEN, sum(self.widths) > _PHONE_WIDTH
        if is_long or is_wide:
            sheet.freeze_panes(_FIRST_ROW if is_long else 0, 1 if is_wide else 0)
        sheet.set_selection(_FIRST_ROW, first_score, _FIRST_ROW, first_score)
        sheet.set_paper(_A4)
        if sum(self.widths) > _WIDEST_PORTRAIT:
            sheet.set_landscape()
        sheet.print_area(0, 0, self.last_row, len(self.columns) - 1)
        sheet.repeat_rows(_HEADING_ROW)
        sheet.fit_to_pages(1, 1 if lines <= _LINES_ON_A_PAGE else 0)
