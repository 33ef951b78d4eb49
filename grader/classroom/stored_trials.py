"""Keeps each student's trials in the output folder, so that a later run need not repeat them."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.classroom.store import Store
from grader.judging.cache import TrialResult, Version
from grader.record import Fingerprint

T = TypeVar("T")


class Basis(msgspec.Struct):
    """What a student's record is made under."""

    fingerprint: Fingerprint = Fingerprint("", "", "")
    without_checks: str = ""  # of `Fingerprints`
    versions: dict[str, Version] = {}  # of each exercise


class StoredTrials(msgspec.Struct):
    basis: Basis = msgspec.field(default_factory=Basis)
    results: dict[str, TrialResult] = {}


class _Reference(msgspec.Struct):
    observed: tuple[str, str] | None = None


class _References(msgspec.Struct):
    """Just this much of `StoredTrials`, which is far quicker to read."""

    results: dict[str, _Reference] = {}


def read_trials(path: Path) -> StoredTrials:
    return _read(path, StoredTrials)


def packed_trials(trials: StoredTrials) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(trials), 1)


def sweep_observations(store: Store) -> None:
    """Delete those that no student's trials refer to any more."""
    files = (_read(path, _References) for path in store.trials.glob("*"))
    in_use = {it.observed[1] for each in files for it in each.results.values() if it.observed}
    for path in store.observed.glob("*"):
        if path.name not in in_use:
            with suppress(OSError):
                path.unlink()


def _read(path: Path, kind: type[T]) -> T:
    """A file that is missing or damaged holds none. zlib's checksum shows the damage."""
    try:
        return msgspec.msgpack.decode(zlib.decompress(path.read_bytes()), type=kind)
    except (OSError, ValueError, zlib.error):
        return kind()
