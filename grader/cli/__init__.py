"""The command line. Commands import what they need when they run, so that each starts quickly."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from grader.errors import GraderFault, UsageError
from grader.processes import ONE_THREAD, collect_garbage_seldom


def make_app() -> typer.Typer:
    from grader.cli import instructor, lab, student

    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    app.add_typer(student.app)
    app.add_typer(lab.app)
    app.add_typer(instructor.app)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import distributions

        for name in ("sgdkit", "sgdkit-student"):
            for installed in distributions(name=name):
                print(name, installed.version)
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Exercises that check themselves, and their autograder."""


def main() -> None:
    os.environ.update(ONE_THREAD)  # the arrays are tiny, and starting threads takes time
    collect_garbage_seldom()
    atexit.register(gc.freeze)  # or Python would go through every object once more as it ends
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(make_app()(sys.argv[1:] or ["--help"], prog_name="sgdkit", standalone_mode=False))
    except typer.TyperException as error:
        message = error.format_message()
        stop = "" if message.endswith((".", "?", ")")) else "."
        _fail(f"{message}{stop} See sgdkit --help.", status=2)
    except UsageError as error:
        _fail(str(error), status=2)
    except OSError as error:
        _fail(f"{error.filename or 'Error'}: {error.strerror or error}.", status=2)
    except ModuleNotFoundError as error:
        _fail(
            "A kit installs only the students' commands, and an instructor's need the full sgdkit "
            f"package. (Python does not find {error.name}.)",
            status=2,
        )
    except GraderFault as fault:
        _fail(f"The grader itself failed, through no fault of the answers. {fault}", status=3)


def _fail(message: str, status: int) -> None:
    from grader.views.message import printable

    print(printable(message), file=sys.stderr)
    sys.exit(status)
