"""Builds an answer from its statements, one by one, surviving those that fail."""

import builtins
import marshal
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from grader.worker import scratch, trees
from grader.worker.imports import Importer
from grader.worker.protocol import Recipe, Step

# Failed statements are run again in turns. In the file's order, a turn mends just one of several
# that each need the next, so later turns run a statement as soon as its missing name is bound.
_TURNS_IN_ORDER, _MAX_TURNS = 3, 12


class Loader:
    def __init__(
        self,
        recipe: Recipe,
        *,
        stand_ins: Sequence[Recipe] = (),
        overrides: Mapping[str, Any] | None = None,
        announce: Callable[[Step], None] = lambda step: None,
        real_folder: Path | None = None,
    ) -> None:
        """With `real_folder`, code names its file by the full path, as debuggers want."""
        self.failed_steps: dict[int, BaseException] = {}
        self._recipe, self._announce, self._real_folder = recipe, announce, real_folder
        self._stand_ins = {each.name: Loader(each).load() for each in stand_ins}
        self._importer = Importer(recipe, self._run_file)
        own = {**(overrides or {}), "__import__": self._importer}
        self._builtins = _LiveBuiltins(own) if recipe.is_plain else vars(builtins) | own

    @contextmanager
    def surroundings(self, empty_folder: Path) -> Iterator[None]:
        """Lay out the recipe's data, and work where its file lies. All is put back afterwards."""
        root = self._importer.root = empty_folder.resolve()
        folder, path, main = Path.cwd(), list(sys.path), sys.modules["__main__"]
        self._importer.main = self._recipe.home if self._recipe.is_notebook else None
        own = (root / self._recipe.home).parent
        try:
            if self._recipe.data:
                _write(self._recipe.data, root)
                with suppress(OSError):
                    own.mkdir(parents=True, exist_ok=True)
                    os.chdir(own)
                sys.path.append(str(own))  # for loaders other than `import`, such as runpy
            yield
        finally:
            sys.path[:], sys.modules["__main__"] = path, main
            self._importer.unregister()
            if self._recipe.data:
                os.chdir(folder)
                scratch.empty(root)

    def load(self) -> Any:
        """The answer, or None if its definition is missing or failed."""
        with suppress(Exception):  # a module may have a `__getattr__` of its own
            return getattr(self.module(), self._recipe.name)
        return None

    def module(self) -> ModuleType:
        return self._importer.module(self._recipe.home)

    def _run_file(self, path: str, module: ModuleType) -> None:
        namespace, steps = vars(module), self._recipe.steps[path]
        namespace["__builtins__"] = self._builtins
        if self._recipe.is_plain:
            for step in steps:
                self._run(step, namespace)
        else:
            self._run_with_repairs(steps, namespace)
        for exercise, reference in self._stand_ins.items():
            _undo_patches(namespace.get(exercise), reference)

    def _run_with_repairs(self, steps: list[Step], namespace: dict[str, Any]) -> None:
        waiting = steps
        # A moved cell may need a name from further down, so failures get another turn.
        for turn in range(_MAX_TURNS):
            self._run_in_turn(waiting, namespace, follows_names=turn >= _TURNS_IN_ORDER)
            failed = [step for step in waiting if step.id in self.failed_steps]
            if len(failed) == len(waiting):
                break
            waiting = [step for step in failed if not set(step.binds) <= namespace.keys()]
        for called in (name for step in steps for name in step.calls):
            if not _is_callable(namespace, called):
                namespace.pop(called, None)  # so that `sum = 0` does not hide the built-in

    def _run_in_turn(
        self, steps: list[Step], namespace: dict[str, Any], follows_names: bool
    ) -> None:
        """With `follows_names`, a step that lacks a name is run again once that is bound."""
        queue, lacking = list(steps), dict[str | None, list[Step]]()
        for step in queue:  # the list grows meanwhile
            functions = {n: namespace[n] for n in step.binds if callable(namespace.get(n))}
            self._run(step, namespace)
            # Scratch code such as `loss = loss(...)` is taken back.
            namespace.update({n: f for n, f in functions.items() if not _is_callable(namespace, n)})
            if (error := self.failed_steps.get(step.id)) is None:
                queue += [each for name in step.binds for each in lacking.pop(name, ())]
            elif follows_names and isinstance(error, NameError):
                lacking.setdefault(error.name, []).append(step)

    def _run(self, step: Step, namespace: dict[str, Any]) -> None:
        self.failed_steps.pop(step.id, None)
        if not step.is_definition:
            self._announce(step)
        try:
            code = trees.compiled(step.code) if self._recipe.has_trees else marshal.loads(step.code)
            code = _moved(code, self._real_folder) if self._real_folder else code
            if awaited := eval(code, namespace):  # a cell may use `await`
                import_module("asyncio").run(awaited)
        except BaseException as error:
            self.failed_steps[step.id] = error
        for name in step.binds:
            if reference := self._stand_ins.get(name):
                namespace[name] = _graft(reference, namespace.get(name))


class _LiveBuiltins(dict[str, Any]):
    """Slower than a copy, but it follows what the code puts into the module `builtins`."""

    def __missing__(self, name: str) -> Any:
        return vars(builtins)[name]


def _is_callable(namespace: dict[str, Any], function: str) -> bool:
    return callable(namespace.get(function))


def _write(files: Mapping[str, bytes], root: Path) -> None:
    for path, content in files.items():
        with suppress(OSError, ValueError):  # not every name is allowed on every system
            if (target := (root / path).resolve()).is_relative_to(root):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)


def _moved(code: CodeType, folder: Path) -> CodeType:
    inner = (
        _moved(each, folder) if isinstance(each, CodeType) else each for each in code.co_consts
    )
    return code.replace(co_filename=str(folder / code.co_filename), co_consts=tuple(inner))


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
