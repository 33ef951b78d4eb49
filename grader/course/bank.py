"""The case bank: cases drawn once from the checks' strategies, and kept as plain data."""

import subprocess
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.course.check_definition import Cases, Check, checks_in
from grader.course.course import EXERCISES, SUPPORT, Course
from grader.course.dependencies import part_for_cases
from grader.course.support import support_files
from grader.errors import GraderFault, UsageError
from grader.hashing import fingerprint
from grader.processes import python_command
from grader.storage import cache_folder, write_atomically
from grader.worker.mount import Mount
from grader.worker.plain import Case, decode

SHIPPED = f"{SUPPORT}/bank"  # where a kit has its cases, under exercises/
KIT = "kit"  # the draw that students have; `grade` adds one for its seed
# Kept with the course, so that default marks depend on no system and no version of Hypothesis.
STORED = (KIT, "seed0")
AUTHORS_MISTAKE = 2  # the exit status of drawing.py when a course's strategy raises
_DAYS_IN_CACHE = 180  # longer than a term, since another course may still use an older file


class Entry(msgspec.Struct, array_like=True, frozen=True, order=True):
    """One stored case: its encoded fields, and a size to sort by.

    The worker gets `given`. Only the verdict gets `known`, the facts from the case's construction.
    """

    size: tuple[int, float]
    given: bytes
    known: bytes

    def to_case(self) -> Case:
        return Case(**vars(decode(self.given)), known=decode(self.known))


# The cases of one module in one draw, under the name of the first check that uses them.
ModuleCases = dict[str, list[Entry]]


@dataclass(frozen=True)
class CaseSet:
    """The cases of a check, smallest first: encoded for the worker, and whole for the verdict."""

    given: list[bytes]
    cases: list[Case]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "CaseSet":
        ordered = sorted(set(entries))
        return cls([entry.given for entry in ordered], [entry.to_case() for entry in ordered])


class Bank:
    """The kit's cases and, given a seed, as many again that the kit lacks."""

    def __init__(self, course: Course, seed: int | None = None) -> None:
        self.course, self.seed = course, seed
        self._draws = [KIT] if seed is None else [KIT, f"seed{seed}"]
        self._case_sets: dict[Cases, CaseSet] = {}
        self._loaded: set[str] = set()

    def case_set(self, check: Check) -> CaseSet:
        self.load([check.exercises[0].module])
        return self._case_sets[check.cases]

    def load(self, modules: Iterable[str]) -> None:
        """Read these modules' cases, drawing those that are not on disk yet."""
        modules = [module for module in dict.fromkeys(modules) if module not in self._loaded]
        if not modules:
            return
        with ThreadPoolExecutor() as threads:
            # The kit's draw stays in this thread, since a browser tab cannot start another.
            others = [
                threads.submit(read_or_draw, self.course, modules, it) for it in self._draws[1:]
            ]
            draws = [read_or_draw(self.course, modules, KIT), *(each.result() for each in others)]
        for module in modules:
            for name, cases in named_cases(self.course.code, module).items():
                entries = (entry for draw in draws for entry in draw[module][name])
                self._case_sets[cases] = CaseSet.of(entries)
        self._loaded.update(modules)


def named_cases(code: Mount, module: str) -> dict[str, Cases]:
    """Each `Cases` of the module, under the name of the first check that uses it."""
    names: dict[Cases, str] = {}
    for check in checks_in(code, module):
        names.setdefault(check.cases, check.name)
    return {name: cases for cases, name in names.items()}


def read_or_draw(course: Course, modules: list[str], draw: str) -> dict[str, ModuleCases]:
    """Each module's cases in this draw. Those that are not stored yet are drawn, and cached."""
    names = {module: file_name(course, module, draw) for module in modules}
    found = {module: cases for module, name in names.items() if (cases := _read(course, name))}
    if missing := [module for module in modules if module not in found]:
        for module, cases in _draw_in_clean_process(course, missing, draw).items():
            found[module] = cases
            keep_in_cache(names[module], cases)
    return found


def keep_in_cache(name: str, stored: object) -> None:
    """Each edit of the checks gives a new name, so old files that differ only in the hash go."""
    with suppress(OSError):  # without a cache, cases are drawn again, and some mistakes go unnamed
        write_atomically(cache_folder() / name, msgspec.msgpack.encode(stored))
        for path in cache_folder().glob(f"{name.rpartition('-')[0]}-*.msgpack"):
            if time.time() - path.stat().st_mtime > _DAYS_IN_CACHE * 24 * 3600:
                path.unlink()


def file_name(course: Course, module: str, draw: str) -> str:
    """Mending a verdict leaves it as it is, so that the cases are not drawn again."""
    engine = Path(__file__).parent
    tools = [engine / "drawing.py", engine / "strategies.py", engine.parent / "worker" / "plain.py"]
    own = "\n".join(part_for_cases(course.module(module).checks.read_bytes())).encode()
    others = map(Path.read_bytes, (*support_files(course, module), *tools))
    return f"{module}-{draw}-{fingerprint(own, *others)}.msgpack"


def shipped_folders(course: Course) -> list[Path]:
    return [each / EXERCISES / SHIPPED for each in course.folders]


def _read(course: Course, name: str) -> ModuleCases | None:
    for folder in (*shipped_folders(course), cache_folder()):
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.msgpack.decode((folder / name).read_bytes(), type=ModuleCases)
    return None


def _draw_in_clean_process(course: Course, modules: list[str], draw: str) -> dict[str, ModuleCases]:
    # Hypothesis keeps global state, and leaves files where it runs.
    with tempfile.TemporaryDirectory() as scratch:
        command = python_command(
            "grader.course.drawing", msgspec.json.encode(course.code).decode(), draw, *modules
        )
        done = subprocess.run(command, capture_output=True, cwd=scratch)
    if done.returncode:
        fault = UsageError if done.returncode == AUTHORS_MISTAKE else GraderFault
        raise fault(f"The cases could not be drawn:\n{done.stderr.decode(errors='replace')}")
    return msgspec.msgpack.decode(done.stdout, type=dict[str, ModuleCases])
