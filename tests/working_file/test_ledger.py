"""Scores that the chair types, further reviews, and two chairs' copies."""

import shutil

import pytest

from tests.working_file.chair import (
    PEOPLE,
    answers,
    as_json,
    cells,
    conference,
    editing,
    export,
    history,
    refused,
    scores,
    set_settings,
    set_words,
    succeed,
    table,
    type_into,
    type_score,
)

FIRST = conference()[0]
PAIR = FIRST["Reviewer"], "1"
ALL = {(row["Reviewer"], row["Paper"]): row["Score"] for row in conference()}
LATE = [FIRST | {"Reviewer": "Zoë Late", "Score": 2}, {**FIRST, "Paper": "13", "Title": "Late one"}]
WITH_LATE = ALL | {("Zoë Late", "1"): 2, (FIRST["Reviewer"], "13"): FIRST["Score"]}


def revised(score):
    return [FIRST | {"Score": score}, *conference()[1:]]


def corrections(result):
    return [(each["score"], each["original"]) for each in as_json(result)["input"]["corrections"]]


@pytest.fixture
def late(source):
    return export(source.with_name("late.csv"), LATE)


@pytest.fixture
def theirs(result):
    return shutil.copy(result, result.with_name("theirs.xlsx"))


@pytest.mark.parametrize("typed", [3, None])
@pytest.mark.parametrize("command", ["update", "process"])
def test_a_correction_lasts_until_the_source_changes_that_score(command, typed, result, source):
    run = [command, *[result] * (command == "update"), source, "--scale", "1:10"]
    type_score(result, *PAIR, typed)
    succeed(*run)
    assert corrections(result) == [(typed, FIRST["Score"])]
    export(source, revised(5))
    mine, theirs = answers(*run)
    succeed(*mine)
    succeed(*run)
    assert corrections(result) == [(typed, 5)]
    export(source, revised(6))
    succeed(*theirs)
    assert (corrections(result), scores(result)) == ([], ALL | {PAIR: 6})


def test_a_correction_ends_when_the_source_agrees_or_it_is_typed_back(result, source):
    type_score(result, *PAIR, 3)
    succeed("update", result)
    type_score(result, *PAIR, FIRST["Score"])
    succeed("update", result)
    assert corrections(result) == [] and table(result, "Reviews")[0]["Read from"] == "cell D2"
    type_score(result, *PAIR, 3)
    succeed("update", result, export(source, revised(3)))
    assert (corrections(result), scores(result)[PAIR]) == ([], 3)


def test_two_scores_that_are_swapped_are_both_corrections(result):
    other = next(pair for pair in ALL if ALL[pair] != ALL[PAIR])
    type_score(result, *PAIR, ALL[other])
    type_score(result, *other, ALL[PAIR])
    assert len(corrections(result)) == 2


def test_a_typed_review_outlives_an_export_and_a_deleted_row_stays_deleted(result, source):
    type_score(result, "Zoë", "12", 9)
    with editing(result) as workbook:
        workbook["Reviews"].delete_rows(2)
    for _ in range(2):
        succeed("update", result, source)
        assert scores(result) == {p: x for p, x in ALL.items() if p != PAIR} | {("Zoë", "12"): 9}


def test_a_second_row_for_one_review_is_refused(result):
    with editing(result) as workbook:
        workbook["Reviews"].append([PAIR[0].upper(), 1, 2])
    assert "Rows 2 and 38 of Reviews" in refused("update", result)


def test_a_slip_of_the_hand_is_a_question(source):
    succeed("process", source, "-o", result := source.with_name("out.xlsx"))
    type_score(result, *PAIR, 77)
    succeed(*answers("update", result)[0])
    assert scores(result)[PAIR] == 7


