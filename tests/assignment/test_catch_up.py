"""A hackathon on the day: a judge leaves, and a team comes late."""

from collections import Counter

import pytest

from tests.assignment.judging import Opened, assign, assignments, fill, fill_in, opinion
from tests.files import run, triples, warnings_of
from xlcal.reading.from_file import read_files
from xlcal.working_file.runs import reopen

JUDGES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
TEAMS = ["Team,Project,Table,Email", *(f"T{n},Idea {n},{10 + n},t{n}@x.org" for n in range(8))]


@pytest.fixture
def day(tmp_path, monkeypatch):
    """Di scores one of her four teams and leaves."""
    monkeypatch.chdir(tmp_path)
    assign(tmp_path / "sheets", judges=JUDGES, teams=TEAMS)
    first = next(team for judge, team in assignments(tmp_path / "sheets") if judge == "Di")
    fill_in(
        tmp_path / "sheets",
        lambda judge, team, _: None if judge == "Di" and team != first else opinion(judge, team),
    )
    assert run("process", "sheets", "--prizes", 3, "-o", "result.xlsx").exit_code == 0
    (tmp_path / "late.csv").write_text("Team,Project,Table,Members\nZed,Last,=1+1,Ann; Al\n")
    return tmp_path


def after(*options):
    return run("assign", "--after", "result.xlsx", "--seed", 2, *options)


def left_by_di(day):
    return [team for judge, team in assignments(day / "sheets") if judge == "Di"][1:]


def test_a_dropout_and_then_a_late_team(day):
    assert after("--drop-reviewer", "di", "-o", "more").exit_code == 0
    more = assignments(day / "more")
    assert sorted(team for _, team in more) == sorted(left_by_di(day))
    assert "Di" not in dict(more) and not set(more) & set(assignments(day / "sheets"))
    fill_in(day / "more")
    assert run("update", "result.xlsx", "sheets", "more").exit_code == 0
    assert "nothing to deal" in after("--drop-reviewer", "Di", "-o", "again").output

    assert after("--submissions", "late.csv", "-o", "late").exit_code == 0
    late = assignments(day / "late")
    assert [team for _, team in late] == ["Zed"] * 3 and not {"Ann", "Di"} & set(dict(late))
    fill_in(day / "late")
    folders = [day / name for name in ("sheets", "more", "late")]
    reading, settings = read_files(folders, {})
    assert not warnings_of(reading) and not reading.receipt.left_out
    assert settings.piles == "random" and ("Ann", "Zed") in reading.panel.conflicts
    assert set(Counter(team for _, team, _ in triples(reading)).values()) == {3}
    assert all(score == opinion(judge, team) for judge, team, score in triples(reading))

    assert run("update", "result.xlsx", *folders).exit_code == 0
    panel = reopen(day / "result.xlsx", {}).reading.panel
    tables = {f"T{n}": str(10 + n) for n in range(8)} | {"Zed": "=1+1"}
    assert panel.details == {"Table": tables, "Email": {f"T{n}": f"t{n}@x.org" for n in range(8)}}
    assert not panel.unscored
    for path in day.glob("*/*.xlsx"):
        for team, cells in Opened(path).rows.items():
            assert (cells["Table"].value, cells["Table"].data_type) == (tables[team], "s")
        assert "@" not in str(list(Opened(path).sheet.values))


def test_all_at_once_from_the_whole_list_and_added_to_the_result(day):
    (day / "all.csv").write_text("\n".join([*TEAMS, "Zed,Last,99,"]))
    options = ["--submissions", "all.csv", "--per-submission", 2, "--drop-reviewer", "Di"]
    assert after(*options, "--extra", 2, "-o", "more").exit_code == 0
    more = assignments(day / "more")
    teams = Counter(team for _, team in more)
    assert len(set(more)) == 7 and teams["Zed"] == 2 and set(left_by_di(day)) <= set(teams)
    assert "Di" not in dict(more)
    fill_in(day / "more")
    assert run("update", "result.xlsx", "more", "--add").exit_code == 0
    reading = reopen(day / "result.xlsx", {}).reading
    assert len(triples(reading)) == 21 + 7 and not reading.panel.unscored
    assert "further round" not in warnings_of(reading)


def test_a_dropout_whose_scores_no_longer_count(day):
    assert run("update", "result.xlsx", "--drop-reviewer", "Di").exit_code == 0
    assert after("--drop-reviewer", "Di", "-o", "more").exit_code == 0
    pile = [team for judge, team in assignments(day / "sheets") if judge == "Di"]
    assert sorted(team for _, team in assignments(day / "more")) == sorted(pile)


def test_early_in_the_day_those_who_have_not_scored_yet_are_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assign(tmp_path / "sheets", judges=JUDGES, teams=TEAMS)
    fill(tmp_path / "sheets" / "Ann.xlsx")
    run("process", "sheets", "-o", "result.xlsx")
    assert after("--drop-reviewer", "Di", "-o", "more").exit_code == 0
    assert len(dict(assignments(tmp_path / "more"))) == 4


@pytest.mark.parametrize(
    ("options", "late", "said"),
    [
        (["--drop-reviewer", "Dee"], "", "No reviewer is called 'Dee'"),
        (["--extra", 1_000_000], "", "at most 24 can be dealt"),
        (["--submissions", "late.csv"], "Team,Project\nT1,Idea 1", "holds no late entry"),
        (["--submissions", "late.csv"], "Team,Project\nT1,Other", "a name of its own"),
        (["--submissions", "late.csv"], f"Team,Members\nZ,{';'.join(JUDGES)}", "Nobody is left"),
        (["--extra", 1, "--hotcrp", "up.csv"], "", "by number"),
        (["--extra", 1, "--hotcrp", "late.csv"], "", "is taken"),
    ],
)
def test_a_refusal_writes_nothing(day, options, late, said):
    (day / "late.csv").write_text(late)
    outcome = after(*options, "-o", "more")
    assert outcome.exit_code and said in " ".join(outcome.output.split())
    assert not (day / "more").exists() and not (day / "up.csv").exists()


def test_reviews_that_nobody_can_take_over_are_named(day):
    team = left_by_di(day)[0]
    (day / "c.csv").write_text("Reviewer,Submission\n" + "".join(f"{j},{team}\n" for j in JUDGES))
    outcome = after("--drop-reviewer", "Di", "--conflicts", "c.csv", "-o", "more")
    assert f"Still short of reviews: {team} (by 1)" in outcome.output
