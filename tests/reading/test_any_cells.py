"""Whatever a sheet holds, the answer is a reading or a message, and never a traceback."""

import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from xlcal import InputError
from xlcal.reading.from_range import read_range, read_rows, read_scores
from xlcal.settings import settings_from

HEADINGS = [
    *("Reviewer", "Paper", "Score", "Title", "Track", "Confidence", "Email", "ID", "Average"),
    *("Rank", "Max", "Comments", "Reviewer 1", "Score 1", "Reviewer 2", "Score 2", "Timestamp"),
    *("Score [P1]", "scores", "submission #", "member name", "Paper ID", "Q1 (Overall - Value)"),
]
VALUES = [
    *(None, None, None, 0, 1, 2, 3, 4.5, -1, -2, 101, 10**400, float("inf"), True, "Ann", "Bob"),
    *(
        "A",
        "b",
        "n/a",
        "#N/A",
        "3: good",
        "Neutral",
        "80%",
        "Overall: 2",
        datetime.date(2026, 3, 4),
    ),
]
ROWS = st.lists(st.sampled_from(VALUES), max_size=6)
SHEETS = st.builds(
    lambda above, headings, rows: [*above, headings, *rows],
    st.lists(ROWS, max_size=1),
    st.lists(st.sampled_from(HEADINGS + VALUES[:8]), max_size=6),
    st.lists(ROWS | st.lists(st.sampled_from(VALUES[:9] + HEADINGS[:12]), max_size=6), max_size=6),
)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "scale": st.sampled_from(["0:5", "-3:3", "C,B,A"]),
        "reviewers_in": st.just("columns"),
        "range": st.just("B2:E6"),
        "anonymous": st.just(True),
        "yes": st.just(True),
        "scores_at": st.sampled_from(["B2:D", "C2:C", "B2:B,D2:D", "A1:F9"]),
        "reviewers_at": st.sampled_from(["A2:A", "B1:D1", "none", "row", "A2:A+B2:B"]),
        "submissions_at": st.sampled_from(["A2:A", "B2:B", "B1:D1", "A1"]),
        "criteria_at": st.sampled_from(["B1:D1", "B2:B"]),
    },
)


def asked(rows, settings):
    return read_rows(rows, settings)[0]


@settings(max_examples=400)
@given(SHEETS, OPTIONS, st.sampled_from([read_range, asked, asked, read_scores]))
def test_any_cells_give_sound_reviews_or_a_message(rows, options, reader):
    try:
        reviews = reader(rows, settings_from(options)).reviews
    except InputError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert ((reviews.unit >= 0) & (reviews.unit <= 1)).all()
        assert len(set(zip(reviews.reviewer, reviews.submission, strict=True))) == len(
            reviews.score
        )
        assert len(set(reviews.submissions)) == len(reviews.submissions)
