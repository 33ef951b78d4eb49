"""What a notebook's cells call: `start`, then `check`, `hint`, `debug` and `lab`."""

import os
import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from grader.course.assignment import Limits
from grader.course.loading import FILE_NAME, load_assignment
from grader.course.outline import Exercise, choose
from grader.errors import UsageError
from grader.student import debugging
from grader.student.hints import exercise_in_hand, next_hint
from grader.student.session import Session, nbgrader_step
from grader.views.message import can_debug, printable
from grader.views.terminal import report

_session: Session | None = None


@contextmanager
def _without_traceback() -> Iterator[None]:
    """IPython shows what `_render_traceback_` gives in place of our frames. "Run All" stops."""
    try:
        yield
    except (UsageError, KeyboardInterrupt) as error:
        text = _for_a_notebook(printable(str(error))) or "Stopped."
        error.args = (text,)
        vars(error)["_render_traceback_"] = lambda: [text]
        raise


def _for_a_notebook(text: str) -> str:
    text = re.sub(r"sgdkit\s+check\s+(\S+)", r'sgdkit.check("\1")', text)
    return re.sub(r"(?<![\w-])--([a-z][\w-]*)", lambda flag: flag[1].replace("-", "_"), text)


def start(module: str, earlier: Sequence[str] = (), **limits: float) -> None:
    """From now on, the cells that are run count as this module, which builds on the `earlier`."""
    from IPython.core.getipython import get_ipython

    global _session
    if not _session:
        # nbgrader runs a notebook some folders below the course file.
        files = (folder / FILE_NAME for folder in (Path.cwd(), *Path.cwd().parents))
        found = load_assignment(next((path for path in files if path.is_file()), None))
        course = found.course
        if module not in course.names:
            raise UsageError(
                f"{course.title} in {course.folder} has no {module}. Is the kit current?"
            )
        whole = replace(found, limits=Limits(**limits), builds_on=tuple(course.names))
        _session = Session(module, whole, earlier, get_ipython())


@_without_traceback()
def check(name: str, points: float | None = None) -> float:
    """Check an exercise as its cell was last run, say what to mend, and return the points."""
    session = _started()
    exercise = _exercise_called(name)
    try:
        record = session.mark(exercise if points is None else replace(exercise, points=points))
    except Exception:
        if nbgrader_step() == "autograde":
            _abandon_grading(session.shell)
        raise
    [result] = record.exercises
    session.progress.of(result.id).note(result)
    session.progress.current = result.id
    if result.status == "not_started":
        result.message = f"Write {exercise.name} in its cell, run that cell, and then this one."
    # The record's own notes are about scratch code, which is at home in a notebook.
    record.notes = session.deleted_cells_behind(result)
    print("\n".join(report(record, with_command=False)))
    if result.status != "passed" and not nbgrader_step():
        if can_debug(result):
            print(f'  debug    sgdkit.debug("{exercise.name}")')
        print(f'  hint     sgdkit.hint("{exercise.name}")')
    return float(result.score)


@_without_traceback()
def hint(name: str | None = None) -> None:
    """Show the next hint: for this exercise, or else for the one that was last checked."""
    session = _started()
    candidates = (_exercise_called(name),) if name else session.exercises
    if exercise := exercise_in_hand(candidates, session.progress):
        print("\n".join(next_hint(exercise, session.progress)))
    else:
        print("These exercises all passed their last check. Name one to see its hints.")


@_without_traceback()
def debug(name: str) -> None:
    """Print code for a new cell, which calls your answer on the failing case."""
    session = _started()
    exercise = _exercise_called(name)
    with session.marking(exercise) as (marker, work):
        found = debugging.find(marker, work, (exercise,))
    lines = found.remarks
    if found.case:
        lines = [f"# {line}" for line in lines]
        lines.append("# Run this in a new cell, with breakpoint() in your answer. Then delete it.")
        lines.append(debugging.cell(found.case, session.assignment.course.folder))
    print("\n".join(lines))


@_without_traceback()
def lab(name: str, /, predict: str | None = None, **options: Any) -> None:
    """Draw an experiment with your code. `predict` is your letter in answer to its question."""
    if nbgrader_step():
        print(f"{name}: experiments earn no points, so they are not run here.")
        return
    from IPython.display import Image, display

    from grader.lab import predicting
    from grader.lab.drawing import to_png
    from grader.lab.runner import run_experiment

    session = _started()
    result = run_experiment(name, session.work(), session.assignment, **options)
    experiment, text = result.experiment, _for_a_notebook(result.text)
    if result.figure and result.finding:
        png, asked = to_png(result.figure, result.text), experiment.prediction
        if asked and predict is None:
            page = predicting.folded(experiment, asked, png, text)
            display({"text/html": page, "image/png": png, "text/plain": text}, raw=True)
            return
        if asked:
            choice = predicting.choice_named(predict, asked)
            text += f"\n\n{predicting.verdict(asked, choice, result.finding)}"
        display(Image(png, metadata={"alt": experiment.claim}))  # IPython 7 has no alt
    print(text)


def _exercise_called(name: str) -> Exercise:
    """Unlike on the command line, a name that a module shares means the exercise."""
    found = choose([name], _started().assignment.course.exercises)
    exact = [each for each in found if each.name == name] or found
    if len(exact) > 1:
        raise UsageError(f"{name} is a module. Name one exercise, such as {exact[0].name!r}.")
    return exact[0]


def _started() -> Session:
    if _session is None:
        raise UsageError("Run the notebook's first code cell, which calls sgdkit.start.")
    return _session


def _abandon_grading(shell: Any) -> NoReturn:
    """nbgrader scores an exception as zero. For a dead kernel it saves nothing, and says so."""
    shell.kernel.log.critical(
        "sgdkit failed, through no fault of the answers.\n%s", traceback.format_exc()
    )
    os._exit(3)
