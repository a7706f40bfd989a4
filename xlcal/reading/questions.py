"""A doubt is a question: each way to settle it is tried, and offered only if it makes sense."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from xlcal.messages import ARGUMENTS, Message
from xlcal.notices import Answer, InputError, Notice, note
from xlcal.reading.findings import Doubt, Offer
from xlcal.reading.receipt import Reading
from xlcal.settings import Settings

_MOST_ANSWERS = 7
_NAMES_SHOWN, _LONGEST_NAME = 5, 30


@dataclass(frozen=True)
class Attempt:
    """One reading under some options, however doubtful."""

    reading: Reading | None  # None if no score could be read
    settings: Settings
    doubts: Sequence[Doubt]


Read = Callable[[Mapping[str, Any]], Attempt]  # with these options besides the chair's own


class _Tried(NamedTuple):
    offer: Offer
    options: dict[str, Any]
    attempt: Attempt
    reading: Reading


def by_asking(read: Read) -> tuple[Reading, Settings]:
    """Give a reading that no doubt hangs over, or raise the first question with its answers."""
    attempt, answered = read({}), dict[str, Any]()
    notices, passed = list[Notice](), set[str]()
    while doubt := next((d for d in attempt.doubts if d.identity not in passed), None):
        answers = _distinct(_sensible(read, doubt, attempt, answered))
        if attempt.reading is None and not (answers or doubt.must_stop):
            passed.add(doubt.identity)  # a later doubt says why nothing can be read
        elif not doubt.must_stop and _makes_no_difference(attempt, answers):
            passed.add(doubt.identity)
            notices += [doubt.as_warning()] * (not answers)
        elif answers and attempt.settings.yes:
            notices.append(_taken(doubt, answers[0]))
            attempt, answered = answers[0].attempt, answered | answers[0].options
        else:
            raise InputError(
                "{question}",
                code=doubt.question.code,
                answers=[Answer(_meaning(doubt, each), each.options) for each in answers],
                question=doubt.question.parts,
            )
    return _with_notices(attempt, notices), attempt.settings


def in_a_formula(read: Read) -> Reading:
    """Ask only what one of a formula's arguments can answer, and warn of the rest."""
    attempt = read({})
    for doubt in attempt.doubts:
        if any(offer.options.keys() <= ARGUMENTS.keys() for offer in doubt.offers):
            answers = list(_sensible(read, doubt, attempt, {}))
            own = [each for each in answers if each.options.keys() <= ARGUMENTS.keys()]
            if own and not _makes_no_difference(attempt, answers):
                offers = [each.offer for each in _distinct([*own, *answers])[: len(own) + 1]]
                raise _refusal(replace(doubt, offers=offers))
        if doubt.must_stop:
            raise _refusal(doubt)
    return with_warnings(attempt)


def with_warnings(attempt: Attempt) -> Reading:
    """Warn of each doubt, for reviews that a program or an earlier result vouches for."""
    for doubt in attempt.doubts:
        if doubt.must_stop:
            raise _refusal(doubt)
    return _with_notices(attempt, [doubt.as_warning() for doubt in attempt.doubts])


def _refusal(doubt: Doubt) -> InputError:
    return InputError("{question}", code=doubt.question.code, question=doubt.as_warning().parts)


def _with_notices(attempt: Attempt, notices: list[Notice]) -> Reading:
    assert attempt.reading  # or a doubt would have stopped it
    reading = attempt.reading
    return replace(reading, notices=(*notices, *reading.notices))


def _sensible(
    read: Read, doubt: Doubt, before: Attempt, answered: dict[str, Any]
) -> Iterator[_Tried]:
    """Try each offer. It must give a panel of mostly readable scores, and settle this doubt."""
    for offer in doubt.offers:
        options = {
            name: [*getattr(before.settings, name), *value] if isinstance(value, list) else value
            for name, value in offer.options.items()
        }
        try:
            attempt = read(answered | options)
        except InputError:
            continue
        is_settled = all(other.identity != doubt.identity for other in attempt.doubts)
        is_hopeless = any(other.is_hopeless for other in attempt.doubts)
        if attempt.reading and is_settled and not is_hopeless:
            if doubt.is_of_layout and not _can_rank(attempt.reading):
                continue
            yield _Tried(offer, options, attempt, attempt.reading)


def _can_rank(reading: Reading) -> bool:
    scores = reading.reviews.score
    return len(scores) == 1 or scores.min() < scores.max()


def _distinct(answers: Iterable[_Tried]) -> list[_Tried]:
    by_outcome: dict[object, _Tried] = {}
    for answer in answers:
        by_outcome.setdefault(_outcome(answer.reading), answer)
    return list(by_outcome.values())[:_MOST_ANSWERS]


def _makes_no_difference(attempt: Attempt, answers: list[_Tried]) -> bool:
    own = attempt.reading and _outcome(attempt.reading)
    return all(_outcome(answer.reading) == own for answer in answers)


def _outcome(reading: Reading) -> object:
    """Give all that a ranking depends on. Stretching or shifting the scale changes none of it."""
    reviews = reading.reviews
    standard = (reviews.unit - reviews.unit.mean()) / (reviews.unit.std() or 1)
    who = np.array(reviews.reviewers, object)[reviews.reviewer]
    what = np.array(reviews.submissions, object)[reviews.submission]
    return frozenset(zip(who, what, standard.round(6).tolist(), strict=True)), frozenset(
        reading.panel.withdrawn
    )


def _meaning(doubt: Doubt, answer: _Tried) -> str:
    """Say what follows from an answer, in the chair's own values."""
    panel, reviews = answer.reading.panel, answer.reading.reviews
    means = reviews.mean_by_submission(reviews.score)
    order = np.argsort(-reviews.mean_by_submission(reviews.unit), kind="stable")
    ranked = [
        n
        for n in order
        if reviews.submission_counts[n] and reviews.submissions[n] not in panel.withdrawn
    ]
    parts = {
        "Reviewers": reviews.reviewers if doubt.is_of_layout else (),
        "Criteria": [each.name for each in panel.criteria if each.weight and doubt.is_of_layout],
        "Ranked": [
            f"{_short(reviews.submissions[n])} ({means[n]:.3g})" for n in ranked[:_NAMES_SHOWN]
        ]
        + [""] * len(ranked[_NAMES_SHOWN:]),
    }
    sentences = [f"{title}: {_few(names)}." for title, names in parts.items() if names]
    if any(other.is_of_layout or other.must_stop for other in answer.attempt.doubts):
        sentences.append("Another question follows.")
    is_said = doubt.question.code in ("orientation_guessed", "which_reviewer", "sheets_guessed")
    return " ".join(
        [str(Message("{clause:^}.", clause=answer.offer.if_true))] * (not is_said) + sentences
    )


def _few(names: Sequence[str]) -> str:
    shown = ", ".join(name if name.endswith(")") else _short(name) for name in names[:_NAMES_SHOWN])
    return shown + (f" and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else "")


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..."


def _taken(doubt: Doubt, answer: _Tried) -> Notice:
    return note(
        "{question} The first answer was taken, that {clause}. To say so yourself, {fixes}.",
        code="first_answer",
        question=doubt.question.parts,
        clause=answer.offer.if_true,
        fixes=answer.offer.fixes,
    )
