"""The command that runs the experiments."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from grader.cli.options import Answers, Course, answers_folder
from grader.course.loading import load_assignment
from grader.errors import UsageError
from grader.lab.settings import declared_flags, split_arguments

app = typer.Typer()


class _WithSettings(TyperCommand):
    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        with suppress(UsageError):
            if flags := declared_flags(load_assignment().course):
                with formatter.section("This course's settings, each followed by a value"):
                    formatter.write_dl([(each, "") for each in flags])


@app.command(cls=_WithSettings, context_settings={"ignore_unknown_options": True})
def lab(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Experiments or modules. Default: all."),
    ] = None,
    path: Answers = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where the figures go.")] = Path("figures"),
    ask: Annotated[
        bool | None,
        Option(
            "--ask/--no-ask",
            help="Ask for predictions, in a terminal. Default: until an experiment is drawn.",
        ),
    ] = None,
    course: Course = None,
) -> None:
    """Draw the experiments with your own code.

    Each has its own settings, and prints those that it used. Change one with --SETTING VALUE.
    """
    from grader.handins.own_work import read_own_work
    from grader.lab.answers import examine
    from grader.lab.controls import checked_options
    from grader.lab.finding import choose_experiments, experiments_of
    from grader.lab.gallery import picture_path, write_gallery, write_pictures
    from grader.lab.predicting import ask_in_terminal, verdict
    from grader.lab.runner import run
    from grader.views.message import printable

    assignment = load_assignment(course)
    words, options = split_arguments(names or [])
    experiments = choose_experiments(words, assignment)
    settings = checked_options(options, experiments, assignment.course)
    submission = read_own_work(answers_folder(path, assignment), assignment.course)
    if out.is_file():
        raise UsageError(f"--out must be a folder, and {out} is a file.")
    out.mkdir(parents=True, exist_ok=True)

    answers = examine(submission, {id for each in experiments for id in each.needs}, assignment)
    results = []
    may_ask = ask is not False and sys.stdin.isatty() and sys.stdout.isatty()
    for experiment in experiments:
        results.append(result := run(experiment, answers, {**options, **settings[experiment]}))
        text, is_new = result.text, not picture_path(out, experiment).exists()
        if may_ask and (ask or is_new) and result.finding and (asked := experiment.prediction):
            try:
                if (choice := ask_in_terminal(result.title, experiment.setup, asked)) is not None:
                    text += f"\n\n{verdict(asked, choice, result.finding)}"
            except EOFError:
                may_ask = False
            print()
        print(text, end="\n\n", flush=True)
        write_pictures(out, result)
    page = write_gallery(out, assignment.title, experiments_of(assignment), results)
    drawn = sum(result.status == "drawn" for result in results)
    print(printable(f"Drew {drawn} of {len(results)}. Open {page} in a browser."))
    raise typer.Exit(any(result.status == "error" for result in results))
