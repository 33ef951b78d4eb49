"""Gives an output folder its own copy of each question's rubric, to be reworded and reweighted."""

from pathlib import Path

import msgspec

from grader.course.assignment import Assignment
from grader.course.course import SOLUTIONS, Course
from grader.course.lessons import questions_in
from grader.course.questions import WrittenQuestion
from grader.course.typed_toml import read_toml
from grader.decisions import toml_files
from grader.decisions.entries import Rubric
from grader.decisions.ledger import RUBRICS, Rubrics

_INTRODUCTION = """\
# Reword or reweight an item, and every answer that has it follows. Keep its id.
# Points are scaled from `out_of` to what the question is worth.
"""


def copy_rubrics(folder: Path, assignment: Assignment) -> None:
    """A rubric that the folder already has is left alone."""
    path = folder / RUBRICS
    new = [each for each in assignment.questions if each.id not in read_toml(path, Rubrics)]
    if tables := {each.id: msgspec.to_builtins(rubric_of(assignment.course, each)) for each in new}:
        toml_files.append(path, Rubrics, tables, _INTRODUCTION)


def rubric_of(course: Course, question: WrittenQuestion) -> Rubric:
    """The course's, or else an empty one. A lesson supplies the good answer."""
    empty, id = Rubric(out_of=question.points), question.id.rpartition(".")[2]
    if question.module not in course.names:
        own = read_toml(course.folder / SOLUTIONS / "rubrics.toml", Rubrics)
        return own.get(question.id, empty)
    module = course.module(question.module)
    rubric = read_toml(module.solution.with_suffix(".rubrics.toml"), Rubrics).get(id, empty)
    answers = {each.id: each.answer for each in questions_in(module.lesson.read_text("utf-8-sig"))}
    return msgspec.structs.replace(rubric, answer=rubric.answer or answers.get(id, ""))
