import re
from dataclasses import replace

import pytest

from tests.reading.clean.drafts import ROWS, SHEET, cleaned, draft, facts
from xlcal.messages import Message
from xlcal.notices import warning
from xlcal.reading.findings import Assumption, NotRead, Skipped
from xlcal.reading.raw import Person
from xlcal.sheets.cells import Source

PEOPLE = {
    "Ann": ("Zelda Quorn", "zq@uni.example"),
    "Bob": "Müller, Xaver",
    "Cy": "张伟",
    "Di": "Mark Young",
}
NAMED = [(PEOPLE[who], *rest) for who, *rest in ROWS]


@pytest.mark.parametrize(
    ("name", "masked"),
    [
        ("ZeldaQuorn_scores.csv", "[name]_scores.csv"),
        ("scores from quorn.csv", "scores from [name].csv"),
        ("zquorn2026.csv", "[name].csv"),
        ("MULLER-day1.xlsx", "[name]-day1.xlsx"),
        ("张伟评分.csv", "[name].csv"),
        ("zq@uni.example.csv", "[name].csv"),
        ("spring_scores.csv", "spring_scores.csv"),
    ],
)
def test_a_name_in_a_files_name(name, masked):
    reading = cleaned(NAMED, [Source(name, "")], anonymous=True)
    assert reading.receipt.file_name == masked


def test_nothing_that_is_read_names_a_reviewer():
    rows = [*NAMED, ("Mark Young", "P1", 55), ("ZELDA QUORN", "P3", None), ("Eve Orlo", "P1", 2)]
    found = draft(
        rows,
        sheet=replace(SHEET, name="QuornDay2", file_name="xaver.xlsx", is_among_files=True),
        columns={"score": "Quorn's score"},
        title=facts(("P1", "Against Quorn"), ("P2", "The young stars")),
        details={"Authors": facts(("P1", "Z. Quorn, J. Doe")), "Xaver's note": facts(("P1", "x"))},
        conflicts=[(Person("Zelda Quorn"), "P1"), (Person("Ulla Vimes"), "P1")],
        most_reviews={"Mark Young": 3},
        findings=[
            Assumption("sheet 'Zelda'", "Zelda Quorn's reviews", "each_sheet"),
            NotRead(Message("a sheet ({name!r})", name="Vetinari")),
        ],
    )
    reading = cleaned(found, anonymous=True, drop_reviewers="Eve Orlo")
    everything = repr((reading, [notice.parts for notice in reading.notices])).lower()
    for word in ("zelda", "quorn", "xaver", "mark ", "orlo", "vimes", "vetinari", "uni.ex", "张"):
        assert word not in everything
    assert reading.panel.titles == {"P1": "Against [name]", "P2": "The young stars"}
    assert reading.panel.details == {"Authors": {"P1": "Z. [name], J. Doe"}}
    assert not reading.panel.conflicts
    assert "conflicted_review" not in [notice.code for notice in reading.notices]


def test_our_own_words_stay_whatever_a_reviewer_is_called():
    rows = [("Score Far", *rest) if who == "Ann" else (who, *rest) for who, *rest in ROWS]
    (doubt,) = cleaned([*rows, ("Di", "P1", 55)], anonymous=True).notices
    assert doubt.message.startswith("The score 55 in [name]!C20 lies far from")


def test_a_name_that_is_run_together_is_known_by_its_parts():
    found = draft([("ZeldaQuorn", "P1", 3)], title=facts(("P1", "Against Quorn")))
    assert cleaned(found, anonymous=True).panel.titles == {"P1": "Against [name]"}


def test_a_name_in_a_criterion_a_mark_or_a_track():
    rows = [(*row, "ask Zelda" if row[1] == "P2" else 3) for row in NAMED]
    tracks = facts(("P1", "Quorn room"), ("P2", "Young room, Quorn room"), ("P3", "Games"))
    found = draft(rows, {"Idea (per Zelda)": 1, "Idea (per Xaver)": 1}, track=tracks)
    found.findings.append(Skipped("marked 'ask zelda'", 1))
    reading = cleaned(
        found, anonymous=True, not_reviewed="ask Zelda", accept="quorn room=1,Games=1"
    )
    assert not re.search("zelda|xaver|quorn|young", repr(reading).lower())
    assert len({criterion.name for criterion in reading.panel.criteria}) == 2
    assert reading.panel.tracks["P2"] == ("[name] room 2, [name] room 1",)
    assert [quota.track for quota in reading.masked_options["accept"]] == ["[name] room 1", "Games"]


def test_whatever_was_left_out_may_be_named_after_a_reviewer():
    found = draft(
        NAMED,
        findings=[
            NotRead(Message("{name!r}: no scores", name="Orlo")),
            NotRead(Message("{name!r}: no scores", name="[Vimes.xlsx]A")),
            Assumption("no scores", "Orlo", "ignore"),
            warning("Left out {name!r}.", code="left_out", name="Orlo"),
        ],
    )
    reading = cleaned(found, [Source("Vimes.xlsx", ""), Source("late.xlsx", "")], anonymous=True)
    assert not re.search("Orlo|Vimes", repr(reading))
    assert reading.receipt.file_name == "[name], late.xlsx"
