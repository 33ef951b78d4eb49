"""The progress bar of `grade`."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_SECONDS_BETWEEN_DRAWINGS = 0.1
Step = TypeVar("Step")


def with_progress(steps: Iterable[Step], total: int) -> Iterator[Step]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    if not (total and console.is_terminal):
        yield from steps
        return
    # It is refreshed by hand, and not by a thread, since the pool forks while it is shown.
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as progress:
        task, drawn = progress.add_task("Grading", total=total), 0.0
        for step in steps:
            yield step
            progress.advance(task)
            if time.monotonic() - drawn > _SECONDS_BETWEEN_DRAWINGS:
                progress.refresh()
                drawn = time.monotonic()
