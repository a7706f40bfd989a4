"""JSON, CSV and the file for HotCRP."""

import csv
import hashlib
import json
from dataclasses import replace

import pytest

import xlcal
from tests.builders import TABLE_1
from tests.decisions.panels import BIASED, FAIR, LADDER, ranked
from tests.files import SAMPLES, write_csv
from xlcal.report import text_files
from xlcal.results import Change


def as_json(result, folder):
    text_files.write_json(result, folder / "out.json")
    return json.loads((folder / "out.json").read_text("utf-8"))


def as_csv(result, folder):
    text_files.write_csv(result, folder / "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_json_has_table_2_and_the_documented_keys(tmp_path):
    source = write_csv(tmp_path / "a.csv", TABLE_1)
    document = as_json(xlcal.rank_file(source), tmp_path)
    papers = sorted(document["submissions"], key=lambda paper: paper["id"])
    table_2 = {
        "qp": [0, 0.05, 0.18, 0.4, 0.53, 0.68, 0.75, 0.92, 1],
        "mean": [0.25, 0.28, 0.21, 0.5, 0.43, 0.68, 0.63, 0.71, 0.76],
    }
    assert {key: [round(paper[key], 2) for paper in papers] for key in table_2} == table_2
    assert (document["format"], document["qp_mode"]) == (1, "exact")
    assert document["input"]["reviews_used"] == 27
    assert document["input"]["sha256"] == hashlib.sha256(source.read_bytes()).hexdigest()
    assert set(document["verdict"]) == {"calibration_helps", "text"}
    assert document["reviewers"][4]["rate_weight"] == pytest.approx(0.675, abs=1e-4)
    assert "scale_assumed" in {notice["code"] for notice in document["notices"]}


def test_slope_and_offset_are_on_the_chairs_scale():
    grid = [[2 + p * z + q for z in (0, 1, 3, 8)] for p, q in ((1, 0), (0.5, 3), (0.25, 1))]
    result = xlcal.rank_grid(grid, scale="2:10", qp_mode="exact")
    quality = [s.qp for s in sorted(result.submissions, key=lambda s: s.id)]
    for row, reviewer in zip(grid, result.reviewers, strict=True):
        assert [reviewer.qp_slope * z + reviewer.qp_offset for z in quality] == pytest.approx(row)


def test_the_json_follows_the_chair(tmp_path):
    finals = {"A": "withdrawn", "F": ("Accept", "Invited")}
    result = ranked(LADDER, finals, {"costs": dict.fromkeys("ABCDEF", 4)}, budget=9, method="rate")
    change = {
        "submission": "B",
        "rank_before": 2,
        "rank": 1,
        "decision_before": "reject",
        "decision": "accept",
        "cause": "A left.",
    }
    document = as_json(replace(result, changes=(Change(**change),)), tmp_path)
    keys = ("id", "rank", "decision", "final", "note", "cost", "criteria")
    assert [[document["submissions"][n][key] for key in keys] for n in (0, -2, -1)] == [
        ["B", 1, "accept", None, None, 4, {}],
        ["F", 5, "accept", "Accept", "Invited", 4, {}],
        ["A", None, None, "withdrawn", None, 4, {}],
    ]
    assert (document["ranked_by"], document["changes"]) == ("rate", [change])
    assert document["cuts"] == [
        {"track": None, "slots": 2, "submissions": 5, "budget": 9, "spent": 8, "would_fit": []}
    ]
    assert document["submissions"][0]["p_first"] > 0.9


def test_text_stays_text_in_csv_and_negative_numbers_stay_numbers(tmp_path):
    risky, harmless = ["=1+1", "+A1", "-2+3", "@SUM(A1)"], ['a "b", c', "007"]
    rows = [(who, name, -n) for who in "AB" for n, name in enumerate(risky + harmless)]
    lines = as_csv(ranked(rows, {"007": (None, "two\r\nlines\tand a tab")}, scale="-5:0"), tmp_path)
    assert [line["Submission"] for line in lines] == [f"'{name}" for name in risky] + harmless
    assert [line["Plain mean"] for line in lines[1:3]] == ["-1.0", "-2.0"]
    assert lines[-1]["Note"] == "two\r\nlines\tand a tab"


def test_a_semicolon_is_quoted(tmp_path):
    as_csv(xlcal.rank_file(SAMPLES / "organisers/semicolon-in-title.csv"), tmp_path)
    assert ',"x;=8+8",' in (tmp_path / "out.csv").read_text("utf-8")


def test_saving_never_replaces_the_input(tmp_path):
    source = write_csv(tmp_path / "a.csv", TABLE_1)
    with pytest.raises(xlcal.InputError, match="would overwrite"):
        xlcal.save(xlcal.rank_file(source), source)


@pytest.mark.parametrize(("rows", "heading"), [(FAIR, "Plain mean"), (BIASED, "Combined score")])
def test_the_first_score_in_the_csv_is_the_one_that_ranks(rows, heading, tmp_path):
    assert list(as_csv(ranked(rows), tmp_path)[0])[:3] == ["Rank", "Submission", heading]
