"""Reads what the classifiers of a fitted model were trained on."""

from itertools import combinations
from typing import Any

import numpy as np

from grader.course.checks import Case, Mismatch, Seen


def keys_for(k: int, size: int) -> list[Any]:
    """The keys of classifiers_ for k classes: positions if `size` is 1, and pairs if it is 2."""
    return [list(each) if size > 1 else each[0] for each in combinations(range(k), size)]


def assert_one_classifier_per_key(seen: Seen, keys: list[Any]) -> None:
    if isinstance(seen.classifiers, str):
        raise Mismatch(f"classifiers_ is {seen.classifiers}.", what="container")
    found = [key for key, _ in seen.classifiers]
    if len(found) != len(keys) or any(key not in found for key in keys):
        problem = "classifiers_ has the wrong keys or indices."
        raise Mismatch(problem, what="keys", expected=keys, actual=found)
    for key, fits in seen.classifiers:
        name = f"classifiers_{key if isinstance(key, list) else [key]}"
        if isinstance(fits, str):
            raise Mismatch(f"{name} is {fits}, not a classifier.", what="entry")
        if not fits:
            raise Mismatch(f"{name} was never fitted.", what="unfitted")
        if any(each != fits[0] for each in fits):
            raise Mismatch(f"{name} was fitted on several problems.", what="reused")


def trainings(case: Case, seen: Seen, size: int) -> list[Case]:
    """For each class, or each pair: its `classes`, and the `rows` and `signs` that it was given.

    Wrong keys and unsorted classes have laws of their own, so they are tolerated here.
    """
    labels, own = case.known.classes.tolist(), np.ravel(seen.classes).tolist()
    labels = own if len(own) == len(labels) and set(own) == set(labels) else labels
    keys = keys_for(len(labels), size)
    groups = [list(each) for each in combinations(labels, size)]
    held = [] if isinstance(seen.classifiers, str) else seen.classifiers
    if len(held) != len(keys) or any(isinstance(fits, str) or not fits for _, fits in held):
        assert_one_classifier_per_key(seen, keys)
    found, by_label = [key for key, _ in held], [each if size > 1 else each[0] for each in groups]
    order = next((them for them in (keys, by_label) if all(k in found for k in them)), found)
    result = []
    for place, (classes, key) in enumerate(zip(groups, order, strict=True)):
        fits = held[found.index(key)][1]
        rows, signs = fits[place if len(fits) == len(keys) else -1]
        name = f"The classifier for {' and '.join(map(repr, classes))}"
        result.append(Case(name=name, classes=classes, rows=rows, signs=signs))
    return result


def labels_of(case: Case, rows: Any) -> list[Any]:
    """The label of each of these rows of X, and None for what is no row of it."""
    known, labels = case.X.tolist(), case.y.tolist()
    return [labels[known.index(row)] if row in known else None for row in rows]
