"""Lets a notebook's cells import the course's other modules from the notebooks beside it."""

import sys
from collections.abc import Callable
from importlib import abc
from importlib.machinery import ModuleSpec
from types import ModuleType

from grader.course.course import EXERCISES, Course
from grader.submission.program import Program
from grader.submission.source import Submission
from grader.worker.loader import Loader


class Siblings(abc.MetaPathFinder, abc.Loader):
    """Finds `module` and `exercises.module`, ahead of the kit's own stub of that name."""

    def __init__(self, course: Course, work: Callable[[], Submission]) -> None:
        self._course, self._work = course, work
        self._imported: set[str] = set()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name == EXERCISES:
            return ModuleSpec(name, None, is_package=True)
        module = name.removeprefix(f"{EXERCISES}.")
        if module in self._course.names and module in (work := self._work()).copies:
            return ModuleSpec(name, self, loader_state=Program(work).library(module))
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        self._imported.add(spec.name)
        return Loader(spec.loader_state).module()

    def exec_module(self, module: ModuleType) -> None:
        """It was run when it was created."""

    def forget(self) -> None:
        """Make the next import read the notebooks again, since they may have been saved anew."""
        while self._imported:
            name = self._imported.pop()
            sys.modules.pop(name, None)
            if package := sys.modules.get(EXERCISES):
                vars(package).pop(name.removeprefix(f"{EXERCISES}."), None)
