"""A chair at pyOpenVBA's model of Excel, with the add-in's own VBA behind each button.

The model lacks what ExcelOnly.bas calls, so stand-ins for those members are added here. Their
parameters are as in Microsoft's reference.
"""

import csv
import re
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree

from pyopenvba.apps.excel import _io, _model
from pyopenvba.interpreter import EMPTY, VBAArray, VBAObject, member, method
from pyopenvba.interpreter._objects import setter
from pyopenvba.interpreter._values import MISSING, NOTHING, VBAInt, error

from tests.excel.addin.vba_host import Bridge, Excel, over_com
from xlcal.excel.addin.build import ribbon_xml
from xlcal.excel.ribbon.conversation import GAP

CANCEL = object()
OK = object()  # with whatever the dialog suggests
CSV, XLSX = 6, 51
CALLBACKS = {
    each.get("label"): each.get("onAction")
    for each in ElementTree.fromstring(ribbon_xml()).iter()
    if each.get("onAction")
}
# What only someone at a terminal could act on.
JARGON = r"(?<![\w-])--?[a-z]+\b|xlcal (process|update|assign|template|addin|doctor)|[Tt]erminal"


class _Application(VBAObject):
    @setter("EnableCancelKey")
    def _cancel_key(self, value):
        self.chair.cancel_key = int(value)

    @method
    def OnTime(self, EarliestTime, Procedure, LatestTime, Schedule):
        self.chair.later.append(Procedure.rpartition("!")[2])

    @method
    def GetOpenFilename(self, FileFilter, FilterIndex, Title, ButtonText, MultiSelect):
        assert MultiSelect is True
        if (paths := self.chair.answer(Title)) is CANCEL:
            return False
        chosen = VBAArray([(1, len(paths))])
        for number, path in enumerate(paths, 1):
            chosen.set([number], str(path))
        return chosen

    @method
    def GetSaveAsFilename(self, InitialFilename, FileFilter, FilterIndex, Title, ButtonText):
        path = self.chair.answer(
            f"{Title} [{InitialFilename}]", self.chair.folder / InitialFilename
        )
        return path is not CANCEL and str(path)

    @member
    def FileDialog(self, fileDialogType):
        assert fileDialogType == 4
        return _FolderPicker(self.chair)


class _FolderPicker(VBAObject):
    def __init__(self, chair):
        self.chair = chair

    @setter("Title")
    def _title(self, value):
        self.title = value

    @method
    def Show(self):
        self.chosen = self.chair.answer(self.title)
        return VBAInt(0 if self.chosen is CANCEL else -1, "Long")

    @member
    def SelectedItems(self, Index):
        return [str(self.chosen)][int(Index) - 1]


class _Workbook(VBAObject):
    @member
    def ReadOnly(self):
        return getattr(self, "is_read_only", False)

    @member
    def FileFormat(self):
        return VBAInt(getattr(self, "file_format", XLSX), "Long")

    @method
    def SaveCopyAs(self, Filename):
        self.application.chair.happens("copy")
        was_saved = self.saved
        _io.save_workbook(self, Path(Filename))
        self.saved = was_saved
        return EMPTY

    @method
    def SaveAs(self, Filename, FileFormat):
        assert FileFormat in (XLSX, MISSING)
        self.application.chair.happens("copy")
        return self.SaveAs(Filename)

    @method
    def Close(self, SaveChanges, Filename, RouteWorkbook):
        assert SaveChanges is False
        self.application.chair.happens("close")
        self.Close(SaveChanges)
        self.application.chair.release(self)
        self.application.chair.happens("closed")
        return EMPTY


class _Workbooks(VBAObject):
    @method
    def Open(self, Filename):
        self.application.chair.happens("open")
        return self.application.chair.open(Path(Filename))


class _Sheets(VBAObject):
    @method
    def Copy(self, Before, After):
        [sheet] = self.vba_items()
        return sheet.Copy()


