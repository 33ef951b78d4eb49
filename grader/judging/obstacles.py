"""Says why an answer could not be run, or failed for want of a statement that it needs."""

from msgspec.structs import replace

from grader.course.outline import Exercise
from grader.course.symptoms import Attempt
from grader.judging.scoring import without_trial
from grader.judging.wording import explain
from grader.record import ExerciseResult, Status
from grader.submission.plan import Plan
from grader.submission.statements import Statement
from grader.worker.protocol import Raised

_MISSING_NAME = ("NameError", "ImportError", "AttributeError")


def without_answer(plan: Plan, exercise: Exercise) -> ExerciseResult | None:
    """The result if there is nothing to run: no definition, a syntax error, or just the stub."""
    course, last = plan.neighbours.course, plan.definitions[-1] if plan.definitions else None

    def unparsed(statement: Statement) -> ExerciseResult:
        return _with_syntax_error(without_trial(course, exercise, "error", None), statement)

    if (not last or last.broken) and (errors := plan.syntax_errors()):
        return unparsed(errors[0])
    if not last:
        file = plan.neighbours.home.name
        message = f"{file} does not define {exercise.name}. Was it renamed or deleted?"
        return without_trial(course, exercise, "not_started", message)
    if last.unwritten and not last.written:
        if errors := plan.cut_off():
            return unparsed(errors[0])
        return without_trial(course, exercise, "not_started", None)
    return None


def stopped(result: ExerciseResult, status: Status, message: str) -> ExerciseResult:
    """The same marks, with what stopped the answer in place of a guess at its mistake."""
    unexplained = replace(result, diagnosis=None, symptom=None, causes=[])
    return replace(unexplained, status=status, message=message, place=None)


def with_loading_error(
    result: ExerciseResult, plan: Plan, failed_steps: dict[int, Raised], attempts: list[Attempt]
) -> ExerciseResult:
    """If the answer failed because a statement that it needs did, the result says so."""
    if result.status in ("passed", "not_started"):
        return result
    is_cut_short = not attempts or any(
        a.raised and a.raised.kind in _MISSING_NAME for a in attempts
    )
    errors = plan.syntax_errors()
    if errors and (is_cut_short or not errors[0].binds):
        return _with_syntax_error(result, errors[0])
    if is_cut_short and (problems := load_problems(plan, failed_steps)):
        statement, raised = problems[0]
        return _stopped_at(result, statement, failure_note(statement, raised), raised.kind[:80])
    if not attempts:
        return stopped(result, "error", f"{plan.name} is not a function or a class.")
    return result


def load_problems(plan: Plan, failed_steps: dict[int, Raised]) -> list[tuple[Statement, Raised]]:
    """A name that is missing because an earlier statement failed is no further problem."""
    lost = {name for step in failed_steps for name in _bound_by(plan, step)}
    first = min(failed_steps, default=0)
    return [
        (statement, failed_steps[step])
        for step, statement in enumerate(plan.statements if failed_steps else ())
        if step in failed_steps and not statement.broken
        if step == first or not _lacks_one_of(lost, failed_steps[step])
    ]


def failure_note(statement: Statement, raised: Raised) -> str:
    return f"{statement.where} failed with {explain(raised)}"


def _bound_by(plan: Plan, step: int) -> frozenset[str]:
    return plan.statements[step].binds if 0 <= step < len(plan.statements) else frozenset()


def _lacks_one_of(names: set[str], raised: Raised) -> bool:
    return raised.kind == "NameError" and not names.isdisjoint(raised.text.split("'")[1::2])


def _with_syntax_error(result: ExerciseResult, statement: Statement) -> ExerciseResult:
    broken = statement.broken
    assert broken
    line = statement.source.line(broken.error_line)[:200]
    message = f"SyntaxError in {statement.where}: {broken.problem}\n    {line}"
    return _stopped_at(result, statement, message, "SyntaxError")


def _stopped_at(
    result: ExerciseResult, statement: Statement, message: str, exception: str
) -> ExerciseResult:
    place = statement.source.place(statement.named_line)
    return replace(stopped(result, "error", message), exception=exception, place=place)
