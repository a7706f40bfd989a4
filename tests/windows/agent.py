"""Runs in Windows Python, and does there what a test asks. Requests and answers are pickles."""

import os
import pickle
import subprocess
import sys
import tempfile
import winreg

import pythoncom
import variants
import win32con
import win32file
import win32gui

from xlcal.excel.addin import dll


class Agent:
    def __init__(self):
        self.locks = {}
        self.library = self.server = None

    def run(self, command, folder, timeout):
        """With its output redirected to a file, as `> out.txt` does."""
        with tempfile.TemporaryFile() as output:
            status = subprocess.run(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=timeout,
            ).returncode
            output.seek(0)
            return status, output.read()

    def check(self, name, patience=90):
        """One of the doctor's checks alone, which is far quicker than the command."""
        from xlcal.excel.addin import doctor  # slow to import

        doctor.PATIENCE = patience
        finding = getattr(doctor, name)()
        return finding.state, finding.text

    def lock(self, path):
        """As Excel holds a workbook: others may read it, but not write, rename or delete it."""
        access = win32con.GENERIC_READ | win32con.GENERIC_WRITE
        self.locks[path] = win32file.CreateFile(
            path, access, win32con.FILE_SHARE_READ, None, win32con.OPEN_EXISTING, 0, None
        )

    def unlock(self, path):
        self.locks.pop(path).Close()

    def show_window(self, kind):
        window_class = win32gui.WNDCLASS()
        window_class.lpszClassName = kind
        win32gui.RegisterClass(window_class)
        win32gui.CreateWindow(kind, "", 0, 0, 0, 1, 1, 0, 0, 0, None)

    def set_value(self, hive, key, name, value):
        """None deletes it."""
        kinds = {str: winreg.REG_SZ, int: winreg.REG_DWORD, bytes: winreg.REG_BINARY}
        with winreg.CreateKey(getattr(winreg, hive), key) as opened:
            if value is None:
                winreg.DeleteValue(opened, name)
            else:
                winreg.SetValueEx(opened, name, 0, kinds[type(value)], value)

    def load(self, path):
        """Windows' error number, or 0."""
        try:
            self.library = dll.load(path)
        except OSError as error:
            return error.winerror or 126  # ctypes hides the number of "module not found"
        return 0

    def activate(self, command):
        """The DLL's reason for a failure, if there is one."""
        try:
            self.server = dll.activate(self.library, command)
        except OSError as error:
            return str(error)
        return None

    def call(self, module, function, arguments):
        server = pythoncom.ObjectFromAddress(self.server, pythoncom.IID_IDispatch)
        method = server.GetIDsOfNames("CallUDF")
        return variants.invoke(self.server, method, module, function, list(arguments))


def serve():
    # The programs that this starts must not write among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    agent = Agent()
    while sys.stdin.buffer.peek():
        method, *arguments = pickle.load(sys.stdin.buffer)
        try:
            answer = True, getattr(agent, method)(*arguments)
        except Exception as error:
            answer = False, repr(error)
        pickle.dump(answer, answers)
        answers.flush()
