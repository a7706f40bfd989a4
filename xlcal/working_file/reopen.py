"""The reviews for one run: a working copy's own, with a new export or with further reviews."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from xlcal.messages import Message, Option, Step, counted, listed, shell_word
from xlcal.notices import Answer, InputError, Notice, note, warning
from xlcal.reading.clean.corrections import usual_top
from xlcal.reading.findings import Doubt, Offer
from xlcal.reading.from_file import Earlier, read_files
from xlcal.reading.questions import Attempt, by_asking, with_warnings
from xlcal.reading.receipt import Reading
from xlcal.report.ledger import Ledger, ledger_of
from xlcal.scale import Scale, folded
from xlcal.settings import Options, Settings, settings_from
from xlcal.sheets.cells import Source
from xlcal.working_file.clashes import Clashes
from xlcal.working_file.ledger import following_export, on_scale, renamed, with_added
from xlcal.working_file.same_panel import Likeness, Match, likeness, matched
from xlcal.working_file.stored_reviews import attempt_on, listed_conflicts
from xlcal.working_file.working_copy import (
    ABOUT_THE_FILE,
    DROPS,
    WorkingCopy,
    combined,
    other_panel,
)

Read = Callable[[Options], tuple[Reading, Settings]]

_STALE = "stale_drop"
_NO_SUCH_NAME = ("unknown_reviewer", "unknown_submission")


@dataclass(frozen=True)
class Request:
    """What the chair asks of one run."""

    files: Sequence[Path]
    given: dict[str, Any]  # the options that shape a result
    clashes: Clashes
    add: bool = False  # the files hold further reviews
    replace: bool = False  # they hold all of them, however few

    @property
    def file_names(self) -> str:
        return listed([file.name for file in self.files], 3)


class Reopened(NamedTuple):
    copy: WorkingCopy  # with the ids of the reading
    reading: Reading
    settings: Settings
    inputs: Sequence[Source] = ()  # the files that this run has read


def reopened(
    copy: WorkingCopy, request: Request, first: tuple[Reading, Settings] | None = None
) -> Reopened:
    """Read the run's reviews. `first` is what its files give, if they have been read already."""
    if copy.last_run.options is None or (
        copy.last_run.is_anonymous and (request.add or not request.files)
    ):
        raise InputError(
            "{name} is an anonymous copy, which lacks what would name the reviewers. Update the "
            "named result, or rank the reviews afresh.",
            code="anonymous_result",
            name=copy.stored.path.name,
        )
    if request.files:
        return (
            _with_further_reviews(copy, request)
            if request.add
            else _with_export(copy, request, first)
        )
    if in_vain := [
        Option(name)
        for name in ABOUT_THE_FILE
        if name in request.given or copy.typed_options.get(name)
    ]:
        path = shell_word(str(copy.stored.path))
        raise InputError(
            "Only the reviews as they were read are in {name}. For {options}, {step}.",
            code="needs_the_input",
            name=copy.stored.path.name,
            options=in_vain,
            step=Step(
                Message("give the file of reviews as well (xlcal update {path} FILE)", path=path),
                "open the reviews and press Rank there",
            ),
        )
    settings = settings_from(cast(Options, combined(copy.options, request.given)))
    changed = request.given.keys() | copy.typed_options.keys()
    return Reopened(copy, *_read_ledger(copy, copy.ledger, settings, request, changed))


