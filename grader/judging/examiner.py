"""Finds the best result of one exercise, over the ways to load its answer."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.course.bank import Bank
from grader.course.check_definition import checks_of
from grader.course.outline import Exercise
from grader.judging.cache import TrialCache, TrialResult
from grader.judging.observations import Observation
from grader.judging.obstacles import failure_note, load_problems, without_answer
from grader.judging.scoring import without_trial
from grader.judging.trial import Trial, only_marks_of
from grader.judging.verdicts import Group, Judge
from grader.record import ExerciseResult
from grader.running.conversation import LauncherLike, Run, Tell
from grader.submission.plan import Plan
from grader.submission.program import Program
from grader.submission.statements import Statement
from grader.worker.protocol import Raised, Recipe, Request


@dataclass
class Examined:
    """What one way of loading an answer led to."""

    result: ExerciseResult
    plan: Plan | None = None
    errors: list[Raised] = field(default_factory=list)  # one of each kind that was seen
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    ended_worker: bool = False
    lent: dict[Exercise, Plan] = field(default_factory=dict)  # published answers that stood in
    failed_at: list[str] = field(default_factory=list)  # the statements that its notes are about

    @property
    def stand_ins(self) -> list[Recipe]:
        return [each.recipe() for each in self.lent.values()]

    @property
    def merit(self) -> tuple[bool, float, bool, bool]:
        status = self.result.status
        return status == "passed", self.result.share, status != "not_started", status == "failed"


class Examiner:
    def __init__(self, bank: Bank, launcher: LauncherLike) -> None:
        self.bank = bank
        self.launcher = launcher
        self._judges: dict[str, list[Judge]] = {}
        self.interrupt = threading.Event()  # setting it makes a long trial raise `Interrupted`
        self.begin_submission(TrialCache())

    def begin_submission(self, cache: TrialCache) -> None:
        """Forget what the trials of the last one have shown."""
        self.cache = cache
        # These statements ended a worker, each for this reason, and are not run again.
        self.skipped: dict[Statement, str] = {}
        # By an exercise's id, what any trial of it missed in WebAssembly.
        self.lacking: dict[str, str] = {}
        self.disturbed: set[str] = set()  # the exercises of which the machine may have cut a trial

    def examine(
        self,
        program: Program,
        exercise: Exercise,
        stand_ins: Sequence[Plan] = (),
        *,
        marks_only: bool = False,
    ) -> Examined:
        """The best over all the ways to load the answer.

        With `marks_only`, all that the answer gave or said is dropped, before anything is kept.
        """
        best: Examined | None = None
        for plan in program.plans(exercise):
            is_unwritten = best and best.result.status == "not_started"
            if plan.is_plain and is_unwritten and best and best.plan is None:
                break  # there is no answer, and nothing that could make one
            this = self._examine(plan, exercise, stand_ins, marks_only)
            best = max(best, this, key=lambda each: each.merit) if best else this
            if best.result.status == "passed":
                break
        if not best:
            message = f"No usable {exercise.module}.py was found."
            result = without_trial(self.bank.course, exercise, "not_started", message)
            best = Examined(result)
        return best

    def _examine(
        self, plan: Plan, exercise: Exercise, stand_ins: Sequence[Plan], marks_only: bool
    ) -> Examined:
        obstacle = None if plan.is_plain else without_answer(plan, exercise)
        if obstacle and (obstacle.status == "error" or not plan.may_be_completed()):
            errors = [Raised("SyntaxError", "")] if obstacle.status == "error" else []
            return Examined(obstacle, errors=errors)

        def run(earlier: Observation | None) -> tuple[TrialResult, Observation | None]:
            recipes, judges = [each.recipe() for each in stand_ins], self._judges_of(exercise)
            trial = Trial(exercise, plan, recipes, judges, self.launcher, self._send, self.skipped)
            result, observation = trial.run(earlier)
            if marks_only:
                return only_marks_of(result), None
            # What an oracle told the answer is part of the checks, which may change.
            return result, None if any(it.group.checks[0].oracle for it in judges) else observation

        steps = enumerate(plan.statements if self.skipped else ())
        skipped_steps = [step for step, each in steps if each in self.skipped]
        conditions = self.launcher.limits, skipped_steps, len(self.skipped), marks_only
        trial = self.cache.result(exercise, [plan, *stand_ins], conditions, run)
        for step, cause in trial.skipped_steps.items():
            self.skipped.setdefault(plan.statements[step], cause)
        if trial.lacking:
            self.lacking.setdefault(exercise.id, trial.lacking)
        if trial.is_disturbed:
            self.disturbed.add(exercise.id)
        result = trial.result.with_points(exercise.points)
        if trial.busy_at:
            _add_whereabouts(result, plan, *trial.busy_at)
        problems = load_problems(plan, trial.failed_steps)
        notes, places = [failure_note(*it) for it in problems], [it.where for it, _ in problems]
        return Examined(
            result, plan, trial.errors, notes, trial.flags, trial.ended_worker, failed_at=places
        )

    def _judges_of(self, exercise: Exercise) -> list[Judge]:
        if exercise.id not in self._judges:
            groups = Group.all_of(checks_of(self.bank.course, exercise))
            case_sets = (self.bank.case_set(group.checks[0]) for group in groups)
            self._judges[exercise.id] = list(map(Judge, groups, case_sets))
        return self._judges[exercise.id]

    def _send(self, request: Request, tell: Tell) -> Run:
        return self.launcher.converse(request, tell, self.interrupt)


def _add_whereabouts(result: ExerciseResult, plan: Plan, step: int, offset: int) -> None:
    source, line = plan.statements[step].source, plan.statements[step].first_line + offset
    busy = f"It was busy at {source.locate(line)}:\n    {source.line(line)[:200]}"
    result.message, result.place = f"{result.message}\n{busy}", source.place(line)
