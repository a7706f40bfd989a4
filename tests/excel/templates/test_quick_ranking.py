"""The Quick ranking as LibreOffice calculates it with no add-in, against least squares in numpy."""

import re
from io import BytesIO

import numpy as np
import openpyxl
import pytest
from openpyxl.utils import FORMULAE, get_column_letter

from tests.excel.templates.filling import RUBRIC, RUBRIC_LIST
from xlcal import rank_file
from xlcal.excel.templates import example
from xlcal.excel.templates.build import grid_plan, list_plan, plan_of, shipped, workbook_bytes
from xlcal.excel.templates.quick.scores import MARKS
from xlcal.notices import InputError
from xlcal.scale import RATE_WORDS, parse_scale
from xlcal.sheets.values import is_mark

pytestmark = pytest.mark.usefixtures("few_spare_lines")

RATE = "Strong Reject,Weak Reject,Neutral,Weak Accept,Strong Accept"


class Shown:
    """What the sheet shows. A row is a dict, by heading."""

    def __init__(self, rows):
        self.cut, self.banner = rows[2][0], rows[3][0]
        headings = [*rows[4], ""]
        gap = headings.index("")
        self.ranking, self.reviewers = (
            [dict(zip(headings[part], row[part], strict=False)) for row in rows[5:]]
            for part in (slice(gap), slice(gap + 1, None))
        )
        self.ranking = [row for row in self.ranking if row["Submission"] != ""]
        self.reviewers = [row for row in self.reviewers if row.get("Reviewer", "") != ""]

    def by_name(self, heading):
        return {row["Submission"]: row[heading] for row in self.ranking}

    def column(self, heading):
        return [row[heading] for row in self.ranking]


def shown(calc):
    return Shown(calc.read("Quick ranking")["Quick ranking"])


@pytest.fixture
def start(calc, tmp_path):
    """Opens a template as a user would: Calc keeps the saved values until a cell changes."""

    def start(plan):
        (tmp_path / "blank.xlsx").write_bytes(workbook_bytes(plan))
        calc.open(tmp_path / "blank.xlsx", with_add_in=False, recalculate=False)

    return start


@pytest.fixture
def command(calc, tmp_path):
    def command():
        calc.save(tmp_path / "saved.xlsx")
        return rank_file(tmp_path / "saved.xlsx", method="mean")

    return command


@pytest.fixture
def workshop(calc):
    calc.open(shipped("example"), with_add_in=False, recalculate=False)
    return np.array([row[1:] for row in example.workshop()[1:]], float)


def least_squares(points):
    """Ridge regression on a design matrix, which shares no step with the formulas."""
    reviewer, submission = np.nonzero(~np.isnan(points))
    count, mean = len(points), np.nanmean(points)
    design = np.hstack([np.eye(count)[reviewer], np.eye(points.shape[1])[submission]])
    penalties = np.diag(np.sqrt([2] * count + [0] * points.shape[1]))
    target = np.concatenate([points[reviewer, submission] - mean, np.zeros(len(penalties))])
    effects = np.linalg.lstsq(np.vstack([design, penalties]), target, rcond=None)[0]
    return mean + effects[count:], effects[:count]


def assert_agrees(sheet, points, direction=1):
    """`points` has a row for each reviewer, and NaN where there is no review."""
    adjusted, leniency = least_squares(points)
    counts, given = (~np.isnan(points)).sum(axis=0), (~np.isnan(points)).sum(axis=1)
    order = sorted(np.flatnonzero(counts), key=lambda n: round(-direction * adjusted[n], 9))
    ranked = [row for row in sheet.ranking if row["Reviews"]]
    assert sheet.banner == ""
    assert [[row["Adjusted mean"], row["Plain mean"], row["Reviews"]] for row in ranked] == [
        pytest.approx([adjusted[n], np.nanmean(points[:, n]), counts[n]], abs=1e-9) for n in order
    ]
    assert [list(row.values())[1:3] for row in sheet.reviewers if row["Reviews given"]] == [
        pytest.approx([given[n], direction * leniency[n]], abs=1e-9) for n in np.flatnonzero(given)
    ]
    return order


