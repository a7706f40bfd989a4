import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.builders import TABLE_1
from xlcal import pipeline, rank_grid, udfs
from xlcal.excel.templates import example
from xlcal.report.tables import ranking_table
from xlcal.udfs import sharing

IN_LINE = [udfs.CALIBRATE_SCORES, udfs.RATE_SCORES, udfs.COMBINED_SCORES]
ALL = [getattr(udfs, name) for name in udfs.__all__ if name != "REVIEW_LIST"]
Z_STAR = [0, 0.045520, 0.182558, 0.401901, 0.532041, 0.680888, 0.754469, 0.916255, 1]
WORKSHOP = example.workshop()
RUBRIC = [
    ["Judge", "Team", "Idea (75%)", "Demo (25%)"],
    *([judge, team, idea, 6 - idea] for judge in "AB" for idea, team in enumerate("WXYZ", 1)),
]


def transposed(rows):
    return [list(row) for row in zip(*rows, strict=True)]


def column(table, heading):
    return [row[table[0].index(heading)] for row in table[1:]]


def refusal(answer):
    [[message]] = answer
    assert message.startswith("#XLCAL ") and "\n" not in message and "fault in xlcal" not in message
    return message


def test_the_papers_example():
    assert udfs.CALIBRATE_SCORES(TABLE_1) == [pytest.approx(Z_STAR, abs=1e-6)]
    weights = transposed(udfs.RATE_WEIGHTS(TABLE_1))
    assert weights == [pytest.approx([0.9746, 0.9955, 0.9954, 1, 0.6750], abs=1e-4)]
    scores = [0.2489, 0.2789, 0.2195, 0.5022, 0.4579, 0.6791, 0.6680, 0.7494, 0.7935]
    assert udfs.RATE_SCORES(TABLE_1) == [pytest.approx(scores, abs=1e-4)]


def test_scores_come_back_on_the_scale_that_they_were_given_in():
    backwards = [[cell and 5 - 4 * cell for cell in row] for row in TABLE_1]
    for function in (udfs.CALIBRATE_SCORES, udfs.RATE_SCORES):
        [unit] = function(TABLE_1)
        expected = [5 - 4 * value for value in unit]
        assert function(backwards, worst=5, best=1) == [pytest.approx(expected)]
    [unscaled] = udfs.CALIBRATE_SCORES([[cell and 10 * cell for cell in row] for row in TABLE_1])
    assert unscaled == pytest.approx(Z_STAR, abs=1e-6)


@pytest.mark.parametrize("function", [*IN_LINE, udfs.RATE_WEIGHTS])
def test_results_turn_with_the_grid(function):
    turned = function(transposed(TABLE_1), reviewers_in_columns=True)
    assert np.allclose(transposed(turned), function(TABLE_1))
    assert np.shape(turned) == ((1, 5) if function is udfs.RATE_WEIGHTS else (9, 1))


@pytest.mark.parametrize("function", IN_LINE)
def test_an_empty_line_keeps_its_place_unless_it_is_last(function):
    padded = [[None] * 12, *([None, *row[:4], "", *row[4:], None] for row in TABLE_1), [None] * 12]
    [plain] = function(TABLE_1)
    assert function(padded) == [pytest.approx(["", *plain[:4], "", *plain[4:]])]
    assert udfs.RATE_WEIGHTS(padded) == [[""], *udfs.RATE_WEIGHTS(TABLE_1)]


def test_zero_is_a_score_and_a_negative_is_one_only_on_a_signed_scale():
    assert udfs.RATE_SCORES([[0, -1, 2]]) == [[0, "", 2]]
    assert udfs.RATE_SCORES([[0, -3, 3]], worst=-3, best=3) == [[0, -3, 3]]
    assert "Warning" in column(udfs.REVIEW_CHECK([[-2, 1, 3], [-3, -1, 2]]), "Check")


@pytest.mark.parametrize(
    "scale",
    [
        {"worst": "D", "best": "A"},
        {"worst": "D,C,B,A"},
        {"worst": "D:A"},
        {"worst": [["D"], ["C"], ["B"], ["A"], [None]], "best": [[None]]},
        {"worst": [["D", "C", "B", "A"]]},
    ],
)
def test_letters_and_words(scale):
    assert udfs.RATE_SCORES([["a", "C", "D", "n/a", "B"]], **scale) == [
        pytest.approx([4, 2, 1, "", 3])
    ]


