"""Tells an answer's own errors from those that only a worker in WebAssembly would give."""

import re
import sys

from grader.worker.wasm import INTEGERS, OLDER_NUMPY, SYSTEM, THREADS

_BY_TEXT = {
    INTEGERS: r"from dtype\('(int64|uint32)'\) to dtype\('int32'\)|out of bounds for u?int32"
    r"|too large to convert to C |into an index-sized integer",
    THREADS: "can't start new thread",
    SYSTEM: r"^\[Errno (52|138)\]|[Nn]ot (supported|available) (in|on) (Pyodide|[Ee]mscripten)",
}
_NO_MODULE = re.compile(r"No module named '(\w+)'")
_NO_NAME = [
    re.compile(r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"),
    re.compile(r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'"),
    re.compile(r"`np\.(?P<name>\w+)` was removed in the (?P<module>NumPy)"),
]


def shortfall_behind(error: str) -> str | None:
    for what, pattern in _BY_TEXT.items():
        if re.search(pattern, error):
            return what
    module = _NO_MODULE.match(error)
    if module and module[1] in sys.stdlib_module_names:
        return f"the module {module[1]}"
    for found in filter(None, (each.match(error) for each in _NO_NAME)):
        if _may_have(found["module"].replace("NumPy", "numpy"), found["name"]):
            return f"{found['name']} of {found['module']}"
    from grader.running import older_numpy  # a launcher starts before NumPy is imported

    return OLDER_NUMPY if older_numpy.would_not_give(error) else None


def _may_have(module: str, name: str) -> bool:
    """The names come from the answer, so nothing is imported in order to find out."""
    top = module.partition(".")[0]
    is_library = top == "numpy" or top in sys.stdlib_module_names
    return is_library and (module not in sys.modules or name in dir(sys.modules[module]))
