import pytest

from tests.reading.clean.drafts import ROWS, advice, cleaned, draft, warned
from xlcal import InputError
from xlcal.reading.findings import Assumption
from xlcal.scale import Scale
from xlcal.sheets.cells import Sheet

PLACES = [
    (who, f"P{n}", place)
    for who, places in (("Ann", "1324"), ("Bob", "2314"), ("Cy", "1423"))
    for n, place in enumerate(places)
]


def test_a_guessed_scale_and_direction_are_on_record():
    assert cleaned(ROWS).receipt.assumed == (
        Assumption("scale", "1 to 5", "scale"),
        Assumption("direction", "higher is better", "scale"),
    )
    assert cleaned(ROWS, scale="1:5").receipt.assumed == ()


@pytest.mark.parametrize("cut", [{"accept": 2}, {"budget": 100}, {"prizes": 1}])
def test_an_assumed_direction_is_a_warning_once_it_chooses_winners(cut):
    assert not cleaned(ROWS).notices
    assert advice(warned(cleaned(ROWS, **cut))["direction_assumed"]) == {"scale": "5:1"}
    assert not cleaned(ROWS, scale="1:5", **cut).notices
    assert not cleaned(draft(ROWS, captions=["Score (5 = best)"]), **cut).notices
    assert not cleaned([("Ann", "P1", "Yes"), ("Ann", "P2", "No")], **cut).notices


@pytest.mark.parametrize(
    ("fields", "scale"),
    [
        ({"columns": {"score": "Score (1=best, 5=worst)"}}, Scale(5, 1)),
        ({"captions": ["Spring round", "Lower scores are better"]}, Scale(5, 1)),
        ({"columns": {"score": "Rank"}}, Scale(5, 1)),
        ({"columns": {"score": "Rank (5 = best)"}}, Scale(1, 5)),
        ({"captions": ["Final ranking"]}, Scale(1, 5)),
        ({"columns": {"score": "Mark (5 = top)"}, "captions": ["Risk: 1 = best"]}, Scale(1, 5)),
    ],
)
def test_a_sheet_that_says_which_way_is_up_is_believed(fields, scale):
    reading = cleaned(draft(ROWS, **fields))
    assert (reading.reviews.scale, warned(reading)) == (scale, {})


def test_a_declared_scale_wins_over_the_sheet_but_not_silently():
    reading = cleaned(draft(ROWS, captions=["1 = excellent, 5 = poor"]), scale="1:5")
    assert reading.reviews.scale == Scale(1, 5)
    assert advice(warned(reading)["direction_contradicted"]) == {"scale": "5:1"}


def test_criteria_that_run_in_opposite_directions_are_a_warning():
    rows = [(*row, row[2]) for row in ROWS]
    found = draft(rows, {"Merit": 1, "Risk": 1}, captions=["Merit (5=best)", "Risk (1=best)"])
    assert "mixed_directions" in warned(cleaned(found))


@pytest.mark.parametrize(
    ("captions", "doubts"),
    [
        (["Merit", "Risk (1=best)"], ["mixed_directions"]),
        (["Merit (1=best)", "Risk (1=best)"], []),
        (["Lower is better", "Merit", "Risk (1=best)"], []),
    ],
)
def test_a_key_in_only_one_criterions_heading_is_a_warning(captions, doubts):
    rows, weights = [(*row, row[2]) for row in ROWS], dict.fromkeys(captions[-2:], 1)
    captions = captions[:-2]
    assert list(warned(cleaned(draft(rows, weights, captions=captions)))) == doubts
    assert not cleaned(draft(rows, weights, captions=captions), scale="5:1").notices


@pytest.mark.parametrize(
    ("name", "rows", "best"),
    [
        ("Scores", {2: {3: 5, 5: "Lower scores are preferred"}}, 1),
        ("Scores", {2: {3: 5, 6: "1 = excellent"}, 3: {3: 4, 6: "5 = poor"}}, 1),
        ("Scores", {2: {3: 5, 6: 1, 7: "Accept"}, 3: {3: 4, 6: 5, 7: "Reject"}}, 5),
        ("Round 1 (top)", {}, 5),
        ("Scores (1 = best)", {}, 1),
        ("Scores", {1: {4: "Comment"}, 2: {3: 5, 4: "Lower is better"}}, 5),
    ],
)
def test_a_key_may_stand_beside_the_table_but_a_comment_is_none(name, rows, best):
    assert cleaned(draft(ROWS, sheet=Sheet(name, rows))).reviews.scale.best == best


@pytest.mark.parametrize("key", ["1 = fund, 5 = drop", "Lower = more promising"])
def test_a_key_that_cannot_be_followed_is_a_warning_that_quotes_it(key):
    (doubt,) = cleaned(draft(ROWS, captions=[key])).notices
    assert key in doubt.message
    assert not cleaned(draft(ROWS, captions=[key]), **advice(doubt)).notices


def test_scores_that_run_like_places_are_a_warning_unless_the_sheet_speaks_of_ranks():
    assert advice(warned(cleaned(PLACES))["direction_assumed"]) == {"scale": "4:1"}
    reading = cleaned(draft(PLACES, captions=["The judges' rankings"]))
    assert (reading.reviews.scale, reading.notices) == (Scale(4, 1), ())
    assert not cleaned([*PLACES[:-1], ("Cy", "P3", 2)]).notices


@pytest.mark.parametrize(
    ("extra", "added"),
    [
        ([("Eve", "P1", 0), ("Fay", "P2", 0)], []),
        ([("Eve", "P1", 80), ("Eve", "P2", 30)], [4, 1.5]),
    ],
)
def test_following_the_refusal_of_scores_outside_the_scale(extra, added):
    with pytest.raises(InputError, match="Scores!C20 holds") as refusal:
        cleaned(ROWS + extra, scale="1:5")
    reading = cleaned(ROWS + extra, scale="1:5", **advice(refusal.value))
    assert reading.reviews.score.tolist() == [row[2] for row in ROWS] + added
