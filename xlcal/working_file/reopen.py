"""The reviews for an update, under the options that the result stores and any new ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from xlcal.messages import Option
from xlcal.notices import InputError, Notice, note, warning
from xlcal.pipeline import analyse
from xlcal.reading.from_file import Earlier, read_files
from xlcal.reading.layout import POINTING_OPTIONS
from xlcal.reading.raw import Person
from xlcal.reading.receipt import Pointed, Reading
from xlcal.results import Result
from xlcal.settings import Options, Settings, settings_from
from xlcal.working_file.stored_result import StoredResult
from xlcal.working_file.stored_reviews import stored_reading
from xlcal.working_file.typed_entries import read_entries

Read = Callable[[Options], tuple[Reading, Settings]]

_CUTS = ("accept", "prizes", "budget")
# A later withdrawal must not bring an earlier one back, so these add to what is stored.
# Each is under the code with which reading refuses a name in it.
_DROPS = {"unknown_reviewer": "drop_reviewers", "unknown_submission": "drop_submissions"}
_ABOUT_THE_FILE = (
    *("sheet", "range", "each_sheet", "reviewers_in", "ignore", "reviewer_column"),
    *("submission_column", "score_column", "criterion_column", "confidence_column"),
    *("title_column", "track_column", "cost_column", "repeats", "encoding", "where"),
    *("read_as", "out_of", *POINTING_OPTIONS),
)


def reopen(path: Path, options: Options) -> Result:
    """What `xlcal update` works out from the workbook alone, with the chair's final decisions."""
    stored = StoredResult(path)
    reading, settings = read_again(stored, (), options)
    entries = read_entries(stored, reading.reviews.submissions)
    return analyse(reading, settings, finals=entries.finals)


def read_again(
    stored: StoredResult, files: Sequence[Path], options: Options
) -> tuple[Reading, Settings]:
    """From `files`, or else from the workbook. No path that it stores is ever opened."""
    record = stored.record
    if record.options is None or (record.is_anonymous and not files):
        raise InputError(
            "{name} is an anonymous copy, which lacks what would name the reviewers. Update the "
            "named result, or run xlcal process on the reviews.",
            code="anonymous_result",
            name=stored.path.name,
        )
    given = {name: value for name, value in options.items() if _is_given(value)}
    earlier = record.options | {"conflicts": None}  # the one option that is a path
    remembered = Earlier(
        [Pointed(*each) for each in record.pointed if given.get("scores_at") != ""],
        [(Person(*who), submission) for who, submission in record.listed_conflicts],
    )
    read: Read = (
        partial(read_files, files, earlier=remembered)
        if files
        else _from_workbook(stored, given, remembered)
    )
    reading, settings = _despite_stale_drops(read, _combined(earlier, given), given)
    if files and settings.range and "range" not in given:
        stored_range = warning(
            "Only {cells} was read, as before. If the table has grown, give {option} again.",
            code="stored_range",
            cells=settings.range,
            option=Option("range"),
        )
        reading = replace(reading, notices=(*reading.notices, stored_range))
    return reading, settings


def _is_given(value: object) -> bool:
    """The command passes None, False or () for an option that was left out."""
    return value is not None and value is not False and value != ()


def _combined(earlier: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """New options win, and an empty one forgets what is stored."""
    replaced = set(_CUTS) if given.keys() & _CUTS else set()
    if "prizes" in given:  # which have no agenda
        replaced.add("discuss")
    options = {name: value for name, value in earlier.items() if name not in replaced} | given
    for name in given.keys() & _DROPS.values():
        new = [given[name]] if isinstance(given[name], str) else given[name]
        kept = () if "" in new else earlier.get(name, ())
        options[name] = list(dict.fromkeys(filter(None, (*kept, *new))))
    return {name: value for name, value in options.items() if value not in ("", ("",), [])}


def _from_workbook(stored: StoredResult, given: dict[str, Any], remembered: Earlier) -> Read:
    if in_vain := [Option(name) for name in _ABOUT_THE_FILE if name in given]:
        raise InputError(
            "Only the reviews as they were read are in {name}. For {options}, give the file of "
            "reviews as well.",
            code="needs_the_input",
            name=stored.path.name,
            options=in_vain,
        )

    def read(options: Options) -> tuple[Reading, Settings]:
        settings = settings_from(options)
        return stored_reading(stored, settings, set(given), remembered), settings

    return read


def _despite_stale_drops(
    read: Read, options: dict[str, Any], given: dict[str, Any]
) -> tuple[Reading, Settings]:
    """Whoever was dropped may have left the input too. They stay dropped, in case they return.

    Reading refuses to drop a name that it cannot find, so it is tried again without that name.
    """
    tried, notices = dict(options), list[Notice]()
    while True:
        try:
            reading, settings = read(cast(Options, tried))
            break
        except InputError as refusal:
            option, name = _DROPS.get(refusal.code, ""), refusal.parts.fields.get("name")
            if name not in tried.get(option, ()) or name in given.get(option, ()):
                raise
            tried[option] = [other for other in tried[option] if other != name]
            notices.append(_stale(option, "[name]" if options.get("anonymous") else name))
    drops: Any = {name: tuple(options[name]) for name in _DROPS.values() if name in options}
    return replace(reading, notices=(*reading.notices, *notices)), replace(settings, **drops)


def _stale(option: str, name: object) -> Notice:
    """A withdrawn paper often leaves the export. A reviewer is more likely to be respelt."""
    return (warning if option == "drop_reviewers" else note)(
        "{name!r}, which was given to {option} earlier, is not in these reviews under that name.",
        code="stale_drop",
        name=name,
        option=Option(option),
    )
