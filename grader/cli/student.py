"""The students' commands."""

import sys
from typing import Annotated

import typer

from grader.cli.options import Answers, Chosen, Course, answers_folder, settings_for

app = typer.Typer()


@app.command()
def check(
    exercises: Chosen = None,
    path: Answers = None,
    json: Annotated[bool, typer.Option("--json", help="Print the result record.")] = False,
    course: Course = None,
) -> None:
    """Check your answers, and show the first thing to mend."""
    from grader.judging.marking import open_marker
    from grader.record import to_json
    from grader.submission.folders import read_own_work
    from grader.views.message import account

    settings = settings_for(course, exercises)
    folder = answers_folder(path)
    with open_marker(settings) as marker:
        record = marker.mark(read_own_work(folder), folder.resolve().name)
    if json:
        sys.stdout.buffer.write(to_json(record))
    else:
        for result in record.exercises:
            print("\n".join(account(result)))
    raise typer.Exit(any(result.status != "passed" for result in record.exercises))
