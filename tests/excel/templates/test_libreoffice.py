"""The templates' own formulas, calculated by LibreOffice and compared with `xlcal process`."""

import pytest

from tests.excel.templates.filling import (
    GRID,
    LIST,
    RUBRIC,
    RUBRIC_LIST,
    blank,
    fill_grid,
    fill_list,
    set_settings,
)
from xlcal import rank_file
from xlcal.excel.templates.build import NAMES, shipped
from xlcal.report.tables import ranking_table, reviewer_table
from xlcal.scale import parse_scale

pytestmark = pytest.mark.usefixtures("few_spare_lines")

BANNER, HEADINGS = 4, 5  # rows of the entry sheet, from 0


def table(sheet):
    """A live table, without the cells that it does not need."""
    rows = [[cell for cell in row if cell != "#ERROR"] for row in sheet[3:]]
    width = len([heading for heading in rows[0] if heading])
    return [row[:width] for row in rows if any(row)]


def assert_tables_match_the_command(calc, path):
    """Returns the command's result on the workbook as Calc saves it."""
    calc.save(path)
    result, live = rank_file(path), calc.read()
    for sheet, expected in (("Ranking", ranking_table), ("Reviewers", reviewer_table)):
        rows = [["" if cell is None else cell for cell in row] for row in expected(result).cells()]
        assert table(live[sheet]) == [pytest.approx(row, abs=1e-9) for row in rows]
    assert ["Verdict", result.verdict.text] in table(live["Check"])
    return result


def assert_grid_matches_the_command(calc, path):
    result, sheet = assert_tables_match_the_command(calc, path), calc.read("Scores")["Scores"]
    headings, lines = sheet[HEADINGS], {row[0]: row for row in sheet}
    labels = {
        "reviews": "Reviews",
        "mean": "Plain mean",
        "combined": "Combined score",
        "qp": "Quadratic program",
        "rate": "RATE score",
    }
    for submission in result.submissions:
        column = headings.index(submission.id)
        live = {key: lines[label][column] for key, label in labels.items()}
        assert live == pytest.approx({key: getattr(submission, key) for key in live}, abs=1e-9)
    for reviewer in result.reviewers:
        line = lines[reviewer.id]
        assert line[headings.index("Reviews")] == reviewer.reviews
        assert line[headings.index("RATE weight")] == pytest.approx(reviewer.rate_weight)
    assert sheet[BANNER][0] == ""


def test_the_example_follows_a_score_and_its_settings(calc, tmp_path):
    calc.open(shipped("example"))
    assert len(set(calc.calls)) == 7
    seen = []
    for edit in (
        ("Scores", "B7", ""),
        ("Settings", "B8", 0.9),
        ("Settings", "B7", "25%"),
    ):
        calc.type(*edit)
        assert_grid_matches_the_command(calc, tmp_path / "example.xlsx")
        assert calc.read("Ranking") not in seen
        seen.append(calc.read("Ranking"))


def test_a_grid_with_its_submissions_down_the_side(calc, tmp_path):
    book = blank(tmp_path / "grid.xlsx", "grid", submissions=6, reviewers_in_columns=True)
    fill_grid(book, turned=True)
    book["Scores"]["A7"] = "Total"
    book.save(tmp_path / "grid.xlsx")
    calc.open(tmp_path / "grid.xlsx")
    result = assert_tables_match_the_command(calc, tmp_path / "saved.xlsx")
    lines = {row[0]: row for row in calc.read()["Scores"]}
    assert len(result.submissions) == 4
    for s in result.submissions:
        assert lines[s.id][-5:] == pytest.approx([s.reviews, s.mean, s.combined, s.qp, s.rate])
    weights = {reviewer.id: reviewer.rate_weight for reviewer in result.reviewers}
    assert lines["RATE weight"][1:5] == pytest.approx(
        [weights["Ana"], weights["Bo"], "", weights["Cy"]]
    )


def test_a_list_with_criteria_follows_its_weights(calc, tmp_path):
    book = blank(tmp_path / "list.xlsx", "list", weights=RUBRIC, rows=15)
    fill_list(book, RUBRIC_LIST)
    book.save(tmp_path / "list.xlsx")
    calc.open(tmp_path / "list.xlsx")
    assert assert_tables_match_the_command(calc, tmp_path / "a.xlsx").submissions[0].mean == 3.5
    calc.paste("Reviews", "C6", [[0, 0.5, 1.5]])
    assert assert_tables_match_the_command(calc, tmp_path / "b.xlsx").submissions[0].mean == 3.125


def test_a_grid_with_unused_rows_and_columns(calc, tmp_path):
    book = blank(tmp_path / "grid.xlsx", "grid", submissions=7)
    fill_grid(book)
    set_settings(book, accept=2, worst=5, best=1)
    book.save(tmp_path / "grid.xlsx")
    calc.open(tmp_path / "grid.xlsx")
    assert_grid_matches_the_command(calc, tmp_path / "saved.xlsx")
    assert [row[1] for row in table(calc.read()["Ranking"])][:2] == ["Submission", "Rain"]


def test_a_grid_of_letters(calc, tmp_path):
    book = blank(tmp_path / "grid.xlsx", "grid", submissions=6, scale=parse_scale("E:A"))
    fill_grid(book)
    for cell in (cell for row in book["Scores"]["B7:F10"] for cell in row if cell.value):
        cell.value = "EDCBA"[cell.value - 1]
    book.save(tmp_path / "grid.xlsx")
    calc.open(tmp_path / "grid.xlsx")
    assert_grid_matches_the_command(calc, tmp_path / "saved.xlsx")


