"""Records what the catalogue's mistakes give, alone and combined, for diagnoses to look up."""

import io
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from grader.course import bank, lookalikes
from grader.course.assignment import Assignment
from grader.course.check_definition import Case, checks_of
from grader.course.course import EXERCISES, Course, Module
from grader.course.diagnosing import symptoms_of
from grader.course.lookalikes import CELL, PASSED, VALUE, Table, Tables
from grader.course.outline import Exercise
from grader.course.seeding import same_draws
from grader.course.symptoms import Attempts
from grader.errors import UsageError
from grader.hashing import digest, fingerprint
from grader.judging.oracles import try_here
from grader.judging.verdicts import Group
from grader.processes import process_pool, usable_cores
from grader.proof.catalogue import Answer, Entry, answers_to, texts_in
from grader.proof.single_tables import SingleTables
from grader.storage import cache_folder, write_atomically

_MAX_COMBINATIONS = 300  # per exercise
_MISTAKES_IN_TRIPLES = 12  # only the commonest
_COST_OF_A_MISTAKE = 8  # a further one makes a combination as rare as this many places in the list
_CASES_PER_COMBINATION = 8  # of each run of a trial

_Run = tuple[Group, list[bytes], list[Case]]  # a trial's checks, and its cases, encoded and not


def record_mistakes(assignment: Assignment) -> None:
    """Bring the tables of its modules up to date, in the cache."""
    names = {each.module for each in assignment.exercises}
    _current_tables(assignment.course, [each for each in assignment.modules if each.name in names])


