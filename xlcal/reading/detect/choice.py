"""The columns and rows that hold the scores, once it is known what each axis is."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import chain

from xlcal.messages import Fix, Message
from xlcal.notices import InputError
from xlcal.reading.detect.axes import Axis, Kind, Sharing
from xlcal.reading.detect.rubric import Evidence, Scoring, find_confidence, find_scoring
from xlcal.reading.detect.sifting import Sifted, numbered_slots, sift
from xlcal.reading.detect.slots import shared_words
from xlcal.reading.detect.structure import Structure
from xlcal.reading.findings import Finding
from xlcal.reading.layout import CRITERION, areas_of, runs_down
from xlcal.reading.tables.lines import Line, called, matching, without
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import matches
from xlcal.scale import folded
from xlcal.settings import Settings

Group = dict[Line, str]  # the columns of one review, each with its criterion
_MOST_SIFTED_ROWS = 2000  # half of them at either end


@dataclass(frozen=True)
class Choice:
    groups: list[Group]  # side by side in a row; all of a grid's columns are one
    has_criteria: bool = False  # in the headings
    overall: str | None = None
    score_heading: str = ""
    is_guess: bool = False  # no heading says that it is the score
    confidence: list[Line | None] = field(default_factory=list)  # for each group
    beside: list[list[Line]] = field(default_factory=list)  # all of each group's columns
    rows: list[Sifted] = field(default_factory=list)  # for each table, in a grid
    explained: list[Line] = field(default_factory=list)  # left out, with a finding that says why
    findings: list[Finding] = field(default_factory=list)


def choose_scores(structure: Structure, sharing: Sharing) -> Choice:
    across = next((axis for axis in sharing[:2] if axis.kind is Kind.HEADINGS), None)
    choice = (
        _of_grid(structure, sharing, across)
        if across and not structure.halves
        else _of_reviews(structure, sharing, across)
    )
    down = [axis for axis in sharing.axes if axis.kind is Kind.ROWS]
    if len(down) > 1 or structure.pool.tables[0].stated.scores or not across or structure.halves:
        return choice
    rows = [
        _sifted_rows(structure, index, list(choice.groups[0]), down[0] is sharing.reviewer)
        for index in range(len(structure.pool.tables))
    ]
    return replace(
        choice, rows=rows, findings=[*choice.findings, *chain(*(each.findings for each in rows))]
    )


def _of_grid(structure: Structure, sharing: Sharing, across: Axis) -> Choice:
    """Each heading is a reviewer or a submission."""
    settings, are_reviewers = structure.settings, across is sharing.reviewer
    findings: list[Finding] = []
    explained = []
    if not (columns := structure.given.scores):
        side = max((key.number for key in structure.keys), default=0)
        side *= any(column.number > side for column in structure.scored)
        sifted = sift(structure.pool, structure.candidates, side, are_reviewers, settings)
        columns, explained, findings = sifted.scores, sifted.left_out, sifted.findings
    if not any(column.cells for column in columns):
        raise _no_scores(structure)
    if are_reviewers and settings.method != "mean" and not structure.given.scores:
        findings += numbered_slots(columns, len(sharing.submission.names))
    return Choice(
        [{column: column.heading for column in columns}], explained=explained, findings=findings
    )


def _sifted_rows(
    structure: Structure, index: int, columns: list[Line], are_reviewers: bool
) -> Sifted:
    pool, half = structure.pool, _MOST_SIFTED_ROWS // 2
    positions = [position for position, (table, _) in enumerate(pool.rows) if table == index]
    lines = []
    for position in dict.fromkeys([*positions[:half], *positions[-half:]]):
        name = structure.keys[0].labels[position] if structure.keys else ""
        cells = pool.tables[index].body[row := pool.rows[position][1]]
        own = {
            n: cells[c.numbers[index]] for n, c in enumerate(columns) if c.numbers[index] in cells
        }
        lines.append(Line(name, [row], len(columns), structure.settings.scale, own, is_row=True))
    stated = [at for at in pool.tables[index].stated.labels.values() if runs_down(at)]
    if stated or not any(line.figures for line in lines):  # the chair has named each of them
        areas = areas_of(stated[0]) if stated else []
        inside = [
            line for line in lines if not areas or any(a[0] <= line.number <= a[2] for a in areas)
        ]
        return Sifted(inside, without(lines, *inside), without(lines, *inside), [])
    return sift(pool, lines, 0, are_reviewers, structure.settings)


def _of_reviews(structure: Structure, sharing: Sharing, across: Axis | None) -> Choice:
    """Each row, or each group of columns in it, is a review or one of its criteria."""
    settings, system = structure.settings, structure.pool.system
    groups = _groups(structure, sharing, across)
    members = _by_criterion(groups)
    in_rows = any(
        axis.kind is not Kind.HEADINGS and axis.other_roles[0] == CRITERION
        for axis in sharing.others
    )
    lines = list(members)
    if structure.given.scores:
        scoring = _as_pointed(lines, settings, in_rows)
    else:
        if in_rows:
            lines = without(lines, *matching(lines, f"{words.WEIGHT}|{words.MAXIMUM}"))
        # The reviewer comes first, as Evidence expects.
        ids = [key.labels for key in sharing.reviewer.columns[:1] if not structure.slots]
        if across:
            ids.append([name for name in groups for _ in structure.pool.rows])
        if structure.slots:
            ids.append([name for column in structure.slots for name in column.labels])
        ids += [own for own in structure.ids if not any(own is other for other in ids)]
        scoring = _scoring(structure, Evidence(lines, ids, system, settings), sharing, in_rows)
        scoring = replace(scoring, criteria=[]) if in_rows else scoring
    chosen = [line for line in members if line is scoring.own or line in scoring.criteria]
    others = without(members if len(groups) > 1 else structure.rest, *chosen)
    confidence, of_confidence = find_confidence(others, system, settings)
    return Choice(
        [
            {c: line.heading for line in chosen for c in members[line] if c in group}
            for group in groups.values()
        ],
        has_criteria=bool(scoring.criteria),
        overall=scoring.own.heading if scoring.own and scoring.criteria else None,
        score_heading=scoring.own.heading if scoring.own else "",
        is_guess=scoring.is_guess,
        confidence=[
            next((c for c in members[confidence] if c in group), None)
            if confidence in members and len(groups) > 1
            else confidence
            for group in groups.values()
        ],
        beside=_columns_by_group(structure, groups),
        findings=[*scoring.findings, *of_confidence],
    )


def _columns_by_group(structure: Structure, groups: dict[str, Group]) -> list[list[Line]]:
    """Give the columns that may belong to each review in a row, its text among them."""
    if structure.slots:
        series = defaultdict(list)  # such as Comment 1 and Comment 2
        for column in matching(structure.rest, words.REVIEW_TEXT):
            series[words.series(column.heading)].append(column)
        texts = [own for own in series.values() if len(own) == len(structure.slots)]
        slots = enumerate(structure.slots.values())
        return [list(dict.fromkeys([*own, *(each[n] for each in texts)])) for n, own in slots]
    if "" in groups:
        return [structure.rest]
    return [list(group) for group in groups.values()]


def _as_pointed(lines: list[Line], settings: Settings, criteria_are_rows: bool) -> Scoring:
    """All that was pointed at counts, unless `score_column` picks one of those columns."""
    if len(lines) == 1 and (criteria_are_rows or not settings.criteria):
        return Scoring(lines[0])
    own = next(iter(called(lines, settings.score_column)), None) if settings.score_column else None
    return Scoring(own, without(lines, own))


def _scoring(structure: Structure, evidence: Evidence, sharing: Sharing, in_rows: bool) -> Scoring:
    """Where criteria are rows, `score_column` may name the one that is the overall score."""
    wanted = folded(structure.settings.score_column or "")
    if in_rows and any(
        wanted in map(folded, axis.names)
        for axis in sharing.others
        if axis.kind is not Kind.HEADINGS
    ):
        evidence = replace(evidence, settings=replace(structure.settings, score_column=None))
    try:
        return find_scoring(evidence, criteria_are_columns=not in_rows)
    except InputError as refusal:
        if refusal.code == "no_score_column" and matching(structure.columns, words.STATISTIC):
            raise _no_scores(structure) from None
        raise


def _groups(structure: Structure, sharing: Sharing, across: Axis | None) -> dict[str, Group]:
    if structure.slots:
        slots = [[c for c in own if c in structure.candidates] for own in structure.slots.values()]
        names = ["Score", "Confidence"]
        if not (
            all(len(own) == 1 for own in slots) or all(map(_is_one_score, filter(None, slots)))
        ):
            ranks = range(max(map(len, slots)))
            names = [shared_words([own[n] for own in slots if n < len(own)]) for n in ranks]
        return {str(n): dict(zip(own, names, strict=False)) for n, own in enumerate(slots)}
    if not across:
        columns = structure.given.scores or structure.evidence.columns
        return {"": {column: column.heading for column in columns}}
    criteria = next(
        axis for axis in sharing.axes if axis.kind is Kind.HEADINGS and axis is not across
    )
    groups: dict[str, Group] = defaultdict(dict)
    for column, name in across.name_of.items():
        groups[name][column] = criteria.name_of[column]
    # A group such as `Average` sums up the others.
    return {
        name: group
        for name, group in groups.items()
        if structure.given.scores
        or not (matches(words.STATISTIC, name) or structure.settings.ignores(name))
    }


def _is_one_score(slot: list[Line]) -> bool:
    """Whether it has a score, and after that only confidence or text."""
    figures = [column for column in slot[1:] if column.holds_numbers]
    is_rest_confidence = all(words.mentions(rf"{words.SURENESS}\w*", c.heading) for c in figures)
    return words.mentions(words.RATING, slot[0].heading) and is_rest_confidence


def _by_criterion(groups: dict[str, Group]) -> dict[Line, list[Line]]:
    """Stack each criterion's columns into one line, and give it with those columns."""
    if len(groups) == 1 and "" in groups:
        return {column: [column] for column in groups[""]}
    stacked: dict[str, Line] = {}
    members = defaultdict(list)
    for index, group in enumerate(groups.values()):
        for column, name in group.items():
            line = stacked.setdefault(
                folded(name), Line(name, column.numbers, column.size * len(groups), column.scale)
            )
            line.cells |= {index * column.size + n: cell for n, cell in column.cells.items()}
            members[line].append(column)
    return members


def _no_scores(structure: Structure) -> InputError:
    sheet = structure.pool.tables[0].sheet
    if any(column.figures for column in matching(structure.columns, f"{words.STATISTIC}|score")):
        export = structure.pool.system.better_export
        return InputError(
            "This file has only averages or totals, not the individual reviews that calibration "
            "needs. {export}",
            code="only_averages",
            export=Message("Give each reviewer's scores.") if sheet.origin == "range" else export,
        )
    return InputError(
        "There are no scores in {where}, or none that xlcal can find. If they are words, give "
        "those from worst to best: for example, {fix}.",
        code="no_scores",
        where=sheet.title or "the table",
        fix=Fix("scale", "poor,fair,good"),
    )
