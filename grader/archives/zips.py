"""Lists a zip, and reads its members.

`zipfile` does the listing only. It cannot read Deflate64, and unpacks bzip2 and LZMA with no bound
on memory.
"""

import io
import stat
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO
from zipfile import ZipFile, ZipInfo

from grader.archives import decompressing
from grader.archives.decompressing import MB, Budget, NameInDoubt, Refused, refusing_damage
from grader.archives.items import Item, Member, name_as_text

# The numbers and layouts are those of PKWARE's APPNOTE.TXT.
_METHODS = {
    0: decompressing.read_chunks,
    8: decompressing.deflate,
    9: decompressing.deflate64,
    12: decompressing.bzip2,
    14: decompressing.zip_lzma,
}
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_HEADER = struct.Struct("<26xHH")  # ends in the lengths of the name and of the extra fields
_MAX_LINK_BYTES = 1024


def list_zip(location: str, budget: Budget) -> list[tuple[bytes, Item]]:
    """Each member with its name, which is not decoded yet."""
    with _Listing(location, budget.max_listing) as file, refusing_damage(), ZipFile(file) as zipped:
        return [_entry(info, location) for info in zipped.infolist()]


def read_member(file: IO[bytes], member: Member, size: int) -> Iterator[bytes]:
    """Stops at the size that the zip claims, whatever the data would unpack to."""
    if member.encrypted:
        raise Refused("it is encrypted")
    if member.method not in _METHODS:
        raise Refused(f"it is packed by a method that is not supported (number {member.method})")
    with refusing_damage():
        if not 0 <= member.offset < file.seek(0, io.SEEK_END):
            raise ValueError("it lies outside the zip")
        file.seek(member.offset)
        name_length, extra_length = _HEADER.unpack(file.read(_HEADER.size))
        if file.read(name_length) != member.name:
            raise NameInDoubt("it is damaged (the zip has two names for it)")
        file.seek(extra_length, io.SEEK_CUR)
        # No method doubles the size, so this only cuts off padding that would waste time.
        chunks = _METHODS[member.method](file, min(member.packed_size, 2 * size + 1024))
        crc = 0
        while size and (chunk := next(chunks, None)) is not None:
            chunk = chunk[:size]
            size, crc = size - len(chunk), zlib.crc32(chunk, crc)
            yield chunk
        if size or crc != member.crc:
            raise ValueError("its checksum is wrong")


def _entry(info: ZipInfo, location: str) -> tuple[bytes, Item]:
    name = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437")
    encrypted = bool(info.flag_bits & _ENCRYPTED_FLAG)
    member = Member(
        info.header_offset, info.compress_size, info.CRC, name, info.compress_type, encrypted
    )
    if stat.S_ISLNK(info.external_attr >> 16):
        item = Item("", "link", target=_target(location, member, info.file_size))
    else:
        item = Item("", "file", location, member, info.file_size)
    return _unicode_path(info.extra, name) or name, item


def _target(location: str, member: Member, size: int) -> str:
    if size <= _MAX_LINK_BYTES and member.method in (0, 8):  # the others are slow to start
        with suppress(Refused), open(location, "rb") as file:  # noqa: PTH123
            return name_as_text(b"".join(read_member(file, member, size)))
    return ""


def _unicode_path(extra: bytes, name: bytes) -> bytes | None:
    """Info-ZIP's second name, in UTF-8. It holds the first one's CRC, in case that was changed."""
    start = 0
    while start + 4 <= len(extra):
        field, length = struct.unpack_from("<HH", extra, start)
        data, start = extra[start + 4 : start + 4 + length], start + 4 + length
        if field == _UNICODE_PATH_FIELD and data[:5] == struct.pack("<BI", 1, zlib.crc32(name)):
            return data[5:]
    return None


class _Listing(io.FileIO):
    """`zipfile` reads the list of files in one piece, so that is where to refuse a long one."""

    def __init__(self, location: str, max_read: int) -> None:
        super().__init__(location)
        self._max_read = max_read

    def read(self, size: int | None = -1) -> bytes:
        if size and size > self._max_read:
            raise Refused(f"its list of files alone is over {self._max_read // MB} MB")
        return super().read(size)
