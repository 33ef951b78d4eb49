"""Answers what a trial asks of the judge, for data and budgets that a worker must not hold."""

import threading
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import numpy as np

from grader.course.check_definition import Check
from grader.worker.plain import Case, Seen, decode, encode
from grader.worker.protocol import Outcome, Probe, Told
from grader.worker.trial import asker, asking, try_case


class Logged(Outcome):
    """An outcome with what the oracle noted. No worker can send one."""

    log: Any = None


class Oracles:
    """One check's oracle for each of its cases, for one run."""

    def __init__(self, check: Check, cases: Sequence[Case]) -> None:
        assert check.oracle
        self._logs = [Seen() for _ in cases]
        self._oracles = [check.oracle(*each) for each in zip(cases, self._logs, strict=True)]
        self._one_at_a_time = threading.Lock()  # for an answer's threads, under `try_here`

    def tell(self, case: int, question: bytes) -> Told:
        """The question is the answer's own, so whatever it breaks is raised there."""
        try:
            with self._one_at_a_time, np.errstate(all="ignore"):
                return Told(encode(self._oracles[case](*decode(question))))
        except Exception as error:
            return Told(refusal=str(error)[:400] or type(error).__name__)

    def logged(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        pairs = zip(outcomes, self._logs, strict=True)
        return [Logged(each.seen, each.raised, each.printed, log) for each, log in pairs]


class Probing:
    """The probes of one request, each a check with some cases, and a new oracle for each case."""

    def __init__(self, runs: Sequence[tuple[Check, list[bytes], Sequence[Case]]]) -> None:
        self.probes = [
            Probe((check.trial.__module__, check.trial.__name__), given, bool(check.oracle))
            for check, given, _ in runs
        ]
        self._oracles = [
            Oracles(check, cases) if check.oracle else None for check, _, cases in runs
        ]

    def tell(self, probe: int, case: int, question: bytes) -> Told:
        asked = self._oracles[probe]
        return asked.tell(case, question) if asked else Told(refusal="There is no oracle.")

    def logged(self, finished: list[list[Outcome]]) -> list[list[Outcome]]:
        pairs = zip(finished, self._oracles, strict=False)
        return [asked.logged(outcomes) if asked else outcomes for outcomes, asked in pairs]


def ask_here(check: Check, case: Case) -> Callable[..., Any]:
    """A new oracle for one case, in this process, for debugging."""
    return asker(partial(Oracles(check, [case]).tell, 0))


def try_here(
    check: Check,
    answer: Callable[..., Any],
    given: bytes,
    case: Case,
    files: Collection[str] = (),
    let_through: tuple[type[BaseException], ...] = (),
) -> Outcome:
    """Run a check's trial in this process, for code that is the user's own."""
    if not check.oracle:
        return try_case(check.trial, answer, given, files, let_through)
    oracles = Oracles(check, [case])
    trial = asking(check.trial, partial(oracles.tell, 0))
    return oracles.logged([try_case(trial, answer, given, files, let_through)])[0]
