"""The Python that a tab runs: Pyodide, and zips of compiled libraries, since compiling is slow."""

import io
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from grader.hashing import fingerprint
from grader.release.publishing import Files
from grader.release.site_scripts import licence_section
from grader.wasm.fetching import made_once, run_deno
from grader.wasm.runtime import PYODIDE, Runtime, runtime, wheels_for

_COMPILER = Path(__file__).with_name("compiler")
_LOCK = "pyodide-lock.json"
# These are taken from this installation, without their compiled speed-ups.
_PURE = ("jinja2", "markupsafe", "platformdirs")
_UNUSED = re.compile(
    r"numpy/(f2py|_pyinstaller|_core/(include|lib)|random/(_examples|lib))/|.*/tests/"
    r"|.*\.(pyi|pxd|pyx|h|c|a|pyc)$"
)
_LICENCE = re.compile(r"[^/]*\.dist-info/(licenses/.*[^/]|(LICEN|COPYING|NOTICE)[^/]*)")
_PYODIDE_NOTICE = f"""\
Pyodide is under the Mozilla Public License 2.0, and its source is that of the release {PYODIDE}
at github.com/pyodide/pyodide. It holds Python, which is under the Python Software Foundation
License Version 2: Copyright (c) 2001 Python Software Foundation; All Rights Reserved.
The standard library is shipped compiled, and is otherwise unchanged."""


def python_files(imports: Iterable[str]) -> tuple[Files, str]:
    """The files, which change only with the libraries, and their licences."""
    found, extras = runtime(), wheels_for(imports)
    recipe = (
        [path.name for path in (found.pyodide.parent, *extras)],
        [distribution(name).version for name in _PURE],
        [fingerprint(path.read_bytes()) for path in (Path(__file__), *_compiler_files())],
    )
    stages = [partial(_build, found, extras)]
    folder = made_once("site", recipe, "Compiling Python's libraries, once", stages)
    files = {path.name: path.read_bytes() for path in sorted(folder.glob("*.zip"))}
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"):
        files[name] = (found.pyodide / name).read_bytes()
    # With its list of packages, Pyodide would advise students to install them.
    lock = json.loads((found.pyodide / _LOCK).read_bytes())
    files[_LOCK] = json.dumps(lock | {"packages": {}}).encode()
    return files, (folder / "licences.txt").read_text(encoding="utf-8")


def compiled_with_sources(files: Files) -> bytes:
    """A zip of the engine and the course, which read their own text."""
    with tempfile.TemporaryDirectory() as name:
        (path := Path(name, "course.zip")).write_bytes(_zipped(files))
        _compile(runtime(), path.parent)
        return path.read_bytes()


def _build(found: Runtime, extras: tuple[Path, ...], folder: Path) -> None:
    libraries = _unpacked(found.wheels) | {
        path.as_posix(): path.read_binary()
        for name in _PURE
        for path in distribution(name).files or ()
        if path.suffix == ".py" or _LICENCE.fullmatch(path.as_posix())
    }
    packages = _unpacked(extras)
    licences = [licence_section(f"Pyodide {PYODIDE}", [_PYODIDE_NOTICE])] + [
        licence_section(name, [data.decode(errors="replace")])
        for name, data in sorted((libraries | packages).items())
        if _LICENCE.fullmatch(name)
    ]
    (folder / "licences.txt").write_text("".join(licences), encoding="utf-8")
    (folder / "libraries.zip").write_bytes(_zipped(libraries))
    (folder / "packages.zip").write_bytes(_zipped(packages))
    shutil.copyfile(found.pyodide / "python_stdlib.zip", folder / "python_stdlib.zip")
    _compile(found, folder)


def _unpacked(wheels: Iterable[Path]) -> Files:
    files: Files = {}
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            names = (it for it in archive.namelist() if not (it.endswith("/") or _UNUSED.match(it)))
            files |= {name: archive.read(name) for name in names}
    return files


def _zipped(files: Files) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


def _compile(found: Runtime, folder: Path) -> None:
    """Only Pyodide's own Python can write its bytecode."""
    readable = ",".join(str(each).replace(",", ",,") for each in (found.pyodide, _COMPILER))
    rights = [f"--allow-read=.,{readable}", "--allow-write=.", "--no-config", "--no-prompt"]
    script = [str(_COMPILER / "run.mjs"), (found.pyodide / "pyodide.mjs").as_uri()]
    names = sorted(path.name for path in folder.glob("*.zip"))
    run_deno(["run", *rights, *script, *names], folder, "Python's bytecode")


def _compiler_files() -> list[Path]:
    return [_COMPILER / "run.mjs", _COMPILER / "bytecode.py"]
