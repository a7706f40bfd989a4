"""What the cut is drawn from: each submission's rank, and how unsure its quality is."""

from dataclasses import dataclass

import numpy as np

from xlcal.decisions.chances import chance_of_first, rank_interval
from xlcal.methods.combined.fit import CombinedFit
from xlcal.ranks import ranks
from xlcal.reviews import Bools, Floats, placed


@dataclass(frozen=True)
class Estimates:
    """For each submission. The scores and the rank are NaN if it is unreviewed or withdrawn."""

    by_method: dict[str, Floats]  # on 0..1
    ranked_by: str
    rank: Floats
    # Whichever method ranks, the uncertainty is the combined model's.
    quality: Floats
    quality_sd: Floats

    @property
    def score(self) -> Floats:
        return self.by_method[self.ranked_by]

    @property
    def ranked(self) -> Bools:
        return ~np.isnan(self.rank)

    def rank_interval(self) -> tuple[Floats, Floats]:
        """Give the model's interval, widened where need be to hold the chosen method's rank."""
        ranked = self.ranked
        if not ranked.any():
            return self.rank, self.rank
        best, worst = rank_interval(self.quality[ranked], self.quality_sd[ranked])
        best, worst = placed(best, ranked), placed(worst, ranked)
        return np.minimum(best, self.rank), np.maximum(worst, self.rank)

    def p_first(self) -> Floats:
        ranked = self.ranked
        if not ranked.any():
            return self.rank
        return placed(chance_of_first(self.quality[ranked], self.quality_sd[ranked]), ranked)


def estimates_of(
    scores: dict[str, Floats],
    fit: CombinedFit,
    method: str,
    calibration_helps: bool,
    withdrawn: Bools,
) -> Estimates:
    """Rank by the method. `auto` overrules the plain mean only where calibration helps."""
    by_method = {name: np.where(withdrawn, np.nan, score) for name, score in scores.items()}
    ranked_by = method
    if method == "auto":
        ranked_by = "combined" if calibration_helps else "mean"
    rank, quality = ranks(by_method[ranked_by]), fit.quality
    if method == "auto":
        less_than_a_place = ranks(by_method["combined"]) / (len(rank) + 1)
        rank = ranks(-(rank + less_than_a_place))
        if ranked_by == "mean":
            quality = falling_with_rank(quality, fit.quality_sd, rank)
    return Estimates(by_method, ranked_by, rank, quality, fit.quality_sd)


def falling_with_rank(quality: Floats, sd: Floats, rank: Floats) -> Floats:
    """Return the nearest qualities that keep to the ranking, by isotonic regression.

    The chances are drawn from these, and so cannot overrule the plain mean where the verdict does
    not. Neighbours that the model would swap are pooled: 3, 1, 2 become 3, 1.5, 1.5.
    """
    order = np.argsort(rank)[: np.count_nonzero(~np.isnan(rank))]
    pools: list[tuple[float, float, int]] = []  # mean, precision, size
    for mean, precision in zip(quality[order].tolist(), (sd[order] ** -2).tolist(), strict=True):
        size = 1
        while pools and pools[-1][0] < mean:
            mean_above, precision_above, size_above = pools.pop()
            precision, size = precision + precision_above, size + size_above
            mean += (mean_above - mean) * precision_above / precision
        pools.append((mean, precision, size))
    pooled = quality.copy()
    pooled[order] = [mean for mean, _, size in pools for _ in range(size)]
    return pooled
