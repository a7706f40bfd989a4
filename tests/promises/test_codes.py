"""A script may test any code of an error or a notice, so none may change unnoticed."""

from pathlib import Path

from docs.generate import codes
from xlcal import notices

FROZEN = set((Path(__file__).with_name("1.0.0") / "codes.txt").read_text("utf-8").split())


def test_no_released_code_is_gone():
    assert FROZEN - codes().keys() == set()


def test_the_default_code_is_listed():
    assert notices.InputError("").code in FROZEN
