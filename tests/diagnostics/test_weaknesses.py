import pytest

from benchmarks.designs import at_random, overlapping, rooms
from benchmarks.scoring import default_result
from tests.builders import from_grid
from xlcal.messages import Fix

_ = None


def notices(reviews, piles="auto"):
    return {notice.code: notice for notice in default_result(reviews, piles).notices}


def test_uneven_piles_are_reported_with_both_causes():
    message = notices(overlapping("biased", 0).reviews)["uneven_piles"].message
    assert "stronger" in message and "more lenient" in message
    assert "uneven_piles" not in notices(at_random("biased", 0).reviews)


@pytest.mark.parametrize("insight", [0.0, 1.0])
def test_separate_rooms_are_told_what_was_assumed_and_how_to_say_otherwise(insight):
    notice = notices(rooms("fair", 0, insight=insight).reviews)["separate_groups"]
    assert "assumed" in notice.message
    assert notice.parts.fixes() == [Fix("piles", "random")]


@pytest.mark.parametrize("piles", ["random", "sorted"])
def test_a_chair_who_has_said_is_not_asked_again(piles):
    found = notices(rooms("fair", 0, insight=1.0).reviews, piles)
    assert "uneven_piles" not in found
    assert f"said to be {piles}" in found["separate_groups"].message
    assert not found["separate_groups"].parts.fixes()


def test_each_notice_names_whom_it_is_about():
    grid = [[3, 3, 3, _, _], [1, _, _, _, _], [_, _, _, 2, _], [_, _, _, _, _]]
    found = notices(from_grid(grid, 1, 5))
    for code, name in [
        ("flat_reviewers", "R1"),
        ("one_off_reviewers", "R2"),
        ("separate_groups", "R3"),
        ("idle_reviewers", "R4"),
        ("unreviewed_submissions", "S5"),
    ]:
        assert name in found[code].message
