import csv

import openpyxl
import pytest

from tests.assignment.judging import Opened, assign, assignments, fill_in
from tests.files import SAMPLES, run, triples
from xlcal.notices import InputError
from xlcal.reading.from_file import read_files
from xlcal.working_file.runs import reopen

EXPORTS = SAMPLES / "exports"
SAMPLE_TEXT = 'Clear enough, though "Table 2" needs work;\nsee below.'
PAIRS = [(who, f"P{n}") for n in range(1, 5) for who in ("Ann", "Bob", "Cat")]


def read(*paths, **options):
    return read_files(paths, options)[0]


def written(path, headings, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([headings.split(","), *rows])
    return path


def reviews(path, pairs=PAIRS, word="Said"):
    rows = [
        (who, what, 1 + (ord(who[0]) + int(what[1])) % 5, f"{word} {who} {what}", f"Psst {n}")
        for n, (who, what) in enumerate(pairs)
    ]
    return written(path, "Reviewer,Paper,Score,Public comments,Notes", rows)


def test_hotcrp_gives_authors_only_their_own_field():
    path = EXPORTS / "hotcrp/default-reviews.csv"
    reading = read(path)
    names = {email: name for name, email in reading.panel.reviewer_keys.items()}
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            comment = reading.panel.comments[names[row["email"]], row["paper"]]
            assert comment.for_authors == row["Comments for authors"].strip()
            assert row["Comments for PC"].strip() in comment.private
            assert comment.private.startswith("Paper summary: Made-up summary.")
    assert "Comments" not in str(reading.receipt.left_out)


@pytest.mark.parametrize(
    "name", ["pretalx_reviews.csv", "pretalx_reviews.json", "cmt-Reviews.xls", "forms.xlsx"]
)
def test_other_text_is_private(name):
    comments = read(EXPORTS / name).panel.comments
    assert len(comments) == 36 and set(comments.values()) == {("", SAMPLE_TEXT)}


@pytest.mark.parametrize(
    ("question", "is_for_authors"),
    [
        ("Q1 (Detailed comments to the authors)", True),
        ("Q1 (Summary. Visible to authors)", True),
        ("Q1 (Comments, not visible to authors)", False),
        ("Q1 (Confidential comments about the authors)", False),
    ],
)
def test_cmt_where_the_question_says_so(tmp_path, question, is_for_authors):
    rows = [(what[1], who, f"{who} {what}", 1 + n % 5) for n, (who, what) in enumerate(PAIRS)]
    path = tmp_path / "cmt.csv"
    written(path, "Paper ID,Reviewer Name,QUESTION,Q2 (Overall rating)", rows)
    path.write_text(path.read_text().replace("QUESTION", f'"{question}"'))
    assert read(path).panel.comments["Bob", "2"][not is_for_authors] == "Bob P2"


@pytest.mark.parametrize(
    "secret",
    [
        "(CONFIDENTIAL REMARKS FOR THE PROGRAM COMMITTEE) Weak.",
        "(CONFIDENTIAL REMARKS FOR THE PROGRAMME COMMITTEE) Weak.",
        "(BEST PAPER AWARD) No.",
    ],
)
def test_easychair_gives_the_last_version_without_its_confidential_part(tmp_path, secret):
    public = "(OVERALL EVALUATION) A net (LSTM) is fine."
    rows = [
        (what[1], ord(who[0]), who, 1, version, text, f"Overall evaluation: {n % 4}")
        for n, (who, what) in enumerate(PAIRS)
        for version, text in ((2, f"{public} {secret}"), (1, "A draft."))
    ]
    headings = "submission #,member #,member name,number,version,text,scores"
    comments = read(written(tmp_path / "review.csv", headings, rows)).panel.comments
    assert len(comments) == 12 and set(comments.values()) == {(public, secret)}


def test_the_option_names_a_whole_heading(tmp_path):
    path = reviews(tmp_path / "r.csv")
    assert read(path).panel.comments["Bob", "P1"] == (
        "",
        "Public comments: Said Bob P1\n\nNotes: Psst 1",
    )
    for heading in ("public comments", "D"):
        reading = read(path, comments_column=heading, drop_reviewers=["Bob"])
        assert reading.panel.comments["Bob", "P1"] == ("Said Bob P1", "Psst 1")
        assert not reading.receipt.left_out
    with pytest.raises(InputError, match="'comments'"):
        read(path, comments_column="comments")
    path.write_text(path.read_text().replace("Public comments", "Notes"))
    with pytest.raises(InputError, match="Several columns"):
        read(path, comments_column="Notes")


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Reviewer 1,Score 1,Comment 1,Reviewer 2,Score 2,Comment 2", "Ann,{0},a{0},Bob,{1},b{1}"),
        (
            "Ann - Idea,Ann - Demo,Ann - Comment,Bob - Idea,Bob - Demo,Bob - Comment",
            "{0},{1},a{0},{1},3,b{1}",
        ),
    ],
)
def test_several_reviews_in_a_row(tmp_path, headings, cells):
    rows = [f"P{n},{cells.format(n, 6 - n)}".split(",") for n in range(1, 6)]
    path = written(tmp_path / "r.csv", f"Paper,{headings}", rows)
    comments = read(path, scale="1:5").panel.comments
    assert (comments["Ann", "P2"].private, comments["Bob", "P2"].private) == ("a2", "b4")


