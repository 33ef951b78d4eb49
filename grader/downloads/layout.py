"""Tells a class from one student's work by its shape, where no roster or platform says."""

import re
from collections import Counter, defaultdict

from grader.handins.entries import Entry, by_different_students, stem_of
from grader.platforms.recognising import labels_of
from grader.words import words


def work_in(entries: list[Entry]) -> list[Entry]:
    return [each for each in entries if each.may_hold_work]


def students_in(entry: Entry) -> list[str]:
    """The names in an entry that look like different students', if it has such.

    Copies beside a student's released files, such as old/ and backup/, are that student's.
    """
    work = work_in(entry.children)
    labels = labels_of([child.name for child in work])
    if len({label.student for label in labels.values()}) > 1:
        return list(labels)
    if _is_kit(entry.children):
        return []
    own = frozenset().union(*(child.answers for child in work if child.has_course_name))
    if found := by_different_students(work, ignored=own):
        return [child.name for child in found]
    return [] if own else next(filter(None, map(students_in, work)), [])


def is_one_student(entries: list[Entry]) -> bool:
    """Whether the top level of an input is one student's files, and not a list of students."""
    if _is_kit(entries):
        return True
    work = work_in(entries)
    if any(each.has_course_name for each in work):
        return not by_different_students(work) and not any(map(students_in, work))
    return [len(each) for each in file_series(work).values()] == [len(work)]


def file_series(entries: list[Entry]) -> dict[str, list[Entry]]:
    """Files whose names differ in the module alone, such as ann_gradients.py and ann_sgd.py."""
    by_rest = defaultdict(list)
    for entry in entries:
        module, rest = entry.module_and_rest
        if module and not entry.has_course_name:
            by_rest[rest].append(entry)
    return {
        rest: files
        for rest, files in by_rest.items()
        if len({each.module_and_rest[0] for each in files}) > 1
    }


def belong_together(entries: list[Entry]) -> bool:
    """Whether a student's entries make one hand-in together, and are not versions of it."""
    if len(entries) == 1 or all(each.is_file for each in entries):
        return True
    answers = [each.answers for each in entries if each.may_hold_work]
    return all(answers) and sum(map(len, answers)) == len(frozenset().union(*answers))


def possible_sections(entries: list[Entry], course_words: set[str]) -> dict[Entry, Entry]:
    """The entries that may be a section with one student in it, each with that inner entry.

    An example is late/bob/ beside ann/: bob/ is the only work in late/, and its name has the same
    pattern as most students' entries. An inner name is no student's if it has a word of the course
    or of the outer name, or if other students use it too.
    """
    students = [each for each in work_in(entries) if not each.has_course_name]
    inside = Counter(stem for each in students for stem in {it.stem for it in each.children})
    stems = {each.stem for each in students}
    patterns = {each: {*map(_name_pattern, students_in(each) or [each.name])} for each in students}
    counts = Counter(pattern for own in patterns.values() for pattern in own)
    found = {}
    for entry in students:
        work = work_in(entry.children)
        if len(work) != 1 or work[0].has_course_name or not work[0].answers:
            continue
        inner, pattern = work[0], _name_pattern(work[0].name)
        if {*words(inner.stem)} & {*course_words, *words(entry.stem)}:
            continue
        is_usual = 2 * (counts[pattern] - (pattern in patterns[entry])) > len(students) - 1
        if inner.stem in stems or (is_usual and inside[inner.stem] == 1):
            found[entry] = inner
    return found


def _name_pattern(name: str) -> str:
    """The same for `ann_lee.zip` and `bob_roe.zip`, but not for `Ann Lee.zip` or `ann_lee/`."""
    stem = stem_of(name)
    letters = re.sub(r"[^\W\d_]+", lambda word: "A" if word[0][0].isupper() else "a", stem)
    return re.sub(r"\d+", "0", letters) + name[len(stem) :]


def _is_kit(entries: list[Entry]) -> bool:
    has_exercises = any(each.is_folder and each.has_course_name for each in entries)
    return has_exercises and any(each.name == "pyproject.toml" for each in entries)
