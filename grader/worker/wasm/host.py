"""The functions of grader/wasm/host.mjs, and the line to the judge."""

from contextlib import suppress
from ctypes import CFUNCTYPE, c_double, c_int
from typing import IO

from grader.worker.protocol import Lacking, Reply, send


class Host:
    def __init__(self, addresses: dict[str, int]) -> None:
        self.sleep = CFUNCTYPE(None, c_double)(addresses["sleep"])
        self.tick = CFUNCTYPE(None, c_int, c_double)(addresses["tick"])
        self.limit_files = CFUNCTYPE(None, c_int, c_int)(addresses["limitFiles"])
        self.watch_loop = CFUNCTYPE(None, c_int, c_int)(addresses["watchLoop"])
        self.take_overflow = CFUNCTYPE(c_int)(addresses["takeOverflow"])
        self.replies: IO[bytes] | None = None  # there is no judge while the image is made
        self.lacked: set[str] = set()  # in this request

    def tell(self, message: Reply) -> None:
        with suppress(RuntimeError):  # a signal came while another message was being written
            if self.replies:
                send(self.replies, message)

    def lack(self, what: str) -> None:
        """Said at once, since the answer may yet run out of time."""
        if what not in self.lacked:
            self.lacked.add(what)
            self.tell(Lacking(what))
