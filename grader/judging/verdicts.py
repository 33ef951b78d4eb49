"""Applies a check's verdict to the outcomes of its trial."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.course.bank import CaseSet
from grader.course.check_definition import Case, Check, Mismatch
from grader.course.symptoms import Attempt
from grader.judging.oracles import Logged
from grader.worker.plain import decode
from grader.worker.protocol import Outcome, Raised

UNREADABLE = "The result has a form that this check cannot read."
OUTCOMES_KEPT = 6  # per case


class Unreadable(Mismatch):
    """The verdict itself raised. Most likely the result is odd, but the check may be at fault."""


@dataclass(frozen=True)
class Group:
    """Checks of one exercise that share their cases and their trial."""

    checks: list[Check]

    @classmethod
    def all_of(cls, checks: list[Check]) -> list["Group"]:
        groups: dict[object, Group] = {}
        for check in checks:
            groups.setdefault((check.cases, check.trial, check.oracle), cls([])).checks.append(
                check
            )
        return list(groups.values())

    def judge(self, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> list[Attempt]:
        attempts = []
        with np.errstate(all="ignore"):
            for case, outcome in zip(cases, outcomes, strict=True):
                seen, raised = None, outcome.raised
                try:
                    seen = decode(outcome.seen)
                    if isinstance(outcome, Logged):
                        seen = Case(**vars(seen or Case()) | {"log": outcome.log})
                except (ValueError, TypeError, RecursionError):
                    raised = Raised("ValueError", UNREADABLE)
                for check in self.checks:
                    mismatch = None if raised else _mismatch(check, case, seen)
                    attempts.append(
                        Attempt(
                            check.name, case, seen, raised, mismatch, outcome.printed, check.edge
                        )
                    )
        return attempts


class Judge:
    """Applies a group to the same cases, for one answer after another.

    A verdict depends on the case and the outcome alone. Right answers often agree to the last bit,
    so the latest outcomes that passed are not judged again.
    """

    def __init__(self, group: Group, case_set: CaseSet) -> None:
        self.group, self.case_set = group, case_set
        self._passed: list[dict[object, list[Attempt]]] = [{} for _ in case_set.cases]

    def attempts(self, outcomes: Sequence[Outcome]) -> list[Attempt]:
        if self.group.checks[0].oracle:  # its log is part of the outcome
            return self.group.judge(self.case_set.cases, outcomes)
        attempts = []
        for case, outcome, passed in zip(self.case_set.cases, outcomes, self._passed, strict=True):
            key = outcome.seen, outcome.printed, outcome.raised is None
            known = passed.pop(key, None)
            judged = known or self.group.judge([case], [outcome])
            attempts += judged
            if known or not any(each.failed for each in judged):
                passed[key] = judged
            if len(passed) > OUTCOMES_KEPT:
                del passed[next(iter(passed))]
        return attempts


def _mismatch(check: Check, case: Case, seen: object) -> Mismatch | None:
    try:
        check.verdict(case, seen)
    except Mismatch as mismatch:
        return mismatch.with_traceback(None)
    except AssertionError as error:
        # Under pytest an assertion explains itself at length, which it does nowhere else.
        problem = str(error).partition("\n")[0]
        return Mismatch("" if problem.startswith("assert ") else problem)
    except Exception as error:
        return Unreadable(UNREADABLE, what=f"{type(error).__name__}: {error}")
    return None
