"""The scores in the filled templates. A dot is a submission that the reviewer did not get."""

from typing import Any

from xlcal.reading.stored.template import CORNER
from xlcal.scale import Scale

# Made up: simulated scores from reviewers of whom some are harsh and some lenient.
SCALE, ACCEPT = Scale(1, 10), 8
_TITLES = (
    "Mapping urban heat",
    "Counting bees by sound",
    "A cheaper rain gauge",
    "Trees and traffic noise",
    "Forecasting flash floods",
    "Bus routes from taps",
    "Soil sensors that last",
    "Who uses cycle lanes?",
    "Leaks in old water mains",
    "Air quality at schools",
    "Smart bins, a year on",
    "Street lights and bats",
    "Green roofs in drought",
    "Potholes from phones",
    "Sharing solar power",
    "River data by volunteers",
    "Crowds without cameras",
    "Queues at car chargers",
    "Parking in a digital twin",
    "Open data, closed doors",
)
_WORKSHOP = """
    Amara    5  5  5  .  .  5  5  .  .  4  .  .  .  .  .  .  .  5  3  .
    Björn    .  9  .  .  .  .  9  7  .  .  9  8  6  .  5  8  .  .  .  .
    Chen     .  .  .  6  .  .  .  .  6  6  9  .  5  8  .  6  .  7  .  .
    Divya    6  8  .  .  .  .  .  .  .  6  .  7  .  8  4  .  .  7  .  5
    Emeka    8  .  8  .  .  .  .  7  8  .  9  .  .  .  .  9  9  .  .  7
    Farah    6  .  .  6  6  7  .  5  .  5  .  .  .  .  4  .  8  .  .  .
    Gustavo  .  6  .  .  5  5  6  4  5  .  .  .  .  7  2  .  .  .  .  .
    Hana     .  .  6  .  7  .  8  .  6  .  .  6  .  3  .  .  8  .  7  .
    Ivan     .  .  8  7  .  8  .  .  .  .  .  7  6  .  .  .  .  8  7  5
    Jun      .  .  .  6  6  .  .  .  .  .  8  .  4  .  .  6  7  .  5  3
"""

# Table 1 of the calibration paper (Roos, Rothe and Scheuermann), and z* from its Table 2.
_TABLE_1 = """
    R1  .40 .44  .  .67  .  .81 .89 .95 .99
    R2  .15 .19 .32 .45 .49 .62  .   .   .
    R3   .  .21  .  .39  .  .61  .  .79  .
    R4  .20  .  .20  .  .60  .  .70  .  .80
    R5   .   .  .10  .  .20  .  .30 .40 .50
"""
TABLE_2 = (0.0, 0.05, 0.18, 0.40, 0.53, 0.68, 0.75, 0.92, 1.0)
# RATE's weights on Table 1 at the default beta. Neither paper prints them.
TABLE_1_WEIGHTS = (0.9746, 0.9955, 0.9954, 1.0, 0.6750)


def workshop() -> list[list[Any]]:
    return [[CORNER, *_TITLES], *_rows(_WORKSHOP)]


def table_1() -> list[list[Any]]:
    return [[CORNER, *(f"S{n}" for n in range(1, 10))], *_rows(_TABLE_1)]


def _rows(text: str) -> list[list[Any]]:
    return [
        [name, *(None if score == "." else float(score) for score in scores)]
        for name, *scores in map(str.split, text.strip().splitlines())
    ]