def test_rates_words_and_captioned_numbers():
    for scale in ({}, {"worst": "Strong Reject", "best": "Strong Accept"}):
        assert udfs.RATE_SCORES([["weak accept", "Neutral"]], **scale) == [[0.7, 0.5]]
    assert udfs.RATE_SCORES([["8: accept", "3"]]) == [[8, 3]]


@pytest.mark.parametrize(("accept", "slots"), [(8, 8), (8.0, 8), ("25%", 5), (0.25, 5), (1, 1)])
def test_what_to_accept(accept, slots):
    chances = column(udfs.REVIEW_RANKING(WORKSHOP, accept, 1, 10), "Chance of making the cut")
    assert sum(chances) == pytest.approx(slots, abs=1e-3)


def test_a_quota_for_each_track():
    reviews = [["Reviewer", "Paper", "Track", "Score"]] + [
        [reviewer, paper, "Long" if paper < 4 else "Short", paper + 1]
        for reviewer in "XY"
        for paper in range(1, 7)
    ]
    ranking = udfs.REVIEW_RANKING(reviews, "Long=2,Short=1")
    chances = column(ranking, "Chance of making the cut")
    assert column(ranking, "Track") == ["Long"] * 3 + ["Short"] * 3
    assert (sum(chances[:3]), sum(chances[3:])) == pytest.approx((2, 1), abs=1e-3)


def test_the_ranking_is_the_commands_table():
    result = rank_grid(WORKSHOP, accept=8, scale="1:10", method="rate", beta=0.7)
    expected = [["" if c is None else c for c in row] for row in ranking_table(result).cells()]
    assert udfs.REVIEW_RANKING(WORKSHOP, 8, 1, 10, False, " RATE ", 0.7) == expected
    assert udfs.REVIEW_RANKING(WORKSHOP, 8, 1, 10, False, "rate") != expected


def test_the_default_method_is_auto():
    random = np.random.default_rng(0)
    fair = (10 + random.normal(size=30) + random.normal(size=(6, 30))).round(1)
    rankings = {m: udfs.REVIEW_RANKING(fair, method=m) for m in (None, "auto", "combined")}
    assert rankings[None] == rankings["auto"] != rankings["combined"]


@pytest.mark.parametrize(
    ("headings", "means"),
    [
        (["Idea (75%)", "Demo (25%)"], [3.5, 3, 2.5, 2]),
        (["Idea (25%)", "Demo (75%)"], [4, 3.5, 3, 2.5]),
    ],
)
def test_a_rubrics_score_is_the_weighted_mean_of_its_criteria(headings, means):
    rubric = [[*RUBRIC[0][:2], *headings], *RUBRIC[1:]]
    assert column(udfs.REVIEW_RANKING(rubric), "Plain mean") == pytest.approx(means)
    assert column(udfs.REVIEWER_REPORT(rubric), "Reviewer") == ["A", "B"]
    assert any("Idea" in line for line in column(udfs.REVIEW_CHECK(rubric), "Finding"))


def test_the_check_names_the_mode():
    assert any("exact mode" in line for line in column(udfs.REVIEW_CHECK(TABLE_1), "Finding"))


@pytest.mark.parametrize("start", "=+-@")
def test_a_name_cannot_come_back_as_a_formula(start):
    reviews = [["Reviewer", "Paper", "Score"], [f"{start}SUM(1)", f"{start}A1", 3], ["B", "P", 1]]
    assert f"'{start}A1" in column(udfs.REVIEW_RANKING(reviews), "Submission")
    assert f"'{start}SUM(1)" in column(udfs.REVIEWER_REPORT(reviews), "Reviewer")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scores": [[None, ""]]}, "no scores in the range"),
        ({"scores": [[0.1, "0.4 or so"]]}, "Row 1, column 2 of the range holds '0.4 or so'"),
        ({"worst": 0, "best": 0.5}, "Row 1, column 4 of the range holds 0.67"),
        ({"worst": 0}, "needs both"),
        ({"best": 1}, "needs both"),
        ({"worst": 1, "best": 1}, "two different numbers"),
        ({"worst": [["no", "yes"]], "best": 1}, "leave out its best"),
        ({"worst": [["no", "yes, but"]]}, "comma"),
        ({"beta": 2}, "beta is 2"),
        ({"beta": True}, "beta is True"),
        ({"beta": [[0.1, 0.2]]}, "beta is a range of 2 values"),
        ({"rounds": 2.5}, "whole number"),
        ({"reviewers_in_columns": "rows"}, "Give TRUE or FALSE"),
    ],
)
def test_bad_input_gives_one_line(arguments, message):
    assert message in refusal(udfs.RATE_SCORES(**{"scores": TABLE_1} | arguments))


