"""The command for marking by hand."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def review(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of sgdkit grade.")],
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="On this machine. Default: a free one.")
    ] = 0,
) -> None:
    """Mark by hand and settle held grades, in a browser."""
    from grader.reports.summary import print_summary
    from grader.review.server import serve

    print_summary(serve(folder, port))
