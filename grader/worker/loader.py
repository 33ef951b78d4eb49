"""Builds an answer from its statements, one by one, surviving those that fail."""

import builtins
import marshal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

from grader.worker.no_plots import NO_PLOTS
from grader.worker.protocol import Recipe, Step

PACKAGE = "submission"


def is_provided(package: str) -> bool:
    """Whether answers may import this. It is the same on every machine, whatever is installed."""
    return package in sys.stdlib_module_names or package in ("numpy", "matplotlib")


class Loader:
    def __init__(
        self,
        recipe: Recipe,
        *,
        stand_ins: Sequence[Recipe] = (),
        overrides: Mapping[str, Any] | None = None,
        announce: Callable[[Step], None] = lambda step: None,
    ) -> None:
        self.failed_steps: dict[int, BaseException] = {}
        self._recipe = recipe
        self._announce = announce
        self._stand_ins = {(each.module, each.name): Loader(each).load() for each in stand_ins}
        self._builtins = {**vars(builtins), **(overrides or {}), "__import__": self._import}
        self._modules: dict[str, ModuleType] = {}
        self._package = ModuleType(PACKAGE)
        vars(self._package)["__getattr__"] = self._module_as_attribute

    def load(self) -> Any:
        """The answer, or None if its definition is missing or failed."""
        return vars(self.module(self._recipe.module)).get(self._recipe.name)

    def module(self, name: str) -> ModuleType:
        if name not in self._modules:
            # `dataclasses` looks a class's module up by name.
            module = sys.modules[f"{PACKAGE}.{name}"] = ModuleType(f"{PACKAGE}.{name}")
            vars(module).update(__builtins__=self._builtins, __file__=f"{name}.py")
            self._modules[name] = module
            self._run_all(name, self._recipe.steps[name])
        return self._modules[name]

    def _run_all(self, module: str, steps: list[Step]) -> None:
        namespace = vars(self._modules[module])
        # A moved cell may need a name from further down, so failures get another turn.
        while steps:
            failed = [step for step in steps if not self._run(module, step)]
            if len(failed) == len(steps):
                break
            steps = [step for step in failed if not set(step.binds) <= namespace.keys()]

    def _run(self, module: str, step: Step) -> bool:
        namespace = vars(self._modules[module])
        defined = {name: namespace[name] for name in step.binds if callable(namespace.get(name))}
        self.failed_steps.pop(step.id, None)
        if not step.is_definition:
            self._announce(step)
        try:
            exec(marshal.loads(step.code), namespace)
        except BaseException as error:
            self.failed_steps[step.id] = error
        for name in step.binds:
            if name in defined and not callable(namespace.get(name)):
                namespace[name] = defined[name]  # scratch code such as `loss = loss(...)`
            elif reference := self._stand_ins.get((module, name)):
                namespace[name] = _graft(reference, namespace.get(name))
        return step.id not in self.failed_steps

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        top, _, rest = name.partition(".")
        if top == "exercises":
            return self._own_module(rest) if rest and fromlist else self._package
        if level:
            return self._own_module(name) if name else self._package
        if top == "matplotlib":
            return NO_PLOTS
        if is_provided(top) or top in ("__main__", PACKAGE):
            return builtins.__import__(name, globals, locals, fromlist or (), 0)
        return self._own_module(name)

    def _own_module(self, name: str) -> ModuleType:
        if name not in self._recipe.steps:
            raise ModuleNotFoundError(
                f"No module named {name!r}. Answers have the standard library, NumPy "
                "and the files that were handed in."
            )
        return self.module(name)

    def _module_as_attribute(self, name: str) -> ModuleType:
        if name not in self._recipe.steps:
            raise AttributeError(f"No module named {name!r} was handed in.")
        return self.module(name)


def _graft(reference: Any, own: Any) -> Any:
    """The reference in place of a student's definition. A class keeps what the student added."""
    if not all(isinstance(each, type) for each in (reference, own)) or issubclass(own, reference):
        return reference

    def initialise(self: Any, *arguments: Any, **keywords: Any) -> None:
        with suppress(Exception):
            own.__init__(self, *arguments, **keywords)
        reference.__init__(self, *arguments, **keywords)

    try:
        return type(own.__name__, (reference, own), {"__init__": initialise})
    except TypeError:
        return reference
