"""Among tables with different headings, those that hold the reviews.

The group with the best claim is read. Each other one shows the same reviews again (a pivot table),
adds to them (late reviews), or does not fit. One that does not fit, but may count, is a question.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from statistics import median

from xlcal.messages import Message
from xlcal.notices import InputError, warning
from xlcal.reading.books.copies import grouped, is_summary, versions, without_repetitions
from xlcal.reading.books.lookups import is_catalogue
from xlcal.reading.clean.identities import submission_key
from xlcal.reading.detect.propose import propose
from xlcal.reading.detect.rubric import UNLIKE_TOPS
from xlcal.reading.extract import extract_all
from xlcal.reading.findings import Assumption, BadCells, Doubt, Finding, Offer, of_kind, refusal_of
from xlcal.reading.layout import SHEET, Stated
from xlcal.reading.raw import LocatedTable, RawReviews
from xlcal.reading.tables.lines import BEYOND_CHANCE
from xlcal.reading.tables.table import Table
from xlcal.reading.tables.totals import OFF_SCALE
from xlcal.reading.vocabulary.headings import matches, plain
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.values import label, number

_NO_REVIEWS = (
    "only_averages",
    "no_scores",
    "no_score_column",
    "no_reviewer_column",
    "which_submission",
)
_MOST = 0.75  # of a table's reviews


class Claim(IntEnum):
    """How much a table looks like the reviews."""

    NONE = 0
    SOME_NUMBERS = 1
    GRID = 2
    LIST = 3  # or a sheet for each judge
    EXPORT = 4


@dataclass(eq=False)
class Candidate:
    """Tables with the same headings, and what detection made of them."""

    tables: list[Table]
    located: list[LocatedTable] = field(default_factory=list)
    raw: RawReviews | None = None
    findings: list[Finding] = field(default_factory=list)
    refusal: InputError | None = None  # it matters only if these are the reviews

    @property
    def titles(self) -> list[str]:
        return [table.title for table in self.tables]

    @cached_property
    def cells(self) -> list[tuple[str, str, str, object]]:
        """Each filled cell's reviewer, submission, criterion and score, in comparable forms."""
        if self.raw is None:
            return []
        cells = self.raw.cells.only(self.raw.cells.is_filled)
        scores = (
            folded(label(c)) if (x := number(c)) is None else round(x, 2) for c in cells.score
        )
        names = map(folded, cells.reviewer_name), map(submission_key, cells.submission_name)
        return list(zip(*names, map(plain, cells.criterion), scores, strict=True))

    @cached_property
    def scores(self) -> dict[tuple[str, str], object]:
        """By reviewer and submission: the review's own score, or None for one made of criteria."""
        pairs = dict.fromkeys(((who, what) for who, what, _, _ in self.cells), None)
        return pairs | {(who, what): x for who, what, criterion, x in self.cells if not criterion}

    @cached_property
    def rubric(self) -> set[str]:
        """The criteria that make its score."""
        criteria = {criterion for _, _, criterion, _ in self.cells}
        return set() if "" in criteria else criteria

    @cached_property
    def tops(self) -> list[float]:
        """The highest figure in each column of scores."""
        tops: dict[int, float] = defaultdict(float)
        for column, cell in (
            zip(self.raw.cells.column, self.raw.cells.score, strict=True) if self.raw else ()
        ):
            tops[column] = max(tops[column], number(cell) or 0)
        return list(tops.values())

    @property
    def corner(self) -> str:
        return next((plain(heading.text) for heading in self.tables[0].headings.values()), "")

    @property
    def is_grid(self) -> bool:
        return bool(self.raw and self.raw.context.is_grid)

    def shares(self, other: "Candidate", role: int) -> bool:
        """Whether they have a reviewer (role 0) or a submission (role 1) in common."""
        return not {pair[role] for pair in self.scores}.isdisjoint(
            pair[role] for pair in other.scores
        )

    @cached_property
    def claim(self) -> Claim:
        """By looks, so that a bad cell on the right sheet is refused and not avoided."""
        table = self.tables[0]
        codes = (
            [self.refusal.code]
            if self.refusal
            else [d.question.code for d in of_kind(Doubt, self.findings) if d.must_stop]
        )
        if set(codes) & set(_NO_REVIEWS) or not (self.refusal or self.cells):
            return Claim.NONE
        has_score = any(
            matches("|".join(table.system.score), text) for text, _ in table.headings.values()
        )
        if table.system.name and (has_score or not self.refusal):
            return Claim.EXPORT
        is_doubted = any(
            doubt.question.code in ("which_reviewer", "orientation_guessed")
            for doubt in of_kind(Doubt, self.findings)
        )
        if not self.is_grid and (
            has_score or (self.rubric or len(self.tables) > 1) and not is_doubted
        ):
            return Claim.LIST
        if matches("reviews|scores|ratings", table.sheet.name):
            return Claim.GRID
        is_table = (
            len(self.cells) > len(self.tops) > self.is_grid
            and len({cell[3] for cell in self.cells}) > 1
        )
        is_table = is_table and max(self.tops) <= UNLIKE_TOPS * median(self.tops)
        return Claim.GRID if is_table and not is_catalogue(table) else Claim.SOME_NUMBERS


