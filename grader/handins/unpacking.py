"""Reads the code out of a hand-in's files and zips, within limits."""

from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZipFile

from grader.errors import GraderFault
from grader.handins import archives
from grader.handins.archives import MB, Refused
from grader.handins.handin import MAX_BYTES
from grader.handins.items import Item
from grader.handins.platforms import is_download
from grader.submission.finding import File, may_hold_answers

MAX_NESTING = 3
_LIMITS = {
    "files in zips": 10_000,
    "zips": 50,
    "MB in zips": MAX_BYTES // MB,
    "code files": 2_000,
    "MB of code and notebooks": 50,
}


@dataclass
class Contents:
    code: list[File] = field(default_factory=list)
    others: list[Item] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def unpack(items: list[Item]) -> Contents:
    """A zip that is refused costs only its own files. Trouble with the disk is raised."""
    try:
        return _Unpacker().unpack(items, None, depth=0)
    except Refused as reason:
        return Contents(problems=[f"The hand-in was refused: {reason}."])


class _Unpacker:
    """Keeps one account over all of a hand-in's zips, however they are nested."""

    def __init__(self) -> None:
        self._spent = dict.fromkeys(_LIMITS, 0.0)

    def unpack(self, items: list[Item], archive: ZipFile | None, depth: int) -> Contents:
        self._admit(items)
        contents = Contents()
        for item in items:
            try:
                if item.is_zip:
                    inner = self._unpack_zip(item, archive, depth + 1)
                    contents.code += inner.code
                    contents.others += inner.others
                    contents.problems += inner.problems
                elif _is_code(item):
                    contents.code.append(File(item.path, _read(item, archive)))
                elif item.kind != "folder":
                    contents.others.append(item)
            except Refused as reason:
                contents.problems.append(f"{item.path} was refused: {reason}.")
        return contents

    def _unpack_zip(self, item: Item, archive: ZipFile | None, depth: int) -> Contents:
        if depth > MAX_NESTING:
            raise Refused(f"zips are nested more than {MAX_NESTING} deep")
        if not item.size:
            raise Refused("it is empty")
        if item.size > MAX_BYTES:
            raise Refused(f"it is larger than {MAX_BYTES // MB} MB")
        if item.member:
            stream = archives.open_member(archive or _download_of(item), item.member)
        else:
            stream = Path(item.location).open("rb")  # noqa: SIM115
        with stream, archives.open_zip(stream) as inner:
            items = [each.at(f"{item.path}/{each.path}") for each in archives.list_zip(inner)]
            return self.unpack(items, inner, depth)

    def _admit(self, items: list[Item]) -> None:
        """Decide from the listing alone, before anything is read."""
        for item in items:
            if item.kind == "unreadable":
                raise GraderFault(f"Cannot read {item.location!r}: {item.problem}.")
            if item.kind == "unsafe":
                raise Refused(f"{item.path[-200:]} {item.problem}")
        packed = [item.size for item in items if item.member]
        code = [item.size for item in items if _is_code(item)]
        zips = sum(item.is_zip for item in items)
        amounts = len(packed), zips, sum(packed) / MB, len(code), sum(code) / MB
        spent = {key: self._spent[key] + more for key, more in zip(_LIMITS, amounts, strict=True)}
        for key, limit in _LIMITS.items():
            if spent[key] > limit:
                raise Refused(f"it is past the limit of {limit:,} {key}")
        self._spent = spent
        if is_download(item.path for item in items):
            raise Refused("it is a download of several students. Grade it by itself")


def _is_code(item: Item) -> bool:
    return item.kind == "file" and may_hold_answers(item.path)


def _read(item: Item, archive: ZipFile | None) -> bytes:
    if item.member:
        return archives.read_member(archive or _download_of(item), item.member)
    return Path(item.location).read_bytes()


def _download_of(item: Item) -> ZipFile:
    try:
        return archives.open_download(item.location)
    except Refused as reason:
        raise GraderFault(f"The download can no longer be read: {reason}.") from None
