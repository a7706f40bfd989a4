"""Whatever is ranked, the ribbon speaks of buttons and cells, in dialogs that VBA can show."""

import re

import pytest

from tests.excel.ribbon.host import JARGON
from tests.files import SAMPLES
from xlcal.excel.ribbon.asking import confirmed
from xlcal.excel.ribbon.excel import Cancelled, Excel
from xlcal.messages import worded_for
from xlcal.notices import InputError
from xlcal.working_file.runs import work_out

FILES = sorted(path for kind in ("layouts", "organisers") for path in (SAMPLES / kind).iterdir())


def said_while_ranking(path, target):
    """The chair takes each first answer, and knows no scale."""
    said = []

    def order(verb, text, default):
        said.append(text)
        return [default or "1" * text.endswith("number:")]

    with worded_for("ribbon"):
        try:
            output = confirmed(Excel(order), lambda given: work_out([path], target, given), {})
        except Cancelled:
            return said, []
        except InputError as refusal:
            return said, [str(refusal.parts)]
    return said, [notice.message for notice in output.result.notices]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_no_dialog_or_notice_names_an_option(path, tmp_path):
    dialogs, others = said_while_ranking(path, tmp_path / "result.xlsx")
    assert dialogs + others and all(len(text) <= 1024 for text in dialogs)
    assert [text for text in dialogs + others if re.search(JARGON, text)] == []
