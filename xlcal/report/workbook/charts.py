"""Three native Excel charts: the ranking, calibrated against raw, and reviewers' leniency."""

import math
from collections.abc import Sequence, Sized
from itertools import cycle
from typing import Any, TypeVar

from xlsxwriter.utility import xl_range_abs

from xlcal.report.styles import CUT_COLOUR, DECISION_COLOURS, GREY, INK, RULE, Styles
from xlcal.report.tables import SCORE_HEADINGS, Value
from xlcal.report.workbook.page import Page
from xlcal.results import Result, Submission

T = TypeVar("T")

# Larger panels are sampled evenly: more bars would hide the dots, and more dots slow Excel down.
_MOST_BARS, _MOST_DOTS = 100, 2_000
_FEW, _MOST_NAMED = 12, 30
_FIRST_DATA_COLUMN = 20
_WIDTH, _HEIGHT, _GAP = 1100, 440, 10
_DECISION_NAMES = {"accept": "Accept", "discuss": "Discuss", "reject": "Reject", None: "Ranked"}
_PRIZE_NAMES = _DECISION_NAMES | {"accept": "Prize", "discuss": "Too close", "reject": "No prize"}
_ROW_PIXELS, _COLUMN_PIXELS = 20, 64
_LONGEST_NAME = 18
_LINE_COLOURS = (CUT_COLOUR, INK, "#7B3FA0", "#00838F")
_FONT = {"color": GREY, "size": 10, "bold": False}


class _Canvas:
    """The Charts sheet. The charts keep their own data there, hidden, so sorting leaves them be."""

    def __init__(self, styles: Styles, result: Result) -> None:
        self.workbook = styles.workbook
        self.page = Page(styles, "Charts")
        self.sheet = self.page.sheet
        self.next_column = _FIRST_DATA_COLUMN
        self.names = _PRIZE_NAMES if result.settings.prizes else _DECISION_NAMES

    def data(self, heading: str, values: Sequence[Value]) -> list[object]:
        column, self.next_column = self.next_column, self.next_column + 1
        for row, value in enumerate([heading, *values]):
            self.page.put(row, column, value, font_color=GREY)
        return ["Charts", 1, column, len(values), column]

    def error_bars(self, rows: Sequence[tuple[float, float, float]], colour: str) -> Any:
        """From each (low, value, high)."""
        minus = [value - low for low, value, _ in rows]
        plus = [high - value for _, value, high in rows]
        bars = {"type": "custom", "end_style": 0, "line": {"color": colour, "width": 0.75}}
        for side, lengths in (("minus", minus), ("plus", plus)):
            _, top, column, bottom, _ = self.data(f"Interval, {side}", lengths)
            reference = f"=Charts!{xl_range_abs(top, column, bottom, column)}"
            bars |= {f"{side}_values": reference, f"{side}_data": lengths}
        return bars

    def place(self, chart: Any, title: str, x: int, y: int, width: int) -> None:
        chart.set_title({"name": title, "name_font": {"color": INK, "size": 13}})
        chart.show_hidden_data()
        chart.set_size({"width": width, "height": _HEIGHT})
        chart.set_chartarea({"border": {"color": RULE}})
        offsets = {"x_offset": x + _GAP, "y_offset": y + _GAP, "description": title}
        self.sheet.insert_chart(0, 0, chart, offsets)


