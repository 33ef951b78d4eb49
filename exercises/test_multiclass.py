"""Examples for multiclass.py, and then the laws that it must obey.

The laws' classifiers learn nothing: they read their scores from the case. "ant vs bee" is the
classifier with ant as -1 and bee as +1, and a plain "ant" has ant as +1 and all others as -1.
"""

from typing import Any, Self

import numpy as np

from grader.course.checks import (
    Case,
    Exercise,
    Mismatch,
    Seen,
    assert_close,
    assert_shape,
    assert_unchanged,
    check,
)

from ._support.multiclass import cases
from ._support.multiclass.trainings import (
    assert_one_classifier_per_key,
    keys_for,
    labels_of,
    trainings,
)
from ._support.multiclass.trials import after_fit, new_and_used, predictions, scores

POSITION = 6


class NearerMean:
    """A small classifier: a row scores above 0 if it is nearer to the mean of the +1 rows."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.plus, self.minus = (X[np.equal(y, sign)].mean(axis=0) for sign in (1, -1))
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return np.linalg.norm(X - self.minus, axis=1) - np.linalg.norm(X - self.plus, axis=1)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.where(self.decision_function(X) >= 0, 1, -1)


CORNERS = np.array([[4.0, 0.0], [0.0, 0.0], [0.0, 4.0]])
ANIMALS = np.array(["bee", "ant", "cat"])


def test_one_vs_rest_example(yours: Any) -> None:
    model = yours.OneVsRest(NearerMean).fit(CORNERS, ANIMALS)
    assert list(model.classes_) == ["ant", "bee", "cat"]
    assert list(model.predict(np.array([[0.0, 5.0], [5.0, 1.0]]))) == ["cat", "bee"]


def test_one_vs_one_example(yours: Any) -> None:
    model = yours.OneVsOne(NearerMean).fit(CORNERS, ANIMALS)
    assert set(model.classifiers_) == {(0, 1), (0, 2), (1, 2)}
    assert list(model.predict(np.array([[0.0, 5.0], [5.0, 1.0]]))) == ["cat", "bee"]


ONE_VS_REST = Exercise(
    "multiclass.OneVsRest",
    points=5,
    hints=(
        "Which labels should the classifier of one class see? What if two classifiers say +1?",
        "Make a new classifier per class. To predict, put their scores side by side, find the "
        "best column of each row, and turn that position into a label.",
        "np.unique sorts, np.where relabels, and np.argmax takes the first of equal values.",
    ),
)

ONE_VS_ONE = Exercise(
    "multiclass.OneVsOne",
    points=7,
    hints=(
        "Which rows does a pair's classifier see? Which two things does its score count towards?",
        "Keep two (m, k) tables, votes and confidence. In each row, only the classes with the "
        "most votes may compete on confidence.",
        "A boolean mask picks rows in their order. -np.inf puts a class out of np.argmax's reach.",
    ),
)

BOTH = (ONE_VS_REST, ONE_VS_ONE)


@check(*BOTH, cases=cases.TRAINING_DATA, trial=after_fit)
def test_classes_are_sorted(case: Case, seen: Seen) -> None:
    """classes_ holds each label once, in sorted order."""
    _assert_labels(seen.classes, case.known.classes, "attribute classes_")


@check(ONE_VS_REST, cases=cases.TRAINING_DATA, trial=after_fit)
def test_each_class_has_a_classifier(case: Case, seen: Seen) -> None:
    """classifiers_[i] is a new, fitted classifier, for each position i in classes_."""
    assert_one_classifier_per_key(seen, keys_for(len(case.known.classes), 1))


@check(ONE_VS_ONE, cases=cases.TRAINING_DATA, trial=after_fit, weight=2)
def test_each_pair_has_a_classifier(case: Case, seen: Seen) -> None:
    """classifiers_[i, j] is a new, fitted classifier, for all positions i < j in classes_."""
    assert_one_classifier_per_key(seen, keys_for(len(case.known.classes), 2))


@check(ONE_VS_REST, cases=cases.TRAINING_DATA, trial=after_fit)
def test_each_class_is_trained_on_all_rows(case: Case, seen: Seen) -> None:
    """Each classifier is trained on all the rows of X, in any order."""
    rows = case.X.tolist()
    for each in trainings(case, seen, 1):
        if len(each.rows) != len(rows) or any(row not in each.rows for row in rows):
            _fail_training(each, "rows", rows, each.rows)


@check(ONE_VS_ONE, cases=cases.TRAINING_DATA, trial=after_fit, weight=2)
def test_each_pair_is_trained_on_its_own_rows(case: Case, seen: Seen) -> None:
    """A pair's classifier is trained on just the rows of its two classes, in their order."""
    points = list(zip(case.X.tolist(), case.y.tolist(), strict=True))
    for each in trainings(case, seen, 2):
        rows = [row for row, label in points if label in each.classes]
        if each.rows != rows:
            _fail_training(each, "rows", rows, each.rows)