def test_the_exact_mode_names_the_reviewer_who_breaks_it():
    assert "R6" in refusal(udfs.CALIBRATE_SCORES([*TABLE_1, [0.5]], mode="exact"))


def test_a_fault_of_ours_gives_one_line_too(monkeypatch):
    monkeypatch.setattr(sharing, "read_scores", lambda *_: 1 / 0)
    [[message]] = udfs.RATE_SCORES(TABLE_1)
    assert message.startswith("#XLCAL This is a fault in xlcal") and "Traceback" not in message


CELLS = st.one_of(
    st.none(),
    st.integers(-3, 9),
    st.floats(),
    st.booleans(),
    st.sampled_from(["", "A", "#N/A", "x"]),
)


@pytest.mark.parametrize("function", ALL)
@settings(max_examples=15)
@given(
    st.lists(st.lists(st.none() | st.integers(-1, 5), min_size=3, max_size=3), max_size=4),
    st.lists(CELLS, max_size=3),
)
def test_any_input_gives_a_block_of_cells_or_a_refusal(function, scores, others):
    for answer in (function(scores), function(TABLE_1, *others), function([others, *scores])):
        if str(answer[0][0]).startswith("#XLCAL"):
            refusal(answer)
        assert len({len(row) for row in answer}) == 1
        assert all(type(cell) is str or np.isfinite(cell) for row in answer for cell in row)


def test_formulas_on_one_range_share_one_fit(monkeypatch):
    fitted, fit = [], pipeline.fit_combined
    monkeypatch.setattr(pipeline, "fit_combined", lambda *given: fitted.append(1) or fit(*given))
    sharing._fits.cache_clear()
    udfs.REVIEW_RANKING(WORKSHOP, 8)
    udfs.REVIEWER_REPORT([*WORKSHOP, [None]])
    udfs.REVIEW_CHECK(WORKSHOP, beta=0.5)
    udfs.COMBINED_SCORES([row[1:] for row in WORKSHOP[1:]])
    assert len(fitted) == 1
    for score in range(1, 30):
        assert udfs.RATE_SCORES([[0, score]]) == [[0, score]]
    udfs.REVIEW_CHECK(WORKSHOP)
    assert len(fitted) == 2


@pytest.mark.parametrize("function", [*IN_LINE, udfs.RATE_WEIGHTS])
@pytest.mark.parametrize(
    ("rows", "edges"),
    [
        (WORKSHOP, "first row and first column"),
        ([row[1:] for row in WORKSHOP], "first row"),
        ([["Judge", *range(1, 21)], *WORKSHOP[1:]], "first column"),
        ([[None, "A1", "B2"], ["Ann", 4, 5], ["Bob", 3, 1]], "first row and first column"),
        (
            [["", "Oak", "Elm"], ["Ann", "ok", "top"], ["Bo", "top", "ok"]],
            "first row and first column",
        ),
    ],
)
def test_headings_among_the_scores(function, rows, edges):
    for scale in ({}, {"worst": 1, "best": 10}):
        message = refusal(function(rows, **scale))
        assert f"names in its {edges}. Select the scores alone" in message
        assert "REVIEW_RANKING" in message


def test_words_and_slips_are_not_taken_for_headings():
    words = [["poor", "fine", "great"], ["great", "poor", "fine"], ["fine", "great", "poor"]]
    assert "If your scores are words" in refusal(udfs.RATE_SCORES(words))
    assert "Row 1, column 1" in refusal(udfs.RATE_SCORES([["four", 2, 3], [1, 2, 3]]))
