"""Who competes for what: slots, slots in each track, prizes or a budget."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from xlcal.messages import Fix, Message, Option, counted, plural
from xlcal.notices import InputError, Notice, warning
from xlcal.panel import Panel
from xlcal.ranks import natural
from xlcal.reviews import Bools, Floats, Ints
from xlcal.scale import folded
from xlcal.settings import Quota, Settings

Kind = Literal["slots", "budget", "prizes"]

_ITEM = re.compile(r"[^,;|\s](?:[^,;|]*[^,;|\s])?")  # of a list in one cell, trimmed


@dataclass(frozen=True)
class Pool:
    """Submissions that compete for the same slots, or the same money."""

    members: Ints  # with any that is unreviewed, since the chair may accept it all the same
    limit: float  # a number of slots, or an amount
    track: str | None = None


@dataclass(frozen=True)
class Capacity:
    kind: Kind
    pools: list[Pool]  # none if the chair asked for a ranking alone
    cost: Floats  # how much room each submission takes: one slot, or what it asks for


def capacity_of(
    panel: Panel, settings: Settings, in_play: Bools, accepted: Bools
) -> tuple[Capacity, list[Notice]]:
    """Divide the slots or the money into pools.

    `in_play` marks those that are not withdrawn, and `accepted` the final accepts.
    """
    # Only now is it known that no template or earlier result gives the cut.
    if settings.discuss is not None and not settings.has_cut:
        raise InputError(
            "{discuss} picks those nearest the cut, so it needs {accept} or {budget} as well.",
            code="discuss_without_cut",
            discuss=Option("discuss"),
            accept=Option("accept"),
            budget=Option("budget"),
        )
    everyone = np.flatnonzero(in_play)
    reviewed = panel.reviews.submission_counts > 0
    candidates = in_play & (reviewed | accepted)
    if settings.budget is not None:
        return Capacity("budget", [Pool(everyone, settings.budget)], _costs(panel, candidates)), []

    quotas = settings.accept
    if settings.prizes:
        quotas = (next((each for each in settings.prizes if not each.track), Quota(0)),)
    pools, roomy = [], []
    for quota, (track, entered) in zip(quotas, _entrants(panel, quotas), strict=True):
        members = entered[in_play[entered]]
        share = math.floor(quota.amount * reviewed[members].sum() / 100 + 0.5)
        slots, most = share if quota.is_share else int(quota.amount), int(candidates[members].sum())
        pools.append(Pool(members, min(slots, most), track))
        if slots > most:
            roomy.append(in_track(Message("{slots} for {most}", slots=slots, most=most), track))
    kind: Kind = "prizes" if settings.prizes else "slots"
    notices = _too_roomy(panel, kind, roomy) + _without_quota(panel, pools, candidates)
    return Capacity(kind, pools, np.ones(len(in_play))), notices


def in_track(text: Message, track: str | None) -> Message:
    return Message("{text} in {track}", text=text, track=track) if track else text


def ids_of(panel: Panel, chosen: Bools) -> list[str]:
    return sorted((panel.reviews.submissions[n] for n in np.flatnonzero(chosen)), key=natural)


def _entrants(panel: Panel, quotas: tuple[Quota, ...]) -> list[tuple[str | None, Ints]]:
    """Give each quota's track, as the reviews spell it, and the submissions in that track."""
    wanted = [quota.track for quota in quotas if quota.track]
    if not wanted:
        return [(None, np.arange(len(panel.reviews.submissions))) for _ in quotas]
    if not panel.tracks:
        raise InputError(
            "{option} gives quotas for tracks, but the reviews name no track. Give one number, or "
            "say which column holds the tracks: {fix}.",
            code="no_tracks",
            option=Option("accept"),
            fix=Fix("track_column"),
        )
    known = {
        folded(track): (track, members)
        for track, members in members_by_track(panel, wanted).items()
    }
    keys = [folded(track) for track in wanted]
    for track, key in zip(wanted, keys, strict=True):
        if key not in known or keys.count(key) > 1:
            raise InputError(
                "{option} names the track {track!r}{fault}. Give one quota for each of "
                "{tracks!r:20}.",
                code="unknown_track",
                option=Option("accept"),
                track=track,
                fault=Message(" twice" if key in known else ", which is not there"),
                tracks=list(members_by_track(panel)),
            )
    return [known[key] for key in keys]


