import datetime

import pytest

from tests.files import read, triples, warnings_of, write_csv, write_xlsx
from tests.reading.advice import offered, read_either
from xlcal import InputError
from xlcal.reading.from_range import read_range
from xlcal.scale import Scale
from xlcal.settings import settings_from

HEAD = ["Reviewer", "Paper", "Score"]
BODY = [["Ann", "P1", 4], ["Bob", "P1", 5], ["Ann", "P2", 2], ["Bob", "P2", 1]]
REVIEWS = {tuple(row) for row in BODY}


def listing(rows, **options):
    return read_range(rows, settings_from(options))


def extended(headings, *cells):
    return [[*HEAD, *headings], *([*row, *cells] for row in BODY)]


SAME_REVIEWS = {
    "other words": [["Judge", "Team", "Points (1-5)"], *BODY],
    "programmer's words": [["reviewer_id", "paperId", " RATING: "], *BODY],
    "German": [["Gutachter", "Beitrag", "Note"], *BODY],
    "a name": [["Name", "Submission", "Overall"], *BODY],
    "an unknown word for the score": [["Reviewer", "Paper", "Quality"], *BODY],
    "title above": [["Reviewer scores for each paper"], [], HEAD, *BODY],
    "two heading rows": [
        ["Reviewer", "Paper", "Scores"],
        [None, None, "Overall", "Clarity"],
        *([*row, 1] for row in BODY),
    ],
    "group headings above": [["Who", None, "Result"], HEAD, *BODY],
    "repeated headings": [HEAD, *BODY[:2], HEAD, *BODY[2:]],
    "total": [HEAD, *BODY, ["Total", None, 12]],
    "average under the papers": [HEAD, *BODY, [None, "Average", 3]],
    "other criteria": extended(["Clarity", "Novelty score", "Average score"], 1, 2, 3),
    "a criterion called contribution": [
        ["Reviewer", "Number", "Score", "Contribution"],
        *([*row, 2] for row in BODY),
    ],
    "an overall something else": extended(["Overall rank", "Overall clarity"], 1, 2),
    "average in the question": [
        [*HEAD[:2], "Overall rating (1 = below average)", "Novelty"],
        *([*row, 2] for row in BODY),
    ],
    "placeholder emails": extended(["Email"], "n/a"),
    "side by side, paired by name": [
        ["Paper", "Reviewer", "Second reviewer (if any)", "Second score", "Score", "Average"],
        ["P1", "Ann", "Bob", 5, 4, 4.5],
        ["P2", "Bob", "Ann", 2, 1, 1.5],
    ],
    "overall comments": extended(["Overall comments"], "Fine"),
    "confidential remarks": extended(["Confidential remarks"], "Fine"),
    "a late reviewer": [HEAD, *BODY, ["Cy", "P1", None]],
    "captions": [
        HEAD,
        ["Ann", "P1", "4: good"],
        ["Bob", "P1", "5 (top 5%)"],
        ["Ann", "P2", "2 - weak"],
        ["Bob", "P2", "1. Poor"],
    ],
    "side by side": [
        ["Paper", "Reviewer 1", "Score 1", "Reviewer 2", "Score 2", "Reviewer 3", "Score 3"],
        ["P1", "Ann", 4, "Bob", 5],
        ["P2", "Bob", 1, None, None, "Ann", 2],
    ],
}


@pytest.mark.parametrize("rows", SAME_REVIEWS.values(), ids=SAME_REVIEWS)
def test_a_list_as_people_lay_it_out(rows):
    reading = listing(rows)
    assert triples(reading) == REVIEWS
    assert reading.reviews.submissions == ("P1", "P2")
    assert reading.reviews.confidence is None
    assert not warnings_of(reading)


def test_every_row_is_accounted_for():
    rows = [
        HEAD,
        *BODY,
        ["Cy", "P1", None],
        ["Cy", "P2", "COI"],
        [None, "P3"],
        BODY[0],
        HEAD,
        ["Di", "P1", -1],
        ["Sum", None, 9],
        ["A note"],
    ]
    receipt = listing(rows, scale="1:5").receipt
    assert receipt.reviews_used == 4
    assert receipt.reviews_used + sum(receipt.skipped.values()) == len(rows) - rows.count(HEAD)


def test_one_criterion_can_be_chosen_as_the_score():
    rows = [["Reviewer", "Paper", "Novelty", "Clarity"], *([*row, 3] for row in BODY)]
    assert ("Ann", "P1", 3.5) in triples(listing(rows))
    assert triples(listing(rows, score_column="novelty")) == REVIEWS
    assert triples(listing(rows, score_column="C")) == REVIEWS
    with pytest.raises(InputError, match="No column is headed 'Merit'"):
        listing(rows, score_column="Merit")


