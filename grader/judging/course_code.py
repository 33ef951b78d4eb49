"""Hashes just the part of a course's code that one exercise depends on.

Where reading the code cannot show what that is, it is taken to be all of the course.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from importlib.util import decode_source
from pathlib import Path

from grader.course.bank import Bank
from grader.course.check_definition import checks_in, checks_of
from grader.course.course import EXERCISES, SOLUTIONS, Course
from grader.course.outline import Exercise
from grader.hashing import digest
from grader.judging.course_files import course_files, files_digest, files_in
from grader.submission.names import statements_in

# With these, code can reach a file or a function without importing it. The last is a path.
_INDIRECT = re.compile(
    rb"__(?:file|path|spec|package|import)__|importlib|pkgutil|sys\.modules"
    rb"|(?:globals|locals|vars)\(\)|\b(?:eval|exec|getfile|getsourcefile)\("
    rb"""|["'/\\](?:exercises|solutions)["'/\\]"""
)


class CourseCode:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._parsed: dict[Path, list[tuple[ast.stmt, str]]] = {}
        self._import_digests: dict[tuple[Path, ...], str] = {}

    def of_checks(self, exercise: Exercise, bank: Bank) -> str:
        """Its checks, with their cases in this bank, their trials, and all that those import."""
        file = self._course.module(exercise.module).checks
        checks = checks_of(self._course, exercise)
        others = set(checks_in(self._course.code, exercise.module)) - set(checks)
        names = {it.verdict.__name__ for it in others} - {it.verdict.__name__ for it in checks}
        cases = [(each.name, [*map(digest, bank.case_set(each).given)]) for each in checks]
        return digest(
            (cases, _without_unused(self._statements(file), names), self._of_imports(file))
        )

    def of_symptoms(self, exercise: Exercise) -> str:
        support = self._course.module(exercise.module).support
        found = [*support.glob("symptoms.py"), *files_in(support / "symptoms")]
        files = [each for each in found if each.suffix == ".py"]
        return digest((files_digest(files), self._of_imports(*files)))

    def _of_imports(self, *files: Path) -> str:
        """A hash of all that these files import, directly or not."""
        if files not in self._import_digests:
            found, waiting, is_indirect = set[Path](), list(files), False
            while waiting and not is_indirect:
                is_indirect = bool(_INDIRECT.search((file := waiting.pop()).read_bytes()))
                new = set(self._imported_by(file)) - found
                found |= new
                waiting += new
            own = self._everything if is_indirect else files_digest(sorted(found))
            self._import_digests[files] = own
        return self._import_digests[files]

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


@lru_cache(maxsize=1)
def course_code(course: Course) -> CourseCode:
    """The pool's processes are forks of one that has read it, and so need not read it again."""
    return CourseCode(course)


def _without_unused(statements: list[tuple[ast.stmt, str]], other_checks: set[str]) -> list[str]:
    """A check file without the other exercises' checks, and the functions that only those name.

    The declarations of the exercises go too, since points and hints bear on no trial, unless the
    file reads them.
    """
    read = {it for _, text in statements for it in re.findall(r"(\w+)\.(?:points|hints)\b", text)}
    functions: dict[str, list[str]] = {}
    kept = []
    for node, text in statements:
        match node:
            case ast.FunctionDef(name) if name in other_checks or not node.decorator_list:
                functions.setdefault(name, []).append(text)
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("Exercise"), [ast.Constant(id)])):
                kept.append(text if name in read else f"{name} = {id!r}")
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
