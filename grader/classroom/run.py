"""One run of `grade`: what needs grading is graded, and the class's files are written again."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from grader.classroom import adjustments
from grader.classroom.current import plan_run
from grader.classroom.fingerprints import Fingerprints
from grader.classroom.jobs import Graded, Shared, grade_all
from grader.classroom.new_points import apply_points
from grader.classroom.notices import on_moves, on_records
from grader.classroom.publishing import publish, withdraw_sheets
from grader.classroom.remembered import place_of, remember_notices
from grader.classroom.rescaling import scale_for
from grader.classroom.roster import Roster
from grader.classroom.state import ClassState
from grader.classroom.store import Store, in_brief, open_store
from grader.classroom.stored_trials import keep_trials_only_of, sweep_observations
from grader.classroom.workload import workload
from grader.course.typed_toml import read_toml
from grader.decisions.entries import ClassFile
from grader.decisions.final import as_graded
from grader.decisions.ledger import CLASS
from grader.decisions.rubrics import copy_rubrics
from grader.downloads.download import read_download
from grader.handins.handin import HandIn
from grader.judging.pool import Setup
from grader.record import Record, from_json
from grader.reports.summary import Effort, Outcome
from grader.running.launchers import guarantees_of

Tracker = Callable[[Iterable[Graded], int], Iterable[Graded]]


def grade_class(
    source: Path,
    out: Path,
    setup: Setup,
    *,
    processes: int | None = None,
    roster: Roster | None = None,
    students: Sequence[str] = (),
    vet: Callable[[list[HandIn]], None] | None = None,
    on_start: Callable[[], None] = lambda: None,
    track: Tracker = lambda results, _total: results,
) -> Outcome:
    """All that could be wrong with the call is found before `on_start`, and the first grade."""
    if roster:
        owners = read_toml(out / CLASS, ClassFile).owner if out.is_dir() else []
        roster.people = roster.people.with_owners({each.hand_in: each.person for each in owners})
    deadline, ids = setup.assignment.deadline, [each.id for each in setup.assignment.exercises]
    people, place = roster.people if roster else None, place_of(source)
    download = read_download(
        source,
        setup.assignment,
        people,
        students,
        lambda name: Store(out).record_path(name).exists(),
    )
    if vet:
        vet(download.hand_ins)
    with open_store(out, source) as store:
        with store.deciding():
            stored, damaged = store.read_all()
            adjustments.ensure_file(store, stored.values())
            before = ClassState(store, stored, deadline, roster)
            records = {name: each for name, each in before.graded.items() if each.handed_in}
            if roster:
                roster.require_some_of(download.hand_ins, records.values())
            plan = plan_run(download, records, store, place, people)
            staying = {name: each for name, each in stored.items() if name not in plan.retired}
            state = ClassState(store, staying, deadline, roster, plan.hand_ins)
            state.require_known_names(ids)
            before.pin()  # what was typed since the last run is about the work of that run
            on_start()
            copy_rubrics(out, setup.assignment)
            state.reload_decisions()

        has_dropped_trials = keep_trials_only_of(store, records)
        fingerprints, effort = Fingerprints.of(setup), Effort()
        work = workload(plan, records, fingerprints, state.ledger, place)
        scale = scale_for(Record(student="", score=None, max_score=setup.assignment.total), roster)
        guarantees = guarantees_of(setup.confinement)
        shared = Shared(out, guarantees, scale, fingerprints.setting, fingerprints.without_checks)
        for graded in track(grade_all(work.jobs, shared, setup, processes), len(work.jobs)):
            effort.add(graded.effort)
            with store.deciding():
                withdraw_sheets(store)
                is_sure = fingerprints.is_course_unedited()
                _save(store, graded if is_sure else graded.for_this_run_only(), records)
        if work.rescorings:
            effort.with_new_points = len(work.rescorings)
            with store.deciding():
                withdraw_sheets(store)
                apply_points(store, work.rescorings, setup.assignment, scale, processes)

        damaged = sorted(set(damaged) - {store.record_path(name) for name in plan.hand_ins})
        notices = [*download.notices, *on_records(records, plan, damaged, fingerprints)]
        with store.deciding():  # decisions may have been made meanwhile
            for name in plan.retired:
                withdraw_sheets(store)
                store.retire(records[name])
            if work.jobs or plan.retired or has_dropped_trials:
                sweep_observations(store)
            stored = store.read_all()[0]
            adjustments.ensure_file(store, stored.values())
            state = ClassState(store, stored, deadline, roster, plan.hand_ins)
            final = state.save_all()
            remember_notices(out, notices)
            notices += on_moves(plan) + state.notices(final)
            outcome = Outcome(final, graded=len(work.jobs), notices=notices, effort=effort)
            publish(store, outcome, roster)
        return outcome


def _save(store: Store, graded: Graded, records: dict[str, Record]) -> None:
    new = as_graded(in_brief(from_json(graded.record)))
    old = records.get(new.student)
    if old and (old.work or old.score is not None):
        is_grade_lost = old.score is not None and new.score is None
        if old.work != new.work or is_grade_lost:
            store.keep_copy(old)
    if graded.trials:
        store.write_trials(new.student, graded.trials)
    store.write(new.student, graded.record, graded.page)
    records[new.student] = new
