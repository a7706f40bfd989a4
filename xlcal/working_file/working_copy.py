"""A stored result with all that its chair has typed into it, and the merge of two such copies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from xlcal.decisions.finals import FinalDecision, says_no_more
from xlcal.notices import InputError
from xlcal.report.history import Run, checksums_seen, joined_histories
from xlcal.report.ledger import Ledger
from xlcal.report.workbook.entries import AddedCell, Entries
from xlcal.report.workbook.record import Record
from xlcal.report.workbook.settings_sheet import ANSWERS, ROWS, setting_cells
from xlcal.scale import folded
from xlcal.settings import KINDS_OF_CUT, Options, settings_from
from xlcal.working_file import ledger
from xlcal.working_file.clashes import Clashes, Outcomes
from xlcal.working_file.same_panel import Likeness, Match, likeness, matched
from xlcal.working_file.stored_result import StoredResult
from xlcal.working_file.typed.entries import read_entries
from xlcal.working_file.typed.reviews import with_typed_reviews
from xlcal.working_file.typed.settings import typed_meanings, typed_options

T = TypeVar("T")

# A later withdrawal must not bring an earlier one back, so these add to what is stored.
DROPS = ("drop_reviewers", "drop_submissions")
_IF_ANOTHER = Outcomes(
    "It is the same submission, and keeps what you typed.",
    "It is another, and what you typed is set aside.",
)


@dataclass(frozen=True)
class WorkingCopy:
    stored: StoredResult
    last_run: Record  # with the ids and names of the other fields
    ledger: Ledger
    entries: Entries
    options: dict[str, Any]
    typed_options: dict[str, Any]  # those of them that are new since the last run; "" if cleared
    history: list[Run]

    @property
    def is_worked_in(self) -> bool:
        """Whether it is more than what its input would give again."""
        has_entries = self.entries.finals or self.entries.added or self.entries.meanings
        return bool(
            has_entries or self.typed_options or self.ledger.corrections or self.ledger.added
        )

    @property
    def titles(self) -> dict[str, str]:
        """Of those that are set aside too."""
        return {**self.entries.titles, **self.ledger.facts.titles}

    def renamed(self, match: Match) -> "WorkingCopy":
        ids, people = match.ids, match.people
        if not (ids or people):
            return self

        def rekeyed(values: Mapping[str, T]) -> dict[str, T]:
            return {ids.get(name, name): value for name, value in values.items()}

        entries, last_run, options = self.entries, self.last_run, dict(self.options)
        by_key = {folded(name): name for name in ids}
        if dropped := options.get("drop_submissions"):  # a title serves there as well as an id
            meant = (by_key.get(folded(name), name) for name in dropped)
            options["drop_submissions"] = [
                self.titles.get(n, ids[n]) if n in match.displaced else ids.get(n, n) for n in meant
            ]
        return replace(
            self,
            last_run=replace(
                last_run,
                standings=rekeyed(last_run.standings),
                ledger=ledger.renamed(last_run.ledger, ids, people),
            ),
            ledger=ledger.renamed(self.ledger, ids, people),
            entries=replace(
                entries,
                finals=rekeyed(entries.finals),
                added={heading: rekeyed(own) for heading, own in entries.added.items()},
                titles=rekeyed(entries.titles),
                cleared=rekeyed(entries.cleared),
                overruled=rekeyed(entries.overruled),
            ),
            options=options,
        )

    def following(self, new: Ledger, match: Match, clashes: Clashes) -> "WorkingCopy":
        """Give it the ids of a new export. Ask about an entry whose submission may have changed."""
        at_stake = {name for name, _ in self.entries.cells()}
        at_stake |= {pair[1] for pair, _ in self.ledger.corrections}
        at_stake |= set(self.options.get("drop_submissions", ()))
        others = []
        for name in (name for name in match.doubtful if name in at_stake):
            before, now = self.titles.get(name), new.facts.titles.get(match.doubtful[name])
            sign = (
                f"has the title {now!r}, not {before!r}" if before and now else "has other reviews"
            )
            if clashes.gives_way(
                f"{name} now {sign}, so it may be another submission.", _IF_ANOTHER, name
            ):
                others.append(name)
        return self.renamed(match.displacing(others, self.titles))


def opened(stored: StoredResult, given: Mapping[str, Any], has_files: bool = False) -> WorkingCopy:
    """`given` has the options of this run, whose scale decides which scores may be typed."""
    record, typed = stored.record, typed_options(stored)
    options = combined((record.options or {}) | {"conflicts": None}, typed)  # never open a path
    scale = settings_from(cast(Options, {"scale": combined(options, given).get("scale")})).scale
    try:
        reviews = record.ledger if record.is_anonymous else with_typed_reviews(stored, scale)
    except InputError as refusal:
        if refusal.code != "no_stored_reviews" or stored.is_current or not has_files:
            raise
        reviews = record.ledger
    # What only an option withdraws may be taken back, so it must not stay among the facts.
    by_option = set(map(folded, (record.options or {}).get("drop_submissions", ())))
    titles, withdrawn = reviews.facts.titles, reviews.facts.withdrawn
    withdrawn = {
        name: why
        for name, why in withdrawn.items()
        if by_option.isdisjoint((folded(name), folded(titles.get(name, name))))
    }
    reviews = replace(reviews, facts=replace(reviews.facts, withdrawn=withdrawn))
    entries = replace(read_entries(stored), meanings=typed_meanings(stored))
    return WorkingCopy(stored, record, reviews, entries, options, typed, record.history)


def combined(earlier: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """New options win, and an empty one forgets what is stored."""
    cuts = {name for name in KINDS_OF_CUT if name in given}
    replaced = set(KINDS_OF_CUT) if cuts else set()
    if cuts and all(given[name] == "" or name == "prizes" for name in cuts):
        replaced.add("discuss")  # only slots and a budget have an agenda
    options = {name: value for name, value in earlier.items() if name not in replaced} | dict(given)
    for name in given.keys() & DROPS:
        new = [given[name]] if isinstance(given[name], str) else given[name]
        kept = () if "" in new else earlier.get(name, ())
        options[name] = list(dict.fromkeys(filter(None, (*kept, *new))))
    return {name: value for name, value in options.items() if value not in (None, "", ("",), [])}


def merged(mine: WorkingCopy, theirs: WorkingCopy, clashes: Clashes) -> WorkingCopy:
    match = matched(mine.ledger, mine.titles, theirs.ledger)
    is_anonymous = theirs.last_run.is_anonymous
    if likeness(mine.ledger, theirs.ledger, match, is_anonymous) is Likeness.OTHER:
        raise other_panel(theirs.stored.path.name, mine)
    has_news = not (is_anonymous or _has_seen(mine, theirs.ledger))
    is_later = has_news and _has_seen(theirs, mine.ledger)
    if is_later:  # so their reviews count as a new export would
        mine = mine.following(theirs.ledger, match, clashes)
        export = ledger.without_corrections(theirs.ledger)
        mine = replace(mine, ledger=ledger.following_export(mine.ledger, export, clashes, True))
    back = matched(theirs.ledger, theirs.titles, mine.ledger)
    theirs = theirs.following(mine.ledger, back, clashes)
    reviews = mine.ledger
    if has_news and not is_later:
        reviews = ledger.with_added(reviews, theirs.ledger, clashes)
    elif theirs.ledger.added:
        reviews = ledger.with_added(reviews, ledger.only_added(theirs.ledger), clashes)
    listed = [*reviews.how_read.listed_conflicts, *theirs.ledger.how_read.listed_conflicts]
    how_read = replace(reviews.how_read, listed_conflicts=list(dict.fromkeys(listed)))
    taken = {} if is_anonymous else _their_options(mine.options, theirs.options, clashes)
    return replace(
        mine,
        ledger=ledger.with_corrections_of(
            replace(reviews, how_read=how_read), theirs.ledger, clashes
        ),
        entries=_merged_entries(mine.entries, theirs.entries, clashes),
        options=combined(mine.options, taken),
        typed_options=mine.typed_options | taken,
        history=joined_histories(mine.history, theirs.history),
    )


def other_panel(name: str, copy: WorkingCopy) -> InputError:
    return InputError(
        "{name} is not of the panel in {result}: they share neither its titles nor who reviewed "
        "what. Check the file's name, or rank it as a new result.",
        code="other_panel",
        name=name,
        result=copy.stored.path.name,
    )


def _has_seen(copy: WorkingCopy, other: Ledger) -> bool:
    seen = checksums_seen(copy.history)
    return all(source.sha256 in seen for source in other.how_read.sources)


def _their_options(
    mine: dict[str, Any], theirs: dict[str, Any], clashes: Clashes
) -> dict[str, Any]:
    """Take what only they have set. The three kinds of cut are one setting."""
    taken = {name: theirs[name] for name in DROPS if name in theirs}
    shown = [
        setting_cells(settings_from(cast(Options, each))) | {"criteria": each.get("criteria")}
        for each in (mine, theirs)
    ]
    for group in (KINDS_OF_CUT, ("scale",), ("discuss",), ("method",), ("criteria",)):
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
    """Two notes, or two cells of an added column, are both kept. Two decisions cannot be."""
    answer = {meant: text for text, meant in ANSWERS.items()}
    meanings = {**theirs.meanings, **mine.meanings}
    for word, meant in theirs.meanings.items():
        what = f"Whether {word!r} takes a slot"
        if meant != meanings[word] and clashes.takes_theirs(
            what, answer[meanings[word]], answer[meant]
        ):
            meanings[word] = meant
    finals = {}
    for name in {**mine.finals, **theirs.finals}:
        word, other = mine.of(name).word or "", theirs.of(name).word or ""
        if word and other:
            agree = says_no_more(word, other, meanings) or says_no_more(other, word, meanings)
        else:  # unless one of them has cleared what the other still has
            agree = folded(word or other) != folded(
                (theirs if word else mine).cleared.get(name, "?")
            )
        if agree:
            word = other if len(other.strip()) > len(word.strip()) else word
        elif clashes.takes_theirs(f"The decision on {name}", _quoted(word), _quoted(other), name):
            word = other
        final = FinalDecision(word or None, _both([mine.of(name).note, theirs.of(name).note]))
        if final != FinalDecision():
            finals[name] = final
    added = {heading: dict(own) for heading, own in mine.added.items()}
    spelling = {folded(heading): heading for heading in added}
    for heading, cells in theirs.added.items():
        own = added.setdefault(spelling.get(folded(heading), heading), {})
        for name, cell in cells.items():
            if own.setdefault(name, cell).value != cell.value:
                own[name] = AddedCell(_both(each.text for each in (own[name], cell)))
    return Entries(
        finals,
        added,
        {**theirs.titles, **mine.titles},
        meanings,
        {**theirs.cleared, **mine.cleared},
        {**theirs.overruled, **mine.overruled},
    )


def _quoted(word: str) -> str:
    return repr(word.strip()) if word else "cleared"


def _both(texts: Iterable[str | None]) -> str | None:
    """Each line once, so that merging again adds nothing."""
    first, second = (text or "" for text in texts)
    if first in second or second in first:
        return max(first, second, key=len) or None
    return "\n".join(
        [first, *(line for line in second.split("\n") if line not in first.split("\n"))]
    )
