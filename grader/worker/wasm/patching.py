"""What it takes to change NumPy from outside."""

import ctypes
import gc
import sys
from typing import Any

_FLAGS, _IMMUTABLE = 21, 1 << 8  # the place of `tp_flags` in a type, and one of them


def words_at(address: int) -> Any:
    """A C structure as an array. Integers and pointers all have 32 bits here."""
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_uint32))


def set_attributes(kind: type, **attributes: Any) -> None:
    """A compiled type takes no assignment, unless a flag of it is cleared meanwhile."""
    fields = words_at(id(kind))
    fields[_FLAGS] &= ~_IMMUTABLE
    for name, value in attributes.items():
        setattr(kind, name, value)
    fields[_FLAGS] |= _IMMUTABLE


def pass_for(kind: type, other: type) -> None:
    """Make its instances those of `other` too, for `isinstance`, which also asks `__class__`."""
    [attributes] = gc.get_referents(vars(kind))
    attributes["__class__"] = other
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def is_called_by_numpy(depth: int = 1) -> bool:
    """Of the function that asks, or of one that is further up."""
    return str(sys._getframe(depth + 1).f_globals.get("__name__")).startswith("numpy.")
