import pytest

from tests.reading.clean.drafts import ROWS, SIX, advice, cleaned, draft, facts, warned
from xlcal import InputError

COSTS = [(paper, "$1,000") for paper in SIX]


@pytest.mark.parametrize("word", ["Withdrawn", "desk-rejected", "Desk Reject", "DQ (too late)"])
def test_a_withdrawn_submission_keeps_its_reviews(word):
    statuses = facts(("p1", word), ("P1", None), ("P2", "Rejected"), ("P3", "not withdrawn"))
    reading = cleaned(draft(ROWS, status=statuses))
    assert (reading.panel.withdrawn, len(reading.places)) == ({"P1": word}, len(ROWS))


def test_withdrawn_may_stand_in_place_of_a_score():
    assert cleaned([*ROWS, ("Di", "P1", "withdrawn")]).panel.withdrawn == {"P1": "withdrawn"}


def test_a_status_on_only_some_rows_may_be_the_reviews():
    statuses = facts(("P1", "submitted"), ("P1", "withdrawn"))
    reading = cleaned(draft(ROWS, status=statuses))
    assert not reading.panel.withdrawn
    reading = cleaned(draft(ROWS, status=statuses), **advice(warned(reading)["mixed_status"]))
    assert (list(reading.panel.withdrawn), reading.notices) == (["P1"], ())


def test_a_submission_is_dropped_by_its_id_or_title():
    reading = cleaned(
        draft(ROWS, title=facts(("P2", "Wide trees"))), drop_submissions=["p1", "wide trees"]
    )
    assert list(reading.panel.withdrawn) == ["P1", "P2"]
    with pytest.raises(InputError, match="No submission is called 'P11'.*nearest are P1"):
        cleaned(ROWS, drop_submissions="P11")


@pytest.mark.parametrize("cell", [None, "about 5000", "#REF!", -5, "5000 EUR"])
def test_a_cost_is_refused_by_its_place_only_when_a_budget_needs_it(cell):
    def read(**options):
        return cleaned(draft(ROWS, cost=facts(*COSTS[:-1], ("P6", cell))), scale="1:5", **options)

    assert read().panel.costs["P1"] == 1000
    with pytest.raises(InputError, match="Scores!G7 holds"):
        read(budget=3000)
    assert read(budget=3000, drop_submissions="P6").panel.costs["P5"] == 1000


def test_a_cost_may_be_given_once_or_on_every_row_but_not_differently():
    costs = [*COSTS, ("P1", None), ("P1", 1000)]
    assert cleaned(draft(ROWS, cost=facts(*costs)), budget=1).panel.costs["P1"] == 1000
    with pytest.raises(InputError, match="Scores!G10 holds 900, but Scores!G2"):
        cleaned(draft(ROWS, cost=facts(*costs, ("P1", 900))), budget=1)


def test_tracks_and_details_reach_the_panel():
    found = draft(
        ROWS,
        track=facts(("P1", "Long"), ("P1", "Short"), ("P1", "long"), ("p2", "SHORT")),
        details={"Speaker": facts(("P1", None), ("P1", "Jo"), ("P2", "007"), ("P3", 12))},
    )
    panel = cleaned(found).panel
    assert panel.tracks == {"P1": ("Long", "Short"), "P2": ("Short",)}
    assert panel.details == {"Speaker": {"P1": "Jo", "P2": "007", "P3": 12}}
