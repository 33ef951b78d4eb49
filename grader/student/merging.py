"""Writes a kit's files into a folder with work in it, in steps that can be taken again."""

import re
import shutil
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from grader.course.course import EXERCISES, SUPPORT
from grader.course.loading import FILE_NAME
from grader.errors import UsageError
from grader.hashing import fingerprint
from grader.storage import PARTIAL_FILES, write_atomically
from grader.student.contents import CONTENTS, KIT, Contents
from grader.submission import answer_sheet

ASIDE = "set-aside"  # outside exercises/, where a copy would be taken for an answer or a check
# What decides the marks or runs the checks. Only the kit's version of it may stay in place.
_MACHINERY = re.compile(
    rf"{EXERCISES}/(test_\w+\.py|conftest\.py|__init__\.py|{SUPPORT}/.*)"
    rf"|({KIT}|grader)/.*|pyproject\.toml|{re.escape(FILE_NAME)}"
)


def merge(folder: Path, old: Contents, new: Contents, files: dict[str, bytes]) -> list[str]:
    """Bring in `files`, remove what `new` no longer lists, and return a note on each conflict."""
    obsolete = sorted({*old.files, *old.pending} - {*new.files, *new.pending})
    for name in (CONTENTS, *files, *obsolete):
        _require_inside(folder, name)
    # Listed first, so that any later update knows them for the kit's, however far this one gets.
    pending = {name: sorted({*old.pending.get(name, ()), new.files[name]}) for name in files}
    begun = replace(old, pending=old.pending | pending)
    write_atomically(folder / CONTENTS, begun.encode())
    # A module exists once its checks do, and the course file names modules: so these come last.
    order = sorted(files, key=lambda name: (name == FILE_NAME, "/test_" in name, name))
    # Windows and macOS take a name that only changed its case for the same file, so it goes first.
    folded = {name.casefold() for name in files}
    respelled = [name for name in obsolete if name.casefold() in folded]
    notes = [_remove(folder, name, begun) for name in respelled]
    notes += [_bring(folder, name, files[name], begun) for name in order]
    notes += [_remove(folder, name, begun) for name in obsolete if name not in respelled]
    _tidy(folder, [CONTENTS, *files, *obsolete])
    write_atomically(folder / CONTENTS, new.encode())
    return [note for note in notes if note]


def _bring(folder: Path, name: str, data: bytes, contents: Contents) -> str | None:
    path, note = folder / name, None
    if path.exists() and fingerprint(path.read_bytes()) == fingerprint(data):
        return None
    if _is_worked_in(folder, name, contents):
        if contents.files.get(name) == fingerprint(data):
            return None
        if name == f"{EXERCISES}/{answer_sheet.NAME}" and not path.is_symlink():
            own = path.read_bytes()
            if (longer := answer_sheet.with_new_questions(own, data)) == own:
                return None
            write_atomically(path, longer)
            return f"Added the new or reworded questions at the end of your {name}."
        if not _MACHINERY.fullmatch(name):
            copy = _set_aside(folder, "new", name, data)
            return f"Left your {name} as it is. The kit's new version is {copy}."
        copy = _set_aside(folder, "yours", name, path.read_bytes())
        note = f"Renewed {name}, which you had changed. Your version is {copy}."
    write_atomically(path, data)
    return note


def _remove(folder: Path, name: str, contents: Contents) -> str | None:
    path, note = folder / name, None
    if _is_worked_in(folder, name, contents):
        if not _MACHINERY.fullmatch(name):
            return f"Left your {name} as it is. The kit no longer has that file."
        copy = _set_aside(folder, "yours", name, path.read_bytes())
        note = f"The kit no longer has {name}, which you had changed. Your version is {copy}."
    path.unlink(missing_ok=True)
    return note


def _is_worked_in(folder: Path, name: str, contents: Contents) -> bool:
    path, handed_out = folder / name, (contents.files.get(name), *contents.pending.get(name, ()))
    return path.exists() and (path.is_symlink() or fingerprint(path.read_bytes()) not in handed_out)


def _set_aside(folder: Path, whose: str, name: str, data: bytes) -> str:
    """Never over an earlier copy, which may have been worked in as well."""
    endings = ("" if number == 1 else f"-{number}" for number in count(1))
    copies = (f"{ASIDE}/{whose}{end}/{name}" for end in endings)
    copy = next(c for c in copies if not (folder / c).exists() or (folder / c).read_bytes() == data)
    _require_inside(folder, copy)
    write_atomically(folder / copy, data)
    return copy


def _require_inside(folder: Path, name: str) -> None:
    path = folder / name
    if not path.parent.resolve().is_relative_to(folder):
        raise UsageError(f"{path.parent} leads out of your folder by a link. Move the link away.")
    if obstacle := path if path.is_dir() else next(filter(Path.is_file, path.parents), None):
        raise UsageError(f"{obstacle} is in the way of the kit's {name}. Rename it.")


def _tidy(folder: Path, names: list[str]) -> None:
    """Clear away what a killed update left half written, and folders that are now empty."""
    for partial in (folder / ASIDE).rglob(PARTIAL_FILES):
        partial.unlink()
    parents = {folder / parent for name in names for parent in Path(name).parents}
    for parent in filter(Path.is_dir, sorted(parents, reverse=True)):
        for partial in parent.glob(PARTIAL_FILES):
            partial.unlink()
        if all(each.name == "__pycache__" for each in parent.iterdir()):
            shutil.rmtree(parent)
