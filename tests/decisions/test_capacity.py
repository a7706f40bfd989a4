"""Slots, tracks, a budget and prizes."""

import pytest

import xlcal
from tests.decisions.panels import BIASED, LADDER, agreed, by_id, each, having, notice, ranked
from tests.files import SAMPLES
from xlcal.decisions.prizes import ordinal
from xlcal.report.summary import decision_lines
from xlcal.report.terminal import report
from xlcal.settings import settings_from

TRACKS = {"tracks": {f"S{n}": ("Long" if n % 4 else "Short, fun",) for n in range(1, 41)}}
COSTS = {"costs": {"A": 40, "B": 30, "C": 50, "D": 35, "E": 20, "F": 30}}


def in_tracks(**cells):
    return {"tracks": {name: (cell,) for name, cell in cells.items()}}


def test_a_share_is_of_the_reviewed_submissions_and_rounds_to_the_nearest():
    rows = [("A", n, n) for n in range(10)] + [("A", 99, None)]
    slots = [ranked(rows, accept=share).cuts[0].slots for share in ("24%", "25%", "100%")]
    assert slots == [2, 3, 10]
    result = ranked(rows, accept=11)
    assert "11 for 10" in notice(result, "more_slots_than_submissions")
    assert [s.decision for s in result.submissions] == ["accept"] * 10 + [None]


def test_each_track_has_its_own_cut():
    result = ranked(BIASED, known=TRACKS, accept="long=10, Short, fun=20%")
    assert [(cut.track, cut.slots) for cut in result.cuts] == [("Long", 10), ("Short, fun", 2)]
    for cut in result.cuts:
        papers = [s for s in result.submissions if s.track == cut.track]
        assert sum(s.p_accept for s in papers) == pytest.approx(cut.slots)
        assert [s.track_rank for s in papers] == list(range(1, cut.submissions + 1))
        assert cut.members == tuple(s.id for s in papers)
    partial = ranked(BIASED, known=TRACKS, accept="Long=10")
    assert "no quota for Short, fun" in notice(partial, "track_without_quota")
    assert len(having(partial, None)) == 10


def test_one_in_two_tracks_competes_in_both():
    result = xlcal.rank_file(SAMPLES / "organisers/two-categories.csv", accept="Health=1,Games=1")
    assert [cut.members[:2] for cut in result.cuts] == [("Atlas", "Brook"), ("Atlas", "Comet")]
    assert by_id(result)["Atlas"].decision == "accept"
    assert "Atlas" in notice(result, "slot_in_several_tracks")


def test_a_cell_is_split_round_the_names_that_have_a_quota():
    known = in_tracks(
        A="Law, ethics", B="Games; law, Ethics", C="Art,GAMES", D="Law", E="Law, ethics, Art"
    )
    result = ranked(LADDER, known=known, accept="Law, ethics=1,Games=1,Law=1")
    assert [cut.members for cut in result.cuts] == [("A", "B", "E"), ("B", "C"), ("D",)]
    assert having(result, "accept") == {"A", "B", "D"}
    assert by_id(result)["B"].track_rank == 1


def test_a_final_accept_in_two_tracks_takes_only_the_slot_that_it_is_nearer_to():
    known = in_tracks(A="X", B="X", C="X", D="Y", E="X, Y", F="Y")
    result = ranked(LADDER, {"E": "accept"}, known, accept="X=1,Y=1")
    assert [cut.taken for cut in result.cuts] == [0, 1]
    assert having(result, "accept") == {"A", "E"}


def test_one_in_two_tracks_takes_the_slot_that_a_final_decision_has_freed():
    known = in_tracks(A="X", B="Y", C="X, Y", D="X", E="Y", F="Y")
    proposed = having(ranked(LADDER, {"B": "reject"}, known, accept="X=1,Y=1"), "accept")
    followed = ranked(LADDER, {"B": "reject", "C": "accept"}, known, accept="X=1,Y=1")
    assert proposed == having(followed, "accept") == {"A", "C"}


