"""What was read and what was assumed: in words, and for the JSON."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from xlcal.messages import Fix, Message, Option, Step, counted, flag
from xlcal.panel import Panel
from xlcal.reading.findings import Assumption
from xlcal.reading.receipt import Receipt
from xlcal.results import Result
from xlcal.scale import Scale

_MOST_LISTED = 20
_LONGEST_NAME = 30


class ReceiptLine(NamedTuple):
    key: str
    label: str
    text: Message
    is_guess: bool = False


def receipt_lines(result: Result) -> list[ReceiptLine]:
    read, panel = result.reading.receipt, result.reading.panel
    reviews = panel.reviews
    if result.is_members_copy:
        return [ReceiptLine("scale", "Scale", Message("{scale}", scale=_scale_text(reviews.scale)))]
    lines = [
        ReceiptLine("read", "Read", _amounts(result)),
        ReceiptLine("layout", "Layout", _layout(read)),
    ]
    # A total or a heading that was taken for a reviewer shows here at a glance.
    lines.append(ReceiptLine("reviewers", "Reviewers", _first_and_last(reviews.reviewers)))
    if read.is_grid:
        lines.append(
            ReceiptLine("submissions", "Submissions", _first_and_last(reviews.submissions))
        )
    if panel.criteria:
        lines.append(ReceiptLine("score", "Score", _score(panel, read)))
    lines.append(ReceiptLine("scale", "Scale", _scale(result), is_guess=read.scale_assumed))
    skipped = [f"{counted(count, read.skipped_unit)} {why}" for why, count in read.skipped.items()]
    encodings = sorted({source.encoding for source in read.sources if source.encoding})
    listings: Sequence[tuple[str, str, Sequence[Message | str]]] = (
        ("assumed", "Assumed", list(_other_guesses(read.assumed))),
        ("encoding", "Encoding", encodings),
        ("skipped", "Skipped", skipped or ["No score was skipped"]),
        ("not_read", "Not read", read.left_out),
        ("corrected", "Typed by you", correction_texts(result)),
        (
            "withdrawn",
            "Withdrawn",
            [f"{name} ({why})" for name, why in panel.withdrawn.items()],
        ),
        (
            "conflicts",
            "Conflicts",
            [counted(len(panel.conflicts), "conflict")] * bool(panel.conflicts),
        ),
    )
    return lines + [
        ReceiptLine(key, label, _joined(items), is_guess=key == "assumed")
        for key, label, items in listings
        if items
    ]


def corrections(result: Result) -> list[dict[str, Any]]:
    """List the scores that the chair typed, changed or deleted. None is no score."""
    reading = result.reading
    scores = {each.pair: each.score for each in reading.all_reviews} if reading.originals else {}
    return [
        {
            "reviewer": pair[0],
            "submission": pair[1],
            "score": scores.get(pair),
            "original": original and original.score,
        }
        for pair, original in reading.originals.items()
    ]


def correction_texts(result: Result) -> list[str]:
    def shown(score: float | None) -> str:
        return "none" if score is None else f"{score:.4g}"

    return [
        "{reviewer}'s score of {submission}: ".format(**each)
        + f"{shown(each['score'])} in place of {shown(each['original'])}"
        for each in corrections(result)
    ]


def _amounts(result: Result) -> Message:
    read = result.reading.receipt
    files = [source.name for source in read.sources]
    return Message(
        "{reviews:review} of {submissions} by {reviewers:reviewer}, from {file}{areas}",
        reviews=read.reviews_used,
        submissions=counted(sum(s.reviews > 0 for s in result.submissions), "submission"),
        reviewers=sum(r.reviews > 0 for r in result.reviewers),
        # Among several files, each area names its own.
        file=f"{files[0]}, " if len(files) == 1 else "",
        areas=read.areas,
    )


def _layout(read: Receipt) -> Message:
    columns = ", ".join(f"{role} '{heading}'" for role, heading in read.columns.items() if heading)
    return Message(
        "{system} export, {shape}{columns}" if read.system else "{shape:^}{columns}",
        system=read.system,
        shape=read.shape,
        columns=columns and f": {columns}",
    )


def _first_and_last(names: tuple[str, ...]) -> Message:
    shown = names if len(names) <= _MOST_LISTED else (*names[:5], "...", *names[-5:])
    return _joined([name[:_LONGEST_NAME] for name in shown])


def _score(panel: Panel, read: Receipt) -> Message:
    counting = [criterion for criterion in panel.criteria if criterion.weight]
    if not counting:
        heading = read.columns.get("score")
        return Message(
            "The file's own {score}, with {names:20} shown beside it. To use their mean, {fix}.",
            score=Message("{heading!r}", heading=heading) if heading else Message("score"),
            names=[criterion.name for criterion in panel.criteria],
            fix=Fix("criteria"),
        )
    if len({criterion.weight for criterion in counting}) == 1:
        names = [criterion.name for criterion in counting]
        return Message("The mean of {names:20}, with equal weights", names=names)
    shares = [f"{criterion.name} {100 * criterion.weight:.3g}%" for criterion in counting]
    return Message("The weighted mean of {shares:20}", shares=shares)


def _scale(result: Result) -> Message:
    read, scale = result.reading.receipt, result.reading.reviews.scale
    declared = result.settings.scale
    if read.scale_assumed:
        return Message(
            "ASSUMED {scale}{basis}. If not, {fix} from worst to best.",
            scale=_scale_text(scale),
            basis=Message(", as the sheet says" if read.direction_stated else ""),
            fix=Fix("scale"),
        )
    if declared is None or declared.words or declared == scale:
        return Message("{scale}", scale=_scale_text(scale))
    is_totals = abs(declared.span) > abs(scale.span)
    return Message(
        "{scale} ({declared} is taken to be the scale of {whose})",
        scale=_scale_text(scale),
        declared=str(declared),
        whose=Message("the criteria's sum" if is_totals else "each criterion"),
    )


def _scale_text(scale: Scale) -> str:
    if scale.words:
        values = ", ".join(f"{word} = {value:g}" for word, value in scale.words)
        return f"{values}; {scale.words[-1][0]} is best"
    direction = "lower" if scale.span < 0 else "higher"
    return f"{scale.lowest:g} to {scale.highest:g}, {direction} is better"


def _other_guesses(assumed: Sequence[Assumption]) -> Iterator[Message]:
    """The scale and the encoding have lines of their own."""
    for guess in assumed:
        if guess.option not in ("scale", "encoding"):
            yield Message(
                "{what}: {value}{option}",
                what=guess.what,
                value=guess.value,
                option=Step(Message(" ({name})", name=Option(guess.option)), ribbon=""),
            )


def _joined(items: Sequence[Message | str]) -> Message:
    """With semicolons, since an item may hold commas."""
    shown = list(items[:_MOST_LISTED])
    if len(items) > len(shown):
        shown.append(Message("and {count} more", count=len(items) - len(shown)))
    return Message("{items:;}", items=shown)


def receipt_record(result: Result) -> dict[str, object]:
    read, panel = result.reading.receipt, result.reading.panel
    scale = panel.reviews.scale
    return {
        "file": read.file_name,
        "sha256": read.sha256,
        "files": [
            {"name": source.name, "sha256": source.sha256, "encoding": source.encoding}
            for source in read.sources
        ],
        "areas": read.areas,
        "system": read.system,
        "layout": read.shape,
        "layouts": read.layouts,
        "columns": read.columns,
        "weights": {criterion.name: criterion.weight for criterion in panel.criteria},
        "scale": {"worst": scale.worst, "best": scale.best, "assumed": read.scale_assumed},
        "assumed": [
            {"what": guess.what, "value": guess.value, "option": flag(guess.option)}
            for guess in read.assumed
        ],
        "reviews_used": read.reviews_used,
        "skipped": read.skipped,
        "corrections": corrections(result),
        "not_read": [str(line) for line in read.left_out],
    }
