"""Files that HotCRP's and pretalx's own code wrote, against each system's own means."""

import csv
import json
import re
import sys
from types import SimpleNamespace

import pytest

from tests.files import SAMPLES, read, triples, warnings_of, write_csv
from tests.reading.advice import means, offered, question
from tests.source import ROOT
from xlcal.reading.from_file import read_files

HOTCRP, PRETALX = SAMPLES / "exports" / "hotcrp", SAMPLES / "exports" / "pretalx"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def hotcrps_own(name="default", formula="avg(OveMer)"):
    rows = rows_of(HOTCRP / f"{name}.own-figures.csv")
    own = {r["ID"]: float(r[formula]) for r in rows if r["Status"] == "Submitted" and r[formula]}
    return pytest.approx(own, abs=0.0051)


def pretalxs_own(name):
    proposals = json.loads((PRETALX / f"{name}.own-figures.json").read_text("utf-8"))
    own = {code: each["mean"] for code, each in proposals.items() if each["mean"] is not None}
    return pytest.approx(own, abs=0.051)


def codes(reading):
    return {notice.code for notice in reading.notices}


@pytest.mark.parametrize(
    "name",
    [
        "default-scores",
        "default-reviews",
        "default-batch-drafts",
        "fields-scores",
        "renamed-scores",
    ],
)
def test_hotcrp(name):
    reading = read(HOTCRP / f"{name}.csv")
    assert means(reading) == hotcrps_own() and not warnings_of(reading)


def test_a_score_after_the_rebuttal_is_a_question():
    path = HOTCRP / "postreb-scores.csv"
    later, first = (read(path, **options) for options in offered(path)[:2])
    assert means(later) == hotcrps_own("postreb", "avg(coalesce(PosReb,OveMer))")
    assert means(first) == hotcrps_own("postreb")
    assert [later.places[n] for n in (0, 1)] == ["cell H2", "cell F3"]


@pytest.mark.parametrize(
    "headings",
    [
        ("Overall merit", "Post-rebuttal overall merit"),
        ("Recommendation", "Overall recommendation (after discussion)"),
        ("Score", "Revised score"),
    ],
)
@pytest.mark.parametrize("scores", ["1234", "DCBA"])
def test_so_it_is_under_other_headings(headings, scores, tmp_path):
    d, c, b, a = scores
    rows = [["Ann", "P1", a, c], ["Bo", "P1", b, ""], ["Ann", "P2", d, "n/a"], ["Bo", "P2", c, a]]
    path = write_csv(tmp_path / "a.csv", [["Reviewer", "Paper", *headings], *rows])
    assert means(read(path, **offered(path)[0])) == {"P1": 2.5, "P2": 2.5}


def test_letters_for_the_score_and_for_confidence():
    rows, reviews = (
        rows_of(HOTCRP / "letters-scores.csv"),
        read(HOTCRP / "letters-scores.csv").reviews,
    )
    assert list(reviews.score) == ["DCBA".index(row["OveMer"]) + 1 for row in rows]
    assert list(reviews.confidence) == ["ZYX".index(row["Con"]) + 1 for row in rows]


def test_a_metareviews_field_is_not_advised():
    reading = read(HOTCRP / "metaform-scores.csv")
    assert means(reading) == hotcrps_own(formula="avg(re:meta?null:OveMer)")
    assert len(reading.reviews.score) == 44 and "Rec" not in warnings_of(reading)


def test_the_search_for_all_marks_only_desk_rejections():
    assert read(HOTCRP / "default-scores-all.csv").panel.withdrawn == {"12": "Desk rejected"}


def test_pretalx_needs_its_proposals_to_tell_who_withdrew():
    alone = read(PRETALX / "weighted-all.csv")
    both = read_files([PRETALX / "weighted-all.csv", PRETALX / "weighted.proposals.csv"], {})[0]
    assert means(alone) == means(both) == pretalxs_own("weighted")
    assert (codes(alone), codes(both)) == ({"states_unknown"}, set())
    assert both.panel.withdrawn == {"8TBCXP": "withdrawn"} and len(both.reviews.reviewers) == 6
    assert both.panel.titles["9YF9SH"] == "Never reviewed"
    assert "proposals" not in " ".join(map(str, both.receipt.left_out))


def test_pretalx_in_spanish():
    reading = read(PRETALX / "default-lang-es.csv")
    assert means(reading) == pretalxs_own("default")
    assert reading.panel.titles["8KJEMC"] == "Amber queues"


