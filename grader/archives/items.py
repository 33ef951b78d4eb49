"""Lists what a folder holds, in a form that also describes the members of an archive."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# Platforms and browsers add to a name: hw1.tar-1.gz, hw1.tar (2).gz, hw1.zip.txt.
_ADDED_SUFFIX = r"(?:-[\w-]{1,40}| ?\(\d+\)|[._ ]\d+)?"
_ARCHIVE = re.compile(
    rf"\.(?:zipx?|7z|rar|t[gx]z|tbz2?|tar(?:{_ADDED_SUFFIX}\.(?:gz|bz2|xz|zst|lz|lzma|z))?)"
    rf"(?:{_ADDED_SUFFIX}\.txt)?$",
    re.IGNORECASE,
)
_TOOL_FOLDERS = {"__macosx", "__pycache__", "site-packages", "node_modules", "venv"}
_SYSTEM_FILES = {".ds_store", "thumbs.db", "desktop.ini"}
_VENV_MARKERS = {"pyvenv.cfg", "conda-meta"}
_VENV_PARTS = _VENV_MARKERS | {
    "bin",
    "etc",
    "include",
    "lib",
    "lib64",
    "scripts",
    "share",
}


class Member(Struct, frozen=True):
    """Where an archive keeps a file, which is enough to read it without listing the archive."""

    offset: int  # of a tar member's data, or of a zip member's header
    packed_size: int
    # Only a zip has the rest.
    crc: int | None = None
    name: bytes = b""
    method: int = 0
    encrypted: bool = False


class Item(Struct, frozen=True):
    """A file or a folder, of which nothing has been read yet.

    It is "unreadable" if the disk would not list it, and "unsafe" if it is an archive's member
    that may not be read, such as one whose path leads out of the archive.
    """

    path: str  # with forward slashes; a folder's ends in one
    kind: Literal["file", "folder", "clutter", "link", "unreadable", "unsafe"]
    location: str = ""  # on disk: the file itself, or the archive that `member` is in
    member: Member | None = None
    size: int = 0
    problem: str = ""  # why it is unreadable or unsafe
    target: str = ""  # of a link

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_archive(self) -> bool:
        """By its name, since .npz and .docx files are zips too. Its content tells the format."""
        return self.kind == "file" and is_archive_name(self.path)

    def at(self, path: str) -> "Item":
        return replace(self, path=path)


def is_archive_name(path: str) -> bool:
    return bool(_ARCHIVE.search(path))


def is_clutter(folder_name: str) -> bool:
    """Whether tools, and not the student, made this folder."""
    return folder_name.startswith(".") or folder_name.lower() in _TOOL_FOLDERS


def name_as_text(name: bytes) -> str:
    """Names that are not UTF-8 stay distinct, and can be written to any file."""
    return name.decode(errors="backslashreplace")


def name_of(path: Path | os.DirEntry[str]) -> str:
    return name_as_text(os.fsencode(path.name))


def file_item(path: Path) -> Item:
    return Item(name_of(path), "file", str(path), size=path.stat().st_size)


def list_folder(root: Path) -> list[Item]:
    """Links are listed, and never followed."""
    items = []
    pending = [("", str(root))]
    while pending:
        prefix, folder = pending.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    items.append(item := _item_for(entry, prefix))
                    if item.kind == "folder" and not is_clutter(entry.name):
                        pending.append((item.path, entry.path))
        except OSError as error:
            if not prefix:
                raise
            items.append(Item(prefix, "unreadable", folder, problem=error.strerror or ""))
    return without_clutter(sorted(items, key=lambda item: item.path))


def without_clutter(items: list[Item]) -> list[Item]:
    """Each tool's folder, with all that is in it, becomes one item of the kind "clutter"."""
    environments = {
        "".join(item.path.rstrip("/").rpartition("/")[:2])
        for item in items
        if item.path.rstrip("/").rpartition("/")[2] in _VENV_MARKERS
    }
    kept, clutter = [], set()
    for item in items:
        if folder := _clutter_around(item.path, environments):
            clutter.add(folder)
        elif item.name.lower() not in _SYSTEM_FILES and not item.name.startswith("._"):
            kept.append(item)
    return kept + [Item(folder, "clutter") for folder in sorted(clutter)]


def by_first_name(items: Iterable[Item]) -> dict[str, list[Item]]:
    """The items under each name of the top level. A folder's name ends in a slash."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        if item.path:
            groups.setdefault("".join(item.path.partition("/")[:2]), []).append(item)
    return groups


def inside(folder: str, items: Iterable[Item]) -> Iterator[Item]:
    """What a folder holds, with paths that start there."""
    return (item.at(item.path[len(folder) :]) for item in items if item.path.startswith(folder))


def _item_for(entry: os.DirEntry[str], prefix: str) -> Item:
    path = prefix + name_of(entry)
    if entry.is_dir(follow_symlinks=False):
        return Item(f"{path}/", "folder")
    if entry.is_file(follow_symlinks=False):
        return Item(path, "file", entry.path, size=entry.stat().st_size)
    target = Path(entry).readlink().as_posix() if entry.is_symlink() else ""  # a pipe or a device
    return Item(path, "link", target=name_as_text(os.fsencode(target)))


def _clutter_around(path: str, environments: set[str]) -> str | None:
    *folders, name = path.split("/")
    if ".." in folders:
        return None
    prefix = ""
    for folder in folders:
        if is_clutter(folder) or (prefix in environments and folder.lower() in _VENV_PARTS):
            return f"{prefix}{folder}/"
        prefix += f"{folder}/"
    is_part = prefix in environments and name.lower() in _VENV_PARTS
    return f"{path}/" if is_part else None
