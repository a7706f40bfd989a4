"""The ribbon's tests again, through the installed add-in, xlwings' DLL, COM and Windows' locks."""

from pathlib import Path, PureWindowsPath

import pytest

from tests.excel.ribbon.host import Chair, add_stand_ins
from tests.excel.ribbon.test_buttons import *  # noqa: F403
from tests.windows.wine import DRIVE, Windows, on_linux, on_windows, temporary

OFFICE = r"Software\Microsoft\Office\16.0"


class ChairOnWindows(Chair):
    """The model of Excel runs on Linux, so paths are turned on their way."""

    def __init__(self, addin, windows, folder):
        self.windows, self.held = windows, set()
        super().__init__(addin, windows, folder, temporary())

    def for_python(self, field):
        return on_windows(Path(field)) if field.startswith(str(DRIVE)) else field

    def for_excel(self, field):
        return str(on_linux(PureWindowsPath(field))) if field.startswith("C:\\") else field

    def hold(self, book):
        self.block(Path(book.path, book.name))

    def block(self, path):
        if path not in self.held:
            self.held.add(path)
            self.windows.lock(on_windows(path))

    def release(self, book):
        self.let_go(self.held & {Path(book.path, book.name)})

    def let_go(self, paths):
        for path in list(paths):
            self.held.remove(path)
            self.windows.unlock(on_windows(path))


@pytest.fixture(scope="module")
def excels_process(installation):
    """Started in a workbook's folder, whose modules must not be imported."""
    folder = DRIVE / "Attachments"
    folder.mkdir(exist_ok=True)
    for name in ("xlcal", "openpyxl", "xlsxwriter"):
        (folder / f"{name}.py").write_text("raise SystemExit")
    with Windows(folder) as process:
        yield process


@pytest.fixture
def chair(addin, excels_process, folder, monkeypatch):
    add_stand_ins(monkeypatch)
    chair = ChairOnWindows(addin.read_bytes(), excels_process, folder)
    yield chair
    chair.let_go(chair.held)


def test_check_set_up(chair):
    [said] = chair.press("Check set-up")
    assert said.startswith("All is well. xlcal ") and len(chair.statuses) > 6


def test_check_set_up_names_what_is_in_the_way(chair, addin):
    addin.write_bytes(b"")
    signed = ("HKEY_CURRENT_USER", rf"{OFFICE}\Excel\Security", "RequireAddinSig", 1)
    with chair.windows.setting(*signed):
        [said] = chair.press("Check set-up")
    assert "is damaged. Close Excel, and run xlcal's installer again." in said
    assert "Only signed add-ins" in said


def test_the_copies_of_work_in_another_excel_are_left_alone(chair, scores):
    in_use = temporary() / "xlcal-ribbon-other" / "in use"
    in_use.parent.mkdir()
    in_use.touch()
    chair.block(in_use)
    chair.check_copies_are_gone = lambda: None
    chair.press("Rank", "")
    assert list(temporary().glob("xlcal-ribbon-*")) == [in_use.parent]
    chair.let_go([in_use])
    chair.press("Rank", "")
    assert not in_use.parent.exists()
