import pytest

from tests.reading.clean.drafts import ROWS, cleaned, draft
from xlcal.pipeline import analyse
from xlcal.reading.findings import Assumption
from xlcal.report.receipt import receipt_lines, receipt_record
from xlcal.settings import settings_from
from xlcal.sheets.cells import Source

PARTS = [(*row, 3) for row in ROWS]
FILES = [Source("ann.csv", "aa", "cp1252"), Source("bob.csv", "bb")]


def result_of(found, sources=(), **options):
    return analyse(cleaned(found, sources, **options), settings_from(options))


def lines(result, front_end="command"):
    return {line.key: line.text.worded(front_end) for line in receipt_lines(result)}


def test_a_plain_file_has_a_short_receipt():
    result = result_of(ROWS, scale="1:5")
    assert list(lines(result)) == ["read", "layout", "reviewers", "scale", "skipped"]
    assert not any(line.is_guess for line in receipt_lines(result))


def test_every_guess_is_in_the_json_with_its_flag_and_in_the_receipt_once():
    guess = Assumption("reviewers", "in rows", "reviewers_in")
    encoding = Assumption("encoding", "cp1252", "encoding")
    result = result_of(draft(ROWS, findings=[guess, encoding]), FILES)
    assert receipt_record(result)["assumed"] == [
        {"what": "reviewers", "value": "in rows", "option": "--reviewers-in"},
        {"what": "encoding", "value": "cp1252", "option": "--encoding"},
        {"what": "scale", "value": "1 to 5", "option": "--scale"},
        {"what": "direction", "value": "higher is better", "option": "--scale"},
    ]
    assert lines(result)["assumed"] == "reviewers: in rows (--reviewers-in)"
    assert lines(result)["encoding"] == "cp1252"
    assert "--" not in str(lines(result, "formula"))


def test_one_file_has_a_checksum_and_several_have_one_each():
    one, both = (receipt_record(result_of(ROWS, FILES[:n])) for n in (1, 2))
    assert (one["file"], one["sha256"], both["sha256"]) == ("ann.csv", "aa", None)
    assert [file["sha256"] for file in both["files"]] == ["aa", "bb"]


@pytest.mark.parametrize(
    ("rows", "weights", "words"),
    [
        (PARTS, {"Idea": 3, "Demo": 1}, "weighted mean of Idea 75% and Demo 25%"),
        (PARTS, {"Idea": 1, "Demo": 1}, "mean of Idea and Demo, with equal weights"),
        ([(*row, 4) for row in PARTS], {"Idea": 0, "Demo": 0}, "file's own 'Overall'"),
    ],
)
def test_the_receipt_says_which_score_was_used(rows, weights, words):
    assert words in lines(result_of(draft(rows, weights, columns={"score": "Overall"})))["score"]
