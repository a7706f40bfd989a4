"""Made-up tables in the shapes of published score files that are hard to read unaided."""

import pytest

import xlcal
from tests.files import SAMPLES, read, run
from tests.reading.advice import answered, means, offered, outcomes, question

LAYOUTS = SAMPLES / "layouts"
CRITERIA = {"criteria_at": "C1:E1"}

# Where the scores, reviewers and submissions are, and other options. Then the reviews, reviewers,
# submissions and the best plain mean, which were worked out apart from xlcal.
CASES = {
    "summary-sheet-counted-again.xlsx": (
        ("D2:D", "sheet", "A2:A", {"ignore": "Together"}),
        (12, 3, 4, 18.67),
    ),
    "score-averaged-with-flags.csv": (("C2:C", "A2:A", "B2:B", {}), (18, 3, 6, 17.33)),
    "stacked-judges-transposed.xlsx": (
        ("I5:I7,I11:I13,I17:I19", "C3,C9,C15", "C5:C", {}),
        (9, 3, 3, 39.67),
    ),
    "code-column-as-reviewer.csv": (("C2:G", "C1:G1", "A2:A", {}), (90, 5, 18, 3.6)),
    "transposed-with-other-marks.csv": (("B2:E", "B1:E1", "A2:A", {}), (24, 4, 6, 91.5)),
    "item-is-the-criterion.csv": (
        ("D2:D", "C2:C", "A2:A", {"criteria_at": "B2:B"}),
        (18, 3, 6, 3.83),
    ),
    "side-by-side-tall-heading.xlsx": (
        ("D4:D,G4:G,J4:J", "C4:C,F4:F,I4:I", "B4:B", {}),
        (24, 4, 8, 85),
    ),
    "list-taken-for-grid.csv": (
        ("F2:F", "A2:A", "B2:B+D2:D", {"criteria_at": "E2:E"}),
        (12, 4, 6, 25.75),
    ),
    "two-column-id.csv": (("D2:D", "A2:A", "B2:B+C2:C", {}), (24, 4, 6, 9.75)),
    "grid-with-repeated-rows.csv": (
        ("D2:G", "D1:G1", "A2:A", {"where": "rodzaj=dane", "repeats": "mean"}),
        (24, 4, 6, 24),
    ),
    "text-between-judges.csv": (
        ("G2:G,I2:I,K2:K", "G1:K1", "A2:A", {"repeats": "mean"}),
        (12, 3, 4, 84),
    ),
    "stars-guest-and-sd.csv": (("B2:F", "B1:F1", "A2:A", {}), (25, 5, 6, 4.25)),
    "stacked-entries.xlsx": (
        ("C5:E8,C13:E16,C21:E24", "C3:E3", "A3,A11,A19", {"criteria_at": "B5:B"}),
        (9, 3, 3, 8.92),
    ),
    "two-letter-grades.csv": (("D2:D", "B2:B", "A2:A", {}), (18, 3, 6, 5.67)),
    "unknown-headings.csv": (("H2:H", "I2:I", "C2:C", {"repeats": "mean"}), (9, 3, 3, 9.17)),
    "open-document.ods": (("B2:E", "B1:E1", "A2:A", {}), (24, 4, 6, 8.25)),
    "last-criterion.csv": (("C2:E", "A2:A", "B2:B", CRITERIA), (6, 2, 3, 3.83)),
    "namesake-teams.csv": (("D2:D", "A2:A", "B2:B+C2:C", {}), (12, 4, 6, 5)),
    "total-with-a-gap.csv": (("C2:E", "A2:A", "B2:B", CRITERIA), (6, 2, 3, 5)),
}
# No answer that xlcal offers leads to these, so the chair has to point.
NEED_POINTING = {"stacked-entries.xlsx", "grid-with-repeated-rows.csv"}


def figures(reading):
    reviews, best = reading.reviews, max(means(reading).values())
    reviewers = int((reviews.reviewer_counts > 0).sum())
    return len(reviews.score), reviewers, len(means(reading)), round(best, 2)


@pytest.mark.parametrize("name", CASES)
def test_pointed_at_it_is_right_and_nothing_is_asked(name):
    (scores, reviewers, submissions, others), right = CASES[name]
    pointed = {"scores_at": scores, "reviewers_at": reviewers, "submissions_at": submissions}
    assert figures(read(LAYOUTS / name, **pointed, **others)) == right


@pytest.mark.parametrize("name", CASES)
def test_unaided_it_is_right_or_a_question(name):
    _, right = CASES[name]
    if name in NEED_POINTING:
        assert not list(outcomes(LAYOUTS / name, most_answers=0))
    else:
        assert answered(LAYOUTS / name, lambda reading: figures(reading) == right)[0]


@pytest.mark.parametrize(
    ("name", "shown", "options", "mean"),
    [
        ("last-year.csv", "Last year", {"scores_at": "B2:D"}, 8.67),
        ("penalty.csv", "Penalty", {"scores_at": "C2:D"}, 4.5),
        ("ignored-review.csv", "Ignored", {"where": "Ignored=no"}, 4.67),
    ],
)
def test_what_leaves_no_trace_is_shown_and_one_option_mends_it(
    name, shown, options, mean, tmp_path
):
    assert shown in run("process", LAYOUTS / name, "-o", tmp_path / "a.csv").output
    assert means(read(LAYOUTS / name, **options))["Atlas"] == pytest.approx(mean, abs=0.005)


def test_one_judges_rubric():
    reading = read(LAYOUTS / "lone-rubric.csv", reviewers_at="file", criteria_at="B1:D1")
    assert reading.reviews.reviewers == ("lone-rubric",)
    assert [each.name for each in reading.panel.criteria] == ["Idea", "Demo", "Pitch"]


def test_files_that_share_no_submission_may_each_be_a_judge():
    assert (
        question(LAYOUTS / "unlinked-judges").answers[0].meaning.startswith("Reviewers: Ann, Bob.")
    )


def test_a_letter_for_a_digit_is_merged_by_one_answer():
    merged = read(LAYOUTS / "letter-for-digit.csv", **offered(LAYOUTS / "letter-for-digit.csv")[0])
    assert "T-01" in means(merged) and "T-O1" not in means(merged)


def test_a_heading_that_is_no_word_for_a_score_asks_which_way_is_up():
    scales = [options["scale"] for options in offered(LAYOUTS / "priority.csv")]
    assert scales[0] == scales[1][::-1]


def test_always_last_of_two_wins_no_prize():
    result = xlcal.rank_file(LAYOUTS / "places-in-uneven-piles.csv", prizes=3)
    assert "Ivory" not in [submission.id for submission in result.submissions[:3]]


def test_a_no_show_is_named_in_every_cell_and_may_be_a_zero():
    asked = question(LAYOUTS / "no-show.csv")
    assert str(asked).count("which is not a score") == 3
    as_zero, as_unreviewed = (read(LAYOUTS / "no-show.csv", **a.options) for a in asked.answers)
    assert [means(each)["Atlas"] for each in (as_zero, as_unreviewed)] == pytest.approx(
        [28 / 9, 14 / 3]
    )


def test_grades_between_letters_get_a_scale():
    assert offered(LAYOUTS / "two-letter-grades.csv") == [{"scale": "D,C,BC,B,AB,A"}]
