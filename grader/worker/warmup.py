"""Loads what answers are likely to use, so that no trial pays for it."""

import pkgutil
from importlib import import_module

import numpy as np

from grader.worker.protocol import TRIALS_PACKAGE

# Some of these load system libraries, which a confined worker could not read any more.
_LIKELY = (
    *("collections.abc", "copy", "dataclasses", "functools", "itertools", "math", "statistics"),
    *("numpy.linalg", "numpy.ma", "numpy.random", "numpy.typing", "random", "typing", "zlib"),
)


def warm_up() -> None:
    for name in _LIKELY:
        import_module(name)
    for trials in pkgutil.iter_modules(import_module(TRIALS_PACKAGE).__path__):
        import_module(f"{TRIALS_PACKAGE}.{trials.name}")
    square = np.random.default_rng(0).random((3, 3))
    str(np.linalg.solve(square @ square, np.unique(square)[:3]))
