"""What several files of this package build on."""

from grader.course.checks import Attempt, Attempts, Predicate, every, kind

CUT = ("fixed_order", "shuffled_epoch")
INDEPENDENT = ("with_replacement", "without_replacement")
RANDOM = ("shuffled_epoch", *INDEPENDENT)
SAMPLERS = CUT + INDEPENDENT
COUNTS = "selection_counts"


@kind(*SAMPLERS, local=True)
def sampler_symptom(predicate: Predicate, failures: Attempts, passes: Attempts) -> Attempt | bool:
    """The predicate explains every failure, leaving aside m = 1, where most mistakes look alike."""
    informative = [each for each in failures if each.case.m > 1]
    return every(informative, predicate) and informative[0]
