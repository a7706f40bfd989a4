import csv

import pytest

from tests.files import triples, warnings_of
from tests.reading.advice import answered, means, offered, question, read_either
from xlcal import InputError
from xlcal.reading.from_range import read_range
from xlcal.reading.vocabulary.weights import weighted
from xlcal.settings import settings_from

BODY = "Ann,A,5,1 | Bob,A,4,2 | Ann,B,2,5 | Bob,B,1,3"
EQUAL, THREE_TO_ONE = {"A": 3, "B": 2.75}, {"A": 3.75, "B": 2.125}


def rows_of(text):
    return list(csv.reader(text.split(" | ")))


def table(text, **options):
    return read_either(rows_of(text), **options)


LAYOUTS = {
    "names above the corner's row": ",Ann,,Bob, | Team,Idea,Demo,Idea,Demo | A,5,1,4,2 | B,2,5,1,3",
    "columns": f"Judge,Team,Idea,Demo | {BODY}",
    "rows": "Judge,Team,Criterion,Score | Ann,A,Idea,5 | Ann,A,Demo,1 | Bob,A,Idea,4 | Bob,A,Demo,2"
    " | Ann,B,Idea,2 | Ann,B,Demo,5 | Bob,B,Idea,1 | Bob,B,Demo,3",
    "rows with ids once": "Team,Judge,Part,Score | A,Ann,Idea,5 | ,,Demo,1 | ,Bob,Idea,4 | ,,Demo,2"
    " | B,Ann,Idea,2 | ,,Demo,5 | ,Bob,Idea,1 | ,,Demo,3",
    "rows of a grid": "Team,Criterion,Ann,Bob | A,Idea,5,4 | ,Demo,1,2 | B,Idea,2,1 | ,Demo,5,3",
    "under judges": "Team,Ann,,Bob, | ,Idea,Demo,Idea,Demo | A,5,1,4,2 | B,2,5,1,3",
    "over judges": "Team,Idea,,Demo, | ,Ann,Bob,Ann,Bob | A,5,4,1,2 | B,2,1,5,3",
    "a form": "Judge,A: Idea,A: Demo,B: Idea,B: Demo | Ann,5,1,2,5 | Bob,4,2,1,3",
    "a form's grid": "Timestamp,Your name,A [Idea],A [Demo],B [Idea],B [Demo]"
    " | 3/4/2026,Ann,5,1,2,5 | 3/4/2026,Bob,4,2,1,3",
    "slots": "Team,Judge 1,Idea 1,Demo 1,Judge 2,Idea 2,Demo 2 | A,Ann,5,1,Bob,4,2"
    " | B,Bob,1,3,Ann,2,5",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_the_option_weighs_the_criteria_in_any_layout(text):
    reading = table(text, criteria="Idea=3,Demo", scale="1:5")
    assert means(reading) == THREE_TO_ONE
    assert set(reading.reviews.reviewers) == {"Ann", "Bob"}
    assert [(c.name, c.weight) for c in reading.panel.criteria] == [("Idea", 0.75), ("Demo", 0.25)]
    assert not warnings_of(reading)


@pytest.mark.parametrize(
    "text",
    [
        f"Judge,Team,Idea (75%),Demo (25%) | {BODY}",
        f"Judge,Team,Idea x3,Demo | {BODY}",
        f"Judge,Team,75% Idea,25% Demo | {BODY}",
        f"Judge,Team,Idea (0.75),Demo (0.25) | {BODY}",
        f"Judge,Team,Idea (75%) [1-5],Demo (1-5; 25%) | {BODY}",
        f"Judge,Team,Idea（75%）,Demo（25%） | ,,points,points | {BODY}",
        f"Judge,Team,Overall (weight 3),Confidence (weight 1) | {BODY}",
        f"Judge,Team,Idea,Demo | Weight,,75%,25% | {BODY}",
        f",Weights,3,1 | Judge,Team,Idea,Demo | {BODY}",
        LAYOUTS["rows"].replace("Idea", "Idea (75%)").replace("Demo", "Demo (25%)"),
    ],
)
def test_weights_come_from_the_file(text):
    reading = table(text)
    assert (means(reading), warnings_of(reading)) == (THREE_TO_ONE, "")


@pytest.mark.parametrize("heading", ["Score (0-100%)", "Top 10", "Box 2", "Design /20"])
def test_other_figures_in_a_heading_are_no_weight(heading):
    assert weighted(heading).weight is None


def test_points_that_are_weighted_already_are_not_weighted_twice():
    text = "Judge,Team,Idea (80%),Demo (20%) | Ann,A,70,10 | Ann,B,62,20"
    found = [means(table(text, **options)) for options in offered(rows_of(text))]
    assert found == [{"A": 40, "B": 41}, {"A": 58, "B": 53.6}]


def test_the_files_own_total_is_the_score_unless_criteria_are_given():
    text = "Judge,Team,Idea,Demo,Zut | Ann,A,5,1,6 | Bob,A,4,2,6 | Ann,B,2,5,7 | Bob,B,1,3,4"
    assert means(table(text)) == {"A": 6, "B": 5.5}
    assert [(c.name, c.weight) for c in table(text).panel.criteria] == [("Idea", 0), ("Demo", 0)]
    assert means(table(text, criteria="Idea,Demo")) == means(table(text, ignore="Zut")) == EQUAL


def test_a_column_on_another_scale_is_asked_about_unless_the_scale_settles_it():
    text = "Judge,Team,Idea,Demo,Minutes | " + BODY.replace(" |", ",40 |") + ",25"
    assert offered(rows_of(text))[0] == {"criteria": "Idea,Demo"}
    with pytest.raises(InputError, match="scale='1:5'"):
        read_range(rows_of(text), settings_from())
    assert means(table(text, scale="1:5")) == EQUAL


def test_a_column_of_maximums_is_no_judge():
    text = "Team,Criterion,Max,Ann,Bob | A,Idea,5,5,4 | ,Demo,5,1,2 | B,Idea,5,2,1 | ,Demo,5,5,3"
    assert means(table(text)) == EQUAL


def test_a_heading_with_a_weight_is_no_total():
    text = "Judge,Team,Idea x1,Demo x1,Overall x1 | Ann,A,5,1,3 | Ann,B,2,2,2 | Bob,B,1,2,1.5"
    assert [c.name for c in table(text).panel.criteria if c.weight] == ["Idea", "Demo", "Overall"]


THREE = "Ann,A,5,1,3 | Bob,A,4,2,3 | Cy,A,2,4,3 | Ann,B,5,1,3 | Bob,B,1,1,1 | Cy,B,1,3,2"


@pytest.mark.parametrize("name", ["Budget", "Team", "Poster", "Title", "Code", "Clean code"])
def test_a_criterion_may_have_any_name(name):
    text = THREE.replace("A,", "Atlas,").replace("B,", "Brook,")
    reading = table(f"Judge,Startup,Idea,{name},Demo | {text}", scale="1:5")
    assert (means(reading), warnings_of(reading)) == ({"Atlas": 3, "Brook": 2}, "")


@pytest.mark.parametrize(
    "criteria",
    [
        "Merit,Budget,Impact",
        "Content,Confidence,Style",
        "Idea,Market position,Demo",
        "Design,Clean code,Budget",
    ],
)
def test_a_column_that_may_be_a_criterion_is_not_left_out_silently(criteria):
    text = f"Judge,Team,{criteria} | {THREE}"
    assert len(offered(rows_of(text), scale="1:5")) > 1
    assert means(table(text, criteria=criteria)) == {"A": 3, "B": 2}


@pytest.mark.parametrize(
    "headings, is_total, is_asked",
    [
        ("Score,Confidence,Total", False, False),
        ("Overall score,Clarity,Total", False, True),
        ("Score,Bonus,Total", True, False),
        ("Merit,Impact,Sum", True, False),
    ],
)
def test_a_total_that_takes_in_the_score(headings, is_total, is_asked):
    rows = "Ann,A,5,1,6 | Bob,A,4,2,6 | Ann,B,2,5,7 | Bob,B,1,3,4"
    right = {"A": 6, "B": 5.5} if is_total else {"A": 4.5, "B": 1.5}
    rows = rows_of(f"Judge,Team,{headings} | {rows}")
    _, answers = answered(rows, lambda reading: means(reading) == right)
    assert len(answers) == is_asked


def test_a_form_with_fewer_teams_than_criteria_is_in_doubt():
    headings = ",".join(
        f"{team} [{name}]" for team in ("Oak", "Elm") for name in ("Fit", "Use", "Fun")
    )
    text = f"Your name,{headings} | Ann,5,1,3,5,1,3 | Bob,4,2,3,1,1,1"
    _, answers = answered(rows_of(text), lambda reading: means(reading) == {"Oak": 3, "Elm": 2})
    assert len(answers) == 1


def test_rounds_are_asked_about_and_nobody_is_told_to_delete_a_score():
    text = LAYOUTS["rows"].replace("Criterion", "Sprint").replace("Idea", "1").replace("Demo", "2")
    assert "once for each 'Sprint'" in str(question(rows_of(text)))
    assert offered(rows_of(text))[:2] == [{"repeats": "mean"}, {"repeats": "latest"}]
    assert means(table(text, repeats="mean")) == EQUAL
    assert means(table(text, criterion_column="Sprint")) == EQUAL
    assert means(table(text, repeats="latest")) == {"A": 1.5, "B": 4}


def test_subtotals_are_no_reviews_but_a_reviewer_called_sum_is():
    text = "Team,Judge,Score | A,Ann,4 | A,Bob,5 | A Total,,9 | B,Ann,2 | B,Bob,1 | B,Average,1.5"
    assert means(table(text)) == {"A": 4.5, "B": 1.5}
    assert ("Sum", "B", 4) in triples(table(text + " | B,Sum,4"))


def test_a_serial_number_is_no_criterion_and_a_booth_is_in_doubt():
    rows = [*BODY.split(" | "), "Ann,C,3,3", "Bob,C,4,4"]
    numbered = " | ".join(f"{n},{row}" for n, row in enumerate(rows, 1))
    assert means(table(f"Sr,Judge,Team,Idea,Demo | {numbered}")) == EQUAL | {"C": 3.5}
    booths = " | ".join(f"{n // 2 + 1},{row}" for n, row in enumerate(rows))
    first, _ = offered(rows_of(f"Booth,Judge,Team,Idea,Demo | {booths}"))
    assert first == {"criteria": "Idea,Demo"}


def test_each_slot_may_have_its_own_pool_of_reviewers():
    text = "Team,Internal,Internal mark,External,External mark | A,Ann,5,Xi,4 | B,Ann,2,Yo,1"
    assert triples(table(text)) == {
        ("Ann", "A", 5),
        ("Xi", "A", 4),
        ("Ann", "B", 2),
        ("Yo", "B", 1),
    }


def test_a_repeated_criterion_row_leaves_the_other_criteria_in():
    assert means(table(LAYOUTS["rows"] + " | Bob,B,Demo,5", repeats="latest")) == {
        "A": 3,
        "B": 3.25,
    }


def test_a_slip_in_a_rubric_is_named_by_its_place():
    with pytest.raises(InputError, match="holds 44"):
        table(LAYOUTS["columns"].replace("4,2", "44,2"), scale="1:5")


MERITS = [9, 3, 6, 8, 2, 7, 4, 10]


def rubric_with(heading, extra):
    rows = [
        f"{judge},T{team},{merit - shift % 2},{max(merit - shift, 1)},{extra(merit, team + shift)}"
        for shift, judge in enumerate(["Ann", "Bob", "Cy"])
        for team, merit in enumerate(MERITS)
    ]
    return rows_of(" | ".join([f"Judge,Team,Idea,Demo,{heading}", *rows]))


@pytest.mark.parametrize(
    ("heading", "extra"),
    [("Risk", lambda merit, n: 10 - merit + n % 2), ("Hours", lambda merit, n: 1 + n % 4)],
)
def test_a_column_that_is_out_of_step_with_the_criteria_is_asked_about(heading, extra):
    assert offered(rubric_with(heading, extra))[0] == {"criteria": "Idea,Demo"}


@pytest.mark.parametrize(
    "extra", [lambda merit, n: 1 + n * 3 % 10, lambda merit, n: merit // 2 + n % 2]
)
def test_a_criterion_that_is_only_unrelated_or_only_low_is_not(extra):
    assert not warnings_of(read_either(rubric_with("Pitch", extra)))


def test_a_grid_with_a_row_for_each_round_needs_no_known_corner():
    text = (
        "Diver,Round,J1,J2,J3,DD | Ida,1,7,8,7,2.8 | Ida,2,9,8,7,3.1"
        " | Lev,1,4,5,3,3.1 | Lev,2,6,5,7,2.6"
    )
    assert offered(rows_of(text), repeats="mean")[0] == {"ignore": ["DD"]}
    assert means(table(text, repeats="mean", ignore=["DD"])) == pytest.approx(
        {"Ida": 23 / 3, "Lev": 5}
    )
