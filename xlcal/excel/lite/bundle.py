"""main.py for xlwings Lite: the package's own modules, and a way to import them from one file."""

import ast
import inspect
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from xlcal.excel.lite import loader as lite_loader
from xlcal.excel.lite import plugin
from xlcal.messages import Option
from xlcal.notices import InputError
from xlcal.safe_write import save_bytes
from xlcal.version import VERSION

HEADER = f"""\
# xlcal {VERSION} for xlwings Lite, under the MIT licence. Written by `xlcal addin lite`.
# Paste all of this into main.py, and add the lines numpy and scipy to requirements.txt.
# Then run the script connect_xlcal, once in each workbook.
"""


def write_lite(path: Path) -> None:
    """main.py is a common name, so only one that xlcal wrote is replaced."""
    if path.is_file() and not path.read_bytes().startswith(b"# xlcal "):
        raise InputError(
            "{path} exists, and xlcal did not write it. Give {option} another name.",
            code="file_exists",
            path=str(path),
            option=Option("output"),
        )
    save_bytes(path, lite_source().encode())


def lite_source() -> str:
    sources = "".join(
        f'"{name}": """\\\n{_escaped(source)}""",\n\n' for name, source in _sources().items()
    )
    parts = [
        HEADER + inspect.getsource(lite_loader),
        f"SOURCES = {{\n{sources}}}\n\nload_from(SOURCES)\n",
        inspect.getsource(plugin),  # Lite finds its scripts and functions in main.py itself
    ]
    return "\n\n".join(parts)


def _sources() -> dict[str, str]:
    """Every module of xlcal that the functions import, directly or not."""
    sources: dict[str, str] = {}
    waiting = list(_imports(inspect.getsource(plugin)))
    while waiting:
        name = waiting.pop()
        spec = None if name in sources else find_spec(name)
        if spec and spec.origin:
            # The top of the package is the Python API, which reads and writes files.
            sources[name] = "" if name == "xlcal" else Path(spec.origin).read_text("utf-8")
            waiting += [name.rpartition(".")[0] or name, *_imports(sources[name])]
    return dict(sorted(sources.items()))


def _imports(source: str) -> Iterator[str]:
    """The modules of xlcal that `source` may import; some may turn out to be other names."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("xlcal"))
        elif isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("xlcal"):
            yield node.module
            spec = find_spec(node.module)
            if spec and spec.submodule_search_locations is not None:
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _escaped(source: str) -> str:
    """For a triple-quoted string, in ASCII so that no editor or clipboard can garble it."""
    source = source.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return source.encode("ascii", "backslashreplace").decode()
