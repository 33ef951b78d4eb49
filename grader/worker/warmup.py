"""Loads what answers are likely to use, so that no trial pays for it."""

from contextlib import ExitStack, suppress
from importlib import import_module

import numpy as np

from grader.worker.machine import standardise_machine
from grader.worker.properties import steady_hypothesis, warm_up_hypothesis
from grader.worker.seeding import quicken_seeding
from grader.worker.tampering import OBSERVERS, watching_new_classes
from grader.worker.terms import Terms
from grader.worker.threads import prepare_threads

_LIKELY = (
    *("collections.abc", "copy", "dataclasses", "functools", "itertools", "math", "statistics"),
    *("numpy.linalg", "numpy.ma", "numpy.random", "numpy.typing", "random", "typing", "zlib"),
)
_for_life = ExitStack()


def warm_up(terms: Terms) -> None:
    standardise_machine()
    prepare_threads()
    for name in (*_LIKELY, *terms.packages):
        import_module(name)
    quicken_seeding()
    for name in terms.dependencies:  # later, the folder that they are installed in is hidden
        with suppress(Exception):  # a distribution may hold scripts that nobody imports
            import_module(name)
    if "hypothesis" in terms.packages:
        _for_life.enter_context(steady_hypothesis())
        warm_up_hypothesis()
    with watching_new_classes(terms.code.package):
        import_module(OBSERVERS[0])
        for trials in terms.trials:
            terms.code.load(trials)
    square = np.random.default_rng(0).random((3, 3))
    str(np.linalg.solve(square @ square, np.unique(square)[:3]))