def test_columns_under_unknown_headings_can_be_named():
    rows = [["Kuka", "Mikä", "Arvio", "Varmuus"], *([*row, 2] for row in BODY)]
    reading = listing(
        rows,
        reviewer_column="kuka",
        submission_column="Mikä",
        score_column="Arvio",
        confidence_column="Varmuus",
    )
    assert triples(reading) == REVIEWS
    assert reading.reviews.confidence.tolist() == [2] * 4


def test_a_list_without_reviewers_is_refused():
    for rows in (
        [row[1:] for row in [HEAD, *BODY]],
        [["Id", "Title", "Score"], [1, "a", 3.5], [2, "b", 4]],
    ):
        with pytest.raises(InputError, match="no individual reviewers.*Download"):
            listing(rows)


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ([None, "P3", 4], "Row 6, column 1 of the range names no reviewer"),
        (["Cy", None, 4], "Row 6, column 2 of the range names no submission"),
        (["#N/A", "P3", 4], "Row 6, column 1 of the range holds #N/A"),
        (["Cy", "P3", "#N/A"], "Row 6, column 3 of the range holds #N/A"),
        (["Ann", "P1", 3], "4 in row 2 and 3 in row 6"),
    ],
)
def test_a_bad_row_is_refused_by_its_place(row, complaint):
    with pytest.raises(InputError, match=complaint):
        listing([HEAD, *BODY, row])


def test_an_unquoted_decimal_comma_is_not_cut_off(tmp_path):
    (tmp_path / "a.csv").write_text("reviewer,paper,score\nAnn,P1,4,5\nBob,P1,3\n")
    with pytest.raises(InputError, match="Cell D2"):
        read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("scale", "negatives", "used"),
    [
        (None, [-1, -2], 6),
        ("1:5", [-1, -2], 4),
        ("-5:5", [-1], 5),
    ],
)
def test_negatives_in_a_list(scale, negatives, used):
    rows = [HEAD, *BODY, *(["Cy", f"P{n}", score] for n, score in enumerate(negatives, 1))]
    reading = listing(rows, scale=scale)
    assert (len(reading.reviews.score), warnings_of(reading)) == (used, "")


def test_a_lone_negative_value_is_asked_about():
    assert offered([HEAD, *BODY, ["Cy", "P1", -1]]) == [{"not_reviewed": ["-1"]}, {"scale": "-1:5"}]


def test_captions_show_when_lower_is_better():
    rows = [HEAD, ["Ann", "P1", "1: Strong accept"], ["Ann", "P2", "4: Reject"]]
    assert listing(rows).reviews.scale == Scale(4, 1)


def test_a_name_typed_two_ways_is_one_person():
    reading = listing([HEAD, ["Zoë  Ng", "P1", 4], ["ZOE\u0308 NG ", "P2", 2], ["Zoë Ng", "P3", 2]])
    assert reading.reviews.reviewers == ("Zoë Ng",)
    assert "'ZOË NG' as 'Zoë Ng'" in reading.notices[0].message


def test_emails_tell_namesakes_apart_and_join_spellings():
    rows = [
        [*HEAD, "Email"],
        ["Li Wei", "P1", 4, "a@example.org"],
        ["Li Wei", "P1", 2, "b@example.org"],
        ["Jo", "P1", 3, "J@example.org"],
        ["Jo B.", "P2", 3, "j@example.org"],
        ["Jo", "P3", 1, None],
    ]
    assert listing(rows).reviews.reviewers == (
        "Li Wei (a@example.org)",
        "Li Wei (b@example.org)",
        "Jo",
    )
    assert len(listing(rows, drop_reviewers=["B@example.org"]).reviews.score) == 4
    with pytest.raises(InputError, match="Several reviewers"):
        listing(rows, drop_reviewers=["Li Wei"])
    with pytest.raises(InputError, match="No reviewer is called 'Joe'.*Jo"):
        listing(rows, drop_reviewers=["Joe"])


def test_ids_stay_as_the_chair_sees_them(tmp_path):
    ids = ["007", "7", "3E0007", "17.0", "1.1", "1.10"]
    path = write_csv(tmp_path / "a.csv", [HEAD, *(["Ann", name, 3] for name in ids)])
    assert read(path).reviews.submissions == tuple(ids)

    def pad(sheet):
        sheet["B2"].number_format = "000"

    path = write_xlsx(
        tmp_path / "a.xlsx", [HEAD, ["Ann", 7, 3], ["Ann", 17.0, 3], ["Bob", "17", 2]], pad
    )
    assert read(path).reviews.submissions == ("007", "17")


def test_a_label_merged_over_rows_stands_in_each(tmp_path):
    def merge(sheet):
        sheet.merge_cells("B2:B3")
        sheet.merge_cells("B4:B5")

    assert triples(read(write_xlsx(tmp_path / "a.xlsx", [HEAD, *BODY], merge))) == REVIEWS


