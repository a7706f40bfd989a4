"""Sets Python up for one short run of the command. A program that imports xlcal is left alone."""

import atexit
import gc
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec
from types import ModuleType

import click

# SciPy touches every name in NumPy, and so would import these, which a ranking never uses.
_UNUSED_OF_NUMPY = ("f2py", "testing", "polynomial")
_LARGEST_ARRAY = 30_000_000  # bytes


def tune_for_one_run() -> None:
    """Call this before the imports of the numerics, which take half of an ordinary run."""
    # Millions of small objects and no cycles: collecting them would take a fifth of the time.
    gc.disable()
    atexit.register(gc.freeze)  # or Python would collect once more on its way out
    click.get_current_context().call_on_close(gc.enable)

    import numpy

    for name in _UNUSED_OF_NUMPY:
        _import_on_first_use(numpy, name)
    # Once a block this large has been freed, glibc reuses smaller ones. Until then it returns each
    # of the fit's temporary arrays to the system, which has to clear the pages for the next.
    numpy.empty(_LARGEST_ARRAY, numpy.uint8)


def _import_on_first_use(package: ModuleType, name: str) -> None:
    """This is the recipe for a lazy import from importlib's documentation."""
    full_name = f"{package.__name__}.{name}"
    spec = None if full_name in sys.modules else find_spec(full_name)
    if spec and spec.loader:
        spec.loader = LazyLoader(spec.loader)
        sys.modules[full_name] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(package, name, module)
