from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr

import xlcal
from benchmarks.panels import simulate
from tests.assignment.judging import assign, assignments, fill_in
from tests.files import SAMPLES, panel_rows, run, triples, warnings_of
from xlcal.assignment.read_event import event_after
from xlcal.assignment.second_round import chance_of_wrong_decision, second_round
from xlcal.decisions.finals import FinalDecision
from xlcal.notices import InputError
from xlcal.pipeline import analyse
from xlcal.reading.from_file import read_files
from xlcal.settings import Settings

ROWS = panel_rows(simulate("biased", 40, 12, seed=0, each=2).reviews)


def ranked(rows=ROWS, finals=None, panel=None, **options):
    result = xlcal.rank_reviews(rows, scale="1:7", **options)
    reading = replace(result.reading, panel=replace(result.reading.panel, **(panel or {})))
    return analyse(reading, result.settings, finals=finals or {})


def further(result, extra):
    return second_round(event_after(result, Settings()), result, extra, seed=0)


def test_the_chance_of_a_wrong_decision_against_simulation():
    rng = np.random.default_rng(0)
    truth = 0.5 + rng.normal(size=400_000)
    estimate = (0.5 + 2 * (truth + rng.normal(size=len(truth)) / 2**0.5)) / 3
    simulated = [np.mean(truth < 0), np.mean(truth * estimate < 0)]
    assert chance_of_wrong_decision(ndtr(0.5), np.array([0, 2])) == pytest.approx(simulated, 0.02)


@pytest.mark.parametrize("cut", [{"accept": 12}, {"prizes": 3}])
def test_reviews_go_where_the_decision_is_open(cut):
    result = ranked(**cut)
    pairs = further(result, 6).pairs
    chance = {submission.id: submission.p_accept for submission in result.submissions}
    assert len(pairs) == 6 and not {row[:2] for row in ROWS} & set(pairs)
    assert all(0.1 < chance[name] < 0.95 for _, name in pairs)
    loads = Counter(row[0] for row in [*ROWS, *pairs]).values()
    assert max(loads) - min(loads) <= 1


def test_with_no_cut_the_least_known_come_first():
    rows = [(r, f"S{s}", 2 + s % 3 + (r + s) % 2) for s in range(9) for r in range(s, s + 4)]
    dealt = further(ranked([(f"R{r % 6}", name, score) for r, name, score in rows[3:]]), 1)
    assert dealt.pairs[0][1] == "S0" and "no_cut" in [n.code for n in dealt.notices]


def test_what_is_decided_held_or_in_conflict_is_not_dealt():
    first, second, third = (name for name in ranked(accept=12).agenda[:3])
    free = [f"R{n}" for n in range(1, 13) if (f"R{n}", third) not in {row[:2] for row in ROWS}]
    panel = {
        "withdrawn": {second: "withdrawn"},
        "unscored": frozenset((name, third) for name in free[:4]),
        "conflicts": frozenset((name, third) for name in free[4:8]),
        "details": {"Authors": {third: f"Somebody; {free[8]}"}},
    }
    result = ranked(finals={first: FinalDecision("accept")}, panel=panel, accept=12)
    with pytest.raises(InputError, match="at most 371 can be dealt"):
        further(result, 372)
    dealt = further(result, 371)
    assert [pair for pair in dealt.pairs if pair[1] in (first, second, third)] == [(free[9], third)]
    assert len(dealt.pairs) == 37 * 10 + 1


def test_limits_count_the_first_round_and_the_best_wishes_that_fit_are_met():
    loads = Counter(row[0] for row in ROWS)
    limits = dict(loads) | {"R1": loads["R1"] + 1, "R2": loads["R2"] + 4}
    closed = frozenset(("R2", f"S{n}") for n in range(3, 41))
    result = ranked(panel={"most_reviews": limits, "conflicts": closed}, accept=12)
    piles = further(
        result, 1 + len({"S1", "S2"} - {row[1] for row in ROWS if row[0] == "R2"})
    ).piles
    seen = {row[1] for row in ROWS if row[0] == "R2"}
    assert set(piles) == {"R1", "R2"} and set(piles["R2"]) == {"S1", "S2"} - seen
    assert len(piles["R1"]) == 1 and piles["R1"][0] in result.agenda


