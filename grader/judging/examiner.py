"""Tries one exercise of one submission in a worker, and judges what comes back."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.course.bank import Bank, CaseSet
from grader.course.check_definition import Check, checks_of
from grader.course.outline import Exercise
from grader.course.symptoms import Attempt
from grader.judging.cache import TrialCache, TrialResult
from grader.judging.obstacles import load_problems, stopped, with_loading_error, without_answer
from grader.judging.oracles import Probing
from grader.judging.scoring import score, without_trial
from grader.judging.verdicts import Group, Judge, Unreadable
from grader.record import ExerciseResult, Status
from grader.running.conversation import Run, converse
from grader.running.launchers import Launcher
from grader.submission.plan import Plan
from grader.submission.program import Program
from grader.submission.statements import Statement
from grader.worker.protocol import Busy, Raised, Recipe, Request
from grader.worker.wasm import SOMETHING

MAX_SKIPPED_STATEMENTS = 8
_TAMPERED = "The answer changes the code that tries it, so it earns nothing."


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

    @property
    def stand_ins(self) -> list[Recipe]:
        return [each.recipe() for each in self.lent.values()]

    @property
    def merit(self) -> tuple[bool, float, bool, bool]:
        status = self.result.status
        return status == "passed", self.result.share, status != "not_started", status == "failed"


class Examiner:
    def __init__(self, bank: Bank, launcher: Launcher) -> None:
        self.bank = bank
        self.launcher = launcher
        self._judges: dict[str, list[Judge]] = {}
        self.converse = converse  # a browser tab has no second process, and brings its own
        self.interrupt = threading.Event()  # setting it makes a long trial raise `Interrupted`
        # These statements ended a worker, each for this reason, and are not run again.
        self.skipped: dict[Statement, str] = {}
        self.cache = TrialCache()
        # By an exercise's id, what any trial of it missed in WebAssembly.
        self.lacking: dict[str, str] = {}
        self._lacked: str | None = None  # in the trial that is going on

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

        def run() -> TrialResult:
            self._lacked = None
            trial = self._try(plan, exercise, [each.recipe() for each in stand_ins])
            if marks_only:  # even these words could hold the reference
                return replace(_marks_of(trial), lacking=self._lacked and SOMETHING)
            return replace(trial, lacking=self._lacked)

        skipped = self._skipped_in(plan)
        conditions = self.launcher.limits, list(skipped), len(self.skipped), marks_only
        trial = self.cache.result(exercise, [plan, *stand_ins], conditions, run)
        for step, cause in trial.skipped_steps.items():
            self.skipped.setdefault(plan.statements[step], cause)
        if trial.lacking:
            self.lacking.setdefault(exercise.id, trial.lacking)
        result = trial.result.with_points(exercise.points)
        if trial.busy_at:
            result.message = f"{result.message}{_whereabouts(plan, *trial.busy_at)}"
        notes = list(load_problems(plan, trial.failed_steps))
        return Examined(result, plan, trial.errors, notes, trial.flags, trial.ended_worker)

    def _skipped_in(self, plan: Plan) -> dict[int, str]:
        steps = enumerate(plan.statements if self.skipped else ())
        return {step: self.skipped[each] for step, each in steps if each in self.skipped}

    def _try(self, plan: Plan, exercise: Exercise, stand_ins: list[Recipe]) -> TrialResult:
        before = self._skipped_in(plan)
        run, attempts = self._attempts(plan, exercise, stand_ins)
        skipped = {step: why for step, why in self._skipped_in(plan).items() if step not in before}
        if run.done and run.done.tampered:
            flags = [f"{exercise.id} changes the code that tries it."]
            result = without_trial(self.bank.course, exercise, "error", _TAMPERED)
            return TrialResult(result, flags=flags, ended_worker=True, skipped_steps=skipped)
        result, busy_at = score(self.bank.course, exercise, attempts, plan), None
        # Most statements of a whole file have nothing to do with this answer.
        failed_steps = run.loaded.failed_steps if run.loaded and not plan.is_plain else {}
        if run.ending and result.status != "passed":
            status: Status = "timeout" if run.ending.timed_out else "error"
            result = stopped(result, status, f"The answer {run.ending.cause}")
            if run.ending.timed_out and run.last_place:
                busy_at = _within(plan, run.last_place)
        elif not (attempts or plan.definitions):
            result = without_answer(plan, exercise) or result
        else:
            result = with_loading_error(result, plan, load_problems(plan, failed_steps), attempts)
        errors = [each.raised for each in attempts if each.raised]
        if errors or not attempts:
            errors += failed_steps.values()
            errors += [Raised("SyntaxError", "") for each in plan.statements if each.broken]
        distinct = list({each.kind: each for each in reversed(errors)}.values())
        flags, has_ended = _doubts(exercise, attempts), bool(run.ending)
        return TrialResult(result, distinct, flags, has_ended, failed_steps, skipped, busy_at)

    def _attempts(
        self, plan: Plan, exercise: Exercise, stand_ins: list[Recipe]
    ) -> tuple[Run, list[Attempt]]:
        judges = self._judges_of(exercise)
        self.launcher.provide(exercise)
        checks = [(judge.group.checks[0], judge.case_set) for judge in judges]
        while True:
            is_doubtful = self.launcher.has_used_worker and self.launcher.starts_quickly
            run = self._run(plan, stand_ins, checks)
            attempts = [
                attempt
                for judge, outcomes in zip(judges, run.outcomes, strict=False)
                for attempt in judge.attempts(outcomes)
            ]
            if not (is_doubtful and _may_be_an_earlier_answers_fault(run, attempts)):
                return run, attempts
            self.launcher.retire()

    def _judges_of(self, exercise: Exercise) -> list[Judge]:
        if exercise.id not in self._judges:
            groups = Group.all_of(checks_of(self.bank.course, exercise))
            case_sets = (self.bank.case_set(group.checks[0]) for group in groups)
            self._judges[exercise.id] = list(map(Judge, groups, case_sets))
        return self._judges[exercise.id]

    def _run(self, plan: Plan, stand_ins: list[Recipe], checks: list[tuple[Check, CaseSet]]) -> Run:
        """If a top-level statement loops or exits, start again without it."""
        while True:
            run = self._converse(plan.recipe(self.skipped), stand_ins, checks)
            step = run.last_step
            if run.loaded or not run.ending or stand_ins or step is None:
                return run
            if not 0 <= step < len(plan.statements) or plan.statements[step] in self.skipped:
                return run
            if len(self.skipped) >= MAX_SKIPPED_STATEMENTS:
                return run
            self.skipped[plan.statements[step]] = run.ending.cause

    def _converse(
        self, recipe: Recipe, stand_ins: list[Recipe], checks: list[tuple[Check, CaseSet]]
    ) -> Run:
        probing = Probing([(check, case_set.given, case_set.cases) for check, case_set in checks])
        request = Request(recipe, stand_ins, probing.probes)
        run = self.converse(self.launcher, request, self.interrupt, probing.tell)
        self._lacked = self._lacked or run.lacking
        run.outcomes = probing.logged(run.outcomes)
        return run


def _may_be_an_earlier_answers_fault(run: Run, attempts: list[Attempt]) -> bool:
    """A worker cannot notice every trace that an answer leaves, so a failure gets a new one."""
    if run.ending:
        return not run.ending.timed_out
    return not attempts or any(attempt.failed for attempt in attempts)


def _marks_of(trial: TrialResult) -> TrialResult:
    """Its causes stay, as they are fixed text."""
    checks = [replace(each, failure=None) for each in trial.result.checks]
    result = replace(trial.result, checks=checks, message=None, exception=None)
    return TrialResult(replace(result, printed="", summary=[], curves={}))


def _within(plan: Plan, place: Busy) -> tuple[int, int] | None:
    for step, each in enumerate(plan.statements):
        if each.source.name == place.file and each.first_line <= place.line <= each.last_line:
            return step, place.line - each.first_line
    return None


def _whereabouts(plan: Plan, step: int, offset: int) -> str:
    source, line = plan.statements[step].source, plan.statements[step].first_line + offset
    return f"\nIt was busy at {source.locate(line)}:\n    {source.line(line)[:200]}"


def _doubts(exercise: Exercise, attempts: list[Attempt]) -> list[str]:
    odd = {each.check: each.what for each in attempts if isinstance(each.mismatch, Unreadable)}
    return [
        f"{exercise.id}: the check {check} could not read the result ({error[:200]})."
        for check, error in list(odd.items())[:1]
    ]
