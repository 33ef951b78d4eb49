"""Makes one exercise's table: what the catalogue's mistakes give, alone and combined.

A table has a block of columns for each run of a trial. Blocks are made independently, so after a
change to one check the others are copied from the earlier table.
"""

import io
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from itertools import combinations, islice
from typing import Any

import numpy as np

from grader.course import lookalikes
from grader.course.bank import Bank, CaseSet
from grader.course.check_definition import checks_of
from grader.course.course import SOLUTIONS, Course
from grader.course.diagnosing import symptoms_of
from grader.course.lookalikes import CELL, PASSED, VALUE, Table
from grader.course.outline import Exercise
from grader.course.seeding import same_draws, seed_everything
from grader.course.support import solution_with_imports
from grader.errors import UsageError
from grader.hashing import digest
from grader.judging.course_code import CourseCode
from grader.judging.course_files import files_digest
from grader.judging.oracles import try_here
from grader.judging.verdicts import Group
from grader.proof.catalogue import Answer, Entry, answers_to, texts_in
from grader.worker.mount import Mount

_MAX_COMBINATIONS = 300  # per exercise
_MISTAKES_IN_TRIPLES = 12  # only the commonest
_COST_OF_A_MISTAKE = 8  # a further one makes a combination as rare as this many places in the list
_CASES_PER_COMBINATION = 8  # of each run of a trial
_EMPTY = Table({}, [], [], b"")

_Row = tuple[int, ...]  # the places of its mistakes among those that have a diagnosis


class _Block:
    """The columns of one run: a cell for each of its checks on each of its cases."""

    def __init__(self, group: Group, case_set: CaseSet, version: str, package: str) -> None:
        self.version, self._group, self._case_set = version, group, case_set
        self._package = package  # of the solutions
        keys = [
            [lookalikes.key_of(it.name, case) for it in group.checks] for case in case_set.cases
        ]
        self.columns = list(dict.fromkeys(key for each in keys for key in each))
        self._places = [[self.columns.index(key) for key in each] for each in keys]
        self._first = sorted({at for each in self._places[:_CASES_PER_COMBINATION] for at in each})
        self._judged: dict[object, np.ndarray] = {}  # many mistakes give the same outcome

    def of_mistake(self, answer: Answer, cases: int | None = None) -> np.ndarray:
        """In this process, which is far quicker than a worker. The code is the author's own."""
        seed_everything()
        loaded, check, row = _loaded(answer, self._package), self._group.checks[0], self._empty()
        for number, case in enumerate(self._case_set.cases[:cases]):
            outcome = try_here(check, loaded, self._case_set.given[number], case)
            key = number, outcome.seen, outcome.raised and outcome.raised.kind
            if key not in self._judged or check.oracle:
                attempts = self._group.judge([case], [outcome])
                self._judged[key] = np.array([*map(lookalikes.cell_of, attempts)], CELL)
            row[self._places[number]] = self._judged[key]
        return row

    def of_combination(self, answer: Answer, parts: Sequence[np.ndarray]) -> np.ndarray:
        """It is run only if two of its mistakes show here. Otherwise one's cells are copied."""
        showing = [part for part in parts if (part["kind"][self._first] != PASSED).any()]
        if len(showing) > 1:
            return self.of_mistake(answer, _CASES_PER_COMBINATION)
        row = self._empty()
        row[self._first] = (showing or parts)[0][self._first]
        return row

    def copied_from(self, table: Table) -> np.ndarray:
        start = table.columns.index(self.columns[0])
        return table.unpacked()[:, start : start + len(self.columns)]

    def _empty(self) -> np.ndarray:
        return np.zeros(len(self.columns), CELL)


def make_table(course: Course, exercise: Exercise, earlier: Sequence[Table] = ()) -> Table | None:
    """None if no mistake can be told by its values. `earlier` tables only save time."""
    own_texts = texts_in(course.module(exercise.module), exercise)
    texts = {it.name: it.diagnosis for it in reversed(symptoms_of(course, exercise))} | own_texts
    mistakes = [each for each in answers_to(course, exercise) if len(each.entry.diagnoses) == 1]
    mistakes = [each for each in mistakes if each.entry.diagnoses[0] in texts]
    blocks = _blocks(course, exercise)
    versions = [each.version for each in blocks]
    closest = max(earlier, key=lambda it: len({*it.versions} & {*versions}), default=_EMPTY)
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()), same_draws():
        rows, cells = _recorded(mistakes, blocks, closest)
    if not rows:
        return None
    names = [[mistakes[place].entry.diagnoses[0] for place in row] for row in rows]
    used = {name: texts[name] for each in names for name in each}
    return Table(
        texts=used,
        rows=names,
        columns=[column for each in blocks for column in each.columns],
        cells=zlib.compress(np.hstack(cells).tobytes()),
        coded=sorted(used.keys() - own_texts.keys()),
        mistakes=rows,
        versions=versions,
    )


