"""Hands in each function and class of a kit as the answer to some exercises.

Run in the kit's folder. It calls the trials and verdicts itself, because a worker would not find
the kit's modules, and so could never show that one of them earns marks.
"""

import inspect
import json
import sys
from importlib import import_module
from pathlib import Path

import numpy as np

import exercises
from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from grader.course.loading import load_assignment
from grader.judging.oracles import try_here
from grader.judging.verdicts import Group

COURSE = load_assignment().course


def callables():
    stubs = {f"exercises.{module}" for module in COURSE.names}
    for path in sorted(Path("exercises").rglob("*.py")):
        module = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
        if module not in stubs:
            for name, value in vars(import_module(module)).items():
                if callable(value) and getattr(value, "__module__", None) == module:
                    yield f"{module}.{name}", value


def passes(answer, check, bank):
    case_set = bank.case_set(check)
    return not any(
        attempt.failed
        for given, case in zip(case_set.given, case_set.cases, strict=True)
        for attempt in Group([check]).judge([case], [try_here(check, answer, given, case)])
    )


def main(*names):
    assert Path(exercises.__file__).resolve().is_relative_to(Path.cwd().resolve())
    np.seterr(all="ignore")
    bank, candidates, tried, earners = Bank(COURSE), dict(callables()), 0, []
    for exercise in COURSE.exercises:
        if names and exercise.name not in names:
            continue
        stub = getattr(import_module(f"exercises.{exercise.module}"), exercise.name)
        # A side condition pays only beside one of these.
        paying = [check for check in checks_of(COURSE, exercise) if not check.side]
        required = [check for check in checks_of(COURSE, exercise) if check.required]
        for name, answer in candidates.items():
            if inspect.isfunction(stub) or inspect.isclass(answer):
                tried += 1
                is_paid = all(passes(answer, check, bank) for check in required)
                if is_paid and any(passes(answer, check, bank) for check in paying):
                    earners.append(f"{name} as {exercise.name}")
    print("\n" + json.dumps({"tried": tried, "earners": earners}))


if __name__ == "__main__":
    main(*sys.argv[1:])
