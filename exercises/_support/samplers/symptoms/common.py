"""What several files of this package build on."""

from grader.course.checks import Attempt, Attempts, Predicate, every, kind

CUT = ("fixed_order", "shuffled_epoch")
INDEPENDENT = ("with_replacement", "without_replacement")
RANDOM = ("shuffled_epoch", *INDEPENDENT)
SAMPLERS = CUT + INDEPENDENT
COUNTS = "selection_counts"


@kind(*SAMPLERS, local=True)
def shown(predicate: Predicate, failures: Attempts, passes: Attempts) -> Attempt | bool:
    """The predicate explains every failure. A single point shows too little to be the evidence."""
    telling = [each for each in failures if each.case.m > 1]
    return every(telling, predicate) and telling[0]
