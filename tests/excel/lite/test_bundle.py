import inspect
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy
import pytest
import scipy
import xlwings as xw
from packaging.requirements import Requirement

from tests.builders import TABLE_1
from tests.source import ROOT, shipped
from xlcal import udfs
from xlcal.excel.lite import plugin
from xlcal.excel.lite.bundle import lite_source
from xlcal.excel.templates import example
from xlcal.notices import InputError

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
# Records what main.py tells xlwings, which does nothing with it outside Excel.
XLWINGS = """
def func(function=None, **options):
    return function or func

script, BookAsync = func, object

def arg(name, **options):
    def record(function):
        vars(function).setdefault("options", {})[name] = options
        return function
    return record
"""
RUN = """
import asyncio, contextlib, importlib.util, io, json, runpy, sys
sys.path.insert(0, sys.argv[1])
assert not any(map(importlib.util.find_spec, ["xlcal", "openpyxl", "click"]))
if sys.argv[2] == "pasted":
    for _ in range(2):
        main = runpy.run_path(sys.argv[1] + "/main.py")
else:
    sys.path.append(sys.argv[1] + "/wheel")
    main = vars(importlib.import_module(sys.argv[2]))
answers = {key: main[name](*arguments) for key, (name, *arguments) in json.load(sys.stdin).items()}
empty_book = type("Book", (), {"sheets": []})
with contextlib.redirect_stdout(io.StringIO()) as printed:
    asyncio.run(main["connect_xlcal"](empty_book))
answers["script"] = printed.getvalue()
print(json.dumps(answers | {"options": main["RATE_SCORES"].options}))
"""


def zeros_for_blanks(rows):
    return [[cell or 0 for cell in row] for row in rows]


WORKSHOP = example.workshop()
WHOLE = [[int(cell) if isinstance(cell, float) else cell for cell in row] for row in WORKSHOP]
MOSTLY_ZEROS = [[0, 0, 1], [0, 1, 0]]
SAME = {name: [name, WHOLE if name.startswith("REVIEW") else TABLE_1] for name in udfs.__all__} | {
    "REVIEW_LIST": ["REVIEW_LIST", [[4, None], [2, 3]], [["Ann"], ["Bob"]], [["A", "B"]]],
    "decisions": ["REVIEW_RANKING", WHOLE, [[8]], [[1]], [[10]]],
    "error": ["RATE_SCORES", [[1, "#N/A"]]],
    "some zeros": ["RATE_SCORES", [[0, 1, 2], [3, 2, 1]]],
    "real zeros": ["RATE_SCORES", [*MOSTLY_ZEROS, [None] * 3]],
}
REFUSED = {
    "zeros": ["COMBINED_SCORES", MOSTLY_ZEROS],
    "zeros in the paper": ["CALIBRATE_SCORES", zeros_for_blanks(TABLE_1)],
    "zeros under headings": ["REVIEW_RANKING", zeros_for_blanks(WHOLE)],
}


@pytest.fixture(scope="module", params=["pasted", PROJECT["entry-points"]["xlwings_lite"]["xlcal"]])
def answers(request, tmp_path_factory):
    """From a Python that has numpy and scipy, and nothing else."""
    folder = tmp_path_factory.mktemp("lite")
    for package in (numpy, scipy):
        for path in Path(package.__path__[0]).parent.glob(f"{package.__name__}*"):
            (folder / path.name).symlink_to(path)
    (folder / "xlwings.py").write_text(XLWINGS)
    (folder / "main.py").write_text(lite_source(), "ascii")
    for path, installed in shipped():
        (folder / "wheel" / installed).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / "wheel" / installed)
    run = subprocess.run(
        [sys.executable, "-I", "-S", "-c", RUN, folder, request.param],
        input=json.dumps(SAME | REFUSED),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.parametrize("case", SAME)
def test_it_answers_as_the_package_does(answers, case):
    name, *arguments = SAME[case]
    expected = getattr(udfs, name)(*arguments)
    assert answers[case] == [pytest.approx(row) for row in expected]
    assert str(expected[0][0]).startswith("#XLCAL") == (case == "error")


@pytest.mark.parametrize("case", REFUSED)
def test_blanks_that_arrive_as_zeros_give_no_ranking(answers, case):
    [[message]] = answers[case]
    assert message.startswith("#XLCAL The range has no blank") and 'IF(range=""' in message
    assert "…" not in message


def test_the_script_is_in_it(answers):
    assert answers["script"] == "Connected 0 formulas to xlcal.\n"


def test_the_script_does_not_have_every_value_loaded_first():
    assert inspect.get_annotations(plugin.connect_xlcal) == {"book": xw.BookAsync}


@pytest.mark.parametrize("name", udfs.__all__)
def test_lite_has_each_function_with_its_arguments_and_help(name):
    def described(function):
        parameters = inspect.signature(function).parameters.values()
        return [(each.name, each.default) for each in parameters], function.__doc__.split()

    assert described(getattr(plugin, name)) == described(getattr(udfs, name))


def test_in_lite_the_wheel_needs_only_what_lite_has():
    needs = map(Requirement, PROJECT["dependencies"])
    lite = {"sys_platform": "emscripten"}
    needed = {each.name for each in needs if not each.marker or each.marker.evaluate(lite)}
    assert needed == {"numpy", "scipy", "xlwings"}


def test_every_argument_comes_as_rows_with_its_errors(answers):
    assert len(answers["options"]) == 9
    for options in answers["options"].values():
        assert options["ndim"] == 2 and options["err_to_str"] and options["doc"]


def test_the_command_replaces_its_own_file_and_no_other(run, tmp_path, monkeypatch):
    monkeypatch.setattr("xlcal.excel.lite.bundle._sources", dict)  # bundling is the slow part
    for _ in range(2):
        run("addin", "lite", "-o", tmp_path / "main.py")
    assert (tmp_path / "main.py").read_text() == lite_source()
    (tmp_path / "main.py").write_text("print('my own')")
    with pytest.raises(InputError, match="xlcal did not write it"):
        run("addin", "lite", "-o", tmp_path / "main.py")
    assert (tmp_path / "main.py").read_text() == "print('my own')"
