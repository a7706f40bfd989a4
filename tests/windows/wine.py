"""Wine as .ci/windows sets it up, and the Python that xlcal's installer puts there."""

import contextlib
import functools
import os
import pickle
import select
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

DRIVE = Path(os.environ["WINEPREFIX"], "drive_c")
INSTALLER = Path(os.environ["XLCAL_INSTALLER"])
PROFILE = DRIVE / "users" / os.environ["USER"]
HOME = PureWindowsPath("C:/users", os.environ["USER"], "AppData/Local/Programs/xlcal")
PREFIX = HOME / "python"
PYTHON = PREFIX / "python.exe"
ADD_IN = PROFILE / "AppData/Roaming/Microsoft/Excel/XLSTART/xlcal.xlam"
EXCEL = ("HKEY_CLASSES_ROOT", r"Excel.Application\CurVer")
TIMEOUT = 180  # seconds for any one request, on a machine that is busy with other checks
# The installed Python leaves a script's own folder off its path.
_START = "import sys; sys.path.append(sys.argv[1]); import agent; agent.serve()"


def on_linux(path):
    return DRIVE.joinpath(*path.parts[1:])


def on_windows(path):
    return str(PureWindowsPath("C:/", path.relative_to(DRIVE)))


def wine(*command):
    """Give its exit status, and its output. Through a pipe, or Windows Python could not start."""
    done = subprocess.run(
        ["wine", *command], input=b"", capture_output=True, timeout=TIMEOUT, cwd=DRIVE
    )
    return Run(done.returncode, done.stdout + done.stderr)


@functools.cache
def temporary():
    return on_linux(
        PureWindowsPath(wine("cmd", "/u", "/c", "echo %TEMP%").output.decode("utf-16-le").strip())
    )


def set_up(*arguments):
    return reported(wine(INSTALLER, "/S", *arguments))


def reported(run):
    """A silent run of the installer or the uninstaller, with what a dialog would have said."""
    report = temporary() / "xlcal-setup.txt"
    return Run(run.status, report.read_text("utf-16").encode() if report.exists() else b"")


@dataclass
class Run:
    status: int
    output: bytes

    @property
    def text(self):
        """On one line, however it was wrapped."""
        return " ".join(self.output.decode("utf-8").split())


class Windows:
    """One Windows process. It has the methods of agent.Agent."""

    def __init__(self, folder=DRIVE, python=PYTHON):
        self._agent = subprocess.Popen(
            ["wine", python, "-c", _START, f"Z:{Path(__file__).parent}"],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,  # Windows Python cannot start with a Unix file here
        )
        threading.Thread(target=self._relay_errors, daemon=True).start()

    def __getattr__(self, method):
        return lambda *arguments: self._ask(method, *arguments)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._agent.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._agent.wait(TIMEOUT)
        self._agent.kill()

    def python(self, *arguments, folder=DRIVE):
        return Run(*self.run([str(PYTHON), *arguments], on_windows(folder), TIMEOUT - 10))

    def xlcal(self, *arguments, folder=DRIVE):
        return self.python("-m", "xlcal", *arguments, folder=folder)

    @contextlib.contextmanager
    def setting(self, hive, key, name, value):
        self.set_value(hive, key, name, value)
        try:
            yield
        finally:
            self.set_value(hive, key, name, None)

    @contextlib.contextmanager
    def locking(self, path):
        self.lock(on_windows(path))
        try:
            yield
        finally:
            self.unlock(on_windows(path))

    def _relay_errors(self):
        while said := os.read(self._agent.stderr.fileno(), 4096):
            os.write(2, said)

    def _ask(self, *request):
        pickle.dump(request, self._agent.stdin)
        self._agent.stdin.flush()
        if not select.select([self._agent.stdout], [], [], TIMEOUT)[0]:
            self._agent.kill()
            raise TimeoutError(f"Windows gave no answer to {request[0]}")
        succeeded, answer = pickle.load(self._agent.stdout)
        assert succeeded, answer
        return answer
