"""Checks each link from a formula in Excel to xlcal's answer, and names the fix for any fault."""

import base64
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

from pyopenvba import ExcelFile

from xlcal.excel.addin import dll, registry
from xlcal.excel.addin.binding import ISOLATION, dll_folder, dll_names, shipped_dlls, this_python
from xlcal.excel.addin.build import vba_modules, vba_string
from xlcal.excel.addin.install import WITHOUT_ADD_IN, check_python, check_system, installed_path
from xlcal.messages import Step
from xlcal.notices import InputError
from xlcal.version import VERSION

PATIENCE = 90  # seconds: a first start under a virus scanner is slow
_RUN_INSTALLER = "Close Excel, and run xlcal's installer again."
REINSTALL = Step("Close Excel and run 'xlcal addin install'.", _RUN_INSTALLER)
_WITH_OLD_EXCEL = Step("Use 'xlcal process FILE'.", "The add-in needs 2016 or later.")


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "note", "problem"]
    text: str


Findings = Iterator[tuple[str, Finding]]


def diagnose(is_connected: bool = False) -> Findings:
    """Each link's name, and what was found."""
    yield from _checked({"Functions": check_functions})
    try:
        check_system()
        check_python()
    except InputError as error:
        state: Literal["note", "problem"] = "note" if error.code == "not_windows" else "problem"
        yield "Add-in", Finding(state, str(error.parts))
        return
    yield from _checked({"Excel": check_excel, "Add-in": check_addin})
    yield from diagnose_installed(is_connected)


def diagnose_installed(is_connected: bool = False) -> Findings:
    """The links that installing the add-in cannot mend.

    A Python that Excel started proves the connection, and the DLL cannot start another from it.
    """
    links = {"DLL": check_dlls, "Folders": check_folders, "Permission": check_permission}
    return _checked(links if is_connected else links | {"Connection": check_connection})


def _checked(links: dict[str, Callable[[], Finding]]) -> Findings:
    for name, check in links.items():
        try:
            yield name, check()
        except Exception as error:  # a broken installation is what the doctor is called for
            yield name, Finding("problem", f"Could not be checked: {error}")


def check_functions() -> Finding:
    """In a Python started as Excel starts it, which may find less than this one does."""
    code = "import xlcal.udfs as u; print(u.RATE_SCORES([[0.25], [0.75]]))"
    said = _python("-c", code)
    if said != "[[0.5]]":
        mend = Step(
            "Install xlcal into that Python again with pip; Excel does not use PYTHONPATH.",
            _RUN_INSTALLER,
        )
        return Finding(
            "problem", f"The worksheet functions fail in {sys.executable}: {said}. {mend}"
        )
    versions = f"xlcal {VERSION} and xlwings {metadata.version('xlwings')}"
    return Finding("ok", f"{versions} calculate in {sys.executable}.")


def check_excel() -> Finding:
    version = registry.excel_version()
    if version is None:
        return Finding("problem", f"Desktop Excel was not found. {WITHOUT_ADD_IN}")
    if version < 16:
        return Finding("problem", f"This Excel is older than 2016. {_WITH_OLD_EXCEL}")
    return Finding("ok", "Excel is installed. Formulas spill in Excel 2021, 365 and later.")


def check_addin() -> Finding:
    path = installed_path()
    if not path.exists():
        return Finding("problem", f"{path} does not exist. {REINSTALL}")
    binding = this_python()
    try:
        with ExcelFile(path) as addin:
            source = "".join(addin.vba_modules().values())
    except Exception:  # the parsers of zip and of compound files each fail in many ways
        return Finding("problem", f"{path} is damaged. {REINSTALL}")
    source = " ".join(source.split())
    if " ".join(vba_string(binding.command).split()) not in source:
        return Finding("problem", f"It starts another Python, not {sys.executable}. {REINSTALL}")
    if dll_names()[0] not in source:
        built_for = "".join(re.findall(r"xlwings64-(\S+)\.dll", source)[:1])
        return Finding(
            "problem",
            f"It was built for xlwings {built_for}, but {metadata.version('xlwings')} is "
            f"installed. {REINSTALL}",
        )
    if any(" ".join(module.split()) not in source for module in vba_modules(binding).values()):
        return Finding("problem", f"It was built by another version of xlcal. {REINSTALL}")
    return Finding("ok", f"{path} matches this Python. It needs no 'Import Functions'.")


def check_dlls() -> Finding:
    """Both, since Excel's may not be the one that this Python can load."""
    folder, release = dll_folder(), f"xlwings=={metadata.version('xlwings')}"
    broken = [file.name for file in shipped_dlls() if not _is_intact(file)]
    if broken:
        mend = Step(f"Run 'pip install --force-reinstall --no-deps {release}'.", _RUN_INSTALLER)
        return Finding(
            "problem",
            f"Missing or damaged in {folder}: {' and '.join(broken)}. A virus scanner may have "
            f"done that. {mend}",
        )
    return Finding("ok", f"xlwings' DLLs are in {folder}.")


def _is_intact(file: metadata.PackagePath) -> bool:
    """By the hash that pip recorded."""
    path = Path(str(file.locate()))
    if not path.exists() or not file.hash:
        return path.exists()
    digest = hashlib.new(file.hash.mode, path.read_bytes()).digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=") == file.hash.value


def check_folders() -> Finding:
    second_copy = installed_path().parents[2] / "AddIns" / "xlcal.xlam"
    if second_copy.exists():
        return Finding(
            "problem",
            f"There is a second copy of the add-in, {second_copy}. Delete it: workbooks that use "
            "it show its path in their formulas on other computers.",
        )
    for variable in ("OneDrive", "OneDriveCommercial", "OneDriveConsumer"):
        if os.environ.get(variable) and Path(sys.prefix).is_relative_to(os.environ[variable]):
            return Finding(
                "note",
                f"{sys.prefix} is under OneDrive, which may keep its files online only. Mark it "
                "'Always keep on this device', or install xlcal in another folder.",
            )
    return Finding("ok", "Python is outside OneDrive. Workbooks may be anywhere.")


def check_permission() -> Finding:
    obstacles = registry.obstacles()
    if registry.defender_stops(sys.executable):
        obstacles.append(
            "Microsoft Defender's rule 'Block all Office applications from creating child "
            "processes' keeps Excel from starting Python. Ask your IT department to exempt "
            f"{sys.executable}."
        )
    if obstacles:
        return Finding("problem", f"{' '.join(obstacles)} {WITHOUT_ADD_IN}")
    return Finding("ok", "No Trust Center setting or Defender rule that blocks it was found.")


def check_connection() -> Finding:
    said = _python("-m", dll.__name__)
    if said != dll.ANSWERED:
        return Finding(
            "problem",
            f"A formula would fail: {said}. If nothing above explains that, ask your IT department "
            f"whether a virus scanner or a policy stops {sys.executable}. {WITHOUT_ADD_IN}",
        )
    return Finding("ok", "The DLL starts Python, and a function gives the right answer.")


def _python(*arguments: str) -> str:
    """The last line that this Python prints, when it is started as Excel starts it."""
    command = [sys.executable, *ISOLATION, "-X", "utf8", *arguments]
    # Not a pipe, which the DLL's server would inherit and could keep open past the timeout.
    with TemporaryFile() as output:
        try:
            subprocess.run(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=PATIENCE
            )
        except subprocess.TimeoutExpired:
            return f"no answer came in {PATIENCE:g} seconds"
        output.seek(0)
        lines = output.read().decode(errors="replace").strip().splitlines()
    return lines[-1] if lines else "it stopped without an answer"
