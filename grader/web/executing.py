"""Runs a student's file from the top, as an editor's Run button does, for what it prints."""

import io
import marshal
import traceback
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from grader.lab.guard import Guard, OutOfTime
from grader.submission.source import Submission
from grader.worker.loader import Loader
from grader.worker.protocol import Recipe, Step

MAX_OUTPUT = 20_000  # characters


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: MAX_OUTPUT - self.tell()])
        return len(text)


def execute(
    submission: Submission, path: str, imports: tuple[str, ...], guard: Guard, seconds: float
) -> str:
    output = _Output()
    steps = {
        name: [Step(id, _compiled(name, source.text), [], False)]
        for id, (name, source) in enumerate(submission.sources.items())
    }
    recipe = Recipe(path, "", steps, {}, submission.files, imports, is_notebook=True, is_plain=True)
    try:
        with guard(seconds) as overrides, redirect_stdout(output), redirect_stderr(output):
            loader = Loader(recipe, overrides=overrides | {"print": print, "display": print})
            with loader.surroundings(Path.cwd()):
                loader.module()
    except OutOfTime:
        return f"It was stopped after {seconds:g} seconds. Is there an endless loop?"
    except SystemError as error:
        return f"It was stopped: {error}"
    text = output.getvalue() + "\n[The rest is cut.]\n" * (output.tell() == MAX_OUTPUT)
    errors = [each for each in loader.failed_steps.values() if not isinstance(each, SystemExit)]
    text += "".join(_traceback(each, submission) for each in errors[:1])
    return text.encode(errors="replace").decode()


def _compiled(name: str, text: str) -> bytes:
    """Compiled only when it is imported, so that another file's syntax error does no harm."""
    return marshal.dumps(compile(f"exec(compile({text!r}, {name!r}, 'exec'))", "<file>", "exec"))


def _traceback(error: BaseException, submission: Submission) -> str:
    """With the student's own lines only."""
    own = [
        (name, line, frame.f_code.co_name, submission.sources[name].line(line))
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (name := frame.f_code.co_filename) in submission.sources
    ]
    head = ["Traceback (most recent call last):\n"] if own else []
    lines = [*head, *traceback.format_list(own[-20:]), *traceback.format_exception_only(error)]
    return "".join(lines)[:MAX_OUTPUT]
