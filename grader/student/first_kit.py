"""Recognises a folder made from a kit of sgdkit 0.1.0, which had no list of its files."""

from pathlib import Path

from grader.course.course import EXERCISES
from grader.hashing import fingerprint
from grader.student.contents import Contents


def is_first_kit(folder: Path) -> bool:
    # The repository of that release had the same, and the solutions too.
    has = [(folder / name).is_dir() for name in ("grader", f"{EXERCISES}/trials", "solutions")]
    return has == [True, True, False]


def first_contents(folder: Path) -> Contents:
    # Each line has the fingerprints of a path and of its content, so it names no later module.
    lines = Path(__file__).with_name("first_kit.txt").read_text("ascii").split()
    released = dict(line.split(":") for line in lines)
    paths = [*folder.glob("*"), *(folder / "grader").rglob("*"), *(folder / EXERCISES).rglob("*")]
    files = {}
    for path in filter(Path.is_file, paths):
        name = path.relative_to(folder).as_posix()
        if name.startswith(f"{EXERCISES}/bank/") and path.suffix == ".msgpack":
            files[name] = fingerprint(path.read_bytes())  # drawn on the instructor's machine
        elif original := released.get(fingerprint(name.encode(errors="replace"))):
            files[name] = original
    modules = sorted(path.stem for path in (folder / EXERCISES / "trials").glob("[!_]*.py"))
    return Contents(modules=modules, files=files)
