"""Hand-ins that grow in one respect. Each is right, and has the size that is asked for."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from benchmarks.course import COURSE

MODULE, EXERCISE = "gradients", "gradients.squared_loss"
_SOLVED = COURSE.module(MODULE).solution.read_text(encoding="utf-8")
_Files = dict[str, str]


@dataclass(frozen=True)
class Shape:
    size: int  # of the small one. Ten times this is within the limits
    files: Callable[[int], _Files]


def _answer(one: str = "1") -> str:
    """The exercise, with a factor that is right if the code before it has run."""
    return (
        f"{_SOLVED.replace('def squared_loss(', 'def _loss(')}\n"
        f"def squared_loss(*arguments, **keywords):\n"
        f"    return {one} * _loss(*arguments, **keywords)\n"
    )


def _module(lines: Iterable[str], one: str = "1") -> _Files:
    return {f"{MODULE}.py": "\n".join([*lines, _answer(one)])}


def _notebook(cells: Iterable[str], one: str = "1") -> _Files:
    listed = [{"cell_type": "code", "source": each} for each in (*cells, _answer(one))]
    return {f"{MODULE}.ipynb": json.dumps({"cells": listed})}


def _reversed(n: int) -> list[str]:
    return [*(f"a{i} = a{i - 1}" for i in range(n, 0, -1)), "a0 = 1"]


def _helpers(n: int) -> _Files:
    files = {f"h{i}.py": f"import math\nk{i} = math.cos(0)\n" for i in range(n)}
    return files | _module((f"from h{i} import k{i}" for i in range(n)), "k0")


SHAPES = {
    "scratch cells": Shape(1000, lambda n: _notebook(f"x = [{i}]\nprint(x)" for i in range(n))),
    "cells that build on each other": Shape(
        1000, lambda n: _notebook(["k = [1]", *(f"k = [k[0], {i}]" for i in range(n))], "k[0]")
    ),
    "cells with magics": Shape(1000, lambda n: _notebook(f"%time x{i} = 1\n!ls" for i in range(n))),
    "indented cells": Shape(1000, lambda n: _notebook(f"  x{i} = {i}" for i in range(n))),
    "assignments in reverse order": Shape(1000, lambda n: _module(_reversed(n), f"a{n}")),
    "a chain of definitions": Shape(
        1000,
        lambda n: _module(
            ["def f0(): return 1", *(f"def f{i + 1}(): return 1 or f{i}" for i in range(n))],
            f"(f{n} and 1)",
        ),
    ),
    "a chain of formulas": Shape(
        1000,
        lambda n: _module(["a0 = 1", *(f"a{i + 1} = abs(a{i})" for i in range(n))], f"a{n}"),
    ),
    "redefinitions": Shape(
        1000, lambda n: _notebook(f"def squared_loss(y): return {i}" for i in range(n))
    ),
    "syntax errors": Shape(1000, lambda n: _module(f"x{i} = = 1" for i in range(n))),
    "open brackets": Shape(1000, lambda n: _notebook(f"x{i} = f(1," for i in range(n))),
    "broken redefinitions": Shape(
        1000, lambda n: _module(["def one(:\n    pass"] * n + ["def one(): return 1"], "one()")
    ),
    "statements that fail": Shape(
        1000, lambda n: _module(["k = [1]", *(f"x{i} = k[y{i}]" for i in range(n))], "k[0]")
    ),
    "imports": Shape(1000, lambda n: _module(f"import math as m{i}" for i in range(n))),
    "missing imports": Shape(1000, lambda n: _module(f"import absent{i}" for i in range(n))),
    "statements on one line": Shape(
        1000, lambda n: _module(["k = [1]", "; ".join(["k.append(1)"] * n)], "k[0]")
    ),
    "an exported cell": Shape(
        1000,
        lambda n: _module(
            ["k = [1]", f"get_ipython().run_cell_magic('time', '', {'k.append(1);' * n!r})"], "k[0]"
        ),
    ),
    "a literal": Shape(10_000, lambda n: _module([f"k = [{'1, ' * n}]"], "k[0]")),
    "a function": Shape(
        1000, lambda n: _module(["def one():", *["    k = 1"] * n, "    return k"], "one()")
    ),
    "blank lines": Shape(10_000, lambda n: _notebook(["x = 1", "\n" * n + "y = 1", " " * n + "z"])),
    "nesting": Shape(15, lambda n: _module([f"k = {'abs(' * n}1{')' * n}"], "k")),
    "a long sum": Shape(20, lambda n: _module([f"k = abs(1){' + 0' * n}"], "k")),
    "helper files": Shape(20, _helpers),
    "other files": Shape(150, lambda n: _module([]) | {f"s{i}.py": f"x = {i}" for i in range(n)}),
    "data files": Shape(50, lambda n: _module([]) | {f"d{i}.csv": str(i) for i in range(n)}),
    "copies": Shape(30, lambda n: {f"v{i}/{MODULE}.py": f"# {i}\n{_answer()}" for i in range(n)}),
    "written files": Shape(
        100, lambda n: _notebook(f"%%writefile w{i}.py\nx = {i}" for i in range(n))
    ),
}
