"""Names the causes of an answer's failures, each with a case that shows it.

One cause that explains every failure is the best diagnosis. Failing that, each check is looked at
by itself, since a first draft seldom has just one mistake.
"""

import warnings
from collections import defaultdict
from dataclasses import dataclass
from types import ModuleType

from grader.course import general_symptoms
from grader.course.course import SUPPORT, Course
from grader.course.crash_symptoms import CRASHES
from grader.course.importing import import_part
from grader.course.lookalikes import Lookalikes, Match, Table, read_tables
from grader.course.outline import Exercise
from grader.course.scaling import Factor, factor_of
from grader.course.symptoms import Attempt, Attempts, Symptom

MAX_CAUSES = 4
_MAX_EXAMPLES_TRIED = 40
_SCALED = "scaled"
# These describe a failure, and name no mistake. They are shown only as the first cause, since after
# another they most likely follow from it.
_VAGUE = {_SCALED, *(each.name for each in CRASHES)}


@dataclass(frozen=True)
class Cause:
    name: str
    text: str
    shown_by: Attempt


def symptoms_of(course: Course, exercise: Exercise) -> list[Symptom]:
    """The module's own symptoms in the order in which they stand, then the general ones."""
    files = [*_files_of(course, exercise.module), general_symptoms]
    symptoms = (each for file in files for each in vars(file).values() if isinstance(each, Symptom))
    own = [each for each in symptoms if exercise.name in each.exercises or not each.exercises]
    return [*own, *CRASHES]


def diagnose(course: Course, exercise: Exercise, attempts: Attempts) -> list[Cause]:
    """The likeliest cause comes first, and its failure is the one that the student is shown."""
    if not any(each.failed for each in attempts):
        return []
    stored = read_tables(course, course.module(exercise.module))
    table = stored[0].by_exercise.get(exercise.name) if stored else None
    with warnings.catch_warnings(action="ignore"):
        causes = _Diagnoser(symptoms_of(course, exercise), table, attempts).causes()
        distinct: dict[str, Cause] = {}
        for cause in causes:
            distinct.setdefault(cause.name, cause)
    return list(distinct.values())[:MAX_CAUSES]


class _Diagnoser:
    def __init__(self, symptoms: list[Symptom], table: Table | None, attempts: Attempts) -> None:
        self._symptoms, self._attempts = symptoms, attempts
        self._texts = table.texts if table else {}
        self._lookalikes = Lookalikes(table, attempts) if table else None

    def causes(self) -> list[Cause]:
        by_check = defaultdict(list)
        for attempt in self._attempts:
            by_check[attempt.check].append(attempt)
        causes = []
        if self._lookalikes and (match := self._lookalikes.for_all_checks()):
            causes = self._of_match(match)
            for check in self._lookalikes.checks:  # only those that are not recorded can add more
                del by_check[check]
        elif cause := self._by_symptoms(self._attempts, self._symptoms):
            return [cause]
        failing = [each for each in by_check.values() if any(one.failed for one in each)]
        for attempts in failing:
            causes += self._for_check(attempts)
        causes[1:] = [each for each in causes[1:] if each.name not in _VAGUE]
        return causes or self._scaled_lookalike(failing)

    def _scaled_lookalike(self, failing: list[list[Attempt]]) -> list[Cause]:
        """A known mistake times a factor. It fits the most answers, so it is tried last."""
        for first, *_ in failing:
            match = self._lookalikes and not first.is_edge and self._lookalikes.scaled(first.check)
            if match:
                return self._of_match(match)
        return []

    def _for_check(self, attempts: Attempts) -> list[Cause]:
        """An exception hides what else is wrong, so crashes and wrong values are kept apart."""
        local = [each for each in self._symptoms if each.is_local]
        crashes = [each for each in attempts if each.raised]
        others = [each for each in attempts if not each.raised]
        causes = self._for_values(others, local) if any(each.failed for each in others) else []
        if crashes:
            same_site = [each for each in crashes if _crash_site(each) == _crash_site(crashes[0])]
            passes = [each for each in attempts if not each.failed]
            if cause := self._by_symptoms([*same_site, *passes], local):
                crash_is_first = next(each for each in attempts if each.failed).raised
                return [cause, *causes] if crash_is_first else [*causes, cause]
        return causes

    def _for_values(self, attempts: Attempts, symptoms: list[Symptom]) -> list[Cause]:
        check, failures = attempts[0].check, [each for each in attempts if each.failed]
        if attempts[0].is_edge:
            return []
        if self._lookalikes and (match := self._lookalikes.for_check(check)):
            return self._of_match(match)
        if cause := self._by_symptoms(attempts, symptoms):
            return [cause]
        if factor := factor_of(failures):
            return [_of_factor(factor, failures[0], "The values would be right, but")]
        return []

    def _of_match(self, match: Match) -> list[Cause]:
        causes = [Cause(name, self._texts[name], match.shown_by) for name in match.names]
        if match.factor:
            causes.append(_of_factor(match.factor, match.shown_by, "Besides,"))
        return causes

    @staticmethod
    def _by_symptoms(attempts: Attempts, symptoms: list[Symptom]) -> Cause | None:
        failures = [each for each in attempts if each.failed]
        passes = [each for each in attempts if not each.failed]
        for symptom in symptoms:
            if found := symptom.fits(failures, passes):
                example = (
                    found
                    if isinstance(found, Attempt)
                    else _best_example(symptom, failures, passes)
                )
                return Cause(symptom.name, symptom.diagnosis, example)
        return None


def _best_example(symptom: Symptom, failures: Attempts, passes: Attempts) -> Attempt:
    """The first failure that would point to this symptom all by itself. Edge cases come last."""
    ordered = sorted(failures, key=lambda each: each.is_edge)
    return next(
        (each for each in ordered[:_MAX_EXAMPLES_TRIED] if symptom.fits([each], passes)), ordered[0]
    )


def _of_factor(factor: Factor, shown_by: Attempt, opening: str) -> Cause:
    return Cause(_SCALED, f"{opening} {'; and '.join(factor.descriptions)}.", shown_by)


def _crash_site(attempt: Attempt) -> object:
    return attempt.raised and (attempt.raised.kind, attempt.raised.line)


def _files_of(course: Course, module: str) -> list[ModuleType]:
    """The module's symptoms.py, or the files that its package `symptoms` lists in `ORDER`."""
    support, name = course.module(module).support, f"{SUPPORT}.{module}.symptoms"
    if not ((support / "symptoms.py").exists() or (support / "symptoms").is_dir()):
        return []
    first = import_part(course.code, name)
    files = getattr(first, "ORDER", ())
    return [import_part(course.code, f"{name}.{file}") for file in files] or [first]