@pytest.mark.parametrize("rival", ["X", "X, Y"])
def test_one_in_two_tracks_leaves_the_slot_that_a_final_accept_has_taken(rival):
    known = in_tracks(A="X, Y", B="Y", C="Y", D=rival, E="X", F="Y")
    result = ranked(LADDER, {"A": "accept", "D": "accept"}, known, accept="X=1,Y=1")
    assert [cut.taken for cut in result.cuts] == [1, 1]
    assert not notice(result, "too_many_accepts")


def test_a_rival_that_another_track_accepts_is_no_item_on_a_short_agenda():
    rows = agreed(A=7.01, B=7, C=4, D=3, E=1)
    known = in_tracks(A="X, Y", B="X", C="Y", D="Y", E="X")
    result = ranked(rows, known=known, accept="X=1,Y=1", discuss=1)
    assert (result.agenda, having(result, "accept")) == (("B",), {"A"})
    assert decision_lines(result)[0].text.endswith("That leaves 1 to discuss.")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"accept": "Poster=2", "known": TRACKS}, "unknown_track"),
        ({"accept": "Long=1,long=2", "known": TRACKS}, "unknown_track"),
        ({"accept": "Long=1"}, "no_tracks"),
        *(({"accept": text}, "bad_accept") for text in ("2.5", "-1", "101%")),
        ({"accept": 2, "budget": 10}, "several_cuts"),
        ({"accept": 0, "prizes": 1}, "several_cuts"),
        ({"prizes": 3, "discuss": 5}, "discuss_with_prizes"),
        ({"discuss": 5}, "discuss_without_cut"),
        ({"budget": 10}, "no_costs"),
        ({"budget": 10, "known": {"costs": {"S1": 5}}}, "missing_cost"),
    ],
)
def test_what_makes_no_sense_is_refused(options, code):
    with pytest.raises(xlcal.InputError) as refusal:
        ranked(BIASED, **options)
    assert refusal.value.code == code
    assert "--" not in str(refusal.value)


def test_a_later_kind_of_cut_replaces_an_earlier_one():
    earlier = {"accept": 8, "discuss": 4}
    assert settings_from(earlier, {"budget": 10}) == settings_from({"budget": 10, "discuss": 4})
    assert settings_from(earlier, {"prizes": 3}) == settings_from({"prizes": 3})
    assert settings_from(earlier, {"budget": None}) == settings_from(earlier)


def test_a_budget_funds_in_rank_order_until_the_next_does_not_fit():
    result = ranked(LADDER, known=COSTS, budget=100)
    (cut,) = result.cuts
    assert having(result, "accept") == {"A", "B"}
    assert (cut.slots, cut.line, cut.spent, cut.would_fit) == (2, 2, 70, ("E", "F"))
    assert cut.running_total == (40, 70, 120, 155, 175, 205)
    text = decision_lines(result)[0].text
    assert all(part in text for part in ("leaves 30", "Next is C", "E (20) or F (30)"))


def test_amounts_that_make_exactly_the_budget_fit():
    known = {"costs": dict.fromkeys("ABCDEF", 0.1)}
    assert having(ranked(LADDER, known=known, budget=0.3), "accept") == set("ABC")


def test_final_decisions_take_their_money_first():
    result = ranked(LADDER, {"A": "reject", "F": "accept"}, COSTS, budget=110)
    assert having(result, "accept") == {"B", "C", "F"}
    assert (result.cuts[0].spent, result.cuts[0].running_total[:3]) == (110, (None, 30, 80))
    over = ranked(LADDER, dict.fromkeys("ABC", "accept"), COSTS, budget=100)
    assert "120 for 100" in notice(over, "too_many_accepts")


def test_a_word_of_the_chairs_own_frees_no_money_and_spends_it_once_explained():
    finals, untyped = {"A": "Fund", "F": "Decline"}, ranked(LADDER, {}, COSTS, budget=100)
    result = ranked(LADDER, finals, COSTS, budget=100)
    assert "A ('Fund') and F ('Decline')" in notice(result, "unknown_decision")
    assert each(result, "p_accept") == each(untyped, "p_accept")
    assert each(result, "outcome") == each(untyped, "outcome") | {"A": None, "F": None}
    explained = ranked(LADDER, finals, COSTS, {"fund": "accept", "decline": "other"}, budget=100)
    plain = ranked(LADDER, {"A": "accept", "F": "reject"}, COSTS, budget=100)
    assert each(explained, "outcome") == each(plain, "outcome") | finals
    assert explained.cuts[0].spent == plain.cuts[0].spent


