"""Sets up a tab's Python, once page/worker.js has unpacked the libraries and the course."""

import importlib
import os
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from grader.worker.libraries import Places
from grader.worker.rules import enforce_rules


def start(page: Any) -> Callable[[str], str]:
    """Returns the function that does the jobs."""
    _be_like_a_worker()
    from grader.course.course import BUNDLED
    from grader.course.loading import load_assignment
    from grader.web.launcher import TabLauncher
    from grader.web.older_python import OlderPython
    from grader.web.tab import Tab

    temporary = Path(tempfile.gettempdir())
    (scratch := temporary / "scratch").mkdir()
    os.chdir(temporary)

    @cache
    def install() -> None:
        with zipfile.ZipFile(BytesIO(page.packages().to_bytes())) as archive:
            archive.extractall(temporary / "packages")
        sys.path.append(str(temporary / "packages"))
        importlib.invalidate_caches()

    assignment = load_assignment(BUNDLED)
    older = OlderPython.read(BUNDLED)
    enforce_rules(Places([BUNDLED, sysconfig.get_path("platlib"), "/lib"]), Places([temporary]))
    return Tab(assignment, TabLauncher(assignment, page, scratch, install), older).do


def _be_like_a_worker() -> None:
    """Before the course's code takes any names from NumPy."""
    from grader.worker.wasm.integers import widen_integers
    from grader.worker.wasm.threads import run_threads_in_turn

    host: Any = SimpleNamespace(lack=lambda what: None)
    widen_integers()
    run_threads_in_turn(host)
