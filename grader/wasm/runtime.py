"""Pyodide and its wheels: pinned, fetched once into the user's cache, and verified."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.course.packages import requirements_for
from grader.errors import UsageError
from grader.wasm.fetching import (
    FetchError,
    Stage,
    is_intact,
    made_once,
    run_deno,
    run_pip,
    verifying,
)

PYODIDE, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
_BUILD = f"cp314-cp314-{PLATFORM}.whl"
_PYODIDE_FILES = {
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
_WHEELS = {
    f"contourpy-1.4.0-{_BUILD}": (
        "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c"
    ),
    f"hypothesis-6.179.0-{_BUILD}": (
        "8185c64fb220b50f54442d7d6578d44564c6403880e7b3a923c2d4ef797a1b58"
    ),
    f"msgspec-0.23.0-{_BUILD}": (
        "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831"
    ),
    f"numpy-2.6.0-{_BUILD}": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "sortedcontainers-2.4.0-py2.py3-none-any.whl": (
        "a163dcaede0f1c021485e957a39245190e74249897e2ae4b2aa38595db237ee0"
    ),
}
_HASHES = {f"pyodide/{name}": sha for name, sha in _PYODIDE_FILES.items()} | _WHEELS
PINS = ["==".join(name.split("-")[:2]) for name in _WHEELS]
_DOWNLOAD = (
    *("download", "--only-binary=:all:", "--retries=2"),
    *(f"--platform={PLATFORM}", f"--python-version={PYTHON}"),
)


@dataclass(frozen=True)
class Runtime:
    pyodide: Path  # the files of the npm package that are needed to run it
    wheels: tuple[Path, ...]  # NumPy, msgspec, contourpy, and Hypothesis with what it needs


def runtime() -> Runtime:
    wheels = [partial(_fetch_wheel, pin) for pin in PINS]
    stages: list[Stage] = [_fetch_pyodide, *wheels, verifying(_HASHES)]
    title = "Fetching Python for WebAssembly, once"
    folder = made_once("runtime", _HASHES, title, stages, partial(is_intact, hashes=_HASHES))
    return Runtime(folder / "pyodide", tuple(folder / name for name in _WHEELS))


def wheels_for(imports: Iterable[str]) -> tuple[Path, ...]:
    """The wheels that a course's `imports` need, beside those of the runtime."""
    pinned = {pin.partition("==")[0] for pin in PINS}
    needs = requirements_for(name for name in imports if name not in pinned)
    if not needs:
        return ()
    stages = [partial(_fetch_packages, needs)]
    folder = made_once("packages", (needs, PINS), "Fetching the course's packages, once", stages)
    return tuple(sorted(path for path in folder.glob("*.whl") if path.name not in _WHEELS))


def _fetch_pyodide(folder: Path) -> None:
    project = folder / "npm"
    project.mkdir()
    imports = {"pyodide": f"npm:pyodide@{PYODIDE}"}
    settings = json.dumps({"nodeModulesDir": "auto", "lock": False, "imports": imports})
    (project / "deno.json").write_text(settings, encoding="utf-8")
    run_deno(["install"], project, "Pyodide")
    package = next(project.rglob("pyodide.asm.wasm")).parent  # not every drive has Deno's links
    (folder / "pyodide").mkdir()
    for name in _PYODIDE_FILES:
        shutil.copyfile(package / name, folder / "pyodide" / name)
    shutil.rmtree(project)


def _fetch_wheel(pin: str, folder: Path) -> None:
    run_pip([*_DOWNLOAD, "--no-deps", pin], folder, f"The wheel {pin}")


def _fetch_packages(needs: list[str], folder: Path) -> None:
    try:
        run_pip([*_DOWNLOAD, *needs, *PINS], folder, " and ".join(needs))
    except FetchError as error:
        _, found, rest = error.output.rpartition("No matching distribution found for ")
        if not found or "Retrying" in error.output:  # pip ends in the same words when offline
            raise
        raise UsageError(
            f"This course's `imports` need {rest.split()[0]}, which has no wheel for Python in "
            f"WebAssembly ({PLATFORM})."
        ) from None
