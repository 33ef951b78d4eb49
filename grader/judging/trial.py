"""One trial: an answer is loaded in one way and run in a worker, and what comes back is judged."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from grader.course.outline import Exercise
from grader.course.symptoms import Attempt
from grader.judging.cache import TrialResult
from grader.judging.observations import Observation
from grader.judging.obstacles import stopped, with_loading_error, without_answer
from grader.judging.oracles import Probing
from grader.judging.scoring import score, without_trial
from grader.judging.verdicts import Judge, Unreadable
from grader.record import Status
from grader.running.conversation import LauncherLike, Run, Tell
from grader.submission.plan import Plan
from grader.submission.statements import Statement
from grader.worker.protocol import Busy, Raised, Recipe, Request
from grader.worker.wasm import SOMETHING

MAX_SKIPPED_STATEMENTS = 8
_TAMPERED = "The answer changes the code that tries it, so it earns nothing."


@dataclass
class Trial:
    """It may take several workers, as a statement that ends one is left out in the next."""

    exercise: Exercise
    plan: Plan
    stand_ins: list[Recipe]
    judges: list[Judge]
    launcher: LauncherLike
    send: Callable[[Request, Tell], Run]  # to one of the launcher's workers
    skipped_before: dict[Statement, str]  # by the submission's earlier trials

    def __post_init__(self) -> None:
        self._skipped: dict[int, str] = {}  # by their places in the plan
        self._lacking: str | None = None
        self._is_disturbed = False

    def run(self, earlier: Observation | None = None) -> tuple[TrialResult, Observation]:
        """Given an earlier observation, a worker is needed only to confirm a new failure."""
        if earlier:
            self._skipped, self._lacking = dict(earlier.skipped_steps), earlier.lacking
        seen = earlier or self._observed()
        attempts = self._attempts(seen.run)
        if seen.may_repeat and _may_be_an_earlier_answers_fault(seen.run, attempts):
            self.launcher.retire()
            seen = self._observed()
            attempts = self._attempts(seen.run)
        result = replace(
            self._judged(seen.run, attempts),
            skipped_steps=seen.skipped_steps,
            lacking=seen.lacking,
            is_disturbed=seen.is_disturbed,
        )
        return result, seen

    def _judged(self, run: Run, attempts: list[Attempt]) -> TrialResult:
        plan, exercise, course = self.plan, self.exercise, self.plan.neighbours.course
        if run.done and run.done.tampered:
            flags = [f"{exercise.id} changes the code that tries it."]
            result = without_trial(course, exercise, "error", _TAMPERED)
            return TrialResult(result, flags=flags, ended_worker=True)
        result, busy_at = score(course, exercise, attempts, plan), None
        # Most statements of a whole file have nothing to do with this answer.
        failed_steps = run.loaded.failed_steps if run.loaded and not plan.is_plain else {}
        if run.ending and result.status != "passed":
            status: Status = "timeout" if run.ending.timed_out else "error"
            result = stopped(result, status, f"The answer {run.ending.cause}")
            if run.ending.timed_out and run.last_place:
                busy_at = _place_in(plan, run.last_place)
        elif not (attempts or plan.definitions):
            result = without_answer(plan, exercise) or result
        else:
            result = with_loading_error(result, plan, failed_steps, attempts)
        errors = [each.raised for each in attempts if each.raised]
        if errors or not attempts:
            errors += failed_steps.values()
            errors += [Raised("SyntaxError", "") for each in plan.statements if each.broken]
        return TrialResult(
            result,
            errors=list({each.kind: each for each in reversed(errors)}.values()),
            flags=_flags_on_unreadable(exercise, attempts),
            ended_worker=bool(run.ending),
            failed_steps=failed_steps,
            busy_at=busy_at,
        )

    def _attempts(self, run: Run) -> list[Attempt]:
        pairs = zip(self.judges, run.outcomes, strict=False)
        return [attempt for judge, outcomes in pairs for attempt in judge.attempts(outcomes)]

    def _observed(self) -> Observation:
        self.launcher.provide(self.exercise)
        may_repeat = self.launcher.has_used_worker and self.launcher.repeats_failures
        run = self._run_with_skipping()
        if not run.ending:  # the place is of no use then, and makes equal observations differ
            run.last_place = None
        is_disturbed = self._is_disturbed or bool(run.ending and run.ending.is_disturbance)
        return Observation(run, dict(self._skipped), self._lacking, is_disturbed, may_repeat)

    def _run_with_skipping(self) -> Run:
        """If a top-level statement loops or exits, start again without it."""
        statements = self.plan.statements
        while True:
            own = {statements[step]: cause for step, cause in self._skipped.items()}
            skipped = self.skipped_before | own
            run = self._run(self.plan.recipe(skipped))
            step = run.last_step
            if run.loaded or not run.ending or self.stand_ins or step is None:
                return run
            if not 0 <= step < len(statements) or statements[step] in skipped:
                return run
            if len(skipped) >= MAX_SKIPPED_STATEMENTS:
                return run
            self._skipped[step] = run.ending.cause
            self._is_disturbed |= run.ending.is_disturbance

    def _run(self, recipe: Recipe) -> Run:
        probing = Probing(
            [(it.group.checks[0], it.case_set.given, it.case_set.cases) for it in self.judges]
        )
        run = self.send(Request(recipe, self.stand_ins, probing.probes), probing.tell)
        self._lacking = self._lacking or run.lacking
        run.outcomes = probing.logged(run.outcomes)
        return run


def only_marks_of(trial: TrialResult) -> TrialResult:
    """Without any text that the answer chose, which could quote the reference. Diagnoses stay."""
    checks = [replace(each, failure=None) for each in trial.result.checks]
    result = replace(trial.result, checks=checks, message=None, exception=None, place=None)
    return TrialResult(
        replace(result, printed="", summary=[], curves={}),
        lacking=trial.lacking and SOMETHING,
        is_disturbed=trial.is_disturbed,
    )


def _may_be_an_earlier_answers_fault(run: Run, attempts: list[Attempt]) -> bool:
    """A worker cannot notice every trace that an answer leaves, so a failure gets a new one."""
    if run.ending:
        return not run.ending.timed_out
    return not attempts or any(attempt.failed for attempt in attempts)


def _place_in(plan: Plan, place: Busy) -> tuple[int, int] | None:
    """The statement's place in the plan, and the line within that statement."""
    for step, each in enumerate(plan.statements):
        if each.source.name == place.file and each.first_line <= place.line <= each.last_line:
            return step, place.line - each.first_line
    return None


def _flags_on_unreadable(exercise: Exercise, attempts: list[Attempt]) -> list[str]:
    odd = {each.check: each.what for each in attempts if isinstance(each.mismatch, Unreadable)}
    return [
        f"{exercise.id}: the check {check} could not read the result ({error[:200]})."
        for check, error in list(odd.items())[:1]
    ]