def random_grid(rng, scale, shape):
    """The points, and the cells that give them. One row and one column stay unused."""
    levels = list(scale.words) or [(x, x) for x in np.linspace(scale.worst, scale.best, 7).tolist()]
    gaps = [None, None, None, "n/a", " COI ", " ", *([-1, -99] if scale.lowest >= 0 else [])]
    points, cells = np.full(shape, np.nan), np.full(shape, None)
    for place in np.ndindex(shape):
        if place[0] == 1 or place[1] == 2:
            continue
        if rng.random() < 0.4:
            cell, points[place] = levels[rng.integers(len(levels))]
            cells[place] = f"{cell.upper()} " if scale.words and rng.random() < 0.3 else cell
        else:
            cells[place] = gaps[rng.integers(len(gaps))]
    return points, cells


@pytest.mark.parametrize(
    ("scale", "shape", "turned"),
    [
        ("1:7", (40, 100), False),
        ("0:1", (9, 5), True),
        ("-3:3", (6, 11), False),
        ("7:1", (6, 11), True),
        (RATE, (6, 11), False),
        ("*,**,?,~*,<5,=A1", (6, 11), True),
    ],
)
def test_random_grids(calc, start, command, scale, shape, turned):
    scale, rng = parse_scale(scale), np.random.default_rng(shape)
    start(grid_plan(*shape, scale, reviewers_in_columns=turned))
    for _ in range(2):
        points, cells = random_grid(rng, scale, shape)
        calc.paste("Scores", "B7", (cells.T if turned else cells).tolist())
        sheet = shown(calc)
        order = assert_agrees(sheet, points, np.sign(scale.span))
        assert sheet.column("Submission") == [f"Submission {n + 1}" for n in order]
    means = {s.id: s.mean for s in command().submissions if s.reviews}
    assert sheet.by_name("Plain mean") == pytest.approx(means)


def test_the_saved_values_are_what_the_formulas_give(calc, tmp_path):
    named = grid_plan(["Ann", "Bo"], ["7", "Submission 2"], titles=["Bees", "Rain"])
    for plan in (plan_of("example"), named):
        (tmp_path / "a.xlsx").write_bytes(workbook_bytes(plan))
        sheet = openpyxl.load_workbook(tmp_path / "a.xlsx", data_only=True)["Quick ranking"]
        saved = [["" if cell is None else cell for cell in row] for row in sheet.values]
        calc.open(tmp_path / "a.xlsx", with_add_in=False)
        assert calc.read()["Quick ranking"] == [pytest.approx(row) for row in saved]
        assert Shown(saved).ranking


def test_a_file_that_was_saved_again_stays_live(calc, workshop, tmp_path):
    calc.save(tmp_path / "again.xlsx")
    calc.open(tmp_path / "again.xlsx", with_add_in=False, recalculate=False)
    calc.type("Scores", "B7", 10)
    workshop[0, 0] = 10
    assert calc.read("Scores")["Scores"][18][:2] == ["Plain mean", 7.5]
    assert_agrees(shown(calc), workshop)


def test_the_settings_are_followed(calc, start, workshop):
    calc.paste("Settings", "B5", [[10], [-1]])
    calc.type("Scores", "B7", -1)
    workshop[0, 0] = -1
    assert_agrees(shown(calc), workshop, direction=-1)
    assert "from worst to best: 10 to -1." in calc.read("Scores")["Scores"][3][0]
    calc.type("Settings", "B6", "")
    assert "Type two different numbers" in shown(calc).banner

    start(grid_plan(1, 3, RATE_WORDS))
    calc.paste("Scores", "B7", [["Neutral", "Weak Accept", "Strong Reject"]])
    assert shown(calc).column("Plain mean") == [0.7, 0.5, 0]
    calc.insert("Settings", "Rows", 7)
    assert shown(calc).column("Plain mean") == [0.7, 0.5, 0]
    calc.type("Settings", "B7", "Doubtful")
    assert shown(calc).column("Plain mean") == [5, 4, 1]
    calc.type("Settings", "B7", "neutral")
    assert "two or more different words" in shown(calc).banner


