"""xlcal-setup.exe and its uninstaller. Each test leaves xlcal installed."""

import shutil
import stat
from importlib import metadata

import pytest

from tests.source import ROOT
from tests.windows.test_addin import ASR, RULE
from tests.windows.wine import (
    ADD_IN,
    DRIVE,
    HOME,
    INSTALLER,
    PROFILE,
    PYTHON,
    Windows,
    on_linux,
    on_windows,
    reported,
    set_up,
    temporary,
    wine,
)

pytestmark = pytest.mark.usefixtures("installation")

INSTALLED = on_linux(HOME)
PACKAGES = INSTALLED / "python/Lib/site-packages"
LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\xlcal"


def uninstall():
    """From a copy, as the uninstaller itself does, but so that its end can be waited for."""
    copy = shutil.copy(INSTALLED / "uninstall.exe", DRIVE / "uninstall.exe")
    script = DRIVE / "uninstall.cmd"  # since _?= takes no quotes, even around a space
    script.write_text("C:\\uninstall.exe /S _?=%LOCALAPPDATA%\\Programs\\xlcal\r\n")
    run = reported(wine("cmd", "/c", on_windows(script)))
    copy.unlink()
    return run


def test_it_installs_the_templates_the_command_and_every_licence():
    for template in (ROOT / "workbook_templates").glob("*.xlsx"):
        installed = INSTALLED / "Templates" / template.name
        assert installed.read_bytes() == template.read_bytes()
        assert not installed.stat().st_mode & stat.S_IWUSR
    assert "xlcal, version" in wine("cmd", "/c", str(HOME / "xlcal.cmd"), "--version").text
    licensed = {path.parent.name.rpartition("-")[0] for path in INSTALLED.glob("Licences/*/*")}
    shipped = {each.name for each in metadata.distributions(path=[str(PACKAGES)])}
    assert licensed >= shipped | {"xlcal", "numpy", "xlwings", "python", "openssl", "vc14_runtime"}
    assert not (PACKAGES / "xlwings/pro").exists()


def test_it_asks_for_no_administrator():
    for program in (INSTALLER, INSTALLED / "uninstall.exe"):
        assert b'requestedExecutionLevel level="asInvoker"' in program.read_bytes()
    assert wine("reg", "query", LISTING, "/v", "UninstallString").status == 0


def test_its_python_ignores_the_users_own_packages(monkeypatch):
    own = PROFILE / "AppData/Roaming/Python/Python311/site-packages"
    own.mkdir(parents=True, exist_ok=True)
    for name in ("numpy.py", "usercustomize.py"):
        (own / name).write_text("raise SystemExit('the user\\'s own')")
    monkeypatch.setenv("PYTHONPATH", on_windows(own))
    code = "import sys, numpy; print(all(p.startswith(sys.prefix) for p in sys.path))"
    run = wine(str(PYTHON), "-c", code)
    shutil.rmtree(own)
    assert run.text == "True"


@pytest.mark.parametrize("sign", ["its window", "the add-in", "its Python"])
def test_while_excel_is_open_nothing_is_changed(sign):
    # From another folder, or this Python would itself be a sign.
    other = DRIVE / "Other Python"
    if not other.exists():
        shutil.copytree(INSTALLED / "python", other)
    python = PYTHON if sign == "its Python" else on_windows(other / "python.exe")
    (mark := PACKAGES / "mark").touch()
    with Windows(python=python) as excel:
        if sign == "its window":
            excel.show_window("XLMAIN")
        elif sign == "the add-in":
            excel.lock(on_windows(ADD_IN))
        else:
            excel.load("kernel32")
        for run in (set_up(), uninstall()):
            assert run.status == 2 and "Excel is open" in run.text
    assert ADD_IN.exists() and mark.exists()
    mark.unlink()


def test_it_upgrades_in_place_and_says_if_the_add_in_cannot_work(installation):
    (stale := PACKAGES / "xlcal/of_the_earlier_version.py").touch()
    ADD_IN.write_bytes(b"earlier")
    filled = INSTALLED / "Templates/grid.xlsx"
    filled.chmod(0o644)
    filled.write_bytes(b"scores")
    rule = (rf"HKLM\{ASR}\Rules", "/v", RULE, "/f")
    wine("reg", "add", *rule, "/d", "1")
    run = set_up()
    wine("reg", "delete", *rule)
    assert run.status == 1 and "cannot work yet" in run.text and f"exempt {PYTHON}" in run.text
    assert "xlcal addin" not in run.text
    assert not stale.exists() and ADD_IN.read_bytes() == installation
    assert filled.read_bytes() == b"scores"
    names = ["Licences", "Templates", "python", "uninstall.exe", "xlcal.cmd"]
    assert sorted(path.name for path in INSTALLED.iterdir()) == names
    filled.chmod(0o444)


def test_it_deletes_no_folder_that_it_did_not_make():
    (own := DRIVE / "Tools/python").mkdir(parents=True, exist_ok=True)
    (own / "mine.py").touch()
    run = set_up(r"/D=C:\Tools")
    assert run.status == 2 and "holds other files" in run.text
    assert list(own.parent.rglob("*")) == [own, own / "mine.py"]


def test_uninstalling_leaves_only_the_chairs_own_files():
    (own := INSTALLED / "Templates/my scores.xlsx").touch()
    (macros := ADD_IN.with_name("PERSONAL.XLSB")).touch()
    (temporary() / "xlcal-ribbon-crashed/0").mkdir(parents=True)
    assert uninstall().status == 0
    left = [path for path in PROFILE.rglob("*") if "xlcal" in str(path.relative_to(PROFILE))]
    assert sorted(left) == [INSTALLED, own.parent, own] and macros.exists()
    assert wine("reg", "query", LISTING).status != 0
    macros.unlink()
    assert set_up().status == 0 and own.exists()
    own.unlink()
