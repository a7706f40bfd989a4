"""A result in words: what is settled, what to do next, and what has changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xlcal.decisions.meeting import BELOW_MINIMUM
from xlcal.decisions.prizes import Place, ordinal
from xlcal.decisions.reasons import amount, percent
from xlcal.messages import Fix, FrontEnd, Message, Option, counted, listed
from xlcal.results import Change, CutLine, Result
from xlcal.scale import folded

METHOD_NAMES = {
    "combined": "the combined model",
    "qp": "the quadratic program",
    "rate": "RATE",
    "mean": "the plain mean",
}
FIRST_ITEMS = 10
MOST_NAMED = 8
_LEANINGS = ("lean accept", "toss-up", "lean reject")


class Line(NamedTuple):
    key: str  # the name by which code finds it, whatever its label
    label: str
    text: str


def title(result: Result) -> str:
    return f"Ranking by {ranked_by(result)}"


def ranked_by(result: Result) -> str:
    ties = result.settings.method == "auto" and result.ranked_by == "mean"
    return METHOD_NAMES[result.ranked_by] + (", with ties broken by the model" if ties else "")


def qp_line(result: Result) -> Line:
    """For wherever that method's figures are shown."""
    return Line("qp_mode", "Note", result.qp_note.message if result.qp_note else "")


def decision_lines(result: Result, front_end: FrontEnd | None = None) -> list[Line]:
    if not result.cuts and any(s.proposal for s in result.submissions if s.rank):
        count = Counter(s.decision for s in result.submissions)
        parts = [
            f"{count[kind]:,} to {kind}" for kind in ("accept", "reject", "discuss") if count[kind]
        ]
        return [
            Line("decisions", "Decisions", f"{listed(parts)}."),
            *_missing(result),
            *_finals(result),
        ]
    if not result.cuts:
        text = Message(
            "None yet: say how many to accept ({accept}), to see which are settled.",
            accept=Option("accept"),
        )
        return [Line("decisions", "Decisions", text.worded(front_end)), *_finals(result)]
    if result.cuts[0].kind == "prizes":
        return [*_prizes(result), *_missing(result), *_finals(result), *_whose_chances(result)]
    return [
        *(_budget(result, cut) for cut in result.cuts if cut.budget is not None),
        Line("decisions", "Decisions", _settled(result)),
        *_missing(result),
        *_finals(result),
        *_doubt(result, front_end),
        *_whose_chances(result),
    ]


def _missing(result: Result) -> Iterator[Line]:
    if ids := [s.id for s in result.submissions if s.proposal == BELOW_MINIMUM]:
        yield Line("minimum", "Minimum", f"Missed by {listed(ids, MOST_NAMED)}.")


def _whose_chances(result: Result) -> Iterator[Line]:
    if result.settings.method not in ("auto", "combined"):
        text = f"They come from the combined model, so they need not follow {ranked_by(result)}."
        yield Line("chances", "Chances", text)


def _settled(result: Result) -> str:
    undecided = (s for s in result.submissions if not result.meaning_of(s))
    count = Counter(s.decision for s in undecided if s.decision)
    noun = result.reading.panel.noun
    if not count:
        return f"No {noun} is left to decide."
    if result.settings.budget is None and all(cut.slots <= cut.taken for cut in result.cuts):
        return f"No slot is free, so xlcal proposes to reject {counted(count.total(), noun)}."
    verb = "the scores settle" if result.settings.discuss is None else "xlcal proposes"
    text = (
        f"{_room(result)}, {verb} {count['accept'] + count['reject']:,} of "
        f"{counted(count.total(), 'decision')}: {count['accept']:,} to accept and "
        f"{count['reject']:,} to reject."
    )
    if count["discuss"]:
        text += f" That leaves {count['discuss']:,} to discuss{_stakes(result, count['discuss'])}."
    return text


def _stakes(result: Result, items: int) -> str:
    """What the agenda is about. An item with no rival on it competes for nothing."""
    contested = sum(cut.contested for cut in result.cuts)
    if result.settings.budget is not None:
        return f", for {amount(contested)} of it" if contested else ""
    return f", for {counted(round(contested), 'slot')}" if 0 < contested < items else ""


def _room(result: Result) -> str:
    """What the submissions with no final decision compete for."""
    taken = any(cut.taken for cut in result.cuts)
    if result.settings.budget is not None:
        return "For the rest of the budget" if taken else "For that budget"
    left = {cut.track: max(cut.slots - cut.taken, 0) for cut in result.cuts}
    quotas = [f"{slots:,} in {track}" for track, slots in left.items() if track]
    slots = counted(sum(left.values()), "slot")
    if taken:
        slots = f"the {slots} left of {sum(cut.slots for cut in result.cuts):,}"
    return f"For {slots}" + (f" ({listed(quotas)})" if quotas else "")


def _finals(result: Result) -> Iterator[Line]:
    count = Counter(folded(s.final) for s in result.submissions if s.final)
    # The receipt already names those that the input withdraws.
    if any(s.final and s.id not in result.reading.panel.withdrawn for s in result.submissions):
        words = [f"{number:,} {word}" for word, number in sorted(count.items())]
        yield Line("finals", "Final", f"{listed(words, MOST_NAMED)}.")


