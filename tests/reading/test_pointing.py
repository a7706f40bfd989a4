"""A layout that the chair states: by options, by defined names, or by passing one back."""

import json
import re

import pytest
from openpyxl.workbook.defined_name import DefinedName

import xlcal
from tests.files import SAMPLES, read, run, triples, warnings_of, write_csv, write_xlsx
from tests.reading.advice import means, question, read_either
from xlcal.reading.from_file import read_files

GRID = [
    ["Film", "Ann", "Bob", "Total"],
    ["Heat", 4, 5, 9],
    ["Up", 2, 1, 3],
    ["Jaws", 3, 4, 7],
]
REVIEWS = {(who, row[0], row[n]) for n, who in ((1, "Ann"), (2, "Bob")) for row in GRID[1:]}
POINTED = {"scores_at": "B2:C", "reviewers_at": "B1:C1", "submissions_at": "A2:A"}
LIST = [
    ["Judge", "Team", "Round", "Score"],
    *(["Ann", "Atlas", 1, 2], ["Bob", "Atlas", 1, 3], ["Ann", "Brook", 1, 5]),
    *(["Ann", "Atlas", 2, 5], ["Bob", "Atlas", 2, 4], ["Ann", "Brook", 2, 1]),
]


@pytest.mark.parametrize(
    "stated",
    [
        POINTED,
        {"reviewers_at": "B1:C1"},
        {"submissions_at": "A2:A4"},
        {"scores_at": "$b$2:$c$4", "submissions_at": "a:a"},
        {"scores_at": "B2:B4,C2:C4", "reviewers_at": "B1,C1"},
        {"scores_at": "B:C", "reviewers_at": "B1:C1"},
    ],
)
def test_detection_fills_in_only_the_rest(stated):
    assert triples(read_either(GRID, **stated)) == REVIEWS


def test_what_is_stated_is_never_second_guessed():
    reading = read_either(GRID, scores_at="B2:D", reviewers_at="B1:D1", scale="1:10")
    assert reading.reviews.reviewers == ("Ann", "Bob", "Total")
    turned = read_either(
        [["Paper", *GRID[0][1:]], *GRID[1:]], scores_at="B2:C", reviewers_at="A2:A"
    )
    assert turned.reviews.submissions == ("Ann", "Bob")


@pytest.mark.parametrize(
    ("where", "right"),
    [
        ("Round=2", {"Atlas": 4.5, "Brook": 1}),
        ("c!=2.0", {"Atlas": 2.5, "Brook": 5}),
        (["round = 1", "Judge!=BOB"], {"Atlas": 2, "Brook": 5}),
    ],
)
def test_only_rows_that_pass_are_read_and_the_others_are_counted(where, right):
    reading = read_either(LIST, where=where)
    assert means(reading) == right
    assert reading.receipt.reviews_used + sum(reading.receipt.skipped.values()) == 6


def test_a_condition_that_keeps_no_row_out_may_be_mistyped():
    assert "keeps no row out" in warnings_of(read_either(LIST, where=["Round=1", "Judge!=Bop"]))


def test_the_keywords_for_a_label():
    by_row = read_either(LIST, scores_at="D2:D", reviewers_at="A2:A", submissions_at="row")
    assert len(by_row.reviews.submissions) == 6
    by_nobody = read_either(LIST, scores_at="D2:D", reviewers_at="none", submissions_at="B2:B")
    assert (len(by_nobody.reviews.reviewers), means(by_nobody)) == (6, {"Atlas": 3.5, "Brook": 3})


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"scores_at": "the left"}, "Cannot read 'the left' as cells"),
        ({**POINTED, "reviewers_at": "A1:C3"}, "several rows and columns"),
        ({**POINTED, "reviewers_at": "E1:F1"}, "names no reviewer"),
        ({**POINTED, "scores_at": "H2:K"}, "no scores"),
        ({**POINTED, "scores_at": "A2:C"}, "names no reviewer|not a score"),
        ({**POINTED, "where": "Year=1995"}, "No one column is headed 'Year'"),
        ({**POINTED, "where": "Film=Alien"}, "No row passes"),
    ],
)
def test_pointing_amiss_is_refused(options, complaint):
    with pytest.raises(xlcal.InputError, match=complaint):
        read_either(GRID, **options)


