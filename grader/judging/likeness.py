"""Finds answers that match the reference more closely than two people's work would."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.course.outline import Exercise
from grader.submission.names import statements_in
from grader.submission.program import Program
from grader.submission.source import Source
from grader.submission.statements import Statement, statements_of
from grader.submission.structure import is_docstring, structure, variables

# In words of `structure`, of which a line of code has about 15.
_OBVIOUS = 30  # so much of any answer may be the only natural way to write it
_BEYOND_CHANCE = 125  # what goes beyond that, in all of a student's answers together


@dataclass(frozen=True)
class _Original:
    """The reference's answer to one exercise."""

    definition: Statement
    outline: list[type]
    words: tuple[str, ...]
    variables: set[str]
    weight: int  # its words beyond the stub's and the obvious ones


class Likeness:
    """Comments, layout, annotations and the names of variables make no difference."""

    def __init__(self, reference: Program) -> None:
        self._reference = reference
        self._originals: dict[str, _Original | None] = {}

    def like_reference(self, program: Program, exercises: Iterable[Exercise]) -> list[str]:
        """The ids of the answers that match, if there is too much of them for chance."""
        weights = {each.id: self._weight(program, each) for each in exercises}
        is_telling = sum(weights.values()) > _BEYOND_CHANCE
        return [id for id, weight in weights.items() if weight] if is_telling else []

    def _weight(self, program: Program, exercise: Exercise) -> int:
        """It is twice as much if even the variables are called the same."""
        if exercise.id not in self._originals:
            self._originals[exercise.id] = self._original(exercise)
        theirs, ours = _definition(program, exercise), self._originals[exercise.id]
        if not (theirs and ours and ours.weight) or _outline(theirs) != ours.outline:
            return 0
        is_same = theirs.structure == ours.definition.structure  # which is at hand
        if not (is_same or _words(theirs) == ours.words):
            return 0
        has_our_names = ours.variables and (is_same or ours.variables == variables(theirs.node))
        return ours.weight * (2 if has_our_names else 1)

    def _original(self, exercise: Exercise) -> _Original | None:
        if not (definition := _definition(self._reference, exercise)):
            return None
        words = _words(definition)
        weight = max(len(words) - self._given(exercise) - _OBVIOUS, 0)
        return _Original(
            definition, _outline(definition), words, variables(definition.node), weight
        )

    def _given(self, exercise: Exercise) -> int:
        """How much of the answer the stub holds already."""
        course = self._reference.course
        path = course.module(exercise.module).stub
        stub = Source(path.name, path.read_text(encoding="utf-8-sig") if path.is_file() else "")
        statements = statements_of(stub, course.exercise_names)
        return sum(len(_words(each)) for each in statements if each.name == exercise.name)


def _definition(program: Program, exercise: Exercise) -> Statement | None:
    plan = next(program.plans(exercise), None)
    return plan.definitions[-1] if plan and plan.definitions else None


def _outline(definition: Statement) -> list[type]:
    """The kinds of its statements. Most answers differ here, and this is far quicker to see."""
    return [type(each) for each in statements_in(definition.node) if not is_docstring(each)]


def _words(definition: Statement) -> tuple[str, ...]:
    return structure(definition.node, is_loose=True)
