"""Loads a student's answer into this process, under its real path, where a debugger can follow."""

import atexit
import builtins
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from grader.course.bank import Bank
from grader.course.check_definition import Check, Trial, checks_of
from grader.course.course import SUPPORT
from grader.course.loading import load_assignment
from grader.course.outline import Exercise
from grader.handins.own_work import read_own_work
from grader.judging.earlier_work import published_program
from grader.judging.literals import case_id
from grader.judging.obstacles import without_answer
from grader.judging.oracles import ask_here
from grader.student.failing_case import show_to_debuggers
from grader.submission.plan import Plan
from grader.submission.program import Program
from grader.submission.statements import Statement
from grader.worker.loader import Loader
from grader.worker.properties import steady_hypothesis
from grader.worker.protocol import Recipe
from grader.worker.trial import Printed


@contextmanager
def loaded(
    plan: Plan,
    answers: Path,
    *,
    stand_ins: Sequence[Recipe] = (),
    skipped: Sequence[Statement] = (),
    pausing: bool = True,
) -> Iterator[Any]:
    """The answer, or None if its definition fails. Without `pausing`, breakpoint() does nothing."""
    folder = folder_of_answers(answers)
    for source in plan.sources:
        if source.cells or not (folder / source.name).is_file():
            show_to_debuggers(str(folder / source.name), source.text)
    overrides = Printed().overrides() | {"print": print, "display": print}
    overrides |= {"breakpoint": builtins.breakpoint} if pausing else {}
    recipe = plan.recipe(skipped)
    loader = Loader(recipe, stand_ins=stand_ins, overrides=overrides, real_folder=folder)
    steady = steady_hypothesis() if "hypothesis" in recipe.imports else nullcontext()
    # Windows cannot remove a file that the answer has left open.
    temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with temporary as scratch, loader.surroundings(Path(scratch)), steady:
        yield loader.load()


def folder_of_answers(answers: Path) -> Path:
    return answers.resolve().parent if answers.is_file() else answers.resolve()


def breakpoint_in(plan: Plan | None) -> Statement | None:
    return next((s for s in plan.statements if "breakpoint" in s.uses), None) if plan else None


class Work:
    """What a script from `sgdkit debug` imports. It reads the files anew on every run."""

    def __init__(self, answers: Path, course: Path) -> None:
        self._answers, self._course = answers, load_assignment(course).course

    def answer(
        self, id: str, file: str, *, whole: bool = False, published: Sequence[str] = ()
    ) -> Any:
        """As `check` loads it: without the file's scratch code, unless it needs the `whole`."""
        work, exercise = read_own_work(self._answers, self._course), self._exercise(id)
        if file not in work.sources:
            raise SystemExit(f"{file} cannot be read. Run: sgdkit check {id}")
        program = Program(work, work.modules | {exercise.module: work.sources[file]})
        plan = min(program.plans(exercise), key=lambda each: each.is_plain != whole)
        lent = [published_program(program).recipe(self._exercise(each)) for each in published]
        stack = ExitStack()
        atexit.register(stack.close)
        answer = stack.enter_context(loaded(plan, self._answers, stand_ins=lent))
        if answer is None:
            obstacle = without_answer(plan, exercise)
            reason = obstacle and obstacle.message or f"{exercise.name} cannot be loaded."
            raise SystemExit(f"{reason}\nRun: sgdkit check {id}")
        return answer

    def trial(self, id: str, check: str) -> Trial:
        return self._check(id, check).trial

    def oracle(self, id: str, check: str, case: str) -> Callable[..., Any]:
        """What the check's trial asks, on the kit's case with this digest."""
        found = self._check(id, check)
        for each in Bank(self._course).case_set(found).cases:
            if case_id(each) == case:
                return ask_here(found, each)
        raise SystemExit(f"The checks have changed, and lack this case. Run: sgdkit debug {id}")

    def _check(self, id: str, name: str) -> Check:
        checks = checks_of(self._course, self._exercise(id))
        return next(each for each in checks if each.name == name)

    def trials(self, module: str) -> Any:
        return self._course.code.load(f"{SUPPORT}.{module}.trials")

    def _exercise(self, id: str) -> Exercise:
        return next(each for each in self._course.exercises if each.id == id)
