"""Keeps each student's trials in the output folder, so that a later run need not repeat them."""

import zlib
from pathlib import Path

import msgspec

from grader.judging.cache import TrialResult

_DECODER = msgspec.msgpack.Decoder(dict[str, TrialResult])


def read_trials(path: Path) -> dict[str, TrialResult]:
    """A file that is missing or damaged holds none. zlib's checksum shows the damage."""
    try:
        return _DECODER.decode(zlib.decompress(path.read_bytes()))
    except (OSError, ValueError, zlib.error):
        return {}


def packed_trials(trials: dict[str, TrialResult]) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(trials), 1)
