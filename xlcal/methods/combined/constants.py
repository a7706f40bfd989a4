"""Every prior and tuning number of the combined model and its verdict, with where it came from.

    Chosen  by argument, and never fitted to data.
    Tuned   on the simulated panels and real ratings of docs/accuracy.md.

Read them as `constants.NAME` where they are used, so that `python -m benchmarks.sensitivity` can
vary them. Scores are on 0..1.
"""

from typing import NamedTuple


class Prior(NamedTuple):
    """A starting value, and the number of observations that it is worth."""

    value: float
    weight: float

    def updated(self, squares: float, freedom: float, unit: float = 1.0) -> float:
        """A variance: the sum of squares over its degrees of freedom, with the prior's added."""
        return float((squares + self.weight * self.value * unit) / (freedom + self.weight))


# The panel's variances. Tuned; their weights are so low that they matter only on tiny panels.
SCORE_VARIANCE = Prior(0.06, 2)  # a standard deviation of a quarter of the scale
QUALITY_VARIANCE = Prior(0.45, 2)  # this and the next two are shares of the scores' variance
NOISE_VARIANCE = Prior(0.4, 6)
OFFSET_VARIANCE = Prior(0.06, 1)  # low, so that reviewers are alike until shown not to be
SLOPE_VARIANCE = Prior(0.008, 2)
MOST_SLOPE_VARIANCE = 0.25**2  # more would amplify the noise of those who keep to mid-scale

# Stated confidence: a review's noise variance goes as confidence to the minus this power. Chosen.
CONFIDENCE_POWER = Prior(1.0, 4)
CONFIDENCE_POWER_RANGE = (0.2, 2.5)  # a surer review always counts for a little more
CONFIDENCE_FLOOR = 0.25  # of the usual confidence: even a confidence of 0 counts

# The kinds of reviewer. Chosen: wider levels would let a few lucky reviews earn most of the say.
NOISE_LEVELS = (1 / 3, 1.0, 3.0)  # the noise variance of each careful kind, against the typical
CARELESS_NOISE = 1.2  # against the variance of all of a typical reviewer's scores
TRUST_KEPT = 0.75  # by a flat reviewer, each time that they repeat their score

# The kinds of panel, each with its prior chance. Tuned, so that fair panels lose little.
NOISE_SPREADS = {0.2: 0.75, 0.53: 0.125, 0.95: 0.125}  # the sd of log noise among reviewers
CARELESS_SHARES = {0.0003: 0.8, 0.05: 0.07, 0.1: 0.05, 0.2: 0.05, 0.3: 0.03}

# Scoring a submission. Tuned, to rank as well as the posterior mean does on careless panels.
HUBER_THRESHOLD = 0.6  # in standard deviations, for a reviewer who is careless with chance 1/e
OUTLIER_WEIGHT = 0.45  # the share of its weight that a review keeps, however far out it lies
CARELESS_WEIGHT = 0.05  # of a noisy reviewer's, so that even a careless raise counts for a little

# Uneven piles. Chosen, and then checked for false alarms on piles that were dealt at random.
UNEVEN_PILES_PRIOR = 0.2  # the chance of them before the scores are seen
PILE_CHANCE_RANGE = (0.2, 0.7)  # over these chances their strength fades in, so that nothing jumps
LIKELY_UNEVEN = 0.5  # above this chance the chair is told
SELECTION_EVIDENCE = 0.02  # tuned: the most that a second round fakes, for each submission
PILE_SIZES = tuple(2.0**n for n in range(12))  # strength's variance in the top mode, over own
SORTED_PILE_SIZES = tuple(2.0**n for n in (10, 11, 12))  # so that all of a gap is real
PILE_POWERS = (4, 16, 64)  # tuned: 4 lets small circles differ in strength, 64 only whole areas
PILE_SCALE = Prior(1.0, 25)  # by how much the full model may stretch the strengths: about a fifth
OWN_VARIANCE = Prior(3.0, 1)  # in a mode, over the noise variance
DISAGREEMENT = Prior(0.4, 3)  # the variance of offset plus noise, as a share of the scores'
OFFSET_SHARE_RANGE = (0.02, 0.95)  # of that; neither offsets nor noise are ever ruled out

# The iteration. Tuned for speed; these change the path, and hardly the answer.
SETTLED = 0.001  # the qualities' root mean square move in a sweep, in standard deviations
SWEEP_BUDGET = 1_000_000  # reviews times sweeps
SWEEP_LIMITS = (24, 200)  # on what that budget allows
OWN_VARIANCE_ROUNDS = 8
DAMPING = 0.85  # the share of each new site that is taken
MOMENTUM = 0.5  # hastens the slow trade between a clique's offsets and its submissions
FIRST_NOISE_SHARE = 0.6  # of the disagreement about a submission; the rest may prove to be habit
LEAST_VARIANCE_KEPT = 0.02  # of the cavity's, by one site: keeps a site's precision finite

# The intervals. Tuned until 90% intervals covered about 90% in simulation.
DISPUTE_FACTOR = 3.0  # the fit settles too firmly on who is careless, and this makes up for it
# As in Student's t, variances grow by the first of these over (spare reviews + the second).
SMALL_PANEL_WIDENING = 6
SMALL_PANEL_REVIEWS = 24
FEW_REVIEWERS_WIDENING = 10  # the centre's variance grows by this over the number of reviewers
PILE_WIDENING = 2.5  # on what uneven piles add, since the fit takes their strength as known

# The verdict. Tuned, so that fair panels are seldom told that calibration helps.
CLEAR_EVIDENCE = 3.5  # the log likelihood ratio of held-out reviews, plus the next
RELIABILITY_WEIGHT = 2  # times the log Bayes factor for unequal reliability, which is less noisy
CLEAR_SIGNAL = 6.5  # a log likelihood ratio
NOTABLE_GAIN = 0.03  # a share of the squared error in predicting reviews
NOTABLE_CORRECTION = 0.02  # a share of the squared error in the scores
FAINT_SIGNAL = 0.05  # a share of the variance of the scores
FEWEST_TO_JUDGE = 15  # reviews that can be compared with another of the same submission
