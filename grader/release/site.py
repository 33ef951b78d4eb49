"""The browser edition: a static site that holds what a kit holds, and a Python to run it."""

from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path

import msgspec

import grader
from grader.course.assignment import Assignment
from grader.errors import UsageError
from grader.hashing import fingerprint
from grader.release.kit import students_course
from grader.release.publishing import Files
from grader.release.site_page import index_page
from grader.release.site_python import compiled_with_sources, python_files
from grader.release.site_scripts import licence_section, scripts
from grader.storage import write_atomically
from grader.student.contents import require_plain
from grader.student.engine import engine_files
from grader.web import older_python

LISTING = "sgdkit-site.json"  # an open page reads it too, to learn of a new release
_PAGE = "index.html"
# What a tab needs of the engine, beside the students' part.
_FOR_THE_TAB = (
    *("web/*.py", "web/templates/[fpv]*.html", "reports/templates/result.html"),
    *(f"reports/{it}.py" for it in ("__init__", "curves", "escaping", "mending", "names")),
    "reports/templating.py",
)


class Listing(msgspec.Struct):
    course: str
    release: str
    files: dict[str, str]  # with the fingerprint of each
    format: int = 1


def site_files(assignment: Assignment) -> Files:
    course, root = students_course(assignment), Path(grader.__file__).parent
    python, python_licences = python_files(assignment.imports)
    code, script_licences = scripts()
    engine = engine_files() | {
        path.relative_to(root.parent).as_posix(): path.read_bytes()
        for pattern in _FOR_THE_TAB
        for path in root.glob(pattern)
    }
    engine[older_python.FILE_NAME] = msgspec.json.encode(older_python.OlderPython.running())
    parts = python | code | {"course.zip": compiled_with_sources(engine | course)}
    # A name changes with the content, so that no cache can mix two releases.
    paths = {name: f"files/{fingerprint(data)}-{name}" for name, data in parts.items()}
    files = {paths[name]: data for name, data in parts.items()}
    release = fingerprint(msgspec.json.encode(paths, order="sorted"))
    described = {name: {"path": paths[name], "size": len(data)} for name, data in parts.items()}
    files[_PAGE] = index_page(assignment, course, {"release": release, "files": described})
    own = licence_section("sgdkit", [distribution("sgdkit").read_text("licenses/LICENSE") or ""])
    files["licences.txt"] = (own + python_licences + script_licences).encode()
    prints = {name: fingerprint(data) for name, data in files.items()}
    return files | {LISTING: msgspec.json.encode(Listing(assignment.course.name, release, prints))}


def publish_site(files: Files, folder: Path) -> None:
    """It replaces this course's earlier site, and no file that anyone has changed or added."""
    new, old = msgspec.json.decode(files[LISTING], type=Listing), _listing_in(folder)
    if old and old.course != new.course:
        raise UsageError(f"{folder} holds the site of another course. Release into a new folder.")
    earlier = old.files if old else {}

    def is_ours(name: str) -> bool:
        path, known = folder / name, (earlier.get(name), new.files.get(name))
        is_plain = path.is_file() and not (path.is_symlink() or path.parent.is_symlink())
        return is_plain and fingerprint(path.read_bytes()) in known

    for name in (*new.files, *[LISTING] * (not old)):
        if ((folder / name).exists() or (folder / name).is_symlink()) and not is_ours(name):
            raise UsageError(
                f"{folder / name} is there already and differs. Release into a new folder."
            )
    # The page comes after all that it names, in case the folder is being served.
    for name in sorted(files, key=lambda name: (name == LISTING, name == _PAGE)):
        write_atomically(folder / name, files[name])
    for name in filter(is_ours, earlier.keys() - files.keys()):
        (folder / name).unlink()


def _listing_in(folder: Path) -> Listing | None:
    with suppress(OSError, msgspec.DecodeError):
        listing = msgspec.json.decode((folder / LISTING).read_bytes(), type=Listing)
        for name in listing.files:
            require_plain(name, folder / LISTING)
        return listing
    return None
