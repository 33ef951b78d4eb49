"""Sets up a tab's Python, once page/worker.js has unpacked the libraries and the course."""

import importlib
import os
import signal
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path
from types import ModuleType
from typing import Any

sys.modules["psutil"] = ModuleType("psutil")


def start(page: Any) -> Callable[[str], str]:
    """Returns the function that does the jobs."""
    from grader.course.course import BUNDLED
    from grader.course.loading import load_assignment
    from grader.web.tab import Tab
    from grader.web.trials import Trials
    from grader.worker.libraries import Places
    from grader.worker.rules import enforce_rules

    temporary = Path(tempfile.gettempdir())
    (scratch := temporary / "scratch").mkdir()
    os.chdir(temporary)

    @cache
    def install() -> None:
        with zipfile.ZipFile(BytesIO(page.packages().to_bytes())) as archive:
            archive.extractall(temporary / "packages")
        sys.path.append(str(temporary / "packages"))
        importlib.invalidate_caches()

    # The worker sends this signal by itself, so that a loop's line can be named.
    vars(signal).update(setitimer=lambda *_: None, ITIMER_PROF=2)
    assignment = load_assignment(BUNDLED)
    enforce_rules(Places([BUNDLED, sysconfig.get_path("platlib"), "/lib"]), Places([temporary]))
    return Tab(assignment, Trials(assignment, page, scratch, install)).do
