"""Decompresses untrusted data, in chunks of bounded size."""

import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any
from zipfile import BadZipFile

MB = 2**20
_MAX_LZMA_MEMORY = 128 * MB  # `xz -9` needs 65 MB
_DAMAGE = (BadZipFile, EOFError, OverflowError, RuntimeError, ValueError, struct.error, zlib.error)


class Refused(Exception):
    """Why something is not read. Completes "x.zip could not be read: ..."."""


class NameInDoubt(Refused):
    """The member's name may be the damaged part, so it says nothing of the content."""


@dataclass
class Budget:
    """How much may be unpacked. The archives of one hand-in share one, however they are nested."""

    max_bytes: int = 500 * MB
    max_listing: int = 8 * MB  # of each zip, whose list takes about 130 bytes a file
    spent: int = 0

    def check(self, size: int) -> None:
        if self.spent + size > self.max_bytes:
            raise Refused(f"it is past the limit of {self.max_bytes // MB:,} MB unpacked")

    def spend(self, size: int) -> None:
        self.check(size)
        self.spent += size


@contextmanager
def refusing_damage(*others: type[Exception]) -> Iterator[None]:
    """Turns the errors of a damaged archive into `Refused`. A disk error is raised as it is."""
    errors: tuple[type[Exception], ...] = (OSError, *_DAMAGE, *others)
    try:
        yield
    except errors as error:
        if isinstance(error, OSError) and error.errno:  # bz2 and gzip raise it with no number
            raise
        raise Refused(f"it is damaged ({str(error)[:100]})") from None


def read_chunks(stream: IO[bytes], size: int, step: int = MB) -> Iterator[bytes]:
    """The next `size` bytes, or as many as there are."""
    while size > 0 and (chunk := stream.read(min(size, step))):
        size -= len(chunk)
        yield chunk


def deflate(stream: IO[bytes], size: int) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    for chunk in read_chunks(stream, size, 4096):  # which unpack to 4 MB at most
        yield inflater.decompress(chunk)


def deflate64(stream: IO[bytes], size: int) -> Iterator[bytes]:
    try:
        from inflate64 import Inflater
    except ImportError:
        raise Refused("it is packed by Deflate64, and inflate64 is not installed") from None
    inflater = Inflater()
    # inflate64 1.0 never frees what it is given, so it is given the same buffer again and again.
    buffer = bytearray(256)
    for chunk in read_chunks(stream, size, len(buffer)):  # which unpack to 8 MB at most
        if len(chunk) == len(buffer):
            buffer[:] = chunk
        yield inflater.inflate(buffer if len(chunk) == len(buffer) else chunk)


def gzip(stream: IO[bytes], size: int) -> Iterator[bytes]:
    from gzip import GzipFile

    with GzipFile(fileobj=stream) as unpacked:
        yield from iter(lambda: unpacked.read(MB), b"")


def bzip2(stream: IO[bytes], size: int) -> Iterator[bytes]:
    from bz2 import BZ2Decompressor

    return _streams(BZ2Decompressor, read_chunks(stream, size))


def xz(stream: IO[bytes], size: int, header: bytes = b"") -> Iterator[bytes]:
    """With a `header`, the data is in the older .lzma format."""
    import lzma

    form = lzma.FORMAT_ALONE if header else lzma.FORMAT_XZ
    with refusing_damage(lzma.LZMAError):
        yield from _streams(
            lambda: lzma.LZMADecompressor(form, _MAX_LZMA_MEMORY), read_chunks(stream, size), header
        )


def zip_lzma(stream: IO[bytes], size: int) -> Iterator[bytes]:
    """A zip has 4 bytes of its own before LZMA's 5 of settings, and leaves out the length."""
    return xz(stream, size - 9, header=stream.read(9)[4:] + b"\xff" * 8)


def _streams(new: Callable[[], Any], chunks: Iterator[bytes], data: bytes = b"") -> Iterator[bytes]:
    """Parallel compressors write several streams, and a tar that writes to a pipe may add zeros."""
    while True:
        decompressor = new()
        while not decompressor.eof:
            if decompressor.needs_input and not (data := data or next(chunks, b"")):
                raise EOFError("it is cut short")
            yield decompressor.decompress(data, MB)
            data = b""
        rest = (chunk.lstrip(b"\0") for chunk in chain([decompressor.unused_data], chunks))
        if not (data := next(filter(None, rest), b"")):
            return