def _doubt(result: Result, front_end: FrontEnd | None) -> Iterator[Line]:
    count = Counter(s.proposal for s in result.submissions if s.decision == "discuss")
    kinds = [counted(count[kind], kind) for kind in _LEANINGS if count[kind]]
    if others := count.total() - sum(count[kind] for kind in _LEANINGS):
        kinds.append(f"{others:,} that the scores cannot decide")
    sentences = [f"{listed(kinds)}."] if kinds else []
    by_item = result.doubt.by_item
    if (most := result.settings.discuss) is not None:
        if len(by_item) < most:
            sentences.append(f"It is short of {most:,}, as no more would repay discussion.")
        sentences.append(f"Of the decisions proposed without discussion, {expected_wrong(result)}.")
    elif len(by_item) > 1.5 * FIRST_ITEMS and max(by_item) > 0:
        advice = Message(
            "Start with the first {count}: they are the closest calls. To keep to those, {fix}.",
            count=FIRST_ITEMS,
            fix=Fix("discuss", str(FIRST_ITEMS)),
        )
        sentences.append(advice.worded(front_end))
    if sentences:
        yield Line("doubt", "Agenda", " ".join(sentences))


def expected_wrong(result: Result) -> str:
    wrong = round(result.doubt.settled)
    how_many = f"about {wrong:,}" if wrong else "fewer than 1"
    return f"{how_many} {'are' if wrong > 1 else 'is'} expected to be wrong"


def _budget(result: Result, cut: CutLine) -> Line:
    budget, spent = cut.budget or 0, cut.spent or 0
    cost = {s.id: amount(s.cost or 0) for s in result.submissions}
    undecided = {
        s.id for s in result.submissions if not result.meaning_of(s) and s.proposal != BELOW_MINIMUM
    }
    waiting = [name for name in cut.members[cut.line :] if name in undecided]
    rest = (
        f"leaves {amount(budget - spent)}"
        if spent <= budget
        else f"is {amount(spent - budget)} over"
    )
    noun = result.reading.panel.noun
    funded = f"{counted(cut.slots, noun)} for {amount(spent)}, which {rest}"
    order = "In rank order, after the final accepts" if cut.taken else "In rank order"
    sentences = [f"{order}, {amount(budget)} funds {funded if cut.slots else f'no {noun}'}."]
    if len(cut.tied) > 1:
        sentences.append(f"Next is a tie, and not all of it fits: {listed(cut.tied)}.")
    elif waiting:
        sentences.append(f"Next is {waiting[0]}, which asks for {cost[waiting[0]]}.")
    if cut.would_fit:
        later = [f"{name} ({cost[name]})" for name in cut.would_fit]
        sentences.append(
            f"Further down, what is left would still cover {listed(later, last='or')}."
        )
    return Line("budget", "Budget", " ".join(sentences))


def _prizes(result: Result) -> Iterator[Line]:
    cut = result.cuts[0]
    field = counted(cut.submissions, result.reading.panel.noun)
    text = f"{counted(cut.slots, 'prize')} among {field}: {_how_clear(result)}."
    if cut.slots:
        yield Line("decisions", "Prizes", text)
    chance = {s.id: s.p_accept or 0 for s in result.submissions}
    for place in cut.places:
        yield Line(
            "place", f"{ordinal(place.place)} place", _place(place, chance[place.submission])
        )
    if best := [
        f"{prize.name}: {listed([place.submission for place in prize.places])}"
        for prize in result.special_prizes
    ]:
        yield Line("special_prizes", "Best in", "; ".join(best))


def _how_clear(result: Result) -> str:
    places = result.cuts[0].places
    close = [place for place in places if place.too_close_to]
    one_review = [s.id for s in result.submissions if s.decision == "discuss" and s.reviews == 1]
    doubts = []
    if close:
        doubts.append(f"{counted(len(close), 'place')} too close to call")
    if one_review:
        doubts.append(f"one review is too few to place {listed(one_review)}")
    return "; ".join(doubts) or ("every place is clear" if places else "none to announce")


def _place(place: Place, p_prize: float) -> str:
    text = f"{place.submission}, which wins by final decision."
    if place.p_place is not None:
        text = (
            f"{place.submission}, with an estimated {percent(place.p_place)} chance of deserving "
            f"that place, and {percent(p_prize)} of deserving a prize."
        )
    if place.too_close_to:
        text += f" Too close to call against {listed(place.too_close_to, 3)}."
    return text


def advice_lines(result: Result) -> list[Line]:
    split = [s.id for s in result.submissions if "split" in s.flags and not result.meaning_of(s)]
    pivotal = [review.submission for review in result.pivotal_reviews]
    lists = (
        ("agenda", "Discuss first", "", result.agenda),
        ("split", "Split reviews", "Scores span more than half the scale for ", split),
        (
            "pivotal",
            "Hang on one review",
            "Without one of its reviews, each of these would cross the cut: ",
            pivotal,
        ),
    )
    lines = [
        Line(key, label, opening + listed(ids, MOST_NAMED))
        for key, label, opening, ids in lists
        if ids
    ]
    if asks := _asks(result):
        lines.append(Line("ask", "Ask for next", " ".join(asks)))
    return lines


def _asks(result: Result) -> list[str]:
    asks = []
    if result.next_reviews:
        papers = [f"{n.submission} ({percent(n.p_change)})" for n in result.next_reviews]
        asks.append(f"One more review would most likely change the outcome for {listed(papers)}.")
    if result.linking_reviews:
        links = [f"{link.reviewer} to review {link.submission}" for link in result.linking_reviews]
        asks.append(f"To link the separate groups of reviewers, ask {listed(links)}.")
    if asks and result.reading.panel.conflicts:
        asks.append("Do not ask anyone who has to leave the room for it.")
    elif asks:
        asks.append("Conflicts of interest are not known here: check before you ask.")
    return asks


def change_lines(changes: Iterable[Change]) -> list[Line]:
    return [Line("change", "Changed", f"{each.submission}: {each.cause}") for each in changes]