def choose(
    tables: Sequence[Table], settings: Settings, start: RawReviews | None
) -> tuple[list[Candidate], list[Finding]]:
    """Give the groups to read. `start` has the reviews of files that state their own layout."""
    candidates = [_candidate(group, settings) for group in grouped(tables, settings)]
    if start:
        candidates = [each for each in candidates if _could_join(each, start)]
    if len(candidates) < 2 or tables[0].stated.scores:
        return _without_refusal(candidates), []
    main, *others = sorted(candidates, key=lambda each: (-each.claim, -len(each.cells)))
    chosen, findings = _without_refusal([main]), list[Finding]()
    for other in others:
        if any(map(settings.keeps, other.titles)):
            chosen += _without_refusal([other])
        elif _is_stray_judge(other, main):
            findings.append(
                _whether_to_read(other, main, Message("Its headings are not the others'."))
            )
        elif other.claim is Claim.NONE:
            continue
        elif other.refusal or of_kind(BadCells, other.findings) and other.claim < main.claim:
            findings += _unreadable(other, main)
        elif _repeats(other, chosen):
            findings += _differences(other, chosen)
        elif _adds_to(other, chosen, settings):
            chosen.append(other)
            findings += _added(other, main)
        else:
            findings += _unfitting(other, main)
    return [each for each in candidates if each in chosen], findings


def _candidate(tables: list[Table], settings: Settings) -> Candidate:
    tables, findings = without_repetitions(tables, settings)
    try:
        located, of_layouts = propose(tables, settings)
        raw, of_cells = extract_all(located)
    except InputError as refusal:
        return Candidate(tables, refusal=refusal)
    return Candidate(tables, located, raw, [*findings, *of_layouts, *of_cells])


def _without_refusal(candidates: list[Candidate]) -> list[Candidate]:
    for candidate in candidates:
        if candidate.refusal:
            raise candidate.refusal
    return candidates


def _could_join(candidate: Candidate, start: RawReviews) -> bool:
    """Beside score sheets lie the lists that they were made from, with loads and costs."""
    known = set(map(submission_key, start.submissions))
    is_about_them = any(what in known for _, what in candidate.scores)
    return candidate.claim > Claim.GRID or candidate.claim is Claim.GRID and is_about_them


def _is_stray_judge(other: Candidate, main: Candidate) -> bool:
    """Among a sheet for each judge, one on which a column was renamed, added or deleted."""
    if (
        Assumption("each sheet", "reviewer", "each_sheet") not in main.findings
        or other.corner != main.corner
    ):
        return False
    own, theirs = (
        {plain(text) for text, _ in each.tables[0].headings.values()} - {each.corner}
        for each in (other, main)
    )
    is_like = own & theirs or any(
        matches("|".join(main.tables[0].system.score), text) for text in own
    )
    is_overview = is_summary(other.tables[0]) or own & {who for who, _ in main.scores}
    return (
        bool(is_like and other.tables[0].body) and not is_overview and not _repeats(other, [main])
    )


def _unreadable(other: Candidate, main: Candidate) -> Iterator[Finding]:
    is_alike = other.corner == main.corner
    if other.refusal and other.claim == main.claim and (is_alike or main.claim > Claim.GRID):
        raise other.refusal
    faults = of_kind(BadCells, other.findings)
    why = other.refusal.parts if other.refusal else refusal_of(faults).question.parts
    doubt = _not_read(other, why or Message(""))
    is_on_scale = not other.refusal and _is_on_scale(other, main)
    if is_alike and is_on_scale:
        yield replace(doubt, must_stop=True)
    elif is_alike or is_on_scale or other.claim > Claim.SOME_NUMBERS:
        yield doubt.as_warning()


def _unfitting(other: Candidate, main: Candidate) -> Iterator[Finding]:
    why = Message("Its layout is not the others'.")
    is_on_scale = _is_on_scale(other, main) and other.claim > Claim.SOME_NUMBERS
    is_larger = is_on_scale and len(other.scores) > len(main.scores) and main.claim < Claim.EXPORT
    if _describes_reviewers(other, main):
        yield from [_not_read(other, why).as_warning()] * (is_on_scale and len(other.tops) > 2)
    elif other.claim == main.claim or is_larger or is_on_scale and other.shares(main, 0):
        yield _whether_to_read(other, main, why)
    elif is_on_scale:
        yield _not_read(other, why).as_warning()


