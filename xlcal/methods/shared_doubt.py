"""The uncertainty that submissions share, because they share reviewers.

Raise every quality in a linked group and lower every offset as much, and no score changes. Only the
belief that submissions and reviewers are ordinary holds that shift back. Messages count it in full
where the group has no loop, and miss it where it has many, so it is added here.
"""

from dataclasses import dataclass

import numpy as np

from xlcal.methods.groups import linked_groups
from xlcal.methods.norms import Norms
from xlcal.reviews import Floats, Reviews


@dataclass(frozen=True)
class SharedDoubt:
    """Variances to add."""

    of_score: Floats
    of_comparison: Floats  # leaves out whatever moves all submissions alike
    of_offset: Floats


def shared_doubt(reviews: Reviews, norms: Norms) -> SharedDoubt:
    groups = linked_groups(reviews)
    papers = np.bincount(groups.of_submission[groups.of_submission >= 0])
    people = np.bincount(groups.of_reviewer[groups.of_reviewer >= 0])
    loops = np.bincount(groups.of_reviewer[reviews.reviewer]) - papers - people + 1
    of_papers, of_people = norms.quality_variance / papers, norms.offset_variance / people
    shift = loops / (loops + 1) / (1 / of_papers + 1 / of_people)
    centre = (of_people / (of_papers + of_people)) ** 2 / (1 / (of_papers + of_people)).sum()
    share = papers / papers.sum()
    relative = (1 - 2 * share) * shift + share**2 @ shift
    return SharedDoubt(
        of_score=(shift + centre)[groups.of_submission],
        of_comparison=relative[groups.of_submission],
        of_offset=relative[groups.of_reviewer],
    )
