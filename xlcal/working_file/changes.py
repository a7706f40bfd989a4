"""What differs between a stored result and the one that replaces it, and why."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple, cast

from xlcal.messages import Message, Option, listed
from xlcal.notices import Notice, note
from xlcal.reading.receipt import Review
from xlcal.report.history import Event
from xlcal.report.ledger import Ledger
from xlcal.report.tables import score_writer
from xlcal.report.workbook.record import Record, Standing, standings, stored_options
from xlcal.results import Change, Result
from xlcal.settings import Options, Settings, settings_from
from xlcal.working_file.ledger import is_same_review, score_text

_ABSENT = Standing()
_AT_STAKE = {"slots": "a slot", "budget": "funding", "prizes": "a prize"}
_ONE_AND_SEVERAL = {
    "came": ("a new review", "new reviews"),
    "went": ("the loss of a review", "the loss of reviews"),
    "changed": ("a revised review", "revised reviews"),
}
_METHODS = {"mean": "the plain mean", "combined": "calibrated scores"}  # auto's two choices
_DIGITS = 9
_MOST_NAMED = 3


class _ReviewChange(NamedTuple):
    reviewer: str | None  # None where an anonymous copy is on either side
    before: float | None
    now: float | None

    @property
    def kind(self) -> str:
        if self.before is None:
            return "came"
        return "went" if self.now is None else "changed"


class Changes(NamedTuple):
    changes: tuple[Change, ...]  # weightiest first
    notices: list[Notice]  # which sum them up
    events: list[Event]


def changes_since(record: Record, result: Result, ledger: Ledger, settings: Settings) -> Changes:
    """Compare the last run's record, under the result's ids, with the result and its ledger.

    `settings` are those that the chair gave, which an anonymous result holds only in part.
    """
    comparison = _Comparison(record, result, ledger, settings)
    changes = sorted(filter(None, map(comparison.change, comparison.ids)), key=comparison.order)
    events = [*_corrections(record.ledger, ledger), *comparison.events(changes)]
    return Changes(tuple(changes), list(comparison.notices()), events)


def _corrections(old: Ledger, new: Ledger) -> Iterator[Event]:
    before, now = dict(old.corrections), dict(new.corrections)
    counted, counting = (each.by_pair() if before or now else {} for each in (old, new))
    for pair, original in (before | now).items():
        review: Review | None = counting.get(pair)
        if pair not in now:
            text = f"is no longer the chair's. Its file has {score_text(review)}"
        elif pair not in before or not is_same_review(counted.get(pair), review, new):
            source = f"{score_text(original)} in {original.place}" if original else "none in a file"
            text = f"was typed as {score_text(review)}, in place of {source}"
        else:
            continue
        yield Event("Correction", f"{pair[0]}'s score {text}.", pair[1])


class _Comparison:
    def __init__(self, record: Record, result: Result, ledger: Ledger, settings: Settings) -> None:
        self._before, self._now = record.standings, standings(result)
        self._scores_before, self._scores = record.ledger.scores(), ledger.scores()
        self._exported = result.reading.panel.decisions
        self._at_stake = _AT_STAKE[result.cuts[0].kind] if result.cuts else ""
        self.ids = list(self._now | self._before)
        options = _changed_options(record, result.settings if record.is_anonymous else settings)
        is_named = not (record.is_anonymous or result.settings.anonymous)
        if not is_named:
            self._before, self._now = map(_without_prize_names, (self._before, self._now))
        self._reviews = self._changed_reviews(is_named, is_reweighted=Option("criteria") in options)
        self._reviewers = {review.reviewer for own in self._reviews.values() for review in own}
        self._common_causes = _common_causes(record, result, options)
        self._any_decided = any(_is_newly_decided(*self._standings(name)) for name in self._now)
        self._contradicted = {s.id for s in result.submissions if "against_reviews" in s.flags}
        self._written = score_writer(result.reading.reviews.scale)

    def change(self, name: str) -> Change | None:
        old, new = self._standings(name)
        if not (sentences := self._sentences(name, old, new)):
            return None
        cause = " ".join(f"{text[0].upper()}{text[1:]}." for text in sentences)
        return Change(name, old.rank, new.rank, old.decision, new.decision, cause)

    def order(self, change: Change) -> tuple[bool, ...]:
        """Sort news first, and last what the chair decided, which they know already."""
        old, new = self._standings(change.submission)
        is_moved = bool(_move(old, new, "")) or _is_withdrawn(old) != _is_withdrawn(new)
        is_news = is_moved or change.submission in self._reviews
        return not is_news, not _crossed(old, new), not is_moved

    def events(self, changes: list[Change]) -> Iterator[Event]:
        for name, new in self._now.items():
            if (old := self._standings(name)[0].final) != new.final:
                origin = ", as the export says" * (new.final == self._exported.get(name, ""))
                was = f" It was {old!r}." if old else ""
                yield Event(
                    "Decision", f"{repr(new.final) if new.final else 'Cleared'}{origin}.{was}", name
                )
        for change in changes:
            name, (is_no_news, has_not_crossed, _) = change.submission, self.order(change)
            if not is_no_news or _ABSENT in self._standings(name):
                yield Event("Change" if has_not_crossed else "Crossed the cut", change.cause, name)

    def notices(self) -> Iterator[Notice]:
        counts = Counter(review.kind for own in self._reviews.values() for review in own)
        kinds = [kind for kind in _ONE_AND_SEVERAL if kind in counts]
        if parts := [Message("{n:review} {kind}", n=counts[kind], kind=kind) for kind in kinds]:
            yield note("Since the last run, {parts}.", code="reviews_changed", parts=parts)

    def _standings(self, name: str) -> tuple[Standing, Standing]:
        return self._before.get(name, _ABSENT), self._now.get(name, _ABSENT)

    def _changed_reviews(
        self, is_named: bool, is_reweighted: bool
    ) -> dict[str, list[_ReviewChange]]:
        found = {}
        for name in self.ids:
            scores = self._scores_before.get(name, {}), self._scores.get(name, {})
            own = (_by_reviewer if is_named else _by_score)(*scores)
            if is_reweighted:  # other weights change scores that nobody revised
                own = [review for review in own if review.kind != "changed"]
            if own:
                found[name] = own
        return found

    def _sentences(self, name: str, old: Standing, new: Standing) -> list[str]:
        own = self._own_causes(name)
        if new is _ABSENT:
            return ["no longer in the input"]
        if old is _ABSENT:
            return [f"new, with {listed(own)}" if own else "new, with no review yet"]
        sentences = [listed(own)] if own else []
        if move := _move(old, new, self._at_stake):
            causes = own + self._common_causes if own else self._indirect_causes(name)
            sentences = [f"{move}, after {listed(causes)}"]
        if _is_withdrawn(old) != _is_withdrawn(new):
            sentences.append("withdrawn" if _is_withdrawn(new) else "no longer withdrawn")
        elif _is_newly_decided(old, new) and new.decision != old.decision:
            sentences.append(f"the final decision is now {new.final or 'open'}")
        if own and name in self._contradicted:
            sentences.append(f"the reviews now speak against the final decision, {new.final}")
        # As the sheet Decisions shows them.
        ranks = [each.track_rank if new.track_rank else each.rank for each in (old, new)]
        if sentences and all(ranks) and ranks[0] != ranks[1]:
            where = " in its track" if new.track_rank else ""
            sentences.append(f"its rank{where} went from {ranks[0]} to {ranks[1]}")
        return sentences

    def _own_causes(self, name: str) -> list[str]:
        by_kind = defaultdict(list)
        for review in self._reviews.get(name, ()):
            scores = [self._written(x) for x in (review.before, review.now) if x is not None]
            who = review.reviewer or "a reviewer"
            by_kind[review.kind].append(f"{who} ({' to '.join(scores)})")
        causes = []
        for kind, reviews in by_kind.items():
            one, several = _ONE_AND_SEVERAL[kind]
            causes.append(f"{one if len(reviews) == 1 else several} from {listed(reviews)}")
        return causes

    def _indirect_causes(self, name: str) -> list[str]:
        """Name all that could have moved a submission whose own reviews stayed the same."""
        causes = list(self._common_causes)
        if people := [who for who in self._scores[name] if who in self._reviewers]:
            causes.append(f"changes to other scores from {listed(people, _MOST_NAMED)}")
        elif self._reviews:
            causes.append("changes to the reviews of others")
        if self._any_decided:
            causes.append("decisions on others")
        return causes or ["a change in confidence, tracks or amounts, or in xlcal's version"]


def _by_reviewer(before: Mapping[str, float], now: Mapping[str, float]) -> list[_ReviewChange]:
    if before == now:
        return []
    pairs = ((who, before.get(who), now.get(who)) for who in {**before, **now})
    return [
        _ReviewChange(who, old, new)
        for who, old, new in pairs
        if old is None or new is None or not math.isclose(old, new)
    ]


def _by_score(before: Mapping[str, float], now: Mapping[str, float]) -> list[_ReviewChange]:
    """Compare scores with no names: one that went and one that came make one revision."""
    old, new = (Counter(round(score, _DIGITS) for score in own.values()) for own in (before, now))
    pairs = zip_longest((old - new).elements(), (new - old).elements())
    return [_ReviewChange(None, *pair) for pair in pairs]


def _changed_options(record: Record, settings: Settings) -> list[Option]:
    if record.options is None:
        return []
    # Through the settings, so that a default which was spelt out is no change.
    old = stored_options(settings_from(cast(Options, record.options)))
    new = stored_options(settings)
    names = (name for name in old | new if old.get(name) != new.get(name))
    return [Option(name) for name in names if name != "anonymous"]


def _common_causes(record: Record, result: Result, options: list[Option]) -> list[str]:
    """Name the changes that bear on every submission, such as a new option."""
    causes = [str(Message("a change to {options}", options=options))] if options else []
    if {record.ranked_by, result.ranked_by} == _METHODS.keys() and Option("method") not in options:
        causes.append(f"a switch to ranking by {_METHODS[result.ranked_by]}")
    return causes


def _without_prize_names(standings: Mapping[str, Standing]) -> dict[str, Standing]:
    """Leave out special prizes, since an anonymous copy has other names for the criteria."""
    return {
        name: own._replace(
            special_prizes=None, proposal=None if own.special_prizes else own.proposal
        )
        for name, own in standings.items()
    }


def _is_withdrawn(standing: Standing) -> bool:
    return standing.final == "withdrawn"


def _is_newly_decided(old: Standing, new: Standing) -> bool:
    return old.meaning != new.meaning


def _crossed(old: Standing, new: Standing) -> bool:
    """Tell whether it changed sides, other than by its own final decision."""
    if old.is_above is None or new.is_above is None or _is_newly_decided(old, new):
        return False
    return old.is_above != new.is_above


def _move(old: Standing, new: Standing, at_stake: str) -> str:
    """Say how its proposal and its side of the cut changed, other than by its own decision."""
    moves = []
    if (before := old.special_prizes) is not None and (now := new.special_prizes) is not None:
        moves += [f"is now {prize}" for prize in now if prize not in before]
        moves += [f"is no longer {prize}" for prize in before if prize not in now]
    if _is_newly_decided(old, new) or _is_withdrawn(new):
        return " and ".join(moves)
    if _crossed(old, new):
        moves.insert(0, f"is {'now' if new.is_above else 'no longer'} in line for {at_stake}")
    if old.proposal and new.proposal and old.proposal != new.proposal:
        moves.append(f"went from {old.proposal} to {new.proposal}")
    elif old.decision and old.decision != new.decision and not new.final:
        moves.append(f"went from {old.decision} to {new.decision or 'no proposal'}")
    return " and ".join(moves)
