"""From the options of `xlcal template` to a file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from xlcal.assignment.name_list import ListedSubmission, read_reviewers, read_submissions
from xlcal.excel.templates.build import grid_plan, list_plan, shipped, workbook_bytes
from xlcal.excel.templates.plan import Plan
from xlcal.messages import Option
from xlcal.notices import InputError
from xlcal.reading.stored.cell_options import scale_option
from xlcal.reading.vocabulary.weights import weighted
from xlcal.safe_write import save_bytes
from xlcal.scale import Scale, parse_scale
from xlcal.settings import parse_criteria

MOST = {"reviewers": 500, "submissions": 1000, "criteria": 50}
TEMPLATES_THAT_TAKE = {
    "reviewers": ("grid", "list"),
    "submissions": ("grid", "list"),
    "scale": ("grid", "list"),
    "reviewers_in": ("grid",),
    "criteria": ("list",),
}


@dataclass(frozen=True)
class Request:
    """The options as they were typed. Reviewers and submissions are a number, or a file's path."""

    reviewers: int | Path | None = None
    submissions: int | Path | None = None
    scale: str | None = None
    reviewers_in: str | None = None
    criteria: str | None = None


def hand_out(name: str, path: Path, request: Request) -> None:
    if path.exists():
        raise InputError(
            "{path} exists, and may be filled in. Choose another name with {option}.",
            code="output_exists",
            path=str(path),
            option=Option("output"),
        )
    given = [option for option, value in asdict(request).items() if value is not None]
    for option in given:
        _check_applies(option, name)
    if given:
        content = workbook_bytes(_grid(request) if name == "grid" else _list(request))
    else:
        content = shipped(name).read_bytes()
    save_bytes(path, content)


def _grid(request: Request) -> Plan:
    listed = _submissions(request)
    titles = [submission.title for submission in listed]
    return grid_plan(
        _number("reviewers", request.reviewers) or _reviewers(request),
        _number("submissions", request.submissions) or [submission.name for submission in listed],
        _scale(request),
        request.reviewers_in == "columns",
        titles if any(titles) else (),
    )


def _list(request: Request) -> Plan:
    for option in ("reviewers", "submissions"):
        if isinstance(getattr(request, option), int):
            raise InputError(
                "A number for {option} is for the grid template only. For the list, give a file "
                "of names, or leave it out.",
                code="option_not_for_template",
                option=Option(option),
            )
    return list_plan(
        _reviewers(request),
        [submission.name for submission in _submissions(request)],
        _scale(request),
        None if request.criteria is None else _weights(request.criteria),
    )


def _scale(request: Request) -> Scale | None:
    if request.scale is None:
        return None
    scale = parse_scale(request.scale)
    scale_option([word for word, _ in scale.words], None)  # refuses words that Settings cannot hold
    return scale


def _number(option: str, given: int | Path | None) -> int | None:
    if not isinstance(given, int):
        return None
    _check_size(option, given)
    return given


def _reviewers(request: Request) -> Sequence[str]:
    if not isinstance(request.reviewers, Path):
        return []
    listed = read_reviewers(request.reviewers)
    _check_size("reviewers", len(listed))
    return [reviewer.name for reviewer in listed]


def _submissions(request: Request) -> Sequence[ListedSubmission]:
    if not isinstance(request.submissions, Path):
        return []
    listed = read_submissions(request.submissions)
    _check_size("submissions", len(listed))
    return listed


def _weights(criteria: str) -> dict[str, float]:
    """A weight may also be part of a name, as in `Impact (40%)`."""
    given = parse_criteria(criteria)
    _check_size("criteria", len(given))
    pairs = []
    for heading, weight in given:
        name, own_weight, _ = weighted(heading)
        pairs.append((name, own_weight if weight is None else weight))
    parse_criteria([name for name, _ in pairs])  # two headings may differ in their weights alone
    return {name: 1 if weight is None else weight for name, weight in pairs}


def _check_applies(option: str, name: str) -> None:
    templates = TEMPLATES_THAT_TAKE[option]
    if name not in templates:
        raise InputError(
            "{option} is for the {templates} {noun} only.",
            code="option_not_for_template",
            option=Option(option),
            templates=templates,
            noun="template" if len(templates) == 1 else "templates",
        )


def _check_size(option: str, count: int) -> None:
    if not 1 <= count <= MOST[option]:
        raise InputError(
            "A template takes from 1 to {most} {noun}, and {option} gives {count}. A larger panel "
            "needs no template: rank its own file with 'xlcal process'.",
            code="bad_template_size",
            most=MOST[option],
            noun=option,
            option=Option(option),
            count=count,
        )
