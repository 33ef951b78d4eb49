"""Marks hand-ins in the pool's processes. No fault there becomes a zero, or stops the others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from grader.classroom.amending import amended
from grader.classroom.current import identified
from grader.classroom.decoding import decoded
from grader.classroom.new_points import with_points
from grader.classroom.store import Store
from grader.classroom.stored_trials import Basis, StoredTrials, packed_trials, read_trials
from grader.classroom.versions import Versions
from grader.course.assignment import Assignment
from grader.decisions.entries import Decisions
from grader.decisions.final import as_graded, final_record
from grader.errors import GraderFault
from grader.handins.handin import HandIn
from grader.handins.reading import read_hand_in
from grader.judging.cache import TrialCache, TrialResult
from grader.judging.marking import Marker, reference_submission
from grader.judging.observations import Observations
from grader.judging.pool import Setup, run_jobs
from grader.processes import usable_cores
from grader.proof.recording import record_mistakes
from grader.record import Fingerprint, Record, Scale, from_json, to_json
from grader.reports.pages import feedback_page
from grader.reports.summary import Effort
from grader.submission.written import written_answers
from grader.words import some_of


@dataclass(frozen=True, eq=False)
class Job:
    hand_in: HandIn
    source: str
    fingerprint: Fingerprint
    decisions: Decisions
    has_record: bool  # from an earlier run, whose trials may then serve


@dataclass(frozen=True)
class Shared:
    """What is the same for all the jobs of a run."""

    out: Path
    guarantees: list[str]
    scale: Scale | None
    setting: str  # this hash and the next are those of `Fingerprints`
    without_checks: str


@dataclass(frozen=True)
class Graded:
    """A student's files, and what it took to make them."""

    record: bytes
    page: bytes
    trials: bytes | None = None
    effort: Effort = field(default_factory=Effort)

    def for_this_run_only(self) -> "Graded":
        """The next run makes its record again, and gets none of its trials."""
        record = from_json(self.record)
        record.fingerprint = str(Fingerprint.of(record)._replace(hand_in=""))
        return replace(self, record=to_json(record), trials=None)


@dataclass(frozen=True)
class _SelfTest:
    """What marking the reference has shown."""

    problem: str = ""  # completes "The reference ..."


def grade_all(
    jobs: list[Job], shared: Shared, setup: Setup, processes: int | None
) -> Iterator[Graded]:
    """Nothing is yielded until the reference has earned full marks in the same pool."""
    if not jobs:
        return
    record_mistakes(setup.assignment)
    waiting: list[Graded] = []
    is_proven = False
    processes = min(processes or usable_cores(), len(jobs) + 1)
    for result in _results([None, *jobs], shared, setup, processes):
        if isinstance(result, Graded):
            waiting.append(result)
        elif result.problem:
            raise GraderFault(f"Nothing was graded, because the reference {result.problem}")
        else:
            is_proven = True
        while is_proven and waiting:
            yield waiting.pop()


def _results(
    jobs: list[Job | None], shared: Shared, setup: Setup, processes: int
) -> Iterator[Graded | _SelfTest]:
    """When a process dies, the oldest job is tried alone, which in the end finds the cause."""
    pending, work = dict.fromkeys(jobs), partial(_work, shared)
    while pending:
        try:
            for job, result in run_jobs(work, list(pending), setup, processes):
                del pending[job]
                yield result
        except GraderFault:
            suspect = next(iter(pending))
            del pending[suspect]
            try:
                yield from (result for _, result in run_jobs(work, [suspect], setup, 1))
            except GraderFault as fault:
                if suspect is None:
                    raise
                yield _ungraded(suspect, shared, fault, setup.assignment, setup.seed)


