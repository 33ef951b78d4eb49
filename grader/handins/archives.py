"""Reads zips that nobody vouches for. Nothing is ever unpacked to disk."""

import io
import os
import re
import stat
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipExtFile, ZipFile, ZipInfo

from grader.handins.items import Item, name_as_text, without_clutter

MB = 2**20
# A zip's list of files is read whole. It takes about 130 bytes a file.
MAX_LISTING_BYTES = 8 * MB
MAX_DOWNLOAD_LISTING_BYTES = 48 * MB
_MAX_BUFFERED_BYTES = 24 * MB
_MAX_REWINDS = 20
_MAX_PATH_LENGTH = 1024
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_ESCAPES = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_DAMAGE = (BadZipFile, EOFError, OSError, OverflowError, RuntimeError, ValueError)


class Refused(Exception):
    """Why something is not read. Completes "x.zip was refused: ..."."""


def open_zip(stream: IO[bytes], max_listing: int = MAX_LISTING_BYTES) -> ZipFile:
    guarded = _Guarded(stream, max_listing)
    with refusing_damage():
        archive = ZipFile(cast(IO[bytes], guarded))
    guarded.max_read = None
    return archive


def list_zip(archive: ZipFile, location: str = "") -> list[Item]:
    """In the order of their data, so that reading them never has to go back."""
    members = sorted(archive.infolist(), key=lambda member: member.header_offset)
    return without_clutter([_item_for(member, location) for member in members])


def open_download(location: str, max_listing: int = MAX_DOWNLOAD_LISTING_BYTES) -> ZipFile:
    """A zip of many students, which each process opens only once."""
    status = os.stat(location)  # noqa: PTH116
    return _open_once(location, max_listing, (os.getpid(), status.st_mtime_ns, status.st_size))


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    with refusing_damage(), archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # never much more than it claims to hold


def open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    """A large member is unpacked again for each look at it, which takes time but no memory."""
    if member.file_size <= _MAX_BUFFERED_BYTES:
        return io.BytesIO(read_member(archive, member))
    with refusing_damage():
        return archive.open(member)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, struct.error, zlib.error) as error:
        raise Refused(f"it is damaged, or not a zip ({str(error)[:100]})") from None


@lru_cache(maxsize=1)
def _open_once(location: str, max_listing: int, version: tuple[int, ...]) -> ZipFile:
    """`version` holds the process's id, as forks would otherwise share one place in the file."""
    return open_zip(open(location, "rb"), max_listing)  # noqa: PTH123, SIM115


def _item_for(member: ZipInfo, location: str) -> Item:
    raw = member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_FLAG else "cp437")
    path = name_as_text(raw.replace(b"\\", b"/"))
    path = re.sub(r"(?:^|(?<=/))(?:\./)+|(?<=/)/+", "", path)
    if len(path) > _MAX_PATH_LENGTH:
        path, problem = path[:_MAX_PATH_LENGTH], "has too long a path"
    elif _ESCAPES.search(path):
        problem = "leads out of the zip"
    elif stat.S_ISLNK(member.external_attr >> 16):
        problem = "is a link"
    elif path.endswith("/") or not path:
        return Item(path, "folder")
    elif member.flag_bits & _ENCRYPTED_FLAG:
        problem = "is encrypted"
    elif member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on memory.
        problem = "is packed by a method other than the usual Deflate"
    else:
        return Item(path, "file", location, member, member.file_size)
    return Item(path, "unsafe", problem=problem)


class _Guarded:
    """A stream that refuses to be read in ways that would take much memory or time."""

    def __init__(self, stream: IO[bytes], max_read: int | None) -> None:
        self.max_read = max_read
        self.tell, self.seekable = stream.tell, stream.seekable
        self._stream = stream
        self._rewinds = 0

    def read(self, size: int = -1) -> bytes:
        if self.max_read and size > self.max_read:
            raise Refused(f"its list of files alone is over {self.max_read // MB} MB")
        return self._stream.read(size)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        before, after = self.tell(), self._stream.seek(offset, whence)
        self._rewinds += after < before and isinstance(self._stream, ZipExtFile)
        if self._rewinds > _MAX_REWINDS:
            raise Refused("it is a large zip within a zip, and too tangled to read")
        return after
