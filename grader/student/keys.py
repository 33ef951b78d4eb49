"""Single keys from the terminal, without waiting for one."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Keys = Callable[[], str]  # those that were pressed since the last call


@contextmanager
def keyboard() -> Iterator[Keys | None]:
    """None if nobody is at a terminal."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        yield None
    else:
        with _terminal() as keys:
            yield keys


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def _terminal() -> Iterator[Keys]:
        def pressed() -> str:
            typed = b""
            while msvcrt.kbhit():
                typed += msvcrt.getch()
            # An arrow key sends \xe0 and one more byte. On some keyboards, \xe0 alone is a letter.
            return re.sub(rb"[\0\xe0].?", b"", typed).decode("ascii", errors="ignore")

        yield pressed

else:
    import select
    import termios
    import tty

    @contextmanager
    def _terminal() -> Iterator[Keys]:
        terminal = sys.stdin.fileno()
        usual = None

        def is_ours() -> bool:
            """A job in the background would be stopped for touching the terminal."""
            try:
                return os.tcgetpgrp(terminal) == os.getpgrp()
            except OSError:
                return False

        def pressed() -> str:
            nonlocal usual
            if not is_ours():
                return ""
            usual = usual or termios.tcgetattr(terminal)
            tty.setcbreak(terminal, termios.TCSANOW)  # each time, as Ctrl-Z undoes it
            if not select.select([terminal], [], [], 0)[0]:
                return ""
            typed = os.read(terminal, 64).decode(errors="ignore")
            return re.sub(r"\x1b(?:[\[O][\d;]*.)?", "", typed)  # as an arrow key sends

        try:
            yield pressed
        finally:
            if usual and is_ours():
                termios.tcsetattr(terminal, termios.TCSAFLUSH, usual)
