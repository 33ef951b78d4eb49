"""Lists and reads folders, zips and tars alike. Their content is untrusted.

What cannot be read raises `Refused`. A disk error raises `OSError`.
"""

import io
import os
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from grader.archives import decompressing, zips
from grader.archives.decompressing import MB, Budget, Refused, read_chunks, refusing_damage
from grader.archives.items import Item, file_item, list_folder, without_clutter
from grader.archives.member_names import with_paths

_COMPRESSED = {
    b"\x1f\x8b": decompressing.gzip,
    b"BZh": decompressing.bzip2,
    b"\xfd7zXZ\0": decompressing.xz,
}
_UNSUPPORTED = {b"Rar!": "RAR", b"7z\xbc\xaf": "7z", b"\x28\xb5\x2f\xfd": "Zstandard"}
_MAX_DOWNLOAD_LISTING = 48 * MB
_MAX_DOWNLOAD_BYTES = 4096 * MB
_MAX_TEXT_BYTES = 100_000
_MAX_RATIO = 20  # an archive that is large itself may unpack to this multiple


def list_download(path: Path) -> list[Item]:
    """What a folder or an archive holds."""
    if path.is_dir():
        return list_folder(path)
    item = file_item(path)
    return list_archive(item, _budget_for(item, _MAX_DOWNLOAD_BYTES))


def list_archive(item: Item, budget: Budget | None = None) -> list[Item]:
    """What an archive holds, with paths that start inside it.

    Another process can read the items, for as long as this one keeps any of them.
    """
    from grader.archives import tars  # few students need `tarfile`

    budget = budget or _budget_for(item, Budget.max_bytes)
    location = item.location
    if item.member:
        budget.spend(item.size)
        with Path(location := _TemporaryFile()).open("wb") as copy:
            copy.writelines(_chunks(item))
    with Path(location).open("rb") as file:
        start = file.read(512)
        file.seek(0)
        if tars.is_tar(start):
            members = tars.list_tar(file, location, budget)
        elif decompress := _decompressor_for(start):
            with Path(plain := _TemporaryFile()).open("r+b") as copy:
                members = tars.list_tar(copy, plain, budget, decompress(file, item.size))
        elif form := next((_UNSUPPORTED[x] for x in _UNSUPPORTED if start.startswith(x)), None):
            raise Refused(f"it is a {form} archive, and only zip and tar archives are opened")
        elif not start:
            raise Refused("it is empty")
        else:
            members = zips.list_zip(location, budget)
    return without_clutter(list(with_paths(members)))


def starts_like_archive(item: Item) -> bool:
    """Whether this is a zip or a tar, by its content. For names such as hw1 or hw1.gz."""
    from grader.archives import tars

    with suppress(Refused), refusing_damage():
        start = b""
        for chunk in _chunks(item):
            if len(start := start + chunk) >= MB:  # bzip2 needs a whole block of 900 kB
                break
        if decompress := _decompressor_for(start):
            return tars.is_tar(next(decompress(io.BytesIO(start), len(start)), b""))
        return start.startswith((b"PK\3\4", *_UNSUPPORTED)) or tars.is_tar(start)
    return False


def read_item(item: Item) -> bytes:
    """At most `item.size` bytes, so look at that first."""
    return b"".join(_chunks(item))


def peek(item: Item, max_bytes: int) -> bytes:
    """The content, or nothing if the file is larger or unreadable."""
    with suppress(Refused, OSError):
        return read_item(item) if item.size <= max_bytes else b""
    return b""


def peek_text(item: Item) -> str:
    """For a platform's small text files, such as a receipt or a timestamp."""
    return peek(item, _MAX_TEXT_BYTES).decode("utf-8-sig", errors="replace")


def checksum(item: Item) -> str:
    """The same for the same content, be it in a folder, a zip or a tar. It never raises."""
    if item.kind != "file":
        return item.problem or item.target
    crc = item.member.crc if item.member else None
    if crc is None and item.size <= Budget.max_bytes:
        with suppress(OSError):  # reading it will fail too, and say why
            running = 0
            for chunk in _chunks(item):
                running = zlib.crc32(chunk, running)
            crc = running
    return f"{item.size}:{crc}"


def _chunks(item: Item) -> Iterator[bytes]:
    if item.kind != "file":
        raise Refused(item.problem or "it is not a file")
    with Path(item.location).open("rb") as file:
        if item.member and item.member.crc is not None:
            yield from zips.read_member(file, item.member, item.size)
        else:
            file.seek(item.member.offset if item.member else 0)
            yield from read_chunks(file, item.size)


def _decompressor_for(start: bytes) -> Callable[[IO[bytes], int], Iterator[bytes]] | None:
    return next((each for magic, each in _COMPRESSED.items() if start.startswith(magic)), None)


def _budget_for(item: Item, max_bytes: int) -> Budget:
    """For an archive that may hold many students."""
    size = item.member.packed_size if item.member else item.size
    return Budget(max(max_bytes, _MAX_RATIO * size), _MAX_DOWNLOAD_LISTING)


class _TemporaryFile(str):
    """The path of a private file, which is deleted once no item of this process refers to it.

    An archive that is compressed as a whole, or lies in another, is copied to one. Its members can
    then be read in any order and by any process, without decompressing it again.
    """

    def __new__(cls) -> "_TemporaryFile":
        descriptor, path = tempfile.mkstemp(prefix="sgdkit-archive-")
        os.close(descriptor)
        self = super().__new__(cls, path)
        weakref.finalize(self, _delete, path, os.getpid())
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def _delete(path: str, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        with suppress(OSError):
            Path(path).unlink()
