"""Which end of the scale is best, and scores that are places: first, second, third."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlcal.messages import Fix, Message
from xlcal.notices import Notice, note, warning
from xlcal.reading.findings import Doubt, Finding, Offer
from xlcal.reading.raw import RawReviews, ScoreCells
from xlcal.reading.vocabulary.headings import EITHER_WAY, plain, speaks_of_scores
from xlcal.reading.vocabulary.scores import are_places
from xlcal.reviews import extremes
from xlcal.scale import Scale
from xlcal.settings import Settings
from xlcal.sheets.captions import (
    Statement,
    heads_ranks,
    key_beside,
    speaks_of_direction,
    speaks_of_ranks,
    stated_by_cells,
    stated_by_text,
)

_FEWEST_PLACES = 8  # so many reviews run 1, 2, 3 for every reviewer only by design
_LONGEST_ORDER = 10  # whole numbers from 1 to this may be an order of preference
_MOST_TIES = 0.25  # the share of places that a reviewer gives twice


def statements(raw: RawReviews, cells: ScoreCells) -> list[Statement]:
    """Find what says which way is up. The scores' own captions count first, then their heading."""
    if (stored := raw.stored_scale) and (raw.direction_stated or stored.span < 0):
        return [Statement(stored.span < 0, "")]
    ends = float(cells.value.min()), float(cells.value.max())
    if found := stated_by_cells(cells.distinct_scores) or stated_by_text(_heading(raw), *ends):
        return [found]
    captions = _captions(raw, cells)
    if said := [found for text in captions if (found := stated_by_text(text, *ends))]:
        return said
    if _are_called_places(raw, cells):
        return [Statement(True, _heading(raw) or "1st")]
    of_ranks = next(filter(speaks_of_ranks, captions), None)
    return [Statement(True, of_ranks)] if of_ranks and _run_like_places(cells) else []


def direction_findings(
    raw: RawReviews, reviews: ScoreCells, scale: Scale, said: list[Statement], settings: Settings
) -> Iterator[Finding]:
    if scale.words or not scale.span:
        return
    if settings.scale:
        if said and said[0].source and said[0].lower_is_better != (scale.span < 0):
            yield _contradicted(settings.scale, said[0])
        return
    offers = [
        Offer(Message("lower is better"), {"scale": str(Scale(scale.highest, scale.lowest))}),
        Offer(Message("higher is better"), {"scale": str(Scale(scale.lowest, scale.highest))}),
    ]
    if question := _mixed(raw, said) if said else _unclear(raw, reviews):
        is_only_unknown = not said and not _hints_at_order(raw, reviews)
        yield Doubt(question, offers[::-1] if is_only_unknown else offers)
    elif (settings.has_cut or settings.minimum) and not said:
        assumed = warning(
            "Nothing says which way the scale runs, so higher was taken to be better.",
            code="direction_assumed",
        )
        yield Doubt(assumed, offers).as_warning()


def with_places_by_pile(
    raw: RawReviews, reviews: ScoreCells, scale: Scale
) -> tuple[ScoreCells, list[Finding]]:
    """Count each place as where it would be expected in the largest pile: 2nd of 2 as 6th of 8."""
    counts = np.bincount(reviews.reviewer)
    if scale.span >= 0 or raw.stored_scale or reviews.value.min() < 1:
        return reviews, []
    distinct = len(set(zip(reviews.reviewer.tolist(), reviews.value.tolist(), strict=True)))
    has_few_ties = distinct >= (1 - _MOST_TIES) * len(reviews)
    if not (_run_like_places(reviews) or has_few_ties and _are_called_places(raw, reviews)):
        return reviews, []
    piles = np.fmax(counts, extremes(reviews.reviewer, reviews.value, len(counts))[1])
    own_pile, largest = piles[reviews.reviewer], piles.max()
    if own_pile.min() == largest or largest > scale.highest + 1:
        return reviews, []
    counted = note(
        "Reviewers placed from {least} to {most} {noun}s each, so a place counts by the size of "
        "its pile: last of {least} counts as {expected:.3g} of {most}.",
        code="places_by_pile",
        least=int(own_pile.min()),
        most=int(largest),
        noun=raw.noun,
        expected=float(own_pile.min() * (largest + 1) / (own_pile.min() + 1)),
    )
    places = np.minimum(reviews.value * (largest + 1) / (own_pile + 1), scale.highest)
    return replace(reviews, value=places.round(9)), [counted]


