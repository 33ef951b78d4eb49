"""Makes threads work alike in every worker, and within its limits."""

import threading
from contextlib import suppress
from importlib import import_module
from typing import Any

# The usual 8 MB each would use up the limit on memory, which counts address space.
_STACK_BYTES = 2 * 2**20


class LocalSemaphore:
    """Stands in for the system's semaphores, which are files outside the scratch folder.

    `multiprocessing` makes them even for a pool of threads. A worker has no second process.
    """

    SEM_VALUE_MAX = 2**31 - 1
    handle, name = 0, None

    def __init__(self, kind: int, value: int, maxvalue: int, *_: Any) -> None:
        self.kind, self.maxvalue = kind, maxvalue
        self._semaphore = threading.Semaphore(value)
        self._owner, self._depth = 0, 0

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        is_reentry = self._is_recursive() and self._is_mine()
        if not is_reentry and not self._semaphore.acquire(block, timeout if block else None):
            return False
        self._owner, self._depth = threading.get_ident(), self._depth + 1
        return True

    def release(self, *_: Any) -> None:
        if self._get_value() >= self.maxvalue:
            raise ValueError("semaphore or lock released too many times")
        self._depth -= 1
        if not (self._is_recursive() and self._depth):
            self._semaphore.release()

    __enter__, __exit__ = acquire, release

    def _is_recursive(self) -> bool:
        return self.kind == 0

    def _is_mine(self) -> bool:
        return self._depth > 0 and self._owner == threading.get_ident()

    def _count(self) -> int:
        return self._depth

    def _get_value(self) -> int:
        return int(self._semaphore._value)

    def _is_zero(self) -> bool:
        return self._get_value() == 0


def prepare_threads() -> None:
    threading.stack_size(_STACK_BYTES)
    with suppress(ImportError):
        vars(import_module("_multiprocessing"))["SemLock"] = LocalSemaphore
