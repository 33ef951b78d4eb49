"""The catalogue of wrong answers and unusual right ones, each written as a change to a solution."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from textwrap import dedent
from types import CodeType

import msgspec

from grader.course.assignment import Assignment
from grader.course.course import Course, Module
from grader.course.outline import Exercise
from grader.course.typed_toml import read_toml
from grader.errors import UsageError
from grader.judging.marking import reference_submission
from grader.release.markers import Region, fill, regions
from grader.release.stubs import stub_of
from grader.submission.source import Source, Submission


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    diagnosis: str | list[str] = []  # the names of the causes that a wrong answer must get
    body: str | dict[str, str] = {}  # new code for the marked region, or for each named method's
    edit: dict[str, str] = {}  # then each of these texts is replaced, outside the docstrings
    before: str = ""  # code to put above the definition
    says: str = ""  # the text of a diagnosis that has no symptom, and is known by its outputs

    @property
    def diagnoses(self) -> list[str]:
        return [self.diagnosis] if isinstance(self.diagnosis, str) else self.diagnosis


class _Entries(msgspec.Struct, forbid_unknown_fields=True):
    base: str | dict[str, str] = {}  # as an entry's `body`: what they all start from
    wrong: list[Entry] = []
    right: list[Entry] = []


@dataclass(frozen=True)
class Answer:
    course: Course
    exercise: Exercise
    entry: Entry
    is_right: bool
    base: Mapping[Region, str] = field(default_factory=dict)  # code in place of the solution's

    @property
    def title(self) -> str:
        return f'{self.exercise.id}, "{self.entry.name}"'

    @cached_property
    def module_text(self) -> str:
        return self.put_in(
            self.course.module(self.exercise.module).solution.read_text(encoding="utf-8-sig")
        )

    @cached_property
    def code(self) -> CodeType:
        return compile(self.module_text, "<string>", "exec")

    def submission(self) -> Submission:
        """The reference with this answer in it."""
        modules = reference_submission(self.course).modules
        source = modules[self.exercise.module]
        return Submission.of(
            self.course,
            {**modules, self.exercise.module: Source(source.name, self.put_in(source.text))},
        )

    def put_in(self, module_text: str) -> str:
        above, text, below = _around(self.exercise, fill(module_text, self._body_for))
        for old, new in self.entry.edit.items():
            if text.count(old) != 1:
                raise UsageError(f"{self.title}: {old!r} occurs {text.count(old)} times, not once.")
            text = text.replace(old, new)
        return "\n".join([*above, dedent(self.entry.before), text, *below])

    def _body_for(self, region: Region) -> str | None:
        code = _code_for(region, self.exercise, self.entry.body)
        return self.base.get(region) if code is None else code


def _code_for(region: Region, exercise: Exercise, body: str | dict[str, str]) -> str | None:
    if region.definition != exercise.name:
        return None
    if isinstance(body, dict):
        return body.get(region.function or "helpers")
    return None if region.function in (None, "__init__") else body


def stub_submission(assignment: Assignment) -> Submission:
    """What a student who has written nothing hands in."""
    stubs = {each.name: Source(each.stub.name, stub_of(each)) for each in assignment.modules}
    return Submission.of(assignment.course, stubs)


def all_scored(assignment: Assignment, exercises: Iterable[Exercise]) -> Assignment:
    """With these exercises, each worth some points, so that any mistake shows as lost marks."""
    scored = tuple(replace(each, points=each.points or 1) for each in exercises)
    return replace(assignment, exercises=scored)


def answers_to(course: Course, exercise: Exercise) -> list[Answer]:
    entries = _read(course.module(exercise.module)).get(exercise.name, _Entries())
    marked = regions(reference_submission(course).modules[exercise.module].text)
    base = {each: code for each in marked if (code := _code_for(each, exercise, entries.base))}
    wrong = [Answer(course, exercise, entry, False, base) for entry in entries.wrong]
    return wrong + [Answer(course, exercise, entry, True, base) for entry in entries.right]


def texts_in(module: Module, exercise: Exercise) -> dict[str, str]:
    """The `says` texts by diagnosis. The exercise's own outrank those of others in its module."""
    tables = _read(module)
    ordered = [*tables.values(), tables.get(exercise.name, _Entries())]
    entries = (entry for each in ordered for entry in reversed(each.wrong))
    return {entry.diagnoses[0]: entry.says for entry in entries if entry.says and entry.diagnoses}


def empty_answers_to(course: Course, exercise: Exercise) -> Iterator[Answer]:
    """Answers that return a constant or an argument."""
    node = _definition(exercise, reference_submission(course).modules[exercise.module].text)
    functions = [node] if isinstance(node, ast.FunctionDef) else node.body
    arguments = {
        function.name: [argument.arg for argument in function.args.args]
        for function in functions
        if isinstance(function, ast.FunctionDef) and function.name != "__init__"
    }
    for constant in ("None", "0", "1", "[]"):
        yield Answer(
            course, exercise, Entry(f"returns {constant}", body=f"return {constant}"), False
        )
    for position in range(max(map(len, arguments.values()), default=0)):
        body = {name: f"return {each[position % len(each)]}" for name, each in arguments.items()}
        yield Answer(course, exercise, Entry(f"returns argument {position + 1}", body=body), False)


@lru_cache(maxsize=16)  # all edits start from the same text
def _around(exercise: Exercise, module_text: str) -> tuple[list[str], str, list[str]]:
    """The lines above the definition, its text, and the lines below it."""
    lines, node = module_text.split("\n"), _definition(exercise, module_text)
    # Docstrings are blanked, so that an edit cannot match a formula in one.
    for inner in ast.walk(node):
        if isinstance(inner, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(inner):
            docstring = inner.body[0]
            for number in range(docstring.lineno - 1, docstring.end_lineno or 0):
                lines[number] = ""
    start, end = node.lineno - 1, node.end_lineno
    return lines[:start], "\n".join(lines[start:end]), lines[end:]


def _definition(exercise: Exercise, module_text: str) -> ast.FunctionDef | ast.ClassDef:
    for node in ast.parse(module_text).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == exercise.name:
            return node
    raise UsageError(f"solutions/{exercise.module}.py does not define {exercise.name}.")


def _read(module: Module) -> dict[str, _Entries]:
    path = module.mistakes
    entries = read_toml(path, dict[str, _Entries])
    for name in entries.keys() - {each.name for each in module.exercises}:
        raise UsageError(f"{path}: there is no exercise {name!r}.")
    return entries
