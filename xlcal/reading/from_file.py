"""Reviews from files and folders, under the options given and any that the files store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, cast

from xlcal.messages import Fix, Message
from xlcal.notices import InputError, warning
from xlcal.reading.attempt import attempt, check_options_were_used
from xlcal.reading.books.folders import File, load_files
from xlcal.reading.books.lookups import with_listed_conflicts
from xlcal.reading.books.search import find_reviews
from xlcal.reading.extract import extract_all
from xlcal.reading.findings import Assumption, Doubt, Finding, Offer
from xlcal.reading.plans import Plan, plan_of
from xlcal.reading.questions import Attempt, Read, by_asking
from xlcal.reading.raw import Found, Person, joined
from xlcal.reading.receipt import Pointed, Reading
from xlcal.reading.stored.pointing import to_remember, with_headings_for_letters
from xlcal.reading.stored.score_sheets.returned import read_score_sheets
from xlcal.settings import Options, Settings, settings_from
from xlcal.sheets.files import ENCODINGS


@dataclass(frozen=True)
class Earlier:
    """What a result remembers of the input that it was made from."""

    pointed: Sequence[Pointed] = ()
    conflicts: Sequence[tuple[Person, str]] = ()
    has_the_rest: bool = False  # of the reviews, so that odd scores are looked for among them all


def read_files(
    paths: Sequence[Path], options: Options, earlier: Earlier | None = None
) -> tuple[Reading, Settings]:
    return by_asking(file_reader(paths, options, earlier))


def file_reader(paths: Sequence[Path], options: Options, earlier: Earlier | None = None) -> Read:
    first = settings_from(options)  # at once, so that a mistyped option does not cost a long wait

    @cache
    def loaded(encoding: str | None, ignore: tuple[str, ...]) -> tuple[list[File], list[Finding]]:
        is_one_file = len(paths) == 1 and not paths[0].is_dir()
        if ignore and is_one_file:
            return loaded(encoding, ())
        return load_files(paths, replace(first, encoding=encoding, ignore=ignore))

    def read(answers: Mapping[str, Any]) -> Attempt:
        given = cast(Options, {**options, **answers})
        settings = settings_from(given)
        files, findings = loaded(settings.encoding, settings.ignore)
        of_encoding = list(_encodings(files, settings))
        try:
            return _attempt(files, given, earlier or Earlier(), [*of_encoding, *findings])
        except InputError as refusal:
            if not (doubts := [each for each in of_encoding if isinstance(each, Doubt)]):
                raise
            # In the wrong encoding no heading can be read, and that may be the real cause.
            cause = warning("{cause}", code=refusal.code, cause=refusal.parts)
            return Attempt(None, settings, [*doubts, Doubt(cause, must_stop=True)])

    return read


def _attempt(
    files: list[File], options: Options, earlier: Earlier, findings: list[Finding]
) -> Attempt:
    given = settings_from(options)
    is_pointed = given.scores_at or any(each.texts.get("scores_at") for each in earlier.pointed)
    sheets = None if is_pointed else read_score_sheets([file[:2] for file in files], options)
    books = [file.book for file in files if not (sheets and file.path in sheets.paths)]
    plans = [plan_of(book, options, earlier.pointed) for book in books]
    _check_plans(plans, given, has_start=bool(sheets))
    layers = [plan.options for plan in reversed(plans)] + ([sheets.options] if sheets else [])
    settings = settings_from(*layers, options)

    start = sheets.found if sheets else None
    if tables := [table for plan in plans for table in plan.tables]:
        own = Found(tables, *extract_all(tables))
        start = (
            own
            if start is None
            else Found(
                start.tables + tables, joined([start.raw, own.raw]), start.findings + own.findings
            )
        )
    scopes = [scope for plan in plans for scope in plan.scopes]
    found = find_reviews(scopes, settings, [s for plan in plans for s in plan.other_sheets], start)
    found = found._replace(
        findings=[*findings, *(f for plan in plans for f in plan.findings), *found.findings]
    )
    check_options_were_used(found, settings)
    listed = with_listed_conflicts(found, settings, earlier.conflicts)
    result = attempt(listed, settings, [file.source for file in files], not earlier.has_the_rest)
    if result.reading is None:
        return result
    read = [file.path for file in files] + [Path(name) for name in [settings.conflicts] if name]
    reading = replace(result.reading, paths=tuple(path.absolute() for path in read))
    pointed = [
        each
        for plan in plans
        if plan.is_pointed
        for sheet, _, stated in plan.scopes
        for each in to_remember(sheet, stated, plan.is_pointed_everywhere, found.tables)
    ]
    conflicts = tuple(listed.raw.conflicts[len(found.raw.conflicts) :])
    reading = replace(reading, pointed=tuple(pointed), listed_conflicts=conflicts)
    stored = with_headings_for_letters(settings, found.tables[0].headings)
    return replace(result, reading=reading, settings=stored)


def _check_plans(plans: list[Plan], given: Settings, has_start: bool) -> None:
    scales = {str(scale): plan.file_name for plan in plans if (scale := plan.options.get("scale"))}
    if len(scales) > 1 and not given.scale:
        raise InputError(
            "{names} declare different scales, {scales}. If the scores are on one scale, {fix}. "
            "Otherwise rank each file on its own.",
            code="different_scales",
            names=list(scales.values()),
            scales=list(scales),
            fix=Fix("scale", choices=tuple(scales)),
        )
    if not (has_start or any(plan.tables or plan.scopes for plan in plans)):
        raise next(plan.refusal for plan in plans if plan.refusal)


def _encodings(files: list[File], settings: Settings) -> Iterator[Finding]:
    guessed = [file.source for file in files if file.source.encoding and not settings.encoding]
    yield from (Assumption("encoding", str(source.encoding), "encoding") for source in guessed)
    if garbled := [source.name for source in guessed if source.encoding_in_doubt]:
        question = warning(
            "{files} is not UTF-8, and looks garbled as Western European text.",
            code="encoding_in_doubt",
            files=garbled,
        )
        offers = [
            Offer(Message("it is {language}", language=Message(language)), {"encoding": name})
            for name, language in ENCODINGS.items()
        ]
        yield Doubt(question, offers, is_of_layout=True)
