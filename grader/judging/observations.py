"""Keeps what workers saw, so that a mended verdict can judge it without running the answer."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.hashing import digest
from grader.running.conversation import Run
from grader.storage import write_atomically


class Observation(msgspec.Struct):
    """What the workers of one trial showed, before any verdict."""

    run: Run  # the last worker's
    skipped_steps: dict[int, str]  # those that ended an earlier worker, with the reason
    lacking: str | None
    is_disturbed: bool
    may_repeat: bool  # its worker had served before, so a failure is tried again in a new one


_DECODER = msgspec.msgpack.Decoder(Observation)


@dataclass(frozen=True)
class Observations:
    """Each file is named by its content, since many answers give the very same outcomes."""

    folder: Path

    def read(self, name: str) -> Observation | None:
        """None if it is missing or damaged. zlib's checksum shows the damage."""
        try:
            return _DECODER.decode(zlib.decompress((self.folder / name).read_bytes()))
        except (OSError, ValueError, zlib.error):
            with suppress(OSError):
                (self.folder / name).unlink()
            return None

    def write(self, observation: Observation) -> str:
        """Returns its name."""
        data = msgspec.msgpack.encode(observation)
        with suppress(OSError):  # it only saves time
            if not (path := self.folder / digest(data)).exists():
                write_atomically(path, zlib.compress(data, 1))
        return path.name
