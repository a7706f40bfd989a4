import tempfile

import pytest

from tests.excel.ribbon.host import Chair, ThisPython, add_stand_ins
from xlcal.excel.addin.binding import Binding
from xlcal.excel.addin.build import addin_bytes


@pytest.fixture(scope="session")
def ribbon_addin():
    return addin_bytes(Binding("python.exe", "C:"))


@pytest.fixture
def chair(ribbon_addin, tmp_path, monkeypatch):
    """With this Python behind the buttons. tests/windows has one with the real DLL."""
    folder, temporary = tmp_path / "Comité", tmp_path / "temp"
    folder.mkdir()
    temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    add_stand_ins(monkeypatch)
    return Chair(ribbon_addin, ThisPython(), folder, temporary)
