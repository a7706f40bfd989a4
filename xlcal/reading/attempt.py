"""From the tables that were found to a reading, with its receipt and the doubts that remain."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from xlcal.messages import Fix, Option
from xlcal.notices import InputError, Notice
from xlcal.reading.as_read import as_read
from xlcal.reading.checks.lookalikes import lookalikes
from xlcal.reading.checks.outliers import outliers
from xlcal.reading.clean.assemble import Cleaned, clean
from xlcal.reading.clean.set_aside import HIDDEN
from xlcal.reading.findings import (
    Assumption,
    BadCells,
    Doubt,
    Finding,
    NotRead,
    Skipped,
    of_kind,
    refusal_of,
)
from xlcal.reading.questions import Attempt
from xlcal.reading.raw import Found, LocatedTable, Places
from xlcal.reading.receipt import Reading, Receipt
from xlcal.reading.tables.comments import is_chosen
from xlcal.reading.vocabulary.weights import criteria_option
from xlcal.settings import Settings
from xlcal.sheets.cells import Source

_DESCRIBING_OPTIONS = {"title_column": "title", "track_column": "track", "cost_column": "cost"}


def attempt(
    found: Found, settings: Settings, sources: Sequence[Source] = (), is_whole: bool = True
) -> Attempt:
    cleaned, of_cleaning = clean(found.raw, settings)
    findings = [*found.findings, *of_cleaning]
    if cleaned and is_whole:
        findings += [*outliers(cleaned, settings.scale), *lookalikes(cleaned, settings)]
    doubts = _in_order(findings, int(found.raw.cells.is_filled.sum()))
    if not cleaned:
        return Attempt(None, settings, doubts)
    reviews = cleaned.scores.rubric.reviews
    is_from_a_file = found.tables[0].sheet.origin not in ("range", "entries")
    reading = Reading(
        cleaned.panel,
        _receipt(found, cleaned, findings, settings, sources),
        tuple({notice.message: notice for notice in of_kind(Notice, findings)}.values()),
        Places(reviews),
        dropped=cleaned.dropped,
        as_read=as_read(found.tables, cleaned.scores.cells) if is_from_a_file else (),
    )
    return Attempt(reading, settings, doubts)


def check_options_were_used(found: Found, settings: Settings) -> None:
    """An option that names nothing must not look as if it had worked."""
    headings = tuple(found.tables[0].headings.values())
    used = {HIDDEN, *(each.ignored_as for each in of_kind(NotRead, found.findings))}
    for name in settings.ignore:
        if name not in used:
            raise InputError(
                "No row, column, sheet or file is called {name!r}. {fix:^}, or another name.",
                code="nothing_to_ignore",
                name=name,
                fix=Fix("ignore", choices=headings),
            )
    for option, role in _DESCRIBING_OPTIONS.items():
        if (wanted := getattr(settings, option)) and not found.raw.facts(role):
            raise InputError(
                "No column is headed {wanted!r}. {fix:^}.",
                code="no_such_column",
                wanted=wanted,
                fix=Fix(option, choices=headings),
            )
    if settings.comments_column:
        _check_comments_column(found, settings.comments_column, headings)
    if settings.score_column and found.raw.context.is_grid and not found.tables[0].overall:
        raise InputError(
            "No column is headed {wanted!r}. For a grid, leave out {option}: each of its columns "
            "holds scores.",
            code="no_such_column",
            wanted=settings.score_column,
            option=Option("score_column"),
        )
    details = tuple(each.heading for each in found.raw.descriptions if each.role == "detail")
    if settings.budget is not None and details and not found.raw.facts("cost"):
        raise InputError(
            "No heading says which column holds the amounts that the budget is to pay. {fix:^}.",
            code="which_cost",
            fix=Fix("cost_column", choices=details),
        )


def _check_comments_column(found: Found, wanted: str, headings: tuple[str, ...]) -> None:
    """Refuse a heading that no review has, or that one has twice: the second may be private."""
    chosen = Counter(
        (table, column.score_columns)
        for table in found.tables
        for column in table.layout.comments
        if is_chosen(wanted, column.heading, column.number)
    )
    if max(chosen.values(), default=0) != 1:
        raise InputError(
            "Several columns are headed {wanted!r}. {fix:^} with the right one's letter."
            if chosen
            else "No column of comments on single reviews is headed {wanted!r}. {fix:^}.",
            code="ambiguous_column" if chosen else "no_such_column",
            wanted=wanted,
            fix=Fix("comments_column", choices=() if chosen else headings),
        )


def _in_order(findings: list[Finding], filled_cells: int) -> list[Doubt]:
    """Where things are comes first, since a wrong layout is the cause of much else."""
    doubts, faults = of_kind(Doubt, findings), of_kind(BadCells, findings)
    refusals = [refusal_of(faults, filled_cells)] if faults else []
    return (
        [d for d in doubts if d.is_of_layout] + refusals + [d for d in doubts if not d.is_of_layout]
    )


def _receipt(
    found: Found,
    cleaned: Cleaned,
    findings: list[Finding],
    settings: Settings,
    sources: Sequence[Source],
) -> Receipt:
    context, skipped = found.raw.context, Counter[str]()
    for reason, amount in of_kind(Skipped, findings):
        skipped[reason] += amount
    is_one_a_row = all(
        len({area[1::2] for area in t.layout.scores}) == 1
        and t.layout.scores[0][1] == t.layout.scores[0][3]
        for t in found.tables
    )
    return Receipt(
        areas=context.areas,
        is_grid=context.is_grid,
        shape=context.shape,
        system=context.system.name,
        columns=dict(context.headings),
        scale_assumed=settings.scale is None,
        reviews_used=len(cleaned.panel.reviews.score),
        skipped=dict(+skipped),
        left_out=tuple({str(each.what): each.what for each in of_kind(NotRead, findings)}.values()),
        assumed=tuple(dict.fromkeys(of_kind(Assumption, findings))),
        sources=tuple(sources),
        skipped_unit="review"
        if cleaned.raw.weights
        else "row"
        if is_one_a_row and not context.is_grid
        else "cell",
        direction_stated=cleaned.direction_stated,
        layouts=tuple(_keywords(table, settings) for table in found.tables),
    )


def _keywords(table: LocatedTable, settings: Settings) -> dict[str, Any]:
    """Give the options with which `rank_file` reads this table again, and guesses nothing."""
    weighed = [
        criteria_option([name]) + ("" if weight is None else f"={weight:g}")
        for name, weight in settings.criteria
    ]
    others = {
        "score_column": table.overall,
        "criteria": ",".join(weighed),
        **{
            option: getattr(settings, option)
            for option in ("confidence_column", "comments_column", *_DESCRIBING_OPTIONS)
        },
    }
    return {
        "sheet": table.sheet.title or None,
        **table.layout.keywords(),
        **{k: v for k, v in others.items() if v},
    }
