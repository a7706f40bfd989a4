"""Every option, its default and its check. Imports no numerics, so that `--help` is quick."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from xlcal.notices import InputError
from xlcal.scale import Scale, number_scale, parse_scale

METHODS = ("combined", "qp", "rate", "mean")
QP_MODES = ("auto", "exact", "stable")
ORIENTATIONS = ("rows", "columns")


@dataclass(frozen=True)
class Quota:
    """A number of slots, or a percentage of the reviewed submissions, overall or in one track."""

    amount: float
    is_share: bool = False
    track: str | None = None

    def __str__(self) -> str:
        amount = f"{self.amount:g}%" if self.is_share else f"{self.amount:.0f}"
        return amount if self.track is None else f"{self.track}={amount}"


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


@dataclass(frozen=True)
class Settings:
    scale: Scale | None = None
    accept: tuple[Quota, ...] = ()
    accept_above: float = 0.9
    reject_below: float = 0.1
    method: str = "combined"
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

    def __post_init__(self) -> None:
        _check_choice("The method", self.method, METHODS)
        _check_choice("The mode", self.qp_mode, QP_MODES)
        if self.reviewers_in is not None:
            _check_choice("reviewers_in", self.reviewers_in, ORIENTATIONS)
        for name in ("beta", "theta", "sigma"):
            _check_range(name, getattr(self, name), 0, 1)
        _check_range("The chance to accept above", self.accept_above, 0.5, 1)
        _check_range("The chance to reject below", self.reject_below, 0, 0.5)
        _check_range("rounds", self.rounds, 1, 10_000)
        if not isinstance(self.rounds, int):
            raise InputError(f"rounds is {self.rounds}. Give a whole number.")


def settings_from(*layers: Options) -> Settings:
    """Check and combine options. A later layer wins over an earlier one."""
    given: dict[str, Any] = {
        name: value for layer in layers for name, value in layer.items() if value is not None
    }
    if "scale" in given:
        scale = given["scale"]
        given["scale"] = parse_scale(scale) if isinstance(scale, str) else number_scale(*scale)
    if "accept" in given:
        given["accept"] = parse_accept(str(given["accept"]))
    if "drop_reviewers" in given:
        names = given["drop_reviewers"]
        given["drop_reviewers"] = (names,) if isinstance(names, str) else tuple(names)
    return Settings(**given)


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
        f"Cannot read '{text}' as what to accept. Give a whole number (20), a share up to 100% "
        "(25%), or a quota for each track (Long=10,Short=3)."
    )


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} is '{value}'. Choose one of {', '.join(choices)}.")


def _check_range(name: str, value: object, lowest: float, highest: float) -> None:
    if isinstance(value, bool) or not (
        isinstance(value, int | float) and lowest <= value <= highest
    ):
        raise InputError(f"{name} is {value}. Give a number from {lowest:g} to {highest:g}.")
