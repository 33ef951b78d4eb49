"""The system calls that a confined worker may make. All others fail with "not permitted".

So there are no sockets but connected pairs, no new processes or programs, no tracing, and no change
to a file's mode, owner or times, which Landlock would leave open.
"""

import errno
import fcntl
import os
import socket
import termios
from collections.abc import Callable
from contextlib import suppress

from seccompy import Action, ArgCmp, CmpOp, Filter

_CLONE_THREAD = 0x10000
_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    umask statfs fstatfs msync flock fadvise64 preadv preadv2 pwritev pwritev2
    brk mmap mremap munmap mprotect madvise futex set_robust_list rseq sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    setitimer getitimer alarm pause rt_sigpending rt_sigtimedwait
    pipe pipe2 pselect6 select poll ppoll epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname getpeername shutdown
    getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp getrandom uname sysinfo
    getresuid getresgid
"""


def syscall_filter(*, signals: bool, truncation: bool) -> Callable[[], object]:
    """Compile the filter, and return the function that applies it to the calling process.

    Allow signals and truncation by name only where something else keeps them inside the worker.
    """
    rules = Filter(default=Action.ERRNO | errno.EPERM)
    for name in _ALLOWED.split() + ["kill", "tgkill"] * signals + ["truncate"] * truncation:
        with suppress(ValueError):  # some exist on x86 only
            rules.allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        with suppress(ValueError):
            # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                truncating = ArgCmp(
                    flags, CmpOp.MASKED_EQ, os.O_TRUNC | mode, os.O_TRUNC | os.O_ACCMODE
                )
                rules.errno(name, errno.EACCES, args=[truncating])
            rules.allow(name)
    rules.allow("clone", args=[ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    rules.errno("clone3", errno.ENOSYS)  # its flags are out of sight; the C library then uses clone
    rules.errno("listxattr", errno.ENOTSUP)  # which `shutil.copy2` accepts
    rules.errno("fallocate", errno.ENOTSUP)  # the C library then writes the bytes, within the limit
    for name in ("getpgid", "getsid", "sched_getparam", "sched_getscheduler"):
        rules.allow(name, args={0: 0})  # of its own process
    rules.allow("prlimit64", args={0: 0, 2: 0})  # reading its own limits
    # For asyncio. Unlike a datagram socket, a stream cannot send to any address but its partner's.
    stream = socket.SOCK_STREAM | socket.SOCK_CLOEXEC
    rules.allow("socketpair", args={0: int(socket.AF_UNIX), 1: int(stream)})
    for command in ("GETFD", "SETFD", "GETFL", "DUPFD_CLOEXEC", "GETLK", "SETLK", "SETLKW"):
        rules.allow("fcntl", args={1: getattr(fcntl, f"F_{command}")})
    for request in (termios.FIOCLEX, termios.FIONBIO):
        rules.allow("ioctl", args={1: request})
    rules.errno("ioctl", errno.ENOTTY)
    _ = rules.program  # compiled here once, not in every worker
    return rules.load
