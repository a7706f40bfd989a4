"""The worksheet functions as Excel must be told of them, read from the functions themselves."""

import inspect
from dataclasses import dataclass

import xlcal.udfs as udfs
from xlcal.udfs.arguments import argument_help


@dataclass(frozen=True)
class Signature:
    name: str
    summary: str
    arguments: dict[str, str]  # each with its help
    required: int  # how many of the first arguments must be given


def signatures() -> list[Signature]:
    return [_signature(name) for name in vars(udfs) if name in udfs.__all__]


def _signature(name: str) -> Signature:
    function = getattr(udfs, name)
    parameters = inspect.signature(function).parameters
    return Signature(
        name,
        " ".join(function.__doc__.split()),
        {argument: argument_help(name, argument) for argument in parameters},
        sum(each.default is each.empty for each in parameters.values()),
    )