def test_numbers_typed_over_the_words_count_as_themselves(calc, start, command):
    start(grid_plan(1, 3, parse_scale("C:A")))
    for words, scores, means in (
        (["1", "2", "8"], [2, 8, -1], [8, 2]),
        ([3, 2, 1], [2, 3, 1], [1, 2, 3]),
        (["-1", "0", "+1"], [-1, 1, None], [1, -1]),
        (["-", "0", "+"], ["-", 0, "+"], [3, 2, 1]),
        (["1/3", "2/3", "3/3"], ["1/3", "3/3", None], [3, 1]),
    ):
        calc.paste("Settings", "B5", [[word] for word in words])
        calc.paste("Scores", "B7", [scores])
        assert shown(calc).column("Plain mean") == means
        assert [s.mean for s in command().submissions if s.reviews] == means
    assert "worst to best: 1/3, 2/3, 3/3." in calc.read("Scores")["Scores"][3][0]


def test_ties_and_the_cut(calc, start, command):
    start(grid_plan(2, ["A", "Late", "B", "C", "D", "E"]))
    calc.paste("Scores", "B7", [[2, None, 4, 5, 3, 1], [2, None, 3, 5, 4, 1]])
    sheet = shown(calc)
    assert sheet.by_name("Rank") == {"C": 1, "B": 2, "D": 2, "A": 4, "E": 5, "Late": ""}
    assert sheet.column("Submission") == ["C", "B", "D", "A", "E", "Late"]
    assert sheet.cut.startswith("For a cut") and set(sheet.column("Makes the cut")) == {""}
    for accept, sides in {
        2: "yes tie tie no no",
        0.5: "yes yes yes no no",
        "20 %": "yes no no no no",
        "100%": "yes yes yes yes yes",
        "4": "yes yes yes yes no",
        0: "no no no no no",
        9: "yes yes yes yes yes",
    }.items():
        calc.paste("Settings", "B7", [[accept]])
        sheet = shown(calc)
        assert sheet.column("Makes the cut") == [*sides.split(), ""]
        assert f"best {2 if accept == 2 else sides.count('yes')} of 5." in sheet.cut
        if accept == 0.5:  # half a place
            assert command().cuts[0].slots == 3
        assert ("tie of 2 lies across it, with room for 1" in sheet.cut) == (accept == 2)
    for accept in ("lots", 2.5, -1, "150%"):
        calc.paste("Settings", "B7", [[accept]])
        assert shown(calc).cut.startswith("No cut") and shown(calc).column("Rank")[0] == 1


def test_inserted_and_deleted_lines(calc, command, workshop):
    for row in (17, 10, 7):  # at the end, in the middle and at the start
        calc.insert("Scores", "Rows", row)
        calc.paste("Scores", f"A{row}", [[f"New {row}", 3, 9]])
        workshop = np.insert(workshop, row - 7, [3, 9, *[np.nan] * 18], axis=0)
    for column in (22, 9, 2):
        calc.insert("Scores", "Columns", column)
        calc.paste("Scores", f"{get_column_letter(column)}6", [[f"Late {column}"], [column % 7]])
        workshop = np.insert(workshop, column - 2, [column % 7, *[np.nan] * 12], axis=1)
    assert_agrees(shown(calc), workshop)
    calc.delete("Scores", "Rows", 8)
    calc.delete("Scores", "Columns", 2)
    for sheet in ("Scores", "Settings"):
        calc.insert(sheet, "Rows", 2)
        calc.insert(sheet, "Columns", 1)
        calc.rename(sheet, f"Zoë's {sheet}!")
    assert_agrees(shown(calc), np.delete(workshop, 1, axis=0)[:, 1:])
    means = {submission.id: submission.mean for submission in command().submissions}
    assert shown(calc).by_name("Plain mean") == pytest.approx(means)


