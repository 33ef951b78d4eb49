"""Keeps the tables of the catalogue's mistakes up to date, in the cache or with the course."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from grader.course import bank, lookalikes
from grader.course.assignment import Assignment
from grader.course.course import EXERCISES, Course, Module
from grader.course.lookalikes import Table, Tables
from grader.course.outline import Exercise
from grader.course.support import solution_with_imports
from grader.hashing import digest, fingerprint
from grader.processes import process_pool, usable_cores
from grader.proof.tabulating import make_table
from grader.storage import cache_folder, write_atomically
from grader.worker.seeding import quicken_seeding


def record_mistakes(assignment: Assignment, *, whole_kit: bool = False) -> None:
    """Bring the tables of its graded modules, or all in its kit, up to date in the cache."""
    names = {each.module for each in (assignment.available if whole_kit else assignment.exercises)}
    _current_tables(assignment.course, [each for each in assignment.modules if each.name in names])


def store_with_course(course: Course) -> list[Path]:
    """Keep the cases and tables in the course's own folder, so that nobody waits for them."""
    own = [each for each in course.modules if each.folder == course.folder]
    stored: dict[str, Any] = {
        bank.file_name(course, name, draw): part
        for draw in bank.STORED
        for name, part in bank.read_or_draw(course, [each.name for each in own], draw).items()
    }
    stored |= {
        lookalikes.file_name(course, key): each
        for key, each in _current_tables(course, own).items()
    }
    folder = course.folder / EXERCISES / bank.SHIPPED
    for path in folder.glob("*.msgpack"):
        if path.name not in stored:
            path.unlink()
    files = {folder / name: msgspec.msgpack.encode(each) for name, each in stored.items()}
    changed = [path for path in files if not path.exists() or path.read_bytes() != files[path]]
    for path in changed:
        write_atomically(path, files[path])
    return changed


def _current_tables(course: Course, modules: Sequence[Module]) -> dict[Module, Tables]:
    stamps = {each: stamp_of(course, each) for each in modules if each.mistakes.is_file()}
    stored = {each: lookalikes.read_tables(course, each) for each in stamps}
    found = {key: each for key in stamps for each in stored[key] if each.stamp == stamps[key]}
    stale = [module for module in stamps if module not in found]
    made: dict[Exercise, Table | None] = {}
    # Later exercises tend to take longer, so they start first.
    if missing := [each for module in stale for each in reversed(module.exercises)]:
        with process_pool(min(usable_cores(), len(missing)), quicken_seeding) as pool:
            made |= zip(missing, pool.map(partial(_table, course), missing), strict=True)
    for module in stale:
        tables = {each.name: table for each in module.exercises if (table := made[each])}
        found[module] = Tables(stamps[module], tables)
    for module, current in found.items():
        if stored[module][:1] != [current]:
            bank.keep_in_cache(lookalikes.file_name(course, module), current)
    for module in set(modules) - stamps.keys():  # its catalogue may have been deleted
        with suppress(OSError):
            (cache_folder() / lookalikes.file_name(course, module)).unlink()
    return found


def stamp_of(course: Course, module: Module) -> str:
    """A digest of everything that the module's tables are made from."""
    symptoms = [*module.support.glob("symptoms.py"), *sorted(module.support.glob("symptoms/*.py"))]
    files = *solution_with_imports(course, module.name), module.mistakes, *symptoms
    cases = msgspec.msgpack.encode(bank.read_or_draw(course, [module.name], bank.KIT))
    return fingerprint(*map(Path.read_bytes, files)) + digest(cases, 16)


def _table(course: Course, exercise: Exercise) -> Table | None:
    earlier = lookalikes.earlier_tables(course, course.module(exercise.module))
    tables = (each.by_exercise.get(exercise.name) for each in earlier)
    return make_table(course, exercise, [*filter(None, tables)])
