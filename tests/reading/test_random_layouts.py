"""A random panel, written in each layout under random headings, comes back whole.

Where its layout is stated it always does. Where it is not, it comes back or is asked about.
"""

import random
from dataclasses import dataclass
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files import read, triples, write_csv, write_xlsx
from tests.reading.advice import outcomes
from xlcal.sheets.cells import column_letters


@dataclass
class Panel:
    judges: list
    teams: list
    criteria: list
    marks: dict  # by judge and team: one for each criterion
    who: str  # the headings
    what: str
    other: str

    def across(self, row, first, count):
        """So many cells of a row, from the column with that number."""
        return f"{column_letters(first)}{row}:{column_letters(first + count - 1)}{row}"

    def block(self, row, first, count):
        """So many columns, from that row down."""
        return self.across(row, first, count).removesuffix(str(row))

    def row(self, judge, team):
        return self.marks.get((judge, team), [None] * len(self.criteria))

    def total(self, judge, team):
        return sum(self.marks[judge, team]) if (judge, team) in self.marks else None

    def scored(self, score):
        return {(judge, team, round(score(row), 6)) for (judge, team), row in self.marks.items()}


def mean(marks):
    return sum(marks) / len(marks)


def random_panel(seed):
    chance = random.Random(seed)
    syllables = ["".join(pair) for pair in product("bdfgklmnpstvz", "aeiou")]
    words = iter(dict.fromkeys("".join(chance.sample(syllables, 3)).title() for _ in range(99)))
    judges, teams, criteria = (
        [next(words) for _ in range(chance.randint(*sizes))] for sizes in ((3, 5), (6, 9), (2, 4))
    )
    top = chance.choice([5, 7, 10])
    marks = {
        (judge, team): [chance.randint(1, top) for _ in criteria]
        for number, team in enumerate(teams)
        for judge in judges
        if judge != judges[number % len(judges)] or seed % 2
    }
    who = chance.choice(["Judge", "Reviewer", next(words)])
    return Panel(
        judges, teams, criteria, marks, who, chance.choice(["Team", next(words)]), next(words)
    )


def criteria_in_columns(p, folder):
    rows = [[p.who, p.what, *p.criteria], *([*pair, *row] for pair, row in p.marks.items())]
    return write_csv(folder / "a.csv", rows), mean


def criteria_with_own_total(p, folder):
    rows = [[*pair, *row, sum(row)] for pair, row in p.marks.items()]
    return write_csv(folder / "a.csv", [[p.who, p.what, *p.criteria, p.other], *rows]), sum


def criteria_with_weights(p, folder):
    weights = {2: [70, 30], 3: [50, 20, 30], 4: [10, 20, 30, 40]}[len(p.criteria)]
    headings = [f"{name} ({weight}%)" for name, weight in zip(p.criteria, weights, strict=True)]
    rows = [[p.who, p.what, *headings], *([*pair, *row] for pair, row in p.marks.items())]

    def weighted(marks):
        return sum(mark * weight for mark, weight in zip(marks, weights, strict=True)) / 100

    return write_csv(folder / "a.csv", rows), weighted


def a_row_for_each_criterion(p, folder):
    rows = [
        [*pair, *mark]
        for pair, row in p.marks.items()
        for mark in zip(p.criteria, row, strict=True)
    ]
    return write_csv(folder / "a.csv", [[p.who, p.what, p.other, "Score"], *rows]), mean


def ids_written_once(p, folder):
    rows = [[p.what, p.who, "Score"]]
    for team in p.teams:
        given = [[None, judge, p.total(judge, team)] for judge in p.judges if p.total(judge, team)]
        given[0][0] = team
        rows += given
    return write_csv(folder / "a.csv", rows), sum


def judges_over_criteria(p, folder):
    gap = [None] * (len(p.criteria) - 1)
    rows = [
        [p.what, *(cell for judge in p.judges for cell in (judge, *gap))],
        [None, *p.criteria * len(p.judges)],
        *([team, *(mark for j in p.judges for mark in p.row(j, team))] for team in p.teams),
    ]
    return write_xlsx(folder / "a.xlsx", rows), mean


def form_questions(p, folder):
    rows = [["Timestamp", p.who, *(f"{a} - {b}" for a, b in product(p.teams, p.criteria))]]
    for judge in p.judges:
        rows.append(["3/4/2026 10:00", judge, *(x for team in p.teams for x in p.row(judge, team))])
    return write_csv(folder / "a.csv", rows), mean


def judge_tables(p):
    return {
        judge: [[p.what, *p.criteria], *([team, *p.row(judge, team)] for team in p.teams)]
        for judge in p.judges
    }


def a_sheet_for_each_judge(p, folder):
    return write_xlsx(folder / "a.xlsx", **judge_tables(p)), mean


def a_file_for_each_judge(p, folder):
    for judge, rows in judge_tables(p).items():
        write_csv(folder / f"marks_{judge}.csv", rows)
    return folder, mean


def grid(p, teams, score=None):
    score = score or p.total
    return [[p.what, *p.judges], *([team, *(score(j, team) for j in p.judges)] for team in teams)]


