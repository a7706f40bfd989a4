"""Every option, its default and its check. Imports no numerics, so that `--help` is quick."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypedDict

from xlcal.messages import Fix, Option
from xlcal.notices import InputError
from xlcal.scale import Scale, folded, number_scale, parse_scale

METHODS = ("auto", "combined", "qp", "rate", "mean")
QP_MODES = ("auto", "exact", "stable")
ORIENTATIONS = ("rows", "columns")
SHEET_ROLES = ("reviewer", "submission", "criterion", "part")
REPEATS = ("latest", "mean")
PILES = ("auto", "random", "sorted")

_CHOICES = {
    "method": METHODS,
    "qp_mode": QP_MODES,
    "reviewers_in": ORIENTATIONS,
    "each_sheet": SHEET_ROLES,
    "repeats": REPEATS,
    "piles": PILES,
}
_RANGES: dict[str, tuple[type, float, float]] = {
    **dict.fromkeys(("beta", "theta", "sigma"), (float, 0, 1)),
    "accept_above": (float, 0.5, 1),
    "reject_below": (float, 0, 0.5),
    "rounds": (int, 1, 10_000),
    "discuss": (int, 0, 1_000_000),
    "budget": (float, 0, 10**15),
}
# Options whose values have two sides: the pattern of one, and an example.
_PAIRS = {
    "where": (r"[^=]*[^=!\s][^=]*=.*", "Round=final"),
    "read_as": (r".*\S.*=.*\S.*", "T-O1=T-01"),
    "out_of": (r".*\S.*= *0*[1-9]\d{0,8}(?:\.\d+)? *", "Di=100"),
}
_MOST_PRIZES = 1_000
KINDS_OF_CUT = ("accept", "budget", "prizes")
REPEATABLE = (
    *("drop_reviewers", "drop_submissions", "ignore", "not_reviewed"),
    *("where", "keep", "read_as", "out_of"),
)
# The command's own spelling works as a keyword too.
_SINGULAR = {"drop_reviewer": "drop_reviewers", "drop_submission": "drop_submissions"}


@dataclass(frozen=True)
class Quota:
    """A number of slots, or a percentage of the reviewed submissions, overall or in one track.

    A prize's `track` may also be a criterion.
    """

    amount: float
    is_share: bool = False
    track: str | None = None

    def __str__(self) -> str:
        amount = f"{self.amount:g}%" if self.is_share else f"{self.amount:.0f}"
        return amount if self.track is None else f"{self.track}={amount}"


class Minimum(NamedTuple):
    criterion: str  # "" for the overall score
    score: str  # as typed, since it may be a word of the scale

    def __str__(self) -> str:
        name = f'"{self.criterion}"' if "," in self.criterion else self.criterion
        return f"{name}={self.score}" if name else self.score


def as_option(parts: Sequence[Quota | Minimum]) -> int | str | None:
    """Write the slots, the prizes or the minimums as they are given."""
    text = ",".join(map(str, parts))
    return int(text) if text.isdecimal() else text or None


class Options(TypedDict, total=False):
    """The settings as a caller gives them. None stands for the default."""

    scale: str | tuple[float, float] | None
    accept: int | str | None
    accept_above: float | None
    reject_below: float | None
    method: str | None
    qp_mode: str | None
    beta: float | None
    theta: float | None
    sigma: float | None
    rounds: int | None
    stretch: bool | None
    sheet: str | None
    range: str | None
    reviewers_in: str | None
    reviewer_column: str | None
    submission_column: str | None
    score_column: str | None
    confidence_column: str | None
    drop_reviewers: Sequence[str] | None
    anonymous: bool | None
    criteria: str | Sequence[str] | Mapping[str, float | None] | None
    criterion_column: str | None
    each_sheet: str | None
    ignore: str | Sequence[str] | None
    not_reviewed: str | float | Sequence[str | float] | None
    repeats: str | None
    track_column: str | None
    comments_column: str | None
    title_column: str | None
    cost_column: str | None
    encoding: str | None
    piles: str | None
    drop_submissions: str | Sequence[str] | None
    conflicts: str | os.PathLike[str] | None
    discuss: int | None
    prizes: int | str | None
    budget: float | None
    scores_at: str | None
    reviewers_at: str | None
    submissions_at: str | None
    criteria_at: str | None
    where: str | Sequence[str] | None
    keep: str | Sequence[str] | None
    read_as: str | Sequence[str] | None
    out_of: str | Sequence[str] | None
    yes: bool | None
    minimum: str | float | None
    copy_for: str | None


@dataclass(frozen=True)
class Settings:
    scale: Scale | None = None
    accept: tuple[Quota, ...] = ()
    accept_above: float = 0.9
    reject_below: float = 0.1
    method: str = "auto"
    qp_mode: str = "auto"
    beta: float = 0.2
    theta: float = 0.5
    sigma: float = 0.1
    rounds: int = 100
    stretch: bool = False
    sheet: str | None = None
    range: str | None = None
    reviewers_in: str | None = None
    reviewer_column: str | None = None
    submission_column: str | None = None
    score_column: str | None = None
    confidence_column: str | None = None
    drop_reviewers: tuple[str, ...] = ()
    anonymous: bool = False
    criteria: tuple[tuple[str, float | None], ...] = ()  # each heading, with its weight if given
    criterion_column: str | None = None
    each_sheet: str | None = None
    ignore: tuple[str, ...] = ()
    not_reviewed: tuple[str, ...] = ()
    repeats: str | None = None
    track_column: str | None = None
    comments_column: str | None = None
    title_column: str | None = None
    cost_column: str | None = None
    encoding: str | None = None
    piles: str = "auto"
    drop_submissions: tuple[str, ...] = ()
    conflicts: str | None = None  # a file's path
    discuss: int | None = None
    prizes: tuple[Quota, ...] = ()  # overall, and for any criterion or track
    budget: float | None = None
    scores_at: str | None = None
    reviewers_at: str | None = None
    submissions_at: str | None = None
    criteria_at: str | None = None
    where: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    read_as: tuple[str, ...] = ()
    out_of: tuple[str, ...] = ()
    yes: bool = False
    minimum: tuple[Minimum, ...] = ()
    copy_for: str | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            _check_choice(name, getattr(self, name), choices)
        for name, ends in _RANGES.items():
            _check_range(name, getattr(self, name), *ends)
        if self.encoding is not None:
            _check_encoding(self.encoding)
        _check_one_cut(self)
        for name, (pattern, example) in _PAIRS.items():
            for text in getattr(self, name):
                _check_pair(name, text, pattern, example)

    def keeps(self, name: str) -> bool:
        return folded(name) in map(folded, self.keep)

    def ignores(self, *names: str) -> str:
        """Give the value of `ignore` that is one of these names, or ""."""
        return next((each for each in self.ignore if folded(each) in map(folded, names)), "")

    def with_options(self, options: Mapping[str, Any]) -> "Settings":
        return replace(self, **_parsed(dict(options)))

    @property
    def named_criteria(self) -> set[str]:
        """The headings, folded, that an option takes for criteria."""
        names = [name for name, _ in (*self.criteria, *self.minimum)]
        return {folded(name) for name in (*names, *(each.track for each in self.prizes)) if name}

    @property
    def cuts_asked_for(self) -> list[str]:
        return [name for name in KINDS_OF_CUT if getattr(self, name) not in (None, ())]

    @property
    def has_cut(self) -> bool:
        return bool(self.cuts_asked_for)


def settings_from(*layers: Options) -> Settings:
    """Check and combine options. A later layer wins over an earlier one."""
    return Settings(**_parsed(_merged(layers)))


def _parsed(given: dict[str, Any]) -> dict[str, Any]:
    if "scale" in given:
        scale = given["scale"]
        given["scale"] = parse_scale(scale) if isinstance(scale, str) else number_scale(*scale)
    if "accept" in given:
        given["accept"] = parse_accept(str(given["accept"]))
    if "prizes" in given:
        given["prizes"] = _parse_prizes(str(given["prizes"]))
    if "minimum" in given:
        given["minimum"] = _parse_minimum(str(given["minimum"]))
    if given.get("copy_for") is not None:
        given["anonymous"] = True
    if "criteria" in given:
        given["criteria"] = parse_criteria(given["criteria"])
    if "conflicts" in given:
        given["conflicts"] = os.fspath(given["conflicts"])
    for name in given.keys() & REPEATABLE:
        values = [given[name]] if isinstance(given[name], str | int | float) else given[name]
        # A terminal in another encoding can pass bytes that no result could hold.
        given[name] = tuple(str(value).encode(errors="replace").decode() for value in values)
    return given


def _merged(layers: Sequence[Options]) -> dict[str, Any]:
    """A later kind of cut replaces an earlier one: a budget, say, the slots in a template."""
    given: dict[str, Any] = {}
    for layer in layers:
        stated = {_SINGULAR.get(k, k): value for k, value in layer.items() if value is not None}
        replaced = list(KINDS_OF_CUT) if stated.keys() & KINDS_OF_CUT else []
        if "prizes" in stated:
            replaced.append("discuss")
        given = {name: value for name, value in given.items() if name not in replaced} | stated
    return given


def parse_criteria(
    given: str | Sequence[str] | Mapping[str, float | None],
) -> tuple[tuple[str, float | None], ...]:
    """Read `Idea=2,Demo,Pitch=40%`. A comma in brackets or quotes is part of its heading."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        parts = re.findall(_CRITERION, given) if isinstance(given, str) else given
        pairs = [_weighted(part) for part in parts if part.strip()]
    weights = [1 if weight is None else weight for _, weight in pairs]
    names = {folded(name) for name, _ in pairs}
    if len(names - {""}) < len(pairs) or not (0 < sum(weights) < 1e15 and min(weights) >= 0):
        raise InputError(
            "Cannot read {given!r} as criteria. Give {option} each heading once, with a weight "
            "above 0 where they differ, as in Idea=2,Demo,Pitch.",
            code="bad_criteria",
            given=str(given),
            option=Option("criteria"),
        )
    return tuple(pairs)