def test_namesakes_without_emails_are_not_taken_for_one():
    path = PRETALX / "weighted-minimal.csv"
    assert re.search("Wei Elm.*Reviewer email ticked", str(question(path)))
    assert means(read(path, **offered(path)[0])) == pretalxs_own("weighted")


@pytest.mark.parametrize("ticked", [True, False])
def test_a_total_that_a_category_has_overwritten_is_a_question(ticked, tmp_path):
    rows = rows_of(PRETALX / "bytrack-all.csv")
    headings = [heading for heading in rows[0] if ticked or "Score in" not in heading]
    path = write_csv(tmp_path / "a.csv", [headings, *([row[h] for h in headings] for row in rows)])
    assert "rename the category" in str(question(path))
    assert offered(path) == [{"criteria": "Score,Hands-on"}, {"score_column": "Score"}]


def test_a_chairs_table_with_pretalxs_headings_is_asked_nothing(tmp_path):
    rows = [[f"G{n}", who, 1 + n * len(who) % 5, n] for n in range(1, 6) for who in ("Ann", "Bo")]
    headings = ["Proposal ID", "Reviewer name", "Score", "Novelty"]
    assert not read(write_csv(tmp_path / "a.csv", [headings, *rows]), scale="1:5").notices


def test_a_deleted_paper_in_easychair_does_not_compete():
    panel = read(SAMPLES / "exports" / "easychair-deleted.xlsx").panel
    assert panel.withdrawn == {"1": "deleted", "2": "desk reject"} and not panel.decisions


def openreview_venue():
    """A mock of what the script asks of openreview-py. Ann has a profile and two other ids."""

    def content(**values):
        return {key: {"value": value} for key, value in values.items()}

    def reply(number, kind, signature, **values):
        paper = f"V/Submission{number}"
        return {
            "invitations": [f"{paper}/-/{kind}"],
            "signatures": [f"{paper}/{signature}"],
            "content": content(**values),
        }

    papers, groups = [], []
    for n, ann in enumerate(["~Ann1", "ann@example.org", "~Ann_Lee1"], 1):
        replies = [
            reply(n, "Official_Review", "Reviewer_a", verdict=f"{n + 4}: Fair", confidence=3),
            reply(n, "Official_Review", "Reviewer_b", verdict=n),
            reply(n, "Meta_Review", "Area_Chair_c", verdict=9),
            *[reply(n, "Decision", "Program_Chairs", decision="Accept (Oral)")] * (n == 1),
        ]
        about = content(title=f"Title {n}", venueid="V/Withdrawn" if n == 3 else "V/Submission")
        papers.append(
            SimpleNamespace(number=n, forum=f"x{n}", content=about, details={"replies": replies})
        )
        for letter, member in (("a", ann), ("b", "~Bo1")):
            groups.append(
                SimpleNamespace(id=f"V/Submission{n}/Reviewer_{letter}", members=[member])
            )
    venue = content(
        submission_name="Submission",
        submission_id="V/-/Submission",
        review_name="Official_Review",
        review_rating="verdict",
        withdrawn_venue_id="V/Withdrawn",
        desk_rejected_venue_id="V/Desk_Rejected",
    )
    client = SimpleNamespace(
        get_group=lambda _: SimpleNamespace(content=venue),
        get_all_notes=lambda invitation, details: papers,
        get_all_groups=lambda prefix, domain: groups,
    )

    def get_profiles(client, ids, as_dict):
        return {each: SimpleNamespace(id="~Bo1" if "Bo" in each else "~Ann1") for each in ids}

    return SimpleNamespace(
        api=SimpleNamespace(OpenReviewClient=lambda *_: client),
        tools=SimpleNamespace(get_profiles=get_profiles),
    )


def test_the_manuals_script_for_openreview(tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "exports.md").read_text("utf-8")
    script = re.search("```python\n(.*?)```", manual, re.DOTALL)[1]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "openreview", openreview_venue())
    monkeypatch.setattr("getpass.getpass", str)
    exec(script.replace("Example.org/2027/Conference", "V"), {"input": str})
    reading = read(tmp_path / "reviews.csv")
    assert triples(reading) == {
        (who, str(n), n + more) for n in (1, 2, 3) for who, more in (("~Ann1", 4), ("~Bo1", 0))
    }
    panel = reading.panel
    assert (panel.decisions, panel.withdrawn) == ({"1": "Accept (Oral)"}, {"3": "withdrawn"})
