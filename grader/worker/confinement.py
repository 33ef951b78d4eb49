"""Shuts a forked worker in, on Linux.

`landlock`: Landlock decides which files exist for it, and seccomp closes all else.
`jail`: for root without Landlock. The worker becomes an unprivileged user, in a root folder that
holds only Python's library and NumPy. `none`: resource limits alone.
"""

import ctypes
import os
import resource
import shutil
import signal
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import landlockpy
import numpy as np
import seccompy
from landlockpy import AccessFS, Scope

from grader.worker.scratch import MAX_FILE_BYTES, scratch_in
from grader.worker.syscalls import syscall_filter

_PR_SET_PDEATHSIG = 1
_ABI_WITH_SIGNAL_SCOPE = 6
_MAX_OPEN_FILES = 32
_libc = ctypes.CDLL(None, use_errno=True)


@dataclass(frozen=True)
class Confinement:
    """All that can be prepared once, in the zygote. Each worker then only enters it."""

    steps: list[Callable[[], object]]

    def enter(self) -> None:
        for step in self.steps:
            step()


def best_method() -> str | None:
    if _has_seccomp() and _landlock_abi():
        return "landlock"
    return "jail" if os.geteuid() == 0 and _may_chroot() else None


def guarantees() -> list[str]:
    """What either method ensures on this system."""
    held = ["reading", "writing", "environment", "signals", "processes"]
    return [*held, "network"] if _has_seccomp() else held


def prepare(method: str, folder: Path, cpu_seconds: float, memory_mb: float) -> Confinement:
    steps: list[Callable[[], object]] = [partial(_limit, _limits(cpu_seconds, memory_mb))]
    if method == "landlock":
        steps.append(_landlock_rules(scratch_in(folder)).restrict)
    if method == "jail":
        steps.append(_build_jail(folder))
    # This comes after the change of user, which would undo it.
    steps.append(partial(_libc.prctl, _PR_SET_PDEATHSIG, signal.SIGKILL))
    if method != "none" and _has_seccomp():
        signals_are_scoped = method == "jail" or _landlock_abi() >= _ABI_WITH_SIGNAL_SCOPE
        steps.append(syscall_filter(allow_signals=signals_are_scoped))
    return Confinement(steps)


def readable_paths() -> list[Path]:
    """The standard library and NumPy, entry by entry, since the solutions may lie beside them."""
    library = Path(os.__file__).parent
    left_out = ("site-packages", "dist-packages", "test", "idlelib", "ensurepip")
    numpy = Path(np.__file__).parent
    paths = [entry for entry in library.iterdir() if entry.name not in left_out]
    paths += [
        numpy,
        numpy.with_name("numpy.libs"),
        Path(sysconfig.get_path("stdlib"), "lib-dynload"),
    ]
    return [path for path in dict.fromkeys(paths) if path.exists()]


def _limits(cpu_seconds: float, memory_mb: float) -> dict[int, int]:
    pages = int(Path("/proc/self/statm").read_bytes().split()[0])
    wanted = {
        resource.RLIMIT_AS: pages * resource.getpagesize() + int(memory_mb * 2**20),
        resource.RLIMIT_CPU: int(cpu_seconds) + 5,  # in case the judge's watchdog is held up
        resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        resource.RLIMIT_NOFILE: _MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    hard = {kind: resource.getrlimit(kind)[1] for kind in wanted}
    return {
        kind: value if hard[kind] == resource.RLIM_INFINITY else min(value, hard[kind])
        for kind, value in wanted.items()
    }


def _limit(limits: dict[int, int]) -> None:
    for kind, value in limits.items():
        resource.setrlimit(kind, (value, value))


def _landlock_rules(scratch: Path) -> landlockpy.Ruleset:
    read = AccessFS.READ_FILE | AccessFS.READ_DIR
    write = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    arrange = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
    rules = landlockpy.Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    for path in readable_paths():
        rules.allow_path(path, read if path.is_dir() else AccessFS.READ_FILE)
    rules.allow_path(os.devnull, AccessFS.READ_FILE | write)
    rules.allow_path(scratch, read | write | arrange)
    return rules


def _build_jail(folder: Path) -> Callable[[], None]:
    user = 20_000 + os.getpid() % 40_000  # of its own, so that workers cannot signal each other
    os.umask(0o022)
    for path in readable_paths():
        inside = folder / path.relative_to("/")
        inside.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            skipped = shutil.ignore_patterns("tests", "*.a")
            shutil.copytree(path, inside, ignore=skipped, copy_function=_link_or_copy)
        else:
            _link_or_copy(str(path), str(inside))
    folder.chmod(0o755)
    os.chown(scratch_in(folder), user, user)
    has_seccomp = _has_seccomp()

    def enter() -> None:
        os.chroot(folder)
        os.chdir(scratch_in(Path("/")))
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        _limit({resource.RLIMIT_NPROC: 64 if has_seccomp else 1})
        sys.path_importer_cache.clear()

    return enter


def _link_or_copy(source: str, target: str) -> None:
    # A link shares its mode with the original, so it serves only if that is read-only to others.
    original = Path(source).resolve()
    if original.stat().st_mode & 0o006 == 0o004:
        with suppress(OSError):
            return os.link(original, target)
    shutil.copyfile(original, target)
    return None


def _may_chroot() -> bool:
    # The kernel looks the path up before it asks for the right, so only a real attempt tells.
    pid = os.fork()
    if pid == 0:
        try:
            os.chroot("/")
            os.setuid(20_000)
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def _landlock_abi() -> int:
    try:
        return landlockpy.abi_version()
    except OSError:  # a container's own filter may refuse the question
        return 0


def _has_seccomp() -> bool:
    try:
        return os.uname().machine in ("x86_64", "aarch64") and seccompy.supported()
    except OSError:
        return False
