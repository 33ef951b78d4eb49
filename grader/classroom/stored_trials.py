"""Keeps each student's trials in the output folder, so that a later run need not repeat them."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.classroom.store import Store
from grader.judging.cache import TrialResult, Version
from grader.record import Fingerprint

T = TypeVar("T")


class Basis(msgspec.Struct):
    """The state of the course and of the hand-in when these trials made a record."""

    fingerprint: Fingerprint = Fingerprint("", "", "")
    without_checks: str = ""  # as in `Fingerprints`
    versions: dict[str, Version] = {}  # by the exercise's id


class StoredTrials(msgspec.Struct):
    basis: Basis = msgspec.field(default_factory=Basis)
    results: dict[str, TrialResult] = {}


class _ObservedTrial(msgspec.Struct):
    observed: tuple[str, str] | None = None


class _ObservedTrials(msgspec.Struct):
    """Only the part of `StoredTrials` that names observations, which is far quicker to read."""

    results: dict[str, _ObservedTrial] = {}


def read_trials(path: Path) -> StoredTrials:
    return _read(path, StoredTrials)


def packed_trials(trials: StoredTrials) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(trials), 1)


def keep_trials_only_of(store: Store, students: Iterable[str]) -> bool:
    """Delete all others, as those of a record that was deleted. Returns whether there were any."""
    others = {*store.trials.glob("*")} - {store.observed, *map(store.trials_path, students)}
    _delete(others)
    return bool(others)


def sweep_observations(store: Store) -> None:
    """Delete those that no student's trials refer to any more."""
    files = (_read(path, _ObservedTrials) for path in store.trials.glob("*"))
    in_use = {it.observed[1] for each in files for it in each.results.values() if it.observed}
    _delete(path for path in store.observed.glob("*") if path.name not in in_use)


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _read(path: Path, kind: type[T]) -> T:
    """A file that is missing or damaged holds none. zlib's checksum shows the damage."""
    try:
        return msgspec.msgpack.decode(zlib.decompress(path.read_bytes()), type=kind)
    except (OSError, ValueError, zlib.error):
        return kind()
