"""Compares tables: labels, text and dates exactly, and numbers but for rounding error."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from grader.course.check_definition import Mismatch
from grader.course.comparing import TOLERANCE
from grader.worker.frames import as_cell, copy_of_table, is_labelled
from grader.worker.plain import Case

_Row = tuple[Any, ...]


def assert_table(
    actual: Case | str,
    expected: Any,
    what: str = "result",
    *,
    index: Iterable[Any] | None = None,
    row_order: bool = True,
    column_order: bool = False,
    scale: float | None = None,
) -> None:
    """`actual` is from `snapshot_table`. `expected` is a dict of columns, or a Series' values.

    The rows' labels count only if `index` gives them, or if `expected` is a DataFrame or Series.
    `scale` is as for `assert_close`, and defaults to the largest value of each column, or 1.
    """
    wanted = _as_table(expected, index)
    if isinstance(actual, str) or _kind(actual) != _kind(wanted):
        found = actual if isinstance(actual, str) else _kind(actual)
        problem = f"The {what} is {found}, and should be {_kind(wanted)}."
        raise Mismatch(problem, what=what, actual=actual)
    names = [f"The column {name!r} of the {what}" for name in wanted.columns or ()]
    names = [f"The {what}"] if wanted.columns is None else names
    found_columns, columns = _by_name(actual, wanted, what, column_order), wanted.cells
    tolerance = [TOLERANCE * (_largest(each) if scale is None else scale) for each in columns]
    if wanted.index is not None:
        names, tolerance = [f"The index of the {what}", *names], [0, *tolerance]
        found_columns, columns = [actual.index, *found_columns], [wanted.index, *columns]
    rows, found_rows = list(zip(*columns, strict=True)), list(zip(*found_columns, strict=True))
    if len(found_rows) != len(rows):
        problem = f"The {what} has the wrong number of rows."
        raise Mismatch(problem, what="row count", expected=len(rows), actual=len(found_rows))
    if not row_order:
        found_rows = _in_order_of(rows, found_rows, tolerance)
    for place, (name, column) in enumerate(zip(names, columns, strict=True)):
        cells = [row[place] for row in found_rows]
        if not _agree(cells, column, tolerance[place]):
            right, wrong = _shown(column, cells)
            problem = f"{name} is wrong."
            raise Mismatch(problem, what=what, expected=right, actual=wrong, axes=["row"])


def _as_table(expected: Any, index: Iterable[Any] | None) -> Case:
    if is_labelled(expected):
        table = copy_of_table(expected)
    elif isinstance(expected, Case):
        table = Case(**vars(expected))
    elif isinstance(expected, Mapping):
        cells = [as_cell(list(column)) for column in expected.values()]
        table = Case(index=None, columns=as_cell(list(expected)), cells=cells)
    else:
        table = Case(index=None, columns=None, cells=[as_cell(list(expected))])
    if index is not None:
        table.index = as_cell(list(index))
    return table


def _kind(table: Case) -> str:
    return "a Series" if table.columns is None else "a DataFrame"


def _by_name(actual: Case, wanted: Case, what: str, in_order: bool) -> list[list[Any]]:
    """The actual columns, in the order of the wanted ones."""
    if actual.columns == wanted.columns:
        return actual.cells
    found, names = [*map(repr, actual.columns)], [*map(repr, wanted.columns)]
    is_shuffled = Counter(found) == Counter(names)
    if in_order or not is_shuffled:
        flaw = "its columns in the wrong order" if is_shuffled else "the wrong columns"
        problem = f"The {what} has {flaw}."
        raise Mismatch(problem, what="columns", expected=wanted.columns, actual=actual.columns)
    unmatched = dict(enumerate(found))
    places = []
    for name in names:  # which may occur twice
        places.append(next(place for place in unmatched if unmatched[place] == name))
        del unmatched[places[-1]]
    return [actual.cells[place] for place in places]


def _in_order_of(rows: list[_Row], found: list[_Row], tolerance: list[float]) -> list[_Row]:
    """The found rows, each moved to where it is expected. Unmatched ones fill the other places."""
    unmatched = dict(enumerate(found))
    placed = {}
    for place, row in enumerate(rows):
        equals = (at for at in unmatched if all(map(_agree, unmatched[at], row, tolerance)))
        if (at := next(equals, None)) is not None:
            placed[place] = unmatched.pop(at)
    rest = iter(unmatched.values())
    return [placed.get(place) or next(rest) for place in range(len(rows))]


def _agree(found: Any, right: Any, tolerance: float) -> bool:
    if isinstance(found, list) and isinstance(right, list):
        return len(found) == len(right) and all(map(_agree, found, right, [tolerance] * len(right)))
    if isinstance(found, int) and isinstance(right, int):
        return found == right  # an id of ten digits has no rounding error
    if isinstance(found, int | float) and isinstance(right, int | float):
        return found == right or abs(found - right) <= tolerance
    return bool(found == right)


def _largest(cells: list[Any]) -> float:
    numbers = (abs(it) for it in cells if isinstance(it, int | float) and math.isfinite(it))
    return max([1.0, *numbers])


def _shown(right: list[Any], found: list[Any]) -> tuple[Any, Any]:
    """What a message shows of two columns. Numbers become arrays, which symptoms can read.

    A long column of anything else is shown from its first difference on.
    """
    if all(isinstance(cell, int | float | None) for cell in (*right, *found)):
        return np.array(right, dtype=float), np.array(found, dtype=float)
    tolerance = TOLERANCE * _largest(right)
    differences = (at for at, cell in enumerate(right) if not _agree(found[at], cell, tolerance))
    start = next(differences, 0) if len(repr(right)) > 60 else 0
    return right[start:], found[start:]
