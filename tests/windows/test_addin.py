"""`addin install`, `doctor` and `uninstall`, with a real registry, real locks and the real DLL."""

import contextlib
import re
from importlib import metadata

import pytest

from tests.windows.wine import DRIVE, PREFIX, PYTHON, on_linux, on_windows, wine

XLWINGS = metadata.version("xlwings")
DLLS = [on_linux(PREFIX) / f"xlwings{bits}-{XLWINGS}.dll" for bits in (64, 32)]
USER, MACHINE = "HKEY_CURRENT_USER", "HKEY_LOCAL_MACHINE"
OFFICE = r"Software\Microsoft\Office\16.0"
DEFENDER = r"SOFTWARE\Policies\Microsoft\Windows Defender"
ASR = rf"{DEFENDER}\Windows Defender Exploit Guard\ASR"
RULE = "D4F940AB-401B-4EFC-AADC-AD5F3C50688A"
BLOCKED = (MACHINE, rf"{ASR}\Rules", RULE, "1")


@contextlib.contextmanager
def changed(path, content):
    """None takes the file away."""
    kept = path.rename(path.with_name(f"{path.name}.kept"))
    if content is not None:
        path.write_bytes(content)
    try:
        yield
    finally:
        kept.replace(path)


def states(run):
    lines = re.findall(r"(?m)^(ok|note|problem) +(\S+)", run.output.decode("utf-8"))
    return {link: state for state, link in lines}


def problems(run):
    return [link for link, state in states(run).items() if state != "ok"]


def test_the_command_installs_the_same_add_in(windows, installation, addin):
    addin.unlink()
    run = windows.xlcal("addin", "install")
    assert run.text.startswith(f"Installed {on_windows(addin)}. Restart Excel")
    assert addin.read_bytes() == installation


def test_after_the_installer_every_link_holds(windows, addin):
    run = windows.xlcal("doctor")
    assert (run.status, problems(run)) == (0, []), run.text
    assert len(states(run)) == 7 and f"calculate in {PYTHON}" in run.text


def test_uninstall_removes_only_the_add_in(windows, addin):
    own_macros = addin.with_name("PERSONAL.XLSB")
    own_macros.touch()
    assert windows.xlcal("addin", "uninstall").text == f"Removed {on_windows(addin)}."
    assert list(addin.parent.iterdir()) == [own_macros]
    assert "does not exist" in windows.check("check_addin")[1]
    own_macros.unlink()


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_while_excel_holds_the_add_in(windows, installation, addin, command):
    with windows.locking(addin):
        run = windows.xlcal("addin", command)
    assert run.status == 2 and "Close Excel" in run.text
    assert not re.search(r" --?[a-z]|another place", run.text)
    assert {path.name: path.read_bytes() for path in addin.parent.iterdir()} == {
        "xlcal.xlam": installation
    }


def test_an_empty_dll_fails_the_doctor(windows, addin):
    with changed(DLLS[0], b""):
        run = windows.xlcal("doctor")
    assert (run.status, problems(run)) == (1, ["DLL", "Connection"]), run.text
    assert f"could not load {DLLS[0].name}" in run.text


@pytest.mark.parametrize("content", [None, b"MZ"])
def test_the_dll_for_32_bit_excel_is_checked_too(windows, content):
    with changed(DLLS[1], content):
        state, text = windows.check("check_dlls")
    assert state == "problem" and DLLS[1].name in text and DLLS[0].name not in text


@pytest.mark.parametrize(
    ("server", "patience", "reason"),
    [
        (b"raise SystemExit", 90, "could not start Python (Python process exited before"),
        (b"import time; time.sleep(900)", 5, "no answer came in 5 seconds"),
    ],
)
def test_a_server_that_dies_or_hangs(windows, server, patience, reason):
    with changed(on_linux(PREFIX) / "Lib/site-packages/xlcal/excel/server.py", server):
        state, text = windows.check("check_connection", patience)
    assert state == "problem" and reason in text


def test_install_does_not_report_success_under_defenders_rule(windows, addin):
    with windows.setting(*BLOCKED):
        run = windows.xlcal("addin", "install")
    assert (run.status, problems(run)) == (1, ["Permission"])
    assert "Defender" in run.text and "xlcal addin lite" in run.text and "Installed" not in run.text


def test_on_arm_xlwings_comes_with_no_dll(windows, addin):
    record = on_linux(PREFIX) / f"Lib/site-packages/xlwings-{XLWINGS}.dist-info/RECORD"
    without_dlls = re.sub(rb".*\.dll,.*\n", b"", record.read_bytes())
    addin.unlink()
    with changed(record, without_dlls), changed(DLLS[0], None), changed(DLLS[1], None):
        install, doctor = windows.xlcal("addin", "install"), windows.xlcal("doctor")
    assert (install.status, doctor.status, addin.exists()) == (2, 1, False)
    for text in (install.text, doctor.text):
        assert "Windows on ARM" in text and "xlcal addin lite" in text and "virus" not in text


def test_python_from_the_store(windows, addin):
    name = "PythonSoftwareFoundation.Python.3.11_3.11.2544.0_x64__qbz5n2kfra8p0"
    home = DRIVE / "Program Files" / "WindowsApps" / name
    home.parent.mkdir(exist_ok=True)
    home.unlink(missing_ok=True)
    home.symlink_to(on_linux(PREFIX))
    addin.unlink()
    run = wine(on_windows(home / "python.exe"), "-m", "xlcal", "addin", "install")
    assert (run.status, addin.exists()) == (2, False)
    assert "Microsoft Store" in run.text and "xlcal addin lite" in run.text


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ((USER, rf"{OFFICE}\Excel\Security", "RequireAddinSig", 1), "signed"),
        (
            (MACHINE, r"Software\Policies\Microsoft\Office\16.0\Common", "vbaoff", 1),
            "VBA is turned",
        ),
        (
            (
                USER,
                rf"{OFFICE}\Excel\Resiliency\DisabledItems",
                "1A",
                r"c:\xlstart\XLCAL.xlam".encode("utf-16-le"),
            ),
            "Disabled Items",
        ),
        (BLOCKED, f"exempt {PYTHON}"),
        ((MACHINE, rf"{ASR}\Rules".replace("Policies\\", ""), RULE.lower(), 6), "Defender"),
        ((MACHINE, rf"{DEFENDER}\Policy Manager", "ASRRules", f"other=0|{RULE}=1"), "Defender"),
    ],
)
def test_settings_that_block_the_add_in(windows, setting, advice):
    with windows.setting(*setting):
        state, text = windows.check("check_permission")
    assert state == "problem" and advice in text and "xlcal addin lite" in text


def test_defenders_rule_may_only_audit_or_exempt_this_python(windows):
    with windows.setting(MACHINE, rf"{ASR}\Rules", RULE, "2"):
        assert windows.check("check_permission")[0] == "ok"
    for exempt, state in ((PYTHON, "ok"), (PREFIX, "ok"), (f"{PREFIX} 2", "problem")):
        exemption = (MACHINE, rf"{ASR}\ASROnlyExclusions", str(exempt), "0")
        with windows.setting(*BLOCKED), windows.setting(*exemption):
            assert windows.check("check_permission")[0] == state


@pytest.mark.parametrize(
    ("version", "said"), [("Excel.Application.15", "older"), ("", "not found")]
)
def test_an_excel_that_cannot_load_it(windows, version, said):
    key = ("HKEY_CLASSES_ROOT", r"Excel.Application\CurVer", "")
    windows.set_value(*key, version)
    state, text = windows.check("check_excel")
    windows.set_value(*key, "Excel.Application.16")
    assert state == "problem" and said in text
