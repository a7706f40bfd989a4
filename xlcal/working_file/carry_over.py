"""A new result that takes over from a stored one: the chair's entries, and what changed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from xlcal.decisions.finals import meaning, says_no_more, with_system_words
from xlcal.messages import counted
from xlcal.notices import InputError, Notice, note, warning
from xlcal.panel import Panel
from xlcal.pipeline import analyse
from xlcal.reading.receipt import Reading
from xlcal.reading.vocabulary.headings import CONFLICTS, matches
from xlcal.report.history import Event, run_of
from xlcal.report.ledger import ledger_of
from xlcal.report.workbook.entries import AWARDED, DECISIONS, FINAL, SET_ASIDE, AddedCell, Entries
from xlcal.report.workbook.record import stored_options
from xlcal.report.workbook.settings_sheet import ANSWERS
from xlcal.results import Result
from xlcal.scale import folded
from xlcal.sheets.amounts import amounts
from xlcal.sheets.cells import Source
from xlcal.working_file.changes import changes_since
from xlcal.working_file.clashes import Clashes
from xlcal.working_file.merging import choices, taken_back
from xlcal.working_file.reopen import Reopened, is_reversed
from xlcal.working_file.saving import Output
from xlcal.working_file.working_copy import WorkingCopy


def against_export(entries: Entries, panel: Panel, clashes: Clashes) -> Entries:
    """Settle each typed decision that differs from one made in the conference system."""
    meanings = with_system_words(panel, entries.meanings)
    overruled = {}
    for name, word in entries.words().items():
        exported = panel.decisions.get(name)
        if not exported or name in panel.withdrawn:
            continue
        meant = meaning(word, meanings)
        is_site_word = folded(word) in map(folded, panel.decisions.values())
        agrees = meant and meant == meaning(exported, meanings) and not is_site_word
        if agrees or meant == "withdrawn" or says_no_more(word, exported, meanings):
            continue
        is_settled = entries.overruled.get(name) == exported
        what, theirs = f"The decision on {name}", f"{exported!r} in the export"
        if is_settled or not clashes.takes_theirs(what, repr(word.strip()), theirs, name):
            overruled[name] = exported
        else:
            entries = entries.without_word(name)
    return replace(entries, overruled=overruled)


def with_edited_comments(run: Reopened, clashes: Clashes) -> Reopened:
    """Apply the chair's wording of comments, and ask where a reviewer has since changed theirs."""
    panel, edits = run.reading.panel, []
    comments = dict(panel.comments)
    for edit in run.copy.entries.comments:
        (who, name), now = edit.pair, comments.get(edit.pair)
        if now not in (None, edit.typed, edit.original):
            if clashes.takes_theirs(
                f"{who}'s comment on {name}", "your wording", "a new one", name
            ):
                continue
            edit = edit._replace(original=now)
        comments[edit.pair] = edit.typed
        edits.append(edit)
    return run._replace(
        copy=replace(run.copy, entries=replace(run.copy.entries, comments=edits)),
        reading=replace(run.reading, panel=replace(panel, comments=comments)),
    )


def _with_awards(entries: Entries, run: Reopened) -> Entries:
    """Read the column Awarded. With no budget it is merely carried over."""
    cells, costs = entries.added.get(AWARDED, {}), run.reading.panel.costs
    if run.settings.budget is None:
        return entries
    finals, awards = dict(entries.finals), {}
    for name, amount in zip(cells, amounts([cell.value for cell in cells.values()]), strict=True):
        # A cell that shows 50% holds 0.5.
        if amount is None or amount.value < 0 or 0 < amount.value <= 1 < costs.get(name, 0) / 100:
            raise InputError(
                "Under {heading}, {name} has {cell!r}. Type the amount, such as 12000, or clear "
                "the cell to award all that it asks for.",
                code="bad_award",
                heading=AWARDED,
                name=name,
                cell=cells[name].text,
            )
        finals[name] = replace(entries.of(name), awarded=amount.value)
        awards[name] = AddedCell(amount.value)
    return replace(entries, finals=finals, added={**entries.added, AWARDED: awards})


def carried_over(
    run: Reopened, inputs: Sequence[Source], clashes: Clashes, kept_as: Path
) -> Output:
    """Rank with the chair's entries. `kept_as` is where the earlier result will be found."""
    copy, entries = run.copy, _with_awards(run.copy.entries, run)
    if run.settings.copy_for:
        return _for_one_member(run, entries)
    result = analyse(run.reading, run.settings, finals=entries.finals, meanings=entries.meanings)
    ledger = ledger_of(result.reading)
    now = choices(stored_options(run.settings), entries, ledger)
    entries = replace(entries, taken_back=taken_back(copy, now))
    changes, notices, events = changes_since(copy.last_run, result, ledger, run.settings)
    events = [*_new_meanings(copy), *clashes.events(), *events]
    remarks = [*_about_entries(entries, result), *_about_deleted_cells(copy, result, kept_as)]
    remarks += _about_the_rest(copy, run, kept_as)
    result = _with_notices(replace(result, changes=changes), notices)
    output = with_remarks(Output(result, entries, replaces=copy), remarks)
    this_run = run_of(output.result, [*inputs, *run.inputs], events)
    return replace(output, history=[*copy.history, this_run])