def add_charts(styles: Styles, result: Result) -> Page:
    canvas = _Canvas(styles, result)
    ranked = [submission for submission in result.submissions if submission.rank]
    half = (_WIDTH - _GAP) // 2
    title = "The ranking, with the range in which each score could lie"
    canvas.place(_ranking(canvas, result, ranked), title, 0, 0, _WIDTH)
    title = "Calibrated score against plain mean"
    canvas.place(_against_mean(canvas, result, ranked), title, 0, _HEIGHT + _GAP, half)
    if result.reviewers:
        title = "Reviewers, from harsh to lenient"
        canvas.place(_leniency(canvas, result), title, half + _GAP, _HEIGHT + _GAP, half)
    canvas.sheet.set_column(_FIRST_DATA_COLUMN, canvas.next_column, options={"hidden": True})
    canvas.sheet.hide_gridlines(2)
    height, width = 2 * _HEIGHT + 3 * _GAP, _WIDTH + 2 * _GAP
    canvas.sheet.print_area(0, 0, height // _ROW_PIXELS, width // _COLUMN_PIXELS)
    canvas.sheet.fit_to_pages(1, 1)
    return canvas.page


def _ranking(canvas: _Canvas, result: Result, ranked: list[Submission]) -> Any:
    """The intervals are the combined model's, so its scores are drawn, in the chosen order."""
    chart = canvas.workbook.add_chart({"type": "scatter"})
    shown = _thinned(list(enumerate(ranked, 1)), _MOST_BARS)
    for decision, group in _by_decision(shown).items():
        rows: list[Any] = [(s.low, s.combined, s.high) for _, s in group]
        colour = DECISION_COLOURS.get(decision or "", INK)
        places, scores = [place for place, _ in group], [s.combined for _, s in group]
        series = _points(canvas, decision, places, scores, len(shown))
        chart.add_series(series | {"y_error_bars": canvas.error_bars(rows, colour)})
    scale = result.reading.reviews.scale
    score: dict[str, Any] = {submission.id: submission.combined for submission in ranked}
    drawn = [cut for cut in result.cuts if 0 < cut.line < len(cut.members)]
    for cut, colour in zip(drawn, cycle(_LINE_COLOURS)):
        if cut.track is None:
            across, up = [cut.line + 0.5] * 2, [scale.worst, scale.best]
        else:
            last, following = cut.members[cut.line - 1 : cut.line + 1]
            across, up = [0, len(ranked) + 1], [(score[last] + score[following]) / 2] * 2
        name = f"The cut{f' in {cut.track}' if cut.track else ''}: {cut.slots:,}"
        chart.add_series(_line(canvas, name, across, up, colour))
    ends = {"min": 0, "max": len(ranked) + 1, "num_format": "0", "label_position": "low"}
    if len(ranked) < _FEW:  # or the axis would show half places
        ends["major_unit"] = 1
    chart.set_x_axis(_axis("Place in the ranking" + _how_many(shown, ranked), grid=False) | ends)
    chart.set_y_axis(_score_axis(SCORE_HEADINGS["combined"], result))
    chart.set_legend(
        {"position": "bottom", "font": _FONT, "none": not any(s.decision for s in ranked)}
    )
    return chart


def _against_mean(canvas: _Canvas, result: Result, ranked: list[Submission]) -> Any:
    chart = canvas.workbook.add_chart({"type": "scatter"})
    method = "combined" if result.ranked_by == "mean" else result.ranked_by
    shown = _thinned(list(enumerate(ranked)), _MOST_DOTS)
    scale = result.reading.reviews.scale
    for decision, group in _by_decision(shown).items():
        means, scores = ([getattr(s, name) for _, s in group] for name in ("mean", method))
        chart.add_series(_points(canvas, decision, means, scores, len(shown)))
    ends = [scale.worst, scale.best]
    chart.add_series(_line(canvas, "No change", ends, ends, GREY))
    chart.set_x_axis(_score_axis(SCORE_HEADINGS["mean"], result))
    chart.set_y_axis(_score_axis(SCORE_HEADINGS[method], result))
    chart.set_legend({"position": "bottom", "font": _FONT})
    return chart


def _leniency(canvas: _Canvas, result: Result) -> Any:
    active = [reviewer for reviewer in result.reviewers if reviewer.reviews]
    shown = _thinned(list(enumerate(sorted(active, key=lambda r: r.leniency or 0), 1)), _MOST_BARS)
    rows: list[Any] = [(r.leniency_low, r.leniency, r.leniency_high) for _, r in shown]
    named = len(shown) <= _MOST_NAMED
    across = [reviewer.id[:_LONGEST_NAME] if named else place for place, reviewer in shown]
    series = _points(canvas, None, across, [row[1] for row in rows], len(shown))
    chart = canvas.workbook.add_chart({"type": "line" if named else "scatter"})
    bars = canvas.error_bars(rows, INK)
    chart.add_series(series | {"name": "Leniency", "y_error_bars": bars})
    if named:
        axis = {"num_font": _FONT | {"size": 9, "rotation": -60}, "interval_unit": 1}
    else:
        axis = _axis("Reviewers in order" + _how_many(shown, active), grid=False)
        axis |= {"min": 0, "max": len(active) + 1}
    chart.set_x_axis(axis | {"label_position": "low", "line": {"color": GREY}})
    # An automatic axis would fit the dots and cut the bars off.
    reach = max(max(-low, high) for low, _, high in rows) or 1
    step = 10 ** math.floor(math.log10(reach))
    ends = {"min": -step * math.ceil(reach / step), "max": step * math.ceil(reach / step)}
    chart.set_y_axis(_axis("Points kinder than a typical reviewer") | ends)
    chart.set_legend({"none": True})
    return chart


def _thinned(items: list[T], most: int) -> list[T]:
    if len(items) <= most:
        return items
    return [items[n * (len(items) - 1) // (most - 1)] for n in range(most)]


def _how_many(shown: Sized, everyone: Sized) -> str:
    return f" ({len(shown):,} of {len(everyone):,} shown)" if len(shown) < len(everyone) else ""


def _by_decision(
    shown: list[tuple[int, Submission]],
) -> dict[str | None, list[tuple[int, Submission]]]:
    kinds = (*DECISION_COLOURS, None)
    groups = {kind: [pair for pair in shown if pair[1].decision == kind] for kind in kinds}
    return {kind: group for kind, group in groups.items() if group}


def _points(
    canvas: _Canvas, decision: str | None, across: Sequence[Value], up: Sequence[Value], crowd: int
) -> dict[str, object]:
    name = canvas.names[decision]
    colour = DECISION_COLOURS.get(decision or "", INK)
    size = 7 if crowd <= 60 else 5 if crowd <= 300 else 3
    return {
        "name": name,
        "categories": canvas.data("Across", across),
        "values": canvas.data("Up", up),
        "line": {"none": True},
        "marker": {
            "type": "circle",
            "size": size,
            "fill": {"color": colour},
            "border": {"color": colour},
        },
    }


def _line(
    canvas: _Canvas, name: str, across: Sequence[float], up: Sequence[float], colour: str
) -> dict[str, object]:
    return {
        "name": canvas.data("Line", [name])[:3],  # from a cell, where a track's name stays text
        "categories": canvas.data("Across", across),
        "values": canvas.data("Up", up),
        "marker": {"type": "none"},
        "line": {"color": colour, "width": 1.5, "dash_type": "dash"},
    }


def _axis(name: str, grid: bool = True) -> dict[str, object]:
    return {
        "name": name,
        "name_font": _FONT,
        "num_font": _FONT,
        "line": {"color": RULE},
        "major_gridlines": {"visible": grid, "line": {"color": "#EDF0F4"}},
    }


def _score_axis(name: str, result: Result) -> dict[str, object]:
    scale = result.reading.reviews.scale
    ends = {"min": scale.lowest, "max": scale.highest} if scale.span else {}
    return (
        _axis(name + (" (lower is better)" if scale.span < 0 else ""))
        | ends
        | {"label_position": "low"}
    )
