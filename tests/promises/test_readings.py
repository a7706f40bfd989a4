"""What release 88287be read rightly with no option is still read with none, review for review."""

import json
import shutil
from pathlib import Path

import pytest

import xlcal
from tests.files import run, triples
from tests.promises.test_results import lost
from tests.working_file.chair import succeed
from xlcal.working_file.runs import reopen

RELEASE = Path(__file__).with_name("88287be")
TESTS = RELEASE.parents[1]
FROZEN = list(map(json.loads, (RELEASE / "readings.jsonl").read_text("utf-8").splitlines()))
# That release ranked on a guess, and gave one of these warnings. Such a guess is now a question.
GUESSES = {
    *("criteria_guessed", "direction_assumed", "encoding_in_doubt", "far_score", "hidden_scores"),
    *("lookalike_names", "odd_line", "orientation_guessed", "other_scale", "placeholder"),
    *("repeats_by_occasion", "score_guessed", "score_never_varies", "self_rating"),
    "struck_through",
}
# It misread these without such a warning.
MISREAD = {
    *("last-criterion.csv", "letter-for-digit.csv", "namesake-teams.csv", "priority.csv"),
    *("places-in-uneven-piles.csv", "score-averaged-with-flags.csv", "total-with-a-gap.csv"),
    *("summary-sheet-counted-again.xlsx", "unlinked-judges", "lone-rubric.csv"),
    *("default-batch-drafts.csv", "letters-scores.csv", "penalty.csv"),
    *("postreb-scores.csv", "bytrack-all.csv", "weighted-minimal.csv", "default-lang-es.csv"),
    "fields-scores.csv",
}
RIGHT = {
    then["file"]: then
    for then in FROZEN
    if "refused" not in then
    and GUESSES.isdisjoint(then["warnings"])
    and Path(then["file"]).name not in MISREAD
}


def test_most_samples_are_guarded():
    assert len(RIGHT) > 65


@pytest.mark.parametrize("file", RIGHT)
def test_it_is_read_as_it_was(file):
    then, now = RIGHT[file], xlcal.rank_file(TESTS / file)
    assert sorted(map(list, triples(now.reading))) == then["reviews"]
    assert [now.reading.reviews.scale.worst, now.reading.reviews.scale.best] == then["scale"]
    assert {each.name: each.weight for each in now.reading.panel.criteria} == then["criteria"]
    assert {
        s.id: [s.title, s.track, s.cost, s.final, s.weighted_mean] for s in now.submissions
    } == {
        name: [*facts, pytest.approx(mean)] for name, (*facts, mean) in then["submissions"].items()
    }
    warnings = {notice.code for notice in now.reading.notices if notice.level == "warning"}
    assert warnings <= set(then["warnings"])


def test_its_json_loses_no_key(tmp_path):
    reviews = TESTS / "samples" / "exports" / "hotcrp-scores.csv"
    assert run("process", reviews, "--accept", 4, "-o", tmp_path / "a.json").exit_code == 0
    then, now = (
        json.loads(path.read_text("utf-8"))
        for path in (RELEASE / "result.json", tmp_path / "a.json")
    )
    assert list(lost(then, now)) == []
    for key in ("areas", "system", "layout", "columns", "scale", "reviews_used", "skipped"):
        assert now["input"][key] == then["input"][key]


def test_the_options_that_its_result_stores_still_read_the_file(tmp_path):
    result = shutil.copyfile(RELEASE / "result-with-options.xlsx", tmp_path / "result.xlsx")
    before = triples(reopen(result, {}).reading)
    succeed("update", result, TESTS / "samples" / "organisers" / "day-column.csv")
    assert (triples(reopen(result, {}).reading), len(before)) == (before, 18)
