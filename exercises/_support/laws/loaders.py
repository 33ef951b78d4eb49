"""Loaders of one epoch, for check_epoch. None of them would pass as a sampler of part one."""

from typing import Any

import numpy as np

from grader.course.checks import Fault, Right, Subjects

from .arguments import overwrite


def _build(kind: str, draw: np.random.Generator) -> Any:
    offset = int(draw.integers(10**6))

    def order_of(y: np.ndarray, rng: Any) -> np.ndarray:
        m = len(y)
        places = np.arange(m)
        if kind == "backwards":
            return (offset - places) % m
        if kind == "by_label":
            return np.roll(np.argsort(y, kind="stable")[::-1], 1 + offset % 2)
        if kind == "redraws":
            return (rng.random(m) * m).astype(int)
        if kind == "riffled":
            places = np.argsort(rng.random(m) < 0.5, kind="stable")
        return (places + offset + int(rng.random() * m)) % m

    def sizes_of(m: int, batch_size: int) -> list[int]:
        full, rest = divmod(m, batch_size)
        sizes = [batch_size] * full
        if not rest or kind == "drops_rest":
            return sizes
        if kind == "even_split":
            return [(m + place) // (full + 1) for place in range(full, -1, -1)]
        if kind == "merges_rest" and full:
            return [*sizes[1:], batch_size + rest]
        if kind == "pads_rest":
            return [*sizes, batch_size]
        if kind == "oversize" and not full and m > 1:
            return [m - 1, 1]
        return [rest, *sizes] if kind == "rest_first" else [*sizes, rest]

    def loader(X: Any, y: Any, batch_size: int, rng: Any) -> list[tuple[np.ndarray, np.ndarray]]:
        handed = X, y
        X, y = np.asarray(X), np.asarray(y)
        if not len(y):
            return []
        order, batches = order_of(y, rng), []
        if kind == "in_place":
            X, y = np.roll(X, 1, axis=0), np.roll(y, 1, axis=0)
            overwrite(handed[0], X)
            overwrite(handed[1], y)
        waiting = order.tolist() * (batch_size if kind == "pads_rest" else 1)
        for size in sizes_of(len(y), batch_size):
            rows, waiting = waiting[:size], waiting[size:]
            labels = [(row + 1) % len(y) for row in rows] if kind == "labels_apart" else rows
            if kind == "rest_mislabelled" and size < batch_size:
                labels = rows[::-1]
            batches.append((X[rows], y[labels]))
        return batches

    return loader


LOADERS = Subjects(
    "loader",
    _build,
    allowed="Its last batch is short if batch_size does not divide m, and the order is free.",
    right=[
        Right(
            "rotated",
            "it starts at a random row, and goes round from there",
            ("Any order will do. Compare which rows there are, not where they stand.",),
        ),
        Right(
            "riffled",
            "it mixes the rows anew in each call",
            ("Two calls need not agree. Judge each epoch by itself.",),
        ),
        Right(
            "backwards",
            "it goes backwards, the same in each call",
            ("The law does not ask for a shuffle, nor that rng is used.",),
        ),
        Right(
            "by_label",
            "it orders the rows by their labels",
            ("The law does not ask for a shuffle, nor for any order inside a batch.",),
        ),
    ],
    faults=[
        Fault(
            "redraws",
            "has batches of the right sizes, with the right labels",
            ("Which rows are in them?", "Some rows come twice, and others not at all."),
        ),
        Fault(
            "labels_apart",
            "has every row once, and every label once",
            ("Make each label tell which row it belongs to.", "Its labels are another row's."),
        ),
        Fault(
            "drops_rest",
            "goes wrong only when batch_size does not divide m",
            ("Count the rows.", "It drops the short batch."),
        ),
        Fault(
            "pads_rest",
            "misses no row, and goes wrong only when batch_size does not divide m",
            ("A set forgets how often it was given something.", "It fills the last batch up."),
        ),
        Fault(
            "rest_first",
            "has the right rows, and the right sizes of batches",
            ("Where does each size stand?", "Its short batch comes first."),
        ),
        Fault(
            "merges_rest",
            "has the right rows, and no batch that is too short",
            ("Is there an upper bound on your last batch?", "It adds the rest to a full batch."),
        ),
        Fault(
            "in_place",
            "returns a right epoch, and does something else as well",
            ("Look at the arguments after the call.", "It reorders X and y themselves."),
        ),
        Fault(
            "even_split",
            "goes wrong only when the last batch should be short by two rows or more",
            ("Check the size of every batch.", "It shares the rows out evenly, as 3 + 2 + 2."),
        ),
        Fault(
            "rest_mislabelled",
            "goes wrong only inside a short batch of two rows or more",
            ("Check the last batch like the others.", "There its labels are in reverse."),
        ),
        Fault(
            "oversize",
            "goes wrong only when batch_size is large",
            ("Try every m and batch_size up to 8.", "It needs a batch_size above m."),
        ),
    ],
)