def test_comments_follow_their_reviews_through_a_result(tmp_path):
    first, result = reviews(tmp_path / "r.csv"), tmp_path / "result.xlsx"
    option = ["--comments-column", "Public comments"]
    assert run("process", first, *option, "-o", result).exit_code == 0
    more = reviews(tmp_path / "more.csv", [("Dan", "P1"), ("Dan", "P2"), ("Dan", "P3")], "Late")
    assert run("update", result, more, "--add").exit_code == 0
    assert run("update", result, reviews(first, word="Revised")).exit_code == 0
    assert run("update", result, "--drop-reviewer", "Cat").exit_code == 0
    comments = reopen(result, {}).reading.panel.comments
    assert {pair: comment.for_authors for pair, comment in comments.items()} == {
        **{(who, what): f"Revised {who} {what}" for who, what in PAIRS},
        **{("Dan", what): f"Late Dan {what}" for what in ("P1", "P2", "P3")},
    }
    assert run("update", result, *option).exit_code != 0


def test_a_score_sheet_and_a_later_copy_without_the_comment(tmp_path):
    folder = tmp_path / "sheets"
    assign(folder, "--criteria", "Idea,Demo")
    fill_in(folder)
    who, what = assignments(folder)[0]
    opened, bare = Opened(folder / f"{who}.xlsx"), Opened(folder / f"{who}.xlsx")
    assert "authors will read it, without your name" in opened.sheet["A2"].value
    opened.rows[what]["Comment"].value = "Nice\ndemo"
    opened.save()
    bare.save(folder / "copy.xlsx")
    assert read(folder).panel.comments == {(who, what): ("Nice\ndemo", "")}


def test_an_early_score_sheet_promised_nobody_that_authors_would_read_it(tmp_path):
    source = SAMPLES.parent / "promises" / "score-sheet-1-without-seed"
    opened = Opened(next(source.glob("*.xlsx")))
    heading = opened.headings["Conflict"].offset(0, 1)
    heading.value, heading.offset(1, 0).value = "Comment", "Dull"
    opened.save(tmp_path / "sheet.xlsx")
    assert list(read(tmp_path).panel.comments.values()) == [("", "Dull")]


@pytest.mark.parametrize("options", [{}, {"where": ["Reviewer!=Cat"]}])
@pytest.mark.parametrize("criteria", [[], ["--criteria", "Idea"]])
def test_the_list_template(tmp_path, criteria, options):
    run("template", "list", "--scale", "1:5", *criteria, "-o", tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    sheet = book["Reviews"]
    top = next(cell.row for cell in sheet["E"] if cell.value == "Comment")
    for n, (who, what) in enumerate(PAIRS, 1):
        for column, value in enumerate([what, who, 1 + n % 5, None, f"{n}"], 1):
            sheet.cell(top + n, column, value)
    book.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx", **options).panel.comments["Bob", "P1"] == ("2", "")


def test_hotcrps_authors_are_joined():
    scores = EXPORTS / "hotcrp/default-scores.csv"
    reading = read(scores, EXPORTS / "hotcrp/authors.csv")
    details = reading.panel.details
    assert details["Authors"]["3"] == "Author N2; Gus Gum"
    assert details["Contact email"]["3"] == "au2@madeup.test; gus@madeup.test"
    assert triples(reading) == triples(read(scores))


@pytest.mark.parametrize(
    ("export", "headings", "rows"),
    [
        (
            "easychair-review.csv",
            "submission #,first name,last name,email,country,person #,corresponding?",
            [(1, "Al", "Fa", "al@x.org", "UK", 7, "yes"), (1, "Be", "Ta", "be@x.org", "UK", 8, "")],
        ),
        (
            "cmt-Reviews.xls",
            "Paper ID,Paper Title,Primary Contact Author Email,Reviewer Emails,MetaReviewerEmails",
            [(1, "Title 1", "al@x.org", "r@x.org", "m@x.org"), (2, "Title 2", "", "s@x.org", "")],
        ),
    ],
)
def test_only_a_contacts_email_is_a_detail(tmp_path, export, headings, rows):
    details = read(EXPORTS / export, written(tmp_path / "list.csv", headings, rows)).panel.details
    assert [x for own in details.values() for x in own.values() if "@" in str(x)] == ["al@x.org"]


def test_pretalxs_speakers(tmp_path):
    rows = [("AAA", "Al Fa", "al@x.org", "VMAHP3\n8TBCXP"), ("BBB", "Be", "be@x.org", "VMAHP3")]
    speakers = written(tmp_path / "speakers.csv", "ID,Name,E-Mail,Proposal IDs", rows)
    details = read(EXPORTS / "pretalx/weighted-all.csv", speakers).panel.details
    assert details["Contact email"] == {"VMAHP3": "al@x.org; be@x.org", "8TBCXP": "al@x.org"}


def test_a_reviewers_email_is_no_detail(tmp_path):
    rows = [(f"P{n}", f"R{n % 3}", f"r{n % 3}@x.org", 1 + n % 5) for n in range(9)]
    path = written(tmp_path / "r.csv", "Paper,Reviewer,Email,Score", rows)
    upload = written(tmp_path / "u.csv", "Paper,action,email", [(r[0], "x", r[2]) for r in rows])
    assert "@" not in str(read(path, upload, reviewer_column="Reviewer").panel.details)
