"""Ways of dealing submissions to reviewers, many of them not at random.

Each takes a kind of reviewer and a seed, and gives a `Panel`. Quality has variance 1 overall.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.panels import Panel, assign, numbered, simulate
from xlcal.reviews import Floats, Ints

Design = Callable[[str, int], Panel]
Size = tuple[int, int]  # submissions, reviewers

USUAL = (120, 36)
EACH = 3  # reviews a submission


def at_random(kind: str, seed: int, size: Size = USUAL) -> Panel:
    return simulate(kind, *size, seed)


def areas(kind: str, seed: int, size: Size = USUAL, count: int = 6, share: float = 0.5) -> Panel:
    """Areas hold `share` of the variance of quality. One review in 20 is from another area."""
    panel, rng = _start(kind, seed, size)
    papers, people = size[0] // count, size[1] // count
    area = np.arange(size[0]) // papers
    level = rng.normal(size=count)
    level = (level - level.mean()) / level.std()
    quality = (1 - share) ** 0.5 * panel.quality + share**0.5 * level[area]
    deal = np.concatenate([n * people + assign(papers, people, rng)[0] for n in range(count)])
    deal = deal.reshape(-1, EACH)
    bridged = rng.choice(size[0], deal.size // 20, replace=False)
    deal[bridged, 0] = (area[bridged] + rng.integers(1, count, len(bridged))) % count * people
    return _dealt(replace(panel, quality=quality), deal, rng)


def bidding(kind: str, seed: int, size: Size = USUAL) -> Panel:
    """Some reviewers win the submissions that look good. Prices keep the loads even."""
    panel, rng = _start(kind, seed, size)
    power = rng.normal(size=size[1])
    bids = 2 * np.outer(_guess(panel.quality, 0.7, rng), power) + rng.gumbel(size=size)
    price = np.zeros(size[1])
    for step in np.geomspace(0.2, 0.005, 150):
        deal = np.argsort(price - bids, axis=1)[:, :EACH]
        price += step * (np.bincount(deal.ravel(), minlength=size[1]) - deal.size / size[1])
    return _dealt(panel, deal, rng)


def overlapping(kind: str, seed: int, size: Size = USUAL, insight: float = 1.0) -> Panel:
    """Overlapping piles from a list sorted by a guess that correlates `insight` with quality."""
    panel, rng = _start(kind, seed, size)
    first = _places(panel, insight, rng) * (size[1] - EACH + 1) // size[0]
    return _dealt(panel, first[:, None] + np.arange(EACH), rng)


def rooms(kind: str, seed: int, size: Size = (60, 15), insight: float = 0.0) -> Panel:
    """Separate rooms of three judges, filled from a list that is sorted likewise."""
    panel, rng = _start(kind, seed, size)
    room = _places(panel, insight, rng) * (size[1] // EACH) // size[0]
    return _dealt(panel, room[:, None] * EACH + np.arange(EACH), rng)


def linked_rooms(kind: str, seed: int, size: Size = (60, 15), insight: float = 0.0) -> Panel:
    """Such rooms, where a judge of the first also reviews one submission of each other room."""
    panel, rng = rooms(kind, seed, size, insight), np.random.default_rng([seed, 2])
    reviews = panel.reviews
    what = reviews.submission[np.unique(reviews.reviewer // EACH, return_index=True)[1][1:]]
    who = np.arange(len(what)) % EACH
    given = reviews.reviewer, reviews.submission, reviews.score
    linked = map(np.append, given, (who, what, panel.scores(who, what, rng)))
    return replace(panel, reviews=numbered(*linked, reviews.scale))


def second_round(kind: str, seed: int, size: Size = USUAL) -> Panel:
    """Two reviews each. The better half get two more, from another third of the reviewers."""
    panel, rng = _start(kind, seed, size)
    seniors = size[1] // 3
    who, what = assign(size[0], size[1] - seniors, rng, each=2)
    score = panel.scores(who, what, rng)
    kept = np.lexsort((rng.random(size[0]), -np.bincount(what, score)))[: size[0] // 2]
    senior, place = assign(len(kept), seniors, rng, each=2)
    senior += size[1] - seniors
    score = np.append(score, panel.scores(senior, kept[place], rng))
    who, what = np.append(who, senior), np.append(what, kept[place])
    return replace(panel, reviews=numbered(who, what, score, panel.reviews.scale))


def _start(kind: str, seed: int, size: Size) -> tuple[Panel, np.random.Generator]:
    return simulate(kind, *size, seed), np.random.default_rng([seed, 1])


def _guess(quality: Floats, insight: float, rng: np.random.Generator) -> Floats:
    return insight * quality + (1 - insight**2) ** 0.5 * rng.normal(size=len(quality))


def _places(panel: Panel, insight: float, rng: np.random.Generator) -> Ints:
    return np.argsort(np.argsort(_guess(panel.quality, insight, rng)))


def _dealt(panel: Panel, deal: Ints, rng: np.random.Generator) -> Panel:
    """`deal` has a row of reviewers for each submission."""
    who, what = deal.ravel(), np.repeat(np.arange(len(deal)), deal.shape[1])
    score = panel.scores(who, what, rng)
    return replace(panel, reviews=numbered(who, what, score, panel.reviews.scale))


DESIGNS: dict[str, Design] = {
    "Random, 20 × 6": partial(at_random, size=(20, 6)),
    "Random, 57 × 21": partial(at_random, size=(57, 21)),
    "Random, 200 × 150": partial(at_random, size=(200, 150)),
    "Second round": second_round,
    "Areas": areas,
    "Bidding": bidding,
    "Presorted": partial(overlapping, insight=0.7),
    "Sorted": overlapping,
    "Rooms, random": rooms,
    "Rooms, sorted": partial(rooms, insight=1.0),
}
