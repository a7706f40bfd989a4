"""Each system's export, as sampled and as written afresh for random panels."""

import csv
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlcal
from tests.files import SAMPLES, read, triples, warnings_of, write_csv, write_xlsx

SYSTEMS = {
    "cmt-Reviews.xls": "Microsoft CMT",
    "easychair-review.csv": "EasyChair",
    "easychair.xlsx": "EasyChair",
    "forms.xlsx": "Microsoft Forms",
    "hotcrp-reviews.csv": "HotCRP",
    "hotcrp-scores.csv": "HotCRP",
    "openreview-reviews.csv": "OpenReview",
    "pretalx_reviews.csv": "pretalx",
    "pretalx_reviews.json": "pretalx",
}
EASYCHAIR = [
    *(
        "#",
        "submission #",
        "member #",
        "member name",
        "number",
        "version",
        "text",
        "scores",
        "total score",
    ),
    *("reviewer first name", "reviewer last name", "reviewer email", "reviewer person #"),
]
PROSE = 'Clear, "mostly";\nScore: 9'


@pytest.mark.parametrize(("name", "system"), SYSTEMS.items())
def test_each_sample_holds_the_reviews_of_the_plain_list(name, system):
    with (SAMPLES / "exports" / "plain.csv").open(encoding="utf-8") as file:
        plain = list(csv.DictReader(file))
    reading = read(SAMPLES / "exports" / name)
    shift = 3 if system == "EasyChair" else 0
    found = {
        (int(who[-2:]), int(paper[-2:]), score + shift) for who, paper, score in triples(reading)
    }
    assert found == {
        (int(r["reviewer"][-2:]), int(r["submission"]), int(r["score"])) for r in plain
    }
    assert reading.receipt.system == system
    if system not in ("pretalx", "Microsoft Forms"):
        assert sorted(reading.reviews.confidence) == sorted(int(r["confidence"]) for r in plain)
    if name not in ("easychair-review.csv", "forms.xlsx"):
        assert set(reading.panel.titles.values()) == {f"Title {n}" for n in range(1, 13)}


def test_cmt_sheets_are_tracks():
    panel = read(SAMPLES / "exports" / "cmt-Reviews.xls").panel
    assert sorted(panel.tracks.values()) == [("Industry",)] * 6 + [("Research",)] * 6
    assert len(read(SAMPLES / "exports" / "cmt-Reviews.xls", sheet="industry").reviews.score) == 18


def email(who):
    return f"{who.encode().hex()}@example.org"


def hotcrp(reviews, folder, shuffled):
    rows = [
        ["paper", "title", "decision", "review", "reviewername", "email", "Nov", "OveMer", "RevExp"]
    ]
    rows += [[s, PROSE, "", f"{s}A", who, email(who), 1, score, "X"] for who, s, score in reviews]
    return write_csv(folder / "a.csv", shuffled(rows))


def easychair(reviews, folder, shuffled):
    rows = [EASYCHAIR]
    for n, (who, s, score) in enumerate(reviews):
        lines = [
            "Relevance: 2",
            f"OVERALL EVALUATION: {score} (so-so)",
            "Reviewer's confidence: 3 (medium)",
        ]
        scores = "\r\n".join(lines[n % 3 :] + lines[: n % 3])
        rows.append(
            [
                n,
                s,
                int(who.encode().hex(), 16) % 10**9,
                who,
                n,
                1,
                PROSE,
                scores,
                score + 2,
                *[None] * 4,
            ]
        )
    return write_xlsx(
        folder / "a.xlsx",
        All=shuffled(rows),
        Comments=[["submission #", "member name", "text"], [1, "x", "y"]],
    )


def cmt_rows(reviews):
    question = 'Q4 (Please give an "overall score",\nwhatever your confidence.'
    rows = [
        [
            "Paper ID",
            "Reviewer Name",
            "Reviewer Number",
            "Q1 (Novelty - Value)",
            f"{question})",
            f"{question} - Value)",
        ]
    ]
    return rows + [[s, who, 1, 2, "Borderline", score] for who, s, score in reviews]


def cmt(reviews, folder, shuffled):
    def row(cells, index):
        data = (f'<Cell><Data ss:Type="String">{escape(str(cell))}</Data></Cell>' for cell in cells)
        return f'<Row ss:Index="{index}">{"".join(data)}</Row>'

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    table = row(["Main"], 1) + "".join(
        row(cells, n) for n, cells in enumerate(shuffled(cmt_rows(reviews)), 3)
    )
    sheet = f'<Worksheet ss:Name="Main"><Table>{table}</Table></Worksheet>'
    text = f'<Workbook xmlns="{space}" xmlns:ss="{space}">{sheet}</Workbook>'
    (folder / "a.xls").write_text(f'<?xml version="1.0"?>{text}', encoding="utf-8")
    return folder / "a.xls"


