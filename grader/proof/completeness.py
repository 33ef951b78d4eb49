"""Finds what a course lacks, before it is proven or handed out."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.check_definition import checks_of
from grader.course.course import EXERCISES, LAB, SOLUTIONS, Course, Module
from grader.course.diagnosing import symptoms_of
from grader.course.outline import read_declarations
from grader.course.packages import requirements_for
from grader.errors import UsageError
from grader.judging.marking import open_marker, reference_submission
from grader.lab.finding import declared_experiments
from grader.proof.catalogue import all_scored, stub_submission
from grader.release.stubs import stub_of
from grader.views.message import account

_ENGINE = "grader"


def require_usable(assignment: Assignment) -> None:
    """Refuse an assignment whose checks cannot be run on its solutions."""
    _refuse(_faults(assignment))


def require_releasable(assignment: Assignment) -> None:
    """Also refuse one that students cannot learn from, or cannot earn the marks of."""
    gaps = [partial(_teaching_gaps, each) for each in assignment.modules]
    gaps += [partial(_imports_not_in_kit, assignment, each) for each in assignment.modules]
    experiments = partial(_experiment_faults, assignment.course)
    _refuse([*_faults(assignment), *_run_all([*gaps, experiments])])
    _refuse(_wrong_marks(assignment))


def _refuse(problems: Iterable[str]) -> None:
    if distinct := list(dict.fromkeys(problems)):
        lines = (f"- {each}".replace("\n", "\n  ") for each in distinct)
        raise UsageError("\n".join(["The course is not ready. Mend this first:", *lines]))


def _run_all(searches: Iterable[Callable[[], Iterable[str]]]) -> Iterator[str]:
    """A search that raises counts as one problem, and the others still run."""
    for search in searches:
        try:
            yield from search()
        except UsageError as error:
            yield str(error)


def _faults(assignment: Assignment) -> Iterator[str]:
    course = assignment.course
    requirements_for(course.imports)
    yield from _overlooked_files(course)
    yield from _name_clashes(course)
    for module in assignment.modules:
        yield from _run_all([partial(_stub_faults, module), partial(_check_faults, course, module)])


def _overlooked_files(course: Course) -> Iterator[str]:
    """Files that were meant to make a module, but would be silently ignored."""
    own = {each.name for each in course.modules if each.folder == course.folder}
    for path in sorted((course.folder / EXERCISES).glob("test_*.py")):
        name = path.stem.removeprefix("test_")
        for each in read_declarations(path)[1]:
            if each.module != name:
                yield f"{path} declares {each.id!r}. There, an id must be '{name}.NAME'."
    for path in sorted((course.folder / SOLUTIONS).glob("*.py")):
        if path.stem not in own and b"BEGIN SOLUTION" in path.read_bytes():
            yield f"{path} has no checks: declare its exercises in exercises/test_{path.name}."


def _name_clashes(course: Course) -> Iterator[str]:
    """Answers are recognised by their names, whatever file they are handed in in."""
    first: dict[str, str] = {}
    for each in course.exercises:
        if each.name in first:
            yield f"{first[each.name]} and {each.id} have the same name. Rename one."
        first.setdefault(each.name, each.id)
    for name in sorted((course.provided | {LAB, EXERCISES, "conftest"}).intersection(course.names)):
        yield f"The module {name} has the name of a package that Python would import. Rename it."


def _stub_faults(module: Module) -> Iterator[str]:
    try:
        ast.parse(stub_of(module))
    except SyntaxError as error:
        yield f"Without its marked parts, {module.solution} is not Python: {error.msg}."


def _imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Each import's line and top-level name. A module of the course starts with a dot."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = alias.name
                if isinstance(node, ast.ImportFrom):
                    path = "." * node.level + ".".join(filter(None, (node.module, alias.name)))
                if path.startswith(f"{EXERCISES}."):
                    path = path.removeprefix(EXERCISES)
                yield node.lineno, re.sub(r"(?<=\w)\..*", "", path)


def _imports_not_in_kit(assignment: Assignment, module: Module) -> Iterator[str]:
    try:
        stub = ast.parse(stub_of(module))
    except SyntaxError:
        return  # `_stub_faults` reports this
    modules = [dot + each.name for each in assignment.modules for dot in ("", ".")]
    present = {*assignment.course.provided, *modules, EXERCISES, _ENGINE}
    for _, name in _imports(stub):
        if name not in present:
            yield (
                f"The stub of {module.name} imports {name.lstrip('.')}, which the kit of "
                f"{assignment.name} lacks. Put a module into this assignment or an earlier one, a "
                f"package into `imports`, and a helper into {module.solution.name} itself."
            )


def _late_imports(trials: Path) -> Iterator[str]:
    """Imports of the engine inside a function. They fail, as a worker hides it after loading."""
    tree = ast.parse(trials.read_bytes() if trials.is_file() else b"")
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        for line, name in _imports(function):
            if name == _ENGINE:
                yield f"{trials}, line {line}: move this import to the top of the file."


def _check_faults(course: Course, module: Module) -> Iterator[str]:
    for exercise in module.exercises:
        symptoms_of(course, exercise)
        if all(check.side for check in checks_of(course, exercise)):
            yield f"{exercise.id} needs a check in {module.checks} that is not a `side` one."
    with suppress(SyntaxError):  # of a file that no check imports
        yield from _late_imports(module.support / "trials.py")


def _teaching_gaps(module: Module) -> Iterator[str]:
    if not (module.lesson.is_file() and module.lesson.read_bytes().strip()):
        yield f"{module.name} has no lesson. Write {module.lesson}."
    for exercise in module.exercises:
        if isinstance(exercise.hints, str) or not exercise.hints:
            yield f'{exercise.id} has no hints. Give it `hints=("...", "...")` in {module.checks}.'


def _experiment_faults(course: Course) -> Iterator[str]:
    """Only the course's own count. A bundled one is simply left out if it lacks a module."""
    ids = {each.id for each in course.exercises}
    for each in declared_experiments(course):
        if Path(each.draw.__code__.co_filename).is_relative_to(course.folder / EXERCISES):
            for name in sorted({*each.needs} - ids | {each.module} - course.names.keys()):
                yield f"The experiment {each.name} names {name}, which the course does not have."


def _wrong_marks(assignment: Assignment) -> Iterator[str]:
    course = assignment.course
    with open_marker(all_scored(assignment, assignment.available), seed=0) as marker:
        reference = marker.mark(reference_submission(course), "")
        if reference.first_to_mend:
            yield from reference.flags  # they have the exception, if a check itself raised one
        for result in reference.exercises:
            if result.status != "passed":
                lines = account(result, with_command=False)
                yield "\n".join([f"The solution of {result.id} does not pass:", *lines])
        for result in marker.mark(stub_submission(assignment), "").exercises:
            if result.score:
                yield f"The stub of {result.id} earns points. Put the markers around all its work."
