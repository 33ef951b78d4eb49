"""The checks under pytest: the verdict of `sgdkit check`, and a run that debuggers can follow."""

import sys
from bdb import BdbQuit
from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path
from types import TracebackType
from typing import Any, NoReturn

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis.strategies import SearchStrategy

from grader.course.bank import CaseSet
from grader.course.check_definition import Case, Check
from grader.course.drawing import to_entry
from grader.course.outline import Exercise
from grader.course.symptoms import Attempt
from grader.handins.own_work import read_own_work
from grader.judging.examiner import Examined
from grader.judging.marking import Marked, Marker
from grader.judging.oracles import try_here
from grader.judging.scoring import score
from grader.judging.verdicts import Group
from grader.record import ExerciseResult
from grader.student.failing_case import FailingCase, failing_case
from grader.student.live import breakpoint_in, folder_of_answers, loaded
from grader.views.message import account, field

FRESH_CASES_PER_BANK_CASE = 4


class _Counterexample(Exception):
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt


class InProcessChecker:
    """A worker gives the verdict. Here the bank is replayed, and then Hypothesis searches on."""

    def __init__(self, folder: Path, marker: Marker, *quitting: type[BaseException]) -> None:
        """`quitting` are the exceptions by which the test runner ends a run."""
        self._let_through: tuple[type[BaseException], ...] = (KeyboardInterrupt, BdbQuit, *quitting)
        self._folder, self._marker = folder.resolve(), marker
        self._submission = read_own_work(folder, marker.course)
        self._marked: dict[str, Marked] = {}
        self._found_here: dict[tuple[Check, str], FailingCase] = {}

    def complaint(self, check: Check, exercise: Exercise) -> str | None:
        """What is wrong, or None if the check passes."""
        examined = self._examined(exercise)
        result = examined.result
        if not next(each.passed for each in result.checks if each.name == check.name):
            return self._text(exercise, result, check)
        # An editor's breakpoint would stop at each of these passing calls.
        is_distracting = result.status != "passed" and _has_debugger()
        if examined.ended_worker or is_distracting or check.cases.of_tests:
            return None
        if not (attempt := self._run_here(check, exercise)):
            return None
        self._found_here[check, exercise.id] = FailingCase(exercise, check, attempt.case)
        result = score(self._marker.course, exercise, [attempt], examined.plan)
        shown = next(each for each in result.checks if each.name == check.name)
        lines = account(result, shown, with_command=False)
        return "\n".join([*lines, *field("debug", "pytest --pdb (check lacks this case)")])

    def fail_in_the_call(self, check: Check, exercise: Exercise, error: BaseException) -> NoReturn:
        """Raise `error` from the failing call, or from the line of the answer that raised."""
        __tracebackhide__ = True
        examined = self._examined(exercise)
        # What ended a worker would end or hang pytest too, unless a debugger stops it first.
        if examined.ended_worker and not (_has_debugger() or breakpoint_in(examined.plan)):
            raise error
        case = self._found_here.get((check, exercise.id)) or failing_case(
            self._marker.examiner, exercise, examined, check.name
        )
        if not case:
            raise error
        try:
            with self.loaded(exercise) as answer:
                case.run(answer, then="raise broken_law  # look at `result`", broken_law=error)
        except self._let_through:
            raise
        except BaseException as raised:
            error.__traceback__ = _up_to_the_last_of(self._files(examined), raised.__traceback__)
        raise error

    def obstacle(self, exercise: Exercise) -> str | None:
        """Why there is no answer for a plain test to call, if there is none."""
        examined = self._examined(exercise)
        has_run = any(check.passed or check.failure for check in examined.result.checks)
        is_usable = has_run and not examined.ended_worker
        return None if is_usable else self._text(exercise, examined.result)

    def loaded(self, exercise: Exercise, pausing: bool = True) -> AbstractContextManager[Any]:
        examined = self._examined(exercise)
        assert examined.plan
        return loaded(
            examined.plan,
            self._folder,
            stand_ins=examined.stand_ins,
            skipped=list(self._marker.examiner.skipped),
            pausing=pausing,
        )

    def _files(self, examined: Examined) -> dict[str, str]:
        """The answer's files, by the paths that they are compiled under."""
        sources = examined.plan.sources if examined.plan else []
        return {str(folder_of_answers(self._folder) / each.name): each.name for each in sources}

    def _examined(self, exercise: Exercise) -> Examined:
        if exercise.id not in self._marked:
            self._marked[exercise.id] = self._marker.mark_in_detail(
                self._submission, "", (exercise,)
            )
        [examined] = self._marked[exercise.id].examined.values()
        return examined

    def _text(self, exercise: Exercise, result: ExerciseResult, check: Check | None = None) -> str:
        if result.status == "not_started" and not result.message:
            return f"not started: {result.id}"
        shown = next((each for each in result.checks if check and each.name == check.name), None)
        return "\n".join([*account(result, shown), *self._marked[exercise.id].record.held])

    def _run_here(self, check: Check, exercise: Exercise) -> Attempt | None:
        files = self._files(self._examined(exercise))
        with self.loaded(exercise, pausing=False) as answer:
            if answer is None:
                return None
            failure = self._first_failure(
                check, answer, files, self._marker.examiner.bank.case_set(check)
            )
            for family in check.cases.families:
                failure = failure or self._search(check, answer, files, family)
        return failure

    def _first_failure(
        self, check: Check, answer: Any, files: dict[str, str], case_set: CaseSet
    ) -> Attempt | None:
        for sent, case in zip(case_set.given, case_set.cases, strict=True):
            with np.errstate(all="ignore"):
                outcome = try_here(check, answer, sent, case, files, self._let_through)
            if outcome.raised:
                outcome.raised.file = files.get(outcome.raised.file or "")
            [attempt] = Group([check]).judge([case], [outcome])
            if attempt.failed:
                return attempt
        return None

    def _search(
        self, check: Check, answer: Any, files: dict[str, str], family: SearchStrategy[Case]
    ) -> Attempt | None:
        @settings(
            max_examples=FRESH_CASES_PER_BANK_CASE * check.cases.count,
            derandomize=True,
            deadline=None,
            database=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        @given(family)
        def holds(case: Case) -> None:
            if failure := self._first_failure(check, answer, files, CaseSet.of([to_entry(case)])):
                raise _Counterexample(failure)

        try:
            holds()
        except _Counterexample as smallest:
            return smallest.attempt
        return None


def _has_debugger() -> bool:
    return sys.gettrace() is not None or "pydevd" in sys.modules


def _up_to_the_last_of(files: Collection[str], first: TracebackType | None) -> TracebackType | None:
    """A debugger opens in a traceback's last frame, which should not be one inside NumPy."""
    entry, last = first, None
    while entry:
        last = entry if entry.tb_frame.f_code.co_filename in files else last
        entry = entry.tb_next
    if last:
        last.tb_next = None
    return first