def _heading(raw: RawReviews) -> str:
    return raw.context.headings.get("score", "")


def _captions(raw: RawReviews, cells: ScoreCells) -> list[str]:
    """All text that may be about the scores, and not about a criterion that is only shown."""
    beside = key_beside(cells.sheet[0], int(cells.column[0]))
    return list(filter(None, [*raw.context.captions, _heading(raw), *raw.counted, beside]))


def _are_called_places(raw: RawReviews, cells: ScoreCells) -> bool:
    return heads_ranks(_heading(raw)) or are_places(cells.distinct_scores)


def _run_like_places(reviews: ScoreCells) -> bool:
    """Whether every reviewer gives 1, 2, 3 and so on, once each."""
    counts = np.bincount(reviews.reviewer)
    if len(reviews) < _FEWEST_PLACES or counts.max() < 3 or reviews.value.max() > counts.max():
        return False
    in_order = reviews.value[np.lexsort((reviews.value, reviews.reviewer))]
    places = np.arange(len(reviews)) - np.repeat(np.cumsum(counts) - counts, counts) + 1
    return bool((in_order == places).all())


def _hints_at_order(raw: RawReviews, reviews: ScoreCells) -> bool:
    heading = plain(_heading(raw))
    return _run_like_places(reviews) or re.search(rf"\b(?:{EITHER_WAY})\b", heading) is not None


def _unclear(raw: RawReviews, reviews: ScoreCells) -> Notice | None:
    """Higher is better by convention, unless something speaks against it."""
    heading, values = _heading(raw), reviews.value
    could_be_order = values.min() == 1 and values.max() <= _LONGEST_ORDER and not (values % 1).any()
    is_unknown = raw.context.score_heading_is_guess and could_be_order
    if _run_like_places(reviews):
        cause = Message("Each reviewer's scores run 1, 2, 3, like places.")
    elif key := next(filter(speaks_of_direction, _captions(raw, reviews)), None):
        cause = Message("Cannot tell from {key!r} which way the scale runs.", key=key)
    elif not speaks_of_scores(heading) and (is_unknown or _hints_at_order(raw, reviews)):
        cause = Message("{heading!r} does not say which way the scale runs.", heading=heading)
    else:
        return None
    return warning("{cause}", code="direction_assumed", cause=cause)


def _mixed(raw: RawReviews, said: list[Statement]) -> Notice | None:
    """`Risk (1 = best)` beside `Impact` may be a key for both, or for Risk alone."""
    lower = [each.source for each in said if each.lower_is_better]
    others = [each.source for each in said if not each.lower_is_better]
    if set(lower) <= set(raw.counted) - {""}:
        others += [name for name in raw.counted if name not in lower + others]
    if not (lower and others):
        return None
    return warning(
        "{lower!r} says that lower is better, but {others!r} does not. If they run opposite ways, "
        "turn one round in the sheet.",
        code="mixed_directions",
        lower=lower,
        others=others,
    )


def _contradicted(declared: Scale, said: Statement) -> Notice:
    """The option wins, but 1:5 is easily typed for a scale on which 1 is best."""
    return warning(
        "The scale {scale} makes {best} the best score, but {source!r} says the opposite. If the "
        "sheet is right, this ranking is upside down: {fix} instead.",
        code="direction_contradicted",
        scale=str(declared),
        best=declared.best,
        source=said.source,
        fix=Fix("scale", str(Scale(declared.best, declared.worst))),
    )
