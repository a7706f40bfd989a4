"""The exchange between the add-in and a button's work, which runs in a thread of its own.

    add-in: press Rank      Python: active
    add-in: done Book1 ...  Python: status Reading Book1
    add-in: done            Python: wait
    add-in: done            Python: end

So a button is plain code that calls Excel and waits for the answer, although only Excel can call.
"""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

import xlwings as xw

from xlcal.excel.ribbon.excel import LONGEST_STATUS, Cancelled, Excel, Refused

GAP = "\x1f"
# Seconds. After a longer call, Excel would say that it is waiting for another program.
_PATIENCE = 1.0


class Conversation:
    def __init__(self, work: Callable[[Excel], str]) -> None:
        """`work` gives the last words for the status bar."""
        self._orders, self._replies = SimpleQueue[list[str]](), SimpleQueue[list[str]]()
        self._is_reply_due = self._is_abandoned = False
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def next_order(self, reply: list[str]) -> list[str]:
        if self._is_reply_due:
            self._replies.put(reply)
        try:
            order = self._orders.get(timeout=_PATIENCE)
        except Empty:
            order = ["wait"]
        self._is_reply_due = order[0] not in ("wait", "end")
        return order

    def abandon(self) -> None:
        """Let work that the add-in has stopped listening to end, and delete its copies."""
        self._is_abandoned = True
        self._replies.put([])

    def _run(self, work: Callable[[Excel], str]) -> None:
        last_words = ""
        try:
            last_words = work(Excel(self._order))
        except Cancelled:
            pass
        finally:
            self._orders.put(["end", last_words[:LONGEST_STATUS]])

    def _order(self, *fields: str) -> list[str]:
        self._orders.put(list(fields))
        reply = [] if self._is_abandoned else self._replies.get()
        if not reply:
            raise Cancelled
        if reply[0] == "refused":
            raise Refused(" ".join(reply[1:]))
        return reply[1:]


_current: Conversation | None = None


@xw.func
def next_order(reply: Any) -> Any:
    """Take the add-in's reply to the last order, or a press of a button, and give the next."""
    global _current
    fields = reply.split(GAP)
    if fields[0] == "press":
        if _current:
            _current.abandon()
        _current = Conversation(lambda excel: _press(fields[1], excel))
    if _current is None:
        raise RuntimeError("Python was stopped in the middle of the work")
    return GAP.join(field.replace(GAP, " ") for field in _current.next_order(fields))


def _press(button: str, excel: Excel) -> str:
    try:
        from xlcal.excel.ribbon.buttons import press  # slow to import, so not within a call
    except Exception as error:
        excel.warn(f"xlcal is damaged ({error}). Close Excel, and run xlcal's installer again.")
        return ""
    return press(button, excel)