def _repeats(other: Candidate, chosen: list[Candidate]) -> bool:
    """Whether it shows the same reviews again: either way round, or under other names."""
    known = {pair for candidate in chosen for pair in candidate.scores}
    again = sum(pair in known or pair[::-1] in known for pair in other.scores)
    own, theirs = _by_submission(other), _by_submission(chosen[0])
    same = sum(len(scores) for name, scores in own.items() if scores == theirs.get(name))
    return again > _MOST * len(other.scores) or same >= max(_MOST * len(other.cells), BEYOND_CHANCE)


def _by_submission(candidate: Candidate) -> dict[str, list[str]]:
    scores = defaultdict(list)
    for _, submission, _, score in candidate.cells:
        scores[submission].append(str(score))
    return {name: sorted(own) for name, own in scores.items()}


def _differences(other: Candidate, chosen: list[Candidate]) -> Iterator[Doubt]:
    known = {pair: score for candidate in chosen for pair, score in candidate.scores.items()}
    theirs = {pair: known.get(pair, known.get(pair[::-1], "")) for pair in other.scores}
    if any(theirs.values()) and any(
        None not in (theirs[pair], score) and theirs[pair] != score
        for pair, score in other.scores.items()
    ):
        doubt = versions(chosen[0].titles[0], other.titles[0])
        only_other = Offer(
            Message("only {names!r} counts", names=other.titles), {"ignore": chosen[0].titles}
        )
        yield Doubt(doubt.question, [doubt.offers[0], only_other], is_of_layout=True)


def _is_on_scale(other: Candidate, main: Candidate) -> bool:
    own, theirs = max(other.tops), max(main.tops, default=0)
    return own == theirs or theirs / UNLIKE_TOPS <= own <= OFF_SCALE * theirs


def _describes_reviewers(other: Candidate, main: Candidate) -> bool:
    """As `Reviewer, Load, Years` does: their names run down, and no submission runs across."""
    is_alike = main.is_grid and other.corner == main.corner
    has_ids = other.shares(main, 1) or all(what[-1].isdigit() for _, what in other.scores)
    is_down = other.raw is not None and "reviewers in rows" in other.raw.context.shape
    return is_down and not is_alike and other.shares(main, 0) and not has_ids


def _adds_to(other: Candidate, chosen: list[Candidate], settings: Settings) -> bool:
    main, is_rival = chosen[0], other.claim == chosen[0].claim
    if other.rubric != main.rubric or is_catalogue(other.tables[0]):
        return False
    if is_rival and (other.claim is Claim.EXPORT or settings.each_sheet == "part"):
        return True
    if any(pair in each.scores for each in chosen for pair in other.scores):
        return False
    is_alike = main.is_grid == other.is_grid and other.corner == main.corner
    if other.is_grid:
        is_linked = other.shares(main, 0) and not _describes_reviewers(other, main)
    else:
        is_linked = is_rival or other.shares(main, 0) or other.shares(main, 1)
    return _is_on_scale(other, main) and (is_alike or is_linked)


def _added(other: Candidate, main: Candidate) -> Iterator[Finding]:
    """New columns of figures about the same submissions may be no scores at all."""
    yield Assumption("more reviews", ", ".join(other.titles), "ignore")
    names = [person.name for person in other.raw.people] if other.raw else []
    is_own_sheet = all(folded(name) in folded(other.titles[0]) for name in names)
    if other.is_grid and other.shares(main, 1) and not (other.shares(main, 0) or is_own_sheet):
        question = warning(
            "{name!r} may hold more reviews, by {reviewers!r:3}, or other figures.",
            code="sheet_added",
            name=other.titles,
            reviewers=names,
        )
        yield Doubt(
            question, [_read_too(other), *_not_read(other, Message("")).offers], is_of_layout=True
        )


def _not_read(other: Candidate, why: Message) -> Doubt:
    question = warning(
        "{name!r} was not read, though it may hold scores. {why}",
        code="sheet_not_read",
        name=other.titles,
        why=why,
    )
    return Doubt(
        question,
        [Offer(Message("{name!r} does not count", name=other.titles), {"ignore": other.titles})],
    )


def _read_too(other: Candidate) -> Offer:
    return Offer(Message("{name!r} counts too", name=other.titles), {"keep": other.titles})


def _whether_to_read(other: Candidate, main: Candidate, why: Message) -> Doubt:
    question = warning(
        "{name!r} may hold scores too. {why}", code="which_sheet", name=other.titles, why=why
    )
    offers = [*_not_read(other, why).offers, _read_too(other)]
    layout = main.located[0].layout
    if layout.reviewers == (SHEET,) and not main.located[0].overall:
        texts = Stated(layout.scores, layout.labels).texts()
        offers[:] = [Offer(Message("it is laid out like the others"), texts), offers[0]]
    else:
        offers.append(
            Offer(Message("only {name!r} counts", name=other.titles), {"ignore": main.titles})
        )
    return Doubt(question, offers, is_of_layout=True)