def _for_one_member(run: Reopened, entries: Entries) -> Output:
    """Give no changes, which would tell of those that are left out."""
    panel = run.reading.panel
    # The chair may have noted a conflict in a column of their own.
    added = {
        heading: {n: x.text for n, x in own.items()}
        for heading, own in entries.added.items()
        if matches(CONFLICTS, heading)
    }
    reading = replace(run.reading, panel=replace(panel, details={**panel.details, **added}))
    return with_left_out(
        Output(analyse(reading, run.settings, None, entries.finals, entries.meanings)), reading
    )


def with_left_out(output: Output, reading: Reading) -> Output:
    """Tell the chair what a member's copy lacks, so that they can see if it should lack more."""
    if not output.result.is_members_copy:
        return output
    shown = {submission.id for submission in output.result.submissions}
    ids = [name for name in reading.reviews.submissions if name not in shown]
    said = (note if ids else warning)(
        "Left out of this copy: {ids:30}."
        if ids
        else "This member has no known conflict, so nothing is left out.",
        code="left_out_for_member",
        ids=ids,
    )
    return with_remarks(output, [said])


def with_remarks(output: Output, remarks: Iterable[Notice]) -> Output:
    """Add notices that may quote a file or the chair, and so stay out of an anonymous copy."""
    if output.result.settings.anonymous:
        return replace(output, remarks=[*output.remarks, *remarks])
    return replace(output, result=_with_notices(output.result, remarks))


def _with_notices(result: Result, notices: Iterable[Notice]) -> Result:
    """Add notices, keeping warnings first."""
    ordered = sorted((*notices, *result.notices), key=lambda notice: notice.level != "warning")
    return replace(result, notices=tuple(ordered))


def _new_meanings(copy: WorkingCopy) -> Iterator[Event]:
    before, now = copy.last_run.meanings, copy.entries.meanings
    answers = {meant: answer for answer, meant in ANSWERS.items()}
    for word in {**before, **now}:
        if before.get(word) != now.get(word):
            answer = answers[now[word]] if word in now else "no longer said"
            yield Event("Word", f"Whether {word!r} takes a slot: {answer}.")


def _about_entries(entries: Entries, result: Result) -> Iterator[Notice]:
    notes = sum(bool(final.note) for final in entries.finals.values())
    counts = {
        "final decision": len(entries.words()),
        "note": notes,
        "added column": len(entries.added.keys() - {AWARDED}),
    }
    if result.settings.anonymous:
        if notes or counts["added column"]:
            yield note(
                "An anonymous copy holds what each decision means, but no notes and no added "
                "columns. They stay in the result that it was made from, or in the backup of that.",
                code="notes_left_out",
            )
        return
    if parts := [counted(count, noun) for noun, count in counts.items() if count]:
        yield note("Carried over: {parts}.", code="carried_over", parts=parts)
    if vanished := entries.vanished(result.reading.reviews.submissions):
        yield warning(
            "No longer in the input: {names}. Their decisions and notes are kept on the sheet "
            "{sheet!r}, take no slot, and return if the submissions do.",
            code="set_aside",
            names=vanished,
            sheet=SET_ASIDE,
        )


def _about_deleted_cells(copy: WorkingCopy, result: Result, kept_as: Path) -> Iterator[Notice]:
    deleted = set(copy.without_final_cell)
    if deleted == copy.stored.record.standings.keys():
        yield warning(
            "The earlier result had no column {heading!r} on a sheet {sheet}, so the final "
            "decisions are those of the last run. If you renamed that column, copy its cells "
            "back under that heading. All that you typed is in {kept}.",
            code="no_finals_column",
            heading=FINAL,
            sheet=DECISIONS,
            kept=kept_as.name,
        )
    elif back := [name for name in result.reading.reviews.submissions if name in deleted]:
        yield warning(
            "The sheet {sheet} had no row for {names}. Each is back, with any final decision "
            "that it had at the last run. To take one out, type withdrawn.",
            code="deleted_rows",
            sheet=DECISIONS,
            names=back,
        )


def _about_the_rest(copy: WorkingCopy, run: Reopened, kept_as: Path) -> Iterator[Notice]:
    old_scale, scale = copy.last_run.ledger.scale, run.reading.reviews.scale
    if old_scale and is_reversed(old_scale, scale):
        yield warning(
            "The scale was {old} and is now {new}, which turns the ranking upside down.",
            code="scale_reversed",
            old=str(old_scale),
            new=str(scale),
        )
    ids = zip(copy.stored.record.standings, copy.last_run.standings, strict=False)
    present = set(run.reading.reviews.submissions)
    if moved := [f"{a} is now {b}" for a, b in ids if folded(a) != folded(b) and b in present]:
        yield note(
            "Ids have changed, and what you typed has followed the titles: {moved:10}.",
            code="renumbered",
            moved=moved,
        )
    costs = run.reading.panel.costs
    if over := [
        n
        for n, x in _with_awards(copy.entries, run).finals.items()
        if (x.awarded or 0) > costs.get(n, math.inf)
    ]:
        yield warning(
            "More is awarded than was asked for: {ids}.", code="award_above_request", ids=over
        )
    if not run.settings.anonymous and copy.leftovers:
        yield warning(
            "Not carried over: {left:30}. {kept} still has all of it.",
            code="not_carried_over",
            left=copy.leftovers,
            kept=kept_as.name,
        )
