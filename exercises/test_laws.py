"""How the tests of laws.py are tested.

Each exercise has one check that it accepts every right subject, and one for each fault. The
subjects are in _support/laws/. You learn more by not reading the faults: `sgdkit hint` gives
clues to them, one at a time.
"""

from typing import Any

import numpy as np

from grader.course.checks import Exercise, checks_of_a_test

from ._support.laws import trials

POSITION = 7


def raises(test: Any, *subject: Any) -> bool:
    try:
        test(*subject)
    except KeyboardInterrupt:
        raise
    except BaseException:  # pytest.fail raises no ordinary exception
        return True
    return False


def test_check_gradient_example(yours: Any) -> None:
    def loss(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
        return float(np.sin(theta).sum())

    yours.check_gradient(loss, lambda theta, X, y: np.cos(theta))
    assert raises(yours.check_gradient, loss, lambda theta, X, y: np.sin(theta))


def test_check_unbiased_example(yours: Any) -> None:
    yours.check_unbiased(lambda values, batch_size, rng: values[rng.integers(len(values))])
    assert raises(yours.check_unbiased, lambda values, batch_size, rng: values[0])


CHECK_GRADIENT = Exercise(
    "laws.check_gradient",
    points=10,
    imports=("hypothesis", "pytest"),
    time=4,
    hints=(
        "The loss is all that you have. How can it tell you its own slope?",
        "For every shape, draw data, nudge each entry of theta up and down, and compare the "
        "loss's change with the gradient. Check the shape and the arguments apart.",
        "`np.allclose(a, b, rtol=..., atol=...)` allows rtol times b, plus atol. `np.array_equal`"
        " compares an argument with a copy from before.",
    ),
)
CHECK_EPOCH = Exercise(
    "laws.check_epoch",
    points=10,
    imports=("hypothesis", "pytest"),
    time=4,
    hints=(
        "How can you tell, from a batch alone, which rows it holds and whether the labels are "
        "theirs?",
        "Put each row's number into X, and make its label from that number. Then try every small "
        "m and batch_size.",
        "`np.concatenate` joins the batches, and `sorted` takes the order away and keeps the "
        "repeats.",
    ),
)
CHECK_UNBIASED = Exercise(
    "laws.check_unbiased",
    points=10,
    imports=("hypothesis", "pytest"),
    time=4,
    hints=(
        "For which values is the estimate just one point's weight?",
        "Average many calls for each point. Put your line about halfway between fair and faulty, "
        "and call so often that noise cannot cross it.",
        "The rows of `np.eye(4)` single out one point each. The mean of N weights has a deviation"
        " below 0.5 / sqrt(N).",
    ),
)
CHECK_CONVERGES = Exercise(
    "laws.check_converges",
    points=10,
    imports=("hypothesis", "pytest"),
    time=4,
    hints=(
        "Which number does the law promise to be small? Which does it not?",
        "Make the law's data for several true thetas, of both signs. Draw your line between the "
        "right ones' distance and the faults'.",
        "`np.linalg.lstsq(X, y, rcond=None)[0]` is the best fit, and `.mean(axis=0)` averages "
        "rows.",
    ),
)
CHECK_STEP_RULE = Exercise(
    "laws.check_step_rule",
    points=10,
    imports=("hypothesis", "pytest"),
    time=4,
    hints=(
        "You cannot know the right step. Which two runs must agree, whatever the rule?",
        "Write a helper that gives five gradients to a new rule and returns its steps. Compare "
        "runs that differ in one thing.",
        "Multiplying a (5, 3) array by three factors scales each coordinate by its own. "
        "`np.allclose` takes `rtol`.",
    ),
)
CHECK_CLASSIFIER = Exercise(
    "laws.check_classifier",
    points=10,
    imports=("hypothesis", "pytest"),
    time=4,
    hints=(
        "On which data do you know the right labels without training anything?",
        "Put a few points close around centres that are far apart. Vary the labels and their "
        "number, ask about single rows, and fit again.",
        "`np.repeat(labels, 5)` labels clusters of five. `X[:1]` is one row as a matrix, and "
        "`np.roll` moves labels round.",
    ),
)

globals().update(checks_of_a_test(CHECK_GRADIENT, trials.GRADIENTS, trials.on_gradients))
globals().update(checks_of_a_test(CHECK_EPOCH, trials.LOADERS, trials.on_loaders))
globals().update(checks_of_a_test(CHECK_UNBIASED, trials.ESTIMATES, trials.on_estimates))
globals().update(checks_of_a_test(CHECK_CONVERGES, trials.TRAINERS, trials.on_trainers))
globals().update(checks_of_a_test(CHECK_STEP_RULE, trials.RULES, trials.on_rules))
globals().update(checks_of_a_test(CHECK_CLASSIFIER, trials.CLASSIFIERS, trials.on_classifiers))