def test_a_grid_that_outgrows_the_formulas_says_so(calc, start, monkeypatch):
    monkeypatch.setattr("xlcal.excel.templates.plan.SPARE_LINES", 1)
    start(grid_plan(2, 2))
    calc.paste("Scores", "B7", [[1, 2], [3, 5]])
    calc.insert("Scores", "Rows", 8)
    assert shown(calc).column("Plain mean") == [3.5, 2]
    calc.insert("Scores", "Rows", 8)
    assert "room for 3 reviewers" in shown(calc).banner and not shown(calc).ranking


def test_what_the_formulas_cannot_read_stops_the_ranking(calc, workshop):
    for address, cell, complaint in (
        ("D9", "'4", "Cell D9 holds '4' as text"),
        ("D9", "=1/0", "Cell D9 holds an error"),
        ("U16", 11, "Cell U16 holds 11, which is outside the scale 1 to 10"),
        ("B7", 0, "Cell B7 holds 0, which is outside"),
        ("D9", "good", "Cell D9 holds 'good'. Type a number"),
        ("D9", "?", "Cell D9 holds '?'"),
        ("D9", "7: accept", "Cell D9 holds '7: accept'"),
        ("A8", "", "Cell A8 names no reviewer"),
        ("B17", 5, "Cell A17 names no reviewer"),
        ("C6", "=NA()", "Cell C6 names no submission"),
        ("A9", " amara", "Cell A9 names a reviewer for the second time"),
        ("U6", "Mapping urban heat", "Cell U6 names a submission for the second time"),
        ("A18", "Kim", "'Reviews' has been typed over"),
        *((address, 4, "outside the table") for address in ("C3", "Z7", "W19", "B30")),
    ):
        before = calc.formula("Scores", address)
        calc.type("Scores", address, cell)
        sheet = shown(calc)
        assert complaint in sheet.banner and complaint in calc.read("Scores")["Scores"][4][0]
        assert (sheet.ranking, sheet.reviewers, sheet.cut) == ([], [], "")
        calc.type("Scores", address, before)
    assert_agrees(shown(calc), workshop)
    assert "#ERROR" not in str(calc.read("Workings"))


def test_a_word_that_is_not_on_the_scale(calc, start):
    start(grid_plan(2, 2, parse_scale("D:A")))
    for cell in ("E", "?", "*", 3, "A,B"):
        calc.paste("Scores", "B7", [["A", "B"], ["C", cell]])
        assert f"Cell C8 holds '{cell}'. Type one of D, C, B, A" in shown(calc).banner
    calc.paste("Scores", "C8", [["D"]])
    calc.type("Scores", "B30", "b")
    assert "outside the table" in shown(calc).banner


def test_the_command_takes_each_mark_for_no_review_too():
    assert [mark for mark in MARKS if not is_mark(mark)] == []


def test_a_large_template_waits_to_be_switched_on(calc, start, monkeypatch):
    monkeypatch.setattr("xlcal.excel.templates.plan.MOST_GRID_WORK", 10)
    start(grid_plan(2, 2))
    calc.paste("Scores", "B7", [[1, 2], [3, 5]])
    assert "set 'Quick ranking' to yes" in shown(calc).banner and not shown(calc).ranking
    calc.type("Settings", "B8", "Yes")
    assert_agrees(shown(calc), np.array([[1.0, 2], [3, 5]]))


