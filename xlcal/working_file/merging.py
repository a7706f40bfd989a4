"""Two chairs' copies of one result, made into one. Where they disagree, the chair is asked."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, cast

from xlcal.decisions.finals import FinalDecision, says_no_more
from xlcal.messages import listed
from xlcal.reading.receipt import Pair
from xlcal.report.history import checksums_seen, joined_histories
from xlcal.report.ledger import Ledger
from xlcal.report.workbook.entries import AWARDED, AddedCell, EditedComment, Entries
from xlcal.report.workbook.settings_sheet import ANSWERS, ROWS, setting_cells
from xlcal.scale import folded
from xlcal.settings import KINDS_OF_CUT, Options, settings_from
from xlcal.working_file import ledger
from xlcal.working_file.clashes import Clashes, Outcomes
from xlcal.working_file.same_panel import Likeness, likeness, matched
from xlcal.working_file.working_copy import (
    ABOUT_THE_FILE,
    DROPS,
    WorkingCopy,
    combined,
    other_panel,
)

_SETTINGS = {
    "the cut": KINDS_OF_CUT,
    "the criteria": ("criteria",),
    **{
        f"the setting {row.label}": (name,)
        for name, row in ROWS.items()
        if name not in (*KINDS_OF_CUT, *ABOUT_THE_FILE)
    },
}
_ABOUT_REVIEWS = Outcomes("Your copy's reviews count.", "Their copy's reviews count.")


def merged(mine: WorkingCopy, theirs: WorkingCopy, clashes: Clashes) -> WorkingCopy:
    match = matched(mine.ledger, mine.titles, theirs.ledger)
    is_anonymous = theirs.last_run.is_anonymous
    if likeness(mine.ledger, theirs.ledger, match, is_anonymous) is Likeness.OTHER:
        raise other_panel(theirs.stored.path.name, mine)
    if not is_anonymous and _their_export_counts(mine, theirs, clashes):
        mine = mine.following(theirs.ledger, match, clashes)
        export = ledger.only_exported(theirs.ledger)
        how_to_read = {name: theirs.options.get(name, "") for name in ABOUT_THE_FILE}
        mine = replace(
            mine,
            ledger=ledger.following_export(mine.ledger, export, clashes, keeps_added=True),
            options=combined(mine.options, how_to_read),
        )
    theirs = theirs.following(
        mine.ledger, matched(theirs.ledger, theirs.titles, mine.ledger), clashes
    )
    mine, theirs = _settle_what_was_taken_back(mine, theirs, clashes)
    reviews = mine.ledger
    if theirs.ledger.added:
        reviews = ledger.with_added(reviews, ledger.only_added(theirs.ledger), clashes)
    conflicts = [*reviews.how_read.listed_conflicts, *theirs.ledger.how_read.listed_conflicts]
    reviews = ledger.with_conflicts(reviews, list(dict.fromkeys(conflicts)))
    taken = {} if is_anonymous else _their_options(mine.options, theirs.options, clashes)
    return replace(
        mine,
        ledger=ledger.with_corrections_of(reviews, theirs.ledger, clashes),
        entries=_merged_entries(mine.entries, theirs.entries, clashes),
        options=combined(mine.options, taken),
        typed_options=mine.typed_options | taken,
        history=joined_histories(mine.history, theirs.history),
    )


def _their_export_counts(mine: WorkingCopy, theirs: WorkingCopy, clashes: Clashes) -> bool:
    """Choose the later export, or ask. One is known to be later if its copy had the other first."""

    def has_seen(copy: WorkingCopy, other: WorkingCopy) -> bool:
        return {s.sha256 for s in other.ledger.how_read.sources} <= checksums_seen(copy.history)

    def files(copy: WorkingCopy) -> str:
        return listed([source.name for source in copy.ledger.how_read.sources], 3)

    if has_seen(mine, theirs) != has_seen(theirs, mine):
        return has_seen(theirs, mine)
    if ledger.is_same_export(mine.ledger, theirs.ledger):
        return False
    text = f"Their reviews differ: yours are from {files(mine)}, and theirs from {files(theirs)}."
    return clashes.gives_way(text, _ABOUT_REVIEWS)


def choices(
    options: Mapping[str, Any], entries: Entries, reviews: Ledger
) -> dict[str, Callable[[WorkingCopy], WorkingCopy]]:
    """Name each thing that a chair has set, with the way to take it out of a copy."""
    found: dict[str, Callable[[WorkingCopy], WorkingCopy]] = {}
    for name in entries.words():
        found[f"The decision on {name}"] = partial(_without_decision, name)
    for word in entries.meanings:
        found[f"The meaning of {word!r}"] = partial(_without_meaning, word)
    for (who, what), _ in reviews.corrections:
        found[f"The correction of {who}'s score of {what}"] = partial(
            _without_correction, (who, what)
        )
    for (who, _), what in reviews.how_read.listed_conflicts:
        found[f"{who}'s conflict with {what}"] = partial(_without_conflict, (who, what))
    for option in options.keys() & DROPS:
        for name in options[option]:
            found[f"Leaving out {name}"] = partial(_without_drop, option, name)
    for label, group in _SETTINGS.items():
        if options.keys() & group:
            found[label[0].upper() + label[1:]] = partial(_without_options, group)
    return found


def taken_back(copy: WorkingCopy, now: Collection[str]) -> list[str]:
    """List the choices that the chair has made at some time, and that are not among these."""
    last = copy.last_run
    typed = {name: FinalDecision(word) for name, word in last.typed_words.items()}
    before = choices(last.options or {}, Entries(typed, meanings=last.meanings), last.ledger)
    return [each for each in dict.fromkeys([*copy.entries.taken_back, *before]) if each not in now]


def _settle_what_was_taken_back(
    mine: WorkingCopy, theirs: WorkingCopy, clashes: Clashes
) -> tuple[WorkingCopy, WorkingCopy]:
    """Ask about each choice that one chair has taken back, and the other's copy still holds."""
    own, other = (choices(each.options, each.entries, each.ledger) for each in (mine, theirs))
    cleared_here, cleared_there = taken_back(mine, own), taken_back(theirs, other)
    for name in (name for name in cleared_here if name in other):
        if not clashes.takes_theirs(name, "taken back", "still there"):
            theirs = other[name](theirs)
    for name in (name for name in cleared_there if name in own):
        if clashes.takes_theirs(name, "still there", "taken back"):
            mine = own[name](mine)
    return mine, theirs


