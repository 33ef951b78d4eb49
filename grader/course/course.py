"""A course: its exercises, and where each module's parts are. The engine is handed one."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.course.outline import Exercise, names_by_module
from grader.worker.imports import PROVIDED
from grader.worker.mount import Mount

EXERCISES, SOLUTIONS, SUPPORT, LAB = "exercises", "solutions", "_support", "lab"
# The course that is installed with the engine lies beside it.
BUNDLED = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Module:
    name: str
    folder: Path  # of the course that it belongs to, which may be the bundled one
    exercises: tuple[Exercise, ...]
    position: float

    @property
    def stub(self) -> Path:
        return self.folder / EXERCISES / f"{self.name}.py"

    @property
    def lesson(self) -> Path:
        return self.folder / EXERCISES / f"{self.name}.md"

    @property
    def checks(self) -> Path:
        return self.folder / EXERCISES / f"test_{self.name}.py"

    @property
    def support(self) -> Path:
        return self.folder / EXERCISES / SUPPORT / self.name

    @property
    def solution(self) -> Path:
        return self.folder / SOLUTIONS / f"{self.name}.py"

    @property
    def mistakes(self) -> Path:
        return self.folder / SOLUTIONS / f"{self.name}.mistakes.toml"


@dataclass(frozen=True)
class Course:
    folder: Path
    name: str  # a short one, which its default assignment has too
    title: str
    modules: tuple[Module, ...]  # in the order in which they are taught
    imports: tuple[str, ...] = ()  # what answers may import beside the standard library and NumPy
    optional: tuple[str, ...] = ()  # the modules that its default assignment leaves out

    def module(self, name: str) -> Module:
        return next(each for each in self.modules if each.name == name)

    @cached_property
    def exercises(self) -> tuple[Exercise, ...]:
        return tuple(exercise for module in self.modules for exercise in module.exercises)

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """The names of each module's exercises."""
        return names_by_module(self.exercises)

    @cached_property
    def exercise_names(self) -> frozenset[str]:
        return frozenset(exercise.name for exercise in self.exercises)

    @cached_property
    def folders(self) -> list[Path]:
        """Its own folder, and the bundled course's if it takes modules from that."""
        return list(dict.fromkeys([self.folder, *(each.folder for each in self.modules)]))

    @cached_property
    def code(self) -> Mount:
        return Mount(tuple(str(folder / EXERCISES) for folder in self.folders))

    @cached_property
    def trials(self) -> dict[str, str]:
        """By module, the only part of its code that a worker loads."""
        with_trials = (each for each in self.modules if (each.support / "trials.py").is_file())
        return {each.name: f"{SUPPORT}.{each.name}.trials" for each in with_trials}

    @cached_property
    def provided(self) -> frozenset[str]:
        """The packages that at least one answer may import."""
        return PROVIDED.union(self.imports, *(each.imports for each in self.exercises))

    def imports_of(self, name: str) -> tuple[str, ...]:
        """What the answer to the exercise of this name may import beyond NumPy and Python's own."""
        own = (each.imports for each in self.exercises if each.name == name)
        return (*self.imports, *next(own, ()))
