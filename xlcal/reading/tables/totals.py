"""Finds the lines that follow from others, by their figures and whatever their headings say.

Idea  Demo  Zut      Each line near an end is tried as the sum, the mean and so on of the lines
5     1     6        next to it. One that looks like any other line of scores may fit by chance,
2     5     7        so it takes more figures to show, and even then is only in doubt.
"""

import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import repeat
from statistics import median_low
from typing import NamedTuple

import numpy as np

from xlcal.reading.tables.lines import BEYOND_CHANCE, SAMPLED_CELLS, Line
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.weights import weighted
from xlcal.reviews import Floats

ROUNDING = 0.0501  # of a figure that is shown with one decimal
OFF_SCALE = 1.5  # times the highest score, for a figure that is none
_HINT = (
    rf"(?:{words.TOTAL}|{words.FIGURE}|score|point)s?|final|overall|weighted|of"
    r"|max|min|highest|lowest|ave|ø|n|sd|std|stdev"
)
_SLIPS = 0.15  # the share of hand-added totals that may be wrong
_SPARE_ROWS = 3  # beyond one for each unknown weight, so that a fit is no accident
_FEWEST_TELLING = 4  # figures whose parts differ; in fewer, the winner may be a sum by chance
_LEAST_WEIGHT = 0.01
_NARROW = 40  # lines, among which a subtotal may stand anywhere
_EDGE = 8  # lines at either end of a wider table


class Total(NamedTuple):
    parts: list[Line]
    is_a_score: bool  # a sum or a mean, and not a count, a rank or a spread
    is_certain: bool


class _Usual(NamedTuple):
    """What a line of scores looks like in this table."""

    top: float
    decimals: float


def find_totals(lines: Sequence[Line]) -> dict[Line, Total]:
    lines = [line for line in lines if line.figures]
    if len(lines) < 3:
        return {}
    keys = sorted({key for line in lines for key in line.figures})[:SAMPLED_CELLS]
    figures = {line: np.array(list(map(line.figures.get, keys, repeat(np.nan)))) for line in lines}
    usual = _Usual(median_low(c.top for c in lines), median_low(c.decimals for c in lines))
    is_narrow, totals = len(lines) <= _NARROW, dict[Line, Total]()
    trailing = range(2 if is_narrow else len(lines) - _EDGE, len(lines))
    for index, step in [*((n, -1) for n in trailing), *((n, 1) for n in range(_EDGE)[::-1])]:
        if index >= len(lines) or (line := lines[index]) in totals or _has_weight(line):
            continue
        is_larger = line.top > usual.top * (
            1 if len(line.figures) >= 2 * BEYOND_CHANCE else OFF_SCALE
        )
        stands_out = is_larger or line.decimals > usual.decimals or _is_headed(line)
        if not (stands_out or index + 1 == len(lines)):
            continue
        beyond = lines[:index][::-1] if step < 0 else lines[index + 1 :]
        nearest = [other for other in beyond if other not in totals]
        # Among many runs one may fit by chance, so only a line that stands out may be a subtotal.
        fewest = max(2, len(nearest) - (0 if not stands_out else _NARROW if is_narrow else 3))
        for count in range(len(nearest), fewest - 1, -1):
            if total := _total(line, nearest[:count][::step], figures, usual):
                totals[line] = total
                break
    return totals


def _is_headed(line: Line) -> bool:
    """`Final rank` and `Mean (raw)` are headed as totals. `Total recall` is a title."""
    own = re.findall(r"[^\W\d]+", words.plain(re.sub(r"\(.*\)", "", line.heading)))
    return 2 * sum(bool(re.fullmatch(_HINT, word)) for word in own) > len(own)


def _has_weight(line: Line) -> bool:
    """A criterion has a weight and a total has none, unless that is 100%."""
    return weighted(line.heading).weight not in (None, 100)


