import re
import threading

from tests.source import ROOT
from xlcal.excel.ribbon import conversation


def test_excel_is_told_to_wait_while_long_work_goes_on(monkeypatch):
    monkeypatch.setattr(conversation, "_PATIENCE", 0.01)
    may_end = threading.Event()

    def work(excel):
        may_end.wait()
        return excel.ask("Who?", str)

    def after_waiting(reply):
        while (order := talk.next_order(reply)) == ["wait"]:
            reply = ["done"]
        return order

    talk = conversation.Conversation(work)
    assert [talk.next_order(["done"]) for _ in range(2)] == [["wait"]] * 2
    may_end.set()
    assert after_waiting(["done"]) == ["ask", "Who?", ""]
    assert after_waiting(["done", "Ann"]) == ["end", "Ann"]


def test_the_manual_lists_each_call_that_only_excel_can_run():
    source = (ROOT / "xlcal/excel/addin/vba/ExcelOnly.bas").read_text()
    manual = (ROOT / "docs/excel.md").read_text("utf-8")
    calls = re.findall(r"\b(?:Application|book)\.([A-Z][\w.]+)", source)
    assert len(calls) == 10 and [call for call in calls if f"{call}`" not in manual] == []
