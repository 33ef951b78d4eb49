"""Runs a check inside pytest's own process, so that debuggers and editors work as usual."""

import io
from bdb import BdbQuit
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis.strategies import SearchStrategy

from grader.course.bank import Bank, Stock
from grader.course.checks import Case, Check, checks_of
from grader.course.drawing import to_entry
from grader.course.outline import Exercise
from grader.course.symptoms import Attempt
from grader.handins.own_work import read_own_work
from grader.judging.examiner import explain_loading, without_answer
from grader.judging.scoring import score
from grader.judging.verdicts import Group
from grader.record import ExerciseResult
from grader.submission.program import Program
from grader.views.message import account
from grader.worker.loader import Loader
from grader.worker.trial import describe, try_case

FRESH_CASES_PER_BANK_CASE = 4


class _Counterexample(Exception):
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt


class InProcessChecker:
    """Replays the bank, as `sgdkit check` does, and then lets Hypothesis search and shrink."""

    def __init__(self, folder: Path, *quitting: type[BaseException]) -> None:
        """`quitting` are the exceptions by which the test runner ends a run."""
        self._let_through: tuple[type[BaseException], ...] = (KeyboardInterrupt, BdbQuit, *quitting)
        modules = read_own_work(folder).modules
        self._program = Program(modules)
        # A debugger finds its breakpoints by the full path of a file.
        paths = {module: str(folder.resolve() / each.name) for module, each in modules.items()}
        self._runnable = Program({m: replace(s, name=paths[m]) for m, s in modules.items()})
        self._short_names = {paths[module]: source.name for module, source in modules.items()}
        self._bank = Bank()

    def complaint(self, check: Check, exercise: Exercise) -> str | None:
        """What is wrong, or None if the check passes."""
        if result := without_answer(self._program, exercise):
            return _text(result, check)
        loader = Loader(self._runnable.recipe(exercise))
        answer = loader.load()
        attempts: list[Attempt] = []
        if answer is not None:
            failure = self._first_failure(check, answer, self._bank.stock(check))
            for family in check.cases.families:
                failure = failure or self._search(check, answer, family)
            if not failure:
                return None
            attempts = [*self._whole_bank(exercise, answer), failure]
        result = score(exercise, attempts, self._program)
        failed = {step: describe(error, ()) for step, error in loader.failed_steps.items()}
        explain_loading(result, self._program, exercise, failed, attempts)
        return _text(result, check)

    def _first_failure(self, check: Check, answer: Any, stock: Stock) -> Attempt | None:
        for sent, case in zip(stock.given, stock.cases, strict=True):
            [attempt] = self._attempts(Group([check]), answer, Stock([sent], [case]))
            if attempt.failed:
                return attempt
        return None

    def _search(self, check: Check, answer: Any, family: SearchStrategy[Case]) -> Attempt | None:
        @settings(
            max_examples=FRESH_CASES_PER_BANK_CASE * check.cases.count,
            derandomize=True,
            deadline=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        @given(family)
        def holds(case: Case) -> None:
            if failure := self._first_failure(check, answer, Stock.of([to_entry(case)])):
                raise _Counterexample(failure)

        try:
            holds()
        except _Counterexample as smallest:
            return smallest.attempt
        return None

    def _whole_bank(self, exercise: Exercise, answer: Any) -> list[Attempt]:
        """A diagnosis needs the failures of all the exercise's checks."""
        unseen = io.StringIO()  # so a breakpoint would wait there with no prompt
        with redirect_stdout(unseen), redirect_stderr(unseen), patch("sys.breakpointhook"):
            return [
                attempt
                for group in Group.all_of(checks_of(exercise))
                for attempt in self._attempts(group, answer, self._bank.stock(group.checks[0]))
            ]

    def _attempts(self, group: Group, answer: Any, stock: Stock) -> list[Attempt]:
        trial = group.checks[0].trial
        with np.errstate(all="ignore"):
            outcomes = [
                try_case(trial, answer, sent, self._short_names, self._let_through)
                for sent in stock.given
            ]
        for raised in (outcome.raised for outcome in outcomes if outcome.raised):
            raised.file = self._short_names.get(raised.file or "")
        return group.judge(stock.cases, outcomes)


def _text(result: ExerciseResult, check: Check) -> str:
    if result.status == "not_started" and not result.message:
        return f"not started: {result.id}"
    shown = next(each for each in result.checks if each.name == check.name)
    return "\n".join(account(result, shown))
