"""Writes decisions into their files. The caller holds the folder's lock."""

import uuid
from collections.abc import Callable, Mapping
from typing import Any

from grader.decisions.digests import work_digests
from grader.decisions.entries import AdjustmentsFile, ClassFile, StudentFile
from grader.decisions.ledger import (
    ADJUSTMENTS,
    CLASS,
    RUBRICS,
    Ledger,
    Location,
    Rubrics,
    Subject,
    keys_of,
    usual_marks,
)
from grader.decisions.marks import causes_of
from grader.errors import UsageError
from grader.record import Record

Values = Mapping[str, Any]
_STUDENT_FILE_HEADER = """\
# `about` ties a decision to the work that it was made on. If that changes, the grade is held.
# Then delete the `about` line to confirm the decision, or the whole table to drop it.
"""
_CLASS_FILE_HEADER = """\
# A mistake's `score` is for those who made it and no other. All who made it get the `comment`.
"""


def decide(ledger: Ledger, graded: Record, subject: Subject, values: Values) -> None:
    """Save a decision in the student's own file. If every value is None, drop it."""
    location = ledger.locations[graded.student].get(subject)
    is_empty = all(each is None for each in values.values())
    values = {**values, "about": work_digests(graded, *subject)[0]}
    if is_empty:
        if location:
            ledger.change(location, None)
    elif location and location.schema is StudentFile:
        ledger.change(location, values)
    else:
        path = ledger.file_of(graded.student)
        if not path.exists():
            ledger.append(path, StudentFile, {"student": graded.student}, _STUDENT_FILE_HEADER)
        ledger.change(Location(path, StudentFile, keys_of(subject)), values)
        if location:  # it was typed into adjustments.toml
            ledger.change(location, None)


def enter(ledger: Ledger, student: str, kind: str, values: Values) -> None:
    """Save an entry in adjustments.toml. An extension or absence replaces the earlier one."""
    if location := ledger.locations[student].get((kind, "")):
        ledger.change(location, values)
    else:
        entry = {"student": student, **values}
        ledger.append(ledger.folder / ADJUSTMENTS, AdjustmentsFile, {kind: [entry]})


def confirm(
    ledger: Ledger, everyone: Mapping[str, Record], graded: Record, subject: Subject
) -> None:
    """Let an outdated decision apply to the work as it is now."""
    (kind, id), own = subject, ledger.of(graded.student)
    if kind == "mistake":
        for cause in _outdated_causes(ledger, graded, id):
            rule = own.mistakes[id][cause]
            mark_mistake(ledger, everyone, id, cause, rule.score, rule.comment)
        return
    location = _location_of(ledger, graded.student, subject)
    if kind == "absent" and own.absent:
        values = {"accept": None, "score": own.absent.score, "reason": own.absent.reason or None}
        decide(ledger, graded, ("hand_in", ""), values)
        ledger.change(location, None)
    elif not (present := work_digests(graded, kind, id)):
        raise UsageError(f"{id} is not in the assignment, so this can only be dropped.")
    elif kind == "question" and (given := own.questions[id].items):
        items = ledger.rubrics[id].items if id in ledger.rubrics else {}
        ledger.change(location, {"items": [it for it in given if it in items], "about": present[0]})
    else:
        ledger.change(location, {"about": present[0]})


def drop(ledger: Ledger, graded: Record | None, student: str, subject: Subject) -> None:
    if subject[0] == "mistake" and graded:
        causes = _outdated_causes(ledger, graded, subject[1])
        for location in reversed([*_mistake_locations(ledger, subject[1], causes)]):
            ledger.change(location, None)
    else:
        ledger.change(_location_of(ledger, student, subject), None)


def mark_mistake(
    ledger: Ledger,
    everyone: Mapping[str, Record],
    exercise: str,
    cause: str,
    score: float | None,
    comment: str,
) -> None:
    location = next(iter(_mistake_locations(ledger, exercise, [cause])), None)
    values: dict[str, Any] = {"score": score, "comment": comment or None}
    values |= usual_marks(everyone.values(), exercise, cause)
    if score is None and not comment:
        if location:
            ledger.change(location, None)
    elif "automatic" not in values:
        raise UsageError(f"Nobody has made the mistake {cause!r} in {exercise}.")
    elif location:
        ledger.change(location, values)
    else:
        entry = {"exercise": exercise, "cause": cause, **values}
        ledger.append(ledger.folder / CLASS, ClassFile, {"mistake": [entry]}, _CLASS_FILE_HEADER)


def name_owner(ledger: Ledger, hand_in: str, person: str) -> None:
    if location := ledger.locations[hand_in].get(("owner", "")):
        ledger.change(location, {"person": person})
    else:
        entry = {"hand_in": hand_in, "person": person}
        ledger.append(ledger.folder / CLASS, ClassFile, {"owner": [entry]}, _CLASS_FILE_HEADER)


def decide_platform_grade(
    ledger: Ledger, person: str, is_theirs: Callable[[str], bool], values: Values
) -> None:
    """It replaces the entries that name this person in any way. If every value is None, drop it."""
    path = ledger.folder / CLASS
    for number, each in reversed([*enumerate(ledger.class_file.platform_grade)]):
        if is_theirs(each.person):
            ledger.change(Location(path, ClassFile, ("platform_grade", number)), None)
    if any(each is not None for each in values.values()):
        entry = {"person": person, **values}
        ledger.append(path, ClassFile, {"platform_grade": [entry]}, _CLASS_FILE_HEADER)


def set_item(
    ledger: Ledger, question: str, max_score: float, id: str | None, text: str, points: float
) -> str:
    if not text.strip():
        raise UsageError("An item needs a text.")
    if not abs(points) <= max_score:
        raise UsageError(f"An item is worth at most the question's {max_score:g} points.")
    path, rubric = ledger.folder / RUBRICS, ledger.rubrics.get(question)
    if not rubric:
        ledger.append(path, Rubrics, {question: {"out_of": max_score}})
    # A new id is random: answers may still list the id of an item that was dropped.
    id, scale = id or uuid.uuid4().hex[:6], rubric.out_of / max_score if rubric else 1
    values = {"text": text, "points": round(points * scale, 6)}
    ledger.change(Location(path, Rubrics, (question, "items", id)), values)
    return id


def drop_item(ledger: Ledger, question: str, id: str) -> None:
    if question not in ledger.rubrics or id not in ledger.rubrics[question].items:
        raise UsageError(f"The rubric has no item {id!r}.")
    ledger.change(Location(ledger.folder / RUBRICS, Rubrics, (question, "items", id)), None)


def _location_of(ledger: Ledger, student: str, subject: Subject) -> Location:
    if location := ledger.locations[student].get(subject):
        return location
    raise UsageError("There is no such decision any more.")


def _mistake_locations(ledger: Ledger, exercise: str, causes: list[str]) -> list[Location]:
    return [
        Location(ledger.folder / CLASS, ClassFile, ("mistake", number))
        for number, each in enumerate(ledger.class_file.mistake)
        if each.exercise == exercise and each.cause in causes
    ]


def _outdated_causes(ledger: Ledger, graded: Record, exercise: str) -> list[str]:
    rules = ledger.of(graded.student).mistakes.get(exercise, {})
    return [
        cause
        for result in graded.exercises
        if result.id == exercise
        for cause in causes_of(result)
        if cause in rules and rules[cause].out_of not in (None, result.max_score)
    ]
