"""Decides whether marks may count, or must be held because we could not see all the work."""

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from grader.course.outline import Exercise
from grader.judging.choosing import MAX_COMPARED, MAX_COPIES, Choice
from grader.judging.examiner import Examined
from grader.submission.files import Unread, is_code, stem
from grader.submission.program import Program
from grader.submission.published import solved_in
from grader.submission.source import Source, Submission
from grader.words import some_of
from grader.worker.imports import PROVIDED
from grader.worker.protocol import Raised

_MAX_REASONS = 5
_ASK_FOR_A_COPY = "To settle this, hand in a readable copy, and grade that."
_NOT_FOUND = re.compile(r"No module named '(\w+)")
_NOT_IN_MODULE = re.compile(r"(?:^module|^cannot import name '\w+' from) '(\w+)")


@dataclass
class Doubts:
    held: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the student and the instructor
    flags: list[str] = field(default_factory=list)  # for the instructor alone


def doubts_on(
    program: Program,
    choice: Choice,
    examined: Mapping[Exercise, Examined],
    assigned: Collection[Exercise],
) -> Doubts:
    """Nothing is held that could not have changed a mark."""
    submission, doubts = program.submission, Doubts()
    lost = {key: each for key, each in examined.items() if each.result.status != "passed"}
    for unread in submission.unread:
        if _may_matter(unread, program, list(lost)):
            doubts.held.append(f"{unread.sentence} {_ASK_FOR_A_COPY}")
        elif unread.may_be_work:
            doubts.notes.append(f"{unread.sentence} No mark depends on it.")
    if len(lost) == len(examined) and not (doubts.held or _has_answers(program, assigned)):
        doubts.held.append(_nothing_found(submission))
    doubts.held += _untried_copies(choice, list(lost))
    for exercise, each in lost.items():
        _add_doubts_on_errors(exercise, each, program, doubts)
    doubts.notes += _empty_files(program, list(lost))
    doubts.notes += _published_files(program, list(lost))
    lists = doubts.held, doubts.notes, doubts.flags
    return Doubts(*(list(dict.fromkeys(each))[:_MAX_REASONS] for each in lists))


def lost_to_webassembly(
    examined: Mapping[Exercise, Examined], lacking: Mapping[str, str]
) -> list[str]:
    """An answer that missed something there may be right natively."""
    return [
        f"{exercise.id} does not pass, but may be right: it relies on {lacking[exercise.id]}, "
        "which WebAssembly lacks. To settle this, grade on Linux, or give the mark by hand."
        for exercise, each in examined.items()
        if exercise.id in lacking and each.result.status != "passed"
    ][:_MAX_REASONS]


def lost_to_the_machine(
    examined: Mapping[Exercise, Examined], disturbed: Collection[str]
) -> list[str]:
    """Any mark may depend on such a trial, through a skipped statement or the choice of a copy."""
    if not disturbed or all(each.result.status == "passed" for each in examined.values()):
        return []
    return [
        f"The worker for {some_of(sorted(disturbed), 3)} was killed or stalled, as on a machine "
        "that is short of memory or overloaded. To settle this, run the command again. If it "
        "happens every time, the answer is the cause."
    ]


def _untried_copies(choice: Choice, lost: list[Exercise]) -> Iterator[str]:
    for module, copies in choice.untried.items():
        if copies and any(each.module == module for each in lost):
            yield (
                f"There are more than {MAX_COPIES} differing copies of {module}, or {MAX_COMPARED} "
                f"in all, so {some_of([each.name for each in copies], 3)} went untried. "
                "To settle this, hand in only the copy that counts."
            )


def _may_matter(unread: Unread, program: Program, lost: list[Exercise]) -> bool:
    """Whether the code of an answer that lost marks names this file, or it may hold that answer."""
    homes = dict.fromkeys(filter(None, map(program.home, lost)))
    if any(program.neighbours(home).mentions(unread.path) for home in homes if unread.path):
        return True
    if is_code(unread.path) and (module := stem(unread.path)) in program.course.names:
        packed = program.submission.manifest_of(unread.path)
        chosen = packed.files.get(module) if packed else None  # the copies that `pack` chose
        may_count = chosen is None or unread.path.endswith(tuple(chosen))
        return may_count and any(each.module == module for each in lost)
    if unread.may_hold_code:
        return bool(lost)
    letters = unread.content.replace(b"\0", b"")  # enough to find a name in UTF-16
    return bool(letters.strip()) and any(
        each.name.encode() in letters or not program.home(each) for each in lost
    )


def _has_answers(program: Program, exercises: Collection[Exercise]) -> bool:
    """An untouched stub counts, and earns 0."""
    homes = {each.module: home for each in exercises if (home := program.home(each))}
    return any(_names_any(home, program.course.names[module]) for module, home in homes.items())


def _names_any(source: Source, names: list[str]) -> bool:
    return any(name in source.text for name in names)


def _nothing_found(submission: Submission) -> str:
    paths = sorted({*submission.files, *(each.path for each in submission.unread)})
    own = [path for path in paths if path not in submission.from_kit] or paths
    what = f"it holds only {some_of(own)}" if own else "it is empty"
    return (
        f"No answers were found in the hand-in: {what}. To settle this, hand in the right files "
        "and grade those, or give the mark by hand."
    )


def _add_doubts_on_errors(
    exercise: Exercise, examined: Examined, program: Program, doubts: Doubts
) -> None:
    """Some errors are not the student's, if their Python is newer than this one."""
    ours, home = sys.version_info[:2], program.home(exercise)
    packed = program.submission.manifest_of(home.name) if home else None
    theirs = (packed and packed.python) or (home and home.python) or ours
    for error in examined.errors:
        missing = _NOT_FOUND.match(error.text)
        if missing and missing[1] not in PROVIDED.union(program.course.imports_of(exercise.name)):
            doubts.flags.append(f"Marks were lost for want of {missing[1]}, which is not provided.")
        if error.kind == "PermissionError":
            doubts.flags.append(f"Marks were lost to a refusal: {error.text}")
        if not _may_be_for_want_of_a_newer_python(error):
            continue
        cause = f"{exercise.id} ends in {error.kind} under Python {ours[0]}.{ours[1]}"
        if theirs > ours and (not packed or exercise.id in packed.passed):
            version = f"Python {theirs[0]}.{theirs[1]}"
            doubts.held.append(
                f"{cause}, but was written with {version}. To settle this, grade with {version}."
            )
        elif not packed:
            doubts.flags.append(f"{cause}. Was it written for a newer one?")


def _may_be_for_want_of_a_newer_python(error: Raised) -> bool:
    named = _NOT_IN_MODULE.match(error.text)
    return error.kind == "SyntaxError" or bool(named and named[1] in sys.stdlib_module_names)


def _published_files(program: Program, lost: list[Exercise]) -> Iterator[str]:
    for exercise in lost:
        home = program.home(exercise)
        for source in program.neighbours(home).sources if home else ():
            if exercise.id in solved_in(source):
                yield f"{source.name} is a published solution. It earns nothing for what it solves."


def _empty_files(program: Program, lost: list[Exercise]) -> Iterator[str]:
    for module in dict.fromkeys(each.module for each in lost):
        source = program.modules.get(module)
        if source and not _names_any(source, program.course.names[module]):
            state = "defines none of its exercises" if source.text.strip() else "is empty"
            yield f"{source.name} {state}."