def a_sheet_for_each_criterion(p, folder):
    sheets = {
        name: grid(p, p.teams, lambda judge, team, n=n: p.row(judge, team)[n])
        for n, name in enumerate(p.criteria)
    }
    return write_xlsx(folder / "a.xlsx", **sheets), mean


def a_sheet_for_each_day(p, folder):
    sheets = {p.other: grid(p, p.teams[:3]), "Later": grid(p, p.teams[3:])}
    return write_xlsx(folder / "a.xlsx", **sheets), sum


def stacked_grids(p, folder):
    rows = [*grid(p, p.teams[:3]), [], [p.other], *grid(p, p.teams[3:])]
    return write_csv(folder / "a.csv", rows), sum


def grid_with_an_amount_and_a_sum(p, folder):
    headings, *rows = grid(p, p.teams)
    rows = [[t, 1500 * (n + 2), *x, sum(filter(None, x))] for n, (t, *x) in enumerate(rows)]
    return write_csv(folder / "a.csv", [[p.what, p.other, *headings[1:], "Zut"], *rows]), sum


def lists_side_by_side(p, folder):
    rows = [[*pair, sum(row)] for pair, row in p.marks.items()]
    half, headings = (len(rows) + 1) // 2, [p.who, p.what, "Score"]
    left, right = [headings, *rows[:half]], [headings, *rows[half:], []]
    return write_csv(
        folder / "a.csv", [[*a, None, *b] for a, b in zip(left, right, strict=False)]
    ), sum


def as_list(p):
    count = len(p.criteria)
    return p.block(2, 3, count), "A2:A", "B2:B", p.across(1, 3, count)


def as_judge_tables(p, keyword):
    count = len(p.criteria)
    return p.block(2, 2, count), keyword, "A2:A", p.across(1, 2, count)


def as_grid(p, first=2, criteria=None):
    count = len(p.judges)
    return p.block(2, first, count), p.across(1, first, count), "A2:A", criteria


def as_judges_over_criteria(p):
    count = len(p.judges) * len(p.criteria)
    return p.block(3, 2, count), p.across(1, 2, count), "A3:A", p.across(2, 2, count)


def as_form(p):
    count = len(p.teams) * len(p.criteria)
    return p.block(2, 3, count), "B2:B", p.across(1, 3, count), p.across(1, 3, count)


def as_stacked_grids(p):
    count = len(p.judges)
    scores = f"{p.block(2, 2, count)}4,{p.block(8, 2, count)}"
    return scores, f"{p.across(1, 2, count)},{p.across(7, 2, count)}", "A2:A"


# Each way to write a panel, with where that puts the scores, reviewers, submissions and criteria.
LAYOUTS = {
    criteria_in_columns: as_list,
    criteria_with_own_total: lambda p: (p.block(2, 3 + len(p.criteria), 1), "A2:A", "B2:B"),
    criteria_with_weights: as_list,
    a_row_for_each_criterion: lambda p: ("D2:D", "A2:A", "B2:B", "C2:C"),
    ids_written_once: lambda p: ("C2:C", "B2:B", "A2:A"),
    judges_over_criteria: as_judges_over_criteria,
    form_questions: as_form,
    a_sheet_for_each_judge: lambda p: as_judge_tables(p, "sheet"),
    a_file_for_each_judge: lambda p: as_judge_tables(p, "file"),
    a_sheet_for_each_criterion: lambda p: as_grid(p, criteria="sheet"),
    a_sheet_for_each_day: as_grid,
    stacked_grids: as_stacked_grids,
    grid_with_an_amount_and_a_sum: lambda p: as_grid(p, first=3),
    lists_side_by_side: lambda p: ("C2:C,G2:G", "A2:A,E2:E", "B2:B,F2:F"),
}
OPTIONS = ("scores_at", "reviewers_at", "submissions_at", "criteria_at")


def reviews_of(reading):
    return {(who, what, round(score, 6)) for who, what, score in triples(reading)}


@pytest.mark.parametrize("write", LAYOUTS)
@settings(max_examples=15)
@given(seed=st.integers(0, 10**6))
def test_stated_it_always_comes_back(write, seed, tmp_path_factory):
    panel = random_panel(seed)
    path, score = write(panel, tmp_path_factory.mktemp("panel"))
    stated = dict(zip(OPTIONS, LAYOUTS[write](panel), strict=False))
    assert reviews_of(read(path, **stated)) == panel.scored(score)


@pytest.mark.parametrize("write", LAYOUTS)
@settings(max_examples=10)
@given(seed=st.integers(0, 10**6))
def test_unstated_it_comes_back_or_is_asked_about(write, seed, tmp_path_factory):
    panel = random_panel(seed)
    path, score = write(panel, tmp_path_factory.mktemp("panel"))
    # With no question there is one outcome, so a wrong guess cannot hide among the answers.
    readings = (reading for reading, _ in outcomes(path))
    right = next(each for each in readings if reviews_of(each) == panel.scored(score))
    if len(layouts := right.receipt.layouts) == 1:
        assert reviews_of(read(path, **layouts[0])) == panel.scored(score)
