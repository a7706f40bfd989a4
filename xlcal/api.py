"""The Python interface: reviews in, a frozen `Result` out."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

from xlcal.pipeline import analyse
from xlcal.reading.from_file import read_files
from xlcal.reading.from_range import read_rows, read_tuples
from xlcal.report.workbook.entries import entries_of
from xlcal.results import Result
from xlcal.settings import Options, settings_from
from xlcal.working_file.saving import Output, save_output

FilePath = str | os.PathLike[str]


def rank_file(path: FilePath | Iterable[FilePath], **options: Unpack[Options]) -> Result:
    """Rank the reviews in a workbook, a CSV file or a conference system's export.

    Parameters
    ----------
    path
        A file, a folder of files, or several of either. They are never changed.
    **options
        The options of `xlcal process`, with `_` for `-`. None stands for the default.

        The cut: `accept` (20, "25%" or "Long=10,Short=3"), `prizes` or `budget`; and `discuss`,
        `accept_above` and `reject_below`, which set how much is left to the meeting. The least
        mean that may be accepted: `minimum` (4 or "4,Ethics=3").

        The scores: `scale` ("1:5", (5, 1) or "D,C,B,A", from worst to best), `criteria`
        ("Idea=2,Demo" or a mapping from heading to weight), `not_reviewed` and `repeats`.

        The panel: `drop_reviewers`, `drop_submissions`, `conflicts` (a file), `anonymous` and
        `copy_for`.

        Where things are: `scores_at`, `reviewers_at`, `submissions_at`, `criteria_at` and `where`.
        Answers to questions: `keep`, `read_as` and `out_of`, or `yes` for the first of each.
        Shorthand for where things are: `sheet`, `range`, `each_sheet`, `reviewers_in`, `ignore`,
        `reviewer_column`, `submission_column`, `score_column`, `criterion_column`,
        `confidence_column`, `comments_column`, `title_column`, `track_column` and `cost_column`.
        A text file's
        `encoding`.

        The methods: `method`, `piles`, `qp_mode`, and RATE's `beta`, `theta`, `sigma`, `rounds`
        and `stretch`.

    Returns
    -------
    Result
        Its `submissions` are best first, and its `notices` say what weakens the ranking.

    Raises
    ------
    InputError
        If the files or the options cannot be used. It gives the place, the cause and the fix.
        If two readings are plausible, its `answers` has the options for each, likeliest first.
    """
    paths = [path] if isinstance(path, str | os.PathLike) else path
    return analyse(*read_files([Path(each) for each in paths], options))


def rank_grid(rows: Iterable[Iterable[object]], **options: Unpack[Options]) -> Result:
    """Rank a grid of scores, read as a sheet of the same cells would be.

    Parameters
    ----------
    rows
        A row for each reviewer and a column for each submission, with or without headings.
        None and NaN mean not reviewed, and 0 is a score.
    **options
        As for `rank_file`. With `reviewers_in="columns"`, the grid is the other way round.

    Returns a `Result` and raises `InputError`, as `rank_file` does.
    """
    return analyse(*read_rows(rows, settings_from(options)))


def rank_reviews(reviews: Iterable[Sequence[object]], **options: Unpack[Options]) -> Result:
    """Rank reviews that are given one by one. No name is taken for a heading or a total.

    Parameters
    ----------
    reviews
        Each is (reviewer, submission, score), or has the reviewer's confidence after that.
    **options
        As for `rank_file`, apart from those that say where things are.

    Returns a `Result` and raises `InputError`, as `rank_file` does.
    """
    settings = settings_from(options)
    return analyse(read_tuples(reviews, settings), settings)


def save(result: Result, path: FilePath) -> Path | None:
    """Write a result, whole or not at all.

    Parameters
    ----------
    result
        From `rank_file`, `rank_grid` or `rank_reviews`.
    path
        Its ending, .xlsx, .csv or .json, gives the format.

    Returns
    -------
    Path or None
        The backup of the file that was replaced, which the logger "xlcal" also names. xlcal's
        own untouched output needs none, unless it holds a chair's decisions or notes.

    Raises
    ------
    InputError
        If `path` cannot be written, or is one of the files that were ranked.
    """
    backup = save_output(Output(result, entries_of(result)), Path(path))
    if backup:
        logging.getLogger("xlcal").warning("The earlier %s is kept as %s.", path, backup)
    return backup
