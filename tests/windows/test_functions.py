"""The installed add-in's VBA, xlwings' DLL, COM and Windows Python, against this Python."""

import datetime
import json
from decimal import Decimal
from fnmatch import fnmatchcase

import pytest

from tests.builders import TABLE_1
from tests.excel.addin.vba_host import Excel, error_value
from tests.promises.frozen import RELEASE
from tests.udfs.test_functions import RUBRIC
from tests.windows.wine import DRIVE, PYTHON, Windows
from xlcal import udfs
from xlcal.excel.addin.binding import Binding
from xlcal.excel.addin.build import addin_bytes
from xlcal.excel.templates import example
from xlcal.udfs.boundary import LONGEST_TEXT

WORKSHOP = example.workshop()
OF_ONE_RANGE = [name for name in udfs.__all__ if name != "REVIEW_LIST"]
ERRORS = {
    2000: "#NULL!",
    2007: "#DIV/0!",
    2015: "#VALUE!",
    2023: "#REF!",
    2029: "#NAME?",
    2036: "#NUM!",
    2042: "#N/A",
    2043: "#GETTING_DATA",
    2045: "#SPILL!",
    2050: "#CALC!",
    2099: "#ERROR!",  # one that Excel has yet to invent
}


@pytest.fixture(scope="module")
def dll(installation):
    """Started by the add-in, in a workbook's folder whose modules must not be imported."""
    folder = DRIVE / "Downloads"
    folder.mkdir(exist_ok=True)
    for name in ("xlcal", "xlwings", "numpy"):
        (folder / f"{name}.py").write_text("raise SystemExit")
    with Windows(folder) as process:
        assert Excel(installation, process).call("RATE_SCORES(0.4)") == 0.4
        yield process


@pytest.fixture
def excel(installation, dll):
    return Excel(installation, dll)


@pytest.fixture
def call(dll):
    """For values that the model of Excel cannot hold."""
    return lambda function, *arguments: dll.call("xlcal.udfs", function, arguments)


def reviews_for(name):
    return WORKSHOP if name.startswith("REVIEW") else TABLE_1


def com_range(rows):
    return tuple(map(tuple, rows))


def natively(name, *arguments):
    rows = getattr(udfs, name)(*arguments)
    assert len(rows) * len(rows[0]) > 1, rows
    return [pytest.approx(row, abs=1e-6) for row in rows]


@pytest.mark.parametrize("name", OF_ONE_RANGE)
def test_each_function_with_blanks_and_no_other_argument(excel, name):
    reviews = reviews_for(name)
    assert any(None in row for row in reviews)
    assert excel.call(f"{name}({excel.fill(reviews)})") == natively(name, reviews)


@pytest.mark.parametrize(
    ("name", "in_vba", "arguments"),
    [
        ("CALIBRATE_SCORES", '0, 2, , "stable"', (0, 2, None, "stable")),
        ("COMBINED_SCORES", "2, 0, True", (2, 0, True)),
        ("RATE_SCORES", ', 0, 2, Range("Z99"), 0.4, "", 3', (None, 0, 2, None, 0.4, None, 3)),
        ("RATE_WEIGHTS", "0.7, , , , , , , True", (0.7, *[None] * 6, True)),
        ("REVIEW_RANKING", '"25%", 1, 10, , "rate", 0.7', ("25%", 1, 10, None, "rate", 0.7)),
        ("REVIEWER_REPORT", "10, 1, False", (10, 1, False)),
        ("REVIEW_CHECK", '0, 20, Range("Z99")', (0, 20)),
    ],
)
def test_arguments_given_left_out_and_empty(excel, name, in_vba, arguments):
    reviews = reviews_for(name)
    answer = excel.call(f"{name}({excel.fill(reviews)}, {in_vba})")
    assert answer == natively(name, reviews, *arguments)
    assert answer != natively(name, reviews)


@pytest.mark.parametrize("name", OF_ONE_RANGE)
def test_no_error_value_passes_for_not_reviewed(call, name):
    reviews = [list(row) for row in reviews_for(name)]
    for number, shown in ERRORS.items():
        reviews[1][2] = error_value(number)
        answer = call(name, com_range(reviews))
        assert answer.startswith(f"#XLCAL Row 2, column 3 of the range holds {shown}, which is not")


