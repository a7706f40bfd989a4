"""Organisers' files about which way is up and what is no score, from the file to the means."""

import pytest

from tests.files import SAMPLES, read, write_csv
from tests.reading.advice import question
from tests.reading.clean.drafts import SIX_MEANS, means, warned

FOLDER = SAMPLES / "organisers"


def best(reading):
    reviews = reading.reviews
    return reviews.submissions[reviews.mean_by_submission(reviews.unit).argmax()]


def followed(name):
    """The question, and the reading after its first answer."""
    asked = question(FOLDER / name)
    reading = read(FOLDER / name, **asked.answers[0].options)
    assert not warned(reading)
    return asked, reading


@pytest.mark.parametrize(
    ("name", "options", "first"),
    [
        ("one-is-best.csv", {}, "P5"),
        ("one-is-exceptional.csv", {}, "P5"),
        ("places-list.csv", {}, "P1"),
        ("places-list.csv", {"score_column": "Rank"}, "P1"),
    ],
)
def test_lower_is_better_where_the_sheet_says_so(name, options, first):
    reading = read(FOLDER / name, accept=2, **options)
    assert (best(reading), warned(reading)) == (first, {})


def test_a_grid_of_places():
    assert best(followed("places-grid.csv")[1]) == "P1"


@pytest.mark.parametrize("scale", [None, "0:10"])
def test_a_total_of_nothing(scale):
    reading = read(FOLDER / "total-of-nothing.xlsx", scale=scale)
    assert means(reading) == pytest.approx({"A": 9.5, "B": 22 / 3, "C": 3.5})
    assert not warned(reading)


@pytest.mark.parametrize("name", ["zero-for-blank.csv", "ninety-nine-for-blank.csv"])
def test_placeholders(name):
    assert means(followed(name)[1]) == pytest.approx(SIX_MEANS)


def test_a_slip():
    asked, reading = followed("eleven-for-one.csv")
    assert ("cell B6" in str(asked), means(reading)) == (True, pytest.approx(SIX_MEANS))


def test_a_judge_on_another_scale_is_converted_or_dropped():
    path = FOLDER / "one-judge-out-of-100.csv"
    converted, dropped, _ = (read(path, **each.options) for each in question(path).answers)
    assert (converted.reviews.score.max(), len(converted.reviews.reviewers)) == (5, 4)
    assert dropped.reviews.reviewers == ("Ann", "Bob", "Cy")


def test_misspelt_teams_are_merged_by_the_first_answer():
    asked, reading = followed("misspelt-teams.csv")
    assert "'DeepNets'" in str(asked) and "'Wide tree'" in str(asked)
    assert sorted(means(reading).values()) == pytest.approx(sorted(SIX_MEANS.values()))


def test_self_ratings():
    reading = read(FOLDER / "self-rating.csv")
    assert (best(reading), means(reading)["Boris"]) == ("Boris", pytest.approx(22 / 3))


def test_a_line_that_is_marked_out():
    assert list(read(FOLDER / "struck-through.xlsx").panel.withdrawn) == ["P1"]
    hidden = FOLDER / "hidden-row.xlsx"
    readings = [read(hidden, **answer.options) for answer in question(hidden).answers]
    assert [list(reading.panel.withdrawn) for reading in readings] == [[], ["P1"]]


def test_milestones():
    expected = {"T1": 11 / 3, "T2": 17 / 6, "T3": 5 / 3}
    assert means(followed("milestones.csv")[1]) == pytest.approx(expected)


def test_chinese_names():
    reading = followed("gbk.csv")[1]
    assert reading.reviews.reviewers == ("张伟", "李娜", "王芳", "刘洋")
    assert list(means(reading).values()) == pytest.approx(list(SIX_MEANS.values()))


@pytest.mark.parametrize(
    "lines",
    [
        "Reviewer,Paper,Quality,Seen|A,P1,4,3/4|B,P1,5,3/5|B,P2,1,3/5",
        "Paper,Ann,Bob|P1,4/5,5/5|P2,,1/5",
        "Judge,Team,Idea,Demo|A,P1,3/5,5/5|B,P1,5/5,5/5|B,P2,1/5,1/5",
    ],
)
def test_a_fraction_is_a_score_only_where_no_plain_numbers_are(lines, tmp_path):
    path = write_csv(tmp_path / "a.csv", [line.split(",") for line in lines.split("|")])
    assert means(read(path)) == {"P1": 4.5, "P2": 1}
