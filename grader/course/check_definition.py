"""A check: a law, the cases that it is tried on, and the trial that calls the answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import getdoc
from textwrap import dedent
from types import FunctionType
from typing import TYPE_CHECKING, Any

from grader.course.course import Course
from grader.course.importing import import_part
from grader.course.outline import Exercise
from grader.errors import UsageError
from grader.worker.mount import Mount
from grader.worker.plain import Case

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


Trial = Callable[..., Any]  # trial(answer, case), or trial(answer, case, ask) with an oracle
Oracle = Callable[[Case, Case], Callable[..., Any]]
Verdict = Callable[[Case, Any], None]


class Cases:
    """Families of cases, each a Hypothesis strategy. The bank holds `count` of every family.

    An edge that must never be missed gets a family of its own. Checks of one exercise that share
    a `Cases` object and a trial share the trial's run, so further laws about it cost little.
    The `examples` come first, so a student sees a failure on one of them if there is one.
    Mark long or random runs as `statistical`: the catalogue's outputs are not recorded on them.
    With `of_tests`, each case runs a student's whole test many times, so pytest does not rerun it.
    """

    def __init__(
        self,
        *families: "SearchStrategy[Case]",
        count: int = 6,
        examples: Sequence[Case] = (),
        statistical: bool = False,
        of_tests: bool = False,
    ) -> None:
        self.of_tests = of_tests
        self.statistical = statistical
        self.examples = examples
        self.families = families
        self.count = count


class Mismatch(AssertionError):
    """A broken law, with the values to show beside each other. Symptoms read these too."""

    def __init__(
        self,
        problem: str,
        *,
        what: str = "",
        expected: Any = None,
        actual: Any = None,
        axes: Sequence[str] = (),
        hints: Sequence[str] = (),
        call: str = "",
        places: Sequence[tuple[str, int]] = (),
    ) -> None:
        """`axes` names those of the values, as in ("update", "entry"), to say where they differ.

        The `hints` are about this very failure, and are given one at a time on request. A `call`
        shows it better than the trial's own. `places` are the files and lines of a traceback.
        """
        super().__init__(problem)
        self.problem = problem
        self.what = what
        self.expected = expected
        self.actual = actual
        self.axes = axes
        self.hints = hints
        self.call = call
        self.places = places


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    law: str
    exercises: tuple[Exercise, ...]
    cases: Cases
    trial: Trial
    verdict: Verdict
    weight: float
    side: bool
    edge: bool
    required: bool
    oracle: Oracle | None


@dataclass(frozen=True)
class Summary:
    """What there is to say of an exercise as a whole, whether it passes or not."""

    lines: Sequence[str] = ()
    value: float | None = None  # by which the class is ranked; higher is better
    curves: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)  # by label


Summariser = Callable[[Any], Summary]


def calls(code: str) -> Callable[[Trial], Trial]:
    """Say what a trial does, as code that a student can run once the case's fields are set.

    `ANSWER` stands for the exercise's name, and the last line is the value to look at.
    `trials` is the trial's module.
    """

    def decorate(trial: Trial) -> Trial:
        vars(trial)["code"] = dedent(code).strip("\n")
        return trial

    return decorate


def check(
    *exercises: Exercise,
    cases: Cases,
    trial: Trial,
    weight: float = 1,
    side: bool = False,
    edge: bool = False,
    required: bool = False,
    oracle: Oracle | None = None,
) -> Callable[[Verdict], Callable[..., None]]:
    """Make a check of a verdict, whose docstring is the law that the student reads.

    An exercise's points are shared among its checks by `weight`. Doing nothing would pass a `side`
    check, so it earns points only if a main check passes too. The cases of an `edge` check, such
    as a single point, are too small to tell mistakes apart, so no diagnosis rests on it alone.
    If a `required` check fails, no other earns points.

    `oracle(case, log)` returns a function that runs in the judge, where the answer cannot reach
    `case.known`. The trial gets it as a third argument, and the verdict gets `seen.log`.
    """
    if not trial.__module__.endswith(".trials") or "<" in trial.__qualname__:
        raise UsageError(
            f"The trial {trial.__name__} must be a top-level function in "
            "exercises/_support/MODULE/trials.py, because workers are not shown the check files."
        )

    def as_test(verdict: Verdict) -> Callable[..., None]:
        law = " ".join((getdoc(verdict) or verdict.__name__).partition("\n\n")[0].split())
        name = verdict.__name__.removeprefix("test_")
        this = Check(
            name, law, exercises, cases, trial, verdict, weight, side, edge, required, oracle
        )

        def test(exercise: Exercise, run_check: Callable[[Check, Exercise], None]) -> None:
            run_check(this, exercise)

        # Editors find a test by the place of its code, which should be the verdict's.
        vars(test).update(check=this, place_as=verdict)
        test.__name__, test.__doc__ = verdict.__name__, verdict.__doc__
        return test

    return as_test


def summary(*exercises: Exercise) -> Callable[[Summariser], Summariser]:
    """Declare a function of all of an exercise's attempts that returns its `Summary`."""

    def decorate(summariser: Summariser) -> Summariser:
        vars(summariser)["summarises"] = {each.id for each in exercises}
        return summariser

    return decorate


def summariser_of(course: Course, exercise: Exercise) -> Summariser | None:
    members = vars(import_part(course.code, f"test_{exercise.module}")).values()
    functions = (each for each in members if isinstance(each, FunctionType))
    return next((it for it in functions if exercise.id in vars(it).get("summarises", ())), None)


def checks_in(code: Mount, module: str) -> tuple[Check, ...]:
    if not __debug__:
        raise UsageError("Python's -O (or PYTHONOPTIMIZE) would switch the checks off. Remove it.")
    members = vars(import_part(code, f"test_{module}")).values()
    found = (getattr(member, "check", None) for member in members)
    return tuple(each for each in found if isinstance(each, Check))


def checks_of(course: Course, exercise: Exercise) -> list[Check]:
    return [
        each
        for each in checks_in(course.code, exercise.module)
        if any(named.id == exercise.id for named in each.exercises)
    ]