@pytest.mark.parametrize(
    ("heading", "earlier", "later"),
    [
        ("Version", 9, 10),
        ("Updated", "2026-03-04T10:00:00+02:00", "2026-03-04T09:00:00Z"),
        ("Last modified", "3/13/2026 11:21:39 AM -08:00", "3/13/2026 1:21:39 PM -08:00"),
        ("Date", "28.02.2026", "01.03.2026"),
        ("Date", "4 Mar 2026", "April 1, 2026"),
        ("Timestamp", datetime.datetime(2026, 3, 4), datetime.datetime(2026, 3, 4, 8)),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_later_version_wins(heading, earlier, later, order):
    rows = [["Ann", "P1", 1, earlier], ["Ann", "P1", 5, later]][::order]
    reading = listing([[*HEAD, heading], *rows])
    assert triples(reading) == {("Ann", "P1", 5)}
    assert "row 2" in warnings_of(reading) and "row 3" in warnings_of(reading)


def test_dates_that_read_either_way_settle_nothing():
    with pytest.raises(InputError, match="which is later"):
        listing([[*HEAD, "Date"], ["Ann", "P1", 1, "3/4/2026"], ["Ann", "P1", 5, "4/3/2026"]])


def test_confidence_in_words_letters_and_captions():
    cells = ["4: expert", "High", "Z", None]
    rows = [[*HEAD, "Confidence"], *([*row, cell] for row, cell in zip(BODY, cells, strict=True))]
    assert listing(rows).reviews.confidence == pytest.approx([4, 3, 1, float("nan")], nan_ok=True)
    assert listing(rows, confidence_column="none").reviews.confidence is None
    rows[4][3] = "#REF!"
    with pytest.raises(InputError, match="Row 5, column 4 .* not a confidence"):
        listing(rows)


def test_one_email_for_different_people_does_not_merge_them():
    reading = listing(extended(["Email"], "secretary@example.org"))
    assert triples(reading) == REVIEWS
    assert "told apart by name alone" in warnings_of(reading)


def test_one_id_may_have_its_title_retyped_but_not_another_title():
    rows = [[*HEAD, "Title"], ["Ann", 1, 5, "On deep nets"], ["Bob", 1, 1, "On deap nets."]]
    assert read_either(rows).reviews.submissions == ("1",)
    assert len(offered([*rows, ["Cy", 1, 3, "Wide trees"]])) == 2


def test_one_id_in_two_tracks_is_asked_about():
    rows = [[*HEAD, "Track"], ["Ann", 1, 5, "Long"], ["Bob", 1, 1, "Short"]]
    assert offered(rows) == [{"submissions_at": "B2:B+D2:D"}, {"submission_column": "Paper"}]


def test_a_score_beside_no_reviewer_is_refused():
    rows = [
        ["Paper", "Reviewer 1", "Score 1", "Reviewer 2", "Score 2", "Score 3"],
        ["P1", "Ann", 4, "Bob", 5, 1],
    ]
    with pytest.raises(InputError, match="reviewer for 'Score 3'"):
        listing(rows)


def test_a_percentage_among_points_is_refused():
    with pytest.raises(InputError, match="a share or points"):
        listing([HEAD, ["Ann", "P1", "80%"], ["Bob", "P1", 75]])


def test_captions_show_when_confidence_runs_backwards():
    rows = [[*HEAD, "Confidence"], [*BODY[0], "1: Very confident"], [*BODY[1], "3: Not confident"]]
    assert listing(rows).reviews.confidence.tolist() == [3, 1]


@pytest.mark.parametrize(
    ("heading", "out", "others"),
    [
        ("Status", "Saved as draft", "Done"),
        ("Review status", "Recused", "complete"),
        ("Submitted?", "No", "Yes"),
        ("Is draft", "TRUE", "FALSE"),
        ("Do you have a conflict of interest?", "Yes", "No"),
        ("COI", "x", None),
    ],
)
def test_a_review_that_its_row_calls_unfinished_or_conflicted_does_not_count(heading, out, others):
    reading = read_either(
        [[*HEAD, heading], *([*row, others] for row in BODY), ["Cy", "P1", 1, out]]
    )
    assert (triples(reading), sum(reading.receipt.skipped.values())) == (REVIEWS, 1)


@pytest.mark.parametrize("heading", ["I have no conflict", "Conflicts declared"])
def test_a_box_that_everyone_ticks_is_no_conflict(heading):
    assert triples(read_either([[*HEAD, heading], *([*row, "Yes"] for row in BODY)])) == REVIEWS


def test_a_reviewer_who_is_named_beside_a_submission_has_a_conflict():
    rows = [["Paper", "Ann", "Bob", "Cy", "Conflicts"], ["P1", 4, 5, 1, "cy"], ["P2", 2, 1]]
    assert triples(read_either(rows)) == REVIEWS
