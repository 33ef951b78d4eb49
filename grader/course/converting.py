"""Gives experiments arrays, whichever kind of sequence an answer returns."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set, ValuesView
from numbers import Number
from typing import Any

import numpy as np


def as_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    """Turn the lists, tuples and generators that a function may return into arrays.

    Rows of unequal length become a list of arrays. What an array would spoil stays as it is: a
    table, a dict, a string, text among numbers, and a sequence that holds any other object.
    """

    def converted(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        is_sequence = isinstance(result, Sequence | Iterator | Set | ValuesView)
        if not is_sequence or isinstance(result, str | bytes) or hasattr(result, "_fields"):
            return result
        items = list(result)
        if _kinds_in(items) not in (set(), {Number}, {str}):
            return items if isinstance(result, Iterator) else result
        rows = [np.array(row) for row in items]
        return rows if len({row.shape for row in rows}) > 1 else np.array(rows)

    return converted


def _kinds_in(items: Iterable[Any]) -> set[type]:
    kinds: set[type] = set()
    for item in items:
        if isinstance(item, np.ndarray | np.generic):
            kinds.add(str if item.dtype.kind == "U" else Number)
        elif isinstance(item, str | Number):
            kinds.add(str if isinstance(item, str) else Number)
        else:
            is_row = isinstance(item, Sequence) and not isinstance(item, bytes)
            kinds |= _kinds_in(item) if is_row else {object}
    return kinds
