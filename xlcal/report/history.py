"""What happened to a result, run by run, for whoever has to audit it."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from xlcal.messages import counted
from xlcal.report.provenance import settings_line
from xlcal.report.summary import ranked_by
from xlcal.results import Result
from xlcal.sheets.cells import Source
from xlcal.version import VERSION

INPUT = "Input"


class Event(NamedTuple):
    kind: str
    text: str
    submission: str = ""
    sha256: str = ""


class Run(NamedTuple):
    time: str  # ISO 8601, with its offset; empty for a run of a release that kept no History
    events: list[Event]


def run_of(result: Result, inputs: Sequence[Source], events: Iterable[Event] = ()) -> Run:
    reviews = result.reading.reviews
    size = counted(len(reviews.score), "review")
    size += f" of {counted(len(reviews.submissions), result.reading.panel.noun)}"
    return Run(
        datetime.now().astimezone().isoformat(timespec="microseconds"),
        [
            Event("Run", f"xlcal {VERSION} ranked {size} by {ranked_by(result)}."),
            *input_events(inputs),
            Event("Settings", settings_line(result)),
            *events,
            *(
                Event("Warning" if n.level == "warning" else "Note", n.message)
                for n in result.notices
            ),
        ],
    )


def input_events(inputs: Iterable[Source]) -> list[Event]:
    return [Event(INPUT, source.name, sha256=source.sha256) for source in inputs]


def checksums_seen(history: Iterable[Run]) -> set[str]:
    return {event.sha256 for run in history for event in run.events if event.sha256}


def joined_histories(*histories: Sequence[Run]) -> list[Run]:
    """Oldest first. Two copies of one result share their first runs."""
    runs = {run.time: run for history in reversed(histories) for run in history}
    return sorted(runs.values(), key=lambda run: _moment(run.time))


def _moment(time: str) -> float:
    return datetime.fromisoformat(time).timestamp() if time else 0
