"""One run of `grade`: what needs grading is graded, and the class's files are written again."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from grader.classroom import adjustments, fingerprints
from grader.classroom.jobs import Graded, Job, grade_all
from grader.classroom.publishing import publish
from grader.classroom.store import Store, in_brief, open_store, write_if_changed
from grader.handins.download import read_download
from grader.handins.handin import HandIn, some_of
from grader.handins.items import name_as_text
from grader.judging.pool import Setup
from grader.record import Adjustment, Record, from_json
from grader.reports.roster import Roster
from grader.reports.summary import Outcome
from grader.running.launchers import guarantees_of

Tracker = Callable[[Iterable[Graded], int], Iterable[Graded]]


def grade_class(
    source: Path,
    out: Path,
    setup: Setup,
    *,
    processes: int | None = None,
    roster: Roster | None = None,
    track: Tracker = lambda results, _total: results,
) -> Outcome:
    """All that could be wrong with the call is found before the first hand-in is graded."""
    download = read_download(source)
    hand_ins = {hand_in.student: hand_in for hand_in in download.hand_ins}
    with open_store(out, source) as store:
        records, damaged = store.read_all()
        adjustments_file = out / adjustments.FILE_NAME
        adjustments.ensure_file(adjustments_file, records.values())
        renamed = _renamed(records, hand_ins)
        kept = {name: records[name] for name in sorted(records.keys() - hand_ins.keys() - renamed)}
        adjusted = adjustments.read_adjustments(adjustments_file, [*hand_ins, *kept])
        if roster:
            roster.require_some_of([*hand_ins.values(), *kept.values()])

        course = fingerprints.course_fingerprint(setup)
        guarantees = guarantees_of(setup.confinement)
        place = name_as_text(os.fsencode(source.resolve()))
        due = {}
        for name, hand_in in hand_ins.items():
            fingerprint = fingerprints.fingerprint(course, hand_in)
            job = Job(hand_in, place, fingerprint, adjusted.get(name, []), guarantees)
            if _is_due(job, records.get(name)):
                due[name] = job
        rivals = {name: job for name, job in due.items() if _has_rival(job, records.get(name))}
        outdated = [name for name, job in rivals.items() if _is_older(job, records[name], store)]
        jobs = [due[name] for name in due if name not in outdated]
        for graded in track(grade_all(jobs, setup, processes), len(jobs)):
            _save(store, graded, records)
        for student in renamed:
            store.retire(records.pop(student))
        for student, record in records.items():
            records[student] = _refreshed(store, record, adjusted.get(student, []))

        damaged = sorted(set(damaged) - {store.record_path(student) for student in hand_ins})
        earlier = [*kept.values(), *(records[name] for name in outdated)]
        notices = [*download.notices, *_on_earlier_runs(earlier, damaged, course)]
        notices += _listed(
            {
                "Now under a new name": sorted(renamed),
                "Not graded again, as another input held a later hand-in of theirs": outdated,
                "Graded in place of another input's hand-in of that name, whose record is now in "
                "replaced/": sorted(rivals.keys() - outdated),
            }
        )
        ordered = sorted(records.values(), key=lambda each: (each.student.casefold(), each.student))
        outcome = Outcome(ordered, graded=len(jobs), notices=notices)
        publish(store, outcome, roster)
        return outcome


def _is_due(job: Job, record: Record | None) -> bool:
    return record is None or record.score is None or record.fingerprint != job.fingerprint


def _has_rival(job: Job, record: Record | None) -> bool:
    """Whether the student has a grade for other work, which came from another input."""
    if record is None or record.score is None or record.source == job.source:
        return False
    return fingerprints.is_other_work(record, job.fingerprint)


def _is_older(job: Job, record: Record, store: Store) -> bool:
    """Running the first download again must not undo a hand-in that came later, by itself."""
    times = job.hand_in.origin.submitted_at, record.origin.submitted_at
    if times[0] and times[1] and times[0] != times[1]:
        return times[0] < times[1]
    return store.has_replaced(record.student, job.fingerprint)


def _renamed(records: dict[str, Record], hand_ins: dict[str, HandIn]) -> set[str]:
    """The earlier names of students whom the platform now calls something else."""
    present = {(each.origin.platform, each.origin.user_id) for each in hand_ins.values()}
    return {
        student
        for student, record in records.items()
        if student not in hand_ins and record.origin.user_id
        if (record.origin.platform, record.origin.user_id) in present
    }


def _save(store: Store, graded: Graded, records: dict[str, Record]) -> None:
    new = in_brief(from_json(graded.record))
    old = records.get(new.student)
    if old and old.score is not None:
        is_other_work = fingerprints.is_other_work(old, new.fingerprint)
        if is_other_work or new.score is None:
            store.keep_copy(old)
    store.write(new.student, graded.record, graded.page)
    records[new.student] = new


def _refreshed(store: Store, record: Record, wanted: list[Adjustment]) -> Record:
    """New adjustments and lost pages need no grading."""
    if record.adjustments == wanted and store.page_path(record.student).exists():
        return record
    whole = adjustments.adjust(store.read(record.student), wanted)
    files = Graded.of(whole)
    write_if_changed(store.page_path(record.student), files.page)
    if record.adjustments != wanted:
        write_if_changed(store.record_path(record.student), files.record)
    return in_brief(whole)


def _on_earlier_runs(kept: list[Record], damaged: list[Path], course: str) -> list[str]:
    outdated = [each for each in kept if fingerprints.course_part(each) != course]
    lists = {
        "Kept from an earlier run, and not from this input": [each.student for each in kept],
        "Of those, graded under other checks or settings": [each.student for each in outdated],
        "Damaged or misnamed records, left out of the grades": [each.name for each in damaged],
    }
    return _listed(lists)


def _listed(lists: dict[str, list[str]]) -> list[str]:
    return [f"{title}: {some_of(names)}." for title, names in lists.items() if names]
