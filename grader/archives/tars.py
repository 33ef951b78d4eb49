"""Lists a tar archive."""

import tarfile
from collections.abc import Iterator
from typing import IO, cast

from grader.archives.decompressing import MB, Budget, Refused, refusing_damage
from grader.archives.items import Item, Member, name_as_text

_MAX_HEADER_BYTES = 2**16
_MAX_GLOBAL_FIELDS = 100  # `tarfile` copies them for every member
_MAX_PADDING = 16 * MB
_HEADERS_PER_LISTING = 12  # a member's headers take up to 1,536 bytes, where a zip's take 130


def is_tar(start: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(start[: tarfile.BLOCKSIZE], "latin-1", "strict")
    except tarfile.HeaderError:
        return False
    return True


def list_tar(
    file: IO[bytes], location: str, budget: Budget, chunks: Iterator[bytes] | None = None
) -> list[tuple[bytes, Item]]:
    """Each member with its name, which is not decoded yet.

    With `chunks`, `file` starts empty and is filled from them as the listing goes. So a member
    that is past the budget is refused by its header, before it is decompressed.
    """
    stream = _Stream(file, budget, chunks)
    items: dict[bytes, Item] = {}  # a later member replaces an earlier one, as after `tar -u`
    with (
        refusing_damage(tarfile.TarError, IndexError),
        tarfile.open(fileobj=cast(IO[bytes], stream), mode="r:", encoding="utf-8") as tar,
    ):
        for info in tar:
            if info.size < 0 or len(tar.pax_headers) > _MAX_GLOBAL_FIELDS:
                raise ValueError("a header makes no sense")
            name = _as_bytes(info.name) + b"/" * info.isdir()
            items[name] = _item_for(info, location, items)
        # `tarfile` takes a damaged or missing header for the end, which is really a block of zeros.
        stream.seek(tar.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise ValueError("it breaks off")
        stream.finish()
    return list(items.items())


def _item_for(info: tarfile.TarInfo, location: str, earlier: dict[bytes, Item]) -> Item:
    if info.issparse():
        return Item("", "unsafe", problem="it is stored as a sparse file")
    if info.isfile():
        return Item("", "file", location, Member(info.offset_data, info.size), info.size)
    if info.islnk():  # tar stores the content of a file with two names under the first
        return earlier.get(_as_bytes(info.linkname), Item("", "link"))
    return Item("", "link", target=name_as_text(_as_bytes(info.linkname)))


def _as_bytes(name: str) -> bytes:
    return name.encode(errors="surrogateescape")


class _Stream:
    """What `tarfile` reads. It reads the headers, and seeks past the members' data."""

    def __init__(self, file: IO[bytes], budget: Budget, chunks: Iterator[bytes] | None) -> None:
        self._file, self._budget, self._chunks = file, budget, chunks
        self._length = file.seek(0, 2)
        self._position = self._headers = 0

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        self._position = position

    def read(self, size: int) -> bytes:
        self._headers += size
        if not 0 <= size <= _MAX_HEADER_BYTES or self._position < 0:
            raise ValueError("a header makes no sense")
        if self._headers > (limit := _HEADERS_PER_LISTING * self._budget.max_listing):
            raise Refused(f"its list of files alone is over {limit // MB} MB")
        if self._chunks:
            self._budget.check(self._position + size - self._length)
            self._fill(self._chunks, self._position + size)
        self._file.seek(min(self._position, self._length))
        data = self._file.read(size)
        self._position += len(data)
        return data

    def finish(self) -> None:
        """The checksum of compressed data comes last, after the padding."""
        if self._chunks:
            self._fill(self._chunks, end := self._position + _MAX_PADDING)
            if self._length >= end:
                raise ValueError("it goes on after its end")

    def _fill(self, chunks: Iterator[bytes], length: int) -> None:
        self._file.seek(self._length)
        while self._length < length and (chunk := next(chunks, None)) is not None:
            self._budget.spend(len(chunk))
            self._length += self._file.write(chunk)