def _with_export(
    copy: WorkingCopy, request: Request, first: tuple[Reading, Settings] | None
) -> Reopened:
    reading, settings = first or _read_export(copy, request)
    new, is_anonymous = ledger_of(reading), copy.last_run.is_anonymous
    match = matched(copy.ledger, copy.titles, new, by_reviews=not is_anonymous)
    alike = likeness(copy.ledger, new, match, is_anonymous)
    if alike is Likeness.OTHER and match.compared:
        raise other_panel(request.file_names, copy)
    if alike is Likeness.DOUBTFUL:
        match = match.doubting_all()
    if not (request.replace or is_anonymous) and (
        question := _if_partial(copy, match, new, request)
    ):
        if not settings.yes:
            raise question
        return _with_further_reviews(copy, request)
    before, copy = copy, copy.following(new, match, request.clashes)
    if _named_ids(copy) != _named_ids(before):
        reading, settings = _read_export(copy, request)
        new = ledger_of(reading)
    if "scale" not in request.given.keys() | copy.typed_options.keys():
        reading, settings = _the_right_way_up(copy, request, reading, settings)
        new = new if new.scale == reading.reviews.scale else ledger_of(reading)
    ledger = following_export(copy.ledger, new, request.clashes, keeps_added=not request.replace)
    sources = reading.receipt.sources
    if not (ledger.corrections or ledger.added):
        return Reopened(copy, reading, settings, sources)
    amended, settings = _read_ledger(copy, ledger, settings, request, ())
    notices = [each for each in reading.notices if each.code != _STALE]
    notices += [each for each in amended.notices if each.code == _STALE]
    if ledger.added:
        notices.append(
            note(
                "Not in this export, and kept because you added them: {count:review}.",
                code="added_earlier",
                count=len(ledger.added),
            )
        )
    receipt = replace(
        reading.receipt, reviews_used=amended.receipt.reviews_used, sources=amended.receipt.sources
    )
    amended = replace(amended, receipt=receipt, notices=tuple(notices), paths=reading.paths)
    return Reopened(copy, amended, settings, sources)


def _named_ids(copy: WorkingCopy) -> object:
    return [copy.options.get(name) for name in DROPS], listed_conflicts(copy.ledger)


def _read_export(copy: WorkingCopy, request: Request) -> tuple[Reading, Settings]:
    given, ledger = request.given, copy.ledger
    pointed = [] if given.get("scores_at") == "" else ledger.how_read.pointed
    read = partial(read_files, request.files, earlier=Earlier(pointed, listed_conflicts(ledger)))
    # Someone to drop may be known only from reviews that the chair has added.
    has_own = ledger.added or ledger.corrections
    must_exist = {name: x for name, x in given.items() if not (has_own and name in DROPS)}
    reading, settings = _despite_stale_drops(read, combined(copy.options, given), must_exist)
    if settings.range and "range" not in given:
        stored_range = warning(
            "Only {cells} was read, as before. If the table has grown, give {option} again.",
            code="stored_range",
            cells=settings.range,
            option=Option("range"),
        )
        reading = replace(reading, notices=(*reading.notices, stored_range))
    return reading, settings


def _if_partial(
    copy: WorkingCopy, match: Match, new: Ledger, request: Request
) -> InputError | None:
    """Give the question to ask if the files lack most of the stored reviews."""
    stored = copy.ledger.as_in_files().keys() - set(copy.ledger.added)
    present = new.by_pair()
    lacking = sum(match.new_pair(pair) not in present for pair in stored)
    if 2 * lacking < len(stored) or not lacking:
        return None
    reviews = counted(len(present), "review")
    return InputError(
        "{files} has {reviews}, and lacks {lacking} of the {stored} in {name}.",
        code="more_or_all",
        answers=[
            Answer("They are further reviews: add them to those that are there.", {"add": True}),
            Answer(f"They are all that count: rank from these {reviews} alone.", {"replace": True}),
        ],
        files=request.file_names,
        reviews=reviews,
        lacking=lacking,
        stored=len(stored),
        name=copy.stored.path.name,
    )


