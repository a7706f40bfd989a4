"""How sure a reviewer said they were, as a number that is higher for surer."""

import re
from dataclasses import replace

import numpy as np

from xlcal.messages import Message
from xlcal.reading.findings import Finding
from xlcal.reading.raw import ScoreCells, holds, mapped
from xlcal.reading.vocabulary.scores import confidence_value
from xlcal.reviews import Floats
from xlcal.sheets.cells import Cell
from xlcal.sheets.values import rating

_SURE, _UNSURE = r"\b(?:very|high|expert|certain)", r"\b(?:not|no|none|low|unsure|guess)\b"


def confidence_values(reviews: ScoreCells) -> tuple[Floats | None, list[Finding]]:
    """The values are None if no review states one."""
    findings: list[Finding] = []
    is_bad = holds(lambda cell: confidence_value(cell) is None, reviews.confidence)
    if is_bad.any():
        stated = replace(reviews, score=reviews.confidence, column=reviews.confidence_column)
        advice = Message("Type a number, or low, medium, high or expert, or clear the cell.")
        findings.append(stated.bad(is_bad, "not_a_confidence", Message("not a confidence"), advice))
    values = mapped(confidence_value, reviews.confidence).astype(float)
    if np.isnan(values).all():
        return None, findings
    if _runs_backwards(set(reviews.confidence)):
        return np.nanmax(values) + np.nanmin(values) - values, findings
    return values, findings


def _runs_backwards(cells: set[Cell]) -> bool:
    """Whether the surer captions have the smaller numbers, as in `1: certain, 4: a guess`."""
    sure, unsure = [], []
    for found in filter(None, map(rating, cells)):
        if found.number is not None and re.search(_UNSURE, found.word):
            unsure.append(found.number)
        elif found.number is not None and re.search(_SURE, found.word):
            sure.append(found.number)
    return bool(sure and unsure) and max(sure) < min(unsure)