def members_by_track(panel: Panel, named: Collection[str] | None = None) -> dict[str, Ints]:
    """Group the submissions. A cell such as "Health, Games" may be two tracks, or one.

    The tracks that the chair `named` in quotas tell which. Without those, a cell is a list if one
    of its items stands alone in another cell.
    """
    cells = sorted({cell for cells in panel.tracks.values() for cell in cells})
    if named is None:
        named = [cell for cell in cells if len(_ITEM.findall(cell)) == 1]
    keys = {folded(name) for name in named}
    tracks_in = {cell: list(_tracks_in(cell, keys)) for cell in cells}
    spelling = {folded(track): track for cell in reversed(cells) for track in tracks_in[cell]}
    members: dict[str, list[int]] = {track: [] for track in sorted(spelling.values())}
    spelt = {cell: [spelling[folded(track)] for track in tracks_in[cell]] for cell in cells}
    for index, name in enumerate(panel.reviews.submissions):
        for track in {track for cell in panel.tracks.get(name, ()) for track in spelt[cell]}:
            members[track].append(index)
    return {track: np.array(found, dtype=np.intp) for track, found in members.items()}


def _tracks_in(cell: str, keys: set[str]) -> Iterator[str]:
    """Split a cell at its longest run of items that is a known name, and then each side."""
    items = list(_ITEM.finditer(cell))
    if folded(cell) in keys:
        yield cell
        return
    for length in range(len(items) - 1, 0, -1):
        for first, last in zip(items, items[length - 1 :], strict=False):
            run = cell[first.start() : last.end()]
            if folded(run) in keys:
                yield from _tracks_in(cell[: first.start()], keys)
                yield run
                yield from _tracks_in(cell[last.end() :], keys)
                return
    if items:
        yield cell[items[0].start() : items[-1].end()]


def _costs(panel: Panel, needed: Bools) -> Floats:
    if not panel.costs:
        raise InputError(
            "{option} needs the amount that each {noun} asks for, and the reviews have none. Add "
            "a column headed Amount or, if it is there under another heading, {fix}.",
            code="no_costs",
            option=Option("budget"),
            noun=panel.noun,
            fix=Fix("cost_column"),
        )
    cost = np.array([panel.costs.get(name, np.nan) for name in panel.reviews.submissions], float)
    if missing := ids_of(panel, needed & ~(cost >= 0)):
        raise InputError(
            "{option} needs an amount of 0 or more for {ids}. Fill it in or, for one that is not "
            "to be funded, {fix}.",
            code="missing_cost",
            option=Option("budget"),
            ids=missing,
            fix=Fix("drop_submissions", missing[0]),
        )
    return np.nan_to_num(cost)


def _too_roomy(panel: Panel, kind: Kind, roomy: list[Message]) -> list[Notice]:
    if not roomy:
        return []
    return [
        warning(
            "More {kind} than reviewed {nouns} ({roomy}), so {outcome}.",
            code="more_slots_than_submissions",
            kind=Message(kind),
            nouns=plural(panel.noun),
            roomy=roomy,
            outcome=Message("all get one" if kind == "prizes" else "all are accepted"),
        )
    ]


def _without_quota(panel: Panel, pools: list[Pool], candidates: Bools) -> list[Notice]:
    left_out = candidates.copy()
    for pool in pools:
        left_out[pool.members] = False
    ids = ids_of(panel, left_out) if pools else []
    if not ids:
        return []
    return [
        warning(
            "{option} gives no quota for {tracks}, which leaves {count} without a decision.",
            code="track_without_quota",
            option=Option("accept"),
            tracks=sorted(
                {cell for name in ids for cell in panel.tracks.get(name) or ["no track"]}
            ),
            count=counted(len(ids), panel.noun),
        )
    ]