def _total(
    line: Line, parts: list[Line], figures: dict[Line, Floats], usual: _Usual
) -> Total | None:
    own, others = figures[line], np.array([figures[part] for part in parts])
    counts = (~np.isnan(others)).sum(axis=0)
    is_there = ~np.isnan(own) & (counts > 0)
    if is_there.sum() < (1 - 2 * _SLIPS) * (counts > 0).sum():
        return None
    own, others = own[is_there], others[:, is_there]
    patterns = {tuple(each[~np.isnan(each)]) for each in others.T}
    telling = sum(len(set(pattern)) > 1 for pattern in patterns)
    highest = max(usual.top, *(part.top for part in parts))
    is_finer = line.decimals > max(usual.decimals, *(part.decimals for part in parts))
    is_unlike = telling >= _FEWEST_TELLING and (is_finer or line.top > OFF_SCALE * highest)
    is_unlike |= telling >= 2 * BEYOND_CHANCE and line.top > highest
    # Max and Min are also people, so their figures have to fit more often.
    is_headed = _is_headed(line) and (
        telling > 1 or not words.matches("max|min|n|sd", line.heading)
    )
    is_certain = is_unlike or is_headed
    is_off_scale = all(line.top > OFF_SCALE * other.top for other in figures if other is not line)
    is_last_and_larger = line is next(reversed(figures)) and line.top > highest
    is_odd = (
        is_finer
        or is_off_scale
        or telling >= (_FEWEST_TELLING if is_last_and_larger else BEYOND_CHANCE)
    )
    is_suspect = is_odd and parts[-1].number < line.number
    if not telling or len(own) < 2 or not (is_certain or is_suspect):
        return None
    slack = min(ROUNDING if line.decimals < 2 else ROUNDING / 5, ROUNDING * highest)
    with warnings.catch_warnings(action="ignore"):  # the spread of a single figure
        for summary, weights, is_a_score in _summaries(line, parts, own, others, is_certain):
            if np.mean(~(abs(summary - own) <= slack)) <= _SLIPS:
                used = [part for part, w in zip(parts, weights, strict=True) if w > _LEAST_WEIGHT]
                return Total(used, is_a_score, is_certain) if len(used) > 1 else None
    return None


def _summaries(
    line: Line, parts: list[Line], own: Floats, others: Floats, tries_all: bool
) -> Iterator[tuple[Floats, Floats, bool]]:
    """Give each way to sum the others up, its weights, and whether the result is a score."""
    equal, counts = np.ones(len(parts)), (~np.isnan(others)).sum(axis=0)
    total, mean = np.nansum(others, axis=0), np.nanmean(others, axis=0)
    yield from ((total, equal, True), (mean, equal, True))
    if counts.min() < len(parts):
        yield counts.astype(float), equal, False
    if not tries_all:
        return
    highest, lowest = np.nanmax(others, axis=0), np.nanmin(others, axis=0)
    trimmed, filled = total - highest - lowest, np.nan_to_num(others)
    stated = np.array([weighted(part.heading).weight or 1 for part in parts])
    for summary in (np.nanmedian(others, axis=0), stated @ filled, stated @ filled / stated.sum()):
        yield summary, equal, True
    if counts.min() > 2:
        yield from ((trimmed, equal, True), (trimmed / (counts - 2), equal, True))
    if len(np.unique(others.T, axis=0)) >= len(parts) + _SPARE_ROWS:
        fitted = np.linalg.lstsq(filled.T, own, rcond=None)[0].astype(float)
        if fitted.min() > -_LEAST_WEIGHT:
            yield fitted @ filled, fitted, True
    for summary in (total, mean) if line.top > OFF_SCALE * highest.max() and len(own) > 4 else ():
        share = summary * own.sum() / (summary.sum() or 1)  # a percentage, perhaps rounded
        yield np.where(abs(share - own) < 1, own, share), equal, True
    spreads = (np.nanstd(others, axis=0, ddof=ddof) for ddof in (0, 1))
    ranks = (1.0 + (summary[:, None] < summary).sum(axis=1) for summary in (total, mean))
    for summary in (highest, lowest, highest - lowest, counts.astype(float), *spreads, *ranks):
        yield summary, equal, False
