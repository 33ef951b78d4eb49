"""An image: a folder with all that a worker needs, and Python's memory as it is after warming up.

It stands for the warm process that Linux forks. No submitted code has run in it, and workers can
only read it.
"""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from msgspec.structs import replace

from grader.course.bank import SHIPPED
from grader.course.course import Course
from grader.course.packages import installed_for
from grader.errors import UsageError
from grader.hashing import digest
from grader.storage import files_in
from grader.wasm.command import deno_command, deno_environment
from grader.wasm.fetching import Stage, made_once, require_tools
from grader.wasm.runtime import PYODIDE, PYTHON, runtime, wheels_for
from grader.worker.mount import Mount
from grader.worker.terms import ENVIRONMENT, WASM, Terms

Files = Mapping[str, bytes]

_ENGINE = Path(__file__).parents[1]
_SCRIPTS = sorted(Path(__file__).parent.glob("*.mjs"))
_LIBRARY = f"/lib/python{PYTHON}"
_PACKAGES = f"{_LIBRARY}/site-packages"
_PARTS = ("image.json", "libraries", "memory", "pyodide.asm.mjs", "pyodide.asm.wasm")
_IMAGES_KEPT = 6
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in a traceback, as Python there sees a terminal


def image_of(
    course: Course, trials: tuple[str, ...], imports: tuple[str, ...], rules: bool = True
) -> Path:
    """Made once for each state of the engine and of the course's code."""
    require_tools()
    fetched = runtime()
    wheels = [*fetched.wheels, *wheels_for(imports)]
    sources = dict(_sources(course))
    moved = Mount(tuple(f"/course/{n}" for n in range(len(course.folders))), course.code.package)
    terms = Terms("/work", 0, 0, moved, trials, ("numpy", *imports), WASM, rules)
    files = *sources.values(), *_SCRIPTS, Path(__file__)
    hashes = [digest(each.read_bytes()) for each in files]
    recipe = list(sources), hashes, terms, PYODIDE, [each.name for each in wheels]
    lay_out = partial(_lay_out, fetched.pyodide, wheels, sources, terms)
    stages: list[Stage] = [lay_out, _warm_up, _drop_old_images]
    image = made_once("image", recipe, "Preparing the WebAssembly worker", stages, _is_whole)
    with suppress(OSError):
        image.touch()  # the one that was used longest ago is dropped first
    return image


def _is_whole(image: Path) -> bool:
    return all((image / name).is_file() for name in (*_PARTS, *(each.name for each in _SCRIPTS)))


def _sources(course: Course) -> Iterator[tuple[str, Path]]:
    """What trials may import. A worker has only those that they did, and only in its memory."""
    engine = [*_ENGINE.glob("*.py"), *_ENGINE.glob("course/*.py"), *_ENGINE.glob("worker/**/*.py")]
    for path in sorted(engine):
        yield f"/engine/grader/{path.relative_to(_ENGINE).as_posix()}", path
    answers = {each.stub for each in course.modules}
    for number, folder in enumerate(map(Path, course.code.folders)):
        for path in files_in(folder):
            if path.parent != folder / SHIPPED and path not in answers:
                yield f"/course/{number}/{path.relative_to(folder).as_posix()}", path


def _lay_out(
    pyodide: Path, wheels: list[Path], sources: Mapping[str, Path], terms: Terms, folder: Path
) -> None:
    for path in (*_SCRIPTS, *pyodide.glob("pyodide.asm.*")):
        shutil.copyfile(path, folder / path.name)
    libraries = _unzipped(pyodide / "python_stdlib.zip", _LIBRARY)
    libraries[f"{_LIBRARY}/lib-dynload/README"] = b""  # Python knows its home by this folder
    for wheel in wheels:
        libraries |= _unzipped(wheel, _PACKAGES)
    terms = _with_dependencies(terms, libraries)
    own = {name: path.read_bytes() for name, path in sources.items()}
    description = {
        "libraries": _pack(libraries, folder / "libraries"),
        "sources": _pack(own, folder / "sources"),
        "environment": {**ENVIRONMENT, "PYTHONHOME": "/", "PYTHONPATH": "/engine"},
        "terms": terms.to_argument(),
    }
    (folder / "image.json").write_text(json.dumps(description), encoding="utf-8")


def _with_dependencies(terms: Terms, libraries: Files) -> Terms:
    """Those of the native worker, so that an answer can import the same."""
    installed = installed_for(terms.packages)
    tops = {name.split("/")[4] for name in libraries if name.startswith(f"{_PACKAGES}/")}
    names = {*terms.packages, *installed.names}
    paths = sorted(f"{_PACKAGES}/{top}" for top in tops if top.partition(".")[0] in names)
    return replace(terms, dependencies=installed.names, package_paths=tuple(paths))


def _unzipped(archive: Path, folder: str) -> dict[str, bytes]:
    with ZipFile(archive) as zipped:
        names = [each for each in zipped.namelist() if not each.endswith(("/", ".pyi", ".h", ".a"))]
        return {f"{folder}/{name}": zipped.read(name) for name in names if "/tests/" not in name}


def _pack(files: Files, target: Path) -> Sequence[tuple[str, int]]:
    """One file is read faster than a thousand. Returns the folders and files, with their sizes."""
    target.write_bytes(b"".join(files.values()))
    folders = sorted({f"{PurePosixPath(name).parent}/" for name in files})
    return [*((name, 0) for name in folders), *((name, len(data)) for name, data in files.items())]


def _warm_up(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as home, (folder / "memory").open("wb") as memory:
        done = subprocess.run(
            deno_command("build"),
            cwd=folder,
            env=deno_environment(Path(home)),
            stdin=subprocess.DEVNULL,
            stdout=memory,
            stderr=subprocess.PIPE,
            check=False,
        )
    if done.returncode:
        said = " ".join(_COLOUR.sub("", done.stderr.decode(errors="replace")).split())[-400:]
        raise UsageError(f"The course's trials could not be loaded in WebAssembly: {said}.")
    (folder / "sources").unlink()


def _drop_old_images(folder: Path) -> None:
    with suppress(OSError):  # another process may be doing the same
        images = [each for each in folder.parent.glob("image-*") if not each.suffix]
        for old in sorted(images, key=lambda each: -each.stat().st_mtime)[_IMAGES_KEPT:]:
            shutil.rmtree(old.rename(old.with_suffix(".old")))  # so that none is left in part
