from dataclasses import replace

import pytest

from tests.reading.clean.drafts import ROWS, SHEET, SIX_MEANS, cleaned, draft, means, warned

WITHOUT_P1 = {name: mean for name, mean in SIX_MEANS.items() if name != "P1"}


def marked(**marks):
    marks = {name: frozenset(cells) for name, cells in marks.items()}
    return draft(ROWS, sheet=replace(SHEET, **marks))


@pytest.mark.parametrize("column", [2, 3], ids=["its name", "its scores"])
def test_a_submission_that_is_struck_through_is_not_ranked(column):
    found = marked(struck=[(2, column), (3, column), (4, column)])
    reading = cleaned(found)
    assert (means(reading), warned(reading)) == (pytest.approx(WITHOUT_P1), {})
    assert reading.panel.withdrawn == {"P1": "struck through"}
    assert reading.receipt.skipped == {"struck through": 3}
    assert means(cleaned(found, keep="struck")) == pytest.approx(SIX_MEANS)


def test_one_struck_score_is_left_out_and_named():
    reading = cleaned(marked(struck=[(5, 3)]))
    assert (means(reading)["P2"], reading.notices[0].location) == (1.5, "Scores!C5")


def test_hidden_rows_may_be_only_filtered_so_the_chair_says():
    found = marked(hidden_rows=[2, 3, 4])
    assert list(warned(cleaned(found))) == ["hidden_scores"]
    for options, right in (({"keep": "hidden"}, SIX_MEANS), ({"ignore": "hidden"}, WITHOUT_P1)):
        reading = cleaned(found, **options)
        assert (means(reading), warned(reading)) == (pytest.approx(right), {})
    assert not warned(cleaned(found, drop_submissions="P1"))


@pytest.mark.parametrize(
    "marks", [{"hidden_columns": [3]}, {"struck": [(row, 3) for row in range(2, 20)]}]
)
def test_a_mark_on_every_score_means_only_that_they_are_done(marks):
    reading = cleaned(marked(**marks))
    assert (means(reading), reading.notices) == (pytest.approx(SIX_MEANS), ())