_CRITERION = r'(?:"[^"]*"|\([^()]*\)|\[[^\[\]]*\]|[^,])+'


def _weighted(part: str) -> tuple[str, float | None]:
    match = re.fullmatch(r"(.*)=\s*(-?\d*\.?\d+)\s*%?\s*", part, re.DOTALL)
    return (match[1] if match else part).strip().strip('"'), float(match[2]) if match else None


def _parse_minimum(text: str) -> tuple[Minimum, ...]:
    """Read `4`, `Ethics=3` or `4,Ethics=3`."""
    parts = (part.rpartition("=") for part in re.findall(_CRITERION, text.replace(";", ",")))
    found = tuple(Minimum(name.strip(" <>").strip('"'), score.strip()) for name, _, score in parts)
    is_each_once = len({folded(each.criterion) for each in found}) == len(found)
    if not (found and is_each_once) or any(folded(x) in ("", "nan", "inf") for _, x in found):
        raise InputError(
            "Cannot read {text!r} as a minimum. Give one overall (3.5, with a point), one for any "
            "criterion (Ethics=3), or both (3.5,Ethics=3).",
            code="bad_minimum",
            text=text,
        )
    return found


def _parse_prizes(text: str) -> tuple[Quota, ...]:
    """Read `3` or `3,Demo=1,Health=1`."""
    overall = re.match(r"\s*(\d{1,9})\s*(?:[,;]|$)", text)
    rest = text[overall.end() :] if overall else text
    prizes: tuple[Quota, ...] = (Quota(int(overall[1])),) if overall else ()
    with suppress(InputError):
        prizes += parse_accept(rest) if rest else ()
        names = {folded(each.track or "") for each in prizes}
        are_counts = all(1 <= each.amount <= _MOST_PRIZES and not each.is_share for each in prizes)
        if prizes and are_counts and len(names) == len(prizes):
            return prizes
    raise InputError(
        "{option} is {text}. Give a whole number from 1 to {most}, and one for any criterion or "
        "track, as in 3,Demo=1.",
        code="bad_number",
        option=Option("prizes"),
        text=text,
        most=_MOST_PRIZES,
    )


