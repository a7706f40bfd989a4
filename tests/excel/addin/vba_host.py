"""Runs an add-in's own VBA in pyOpenVBA's model of Excel, which hands its DLL calls to Python."""

import re
import warnings

from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter import EMPTY, VBAArray, VBAErrorValue, VBAObject, method

with warnings.catch_warnings(action="ignore"):  # about its use of pyparsing
    from oletools.olevba import VBA_Parser

DECLARED = """
Public bridge As Object, lastDllError As Long

Public Sub Prepare(given)
    Set bridge = given
End Sub

Public Function StrPtr(text)
    StrPtr = text
End Function

Public Function LoadLibraryW(fileName)
    lastDllError = bridge.Load(fileName)
    LoadLibraryW = IIf(lastDllError = 0, 1, 0)
End Function

Public Function XLPyDLLActivateAuto(ByRef result, ByVal config As String, ByVal mode As Long)
    result = bridge.Activate(config)
    If result = "" Then Set result = bridge Else XLPyDLLActivateAuto = -1
End Function
"""


def extracted(content):
    """Each module's source, as oletools finds it in the file."""
    macros = VBA_Parser("xlcal.xlam", data=content).extract_macros()
    return {name.rpartition(".")[0]: source for _, _, name, source in macros}


def error_value(number):
    """Excel's CVErr(number), as COM sends it."""
    return 0x800A0000 + number - 2**32


class Bridge(VBAObject):
    """Keeps each answer, and gives VBA its position."""

    def __init__(self, dll):
        self.dll, self.answers = dll, []

    @method
    def Load(self, path):
        return self.dll.load(path)

    @method
    def Activate(self, command):
        return self.dll.activate(command) or ""

    @method
    def CallUDF(self, module, function, arguments):
        self.answers.append(self.dll.call(module, function, over_com(arguments)))
        return len(self.answers) - 1


def over_com(value):
    if isinstance(value, VBAArray):
        rows, *columns = (range(low, high + 1) for low, high in value.bounds)
        if columns:
            return tuple(tuple(over_com(value.get([r, c])) for c in columns[0]) for r in rows)
        return tuple(over_com(value.get([r])) for r in rows)
    if isinstance(value, VBAErrorValue):
        return error_value(value.number)
    assert not isinstance(value, VBAObject), "Python must never be handed an object of Excel's"
    return None if value is EMPTY else value


class Excel:
    """`dll` has the methods load, activate and call: the real one, in tests/windows, or a Mock."""

    def __init__(self, content, dll, workbook=None, bridge=Bridge):
        self.app = ExcelApplication.open(workbook) if workbook else ExcelApplication()
        if not workbook:
            self.app.add_workbook()
        self.sheet = self.app.sheet(1)
        self.bridge = bridge(dll)
        for name, source in extracted(content).items():
            if name.startswith("Xlcal"):
                source = re.sub(r".*Declare PtrSafe.*", "", source)
                self.app.add_module(source.replace("Err.LastDllError", "lastDllError"), name=name)
        self.app.add_module(DECLARED, name="Declared")
        self.app.run("Prepare", self.bridge)

    def fill(self, rows):
        """Type them in from A1, and give the range in VBA."""
        for number, row in enumerate(rows, 1):
            for letter, cell in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", row, strict=False):
                if cell is not None:
                    self.sheet.set_value(f"{letter}{number}", cell)
        return f'Range("A1").Resize({len(rows)}, {len(rows[0])})'

    def evaluate(self, expression):
        return self.app.evaluate(expression)

    def call(self, expression):
        """What a call of a worksheet function, written in VBA, gives."""
        answer = self.evaluate(expression)
        return answer if isinstance(answer, str) else self.bridge.answers[answer]