def test_under_a_rubric_the_criteria_are_corrected(source):
    export(source, [row | {"Idea": row["Score"], "Demo": 5} for row in conference()], ["Score"])
    result = source.with_name("out.xlsx")
    succeed("process", source, "--criteria", "Idea,Demo", "-o", result)
    type_score(result, *PAIR, 1)
    assert "Reviews!C2 holds 1, but the score follows from" in refused("update", result)
    type_score(result, *PAIR, None)
    type_score(result, *PAIR, 1, heading="Demo")
    succeed("update", result, source, "--criteria", "Idea=3,Demo")
    assert scores(result)[PAIR] == (3 * FIRST["Score"] + 1) / 4


def test_added_reviews_rank_as_one_file_would_and_outlive_an_export(result, source, late):
    whole = export(source.with_name("whole.csv"), conference() + LATE)
    expected = as_json(result, whole)["submissions"]
    for files in ([late, "--add"], [late, "--add"], [], [source]):
        succeed("update", result, *files)
        assert scores(result) == WITH_LATE
        found = as_json(result)["submissions"]
        for key in ("title", "rank", "combined", "decision"):
            assert [found[n][key] for n in found] == pytest.approx(
                [expected[n][key] for n in found]
            )
    assert table(result, "Reviews")[-1]["Read from"].startswith("late.csv")
    succeed("update", result, source, "--replace")
    assert scores(result) == ALL


def test_further_reviews_may_be_laid_out_and_spelt_otherwise(result, source):
    succeed("update", result, source, "--score-column", "Score", "--drop-reviewer", "Dana Levi")
    grid = source.with_name("grid.csv")
    grid.write_text("Paper,Zoë Late,dana levi\n1,2,\n13,4,9\n", "utf-8")
    succeed("update", result, grid, "--add")
    kept = {pair: score for pair, score in ALL.items() if pair[0] != "Dana Levi"}
    assert scores(result) == kept | {("Zoë Late", "1"): 2, ("Zoë Late", "13"): 4}


def test_an_added_review_that_differs_from_a_stored_one_is_a_question(result, late):
    mine, theirs = answers("update", result, export(late, revised(1)[:1]), "--add")
    succeed(*mine)
    assert scores(result) == ALL
    succeed(*theirs)
    assert scores(result) == ALL | {PAIR: 1}


def test_further_reviews_of_another_paper_with_the_same_number_are_refused(result, late):
    export(late, [LATE[0] | {"Title": "Zinc"}])
    assert "1 is 'Zinc', but in" in refused("update", result, late, "--add")


def test_process_asks_too_where_the_chair_has_worked(edited, late):
    export(late, conference()[:4])
    assert [each[-1] for each in answers("process", late, "-o", edited)] == ["--add", "--replace"]


def test_a_merge_keeps_all_that_either_did(result, theirs, late):
    type_into(result, {"Final decision": {"1": "accept", "2": "accept"}, "Note": {"1": "Mine"}})
    type_into(
        theirs, {"Final decision": {"2": "Accept (oral)", "3": "fund"}, "Note": {"1": "Theirs"}}
    )
    type_into(theirs, {"Room": {"1": "Aula"}})
    set_words(theirs, {"fund": "yes"})
    set_settings(theirs, Agenda_length=2)
    type_score(theirs, *PAIR, 4)
    succeed("update", theirs, late, "--add")
    for _ in range(2):
        succeed("update", result, theirs)
        found = cells(result)
        assert found.filled("Final decision") == {"1": "accept", "2": "Accept (oral)", "3": "fund"}
        assert (found.filled("Note"), found.filled("Room")) == (
            {"1": "Mine\nTheirs"},
            {"1": "Aula"},
        )
        assert (found.tally()["Used"], as_json(result)["settings"]["discuss"]) == (3, 2)
        assert (scores(result), corrections(result)) == (
            WITH_LATE | {PAIR: 4},
            [(4, FIRST["Score"])],
        )
    assert [text for _, text in history(result, "Input")].count("late.csv") == 1


