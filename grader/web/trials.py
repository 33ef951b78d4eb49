"""Runs answers in the judge's own interpreter, since a tab's Python cannot wait for another.

Only the page can stop a loop, by ending this Python. So each run is announced to the page, and
reports to it as it goes. After a loop or a crash the page gives the same job to a new Python, which
does not repeat that run, and judges what had been reported.
"""

import marshal
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from types import CodeType
from typing import Any, Literal, Protocol

import msgspec

from grader.course.assignment import Assignment
from grader.course.outline import Exercise
from grader.hashing import digest
from grader.lab.guard import OutOfTime, silenced
from grader.running.conversation import Ending, Run, Tell, ending_of
from grader.web.patches import Patches, Undone
from grader.worker import scratch
from grader.worker.properties import steady_hypothesis, warm_up_hypothesis
from grader.worker.protocol import (
    Asking,
    Busy,
    Loaded,
    Reply,
    Request,
    Running,
    Told,
    Tried,
)
from grader.worker.trial import serve

SLOWDOWN = 3  # how much more time an answer gets in WebAssembly
_CRASHED = "crashed Python. Does a function call itself without end?"


class Stopped(msgspec.Struct):
    """A run that ended an earlier Python."""

    why: Literal["time", "crash"]
    reports: list[list[Reply]]


class Page(Protocol):
    """What page/worker.js provides."""

    def begin(self, key: str, seconds: float, megabytes: float) -> None: ...
    def report(self, replies: str) -> None: ...
    def end(self) -> None: ...


class Trials:
    """Stands in for a launcher and its workers."""

    has_used_worker = starts_quickly = False

    def __init__(
        self, assignment: Assignment, page: Page, folder: Path, install: Callable[[], None]
    ) -> None:
        """`install` makes the course's further packages importable."""
        self.stopped: dict[str, Stopped] = {}
        self._assignment, self._page, self._folder = assignment, page, folder
        self._install, self._installed = install, set[str]()
        self.limits = self._allowance = assignment.limits
        self._patches = Patches(assignment.course.code.package)
        self._steady = steady_hypothesis()

    def provide(self, exercise: Exercise) -> None:
        seconds = SLOWDOWN * exercise.time * self.limits.cpu_seconds
        self._allowance = replace(self.limits, cpu_seconds=seconds)
        self.load_packages(exercise.imports)

    def load_packages(self, names: Iterable[str]) -> None:
        """Before a run, whose time this is not."""
        for name in (*self._assignment.course.imports, *names):
            if name not in self._installed:
                self._install()
                import_module(name)
                if name == "hypothesis":
                    self._steady.__enter__()
                    warm_up_hypothesis()
                self._installed.add(name)

    def retire(self) -> None:
        """There is nothing to end: each run is undone as it finishes."""

    def converse(
        self, _: object, request: Request, __: threading.Event, tell: Tell | None = None
    ) -> Run:
        key, run = _key_of(request), Run()
        if stopped := self.stopped.get(key):
            for reply in chain(*stopped.reports):
                _take(reply, run, tell)
        else:
            self._serve(key, request, run, tell)
        if stopped and stopped.why == "crash":
            run.ending = Ending(False, _CRASHED)
        elif stopped or (run.done and run.done.out_of_memory):
            run.ending = ending_of(run, "cpu" if stopped else "memory", None, self._allowance)
        return run

    @contextmanager
    def guard(self, key: str, seconds: float) -> Iterator[dict[str, Any]]:
        """For code that is no trial. `key` stands for all that decides what it does."""
        if stopped := self.stopped.get(key):
            raise OutOfTime if stopped.why == "time" else SystemError(f"your code {_CRASHED}")
        with self._watched(key, seconds), silenced() as overrides:
            yield overrides

    def _serve(self, key: str, request: Request, run: Run, tell: Tell | None) -> None:
        questions: list[Reply] = []  # there are many, so they wait for the outcomes that need them
        encode = msgspec.json.Encoder().encode

        def reply(message: Reply) -> None:
            _take(message, run, tell)
            if isinstance(message, Tried):
                self._page.report(encode([*questions, message]).decode())
                questions.clear()
            else:
                self._page.report(encode([message]).decode())

        def ask(case: int, question: bytes) -> Told:
            questions.append(asking := Asking(case, question))
            return _take(asking, run, tell)

        with self._watched(key, self._allowance.cpu_seconds) as undone:
            try:
                run.done = serve(request, reply, ask)
            except BaseException:  # the answer broke what runs it, which would end a worker
                run.ending = Ending(False, "crashed Python.")
        if run.done:
            run.done.tampered = undone.tampered

    @contextmanager
    def _watched(self, key: str, seconds: float) -> Iterator[Undone]:
        environment = dict(os.environ)
        self._page.begin(key, seconds, self.limits.memory_mb)
        try:
            with chdir(self._folder), self._patches.undone() as undone:
                yield undone
        finally:
            self._page.end()
            scratch.empty(self._folder)
            os.environ.clear()
            os.environ.update(environment)


def key_of(*parts: object) -> str:
    return digest(msgspec.msgpack.encode(parts, order="deterministic"), 64)


def _key_of(request: Request) -> str:
    """The same in every Python, unlike marshal's output, which depends on what is shared."""
    recipes = [
        (
            msgspec.structs.replace(recipe, steps={}),
            [
                (path, step.id, _described(marshal.loads(step.code)))
                for path, steps in recipe.steps.items()
                for step in steps
            ],
        )
        for recipe in (request.answer, *request.stand_ins)
    ]
    return key_of(recipes, request.probes)


def _described(code: object) -> object:
    if not isinstance(code, CodeType):
        return f"{code:x}" if type(code) is int else ascii(code)
    names = code.co_names, code.co_varnames, code.co_freevars
    constants = [_described(each) for each in code.co_consts]
    return code.co_code, names, constants, code.co_firstlineno, code.co_linetable


def _take(reply: Reply, run: Run, tell: Tell | None) -> Told:
    match reply:
        case Running(step):
            run.last_step = step
        case Busy():
            run.last_place = reply
        case Loaded():
            run.loaded = reply
        case Tried(outcomes):
            run.outcomes.append(outcomes)
        case Asking(case, question) if tell:
            return tell(len(run.outcomes), case, question)
    return Told()