def named(tmp_path, **names):
    def define(sheet):
        for name, cells in names.items():
            sheet.parent.defined_names.add(DefinedName(f"xlcal_{name}", attr_text=cells))

    sheets = {"Old": [GRID[0], ["Heat", 1, 1, 2], ["Up", 5, 5, 10]], "My marks": GRID}
    return write_xlsx(tmp_path / "a.xlsx", edit=define, **sheets)


@pytest.mark.parametrize("scores", ["$B$2:$C$4", "$B:$C", "$B$2:$B$4,'My marks'!$C$2:$C$4"])
def test_defined_names_state_a_layout(scores, tmp_path):
    path = named(
        tmp_path,
        scores_at=f"'My marks'!{scores}",
        reviewers_at="'My marks'!$B$1:$C$1",
        submissions_at="'My marks'!$A$2:$A$4",
    )
    assert triples(read(path)) == REVIEWS
    assert means(read(path, scores_at="B2:B")) == {"Heat": 4, "Up": 2, "Jaws": 3}


def test_a_name_whose_cells_were_deleted_is_refused(tmp_path):
    assert question(named(tmp_path, scores_at="'My marks'!#REF!")).code == "broken_name"


def test_areas_apply_to_every_sheet_that_is_not_ignored(tmp_path):
    sheets = {
        who: [["Film", "Mark"], *([row[0], row[n]] for row in GRID[1:])]
        for n, who in ((1, "Ann"), (2, "Bob"), (3, "Both"))
    }
    path = write_xlsx(tmp_path / "a.xlsx", **sheets)
    stated = {"scores_at": "B2:B", "reviewers_at": "sheet", "submissions_at": "A2:A"}
    assert triples(read(path, **stated, ignore="Both")) == REVIEWS
    assert read(path, **stated, sheet="Bob").reviews.reviewers == ("Bob",)


NO_REVIEWS = (
    "own-figures|pcinfo|pcassignments|pcconflicts|authors|proposals|averages-only|inside-text"
)
FILES = [
    path
    for folder in ("exports", "layouts", "organisers", "cases")
    for path in sorted((SAMPLES / folder).rglob("*.*"))
    if not re.search(NO_REVIEWS, path.name)
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_layout_that_is_passed_back_reads_its_table_again(path):
    first, settings = read_files([path], {"yes": True})
    cleaning = ("scale", "repeats", "not_reviewed", "read_as", "out_of", "encoding", "keep")
    kept = {name: value for name in cleaning if (value := getattr(settings, name))}
    kept["scale"] = settings.scale and str(settings.scale)
    layouts = json.loads(json.dumps(first.receipt.layouts))
    again = [triples(read(path, **kept | layout)) for layout in layouts]
    assert set().union(*again) == triples(first)


def test_the_json_has_the_layout_in_the_keywords_of_rank_file(tmp_path):
    path = write_csv(tmp_path / "a.csv", GRID)
    assert run("process", path, "--yes", "-o", tmp_path / "a.json").exit_code == 0
    (layout,) = json.loads((tmp_path / "a.json").read_text("utf-8"))["input"]["layouts"]
    assert layout == {"sheet": None, **POINTED}
    assert [each.id for each in xlcal.rank_file(path, **layout).submissions] == [
        "Heat",
        "Jaws",
        "Up",
    ]


def test_figures_outside_the_areas_are_named_and_a_name_that_is_too_short_is_a_warning(tmp_path):
    by_name = read(named(tmp_path, scores_at="'My marks'!$B$2:$C$3"), reviewers_at="B1:C1")
    by_option = read_either(GRID, **POINTED | {"scores_at": "B2:C3"})
    for reading in (by_name, by_option):
        assert any("figures in row 4" in str(line) for line in reading.receipt.left_out)
    assert ("just below" in warnings_of(by_name), warnings_of(by_option)) == (True, "")


def test_a_block_of_names_beside_a_block_of_scores():
    rows = [
        ["Film", "First", "Second", "1", "2"],
        ["Heat", "Ann", "Bob", 4, 5],
        ["Up", "Bob", "Ann", 1, 2],
    ]
    reading = read_either(rows, scores_at="D2:E", reviewers_at="B2:C", submissions_at="A2:A")
    assert triples(reading) == {review for review in REVIEWS if review[1] != "Jaws"}
    assert (reading.panel.criteria, reading.receipt.left_out) == ((), ())
    assert means(read_either(rows, scores_at="D2:D", reviewers_at="B2:B")) == {"Heat": 4, "Up": 1}