def test_a_merge_asks_about_every_disagreement_at_once(result, theirs):
    for path, word, slots, score in ((result, "accept", 5, 3), (theirs, "reject", 6, 4)):
        type_into(path, {"Final decision": {"5": word}})
        set_settings(path, Accept=slots)
        type_score(path, *PAIR, score)
    said = refused("update", result, theirs)
    for clash in ("'accept', against 'reject'", "Accept 5, against Accept 6", "3, against 4"):
        assert clash in said
    for answer, expected in zip(
        answers("update", result, theirs), [("accept", 5, 3), ("reject", 6, 4)], strict=True
    ):
        succeed(*answer, "-o", both := result.with_name("both.xlsx"))
        found = cells(both)
        assert (
            found.rows["5"]["Final decision"],
            found.tally()["Slots"],
            scores(both)[PAIR],
        ) == expected


def test_a_cleared_decision_does_not_come_back_from_a_copy_unasked(result):
    type_into(result, {"Final decision": {"5": "accept"}})
    succeed("update", result)
    theirs = shutil.copy(result, result.with_name("theirs.xlsx"))
    type_into(result, {"Final decision": {"5": None}})
    succeed("update", result)
    assert "The decision on 5: taken back, against still there" in refused("update", result, theirs)
    assert "still there, against taken back" in refused("update", theirs, result)


@pytest.mark.parametrize("is_mine_later", [True, False])
def test_the_copy_with_the_later_export_gives_the_reviews(is_mine_later, result, theirs, source):
    later, earlier = (result, theirs) if is_mine_later else (theirs, result)
    reviews = [row | {"Paper": str(int(row["Paper"]) + 1)} for row in revised(5)[:-1]]
    succeed("update", later, export(source, reviews))
    type_into(earlier, {"Final decision": {"2": "reject"}})
    succeed("update", result, theirs)
    assert scores(result) == {(row["Reviewer"], row["Paper"]): row["Score"] for row in reviews}
    assert cells(result).filled("Final decision") == {"3": "reject"}


def test_a_copy_of_another_panel_is_not_merged(result, source):
    succeed(
        "process",
        export(
            source,
            [
                row | {"Title": row["Title"][::-1], "Reviewer": row["Reviewer"][::-1]}
                for row in conference()
            ],
        ),
        "-o",
        other := source.with_name("other.xlsx"),
    )
    assert "other.xlsx is not of the panel" in refused("update", result, other)


@pytest.mark.parametrize(
    ("do", "undo"),
    [
        (lambda p: set_words(p, {"fund": "yes"}), lambda p: set_words(p, {"fund": None})),
        (lambda p: type_score(p, *PAIR, 1), lambda p: type_score(p, *PAIR, FIRST["Score"])),
        (lambda p: set_settings(p, Agenda_length=1), lambda p: set_settings(p, Agenda_length=None)),
        (
            lambda p: succeed("update", p, "--drop-submission", 2),
            lambda p: succeed("update", p, "--drop-submission", ""),
        ),
    ],
    ids=["word", "score", "setting", "withdrawal"],
)
def test_nothing_that_was_taken_back_returns_from_a_copy_unasked(do, undo, result):
    type_into(result, {"Final decision": {"9": "fund"}})
    without = as_json(result)["submissions"]
    do(result)
    succeed("update", result)
    theirs, with_it = (
        shutil.copy(result, result.with_name("theirs.xlsx")),
        as_json(result)["submissions"],
    )
    undo(result)
    succeed("update", result)
    assert with_it != without and len(answers("update", result, theirs)) == 2
    for first, second, prefer in ((result, theirs, "mine"), (theirs, result, "theirs")):
        assert as_json(first, second, "--prefer", prefer)["submissions"] == without
        assert as_json(second, first, "--prefer", prefer)["submissions"] == with_it


