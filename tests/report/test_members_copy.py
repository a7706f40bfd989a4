import json
import re

import openpyxl
import pytest

import xlcal
from tests.report.test_anonymous import all_text
from tests.working_file.chair import as_json, cells, conference, export, refused, succeed, type_into

SECRET = {"Paper": "Q77", "Title": "Zebra crossings", "Track": "Zoology", "Amount": 4321}


def reviews(author="Kim Ito"):
    """The secret one is second best."""
    rows = [
        row | {"Track": "Main", "Amount": 1000, "Authors": f"Jo {row['Paper']}"}
        for row in conference()
    ]
    return [row | SECRET | {"Authors": author} if row["Paper"] == "2" else row for row in rows]


@pytest.fixture
def result(tmp_path):
    pairs = [{"Reviewer": name, "Submission": "Q77"} for name in ("Gus Roy", "Obi, Amara")]
    conflicts = export(tmp_path / "coi.csv", pairs)
    source = export(tmp_path / "reviews.csv", reviews())
    succeed("process", source, "--accept", 4, "--conflicts", conflicts)
    type_into(
        result := tmp_path / "reviews.calibrated.xlsx",
        {"Final decision": {"Q77": "accept", "12": "reject"}},
    )
    return result


@pytest.mark.parametrize("cut", ["--accept 4", "--budget 8000", "--prizes 3"])
@pytest.mark.parametrize("ending", [".xlsx", ".json", ".csv"])
def test_it_has_no_trace_of_the_submission(cut, ending, result):
    copy = result.with_name(f"copy{ending}")
    succeed("update", result, *cut.split(), "--copy-for", "gus roy", "-o", copy)
    text = all_text(copy)
    assert "Private Routing" in text
    assert not re.search(
        r"Q77|Zebra|Zoology|\b4,?321\b|12 (papers|submissions)|(2nd|3rd) place|Gus", text
    )


@pytest.mark.parametrize("member", ["Gus Roy", "Amara Obi"])
def test_the_others_keep_their_order_and_decisions_with_no_gap(member, result):
    whole = as_json(result)["submissions"]
    del whole["Q77"]
    shown = as_json(result, "--copy-for", member)["submissions"]
    assert [(n, s["decision"], s["mean"]) for n, s in shown.items()] == [
        (n, s["decision"], s["mean"]) for n, s in whole.items()
    ]
    for key in ("rank", "mean_rank"):
        assert sorted(s[key] for s in shown.values()) == list(range(1, 12))
    assert {s["p_accept"] for s in shown.values()} == {None}


def test_it_is_the_same_whatever_became_of_the_submission(tmp_path):
    """Here no decision on others hangs on it, so nothing at all may differ."""
    copies = []
    for word in ("accept", "reject", None):
        source = export(tmp_path / "reviews.csv", reviews("Dana Levi and Kim Ito"))
        succeed("process", source, "--minimum", 5, "-o", result := tmp_path / f"{word}.xlsx")
        type_into(result, {"Final decision": {"Q77": word}})
        copies.append(json.dumps(as_json(result, "--copy-for", "Dana Levi")))
    assert len(set(copies)) == 1 and "Q77" not in copies[0]


def test_it_never_replaces_the_working_file(result):
    before = result.read_bytes()
    succeed("update", result, "--copy-for", "Gus Roy")
    copy = result.with_name("reviews.calibrated.for-Gus-Roy.xlsx")
    assert result.read_bytes() == before and len(cells(copy).rows) == 11
    assert "Slots" not in cells(copy).tally()
    assert "Reviewers" not in openpyxl.load_workbook(copy).sheetnames


def test_a_member_with_no_conflict_sees_all_and_a_stranger_is_refused(result):
    assert (
        len(xlcal.rank_file(result.with_name("reviews.csv"), copy_for="Chen Wei").submissions) == 12
    )
    assert "No reviewer is called 'Gus'" in refused("update", result, "--copy-for", "Gus")
    assert "two runs" in refused(
        "update", result, "--copy-for", "Gus Roy", "--letters", result.with_name("l.csv")
    )


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Authors", "Al Po, Bo Li, and Ben Okafor"),
        ("Authors", "Bén Okafor (MIT); Al Po"),
        ("PI", "Prof. Okafor, Ben"),
        ("Conflicts", "Okafor (same department)"),
        ("Conflicts", "Gus Roy\nBen Okafor"),
    ],
)
def test_a_name_is_found_however_it_is_written(heading, text, tmp_path):
    rows = [
        row | {heading: text if row["Paper"] == "Q77" else f"Jo {row['Paper']}"}
        for row in reviews()
    ]
    shown = xlcal.rank_file(export(tmp_path / "a.csv", rows), copy_for="Ben Okafor").submissions
    assert {s.id for s in shown} == {row["Paper"] for row in rows} - {"Q77"}


@pytest.mark.parametrize("name", ["Dr Ben Okafor", "B. Okafor"])
def test_a_listed_conflict_that_is_spelt_otherwise_counts(name, tmp_path):
    conflicts = export(tmp_path / "coi.csv", [{"Reviewer": name, "Submission": "q-077"}])
    source = export(tmp_path / "a.csv", reviews())
    assert (
        len(xlcal.rank_file(source, copy_for="Ben Okafor", conflicts=conflicts).submissions) == 11
    )


def test_a_conflict_that_a_row_declares_or_the_chair_notes_counts(tmp_path):
    rows = [row | {"Conflict?": "Yes" if n == 3 else "No"} for n, row in enumerate(reviews())]
    succeed("process", export(tmp_path / "a.csv", rows), "-o", result := tmp_path / "out.xlsx")
    type_into(result, {"Conflicts": {"7": rows[3]["Reviewer"]}})
    assert "Left out of this copy: Q77 and 7." in succeed(
        "update", result, "--copy-for", rows[3]["Reviewer"]
    )


def test_it_needs_a_name_and_a_file_of_its_own(result):
    for arguments in (["", "-o", result.with_name("c.xlsx")], ["Gus Roy", "-o", result]):
        assert "needs a member's name" in refused("update", result, "--copy-for", *arguments)
