"""The written questions that an assignment gives points to: the lessons', or its own."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta, Struct

from grader.course.course import Course, Module
from grader.course.course_file import Table, Text, checked, convert
from grader.course.lessons import questions_in, without_answers
from grader.errors import UsageError

ID = r"(?:\w+\.)?[a-z0-9]+(?:-[a-z0-9]+)*"
_Points = Annotated[float, Meta(ge=0.01, le=10_000), "a number from 0.01 to 10000"]


@dataclass(frozen=True)
class WrittenQuestion:
    id: str  # that of a lesson's question begins with its module and a dot
    text: str  # Markdown
    points: float

    @property
    def module(self) -> str:
        return self.id.rpartition(".")[0]


class _Entry(Struct):
    points: Any = None  # checked separately, so that the message can name the question
    text: Text = None


def read_questions(course: Course, entries: Table) -> tuple[WrittenQuestion, ...]:
    flat: Table = {}
    for key, value in entries.items():
        # TOML reads an unquoted `module.question = 3` as a table within the table.
        is_module = key in course.names and isinstance(value, dict) and "points" not in value
        flat |= {f"{key}.{id}": each for id, each in value.items()} if is_module else {key: value}
    return tuple(_question(course, id, value) for id, value in flat.items())


def lesson_for_students(module: Module, withheld: Collection[str]) -> str:
    """The lesson, without the answers to the withheld questions."""
    lesson = module.lesson.read_text(encoding="utf-8-sig")
    ids = [each.id for each in questions_in(lesson) if f"{module.name}.{each.id}" in withheld]
    return without_answers(lesson, ids)


def _question(course: Course, id: str, value: object) -> WrittenQuestion:
    entry = convert(value, _Entry) if isinstance(value, dict) else _Entry(points=value)
    if not re.fullmatch(ID, id) or len(id) > 80 or id in {each.id for each in course.exercises}:
        raise UsageError(f"The question {id!r} needs an id of its own, such as step-size.")
    if entry.points is None:
        raise UsageError(f"Give the points of {id}.")
    points = checked(f"questions.{id}", entry.points, _Points)
    return WrittenQuestion(id, (entry.text or "").strip() or _in_lesson(course, id), points)


def _in_lesson(course: Course, id: str) -> str:
    known = {
        f"{module.name}.{each.id}": each.text
        for module in course.modules
        if module.name == id.partition(".")[0] and module.lesson.is_file()
        for each in questions_in(module.lesson.read_text(encoding="utf-8-sig"))
    }
    if id not in known:
        advice = (
            f"Its lesson has {', '.join(known)}." if known else "One of your own needs a `text`."
        )
        raise UsageError(f"No lesson has the question {id!r}. {advice}")
    return known[id]
