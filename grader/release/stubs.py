"""Keeps a course's own stubs in step with its solutions."""

import ast
import hashlib
import re
from collections.abc import Container
from pathlib import Path

from grader.course.course import EXERCISES, SUPPORT, Course, Module
from grader.errors import UsageError
from grader.release.markers import regions, to_stub

# What each stub was when it was generated. Any other content is somebody's work.
CHECKSUMS = f"{EXERCISES}/{SUPPORT}/stubs.sha256"
_MARKER = re.compile(r"#\s*(BEGIN|END)[\s_]*SOLUTION", re.IGNORECASE)


def stub_of(module: Module) -> str:
    if not module.solution.is_file():
        raise UsageError(f"{module.checks} declares exercises, but {module.solution} is missing.")
    try:
        source = module.solution.read_text(encoding="utf-8-sig")
        defined = {getattr(node, "name", None) for node in ast.parse(source).body}
    except (SyntaxError, ValueError) as error:
        raise UsageError(f"{module.solution} is not Python in UTF-8: {error}") from None
    found, stub = regions(source), to_stub(source)
    # A marker that is mistyped or has no partner would leave a solution in the stub.
    if _MARKER.search(stub) or any(_MARKER.search(each.code) for each in found):
        raise UsageError(
            f"The markers in {module.solution} do not pair up. Each is a line of its own, indented "
            "by spaces: `### BEGIN SOLUTION`, and then `### END SOLUTION`."
        )
    for name in (each.name for each in module.exercises):
        if name not in defined:
            raise UsageError(f"{module.solution} does not define {name}, with `def` or `class`.")
        if not any(each.definition == name for each in found):
            raise UsageError(
                f"{name} in {module.solution} has no markers. Put `### BEGIN SOLUTION` and "
                "`### END SOLUTION` around what students write."
            )
    return stub


def stale_stubs(course: Course, among: Container[Module] | None = None) -> list[Path]:
    modules = (each for each in _own(course) if among is None or each in among)
    return [each.stub for each in modules if _text_of(each.stub) != stub_of(each)]


def write_stubs(course: Course) -> list[Path]:
    """Write those that are out of date, unless someone has worked in one of them."""
    stale, checksums = stale_stubs(course), course.folder / CHECKSUMS
    generated = _text_of(checksums).splitlines()
    for path in stale:
        if path.exists() and _checksum_line(path) not in generated:
            raise UsageError(f"Someone has worked in {path}. Move it away, and run this again.")
    for path in stale:
        path.write_text(stub_of(course.module(path.stem)), encoding="utf-8", newline="\n")
    lines = [_checksum_line(each.stub) + "\n" for each in _own(course)]
    checksums.write_text("".join(lines), encoding="utf-8", newline="\n")
    return stale


def _own(course: Course) -> list[Module]:
    return [each for each in course.modules if each.folder == course.folder]


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""


def _checksum_line(path: Path) -> str:
    return f"{hashlib.sha256(_text_of(path).encode()).hexdigest()}  {path.name}"