def test_a_list(calc, start, command):
    rng, names = np.random.default_rng(0), ["7", "Why?", "Why!", "A*", "AB", "A~B", "x" * 300]
    reviews = [
        [name, f"R{reviewer}", RATE_WORDS.words[rng.integers(5)][0]]
        for reviewer in range(5)
        for name in names
        if rng.random() < 0.7
    ]
    start(list_plan(rows=50))
    calc.paste("Reviews", "A8", [*reviews, ["Late", "R1", None], [" ab ", "R9", "n/a"]])
    calc.insert("Reviews", "Rows", 7)
    calc.paste("Reviews", "A7", [["AB\N{NO-BREAK SPACE}", "R8", "neutral"]])
    calc.insert("Reviews", "Columns", 2)
    calc.paste("Reviews", "B6", [["Title"], ["Bees"]])
    points = dict(RATE_WORDS.words)
    given = {name: [points[r[2]] for r in reviews if r[0] == name] for name in names}
    given["AB"].append(0.5)
    sheet = shown(calc)
    assert sheet.by_name("Reviews") == {name: len(x) for name, x in given.items()} | {"Late": 0}
    means = {name: np.mean(scores) for name, scores in given.items()}
    assert sheet.by_name("Plain mean") == pytest.approx(means | {"Late": ""})
    assert sheet.column("Plain mean")[:-1] == pytest.approx(sorted(means.values(), reverse=True))
    assert {s.id: s.title for s in command().submissions if s.title} == {"AB": "Bees"}

    for row, complaint in (
        (["AB", None, "r8", "Neutral"], "Row 55 is a second review"),
        ([None, None, "R8", "Neutral"], "Row 55 has a score, but lacks"),
        (["AB", None, "R7", "Fine"], "Cell D55 holds 'Fine'"),
    ):
        calc.paste("Reviews", "A55", [row])
        assert complaint in shown(calc).banner and not shown(calc).ranking


def test_a_list_with_criteria(calc, start, command):
    def assert_means(**means):
        assert shown(calc).by_name("Plain mean") == pytest.approx(means)
        assert shown(calc).column("Submission") == list(means)
        assert {s.id: s.mean for s in command().submissions} == pytest.approx(means)

    start(list_plan(weights=RUBRIC, rows=10))
    calc.paste("Reviews", "A8", RUBRIC_LIST)
    assert_means(Bees=3.5, Rain=2.625, Heat=2)
    calc.paste("Reviews", "C6", [[0, 1, 3]])
    assert_means(Rain=3.125, Bees=2, Heat=1.5)
    calc.delete("Reviews", "Columns", 6)  # Confidence
    calc.type("Reviews", "E8", "")
    assert_means(Rain=3.125, Bees=2.75, Heat=1.5)
    assert "row 8 lacks a criterion" in shown(calc).banner

    calc.insert("Reviews", "Columns", 3)
    calc.paste("Reviews", "C7", [["Pitch"], [5]])
    assert "needs a name and a weight" in shown(calc).banner
    with pytest.raises(InputError, match="Reviews!C6 should hold the weight of 'Pitch'"):
        command()
    calc.type("Reviews", "C6", 1)
    assert_means(Bees=3.25, Rain=3.125, Heat=1.5)


# Each is in Google Sheets' list of functions. openpyxl lists those of Excel 2007.
PORTABLE = """ADDRESS AND CHOOSE COLUMN COLUMNS COUNT COUNTA FIND IF IFERROR INDEX INT ISERROR
    ISNUMBER LEFT LEN LOOKUP LOWER MATCH MAX MID MIN MINVERSE MMULT NOT OR RIGHT ROUND ROW ROWS SIGN
    SUBSTITUTE SUM SUMIF TODAY TRANSPOSE TRIM VALUE"""
LIVE = "COMBINED_SCORES CALIBRATE_SCORES RATE_SCORES RATE_WEIGHTS"


@pytest.mark.parametrize(
    "plan", [grid_plan(2, 2), grid_plan(2, 2, RATE_WORDS), list_plan(weights=RUBRIC, rows=10)]
)
def test_the_formulas_keep_to_what_every_spreadsheet_takes(plan):
    book = openpyxl.load_workbook(BytesIO(workbook_bytes(plan)))
    cells = [cell for sheet in book for row in sheet.iter_rows(max_row=60) for cell in row]
    for cell in (cell for cell in cells if cell.data_type == "f"):
        formula, sheet = getattr(cell.value, "text", cell.value), cell.parent.title
        texts = re.findall(r'"((?:[^"]|"")*)"', formula)
        assert len(formula) <= 8192 and max(map(len, ["", *texts])) <= 255
        if sheet in ("Workings", "Quick ranking"):
            called = re.findall(r"([\w.]+)\(", re.sub(r'"[^"]*"', "", formula))
            assert set(called) <= FORMULAE & set(PORTABLE.split()) | set(LIVE.split())
            assert hasattr(cell.value, "ref") == (sheet == "Workings")  # an array formula