def test_copies_that_each_had_another_export_are_asked_about(result, theirs, source):
    succeed("update", result, export(source, revised(5)))
    succeed("update", theirs, export(source.with_name("v3.csv"), conference()[3:]))
    assert "yours are from reviews.csv, and theirs from v3.csv" in refused("update", result, theirs)
    assert "1" not in as_json(result, theirs, "--prefer", "theirs")["submissions"]
    succeed("update", result, theirs, "--prefer", "mine")
    assert scores(result) == ALL | {PAIR: 5}


def test_a_note_that_is_part_of_the_other_is_kept_too(result, theirs):
    type_into(result, {"Note": {"1": "fund"}})
    type_into(theirs, {"Note": {"1": "do not fund"}})
    succeed("update", result, theirs)
    assert cells(result).filled("Note") == {"1": "fund\ndo not fund"}


@pytest.mark.parametrize("name", ["Novak, Emil", "Dr Emil Novak", "Someone Else"])
def test_a_correction_and_a_drop_follow_a_reviewer_who_is_respelt(name, result, source):
    type_score(result, *PAIR, 1)
    export(
        source,
        [row | {"Reviewer": name} if row["Reviewer"] == PAIR[0] else row for row in conference()],
    )
    dropped = shutil.copy(result, result.with_name("dropped.xlsx"))
    succeed("update", result, source)
    assert (len(scores(result)), scores(result)[name, "1"]) == (36, 1)
    succeed("update", dropped, "--drop-reviewer", PAIR[0])
    succeed("update", dropped, source)
    assert scores(dropped) == {pair: score for pair, score in ALL.items() if pair[0] != PAIR[0]}


@pytest.mark.parametrize("name", ["#1", FIRST["Title"].upper()])
def test_a_late_review_may_name_its_paper_otherwise(name, result, late):
    type_score(result, "Zoë", name, 2)
    succeed(
        "update", result, export(late, [{"Paper": name, "Reviewer": "Yan", "Score": 3}]), "--add"
    )
    assert scores(result) == ALL | {("Zoë", "1"): 2, ("Yan", "1"): 3}


def test_a_late_review_of_an_unknown_id_is_a_question(result):
    type_score(result, "Zoë", "99", 2)
    [new_submission] = answers("update", result)
    succeed(*new_submission)
    assert scores(result)["Zoë", "99"] == 2


def test_a_late_namesake_is_kept_apart(source, late):
    export(source, [row | {"Email": f"{row['Reviewer'][:3]}@a.example"} for row in conference()])
    succeed("process", source, "-o", result := source.with_name("out.xlsx"))
    succeed("update", result, export(late, [FIRST | {"Email": "e@b.example", "Score": 4}]), "--add")
    assert scores(result) == ALL | {(f"{PAIR[0]} (e@b.example)", "1"): 4}


def test_a_typed_confidence_outlives_the_export(source):
    export(source, [row | {"Confidence": 1 + n % 3} for n, row in enumerate(conference())])
    succeed("process", source, "-o", result := source.with_name("out.xlsx"))
    type_score(result, *PAIR, 3, heading="Confidence")
    succeed("update", result, source)
    assert table(result, "Reviews")[0]["Confidence"] == 3


def test_a_late_judges_own_file_is_read_as_the_others_were(tmp_path):
    (folder := tmp_path / "judges").mkdir()
    for name in PEOPLE:
        own = [row for row in conference() if row["Reviewer"] == name]
        export((tmp_path if name == PEOPLE[0] else folder) / f"{name}.csv", own, ["Reviewer"])
    succeed("process", folder, "-o", result := tmp_path / "out.xlsx")
    succeed("update", result, tmp_path / f"{PEOPLE[0]}.csv", "--add")
    assert scores(result) == ALL


def test_a_late_reviewers_own_scale_does_not_stop_the_next_export(result, source, late):
    export(late, [LATE[0] | {"Score": 80}])
    succeed("update", result, late, "--add", "--out-of", "Zoë Late=100")
    succeed("update", result, source)
    assert scores(result) == ALL | {("Zoë Late", "1"): 8}
