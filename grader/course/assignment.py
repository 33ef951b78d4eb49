"""An assignment: which of a course's exercises count, for how many points, within what limits."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from grader.course.course import BUNDLED, Course, Module
from grader.course.deadline import Deadline
from grader.course.outline import Exercise, choose
from grader.course.questions import WrittenQuestion


@dataclass(frozen=True)
class Limits:
    """What one exercise may use, over all its checks."""

    cpu_seconds: float = 5
    memory_mb: float = 512

    def for_grading(self) -> "Limits":
        """Grading tries twice the cases, so what passes `check` in time needs twice the time."""
        return replace(self, cpu_seconds=2 * self.cpu_seconds)


@dataclass(frozen=True)
class Assignment:
    course: Course
    name: str
    exercises: tuple[Exercise, ...]
    limits: Limits = Limits()
    builds_on: tuple[str, ...] = ()  # modules that its kit also holds, for imports and experiments
    earlier: tuple[str, ...] = ()  # the ids of the exercises that earlier assignments graded
    deadline: Deadline = Deadline()
    practice: tuple[str, ...] = ()  # modules that its kit offers without marks
    questions: tuple[WrittenQuestion, ...] = ()
    # The questions that the term's other assignments give points to.
    asked_elsewhere: tuple[str, ...] = field(default=(), compare=False)

    @property
    def withheld(self) -> set[str]:
        """The questions whose answers students must not get."""
        return {*self.asked_elsewhere, *(each.id for each in self.questions)}

    @property
    def max_score(self) -> float:
        """Of the exercises. The written questions come on top."""
        return round(sum(exercise.points for exercise in self.exercises), 2)

    @property
    def total(self) -> float:
        return round(self.max_score + sum(each.points for each in self.questions), 2)

    @property
    def title(self) -> str:
        is_default = self.name == self.course.name
        return self.course.title if is_default else f"{self.course.title}: {self.name}"

    @property
    def modules(self) -> list[Module]:
        """The modules in its kit, in the course's order."""
        names = {*self.builds_on, *self.practice, *(each.module for each in self.exercises)}
        return [each for each in self.course.modules if each.name in names]

    @property
    def available(self) -> tuple[Exercise, ...]:
        """The exercises in its kit. Those that count have this assignment's points."""
        counted = {each.id: each for each in self.exercises}
        return tuple(counted.get(it.id, it) for each in self.modules for it in each.exercises)

    @property
    def imports(self) -> tuple[str, ...]:
        """All the further packages that its students need."""
        own = (name for each in self.available for name in each.imports)
        return tuple(dict.fromkeys([*self.course.imports, *own]))

    def only(self, *words: str) -> Self:
        """Just some of its exercises or modules."""
        return replace(self, exercises=choose(list(words), self.exercises)) if words else self

    def to_table(self) -> dict[str, Any]:
        """As the keys of a course file, without those for the course and the deadline."""
        questions = {it.id: {"points": it.points, "text": it.text} for it in self.questions}
        return {
            "assignment": self.name,
            "exercises": [each.id for each in self.exercises],
            "builds_on": list(self.builds_on),
            "earlier": list(self.earlier),
            **({"practice": list(self.practice)} if self.practice else {}),
            "points": {each.id: float(each.points) for each in self.exercises},
            "limits": dict(vars(self.limits)),
        } | ({"questions": questions} if questions else {})

    def to_toml(self) -> str:
        """A course file that gives this assignment from anywhere on this machine."""
        import tomli_w

        course = self.course
        described = {
            "course": "bundled" if course.folder == BUNDLED else str(course.folder),
            "name": course.name,
            "title": course.title,
            "imports": list(course.imports),
            "bundled": [each.name for each in course.modules if each.folder != course.folder],
        }
        return tomli_w.dumps(described | self.deadline.to_table() | self.to_table())
