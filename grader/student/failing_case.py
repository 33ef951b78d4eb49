"""Finds the very case on which an answer fails, and makes its call."""

import ast
import linecache
import sys
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.course.check_definition import Check, checks_of
from grader.course.outline import Exercise
from grader.judging.examiner import Examined, Examiner
from grader.judging.literals import case_id, fields_of, literal
from grader.judging.oracles import Probing, ask_here
from grader.judging.verdicts import Group
from grader.record import Failure
from grader.views.message import shown_failure
from grader.worker.plain import Case
from grader.worker.protocol import Request

_WIDTH = 88


@dataclass(frozen=True)
class FailingCase:
    exercise: Exercise
    check: Check
    case: Case
    failure: Failure | None = None  # there is none if the answer never returned

    @property
    def has_own_call(self) -> bool:
        return hasattr(self.check.trial, "code")

    def code(self) -> str:
        """Sets the fields, and then `result`. It needs `ask` if the check has an oracle, and
        `trial` if it has no call of its own."""
        name, fields = self.exercise.name, fields_of(self.case)
        lines = [line for field in fields.items() for line in _assignment(*field)]
        arguments = ", ".join(f"{field}={field}" for field in fields)
        oracle = ", ask" if self.check.oracle else ""
        through_trial = f"trial(ANSWER, SimpleNamespace({arguments}){oracle})"
        call = getattr(self.check.trial, "code", through_trial).replace("ANSWER", name)
        call = (self.failure and self.failure.call) or call
        return "\n".join([*lines, "", _naming_the_result(call)])

    def run(self, answer: Any, then: str = "", **names: Any) -> None:
        """Run the code, and `then` in the same frame, with source that a debugger can list."""
        text, file = f"{self.code()}\n{then}\n", f"{self.exercise.name}, on the failing case"
        show_to_debuggers(file, text)
        names |= {"np": np, "SimpleNamespace": Case, "trial": self.check.trial}
        names["trials"] = sys.modules[self.check.trial.__module__]
        names |= {"ask": ask_here(self.check, self.case)} if self.check.oracle else {}
        with np.errstate(all="ignore"):
            exec(compile(text, file, "exec"), {**names, self.exercise.name: answer})


def failing_case(
    examiner: Examiner, exercise: Exercise, examined: Examined, check_name: str | None = None
) -> FailingCase | None:
    """The one that is shown, for the exercise or for one of its checks."""
    result, checks = examined.result, checks_of(examiner.bank.course, exercise)
    if examined.ended_worker:
        return _unfinished(examiner, exercise, examined, checks)
    shown = next((each for each in result.checks if each.name == check_name), result.first_failed)
    if not (shown and (failure := shown_failure(result, shown))):
        return None
    [check] = [each for each in checks if each.name == shown.name]
    case = next(
        each for each in examiner.bank.case_set(check).cases if case_id(each) == failure.case
    )
    return FailingCase(exercise, check, case, failure)


def show_to_debuggers(file: str, text: str) -> None:
    """For code that is not the text of a file on disk."""
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file


def _unfinished(
    examiner: Examiner, exercise: Exercise, examined: Examined, checks: list[Check]
) -> FailingCase | None:
    """The case that ends the worker. It reports after each probe, so each gets only one case."""
    assert examined.plan
    cases, runs = [], []
    for check in (group.checks[0] for group in Group.all_of(checks)):
        case_set = examiner.bank.case_set(check)
        cases += [FailingCase(exercise, check, case) for case in case_set.cases]
        runs += [(check, [a], [b]) for a, b in zip(case_set.given, case_set.cases, strict=True)]
    probing, recipe = Probing(runs), examined.plan.recipe(examiner.skipped)
    request = Request(recipe, examined.stand_ins, probing.probes)
    try:
        run = examiner.launcher.converse(request, probing.tell, examiner.interrupt)
    finally:
        examiner.launcher.retire()
    return next(iter(cases[len(run.outcomes) :]), None) if run.loaded and run.ending else None


def _assignment(name: str, value: Any) -> list[str]:
    text = f"{name} = {literal(value)}"
    if "'" in text or '"' in text:  # a string must not be broken
        return [text]
    return textwrap.wrap(text, _WIDTH, subsequent_indent="    ", break_on_hyphens=False)


def _naming_the_result(call: str) -> str:
    lines, last = call.split("\n"), ast.parse(call).body[-1]
    if not isinstance(last, ast.Expr):
        return f"{call}\nresult = None"
    line, start = lines[last.lineno - 1].encode(), last.col_offset
    start = start if line[:start].strip(b"( ") else 0
    lines[last.lineno - 1] = (line[:start] + b"result = " + line[start:]).decode()
    return "\n".join(lines)
