"""The trainers' exceptions."""

from dataclasses import replace

from grader.course.checks import (
    Attempt,
    Attempts,
    every,
    of_checks,
    pattern,
    raised,
    symptom,
)

from .common import MINI, SGD, SHUFFLERS, TRAINERS, in_check, is_new, lacks_attribute

_crash = replace(symptom, exercises=TRAINERS)


@_crash("partial_fit uses w_ on a new model, where it does not exist yet. Reset it first.", SGD)
def partial_fit_never_resets(failure: Attempt) -> bool:
    return (
        "partial" in failure.check
        and ("epoch" in failure.check or is_new(failure))
        and lacks_attribute(failure, "w_")
    )


@_crash("w_, cost_ or rgen is used before it exists. fit begins with self.reset(n).")
def never_resets(failure: Attempt) -> bool:
    return "partial" not in failure.check and lacks_attribute(failure, "w_", "cost_", "rgen")


@_crash("reset takes one argument: the number of features, which is the number of columns of X.")
def reset_called_wrongly(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "reset()", '(not "int") to tuple', "'int' and 'tuple'")


@_crash(
    "A count is not a whole number, or is looped over without range. Note that / gives a float."
)
def count_misused(failure: Attempt) -> bool:
    texts = "'int' object is not iterable", "interpreted as an integer", "slice indices"
    return raised(failure, "TypeError", *texts) and not raised(failure, "TypeError", "NoneType")


@_crash(
    "True or False is called like a function. Look for self.shuffle(...): that is the setting, and "
    "a method of that name is hidden by it.",
    *SHUFFLERS,
)
def setting_called(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "'bool' object is not callable")


@_crash("self.rgen is a RandomState, which has randint where a Generator has integers.", *SHUFFLERS)
def generator_method(failure: Attempt) -> bool:
    return lacks_attribute(failure, "integers", "permuted")


@_crash(
    "An attribute is used that the model does not have. Its state is w_, with the bias in w_[0], "
    "cost_ and rgen, and the rate is eta. Check the spelling, trailing underscore included.",
    "Adaline",
    *TRAINERS,
)
def unknown_attribute(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "'Adaline") and not lacks_attribute(
        failure, "w_", "cost_", "rgen"
    )


@_crash(
    "With shuffle, None is used as a value. Check the order and the data: a shuffle in place "
    "returns None, and so does a helper without `return`.",
    *SHUFFLERS,
)
def shuffle_returns_none(failure: Attempt) -> bool:
    return getattr(failure.case, "shuffle", True) and raised(failure, "TypeError", "NoneType")


@_crash(
    "A variable is read before it has a value. Check whether it gets one only under `if "
    "self.shuffle`. Without shuffle, the points are used in the order given.",
    *SHUFFLERS,
)
def order_only_if_shuffled(failure: Attempt) -> bool:
    unshuffled = not getattr(failure.case, "shuffle", False)
    return unshuffled and raised(failure, "UnboundLocalError")


@_crash(
    "An index or a shape does not fit where batch_size does not divide m. Check the last run: it "
    "may be shorter than batch_size.",
    MINI,
)
def past_the_end(failure: Attempt) -> bool:
    uneven = len(failure.case.y) % getattr(failure.case, "batch_size", 5)
    return bool(uneven) and (
        raised(failure, "IndexError") or raised(failure, "Error", "reshape", "split")
    )


@_crash(
    "Several numbers are put where one belongs, such as the bias or a cost. Print the shape of "
    "what is stored in the line that crashes."
)
def array_for_a_number(failure: Attempt) -> bool:
    return raised(failure, "Error", "element with a sequence", "converted to Python scalars")


@pattern(
    "The weights do not fit X. Check the length of w_: reset takes the number of features, "
    "X.shape[1], and adds the bias itself.",
    *TRAINERS,
)
def wrong_length(failures: Attempts, passes: Attempts) -> bool:
    fits = of_checks(failures + passes, "_updates")
    is_square = [len(fit.case.y) == fit.case.X.shape[1] for fit in fits]
    # reset(m) runs only on a square X, and is right there. A missing .T runs there, but is wrong.
    if [not fit.raised for fit in fits] == is_square:
        return every(fits, lambda fit: fit.raised or not fit.failed)
    return every(
        fits, lambda f: raised(f, "ValueError", "mismatch in its core dimension 0")
    ) and all(
        f"(size {f.case.X.shape[1] + 1} is different from {f.case.X.shape[1]})" in str(f.raised)
        for f in fits
    )


@pattern(
    "Without shuffle all is right, and with it the data has other shapes. A shuffle in place "
    "returns None, and indexing with None adds an axis. Print the order that you use.",
    *SHUFFLERS,
)
def shuffled_shapes(failures: Attempts, passes: Attempts) -> bool:
    crashes = [each for each in of_checks(failures, "used_once", "point_once") if each.raised]
    return every(crashes, lambda f: raised(f, "ValueError")) and not of_checks(failures, "_updates")


@in_check("_updates", exercises=(MINI,))(
    "It fails when batch_size is larger than m. Then an epoch is one short run of all the points."
)
def needs_a_full_run(failures: Attempts, passes: Attempts) -> bool:
    def is_short(each: Attempt) -> bool:
        return each.case.batch_size > len(each.case.y)

    return len(failures) > 1 and every(failures, is_short) and not any(map(is_short, passes))


@_crash(
    "Two shapes do not fit. In the update, a batch of X has a row per point and the errors an "
    "entry per point, while w_ has one more entry than there are features. Print each `.shape`."
)
def shapes_do_not_fit(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "broadcast", "matmul", "not aligned")
