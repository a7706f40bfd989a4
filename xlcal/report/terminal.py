"""What `xlcal process` prints."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Callable

import click

from xlcal.decisions.reasons import amount, decimals, percent
from xlcal.notices import Notice
from xlcal.report import summary
from xlcal.report.receipt import receipt_lines
from xlcal.results import Result, Submission

_TOP = 10
_MOST_CHANGES = 5
_LABEL_WIDTH = 13
_NAME_WIDTH = 34


def report(result: Result) -> str:
    outcome = summary.decision_lines(result)
    blocks = [
        [labelled(line.label, str(line.text), line.is_guess) for line in receipt_lines(result)],
        _top_of_ranking(result),
        [
            labelled("Verdict", result.verdict.text),
            *(labelled(line.label, line.text) for line in outcome),
            *_changes(result),
            *map(notice_line, result.notices),
        ],
    ]
    return "\n\n".join("\n".join(block) for block in blocks)


def notice_line(notice: Notice) -> str:
    is_warning = notice.level == "warning"
    return labelled("WARNING" if is_warning else "Note", notice.message, loud=is_warning)


def labelled(label: str, text: str, loud: bool = False) -> str:
    wrapped = textwrap.fill(
        text,
        min(shutil.get_terminal_size().columns, 110) if sys.stdout.isatty() else 10_000,
        initial_indent=f"{label} ".ljust(_LABEL_WIDTH),
        subsequent_indent=" " * _LABEL_WIDTH,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return click.style(wrapped, fg="yellow", bold=True) if loud else wrapped


def _changes(result: Result) -> list[str]:
    changes = summary.change_lines(result.changes)
    shown = [labelled(line.label, line.text) for line in changes[:_MOST_CHANGES]]
    if len(changes) > _MOST_CHANGES:
        shown.append(
            labelled(
                "", f"and {len(changes) - _MOST_CHANGES:,} more, which the sheet History lists"
            )
        )
    return shown


def _top_of_ranking(result: Result) -> list[str]:
    ranked = [submission for submission in result.submissions if submission.rank]
    columns = [
        [heading, *texts]
        for heading, text_of in _columns(result).items()
        if any(texts := [text_of(submission) for submission in ranked[:_TOP]])
    ]
    widths = [max(map(len, column)) for column in columns]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True)]
    part = f"Top {_TOP} of {len(ranked):,}" if len(ranked) > _TOP else "Ranking"
    direction = " (lower is better)" if result.reading.reviews.scale.span < 0 else ""
    return [click.style(f"{part}, by {summary.ranked_by(result)}{direction}", bold=True), *lines]


def _columns(result: Result) -> dict[str, Callable[[Submission], str]]:
    """By heading. A column with no text is not shown."""
    method, places = result.ranked_by, decimals(result.reading.reviews.scale)
    sharing = Counter(submission.rank for submission in result.submissions)
    has_budget, by_track = result.settings.budget is not None, any(c.track for c in result.cuts)
    return {
        "Rank": lambda s: f"{s.rank}{'=' if sharing[s.rank] > 1 else ''}",
        "Submission": _name,
        "Score": lambda s: "" if method == "mean" else f"{getattr(s, method):.{places}f}",
        "Mean": lambda s: f"{s.mean:.{places}f}",
        "Likely rank": _likely_rank,
        "Amount": lambda s: amount(s.cost or 0) if has_budget else "",
        "Chance": lambda s: "" if s.p_accept is None else percent(s.p_accept),
        "Proposed": lambda s: s.proposal or "",
        "Final": lambda s: s.final or "",
        "Track": lambda s: s.track or "" if by_track else "",
    }


def _likely_rank(submission: Submission) -> str:
    best, worst = submission.rank_best, submission.rank_worst
    return str(best or "") if best == worst else f"{best} to {worst}"


def _name(submission: Submission) -> str:
    name = f"{submission.id}  {submission.title or ''}".strip()
    return name if len(name) <= _NAME_WIDTH else name[: _NAME_WIDTH - 3] + "..."
