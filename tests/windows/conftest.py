import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.windows.wine import environment


@pytest.fixture(scope="module")
def wine():
    if "SGDKIT_WINE" not in os.environ:
        pytest.skip("needs the folder that .ci/wine.sh makes, in SGDKIT_WINE")
    folder = Path(os.environ["SGDKIT_WINE"])
    # Wine's services start with its first program, and would hold that one's pipe open.
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["wine", "cmd"], env=environment(folder), **options) as idle:
        yield folder
        idle.communicate(b"exit\r\n")


@pytest.fixture(scope="module")
def home(wine):
    """A user's folder, whose name has a space and letters in and outside the code page."""
    folder = Path(tempfile.mkdtemp(prefix="Jörg 李 ", dir=wine / "prefix/drive_c/users"))
    yield folder
    shutil.rmtree(folder)
