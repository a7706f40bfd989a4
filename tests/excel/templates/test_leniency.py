import numpy as np
import pytest

from benchmarks.designs import DESIGNS
from benchmarks.panels import KINDS
from benchmarks.quick_ranking import adjusted_mean
from benchmarks.scoring import correlation
from xlcal.methods.mean import plain_mean


@pytest.mark.parametrize("design", DESIGNS)
def test_the_adjusted_mean_keeps_up_with_the_plain_mean(design):
    panels = [DESIGNS[design](kind, seed) for kind in KINDS for seed in range(3)]
    adjusted, plain = (
        np.mean([correlation(method(panel.reviews), panel.quality) for panel in panels])
        for method in (adjusted_mean, plain_mean)
    )
    assert adjusted > plain - 0.01