def _work(shared: Shared, marker: Marker, job: Job | None) -> Graded | _SelfTest:
    """Without a job it marks the reference."""
    if job is None:
        return _SelfTest(_reference_problem(marker))
    assignment, seed = marker.assignment, marker.examiner.bank.seed
    if job.hand_in.held:
        return _held(job, shared, job.hand_in.held, assignment, seed)
    try:
        return _marked(job, shared, marker)
    except Exception as fault:
        return _ungraded(job, shared, fault, assignment, seed)


def _marked(job: Job, shared: Shared, marker: Marker) -> Graded:
    assignment, student, store = marker.assignment, job.hand_in.student, Store(shared.out)
    submission = read_hand_in(job.hand_in, marker.course)
    stored = read_trials(store.trials_path(student)) if job.has_record else StoredTrials()
    versions = _versions(marker, shared.setting)
    trials = TrialCache(stored.results, versions.of, Observations(store.observed))

    def basis(results: dict[str, TrialResult]) -> Basis:
        """An exercise of an earlier assignment may have had a trial too."""
        ids = {it.id for it in assignment.exercises} | {it.result.id for it in results.values()}
        of_each = {it.id: versions.of(it) for it in marker.course.exercises if it.id in ids}
        return Basis(job.fingerprint, shared.without_checks, of_each)

    record = None
    if job.has_record:
        old = as_graded(store.read(student))
        record = amended(old, stored, basis(stored.results), submission, marker, trials)
    if not record:
        marked = marker.mark_in_detail(submission, student, cache=trials)
        record = marked.record
        record.written = written_answers(submission, assignment.questions, decoded)
        job = _to_be_repeated(job) if marked.is_disturbed else job
    return replace(
        _finished(job, shared, record, assignment),
        trials=packed_trials(StoredTrials(basis(trials.used), trials.used)),
        effort=Effort(Counter(trials.tried), trials.judged_again, trials.reused),
    )


@cache
def _versions(marker: Marker, setting: str) -> Versions:
    return Versions(marker.examiner.bank, setting)


def _reference_problem(marker: Marker) -> str:
    try:
        results = marker.mark(reference_submission(marker.course), "reference").exercises
    except Exception as fault:
        return f"could not be marked: {_described(fault)}"
    failed = [f"{each.id} ({each.status})" for each in results if each.status != "passed"]
    advice = "Are the limits too tight? `sgdkit verify` shows more."
    return f"does not pass {some_of(failed, 3)}. {advice}" if failed else ""


def _ungraded(
    job: Job, shared: Shared, fault: Exception, assignment: Assignment, seed: int | None
) -> Graded:
    reason = (
        f"Not graded, through no fault of the student's: {_described(fault).rstrip('.')}. "
        "The next run tries again."
    )
    return _held(_to_be_repeated(job), shared, [reason], assignment, seed)


def _to_be_repeated(job: Job) -> Job:
    """Its record will match no hand-in, so the next run makes it again."""
    return replace(job, fingerprint=job.fingerprint._replace(hand_in=""))


def _held(
    job: Job, shared: Shared, reasons: list[str], assignment: Assignment, seed: int | None
) -> Graded:
    record = Record(
        student=job.hand_in.student, seed=seed or 0, score=None, max_score=assignment.total
    )
    record.assignment, record.title = assignment.name, assignment.title
    record.held, record.flags = reasons, [*reasons, *job.hand_in.flags]
    return _finished(job, shared, record, assignment)


def _finished(job: Job, shared: Shared, record: Record, assignment: Assignment) -> Graded:
    record = with_points(identified(record, job.hand_in), assignment)
    record.origin, record.source = job.hand_in.origin, job.source
    record.fingerprint, record.guarantees = str(job.fingerprint), shared.guarantees
    record.scale = shared.scale
    record = final_record(record, job.decisions, assignment.deadline)
    return Graded(to_json(record), feedback_page(record))


def _described(fault: Exception) -> str:
    text = str(fault) if isinstance(fault, GraderFault) else f"{type(fault).__name__}: {fault}"
    return text[:500].encode(errors="backslashreplace").decode()