def test_a_list_follows_a_score(calc, tmp_path):
    book = blank(tmp_path / "list.xlsx", "list", rows=15)
    fill_list(book)
    set_settings(book, accept=1)
    book.save(tmp_path / "list.xlsx")
    calc.open(tmp_path / "list.xlsx")
    assert assert_tables_match_the_command(calc, tmp_path / "a.xlsx").submissions[0].id == "Bees"
    for row in (7, 11):
        calc.type("Reviews", f"C{row}", "Strong Reject")
    assert assert_tables_match_the_command(calc, tmp_path / "b.xlsx").submissions[0].id != "Bees"
    calc.type("Reviews", "C30", "Neutral")
    assert "outside the table" in calc.read()["Ranking"][2][0]


def test_the_self_test_passes_and_can_fail(calc):
    def verdicts():
        rows = [row[1:] for row in calc.read()["Self-test"] if row[0] == "Result"]
        return [cell for row in rows for cell in row if cell]

    calc.open(shipped("self-test"))
    assert verdicts() == ["OK"] * 23
    calc.type("Scores", "B7", 0.9)
    assert "WRONG" in verdicts()
    calc.open(shipped("self-test"), with_add_in=False)
    assert verdicts() == ["not run"] * 23


@pytest.mark.parametrize("name", NAMES)
def test_without_the_addin_each_sheet_says_what_to_do(calc, name):
    calc.open(shipped(name), with_add_in=False, recalculate=False)
    for title, sheet in calc.read().items():
        texts = [cell for row in sheet for cell in row if isinstance(cell, str)]
        assert not [text for text in texts if text.startswith("#")]
        advice = [text for text in texts if "xlcal addin install" in text]
        assert len(advice) == (title not in ("Settings", "Quick ranking"))
        assert all("Quick ranking" in text and "connect_xlcal" in text for text in advice)


def test_counts_need_no_addin(calc, tmp_path):
    for name, fill, size in (("grid", fill_grid, {}), ("list", fill_list, {"rows": 15})):
        book = blank(tmp_path / f"{name}.xlsx", name, **size)
        fill(book)
        book.save(tmp_path / f"{name}.xlsx")
    calc.open(tmp_path / "grid.xlsx", with_add_in=False)
    lines = {row[0]: row for row in calc.read()["Scores"]}
    assert lines["Reviews"][1:7] == [2, 3, 0, 2, 2, 0]
    assert [lines[reviewer][22] for reviewer in GRID] == [3, 3, 3]
    calc.open(tmp_path / "list.xlsx", with_add_in=False)
    calc.type("Reviews", "C7", "")
    counts = [row[6:8] for row in calc.read()["Reviews"][HEADINGS + 1 :] if row[0]]
    assert counts == [[1, 1], [2, 1], [1, 2], [2, 2], [2, 2], [2, 2]] and len(counts) == len(LIST)


def test_a_bad_cell_shows_on_the_sheet_where_it_was_typed(calc):
    calc.open(shipped("example"))
    calc.type("Scores", "B7", "=1/0")
    live = calc.read()
    assert live["Scores"][BANNER][0].startswith("Cell B7 holds an error")
    assert live["Ranking"][2][0].startswith("#XLCAL Row 2, column 2 of the range")


def test_no_error_leaves_a_sheet_blank_with_no_message(calc, tmp_path):
    """One function at a time is unknown, as when Excel has tied only some formulas to xlcal."""
    for function, sheet, banner in (
        ("REVIEW_RANKING", "Ranking", 2),
        ("REVIEWER_REPORT", "Reviewers", 2),
        ("REVIEW_CHECK", "Check", 2),
        ("CALIBRATE_SCORES", "Scores", BANNER),
    ):
        calc.open(shipped("self-test"), without=[function])
        assert "A live formula failed" in calc.read(sheet)[sheet][banner][0]


def test_inserted_lines_and_renamed_sheets(calc, tmp_path):
    calc.open(shipped("example"))
    calc.insert("Scores", "Rows", 7)
    calc.insert("Scores", "Columns", 9)
    for address, value in {"A7": "Kim", "I6": "Late paper", "B7": 3, "I7": 9}.items():
        calc.type("Scores", address, value)
    for sheet in ("Scores", "Settings"):
        calc.insert(sheet, "Rows", 2)
        calc.insert(sheet, "Columns", 1)
        calc.rename(sheet, f"Zoë's {sheet}!")
    calc.save(tmp_path / "changed.xlsx")
    result, sheets = rank_file(tmp_path / "changed.xlsx"), calc.read()
    assert (result.reading.receipt.reviews_used, result.cuts[0].slots) == (82, 8)
    combined = {submission.id: submission.combined for submission in result.submissions}
    live = {row[1]: row[4] for row in table(sheets["Ranking"])[1:]}
    assert live == pytest.approx({name: combined[name] for name in list(combined)[:20]})
    lines = {row[0]: row for row in sheets["Zoë's Scores!"]}
    under = dict(zip(lines["Reviewer \\ Submission"], lines["Combined score"], strict=True))
    assert under["Open data, closed doors"] == pytest.approx(combined["Open data, closed doors"])


@pytest.mark.parametrize(("lines", "before"), [("Rows", 18), ("Columns", 23)])
def test_a_line_inserted_where_the_formulas_miss_it_raises_an_alert(calc, tmp_path, lines, before):
    calc.open(shipped("example"))
    calc.insert("Scores", lines, before)
    live = calc.read()
    assert "inserted after the thin line" in live["Scores"][BANNER][0]
    assert live["Ranking"][2][0] == live["Scores"][BANNER][0]
    name, score = (f"A{before}", f"B{before}") if lines == "Rows" else ("W6", "W7")
    calc.type("Scores", name, "Late")
    calc.type("Scores", score, 5)
    calc.save(tmp_path / "changed.xlsx")
    assert rank_file(tmp_path / "changed.xlsx").reading.receipt.reviews_used == 81
