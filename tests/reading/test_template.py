from pathlib import Path

import openpyxl
import pytest

from tests.excel.templates.filling import named, set_settings
from xlcal import rank_file
from xlcal.notices import InputError
from xlcal.reading.stored.template import read_template
from xlcal.scale import RATE_WORDS, Scale
from xlcal.sheets.files import load

# Filled templates as chairs have stored them. Never rebuild these: add files for a new format.
STORED = Path(__file__).parents[1] / "promises" / "d9d1cd6"
GRID_MEANS = {"Bees": 4, "Rain": 2, "Heat": 4, "007": 3.5}
LIST_MEANS = {"Bees": 0.85, "Rain": 0.4, "Heat": 0.15}


def means(result):
    return {submission.id: submission.mean for submission in result.submissions}


@pytest.fixture
def grid():
    return openpyxl.load_workbook(STORED / "format-1-grid.xlsx")


@pytest.fixture
def listing():
    return openpyxl.load_workbook(STORED / "format-1-list.xlsx")


@pytest.fixture
def process(tmp_path):
    def process(book, **options):
        book.save(tmp_path / "filled.xlsx")
        return rank_file(tmp_path / "filled.xlsx", **options)

    return process


@pytest.mark.parametrize("name", ["grid", "grid-resaved"])
def test_a_stored_grid(name):
    result = rank_file(STORED / f"format-1-{name}.xlsx")
    assert means(result) == GRID_MEANS
    assert {reviewer.id for reviewer in result.reviewers} == {"Ana", "Bo", "Cy"}
    assert (result.settings.scale, result.settings.beta) == (Scale(1, 5), 0.4)
    assert [cut.slots for cut in result.cuts] == [2]


@pytest.mark.parametrize("name", ["list", "list-resaved"])
def test_a_stored_list(name):
    result = rank_file(STORED / f"format-1-{name}.xlsx")
    assert means(result) == pytest.approx(LIST_MEANS)
    assert result.settings.scale == RATE_WORDS
    assert [cut.slots for cut in result.cuts] == [1]
    assert result.reading.reviews.confidence[0] == 5


@pytest.mark.parametrize(
    ("name", "reviews", "reviewers"), [("example", 80, 10), ("self-test", 27, 5)]
)
def test_saved_results_are_not_read_as_reviews(name, reviews, reviewers):
    result = rank_file(STORED / f"format-1-{name}.xlsx")
    assert (result.reading.receipt.reviews_used, len(result.reviewers)) == (reviews, reviewers)


def test_options_win_over_settings(grid, process):
    result = process(grid, accept=3, beta=0.1, scale="5:1")
    assert (result.cuts[0].slots, result.settings.beta) == (3, 0.1)
    assert result.submissions[0].id == "Rain"


def test_empty_settings_take_their_defaults(grid, process):
    set_settings(grid, worst=None, best=None, beta=None, accept=None)
    settings = process(grid).settings
    assert (settings.scale, settings.beta, settings.accept) == (None, 0.2, ())


def test_a_named_line_with_no_score_is_kept(grid, process):
    named(grid, "xlcal_grid")[0][3].value = "Late paper"
    assert means(process(grid)) == GRID_MEANS | {"Late paper": None}


def test_the_chairs_own_words(listing, process):
    for (cell,), word in zip(
        named(listing, "xlcal_words"), ["no", "", "maybe", "yes", None], strict=True
    ):
        cell.value = word
    for (cell,) in named(listing, "xlcal_scores"):
        cell.value = cell.value and ("yes" if "Accept" in cell.value else "no")
    assert means(process(listing)) == {"Bees": 3, "Rain": 1, "Heat": 1}


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("beta", 7, "Check Settings!B8. beta is 7"),
        ("beta", "low", "Check Settings!B8. beta is low"),
        ("beta", "=1/5", "Settings!B8 holds a formula with no saved value"),
        ("accept", "lots", "Check Settings!B7. Cannot read 'lots'"),
        ("accept", "#REF!", "Settings!B7 holds #REF!"),
        ("best", 1, "Check Settings!B5 and Settings!B6. The scale 1:1"),
        ("best", None, "Check Settings!B5 and Settings!B6. The scale needs both"),
        ("format", 3, "Settings!B9 says that this template has format 3.*Upgrade xlcal"),
        ("format", None, "Settings!B9 should hold the template's format version"),
    ],
)
def test_a_bad_setting_is_reported_by_its_address(grid, process, setting, value, message):
    set_settings(grid, **{setting: value})
    with pytest.raises(InputError, match=message):
        process(grid)


