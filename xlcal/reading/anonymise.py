"""What an anonymous copy may hold: ids, titles, tracks and figures, and no other text.

Each part is built afresh from what is known to be safe, so that a new field is left out by default.
"""

from dataclasses import fields, replace

import numpy as np

from xlcal.notices import warning
from xlcal.panel import Panel
from xlcal.reading.receipt import Reading, Receipt
from xlcal.reviews import Reviews
from xlcal.scale import Scale
from xlcal.settings import Minimum, Quota, Settings
from xlcal.sheets.cells import Source

# Each holds a number, one of xlcal's own words, or what names a track or a submission.
SAFE_OPTIONS = (
    *("accept", "budget", "discuss", "accept_above", "reject_below", "drop_submissions"),
    *("method", "piles", "qp_mode", "beta", "theta", "sigma", "rounds", "stretch"),
    *("repeats", "reviewers_in", "each_sheet", "anonymous", "yes"),
)
LEFT_OUT = "[name]"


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


def anonymous_settings(
    settings: Settings, prizes: tuple[Quota, ...], minimum: tuple[Minimum, ...]
) -> Settings:
    """The prizes and the minimums have their criteria by number already."""
    return Settings(
        **{name: getattr(settings, name) for name in SAFE_OPTIONS},
        prizes=prizes,
        minimum=minimum,
        scale=settings.scale and _in_figures(settings.scale),
        drop_reviewers=(LEFT_OUT,) * len(settings.drop_reviewers),
    )


def holds_only_safe_options(settings: Settings) -> bool:
    """Whether the anonymous settings are enough to read the input again."""
    changed = {
        each.name for each in fields(settings) if getattr(settings, each.name) != each.default
    }
    has_words = settings.scale and settings.scale.words
    has_names = any(x.track for x in settings.prizes) or any(x.criterion for x in settings.minimum)
    return not (has_words or has_names) and changed <= {*SAFE_OPTIONS, "scale", "prizes", "minimum"}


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
