"""Runs the trials of one request, and reports what they saw."""

import builtins
import io
import random
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from grader.worker.loader import Loader
from grader.worker.no_plots import NO_PLOTS
from grader.worker.plain import MAX_SEEN_BYTES, Case, decode, encode
from grader.worker.protocol import (
    Busy,
    Done,
    Loaded,
    Outcome,
    Raised,
    Reply,
    Request,
    Running,
    Told,
    Tried,
)
from grader.worker.scratch import without_its_path

MAX_PRINTED = 600  # characters per case
MAX_ERROR_TEXT = 400
MAX_SEEN_BYTES_PER_CHECK = 8 * MAX_SEEN_BYTES  # since msgspec crashes if memory runs out


class Printed(io.TextIOBase):
    """Stands in for the terminal, and keeps the start of what is written to it."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._text = ""

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()

    def reconfigure(self, **_: Any) -> None:
        """Code that was written on Windows often asks for UTF-8, which this is already."""

    def write(self, text: str) -> int:
        self._text += text[: MAX_PRINTED - len(self._text)]
        return len(text)

    def print(self, *values: Any, **options: Any) -> None:
        # Putting arrays into words is slow, so it is skipped once nothing more would be kept.
        if len(self._text) < MAX_PRINTED or options.get("file") not in (None, self):
            builtins.print(*values, **options)

    def overrides(self) -> dict[str, Any]:
        """The built-in functions that an answer gets when nobody is at the terminal."""
        return {
            "print": self.print,
            "display": self.print,
            "get_ipython": lambda: NO_PLOTS,
            "input": _no_input,
            "breakpoint": lambda: None,
        }

    def take(self) -> str:
        text, self._text = self._text, ""
        return _encodable(text)


def serve(
    request: Request, reply: Callable[[Reply], None], ask: Callable[[int, bytes], Told]
) -> Done:
    """Answer one request, up to the last message, which the caller completes and sends."""
    sys.stdout = sys.stderr = printed = Printed()
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    # An answer that wrongly uses a global generator should at least get the same marks each time.
    random.seed(0)
    np.random.seed(0)

    loader = Loader(
        request.answer,
        stand_ins=request.stand_ins,
        overrides=printed.overrides(),
        announce=lambda step: reply(Running(step.id)),
    )
    with loader.surroundings(Path.cwd()):
        done = _try_answer(request, loader, printed, reply, ask)
    done.tainted |= request.answer.is_plain  # scratch code has run, and may have changed anything
    done.tainted |= any(probe.may_ask for probe in request.probes)  # it must forget what it learnt
    return done


def _try_answer(
    request: Request,
    loader: Loader,
    printed: Printed,
    reply: Callable[[Reply], None],
    ask: Callable[[int, bytes], Told],
) -> Done:
    files = request.answer.steps.keys()
    answer = loader.load()
    failed_steps = {step: describe(error, files) for step, error in loader.failed_steps.items()}
    reply(Loaded(answer is not None, failed_steps))
    printed.take()
    _report_place_now_and_then(files, reply)
    for probe in request.probes if answer is not None else ():
        trial = getattr(import_module(probe.trial[0]), probe.trial[1])
        outcomes, room = [], MAX_SEEN_BYTES_PER_CHECK
        for place, given in enumerate(probe.cases):
            bound = asking(trial, partial(ask, place)) if probe.may_ask else trial
            outcome = try_case(bound, answer, given, files, room=min(room, MAX_SEEN_BYTES))
            room -= len(outcome.seen)
            if outcome.raised and outcome.raised.kind == "MemoryError":
                return Done(tainted=True, out_of_memory=True)
            outcome.printed = printed.take()
            outcomes.append(outcome)
        reply(Tried(outcomes))
    return Done()


def asking(trial: Callable[..., Any], send: Callable[[bytes], Told]) -> Callable[[Any, Case], Any]:
    """The trial, with a function that calls the oracle as its third argument."""

    def with_oracle(answer: Any, case: Case) -> Any:
        line = [send]
        try:
            return trial(answer, case, asker(lambda question: line[0](question)))
        finally:  # an answer may keep the function, or leave a thread that calls it
            line[0] = lambda _: Told(refusal="this function belongs to a call that has ended")

    return with_oracle


def asker(send: Callable[[bytes], Told]) -> Callable[..., Any]:
    """The oracle as a trial sees it. A refusal is a ValueError."""

    def ask(*arguments: Any) -> Any:
        told = send(encode(arguments))
        if told.refusal is not None:
            raise ValueError(told.refusal)
        return decode(told.value)

    return ask


def try_case(
    trial: Callable[[Any, Case], Any],
    answer: Any,
    given: bytes,
    files: Collection[str],
    let_through: tuple[type[BaseException], ...] = (),
    room: int = MAX_SEEN_BYTES,
) -> Outcome:
    try:
        seen = encode(trial(answer, decode(given)))
        if len(seen) > room:
            raise ValueError("the result is far too large")
        return Outcome(seen)
    except let_through:
        raise
    except MemoryError:
        pass  # describing it needs memory, which is free only once the exception is gone
    except BaseException as error:
        return Outcome(raised=describe(error, files))
    return Outcome(raised=Raised("MemoryError", ""))


def describe(error: BaseException, files: Collection[str]) -> Raised:
    file, line, own = None, None, None
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename in files:
            file, line = frame.f_code.co_filename, number
            own = frame.f_locals.get("self", own)
    try:
        text = without_its_path(_encodable(str(error)[:MAX_ERROR_TEXT]))
        if type(error) is NameError and error.name in dir(own):  # as Python's own traceback says
            text += f". Did you mean: 'self.{error.name}'?"
    except Exception:
        text = ""
    return Raised(type(error).__name__, text, file, line)


def _report_place_now_and_then(files: Collection[str], reply: Callable[[Reply], None]) -> None:
    """So that a time-out can name a line. Windows has no such timer, and does without the line."""

    def report(_signal: int, innermost: FrameType | None) -> None:
        for frame, line in traceback.walk_stack(innermost):
            if frame.f_code.co_filename in files:
                with suppress(RuntimeError):  # another message is just being written
                    reply(Busy(frame.f_code.co_filename, line or frame.f_code.co_firstlineno))
                return

    if hasattr(signal, "SIGPROF"):
        signal.signal(signal.SIGPROF, report)
    if hasattr(signal, "setitimer"):  # in WebAssembly, the worker's own clock calls the handler
        signal.setitimer(signal.ITIMER_PROF, 0.3, 0.3)


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() waits for typing, and nobody is there to type")


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
