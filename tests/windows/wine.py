"""Runs commands under Wine, with the Python that .ci/wine.sh has set up."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

_LINUX_ONLY = ("PYTHON", "SGDKIT_", "PIP_FIND_LINKS", "VIRTUAL_ENV", "PYTEST_", "COLUMNS")


def on_windows(path):
    _, is_on_c, rest = str(path).partition("/drive_c")
    return (f"C:{rest}" if is_on_c else f"Z:{path}").replace("/", "\\")


def environment(wine, *first_on_path):
    path = *first_on_path, wine / "py", wine / "py/Library/bin"
    return {k: v for k, v in os.environ.items() if not k.startswith(_LINUX_ONLY)} | {
        "WINEPREFIX": str(wine / "prefix"),
        "WINEPATH": ";".join(map(on_windows, path)),
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=",  # Microsoft's C library, no dialogs
        "WINEDEBUG": "-all",
        "LC_ALL": "C.UTF-8",  # for the names of files. Windows' code page is still 1252
    }


@dataclass(frozen=True)
class Terminal:
    """One that is open in a folder, with a virtual environment activated."""

    wine: Path
    folder: Path
    venv: Path

    @property
    def environment(self):
        return environment(self.wine, self.venv / "Scripts")

    def run(self, line, status=0):
        """Its output, as a pipe gets it."""
        done = subprocess.run(
            ["wine", *line.split()],
            cwd=self.folder,
            env=self.environment,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="cp1252",
            errors="replace",
            timeout=600,
        )
        assert done.returncode == status, done.stdout
        return done.stdout


def install(wine, folder):
    """As the README says, but what is never imported is not compiled."""
    terminal = Terminal(wine, folder, folder / ".venv")
    terminal.run("python -m venv .venv")
    terminal.run("pip install --quiet --no-compile -e .")
    return terminal
