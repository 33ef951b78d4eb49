"""Crashes, and results of the wrong form."""

from grader.course.checks import Attempt, raised

from ..trials import MOST_POINTS
from .common import COUNTS, CUT, INDEPENDENT, RANDOM, sampler_symptom


def _form_is(failure: Attempt, *phrases: str) -> bool:
    return failure.what == "form" and any(phrase in failure.seen.wrong_form for phrase in phrases)


@sampler_symptom(
    "One list or array serves several batches or calls, so a change to one changes the others, as"
    " `list(epoch)` or a second call shows. Make new ones, and keep nothing between calls."
)
def batches_reused(failure: Attempt) -> bool:
    return failure.what == "reused"


@sampler_symptom(
    "None stands where the points should be. rng.shuffle changes its argument in place and "
    "returns None, and so do list.append and a function without `return`."
)
def none_for_points(failure: Attempt) -> bool:
    return _form_is(failure, "is None") or raised(failure, "Error", "NoneType")


@sampler_symptom(
    "The result is one flat run of points, and should hold a sequence for each batch. Look for "
    "extend or += where append is meant, or a `return` of a single batch."
)
def flat(failure: Attempt) -> bool:
    return _form_is(failure, "A batch is a single value") and failure.seen.sizes.size > 0


@sampler_symptom(
    "A batch has an axis too many. Look for a pair of brackets too many, or a `yield` or an "
    "append of the whole epoch. A batch holds row numbers and nothing else."
)
def nested(failure: Attempt) -> bool:
    return failure.what == "nested" or _form_is(
        failure, "A batch is an array of", "differ in shape"
    )


@sampler_symptom(
    "A batch is a set, a slice or an iterator, not a sequence of row numbers. Make it a list or "
    "an integer array."
)
def not_a_sequence(failure: Attempt) -> bool:
    kinds = ("set", "frozenset", "slice", "generator", "map", "islice", "dict")
    return _form_is(failure, *(f"A batch is a {kind}" for kind in kinds))


@sampler_symptom(
    "The row numbers are floats, which cannot index an array. np.zeros, np.empty, np.floor and "
    "np.linspace all give floats: ask for integers."
)
def floats(failure: Attempt) -> bool:
    return failure.what == "float"


@sampler_symptom(
    "A float is used as a count. m / batch_size and np.ceil give floats, and math.ceil an integer."
)
def float_count(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "float", "a sequence of integers", "slice indices")


@sampler_symptom(
    "A method of another generator is called. `rng` is a numpy.random.Generator: it has integers,"
    " choice and permutation, but no randint, rand or sample.",
    *RANDOM,
)
def other_interface(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "Generator' object", "numpy.random'")


@sampler_symptom(
    "A draw's upper end is not above its lower end. If that number is meant as the size, pass it "
    "to rng.integers by name, as `size`.",
    *INDEPENDENT,
)
def size_as_upper_end(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "low >= high") and failure.case.m > 2


@sampler_symptom(
    "rng.shuffle works in place, so it needs a list or an array, not a range or m.", *RANDOM
)
def shuffles_a_range(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "'range' object does not support", "'int' has no len")


@sampler_symptom(
    "It crashes where batch_size does not divide m. Check whether the batches are forced into "
    "equal lengths: reshape, np.split and np.array need equal parts: a list of slices does not.",
    *CUT,
)
def needs_equal_parts(failure: Attempt) -> bool:
    crashed = raised(failure, "ValueError", "equal division", "cannot reshape", "inhomogeneous")
    return (crashed or raised(failure, "ZeroDivision")) and failure.case.m % failure.case.batch_size


@sampler_symptom(
    "An index is out of range where batch_size does not divide m. Check the last batch: it stops "
    "at the last point, and is shorter.",
    *CUT,
)
def index_past_the_end(failure: Attempt) -> bool:
    return raised(failure, "IndexError", "out of") and failure.case.m % failure.case.batch_size


@sampler_symptom(
    "It draws without replacement, so it runs out of points. Here each draw is from all m.",
    "with_replacement",
)
def never_repeats(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "larger sample", "Sample larger")


@sampler_symptom(
    "More distinct points are asked for than there are. If batch_size > m, a batch holds just the"
    " m points.",
    "without_replacement",
)
def size_not_capped(failure: Attempt) -> bool:
    is_too_many = raised(failure, "ValueError", "larger sample", "Sample larger")
    return is_too_many and "holds_all" in failure.check


@sampler_symptom(
    "The batches do not stop after one epoch. Look for a loop that never ends, or a list that is "
    "kept and grows from call to call."
)
def never_stops(failure: Attempt) -> bool:
    most = failure.case.m + failure.case.batch_size
    return failure.what == "sizes" and (
        len(failure.actual) > most + 1 or sum(failure.actual) > MOST_POINTS > most**2
    )


@sampler_symptom(
    "The result is a dict. It should be a sequence of m counts, in the points' order.", COUNTS
)
def a_dict(failure: Attempt) -> bool:
    return isinstance(failure.actual, str) and failure.actual.endswith(("dict", "Counter"))


@sampler_symptom(
    "It fails when there are no batches. np.concatenate needs at least one, and an empty list "
    "makes an array of floats. The result is then m zeros.",
    COUNTS,
)
def fails_when_empty(failure: Attempt) -> bool:
    return not len(failure.case.batches) and raised(failure, "Error", "at least one", "Cannot cast")


@sampler_symptom(
    "A generator does not suit np.array or np.concatenate. Go through the batches in one loop.",
    COUNTS,
)
def fails_for_a_generator(failure: Attempt) -> bool:
    return "a_generator" in failure.check and raised(
        failure, "TypeError", "to be a sequence", "dtype('O')"
    )


@sampler_symptom(
    "The batches are taken as one array, which needs batches of equal length, and then is 2-D. "
    "They may differ in length: go through them one by one.",
    COUNTS,
)
def needs_equal_batches(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "inhomogeneous", "too deep")


@sampler_symptom(
    "A batch is taken for a list. It may also be an array, which has no `count` or `index`.", COUNTS
)
def needs_lists(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "'numpy.ndarray' object has no attribute 'count")


@sampler_symptom(
    "The counts end at the highest point that occurs. There must be m of them: np.bincount needs "
    "its minlength.",
    COUNTS,
)
def too_short(failure: Attempt) -> bool:
    shapes = (f"({failure.case.m},) ({max(batch) + 1},)" for batch in failure.case.batches)
    return raised(failure, "ValueError", *shapes)
