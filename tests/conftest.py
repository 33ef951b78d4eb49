import os
import shutil
from dataclasses import replace

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from grader.course.assignment import Limits
from grader.judging.marking import Marker, open_marker
from grader.processes import CAN_FORK, ONE_THREAD
from grader.running.launchers import ForkLauncher, SpawnLauncher
from grader.running.wasm import WasmLauncher
from tests.answers import COURSE, WHOLE, only

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")
# Or Hypothesis would mix in constants from whatever the earlier tests have imported.
providers._get_local_constants = lambda: providers._local_constants


def pytest_configure(config):
    """Keep the case bank with pytest's own cache, and not in the user's."""
    os.environ.update(ONE_THREAD)
    os.environ["SGDKIT_CACHE"] = str(config.rootpath / ".pytest_cache" / "sgdkit")


@pytest.fixture(scope="session")
def instructor():
    """Marks as `grade` does."""
    with open_marker(WHOLE, seed=0, remember=True) as marker:
        yield marker


@pytest.fixture(scope="session")
def student():
    """Marks as `check` does."""
    with open_marker(WHOLE, remember=True) as marker:
        yield marker


@pytest.fixture(
    scope="session",
    params=[ForkLauncher, SpawnLauncher, pytest.param(WasmLauncher, marks=pytest.mark.slow)],
    ids=["fork", "spawn", "wasm"],
)
def strict(request):
    """Marks the gradients module under each launcher, with limits that are soon reached."""
    if request.param is ForkLauncher and not CAN_FORK:
        pytest.skip("this system has no fork")
    tight = replace(only("gradients"), limits=Limits(cpu_seconds=0.5, memory_mb=64))
    with request.param(COURSE, tight.limits) as launcher:
        yield Marker(tight, launcher, seed=0)


@pytest.fixture
def nothing_confines(monkeypatch):
    """As on a system other than Linux, where Deno is not installed."""
    monkeypatch.setattr("grader.running.launchers.CAN_FORK", False)
    monkeypatch.setattr("grader.wasm.fetching.distributions", lambda name: [])


@pytest.fixture(scope="module")  # while it is open, no other test can start Playwright
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
