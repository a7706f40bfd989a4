"""A rubric's criteria and their weights: as the option gives them, or else as the file does."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlcal.messages import Fix, Message
from xlcal.notices import InputError, warning
from xlcal.reading.findings import Doubt, Finding, Offer
from xlcal.reading.raw import RawReviews, mapped
from xlcal.reading.vocabulary.headings import matching_names
from xlcal.reading.vocabulary.weights import criteria_option, weighted
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.cells import column_letters
from xlcal.sheets.values import number

Weights = dict[str, float]  # 0 for a criterion that is only shown


def with_weights(raw: RawReviews, settings: Settings) -> tuple[RawReviews, list[Finding]]:
    """Give each criterion its plain name, and its weight."""
    cells = raw.cells
    first = dict(zip(reversed(cells.criterion), reversed(range(len(cells))), strict=True))
    first = dict(sorted(first.items(), key=lambda item: item[1]))
    has_own_score = first.pop("", None) is not None
    if raw.weights or not (first or settings.criteria):
        return raw, []
    spellings: dict[str, str] = {}
    name_of, stated, letters = {"": ""}, {}, {}
    for text, index in first.items():
        name, weight, _ = weighted(text)
        if most := number(cells.most_points[index]):
            name = f"{name} /{most:g}"
        name = name_of[text] = spellings.setdefault(folded(name), name)
        beside = number(cells.weight[index])
        stated[name] = weight if beside is None else beside
        letters[name] = column_letters(int(cells.column[index]))
    raw = replace(raw, cells=replace(cells, criterion=mapped(name_of.get, cells.criterion)))
    if settings.criteria:
        return replace(raw, weights=asked_weights(stated, letters, settings)), []
    if has_own_score:
        return replace(raw, weights=dict.fromkeys(stated, 0.0)), []
    are_shares = {weighted(text).is_share for text in first if weighted(text).weight} == {True}
    unstated = 0.0 if are_shares else 1.0
    weights = {name: unstated if weight is None else weight for name, weight in stated.items()}
    raw = replace(raw, weights=weights)
    if not are_shares:
        return raw, []
    shares = {name: weight for name, weight in weights.items() if weight}
    if not _reach_their_weights(raw, shares):
        return raw, list(_unshared(raw, shares))
    question = warning(
        "The scores under {headings!r} run up to the weights in their headings.",
        code="already_weighted",
        headings=list(shares),
    )
    points = dict.fromkeys(shares, 1.0)
    as_points = _offer(Message("they are points, and weighted already"), points)
    doubts = [*_unshared(raw, shares), Doubt(question, [as_points, _offer_of_shares(shares)])]
    return replace(raw, weights=weights | points), list(doubts)


def asked_weights(
    stated: dict[str, float | None], letters: dict[str, str], settings: Settings
) -> Weights:
    """Follow the option. Where it gives no weight at all, those in the file still hold."""
    names, weights = list(stated), dict.fromkeys(stated, 0.0)
    gives_weights = any(weight is not None for _, weight in settings.criteria)
    for wanted, weight in settings.criteria:
        found = matching_names(wanted, names, [letters.get(name, "") for name in names])
        if len(found) != 1:
            raise InputError(
                "No one criterion is called {wanted!r}. {fix:^}, or several of them with commas.",
                code="no_such_criterion",
                wanted=wanted,
                fix=Fix("criteria", choices=tuple(names)),
            )
        weight = weight if gives_weights else stated[names[found[0]]]
        weights[names[found[0]]] = 1 if weight is None else weight
    return weights


def _unshared(raw: RawReviews, shares: Weights) -> Iterator[Doubt]:
    others = [name for name in raw.weights if name not in shares]
    rest = 100 - sum(shares.values())
    if others and rest > len(shares) / 2:  # each share may be rounded
        question = warning(
            "The weights in the headings add up to {whole}%, and {others!r} has none.",
            code="which_criteria",
            whole=100 - rest,
            others=others,
        )
        shared = shares | dict.fromkeys(others, round(rest / len(others), 4))
        yield Doubt(question, [_offer_of_shares(shared), _offer_of_shares(shares)])


def _reach_their_weights(raw: RawReviews, shares: Weights) -> bool:
    """As points out of 80 and out of 20 do, under Idea (80%) and Demo (20%)."""
    figures = np.nan_to_num(mapped(number, raw.cells.score).astype(float))
    tops = {name: figures[raw.cells.criterion == name].max() for name in shares}
    reach = all(shares[name] / 2 < top <= shares[name] for name, top in tops.items())
    return reach and len(set(tops.values())) > 1 and len(set(shares.values())) > 1


def _offer_of_shares(shares: Weights) -> Offer:
    listed = [f"{name} {share:g}%" for name, share in shares.items()]
    return _offer(Message("the weights are {shares:12}", shares=listed), shares)


def _offer(clause: Message, weights: Weights) -> Offer:
    parts = (f"{criteria_option([name])}={weight:g}" for name, weight in weights.items())
    return Offer(clause, {"criteria": ",".join(parts)})
