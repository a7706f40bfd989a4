"""What the command says once a round is dealt."""

from collections import Counter
from pathlib import Path

from xlcal.assignment.event import Round
from xlcal.assignment.folder import chairs_lists
from xlcal.assignment.sheet import rubric_in_words, scale_in_words
from xlcal.messages import as_typed, counted, listed, shell_word
from xlcal.reading.stored.score_sheets.chairs_files import ASSIGNMENTS
from xlcal.report.terminal import labelled

_MOST_SHOWN = 15  # reviewers, each with their further reviews


def report(dealt: Round, folder: Path, result: Path | None, hotcrp: Path | None) -> str:
    event = dealt.event
    lines = [labelled("Dealt", _what_was_dealt(dealt))]
    if event.late:
        lines.append(labelled("Late", listed(event.late)))
    if event.dropouts:
        lines.append(
            labelled("Dropouts", f"{listed(event.dropouts)}: any scores given still count")
        )
    if dealt.earlier:
        lines += _who_does_what(dealt)
    lines.append(labelled("Scores", scale_in_words(event.scale)))
    if event.weights:
        lines.append(labelled("Rubric", rubric_in_words(event.weights)))
    if event.conflicts:
        lines.append(labelled("Conflicts", f"{len(event.conflicts):,} known, and none dealt"))
    lines.append(labelled("Seed", f"{as_typed('seed', str(dealt.seed))} gives this deal again"))
    for notice in (*event.notices, *dealt.notices):
        is_warning = notice.level == "warning"
        lines.append(labelled("WARNING" if is_warning else "Note", notice.message, loud=is_warning))
    sheets, lists = counted(len(dealt.piles), "score sheet"), listed(list(chairs_lists(dealt)))
    written = f"{sheets} in {folder}, with {lists} for you alone"
    lines += ["", labelled("Written", written)]
    if hotcrp:
        lines.append(labelled("HotCRP", f"Upload {hotcrp} under Assignments > Bulk update"))
    return "\n".join([*lines, labelled("Next", _next_step(folder, result))])


def _what_was_dealt(dealt: Round) -> str:
    submissions = Counter(submission for _, submission in dealt.pairs)
    loads = [len(pile) for pile in dealt.piles.values()]
    return (
        f"{counted(sum(loads), 'review')}: {_range_text(list(submissions.values()))} for each of "
        f"{counted(len(submissions), dealt.event.noun)}, and {_range_text(loads)} from each of "
        f"{counted(len(loads), 'reviewer')}"
    )


def _range_text(counts: list[int]) -> str:
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))


def _who_does_what(dealt: Round) -> list[str]:
    piles = [f"{reviewer}: {listed(pile, 10)}" for reviewer, pile in dealt.piles.items()]
    if len(piles) > _MOST_SHOWN:
        piles[_MOST_SHOWN:] = [f"The rest are in {ASSIGNMENTS}."]
    return [labelled("" if n else "Ask", text) for n, text in enumerate(piles)]


def _next_step(folder: Path, result: Path | None) -> str:
    step = "Send each reviewer their sheet. Save those that come back in that folder, and run"
    if result is None:
        return f"{step}: xlcal process {shell_word(str(folder))}"
    command = f"xlcal update {shell_word(str(result))} EARLIER {shell_word(str(folder))}"
    return f"{step} this, where EARLIER is the folder or file of the reviews so far: {command}"
