"""The machine as an answer sees it, which is the same in every worker.

The C library would look these things up in system files. Those differ from one machine to the
next, and a confined worker cannot read them, so the worker gives the replies itself.
"""

import locale
import mimetypes
import os
import sys
from contextlib import suppress
from typing import Any

from grader.worker.terms import USER

CORES = 2


def standardise_machine() -> None:
    sys.argv[:] = [""]  # or `argparse` would read the worker's own arguments
    mimetypes.knownfiles.clear()
    # Any locale may be asked for, and nothing changes.
    current = locale.setlocale(locale.LC_CTYPE)
    vars(locale)["_setlocale"] = lambda category, _=None: (
        current if category == locale.LC_CTYPE else "C"
    )
    replies = {
        "cpu_count": CORES,
        "process_cpu_count": CORES,
        "sched_getaffinity": frozenset(range(CORES)),
        "getlogin": USER,
        # Its share of the processor is not the answer's to change.
        "nice": 0,
        "getpriority": 0,
        "setpriority": None,
        "sched_setaffinity": None,
    }
    for name in replies.keys() & vars(os).keys():
        vars(os)[name] = lambda *_, reply=replies[name]: reply
    with suppress(ImportError):  # Windows has no such tables
        _keep_one_account()


def _keep_one_account() -> None:
    """Every id leads to it, so it owns every file."""
    import grp
    import pwd

    def user(_: int = 0) -> Any:
        home = os.environ.get("HOME", "")
        return pwd.struct_passwd((USER, "x", os.getuid(), os.getgid(), USER, home, "/bin/sh"))

    def group(_: int = 0) -> Any:
        return grp.struct_group((USER, "x", os.getgid(), [USER]))

    vars(pwd).update(
        getpwuid=user, getpwnam=lambda name: {USER: user()}[name], getpwall=lambda: [user()]
    )
    vars(grp).update(
        getgrgid=group, getgrnam=lambda name: {USER: group()}[name], getgrall=lambda: [group()]
    )