@check(ONE_VS_REST, cases=cases.TRAINING_DATA, trial=after_fit, weight=2)
def test_each_class_is_trained_against_the_rest(case: Case, seen: Seen) -> None:
    """In training, the rows of a classifier's own class have the label +1, and the rest -1."""
    _assert_signs(case, trainings(case, seen, 1))


@check(ONE_VS_ONE, cases=cases.TRAINING_DATA, trial=after_fit, weight=2)
def test_each_pair_is_trained_with_j_against_i(case: Case, seen: Seen) -> None:
    """In training classifiers_[i, j], the rows of class j have the label +1, and those of i -1."""
    _assert_signs(case, trainings(case, seen, 2))


def _assert_signs(case: Case, fitted: list[Case]) -> None:
    """A classifier's last class has the label +1, any other -1, and both labels occur."""
    for each in fitted:
        signs = [1 if label == each.classes[-1] else -1 for label in labels_of(case, each.rows)]
        if each.signs != signs or len(set(signs)) < 2:
            _fail_training(each, "labels", signs, each.signs)


def _fail_training(training: Case, what: str, expected: Any, actual: Any) -> None:
    if actual == expected:
        raise Mismatch(f"{training.name} does not get rows of both kinds.", what="one-sided")
    problem = f"{training.name} is trained on the wrong {what}."
    raise Mismatch(problem, what=what, expected=expected, actual=actual)


@check(*BOTH, cases=cases.TRAINING_DATA, trial=after_fit, side=True)
def test_fit_returns_the_model_and_leaves_the_data(case: Case, seen: Seen) -> None:
    """fit returns self, and its arguments keep their values."""
    if seen.returned != "self":
        raise Mismatch(f"fit returns {seen.returned}.", what="returned")
    assert_unchanged(case, seen.changed)


@check(ONE_VS_REST, cases=cases.REST_SCORES, trial=scores, weight=2)
def test_scores_stand_side_by_side(case: Case, seen: Seen) -> None:
    """decision_function(X_new) is (m, k), and column i holds the scores of class i's classifier."""
    expected = case.known.scores
    assert_close(
        seen.result, expected, "table of scores", scale=abs(expected), axes=("row", "class")
    )


@check(ONE_VS_REST, cases=cases.REST_CLEAR, trial=predictions, weight=2)
def test_the_only_yes_wins(case: Case, seen: Seen) -> None:
    """Where just one classifier says +1, its class is predicted."""
    _assert_winners(case, seen)


@check(ONE_VS_REST, cases=cases.REST_CONTESTED, trial=predictions, weight=4)
def test_the_highest_score_wins(case: Case, seen: Seen) -> None:
    """The highest score wins, also where no classifier or several say +1."""
    _assert_winners(case, seen)


@check(ONE_VS_REST, cases=cases.REST_TIED, trial=predictions, weight=2)
def test_a_tie_goes_to_the_earlier_class(case: Case, seen: Seen) -> None:
    """Among exactly equal scores the earlier class wins. Scores that are only close do not tie."""
    _assert_winners(case, seen)


@check(ONE_VS_REST, cases=cases.REST_LABELS, trial=predictions, weight=2)
def test_the_best_class_is_named_by_its_label(case: Case, seen: Seen) -> None:
    """predict returns the labels themselves, be they strings, fractions or negative numbers."""
    _assert_winners(case, seen)


@check(ONE_VS_ONE, cases=cases.PAIRS_CLEAR, trial=predictions, weight=5)
def test_most_votes_win(case: Case, seen: Seen) -> None:
    """The class with the most votes wins, however confident another one is."""
    _assert_winners(case, seen)


