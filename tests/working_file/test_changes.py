import hashlib
from datetime import datetime

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.working_file.chair import (
    as_json,
    cells,
    conference,
    export,
    history,
    succeed,
    table,
    type_into,
)

PAPERS = st.integers(1, 12).map(str)


def changes(result, *arguments):
    return {change["submission"]: change for change in as_json(result, *arguments)["changes"]}


def with_scores(reviews, paper, score):
    return [row | {"Score": score} if row["Paper"] == paper else row for row in reviews]


def test_nothing_changed(result, source):
    assert changes(result, export(source, conference()[::-1])) == {}


def test_reviews_that_came_went_or_were_revised(result, source):
    *reviews, revised, _, _, gone = conference()
    reviews += [revised | {"Score": revised["Score"] + 1}, *conference()[-3:-1]]
    reviews += [reviews[0] | {"Reviewer": "Zoë", "Score": 9}, {**gone, "Paper": "13"}]
    found = changes(result, export(source, reviews))
    assert "new review from Zoë (9)" in found["1"]["cause"]
    score = revised["Score"]
    assert f"from {revised['Reviewer']} ({score} to {score + 1})" in found["11"]["cause"]
    assert f"loss of a review from {gone['Reviewer']}" in found["12"]["cause"]
    assert found["13"]["rank_before"] is None and found["13"]["cause"].startswith("New")
    assert "2 reviews came, 1 review went and 1 review changed" in succeed("update", result, source)


def test_crossing_the_cut_comes_first_with_its_cause(result, source):
    before = as_json(result)["submissions"]
    export(source, with_scores(conference(), "12", 10))
    now, found = as_json(result, source)["submissions"], changes(result, source)
    pushed = next(name for name in now if before[name]["rank"] <= 4 < now[name]["rank"])
    assert set(list(found)[:2]) == {"12", pushed}
    assert found["12"]["cause"].startswith("Is now in line for a slot")
    assert "revised review" in found["12"]["cause"]
    assert found[pushed]["cause"].startswith("Is no longer in line for a slot")
    assert "revised review" not in found[pushed]["cause"]
    assert {n for n in now if now[n]["decision"] != before[n]["decision"]} <= found.keys()
    for name, change in found.items():
        assert (change["rank_before"], change["rank"]) == (before[name]["rank"], now[name]["rank"])
    succeed("update", result, source)
    assert dict(history(result, "Crossed the cut")) == {
        n: found[n]["cause"] for n in ("12", pushed)
    }
    assert dict(history(result, "Change")).keys() == found.keys() - {"12", pushed}


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.dictionaries(
            PAPERS, st.sampled_from(["accept", "reject", "withdrawn", None]), max_size=5
        ),
        min_size=2,
        max_size=2,
    )
)
def test_what_crosses_the_cut_agrees_with_decisions(result, rounds):
    def in_line():
        """The slots that accepts leave go to the first rows that have no decision."""
        words = {name: row["Final decision"] for name, row in cells(result).rows.items()}
        undecided = [name for name, word in words.items() if not word]
        free = max(0, 4 - list(words.values()).count("accept"))
        return {name: name in undecided[:free] for name in undecided}

    for finals in rounds:
        before = in_line()
        type_into(result, {"Final decision": finals})
        said = {
            n: "Is now" in c["cause"] for n, c in changes(result).items() if "in line" in c["cause"]
        }
        succeed("update", result)
        assert said == {
            name: now for name, now in in_line().items() if before.get(name, now) != now
        }


def test_a_tracks_new_winner_is_told(source):
    reviews = [
        row | {"Track": "Late" if int(row["Paper"]) > 8 else "Early"} for row in conference()
    ]
    succeed(
        "process",
        export(source, reviews),
        "--prizes",
        1,
        "-o",
        result := source.with_name("out.xlsx"),
    )
    found = changes(result, export(source, with_scores(reviews, "12", 5)))
    assert "Is now the best in Late" in found["12"]["cause"]
    assert "Is no longer the best in Late" in found["9"]["cause"]


def test_history_is_dated_and_cumulative(result, source):
    first = hashlib.sha256(source.read_bytes()).hexdigest()
    type_into(result, {"Final decision": {"1": "accept"}})
    succeed("update", result)
    type_into(result, {"Final decision": {"1": "reject"}})
    succeed("update", result, export(source, with_scores(conference(), "12", 10)), "--accept", 5)
    rows = table(result, "History")
    times = [
        datetime.strptime(r["When"], "%Y-%m-%d %H:%M:%S %z") for r in rows if r["What"] == "Run"
    ]
    assert len(times) == 3 and times == sorted(times, reverse=True)
    exports = [row["SHA-256"] for row in rows if row["Details"] == "reviews.csv"]
    assert exports == [hashlib.sha256(source.read_bytes()).hexdigest(), first]
    assert history(result, "Decision") == [("1", "'accept'."), ("1", "'reject'. It was 'accept'.")]
    assert ["accept: 5" in text for _, text in history(result, "Settings")] == [False, False, True]


def test_an_option_or_a_decision_is_given_as_the_cause(result):
    assert all("--accept" in change["cause"] for change in changes(result, "--accept", 8).values())
    type_into(result, {"Final decision": {"11": "accept", "12": "accept"}})
    causes = [change["cause"] for change in changes(result).values()]
    assert "Is no longer in line for a slot" in causes[0] and "decisions on others" in causes[0]
    assert changes(result)["12"]["cause"] == "The final decision is now accept."


def test_a_switch_of_method_is_given_as_a_cause(source):
    alike = [
        {"Reviewer": f"Judge {judge}", "Paper": str(paper), "Score": 20 + paper}
        for paper in range(12)
        for judge in (paper % 6, (paper + 1) % 6, (paper + 3) % 6)
    ]
    result = source.with_name("out.xlsx")
    succeed("process", export(source, alike), "--accept", 4, "--scale", "0:60", "-o", result)
    assert as_json(result)["ranked_by"] == "mean"
    export(source, [r | {"Score": r["Score"] + 20 * (r["Reviewer"] == "Judge 0")} for r in alike])
    causes = [change["cause"] for change in changes(result, source).values()]
    moves = [cause for cause in causes if ", after " in cause]
    assert moves and all("a switch to ranking by calibrated scores" in cause for cause in moves)


def test_other_weights_are_no_revision(source):
    export(source, [row | {"Style": number % 7} for number, row in enumerate(conference())])
    result = source.with_name("out.xlsx")
    succeed("process", source, "--criteria", "Score=9,Style", "--accept", 4, "-o", result)
    causes = [change["cause"] for change in changes(result, "--criteria", "Score,Style=9").values()]
    assert causes and all("after a change to --criteria." in cause for cause in causes)


def test_new_reviews_that_speak_against_a_final_decision(result, source):
    type_into(result, {"Final decision": {"1": "accept", "2": "accept"}})
    assert "speak against" not in succeed("update", result)
    export(source, with_scores(conference(), "1", 4))
    document = as_json(result, source)
    [warning] = [n["message"] for n in document["notices"] if "speak against" in n["message"]]
    assert "on 1." in warning
    assert "now speak against the final decision" in changes(result, source)["1"]["cause"]
    assert document["submissions"]["1"]["decision"] == "accept"
