"""Where to look in one workbook: as the chair has pointed, or else as the workbook itself says."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from xlcal.messages import Fix
from xlcal.notices import InputError
from xlcal.reading.books.cutting import Scope
from xlcal.reading.findings import Finding
from xlcal.reading.layout import POINTING_OPTIONS, Stated, sheets_named_in, stated_on
from xlcal.reading.raw import LocatedTable
from xlcal.reading.receipt import Pointed
from xlcal.reading.stored.formulas import read_formulas
from xlcal.reading.stored.pointing import past_the_name, pointed_texts, remembered_texts
from xlcal.reading.stored.template import read_template
from xlcal.reading.vocabulary.headings import CONFLICTS, matches
from xlcal.scale import folded
from xlcal.settings import Options, Settings, settings_from
from xlcal.sheets.cells import EVERYTHING, Book, Sheet, parse_reference

# With any of these the chair says which cells are what, and overrules a template or a formula.
_LAYOUT_OPTIONS = (
    *("range", "reviewer_column", "submission_column", "score_column", "each_sheet"),
    *POINTING_OPTIONS,
)
_TEMPLATE_OPTIONS = (
    *("reviewers_in", "confidence_column", "criterion_column", "ignore", "where"),
    *("title_column", "track_column", "cost_column"),
)


@dataclass(frozen=True)
class Plan:
    file_name: str
    options: Options = field(default_factory=lambda: Options())  # those that the workbook stores
    tables: Sequence[LocatedTable] = ()  # that need no detection
    scopes: Sequence[Scope] = ()
    other_sheets: Sequence[Sheet] = ()  # which may only describe submissions, or list conflicts
    findings: Sequence[Finding] = ()
    refusal: InputError | None = None  # why it has no scope, which matters if no workbook has one
    is_pointed: bool = False
    is_pointed_everywhere: bool = False  # and not on sheets by name


def plan_of(book: Book, options: Options, earlier: Sequence[Pointed]) -> Plan:
    given = settings_from(options)
    texts = pointed_texts(book, given)
    plan = Plan(book.sheets[0].file_name)
    is_overruled = bool(texts or earlier) or any(map(options.get, _LAYOUT_OPTIONS))
    if template := read_template(book, given.comments_column):
        plan = replace(plan, options=template.options)
        is_its_sheet = not given.sheet or _is_called(template.sheet, given.sheet)
        if is_its_sheet and not (given.range or any(map(sheets_named_in, texts.values()))):
            plan = replace(
                plan, other_sheets=[s for s in book.sheets if matches(CONFLICTS, s.name)]
            )
            if template.table and not (is_overruled or any(map(options.get, _TEMPLATE_OPTIONS))):
                return replace(plan, tables=[template.table])
            stated = stated_on(template.sheet.name, texts) or Stated()
            if template.table and not (is_overruled or given.reviewers_in):
                layout = template.table.layout
                stated = Stated(layout.scores, {r: at for r, at in layout.labels.items() if at})
            comments = template.table.layout.comments if template.table else ()
            scope = Scope(template.sheet, template.area, replace(stated, comments=comments))
            return replace(plan, scopes=[scope], is_pointed=bool(texts))
    elif declared := read_formulas(book, options):
        book, plan = (
            declared.book,
            replace(plan, options=declared.options, findings=declared.notices),
        )
        scopes = [s for s in declared.scopes if not given.sheet or _is_called(s.sheet, given.sheet)]
        if scopes and not is_overruled:
            read = {scope.sheet.name for scope in scopes}
            others = [sheet for sheet in book.sheets if sheet.name not in read]
            return replace(
                plan,
                scopes=scopes,
                other_sheets=others,
                findings=[*declared.notices, *declared.beyond],
            )
        declared.options.pop("reviewers_in", None)
    return _searching(plan, book, given, texts, earlier)


def _searching(
    plan: Plan, book: Book, given: Settings, texts: dict[str, str], earlier: Sequence[Pointed]
) -> Plan:
    named = [name for text in texts.values() for name in sheets_named_in(text)]
    wanted = next(iter(sheets_named_in(given.range or "")), given.sheet)
    area = parse_reference(given.range.rpartition("!")[2]) if given.range else EVERYTHING
    sheets = [sheet for sheet in book.sheets if not wanted or _is_called(sheet, wanted)]
    filled = [sheet for sheet in sheets if sheet.rows_in(area)]
    visible = [sheet for sheet in filled if not sheet.hidden or sheet.name in named] or filled
    if "scores_at" in texts:  # the chair has pointed anew
        earlier = ()
    has_same_name = any(each.sheet == sheet.name for each in earlier for sheet in visible)
    scopes, findings = [], list(plan.findings)
    for sheet in visible:
        own = [each for each in earlier if not has_same_name or each.sheet in (None, sheet.name)]
        remembered = remembered_texts(sheet, own, given) if earlier else ({}, [])
        if remembered and (stated := stated_on(sheet.name, remembered[0] | texts)) is not None:
            scopes.append(Scope(sheet, area, stated))
            findings += remembered[1]
            if "scores_at" in texts and not given.scores_at:
                findings += past_the_name(sheet, stated)
    return replace(
        plan,
        scopes=scopes,
        other_sheets=[s for s in book.sheets if all(s is not scope.sheet for scope in scopes)],
        findings=findings,
        refusal=_why_no_scope(
            book, wanted or "".join(named[:1]), bool(sheets), bool(filled), given, bool(earlier)
        ),
        is_pointed=True,
        is_pointed_everywhere=not (named or has_same_name),
    )


def _is_called(sheet: Sheet, name: str) -> bool:
    """A CSV file's one sheet has no name, and goes by any but another file's."""
    is_nameless = not sheet.name and "." not in name and "]" not in name
    return (
        folded(name) in (folded(sheet.name), folded(sheet.title)) or is_nameless or not sheet.title
    )


def _why_no_scope(
    book: Book, wanted: str, has_sheet: bool, is_filled: bool, given: Settings, is_remembered: bool
) -> InputError:
    if is_filled and is_remembered:
        return InputError(
            "{file} lacks the headings of the cells that you pointed at before. Point at its "
            "scores again: {fix}.",
            code="layout_changed",
            file=book.sheets[0].file_name,
            fix=Fix("scores_at"),
        )
    if is_filled or not has_sheet:
        return InputError(
            "No sheet is called {name!r}, or the cells are not all on one sheet. {fix:^}."
            if is_filled
            else "No sheet is called {name!r}. {fix:^}.",
            code="no_such_sheet",
            name=wanted,
            fix=Fix("sheet", choices=tuple(sheet.name for sheet in book.sheets if sheet.name)),
        )
    return InputError(
        "There is nothing in {where}: it is empty. Check that the scores were saved there.",
        code="empty",
        where=given.range or wanted or "the file",
    )
