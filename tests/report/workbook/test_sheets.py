import openpyxl
import pytest

import xlcal
from tests.working_file.chair import Cells, cells, conference, export, set_words, succeed, type_into
from xlcal.report.workbook import table_xml

HOSTILE = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "<r><t>&</r>", "{=A1}", "http://example.org", "007"]
WORDS = {
    **{"1": "ACCEPT", "2": " accepted (oral)", "3": "Accept", "4": "poster", "5": "Poster "},
    **{"6": "Rejected", "7": "withdrawn", "8": "Desk reject", "9": "not accepted"},
}


def saved(result, folder):
    xlcal.save(result, folder / "out.xlsx")
    return openpyxl.load_workbook(folder / "out.xlsx")


def made(folder, reviews, *options):
    succeed("process", export(folder / "a.csv", reviews), "--scale", "1:10", *options)
    return folder / "a.calibrated.xlsx"


def in_tracks(names):
    return [row | {"Track": names[int(row["Paper"]) % len(names)]} for row in conference()]


def pixels_up_to_note(sheet):
    widths = {n: d.width for d in sheet.column_dimensions.values() for n in range(d.min, d.max + 1)}
    return 7 * sum(widths[n + 1] for n in range(Cells(sheet.values).headings.index("Note") + 1))


def calculated(calc, path, words, sheet="Decisions"):
    """The sheet in LibreOffice after typing these final decisions."""
    table = cells(path)
    calc.open(path, False)
    for name, word in words.items():
        calc.type("Decisions", table.address(name, "Final decision"), word)
    return calc.read()[sheet]


def test_the_sheets_show_the_result(tmp_path):
    reviews = [(row["Reviewer"], row["Paper"], row["Score"]) for row in conference()]
    result = xlcal.rank_reviews(reviews, accept=4)
    workbook = saved(result, tmp_path)
    shown = [sheet.title for sheet in workbook if sheet.sheet_state == "visible"]
    assert shown == [
        *("Summary", "Decisions", "Agenda", "Settings", "Charts", "Ranking", "Reviewers"),
        *("Reviews", "History"),
    ]
    decisions, ranking = (Cells(workbook[name].values).rows for name in ("Decisions", "Ranking"))
    assert list(decisions) == list(ranking) == [paper.id for paper in result.submissions]
    for paper in result.submissions:
        row, given = decisions[paper.id], {f"{r}: {x}" for r, s, x in reviews if s == paper.id}
        assert (row["Rank"], row["xlcal proposes"]) == (paper.rank, paper.proposal)
        assert (row["Chance"], row["Why"]) == (pytest.approx(paper.p_accept), paper.reason)
        assert set(row["Scores given"].split("\n")) == given
        assert ranking[paper.id]["RATE score"] == pytest.approx(paper.rate)
    assert list(Cells(workbook["Agenda"].values).rows) == list(result.agenda)
    assert [row[:3] for row in workbook["Reviews"].values][1:] == reviews
    assert len(workbook["Charts"]._charts) == 3
    assert dict(workbook["Summary"].values)["Does calibration help?"] == result.verdict.text


def test_the_meeting_fits_a_laptop_and_takes_any_word(tmp_path):
    reviews = [row | {"Title": row["Title"] * 9} for row in in_tracks(["Long papers", "Short"])]
    sheet = openpyxl.load_workbook(made(tmp_path, reviews, "--accept", 4))["Decisions"]
    table = Cells(sheet.values)
    assert pixels_up_to_note(sheet) < 1340
    assert sheet.freeze_panes == f"C{table.top + 1}"
    [rule] = sheet.data_validations.dataValidation
    assert table.address("12", "Final decision") in rule.sqref
    assert "accept,reject,withdrawn" in rule.formula1 and not rule.showErrorMessage


