"""The decisions that a conference system has made already, as its exports give them."""

import pytest

from tests.files import SAMPLES, read, warnings_of, write_csv, write_xlsx
from tests.reading.advice import question
from tests.reading.lists.test_exports import EASYCHAIR, cmt_rows
from xlcal.reading.from_file import read_files

EXPORTS = SAMPLES / "exports"
HOTCRP = ["paper", "title", "decision", "review", "reviewername", "email", "OveMer"]


def hotcrp(*decisions):
    return [
        [n, f"Title {n}", word, f"{n}{who[0]}", who, f"{who}@example.org", n + len(who) % 2]
        for n, word in enumerate(decisions, 1)
        for who in ("Ann", "Bo")
    ]


def test_hotcrp():
    reading = read(EXPORTS / "hotcrp" / "fields-scores.csv")
    assert reading.panel.decisions == {"7": "Rejected in round 1", "13": "Accepted as poster"}
    assert not reading.panel.details
    assert "decision" not in " ".join(map(str, reading.receipt.left_out))


def test_words_for_no_decision_and_for_withdrawal(tmp_path):
    rows = hotcrp("Accepted", "Unspecified", "Desk rejected", "", "Under review")
    panel = read(write_csv(tmp_path / "a.csv", [HOTCRP, *rows])).panel
    assert (panel.decisions, panel.withdrawn) == ({"1": "Accepted"}, {"3": "Desk rejected"})


def test_an_export_that_contradicts_itself_is_refused(tmp_path):
    rows = hotcrp("Accepted", "Rejected")
    rows[1][2] = "Rejected"
    path = write_csv(tmp_path / "a.csv", [HOTCRP, *rows])
    assert "C3 holds 'Rejected', but cell C2 holds 'Accepted'" in str(question(path))


@pytest.mark.parametrize(
    "headings",
    [
        ["Paper", "Title", "Decision", "Review", "Reviewer name", "Email", "Overall merit"],
        ["paper", "title", "decision", "comment", "reviewer name", "email", "score"],
        ["number", "title", "decision", "comment", "reviewer", "email", "rating"],
    ],
)
def test_a_chairs_own_table_decides_nothing(headings, tmp_path):
    panel = read(write_csv(tmp_path / "a.csv", [headings, *hotcrp("accept", "reject")])).panel
    assert not panel.decisions and panel.details[headings[2]] == {"1": "accept", "2": "reject"}


def test_a_chairs_own_list_beside_an_export_decides_nothing(tmp_path):
    write_csv(tmp_path / "scores.csv", [HOTCRP, *hotcrp("", "")])
    write_csv(tmp_path / "papers.csv", [["paper", "title", "decision"], [1, "Title 1", "accept"]])
    assert not read(tmp_path).panel.decisions


def test_easychair(tmp_path):
    reviews = [[n, n, 7, "Ann", 1, 1, "", f"Overall evaluation: {n}", n] for n in (1, 2, 3)]
    papers = [["#", "title", "authors", "decision", "deleted?"]]
    papers += [[1, "a", "A", "ACCEPT", "no"], [2, "b", "B", "accept", "yes"], [3, "c", "C"]]
    path = write_xlsx(tmp_path / "a.xlsx", Submissions=papers, Reviews=[EASYCHAIR, *reviews])
    panel = read(path).panel
    assert (panel.decisions["1"], panel.withdrawn) == ("ACCEPT", {"2": "deleted"})
    assert "3" not in panel.decisions and "decision" not in panel.details


def test_cmt(tmp_path):
    reviews = [(who, n, n + len(who) % 2) for n in (1, 2, 3) for who in ("Ann", "Bo")]
    write_xlsx(tmp_path / "Reviews.xlsx", Main=[["Main"], [], *cmt_rows(reviews)])
    papers = [["Paper ID", "Paper Title", "Primary Contact Author Name", "Assigned", "Status"]]
    for n, word in enumerate(["Accept (Oral)", "Awaiting Decision", "Desk Reject", "Reject"], 1):
        papers.append([n, f"Title {n}", f"Author {n}", 2, word])
    write_xlsx(tmp_path / "Papers.xlsx", Main=[["Main"], [], *papers])
    reading = read(tmp_path)
    assert reading.panel.decisions == {"1": "Accept (Oral)", "4": "Reject"}
    assert reading.panel.withdrawn == {"3": "Desk Reject"} and not warnings_of(reading)


@pytest.mark.parametrize("heading", ["Proposal state", "Einreichungsstatus"])
def test_pretalx(heading, tmp_path):
    states = {
        **{"VMAHP3": "confirmed", "LEWAQH": "rejected", "9HQJF9": "accepted"},
        **{"8TBCXP": "canceled", "UWVCCP": "submitted", "8WB9NR": "deleted"},
    }
    proposals = write_csv(tmp_path / "sessions.csv", [["ID", heading], *states.items()])
    panel = read_files([EXPORTS / "pretalx" / "weighted-all.csv", proposals], {})[0].panel
    assert panel.decisions == {
        "VMAHP3": "accepted (confirmed)",
        "LEWAQH": "rejected",
        "9HQJF9": "accepted",
    }
    assert panel.withdrawn == {"8TBCXP": "canceled", "8WB9NR": "deleted"}
    assert not panel.details
