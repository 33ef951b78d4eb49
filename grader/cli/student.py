"""The students' commands."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.options import Answers, AssignmentName, Chosen, Course, answers_folder, chosen_in
from grader.course.assignment import Assignment
from grader.course.loading import load_assignment
from grader.course.outline import Exercise

if TYPE_CHECKING:
    from grader.judging.marking import Marker
    from grader.record import Record

app = typer.Typer()
_CLEAR = "\x1b[2J\x1b[H"


@app.command()
def check(
    exercises: Chosen = None,
    path: Answers = None,
    json: Annotated[bool, typer.Option("--json", help="Print the result record.")] = False,
    course: Course = None,
    name: AssignmentName = None,
) -> None:
    """Check your answers, and show the first thing to mend."""
    from grader.running.launchers import make_launcher

    assignment = _assignment(course, name)
    answers = answers_folder(path, assignment)
    chosen = chosen_in(assignment, exercises)
    # The worker warms up while this process imports the checks.
    with make_launcher(replace(assignment, exercises=chosen)) as launcher:
        from grader.judging.marking import Marker
        from grader.record import to_json
        from grader.views.terminal import heading, offer, report

        record = _mark(Marker(assignment, launcher), answers, chosen)
    if json:
        sys.stdout.buffer.write(to_json(record))
    else:
        _show([heading(assignment), *report(record), *offer(assignment, record)])
    raise typer.Exit(1 if record.first_to_mend else 0)


@app.command()
def watch(
    exercises: Chosen = None,
    path: Answers = None,
    course: Course = None,
    name: AssignmentName = None,
) -> None:
    """Check again whenever you save. Keys: h hint, l list, d debug, q quit."""
    from grader.judging.marking import open_marker
    from grader.student import watching
    from grader.student.keys import keyboard
    from grader.student.screen import Screen

    assignment = _assignment(course, name)
    answers = answers_folder(path, assignment)
    chosen = chosen_in(assignment, exercises)

    def show(text: str, afresh: bool) -> None:
        if afresh:
            typer.echo(_CLEAR, nl=False)  # which translates it for Windows' older consoles
        _show([text], end_line=False)

    with (
        suppress(KeyboardInterrupt),
        open_marker(assignment, remember=True) as marker,
        keyboard() as keys,
    ):
        screen = Screen(
            assignment,
            chosen,
            mark=lambda some: _mark(marker, answers, some),
            hint=lambda some: _hint(answers, some),
            debug=lambda some: _debug(marker, path, course, some),
            show=show,
            has_keys=keys is not None,
        )
        watching.watch(answers, screen, keys, saved=marker.examiner.interrupt)


@app.command()
def debug(
    exercise: Annotated[
        str | None, typer.Argument(help="Default: the one that check shows.")
    ] = None,
    path: Answers = None,
    course: Course = None,
    name: AssignmentName = None,
) -> None:
    """Write a script that calls your answer on the failing case."""
    from grader.judging.marking import open_marker

    assignment = _assignment(course, name)
    chosen = _current_exercises(assignment, exercise, answers_folder(path, assignment))
    with open_marker(assignment, remember=True) as marker:
        _show(_debug(marker, path, course, chosen))


@app.command()
def hint(
    exercise: Annotated[
        str | None, typer.Argument(help="Default: the one that the last check showed.")
    ] = None,
    path: Answers = None,
    course: Course = None,
    name: AssignmentName = None,
) -> None:
    """Show the next hint."""
    assignment = _assignment(course, name)
    answers = answers_folder(path, assignment)
    _show(_hint(answers, _current_exercises(assignment, exercise, answers)))


@app.command()
def pack(
    path: Answers = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The zip.")] = Path("handin.zip"),
    course: Course = None,
    name: AssignmentName = None,
) -> None:
    """Write the zip to hand in, and say what it would score."""
    from grader.handins.own_work import read_own_work
    from grader.judging.marking import open_marker
    from grader.student import packing
    from grader.views.message import field
    from grader.views.terminal import heading, outlook, overview

    assignment = _assignment(course, name)
    answers = answers_folder(path, assignment)
    submission = read_own_work(answers, assignment.course)
    packing.refuse_to_overwrite(answers, out)
    with open_marker(assignment, remember=True) as marker:
        names, record = packing.pack(submission, marker, out)
    notes = [line for flag in record.flags for line in field("note", flag)]
    _show([f"Wrote {out.resolve()}, with:", *field("", ", ".join(names)), *notes, ""])
    _show([heading(assignment), *overview(record), "", *outlook(record)])


@app.command()
def update(
    kit: Annotated[
        Path, typer.Argument(metavar="KIT", help="A new kit or published solutions: folder or zip.")
    ],
    go_back: Annotated[
        bool, typer.Option("--go-back", help="Take the kit even if its assignment is earlier.")
    ] = False,
) -> None:
    """Take a new kit into this folder, and keep your work."""
    from grader.student import updating
    from grader.views.message import printable

    _show([printable(line) for line in updating.update(kit, Path(), go_back=go_back)])


def _assignment(course: Path | None, name: str | None) -> Assignment:
    """`name` may also be that of one which the folder held before an update."""
    if name:
        from grader.student.updating import earlier_course_file

        if (kept := load_assignment(course).course.folder / earlier_course_file(name)).is_file():
            return load_assignment(kept)
    return load_assignment(course, name)


def _current_exercises(
    assignment: Assignment, named: str | None, answers: Path
) -> tuple[Exercise, ...]:
    """The named one, or the practice that the last check showed, or else all that count."""
    from grader.student.progress import load_progress

    current = load_progress(answers).current
    practice = (each for each in assignment.available if each.module in assignment.practice)
    named = named or next((each.id for each in practice if each.id == current), None)
    return chosen_in(assignment, [named] if named else None)


def _mark(marker: "Marker", answers: Path, chosen: tuple[Exercise, ...]) -> "Record":
    from grader.handins.own_work import read_own_work
    from grader.student.live import breakpoint_in
    from grader.student.progress import note_results
    from grader.submission.written import written_answers

    work = read_own_work(answers, marker.course)
    marked = marker.mark_in_detail(work, answers.resolve().name, chosen)
    record = marked.record
    if chosen == marker.assignment.exercises:
        record.written = written_answers(work, marker.assignment.questions)
    pausing = [each.result for each in marked.examined.values() if breakpoint_in(each.plan)]
    if result := min(pausing, key=lambda each: each.status == "passed", default=None):
        advice = (
            f"{result.id} passes, so you can take it out."
            if result.status == "passed"
            else f"To stop there on the failing case, run: sgdkit debug {result.id}"
        )
        record.notes.insert(0, f"The checks run past your breakpoint(). {advice}")
    note_results(answers, record)
    return record


def _hint(answers: Path, candidates: tuple[Exercise, ...]) -> list[str]:
    from grader.student.hints import exercise_in_hand, next_hint
    from grader.student.progress import load_progress, save_progress

    progress = load_progress(answers)
    if not (chosen := exercise_in_hand(candidates, progress)):
        return ["These exercises all passed their last check. Name one to see its hints."]
    lines = next_hint(chosen, progress)
    save_progress(answers, progress)
    return lines


def _debug(
    marker: "Marker", path: Path | None, course: Path | None, chosen: tuple[Exercise, ...]
) -> list[str]:
    from grader.handins.own_work import read_own_work
    from grader.student import debugging

    answers = answers_folder(path, marker.assignment)
    found = debugging.find(marker, read_own_work(answers, marker.course), chosen)
    folder = Path() if path else answers.parent
    places = debugging.Places(folder, answers, debugging.course_path(marker, course))
    return debugging.write_script(found, places)


def _show(lines: list[str], end_line: bool = True) -> None:
    typer.echo("\n".join(lines), nl=end_line, color=False if os.environ.get("NO_COLOR") else None)
