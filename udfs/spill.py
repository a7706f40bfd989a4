"""One value for each submission or reviewer, laid out in line with the grid."""

from xlcal.reviews import Floats
from xlcal.settings import Settings
from xlcal.udfs.arguments import Rows
from xlcal.udfs.boundary import as_cells


def along_submissions(values: Floats, settings: Settings) -> Rows:
    return _line(values, downwards=settings.reviewers_in == "columns")


def along_reviewers(values: Floats, settings: Settings) -> Rows:
    return _line(values, downwards=settings.reviewers_in != "columns")


def _line(values: Floats, downwards: bool) -> Rows:
    return as_cells(values.reshape((-1, 1) if downwards else (1, -1)).tolist())
