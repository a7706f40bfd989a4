import os

import pytest

# These checks need the Windows that .ci/windows sets up, so a plain `pytest` leaves them out.
if "XLCAL_INSTALLER" in os.environ:
    from tests.windows.wine import ADD_IN, DRIVE, EXCEL, Windows, set_up, wine
else:
    collect_ignore_glob = ["*"]


@pytest.fixture(scope="session")
def installation():
    """By the installer, where the registry says that Excel 2016 or later is installed."""
    wine("reg", "add", "\\".join(EXCEL), "/ve", "/d", "Excel.Application.16", "/f")
    run = set_up()
    assert run.status == 0, run.text
    return ADD_IN.read_bytes()


@pytest.fixture(scope="module")
def windows(installation):
    with Windows() as windows:
        yield windows


@pytest.fixture
def addin(installation):
    """The installed add-in, as it was before any other test changed it."""
    ADD_IN.write_bytes(installation)
    return ADD_IN


@pytest.fixture
def folder(tmp_path):
    path = DRIVE / "Comité de Łódź" / tmp_path.parent.name / tmp_path.name
    path.mkdir(parents=True)
    return path
