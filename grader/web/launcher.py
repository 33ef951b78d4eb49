"""Runs answers in the judge's own interpreter, since a tab's Python cannot wait for another.

Only the page can stop a loop, by ending this Python. So each run is announced to the page, and
reports to it as it goes. After a loop or a crash the page gives the same job to a new Python, which
does not repeat that run, and judges what had been reported.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, Literal, Protocol

import msgspec

from grader.course.assignment import Assignment
from grader.course.outline import Exercise
from grader.lab.guard import OutOfTime, silenced
from grader.running.conversation import Conversation, Ending, Run, Tell, ending_of
from grader.web.keys import key_of_request
from grader.web.patches import Patches, Undone
from grader.worker import scratch
from grader.worker.properties import steady_hypothesis, warm_up_hypothesis
from grader.worker.protocol import Asking, Reply, Request, Told, Tried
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


class TabLauncher:
    """Its one worker is the judge's own interpreter."""

    has_used_worker = repeats_failures = False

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

    def converse(self, request: Request, tell: Tell, interrupt: threading.Event) -> Run:
        """Only the page can interrupt."""
        key, conversation = key_of_request(request), Conversation(request, tell)
        run, stopped = conversation.run, self.stopped.get(key)
        if stopped:
            for reply in chain(*stopped.reports):
                conversation.take(reply)
        else:
            self._serve(key, conversation)
        if stopped and stopped.why == "crash":
            run.ending = Ending(False, _CRASHED)
        elif stopped or run.garbled or (run.done and run.done.out_of_memory):
            run.ending = ending_of(run, "cpu" if stopped else None, None, self._allowance)
        elif not run.done:
            run.ending = Ending(False, "crashed Python.")
        return run

    @contextmanager
    def guard(self, key: str, seconds: float) -> Iterator[dict[str, Any]]:
        """For code that is no trial. `key` stands for all that decides what it does."""
        if stopped := self.stopped.get(key):
            raise OutOfTime if stopped.why == "time" else SystemError(f"your code {_CRASHED}")
        with self._watched(key, seconds), silenced() as overrides:
            yield overrides

    def _serve(self, key: str, conversation: Conversation) -> None:
        questions: list[Reply] = []  # there are many, so they wait for the outcomes that need them
        encode = msgspec.json.Encoder().encode

        def reply(message: Reply) -> None:
            conversation.take(message)
            if isinstance(message, Tried):
                self._page.report(encode([*questions, message]).decode())
                questions.clear()
            else:
                self._page.report(encode([message]).decode())

        def ask(case: int, question: bytes) -> Told:
            questions.append(asking := Asking(case, question))
            return conversation.take(asking) or Told()

        # An answer that breaks what runs it would end a worker, and likewise gets no `Done` here.
        with self._watched(key, self._allowance.cpu_seconds) as undone, suppress(BaseException):
            conversation.take(serve(conversation.request, reply, ask))
        if done := conversation.run.done:
            done.tampered = undone.tampered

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
