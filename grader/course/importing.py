"""Imports a course's own files, and says where an author's mistake is."""

import traceback
from pathlib import Path
from types import ModuleType

from grader.errors import UsageError
from grader.worker.mount import Mount


def import_part(code: Mount, dotted: str) -> ModuleType:
    try:
        return code.load(dotted)
    except Exception as error:
        file = f"exercises/{dotted.replace('.', '/')}.py"
        raise UsageError(f"{file} cannot be loaded: {with_location(error, code)}") from None


def with_location(error: Exception, code: Mount) -> str:
    """The error as text, with the innermost line of the course's own files in its traceback."""
    text = f"{type(error).__name__}: {error}".replace(code.package, "exercises")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if any(map(Path(frame.filename).is_relative_to, code.folders)):
            return f"{text}\n  at {frame.filename}, line {frame.lineno}"
    return text
