"""One assignment's solutions, for students to read and to build on."""

import ast
from collections.abc import Collection

from grader.course.assignment import Assignment
from grader.course.course import Course, Module
from grader.course.outline import Exercise, names_by_module
from grader.release.markers import Region, fill, regions, to_stub
from grader.release.publishing import Files
from grader.release.templating import render
from grader.submission.published import FOLDER, first_line


def solution_files(assignment: Assignment) -> Files:
    """A module's file replaces an earlier assignment's, so it keeps the answers of that one."""
    shown = {*assignment.earlier, *(each.id for each in assignment.exercises)}
    files, answers = {}, {}
    for name in names_by_module(assignment.exercises):
        module, path = assignment.course.module(name), f"{FOLDER}/{name}.py"
        solved = [each for each in module.exercises if each.id in shown]
        answers[path] = [each.name for each in solved]
        code = _with_answers(module, answers[path])
        files[path] = (first_line(each.id for each in solved) + code).encode()
    readme = render("solutions-readme.md", title=assignment.title, answers=answers, folder=FOLDER)
    return {"README.md": readme, **files}


def helpers_of(course: Course, exercise: Exercise) -> list[Region]:
    """The marked regions outside any exercise that its solution needs."""
    module = course.module(exercise.module)
    source = module.solution.read_text(encoding="utf-8-sig")
    others = {each.name for each in module.exercises} - {exercise.name}
    needed = _needed(source, [exercise.name], others)
    return [
        region
        for region in regions(source)
        if not region.definition
        and any(needed & _bound_by(node) for node in ast.parse(region.code).body)
    ]


def _with_answers(module: Module, names: Collection[str]) -> str:
    """The module's other exercises are stubs, and the helpers that only they need are gone."""
    source = module.solution.read_text(encoding="utf-8-sig")
    exercises = {each.name for each in module.exercises}
    withheld = exercises.difference(names)
    if not withheld:
        return fill(source, lambda region: region.code)
    needed = _needed(source, names, withheld)

    def code_for(region: Region) -> str | None:
        if region.definition:
            return region.code if region.definition in needed else None
        # One region may hold several helpers.
        lines = region.code.split("\n")
        for node in reversed(ast.parse(region.code).body):
            if needed.isdisjoint(_bound_by(node)):
                first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                while first > 1 and lines[first - 2].startswith("#"):
                    first -= 1
                del lines[first - 1 : node.end_lineno]
        return "\n".join(lines).strip("\n")

    return to_stub(fill(source, code_for))


def _needed(source: str, names: Collection[str], withheld: Collection[str]) -> set[str]:
    """The top-level names that these answers lead to, short of a withheld exercise."""
    statements = [(_bound_by(node), node) for node in ast.parse(source).body]
    needed, pending = set[str](), list(names)
    while pending:
        if (name := pending.pop()) not in needed and name not in withheld:
            needed.add(name)
            for node in (node for bound, node in statements if name in bound):
                pending += [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
    return needed


def _bound_by(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(each.asname or each.name).partition(".")[0] for each in node.names}
    targets = (each for each in ast.walk(node) if isinstance(getattr(each, "ctx", None), ast.Store))
    return {each.id for it in targets for each in ast.walk(it) if isinstance(each, ast.Name)}
