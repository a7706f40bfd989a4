import pytest

from tests.files import write_csv, write_xlsx
from tests.reading.clean.drafts import ROWS, cleaned, draft, facts, means, warned
from xlcal import InputError
from xlcal.reading.books.lookups import read_conflicts
from xlcal.reading.clean.conflicts import matched
from xlcal.reading.clean.identities import reviewer_roster, submission_roster
from xlcal.reading.raw import Person

HOTCRP = ["paper", "title", "first", "last", "email", "conflicttype"]


def test_a_conflict_cell_is_a_conflict_and_an_empty_one_is_still_to_be_scored():
    panel = cleaned([*ROWS, ("Di", "P1", "COI"), ("Bob", "P2", None), ("Ann", "P3", "n/a")]).panel
    assert (panel.conflicts, panel.unscored) == ({("Di", "P1")}, {("Bob", "P2")})


def test_on_a_score_sheet_an_abstention_was_assigned_too():
    rows = [*ROWS, ("Di", "P1", "COI"), ("Ann", "P3", "n/a")]
    found = draft(rows, assigned=[row[:2] for row in rows])
    assert cleaned(found).panel.unscored == {("Ann", "P3")}


@pytest.mark.parametrize(
    "rows",
    [
        [["Reviewer", "Submission"], ["di", "p1"], ["Di", "P5"]],
        [["Declared conflicts"], [], ["Paper ID", "Title", "Judge"], ["P1, P5", "x", "Di"]],
        [HOTCRP, *([paper, "t", "Diana", "Ng", "DI@x.org", "Personal"] for paper in ("P1", "P5"))],
        [
            ["paper", "title", "given_name", "family_name", "email", "conflicttype"],
            *([paper, "t", "Di", None, "old@x.org", "Advisor"] for paper in ("P1", "P5")),
            ["P2", "t", "Bob", None, None, "Pinned non-conflict"],
        ],
    ],
)
@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_a_file_of_conflicts_as_people_and_hotcrp_write_it(rows, write, tmp_path):
    reviews = [(("Di", "di@x.org") if who == "Di" else who, *rest) for who, *rest in ROWS]
    reading = cleaned(reviews, conflicts=write(tmp_path / "conflicts", rows))
    assert (reading.panel.conflicts, reading.notices) == ({("Di", "P1"), ("Di", "P5")}, ())


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["Ann", "P1"]], "under the headings Reviewer and Submission"),
        ([["Reviewer", "Submission"], [None, "P1"]], "row 2 of c.csv lacks one"),
    ],
)
def test_a_file_that_is_no_list_of_conflicts_is_refused(rows, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_conflicts(write_csv(tmp_path / "c.csv", rows))


def test_a_score_despite_a_conflict_does_not_count():
    reading = cleaned(draft(ROWS, conflicts=[(Person("Bob"), "P1")]))
    assert (means(reading)["P1"], warned(reading)) == (5, {})
    assert reading.receipt.skipped == {"given despite a conflict": 1}
    assert reading.notices[0].location == "Scores!C3"


@pytest.mark.parametrize(
    ("name", "paper", "level"),
    [("Zed Quill", "P1", "info"), ("Ann Lee", "P99", "info"), ("Anne Lee", "P1", "warning")],
)
def test_a_name_that_matches_nobody_is_reported(name, paper, level):
    pairs = [(Person("Lee, Ann"), "P2"), (Person(name), paper)]
    found, (notice,) = matched(
        pairs, reviewer_roster([Person("Ann Lee")]), submission_roster(["P1", "P2"]), {}
    )
    assert (found, notice.level) == ({("Ann Lee", "P2")}, level)
    assert name in notice.message or paper in notice.message


def test_a_conflict_is_matched_by_email_whatever_the_name(tmp_path):
    path = write_csv(tmp_path / "c.csv", [HOTCRP, ["P1", "t", "Eve", "Orlo", "e@x.org", "Other"]])
    reading = cleaned([*ROWS, (("E. Orlo", "e@x.org"), "P1", 1)], conflicts=path)
    assert means(reading)["P1"] == pytest.approx(14 / 3)


def test_self_ratings_count_only_if_they_are_kept():
    rows = [("Asha", "Asha", 9), ("Asha", "Boris", 7), ("Boris", "asha", 5), ("Boris", "Boris", 8)]
    reading = cleaned(rows)
    assert (means(reading), warned(reading)) == ({"Asha": 5, "Boris": 7}, {})
    assert "Scores!C2 and Scores!C5" in reading.notices[-1].message
    assert means(cleaned(rows, keep="self")) == {"Asha": 7, "Boris": 7.5}


@pytest.mark.parametrize("ids", ["12", "AB", ("P1", "P2")])
def test_a_reviewer_and_a_submission_may_share_a_bare_id(ids):
    assert not cleaned([(who, paper, 3) for who in ids for paper in ids]).notices


def test_a_reviewer_among_the_authors_scored_themselves():
    named = facts(("P1", "Jo Ng, Bob and Di"))
    assert cleaned(draft(ROWS, details={"Authors": named})).notices[0].location == "Scores!C3"
    assert not cleaned(draft(ROWS, details={"Assigned to": named})).notices
