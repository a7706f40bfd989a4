"""Score sheets that have come back, with the chair's lists beside them, as one panel's reviews."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from xlcal.messages import Message
from xlcal.notices import Notice, warning
from xlcal.reading.clean.identities import submission_key
from xlcal.reading.extract import extract_all
from xlcal.reading.findings import Finding, NotRead, Skipped
from xlcal.reading.raw import Description, Fact, Found, Person
from xlcal.reading.stored.score_sheets.chairs_files import (
    ASSIGNMENTS,
    CONTACTS,
    COSTS,
    DROPOUTS,
    HEADINGS,
    HOTCRP_HEADINGS,
    NEW_CONFLICTS,
    Files,
    add_listings,
    check_for_costs,
    facts_in,
    files_headed,
    files_like,
    pairs_in,
)
from xlcal.reading.stored.score_sheets.copies import returned
from xlcal.reading.stored.score_sheets.deals import by_deal, check_one_event, shared_weights
from xlcal.reading.stored.score_sheets.handout import (
    ROLES,
    SCORE,
    Copy,
    Pair,
    digest,
    score_sheet,
    unmarked_score_sheet,
)
from xlcal.reading.stored.score_sheets.signatures import with_signers
from xlcal.scale import folded, parse_scale
from xlcal.settings import Options, Settings, settings_from

_FIRST_ROUND_MISSING = warning(
    "These are only a further round's score sheets. Give the first round's folder or file as well, "
    "or its reviews are not counted.",
    code="first_round_missing",
)


@dataclass(frozen=True)
class ScoreSheets:
    found: Found
    options: Options  # those that the sheets store
    paths: set[Path]  # of the score sheets and the chair's lists


def read_score_sheets(files: Files, options: Options) -> ScoreSheets | None:
    """None if there is no score sheet among the files."""
    settings, copies = settings_from(options), _copies(files)
    if not copies:
        return None
    lists = {name: files_like(name, files) for name in HEADINGS}
    paths = {copy.path for copy in copies} | {path for own in lists.values() for path, _ in own}
    paths |= {path for path, _ in files_headed(HOTCRP_HEADINGS, files)}
    deals = by_deal(copies)
    findings: list[Finding] = [*check_one_event(deals)]
    weights, handout = shared_weights(deals, settings), copies[0].handout
    rounds = [_dealt_pairs(deal) for deal in deals]
    findings += add_listings(lists[ASSIGNMENTS], rounds)
    dealt = set().union(*rounds)
    copies = with_signers(copies, dealt, settings)
    back = returned(copies, list(weights) or [SCORE], dealt, settings)
    raw, of_cells = extract_all(back.tables)
    people = [person for copy in copies for person in (copy.dealt_to, copy.table.person)]
    submissions = [name for copy in copies for name in copy.handout.submissions]
    submissions += [name for _, name in sorted(dealt | back.answered)]
    costs, contacts = (facts_in(lists[name], set(submissions)) for name in (COSTS, CONTACTS))
    dropouts = {name for name, _ in pairs_in(lists[DROPOUTS])}
    listed = {name for name, _ in dealt} | dropouts
    conflicts = [*back.declared, *sorted(pairs_in(lists[NEW_CONFLICTS]))]
    limits = {c.dealt_to.name: most for c in copies if (most := c.handout.most_reviews) is not None}
    raw = replace(
        raw,
        people=[*people, *map(Person, sorted(listed - dict(people).keys()))],
        submissions=submissions,
        descriptions=[
            *_descriptions(copies),
            Description("cost", "", costs),
            *[Description("detail", "Email", contacts)] * bool(contacts),
        ],
        weights=weights,
        conflicts=[
            *_known_conflicts(copies, submissions),
            *((Person(a), b) for a, b in conflicts),
        ],
        assigned=sorted(dealt | back.answered),
        most_reviews=limits | dict.fromkeys(dropouts, 0),
        stored_scale=settings.scale or parse_scale(handout.scale),
    )
    if settings.budget is not None and not raw.facts("cost"):
        check_for_costs([file for file in files if file[0] not in paths], settings)
    findings += [
        *back.findings,
        *of_cells,
        *_outstanding(rounds, back.answered, dropouts, settings),
    ]
    findings += [
        Skipped("without a score", len(dealt - back.answered)),
        Skipped("marked 'conflict'", len(back.declared)),
    ]
    if deals[0][0].handout.is_extra and len(paths) == len(files):
        findings.append(_FIRST_ROUND_MISSING)
    findings += map(NotRead, _other_sheets(files, copies))
    ignored = filter(None, map(settings.ignores, handout.weights))
    findings += [NotRead(Message("{name!r}: ignored", name=name), name) for name in ignored]
    stored: Options = {"scale": handout.scale}
    if len(paths) == len(files) and sum(not deal[0].handout.is_extra for deal in deals) == 1:
        stored["piles"] = "random"  # xlcal dealt all of them, and in one go
    return ScoreSheets(Found(back.tables, raw, findings), stored, paths)


def _copies(files: Files) -> list[Copy]:
    sheets = [
        (path, replace(sheet, is_among_files=True)) for path, book in files for sheet in book.sheets
    ]
    marked = [score_sheet(sheet) for _, sheet in sheets]
    handouts = {found.handout.deal: found.handout for found in marked if found}.values()
    copies = [
        Copy(path, found)
        for (path, sheet), known in zip(sheets, marked, strict=True)
        if (found := known or unmarked_score_sheet(sheet, handouts))
    ]
    # A hidden tab beside a visible one is a version that its reviewer has put away.
    with_visible = {copy.path for copy in copies if not copy.table.sheet.hidden}
    return [copy for copy in copies if not (copy.table.sheet.hidden and copy.path in with_visible)]


def _other_sheets(files: Files, copies: list[Copy]) -> list[Message]:
    """Those in the same workbook as a score sheet."""
    read = defaultdict(set)
    for copy in copies:
        read[copy.path].add(copy.table.sheet.name)
    return [
        Message("a sheet ({name!r})", name=sheet.title)
        for path, book in files
        for sheet in book.sheets
        if path in read and sheet.rows and sheet.name not in read[path]
    ]


def _descriptions(copies: list[Copy]) -> list[Description]:
    facts: dict[str, dict[str, Fact]] = defaultdict(dict)
    for copy in copies:
        for name, known in copy.handout.submissions.items():
            for key, text in known.items():
                facts[key].setdefault(
                    name, Fact(name, text, copy.table.sheet, copy.table.heading_row, 1)
                )
    return [
        Description(*((key, "") if key in ROLES else ("detail", key)), list(own.values()))
        for key, own in facts.items()
    ]


def _dealt_pairs(deal: list[Copy]) -> set[Pair]:
    return {(copy.dealt_to.name, name) for copy in deal for name in copy.handout.submissions}


def _known_conflicts(copies: list[Copy], submissions: list[str]) -> list[tuple[Person, str]]:
    """Give those that were known when the sheets were dealt."""
    by_digest = {digest(name): name for name in set(submissions)}
    return [
        (copy.dealt_to, by_digest[key])
        for copy in copies
        for key in copy.handout.conflicts
        if key in by_digest
    ]


def _outstanding(
    rounds: list[set[Pair]], answered: set[Pair], dropouts: set[str], settings: Settings
) -> Iterable[Notice]:
    no_longer_asked = set(map(folded, [*settings.drop_reviewers, *dropouts]))
    withdrawn = set(map(submission_key, settings.drop_submissions))
    silent: set[str] = set()
    gaps = defaultdict(list)
    for dealt in rounds:
        returned = {reviewer for reviewer, _ in dealt & answered}
        for reviewer, submission in sorted(dealt - answered):
            if folded(reviewer) in no_longer_asked or submission_key(submission) in withdrawn:
                continue
            if reviewer in returned:
                gaps[reviewer].append(submission)
            else:
                silent.add(reviewer)
    if silent:
        yield warning(
            "No filled score sheet has come back from {count:reviewer}: {names:30}. The ranking "
            "rests on the scores that are in.",
            code="sheets_not_returned",
            count=len(silent),
            names=sorted(silent),
        )
    if gaps:
        yield warning(
            "Unscored on the sheets that came back: {gaps:20}.",
            code="unscored",
            gaps=[
                Message("{names} (by {reviewer})", names=names, reviewer=reviewer)
                for reviewer, names in gaps.items()
            ],
        )
