"""Runs a few lines inside an answer, in each kind of worker."""

import os
from contextlib import contextmanager
from dataclasses import replace
from textwrap import dedent

import pytest

from grader.judging.marking import Marker
from grader.processes import CAN_FORK
from grader.running.launchers import ForkLauncher, SpawnLauncher
from grader.running.wasm import WasmLauncher
from tests.answers import COURSE, only, submission, with_answer

CONFINED = ["landlock", "jail"]
KINDS = [*CONFINED, "none", "spawn"]


def skip_unless_possible(kind):
    if kind in ("spawn", "wasm"):
        return
    if not CAN_FORK:
        pytest.skip("only Linux forks and confines")
    from grader.worker.confinement import best_method

    if kind == "landlock" and best_method() != "landlock":
        pytest.skip("this kernel has no Landlock")
    if kind == "jail" and os.geteuid() != 0:
        pytest.skip("only root can build the jail")


@contextmanager
def marker_of(kind, limits=None, imports=(), **options):
    skip_unless_possible(kind)
    assignment = only("squared_loss")
    limits = limits or assignment.limits
    course = replace(COURSE, imports=imports)
    if other := {"spawn": SpawnLauncher, "wasm": WasmLauncher}.get(kind):
        launcher = other(course, limits, **options)
    else:
        launcher = ForkLauncher(course, limits, kind, **options)
    with launcher:
        yield Marker(assignment, launcher, seed=0)


def run(marker, code):
    """Run code once inside a right answer, with Python's own `import`, and return the result."""
    code = "import os, sys, socket, signal\n" + dedent(code)
    body = f"""
    if not ONCE:
        ONCE.append(1)
        exec({code!r}, {{"__builtins__": np.__builtins__}})
    return np.mean((X @ theta - y) ** 2) / 2
    """
    text = with_answer("squared_loss", before="ONCE = []", body=dedent(body).strip())
    return marker.mark(submission(gradients=text), "").exercises[0]


def problem(marker, code):
    """What the student is told of the code's failure, or None."""
    result = run(marker, code)
    if result.status == "passed":
        return None
    return next((c.failure.problem for c in result.checks if c.failure), result.message)
