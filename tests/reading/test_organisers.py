"""Made-up sheets in the shapes that organisers use, with their plain means."""

import pytest

from tests.files import SAMPLES, read, triples, warnings_of
from tests.reading.advice import answered, means, question

ORGANISERS = SAMPLES / "organisers"
SIX = {"P1": 4.67, "P2": 1.67, "P3": 3.33, "P4": 4.33, "P5": 1.33, "P6": 2.67}
NAMES = ("Deep nets", "Wide trees", "Tall grass", "Low hills", "Big lakes", "Old roads")
NAMED_SIX = dict(zip(NAMES, SIX.values(), strict=True))
FOUR = {"K1": 3.22, "K2": 4.33, "K3": 2.78, "K4": 3.89}
IN_COLUMNS = {"reviewers_in": "columns"}

# Each file's reviews, reviewers and means, and the options that settle its doubts.
CASES = {
    "film-corner.csv": (18, 4, NAMED_SIX, IN_COLUMNS),
    "empty-corner.csv": (18, 4, NAMED_SIX, IN_COLUMNS),
    "entrants-in-rows.csv": (22, 4, {"2": 23}, IN_COLUMNS),
    "count-and-verdict.csv": (15, 4, {"Paper Moon Harbour": 9, "The Ninth Ferry": 8.5}, IN_COLUMNS),
    "list-with-own-headings.csv": (
        *(24, 4, {"302": 8.75, "306": 7.75}),
        {"reviewer_column": "Attendee"},
    ),
    "list-with-many-attributes.csv": (
        *(8, 4, {"Pippin": 4.75, "Russet": 2.75}),
        {"reviewer_column": "id", "score_column": "liking"},
    ),
    "grade-is-the-school-year.csv": (18, 4, SIX, {"criteria": "Creativity,Method"}),
    "minutes-are-not-the-score.csv": (
        18,
        4,
        {"P1": 1, "P4": 1, "P2": 0},
        {"score_column": "Verdict"},
    ),
    "scores-among-sheets.xlsx": (24, 4, {"102": 8.75}, {}),
    "points-column.csv": (18, 4, SIX, {}),
    "amount-column.csv": (18, 4, SIX, {}),
    "day-column.csv": (18, 4, SIX, {"ignore": "Day"}),
    "two-grids-stacked.csv": (18, 4, SIX, {}),
    "two-lists-side-by-side.csv": (12, 4, {"A": 8.5, "C": 2.5, "D": 1.5, "E": 9, "F": 5.5}, {}),
    "primary-and-secondary.csv": (12, 4, {"P1": 4.5, "P4": 4}, {}),
    "score-then-judge.csv": (15, 4, {"2": 85, "4": 77, "1": 76}, {}),
    "numbered-slots.csv": (90, 3, {"P0": 4.67}, {"method": "mean"}),
    "own-formulas.xlsx": (16, 4, {"P2": 4.67, "P1": 4}, {}),
    "own-formulas-without-add-in.xlsx": (16, 4, {"P2": 4.67, "P1": 4}, {}),
    "milestones.csv": (9, 3, {"T1": 3.67, "T2": 2.83, "T3": 1.67}, {"repeats": "mean"}),
    "criteria.csv": (12, 3, FOUR, {}),
    "row-per-criterion.csv": (12, 3, FOUR, {}),
    "weighted-criteria.csv": (9, 3, {"E1": 3.5, "E2": 3.75, "E3": 2.33}, {}),
    "expertise-is-a-criterion.csv": (6, 2, {"G1": 3.67, "G2": 2.83, "G3": 4.5}, {}),
    "judge-over-criteria.xlsx": (12, 2, {"P1": 9, "P4": 8.5}, {}),
    "form-with-criteria.csv": (18, 4, SIX, {}),
    "sheet-per-judge.xlsx": (18, 4, SIX, {}),
    "sheet-per-day.xlsx": (18, 4, SIX, {}),
    "sheet-per-judge-with-criteria.xlsx": (18, 3, {"P1": 12.33, "P4": 11.67}, {}),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_read_rightly_at_once_or_within_two_answers(name):
    reviews, reviewers, right_means, settling = CASES[name]

    def is_right(reading):
        counts = len(reading.reviews.score), len(reading.reviews.reviewers)
        found = {key: means(reading).get(key, -1) for key in right_means}
        return counts == (reviews, reviewers) and found == pytest.approx(right_means, abs=0.005)

    reading, answers = answered(ORGANISERS / name, is_right)
    assert reading and (settling or not answers)
    settled = read(ORGANISERS / name, **settling)
    assert is_right(settled) and not warnings_of(settled)


def test_each_answer_shows_its_consequence_in_the_chairs_own_values():
    first, second = question(ORGANISERS / "film-corner.csv").answers
    assert first.meaning.startswith("Reviewers: Ann, Bob, Cy, Di. Ranked: Deep nets (4.67), Low")
    assert second.meaning.startswith("Reviewers: Deep nets, Wide trees")
    settled = read(ORGANISERS / "film-corner.csv", scale="1:5", **first.options)
    assert (settled.receipt.assumed, settled.panel.noun) == ((), "film")


def test_a_numbered_entrant_is_shown_by_name():
    assert read(ORGANISERS / "entrants-in-rows.csv", **IN_COLUMNS).panel.titles["2"] == "Jon Birch"


def test_a_film_with_no_votes_is_listed_and_unscored():
    reading = read(ORGANISERS / "count-and-verdict.csv", **IN_COLUMNS)
    assert set(reading.reviews.submissions) - means(reading).keys() == {"Late Lantern"}


def test_chinese_text_asks_for_its_encoding():
    assert question(ORGANISERS / "gbk.csv").code == "encoding_in_doubt"
    reading = read(ORGANISERS / "gbk.csv", yes=True)
    assert means(reading)["深度网络"] == pytest.approx(14 / 3)


def test_french_pretalx_reads_as_the_english_one(tmp_path):
    french = ORGANISERS / "pretalx-french.csv"
    rows = french.read_text("utf-8-sig").splitlines()[1:]
    english = tmp_path / "a.csv"
    headings = "Score,Text,Proposal ID,Proposal title,Reviewer name,Reviewer email"
    english.write_text("\n".join([headings, *rows]), "utf-8")
    reading = read(french)
    assert (triples(reading), reading.receipt.system) == (triples(read(english)), "pretalx")
    assert reading.receipt.columns["told apart by"] == "E-mail de l'évaluateur"