def test_a_crowded_meeting_is_zoomed_out_to_fit(tmp_path):
    reviews = [
        row | {"Title": row["Title"] * 9, "Amount": 1000 * int(row["Paper"])}
        for row in in_tracks(["Energy and climate", "Health"])
    ]
    conflicts = export(tmp_path / "coi.csv", [{"Reviewer": "Ben Okafor", "Submission": "5"}])
    path = made(tmp_path, reviews, "--budget", 9000, "--conflicts", conflicts)
    sheet = openpyxl.load_workbook(path)["Decisions"]
    assert pixels_up_to_note(sheet) * sheet.sheet_view.zoomScale / 100 < 1340
    assert sheet.sheet_view.zoomScale > 85


def test_the_tally_follows_typing_and_is_saved_with_its_values(calc, tmp_path):
    path = made(tmp_path, in_tracks(['Even "*"', "Odd"]), "--accept", 'Odd=1,Even "*"=3')
    live = Cells(calculated(calc, path, WORDS))
    labels = [
        "Slots",
        "Used",
        "Left",
        "Undecided",
        "Rejected",
        "Withdrawn",
        "Other words",
        "No meaning yet",
    ]
    expected = [[4, 3, 1, 3, 1, 2, 0, 3], [1, 2, -1, 1, 0, 1, 0, 2], [3, 1, 2, 2, 1, 1, 0, 1]]
    assert [live.tally(row) for row in range(3)] == [
        dict(zip(labels, counts, strict=True)) for counts in expected
    ]
    type_into(path, {"Final decision": WORDS})
    succeed("update", path)
    stored, again = cells(path), Cells(calculated(calc, path, {}))
    assert stored.tally() == again.tally() == live.tally() | {"poster": 2, "not accepted": 1}
    assert [[stored.tally(row)[label] for label in labels] for row in range(3)] == expected


@pytest.mark.parametrize(
    ("word", "label"),
    [
        *(
            (word, "Used")
            for word in ("Accept.", "accept[short]", "accept\u00a0(a)", "Fund", "ok?")
        ),
        *((word, "Rejected") for word in ("reject: late", "Rejected - see mail", "reject (x")),
        *(
            (word, "No meaning yet")
            for word in ("accept?", "accept (a) or not", "accept: a", "oks")
        ),
        *(
            (word, "No meaning yet")
            for word in ("f*", "accept (IF short)", "reject (?)", "<>x", "(accept)", "a|accept")
        ),
        ("withdrawn (was accept)", "Withdrawn"),
        ("POSTER ", "Other words"),
    ],
)
def test_the_tally_gives_a_word_the_meaning_that_xlcal_does(word, label, calc, tmp_path):
    path = made(tmp_path, conference(), "--accept", 4)
    set_words(path, {"fund": "yes", "ok?": "Yes", "poster": "no"})
    type_into(path, {"Final decision": {"3": word}})
    live = Cells(calculated(calc, path, {})).tally()
    succeed("update", path)
    counts = ("Used", "Rejected", "Withdrawn", "Other words", "No meaning yet")
    for tally in (live, cells(path).tally()):
        assert {each: tally[each] for each in counts if tally[each]} == {label: 1}


def test_many_tracks_are_counted_on_a_sheet_of_their_own(calc, tmp_path):
    path = made(tmp_path, in_tracks("ABCDEF"), "--accept", "A=1,B=1,C=1,D=1,E=1,F=2")
    tracks = calculated(calc, path, {"1": "accept", "7": "accept", "5": "accept"}, "Tracks")
    assert {row[0]: row[4] for row in tracks[1:]} == {
        "A": 1,
        "B": -1,
        "C": 1,
        "D": 1,
        "E": 1,
        "F": 1,
    }
    assert Cells(calc.read()["Decisions"]).tally()["Left"] == 4


