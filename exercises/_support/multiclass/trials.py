"""How the answers of multiclass.py are called, and the classifiers that they are handed."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from grader.course.checks import Case, Seen, Watched, calls, snapshot

# A plain form of TableClassifier for the student to run, and a model that is fitted with it.
_FITTED = """
    class Classifier:
        def fit(self, rows, labels):
            named = dict(zip(X[:, 0], y))
            plus, minus = (named.get(rows[pick(labels)][0]) for pick in (np.argmax, np.argmin))
            self.column = scores.get(f"{minus} vs {plus}", scores.get(str(plus), [-1]))
            return self
        def decision_function(self, rows):  # the rows of X_new are named 100, 101, ...
            return np.take(self.column, np.asarray(rows)[..., 0].astype(int) - 100, mode="clip")
        def predict(self, rows):
            return np.where(self.decision_function(rows) >= 0, 1, -1)
    model = ANSWER(Classifier)
    model.fit(X, y)"""


class Table:
    """The scores of a case. The first feature of a row is its name, by which it is looked up."""

    def __init__(self, X: np.ndarray, y: np.ndarray, X_new: Any = None, scores: Any = None) -> None:
        self.scores = scores or {}
        self.labels = dict(zip(X[:, 0].tolist(), y.tolist(), strict=True))
        new_rows = X_new[:, 0].tolist() if scores else []
        self.places = {row: place for place, row in enumerate(new_rows)}

    def new_classifier(self) -> "TableClassifier":
        return TableClassifier(self)

    def scores_for(self, X: Any, y: Any) -> list[float]:
        """The scores of the classifier that this training data is meant for, or [] if none fits."""
        try:
            signs = {
                self.labels.get(row[0]): sign > 0 for row, sign in zip(X, y, strict=True)
            }.items()
        except (TypeError, ValueError, IndexError):
            return []
        plus = ", ".join(str(label) for label, is_plus in signs if is_plus)
        minus = ", ".join(str(label) for label, is_plus in signs if not is_plus)
        for name, sign in (f"{minus} vs {plus}", 1), (plus, 1), (f"{plus} vs {minus}", -1):
            if minus and name in self.scores:
                return [sign * score for score in self.scores[name]]
        return []


class TableClassifier:
    """Learns nothing. It notes what it is trained on, and reads its scores from the table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.trainings: list[list[Any]] = []

    def fit(self, X: Any, y: Any) -> Self:
        self.trainings.append([_plain(X), _plain(y)])
        vars(self).pop("_scores", None)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        scores, places = self._scores, self.table.places
        names = np.asarray(X)[..., 0]
        found = [
            scores[places[name]] if scores and name in places else -1
            for name in names.ravel().tolist()
        ]
        return np.array(found).reshape(names.shape)[()]

    def predict(self, X: Any) -> np.ndarray:
        return np.where(self.decision_function(X) >= 0, 1, -1)

    @cached_property
    def _scores(self) -> list[float]:
        if not self.trainings:
            raise RuntimeError("this classifier is asked for scores, but was never fitted")
        return self.table.scores_for(*self.trainings[-1])


@calls("""
    class Classifier:
        def fit(self, rows, labels):
            print("A classifier is fitted on", rows, "with the labels", labels)
            return self
    model = ANSWER(Classifier)
    model.fit(X, y), vars(model)
""")
def after_fit(answer: Any, case: Case) -> Seen:
    arguments = Watched(X=case.X, y=case.y)
    model = answer(Table(case.X, case.y).new_classifier)
    returned = model.fit(case.X, case.y)
    return Seen(
        returned="self" if returned is model else _kind(returned),
        classes=snapshot(model.classes_) if hasattr(model, "classes_") else "not set",
        classifiers=_classifiers(model),
        changed=arguments.changed(),
    )


@calls(f"""{_FITTED}
    model.decision_function(X_new)
""")
def scores(answer: Any, case: Case) -> Seen:
    return Seen(result=snapshot(_fitted(answer, case).decision_function(case.X_new)))


@calls(f"""{_FITTED}
    model.predict(X_new)
""")
def predictions(answer: Any, case: Case) -> Seen:
    return Seen(result=snapshot(_fitted(answer, case).predict(case.X_new)))


@calls(f"""{_FITTED}
    model.predict(X_new[::-1])
    other = ANSWER(model.make_classifier)
    other.fit(other_X, other_y), other.fit(X, y)
    model.predict(X_new), other.predict(X_new)
""")
def new_and_used(answer: Any, case: Case) -> Seen:
    """What a model holds and predicts: new, asked again, beside another, and fitted again."""

    def state(model: Any) -> Seen:
        X_new[:] = case.X_new  # the same array each time, to catch a cache by its identity
        return Seen(
            classes_=_plain(getattr(model, "classes_", None)),
            classifiers_=_classifiers(model),
            predictions=_plain(model.predict(X_new)),
        )

    model, X_new = _fitted(answer, case), case.X_new.copy()
    arguments = Watched(X_new=X_new)
    result = snapshot(model.predict(X_new))
    changed = arguments.changed()
    new = state(model)

    model = _fitted(answer, case)
    X_new[:] = case.X_new[::-1]
    model.predict(X_new)
    asked_again = state(model)

    other = answer(model.make_classifier)
    other.fit(case.other_X.copy(), case.other_y.copy())
    other.predict(X_new)
    beside_another = state(model)

    other.fit(case.X.copy(), case.y.copy())
    return Seen(
        result=result,
        new=new,
        asked_again=asked_again,
        beside_another=beside_another,
        refitted=state(other),
        changed=changed,
    )


def _fitted(answer: Any, case: Case) -> Any:
    model = answer(Table(case.X, case.y, case.X_new, case.scores).new_classifier)
    model.fit(case.X.copy(), case.y.copy())
    return model


def _classifiers(model: Any) -> list[list[Any]] | str:
    """Each key or index of `classifiers_`, with the trainings of what it holds."""
    if not hasattr(model, "classifiers_"):
        return "not set"
    held = model.classifiers_
    try:
        keys = held if isinstance(held, Mapping) else range(len(held))
        entries = [(key, held[key]) for key in keys]
    except (TypeError, LookupError):
        return _kind(held)
    return [
        [_plain(key), each.trainings if isinstance(each, TableClassifier) else _kind(each)]
        for key, each in entries
    ]


def _plain(value: Any) -> Any:
    copy = snapshot(value)
    return copy if isinstance(copy, str) else copy.tolist()


def _kind(value: Any) -> str:
    return "None" if value is None else f"a {type(value).__name__}"