def add_stand_ins(monkeypatch):
    for stand_in in (_Application, _Workbook, _Workbooks, _Sheets):
        members = getattr(_model, stand_in.__name__[1:])._vba_members
        for name, spec in stand_in._vba_members.items():
            monkeypatch.setitem(members, name, spec)


class ThisPython:
    """In place of the DLL and Windows, with their methods."""

    def load(self, path):
        return 0

    def activate(self, command):
        return None

    def call(self, module, function, arguments):
        return getattr(import_module(module), function)(*arguments)


class _Bridge(Bridge):
    @method
    def CallUDF(self, module, function, arguments):
        chair, [reply] = self.chair, over_com(arguments)
        chair.happens("call")
        reply = GAP.join(map(chair.for_python, reply.split(GAP)))
        order = self.dll.call(module, function, [reply]).split(GAP)
        if order[0] == "status":
            chair.statuses.append(order[1])
        return GAP.join(map(chair.for_excel, order))


class Chair:
    """`folder` has their files, and `temporary` is where Python keeps its own."""

    def __init__(self, addin, dll, folder, temporary):
        self.folder, self.temporary = folder, temporary
        self.excel = Excel(addin, dll, bridge=_Bridge)
        self.app = self.excel.app
        self.app.application.chair = self.excel.bridge.chair = self
        self.app.interpreter.show_message = self._message
        self.app.interpreter.ask_for_input = self._input
        self.app.workbook.Close()
        self.events, self.later = {}, []

    def for_python(self, field):
        return field

    def for_excel(self, field):
        return field

    def hold(self, book):
        """Excel locks a file that it has open."""

    def release(self, book):
        pass

    def block(self, path):
        """Keep the file from being replaced, as another program can on Windows."""
        path.chmod(0o444)

    def open(self, path):
        book = self.app.open_workbook(path)
        self.hold(book)
        return book

    def open_csv(self, path):
        book = self.type_in(list(csv.reader(path.read_text("utf-8").splitlines())))
        book.sheets_[0].name, book.name, book.path = path.stem, path.name, str(path.parent)
        book.saved, book.file_format = True, CSV
        self.hold(book)
        return book

    def type_in(self, rows):
        book = self.app.add_workbook()
        self.excel.sheet = self.app.sheet(1, workbook=book)
        self.excel.fill(rows)
        return book

    def sheet(self, name=1):
        return self.app.sheet(name, workbook=self.active)

    def select(self, cells):
        self.active.active_sheet.Range(cells).Select()

    @property
    def active(self):
        return self.app.application.active_book

    @property
    def open_names(self):
        return [book.name for book in self.app.workbooks()]

    @property
    def status(self):
        return self.app.application.StatusBar()

    def press(self, label, *answers):
        """Give the text of each dialog. Those that ask something take the answers in turn."""
        self.answers, self.dialogs, self.statuses = list(answers), [], []
        self.cancel_key = None
        self.app.run(CALLBACKS[label], NOTHING)
        assert not self.answers, self.dialogs
        assert self.cancel_key == 0
        assert all(len(text) <= 255 for text in (*self.statuses, self.status or ""))
        for text in (*self.dialogs, *self.statuses):
            assert len(text) <= 1024
            assert not re.search(f"{JARGON}|xlcal-ribbon|fault in xlcal", text), text
        self.check_copies_are_gone()
        return self.dialogs

    def check_copies_are_gone(self):
        assert list(self.temporary.glob("xlcal-ribbon-*")) == []

    def once(self, event, action):
        self.events[event] = action

    def refuse(self, event):
        def action():
            raise error(1004, "Not now.")

        self.once(event, action)

    def happens(self, event):
        self.events.pop(event, lambda: None)()

    def answer(self, text, suggested=None):
        self.dialogs.append(text)
        assert self.answers, self.dialogs
        answer = self.answers.pop(0)
        return suggested if answer is OK else answer

    def _message(self, prompt, style, title):
        self.dialogs.append(prompt)
        return VBAInt(1, "Integer")

    def _input(self, prompt, title, default):
        answer = self.answer(f"{prompt} [{default}]", default)
        return "" if answer is CANCEL else str(answer)
