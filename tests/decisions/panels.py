"""Panels for the tests of decisions, and a way to add what only a chair or a file could say."""

from dataclasses import replace
from functools import cache

from hypothesis import strategies as st

from benchmarks.panels import simulate
from tests.files import panel_rows
from xlcal.decisions.finals import FinalDecision
from xlcal.pipeline import Fits, analyse
from xlcal.reading.from_range import read_tuples
from xlcal.settings import METHODS, Settings, settings_from

RANKINGS = [method for method in METHODS if method != "auto"]
PANELS = st.dictionaries(
    st.tuples(st.sampled_from("ABCDE"), st.integers(1, 9).map("P{}".format)),
    st.integers(1, 5),
    min_size=1,
).map(lambda panel: [(*pair, score) for pair, score in panel.items()])
BIASED = panel_rows(simulate("biased", 40, 10, seed=1).reviews)
FAIR = panel_rows(simulate("fair", 40, 10, seed=1, each=4).reviews)
del FAIR[::7], FAIR[::7]  # so that some have fewer reviews, which the model allows for


def agreed(**scores):
    """Four reviewers who all but agree, so that each mean is the given score."""
    errors = (-0.2, -0.1, 0.1, 0.2)
    return [
        (who, name, score + errors[(n + turn) % 4])
        for turn, (name, score) in enumerate(scores.items())
        for n, who in enumerate("WXYZ")
    ]


LADDER = agreed(A=9, B=7.5, C=6, D=4.5, E=3, F=1.5)


@cache
def _fitted(rows, scale):
    reading = read_tuples(rows, Settings(scale))
    return reading, Fits(reading.reviews)


def ranked(rows, finals=None, known=None, meanings=None, **options):
    """`known` holds fields of the panel. A final decision is a word, or a word and a note."""
    settings = settings_from(options)
    reading, fits = _fitted(tuple(rows), settings.scale)
    reading = replace(reading, panel=replace(reading.panel, **known or {}))
    typed = {
        name: FinalDecision(final) if isinstance(final, str) else FinalDecision(*final)
        for name, final in (finals or {}).items()
    }
    return analyse(reading, settings, fits, typed, meanings)


def by_id(result):
    return {submission.id: submission for submission in result.submissions}


def each(result, field):
    return {submission.id: getattr(submission, field) for submission in result.submissions}


def having(result, decision):
    return {s.id for s in result.submissions if s.decision == decision}


def notice(result, code):
    """Its message, or "" if there is none."""
    return next((each.message for each in result.notices if each.code == code), "")
