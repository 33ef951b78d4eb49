"""Symptoms of the mistakes in multiclass.py."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np

from exercises.symptoms.relations import about, raised
from grader.course.checks import Case
from grader.course.symptoms import Attempt, Symptom, pattern, symptom

REST, PAIRS = "OneVsRest", "OneVsOne"
PASTS = ("asked_again", "beside_another", "refitted")
Attempts = list[Attempt]
Test = Callable[[Attempt], Any]
Rankings = Callable[[Case], Iterable[tuple[Any, ...]]]


def _at_the_root(check: str, diagnosis: str, *exercises: str) -> Callable[[Test], Symptom]:
    """A fault that shows in one check. All that builds on it fails too, in ways of its own."""

    def as_symptom(test: Test) -> Symptom:
        def explains(failures: Attempts, passes: Attempts) -> bool:
            roots = [failure for failure in failures if check in failure.check]
            return bool(roots) and all(map(test, roots))

        return Symptom(test.__name__, diagnosis, exercises, explains)

    return as_symptom


_in_classes = partial(_at_the_root, "classes_are_sorted")
_in_training = partial(_at_the_root, "_is_trained_")
_in_scores = partial(_at_the_root, "scores_stand")


def _k(attempt: Attempt) -> int:
    return len(attempt.case.known.classes)


def _keys(attempt: Attempt) -> list[Any]:
    return [key for key, _ in attempt.seen.classifiers]


# Fitting


@pattern(
    "All models share one classifiers_, and it keeps the classifiers of other fits. It lives on "
    "the class or in a global: make a new one on self in each fit."
)
def shared_classifiers(failures: Attempts, passes: Attempts) -> bool:
    def has_strangers(each: Attempt) -> bool:
        # No fit of its own makes more than a classifier per ordered pair.
        return each.what == "keys" and len(each.actual) > len(each.seen.classes) ** 2 > 4

    return any(map(has_strangers, failures))


@_in_classes("classes_ lists a label once for each of its rows. It should hold each only once.")
def classes_repeated(failure: Attempt) -> bool:
    found = sorted(failure.actual.tolist())
    return found == sorted(failure.case.y.tolist()) and len(found) > _k(failure)


@_in_classes(
    "classes_ is not sorted. A set, a dict and the order of first appearance all give other "
    "orders, and numbers must not be sorted as text."
)
def classes_not_sorted(failure: Attempt) -> bool:
    return sorted(failure.actual.tolist()) == failure.expected.tolist()


@_in_classes(
    "classes_ holds positions, or labels converted to another type. It should hold the labels as "
    "they are in y: these may be strings or fractions, and need not start at 0."
)
def classes_not_labels(failure: Attempt) -> bool:
    if failure.raised:
        return raised(failure, "ValueError", "could not convert string", "invalid literal")
    found, labels = failure.actual.tolist(), failure.expected
    if found in (list(range(len(found))), labels.astype(str).tolist()):
        return True
    return set(found) == set(labels.astype(failure.actual.dtype).tolist()) and len(found) <= len(
        labels
    )


@pattern(
    "fit does not set classes_ or classifiers_. Check the names, with their last underscore, and "
    "the `self.` in front."
)
def attribute_not_set(failures: Attempts, passes: Attempts) -> bool:
    fits = [each.seen for each in failures if hasattr(each.seen, "returned")]
    return bool(fits) and all("not set" in (str(s.classes), s.classifiers) for s in fits)


@_in_training(
    "One classifier is fitted again and again, so all entries are the same object. Call "
    "make_classifier() inside the loop, once for each."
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
    return _k(failure) == 2 and len(_keys(failure)) == 1


@_in_training(
    "classifiers_ is keyed by the labels. It should go by positions in classes_, from 0 on."
)
def keyed_by_label(failure: Attempt) -> bool:
    labels = failure.case.known.classes.tolist()
    return _keys(failure) in (labels, [list(pair) for pair in combinations(labels, 2)])


@_in_training("The keys of classifiers_ are not pairs. Each should be a tuple (i, j).", PAIRS)
def keys_are_not_pairs(failure: Attempt) -> bool:
    return failure.what == "keys" and {type(key) for key in failure.actual} == {str}


@_in_training(
    "classifiers_ goes by single numbers, as a list does. It should be a dict with keys (i, j).",
    PAIRS,
)
def pairs_in_a_list(failure: Attempt) -> bool:
    return _keys(failure) == list(range(len(_keys(failure)))) != []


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


@_in_training(
    "The classifiers are trained on 0 and 1, or False and True. They need -1 and +1.",
)
def zero_and_one(failure: Attempt) -> bool:
    return failure.what == "labels" and failure.actual == [max(y, 0) for y in failure.expected]


@_in_training(
    "The -1 and +1 have changed places. +1 is for class i in OneVsRest, and for the later class j "
    "in OneVsOne."
)
def signs_swapped(failure: Attempt) -> bool:
    return failure.what == "labels" and failure.actual == [-y for y in failure.expected]


@pattern(
    "y or X is changed in place, as by `y[mask] = ...` on the argument or on another name for it. "
    "Build a new array."
)
def changes_data(failures: Attempts, passes: Attempts) -> bool:
    return any(failure.what == "argument" for failure in failures)


@_in_training(
    "The -1 and +1 are written into an array like y, which may hold strings or the labels -1 and "
    "+1 themselves. Build a new array of numbers, in one go, by comparing with y."
)
def signs_written_into_y(failure: Attempt) -> bool:
    if failure.what != "labels":
        return False
    if isinstance(failure.actual[0], str):
        return set(failure.actual) <= {"-1", "-", "1"}
    return len(set(failure.actual)) == 1 and bool({-1, 1} & set(failure.case.y.tolist()))


@_in_training("The classifiers are trained on the labels of y itself. They need -1 and +1.")
def not_relabelled(failure: Attempt) -> bool:
    return failure.what == "labels" and (
        set(failure.actual) <= set(failure.case.y.tolist()) and len(set(failure.actual)) > 1
    )


@_in_training(
    "It works only if the labels are 0, 1, 2, ... Compare y with the label classes_[i], not with "
    "the position i."
)
def compares_with_position(failure: Attempt) -> bool:
    classes = failure.case.known.classes.tolist()
    if classes == list(range(len(classes))) or failure.what not in ("rows", "labels"):
        return False
    rows, labels = failure.case.X.tolist(), failure.case.y.tolist()
    return all(
        (sign > 0) == (labels[rows.index(row)] == np.ravel(key)[-1].item())
        for key, [(X, y)] in failure.seen.classifiers
        for row, sign in zip(X, y, strict=True)
    )


@_in_training(
    "A pair's classifier gets all the rows of X. It should see only the rows of its two classes.",
    PAIRS,
)
def pair_on_all_rows(failure: Attempt) -> bool:
    return failure.what == "rows" and failure.actual == failure.case.X.tolist()


@_in_training(
    "A pair's rows are put in another order, as by stacking one class on the other. Pick them with "
    "one mask, which keeps their order.",
    PAIRS,
)
def rows_reordered(failure: Attempt) -> bool:
    return failure.what == "rows" and sorted(failure.actual) == sorted(failure.expected)


@_in_training(
    "A classifier gets no rows at all. No row is of class i and of class j: the mask needs `|`.",
    PAIRS,
)
def no_rows(failure: Attempt) -> bool:
    return failure.what == "rows" and all(
        each == [[[], []]] for _, each in failure.seen.classifiers
    )


@_in_training(
    "A pair's classifier gets rows of other classes, or misses some of its own. Pick those of "
    "class i and class j from the whole data each time, and do not overwrite X and y in the loop.",
    PAIRS,
)
def other_rows(failure: Attempt) -> bool:
    if failure.raised:  # a mask of the shrunken y no longer fits
        return raised(failure, "IndexError", "boolean index")
    return failure.what == "rows" and all(row in failure.case.X.tolist() for row in failure.actual)


@_in_training("A classifier is trained on some of the rows only. Each should see them all.", REST)
def rows_left_out(failure: Attempt) -> bool:
    return failure.what == "rows" and all(row in failure.expected for row in failure.actual)


@_in_training("The classifiers get their labels as a column, (m, 1). They need the shape (m,).")
def labels_in_a_column(failure: Attempt) -> bool:
    return failure.what == "labels" and failure.actual == [[y] for y in failure.expected]


@_in_training("The rows are picked from X, but not from y. Pick the same rows from both.", PAIRS)
def labels_not_picked(failure: Attempt) -> bool:
    return failure.what == "labels" and len(failure.actual) == len(failure.case.y) > len(
        failure.expected
    )


@_in_training(
    "Labels that are close but not equal are taken as one class. Compare them with ==.",
)
def close_labels_merged(failure: Attempt) -> bool:
    return failure.what in ("rows", "labels") and failure.case.y.dtype.kind == "f"


@symptom("fit does not return the model. End it with `return self`.")
def fit_returns_no_model(failure: Attempt) -> bool:
    return failure.what == "returned"


# What is left over from earlier calls


@symptom(
    "A second fit keeps something of the first, such as its classes or classifiers. Make all of "
    "them anew in fit, not in __init__."
)
def refit_keeps_state(failure: Attempt) -> bool:
    return failure.what == "refitted"


@symptom(
    "Two models share their state. It lives on the class or in a global: keep it on self, and make "
    "it anew in fit."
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
        each.raised or each.what in PASTS for each in failures
    )


# Crashes


@symptom(
    "make_classifier is a function without arguments. Call it, with empty brackets, to get a "
    "classifier, and then call fit on that."
)
def factory_not_called(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "'function' object") or raised(
        failure, "TypeError", "new_classifier()"
    )


@symptom(
    "A classifier is asked for something that it need not have, such as net_input or w_. Use only "
    "fit, decision_function and predict."
)
def expects_an_adaline(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", "'TableClassifier' object")


@pattern("`|` and `&` bind more tightly than `==`. Put each comparison in brackets.")
def comparisons_without_brackets(failures: Attempts, passes: Attempts) -> bool:
    return any(raised(each, "TypeError", "bitwise_or", "bitwise_and") for each in failures)


@symptom(
    "An array is used as a condition. Combine masks with | and &, each comparison in brackets, and "
    "use np.where in place of `if` on all rows at once."
)
def array_as_condition(failure: Attempt) -> bool:
    return raised(failure, "ValueError", "truth value")


@symptom(
    "A list is indexed with an array, which only an array allows. Make classes_ an array, or pick "
    "the labels one by one."
)
def list_indexed_by_array(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "only integer scalar arrays")


@symptom(
    "An attribute is read before it is set. Create it at the start of fit, and check that each "
    "name is spelt the same everywhere."
)
def attribute_read_too_early(failure: Attempt) -> bool:
    return raised(failure, "AttributeError", f"'{REST}' object", f"'{PAIRS}' object")


@symptom(
    "Looping over a dict gives only its keys. Use .items() to get each pair with its classifier."
)
def loops_over_keys(failure: Attempt) -> bool:
    return raised(failure, "TypeError", "unpack non-iterable int") or raised(
        failure, "AttributeError", "'tuple' object", "'int' object has no attribute 'decision"
    )


@symptom(
    "Fractions are added in place to a table of integers. The table of confidence must hold "
    "floats, whatever the type of X, of the votes or of the first scores.",
    PAIRS,
)
def integer_table(failure: Attempt) -> bool:
    return raised(failure, "UFunc", "Cannot cast ufunc")


# Scores and predictions


@symptom("The labels are right, but come as a column or a row. They should have the shape (m,).")
def labels_with_an_extra_axis(failure: Attempt) -> bool:
    found = failure.actual
    return found.ndim == 2 and found.ravel().tolist() == failure.expected.tolist()


@symptom("predict returns the best scores. It should return the labels of their classes.", REST)
def scores_returned(failure: Attempt) -> bool:
    return about(failure.actual, failure.case.known.scores.max(axis=1), 0)


@symptom(
    "Some rows get None, or no label at all. Every row gets one: the highest score wins, also "
    "where no classifier says +1.",
    REST,
)
def rows_without_a_label(failure: Attempt) -> bool:
    if not (failure.case.known.scores.max(axis=1) <= 0).any() or failure.what != "prediction":
        return False
    found = failure.actual
    return "holds a" in found if isinstance(found, str) else len(found) < len(failure.expected)


@symptom("In a tie, all the tied classes are returned. Each row gets one label: the earliest.")
def all_tied_returned(failure: Attempt) -> bool:
    return "tie" in failure.check and len(failure.actual) > len(failure.expected)


@pattern(
    "It works only if the labels are 0, 1, 2, ... In predict, labels and positions in classes_ are "
    "mixed up. The keys and columns go by position, and only the result holds labels."
)
def labels_as_positions(failures: Attempts, passes: Attempts) -> bool:
    return any(raised(each, "IndexError") or raised(each, "KeyError") for each in failures) and all(
        each.case.known.classes.tolist() != list(range(_k(each))) and hasattr(each.case, "scores")
        for each in failures
    )


@symptom(
    "It works only for three classes. There are k classes but k(k-1)/2 classifiers, which is the "
    "same number only for k = 3: the tables need a column per class.",
    PAIRS,
)
def three_classes_only(failure: Attempt) -> bool:
    return _k(failure) != 3 and raised(failure, "IndexError", "out of")


def _is_position(failure: Attempt) -> bool:
    return failure.case.known.classes[failure.actual.astype(int)].tolist() == (
        failure.expected.tolist()
    )


@symptom("predict returns positions in classes_. Look up the label that stands at each.")
def positions_returned(failure: Attempt) -> bool:
    return failure.what == "prediction" and _is_position(failure)


@symptom(
    "The labels are forced into another type, as by filling np.zeros or an array of dtype=str. "
    "That cuts or refuses strings and fractions. Index classes_ with the winners' positions."
)
def labels_converted(failure: Attempt) -> bool:
    if failure.raised:
        return raised(failure, "ValueError", "could not convert string", "invalid literal")
    found, labels = failure.actual, failure.expected
    return failure.what == "prediction" and found.tolist() == labels.astype(found.dtype).tolist()


@pattern(
    "There is one result per class, or a single one, and not one per row. The best is sought along "
    "the wrong axis or over the whole table, or a `return` is inside the loop."
)
def wrong_axis(failures: Attempts, passes: Attempts) -> bool:
    def has_other_length(each: Attempt) -> bool:
        return each.what == "prediction" and each.actual.shape in ((), (_k(each),))

    return any(has_other_length(f) and f.actual.size != f.expected.size for f in failures) and all(
        has_other_length(each) or raised(each, "IndexError", "out of") for each in failures
    )


@_in_scores("The scores have lost digits. Do not use float32: that makes ties of close scores.")
def scores_lose_digits(failure: Attempt) -> bool:
    return about(failure.actual, failure.expected, 0)


@_in_scores("decision_function gives (k, m). It should be (m, k), with one row for each row of X.")
def scores_transposed(failure: Attempt) -> bool:
    return about(failure.actual.T, failure.expected, 0)


@_in_scores(
    "For a single row the table loses an axis. It is (m, k) also when m = 1: do not squeeze."
)
def scores_squeezed(failure: Attempt) -> bool:
    return len(failure.expected) == 1 and about(failure.actual, failure.expected[0], 0)


@_in_scores(
    "The classifiers' scores are joined end to end, or reshaped. Each classifier's scores should "
    "be one column of an (m, k) table."
)
def scores_joined(failure: Attempt) -> bool:
    return about(failure.actual.ravel(), failure.expected.T.ravel(), 0)


@_in_scores(
    "The table holds the classifiers' predictions, -1 and +1. It needs their scores, from "
    "decision_function."
)
def table_of_predictions(failure: Attempt) -> bool:
    return about(failure.actual, np.where(failure.expected >= 0, 1, -1))


@_in_scores(
    "The scores are cut to whole numbers. The table holds integers, perhaps because it takes its "
    "type from X: make it of floats."
)
def scores_truncated(failure: Attempt) -> bool:
    return about(failure.actual, np.trunc(failure.expected), 0)


@_in_scores(
    "The scores are rescaled, as by a sigmoid or a softmax. Return them as the classifiers give "
    "them."
)
def scores_rescaled(failure: Attempt) -> bool:
    raw = failure.expected
    powers = np.exp(raw)
    forms = (powers / (1 + powers), powers / powers.sum(axis=1, keepdims=True), np.tanh(raw))
    return any(about(failure.actual, form) for form in forms)


def _leads(attempt: Attempt, criteria: tuple[Any, ...]) -> bool:
    """Whether no class is ahead of the predicted one, by these criteria and then by its place."""
    known = attempt.case.known
    is_chosen = attempt.seen.result[:, None] == known.classes
    is_level = np.ones_like(is_chosen)
    for criterion in (*criteria, -np.arange(len(known.classes))):
        table = np.broadcast_to(criterion, is_chosen.shape)
        own = table[is_chosen].reshape(len(table), 1)
        if (is_level & (table > own)).any():
            return False
        is_level &= table == own
    return True


def _ranks_by(diagnosis: str, *exercises: str) -> Callable[[Rankings], Symptom]:
    """A symptom that lists other ways to rank. One must fit all predictions, the right ones too."""

    def as_symptom(rankings: Rankings) -> Symptom:
        def explains(failures: Attempts, passes: Attempts) -> bool:
            if any(failure.what != "prediction" for failure in failures):
                return False
            right = [each for each in passes if np.ndim(getattr(each.seen, "result", 0)) == 1]
            fitting = None
            for attempt in (*failures, *right):
                each = enumerate(rankings(_standings(attempt.case.known)))
                fits = {number for number, criteria in each if _leads(attempt, criteria)}
                fitting = fits if fitting is None else fitting & fits
                if not fitting:
                    return False
            return True

        return Symptom(rankings.__name__, diagnosis, exercises, explains)

    return as_symptom


def _standings(known: Case) -> Case:
    """`merits` is what should count, in its order: the scores, or votes and then confidence."""
    places = np.arange(len(known.classes))
    if not hasattr(known, "margins"):
        return Case(scores=known.scores, merits=(known.scores,), places=places)
    votes, confidence = known.wins.sum(axis=2), known.margins.sum(axis=2)
    return Case(
        margins=known.margins,
        is_later=places[:, None] > places,
        votes=votes,
        confidence=confidence,
        merits=(votes, confidence),
        places=places,
    )


@_ranks_by("predict gives every row the same label, whatever the scores.")
def one_label_for_all(it: Case) -> Iterable[tuple[Any, ...]]:
    return (), (it.places,)


@_ranks_by(
    "An exact tie goes to the later class. It should go to the earlier one: look for >= in a loop, "
    "or for the last entry of a sort."
)
def tie_to_the_later(it: Case) -> Iterable[tuple[Any, ...]]:
    yield *it.merits, it.places


@_ranks_by("The lowest score wins. It should be the highest.", REST)
def lowest_wins(it: Case) -> Iterable[tuple[Any, ...]]:
    yield (-it.scores,)


@_ranks_by(
    "The score farthest from 0 wins. A very negative score is a sure no: keep the sign.", REST
)
def sign_ignored(it: Case) -> Iterable[tuple[Any, ...]]:
    yield (abs(it.scores),)


@_ranks_by(
    "Any classifier that says +1 is taken, as some slides allow. Here the highest score wins, also "
    "where none or several say +1: compare scores, not predictions.",
    REST,
)
def picks_any(it: Case) -> Iterable[tuple[Any, ...]]:
    for says_yes in (it.scores >= 0, it.scores > 0):
        yield from ((says_yes,), (says_yes, it.places), (says_yes, says_yes * it.places))
        yield says_yes, np.where(says_yes, 0, it.scores)


@_ranks_by(
    "Where all scores are negative, or far below 0, the first class wins. The search for the best "
    "starts from a fixed number: start it from -np.inf.",
    REST,
)
def best_starts_too_high(it: Case) -> Iterable[tuple[Any, ...]]:
    return ((np.maximum(it.scores, start),) for start in (0, -1, -1e9))


@_ranks_by(
    "Tied votes go to the first or last of the tied classes. Their confidence should decide.",
    PAIRS,
)
def confidence_ignored(it: Case) -> Iterable[tuple[Any, ...]]:
    return (it.votes,), (it.votes, it.places)


@_ranks_by(
    "Confidence outweighs votes. The most votes win, and confidence only decides among the classes "
    "that tie on them. Count the votes row by row, and add no confidence to them, however scaled.",
    PAIRS,
)
def confidence_outweighs_votes(it: Case) -> Iterable[tuple[Any, ...]]:
    yield from ((it.confidence,), (it.confidence, it.votes))
    for weight in (1, 0.5, 0.1, *(10.0**-power for power in (2, 3, 4, 5, 6, 8, 9, 10, 12))):
        yield (it.votes + weight * it.confidence,)


@_ranks_by(
    "On tied votes, confidence picks among all classes. Only those with the most votes may "
    "compete.",
    PAIRS,
)
def all_classes_compete(it: Case) -> Iterable[tuple[Any, ...]]:
    is_tied = (it.votes == it.votes.max(axis=1, keepdims=True)).sum(axis=1, keepdims=True) > 1
    yield (np.where(is_tied, it.confidence, it.votes),)


@_ranks_by(
    "Classes with fewer votes are masked with 0 or another number, which beats a confidence below "
    "it. Mask them with -np.inf.",
    PAIRS,
)
def masked_with_a_number(it: Case) -> Iterable[tuple[Any, ...]]:
    has_fewer = it.votes < it.votes.max(axis=1, keepdims=True)
    return ((np.where(has_fewer, mask, it.confidence),) for mask in (0, -1, -1e9))


@_ranks_by(
    "Only the pairs among the tied classes count towards their confidence. It is summed over all "
    "pairs.",
    PAIRS,
)
def tied_pairs_only(it: Case) -> Iterable[tuple[Any, ...]]:
    is_rival = it.votes[:, :, None] == it.votes[:, None, :]
    yield it.votes, (it.margins * is_rival).sum(axis=2)


@_ranks_by("On tied votes the lowest confidence wins: its sign is flipped.", PAIRS)
def confidence_flipped(it: Case) -> Iterable[tuple[Any, ...]]:
    yield it.votes, -it.confidence


@_ranks_by(
    "The confidence is summed otherwise than asked. Every pair adds its score, with its sign, to "
    "j and takes it from i, whichever of them gets the vote.",
    PAIRS,
)
def confidence_summed_otherwise(it: Case) -> Iterable[tuple[Any, ...]]:
    margins, is_later = it.margins, it.is_later
    shares = [np.maximum(margins, 0), np.minimum(margins, 0), abs(margins), np.sign(margins)]
    for of_later, of_earlier in product((1, 0, -1), repeat=2):
        sides = np.where(is_later, of_later, of_earlier)
        shares += [margins * sides, -abs(margins) * sides]
    yield from ((it.votes, each.sum(axis=2)) for each in shares)
    yield from ((it.votes, each) for each in (abs(it.confidence), margins.max(axis=2)))


@_ranks_by("A score of exactly 0 is not counted as a vote for j, as it should be.", PAIRS)
def zero_is_no_vote_for_j(it: Case) -> Iterable[tuple[Any, ...]]:
    is_zero = (it.margins == 0) & (it.is_later | it.is_later.T)
    for share in (~it.is_later, 0, 0.5):
        yield ((it.margins > 0) + is_zero * share).sum(axis=2), it.confidence


@_ranks_by("A pair's vote turns at 0.5 or 1, as for probabilities. It should turn at 0.", PAIRS)
def other_threshold(it: Case) -> Iterable[tuple[Any, ...]]:
    for at in (0.5, 1):
        for is_yes in (it.margins >= at, it.margins > at):
            for_later = is_yes & it.is_later
            for_earlier = ~for_later.transpose(0, 2, 1) & it.is_later.T
            yield (for_later | for_earlier).sum(axis=2), it.confidence


@_ranks_by("The votes do not add up: each class has at most one. Look for = in place of +=.", PAIRS)
def votes_do_not_add_up(it: Case) -> Iterable[tuple[Any, ...]]:
    yield it.votes > 0, it.confidence


@_ranks_by("The votes go to the loser of each pair. A score >= 0 is a vote for j.", PAIRS)
def votes_reversed(it: Case) -> Iterable[tuple[Any, ...]]:
    return (-it.votes, it.confidence), (-it.votes, -it.confidence), (-it.votes,)


@_ranks_by("Only one class of each pair can get its vote. Count the votes for both.", PAIRS)
def votes_for_one_side(it: Case) -> Iterable[tuple[Any, ...]]:
    yield ((it.margins >= 0) & it.is_later).sum(axis=2), it.confidence
    yield ((it.margins > 0) & it.is_later.T).sum(axis=2), it.confidence


@pattern(
    "The winner's place among the tied classes is used as its place in classes_. Turn it back "
    "into a position among all classes first.",
    PAIRS,
)
def place_among_the_tied(failures: Attempts, passes: Attempts) -> bool:
    beyond_the_first = False  # many mistakes fall back on the first class
    for failure in failures:
        known, is_wrong = failure.case.known, failure.actual != failure.expected
        votes, is_winner = _standings(known).votes, known.labels[:, None] == known.classes
        places = np.cumsum(votes == votes[is_winner][:, None], axis=1)[is_winner] - 1
        if failure.raised or (failure.actual != known.classes[places])[is_wrong].any():
            return False
        beyond_the_first |= places[is_wrong].any()
    return beyond_the_first


# No other ranking fits, but the rows that fail have something in common.


def _wrong_rows(failure: Attempt) -> Iterable[tuple[list[float], list[float]]]:
    """The merits of the class that was predicted and of the right one, for each wrong row."""
    known = failure.case.known
    classes, merits = known.classes.tolist(), np.stack(_standings(known).merits, axis=2)
    for row, found, label in zip(merits, failure.actual, failure.expected, strict=True):
        if found != label:
            yield row[classes.index(found)].tolist(), row[classes.index(label)].tolist()


def _in_wrong_rows(failure: Attempt, test: Callable[[list[float], list[float]], Any]) -> bool:
    is_per_row = failure.what == "prediction" and failure.actual.shape == failure.expected.shape
    return is_per_row and all(test(*row) for row in _wrong_rows(failure))


@symptom("It is wrong only in exact ties. These go to the class that comes earlier in classes_.")
def exact_ties_wrong(failure: Attempt) -> bool:
    return _in_wrong_rows(failure, lambda found, right: found == right)


@symptom(
    "Values that are close, tiny or huge are taken as tied. Only exact equality is a tie: do not "
    "round them, squash them, add them to the votes or compare them with a tolerance."
)
def near_ties(failure: Attempt) -> bool:
    def is_narrow(found: list[float], right: list[float]) -> bool:
        gap = abs(found[-1] - right[-1])
        return found[:-1] == right[:-1] and not 1e-9 < gap < 1e9

    return _in_wrong_rows(failure, is_narrow)


@symptom(
    "The votes are counted rightly, but a tie on votes is settled wrongly. Check how confidence is "
    "summed, that it keeps its fractions, and that the best of the tied classes is looked up.",
    PAIRS,
)
def tied_votes_wrong(failure: Attempt) -> bool:
    return _in_wrong_rows(failure, lambda found, right: found[0] == right[0])


@symptom(
    "It is wrong only for scores of 0, or very near it. Every score >= 0 votes for j, -0.0 too, "
    "and every other one for i.",
    PAIRS,
)
def wrong_near_zero(failure: Attempt) -> bool:
    return failure.what == "prediction" and abs(failure.case.known.scores).max(1).min() < 1e-9


@pattern(
    "A class wins that does not have the most votes. Give each row one vote from each pair, and "
    "look for the most votes within that row.",
    PAIRS,
)
def fewer_votes_win(failures: Attempts, passes: Attempts) -> bool:
    return all(_in_wrong_rows(each, lambda found, right: True) for each in failures) and any(
        found[0] < right[0] for each in failures for found, right in _wrong_rows(each)
    )
