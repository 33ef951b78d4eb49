"""A module's notebook in nbgrader's source form, made from its lesson and its solution."""

import ast
import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.course.assignment import Assignment
from grader.course.pictures import with_pictures_inside
from grader.course.questions import lesson_for_students
from grader.lab.finding import experiments_of
from grader.platforms.nbgrader import check_cell_id, question_cell
from grader.release.markers import Region, fill, to_stub
from grader.release.templating import render
from grader.submission import answer_sheet

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_LAB_COMMAND = re.compile(r"^```\w*\nsgdkit lab ([\w-]+)\n```$", re.MULTILINE)
_LAB_FLAG = re.compile(r"`--([\w-]+)`")
_LAST_GAP = re.compile(r"(?sm)\A(.*)^( +)# YOUR CODE HERE\n +(raise NotImplementedError\(\))\n")


def notebook_of(module: str, assignment: Assignment) -> bytes:
    path = assignment.course.module(module).lesson
    lesson = with_pictures_inside(
        lesson_for_students(assignment.course.module(module), assignment.withheld), path.parent
    )
    before, heading, after = lesson.partition("\n## Experiment")
    limits = ", ".join(f"{key}={value}" for key, value in vars(assignment.limits).items())
    earlier = [each for each in assignment.builds_on if each != module]
    arguments = f'"{module}", earlier={earlier}' if earlier else f'"{module}"'
    setup = f"from grader.student import notebook as sgdkit\n\nsgdkit.start({arguments}, {limits})"
    cells = [
        _text("lesson", before),
        _text("usage", render("notebook-usage.md", assignment=assignment, module=module).decode()),
        _tagged(new_code_cell(setup), "setup"),
        *_exercise_cells(module, assignment),
        *_experiment_cells(heading + after, module, assignment),
        *_question_cells(module, assignment),
    ]
    for number, cell in enumerate(cells):
        cell.id = f"{module}-{number}"  # not random, so that equal releases are equal files
    return (
        nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})) + "\n"
    ).encode()


def _exercise_cells(module: str, assignment: Assignment) -> Iterator[NotebookNode]:
    path = assignment.course.module(module).solution
    solution = path.read_text(encoding="utf-8-sig").rstrip("\n") + "\n"
    points = {each.name: each.points for each in assignment.exercises if each.module == module}
    if conventions := ast.get_docstring(ast.parse(solution)):
        yield _text("conventions", f"### Conventions\n\n{conventions}")
    for name, code in _pieces(solution, assignment.course.names[module]):
        if name is None:
            yield new_code_cell(code.strip("\n"))
            continue
        worth = f"{points[name]:g} points" if name in points else "not marked in this assignment"
        yield _text(f"title-{name}", f"### `{name}` ({worth})")
        answer = new_code_cell(_for_clearing(code).strip("\n"))
        yield _tagged(answer, f"answer-{name}", solution=True, locked=False)
        if name in points:
            test = new_code_cell(f'sgdkit.check("{name}", points={points[name]})')
            yield _tagged(test, check_cell_id(name), grade=True, points=points[name])
        else:
            yield new_code_cell(f'sgdkit.check("{name}", points=0)')


def _experiment_cells(text: str, module: str, assignment: Assignment) -> Iterator[NotebookNode]:
    """The rest of the lesson, with a cell in place of each command that runs an experiment."""
    allowed = {each.name: each for each in experiments_of(assignment)}
    opening, *parts = _LAB_COMMAND.split(text)
    told = dict(zip(parts[::2], parts[1::2], strict=True))
    if opening.strip():
        yield _text("experiments", opening)
    for name in dict.fromkeys([*told, *(each.name for each in experiments_of(assignment, module))]):
        prose = told.get(name, "")
        if name in allowed:
            options = "".join(f", {key}={value!r}" for key, value in allowed[name].defaults.items())
            options += ", predict=None" if allowed[name].prediction else ""
            yield new_code_cell(f'sgdkit.lab("{name}"{options})')
        else:
            prose = f"*This assignment leaves out an exercise that `{name}` needs.*\n{prose}"
        if prose.strip():
            yield _text(
                f"about-{name}", _LAB_FLAG.sub(lambda flag: f"`{flag[1]}`".replace("-", "_"), prose)
            )


def _question_cells(module: str, assignment: Assignment) -> Iterator[NotebookNode]:
    """Each answer is a cell for marking by hand."""
    for question in assignment.questions:
        if (place := question_cell(question.id, assignment))[0] == module:
            yield _text(f"ask-{place[1]}", answer_sheet.asked(question))
            role = {"solution": True, "grade": True, "locked": False, "points": question.points}
            yield _tagged(new_markdown_cell(answer_sheet.PLACEHOLDER), place[1], **role)


def _pieces(solution: str, names: list[str]) -> Iterator[tuple[str | None, str]]:
    """Cut a module, after its docstring, into its exercises and the given code between them."""
    lines = solution.splitlines(keepends=True)
    tree = ast.parse(solution)
    start = 0 if ast.get_docstring(tree) is None else tree.body[0].end_lineno or 0
    for statement in tree.body:
        if getattr(statement, "name", None) not in names:
            continue
        assert isinstance(statement, ast.FunctionDef | ast.ClassDef)
        first = min(each.lineno for each in (statement, *statement.decorator_list)) - 1
        end = statement.end_lineno or first
        while end < len(lines) and lines[end][0].isspace():  # the closing marker is a comment
            end += 1
        is_last = not any(
            getattr(each, "name", None) in names and each.lineno > end for each in tree.body
        )
        if is_last and "BEGIN SOLUTION" in "".join(lines[end:]):  # a marked helper, as below
            end = len(lines)
        given = "".join(lines[start:first])
        if "BEGIN SOLUTION" in given:  # a marked helper, which only an answer cell may hold
            given, first = to_stub(given), start
        if given.strip():
            yield None, given
        yield statement.name, "".join(lines[first:end])
        start = end
    if rest := "".join(lines[start:]).strip():
        yield None, rest


def _for_clearing(code: str) -> str:
    """An answer's code, marked so that nbgrader makes the very stub of it that the kit has.

    nbgrader puts a `raise` in place of every marked region, which suits neither a constructor's
    state nor a helper. Such an answer becomes its stub, with the whole solution in one region.
    """
    regions: list[Region] = []
    fill(code, regions.append)
    if all(region.function not in (None, "__init__") for region in regions):
        return code
    solved = re.sub(r"(?m)^ *### (?:BEGIN|END) SOLUTION\n", "", code).strip("\n")
    note = "# Students get the stub above. This solution, which replaces it, is taken out."
    return _LAST_GAP.sub(
        lambda stub: (
            f"{stub[1]}{stub[2]}### BEGIN SOLUTION\n{stub[2]}{stub[3]}\n\n\n"
            f"{note}\n{solved}\n{stub[2]}### END SOLUTION\n"
        ),
        to_stub(code),
    )


def _text(grade_id: str, markdown: str) -> NotebookNode:
    return _tagged(new_markdown_cell(markdown.strip("\n")), grade_id)


def _tagged(cell: NotebookNode, grade_id: str, **role: object) -> NotebookNode:
    read_only = {"schema_version": 3, "grade": False, "solution": False, "locked": True}
    cell.metadata["nbgrader"] = {**read_only, "grade_id": grade_id, **role}
    return cell
