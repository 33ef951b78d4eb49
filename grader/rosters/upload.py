"""upload.csv: the identity columns, our column with its comments, the graded rows, and no more.

An importer posts every cell that it is given, a blank one too. So whatever has no new grade is left
out, and cannot erase or revert what was entered on the platform since the roster was downloaded.
"""

import csv
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence

from grader.record import Record, Scale
from grader.rosters.comments import merged, short_comment
from grader.rosters.gradebook import Gradebook
from grader.rosters.history import ChangedGrade
from grader.rosters.sheets import grade_in
from grader.views.cells import points

Claims = Mapping[int, Sequence[Record]]  # the records that claim each `Person.row`


def scale_of(book: Gradebook, record: Record) -> Scale:
    return Scale(maximum=book.maximum or record.max_score, is_capped=book.platform == "moodle")


def grades_to_upload(book: Gradebook, claims: Claims) -> dict[int, float]:
    """For each row that takes a grade and has exactly one, that grade as the sheet gives it."""
    return {
        row: round(scale_of(book, record).grade(record.score, record.max_score), 2)
        for row, claim in claims.items()
        if len(claim) == 1 and row not in book.left_alone
        for record in claim
        if record.score is not None
    }


def upload_sheet(
    book: Gradebook, claims: Claims, records: Sequence[Record], kept: Mapping[int, ChangedGrade]
) -> tuple[bytes, list[str]]:
    """The sheet, and notices. The rows in `kept` keep the grade that the platform has."""
    rows, grades = [], grades_to_upload(book, claims)
    lists: dict[str, list[str]] = defaultdict(list)
    for person in book.people:
        claim = claims.get(person.row, ())
        who = person.label if person.name else person.label.strip("()")
        if person.row in book.left_alone:
            lists[f"Left alone, as {book.left_alone[person.row]}"].append(who)
        elif not claim:
            lists["On the sheet, but with no hand-in"].append(who)
        elif len(claim) > 1 and all(each.score is not None for each in claim):
            names = " and ".join(each.student for each in claim)
            lists["Left out, since several hand-ins fit"].append(f"{who}: {names}")
        elif any(each.score is None for each in claim):
            lists["Held, and left out, so any grade uploaded before still stands"].append(who)
        elif changed := kept.get(person.row):
            if changed.choice:  # the others come first in the summary
                title = "Left out with their feedback, as you keep the platform's grade"
                lists[title].append(f"{who}: {changed.both}")
        else:
            scale, grade = scale_of(book, claim[0]), grades[person.row]
            if scale.is_capped and (claim[0].score or 0) > claim[0].max_score:
                lists["Cut to the maximum, as Moodle takes no more"].append(who)
            elif book.platform == "brightspace" and grade > scale.maximum:
                lists['Above the maximum, which needs the item\'s "Can Exceed"'].append(who)
            before = grade_in(book.grades.get(person.row, ""))
            if before is not None and points(before) != points(grade):
                change = f"{who}: {points(before)} becomes {points(grade)}"
                lists["The upload replaces a grade that the sheet has"].append(change)
            row = list(book.rows[person.row])
            row[book.column] = points(grade).replace(".", book.decimal_mark)
            if book.comments is not None:
                ours = short_comment(claim[0], scale)
                is_html = person.row not in book.plain_comments
                row[book.comments] = merged(ours, row[book.comments], is_html)
            rows.append(row)
    placed = {record.student for claim in claims.values() for record in claim}
    graded = (record.student for record in records if record.score is not None)
    if unplaced := [student for student in graded if student not in placed]:
        lists["Handed in, but not on the sheet, or not told apart there"] = unplaced
    scaled = f"out of its {points(book.maximum)} points" if book.maximum else "not scaled"
    count = f"{len(rows):,} grade{'s' * (len(rows) != 1)}"
    notices = [f"The sheet's column {book.head[0][book.column]!r} got {count}, {scaled}."]
    notices += [f"{what} ({len(who):,}): {'; '.join(who)}." for what, who in lists.items()]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=book.separator,
        lineterminator="\n",
        quoting=csv.QUOTE_ALL if book.platform == "blackboard" else csv.QUOTE_MINIMAL,
    ).writerows(book.head + rows)
    return text.getvalue().encode(errors="replace"), notices
