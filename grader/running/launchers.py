"""Chooses how workers are started and confined."""

import os

from grader.course.assignment import Assignment
from grader.errors import UsageError
from grader.processes import CAN_FORK
from grader.running.forking import ForkLauncher
from grader.running.launcher import Launcher
from grader.running.spawning import SpawnLauncher
from grader.worker.terms import UNCONFINED, WASM

VARIABLE = "SGDKIT_LAUNCHER"
_NAMES = {
    UNCONFINED: "none, so the students' code had all your rights",
    WASM: "WebAssembly (Pyodide under Deno)",
    "landlock": "Landlock and seccomp",
    "jail": "an unprivileged user, in a root folder of its own",
}


def make_launcher(assignment: Assignment, confinement: str = UNCONFINED) -> Launcher:
    course, limits, chosen = assignment.course, assignment.limits, chosen_launcher()
    launcher: Launcher
    if WASM in (chosen, confinement):
        from grader.running.wasm import WasmLauncher

        launcher = WasmLauncher(course, limits)
    elif chosen == "spawn" and confinement == UNCONFINED:
        launcher = SpawnLauncher(course, limits)
    else:
        launcher = ForkLauncher(course, limits, confinement)
    # So that it need not warm up twice. An image is kept, so one for all exercises is cheapest.
    for exercise in assignment.exercises[: 1 if launcher.is_native else None]:
        launcher.provide(exercise)
    return launcher


def chosen_launcher() -> str:
    """For code that need not be confined."""
    possible = ["fork", "spawn", WASM][not CAN_FORK :]
    chosen = os.environ.get(VARIABLE) or possible[0]
    if chosen not in possible:
        raise UsageError(
            f"{VARIABLE} is {chosen!r}. Unset it, or use one of: {', '.join(possible)}."
        )
    return chosen


def required_confinement() -> str:
    """The best way that this system has to confine other people's code."""
    if chosen_launcher() != WASM and CAN_FORK:
        from grader.worker.confinement import best_method

        return best_method() or WASM
    return WASM


def prepared_confinement(assignment: Assignment, *, unconfined: bool = False) -> str:
    """With all fetched and made that it needs, so that nobody is graded if that fails."""
    confinement = UNCONFINED if unconfined and chosen_launcher() != WASM else required_confinement()
    try:
        make_launcher(assignment, confinement).prepare()
    except UsageError as error:
        if confinement != WASM or chosen_launcher() == WASM:
            raise
        raise UsageError(
            f"This system confines the students' code by WebAssembly alone. {error} Or grade on "
            "Linux 5.13 or later (WSL 2 will do), or pass --unconfined if you trust every hand-in."
        ) from None
    return confinement


def name_of(confinement: str) -> str:
    return _NAMES[confinement]


def guarantees_of(confinement: str) -> list[str]:
    if confinement == UNCONFINED:
        return []
    if confinement == WASM:
        return ["reading", "writing", "environment", "signals", "processes", "network"]
    from grader.worker.confinement import guarantees

    return guarantees()
