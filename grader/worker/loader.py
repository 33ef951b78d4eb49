"""Builds an answer from its statements, one by one, surviving those that fail."""

import builtins
import importlib
import marshal
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath
from types import ModuleType, SimpleNamespace
from typing import Any

from grader.worker.no_plots import NO_PLOTS
from grader.worker.protocol import Recipe, Step

PACKAGE = "submission"


def is_provided(package: str) -> bool:
    """Whether answers may import this. It is the same on every machine, whatever is installed."""
    return package in sys.stdlib_module_names or package in ("numpy", "matplotlib")


def own_packages(files: Iterable[str]) -> set[str]:
    """The names that an import may put before one of the student's modules."""
    return {"exercises", *(folder for file in files for folder in PurePath(file).parts[:-1])}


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
        self._stand_ins = {each.name: Loader(each).load() for each in stand_ins}
        self._builtins = {**vars(builtins), **(overrides or {}), "__import__": self._import}
        self._modules: dict[str, ModuleType] = {}
        self._packages = own_packages(recipe.files)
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
            for called in (each for step in self._recipe.steps[name] for each in step.calls):
                if called in self._builtins and not callable(vars(module).get(called)):
                    vars(module).pop(called, None)  # scratch code such as `sum = 0`
            for exercise, reference in self._stand_ins.items():
                _undo_patches(vars(module).get(exercise), reference)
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
            elif reference := self._stand_ins.get(name):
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
        top, last = name.partition(".")[0], name.rpartition(".")[2]
        if top == "matplotlib" and not level:
            return NO_PLOTS
        if name == "importlib":
            return SimpleNamespace(**{**vars(importlib), "import_module": self._import_module})
        if not level and (is_provided(top) or top in ("__main__", PACKAGE)):
            return builtins.__import__(name, globals, locals, fromlist or (), 0)
        if not level and top not in self._packages:
            return self._own_module(name)
        # The student's modules are one flat package, whatever folders they were in.
        wanted = set(fromlist or ())
        names_modules = wanted <= self._recipe.steps.keys() - {last}
        if last in self._recipe.steps and (not names_modules or (name == top and not wanted)):
            return self.module(last)
        return self._package if names_modules or not last else self._own_module(last)

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        top, last = name.partition(".")[0], name.rpartition(".")[2]
        if top in ("", last, *self._packages) and last in self._recipe.steps:
            return self.module(last)
        return importlib.import_module(name, package)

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
    if not all(isinstance(each, type) for each in (reference, own)):
        return reference
    if issubclass(own, reference):  # imported from a module where this was done already
        return own

    def initialise(self: Any, *arguments: Any, **keywords: Any) -> None:
        with suppress(Exception):
            own.__init__(self, *arguments, **keywords)
        reference.__init__(self, *arguments, **keywords)

    try:
        return type(own.__name__, (reference, own), {"__init__": initialise})
    except TypeError:
        return reference


def _undo_patches(grafted: Any, reference: Any) -> None:
    """As by `Model.predict = predict` below the class, which would bring the mistake back."""
    if isinstance(grafted, type) and reference in grafted.__bases__:
        for name in vars(grafted).keys() & vars(reference).keys():
            if not name.startswith("__"):
                delattr(grafted, name)