def _blocks(course: Course, exercise: Exercise) -> list[_Block]:
    """One for each run, but for those that the author has marked as statistical."""
    bank, module = Bank(course), course.module(exercise.module)
    code = CourseCode(bank)
    catalogue = files_digest([*solution_with_imports(course, module.name), module.mistakes])
    shared = catalogue, code.of_symptoms(exercise)
    package = Mount(tuple(str(each / SOLUTIONS) for each in course.folders)).mount()
    blocks = []
    for group in Group.all_of(checks_of(course, exercise)):
        case_set = bank.case_set(group.checks[0])
        if case_set.cases and not group.checks[0].cases.statistical:
            version = digest((shared, code.of_checks(module.name, group.checks)), 16)
            blocks.append(_Block(group, case_set, version, package))
    return blocks


def _recorded(
    mistakes: list[Answer], blocks: list[_Block], earlier: Table
) -> tuple[list[_Row], list[np.ndarray]]:
    """The rows, and each block's cells. A mistake gets a row if it gives some wrong value."""
    done = {each: each.copied_from(earlier) for each in blocks if each.version in earlier.versions}
    alone = {each: [*map(each.of_mistake, mistakes)] for each in blocks if each not in done}
    old = [row[0] for row in earlier.mistakes if len(row) == 1]
    showing = {at for cells in alone.values() for at in _with_values(cells)}
    showing |= {old[at] for cells in done.values() for at in _with_values(cells[: len(old)])}
    singles = sorted(showing)
    if not done:
        combined = dict(islice(_combinations(mistakes, singles), _MAX_COMBINATIONS))
    elif singles == old:
        combined = {row: _combined(mistakes, row) for row in earlier.mistakes[len(old) :]}
    else:  # other mistakes have rows now, so other combinations have too
        return _recorded(mistakes, blocks, _EMPTY)
    for block, cells in alone.items():
        rows = [cells[at] for at in singles]
        for row, answer in combined.items():
            rows.append(block.of_combination(answer, [cells[at] for at in row]))
        done[block] = np.array(rows, CELL)
    return [*((at,) for at in singles), *combined], [done[each] for each in blocks]


def _with_values(rows: Sequence[np.ndarray] | np.ndarray) -> list[int]:
    return [at for at, row in enumerate(rows) if (row["kind"] == VALUE).any()]


def _combinations(mistakes: list[Answer], places: list[int]) -> Iterator[tuple[_Row, Answer]]:
    """Answers with two or three of the mistakes at these places.

    The catalogue lists the commonest mistakes first, so early entries are preferred, and pairs.
    """
    edits = [at for at in places if mistakes[at].entry.edit and not mistakes[at].entry.body]
    groups = [
        *combinations(range(len(edits)), 2),
        *combinations(range(min(len(edits), _MISTAKES_IN_TRIPLES)), 3),
    ]
    for group in sorted(groups, key=lambda group: sum(group) + _COST_OF_A_MISTAKE * len(group)):
        row = tuple(edits[rank] for rank in group)
        answer = _combined(mistakes, row)
        is_each_new = len(set(answer.entry.diagnoses)) == len(row)
        if is_each_new and len(answer.entry.edit) == sum(
            len(mistakes[at].entry.edit) for at in row
        ):
            with suppress(UsageError, SyntaxError):  # one edit has undone what another needs
                if answer.code:
                    yield row, answer


def _combined(mistakes: list[Answer], row: _Row) -> Answer:
    entries = [mistakes[place].entry for place in row]
    entry = Entry(
        " + ".join(each.name for each in entries),
        [each.diagnoses[0] for each in entries],
        edit={old: new for each in entries for old, new in each.edit.items()},
        before="\n".join(each.before for each in entries),
    )
    return replace(mistakes[row[0]], entry=entry)


def _loaded(answer: Answer, package: str) -> Any:
    """It stands in the solutions' package, since it may import another module's."""
    namespace: dict[str, Any] = {"__name__": __name__, "__package__": package}
    with suppress(Exception):  # then every attempt raises
        exec(answer.code, namespace)
    return namespace.get(answer.exercise.name)
