"""What is typical of this panel, and how much its reviewers differ: learnt from the reviews.

Each variance is re-estimated as a sum of squares over the number of values that the data really
determine, Σ (1 - posterior variance / prior variance). This is MacKay's update, which settles in a
few sweeps where plain EM needs hundreds.
"""

from dataclasses import dataclass, replace

import numpy as np

from xlcal.methods.combined import constants
from xlcal.methods.combined.kinds import CAREFUL, noise_levels
from xlcal.methods.combined.observations import Observations
from xlcal.methods.combined.regression import Likelihood, Normal, Regressions, ReviewerPrior
from xlcal.reviews import Floats


@dataclass(frozen=True)
class Hyperparameters:
    score_variance: float  # the unit of the priors
    rounding_variance: float
    centre: float
    quality_variance: float  # around the strength of its pile
    noise_variance: float
    offset_variance: float
    slope_variance: float
    confidence_power: float
    pile_variance: float = 0.0  # of the strengths, as the simpler model found them
    pile_scale: float = 1.0

    @property
    def field_variance(self) -> float:
        """Of quality, over all submissions."""
        return self.quality_variance + self.pile_scale**2 * self.pile_variance

    @property
    def typical_noise(self) -> float:
        return self.noise_variance + self.rounding_variance

    def quality_prior(self, pile_strength: Floats) -> Normal:
        return Normal(self.pile_scale * pile_strength, np.array(self.quality_variance))

    def noise_of_careful(self, data: Observations) -> Floats:
        """The variance of each review before rounding, with a row for each careful kind."""
        by_confidence = np.exp(-self.confidence_power * data.log_confidence)
        return noise_levels() * self.noise_variance * by_confidence

    def reviewer_prior(self, data: Observations) -> ReviewerPrior:
        careful = self.noise_of_careful(data)
        careless = constants.CARELESS_NOISE * (self.field_variance + self.noise_variance)
        noise = np.vstack([careful, np.full(len(data.score), careless)]) + self.rounding_variance
        slope = np.array([1.0] * len(careful) + [0.0])[:, None]
        return ReviewerPrior(
            self.centre, self.offset_variance, Normal(slope, slope * self.slope_variance), noise
        )


def first_hyperparameters(data: Observations, pile_variance: float) -> Hyperparameters:
    size = len(data.score)
    used = min(np.ptp(data.score) + 2 * data.step, 1)  # a scale may be far wider than its use
    unit = constants.SCORE_VARIANCE.updated(size * data.score.var(), size, used**2)
    disagreement = ((data.score - data.means[data.submission]) ** 2).sum()
    return Hyperparameters(
        score_variance=unit,
        rounding_variance=data.step**2 / 12,
        centre=float(data.score.mean()),
        quality_variance=constants.QUALITY_VARIANCE.value * unit,
        noise_variance=constants.NOISE_VARIANCE.updated(
            constants.FIRST_NOISE_SHARE * disagreement, size - len(data.counts), unit
        ),
        offset_variance=constants.OFFSET_VARIANCE.value * unit,
        slope_variance=constants.SLOPE_VARIANCE.value,
        confidence_power=constants.CONFIDENCE_POWER.value,
        pile_variance=pile_variance,
    )


def next_hyperparameters(
    old: Hyperparameters,
    data: Observations,
    fits: Regressions,
    kinds: Floats,
    quality: Normal,
    pile_strength: Floats,
) -> tuple[Hyperparameters, float]:
    """The next hyperparameters, and how far the origin of quality has moved.

    Qualities and offsets can trade a constant, which the sweeps would take long to settle. So the
    centre takes over the average of each.
    """
    careful = kinds[CAREFUL]
    mean_offset, offset_variance = _offsets(old, data, fits.line.offset, careful)
    noise_variance, confidence_power = _noise(old, data, fits.likelihood, careful)
    own = quality.mean - old.pile_scale * pile_strength
    determined = 1 - quality.variance / old.quality_variance
    mean_quality = float(own.sum() / (determined.sum() + 1))
    new = replace(
        old,
        centre=old.centre + mean_offset + mean_quality,
        quality_variance=constants.QUALITY_VARIANCE.updated(
            (own**2).sum(), determined.sum(), old.score_variance
        ),
        noise_variance=noise_variance,
        offset_variance=offset_variance,
        slope_variance=_slope_variance(old, fits.line.slope, careful),
        confidence_power=confidence_power,
        pile_scale=_pile_scale(old, pile_strength, own, determined),
    )
    return new, mean_quality


