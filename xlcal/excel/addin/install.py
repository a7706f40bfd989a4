"""Putting the add-in where Excel loads it, and taking it away again."""

import os
import sys
from pathlib import Path

from xlcal.excel.addin.binding import dll_folder, dll_names, shipped_dlls, this_python
from xlcal.excel.addin.build import addin_bytes
from xlcal.messages import Step
from xlcal.notices import InputError
from xlcal.safe_write import save_bytes

WITHOUT_ADD_IN = Step(
    "xlwings Lite gives the same live results without the add-in: run 'xlcal addin lite'. "
    "'xlcal process FILE' needs neither.",
    ribbon="The templates rank without the add-in, and so does xlwings Lite: see xlcal's manual.",
)
STORE_FOLDER = "\\windowsapps\\pythonsoftwarefoundation.python."


def on_windows() -> bool:
    return sys.platform == "win32"


def installed_path() -> Path:
    """Excel opens everything in XLSTART, and trusts it, with no setting to change."""
    check_system()
    profile = os.environ.get("APPDATA")
    if not profile:
        raise InputError(
            "APPDATA is not set, so Excel's start-up folder cannot be found. Run this from an "
            "ordinary Command Prompt or PowerShell window.",
            code="no_profile",
        )
    return Path(profile, "Microsoft", "Excel", "XLSTART", "xlcal.xlam")


def check_system() -> None:
    if not on_windows():
        raise InputError(
            "The add-in needs Excel for Windows. On a Mac or on the web, run 'xlcal addin lite' "
            "and paste the result into xlwings Lite. 'xlcal process FILE' needs no add-in at all.",
            code="not_windows",
        )


def check_python() -> None:
    """Refuse a Python that the add-in can never use."""
    if STORE_FOLDER in sys.base_prefix.lower():
        raise InputError(
            "The add-in cannot use Python from the Microsoft Store, for which Windows keeps new "
            "files in a private folder that Excel cannot see. Install Python from python.org, and "
            "xlcal in that. {otherwise}",
            code="store_python",
            otherwise=WITHOUT_ADD_IN,
        )
    if not shipped_dlls() and not (dll_folder() / dll_names()[0]).exists():
        raise InputError(
            "The add-in needs xlwings' DLLs, and this xlwings came with none, as it does in Python "
            "for Windows on ARM. {otherwise}",
            code="no_dll",
            otherwise=WITHOUT_ADD_IN,
        )


def install() -> Path:
    path = installed_path()
    check_python()
    content = addin_bytes(this_python())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            "Cannot make the folder {folder}: {reason}.",
            code="cannot_write",
            folder=str(path.parent),
            reason=error.strerror,
        ) from None
    try:
        save_bytes(path, content)
    except InputError:  # its advice is to choose another place, and the add-in has only one
        raise _in_use(path) from None
    return path


def uninstall() -> Path | None:
    """The file that was removed, if there was one."""
    path = installed_path()
    try:
        path.unlink()
    except FileNotFoundError:
        return None
    except OSError:
        raise _in_use(path) from None
    return path


def _in_use(path: Path) -> InputError:
    return InputError(
        "Cannot change {path}. Close Excel, see that the file and its folder are not read-only, "
        "and try again.",
        code="add_in_in_use",
        path=str(path),
    )
