"""The shape of the project: which way imports point, and what the wheel holds."""

import ast
import os
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import fields
from graphlib import TopologicalSorter

import pytest

import xlcal
from tests.source import PACKAGES, ROOT, modules, shipped
from xlcal.settings import Options, Settings

READING = [
    *("vocabulary", "layout", "findings", "raw", "look_up", "tables", "extract", "receipt"),
    *("detect", "clean", "checks", "books", "stored", "plans", "as_read"),
    *("questions", "attempt", "from_file", "from_range"),
]
# A module imports only from its own layer and earlier ones. A subpackage may be a layer of its own.
LAYERS = [
    *(
        "version",
        "messages",
        "notices",
        "safe_write",
        "backups",
        "scale",
        "reviews",
        "ranks",
        "settings",
    ),
    *("panel", "sheets", "reading"),
    *(f"reading.{name}" for name in READING),
    *("methods", "diagnostics", "decisions", "results"),
    *(
        "result_parts",
        "pipeline",
        "report",
        "report.workbook",
        "working_file",
        "assignment",
        "api",
        "udfs",
    ),
    *("templates", "excel", "excel.addin", "excel.lite", "excel.templates", "excel.ribbon"),
    *("cli", "__main__"),
]
# Neighbours that must not know of each other, whichever comes first.
STRANGERS = [
    ("methods.qp", "methods.combined"),
    ("reading", "methods"),
    ("reading.detect", "reading.clean"),
    ("reading.detect", "reading.extract"),
    ("reading.detect", "reading.stored.template"),
    ("excel.addin", "excel.templates"),
    ("excel.addin", "excel.lite"),
]
MOST_MODULES = 13  # in one folder


def imports():
    """Pairs of module names, without `xlcal.`: the importer and what it imports."""
    names = {name for name, _ in modules()}
    for name, tree in modules():
        for node in ast.walk(tree) if name != "xlcal" else ():
            if isinstance(node, ast.ImportFrom):
                parts = [f"{node.module}.{alias.name}" for alias in node.names]
                targets = [part if part in names else node.module for part in parts]
            else:
                targets = [a.name for a in node.names] if isinstance(node, ast.Import) else []
            for target in targets:
                if target.startswith("xlcal."):
                    yield name.removeprefix("xlcal."), target.removeprefix("xlcal.")


def is_in(name, package):
    return f"{name}.".startswith(f"{package}.")


def layer(name):
    return max(number for number, package in enumerate(LAYERS) if is_in(name, package))


def test_imports_point_one_way():
    assert [pair for pair in imports() if layer(pair[1]) > layer(pair[0])] == []


@pytest.mark.parametrize("packages", STRANGERS, ids=" and ".join)
def test_neighbours_stay_apart(packages):
    known = [
        pair
        for pair in imports()
        if all(map(is_in, pair, packages)) or all(map(is_in, pair, packages[::-1]))
    ]
    assert known == []


def test_no_modules_import_each_other_in_a_circle():
    graph = TopologicalSorter()
    for importer, imported in imports():
        graph.add(importer, imported)
    assert list(graph.static_order())  # raises CycleError, with the circle


def test_no_folder_is_a_heap():
    sizes = Counter(path.parent for path, _ in shipped() if path.match("[!_]*.py"))
    assert [folder for folder, size in sizes.items() if size > MOST_MODULES] == []


def test_options_and_settings_have_the_same_names():
    assert list(Options.__annotations__) == [field.name for field in fields(Settings)]


def test_every_public_name_resolves():
    assert [name for name in xlcal.__all__ if not hasattr(xlcal, name)] == []


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    for name in PACKAGES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True, cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(tmp_path / "site")
    assert held == {installed.as_posix() for _, installed in shipped()}

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(tmp_path) in python("-c", "import xlcal.udfs as u; print(u.__file__)")
    python("-m", "xlcal", "template", "example", "-o", "a.xlsx")
    assert "to discuss" in python("-m", "xlcal", "process", "a.xlsx")
