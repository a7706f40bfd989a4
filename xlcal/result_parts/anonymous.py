"""What an anonymous copy may hold: ids, titles, tracks and figures, and no other text.

Each part is built afresh from what is known to be safe, so that a new field is left out by default.
"""

from dataclasses import fields, replace

import numpy as np

from xlcal.decisions.capacity import members_by_track
from xlcal.decisions.finals import FinalDecision, Finals, Meanings, final_words, meaning
from xlcal.decisions.minimum import criterion_named, standards_of
from xlcal.decisions.prizes import ordinal, typed_prizes
from xlcal.notices import warning
from xlcal.panel import Panel
from xlcal.reading.receipt import Reading, Receipt
from xlcal.reviews import Reviews
from xlcal.scale import Scale, folded
from xlcal.settings import Minimum, Settings
from xlcal.sheets.cells import Source

# Each holds a number, one of xlcal's own words, or what names a track or a submission.
_SAFE_OPTIONS = (
    *("accept", "budget", "discuss", "accept_above", "reject_below", "drop_submissions"),
    *("method", "piles", "qp_mode", "beta", "theta", "sigma", "rounds", "stretch"),
    *("repeats", "reviewers_in", "each_sheet", "anonymous", "yes"),
)
_LEFT_OUT = "[name]"


def anonymous_reading(reading: Reading) -> Reading:
    """A warning keeps its code and loses its words, which may quote anything in the input."""
    codes = dict.fromkeys(each.code for each in reading.notices if each.level == "warning")
    notices = (
        warning(
            "Reading the input raised a warning ({kind}). A result that is not anonymous has its "
            "words.",
            code=code,
            kind=code.replace("_", " "),
        )
        for code in codes
    )
    panel, receipt = _panel(reading.panel), _receipt(reading.receipt)
    return Reading(panel, receipt, tuple(notices), places=[], paths=reading.paths)


def anonymous_finals(
    reading: Reading, finals: Finals, meanings: Meanings, settings: Settings, safe: Settings
) -> Finals:
    """Keep only what each decision means, since its words may give a reason or name a person."""
    renamed = {own.track: x.track for own, x in zip(settings.prizes, safe.prizes, strict=True)}

    def plain_word(word: str) -> str:
        meant = meaning(word, meanings)
        if meant != "accept" or not settings.prizes:
            return meant or "open"
        place, names = typed_prizes(word, settings.prizes)
        won = ", ".join(filter(None, [ordinal(place) if place else None, *map(renamed.get, names)]))
        return f"accept ({won})" if won else "accept"

    words = zip(reading.reviews.submissions, final_words(reading.panel, finals), strict=True)
    plain = {name: FinalDecision(plain_word(word)) for name, word in words if word}
    for name in reading.reviews.submissions:
        if name in finals and finals[name].awarded is not None:
            plain[name] = replace(plain.get(name, FinalDecision()), awarded=finals[name].awarded)
    return plain


def anonymous_settings(settings: Settings, panel: Panel, safe: Panel) -> Settings:
    """Make the settings anonymous, with each criterion under its name in the `safe` panel."""
    names = {
        own: numbered.name for own, numbered in zip(panel.criteria, safe.criteria, strict=True)
    }
    tracks = set(
        map(folded, members_by_track(panel, [each.track or "" for each in settings.prizes]))
    )
    prizes = tuple(
        replace(each, track=names[found])
        if each.track
        and folded(each.track) not in tracks
        and (found := criterion_named(panel, each.track))
        else each
        for each in settings.prizes
    )
    minimum = tuple(
        Minimum(names[criterion] if criterion else "", f"{least:.15g}")
        for criterion, least in standards_of(panel, settings.minimum)
    )
    return Settings(
        **{name: getattr(settings, name) for name in _SAFE_OPTIONS},
        prizes=prizes,
        minimum=minimum,
        scale=settings.scale and _in_figures(settings.scale),
        drop_reviewers=(_LEFT_OUT,) * len(settings.drop_reviewers),
    )


def holds_only_safe_options(settings: Settings) -> bool:
    """Whether the anonymous settings are enough to read the input again."""
    changed = {
        each.name for each in fields(settings) if getattr(settings, each.name) != each.default
    }
    has_words = settings.scale and settings.scale.words
    has_names = any(x.track for x in settings.prizes) or any(x.criterion for x in settings.minimum)
    return not (has_words or has_names) and changed <= {
        *_SAFE_OPTIONS,
        "scale",
        "prizes",
        "minimum",
    }


def _panel(panel: Panel) -> Panel:
    return Panel(
        _renumbered(panel.reviews),
        criteria=tuple(
            replace(criterion, name=f"Criterion {number}")
            for number, criterion in enumerate(panel.criteria, 1)
        ),
        titles=panel.titles,
        tracks=panel.tracks,
        costs=panel.costs,
        withdrawn=dict.fromkeys(panel.withdrawn, "withdrawn"),
    )


def _receipt(receipt: Receipt) -> Receipt:
    skipped = sum(receipt.skipped.values())
    return Receipt(
        areas=("the input",),
        is_grid=False,  # or the reviewers would stay in the grid's order
        shape="a grid" if receipt.is_grid else "a list",
        system=receipt.system,
        columns=dict.fromkeys(receipt.columns, ""),
        scale_assumed=receipt.scale_assumed,
        reviews_used=receipt.reviews_used,
        skipped={"not counted": skipped} if skipped else {},
        left_out=(),
        sources=tuple(
            Source(f"file {number}", source.sha256)
            for number, source in enumerate(receipt.sources, 1)
        ),
        skipped_unit=receipt.skipped_unit,
        direction_stated=receipt.direction_stated,
    )


def _renumbered(reviews: Reviews) -> Reviews:
    """Numbered by mean score, because the file's order or the alphabet would give people away."""
    weights = reviews.sum_by_reviewer(np.sin(reviews.submission + reviews.unit))
    order = np.lexsort((weights, reviews.mean_by_reviewer(reviews.unit)))
    width = len(str(len(order)))
    return replace(
        reviews,
        reviewers=tuple(f"Anon-{n:0{width}}" for n in range(1, len(order) + 1)),
        reviewer=np.argsort(order)[reviews.reviewer],
        scale=_in_figures(reviews.scale),
    )


def _in_figures(scale: Scale) -> Scale:
    return Scale(float(scale.worst), float(scale.best))
