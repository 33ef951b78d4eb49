"""The part of the engine that students get, and its version."""

from pathlib import Path

import msgspec

from grader.hashing import fingerprint
from grader.storage import files_in

# The rest of the engine is for instructors, and may hold sample answers.
STUDENT_PACKAGES = (
    *("archives", "cli", "course", "handins", "judging", "lab", "running"),
    *("student", "submission", "views", "wasm", "worker"),
)


def engine_files() -> dict[str, bytes]:
    """The students' part of the engine that is running."""
    root = Path(__file__).parents[1]
    paths = [*root.glob("[!.]*.py"), *(p for n in STUDENT_PACKAGES for p in files_in(root / n))]
    return {path.relative_to(root.parent).as_posix(): path.read_bytes() for path in paths}


def engine_version() -> str:
    files = sorted((name, fingerprint(data)) for name, data in engine_files().items())
    return fingerprint(msgspec.json.encode(files))
