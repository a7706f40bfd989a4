"""Lay out what the installer installs: `assemble.py CONDA_PYTHON WHEELS FILES`.

It runs on Linux, with conda-forge's Python for Windows and a folder of wheels.
"""

import json
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

# Beside python.exe, this file is the whole import path. It also shuts out PYTHONPATH, the
# registry, the current folder and the user's own packages, however Python is started.
IMPORT_PATH = [
    "DLLs",
    "Lib",
    *(f"Lib\\site-packages{end}" for end in ("", "\\win32", "\\win32\\lib")),
]
COMMAND = '@"%~dp0python\\python.exe" -m xlcal %*'
# Each conda package that is shipped, with its DLLs that Python's own folder lacks.
CONDA_PACKAGES = {
    **dict.fromkeys(["python", "ucrt", "vc14_runtime", "libzlib"], ()),
    "bzip2": ("libbz2.dll",),
    "libexpat": ("libexpat.dll",),
    "libffi": ("ffi-*.dll",),
    "liblzma": ("liblzma.dll",),
    "openssl": ("libcrypto-*.dll", "libssl-*.dll"),
}
UNUSED = [
    *(
        "DLLs/_test*",
        "DLLs/_tkinter*",
        "DLLs/_sqlite*",
        "DLLs/xx*",
        "vcamp*",
        "vccorlib*",
        "vcomp*",
        "concrt*",
    ),
    *(f"Lib/{name}" for name in ("test", "ensurepip", "idlelib", "lib2to3", "tkinter", "turtle*")),
    *(f"Lib/site-packages/{name}" for name in ("bin", "pythonwin", "adodbapi", "isapi", "*.chm")),
    *(
        "Lib/site-packages/*/**/tests",
        "Lib/site-packages/**/*.pyi",
        "**/__pycache__",
        "Lib/*/test",
        "Lib/*/tests",
    ),
    "Lib/site-packages/xlwings/pro",  # not open source, and xlwings works without it
    "Lib/site-packages/xlwings/xlwingslib*",  # likewise
    "Lib/site-packages/*/direct_url.json",  # where it was built
]


def assemble(conda: Path, wheels: Path, files: Path) -> None:
    python, licences = files / "python", files / "Licences"
    _copy_python(conda, python)
    _install_wheels(wheels, python)
    _copy_conda_licences(conda, licences)
    _copy_wheel_licences(python / "Lib/site-packages", licences)
    for pattern in UNUSED:
        for path in sorted(python.glob(pattern), reverse=True):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    (python / "python311._pth").write_text("\n".join([*IMPORT_PATH, ""]), newline="\r\n")
    (files / "xlcal.cmd").write_text(f"{COMMAND}\n", newline="\r\n")


def _copy_python(conda: Path, python: Path) -> None:
    for folder in ("DLLs", "Lib"):
        shutil.copytree(
            conda / folder, python / folder, ignore=shutil.ignore_patterns("site-packages")
        )
    others = [f"Library/bin/{name}" for names in CONDA_PACKAGES.values() for name in names]
    for pattern in ("python.exe", "*.dll", *others):
        for path in _matching(conda, pattern):
            shutil.copy(path, python)


def _install_wheels(wheels: Path, python: Path) -> None:
    packages = python / "Lib/site-packages"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    pip += ["--no-compile", "--platform", "win_amd64", "--python-version", "3.11"]
    subprocess.run([*pip, "--target", packages, *wheels.glob("*.whl")], check=True)
    # pip records xlwings' DLLs as lying two folders up, as in any Python, but leaves them here.
    # pywin32's are found only through a .pth file, and those are not read.
    for path in [*_matching(packages, "xlwings*.dll"), *_matching(packages, "pywin32_system32/*")]:
        shutil.move(path, python)


def _copy_conda_licences(conda: Path, licences: Path) -> None:
    for record in map(json.loads, map(Path.read_text, conda.glob("conda-meta/*.json"))):
        if record["name"] in CONDA_PACKAGES:
            found = Path(record["extracted_package_dir"], "info/licenses")
            shutil.copytree(found, licences / f"{record['name']}-{record['version']}")


def _copy_wheel_licences(packages: Path, licences: Path) -> None:
    for each in distributions(path=[str(packages)]):
        words = ("licen", "copying", "notice")
        named = [file for file in each.files or () if any(w in str(file).lower() for w in words)]
        found = [file for file in named if file.suffix not in (".py", ".pyi")]
        if not found:
            sys.exit(f"{each.name} comes with no licence, so it cannot be shipped.")
        for file in found:
            path = licences / f"{each.name}-{each.version}" / "-".join(file.parts[1:])
            path.parent.mkdir(exist_ok=True)
            shutil.copy(packages / file, path)


def _matching(folder: Path, pattern: str) -> list[Path]:
    return list(folder.glob(pattern)) or sys.exit(f"There is no {pattern} in {folder}.")


if __name__ == "__main__":
    assemble(*map(Path, sys.argv[1:]))
