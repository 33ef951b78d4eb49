"""Keeps the stubs in exercises/ in step with the solutions."""

import hashlib
from pathlib import Path

from grader.course.outline import EXERCISES, SOLUTIONS, names_by_module
from grader.errors import UsageError
from grader.release.markers import to_stub

# What each stub was when it was generated. Any other content is somebody's work.
CHECKSUMS = "stubs.sha256"


def stub_of(module: str) -> str:
    return to_stub((SOLUTIONS / f"{module}.py").read_text(encoding="utf-8"))


def stale_stubs(folder: Path = EXERCISES) -> list[Path]:
    paths = [folder / f"{module}.py" for module in names_by_module()]
    return [path for path in paths if _text_of(path) != stub_of(path.stem)]


def write_stubs(folder: Path = EXERCISES) -> list[Path]:
    """Write those that are out of date, unless someone has worked in one of them."""
    stale = stale_stubs(folder)
    generated = _text_of(folder / CHECKSUMS).splitlines()
    for path in stale:
        if path.exists() and _checksum_line(path) not in generated:
            raise UsageError(f"Someone has worked in {path}. Move it away, and run this again.")
    for path in stale:
        path.write_text(stub_of(path.stem), encoding="utf-8", newline="\n")
    lines = [_checksum_line(folder / f"{module}.py") + "\n" for module in names_by_module()]
    (folder / CHECKSUMS).write_text("".join(lines), encoding="utf-8", newline="\n")
    return stale


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def _checksum_line(path: Path) -> str:
    return f"{hashlib.sha256(_text_of(path).encode()).hexdigest()}  {path.name}"
