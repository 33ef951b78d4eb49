"""The wheel in a kit: the students' part of the engine, with the kit's course as its bundled one.

All of it lies in a private folder, which a .pth file puts last on Python's path. So it shares no
module's file with the full package, whose `grader` wins where both are installed.
"""

import tempfile
from importlib.metadata import Distribution
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipInfo

from packaging.requirements import Requirement
from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

from grader.course.course import EXERCISES, Course
from grader.course.packages import requirements_for
from grader.release.publishing import Files
from grader.student.engine import engine_files

_NAME = "sgdkit_student"
_HOOK = "sgdkit_run_button"
_NEEDED = {
    *("contourpy", "matplotlib", "pillow"),
    *("hypothesis", "jinja2", "msgspec", "numpy", "platformdirs"),
    *("psutil", "pytest", "typer", "watchfiles", "landlockpy", "seccompy"),
}


def student_requirements(requirements: list[str], course: Course) -> list[str]:
    needs = [each for each in requirements if Requirement(each).name in _NEEDED]
    return needs + requirements_for(course.imports)


def student_wheel(project: Distribution, needs: list[str], course: Files) -> tuple[str, bytes]:
    """Its file's name, and its content."""
    private = engine_files() | course
    private[f"{_HOOK}.py"] = private["grader/student/run_button.py"]
    private[f"{EXERCISES}/__init__.py"] = _lines(
        f"from {_HOOK} import own_exercises", "__path__ = own_exercises()"
    )
    stem = f"{_NAME}-{project.version}"
    files = {f"_{_NAME}/{name}": data for name, data in sorted(private.items())} | {
        # Relative, since Python may read this file in an encoding that garbles a user's name.
        f"{_NAME}.pth": _lines(f"_{_NAME}", f"import {_HOOK}; {_HOOK}.start()"),
        f"{stem}.dist-info/licenses/LICENSE": _lines(project.read_text("licenses/LICENSE") or ""),
        f"{stem}.dist-info/entry_points.txt": _lines("[console_scripts]", "sgdkit=grader.cli:main"),
        f"{stem}.dist-info/WHEEL": _lines(
            "Wheel-Version: 1.0", "Generator: sgdkit", "Root-Is-Purelib: true", "Tag: py3-none-any"
        ),
        f"{stem}.dist-info/METADATA": _lines(
            "Metadata-Version: 2.1",
            "Name: sgdkit-student",
            f"Version: {project.version}",
            f"Requires-Python: {project.metadata['Requires-Python']}",
            *(f"Requires-Dist: {need}" for need in needs),
        ),
    }
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"{stem}-py3-none-any.whl")
        with _UndatedWheel(path, "w") as wheel:
            for name, data in files.items():
                wheel.writestr(name, data)
        return path.name, path.read_bytes()


class _UndatedWheel(WheelFile):
    """Releasing twice gives the same bytes."""

    def writestr(self, name: Any, data: Any, *_: Any, **__: Any) -> None:
        entry = ZipInfo(name)
        entry.external_attr = 0o100644 << 16
        super().writestr(entry, data, ZIP_DEFLATED)


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