def parse_accept(text: str) -> tuple[Quota, ...]:
    """Read `20`, `25%` or `Long=10,Short=3`. A track's name may itself hold commas."""
    whole = re.fullmatch(_AMOUNT, text)
    if whole:
        return (_quota(whole, None, text),)
    parts = list(re.finditer(rf"(?P<track>[^=]+)={_AMOUNT}(?:[,;]|$)", text))
    if not parts or "".join(part[0] for part in parts) != text:
        raise _bad_accept(text)
    return tuple(_quota(part, part["track"].strip(), text) for part in parts)


_AMOUNT = r"\s*(?P<amount>\d{1,9}(?:\.\d+)?)\s*(?P<percent>%?)\s*"


def _quota(match: re.Match[str], track: str | None, text: str) -> Quota:
    amount, is_share = float(match["amount"]), bool(match["percent"])
    if amount > 100 if is_share else not amount.is_integer():
        raise _bad_accept(text)
    return Quota(amount, is_share, track)


def _bad_accept(text: str) -> InputError:
    return InputError(
        "Cannot read {text!r} as what to accept. Give a whole number (20), a share up to 100% "
        "(25%), or a quota for each track (Long=10,Short=3).",
        code="bad_accept",
        text=text,
    )


def _check_one_cut(settings: Settings) -> None:
    if len(settings.cuts_asked_for) > 1:
        raise InputError(
            "{options} each say where the cut is. Give only one of them.",
            code="several_cuts",
            options=[Option(name) for name in settings.cuts_asked_for],
        )
    if settings.prizes and settings.discuss is not None:
        raise InputError(
            "{prizes} gives places to announce, and no agenda. Leave {discuss} out, or give "
            "{accept} in place of {prizes}.",
            code="discuss_with_prizes",
            prizes=Option("prizes"),
            discuss=Option("discuss"),
            accept=Option("accept"),
        )


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise InputError(
            "{option} is {value!r}. Choose one of {choices}.",
            code="bad_choice",
            option=Option(name),
            value=str(value),
            choices=", ".join(choices),
        )


def _check_range(name: str, value: object, kind: type, lowest: float, highest: float) -> None:
    is_number = isinstance(value, int | kind) and not isinstance(value, bool)
    if value is not None and not (is_number and lowest <= value <= highest):  # type: ignore[operator]
        raise InputError(
            "{option} is {value}. Give a {kind} from {lowest} to {highest}.",
            code="bad_number",
            option=Option(name),
            value=str(value),
            kind="whole number" if kind is int else "number",
            lowest=lowest,
            highest=highest,
        )


def _check_pair(name: str, text: str, pattern: str, example: str) -> None:
    if not re.fullmatch(pattern, text, re.DOTALL):
        raise InputError(
            "Cannot read {text!r} for {option}. Give two sides, as in {example}.",
            code="bad_pair",
            text=text,
            option=Option(name),
            example=example,
        )


def _check_encoding(name: str) -> None:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            "There is no encoding called {name!r}. Give the one that the file was saved in: for "
            "Chinese, say, {fix}.",
            code="bad_encoding",
            name=name,
            fix=Fix("encoding", "gbk"),
        ) from None
