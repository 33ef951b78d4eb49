"""Reads what an instructor hands out: a kit or published solutions, as a folder or a zip."""

import zipfile
import zlib
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path

from msgspec.structs import replace

from grader.course.course import EXERCISES
from grader.errors import UsageError
from grader.hashing import fingerprint
from grader.student.contents import CONTENTS, Contents, decode_contents, require_plain
from grader.submission.published import FOLDER as PUBLISHED

_MAX_MB = 500
_MAX_DEPTH = 2  # of the folders around a kit, which zipping and unpacking add


@dataclass(frozen=True)
class Delivery:
    files: dict[str, bytes]  # by their paths in the student's folder
    contents: Contents | None  # None for solutions


def read_delivery(path: Path) -> Delivery:
    if path.is_dir():
        return _read(path, path)
    if not path.exists():
        raise UsageError(f"There is no folder or file {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > _MAX_MB * 2**20:
                raise UsageError(f"{path} unpacks to more than {_MAX_MB} MB, which no kit does.")
            for entry in archive.infolist():  # Windows PowerShell writes backslashes
                entry.filename = entry.filename.replace("\\", "/")
                archive.NameToInfo[entry.filename] = entry
            return _read(zipfile.Path(archive), path)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UsageError(f"{path} cannot be read as a zip ({error}). Download it again.") from None


def _read(root: Traversable, place: Path) -> Delivery:
    level = [root]
    for _ in range(_MAX_DEPTH + 1):
        found = [each for each in level if (each / CONTENTS).is_file() or _has_solutions(each)]
        if len(found) > 1:
            raise UsageError(f"{place} holds several kits. Name the folder of one.")
        if found:
            return (_kit if (found[0] / CONTENTS).is_file() else _solutions)(found[0], place)
        level = [it for each in level for it in each.iterdir() if it.is_dir()]
    raise UsageError(f"{place} holds neither a kit (with {CONTENTS}) nor published solutions.")


def _has_solutions(folder: Traversable) -> bool:
    return (folder / "README.md").is_file() and any(
        each.name == PUBLISHED and each.is_dir() for each in folder.iterdir()
    )


def _solutions(root: Traversable, place: Path) -> Delivery:
    files = {
        f"{EXERCISES}/{PUBLISHED}/{each.name}": each.read_bytes()
        for each in (root / PUBLISHED).iterdir()
        if each.is_file() and each.name.endswith(".py") and not each.name.startswith(".")
    }
    for name in files:
        require_plain(name, place)
    return Delivery(files, None)


def _kit(root: Traversable, place: Path) -> Delivery:
    contents = decode_contents((root / CONTENTS).read_bytes(), place)
    files = {name: (root / name).read_bytes() for name in contents.files if (root / name).is_file()}
    for name in contents.files:
        if name not in files and not name.startswith("."):  # copying often skips hidden files
            raise UsageError(f"{place} lacks {name}. Download the kit again.")
    prints = {name: fingerprint(data) for name, data in files.items()}
    stubs = (f"{EXERCISES}/{module}.py" for module in contents.modules)
    if contents.pending or any(prints.get(name) != contents.files.get(name) for name in stubs):
        raise UsageError(
            f"Someone has worked in {place}. Run this in your own folder, and name the new kit "
            "as it was handed out."
        )
    return Delivery(files, replace(contents, files=prints, earlier=[]))
