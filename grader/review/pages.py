"""The values that each page's template is rendered with."""

from collections import Counter
from functools import partial
from typing import Any

from flask import request, url_for
from msgspec.structs import replace

from grader.classroom import remembered
from grader.classroom.editor import DecisionEditor
from grader.classroom.state import ClassState
from grader.decisions.marks import causes_of
from grader.errors import UsageError
from grader.record import Record
from grader.reports import statistics
from grader.reports.names import display_name
from grader.review import queues
from grader.review.forms import version
from grader.review.queues import Location, Queue
from grader.words import words

Values = dict[str, Any]


def link(location: Location, **arguments: Any) -> str:
    student, page, id = location
    return url_for("decision_page", page=page, student=student or None, id=id or None, **arguments)


def link_in_queue(location: Location | None) -> str:
    """The address of a page in the current queue. After the last one comes the overview."""
    return link(location, **queue_arguments()) if location else url_for("overview")


def queue_arguments() -> Values:
    return {name: request.args[name] for name in ("by", "cause") if name in request.args}


def current_queue(editor: DecisionEditor, records: list[Record], here: Location) -> Queue:
    match request.args.get("by"), here.page:
        case "platform", _:
            return queues.changed_on_platform(editor.changed_grades(records))
        case "changed", _:
            return queues.changed(records)
        case "held", _:
            return queues.held(records)
        case "look", _:
            return queues.needing_a_look(records)
        case _, "student":
            return queues.everyone(records)
        case "student", _:
            return queues.answers_of([each for each in records if each.student == here.student])
        case _, "exercise":
            return queues.exercise(records, here.id, request.args.get("cause"))
    return queues.question(records, here.id)


def overview(editor: DecisionEditor) -> Values:
    state = editor.state()
    records = state.records()
    results = [it for each in records for it in each.exercises]
    failed = [each for each in results if each.status not in ("passed", "not_started")]
    made = Counter((it.id, cause) for it in failed for cause in dict.fromkeys(causes_of(it)))
    questions = {it.id: it for each in records for it in each.written}
    return {
        "title": next((each.title for each in records if each.title), "Review"),
        "students": len(records),
        "graded": sum(each.score is not None for each in records),
        "absent": len(_without_record(editor, state)),
        "to_do": {
            "platform": queues.changed_on_platform(editor.changed_grades(records)),
            "changed": queues.changed(records),
            "held": queues.held(records),
            "look": queues.needing_a_look(records),
        },
        "questions": [(each, queues.question(records, id)) for id, each in questions.items()],
        "exercises": dict.fromkeys(each.id for each in results),
        "failed": Counter(each.id for each in failed),
        "unexplained": Counter(each.id for each in failed if not causes_of(each)),
        "decided": Counter(it.id for it in results if it.override is not None or it.comments),
        "mistakes": made.most_common(),
        "texts": {(it.id, cause.name): cause.text for it in failed for cause in it.causes},
        "rules": {(each.exercise, each.cause): each for each in editor.mistakes()},
    }


def students(editor: DecisionEditor, query: str, only_absent: bool) -> Values:
    state, wanted = editor.state(), words(query)

    def fits(record: Record) -> bool:
        own = " ".join(words(f"{display_name(record)} {record.student}"))
        return all(word in own for word in wanted)

    found = ([] if only_absent else state.records()) + _without_record(editor, state)
    return {"query": query, "found": [*filter(fits, found)] if wanted else found}


def values_for(editor: DecisionEditor, here: Location) -> Values:
    state = editor.state()
    records = state.records()
    values: Values = {"here": here, "version": partial(version, state, here)}
    if here.page in ("question", "rubric"):
        values["good_answer"], values["items"] = editor.rubric(here.id)
    if here.page == "rubric":
        answers = [it for each in records for it in each.written if it.id == here.id]
        uses = Counter(item.id for each in answers for item in each.items)
        return values | {"answer": answers[0], "uses": uses}
    record = _record(state, here.student)
    values |= {
        "record": record,
        "own": state.ledger.of(here.student),
        "outdated": [it for it in record.outdated if queues.location_of(record, it) == here],
        "queue": current_queue(editor, records, here),
        "link_in_queue": link_in_queue,
    }
    if here.page == "student":
        graded = state.graded.get(here.student, record)
        return values | {
            "graded": graded,
            "changed": [it for it in editor.changed_grades(records) if it.student == here.student],
            "deadline": remembered.deadline_of(editor.store.folder),
            "people": editor.without_hand_in() if record.handed_in and not graded.work else [],
            "looks": [it for _, reasons in statistics.needing_a_look([record]) for it in reasons],
        }
    parts = record.exercises if here.page == "exercise" else record.written
    if not (part := next((each for each in parts if each.id == here.id), None)):
        raise UsageError(f"{display_name(record)} has no {here.page} {here.id!r}.")
    others = [it for each in records for it in each.exercises if it.id == here.id]
    made = Counter(cause for each in others for cause in set(causes_of(each)))
    alone = Counter(causes[0] for each in others if len({*(causes := causes_of(each))}) == 1)
    return values | {"part": part, "causes_of": causes_of, "made": made, "alone": alone}


def _record(state: ClassState, student: str) -> Record:
    if student not in state.graded and state.resolve(student) == student:
        return replace(state.no_hand_in, student=student, person=student)
    return state.record(student)


def _without_record(editor: DecisionEditor, state: ClassState) -> list[Record]:
    labels = (each for each in editor.without_hand_in() if each not in state.graded)
    return [replace(state.no_hand_in, student=each, person=each) for each in labels]
