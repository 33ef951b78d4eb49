"""Classes in which no two answers are the same, put together from the catalogue."""

import ast
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from textwrap import dedent

from benchmarks.course import COURSE, WHOLE
from grader.course.outline import Exercise
from grader.judging.marking import reference_submission
from grader.proof.catalogue import Answer, Entry, answers_to
from grader.release.solutions import helpers_of
from grader.storage import write_atomically

UNUSUAL = 0.25
MISTAKES = 3  # in each submission that has any
_DRAWS = 5  # for a submission that nobody else has. A small module may have too few answers


@dataclass(frozen=True)
class Student:
    name: str
    answers: list[Answer]

    @property
    def is_right(self) -> bool:
        return all(answer.is_right for answer in self.answers)

    def write_modules(self, folder: Path) -> None:
        for module in {answer.exercise.module for answer in self.answers}:
            source = reference_submission(COURSE).modules[module]
            text = source.text
            for answer in self.answers:
                if answer.exercise.module == module:
                    own = self._signed(answer)
                    text = text.replace(_definition(source.text, answer.exercise), own)
            write_atomically(folder / source.name, text.encode())

    def write_notebooks(self, folder: Path, released: Path) -> None:
        cells = {f"answer-{each.exercise.name}": self._signed(each) for each in self.answers}
        for path in released.glob("*.ipynb"):
            notebook = json.loads(path.read_bytes())
            for cell in notebook["cells"]:
                cell_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
                cell["source"] = cells.get(cell_id, cell["source"])
            write_atomically(folder / path.name, json.dumps(notebook).encode())

    def _signed(self, answer: Answer) -> str:
        """With a statement that nobody else has, so that no trial can serve two students."""
        head, indent, body = _split_at_body(_code(answer))
        return f"{head}{indent}written_by = {self.name!r}\n{body}"


def students(
    count: int,
    unusual: float = UNUSUAL,
    exercises: Sequence[Exercise] = WHOLE.exercises,
    mistakes: int = MISTAKES,
) -> Iterator[Student]:
    """Every third has mistakes. Of the right answers, this share is unusual."""
    chance = random.Random(0)
    catalogue = {each: answers_to(COURSE, each) for each in exercises}

    def answer_to(exercise: Exercise, right: bool) -> Answer:
        known = catalogue[exercise]
        if right and chance.random() >= unusual:
            # Like a student's, the catalogue's base shares no helper with other exercises.
            return replace(known[0], entry=Entry("the usual answer"), is_right=True)
        return chance.choice([each for each in known if each.is_right == right])

    seen = set()
    for number in range(count):
        mistaken = chance.sample(exercises, mistakes) if number % 3 == 2 else []
        for _ in range(_DRAWS):
            answers = [answer_to(each, right=each not in mistaken) for each in exercises]
            if (titles := tuple(each.title for each in answers)) not in seen:
                break
        seen.add(titles)
        yield Student(f"s{number:04}", answers)


_codes: dict[str, str] = {}


def _code(answer: Answer) -> str:
    if answer.title not in _codes:
        module = answer.submission().modules[answer.exercise.module].text
        definition = _definition(module, answer.exercise)
        helpers = [] if answer.base else helpers_of(COURSE, answer.exercise)
        above = "".join(each.code for each in helpers) + dedent(answer.entry.before)
        _codes[answer.title] = f"{above}\n{definition}"
    return _codes[answer.title]


@cache
def _split_at_body(code: str) -> tuple[str, str, str]:
    """The last definition's first statement after the docstring: what is before, and from it on."""
    node = ast.parse(code).body[-1]
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    first = node.body[min(ast.get_docstring(node) is not None, len(node.body) - 1)]
    start = min(each.lineno for each in (first, *getattr(first, "decorator_list", ()))) - 1
    lines = code.splitlines(keepends=True)
    return "".join(lines[:start]), " " * first.col_offset, "".join(lines[start:])


@cache
def _definition(module_text: str, exercise: Exercise) -> str:
    body = ast.parse(module_text).body
    node = next(node for node in reversed(body) if getattr(node, "name", None) == exercise.name)
    return "\n".join(module_text.split("\n")[node.lineno - 1 : node.end_lineno])
