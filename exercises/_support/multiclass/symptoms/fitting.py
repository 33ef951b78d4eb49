"""Mistakes in fit, and what is left over from earlier calls."""

from itertools import combinations
from typing import Any

from grader.course.checks import Attempt, Attempts, first_failing, pattern, symptom

from .common import PAIRS, REST, n_classes

_USED_MODEL_FAILURES = ("asked_again", "beside_another", "refitted")
# If one of these checks fails, so do most later ones. Only its own failures need explaining.
_in_classes = first_failing("classes_are_sorted")
_in_training = first_failing("has_a_classifier")


def _keys(attempt: Attempt) -> list[Any]:
    return [key for key, _ in attempt.seen.classifiers]


@pattern(
    "All models share one classifiers_, and it keeps the classifiers of other fits. Look for it on "
    "the class or in a global: make a new one on self in each fit."
)
def shared_classifiers(failures: Attempts, passes: Attempts) -> bool:
    def has_foreign_keys(each: Attempt) -> bool:
        # One fit makes at most k * k classifiers, so any more are another model's.
        return each.what == "keys" and len(each.actual) > len(each.seen.classes) ** 2 > 4

    return any(map(has_foreign_keys, failures))


@_in_classes(
    "classes_ is not sorted. A set, a dict and the order of first appearance all give other "
    "orders, and numbers must not be sorted as text."
)
def classes_not_sorted(failure: Attempt) -> bool:
    return sorted(failure.actual.tolist()) == failure.expected.tolist()


@symptom(
    "fit does not set classes_ or classifiers_. Check the names, with their last underscore, and "
    "the `self.` in front."
)
def attribute_not_set(failure: Attempt) -> bool:
    return "not set" in (str(failure.seen.classes), failure.seen.classifiers)


@_in_training(
    "Several entries of classifiers_ are the same object. Call make_classifier() inside the loop, "
    "once for each."
)
def one_classifier_reused(failure: Attempt) -> bool:
    return failure.what == "reused"


@_in_training(
    "The classifiers in classifiers_ are not fitted. Store the very ones that you have called fit "
    "on: each call of make_classifier() gives another."
)
def not_fitted(failure: Attempt) -> bool:
    return failure.what == "unfitted"


@_in_training("classifiers_ should hold the classifiers themselves, with nothing around them.")
def not_a_classifier(failure: Attempt) -> bool:
    return failure.what == "entry"


@_in_training(
    "With two classes only one classifier is trained, as scikit-learn does. Here there are k, also "
    "when k = 2.",
    REST,
)
def one_for_two_classes(failure: Attempt) -> bool:
    return n_classes(failure) == 2 and len(_keys(failure)) == 1


@symptom("classifiers_ is keyed by the labels. It should go by positions in classes_, from 0 on.")
def keyed_by_label(failure: Attempt) -> bool:
    labels = failure.case.known.classes.tolist()
    forms = labels, [list(pair) for pair in combinations(labels, 2)]
    return failure.what == "keys" and sorted(failure.actual) in forms


@symptom("The keys of classifiers_ are not pairs. Each should be a tuple (i, j).", PAIRS)
def keys_are_not_pairs(failure: Attempt) -> bool:
    return failure.what == "keys" and {type(key) for key in failure.actual} == {str}


@symptom(
    "classifiers_ goes by single numbers, as a list does. It should be a dict with keys (i, j).",
    PAIRS,
)
def pairs_in_a_list(failure: Attempt) -> bool:
    return failure.what == "keys" and failure.actual == list(range(len(failure.actual))) != []


@_in_training(
    "There are classifiers for (j, i) or (i, i). Each pair is needed once, as (i, j) with i < j.",
    PAIRS,
)
def pairs_not_ordered(failure: Attempt) -> bool:
    return any(i >= j for i, j in _keys(failure))


@_in_training(
    "Some classifiers are missing. Check the range of each loop, and that the line that stores a "
    "classifier is inside it."
)
def classifiers_missing(failure: Attempt) -> bool:
    return failure.what == "keys" and all(key in failure.expected for key in failure.actual)


@pattern(
    "y or X is changed in place, as by `y[mask] = ...` on the argument or on another name for it. "
    "Build a new array."
)
def changes_data(failures: Attempts, passes: Attempts) -> bool:
    return any(failure.what == "argument" for failure in failures)


@symptom("fit does not return the model. End it with `return self`.")
def fit_returns_no_model(failure: Attempt) -> bool:
    return failure.what == "returned"


@symptom(
    "A second fit keeps something of the first, such as its classes or classifiers. Make all of "
    "them anew in fit, not in __init__."
)
def refit_keeps_state(failure: Attempt) -> bool:
    return failure.what == "refitted"


@symptom(
    "Two models share their state. Look for it on the class or in a global: keep it on self, and "
    "make it anew in fit."
)
def models_share_state(failure: Attempt) -> bool:
    return failure.what == "beside_another"


@pattern(
    "predict keeps something from its last call, such as votes or scores. Start from nothing in "
    "each call."
)
def predict_keeps_state(failures: Attempts, passes: Attempts) -> bool:
    return all(each.check.endswith("has_no_past") for each in failures) and any(
        each.what == "asked_again" for each in failures
    )


@pattern(
    "A new model works, and one that was used before crashes. Something is left over from an "
    "earlier fit or predict: start afresh in each."
)
def used_model_crashes(failures: Attempts, passes: Attempts) -> bool:
    return all(each.check.endswith("has_no_past") for each in failures) and all(
        each.raised or each.what in _USED_MODEL_FAILURES for each in failures
    )