def test_a_formulas_error_comes_through_the_vba(excel):
    scores = excel.fill([[0.5, "=1/0"], [0.25, 1]])
    assert "Row 1, column 2 of the range holds #DIV/0!" in excel.call(f"RATE_SCORES({scores})")


@pytest.mark.parametrize("number", [2042, 2045])
def test_no_error_value_passes_for_a_default(call, number):
    for skipped in range(8):
        answer = call("RATE_SCORES", com_range(TABLE_1), *[None] * skipped, error_value(number))
        assert answer.startswith("#XLCAL") and ERRORS[number] in answer


def test_one_cell_one_row_and_one_column(call):
    assert call("RATE_SCORES", ((0.25, None, 0, 1),)) == [[0.25, "", 0, 1]]
    assert call("RATE_SCORES", ((0.25,), (0.75,))) == 0.5
    assert call("RATE_WEIGHTS", ((0.25,), (0.75,))) == [[1], [1]]


def test_a_long_empty_tail_changes_nothing(call):
    padded = [*([*row, None, ""] for row in TABLE_1), *[[None] * 11] * 2000]
    assert call("RATE_WEIGHTS", com_range(padded)) == natively("RATE_WEIGHTS", TABLE_1)


def test_currency_is_a_number_but_dates_and_booleans_are_not(call):
    assert call("RATE_SCORES", ((Decimal("0.25"), 1),)) == [[0.25, 1]]
    assert "holds TRUE" in call("RATE_SCORES", ((True, 1),))
    assert "holds a date" in call("RATE_SCORES", ((datetime.date(2026, 3, 5), 1),))


def test_names_come_back_as_they_were_typed(call):
    names = [17, "Łukasz 陈", "x" * LONGEST_TEXT]
    reviews = [["Reviewer", "Paper", "Score"], *(["A", n, 5 - k] for k, n in enumerate(names))]
    headings, *rows = call("REVIEW_RANKING", com_range(reviews))
    assert [row[headings.index("Submission")] for row in rows] == list(map(str, names))


def test_a_list_from_a_grid(excel):
    excel.fill([["Team", "Ann", "Bob"], ["Atlas", 5, None], [17, 2, 3]])
    assert excel.call('REVIEW_LIST(Range("B2:C99"), Range("B1:C1"), Range("A2:A99"))') == [
        ["Reviewer", "Submission", "Score"],
        *(["Ann", "Atlas", 5], ["Ann", 17, 2], ["Bob", 17, 3]),
    ]


def test_a_rubric(call):
    assert call("REVIEW_RANKING", com_range(RUBRIC)) == natively("REVIEW_RANKING", RUBRIC)


def test_an_add_in_of_the_first_release_still_gets_answers(dll):
    """It has this command in it, and passes every argument that its functions had."""
    assert dll.activate(f'"{PYTHON}" -E -P -m xlcal.excel.server $(CLSID)') is None
    then = json.loads((RELEASE / "surface.json").read_text("utf-8"))["signatures"]
    for name in filter(str.isupper, then):
        reviews, omitted = reviews_for(name), [None] * (len(then[name]) - 1)
        answer = dll.call("xlcal.udfs", name, [com_range(reviews), *omitted])
        assert answer == natively(name, reviews)


@pytest.mark.parametrize(
    ("interpreter", "folder", "reason"),
    [
        (PYTHON, "C:\\moved", "could not load xlwings64-*.dll (Windows error 126)"),
        ("C:\\moved\\python.exe", PYTHON.parent, "Python (Could not create*File not found.)"),
        ("hostname.exe", PYTHON.parent, "could not start Python (Python process exited*)"),
    ],
)
def test_a_cell_shows_the_dlls_own_reason(interpreter, folder, reason):
    with Windows() as process:
        excel = Excel(addin_bytes(Binding(str(interpreter), str(folder))), process)
        first, second = (excel.call("RATE_SCORES(1)") for _ in range(2))
    assert fnmatchcase(first, f"#XLCAL Excel *{reason}. Press Check set-up *doctor."), first
    assert second == first


def test_ending_python_ends_no_excel(windows):
    watch = "import xlwings._xlwindows as w; w.Apps.cleanup = lambda: print('ends Excel')"
    assert windows.python("-c", watch).text == "ends Excel"
    assert windows.python("-c", f"{watch}; import xlcal.udfs").text == ""
