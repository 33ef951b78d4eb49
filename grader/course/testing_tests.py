"""The checks of an exercise whose answer is a test: it earns the share of faults it catches."""

from typing import Any

from grader.course.check_definition import Cases, Mismatch, Summary, Trial, Verdict, check, summary
from grader.course.outline import Exercise
from grader.course.strategies import seeds
from grader.course.subjects import Fault, Subjects
from grader.course.symptoms import Attempts
from grader.errors import UsageError
from grader.worker.plain import Case, Seen


def checks_of_a_test(exercise: Exercise, subjects: Subjects, trial: Trial) -> dict[str, Any]:
    """The exercise's checks and summary by name, for `globals().update(...)` in its check file.

    The trial returns `subjects.try_test(answer, case.seed)`, and its module holds `subjects`.
    """
    names = [name for name, value in trial.__globals__.items() if value is subjects]
    if not (names and subjects.right and subjects.faults):
        raise UsageError(
            f"The subjects of {exercise.id} need a right one and a fault, and a name in the file "
            f"of the trial {trial.__name__}."
        )
    noun, n_right, n_faults = subjects.noun, len(subjects.right), len(subjects.faults)
    cases = Cases(
        seeds().map(lambda seed: Case(seed=seed)), count=1, statistical=True, of_tests=True
    )

    def call(number: int) -> str:
        kind, index = ("right", number) if number < n_right else ("faulty", number - n_right)
        return f"trials.{names[0]}.run_{kind}(ANSWER, {index + 1}, seed)"

    def accepts(case: Case, seen: Seen) -> None:
        if not seen.refused:
            return
        first = seen.refused[0]
        right, verb = subjects.right[first.number], "crashes on" if first.is_crash else "rejects"
        problem, hints = f"Your test {verb} a right {noun}: {right.trait}.", right.hints
        if len(seen.refused) == n_right > 1:
            problem, hints = f"Your test {verb} every right {noun}.", ()
            problem += f" {subjects.allowed}" if seen.has_called else ""
        error = ": ".join(filter(None, [first.kind, first.text]))
        raise Mismatch(
            f"{problem}\n{error}", hints=hints, call=call(first.number), places=first.places
        )

    def catches(number: int, fault: Fault) -> Verdict:
        def verdict(case: Case, seen: Seen) -> None:
            accepts(case, seen)  # a rejection counts only if the right subjects are accepted
            if not seen.caught and (seen.returns_verdict or not seen.has_called):
                # A clue to one fault would lead away from what is wrong with the test.
                raise Mismatch(f"Every faulty {noun} slips through.", call=call(number))
            if number not in seen.caught:
                problem = f"One that slips through {fault.clue}."
                raise Mismatch(problem, hints=fault.hints, call=call(number))

        verdict.__name__ = f"test_{exercise.name}_catches_{fault.name}"
        verdict.__doc__ = f"It raises for faulty {noun} {number - n_right + 1} of {n_faults}."
        return verdict

    @summary(exercise)
    def tally(attempts: Attempts) -> Summary:
        if any(each.raised for each in attempts):
            return Summary()
        if refused := {it.number for each in attempts for it in each.seen.refused}:
            accepted = f"{n_right - len(refused)} of {n_right} right {noun}s accepted."
            return Summary([f"{accepted} Faults count once all are."])
        caught = set.intersection(*(set(each.seen.caught) for each in attempts))
        return Summary([f"Every right {noun} accepted; {len(caught)} of {n_faults} faults caught."])

    vars(trial).setdefault("code", call(0))
    accepts.__name__ = f"test_{exercise.name}_accepts_right_ones"
    accepts.__doc__ = f"It returns for every right {noun}."
    tests = [check(exercise, cases=cases, trial=trial, weight=0, side=True, required=True)(accepts)]
    tests += [
        check(exercise, cases=cases, trial=trial)(catches(number, fault))
        for number, fault in enumerate(subjects.faults, start=n_right)
    ]
    return {each.__name__: each for each in tests} | {f"tally_of_{exercise.name}": tally}
