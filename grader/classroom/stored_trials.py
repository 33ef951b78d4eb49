"""Keeps each student's trials in the output folder, so that a later run need not repeat them."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.classroom.store import Store
from grader.judging.cache import TrialResult

T = TypeVar("T")


class _Reference(msgspec.Struct):
    """Just this much of a `TrialResult`, which is far quicker to read."""

    observed: tuple[str, str] | None = None


def read_trials(path: Path) -> dict[str, TrialResult]:
    return _read(path, dict[str, TrialResult])


def packed_trials(trials: dict[str, TrialResult]) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(trials), 1)


def sweep_observations(store: Store) -> None:
    """Delete those that no student's trials refer to any more."""
    trials = (
        it for path in store.trials.glob("*") for it in _read(path, dict[str, _Reference]).values()
    )
    in_use = {each.observed[1] for each in trials if each.observed}
    for path in store.observed.glob("*"):
        if path.name not in in_use:
            with suppress(OSError):
                path.unlink()


def _read(path: Path, kind: type[dict[str, T]]) -> dict[str, T]:
    """A file that is missing or damaged holds none. zlib's checksum shows the damage."""
    try:
        return msgspec.msgpack.decode(zlib.decompress(path.read_bytes()), type=kind)
    except (OSError, ValueError, zlib.error):
        return {}
