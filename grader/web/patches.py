"""Puts back what an answer changed in the interpreter, which in a tab it shares with the checks."""

import builtins
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from operator import is_
from types import ModuleType
from typing import Any

import numpy as np

_IMMUTABLE_TYPE = 1 << 8  # in a class's __flags__


@dataclass
class Undone:
    tampered: bool = False  # the answer changed the code that tries it


class Patches:
    """Starting a new Python takes seconds, and a line such as `np.float = float` is common."""

    def __init__(self, course_package: str) -> None:
        self._ours = ("grader.worker.", f"{course_package}.")
        self._owners: dict[ModuleType, list[Any]] = {}  # each module, and its classes

    @contextmanager
    def undone(self) -> Iterator[Undone]:
        modules, undone = dict(sys.modules), Undone()
        saved = [
            (name, owner, vars(owner).copy())
            for name, module in modules.items()
            if type(module) is ModuleType
            for owner in self._owners_in(module)
        ]
        live, usual = vars(builtins), vars(builtins).copy()
        depth, finders = sys.getrecursionlimit(), list(sys.meta_path)
        try:
            with np.printoptions(), np.errstate(), warnings.catch_warnings():
                try:
                    yield undone
                finally:
                    live.update(usual)  # first, since all that follows needs them
                    for name, owner, before in saved:
                        if _restore(owner, before) and name.startswith(self._ours):
                            undone.tampered = True
        finally:
            sys.settrace(None)
            sys.setprofile(None)
            sys.setrecursionlimit(depth)
            sys.meta_path[:] = finders
            _restore_modules(modules)

    def _owners_in(self, module: ModuleType) -> list[Any]:
        if module not in self._owners:
            self._owners[module] = [module] + [
                each
                for each in vars(module).values()
                if issubclass(type(each), type)
                and not each.__flags__ & _IMMUTABLE_TYPE
                and vars(each).get("__module__") == module.__name__
            ]
        return self._owners[module]


def _restore(owner: Any, before: Mapping[str, Any]) -> bool:
    """Returns whether one of its names had been given another value."""
    now = vars(owner)
    if len(now) == len(before) and all(map(is_, now.values(), before.values())):
        return False
    # A package gains a name whenever a part of it is first imported.
    added = [name for name in now.keys() - before.keys() if not _is_part(now[name], owner)]
    changed = [name for name, value in before.items() if now.get(name, before) is not value]
    for name in added:
        with suppress(AttributeError, TypeError):
            delattr(owner, name)
    for name in changed:
        with suppress(AttributeError, TypeError):
            setattr(owner, name, before[name])
    return any(not name.startswith("__") or callable(before[name]) for name in changed)


def _is_part(value: Any, package: Any) -> bool:
    return isinstance(value, ModuleType) and value.__name__.startswith(f"{package.__name__}.")


def _restore_modules(before: Mapping[str, ModuleType]) -> None:
    """What the answer was the first to import may be patched unseen, so it is imported anew."""
    for name in sys.modules.keys() - before.keys():
        top = name.partition(".")[0]
        if top not in before and (top in sys.stdlib_module_names or top == "submission"):
            del sys.modules[name]
    sys.modules.update(before)
