"""A case's fields as Python source, which needs only `np` and `SimpleNamespace`."""

import math
from typing import Any

import numpy as np

from grader.hashing import digest
from grader.worker.plain import Case, encode


def fields_of(case: Case) -> dict[str, Any]:
    """Those that a trial gets."""
    return {name: value for name, value in vars(case).items() if name != "known"}


def case_id(case: Case) -> str:
    return digest(encode(fields_of(case)), 12)


def literal(value: Any, digits: int | None = None, items: int | None = None) -> str:
    """Exact, unless `digits` rounds the floats or `items` limits the length of each sequence."""

    def code(value: Any) -> str:
        match value:
            case np.ndarray():
                listed = (value[:items] if value.ndim else value).tolist()
                is_usual = value.dtype.kind == "U" or np.array(listed).dtype == value.dtype
                dtype = "" if is_usual else f", dtype={value.dtype.name!r}"
                shape = f".reshape{value.shape}" if value.ndim > 1 and not value.size else ""
                return f"np.array({code(listed)}{dtype}){shape}"
            case float() if not math.isfinite(value):
                return str(float(value)).replace("inf", "np.inf").replace("nan", "np.nan")
            case float():
                return repr(float(f"{value:.{digits}g}" if digits else value))
            case list() | tuple():
                return f"[{', '.join(map(code, value[:items]))}]"
            case dict():
                return "{" + ", ".join(f"{key!r}: {code(it)}" for key, it in value.items()) + "}"
            case Case():
                fields = (f"{name}={code(item)}" for name, item in vars(value).items())
                return f"SimpleNamespace({', '.join(fields)})"
        return repr(value)

    return code(value)
