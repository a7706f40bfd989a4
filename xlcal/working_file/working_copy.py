"""A stored result with all that its chair has typed into it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from xlcal.notices import InputError
from xlcal.reading.layout import POINTING_OPTIONS
from xlcal.report.history import Run
from xlcal.report.ledger import Ledger
from xlcal.report.workbook.entries import Entries
from xlcal.report.workbook.record import Record
from xlcal.scale import folded
from xlcal.settings import KINDS_OF_CUT, Options, settings_from
from xlcal.working_file import ledger
from xlcal.working_file.clashes import Clashes, Outcomes
from xlcal.working_file.same_panel import Match
from xlcal.working_file.stored_result import StoredResult
from xlcal.working_file.typed.comments import edited_comments
from xlcal.working_file.typed.entries import read_entries
from xlcal.working_file.typed.reviews import with_typed_reviews
from xlcal.working_file.typed.settings import typed_meanings, typed_options

T = TypeVar("T")

# A later withdrawal must not bring an earlier one back, so these add to what is stored.
DROPS = ("drop_reviewers", "drop_submissions")
ABOUT_THE_FILE = (
    *("sheet", "range", "each_sheet", "reviewers_in", "ignore", "reviewer_column"),
    *("submission_column", "score_column", "criterion_column", "confidence_column"),
    *("title_column", "track_column", "cost_column", "comments_column"),
    *("repeats", "encoding", "where"),
    *POINTING_OPTIONS,
)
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
        has_entries = (
            self.entries.finals
            or self.entries.added
            or self.entries.meanings
            or self.entries.comments
        )
        return bool(
            has_entries or self.typed_options or self.ledger.corrections or self.ledger.added
        )

    @property
    def titles(self) -> dict[str, str]:
        """Give every known title, also of submissions that are set aside."""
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
        if dropped := options.get("drop_reviewers"):
            now = {folded(old): new for old, new in people.items()}
            options["drop_reviewers"] = [now.get(folded(name), name) for name in dropped]
        return replace(
            self,
            last_run=replace(
                last_run,
                typed_words=rekeyed(last_run.typed_words),
                standings=rekeyed(last_run.standings),
                ledger=ledger.renamed(last_run.ledger, ids, people),
            ),
            ledger=ledger.renamed(self.ledger, ids, people),
            entries=replace(
                entries,
                finals=rekeyed(entries.finals),
                added={heading: rekeyed(own) for heading, own in entries.added.items()},
                titles=rekeyed(entries.titles),
                overruled=rekeyed(entries.overruled),
                comments=[
                    each._replace(pair=match.new_pair(each.pair)) for each in entries.comments
                ],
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
    """Gather all that was typed. `given` has this run's options, whose scale bounds the scores."""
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
    entries = replace(
        read_entries(stored), meanings=typed_meanings(stored), comments=edited_comments(stored)
    )
    return WorkingCopy(stored, record, reviews, entries, options, typed, record.history)


def combined(earlier: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Lay new options over stored ones. An empty one forgets what is stored."""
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


def other_panel(name: str, copy: WorkingCopy) -> InputError:
    return InputError(
        "{name} is not of the panel in {result}: they share neither its titles nor who reviewed "
        "what. Check the file's name, or rank it as a new result.",
        code="other_panel",
        name=name,
        result=copy.stored.path.name,
    )
