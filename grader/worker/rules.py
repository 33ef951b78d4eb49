"""What no answer may do, refused in the same words in every worker.

These rules make `check` agree with `grade`. They guard nothing, since code can get round them:
that is the job of the kernel's confinement.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from grader.worker.libraries import STANDARD_LIBRARY, Places, as_prefix

NO_PROCESSES = "An answer may not start or signal another process. Threads are allowed."
NO_NETWORK = "An answer may not use the network."
NO_OTHER_FILES = "An answer may use only the files in its own folder, and {!r} is outside it."
NO_ATTRIBUTES = "An answer may not make links, or change a file's owner or attributes."
NO_DEVICES = "An answer may use only ordinary files: no device, named pipe or shared memory."
NO_KILLING = "An answer may not kill its own process."
NO_LIMITS = "An answer may not change its limits."

# By the names of Python's audit events.
_REFUSED = {
    NO_PROCESSES: """os.exec os.fork os.forkpty os.killpg os.posix_spawn os.spawn os.startfile
        os.system subprocess.Popen _winapi.CreateProcess""",
    NO_ATTRIBUTES: """os.chflags os.chmod os.chown os.link os.removexattr os.setxattr os.symlink
        os.utime""",
    NO_LIMITS: "resource.setrlimit",
}
# These functions raise no audit event, so they are replaced. Not every system has each.
_REPLACED = {
    NO_PROCESSES: "_posixsubprocess.fork_exec",  # multiprocessing calls it directly
    NO_NETWORK: "socket.getprotobyname socket.if_indextoname socket.if_nameindex",
    NO_DEVICES: "os.eventfd os.memfd_create os.mkfifo os.mknod os.openpty _posixshmem.shm_open",
}
_NETWORK = """__new__ bind connect getaddrinfo gethostbyaddr gethostbyname getnameinfo getservbyname
    getservbyport sendmsg sendto"""
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def _functions_to_replace() -> Iterator[tuple[ModuleType, str, str]]:
    for sentence, functions in _REPLACED.items():
        for module, name in (each.split(".") for each in functions.split()):
            with suppress(ImportError):
                if hasattr(found := import_module(module), name):
                    yield found, name, sentence


_FUNCTIONS = list(_functions_to_replace())  # once, and not in every worker that is forked


def enforce_rules(libraries: Places, scratch: Places) -> None:
    """From now on, and for the rest of this process's life."""

    def touch(path: Any, *_: Any, only_reads: bool = False) -> None:
        if isinstance(path, int | None):  # a file that is open already, or the current folder
            return
        name = os.fsdecode(path)
        if not (name in scratch or name == os.devnull or (only_reads and _is_library(name))):
            _refuse(NO_OTHER_FILES.format(name))

    def _is_library(name: str) -> bool:
        return name in libraries or as_prefix(name) == as_prefix(STANDARD_LIBRARY)

    def rename(source: Any, target: Any, *_: Any) -> None:
        touch(source)
        touch(target)

    def pretend(path: Any, *_: Any, **__: Any) -> None:
        touch(path)
        os.stat(path)  # noqa: PTH116 (it may be a descriptor)

    # Confinement refuses these two, which `shutil.copy` and `shelve` call without needing them.
    vars(os).update(chmod=pretend, utime=pretend)

    rules: dict[str, Callable[..., None]] = {
        "open": lambda path, _, flags: touch(path, only_reads=not flags & _WRITING),
        "os.rename": rename,
        "os.kill": _signal,
        **dict.fromkeys(("os.listdir", "os.scandir"), partial(touch, only_reads=True)),
        **dict.fromkeys(("os.chdir", "os.mkdir", "os.remove", "os.rmdir", "os.truncate"), touch),
        "sqlite3.connect": touch,
        **{f"socket.{event}": _network for event in _NETWORK.split()},
    }
    for sentence, events in _REFUSED.items():
        rules |= dict.fromkeys(events.split(), partial(_refuse, sentence))

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in rules:
            rules[event](*arguments)

    sys.addaudithook(hook)
    for module, name, sentence in _FUNCTIONS:
        setattr(module, name, partial(_refuse, sentence))


def _refuse(sentence: str, *_: Any, **__: Any) -> NoReturn:
    raise PermissionError(sentence)


def _signal(pid: int, number: int) -> None:
    if pid != os.getpid():
        _refuse(NO_PROCESSES)
    if number == 9:  # SIGKILL would be taken for the system's, and the grade held
        _refuse(NO_KILLING)


def _network(*_: Any) -> None:
    """A connected pair of sockets leads nowhere else, and asyncio needs one."""
    frame: Any = sys._getframe()
    while frame and not frame.f_code.co_name.endswith("socketpair"):
        frame = frame.f_back
    if not frame:
        _refuse(NO_NETWORK)