def test_a_request_above_the_whole_budget_is_named_and_can_be_passed_over():
    known = {"costs": COSTS["costs"] | {"A": 500}}
    assert "for A." in notice(ranked(LADDER, known=known, budget=100), "cost_above_budget")
    passed_over = ranked(LADDER, known=known | {"withdrawn": {"A": "dropped"}}, budget=100)
    assert having(passed_over, "accept") == {"B", "C"}


def test_requests_above_the_whole_budget_are_named_best_first_and_are_nobodys_rival():
    rows = agreed(Z=7.01, B=7, A=2)
    result = ranked(rows, known={"costs": {"Z": 10, "B": 500, "A": 500}}, budget=100)
    assert "for B and A." in notice(result, "cost_above_budget")
    assert result.agenda == ("Z",)
    assert by_id(result)["B"].reason.startswith("It asks for more than")


def test_a_single_review_settles_nothing_even_where_the_first_request_stops_all_funding():
    rows = [*agreed(A=9, B=8, C=3), ("W", "D", 1)]
    result = ranked(rows, known={"costs": {"A": 500, "B": 10, "C": 10, "D": 10}}, budget=100)
    assert by_id(result)["D"].p_accept < 0.1
    assert by_id(result)["D"].decision == "discuss"


def test_no_place_is_called_clear_while_a_single_review_leaves_it_open():
    assert "every place is clear" in decision_lines(ranked(LADDER, prizes=1))[0].text
    text = decision_lines(ranked([*LADDER, ("W", "G", 0.5)], prizes=1))[0].text
    assert text.endswith("submissions: one review is too few to place G.")


def test_prizes_are_places_and_a_close_one_is_said_to_be():
    rows = agreed(A=9, B=7.01, C=7, D=5.01, E=5, F=1)
    result = ranked(rows, known=in_tracks(A="X", B="X, Y", C="Y", F="Z"), prizes=4, method="mean")
    assert list(each(result, "proposal").values()) == [
        "1st place",
        *(f"{place} place (too close to call)" for place in ("2nd", "3rd", "4th")),
        "too close to call",
        "no prize",
    ]
    places = result.cuts[0].places
    assert [place.too_close_to for place in places] == [(), ("C",), ("B",), ("E",)]
    assert [place.p_place for place in places] == pytest.approx([1, 0.5, 0.5, 0.5], abs=0.1)
    assert places[0].p_place == pytest.approx(by_id(result)["A"].p_first)
    assert (having(result, "accept"), result.agenda) == (set("ABCD"), ())
    assert {p.name: p.places[0].submission for p in result.special_prizes} == {
        "X": "A",
        "Y": "B",
        "Z": "F",
    }
    assert not any(word in report(result) for word in ("discuss", "reject"))


def test_a_tie_shares_its_place():
    rows = [
        (who, name, score) for who in "XYZ" for name, score in zip("ABC", (8, 8, 2), strict=True)
    ]
    result = ranked(rows, prizes=1)
    assert [(place.place, place.too_close_to) for place in result.cuts[0].places] == [
        (1, ("B",)),
        (1, ("A",)),
    ]
    assert having(result, "accept") == set()


def test_places_follow_final_decisions_but_not_the_chairs_own_name_for_a_prize():
    result = ranked(LADDER, {"A": "Winner", "B": "reject", "F": "accept"}, prizes=3)
    assert [place.submission for place in result.cuts[0].places] == ["A", "C", "F"]


def test_ordinals():
    assert (
        " ".join(map(ordinal, (1, 2, 3, 4, 11, 13, 21, 112)))
        == "1st 2nd 3rd 4th 11th 13th 21st 112th"
    )
