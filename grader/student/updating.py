"""Decides what a kit or published solutions bring to a student's folder, and says so."""

import re
from importlib.util import find_spec
from pathlib import Path

from msgspec.structs import replace

from grader.course.course import EXERCISES, SUPPORT
from grader.errors import UsageError
from grader.hashing import fingerprint
from grader.student.contents import CONTENTS, KIT, Contents, decode_contents
from grader.student.delivery import read_delivery
from grader.student.engine import engine_version
from grader.student.first_kit import first_contents, is_first_kit
from grader.student.merging import merge
from grader.submission.published import FOLDER as PUBLISHED


def update(source: Path, start: Path, *, go_back: bool = False) -> list[str]:
    """Update the kit's folder that `start` lies in, and return what to tell the student."""
    folder, old = _own_kit(start.resolve())
    if source.resolve() == folder:
        raise UsageError("That is this folder. Go to the folder with your work, and name this one.")
    delivery = read_delivery(source)
    if delivery.contents is None:
        return _add_solutions(folder, old, delivery.files, source)
    return _take_kit(folder, old, delivery.contents, delivery.files, go_back)


def earlier_course_file(assignment: str) -> str:
    return f"{KIT}/earlier/{assignment}.toml"


def _own_kit(start: Path) -> tuple[Path, Contents]:
    for folder in (start, *start.parents):
        if (folder / CONTENTS).is_file():
            return folder, decode_contents((folder / CONTENTS).read_bytes(), folder)
        if is_first_kit(folder):
            return folder, first_contents(folder)
    raise UsageError("There is no kit here. Go to the folder with your work, and run this there.")


def _add_solutions(folder: Path, old: Contents, files: dict[str, bytes], source: Path) -> list[str]:
    modules = sorted(Path(name).stem for name in files)
    if not any((folder / EXERCISES / f"test_{module}.py").is_file() for module in modules):
        raise UsageError(f"{source} has no solutions to this folder's modules. Nothing changed.")
    prints = {name: fingerprint(data) for name, data in files.items()}
    # A kit's update may be under way, and is not finished by this one.
    pending = {name: each for name, each in old.pending.items() if name not in files}
    notes = merge(folder, old, replace(old, files=old.files | prints, pending=pending), files)
    return [
        f"The solutions to {', '.join(modules)} are in {EXERCISES}/{PUBLISHED}/.",
        *notes,
        "They stand in for earlier work that you lack, and earn no marks themselves.",
    ]


def _take_kit(
    folder: Path, old: Contents, new: Contents, files: dict[str, bytes], go_back: bool
) -> list[str]:
    if not _is_same_course(old, new):
        raise UsageError(
            f"That kit is of another course, {new.title} ({new.course}). Work in it where it is."
        )
    earlier = old.earlier
    if _goes_back(old, new):
        if not go_back:
            raise UsageError(
                f"That kit has {new.assignment}, which comes before your {old.assignment}. "
                "Nothing changed. To return to it all the same, add --go-back."
            )
        earlier = earlier[: earlier.index(new.assignment)] if new.assignment in earlier else []
    elif old.assignment not in ("", new.assignment):
        earlier = [*earlier, old.assignment]
        files = files | {earlier_course_file(old.assignment): old.course_file.encode()}
    prints = {name: fingerprint(data) for name, data in files.items()}
    kept = _still_needed(old, new, earlier)
    notes = merge(folder, old, replace(new, earlier=earlier, files=kept | prints), files)
    lines = [f"{folder} now has {new.assignment}. Your answers are as you left them.", *notes]
    if earlier != old.earlier and earlier:
        lines.append(f"To hand in {earlier[-1]} late: sgdkit pack --assignment {earlier[-1]}")
    lacking = [name for name in new.imports if not find_spec(name.partition(".")[0])]
    if lacking or new.engine != engine_version():
        why = f"This kit needs {', '.join(lacking)}" if lacking else "The engine has changed"
        return [*lines, f"{why}. Install again, in that folder: pip install -e ."]
    return [*lines, "Go on with: sgdkit check"]


def _is_same_course(old: Contents, new: Contents) -> bool:
    """A name alone is not enough, since many courses keep the one that they started with."""
    overlap = not set(old.modules).isdisjoint(new.modules)
    return old.course in ("", new.course) and (overlap or old.title == new.title)


def _goes_back(old: Contents, new: Contents) -> bool:
    if old.assignment in ("", new.assignment):
        return False
    if set(old.exercises) <= set(new.graded_before):
        return new.assignment in old.earlier
    is_past = new.assignment in old.earlier or set(new.exercises) <= set(old.graded_before)
    return is_past or {*new.modules} - {*new.practice} < {*old.modules} - {*old.practice}


def _still_needed(old: Contents, new: Contents, earlier: list[str]) -> dict[str, str]:
    """Published solutions, and what a late hand-in needs that the new kit does not build on."""
    starts = [f"{EXERCISES}/{PUBLISHED}/", *map(earlier_course_file, earlier)]
    tested = (re.fullmatch(rf"{EXERCISES}/test_(\w+)\.py", name) for name in old.files)
    modules = {found[1] for found in tested if found}.difference(new.modules)
    if old.assignment == new.assignment:
        modules -= set(old.modules)  # the instructor has withdrawn these
    for module in modules if earlier else ():
        parts = f"{module}.", f"test_{module}.", f"{SUPPORT}/{module}/", f"{SUPPORT}/bank/{module}-"
        starts += [f"{EXERCISES}/{part}" for part in (*parts, f"{SUPPORT}/shared/")]
    return {name: each for name, each in old.files.items() if name.startswith(tuple(starts))}
