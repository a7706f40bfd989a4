"""What xlwings Lite offers in Excel: the wheel's entry point, and the end of a pasted main.py.

The functions are spelt out, because Lite takes each one's name and arguments from its definition.
They have no type hints, which xlwings would take for converters.
"""

import inspect

import xlwings as xw

from xlcal import udfs
from xlcal.excel.lite.blanks import guarding_blanks
from xlcal.excel.lite.connect import connect
from xlcal.udfs.arguments import argument_help


@xw.script
async def connect_xlcal(book: xw.BookAsync):
    """Enter xlcal's formulas again, so that Excel ties them to these functions."""
    print(await connect(book))


def _described(function):
    function.__doc__ = " ".join(getattr(udfs, function.__name__).__doc__.split())
    for name in inspect.signature(function).parameters:
        help_text = argument_help(function.__name__, name)
        function = xw.arg(name, ndim=2, err_to_str=True, doc=help_text)(function)
    return function


@xw.func
@_described
def CALIBRATE_SCORES(scores, worst=None, best=None, reviewers_in_columns=None, mode=None):
    return guarding_blanks(udfs.CALIBRATE_SCORES, **locals())


@xw.func
@_described
def RATE_WEIGHTS(
    scores,
    beta=None,
    worst=None,
    best=None,
    reviewers_in_columns=None,
    theta=None,
    sigma=None,
    rounds=None,
    stretch=None,
):
    return guarding_blanks(udfs.RATE_WEIGHTS, **locals())


@xw.func
@_described
def RATE_SCORES(
    scores,
    beta=None,
    worst=None,
    best=None,
    reviewers_in_columns=None,
    theta=None,
    sigma=None,
    rounds=None,
    stretch=None,
):
    return guarding_blanks(udfs.RATE_SCORES, **locals())


@xw.func
@_described
def COMBINED_SCORES(scores, worst=None, best=None, reviewers_in_columns=None):
    return guarding_blanks(udfs.COMBINED_SCORES, **locals())


@xw.func
@_described
def REVIEW_RANKING(
    reviews, accept=None, worst=None, best=None, reviewers_in_columns=None, method=None, beta=None
):
    return guarding_blanks(udfs.REVIEW_RANKING, **locals())


@xw.func
@_described
def REVIEWER_REPORT(reviews, worst=None, best=None, reviewers_in_columns=None, beta=None):
    return guarding_blanks(udfs.REVIEWER_REPORT, **locals())


@xw.func
@_described
def REVIEW_CHECK(reviews, worst=None, best=None, reviewers_in_columns=None, beta=None):
    return guarding_blanks(udfs.REVIEW_CHECK, **locals())


@xw.func
@_described
def REVIEW_LIST(scores, reviewers, submissions, criteria=None):
    return guarding_blanks(udfs.REVIEW_LIST, **locals())
