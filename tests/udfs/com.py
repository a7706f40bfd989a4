"""Calls a worksheet function through xlwings' CallUDF, with values shaped as COM sends them."""

import pickle
import subprocess
import sys
from pathlib import Path

MISSING = -2147352572


def error_value(number):
    """Excel's CVErr(number), as COM sends it."""
    return 0x800A0000 + number - 2**32


def com_range(rows):
    """Tuples, with every number a float."""
    return tuple(tuple(float(cell) if type(cell) is int else cell for cell in row) for row in rows)


class Server:
    def __init__(self):
        self._process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("com_process.py"), "{1234}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def call(self, function, *arguments, module="xlcal.udfs"):
        pickle.dump((module, function, arguments), self._process.stdin)
        self._process.stdin.flush()
        try:
            return pickle.load(self._process.stdout)
        except EOFError:
            raise AssertionError(self.stop()) from None

    def stop(self):
        """What it wrote to stderr."""
        return self._process.communicate()[1].decode()
