"""The HTML pages: a student's feedback, and the instructor's report. Each is one file."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby
from statistics import fmean, median

from markupsafe import Markup

from grader.record import Record
from grader.reports import mending, statistics
from grader.reports.names import display_name, page_path
from grader.reports.templating import environment
from grader.rosters.history import ChangedGrade
from grader.views.repeats import first_with_the_same_error
from grader.words import words


def feedback_page(record: Record) -> bytes:
    grouped = groupby(record.exercises, key=lambda result: result.id.partition(".")[0])
    return _render(
        "feedback.html",
        record=record,
        modules={module: list(results) for module, results in grouped},
        faults=mending.faults(record.exercises),
        same_as=first_with_the_same_error(record.exercises),
    )


def report_page(
    records: list[Record], notices: list[str], changed: Sequence[ChangedGrade] = ()
) -> bytes:
    scores = statistics.scores(records)
    mistakes = [*statistics.common_mistakes(records), *statistics.unexplained_failures(records)]
    made: dict[str, list[int]] = {record.student: [] for record in records}
    for number, mistake in enumerate(mistakes, start=1):
        for student in mistake.students:
            made[student].append(number)
    names = {record.student: display_name(record) for record in records}
    script = files("grader.reports").joinpath("templates/report.js").read_text(encoding="utf-8")
    return _render(
        "report.html",
        records=records,
        by_name=sorted(records, key=lambda record: words(names[record.student])),
        names=names,
        paths={record.student: page_path(record.student) for record in records},
        title=next((each.title for each in records if each.title), ""),
        notices=notices,
        changed=changed,
        mean=fmean(scores) if scores else None,
        median=median(scores) if scores else None,
        spread=statistics.histogram(records),
        exercises=statistics.by_exercise(records),
        rankings=statistics.rankings(records),
        mistakes=mistakes,
        made=made,
        held=statistics.held_by_cause(records),
        looks=statistics.needing_a_look(records),
        copies=statistics.like_reference(records),
        script=Markup(script),
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
    )


def _render(template: str, **values: object) -> bytes:
    return environment().get_template(template).render(values).encode(errors="replace")
