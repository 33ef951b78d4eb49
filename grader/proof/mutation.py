"""Mutates the solutions with Cosmic Ray, to find the holes that the catalogue did not foresee."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import ndiff
from functools import cache
from typing import Any

from grader.course.assignment import Assignment
from grader.course.check_definition import checks_of
from grader.course.course import SOLUTIONS, Course
from grader.course.outline import Exercise
from grader.course.typed_toml import read_toml
from grader.errors import UsageError
from grader.judging.marking import Marker, reference_submission
from grader.judging.pool import Setup, run_jobs
from grader.proof.catalogue import Answer, Entry
from grader.proof.completeness import require_usable
from grader.release.markers import regions
from grader.release.solutions import helpers_of

EQUIVALENTS = "equivalent-mutants.toml"
_Equivalents = dict[str, dict[str, str]]  # by exercise and changed line, why it is no mistake


@dataclass(frozen=True)
class Findings:
    killed: int
    equivalent: int
    problems: list[str]
    left_out: int = 0  # how many exercises were not mutated, as their answers are tests


def mutate(assignment: Assignment, seed: int = 0, jobs: int | None = None) -> Findings:
    """Every mutant must lose marks, or be listed with the reason why it is no mistake."""
    require_usable(assignment)
    course = assignment.course
    equivalents: _Equivalents = {}
    for folder in reversed(course.folders):
        equivalents |= read_toml(folder / SOLUTIONS / EQUIVALENTS, _Equivalents)
    excused = {
        (each.id, line) for each in assignment.exercises for line in equivalents.get(each.id, ())
    }
    # A test with another seed, size or tolerance is as right as before, so it is not mutated.
    tests = [e for e in assignment.exercises if any(c.cases.of_tests for c in checks_of(course, e))]
    others = (each for each in assignment.exercises if each not in tests)
    mutants = [mutant for exercise in others for mutant in mutants_of(course, exercise)]
    results = run_jobs(_survives, mutants, Setup(assignment, seed), jobs)
    survivors = [(mutant.exercise.id, mutant.entry.name) for mutant, alive in results if alive]
    problems = [
        f"{exercise} survives as `{line}`. Sharpen a check, or list it in {EQUIVALENTS}."
        for exercise, line in sorted(set(survivors) - excused)
    ] + [
        f"{exercise}: `{line}` is listed as equivalent, but is no surviving mutant."
        for exercise, line in sorted(excused - set(survivors))
    ]
    equivalent = sum(survivor in excused for survivor in survivors)
    return Findings(len(mutants) - len(survivors), equivalent, problems, len(tests))


def mutants_of(course: Course, exercise: Exercise) -> Iterator[Answer]:
    """Of its own code and of the helpers that it calls. Each is named after its changed line."""
    source = reference_submission(course).modules[exercise.module].text
    own = [each for each in regions(source) if each.definition == exercise.name]
    for region in own + helpers_of(course, exercise):
        for code in _mutations(region.code):
            lines = ndiff(region.code.split("\n"), code.split("\n"))
            changed = " ".join(line[2:].strip() for line in lines if line.startswith("+ "))
            yield Answer(course, exercise, Entry(changed), False, {region: code})


def _mutations(code: str) -> Iterator[str]:
    operators = _operators()
    from cosmic_ray.ast import ast_nodes, get_ast
    from cosmic_ray.mutating import mutate_code

    nodes = list(ast_nodes(get_ast(code)))
    for operator in operators:
        count = sum(1 for node in nodes for _ in operator.mutation_positions(node))
        yield from (mutate_code(code, operator, occurrence) for occurrence in range(count))


@cache
def _operators() -> list[Any]:
    try:
        from cosmic_ray.plugins import get_operator, operator_names
    except ImportError:
        command = f'"{sys.executable}" -m pip install cosmic-ray'  # into sgdkit's own environment
        raise UsageError(f"Mutation needs Cosmic Ray: {command}") from None
    kinds = [get_operator(name) for name in operator_names()]
    return [kind() for kind in kinds if not kind.arguments()]  # the others need variables' names


def _survives(marker: Marker, mutant: Answer) -> bool:
    return marker.mark(mutant.submission(), "", (mutant.exercise,)).exercises[0].status == "passed"
