"""Training runs, for check_converges.

On the squared loss an update is linear in theta, so a run is a chain of small matrices. Each is
built around its end point, so the distances that the stub promises hold for every draw.
"""

from typing import Any

import numpy as np

from grader.course.checks import Fault, Right, Subjects


def _build(kind: str, draw: np.random.Generator) -> Any:
    angle, rate = draw.uniform(0, 2 * np.pi), draw.uniform(0.2, 0.22)

    def goal_of(best: np.ndarray, direction: np.ndarray) -> np.ndarray:
        goals = {
            "stops_short": best + 0.17 * direction,
            "frozen": np.append(best[:-1], 0),
            "swapped": best[::-1],
            "positive": np.maximum(best, 0),
            "memorised": np.resize([3.0, 4.0], len(best)),
            "shrunk": best * (1 - 0.75 / max(float(np.linalg.norm(best)), 0.75)),
        }
        return goals.get(kind, best)

    def train(X: Any, y: Any, rng: Any) -> np.ndarray:
        X, y = np.asarray(X, float), np.asarray(y, float)
        m, n = X.shape
        best = np.linalg.lstsq(X, y, rcond=None)[0]
        direction = np.cos(angle + np.pi / 2 * np.arange(n))
        direction /= np.linalg.norm(direction)
        goal = goal_of(best, direction)
        per_epoch, epochs, step_size = (2, 8, 0.6) if kind == "brief" else (20, 4, rate)
        per_epoch = min(per_epoch, m)
        rows = np.argsort(rng.random((epochs, m)))[:, : m - m % per_epoch]
        rows = rows.reshape(epochs * per_epoch, -1)
        hessians = np.einsum("tbi,tbj->tij", X[rows], X[rows]) / rows.shape[1]
        noise = np.einsum("tbi,tb->ti", X[rows], (y - X @ best)[rows]) / rows.shape[1]
        step_size = {"uphill": -0.05, "overflow": 1e6, "crawls": 0.005}.get(kind, step_size)
        offset = 20 * direction if kind == "far_start" else -goal
        offsets = [offset]
        with np.errstate(all="ignore"):
            for keep, push in zip(np.eye(n) - step_size * hessians, step_size * noise, strict=True):
                offset = keep.dot(offset) + push
                offsets.append(offset)
        path = goal + np.array(offsets)
        time = np.linspace(0, 1, len(path))[:, None]
        if kind == "restless":
            path[-1] += 1.5 * direction
        if kind == "leaves":
            path += 8 * np.maximum(time - 0.6, 0) * direction
        return path - (1 - time**4) * best if kind == "late" else path

    return train


TRAINERS = Subjects(
    "trainer",
    _build,
    allowed="SGD wanders: only the mean of the path's second half is near the best fit.",
    right=[
        Right(
            "restless",
            "its last theta is far off, after one wild step",
            ("SGD does not settle. Judge the mean of the path's second half.",),
        ),
        Right(
            "far_start",
            "it starts very far away",
            ("Assume nothing about the start, and leave the first half out of your mean.",),
        ),
        Right(
            "brief",
            "it takes few, long steps, so its path is short",
            ("Take the half from the path's own length.",),
        ),
        Right(
            "stops_short",
            "it wanders around a point about 0.2 from the best fit",
            (
                "Is your tolerance tighter than the law's?",
                "Right ones are within 0.3, and faults beyond 0.6. Draw your line between them.",
            ),
        ),
    ],
    faults=[
        Fault("uphill", "ends far away on any data", ("It climbs the loss.",)),
        Fault(
            "overflow",
            "blows up on any data",
            ("Its path ends in nan.", "Every comparison with nan is False. Assert what you want."),
        ),
        Fault(
            "crawls",
            "lowers the loss all the way",
            ("Getting better is not the same as arriving.", "Its rate is far too small."),
        ),
        Fault(
            "frozen",
            "gets the first entry of theta right",
            ("Compare every entry.", "It never moves the last one."),
        ),
        Fault(
            "swapped",
            "arrives at a theta of the right length",
            ("Let the true entries differ, and compare each.", "It swaps them."),
        ),
        Fault(
            "leaves",
            "does reach the best fit",
            ("Does it stay?", "It drifts off again. Judge the whole second half."),
        ),
        Fault(
            "late",
            "ends at the best fit",
            ("The last theta says little, either way.", "It gets there only at the very end."),
        ),
        Fault(
            "shrunk",
            "settles near the best fit, but not near enough",
            ("How far off may a mean be in your test?", "It is 0.75 off."),
        ),
        Fault(
            "memorised",
            "is right on the lecture's problem",
            ("One example is not a law.", "It goes to [3, 4] whatever the data."),
        ),
        Fault(
            "positive",
            "goes wrong only for some true thetas",
            ("An entry of size 2 to 5 has one of two signs.", "It cannot go below 0."),
        ),
    ],
)
