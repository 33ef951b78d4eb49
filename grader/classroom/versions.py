"""Hashes just the part of a course that one exercise's trial depends on.

Where reading the code cannot show what that is, it is taken to be all of the course.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

import msgspec

from grader.classroom.fingerprints import course_files, digest, files_digest, files_in
from grader.course.bank import Bank
from grader.course.course import EXERCISES, SOLUTIONS
from grader.course.laws import checks_in, checks_of
from grader.course.lookalikes import read_tables
from grader.course.outline import Exercise
from grader.judging.cache import Version
from grader.submission.names import statements_in

# With these, code can reach a file or a function without naming it.
_INDIRECT = re.compile(
    rb"\b(?:__(?:file|path|spec|package|import)__|importlib|pkgutil|sys\.modules"
    rb"|(?:globals|locals|vars)\(\)|(?:eval|exec|getfile|getsourcefile)\()"
)


class Versions:
    def __init__(self, bank: Bank, setting: str) -> None:
        self._bank, self._course, self._setting = bank, bank.course, setting
        self._versions: dict[str, Version] = {}
        self._parsed: dict[Path, list[tuple[ast.stmt, str]]] = {}

    def of(self, exercise: Exercise) -> Version:
        if exercise.id not in self._versions:
            self._versions[exercise.id] = Version(self._checks(exercise), self._diagnoses(exercise))
        return self._versions[exercise.id]

    def _checks(self, exercise: Exercise) -> str:
        file, checks = (
            self._course.module(exercise.module).checks,
            checks_of(self._course, exercise),
        )
        others = set(checks_in(self._course.code, exercise.module)) - set(checks)
        names = {it.verdict.__name__ for it in others} - {it.verdict.__name__ for it in checks}
        return digest(
            self._setting,
            exercise.imports,
            exercise.time,
            [each.name for each in checks],
            [digest(self._bank.stock(each).given) for each in checks],
            _without_unused(self._statements(file), names),
            self._reached([file], but_for_itself=True),
        )

    def _diagnoses(self, exercise: Exercise) -> str:
        module = self._course.module(exercise.module)
        files = [*module.support.glob("symptoms.py"), *files_in(module.support / "symptoms")]
        tables = read_tables(self._course, module)[:1]
        table = msgspec.msgpack.encode([each.by_exercise.get(exercise.name) for each in tables])
        return digest(self._reached([each for each in files if each.suffix == ".py"]), table)

    def _reached(self, files: list[Path], but_for_itself: bool = False) -> str:
        """A hash of these files and of all that they import, directly or not."""
        found, waiting = set() if but_for_itself else set(files), list(files)
        while waiting:
            if _INDIRECT.search((file := waiting.pop()).read_bytes()):
                return self._everything
            new = set(self._imported_by(file)) - found
            found |= new
            waiting += new
        return files_digest(sorted(found))

    def _imported_by(self, file: Path) -> Iterator[Path]:
        root = next(it for it in reversed(self._course.folders) if _is_part_of(it, file))
        package = file.relative_to(root).parts[:-1]
        for dotted in _imports((node for node, _ in self._statements(file)), package):
            ends = range(1, len(dotted) + 1) if dotted[0] in (EXERCISES, SOLUTIONS) else ()
            places = (it.joinpath(*dotted[:end]) for it in self._course.folders for end in ends)
            for place in places:
                yield from filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py"))

    def _statements(self, file: Path) -> list[tuple[ast.stmt, str]]:
        """Each with its text."""
        if file not in self._parsed:
            text = decode_source(file.read_bytes())
            lines = text.split("\n")
            self._parsed[file] = [
                (node, "\n".join(lines[_first_line(node) - 1 : node.end_lineno]))
                for node in ast.parse(text).body
            ]
        return self._parsed[file]

    @cached_property
    def _everything(self) -> str:
        return files_digest(course_files(self._course))


def _without_unused(statements: list[tuple[ast.stmt, str]], other_checks: set[str]) -> list[str]:
    """A check file without the other exercises' checks, and the functions that only those name.

    The declarations of the exercises go too, since points and hints bear on no trial.
    """
    functions: dict[str, list[str]] = {}
    kept = []
    for node, text in statements:
        match node:
            case ast.FunctionDef(name) if name in other_checks or not node.decorator_list:
                functions.setdefault(name, []).append(text)
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("Exercise"), [ast.Constant(id)])):
                kept.append(f"{name} = {id!r}")
            case _:
                kept.append(text)
    needed = list(kept)
    for text in needed:  # the list grows meanwhile
        for word in re.findall(r"\w+", text):
            needed += functions.pop(word, ())
    # The order counts too, where a name is bound twice.
    return [*kept, *(text for _, text in statements if text in needed)]


def _imports(statements: Iterable[ast.stmt], package: tuple[str, ...]) -> Iterator[list[str]]:
    """The full name of each thing that is imported, which may be a module."""
    for node in (inner for each in statements for inner in statements_in(each)):
        if isinstance(node, ast.Import):
            yield from (each.name.split(".") for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            module = [*above, *(node.module.split(".") if node.module else ())]
            yield from ([*module, each.name] for each in node.names)


def _first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _is_part_of(course_folder: Path, file: Path) -> bool:
    return any(file.is_relative_to(course_folder / part) for part in (EXERCISES, SOLUTIONS))
