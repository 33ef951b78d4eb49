"""The instructors' commands."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import grading, review
from grader.cli.options import AssignmentName, Chosen, Course, Jobs, Seed, announced
from grader.course.assignment import Assignment
from grader.course.loading import load_assignment
from grader.errors import UsageError

app = typer.Typer()
app.add_typer(grading.app)
app.add_typer(review.app)

NewFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A new folder to write into.")]


@app.command()
def new(folder: NewFolder) -> None:
    """Start a course of your own, from a small one that works."""
    from grader.release.new_course import write_new_course

    write_new_course(folder)
    print(f"Wrote a course to {folder}. Its README lists the files. There, run: sgdkit verify")


@app.command()
def verify(
    exercises: Chosen = None,
    path: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A solution of your own, to verify too.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    course: Course = None,
    assignment: AssignmentName = None,
) -> None:
    """Test the checks on right and wrong answers."""
    from grader.handins.own_work import read_own_work
    from grader.proof import verify as proof
    from grader.proof.table import print_proof

    chosen = _to_prove(course, assignment, exercises)
    own = read_own_work(path, chosen.course) if path else None
    rows = proof.verify(announced(chosen), own, seed, jobs)
    print_proof(rows)
    raise typer.Exit(any(row.problems for row in rows))


class Audience(StrEnum):
    students = "students"
    nbgrader = "nbgrader"
    gradescope = "gradescope"
    solutions = "solutions"
    web = "web"


@app.command()
def release(
    folder: NewFolder,
    audience: Annotated[
        Audience, typer.Option("--for", case_sensitive=False, help="Who or what gets it.")
    ] = Audience.students,
    course: Course = None,
    assignment: AssignmentName = None,
) -> None:
    """Write the students' kit, or another edition of the course."""
    from grader.proof.completeness import require_releasable
    from grader.proof.recording import record_mistakes
    from grader.release.gradescope_bundle import ZIP_NAME, bundle_files
    from grader.release.kit import kit_files
    from grader.release.nbgrader_course import nbgrader_files
    from grader.release.publishing import publish
    from grader.release.site import publish_site, site_files
    from grader.release.solutions import solution_files

    chosen = load_assignment(course, assignment, teaching=True, one=True)
    files, what, advice = {
        "students": (
            kit_files,
            "the students' kit",
            "Hand that folder out; its README says the rest.",
        ),
        "nbgrader": (
            nbgrader_files,
            "an nbgrader course",
            f"It holds the solutions. There, run: nbgrader generate_assignment {chosen.name}",
        ),
        "gradescope": (
            bundle_files,
            ZIP_NAME,
            "It holds the solutions. Upload it as the autograder.",
        ),
        "solutions": (
            solution_files,
            f"the solutions of {chosen.name}",
            "Hand them out when nobody can hand in any more.",
        ),
        "web": (
            site_files,
            "the site",
            "Put that folder on any web host. To try it, run there: python -m http.server",
        ),
    }[audience]
    if folder.is_file():
        raise UsageError(f"{folder} is a file. Name a folder to release into.")
    require_releasable(announced(chosen))
    record_mistakes(chosen, whole_kit=True)
    (publish_site if audience == Audience.web else publish)(files(chosen), folder)
    print(f"Wrote {what} to {folder}. {advice}")


@app.command()
def mutate(
    exercises: Chosen = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    course: Course = None,
    assignment: AssignmentName = None,
) -> None:
    """Look for holes in the checks, with mutants of the solutions."""
    from grader.proof import mutation

    chosen = _to_prove(course, assignment, exercises)
    found = mutation.mutate(announced(chosen), seed, jobs)
    summary = (
        f"{found.killed} killed, {found.equivalent} equivalent, {len(found.problems)} to mend."
    )
    if found.left_out:
        summary += f" Left out, as their answers are tests: {found.left_out} of the exercises."
    print("\n".join([*found.problems, summary]))
    raise typer.Exit(1 if found.problems else 0)


@app.command()
def stubs() -> None:
    """Generate the stubs and cases, after a change to the course."""
    from grader.course.packages import requirements_for
    from grader.proof.completeness import require_usable
    from grader.proof.recording import store_with_course
    from grader.release.stubs import write_stubs

    whole = load_assignment(teaching=True)
    course = whole.course
    if not Path.cwd().resolve().is_relative_to(course.folder):
        raise UsageError("There is no course here. Go to its folder, or make one with sgdkit new.")
    requirements_for(course.imports)
    # Said at once, since a fault that is found next does not take them back.
    for path in (written := write_stubs(course)):
        print(f"Wrote {path}")
    require_usable(replace(whole, exercises=course.exercises))
    for path in (stored := store_with_course(course)):
        print(f"Wrote {path}")
    if not (written or stored):
        print("The stubs are current.")


def _to_prove(course: Path | None, name: str | None, exercises: list[str] | None) -> Assignment:
    """Optional modules count too."""
    return load_assignment(course, name, teaching=True, optional=True).only(*exercises or ())