def cmt_resaved(reviews, folder, shuffled):
    return write_xlsx(
        folder / "a.xlsx",
        Main=[["Main"], [], *shuffled(cmt_rows(reviews))],
        Empty=[["Empty"], [], *cmt_rows([])],
    )


def pretalx(reviews, folder, shuffled):
    rows = [["Score in “Fit”", "Score", "Text", "Proposal ID", "Reviewer name"]]
    headings, *rows = shuffled(
        rows + [[1, f"{score}.00", PROSE, s, who] for who, s, score in reviews]
    )
    (folder / "a.json").write_text(
        json.dumps([dict(zip(headings, row, strict=True)) for row in rows])
    )
    return folder / "a.json"


def openreview(reviews, folder, shuffled):
    rows = [["forum", "number", "signatures", "reviewer", "soundness", "rating"]]
    rows += [
        ["xY", s, f"Submission{s}/Reviewer_A", who, "2: fair", f"{score}: Top 50% of papers"]
        for who, s, score in reviews
    ]
    return write_csv(folder / "a.csv", shuffled(rows))


def microsoft_forms(reviews, folder, shuffled):
    rows = [
        [
            "ID",
            "Start time",
            "Completion time",
            "Email",
            "Name",
            "Your name",
            "Which paper is this?",
            "Your rating",
        ]
    ]
    rows += [
        [n, "3/4/26 8:53", "3/4/26 8:59", "anonymous", None, *review]
        for n, review in enumerate(reviews)
    ]
    return write_xlsx(folder / "a.xlsx", shuffled(rows))


def google_forms(reviews, folder, shuffled):
    papers, score = sorted({s for _, s, _ in reviews}), {(who, s): x for who, s, x in reviews}
    rows = [["Timestamp", "Your name", *(f"How good is it? [{s}]" for s in papers)]]
    for who in dict.fromkeys(who for who, _, _ in reviews):
        rows.append(["2026/03/04 8:53:00 AM GMT+1", who, *(score.get((who, s)) for s in papers)])
    return write_csv(folder / "a.csv", shuffled(rows))


@pytest.mark.parametrize(
    "write",
    [hotcrp, easychair, cmt, cmt_resaved, pretalx, openreview, microsoft_forms, google_forms],
)
@given(
    panel=st.dictionaries(
        st.tuples(
            st.sampled_from(["Ann", "Zoë O'Neil", "李明", "Ng, Bo", "Max"]),
            st.integers(1, 12).map(str),
        ),
        st.integers(-3, 10),
        min_size=1,
        max_size=25,
    ),
    random=st.randoms(use_true_random=False),
)
def test_a_random_panel_reads_back(write, panel, random, tmp_path_factory):
    def shuffled(rows):
        order = random.sample(range(len(rows[0])), len(rows[0]))
        return [[row[n] for n in order] for row in rows]

    reviews = [(*pair, score) for pair, score in panel.items()]
    path = write(reviews, tmp_path_factory.mktemp("panel"), shuffled)
    # Only a form lets people type any number, so only there may an odd one be asked about.
    scale = "-3:10" if write in (microsoft_forms, google_forms) else None
    assert triples(read(path, scale=scale)) == set(reviews)


def test_easychair_subreviewers_versions_and_unreviewed_papers(tmp_path):
    reviews = [
        EASYCHAIR,
        [
            1,
            1,
            7,
            "Ann",
            1,
            2,
            "",
            "Overall evaluation: 2\nOriginality: 5",
            7,
            "Sub",
            "Way",
            "s@example.org",
            9,
        ],
        [2, 1, 7, "Ann", 1, 1, "", "Overall evaluation: -3\nOriginality: 1", -2],
        [3, 2, 7, "Ann", 1, 1, "", "Overall evaluation: -1\nOriginality: 4", 3],
    ]
    papers = [["#", "track name", "title"], [1, "Long", "a"], [2, "Long", "b"], [3, "Short", "c"]]
    path = write_xlsx(tmp_path / "a.xlsx", Submissions=papers, Reviews=reviews)
    reading = read(path)
    assert triples(reading) == {("Sub Way", "1", 2), ("Ann", "2", -1)}
    assert (reading.panel.titles["3"], reading.panel.tracks["3"]) == ("c", ("Short",))
    assert triples(read(path, score_column="originality")) == {("Sub Way", "1", 5), ("Ann", "2", 4)}


