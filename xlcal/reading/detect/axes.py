"""Which of a table's axes is the reviewer, and which the submission.

An axis is anything along which scores differ: a key column, the headings or a half of them, or the
tables themselves. Every shape is a way to share out the roles, so one search serves them all.

    Team, Ann, Bob                 Team: submission     headings: reviewer
    Judge, Team, Idea, Demo        Judge: reviewer      Team: submission     headings: criterion
    sheets of Team, Idea, Demo     sheets: reviewer     Team: submission     headings: criterion

Each axis has evidence for each role. The way with the most is taken if no other comes near it.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import permutations
from typing import NamedTuple

from xlcal.reading.layout import CRITERION, REVIEWER, SUBMISSION
from xlcal.reading.tables.lines import Line
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import PERSON, THING, matches, mentions, plain
from xlcal.reading.vocabulary.systems import ANYONE, System
from xlcal.reading.vocabulary.weights import weighted

# The roles besides those of a label. An occasion is a round or a day, on which all is scored again.
OCCASION, PART, PART_OF_ID = "occasion", "part", "part of the id"
# How much of an axis's evidence as criteria is only that it is neither reviewers nor submissions.
BY_DEFAULT = "by default"

CLEAR_LEAD = 2  # of evidence, over the next best reading
HINT, SIGN, PROOF = 1, 3, 5  # what each kind of evidence is worth
_SAMPLED_NAMES = 100
_MOST_READINGS = 4


class Kind(Enum):
    ROWS = auto()
    HEADINGS = auto()
    TABLES = auto()
    ELSEWHERE = auto()  # where the chair pointed, or in several columns side by side
    NOBODY = auto()  # stands in for the reviewer, in a table that names none


@dataclass(eq=False)
class Axis:
    kind: Kind
    names: list[str]
    evidence: Counter[str] = field(default_factory=Counter)
    roles: tuple[str, ...] = ()  # those that it may have, if the chair's options limit them
    columns: list[Line] = field(default_factory=list)  # the keys, for one that runs down
    name_of: Mapping[Line, str] = field(default_factory=dict)  # for one that runs across
    overlaps: bool = False  # for tables: several of them score the same pairs
    has_unknown_heading: bool = False  # as Wine or Taster is, which a chair reads and xlcal cannot

    def may_be(self, role: str) -> bool:
        return not self.roles or role in self.roles

    @property
    def other_roles(self) -> list[str]:
        """What it may be if it names neither reviewers nor submissions, likeliest first."""
        usual = {Kind.ROWS: [OCCASION, CRITERION, PART_OF_ID], Kind.TABLES: [PART, CRITERION]}
        roles = filter(self.may_be, usual.get(self.kind, [CRITERION]))
        return sorted(roles, key=lambda role: -self.evidence[role])

    @property
    def is_settled(self) -> bool:
        """Whether the first of its other roles is clearly ahead."""
        best, *others = (self.evidence[role] for role in self.other_roles)
        return not others or best - others[0] >= CLEAR_LEAD


class Sharing(NamedTuple):
    reviewer: Axis
    submission: Axis
    others: list[Axis]
    evidence: int

    @property
    def axes(self) -> list[Axis]:
        return [self.reviewer, self.submission, *self.others]


def likely_sharings(axes: Sequence[Axis], allows: Callable[[Axis, Axis], bool]) -> list[Sharing]:
    """Give the clear best alone, or else the few that are plausible, likeliest first."""
    found = []
    for reviewer, submission in permutations(axes, 2):
        others = [a for a in axes if a not in (reviewer, submission) and a.kind is not Kind.NOBODY]
        fits = reviewer.may_be(REVIEWER) and submission.may_be(SUBMISSION)
        if fits and all(axis.other_roles for axis in others) and allows(reviewer, submission):
            found.append(
                Sharing(reviewer, submission, others, _evidence(reviewer, submission, others))
            )
    found.sort(key=lambda sharing: -sharing.evidence)
    if not found:
        return []
    best, *rivals = found
    rivals = [
        each
        for each in rivals
        if each.reviewer.kind is not Kind.NOBODY or best.evidence - each.evidence <= HINT
    ]
    if not rivals or best.evidence - rivals[0].evidence >= CLEAR_LEAD and _is_safe(best):
        return [best]
    plausible = [each for each in rivals if best.evidence - each.evidence <= CLEAR_LEAD]
    likeliest = sorted([best, *(plausible or rivals[:1])], key=_likelihood, reverse=True)
    return likeliest[:_MOST_READINGS]


def _evidence(reviewer: Axis, submission: Axis, others: list[Axis]) -> int:
    total = reviewer.evidence[REVIEWER] + submission.evidence[SUBMISSION]
    total += sum(axis.evidence[axis.other_roles[0]] for axis in others)
    if reviewer.kind is Kind.NOBODY:  # what an axis would be beside a reviewer does not count
        return total - sum(axis.evidence[BY_DEFAULT] for axis in others)
    if submission.kind is Kind.HEADINGS and any(axis.kind is Kind.ROWS for axis in others):
        return total - CLEAR_LEAD * (reviewer.kind is not Kind.TABLES)
    if reviewer.kind is Kind.ROWS and submission.kind is Kind.HEADINGS:
        # By the papers' convention reviewers are rows, which settles a grid that has no words.
        has_words = any(re.search(r"[^\W\d]", name) for name in reviewer.names + submission.names)
        return total + (HINT if has_words else CLEAR_LEAD)
    return total


def _is_safe(best: Sharing) -> bool:
    """Words alone cannot show that nobody is named, or that tables which never meet are people."""
    tables = [axis for axis in (best.reviewer, best.submission) if axis.kind is Kind.TABLES]
    may_be_parts = any(
        axis.evidence[PART] >= SIGN for axis in tables if axis.evidence[REVIEWER] < PROOF
    )
    is_signed = best.reviewer.evidence[REVIEWER] > 0
    # Codes such as C1 are usually submissions, but a heading that xlcal cannot read may deny it.
    pair = best.reviewer, best.submission
    is_by_looks = max(best.reviewer.evidence[REVIEWER], best.submission.evidence[SUBMISSION]) < SIGN
    down = [axis for axis in pair if axis.kind is Kind.ROWS]
    is_one_table = all(axis.kind is not Kind.TABLES for axis in best.axes)
    if is_by_looks and is_one_table and down and all(axis.has_unknown_heading for axis in down):
        return False
    return not may_be_parts and (best.reviewer.kind is not Kind.NOBODY or is_signed)


def _likelihood(sharing: Sharing) -> float:
    """Where the evidence is close, submissions usually run down, and outnumber their reviewers."""
    reviewer, submission, others, evidence = sharing
    is_by_convention = reviewer.kind is Kind.ROWS and submission.kind is Kind.HEADINGS
    signs = (
        len(submission.names) > len(reviewer.names),
        len(submission.names) >= 2 * len(reviewer.names),
        submission.kind is Kind.ROWS,
        any(a.number < b.number for a in reviewer.columns for b in submission.columns),
        any(a.number < b.number for a in submission.columns for o in others for b in o.columns),
    )
    are_people = reviewer.kind is not Kind.ROWS and all(map(words.is_full_name, reviewer.names))
    evidence += HINT * are_people
    return evidence - HINT * (is_by_convention and not others) + sum(signs) / 2


def evidence_of_names(names: Sequence[str]) -> Counter[str]:
    """What a set of names looks like: `Judge 2`, `P7`, `Impact (40%)` or `Day 1`."""
    sample = names[:_SAMPLED_NAMES]

    def mostly(pattern: str) -> bool:
        return 2 * sum(matches(pattern, name) for name in sample) > len(sample)

    found = Counter[str]()
    people = (
        rf"(?:\w+ )?{PERSON}\W.*|(?:{PERSON}|r|rev|j) ?[#-]?\d+.*|(?:dr|prof|mrs?|ms)\b.+|\S+@\S+"
    )
    if mostly(people):
        found[REVIEWER] = SIGN
    elif mostly(rf"{THING} .*|(?:{THING}|p) ?[#-]?\d[\d.-]*[a-z]?"):
        found[SUBMISSION] = SIGN
    elif mostly(r"[^\W\d]{0,3} ?[#-]?\d[\d.-]*[a-z]?"):
        found[SUBMISSION] = HINT if mostly(r"[\d.-]+") else CLEAR_LEAD
    has_usual = sum(matches(words.USUAL_CRITERION, name) for name in sample) >= len(sample) / 2
    if has_usual or any(weighted(name).weight is not None for name in sample):
        found[CRITERION] = SIGN + HINT
    elif not found and 2 * sum(map(words.is_full_name, sample)) > len(sample):
        found[CRITERION] = -HINT
    if mostly(rf"{words.OCCASION}s? ?\w?\d*|(?:semi|quarter)?-?finals?"):
        found[OCCASION] = found[PART] = SIGN
    return found


def evidence_of_heading(heading: str, system: System, weight: int) -> Counter[str]:
    """A grid's corner may head its row and not its column, so it weighs less than in a list."""
    text = re.split(r"[\\/|↓→]", plain(heading))[0].strip()  # `Paper \ Reviewer`
    if re.search(rf"\b(?:{words.RATING}|review)s\b|\d", text):  # a title: `Paper scores 2026`
        return Counter()
    reviewer = system.reviewer + system.reviewer_key + system.per_paper_reviewer
    if matches(f"{ANYONE}|{words.ID}", text):
        return Counter({REVIEWER: int(matches(ANYONE, text) and weight == PROOF)})
    if matches("item", text):  # to an examiner, a question
        return Counter({SUBMISSION: SIGN, CRITERION: SIGN})
    for role, fits in (
        (REVIEWER, matches("|".join(reviewer), text) or mentions(PERSON, text)),
        (CRITERION, matches(words.CRITERION, text)),
        (OCCASION, matches(words.OCCASION, text)),
        (PART_OF_ID, matches(words.DIVISION, text)),
        (SUBMISSION, matches("|".join(system.submission), text) or mentions(THING, text)),
    ):
        if fits:
            return Counter({role: weight if role in (REVIEWER, SUBMISSION) else PROOF})
    return Counter()
