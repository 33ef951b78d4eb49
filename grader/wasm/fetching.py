"""Fills a folder of the cache once. Deno and pip do the fetching, since they know the user's
registries, proxies and certificates.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.metadata import distributions
from pathlib import Path

from grader.errors import UsageError
from grader.hashing import digest
from grader.storage import cache_folder

Stage = Callable[[Path], object]  # puts something into the unfinished folder
# Without the shim, Deno does not copy itself into its cache as `node`, which on Windows is 100 MB.
QUIET = dict.fromkeys(("DENO_DISABLE_NODE_SHIM", "DENO_NO_UPDATE_CHECK", "NO_COLOR"), "1")
_TOOLS = ("deno", "filelock", "packaging", "pip")


class FetchError(UsageError):
    def __init__(self, what: str, output: str) -> None:
        self.output = output
        said = next((line.strip() for line in reversed(output.splitlines()) if line.strip()), "")
        super().__init__(
            f"{what} could not be fetched. That needs the internet, or your mirrors of PyPI and "
            f"npm, once. Check the connection and try again. The last message was: {said}"
        )


def require_tools() -> None:
    # Not `find_spec`: asked for pip, setuptools unhooks itself, and nbgrader cannot be imported.
    if missing := [name for name in _TOOLS if not any(distributions(name=name))]:
        raise UsageError(
            f"WebAssembly needs {' and '.join(missing)}. Install sgdkit with its extra `web`. "
            'In a clone, that is: pip install ".[web]"'
        )


def deno() -> Path:
    require_tools()
    from deno import find_deno_bin  # type: ignore[import-untyped]

    return Path(find_deno_bin())


def run_deno(arguments: Sequence[str], folder: Path, what: str) -> None:
    """Run Deno in `folder`, with the user's npm registry. `what` is named if that fails."""
    environment = {
        "DENO_TLS_CA_STORE": "system,mozilla",  # a university's proxy has a certificate of its own
        **os.environ,
        "DENO_DIR": str(cache_folder() / "wasm" / "deno"),
        **QUIET,
    }
    _run([str(deno()), *arguments], folder, environment, what)


def run_pip(arguments: Sequence[str], folder: Path, what: str) -> None:
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-input"]
    _run([*command, *arguments], folder, {**os.environ, "PYTHONUTF8": "1"}, what)


def made_once(
    name: str,
    recipe: object,
    title: str,
    stages: Sequence[Stage],
    is_whole: Callable[[Path], bool] = Path.is_dir,
) -> Path:
    """The cache's folder for `recipe`, which the stages fill under a progress bar if it is new.

    It gets its name only when it is whole, and a second process waits for the first. If it is
    no longer whole, as after a tool has tidied the cache, it is made again.
    """
    folder = cache_folder().resolve() / "wasm" / f"{name}-{digest(recipe, 12)}"
    if not is_whole(folder):
        require_tools()
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                _fill(folder, title, stages)
    return folder


def is_intact(folder: Path, hashes: Mapping[str, str]) -> bool:
    return not _damaged(folder, hashes)


def verifying(hashes: Mapping[str, str]) -> Stage:
    return partial(_verify, hashes=hashes)


def _verify(folder: Path, hashes: Mapping[str, str]) -> None:
    if damaged := _damaged(folder, hashes):
        raise UsageError(
            f"The download of {', '.join(damaged)} does not have the SHA-256 that sgdkit expects, "
            "and was not kept. Try again. If it happens twice, your mirror or proxy changes files."
        )


def _damaged(folder: Path, hashes: Mapping[str, str]) -> list[str]:
    return [
        name
        for name, expected in hashes.items()
        if not (folder / name).is_file()
        or hashlib.sha256((folder / name).read_bytes()).hexdigest() != expected
    ]


def _fill(folder: Path, title: str, stages: Sequence[Stage]) -> None:
    from rich.console import Console
    from rich.progress import track

    unfinished, console = folder.with_suffix(".partial"), Console(stderr=True)
    shutil.rmtree(unfinished, ignore_errors=True)  # as a killed process leaves it
    unfinished.mkdir()
    try:
        quiet = not console.is_terminal
        for stage in track(stages, title, console=console, transient=True, disable=quiet):
            stage(unfinished)
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def _run(command: list[str], folder: Path, environment: Mapping[str, str], what: str) -> None:
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if done.returncode:
        raise FetchError(what, done.stdout.decode(errors="replace"))
