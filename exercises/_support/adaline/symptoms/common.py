"""What several files of this package build on."""

from grader.course.checks import Attempt, Attempts, Predicate, of_checks, raised
from grader.course.symptoms import Kind

SHUFFLERS = SGD, MINI = "AdalineSGD", "AdalineMiniBatch"
TRAINERS = ("AdalineGD", *SHUFFLERS)


def in_check(*words: str, exercises: tuple[str, ...] = TRAINERS) -> Kind:
    """The predicate sees the failures and passes of these checks, and says nothing of others."""

    def judge(predicate: Predicate, failures: Attempts, passes: Attempts) -> bool | Attempt:
        own = of_checks(failures, *words)
        return len(own) == len(failures) and predicate(own, of_checks(passes, *words))

    return Kind(judge, exercises, local=True)


def lacks_attribute(failure: Attempt, *names: str) -> bool:
    return raised(failure, "AttributeError", *(f"attribute '{name}'" for name in names))


def is_new(attempt: Attempt) -> bool:
    """Whether partial_fit is called on a model without weights."""
    return not attempt.case.fit_first and attempt.case.w_ is None