def _the_right_way_up(
    copy: WorkingCopy, request: Request, reading: Reading, settings: Settings
) -> tuple[Reading, Settings]:
    """Ask before a guess, or a file, makes the stored scale's worst score the best."""
    old, new = copy.ledger.scale, reading.reviews.scale
    if old is None or not is_reversed(old, new):
        return reading, settings
    wide = Scale(max(old.highest, new.highest), min(old.lowest, new.lowest))
    as_before = old if old.words else wide if old.span < 0 else Scale(wide.best, wide.worst)
    if settings.yes:
        return _read_export(copy, replace(request, given=request.given | {"scale": str(as_before)}))
    raise InputError(
        "In {name}, {before} is the best score. As {files} reads now, {now} would be.",
        code="scale_reversed",
        answers=[
            Answer(f"The best score is {_best(scale)}.", {"scale": str(scale)})
            for scale in (as_before, new)
        ],
        name=copy.stored.path.name,
        before=_best(old),
        files=request.file_names,
        now=_best(new),
    )


def is_reversed(old: Scale, new: Scale) -> bool:
    if not (old.words and new.words):
        return old.span * new.span < 0
    values = {folded(word): value for word, value in new.words}
    shared = [values[folded(word)] for word, _ in old.words if folded(word) in values]
    return len(shared) > 1 and shared[0] > shared[-1]


def _best(scale: Scale) -> str:
    return scale.words[-1][0] if scale.words else f"{scale.best:g}"


def _with_further_reviews(copy: WorkingCopy, request: Request) -> Reopened:
    reading = _read_further(copy, request)
    more = ledger_of(reading)
    match = matched(more, more.facts.titles, copy.ledger, by_reviews=False)
    for name in [*match.displaced, *match.doubtful][:1]:
        raise InputError(
            "In {files}, {name} is {theirs!r}, but in {result} it is {mine!r}. Correct the id or "
            "the title.",
            code="other_title",
            files=request.file_names,
            name=name,
            theirs=more.facts.titles.get(name),
            result=copy.stored.path.name,
            mine=copy.titles.get(match.compared[name]),
        )
    if len(sources := reading.receipt.sources) == 1:  # then no place names its file
        placed = [
            r._replace(place=f"{sources[0].name}, {r.place}") for r in more.by_pair().values()
        ]
        more = replace(more, reviews=placed, dropped=[])
    keys = copy.ledger.facts.reviewer_keys
    namesakes = {
        name: f"{name} ({key})"
        for name, key in more.facts.reviewer_keys.items()
        if folded(keys.get(name, key)) != folded(key)
    }
    more = renamed(more, match.ids, namesakes | match.people)
    ledger = with_added(copy.ledger, more, request.clashes)
    own = {name: value for name, value in request.given.items() if name not in ABOUT_THE_FILE}
    settings = settings_from(cast(Options, combined(copy.options, own)))
    changed = (own.keys() | copy.typed_options.keys()) - {"out_of", "not_reviewed"}
    whole, settings = _read_ledger(copy, ledger, settings, request, changed)
    receipt = replace(
        whole.receipt,
        areas=(*whole.receipt.areas, request.file_names),
        skipped=dict(Counter(whole.receipt.skipped) + Counter(reading.receipt.skipped)),
        left_out=reading.receipt.left_out,
    )
    notes = (each for each in reading.notices if each.level != "warning")
    whole = replace(whole, receipt=receipt, notices=(*whole.notices, *notes), paths=reading.paths)
    return Reopened(copy, whole, settings, sources)


def _read_further(copy: WorkingCopy, request: Request) -> Reading:
    """Drops and conflicts wait for the whole panel. The files need not be laid out as before."""
    options = combined(copy.options, request.given) | dict.fromkeys((*DROPS, "conflicts"))
    if (scale := copy.ledger.scale) and "scale" not in options:
        if scale.words:
            options["scale"] = str(scale)
        elif "out_of" in options:  # a few reviews do not show what the others are out of
            options["scale"] = (min(scale.lowest, 0), usual_top(scale.highest))
    how_read = copy.ledger.how_read
    if how_read.layouts and all(each.get("reviewers_at") == "file" for each in how_read.layouts):
        options.setdefault("reviewers_at", "file")  # one file alone does not show that
    try:
        earlier = Earlier(how_read.pointed, has_the_rest=True)
        return read_files(request.files, cast(Options, options), earlier)[0]
    except InputError:
        stored = {*ABOUT_THE_FILE, "out_of"} - request.given.keys()
        bare = cast(Options, options | dict.fromkeys(stored))
        return read_files(request.files, bare, Earlier(has_the_rest=True))[0]


