"""One class, graded natively and in WebAssembly."""

import os
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.classes import students
from benchmarks.grading import grade
from benchmarks.timing import Figure

_TITLES = {"": "natively", "wasm": "in WebAssembly"}


def both_ways(folder: Path, size: int) -> Iterator[Figure]:
    """A class of one comes first, so that the runtime and the image exist."""
    everyone, sheets = list(students(size)), set()
    for launcher, title in _TITLES.items():
        for some in (everyone[:1], everyone):
            handed_in = folder / f"by-{launcher}-class-of-{len(some)}"
            for student in some:
                student.write_modules(handed_in / student.name)
            with patch.dict(os.environ, SGDKIT_LAUNCHER=launcher):
                timing = grade(handed_in, some)
        sheets.add((handed_in.with_name(f"{handed_in.name}-graded") / "grades.csv").read_bytes())
        seconds, cpu = timing.seconds / size, timing.cpu_seconds / size
        yield f"{size} students, {title}", f"{seconds:.2f} s per student, {cpu:.2f} CPU s"
    if len(sheets) > 1:
        raise RuntimeError("The grades in WebAssembly differ from the native ones.")
