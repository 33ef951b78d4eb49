"""Marks many things at once, with one marker in each of several processes."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from grader.course.assignment import Assignment
from grader.course.bank import Bank
from grader.errors import GraderFault
from grader.judging.marking import Marker, open_marker
from grader.processes import process_pool, usable_cores
from grader.running.launchers import UNCONFINED, make_launcher

Job = TypeVar("Job")
Result = TypeVar("Result")

_marker: Marker
_open_until_exit = ExitStack()


@dataclass(frozen=True)
class Setup:
    """The arguments of `open_marker`."""

    assignment: Assignment
    seed: int | None = 0
    confinement: str = UNCONFINED
    remember: bool = False


def run_jobs(
    work: Callable[[Marker, Job], Result], jobs: Iterable[Job], setup: Setup, processes: int | None
) -> Iterator[tuple[Job, Result]]:
    """Yield each job with `work(marker, job)`, as they finish. `work` is a top-level function."""
    # Drawn here once, not in every process.
    Bank(setup.assignment.course, setup.seed).load(
        exercise.module for exercise in setup.assignment.exercises
    )
    make_launcher(setup.assignment, setup.confinement).prepare()  # and so is this
    processes = processes or usable_cores()
    waiting = iter(jobs)
    running: dict[Future[Result], Job] = {}
    pool = process_pool(processes, _prepare, setup)
    try:
        while True:
            for job in islice(waiting, 2 * processes - len(running)):
                running[pool.submit(_call, work, job)] = job
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    except BrokenProcessPool as error:
        raise GraderFault("One of the grader's processes was killed. Run it again.") from error
    finally:
        pool.shutdown(wait=not running, cancel_futures=True)


def _prepare(setup: Setup) -> None:
    from multiprocessing.util import Finalize

    global _marker
    _marker = _open_until_exit.enter_context(open_marker(**vars(setup)))
    Finalize(None, _open_until_exit.close, exitpriority=0)  # a pool's process skips `atexit`


def _call(work: Callable[[Marker, Job], Result], job: Job) -> Result:
    return work(_marker, job)