def test_easychair_total_score_is_not_taken_for_the_overall_one(tmp_path):
    rows = [EASYCHAIR, [1, 1, 7, "Ann", 1, 1, "", "Clarity: 2\nOriginality: 5", 7]]
    reading = read(write_csv(tmp_path / "a.csv", rows))
    assert triples(reading) == {("Ann", "1", 3.5)}
    assert [criterion.weight for criterion in reading.panel.criteria] == [0.5, 0.5]


def test_hotcrp_letters_run_from_a_and_long_reviews_fit(tmp_path):
    rows = [["paper", "title", "review", "reviewername", "Overall merit", "Paper summary"]]
    rows += [[1, "t", "1A", "Ann", "A", "word " * 60_000], [2, "t", "2A", "Ann", "D", ""]]
    result = xlcal.rank_file(write_csv(tmp_path / "a.csv", rows))
    assert [(s.id, s.mean) for s in result.submissions] == [("1", 4), ("2", 1)]


@pytest.mark.parametrize(
    ("rows", "advice"),
    [
        (
            [["paper", "title", "review", "OveMer"], [1, "t", "1A", 3], [1, "t", "1B", 4]],
            "HotCRP as a chair",
        ),
        ([row[:1] + row[2:] for row in cmt_rows([("Ann", 1, 3)])], "in CMT"),
        (
            [["forum", "rating", "confidence"], ["x", "8: good", 3], ["x", "3: bad", 4]],
            "OpenReview",
        ),
        (
            [
                ["number", "title", "num reviewers", "average rating", "max confidence"],
                [1, "t", 3, 5.5, 4],
            ],
            "only averages",
        ),
    ],
)
def test_an_export_without_people_names_the_one_to_fetch(rows, advice, tmp_path):
    with pytest.raises(xlcal.InputError, match=advice):
        read(write_csv(tmp_path / "a.csv", rows))


@pytest.mark.parametrize("signature", ["Submission{s}/Reviewer_{r}", "AnonReviewer{r}"])
def test_ids_that_change_with_each_paper_are_ranked_with_a_warning(signature, tmp_path):
    rows = [[s, signature.format(s=s, r=r), s + r] for s in range(1, 5) for r in (1, 2)]
    result = xlcal.rank_file(
        write_csv(tmp_path / "a.csv", [["number", "signature", "rating"], *rows])
    )
    assert [submission.id for submission in result.submissions] == ["4", "3", "2", "1"]
    assert "Nobody reviews twice, so nothing could be calibrated" in warnings_of(result)


def test_a_second_form_response_replaces_the_first(tmp_path):
    rows = [["Timestamp", "Email Address", "Paper", "Score"]]
    rows += [
        ["3/4/2026 8:00:00", "a@example.org", 1, 2],
        ["4/3/2026 8:00:00", "a@example.org", 1, 5],
    ]
    assert triples(read(write_csv(tmp_path / "a.csv", rows))) == {("a@example.org", "1", 5)}


def test_a_form_with_a_plain_column_for_each_paper(tmp_path):
    rows = [
        ["Timestamp", "Email Address", "Cats", "Dogs"],
        ["3/4/2026 8:00", "a@example.org", 4, 2],
    ]
    rows.append(["3/5/2026 8:00", "a@example.org", 1, None])
    assert triples(read(write_csv(tmp_path / "a.csv", rows))) == {
        ("a@example.org", "Cats", 1),
        ("a@example.org", "Dogs", 2),
    }


def cmt_track(*answers):
    headings = ["Paper ID", "Reviewer Name", "Q1 (Overall rating)", "Q1 (Overall rating - Value)"]
    return [headings, *([f"{text}{value}", "Ann", text, value] for text, value in answers)]


def test_cmt_tracks_on_different_scales_are_not_pooled_silently(tmp_path):
    main = cmt_track(("Accept", 10), ("Reject", 1), ("N/A", 0))
    path = write_xlsx(tmp_path / "a.xlsx", Main=main, Demo=cmt_track(("Yes", 3), ("No", 1)))
    assert "1 to 10 in Main and 1 to 3 in Demo" in warnings_of(read(path))
    path = write_xlsx(tmp_path / "a.xlsx", Main=main, Demo=cmt_track(("Accept", 1)))
    with pytest.raises(xlcal.InputError, match="Demo!D2 counts 'accept' as 1.*sheet"):
        read(path)


def test_easychair_reviews_under_another_label_are_a_warning(tmp_path):
    rows = [
        EASYCHAIR,
        [1, 1, 7, "Ann", 1, 1, "", "Overall evaluation: 2", 2],
        [2, 2, 7, "Ann", 1, 1, "", "Verdict: 3", 3],
    ]
    assert "no 'Overall evaluation': row 3" in warnings_of(
        read(write_csv(tmp_path / "a.csv", rows))
    )