def _read_ledger(
    copy: WorkingCopy,
    ledger: Ledger,
    settings: Settings,
    request: Request,
    changed: Collection[str],
) -> tuple[Reading, Settings]:
    """Read stored reviews. A doubt is a question only if some scores are new to this run."""
    ledger, area = on_scale(ledger, settings.scale), f"the copy in {copy.stored.path.name}"
    has_amendments = ledger.corrections or ledger.added
    is_new = has_amendments and ledger.scores() != copy.last_run.ledger.scores()

    def read(drops: Options) -> tuple[Reading, Settings]:
        def tried(answers: Mapping[str, Any]) -> Attempt:
            own = settings.with_options({**drops, **answers})
            found = attempt_on(on_scale(ledger, own.scale), own, {*changed, *answers}, area)
            strays = _stray_ids(copy, ledger, own) if is_new else []
            return replace(found, doubts=[*strays, *found.doubts])

        return by_asking(tried) if is_new else (with_warnings(tried({})), settings)

    drops = {name: list(getattr(settings, name)) for name in DROPS}
    return _despite_stale_drops(read, drops, request.given)


def _stray_ids(copy: WorkingCopy, ledger: Ledger, settings: Settings) -> list[Doubt]:
    """Ask about a new id with one late review and no title, which may well be a slip."""
    known = {*copy.last_run.ledger.facts.submissions, *ledger.facts.titles}
    late = {name for _, name in (*ledger.added, *dict(ledger.corrections))} - known
    counts = Counter(name for _, name in ledger.by_pair() if name in late)
    if not (strays := [name for name in counts if counts[name] == 1 and not settings.keeps(name)]):
        return []
    question = warning(
        "No submission so far is called {strays!r}. If that is a slip, correct it.",
        code="new_submission",
        strays=strays,
    )
    offer = Offer(Message("{strays!r} is a new submission", strays=strays), {"keep": strays})
    return [Doubt(question, [offer], must_stop=True)]


def _despite_stale_drops(
    read: Read, options: dict[str, Any], given: dict[str, Any]
) -> tuple[Reading, Settings]:
    """Read, though a stored option names someone who has left. It is kept, in case they return.

    Reading refuses to drop a name that it cannot find, so it is tried again without that name.
    """
    tried, notices, stale = dict(options), list[Notice](), list[tuple[str, Any]]()
    while True:
        try:
            reading, settings = read(cast(Options, tried))
            break
        except InputError as refusal:
            fields = refusal.parts.fields
            option = fields["option"].name if refusal.code in _NO_SUCH_NAME else ""
            name, values = fields.get("name"), tried.get(option, ())
            found = [x for x in values if name in (x, x.rpartition("=")[0])]
            if not found or found[0] in given.get(option, ()):
                raise
            tried[option] = [other for other in values if other != found[0]]
            stale.append((option, found[0]))
            notices += [_stale(option, name)] * (option in DROPS)
    for option, name in stale:
        settings = settings.with_options(
            {option: dict.fromkeys((*getattr(settings, option), name))}
        )
    return replace(reading, notices=(*reading.notices, *notices)), settings


def _stale(option: str, name: object) -> Notice:
    """Note that a dropped paper has left. Warn of a reviewer, who may only be respelt."""
    return (warning if option == "drop_reviewers" else note)(
        "{name!r}, which was given to {option} earlier, is not in these reviews under that name.",
        code=_STALE,
        name=name,
        option=Option(option),
    )
