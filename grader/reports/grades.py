"""grades.csv: a row per student."""

import csv
import io

from grader.record import Record
from grader.reports.statistics import why_held
from grader.views.cells import as_text, points
from grader.views.message import printable


def grades_csv(records: list[Record]) -> bytes:
    ids = dict.fromkeys(result.id for record in records for result in record.exercises)
    ids |= dict.fromkeys(answer.id for record in records for answer in record.written)
    if any(record.lateness and record.lateness.penalty for record in records):
        ids["late_penalty"] = None
    columns = ["student", "score", "max_score", *ids, "adjustment", "late", "submitted_at", "flags"]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows(map(_row, records))
    return text.getvalue().encode()


def _row(record: Record) -> dict[str, str]:
    days = record.lateness.days if record.lateness else None
    row = {
        "student": as_text(record.student),
        "max_score": points(record.max_score),
        "late": {True: "yes", False: "no", None: ""}[True if days else record.origin.late],
        "submitted_at": record.origin.submitted_at or "",
    }
    if record.score is None:  # no marks at all, since their sum would pass for a score
        flags = ["Held:", *dict.fromkeys([*why_held(record), *record.flags])]
    else:
        flags, adjustments = record.flags, [each.points for each in record.adjustments]
        if record.overall_mark is None:  # or else the answers' marks do not count
            row |= {result.id: points(result.final_score) for result in record.exercises}
            row |= {answer.id: points(answer.score) for answer in record.written}
        if record.lateness and record.lateness.penalty:
            row["late_penalty"] = points(-record.lateness.penalty)
        row["score"] = points(record.score)
        row["adjustment"] = points(sum(adjustments) if adjustments else None)
    return row | {"flags": as_text(printable(" ".join(flags)))}
