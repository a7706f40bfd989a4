"""Score sheets of format 1, with made-up scores, as openpyxl and LibreOffice saved them."""

from pathlib import Path

from tests.files import triples
from xlcal.reading.from_file import read_files


def test_format_1_is_read_whole():
    reading, _ = read_files([Path(__file__).with_name("88287be") / "score-sheet-1"], {})
    panel = reading.panel
    assert triples(reading) == {
        ("Ann Lee", "Elks", (3 * 4 + 8) / 4),
        ("Ann Lee", "007", (3 * 7 + 7) / 4),
        ("Ann Lee", "Owls", (3 * 9 + 5) / 4),
        ("Ann Lee", "Bats", 5),
        ("Bo Kim", "Owls", (3 * 10 + 6) / 4),
        ("Łukasz", "007", (3 * 6 + 2) / 4),
    }
    assert (str(panel.reviews.scale), panel.noun) == ("1:10", "team")
    assert panel.conflicts == {("Bo Kim", "Bats"), ("Łukasz", "Owls")}
    assert panel.unscored == {
        ("Łukasz", "Bats"),
        *(("Di Roe", team) for team in ("Owls", "Elks")),
        *(("Ed Orr", team) for team in ("Bats", "007", "Elks")),
    }
    assert (panel.titles["Bats"], panel.tracks["Bats"], panel.costs["Bats"]) == (
        "Écho",
        ("Games",),
        800,
    )
    assert panel.most_reviews == {"Ann Lee": 4}
    assert panel.reviewer_keys == {"Ann Lee": "ann@example.org"}
    assert "mixed_deals" not in [notice.code for notice in reading.notices]


def test_format_1_with_no_seed_and_its_costs_beside_it():
    reading, _ = read_files([Path(__file__).with_name("score-sheet-1-without-seed")], {})
    one, other = "Wei Elm (a@example.org)", "Wei Elm (b@example.org)"
    assert triples(reading) == {
        (one, "007", 2),
        (one, "Bats", 3),
        (other, "007", 3),
        (other, "Bats", 4),
    }
    assert reading.panel.costs == {"007": 450, "Bats": 800}
