"""Hides what a function is, so that a student's test can judge it only by calling it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any


def sealed(function: Callable[..., Any]) -> Any:
    """It behaves as the function does, and shows no name, code, closure or traceback of it."""
    inner = opaque(function)

    def subject(*arguments: Any, **keywords: Any) -> Any:
        try:
            return inner(*arguments, **keywords)
        except BaseException as error:
            error.__context__ = None
            raise error.with_traceback(None) from None

    return opaque(subject)


def opaque(function: Callable[..., Any]) -> Any:
    """Wrap it in a cache of size 0: compiled code that shows no closure, and counts its calls."""
    wrapper = lru_cache(maxsize=0)(function)
    vars(wrapper).clear()
    vars(wrapper).update(__name__="subject", __qualname__="subject")
    return wrapper
