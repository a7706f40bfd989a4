import random
import string

import pytest

from tests.reading.clean.drafts import (
    ROWS,
    cleaned,
    warned,
)


def with_ids(one, other):
    """`other` takes one of the three reviews of `one`."""
    rows = [(who, one if paper == "P1" else paper, score) for who, paper, score in ROWS]
    return [(rows[0][0], other, 5), *rows[1:]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("Deep Nets", "DeepNets"), ("Wide trees", "Wide tree"), ("Quantum", "Quantom")),
        *(
            ("Café Noir", "Cafe Noir"),
            ("T-17", "T17"),
            ("T07", "T7"),
            ("Team Rocket", "Team Rokcet"),
        ),
        *(("PHOENIX", "PHEONIX"), ("Nova", "Nvoa"), ("The Owls", "Owls"), ("TeamA", "Team A")),
        *(("Phoenix 2", "Pheonix 2"), ("Bright Sparks", "Right Sparks")),
    ],
)
def test_ids_that_differ_by_a_typo_are_pointed_out_and_kept_apart(one, other):
    reading = cleaned(with_ids(one, other))
    assert {one, other} <= set(reading.reviews.submissions)
    assert warned(reading)["lookalike_names"].location == "Scores!C2"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("P11", "P12"), ("Team 11", "Team 12"), ("Team A", "Team B"), ("1.1", "11")),
        *(("Paper 1a", "Paper 1b"), ("Cats, part II", "Cats, part III"), ("XKQLMA", "XKQLMB")),
        *(
            ("TeamA", "TeamB"),
            ("Moth", "Myth"),
            ("Tim Martinez", "Tom Martin"),
            ("Session One", "Session Two"),
        ),
        *(("Project North", "Project South"), ("Team Red", "Team Ted"), ("7", "007")),
    ],
)
def test_ids_that_differ_on_purpose_are_not(one, other):
    assert not cleaned(with_ids(one, other)).notices


def test_ids_that_one_reviewer_told_apart_are_two():
    assert not cleaned([*with_ids("Quantum", "Quantom"), ("Ann", "Quantum", 3)]).notices


@pytest.mark.parametrize(("keys", "doubts"), [(("", ""), 1), (("a@x.org", "b@x.org"), 0)])
def test_a_reviewers_name_with_a_typo_unless_emails_differ(keys, doubts):
    rows = [(("Anne Smith", keys[0]) if who == "Ann" else who, *rest) for who, *rest in ROWS]
    assert len(cleaned([*rows, (("Anne Smyth", keys[1]), "P3", 3)]).notices) == doubts


def test_one_typo_is_found_among_thousands_of_names():
    rng = random.Random(1)
    names = ["".join(rng.choices(string.ascii_lowercase, k=12)) for _ in range(3000)]
    rows = [(who, name, 3) for name in names for who in ("Ann", "Bob")]
    typo = "z" + names[0]
    (doubt,) = cleaned([*rows, ("Cy", typo, 3)]).notices
    assert f"other: '{typo}' (Scores!C6002) like '{names[0]}'." in doubt.message


FIRST = ["Anna", "Anne", "Maria", "Mario", "Sara", "Sarah", "Eric", "Erik", "Paul", "Paula"]
LAST = ["Smith", "Smyth", "Wang", "Wong", "Chen", "Cheng", "Meyer", "Meier", "Rossi", "Russo"]


def test_similar_names_on_a_large_panel_are_no_typos_but_a_new_word_is():
    names = [f"{first} {last}" for first in FIRST for last in LAST]
    rows = [(who, f"P{n}-{k}", 3) for n, who in enumerate(names) for k in range(4 if n % 20 else 1)]
    assert not cleaned(rows, scale="1:5").notices
    (doubt,) = warned(cleaned([*rows, ("Paula Russso", "P0-0", 3)], scale="1:5")).values()
    assert "'Paula Russso'" in doubt.message


def test_where_many_are_seldom_named_a_likeness_is_only_a_note():
    rng = random.Random(1)
    names = ["".join(rng.choices(string.ascii_lowercase, k=9)) for _ in range(100)]
    rows = [(who, f"P{n}-{k}", 3) for n, who in enumerate(names) for k in range(4 if n % 3 else 1)]
    (doubt,) = cleaned([*rows, (names[1] + "s", "P0-0", 3)], scale="1:5").notices
    assert (doubt.code, doubt.level) == ("lookalike_names", "info")
