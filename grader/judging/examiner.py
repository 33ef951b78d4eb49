"""Tries one exercise of one submission in a worker, and judges what comes back."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.course.bank import Bank
from grader.course.checks import checks_of
from grader.course.outline import Exercise
from grader.course.symptoms import Attempt
from grader.judging.scoring import score, without_trial
from grader.judging.verdicts import Group, Unreadable
from grader.judging.wording import explain
from grader.record import ExerciseResult
from grader.running.conversation import Run, converse
from grader.running.launchers import Launcher
from grader.submission.program import Placed, Program
from grader.worker.protocol import Busy, Probe, Raised, Recipe, Request

MAX_SKIPPED_STATEMENTS = 8


@dataclass
class Sitting:
    """One submission while it is being marked, and what has been learnt about it so far."""

    program: Program
    skipped: set[int] = field(default_factory=set)  # top-level statements that ended a worker
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


class Examiner:
    def __init__(self, bank: Bank, launcher: Launcher) -> None:
        self.bank = bank
        self.launcher = launcher
        self.interrupt = threading.Event()  # setting it makes a long trial raise `Interrupted`

    def examine(
        self, sitting: Sitting, exercise: Exercise, stand_ins: Sequence[Recipe] = ()
    ) -> ExerciseResult:
        program = sitting.program
        if obstacle := without_answer(program, exercise):
            return obstacle
        groups = Group.all_of(checks_of(exercise))
        stocks = [self.bank.stock(group.checks[0]) for group in groups]
        trials = [group.checks[0].trial for group in groups]
        probes = [
            Probe((trial.__module__, trial.__name__), stock.given)
            for trial, stock in zip(trials, stocks, strict=True)
        ]
        while True:
            is_doubtful = self.launcher.has_used_worker and self.launcher.starts_quickly
            run = self._run(sitting, exercise, list(stand_ins), probes)
            attempts = [
                attempt
                for group, stock, outcomes in zip(groups, stocks, run.outcomes, strict=False)
                for attempt in group.judge(stock.cases, outcomes)
            ]
            if not (is_doubtful and _may_be_an_earlier_answers_fault(run, attempts)):
                break
            self.launcher.retire()
        result = score(exercise, attempts, program)
        failed_steps = run.loaded.failed_steps if run.loaded else {}
        if run.ending and result.status != "passed":
            result.status = "timeout" if run.ending.timed_out else "error"
            result.message = f"The answer {run.ending.cause}"
            if run.ending.timed_out and run.last_place:
                result.message += _whereabouts(program, run.last_place)
            result.diagnosis = result.symptom = None
        else:
            explain_loading(result, program, exercise, failed_steps, attempts)
        if not stand_ins:
            sitting.notes += _load_problems(program, failed_steps)
            sitting.flags += _doubts(exercise, attempts)
        return result

    def _run(
        self, sitting: Sitting, exercise: Exercise, stand_ins: list[Recipe], probes: list[Probe]
    ) -> Run:
        """If a top-level statement loops or exits, start again without it."""
        while True:
            recipe = sitting.program.recipe(exercise, sitting.skipped)
            run = converse(self.launcher, Request(recipe, stand_ins, probes), self.interrupt)
            steps = {step.id for steps in recipe.steps.values() for step in steps}
            if run.loaded or not run.ending or stand_ins or run.last_step not in steps:
                return run
            if len(sitting.skipped) >= MAX_SKIPPED_STATEMENTS:
                return run
            sitting.skipped.add(run.last_step)
            where = sitting.program.statements[run.last_step].where
            sitting.notes.append(f"{where}: skipped, because this code {run.ending.cause}")


def _may_be_an_earlier_answers_fault(run: Run, attempts: list[Attempt]) -> bool:
    """A worker cannot notice every trace that an answer leaves, so a failure gets a new one."""
    if run.ending:
        return not run.ending.timed_out
    return not attempts or any(attempt.failed for attempt in attempts)


def without_answer(program: Program, exercise: Exercise) -> ExerciseResult | None:
    """The result if there is nothing to run: no definition, a syntax error, or just the stub."""
    definitions = program.definitions(exercise)
    last = definitions[-1].statement if definitions else None
    if (not last or last.broken) and (errors := program.syntax_errors(exercise)):
        return without_trial(exercise, "error", _syntax_message(errors[0]))
    if not last:
        source = program.modules.get(exercise.module)
        if not source:
            return without_trial(
                exercise, "not_started", f"No usable {exercise.module}.py was found."
            )
        message = f"{source.name} does not define {exercise.name}. Was it renamed or deleted?"
        return without_trial(exercise, "not_started", message)
    if last.unwritten and not last.written:
        if errors := program.cut_off_from(definitions[-1]):
            return without_trial(exercise, "error", _syntax_message(errors[0]))
        return without_trial(exercise, "not_started", None)
    return None


def explain_loading(
    result: ExerciseResult,
    program: Program,
    exercise: Exercise,
    failed_steps: dict[int, Raised],
    attempts: list[Attempt],
) -> None:
    """If the answer failed because a statement that it needs did, say so in place of a guess."""
    if result.status in ("passed", "not_started"):
        return
    misses_a_name = any(
        each.raised and each.raised.kind in ("NameError", "ImportError", "AttributeError")
        for each in attempts
    )
    errors, problems = program.syntax_errors(exercise), _load_problems(program, failed_steps)
    if errors and (misses_a_name or not attempts or not errors[0].statement.binds):
        message = _syntax_message(errors[0])
    elif problems and (misses_a_name or not attempts):
        message = problems[0]
    elif not attempts:
        message = f"{exercise.name} is not a function or a class."
    else:
        return
    result.status, result.message = "error", message
    result.diagnosis = result.symptom = None


def _whereabouts(program: Program, place: Busy) -> str:
    for source in program.modules.values():
        if source.name == place.file and (line := source.line(place.line)):
            return f"\nIt was busy at {source.locate(place.line)}:\n    {line[:200]}"
    return ""


def _syntax_message(placed: Placed) -> str:
    broken = placed.statement.broken
    assert broken
    line = placed.source.line(broken.error_line)[:200]
    return f"SyntaxError in {placed.where}: {broken.problem}\n    {line}"


def _load_problems(program: Program, failed_steps: dict[int, Raised]) -> list[str]:
    failed = [
        (program.statements[step], raised)
        for step, raised in sorted(failed_steps.items())
        if 0 <= step < len(program.statements) and not program.statements[step].statement.broken
    ]
    return [f"{placed.where} failed with {explain(raised)}" for placed, raised in failed]


def _doubts(exercise: Exercise, attempts: list[Attempt]) -> list[str]:
    odd = {each.check: each.what for each in attempts if isinstance(each.mismatch, Unreadable)}
    return [
        f"{exercise.id}: the check {check} could not read the result ({error[:200]})."
        for check, error in list(odd.items())[:1]
    ]