def test_a_line_in_the_margin_is_read_if_it_has_a_name(grid, process):
    sheet = grid["Scores"]
    sheet["B19"] = 1
    with pytest.raises(InputError, match="Scores!A19 names no reviewer"):
        process(grid)
    sheet["A19"], sheet["V7"] = "Di", 2
    with pytest.raises(InputError, match="Scores!V6 names no submission"):
        process(grid)
    sheet["V6"] = "Late"
    assert means(process(grid)) == GRID_MEANS | {"Bees": 3, "Late": 2}


@pytest.mark.parametrize("address", ["B5", "B25", "B40", "Y7", "W20"])
@pytest.mark.parametrize("score", [4, "4"])
def test_a_score_outside_the_grid_is_refused(grid, process, address, score):
    grid["Scores"][address] = score
    with pytest.raises(InputError, match=f"Scores!{address} holds '?4'?, outside the table"):
        process(grid)


@pytest.mark.parametrize("label", ["A20", "W6"])
def test_a_line_typed_over_the_formulas_is_refused(grid, process, label):
    grid["Scores"][label] = "Di"
    with pytest.raises(InputError, match=f"Scores!{label} should say 'Reviews'"):
        process(grid)


def test_notes_around_the_grid_are_ignored(grid, process):
    grid["Scores"]["Z7"], grid["Scores"]["A30"] = "Ana is away in May", "1. Chase Bo"
    assert means(process(grid)) == GRID_MEANS


def test_a_list_goes_on_past_its_last_formatted_row(listing, process):
    for column, value in zip("ABCF", ["Late", "Ana", "Neutral", 1], strict=True):
        listing["Reviews"][f"{column}520"] = value
    assert means(process(listing))["Late"] == 0.5
    listing["Reviews"]["E8"] = "Weak Accept"
    with pytest.raises(InputError, match="Reviews!E8 holds 'Weak Accept', outside the table"):
        process(listing)


def test_a_deleted_sheet_is_explained(grid, process):
    del grid["Settings"]
    with pytest.raises(InputError, match="xlcal template, but the cells named xlcal_format"):
        process(grid)


def test_a_sheet_called_settings_does_not_make_a_template(grid, tmp_path):
    grid.defined_names.clear()
    grid.save(tmp_path / "other.xlsx")
    assert read_template(load(tmp_path / "other.xlsx")[0]) is None


def format_2(name):
    return openpyxl.load_workbook(STORED.parent / "88287be" / f"format-2-{name}.xlsx")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("grid", GRID_MEANS),
        ("turned-resaved", GRID_MEANS),
        ("list", LIST_MEANS),
        ("criteria", {"Bees": 3.5, "Rain": 2.625, "Heat": 2}),
    ],
)
def test_a_stored_template_of_format_2(name, expected):
    result = rank_file(STORED.parent / "88287be" / f"format-2-{name}.xlsx")
    assert means(result) == pytest.approx(expected)
    assert {reviewer.id for reviewer in result.reviewers} == {"Ana", "Bo", "Cy"}
    assert result.reading.receipt.assumed == ()


def test_stored_titles():
    result = rank_file(STORED.parent / "88287be" / "format-2-turned-resaved.xlsx")
    assert result.reading.panel.titles == {
        "Bees": "Counting bees",
        "Rain": "A rain gauge",
        "Heat": "Urban heat",
        "007": "1984",
    }


def test_format_2_takes_each_line_for_what_it_is_whatever_its_name(process):
    book = format_2("grid")
    sheet = book["Scores"]
    sheet["A6"], sheet["B6"], sheet["A7"], sheet["D6"] = "Film", "Total", "Mean", "Late"
    assert means(process(book)) == {"Total": 4, "Rain": 2, "Heat": 4, "007": 3.5, "Late": None}
    sheet["A8"] = None
    with pytest.raises(InputError, match="Scores!A8 names no reviewer"):
        process(book)

    book = format_2("list")
    for cell, heading in zip(book["Reviews"][6], ["Judge", "Team", "Total", None], strict=False):
        cell.value = heading
    assert means(process(book)) == pytest.approx(LIST_MEANS)


def test_the_weights_still_count_where_an_option_overrules_the_map(process):
    result = process(format_2("criteria"), ignore="Demo")
    assert means(result) == pytest.approx({"Bees": 3.5, "Rain": 7 / 3, "Heat": 5 / 3})


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"D6": None}, "Reviews!D6 should hold the weight of 'Demo'"),
        ({"D6": -1}, "Reviews!D6 should hold the weight of 'Demo'"),
        ({"C6": 0, "D6": 0, "E6": 0}, "none is above 0"),
        ({"D7": "idea"}, "Reviews!D7 should hold a criterion's name"),
        ({"D7": None}, "Reviews!D7 should hold a criterion's name"),
    ],
)
def test_a_bad_rubric_is_refused_by_its_address(process, cells, message):
    book = format_2("criteria")
    for address, value in cells.items():
        book["Reviews"][address] = value
    with pytest.raises(InputError, match=message):
        process(book)
