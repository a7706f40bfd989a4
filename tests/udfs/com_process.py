"""xlwings' own Windows code, run in a process of its own with stand-ins for the Windows modules.

It starts as the add-in's command starts it. Calls then come pickled on stdin instead of over COM.
"""

import asyncio  # noqa: F401  (these choose their parts by the platform, so they go first)
import concurrent.futures.thread  # noqa: F401
import ctypes
import datetime
import os
import pickle
import sys
from unittest.mock import MagicMock, patch

import numpy  # noqa: F401
import openpyxl  # noqa: F401

WINDOWS_MODULES = (
    "pythoncom pywintypes win32api win32con win32event win32gui win32process win32timezone "
    "win32com win32com.client win32com.server win32com.server.dispatcher win32com.server.policy "
    "win32com.server.util"
)

for name in WINDOWS_MODULES.split():
    sys.modules[name] = MagicMock()
sys.modules["pywintypes"].TimeType = datetime.datetime
sys.modules["pythoncom"].__file__ = "pythoncom.dll"
sys.modules["win32com"].server.util.unwrap.side_effect = ValueError("not a Python object")
ctypes.windll = ctypes.oledll = ctypes.PyDLL = MagicMock()

with patch.object(sys, "platform", "win32"):
    import xlwings
    from xlwings.com_server import XLPython


def serve(class_id):
    """In place of the loop that waits for COM messages."""
    print(f"serving {class_id} in {os.getcwd()}", file=sys.stderr)
    while True:
        try:
            module, function, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        pickle.dump(XLPython().CallUDF(module, function, arguments), sys.stdout.buffer)
        sys.stdout.flush()


xlwings.serve = serve
xlwings._xlwindows.Apps.cleanup = lambda: print("would end other Excels", file=sys.stderr)

from xlcal.excel.server import main  # noqa: E402

main(sys.argv[1])