def _pile_scale(old: Hyperparameters, strength: Floats, own: Floats, determined: Floats) -> float:
    """One Newton step in regressing quality on strength.

    The simpler model understates strength, since the scale's ends and careless reviewers pull
    scores inward. Unless it is stretched back, the rest would pass for leniency.
    """
    prior = constants.PILE_SCALE
    gradient = strength @ own / old.quality_variance + prior.weight * (prior.value - old.pile_scale)
    information = strength**2 @ determined / old.quality_variance + prior.weight
    return float(old.pile_scale + gradient / information)


def _offsets(
    old: Hyperparameters, data: Observations, offsets: Normal, careful: Floats
) -> tuple[float, float]:
    """The mean and the variance of the offsets.

    Reviewers who all score high, and agree with each other, may just have drawn a strong pile. So
    the variance is at most what the differences between colleagues on one submission show.
    """
    offset, determined = offsets.mean[CAREFUL], 1 - offsets.variance[CAREFUL] / old.offset_variance
    freedom = (careful * determined).sum(axis=0)
    own = (careful * offset).sum(axis=0)
    mean = float(own.sum() / (freedom.sum() + 1))
    overall = (careful * (offset - mean * determined) ** 2).sum(), freedom.sum()

    own, colleagues = data.of_reviewer(own), data.counts[data.submission]
    apart = own - data.sum_by_submission(own)[data.submission] / colleagues
    share = data.of_reviewer(1 / data.loads)
    among_colleagues = (
        float(share @ apart**2),
        float(share @ (data.of_reviewer(freedom) * (1 - 1 / colleagues))),
    )
    return mean, min(
        constants.OFFSET_VARIANCE.updated(*overall, old.score_variance),
        constants.OFFSET_VARIANCE.updated(*among_colleagues, old.score_variance),
    )


def _slope_variance(old: Hyperparameters, slopes: Normal, careful: Floats) -> float:
    squares = (careful * (slopes.mean[CAREFUL] - 1) ** 2).sum()
    freedom = (careful * (1 - slopes.variance[CAREFUL] / old.slope_variance)).sum()
    return min(constants.SLOPE_VARIANCE.updated(squares, freedom), constants.MOST_SLOPE_VARIANCE)


def _noise(
    old: Hyperparameters, data: Observations, likelihood: Likelihood, careful: Floats
) -> tuple[float, float]:
    """The noise variance, and the power of confidence.

    A review's log likelihood has the derivative σ² (gradient² - curvature) / 2 in log σ². The
    power takes one step of Fisher scoring: do the surer reviews really miss by less?
    """
    noise = data.of_reviewer(careful) * old.noise_of_careful(data)
    squares = (noise * likelihood.gradient[CAREFUL] ** 2).sum(axis=0)
    freedom = (noise * likelihood.curvature[CAREFUL]).sum(axis=0)
    variance = constants.NOISE_VARIANCE.updated(
        old.noise_variance * squares.sum(), freedom.sum(), old.score_variance
    )

    prior, power = constants.CONFIDENCE_POWER, old.confidence_power
    gradient = data.log_confidence @ (freedom - squares) / 2 + prior.weight * (prior.value - power)
    information = data.log_confidence**2 @ freedom / 2 + prior.weight
    lowest, highest = constants.CONFIDENCE_POWER_RANGE
    return variance, float(min(max(power + gradient / information, lowest), highest))
