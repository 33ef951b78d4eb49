"""Marks a whole submission, and writes its record."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from grader.course.assignment import Assignment
from grader.course.bank import Bank
from grader.course.course import Course
from grader.course.outline import Exercise, names_by_module
from grader.course.support import checks_version
from grader.judging import packed
from grader.judging.cache import TrialCache
from grader.judging.choosing import Choice, choose
from grader.judging.earlier_work import with_earlier_stubs
from grader.judging.examiner import Examined, Examiner
from grader.judging.excerpts import with_code
from grader.judging.holding import Doubts, doubts_on, lost_to_the_machine, lost_to_webassembly
from grader.judging.likeness import Likeness
from grader.judging.retrying import Retrier
from grader.record import ExerciseResult, Record
from grader.running.conversation import LauncherLike
from grader.submission.program import Program
from grader.submission.published import solved_in, without_solutions_to
from grader.submission.source import Source, Submission
from grader.words import some_of
from grader.worker.terms import UNCONFINED

MAX_NOTES = 30


def reference_submission(course: Course) -> Submission:
    """Of the modules whose solutions are there."""
    paths = {each.name: each.solution for each in course.modules if each.solution.is_file()}
    texts = {name: path.read_text(encoding="utf-8-sig") for name, path in paths.items()}
    return Submission.of(course, {name: Source(f"{name}.py", text) for name, text in texts.items()})


@dataclass(frozen=True)
class Marked:
    """A record, and how it came about."""

    record: Record
    program: Program
    examined: dict[Exercise, Examined]
    is_disturbed: bool = False  # held, since marking it again may give more

    @property
    def files(self) -> list[str]:
        """The paths of all that the answers consist of."""
        return _used_files(self.program, self.examined)


class Marker:
    """Given a seed, it marks as the instructor does: on extra cases, and with the reference.

    Then an answer that fails on top of a wrong earlier one gets a second trial. Without a seed it
    is `blocked`. With `remember`, no trial is run twice while the marker lasts.
    """

    def __init__(
        self,
        assignment: Assignment,
        launcher: LauncherLike,
        seed: int | None = None,
        *,
        remember: bool = False,
    ) -> None:
        self.assignment, self.course = assignment, assignment.course
        self.examiner = Examiner(Bank(self.course, seed), launcher)
        self._reference = None if seed is None else Program(reference_submission(self.course))
        self._likeness = self._reference and Likeness(self._reference)
        self._retrier = Retrier(assignment, self.examiner, self._reference)
        self._cache = TrialCache() if remember else None

    def mark(
        self, submission: Submission, student: str, exercises: tuple[Exercise, ...] | None = None
    ) -> Record:
        return self.mark_in_detail(submission, student, exercises).record

    def mark_in_detail(
        self,
        submission: Submission,
        student: str,
        exercises: tuple[Exercise, ...] | None = None,
        cache: TrialCache | None = None,
    ) -> Marked:
        exercises = self.assignment.exercises if exercises is None else exercises
        self.examiner.bank.load(exercise.module for exercise in exercises)
        own = {each.id for each in (*self.assignment.exercises, *exercises)}
        handed_in = submission.sources
        submission = without_solutions_to(own, submission)
        if self._reference:
            submission = with_earlier_stubs(submission, self.assignment)
        with self._chosen(submission, exercises, cache) as (program, choice):
            examined = self._retrier.examine(program, exercises)
            doubts = doubts_on(program, choice, examined, self.assignment.exercises)
            doubts.held += lost_to_webassembly(examined, self.examiner.lacking)
            disturbances = lost_to_the_machine(examined, self.examiner.disturbed)
            doubts.held += disturbances
            if self._reference:  # a student's folder may hold the manifest of an earlier zip
                self._add_doubts_on_the_upload(program, doubts)
        used = {*_used_files(program, examined), *submission.from_kit}
        used |= {path for path, source in submission.sources.items() if solved_in(source)}
        used |= {source.name for source in program.modules.values()}
        notes = [
            *submission.notes,
            *choice.remarks,
            *doubts.notes,
            *self._notes_on_statements(program, examined),
        ]
        unused = [path for path in submission.sources if path not in used]
        if unused and own <= {each.id for each in exercises}:  # else they may serve the others
            notes.append(f"Not graded: {some_of(unused)}.")
        flags = [flag for each in examined.values() for flag in each.flags]
        results = [each.result for each in examined.values()]
        messages = {each.message for each in results}
        record = Record(
            student=student,
            assignment=self.assignment.name,
            title=self.assignment.title,
            older_checks=self.older_checks(submission) if self._reference else [],
            seed=self.examiner.bank.seed or 0,
            score=None if doubts.held else round(sum(result.score for result in results), 2),
            max_score=round(sum(result.max_score for result in results), 2),
            held=doubts.held,
            exercises=results,
            notes=[each for each in dict.fromkeys(notes) if each not in messages][:MAX_NOTES],
            flags=[
                *doubts.held,
                *submission.flags,
                *choice.remarks,
                *doubts.notes,
                *doubts.flags,
                *flags,
            ],
            files={
                key: each.name for key, each in program.modules.items() if each.name in handed_in
            },
            chosen_by_points=choice.depends_on_points,
            missing_modules=_missing_modules(program, exercises, handed_in),
            unread=[each.sentence for each in submission.unread if each.may_be_work][:MAX_NOTES],
        )
        if self._likeness:  # only for the instructor: students have their code in front of them
            record.exercises = [with_code(program, *each, handed_in) for each in examined.items()]
            record.like_reference = self._likeness.like_reference(program, examined)
        return Marked(record, program, examined, bool(disturbances))

    def older_checks(self, submission: Submission) -> list[str]:
        """The assignment's modules whose checks have changed since the work was packed."""
        return packed.with_older_checks(submission, self._checks_versions)

    def usable(
        self, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[Exercise, Examined]:
        """The answers for an experiment to run on, with published ones in place of faulty ones.

        These are not marks, whose "blocked" does not tell a wrong result from an endless loop.
        """
        counted = {each.id for each in self.assignment.exercises}
        with self._chosen(without_solutions_to(counted, submission), exercises) as (program, _):
            return {each: self._retrier.usable(program, each) for each in exercises}

    @cached_property
    def _checks_versions(self) -> dict[str, str]:
        modules = names_by_module(self.assignment.exercises)
        return {module: checks_version(self.course, module) for module in modules}

    @contextmanager
    def _chosen(
        self, submission: Submission, exercises: Sequence[Exercise], cache: TrialCache | None = None
    ) -> Iterator[tuple[Program, Choice]]:
        """The best copy of each module, for as long as one worker may serve this submission."""
        self.examiner.begin_submission(cache or self._cache or TrialCache())
        try:
            choice = choose(submission, self._deciding(exercises), self._results)
            yield Program(submission, choice.modules), choice
        finally:
            self.examiner.launcher.retire()

    def _notes_on_statements(
        self, program: Program, examined: dict[Exercise, Examined]
    ) -> Iterator[str]:
        """A statement that failed gets no second note."""
        yield from (note for each in examined.values() for note in each.notes)
        failed = {place for each in examined.values() for place in each.failed_at}
        for statement, cause in self.examiner.skipped.items():
            if statement.where not in failed:
                yield f"{statement.where}: skipped, because this code {cause}"
        yield from program.notes(examined, failed)

    def _add_doubts_on_the_upload(self, program: Program, doubts: Doubts) -> None:
        def is_started(exercise: Exercise) -> bool:
            return self.examiner.examine(program, exercise).result.status != "not_started"

        if sentence := packed.other_assignment(program.submission, self.assignment):
            if reason := packed.wrong_upload(sentence, self.assignment, is_started):
                doubts.held.insert(0, reason)
            else:
                doubts.notes.append(sentence)

    def _deciding(self, exercises: Sequence[Exercise]) -> list[Exercise]:
        """The exercises that choose among copies: the same, however few are asked for."""
        counted = {each.module for each in self.assignment.exercises}
        modules = list(self.course.names)
        last = max(modules.index(each.module) for each in exercises)
        others = [each for each in self.course.exercises if each.module not in counted]
        deciding = (*self.assignment.exercises, *others)
        return [each for each in deciding if modules.index(each.module) <= last]

    def _results(self, program: Program, exercises: Sequence[Exercise]) -> list[ExerciseResult]:
        return [each.result for each in self._retrier.examine(program, exercises).values()]


@contextmanager
def open_marker(
    assignment: Assignment,
    *,
    seed: int | None = None,
    confinement: str = UNCONFINED,
    remember: bool = False,
) -> Iterator[Marker]:
    from grader.running.launchers import make_launcher  # which a browser tab cannot import

    limits = assignment.limits if seed is None else assignment.limits.for_grading()
    with make_launcher(replace(assignment, limits=limits), confinement) as launcher:
        launcher.repeats_failures |= seed is not None  # a grade is worth the wait
        yield Marker(assignment, launcher, seed, remember=remember)


def _used_files(program: Program, examined: dict[Exercise, Examined]) -> list[str]:
    homes = dict.fromkeys(filter(None, map(program.home, examined)))
    paths = {each.name for home in homes for each in program.neighbours(home).sources}
    paths |= {path for home in homes for path in program.neighbours(home).named_files}
    lent = (plan for each in examined.values() for plan in each.lent.values())
    paths |= {source.name for plan in lent for source in plan.sources}
    return sorted(paths & program.submission.files.keys())


def _missing_modules(
    program: Program, exercises: Sequence[Exercise], handed_in: Collection[str]
) -> list[str]:
    homes = {each: home.name for each in exercises if (home := program.home(each))}
    found = {each.module for each, path in homes.items() if path in handed_in}
    return list(dict.fromkeys(each.module for each in exercises if each.module not in found))
