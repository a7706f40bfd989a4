"""The worksheet functions. Each takes a list of rows and returns a list of rows.

A docstring here is the function's help in Excel, which cuts it at 255 characters.
"""

from typing import Any

import xlwings as xw

from xlcal.reading.stored.review_list import list_headings, listed_scores
from xlcal.report.tables import check_table, ranking_table, reviewer_table
from xlcal.udfs.arguments import Rows, rows_of, settings_of
from xlcal.udfs.boundary import (
    along_reviewers,
    along_submissions,
    as_cells,
    as_score,
    cell_function,
)
from xlcal.udfs.sharing import fits_of, result_of

__all__ = [
    "CALIBRATE_SCORES",
    "COMBINED_SCORES",
    "RATE_SCORES",
    "RATE_WEIGHTS",
    "REVIEWER_REPORT",
    "REVIEW_CHECK",
    "REVIEW_LIST",
    "REVIEW_RANKING",
]


@xw.func(category="xlcal")
@cell_function
def CALIBRATE_SCORES(
    scores: Rows,
    worst: Any = None,
    best: Any = None,
    reviewers_in_columns: Any = None,
    mode: Any = None,
) -> Rows:
    """Each submission's score, corrected for harsh and lenient reviewers by quadratic programming:
    from 0 to 1, or from worst to best. Blank or negative means not reviewed, so a signed scale
    needs worst and best. REVIEW_CHECK tells the rest.
    """
    settings = settings_of(worst, best, reviewers_in_columns, mode=mode)
    unit = fits_of(scores, settings).qp(settings.qp_mode).score
    return along_submissions(settings.scale.from_unit(unit) if settings.scale else unit, settings)


@xw.func(category="xlcal")
@cell_function
def RATE_WEIGHTS(
    scores: Rows,
    beta: Any = None,
    worst: Any = None,
    best: Any = None,
    reviewers_in_columns: Any = None,
    theta: Any = None,
    sigma: Any = None,
    rounds: Any = None,
    stretch: Any = None,
) -> Rows:
    """Each reviewer's RATE weight: 1 for the one who agrees best with the panel. Blank or negative
    means not reviewed, so a signed scale needs worst and best. REVIEW_CHECK tells the rest.
    """
    rate = {"beta": beta, "theta": theta, "sigma": sigma, "rounds": rounds, "stretch": stretch}
    settings = settings_of(worst, best, reviewers_in_columns, **rate)
    return along_reviewers(fits_of(scores, settings).rate(settings).weight, settings)


@xw.func(category="xlcal")
@cell_function
def RATE_SCORES(
    scores: Rows,
    beta: Any = None,
    worst: Any = None,
    best: Any = None,
    reviewers_in_columns: Any = None,
    theta: Any = None,
    sigma: Any = None,
    rounds: Any = None,
    stretch: Any = None,
) -> Rows:
    """Each submission's mean score, with reviewers weighted by RATE. Blank or negative means not
    reviewed, so a signed scale needs worst and best. REVIEW_CHECK tells the rest.
    """
    rate = {"beta": beta, "theta": theta, "sigma": sigma, "rounds": rounds, "stretch": stretch}
    settings = settings_of(worst, best, reviewers_in_columns, **rate)
    fits = fits_of(scores, settings)
    return along_submissions(fits.reviews.scale.from_unit(fits.rate(settings).score), settings)


@xw.func(category="xlcal")
@cell_function
def COMBINED_SCORES(
    scores: Rows, worst: Any = None, best: Any = None, reviewers_in_columns: Any = None
) -> Rows:
    """Each submission's score, allowing for each reviewer's leniency, spread and reliability. Blank
    or negative means not reviewed, so a signed scale needs worst and best. REVIEW_CHECK tells the
    rest.
    """
    settings = settings_of(worst, best, reviewers_in_columns)
    fits = fits_of(scores, settings)
    return along_submissions(fits.reviews.scale.from_unit(fits.combined().score.value), settings)


@xw.func(category="xlcal")
@cell_function
def REVIEW_RANKING(
    reviews: Rows,
    accept: Any = None,
    worst: Any = None,
    best: Any = None,
    reviewers_in_columns: Any = None,
    method: Any = None,
    beta: Any = None,
) -> Rows:
    """A table of the submissions from best to worst, with every method side by side. Given accept,
    it adds each one's decision, chance and reason.
    """
    settings = settings_of(
        worst, best, reviewers_in_columns, accept=accept, method=method, beta=beta
    )
    return as_cells(ranking_table(result_of(reviews, settings)).cells())


@xw.func(category="xlcal")
@cell_function
def REVIEWER_REPORT(
    reviews: Rows,
    worst: Any = None,
    best: Any = None,
    reviewers_in_columns: Any = None,
    beta: Any = None,
) -> Rows:
    """A table of the reviewers: how lenient each is, how widely they spread their scores, and how
    well they agree with the others.
    """
    settings = settings_of(worst, best, reviewers_in_columns, beta=beta)
    return as_cells(reviewer_table(result_of(reviews, settings)).cells())


@xw.func(category="xlcal")
@cell_function
def REVIEW_CHECK(
    reviews: Rows,
    worst: Any = None,
    best: Any = None,
    reviewers_in_columns: Any = None,
    beta: Any = None,
) -> Rows:
    """A table of what was read, on which scale, whether calibration helps here, and every warning.
    Read it before you trust a ranking.
    """
    settings = settings_of(worst, best, reviewers_in_columns, beta=beta)
    return as_cells(check_table(result_of(reviews, settings)).cells())


@xw.func(category="xlcal")
@cell_function
def REVIEW_LIST(scores: Rows, reviewers: Any, submissions: Any, criteria: Any = None) -> Rows:
    """Scores in any layout as a list, one score a row, for REVIEW_RANKING and the other tables.
    Select the scores alone, and then the cells that name their reviewers and submissions.
    """
    labels = {"reviewers": rows_of(reviewers), "submissions": rows_of(submissions)}
    if rows_of(criteria) != [[None]]:
        labels["criteria"] = rows_of(criteria)
    rows: Rows = [list_headings(labels)]
    rows += [[*row[:-1], as_score(row[-1])] for _, row in listed_scores(rows_of(scores), labels)]
    return as_cells(rows)