def _without_decision(name: str, copy: WorkingCopy) -> WorkingCopy:
    return replace(copy, entries=copy.entries.without_word(name))


def _without_meaning(word: str, copy: WorkingCopy) -> WorkingCopy:
    meanings = {own: meant for own, meant in copy.entries.meanings.items() if own != word}
    return replace(copy, entries=replace(copy.entries, meanings=meanings))


def _without_correction(pair: Pair, copy: WorkingCopy) -> WorkingCopy:
    reviews, originals = copy.ledger.by_pair(), dict(copy.ledger.corrections)
    ledger.put(reviews, pair, originals.pop(pair))
    return replace(copy, ledger=ledger.amended(copy.ledger, reviews, originals, copy.ledger.added))


def _without_conflict(pair: Pair, copy: WorkingCopy) -> WorkingCopy:
    old = copy.ledger
    kept = [(who, what) for who, what in old.how_read.listed_conflicts if (who[0], what) != pair]
    facts = replace(old.facts, conflicts=[each for each in old.facts.conflicts if each != pair])
    return replace(copy, ledger=replace(ledger.with_conflicts(old, kept), facts=facts))


def _without_drop(option: str, name: str, copy: WorkingCopy) -> WorkingCopy:
    kept = [each for each in copy.options[option] if each != name]
    return replace(copy, options=combined(copy.options | {option: kept}, {}))


