"""The scale of the reviews: its sign and its ends, as declared or as guessed."""

from collections.abc import Iterator

import numpy as np

from xlcal.messages import Fix, Message, Option
from xlcal.notices import InputError, warning
from xlcal.reading.clean.corrections import usual_top
from xlcal.reading.findings import Assumption, BadCells, Doubt, Finding, Offer
from xlcal.reading.raw import RawReviews, ScoreCells
from xlcal.reviews import Bools, Floats
from xlcal.scale import Scale
from xlcal.sheets.values import rating

_ALIKE_TOPS = 1 / 3  # of the whole range: how far two sheets' highest scores may differ
_WIDEST_SIGNED = 3  # scales with negative scores seldom go past -3 to 3


def negatives_are_scores(
    raw: RawReviews, cells: ScoreCells, scale: Scale | None
) -> tuple[bool, list[Finding]]:
    """If not, they mean "not reviewed", as by convention they do in a grid."""
    negative = cells.value < 0
    if scale or not negative.any():
        return scale is not None and scale.lowest < 0, []
    distinct, others = np.unique(cells.value[negative]), cells.value[cells.value >= 0]
    top, place = float(others.max(initial=0)), cells.first_place(negative)
    found = Message(
        "{count:negative number} (the first in {place})", count=int(negative.sum()), place=place
    )
    end = max(top, -float(distinct[0]))
    if raw.context.is_grid:
        signed = Offer(Message("they are scores"), {"scale": str(Scale(-end, end))})
        left_out = warning(
            "Left out as not reviewed, though they look like scores: {found}.",
            code="negative_scores",
            found=found,
            place=place,
        )
        doubt = Doubt(left_out, [signed], must_stop=True)
        findings: list[Finding] = [Assumption("negative numbers", "not reviewed", "scale")]
        if _look_like_scores(distinct, others, raw.has_blanks):
            findings.append(doubt.as_warning() if len(others) else doubt)
        return False, findings
    is_next_step = -distinct[0] <= top <= _WIDEST_SIGNED and 0 in others
    if len(distinct) > 1 or not len(others) or is_next_step or raw.context.system.is_export:
        return True, []
    value = float(distinct[0])
    question = warning(
        "{value} is the only negative value: {found}.",
        code="placeholder",
        value=value,
        found=found,
        place=place,
    )
    is_a_score = Offer(Message("it is a score"), {"scale": str(Scale(value, top))})
    return True, [Doubt(question, [not_reviewed(value), is_a_score])]


def not_reviewed(*values: float) -> Offer:
    texts = [f"{value:.15g}" for value in values]
    return Offer(Message("{texts} means not reviewed", texts=texts), {"not_reviewed": texts})


def for_other_scale(cells: ScoreCells, is_apart: Bools) -> list[Offer]:
    """Offer to convert, or to drop, the reviewers of these cells."""
    names = list(dict.fromkeys(cells.reviewer_name[is_apart]))
    top = float(usual_top(cells.value[is_apart].max()))
    return [
        Offer(
            Message("{names} scored out of {top}", names=names, top=top),
            {"out_of": [f"{name}={top:g}" for name in names]},
        ),
        Offer(Message("{names} should not count", names=names), {"drop_reviewers": names}),
    ]


def _look_like_scores(negatives: Floats, others: Floats, has_blanks: bool) -> bool:
    """A placeholder is one value: -1 instead of blanks, or something far off such as -99."""
    top = others.max(initial=0)
    if len(negatives) > 1 or not len(others):
        return True
    if -negatives[0] > max(top, _WIDEST_SIGNED):
        return False
    whole = bool((others % 1 == 0).all())
    return negatives[0] != -1 or whole and (has_blanks or top <= _WIDEST_SIGNED and 0 in others)


def outside_scale(cells: ScoreCells, scale: Scale) -> Iterator[BadCells]:
    outside = ~scale.holds(cells.value)
    if not outside.any():
        return
    values, counts = np.unique(cells.value[outside], return_counts=True)
    offers = []
    if len(values) == 1 and (counts[0] > 1 or values[0] in (0, 99, 999)):
        offers = [not_reviewed(*values)]
    elif len(values) > 1 and len(set(cells.reviewer[outside])) == 1 < len(set(cells.reviewer)):
        offers = for_other_scale(cells, outside)
    fault = Message("outside the scale {scale}", scale=str(scale))
    yield cells.bad(outside, "outside_scale", fault, Message("Correct that, or the scale."), offers)


def guessed_scale(cells: ScoreCells, lower_is_better: bool) -> Scale:
    """From the lowest score to the highest."""
    lowest, highest = float(cells.value.min()), float(cells.value.max())
    if lowest >= 0 and highest <= 1:
        lowest, highest = 0.0, 1.0
    return Scale(highest, lowest) if lower_is_better else Scale(lowest, highest)


def assumptions(scale: Scale) -> list[Assumption]:
    if scale.words:
        ends = ", ".join(word for word, _ in scale.words)
        direction = f"{scale.words[-1][0]} is best"
    else:
        ends = f"{scale.lowest:g} to {scale.highest:g}"
        direction = "lower is better" if scale.span < 0 else "higher is better"
    return [Assumption("scale", ends, "scale"), Assumption("direction", direction, "scale")]


def tracks_that_differ(raw: RawReviews, cells: ScoreCells) -> Iterator[Finding]:
    """Each of CMT's sheets has its own form, and so perhaps its own scale."""
    if len(cells.sheets) < 2 or not raw.context.system.name:
        return
    advice = Message("{fix:^}, to rank each track on its own.", fix=Fix("sheet"))
    captioned: dict[str, int] = {}
    for index, found in enumerate(map(rating, cells.score)):
        other = captioned.setdefault(found.word, index) if found and found.word else index
        if cells.value[other] != cells.value[index] and cells.sheet[other] != cells.sheet[index]:
            raise InputError(
                "{place} counts {word!r} as {value}, but {where} counts it as {other}. Rank each "
                "track on its own, with {option}.",
                code="different_scales",
                place=cells.place(index),
                word=found and found.word,
                value=float(cells.value[index]),
                where=cells.place(other),
                other=float(cells.value[other]),
                option=Option("sheet"),
            )
    given = {sheet.title: cells.value[cells.sheet == sheet].tolist() for sheet in cells.sheets}
    if np.ptp(list(map(max, given.values()))) > np.ptp(cells.value) * _ALIKE_TOPS:
        yield warning(
            "The tracks seem to have different scales ({ranges}). {advice}",
            code="different_scales",
            ranges=[
                Message("{low} to {high} in {sheet}", low=min(own), high=max(own), sheet=sheet)
                for sheet, own in given.items()
            ],
            advice=advice,
        )
