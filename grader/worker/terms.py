"""What a launcher tells a worker's process when it starts it."""

from typing import Self

import msgspec

from grader.worker.mount import Mount

UNCONFINED, WASM = "none", "wasm"
USER = "student"
# What every worker's Python is started with.
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Without these, Python would ask system files that a confined worker cannot read.
    "TZ": "UTC0",
    **dict.fromkeys(("LOGNAME", "USER", "USERNAME"), USER),
}


class Terms(msgspec.Struct, frozen=True):
    folder: str  # the launcher's temporary folder
    cpu_seconds: float
    memory_mb: float
    code: Mount
    trials: tuple[str, ...]  # the modules of the course's code that it loads
    packages: tuple[str, ...]  # all that can be imported beside the standard library
    confinement: str
    rules: bool  # off only in tests of the confinement, which the rules would hide
    dependencies: tuple[str, ...] = ()  # what the packages import in turn
    package_paths: tuple[str, ...] = ()  # where the course's packages and those are installed

    def to_argument(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def from_argument(cls, text: str) -> Self:
        return msgspec.json.decode(text, type=cls)
