"""Formulas for both of the ways to enter xlcal's own again: the add-in's, and Lite's script."""

import html
import re
import zipfile
from functools import cache
from importlib import resources

from tests.promises.frozen import RELEASE

PATH = "'C:\\Users\\O''Neil (HR)\\AppData\\Roaming\\Microsoft\\Excel\\XLSTART\\xlcal.xlam'!"
# Each as Excel shows it, and as it must be entered.
OWN = {
    **{
        formula: formula
        for formula in (
            "=RATE_SCORES(A1:B2)",
            '=IFERROR(REVIEW_RANKING(\'Day 1 (am)\'!A1:B2,"Long|[x](y)=2"),"")',
            '=IF(A1="_xludf.",-ROUND(COMBINED_SCORES(A1:B2),1),"say ""xlcal.xlam!""")',
        )
    },
    f"={PATH}RATE_SCORES('My scores'!A1)+{PATH}RATE_SCORES(A2)": (
        "=RATE_SCORES('My scores'!A1)+RATE_SCORES(A2)"
    ),
    "=xlcal.xlam!RATE_WEIGHTS(A1:B2)": "=RATE_WEIGHTS(A1:B2)",
    "=_xludf.REVIEW_CHECK(A1:B2)": "=REVIEW_CHECK(A1:B2)",
}
OTHERS = [
    "=SUM(A1:B2)",
    "=MY_RATE_SCORES(A1:B2)",
    "=OTHER.RATE_SCORES(A1:B2)",
    "=other.xlam!RATE_SCORES(A1:B2)",
    "='C:\\Add-ins\\not-xlcal.xlam'!RATE_SCORES(A1:B2)",
    '="Try RATE_SCORES(A1:B2)"',
    "=SUM(RATE_SCORES)",
]
TEMPLATES = [
    *(path for path in resources.files("xlcal.templates").iterdir() if path.name.endswith(".xlsx")),
    *sorted(RELEASE.glob("format-1-*.xlsx")),
    *sorted(RELEASE.parent.glob("*/format-2-*.xlsx")),  # among them a rubric, and a turned grid
]


@cache
def live_formulas(template):
    """Of every sheet, hidden ones too."""
    with zipfile.ZipFile(template) as archive:
        sheets = b"".join(archive.read(part) for part in archive.namelist() if "/sheet" in part)
    formulas = set(re.findall(r"<f\b[^>]*>([^<]+)</f>", sheets.decode()))
    calls = re.compile(r"(?i)(_SCORES|_WEIGHTS|REVIEW\w+)\(")
    return sorted(f"={html.unescape(formula)}" for formula in formulas if calls.search(formula))