def _without_options(group: Collection[str], copy: WorkingCopy) -> WorkingCopy:
    cleared = dict.fromkeys(group, "")
    return replace(
        copy, options=combined(copy.options, cleared), typed_options=copy.typed_options | cleared
    )


def _their_options(
    mine: dict[str, Any], theirs: dict[str, Any], clashes: Clashes
) -> dict[str, Any]:
    """Take what only they have set."""
    taken = {name: theirs[name] for name in DROPS if name in theirs}
    taken["keep"] = list(dict.fromkeys([*mine.get("keep", ()), *theirs.get("keep", ())]))
    shown = [
        setting_cells(settings_from(cast(Options, each))) | {"criteria": each.get("criteria")}
        for each in (mine, theirs)
    ]
    for group in _SETTINGS.values():
        own, other = (
            "; ".join(f"{_label(name)} {cells[name]}" for name in group if name in options)
            for options, cells in zip((mine, theirs), shown, strict=True)
        )
        if other and other != own and (not own or clashes.takes_theirs("Settings", own, other)):
            taken |= {name: theirs[name] for name in group if name in theirs}
    if "prizes" in combined(mine, taken):
        taken.pop("discuss", None)
    return taken


def _label(option: str) -> str:
    return ROWS[option].label if option in ROWS else option.title()


def _merged_entries(mine: Entries, theirs: Entries, clashes: Clashes) -> Entries:
    """Keep both chairs' notes and added cells, and ask where their decisions differ."""
    answer = {meant: text for text, meant in ANSWERS.items()}
    meanings = {**theirs.meanings, **mine.meanings}
    for word, meant in theirs.meanings.items():
        what, own = f"Whether {word!r} takes a slot", meanings[word]
        if meant != own and clashes.takes_theirs(what, answer[own], answer[meant]):
            meanings[word] = meant
    finals = {}
    for name in {**mine.finals, **theirs.finals}:
        word, other = ((each.of(name).word or "").strip() for each in (mine, theirs))
        if not word or says_no_more(word, other, meanings) and folded(word) != folded(other):
            word = other
        elif other and not says_no_more(other, word, meanings):
            is_theirs = clashes.takes_theirs(
                f"The decision on {name}", repr(word), repr(other), name
            )
            word = other if is_theirs else word
        finals[name] = FinalDecision(word or None, _both(mine.of(name).note, theirs.of(name).note))
    return Entries(
        finals,
        _merged_columns(mine, theirs, clashes),
        {**theirs.titles, **mine.titles},
        meanings,
        [*mine.taken_back, *theirs.taken_back],
        {**theirs.overruled, **mine.overruled},
        _merged_comments(mine, theirs, clashes),
    )


def _merged_comments(mine: Entries, theirs: Entries, clashes: Clashes) -> list[EditedComment]:
    edits = {each.pair: each for each in mine.comments}
    for other in theirs.comments:
        (who, name), own = other.pair, edits.setdefault(other.pair, other)
        what = f"{who}'s comment on {name}"
        if own.typed != other.typed and clashes.takes_theirs(what, "your wording", "theirs", name):
            edits[other.pair] = other
    return list(edits.values())


def _merged_columns(
    mine: Entries, theirs: Entries, clashes: Clashes
) -> dict[str, dict[str, AddedCell]]:
    added = {heading: dict(own) for heading, own in mine.added.items()}
    spelling = {folded(heading): heading for heading in added}
    for heading, cells in theirs.added.items():
        own = added.setdefault(spelling.get(folded(heading), heading), {})
        for name, cell in cells.items():
            if own.setdefault(name, cell).value == cell.value:
                continue
            if heading != AWARDED:
                own[name] = AddedCell(_both(own[name].text, cell.text))
            elif clashes.takes_theirs(f"The award to {name}", own[name].text, cell.text, name):
                own[name] = cell
    return added


def _both(first: str | None, second: str | None) -> str | None:
    """Join two texts with each line once, so that merging again adds nothing."""
    lines = first.split("\n") if first else []
    lines += [line for line in (second or "").split("\n") if line and line not in lines]
    return "\n".join(lines) or None
