"""Stored reviews, brought together with a new export, further reviews or a co-chair's copy.

in its file   typed   in the new export   what counts
3             5       3                   5, as the export has not changed
3             5       5                   5, and it is no longer a correction
3             5       2                   the chair is asked
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from xlcal.notices import InputError
from xlcal.panel import Comment
from xlcal.reading.receipt import Pair, Review
from xlcal.report.ledger import Correction, Facts, HowRead, Ledger
from xlcal.scale import Scale, folded
from xlcal.working_file.clashes import Clashes

T = TypeVar("T")

_BY_SUBMISSION = ("titles", "tracks", "costs", "withdrawn", "decisions")  # fields of `Facts`
_BY_REVIEWER = ("most_reviews", "reviewer_keys")
_MOST_SHEETS_AS_READ = 6


def amended(
    ledger: Ledger,
    reviews: Mapping[Pair, Review],
    originals: Mapping[Pair, Review | None],
    added: Collection[Pair],
) -> Ledger:
    return replace(
        ledger,
        reviews=list(reviews.values()),
        dropped=[],
        corrections=[Correction(*each) for each in originals.items()],
        added=sorted(added),
    )


def following_export(old: Ledger, new: Ledger, clashes: Clashes, keeps_added: bool) -> Ledger:
    """Give the new export's reviews, with the chair's corrections and additions to the old."""
    old = replace(old, added=old.added if keeps_added else [])
    if not (old.corrections or old.added):
        return new
    old = _aligned(old, new)
    reviews, before, in_files = new.by_pair(), old.by_pair(), old.as_in_files()
    exported = {submission for _, submission in in_files.keys() - set(old.added)}
    gone = exported - set(new.facts.submissions)
    added = {pair for pair in old.added if pair not in reviews and pair[1] not in gone}
    reviews |= {pair: in_files[pair] for pair in sorted(added)}
    originals = {}
    for pair, original in old.corrections:
        typed, now = before.get(pair), reviews.get(pair)
        is_revised = not is_same_review(now, original, new)
        agrees = is_same_review(now, typed, new) if is_revised else is_identical(now, typed, new)
        if pair[1] in gone or agrees:
            continue
        if not (is_revised and _takes_theirs(clashes, pair, typed, now)):
            originals[pair] = now
            put(reviews, pair, typed)
    kept = {submission for _, submission in reviews} - set(new.facts.submissions)
    facts = _joined(_renamed_facts(old.facts, lambda name: name * (name in kept), str), new.facts)
    not_exported = reviews.keys() - new.by_pair().keys()
    facts = replace(facts, comments=new.facts.comments + _comments_on(not_exported, old))
    further = old.how_read.further_sources if added else []
    how_read = replace(new.how_read, further_sources=further)
    return amended(replace(new, facts=facts, how_read=how_read), reviews, originals, added)


def with_added(old: Ledger, more: Ledger, clashes: Clashes) -> Ledger:
    more = _aligned(more, old)
    reviews, originals, in_files = old.by_pair(), dict(old.corrections), old.as_in_files()
    added, comments, theirs = set(old.added), dict(old.facts.comments), dict(more.facts.comments)
    for pair, review in more.as_in_files().items():
        mine = reviews.get(pair)
        if is_same_review(review, in_files.get(pair), old):
            comments |= {pair: theirs[pair]} if pair in theirs else {}
            continue
        is_free = pair not in in_files and pair not in originals
        if (
            is_free
            or is_same_review(review, mine, old)
            or _takes_theirs(clashes, pair, mine, review)
        ):
            reviews[pair] = review
            originals.pop(pair, None)
            added |= {pair} - in_files.keys()
            comments.pop(pair, None)
            comments |= {pair: theirs[pair]} if pair in theirs else {}
    first, second = old.how_read, more.how_read
    further = [*first.further_sources, *second.sources, *second.further_sources]
    # A later round's sheets, read alone, miss the first round. Here they have it.
    warnings = [each for each in second.warnings if each[0] != "first_round_missing"]
    how_read = replace(
        first,
        further_sources=[each for each in dict.fromkeys(further) if each not in first.sources],
        warnings=first.warnings + [each for each in warnings if each not in first.warnings],
        as_read=[*first.as_read, *second.as_read][-_MOST_SHEETS_AS_READ:],
    )
    facts = replace(_joined(old.facts, more.facts), weights=old.facts.weights, noun=old.facts.noun)
    facts = replace(facts, comments=list(comments.items()))
    return amended(replace(old, facts=facts, how_read=how_read), reviews, originals, added)


def with_corrections_of(mine: Ledger, theirs: Ledger, clashes: Clashes) -> Ledger:
    if not theirs.corrections:
        return mine
    theirs = _aligned(theirs, mine)
    reviews, originals, in_files = mine.by_pair(), dict(mine.corrections), mine.as_in_files()
    their_reviews = theirs.by_pair()
    gone = set(theirs.facts.submissions) - set(mine.facts.submissions)
    gone &= {submission for _, submission in theirs.as_in_files()}
    for pair, original in theirs.corrections:
        own, typed = reviews.get(pair), their_reviews.get(pair)
        if pair[1] in gone or is_identical(own, typed, mine):
            continue
        if is_same_review(own, original, mine) or _takes_theirs(clashes, pair, own, typed):
            originals[pair] = in_files.get(pair)
            put(reviews, pair, typed)
            if is_identical(typed, originals[pair], mine):
                put(reviews, pair, originals.pop(pair))
    return amended(mine, reviews, originals, mine.added)


def only_added(ledger: Ledger) -> Ledger:
    """Give the reviews that came in files of further reviews, as those files have them."""
    in_files = ledger.as_in_files()
    own = {name for _, name in ledger.added} - {
        name for _, name in in_files.keys() - set(ledger.added)
    }
    facts = _renamed_facts(ledger.facts, lambda name: name * (name in own), str)
    return Ledger(
        [in_files[pair] for pair in ledger.added],
        ledger.scale,
        replace(facts, comments=_comments_on(set(ledger.added), ledger)),
        HowRead(ledger.how_read.further_sources),
    )


def only_exported(ledger: Ledger) -> Ledger:
    """Give the reviews of the last export, as that has them."""
    added = set(ledger.added)
    return amended(
        ledger, {p: x for p, x in ledger.as_in_files().items() if p not in added}, {}, ()
    )


def is_same_export(one: Ledger, other: Ledger) -> bool:
    first, second = (only_exported(each).by_pair() for each in (one, _aligned(other, one)))
    return (
        first.keys() == second.keys()
        and all(is_same_review(first[pair], second[pair], one) for pair in first)
        and all(
            getattr(one.facts, field).get(name) == getattr(other.facts, field).get(name)
            for name in {submission for _, submission in first}
            for field in _BY_SUBMISSION
        )
    )


def with_conflicts(ledger: Ledger, listed: list[tuple[tuple[str, str], str]]) -> Ledger:
    return replace(ledger, how_read=replace(ledger.how_read, listed_conflicts=listed))


def _comments_on(pairs: Collection[Pair], ledger: Ledger) -> list[tuple[Pair, Comment]]:
    return [(pair, comment) for pair, comment in ledger.facts.comments if pair in pairs]


def renamed(ledger: Ledger, ids: Mapping[str, str], people: Mapping[str, str]) -> Ledger:
    def new_pair(pair: Pair) -> Pair:
        return people.get(pair[0], pair[0]), ids.get(pair[1], pair[1])

    listed = [(who, ids.get(name, name)) for who, name in ledger.how_read.listed_conflicts]
    ledger = _each_review(ledger, lambda review: Review._make(new_pair(review.pair) + review[2:]))
    return replace(
        ledger,
        facts=_renamed_facts(ledger.facts, lambda n: ids.get(n, n), lambda n: people.get(n, n)),
        how_read=replace(ledger.how_read, listed_conflicts=listed),
        corrections=[each._replace(pair=new_pair(each.pair)) for each in ledger.corrections],
        added=list(map(new_pair, ledger.added)),
    )


def on_scale(ledger: Ledger, scale: Scale | None) -> Ledger:
    """Renumber the stored scores for another scale of words, so that each keeps its word."""
    old = ledger.scale
    if not (old and old.words and scale and scale.words) or set(scale.words) <= set(old.words):
        return ledger
    values = {folded(word): value for word, value in scale.words}
    words = {value: word for word, value in old.words}

    def converted(score: Any) -> Any:
        if score in words and folded(words[score]) not in values:
            raise InputError(
                "The result holds the score {word!r}, which is not on the scale {scale}. Add it.",
                code="bad_scale",
                word=words[score],
                scale=str(scale),
            )
        return values[folded(words[score])] if score in words else score

    def convert(review: Review) -> Review:
        criteria = tuple(map(converted, review.criteria))
        return review._replace(score=converted(review.score), criteria=criteria)

    return replace(_each_review(ledger, convert), scale=scale)


def is_same_review(one: Review | None, other: Review | None, ledger: Ledger) -> bool:
    """Compare scores, or under a rubric the criteria, since other weights change the score."""
    if one is None or other is None:
        return one is other
    are_known = all(any(x is not None for x in review.criteria) for review in (one, other))
    if are_known and any(ledger.facts.weights.values()):
        return all(map(are_close, one.criteria, other.criteria))
    return are_close(one.score, other.score)


def is_identical(one: Review | None, other: Review | None, ledger: Ledger) -> bool:
    """Compare two reviews in everything, with confidence and criteria that are only shown."""
    if one and other:
        beside = (one.confidence, *one.criteria), (other.confidence, *other.criteria)
        if not all(map(are_close, *beside)):
            return False
    return is_same_review(one, other, ledger)


def are_close(one: float | None, other: float | None) -> bool:
    """Compare two figures, allowing that a spreadsheet saves fewer digits than it was given."""
    return one is other if one is None or other is None else math.isclose(one, other)


def score_text(review: Review | None) -> str:
    return f"{review.score:.4g}" if review else "no score"


def _takes_theirs(clashes: Clashes, pair: Pair, mine: Review | None, theirs: Review | None) -> bool:
    what = f"{pair[0]}'s score of {pair[1]}"
    return clashes.takes_theirs(what, score_text(mine), score_text(theirs), pair[1])


def put(reviews: dict[Pair, Review], pair: Pair, review: Review | None) -> None:
    if review:
        reviews[pair] = review
    else:
        reviews.pop(pair, None)


def _aligned(ledger: Ledger, like: Ledger) -> Ledger:
    """Put its scores on the other's scale, and its criteria in the other's order."""
    position = {folded(name): number for number, name in enumerate(ledger.facts.weights)}
    weights = like.facts.weights
    if lacking := [name for name in weights if weights[name] and folded(name) not in position]:
        raise InputError(
            "Only some of these reviews have scores for {lacking!r:20}, so they cannot be ranked "
            "together. Give all of them the same criteria.",
            code="other_criteria",
            lacking=lacking,
        )
    order = [position.get(folded(name)) for name in weights]

    def reordered(review: Review) -> Review:
        return review._replace(
            criteria=tuple(n if n is None else review.criteria[n] for n in order)
        )

    return _each_review(on_scale(ledger, like.scale), reordered)


def _each_review(ledger: Ledger, change: Callable[[Review], Review]) -> Ledger:
    return replace(
        ledger,
        reviews=list(map(change, ledger.reviews)),
        dropped=list(map(change, ledger.dropped)),
        corrections=[Correction(pair, old and change(old)) for pair, old in ledger.corrections],
    )


def _renamed_facts(
    facts: Facts, new_id: Callable[[str], str], new_name: Callable[[str], str]
) -> Facts:
    """Rename submissions and reviewers, and leave out a submission whose new id is empty."""

    def rekeyed(values: Mapping[str, T], new: Callable[[str], str]) -> dict[str, T]:
        return {new(name): value for name, value in values.items() if new(name)}

    def pairs(old: list[Pair]) -> list[Pair]:
        return [(new_name(who), new_id(what)) for who, what in old if new_id(what)]

    mappings: dict[str, Any] = {
        **{name: rekeyed(getattr(facts, name), new_id) for name in _BY_SUBMISSION},
        **{name: rekeyed(getattr(facts, name), new_name) for name in _BY_REVIEWER},
    }
    return replace(
        facts,
        **mappings,
        submissions=list(filter(None, map(new_id, facts.submissions))),
        reviewers=list(map(new_name, facts.reviewers)),
        details={heading: rekeyed(own, new_id) for heading, own in facts.details.items()},
        conflicts=pairs(facts.conflicts),
        unscored=pairs(facts.unscored),
        comments=[(new, comment) for pair, comment in facts.comments for new in pairs([pair])],
    )


def _joined(old: Facts, new: Facts) -> Facts:
    """Join two sets of facts. Where both know a thing, the new one's stands."""
    both: dict[str, Any] = {
        **{n: getattr(old, n) | getattr(new, n) for n in (*_BY_SUBMISSION, *_BY_REVIEWER)},
        **{
            name: list(dict.fromkeys([*getattr(old, name), *getattr(new, name)]))
            for name in ("submissions", "reviewers", "conflicts", "unscored")
        },
    }
    headings = old.details | new.details
    details = {name: old.details.get(name, {}) | new.details.get(name, {}) for name in headings}
    return replace(new, **both, details={name: own for name, own in details.items() if own})