def test_one_in_two_tracks_takes_the_slots_that_xlcal_counts(calc, tmp_path):
    reviews = [
        r | {"Track": "Odd, Even"} if r["Paper"] in "19" else r for r in in_tracks(["Even", "Odd"])
    ]
    path = made(tmp_path, reviews, "--accept", "Odd=2,Even=2")
    live = Cells(calculated(calc, path, {"1": "accept", "9": "accept"}))
    type_into(path, {"Final decision": {"1": "accept", "9": "accept"}})
    succeed("update", path)
    assert [live.tally(n)["Used"] for n in range(3)] == [
        cells(path).tally(n)["Used"] for n in range(3)
    ]
    assert live.tally()["Used"] == 3


def test_a_budget_is_counted_in_money(calc, tmp_path):
    reviews = [row | {"Amount": 1000.5 * int(row["Paper"])} for row in conference()]
    path = made(tmp_path, reviews, "--budget", 9000, "--cost-column", "Amount")
    tally = Cells(calculated(calc, path, WORDS)).tally()
    assert (tally["Spent"], tally["Left"], tally["Accepted"]) == (6003, 2997, 3)


def test_details_come_along_for_a_mail_merge(tmp_path):
    reviews = [row | {"Authors": f"Author of {row['Title']}"} for row in conference()]
    path = made(tmp_path, reviews)
    assert cells(path).filled("Authors") == {row["Paper"]: row["Authors"] for row in reviews}
    workbook = openpyxl.load_workbook(path)
    [(sheet, area)] = workbook.defined_names["Mail_merge"].destinations
    headings, *lines = workbook[sheet][area]
    assert len(lines) == 12 and {"Authors", "Why"} <= {cell.value for cell in headings}


def test_an_amount_is_shown_once(tmp_path):
    reviews = [row | {"Amount": 1000 * int(row["Paper"])} for row in conference()]
    table = cells(made(tmp_path, reviews, "--accept", 4))
    assert [heading for heading in table.headings if "Amount" in heading] == ["Amount"]
    assert table.rows["7"]["Amount"] == 7000


def test_the_cut_is_drawn_and_ties_are_marked(tmp_path):
    def ranks(accept):
        result = xlcal.rank_grid([[5, 4, 4, 1], [5, 3, 3, 2]], accept=accept)
        return list(saved(result, tmp_path)["Ranking"]["A"])[1:]

    assert [cell.border.bottom.style for cell in ranks(1)] == ["medium", None, None, None]
    first, tied, also_tied, _ = ranks(2)
    assert (tied.border.top.style, also_tied.border.bottom.style) == ("mediumDashed",) * 2
    assert (tied.value, also_tied.value, tied.number_format) == (2, 2, '0"="')
    assert first.number_format != tied.number_format


@pytest.mark.parametrize("long_table", [0, 2_000])
def test_users_text_stays_text(long_table, tmp_path, monkeypatch):
    monkeypatch.setattr(table_xml, "LONG_TABLE", long_table)
    reviews = [
        {"Reviewer": person, "Paper": paper, "Title": paper, "Track": "@A1", "Score": 10 - number}
        for person in HOSTILE
        for number, paper in enumerate(HOSTILE)
    ]
    path = made(tmp_path, reviews, "--accept", "@A1=3")
    type_into(path, {"Final decision": {"007": '+"&A1'}, "+Mine": {"007": "-A1"}})
    assert "Not carried" not in succeed("update", path)
    workbook = openpyxl.load_workbook(path)
    found = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    formulas = [cell for cell in found if cell.data_type == "f"]
    assert {(cell.parent.title, cell.row) for cell in formulas} == {
        ("Decisions", 3),
        ("Decisions", 4),
    }
    assert not any("A1" in cell.value or cell.hyperlink for cell in formulas)
    assert not any(cell.hyperlink for cell in found)
    assert list(cells(path).rows) == list(cells(path, "Ranking").rows) == HOSTILE


def test_no_review_passes_through_a_temporary_file(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.mkstemp", None)
    assert saved(xlcal.rank_grid([[5, 4, 1], [5, 3, 2]]), tmp_path)["Reviews"].max_row == 7
