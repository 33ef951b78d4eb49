"""What fit and partial_fit return and leave behind."""

from grader.course.checks import Attempt, Attempts, about, every, pattern, symptom

from .common import SGD, SHUFFLERS, TRAINERS, in_check, lacks_attribute


@symptom("fit or partial_fit does not return the model. End it with `return self`.", *TRAINERS)
def self_not_returned(failure: Attempt) -> bool:
    return failure.what == "return value"


@pattern(
    "A setting such as eta or batch_size is changed, so the next fit would start from another one. "
    "Use a local variable.",
    *TRAINERS,
    local=True,
)
def setting_changed(failures: Attempts, passes: Attempts) -> bool:
    first_fits = (each for each in failures if "afresh" not in each.check)
    return every(first_fits, lambda each: each.what == "setting")


@pattern(
    "partial_fit goes wrong for a single row. X is then still a matrix, of shape (1, n), and y has "
    "shape (1,), so it needs no special case.",
    SGD,
)
def partial_fit_of_one_row(failures: Attempts, passes: Attempts) -> bool:
    return every(failures, lambda each: "partial" in each.check and len(each.case.y) == 1)


@symptom(
    "The caller's X or y is changed, for instance by shuffling it in place. Shuffle row numbers, "
    "or copies.",
    *SHUFFLERS,
)
def shuffles_the_arguments(failure: Attempt) -> bool:
    return failure.what == "argument"


@symptom(
    "A second fit goes on from what the first one left. Every fit begins with reset, and keeps "
    "nothing else from earlier calls.",
    *TRAINERS,
)
def refit_keeps_state(failure: Attempt) -> bool:
    if failure.raised:  # only where the first fit had other features
        return failure.case.earlier_X.shape[1] != failure.case.X.shape[1]
    return "second fit" in failure.what and about(failure.seen.twin.w, failure.seen.new.w)


@symptom("partial_fit changes cost_. Only fit records costs.", SGD)
def partial_fit_records_cost(failure: Attempt) -> bool:
    has_no_costs = failure.case.w_ is not None and lacks_attribute(failure, "cost_")
    return failure.what == "cost_ after partial_fit" or has_no_costs


@in_check("of_a_new_model", exercises=(SGD,))(
    "partial_fit starts afresh on each call. It resets only if there is no w_ yet."
)
def partial_fit_starts_again(failures: Attempts, passes: Attempts) -> bool:
    def repeats(each: Attempt) -> bool:
        first, second = each.seen.passes
        return about(first.w, second.w, 0) and not about(first.w, each.case.known.start)

    return not passes and every(failures, repeats)
