"""`import` for a student's code: their own files, the provided packages, and nothing else."""

import builtins
import importlib
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

from grader.worker.no_plots import NO_PLOTS, pylab, silence_pandas
from grader.worker.protocol import Recipe

PACKAGE = "submission"
KIT_FOLDER = "exercises"
_FOR_SHOW = ("matplotlib", "IPython")  # these accept every call, and do nothing
# What the answers of any course may import. It does not depend on what is installed.
PROVIDED = sys.stdlib_module_names | {"numpy", "pylab", *_FOR_SHOW}
_INIT = "__init__.py"
_NEVER_SHADOWED = ("numpy", *sys.builtin_module_names)


class Importer:
    """Looks where Python would, and then under the recipe's aliases.

    A recipe that is not plain prefers the provided packages and the aliases, so that a stray
    `random.py` or an outdated `gradients.py` does no harm.
    """

    def __init__(self, recipe: Recipe, run: Callable[[str, ModuleType], None]) -> None:
        self.root = Path()  # where the hand-in's files seem to lie
        self.main: str | None = None  # the file that runs as the main program, as a notebook does
        self._recipe, self._run = recipe, run
        self._packages = PROVIDED.union(recipe.imports)
        self._folders = {folder for path in recipe.steps for folder in _folders_above(path)}
        self._modules: dict[str, ModuleType] = {}
        self._names: set[str] = set()  # those of `_modules`, which `pickle` imports
        self._paths: dict[int, str] = {}  # by the identity of a module's namespace
        self._registered: list[str] = []  # the plain names that it has put into `sys.modules`
        sys.modules.setdefault(PACKAGE, ModuleType(PACKAGE))  # NumPy's pickling imports it
        silence_pandas(PACKAGE)  # an answer may get a table without importing anything

    def module(self, path: str) -> ModuleType:
        """That of a file or, for a path that is empty or ends in a slash, of a folder."""
        if path.endswith(f"/{_INIT}") or path == _INIT:
            path = path.removesuffix(_INIT)
        if path not in self._modules:
            is_folder = path in self._folders
            file = path + _INIT if is_folder else path
            dotted = path.removesuffix(".py").strip("/").replace("/", ".")
            module = ModuleType("__main__" if path == self.main else f"{PACKAGE}.{dotted}")
            # `dataclasses` and `pickle` look a class's module up by name.
            self._modules[path] = sys.modules[module.__name__] = module
            self._paths[id(vars(module))] = file
            self._names.add(module.__name__)
            module.__file__, module.__package__ = str(self.root / file), PACKAGE
            if is_folder:
                module.__path__ = [str(self.root / path)]
                vars(module)["__getattr__"] = partial(self._submodule, path)
            if file in self._recipe.steps:
                self._run(file, module)
        return self._modules[path]

    def __call__(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        importer = self._paths.get(id(globals), self._recipe.home)
        parts = name.split(".") if name else []
        if level:
            above = _folders_above(importer)
            path: str | None = above[min(level, len(above)) - 1]
        elif name == "__main__" or name in self._names:
            return sys.modules[name]
        else:
            path = self._top_level(parts.pop(0), importer)
        if path is None:
            if name.startswith(f"{PACKAGE}.") and name in sys.modules:  # a stand-in's, for `pickle`
                return sys.modules[name]
            if name.partition(".")[0] in self._packages:
                return self._provided(name, fromlist or (), importer)
            # Editors add imports unasked. Inside a function, one costs nothing until it is used.
            is_in_function = globals is not None and locals is None
            if is_in_function and not self._recipe.is_plain:
                return _Missing(partial(self._refuse, name))
            self._refuse(name)
        top = module = self.module(path)
        for part in parts:
            path = self._inside(path, part) or self._refuse(name)
            module = self.module(path)
        if self._recipe.is_plain and not level and path.endswith(".py"):
            self._register(name, module)
        return module if fromlist or level else top

    def unregister(self) -> None:
        """So that the next answer in this process does not meet these modules."""
        while self._registered:
            sys.modules.pop(self._registered.pop(), None)

    def _register(self, name: str, module: ModuleType) -> None:
        """A pickle that the student made names a class's module as they import it."""
        if name not in sys.modules and name.partition(".")[0] not in self._packages:
            sys.modules[name] = module
            self._registered.append(name)

    def _refuse(self, name: str) -> NoReturn:
        provided = ", ".join(["the standard library", "NumPy", *self._recipe.imports])
        raise ModuleNotFoundError(
            f"No module named {name!r}. Answers have {provided} and the files that were handed in.",
            name=name,
        )

    def _top_level(self, name: str, importer: str) -> str | None:
        is_plain = self._recipe.is_plain
        if name in _NEVER_SHADOWED or (name in self._packages and not is_plain):
            return None
        home = _folders_above(self._recipe.home)
        if name in self._packages:
            return self._file(name, [*self._added_to_path(), home[0]])
        roots = [*self._added_to_path(), *home, *_folders_above(importer)]
        exact, alias = self._file(name, roots), self._recipe.aliases.get(name)
        folders = sorted(
            (each for each in self._folders if f"/{each}".endswith(f"/{name}/")),
            key=lambda each: (each[: -len(name) - 1] not in roots, each),
        )
        kit = home[0] if name == KIT_FOLDER else None
        found = [exact, alias] if is_plain else [alias, exact]
        return next((path for path in (*found, *folders, kit) if path is not None), None)

    def _inside(self, package: str, name: str) -> str | None:
        folder = package.removesuffix(_INIT)
        if folder not in self._folders:
            return None
        exact = self._file(name, [folder])
        exact = exact or (f"{folder}{name}/" if f"{folder}{name}/" in self._folders else None)
        alias = self._recipe.aliases.get(name)
        is_beside_home = folder == _folders_above(self._recipe.home)[0]
        return alias or exact if is_beside_home and not self._recipe.is_plain else exact or alias

    def _file(self, name: str, folders: list[str]) -> str | None:
        paths = (f"{folder}{name}{end}" for folder in folders for end in (f"/{_INIT}", ".py"))
        return next((path for path in paths if path in self._recipe.steps), None)

    def _added_to_path(self) -> list[str]:
        """The hand-in's folders that are on `sys.path`."""
        folders = []
        for entry in sys.path if self._recipe.is_plain else ():
            with suppress(ValueError, OSError):
                parts = Path(entry).resolve().relative_to(self.root).parts
                folders.append("".join(f"{part}/" for part in parts))
        return folders

    def _submodule(self, folder: str, name: str) -> ModuleType:
        if (path := self._inside(folder, name)) is None:
            raise AttributeError(f"No module named {name!r} was handed in.")
        return self.module(path)

    def _provided(self, name: str, fromlist: Sequence[str], importer: str) -> Any:
        if name.partition(".")[0] in _FOR_SHOW:
            return NO_PLOTS
        module = pylab() if name == "pylab" else builtins.__import__(name, fromlist=fromlist)
        silence_pandas(PACKAGE)
        if module is not importlib:
            return module

        def import_module(name: str, package: str | None = None) -> Any:
            rest = name.lstrip(".")
            if package and not package.startswith(PACKAGE) and rest != name:
                return import_module(f"{package}.{rest}")
            namespace = vars(self.module(importer))
            return self(rest, namespace, namespace, ["*"], len(name) - len(rest))

        own = {"import_module": import_module, "reload": lambda module: module}
        return SimpleNamespace(**vars(importlib) | own)


class _Missing:
    """A package that is not provided, and whatever is taken from it."""

    def __init__(self, refuse: Callable[[], NoReturn]) -> None:
        self.__refuse = refuse

    def __getattr__(self, _: str) -> "_Missing":
        return self

    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        self.__refuse()

    __getitem__ = __iter__ = __bool__ = __float__ = __array__ = __call__


def _folders_above(path: str) -> list[str]:
    """From the file's own to the top, which is the empty string."""
    return [path[: end + 1] for end in range(len(path) - 1, -1, -1) if path[end] == "/"] + [""]
