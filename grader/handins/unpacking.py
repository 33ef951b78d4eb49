"""Reads a hand-in's files, and those in its archives, within limits."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.archives.decompressing import MB, Budget, NameInDoubt, Refused
from grader.archives.items import Item, is_archive_name, is_clutter
from grader.archives.reading import list_archive, read_item, starts_like_archive
from grader.errors import GraderFault
from grader.submission.files import File, Unread, is_code

MAX_NESTING = 3
MAX_DATA_FILES, MAX_DATA_FILE_BYTES, MAX_DATA_BYTES = 500, 8 * MB, 16 * MB
_LIMITS = {
    "files in archives": 10_000,
    "archives": 50,
    "code files": 2_000,
    "MB of code and notebooks": 50,
}
_MAX_LINKS_IN_A_ROW = 8
_MAX_SNIFFED = 200  # files that are opened to see whether they are archives
_EXTENSION = re.compile(r"[^/]\.(?:[a-z][a-z\d]{0,7})$", re.IGNORECASE)
_COMPRESSED = re.compile(r"\.(?:gz|bz2|xz)$", re.IGNORECASE)


@dataclass
class Contents:
    files: list[File] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def unpack(items: list[Item]) -> Contents:
    """Every file but clutter, read or unread, by path. A disk error is raised."""
    unpacker = _Unpacker()
    try:
        unpacker.add(items, prefix="", depth=0)
    except Refused as reason:
        return Contents(unread=[Unread("", str(reason), may_hold_code=True)])
    unpacker.read_data()
    unpacker.contents.files.sort(key=lambda file: file.path)
    unpacker.contents.unread.sort(key=lambda unread: unread.path)
    return unpacker.contents


class _Unpacker:
    """Its limits apply to all of a hand-in's archives together, however they are nested."""

    def __init__(self) -> None:
        self.contents = Contents()
        self._data: list[Item] = []
        self._budget = Budget()
        self._sniffed = 0
        self._spent = dict.fromkeys(_LIMITS, 0.0)

    def add(self, listing: list[Item], prefix: str, depth: int) -> None:
        """Reads the code, opens the archives, and sets the rest aside."""
        items = [item.at(prefix + item.path) for item in _with_links_resolved(listing)]
        self._check_limits(items)
        for item in items:
            if item.kind == "link":
                self._skip(item, "it is a link to nothing that was read")
            elif item.kind == "unsafe":
                self._skip(item, item.problem)
            elif item.is_archive:
                self._open(item, depth + 1)
            elif is_code(item.path):
                self._read(item)
            elif self._is_unnamed_archive(item):
                self._open(item, depth + 1)
            elif is_code(_COMPRESSED.sub("", item.path)):
                self._skip(item, "it is compressed, and is not a tar archive", may_hold_code=True)
            else:
                self._data.append(item)

    def read_data(self) -> None:
        """Smallest first, so that a data set does not crowd out a file of settings."""
        total = 0
        for count, item in enumerate(sorted(self._data, key=lambda x: (x.size, x.path)), start=1):
            total += item.size
            if item.size > MAX_DATA_FILE_BYTES:
                self._skip(item, f"it is larger than {MAX_DATA_FILE_BYTES // MB} MB")
            elif total > MAX_DATA_BYTES:
                self._skip(item, f"it is past the limit of {MAX_DATA_BYTES // MB} MB of data")
            elif count > MAX_DATA_FILES:
                self._skip(item, f"it is past the limit of {MAX_DATA_FILES} data files")
            else:
                self._read(item)

    def _read(self, item: Item) -> None:
        try:
            self.contents.files.append(File(item.path, read_item(item)))
        except Refused as reason:
            self._skip(item, str(reason), may_hold_code=isinstance(reason, NameInDoubt))

    def _open(self, item: Item, depth: int) -> None:
        try:
            if depth > MAX_NESTING:
                raise Refused(f"archives are nested more than {MAX_NESTING} deep")
            self._spend({"archives": 1})
            before = self._spent["code files"], len(self.contents.unread)
            self.add(list_archive(item, self._budget), f"{item.path}/", depth)
            if (self._spent["code files"], len(self.contents.unread)) == before:
                self._data.append(item)  # an answer may open it itself
        except Refused as reason:
            self._skip(item, str(reason), may_hold_code=True)

    def _is_unnamed_archive(self, item: Item) -> bool:
        if _EXTENSION.search(item.path) and not _COMPRESSED.search(item.path):
            return False
        self._sniffed += 1
        return self._sniffed <= _MAX_SNIFFED and starts_like_archive(item)

    def _skip(self, item: Item, reason: str, may_hold_code: bool = False) -> None:
        may_hold_code |= is_code(item.path) or is_archive_name(item.path)
        self.contents.unread.append(Unread(item.path, reason, may_hold_code))

    def _check_limits(self, items: list[Item]) -> None:
        """Decides from the listing alone, before anything is read."""
        for item in items:
            if item.kind == "unreadable":
                raise GraderFault(f"Cannot read {item.location!r}: {item.problem}.")
        code = [item.size for item in items if is_code(item.path)]
        self._spend(
            {
                "files in archives": sum(item.member is not None for item in items),
                "code files": len(code),
                "MB of code and notebooks": sum(code) / MB,
            }
        )

    def _spend(self, amounts: dict[str, float]) -> None:
        for key, amount in amounts.items():
            if self._spent[key] + amount > _LIMITS[key]:
                raise Refused(f"it is past the limit of {_LIMITS[key]:,} {key}")
        for key, amount in amounts.items():
            self._spent[key] += amount


def _with_links_resolved(listing: list[Item]) -> Iterator[Item]:
    """All but folders and clutter. A link is looked up in the listing, and never on the disk."""
    by_path = {item.path: item for item in listing}
    for item in listing:
        end = item
        for _ in range(_MAX_LINKS_IN_A_ROW):
            if end.kind == "link" and end.target:
                path = posixpath.join(posixpath.dirname(end.path), end.target)
                end = by_path.get(posixpath.normpath(path), end)
        if end.kind == "file":
            yield end.at(item.path)
        elif item.kind == "link" and is_clutter(item.name):
            continue
        elif item.kind not in ("folder", "clutter"):
            yield item
