"""What else is known of each submission: its title and tracks, its cost, and its fate so far."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from xlcal.messages import Fix, Message, Option
from xlcal.notices import InputError, warning
from xlcal.reading.clean.identities import Roster, submissions_named
from xlcal.reading.findings import Doubt, Finding, Offer
from xlcal.reading.raw import Fact, RawReviews
from xlcal.reading.vocabulary.scores import TICKS, decision_in, is_withdrawal
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.amounts import Amount, amounts
from xlcal.sheets.cells import Cell, Formatted, is_blank
from xlcal.sheets.values import described, is_error, label, number


def titles(raw: RawReviews, submissions: Roster[str]) -> dict[str, str]:
    facts = _filled(raw.facts("title"), submissions)
    return {name: title for name, own in facts.items() if (title := label(own[0].value))}


def tracks(raw: RawReviews, submissions: Roster[str]) -> dict[str, tuple[str, ...]]:
    """Each track is spelt as it first was."""
    spellings: dict[str, str] = {}
    for fact in raw.facts("track"):
        spellings.setdefault(folded(label(fact.value)), label(fact.value))
    return {
        name: tuple(dict.fromkeys(spellings[folded(label(fact.value))] for fact in own))
        for name, own in _filled(raw.facts("track"), submissions).items()
    }


def details(raw: RawReviews, submissions: Roster[str]) -> dict[str, dict[str, str | float]]:
    columns: dict[str, dict[str, str | float]] = defaultdict(dict)
    for role, heading, facts in raw.descriptions:
        if heading and role not in ("title", "track", "decision"):
            for name, own in _filled(facts, submissions).items():
                columns[heading].setdefault(name, _detail(own[0].value))
    return dict(columns)


def _detail(cell: Cell) -> str | float:
    is_text = isinstance(cell, str | Formatted)
    return label(cell) if is_text or (value := number(cell)) is None else value


def _filled(facts: Iterable[Fact], submissions: Roster[str]) -> dict[str, list[Fact]]:
    found = defaultdict(list)
    for fact in facts:
        if not is_blank(fact.value) and not is_error(fact.value):
            found[submissions.shown(fact.submission)].append(fact)
    return {name: own for name, own in found.items() if name}


def decisions(raw: RawReviews, submissions: Roster[str]) -> dict[str, str]:
    """Give those that a conference system has made, in its own words. Some may be withdrawals."""
    made = (fact for fact in raw.facts("decision") if decision_in(fact.value))
    found = {}
    for name, (first, *others) in _filled(made, submissions).items():
        found[name] = decision_in(first.value)
        if other := next((f for f in others if decision_in(f.value) != found[name]), None):
            raise other.sheet.refusal(
                other.row,
                other.column,
                "holds {cell}, but {where} holds {first} for the same submission. Give only the "
                "latest export, as it was downloaded.",
                code="decisions_differ",
                cell=described(other.value),
                where=first.place,
                first=described(first.value),
            )
    return found


def withdrawn(
    raw: RawReviews,
    submissions: Roster[str],
    titles: Mapping[str, str],
    in_score_cells: list[Fact],
    settings: Settings,
) -> tuple[dict[str, str], list[Finding]]:
    """Find those that do not compete, each with the word for why."""
    dropped = submissions_named(submissions, titles, settings.drop_submissions)
    found, disputed = dict.fromkeys(dropped, "withdrawn"), []
    for name, own in _filled([*_statuses(raw), *in_score_cells], submissions).items():
        said = [fact for fact in own if is_withdrawal(fact.value)]
        if len(said) == len(own):
            found[name] = label(said[0].value)
        elif said and name not in found and not settings.keeps(name):
            disputed.append(said[0]._replace(submission=name))
    if not disputed:
        return found, []
    names = [fact.submission for fact in disputed]
    question = warning(
        "Only some rows of {names} have a status such as {status!r} (the first in {place}).",
        code="mixed_status",
        names=names,
        status=label(disputed[0].value),
        place=disputed[0].place,
    )
    offers = [
        Offer(Message("that takes {names} out", names=names), {"drop_submissions": names}),
        Offer(Message("that leaves {names} in", names=names), {"keep": names}),
    ]
    return found, [Doubt(question, offers)]


def _statuses(raw: RawReviews) -> Iterable[Fact]:
    """Under a heading such as Withdrawn, a tick stands for that word."""
    for role, heading, facts in raw.descriptions:
        if role == "status" and is_withdrawal(heading):
            ticked = (f for f in facts if folded(label(f.value)) in TICKS or is_withdrawal(f.value))
            yield from (fact._replace(value=heading.rstrip("?")) for fact in ticked)
        elif role == "status":
            yield from facts


def costs(raw: RawReviews, submissions: Roster[str], needed: Collection[str]) -> dict[str, float]:
    """A cost that cannot be read is left out, unless a budget needs it."""
    facts = [fact for fact in raw.facts("cost") if not is_blank(fact.value)]
    found: dict[str, tuple[Amount, Fact]] = {}
    for fact, amount in zip(facts, amounts([fact.value for fact in facts]), strict=True):
        name = submissions.shown(fact.submission)
        if name and amount:
            first, where = found.setdefault(name, (amount, fact))
            if name in needed and first.value != amount.value:
                raise _clash(fact, where, Message("another cost for the same id"))
        elif name in needed:
            raise _no_cost(fact)
    for fact in raw.facts("cost"):
        name = submissions.shown(fact.submission)
        if name in needed and name not in found:
            raise _no_cost(fact)
    _check_currencies([found[name] for name in found if name in needed])
    return {name: amount.value for name, (amount, _) in found.items()}


def _check_currencies(costs: list[tuple[Amount, Fact]]) -> None:
    firsts = list(
        {amount.currency: fact for amount, fact in costs[::-1] if amount.currency}.values()
    )
    if len(firsts) > 1:
        raise _clash(firsts[0], firsts[1], Message("another currency"))


def _clash(fact: Fact, other: Fact, what: Message) -> InputError:
    return fact.sheet.refusal(
        fact.row,
        fact.column,
        "holds {cell}, but {where} holds {other}, which is {what}. Correct one of them.",
        code="bad_cost",
        cell=described(fact.value),
        where=other.place,
        other=described(other.value),
        what=what,
    )


def _no_cost(fact: Fact) -> InputError:
    return fact.sheet.refusal(
        fact.row,
        fact.column,
        "holds {cell}, but {option} needs the cost of {submission}. Type an amount such as 12000, "
        "or {fix}.",
        code="bad_cost",
        cell="nothing" if is_blank(fact.value) else described(fact.value),
        option=Option("budget"),
        submission=fact.submission,
        fix=Fix("drop_submissions", fact.submission),
    )