def test_rooms_are_linked_with_the_fewest_reviews():
    rooms = [(f"J{s // 4}{j}", f"T{s}", 1 + (s * 5 + j) % 7) for s in range(16) for j in range(2)]
    extra = [(*pair, 4) for pair in further(ranked(rooms, accept=4), 3).pairs]
    assert ranked(rooms).linking_reviews and not ranked(rooms + extra).linking_reviews


def test_nobody_to_ask():
    with pytest.raises(InputError, match="Nobody is left to ask"):
        further(ranked([(r, s, len(s)) for r in "AB" for s in ("x", "yy")]), 2)


def test_two_rounds_from_the_lists_to_the_result(tmp_path):
    first, more, result = tmp_path / "first", tmp_path / "more", tmp_path / "result.xlsx"
    judges = ["Judge,Max", "Ann,3", "Bo,", "Cy,", "Di,", "Ed,"]
    teams = ["Team,Members", *(f"T{n},{'Bo' if n < 4 else ''}" for n in range(8))]
    options = ["--per-submission", 2, "--criteria", "Idea=2,Demo", "--scale", "5:1"]
    assign(first, *options, judges=judges, teams=teams)
    fill_in(first, lambda judge, team, _: None if team == "T7" else 1 + int(team[1]) % 5)
    assert run("process", first, "--prizes", 2, "-o", result).exit_code == 0

    assert run("assign", "--after", result, "--extra", 1, "-o", tmp_path / "one").exit_code == 0
    assert assignments(tmp_path / "one")[0][1] == "T7"
    everything = {(judge, f"T{n}") for judge in ("Bo", "Cy", "Di", "Ed") for n in range(8)}
    own = {("Bo", f"T{n}") for n in range(4)}
    left = everything - own - set(assignments(first))
    run("assign", "--after", result, "--extra", len(left), "-o", more)
    assert set(assignments(more)) == left

    fill_in(more, lambda judge, team, heading: {"Idea": 1, "Demo": 4}[heading])
    for path in more.glob("*.xlsx"):  # as if saved from the mail into one folder
        path.rename(first / path.name)
    reading = read_files([first, more], {})[0]
    scores = {(judge, team): score for judge, team, score in triples(reading)}
    assert [scores[pair] for pair in assignments(more)] == pytest.approx(
        [2] * len(assignments(more))
    )
    assert str(reading.reviews.scale) == "5:1"


def test_a_round_after_a_conference_systems_export(tmp_path):
    export, more, result = (
        SAMPLES / "exports/hotcrp-reviews.csv",
        tmp_path / "m",
        tmp_path / "r.xlsx",
    )
    run("process", export, "--accept", 4, "-o", result)
    assert "only assumed" in run("assign", "--after", result, "--extra", 5, "-o", more).output
    fill_in(more, lambda *_: 3)
    before, after = (triples(read_files(paths, {})[0]) for paths in ([export], [export, more]))
    assert after == before | {(*pair, 3) for pair in assignments(more)} and len(after - before) == 5
    assert "only a further round's" in warnings_of(read_files([more], {})[0])


def test_a_further_round_of_another_event_with_the_same_names(tmp_path):
    for seed in (1, 2):
        assign(tmp_path / f"first{seed}", "--per-submission", 2, "--seed", seed)
        fill_in(tmp_path / f"first{seed}")
    run("process", tmp_path / "first1", "-o", tmp_path / "r.xlsx")
    run("assign", "--after", tmp_path / "r.xlsx", "--extra", 4, "-o", tmp_path / "more")
    own, other = (
        read_files([tmp_path / n, tmp_path / "more"], {})[0] for n in ("first1", "first2")
    )
    assert "another event" in warnings_of(other) and "another event" not in warnings_of(own)
