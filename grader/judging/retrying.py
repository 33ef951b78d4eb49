"""Tries a failing answer again on top of right earlier ones, so that a mistake costs once."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.outline import Exercise
from grader.judging.earlier_work import in_order_of_the_term, published_program
from grader.judging.examiner import Examined, Examiner
from grader.judging.obstacles import stopped
from grader.record import ExerciseResult
from grader.submission.program import Program


class Retrier:
    """Without the reference, only published answers can stand in."""

    def __init__(
        self, assignment: Assignment, examiner: Examiner, reference: Program | None
    ) -> None:
        self.assignment, self.examiner, self._reference = assignment, examiner, reference
        self._order = in_order_of_the_term(assignment)

    def examine(self, program: Program, exercises: Sequence[Exercise]) -> dict[Exercise, Examined]:
        known: dict[str, Examined] = {}
        return {each: self._examined(program, each, known) for each in exercises}

    def usable(self, program: Program, exercise: Exercise) -> Examined:
        """The student's own answer if that passes, and else the published one if there is one."""
        own = self.examiner.examine(program, exercise)
        own = self._with_published(program, exercise, own, self._faulty(program, exercise, own, {}))
        if own.result.status == "passed" or exercise.id not in program.submission.published:
            return own
        published = self.examiner.examine(published_program(program), exercise)
        return max(own, published, key=lambda each: each.merit)

    def _examined(
        self, program: Program, exercise: Exercise, known: dict[str, Examined]
    ) -> Examined:
        if exercise.id not in known:
            # An earlier exercise is named with the course's usual points, which may not be these.
            exercise = next((e for e in self.assignment.exercises if e.id == exercise.id), exercise)
            first = self.examiner.examine(program, exercise)
            if faulty := self._faulty(program, exercise, first, known):
                first = self._with_published(program, exercise, first, faulty)
                if first.result.status != "passed":
                    first.result = self._second_look(program, exercise, first, faulty)
            known[exercise.id] = first
        return known[exercise.id]

    def _faulty(
        self, program: Program, exercise: Exercise, first: Examined, known: dict[str, Examined]
    ) -> dict[Exercise, ExerciseResult]:
        """The earlier exercises that a failing answer uses, and that do not pass either."""
        if not first.plan or first.result.status in ("passed", "not_started"):
            return {}
        before = self._order[: [each.id for each in self._order].index(exercise.id)]
        used = program.used_by(exercise, before)
        results = {each: self._examined(program, each, known).result for each in used}
        return {each: result for each, result in results.items() if result.status != "passed"}

    def _with_published(
        self, program: Program, exercise: Exercise, first: Examined, faulty: Iterable[Exercise]
    ) -> Examined:
        """Students have the published answers, so all that this trial shows may be shown."""
        published = published_program(program)
        lent = {
            each: published.plan(each) for each in faulty if each.id in program.submission.published
        }
        if not lent:
            return first
        second = self.examiner.examine(program, exercise, list(lent.values()))
        if second.result.share < first.result.share:
            return first
        ids = " and ".join(each.id for each in lent)
        second.lent = lent
        second.notes.append(f"{exercise.id} was tried with the published {ids} in place of yours.")
        return second

    def _second_look(
        self,
        program: Program,
        exercise: Exercise,
        first: Examined,
        faulty: dict[Exercise, ExerciseResult],
    ) -> ExerciseResult:
        result = first.result
        missing = [each for each, other in faulty.items() if other.status == "not_started"]
        replaced = dict(first.lent)
        if reference := self._reference:
            # What an earlier assignment left undone has cost its points there.
            stand_ins = {
                each: reference.plan(each)
                for each in faulty
                if each not in missing or each.id in self.assignment.earlier
                if each.module in reference.modules and not reference.used_by(each, [exercise])
            }
            replaced |= stand_ins
            if stand_ins:
                # Anything else that this trial shows could hold the reference.
                plans = list(replaced.values())
                second = self.examiner.examine(program, exercise, plans, marks_only=True).result
                if second.share >= result.share:
                    result = _combined(second, result, [each.id for each in stand_ins])
        hit_a_stub = any(error.kind == "NotImplementedError" for error in first.errors)
        causes = [each for each in faulty if each not in replaced and each not in missing]
        causes += [each for each in missing if each not in replaced and hit_a_stub]
        if not causes or result.status in ("passed", "not_started"):
            return result
        ids = [each.id for each in causes]
        message = f"It uses {' and '.join(ids)}, which must pass first."
        return replace(stopped(result, "blocked", message), blocked_by=ids)


def _combined(second: ExerciseResult, first: ExerciseResult, ids: list[str]) -> ExerciseResult:
    """The second trial's marks, with the first one's details."""
    checks = [
        replace(new, failure=None if new.passed else old.failure)
        for new, old in zip(second.checks, first.checks, strict=True)
    ]
    message = f"Marked with a correct {' and '.join(ids)} in place of yours."
    if second.status != "passed":
        message += " It has a fault of its own too. Any values shown come from your own code."
    return replace(second, checks=checks, printed=first.printed, message=message, retried_with=ids)
