"""An anonymous copy, in each format."""

import zipfile
from pathlib import Path

import pytest

import xlcal
from benchmarks.panels import simulate
from tests.files import SAMPLES, panel_rows, write_xlsx

ROWS = panel_rows(simulate("biased", 30, 8, seed=2).reviews)


def saved(result, folder, ending):
    xlcal.save(result, folder / f"out{ending}")
    return folder / f"out{ending}"


def all_text(path):
    if path.suffix != ".xlsx":
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as archive:
        return " ".join(archive.read(name).decode() for name in archive.namelist())


@pytest.mark.parametrize("ending", [".xlsx", ".json", ".csv"])
def test_an_anonymous_result_names_nobody(ending, tmp_path):
    people = [f"Quen{letter} Xyl{letter}" for letter in "abcdefghijkl"]
    name = dict(zip((f"R{n}" for n in range(1, 9)), people, strict=False))
    rows = [(name[who], paper, score) for who, paper, score in ROWS]
    rows += [(people[8], "Apart", 3), (people[9], "S1", 4), (people[9], "S2", 4), rows[0]]
    rows += [(people[0].upper(), "New", 2), (people[10], "S3", 1), (people[11], "S3", None)]
    rows = [
        [
            *row,
            f"{row[0][:5].lower()}@example.org",
            f"A reply to {people[1]}",
            f"Area of {people[2]}",
        ]
        for row in rows
    ]
    rows.append([None, f"By {people[3]}"])
    headings = ["Reviewer", "Paper", "Score", "Email", "Title", "Track"]
    source = write_xlsx(tmp_path / "from_quenb.xlsx", Xylc=[["x"]], Quend=[headings, *rows])
    options = {"accept": 10, "drop_reviewers": [people[10]]}
    named, hidden = (xlcal.rank_file(source, anonymous=flag, **options) for flag in (False, True))
    assert "quen" in all_text(saved(named, tmp_path, ending)).lower()
    text = all_text(saved(hidden, tmp_path, ending)).lower()
    assert not any(part in text for part in ("quen", "xyl", "example.org"))
    assert [s.combined for s in hidden.submissions] == pytest.approx(
        [s.combined for s in named.submissions]
    )
    assert [s.decision for s in hidden.submissions] == [s.decision for s in named.submissions]


def test_anonymous_copies_of_every_export(tmp_path):
    for source in filter(Path.is_file, (SAMPLES / "exports").iterdir()):
        result = xlcal.rank_file(source, anonymous=True, accept=4)
        text = all_text(saved(result, tmp_path, ".xlsx"))
        assert not any(part in text for part in ("Reviewer 0", "Reviewer_0", "example.org"))


def test_a_quota_for_a_track_that_bears_a_reviewers_name_holds_and_is_masked(tmp_path):
    rows = [[who.replace("R1", "Ada Quorn"), *rest, "Quorn room"] for who, *rest in ROWS]
    headings = ["Reviewer", "Paper", "Score", "Track"]
    source = write_xlsx(tmp_path / "in.xlsx", Reviews=[headings, *rows])
    result = xlcal.rank_file(source, accept="Quorn room=3", anonymous=True)
    assert result.cuts[0].slots == 3
    assert "Quorn" not in all_text(saved(result, tmp_path, ".json"))


@pytest.mark.parametrize(
    "options", [{"where": "Reviewer!=Ada Quorn"}, {"read_as": "Ada Quorn=Ada Xylo"}]
)
def test_an_option_may_name_someone_who_is_then_never_read(options, tmp_path):
    renamed = {"R1": "Ada Quorn", "R2": "Ada Xylo"}
    rows = [[renamed.get(who, who), *rest] for who, *rest in ROWS]
    source = write_xlsx(tmp_path / "in.xlsx", [["Reviewer", "Paper", "Score"], *rows])
    result = xlcal.rank_file(source, anonymous=True, repeats="mean", **options)
    assert "quorn" not in all_text(saved(result, tmp_path, ".xlsx")).lower()
