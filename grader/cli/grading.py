"""The commands that grade a class."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import AssignmentName, Course, Jobs, announced
from grader.course.assignment import Assignment, Limits
from grader.course.course import BUNDLED
from grader.course.loading import FILE_NAME, load_assignment
from grader.errors import UsageError

app = typer.Typer()

Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the grades and pages go.")]
_DEMO_CPU_SECONDS = 1  # its endless loop would otherwise be most of the wait


@app.command()
def grade(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="A folder or zip with an entry per student, or a platform's bulk download.",
        ),
    ],
    out: Out,
    jobs: Jobs = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Decides the cases that the students' kit lacks.")
    ] = None,
    students: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GLOB", help="Which entries are students, as in '*/*'. May be repeated."
        ),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A platform's grade sheet to fill in, or a class list."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The roster's column for these grades.")
    ] = None,
    gradebook: Annotated[
        bool, typer.Option("--gradebook", help="Also write the marks to nbgrader's gradebook.")
    ] = False,
    course: Course = None,
    name: AssignmentName = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Let the students' code do all that you can do.")
    ] = False,
) -> None:
    """Grade a class. Run again, it grades only what has changed, with the same options."""
    from grader.classroom.other_course import refuse_other_course
    from grader.classroom.remembered import Choices, contents_of, recall, refuse_another, remember
    from grader.classroom.roster import Roster
    from grader.classroom.run import grade_class
    from grader.judging.pool import Setup
    from grader.platforms.nbgrader import course_file_in
    from grader.platforms.nbgrader_gradebook import Gradebook
    from grader.reports.progress import with_progress
    from grader.reports.summary import print_summary
    from grader.running.launchers import name_of, prepared_confinement

    file, stored = course or course_file_in(source), contents_of(out)
    usual = stored.assignment if stored else None
    is_chosen = course or (name and name != usual) or not stored
    named = _load(file, name, usual) if is_chosen else None
    if stored and (intended := named or _intended(file, name, usual)):
        refuse_another(out, stored, intended)
    given = Choices(named, seed, roster, column, students)
    choices = recall(out, source, given)
    if choices.column and not choices.roster:
        raise UsageError("--column names a column of the sheet that --roster gives.")
    assignment = announced(choices.assignment or _load(file, name))
    sheet = Roster(choices.roster, choices.column, assignment.name) if choices.roster else None
    book = Gradebook(source, assignment) if gradebook else None
    confinement = prepared_confinement(assignment, unconfined=unconfined)
    setup = Setup(assignment, choices.seed or 0, confinement)
    is_fallback = assignment.course.folder == BUNDLED and not (file or stored)
    outcome = grade_class(
        source,
        out,
        setup,
        processes=jobs,
        roster=sheet,
        students=choices.students or (),
        vet=partial(refuse_other_course, assignment.course) if is_fallback else None,
        on_start=lambda: remember(out, source, replace(choices, assignment=assignment)),
        track=with_progress,
    )
    outcome.notices.insert(0, f"Confinement: {name_of(confinement)}.")
    if choices.recalled:
        outcome.notices.append(f"As in the earlier runs here: {', '.join(choices.recalled)}.")
    nearby = course_file_in(source) or Path(FILE_NAME)
    if not course and nearby.is_file() and not _defines(nearby, assignment):
        outcome.notices.append(
            f"{nearby} differs from this folder's settings. To use it, add --course {nearby}."
        )
    if book:
        outcome.notices += book.write(outcome.records, sheet.people if sheet else None)
    if outcome.changed or any(each.awaiting_marks or each.outdated for each in outcome.records):
        outcome.steps.insert(0, f"Mark and settle what is held: sgdkit review {out}")
    print_summary(outcome)


def _load(file: Path | None, name: str | None, usual: str | None = None) -> Assignment:
    try:
        return load_assignment(file, name, teaching=True, one=True, usual=usual)
    except UsageError as error:
        if file or load_assignment(teaching=True).course.folder != BUNDLED:
            raise
        advice = "That is in the bundled course. For your own, add --course FOLDER/sgdkit.toml."
        raise UsageError(f"{error} {advice}") from None


def _intended(file: Path | None, name: str | None, usual: str | None) -> Assignment | None:
    """What the input or the current folder is about, where the output folder's settings apply.

    A course file that merely lies here may have moved on to the next assignment.
    """
    if file:
        return _load(file, name, usual)
    with suppress(UsageError):
        here = load_assignment(teaching=True)
        if here.course.folder != BUNDLED:
            return replace(here, name=usual or here.name, exercises=here.course.exercises)
    return None


def _defines(course: Path, assignment: Assignment) -> bool:
    try:
        return _load(course, assignment.name) == assignment
    except UsageError:
        return False


@app.command()
def demo(
    out: Out = Path("sgdkit-demo"), course: Course = None, name: AssignmentName = None
) -> None:
    """Build a small sample class, and grade it."""
    from grader.classroom.demo import write_sample_class
    from grader.classroom.run import grade_class
    from grader.judging.pool import Setup
    from grader.reports.progress import with_progress
    from grader.reports.summary import print_summary
    from grader.running.launchers import name_of, prepared_confinement

    assignment = announced(load_assignment(course, name, teaching=True))
    if assignment.limits == Limits():
        assignment = replace(
            assignment, limits=replace(assignment.limits, cpu_seconds=_DEMO_CPU_SECONDS)
        )
    try:
        confinement = prepared_confinement(assignment)
    except UsageError:  # the code is our own
        confinement = prepared_confinement(assignment, unconfined=True)
    setup = Setup(assignment, confinement=confinement)
    source = write_sample_class(out, assignment)
    outcome = grade_class(source, out, setup, track=with_progress)
    outcome.notices.insert(0, f"Confinement: {name_of(confinement)}.")
    outcome.files["Sample hand-ins"] = source
    print_summary(outcome)
