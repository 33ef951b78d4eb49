"""Knows what Pyodide's NumPy has dropped, and finds out whether the judge's own still has it."""

import inspect
import operator
import re
import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from grader.worker.wasm import COMPLEX_EIGENVALUES

_NUMPY = vars(np)  # for what the type checker knows to be gone
# The new error, and an example that is true where the old behaviour remains.
_EXAMPLES: dict[str, Callable[[], object]] = {
    "only 0-dimensional arrays can be converted": lambda: float(np.ones(1)),
    r"setting an array element with a sequence\.$": lambda: np.fromiter([np.ones(1)], float),
    r"np\.sum\(generator\)": lambda: _NUMPY["sum"](each for each in [1]),
    r"not numpy\.bool$|^'numpy\.bool' object .* integer": lambda: operator.index(_NUMPY["True_"]),
    "truth value of an empty array": lambda: not np.ones(0),
    "3-dimensional vectors": lambda: np.cross([1, 0], [0, 1]),
    COMPLEX_EIGENVALUES: lambda: np.isrealobj(np.linalg.eigvals([[1]])),
}
_NO_KEYWORD = re.compile(r"(\w+)\(\) got an unexpected keyword argument '(\w+)'")
_NO_METHOD = re.compile(r"'numpy\.ndarray' object has no attribute '(\w+)'")


def would_not_give(error: str) -> bool:
    with suppress(TypeError, ValueError), warnings.catch_warnings(action="ignore"):
        if method := _NO_METHOD.match(error):
            return hasattr(np.ones(1), method[1])
        if (keyword := _NO_KEYWORD.match(error)) and keyword[1] in _NUMPY:
            return keyword[2] in inspect.signature(_NUMPY[keyword[1]]).parameters
        return any(example() for text, example in _EXAMPLES.items() if re.search(text, error))
    return False
