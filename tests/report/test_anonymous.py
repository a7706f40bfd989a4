"""An anonymous copy, in each format."""

import re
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
def test_a_copy_holds_ids_titles_tracks_and_no_other_text(ending, tmp_path):
    """Each text that must not be in the copy has the word quen in it."""
    words = ["quen poor", "quen fair", "quen good", "quen great"]
    rows = [
        [f"Quen {who}", paper, f"On {paper}", "Room A", f"quen{who}@example.org", f"quen {paper}"]
        + [words[int(score) % 4], words[n % 4], "quen said so"]
        for n, (who, paper, score) in enumerate(ROWS)
    ]
    rows += [["Quen late", "S1", "On S1", "Room A", "", "quen S1", "ask quen", "ask quen"], rows[0]]
    headings = ["Reviewer", "Paper", "Title", "Track", "Email", "Authors", "Quen idea", "Quen demo"]
    sheets = {
        "Quen old": [["quen"]],
        "Quen": [["Scores, by Quen"], [*headings, "Quen only"], *rows],
    }
    source = write_xlsx(tmp_path / "from_quen.xlsx", **sheets)
    options = {
        **{"accept": "Room A=10", "drop_reviewers": ["Quen R2"], "not_reviewed": "ask quen"},
        **{"scale": ",".join(words), "criteria": "Quen idea=2,Quen demo", "ignore": "Quen old"},
    }
    named, hidden = (xlcal.rank_file(source, anonymous=flag, **options) for flag in (False, True))
    assert "quen" in all_text(saved(named, tmp_path, ending)).lower()
    text = all_text(saved(hidden, tmp_path, ending))
    assert not re.search(r"(?i)\bquen|_quen|example\.org", text)
    assert "On S1" in text and "Room A" in text
    assert [s.combined for s in hidden.submissions] == pytest.approx(
        [s.combined for s in named.submissions]
    )
    assert [s.decision for s in hidden.submissions] == [s.decision for s in named.submissions]


def test_a_title_that_names_a_member_is_not_singled_out(tmp_path):
    rows = [
        [who.replace("R1", "Ada Quorn"), paper, x, f"Quorn's {paper}"] for who, paper, x in ROWS
    ]
    source = write_xlsx(tmp_path / "in.xlsx", [["Reviewer", "Paper", "Score", "Title"], *rows])
    papers = xlcal.rank_file(source, anonymous=True).submissions
    assert all(paper.title == f"Quorn's {paper.id}" for paper in papers)


def test_anonymous_copies_of_every_export(tmp_path):
    for source in filter(Path.is_file, (SAMPLES / "exports").iterdir()):
        result = xlcal.rank_file(source, anonymous=True, accept=4)
        text = all_text(saved(result, tmp_path, ".xlsx"))
        assert not any(part in text for part in ("Reviewer 0", "Reviewer_0", "example.org"))


@pytest.mark.parametrize(
    "options", [{"where": "Reviewer!=Ada Quorn"}, {"read_as": "Ada Quorn=Ada Xylo"}]
)
def test_an_option_may_name_someone_who_is_then_never_read(options, tmp_path):
    renamed = {"R1": "Ada Quorn", "R2": "Ada Xylo"}
    rows = [[renamed.get(who, who), *rest] for who, *rest in ROWS]
    source = write_xlsx(tmp_path / "in.xlsx", [["Reviewer", "Paper", "Score"], *rows])
    result = xlcal.rank_file(source, anonymous=True, repeats="mean", **options)
    assert "quorn" not in all_text(saved(result, tmp_path, ".xlsx")).lower()
