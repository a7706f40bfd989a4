"""Scores that no chair would count: struck through, given to oneself, or despite a conflict."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlcal.messages import Message
from xlcal.notices import note, warning
from xlcal.reading.clean.conflicts import Pairs
from xlcal.reading.clean.identities import Rosters
from xlcal.reading.findings import Doubt, Finding, Offer, Skipped
from xlcal.reading.raw import RawReviews, ScoreCells, holds
from xlcal.reviews import Bools
from xlcal.settings import Settings
from xlcal.sheets.values import is_mark

# As values of the options `keep` and `ignore`, these stand for all scores of their kind.
STRUCK, HIDDEN, SELF = "struck", "hidden", "self"


class _Rule(NamedTuple):
    reason: str
    code: str


_CONFLICTED = _Rule("given despite a conflict", code="conflicted_review")
_OWN = _Rule("with a self-rating", code="self_rating")
_STRUCK_THROUGH = _Rule("struck through", code="struck_through")
_HIDDEN = _Rule("hidden", code="hidden_scores")


class SetAside(NamedTuple):
    is_excluded: Bools  # by a rule that a later run may lift, so that a result keeps these
    is_marked_out: Bools  # in the chair's own sheet
    withdrawn: dict[str, str]  # the submissions whose every score is marked out
    findings: list[Finding]


def set_aside(
    raw: RawReviews,
    cells: ScoreCells,
    rosters: Rosters,
    dropped: set[int],
    barred: tuple[Pairs, Pairs],
    settings: Settings,
) -> SetAside:
    """`barred` has the conflicts, and then those who would be reviewing their own work."""
    is_given = cells.is_filled & ~holds(is_mark, cells.score)
    is_excluded = np.isin(cells.reviewer, list(dropped))
    findings: list[Finding] = [skipped(raw, "from a dropped reviewer", cells, is_excluded)]
    conflicts, own_work = barred
    for pairs, rule in ((conflicts, _CONFLICTED), (() if settings.keeps(SELF) else own_work, _OWN)):
        found = _among(cells, rosters, frozenset(pairs)) & ~is_excluded
        found &= np.isin(cells.pair, cells.pair[found & is_given])
        findings += _reported(raw, cells, found, rule)
        is_excluded |= found

    live = is_given & ~is_excluded & raw.enter_score(cells)
    is_marked_out, withdrawn = np.zeros(len(cells), dtype=bool), dict[str, str]()
    is_hidden = _partly(live, _is_hidden(cells)) & (not settings.keeps(HIDDEN))
    unranked = [n for name in settings.drop_submissions for n in rosters.submissions.numbers(name)]
    is_hidden &= ~np.isin(cells.submission, unranked)
    if is_hidden.any() and not settings.ignores(HIDDEN):
        findings.append(_hidden_doubt(cells, is_hidden))
    for marked, rule in (
        (_partly(live, cells.is_struck) & (not settings.keeps(STRUCK)), _STRUCK_THROUGH),
        (is_hidden & bool(settings.ignores(HIDDEN)), _HIDDEN),
    ):
        if not marked.any():
            continue
        findings += _reported(raw, cells, marked, rule)
        gone = np.setdiff1d(cells.submission[marked], cells.submission[live & ~marked])
        withdrawn |= {rosters.submissions.names[number]: rule.reason for number in gone}
        is_marked_out |= marked | _beside_own_score(cells, marked)
    return SetAside(is_excluded, is_marked_out, withdrawn, findings)


def skipped(raw: RawReviews, reason: str, cells: ScoreCells, chosen: Bools) -> Skipped:
    """The cells of one review count once."""
    return Skipped(reason, len(np.unique(cells.pair[chosen])) if raw.weights else int(chosen.sum()))


def _among(cells: ScoreCells, rosters: Rosters, pairs: Pairs) -> Bools:
    numbers = [
        who << 32 | what
        for reviewer, submission in pairs
        for who in rosters.people.numbers(reviewer)
        for what in rosters.submissions.numbers(submission)
    ]
    return np.isin(cells.pair, numbers)


def _is_hidden(cells: ScoreCells) -> Bools:
    found = np.zeros(len(cells), dtype=bool)
    for sheet in cells.sheets:
        if sheet.hidden_rows or sheet.hidden_columns:
            in_rows = np.isin(cells.row, list(sheet.hidden_rows))
            in_columns = np.isin(cells.column, list(sheet.hidden_columns))
            found |= (cells.sheet == sheet) & (in_rows | in_columns)
    return found


def _partly(live: Bools, is_marked: Bools) -> Bools:
    """Where every score is marked, the mark can only mean "done"."""
    return live & is_marked & bool((live & ~is_marked).any())


def _beside_own_score(cells: ScoreCells, marked: Bools) -> Bools:
    """A total that is marked out must not be worked out again from its criteria."""
    is_own = marked & (cells.criterion == "")
    is_beside = np.isin(cells.pair, cells.pair[is_own]) & np.isin(cells.row, cells.row[is_own])
    return is_beside & (cells.criterion != "")


def _reported(raw: RawReviews, cells: ScoreCells, chosen: Bools, rule: _Rule) -> Iterator[Finding]:
    if chosen.any():
        yield skipped(raw, rule.reason, cells, chosen)
        yield note(
            "Not counted, as {reason}: {places:20}.",
            code=rule.code,
            reason=Message(rule.reason.removeprefix("with ")),
            places=cells.places(chosen & cells.is_filled),
            place=cells.first_place(chosen),
        )


def _hidden_doubt(cells: ScoreCells, is_hidden: Bools) -> Doubt:
    question = warning(
        "Hidden, perhaps only by a filter: {count:score} of {submissions} (the first in {place}).",
        code="hidden_scores",
        count=int(is_hidden.sum()),
        submissions=list(dict.fromkeys(cells.submission_name[is_hidden])),
        place=cells.first_place(is_hidden),
    )
    offers = [
        Offer(Message("hidden scores count"), {"keep": [HIDDEN]}),
        Offer(Message("hidden scores do not count"), {"ignore": [HIDDEN]}),
    ]
    return Doubt(question, offers)
