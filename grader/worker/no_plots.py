"""What an answer gets for matplotlib and IPython: every call is accepted, and nothing is drawn.

A check calls an answer hundreds of times, so real plots would use up its time.
"""

import sys
import traceback
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any, Self


class Inert:
    __all__ = (
        *("bar", "figure", "grid", "hist", "legend", "plot", "savefig", "scatter", "show"),
        *("subplot", "subplots", "title", "xlabel", "xlim", "ylabel", "ylim"),
    )

    def __init__(self, *shape: int) -> None:
        self._shape = shape or (1,)

    def subplots(self, nrows: int = 1, ncols: int = 1, **_: Any) -> tuple["Inert", "Inert"]:
        return Inert(), Inert(*(length for length in (nrows, ncols) if length > 1))

    def hist(self, *_: Any, **__: Any) -> "Inert":
        return Inert(3)

    def xlim(self, *_: Any, **__: Any) -> tuple[float, float]:
        return 0.0, 1.0

    ylim = get_xlim = get_ylim = set_xlim = set_ylim = get_size_inches = xlim

    def axis(self, *_: Any, **__: Any) -> tuple[float, ...]:
        return self.xlim() * 2

    def xticks(self, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
        return [], []

    yticks = get_legend_handles_labels = xticks

    def flatten(self) -> "Inert":
        return Inert(self._shape[0] * (self._shape[1:] or (1,))[0])

    ravel = flatten
    flat = property(flatten)

    def __iter__(self) -> Iterator["Inert"]:
        return (Inert(*self._shape[1:]) for _ in range(self._shape[0]))

    def __len__(self) -> int:
        return self._shape[0]

    def __array__(self, *_: Any, **__: Any) -> Any:
        """For `np.ravel(axes)`."""
        items = import_module("numpy").empty(self._shape, dtype=object)
        items.fill(NO_PLOTS)
        return items

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__array"):  # NumPy prefers its other protocols, if they are there
            raise AttributeError(name)
        return self

    def _absorb(self, *_: Any, **__: Any) -> Self:
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = _absorb

    def __exit__(self, *_: Any) -> None:
        return None


NO_PLOTS = Inert()


class _PandasBackend:
    """Draws nothing for an answer. An experiment in the same process gets the real backend."""

    def __init__(self, answers_package: str) -> None:
        self._package = answers_package

    def __getattr__(self, name: str) -> Any:
        callers = (frame.f_globals for frame, _ in traceback.walk_stack(sys._getframe()))
        if all(each.get("__package__") != self._package for each in callers):
            return getattr(import_module("pandas.plotting._matplotlib"), name)
        return {"__name__": __name__, "plot": _plot_table}.get(name, NO_PLOTS)


def _plot_table(table: Any, *, subplots: bool = False, **_: Any) -> Inert:
    return Inert(*table.shape[1:]) if subplots else NO_PLOTS


def silence_pandas(answers_package: str) -> None:
    """pandas imports matplotlib by itself, and `pandas.plotting` ignores the public option."""
    if plotting := sys.modules.get("pandas.plotting._core"):
        plotting._backends["matplotlib"] = _PandasBackend(answers_package)


def pylab() -> ModuleType:
    """Like the real one, it has NumPy's names too, but for those that would hide built-in ones."""
    module = ModuleType("pylab")
    names = vars(module)
    names.update(dict.fromkeys((*Inert.__all__, "plt", "pyplot", "mpl", "rcParams"), NO_PLOTS))
    for part in ("numpy", "numpy.fft", "numpy.random", "numpy.linalg"):
        exec(f"from {part} import *", names)
    for name in ("abs", "bool", "bytes", "max", "min", "pow", "round"):
        names.pop(name, None)
    names["np"] = import_module("numpy")
    return module
