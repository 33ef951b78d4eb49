"""The limits that the system sets on a native worker. Only Linux has them all."""

import sys
from pathlib import Path

from grader.worker.scratch import MAX_FILE_BYTES
from grader.worker.terms import Terms

MAX_THREADS = 64
MAX_OPEN_FILES = 256


def system_limits(terms: Terms) -> dict[int, int]:
    """Call it after warming up: the memory that is in use by then is not the answer's."""
    if sys.platform != "linux":
        return {}
    import resource

    pages = int(Path("/proc/self/statm").read_bytes().split()[0])
    return {
        resource.RLIMIT_AS: pages * resource.getpagesize() + int(terms.memory_mb * 2**20),
        resource.RLIMIT_CPU: int(terms.cpu_seconds) + 5,  # in case the judge's watchdog is held up
        resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }


def impose(limits: dict[int, int]) -> None:
    if sys.platform == "linux":
        import resource

        for kind, wanted in limits.items():
            hard = resource.getrlimit(kind)[1]
            value = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(kind, (value, value))
