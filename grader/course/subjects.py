"""Runs a student's test on right and faulty subjects, which only their behaviour tells apart."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from os import urandom
from typing import Any

import numpy as np

from grader.course.sealing import opaque, sealed
from grader.course.seeding import same_draws
from grader.worker.plain import Seen

# The deciding round has at least so many faulty subjects, which makes guessing hopeless.
REJECTIONS = 10
_FAILURES = ("AssertionError", "Failed")  # the second is pytest's


@dataclass(frozen=True)
class Right:
    """A subject that obeys the law, and that the test must accept."""

    name: str
    trait: str  # completes "Your test rejects a right loader: ..."
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fault:
    """A subject with one mistake, which the test must reject."""

    name: str
    clue: str  # completes "One that slips through ..."
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Subjects:
    """What one test is tried on. They are numbered from 0, the right ones first.

    `build(name, rng)` makes a new one: the test's argument, or a tuple of its arguments. Each is a
    function. It draws from `rng` whatever may vary without making a fault harder to catch.
    """

    noun: str
    build: Callable[[str, np.random.Generator], Any]
    right: Sequence[Right]
    faults: Sequence[Fault]
    allowed: str  # what the law allows, for a test that rejects every right subject

    def make(self, number: int, seed: int) -> tuple[Callable[..., Any], ...]:
        name = ([it.name for it in self.right] + [it.name for it in self.faults])[number]
        made = self.build(name, np.random.default_rng([seed, number]))
        return made if isinstance(made, tuple) else (made,)

    def run_right(self, test: Callable[..., Any], place: int, seed: int) -> str:
        """Call the test on one right subject, counted from 1, for a debugger to follow."""
        with same_draws(test):
            test(*self.make(place - 1, seed))
        return f"Your test accepted right {self.noun} {place}, as it should."

    def run_faulty(self, test: Callable[..., Any], place: int, seed: int) -> str:
        """The same for a faulty one, counted from 1 as in the checks' descriptions."""
        with same_draws(test):
            test(*self.make(len(self.right) + place - 1, seed))
        return f"Your test accepted faulty {self.noun} {place}. It should have raised."

    def try_test(self, test: Callable[..., Any], seed: int) -> Seen:
        """The trial: run the test on all subjects, in a secret order.

        Faults that it misses are dropped and the round is repeated, until one has no miss. So a
        fault counts only if it is rejected every time, and guessing earns nothing.
        """
        right = list(range(len(self.right)))
        caught = list(range(len(right), len(right) + len(self.faults)))
        runs = self._round(test, right + caught, seed)
        if all(run.is_crash for number, run in runs if number in right):
            # The test crashes on every right subject, so it is reported like any answer's crash.
            raise next(run.error for number, run in runs if number == 0)
        seen = Seen(
            has_called=any(run.has_called for _, run in runs),
            returns_verdict=any(run.returns_verdict for _, run in runs),
        )
        while True:
            refused = {number: run.error for number, run in runs if number in right and run.error}
            missed = {number for number, run in runs if not (run.error and run.has_called)}
            is_flawless = missed.isdisjoint(caught) and len(runs) - len(right) >= REJECTIONS
            caught = [number for number in caught if number not in missed]
            if refused or is_flawless or not caught:
                break
            runs = self._round(test, right + caught * ceil(REJECTIONS / len(caught)), seed)
        seen.refused = [_described(number, refused[number]) for number in sorted(refused)]
        seen.caught = caught
        return seen

    def _round(self, test: Callable[..., Any], numbers: list[int], seed: int) -> list[Any]:
        """Each number with its `_Run`. No stack frame holds the order, or a test could read it."""
        subjects, order = self._shuffled(numbers, seed)
        runs = [_try(test, arguments) for arguments in subjects]
        return list(zip(order(), runs, strict=True))

    def _shuffled(self, numbers: list[int], seed: int) -> tuple[list[Any], Callable[[], list[int]]]:
        """The subjects in a secret order, and a function that reveals that order once."""
        order = sorted(numbers, key=lambda _: urandom(8))
        subjects = [tuple(map(sealed, self.make(number, seed))) for number in order]
        return subjects, opaque([order].pop)


@dataclass
class _Run:
    error: BaseException | None = None
    has_called: bool = False
    returns_verdict: bool = False

    @property
    def is_crash(self) -> bool:
        return self.error is not None and not _is_failure(self.error)


def _try(test: Callable[..., Any], arguments: tuple[Any, ...]) -> _Run:
    run = _Run()
    try:
        with same_draws(test):
            run.returns_verdict = isinstance(test(*arguments), bool | np.bool_)
    except (MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:
        run.error = error
    run.has_called = any(each.cache_info().misses for each in arguments)
    return run


def _is_failure(error: BaseException) -> bool:
    return any(kind.__name__ in _FAILURES for kind in type(error).__mro__)


def _described(number: int, error: BaseException) -> Seen:
    while isinstance(error, BaseExceptionGroup):  # as Hypothesis raises for a flaky test
        error = error.exceptions[0]
    frames = traceback.walk_tb(error.__traceback__)
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    # Hypothesis notes the example that failed, which says more than the rest of a long message.
    parts = str(error).strip().partition("\n")[0], " ".join(getattr(error, "__notes__", ()))
    text = "\n".join(" ".join(part[:2000].split())[:130] for part in parts if part)
    return Seen(
        number=number,
        is_crash=not _is_failure(error),
        kind=type(error).__name__,
        text=text.encode(errors="replace").decode(),
        places=places[:100],
    )