def store_with_course(course: Course) -> list[Path]:
    """Keep the cases and tables in the course's own folder, so that nobody waits for them."""
    own = [each for each in course.modules if each.folder == course.folder]
    stored: dict[str, Any] = {
        bank.file_name(course.module(name), draw): part
        for draw in bank.STORED
        for name, part in bank.read_or_draw(course, [each.name for each in own], draw).items()
    }
    stored |= {
        lookalikes.file_name(key): each for key, each in _current_tables(course, own).items()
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
    singles = SingleTables(course)
    for module, current in found.items():
        singles.keep({each: current.by_exercise.get(each.name) for each in module.exercises})
    stale = [module for module in stamps if module not in found]
    made = singles.read(each for module in stale for each in module.exercises)
    if missing := [each for module in stale for each in module.exercises if each not in made]:
        with process_pool(min(usable_cores(), len(missing)), _nothing) as pool:
            made |= zip(missing, pool.map(partial(_table, course), missing), strict=True)
        singles.keep(made)
    for module in stale:
        tables = {each.name: table for each in module.exercises if (table := made[each])}
        found[module] = Tables(stamps[module], tables)
    for module, current in found.items():
        with suppress(OSError):  # without a cache, some mistakes go unnamed
            if stored[module][:1] != [current]:
                path = cache_folder() / lookalikes.file_name(module)
                write_atomically(path, msgspec.msgpack.encode(current))
    return found


def _combinations(answers: Sequence[Answer]) -> Iterator[tuple[Answer, list[Entry]]]:
    """Answers with two or three of these mistakes, each with the entries that it is made from.

    The catalogue lists the commonest mistakes first, so early entries are preferred, and pairs.
    """
    edits = [each for each in answers if each.entry.edit and not each.entry.body]
    groups = [
        *combinations(range(len(edits)), 2),
        *combinations(range(min(len(edits), _MISTAKES_IN_TRIPLES)), 3),
    ]
    for group in sorted(groups, key=lambda group: sum(group) + _COST_OF_A_MISTAKE * len(group)):
        entries = [edits[place].entry for place in group]
        names = [name for entry in entries for name in entry.diagnoses]
        edit = {old: new for entry in entries for old, new in entry.edit.items()}
        if len(set(names)) == len(names) and len(edit) == sum(len(e.edit) for e in entries):
            title = " + ".join(each.name for each in entries)
            before = "\n".join(each.before for each in entries)
            entry = Entry(title, names, edit=edit, before=before)
            answer = replace(edits[0], entry=entry)
            with suppress(UsageError, SyntaxError):  # one edit has undone what another needs
                compile(answer.module_text, "", "exec")
                yield answer, entries


def stamp_of(course: Course, module: Module) -> str:
    """A digest of everything that the module's tables are made from."""
    symptoms = [*module.support.glob("symptoms.py"), *sorted(module.support.glob("symptoms/*.py"))]
    sources = fingerprint(*map(Path.read_bytes, [module.solution, module.mistakes, *symptoms]))
    cases = msgspec.msgpack.encode(bank.read_or_draw(course, [module.name], bank.KIT))
    return sources + digest(cases, 16)


def _texts(course: Course, exercise: Exercise) -> dict[str, str]:
    coded = {each.name: each.diagnosis for each in reversed(symptoms_of(course, exercise))}
    return coded | texts_in(course.module(exercise.module), exercise)


def _table(course: Course, exercise: Exercise) -> Table | None:
    texts, own_texts = _texts(course, exercise), texts_in(course.module(exercise.module), exercise)
    named = [each for each in answers_to(course, exercise) if len(each.entry.diagnoses) == 1]
    named = [each for each in named if each.entry.diagnoses[0] in texts]
    reference = Answer(course, exercise, Entry("the reference"), is_right=True)
    runs = _runs_to_record(course, exercise)
    keys = [lookalikes.key_of(each) for each in _attempts(reference, runs)]
    column_of = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    short_runs = [[(g, given[:_CASES_PER_COMBINATION], cases)] for g, given, cases in runs]
    columns = [
        [column_of[lookalikes.key_of(a)] for a in _attempts(reference, run)] for run in short_runs
    ]

    def row_of(answer: Answer) -> np.ndarray:
        row = np.zeros(len(column_of), CELL)
        row[[column_of[key] for key in keys]] = _cells(answer, runs)
        return row

    def row_of_combination(answer: Answer, parts: list[np.ndarray]) -> np.ndarray:
        """A trial is run only if two of the mistakes show in it. Otherwise one's row is copied."""
        row = np.zeros(len(column_of), CELL)
        to_run: list[_Run] = []
        at: list[int] = []
        for run, own in zip(short_runs, columns, strict=True):
            showing = [part for part in parts if (part["kind"][own] != PASSED).any()]
            if len(showing) > 1:
                to_run, at = to_run + run, at + own
            else:
                row[own] = (showing or parts)[0][own]
        if to_run:
            row[at] = _cells(answer, to_run)
        return row

    singles = [(answer, row_of(answer)) for answer in named]
    singles = [(answer, row) for answer, row in singles if (row["kind"] == VALUE).any()]
    by_name = {answer.entry.name: row for answer, row in singles}
    rows = singles + [
        (answer, row_of_combination(answer, [by_name[part.name] for part in parts]))
        for answer, parts in islice(_combinations([it for it, _ in singles]), _MAX_COMBINATIONS)
    ]
    if not rows:
        return None
    names = [answer.entry.diagnoses for answer, _ in rows]
    cells = zlib.compress(np.array([row for _, row in rows]).tobytes(), 9)
    used = {name: texts[name] for each in names for name in each}
    return Table(used, names, list(column_of), cells, sorted(used.keys() - own_texts.keys()))


def _runs_to_record(course: Course, exercise: Exercise) -> list[_Run]:
    """Each trial with its cases, but for those that the author has marked as statistical."""
    cases, runs = bank.Bank(course), []
    for group in Group.all_of(checks_of(course, exercise)):
        if not group.checks[0].cases.statistical:
            case_set = cases.case_set(group.checks[0])
            runs.append((group, case_set.given, case_set.cases))
    return runs


def _cells(answer: Answer, runs: list[_Run]) -> np.ndarray:
    return np.array([lookalikes.cell_of(each) for each in _attempts(answer, runs)], CELL)


def _attempts(answer: Answer, runs: list[_Run]) -> Attempts:
    """In this process, which is many times quicker than a worker. The code is the author's own."""
    attempts = []
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()), same_draws():
        loaded = _loaded(answer)
        for group, given, cases in runs:
            outcomes = [
                try_here(group.checks[0], loaded, *each) for each in zip(given, cases, strict=False)
            ]
            attempts += group.judge(cases[: len(given)], outcomes)
    return attempts


def _loaded(answer: Answer) -> Any:
    namespace: dict[str, Any] = {"__name__": __name__}
    with suppress(Exception):  # then every attempt raises
        exec(answer.module_text, namespace)
    return namespace.get(answer.exercise.name)


def _nothing() -> None:
    """The pool's processes need no preparation."""