@check(ONE_VS_ONE, cases=cases.PAIRS_AT_ZERO, trial=predictions, weight=2)
def test_zero_votes_for_the_later_class(case: Case, seen: Seen) -> None:
    """A score of exactly 0 is a vote for j, and any score below it is a vote for i."""
    _assert_winners(case, seen)


@check(ONE_VS_ONE, cases=cases.PAIRS_TIED_ON_VOTES, trial=predictions, weight=5)
def test_confidence_settles_tied_votes(case: Case, seen: Seen) -> None:
    """Among the classes with the most votes, the highest confidence over all pairs wins."""
    _assert_winners(case, seen)


@check(ONE_VS_ONE, cases=cases.PAIRS_TIED_TWICE, trial=predictions, weight=2)
def test_a_double_tie_goes_to_the_earlier_class(case: Case, seen: Seen) -> None:
    """Where both votes and confidence tie, the earlier class wins."""
    _assert_winners(case, seen)


@check(ONE_VS_ONE, cases=cases.PAIRS_LABELS, trial=predictions, weight=3)
def test_the_elected_class_is_named_by_its_label(case: Case, seen: Seen) -> None:
    """predict returns the labels themselves, be they strings, fractions or negative numbers."""
    _assert_winners(case, seen)


@check(ONE_VS_REST, cases=cases.REST_REFITTED, trial=new_and_used, weight=2, side=True)
def test_one_vs_rest_has_no_past(case: Case, seen: Seen) -> None:
    """Earlier fits, earlier predictions and other models leave no trace, nor does predict on X."""
    _assert_same_as_a_new_model(case, seen)


@check(ONE_VS_ONE, cases=cases.PAIRS_REFITTED, trial=new_and_used, weight=3, side=True)
def test_one_vs_one_has_no_past(case: Case, seen: Seen) -> None:
    """Earlier fits, earlier predictions and other models leave no trace, nor does predict on X."""
    _assert_same_as_a_new_model(case, seen)


def _assert_labels(actual: Any, expected: np.ndarray, what: str) -> None:
    assert_shape(actual, expected.shape, what, expected)
    if actual.tolist() != expected.tolist():
        raise Mismatch(f"The {what} is wrong.", what=what, expected=expected, actual=actual)


def _assert_winners(case: Case, seen: Seen) -> None:
    """Each row gets its label in `case.known.labels`: the class that its scores make win."""
    expected, actual = case.known.labels, seen.result
    assert_shape(actual, expected.shape, "prediction", expected)
    for row, (label, found) in enumerate(zip(expected.tolist(), actual.tolist(), strict=True)):
        if found != label:
            problem = f"Row {row} of X_new gets the wrong label. It has {_scores_text(case, row)}."
            raise Mismatch(problem, what="prediction", expected=expected, actual=actual)


def _scores_text(case: Case, row: int) -> str:
    def listed(values: np.ndarray) -> str:
        # All digits, to show a close finish, unless the exponent needs the room.
        return ", ".join(f"{v:.15g}" if 1e-9 < abs(v) < 1e9 else f"{v:.2g}" for v in values)

    known = case.known
    if not hasattr(known, "margins"):
        return f"the scores [{listed(known.scores[row])}]"
    votes, confidence = known.wins[row].sum(axis=1), known.margins[row].sum(axis=1)
    return f"the votes [{listed(votes)}] and the confidence [{listed(confidence)}]"


def _assert_same_as_a_new_model(case: Case, seen: Seen) -> None:
    assert_unchanged(case, seen.changed)
    assert_shape(seen.result, case.known.labels.shape, "prediction", case.known.labels)
    if len(set(seen.result.tolist())) == 1:  # an answer that never changes has proved nothing
        _assert_winners(case, seen)
    for situation, when in (
        ("asked_again", "after an earlier call of predict"),
        ("beside_another", "once a second model is fitted on other_X and other_y"),
        ("refitted", "if the model was fitted on other_X and other_y before"),
    ):
        for name, expected in vars(seen.new).items():
            actual = getattr(getattr(seen, situation), name)
            if actual != expected:
                shown = {} if name == "classifiers_" else {"expected": expected, "actual": actual}
                raise Mismatch(f"The {name} change {when}.", what=situation, **shown)
