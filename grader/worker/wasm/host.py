"""The functions of grader/wasm/host.mjs, and the line to the judge."""

from contextlib import suppress
from ctypes import CFUNCTYPE, c_double, c_int
from typing import IO

from grader.worker.protocol import Lacking, Met, Reply, send


class Host:
    def __init__(self, addresses: dict[str, int]) -> None:
        self.sleep = CFUNCTYPE(None, c_double)(addresses["sleep"])
        self.tick = CFUNCTYPE(None, c_int, c_double)(addresses["tick"])
        self.limit_files = CFUNCTYPE(None, c_int, c_int)(addresses["limitFiles"])
        self.watch_arithmetic = CFUNCTYPE(None, c_int, c_int, c_int)(addresses["watchArithmetic"])
        self.watch_cast = CFUNCTYPE(None, c_int, c_int)(addresses["watchCast"])
        self.watch_use = CFUNCTYPE(None, c_int)(addresses["watchUse"])
        self.take_overflow = CFUNCTYPE(c_int)(addresses["takeOverflow"])
        self.replies: IO[bytes] | None = None  # there is no judge while the image is made
        self.said: set[str] = set()  # in this request

    def tell(self, message: Reply) -> None:
        with suppress(RuntimeError):  # a signal came while another message was being written
            if self.replies:
                send(self.replies, message)

    def lack(self, what: str) -> None:
        """Said at once, since the answer may yet run out of time."""
        self._say(Lacking, what)

    def meet(self, error: str) -> None:
        """Only the judge knows whether its own Python would have given the same."""
        self._say(Met, error[:200].encode(errors="replace").decode())

    def _say(self, kind: type[Lacking | Met], text: str) -> None:
        if text not in self.said:
            self.said.add(text)
            self.tell(kind(text))
