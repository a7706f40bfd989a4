"""Why a workbook cannot be read, and what to do about it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from defusedxml import DefusedXmlException

from xlcal.messages import Message
from xlcal.notices import InputError

_SAVE_AS = Message(
    "Open it in Excel or LibreOffice, and use Save As with the type Excel Workbook (.xlsx)."
)


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that we do not read
            yield
    except InputError:
        raise
    except Exception as error:  # the libraries pass on whatever a damaged part happens to raise
        if isinstance(error.__cause__ or error, DefusedXmlException):
            raise unsupported("{file} declares XML entities, unlike a workbook.", name) from error
        raise InputError(
            "{file} is damaged or cut short, or is not a workbook. Download it again. If that "
            "does not help: {save_as}",
            code="damaged_file",
            file=name,
            save_as=_SAVE_AS,
        ) from error


def unsupported(cause: str, name: str) -> InputError:
    return InputError(
        "{cause} {save_as}",
        code="unsupported_file",
        cause=Message(cause, file=name),
        save_as=_SAVE_AS,
    )


def has_password(name: str) -> InputError:
    return InputError(
        "{file} has a password. Open it in Excel or LibreOffice, remove the password, and use "
        "Save As to make a copy.",
        code="unsupported_file",
        file=name,
    )
