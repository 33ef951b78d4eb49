"""The inputs for learning_rates.py. A run is a rule's settings, and the gradients of its calls."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grader.course.checks import Case, Cases, arrays

Family = st.SearchStrategy[Case]

# Every coordinate goes through these, times a factor of its own. So it is certain, and not left
# to the draw, that gradients grow, shrink, repeat and change sign.
SIZES = np.array([2.0, -5, 1, 1, -3, 4, -1])
FRACTIONS, WHOLE = (1.1, 0.7, 1.3, 0.9, 1.7), (1, 3, 7, 11)
RATES = [0.3, 0.7, 0.9]
# These leave nothing to the draw. Equal cases are tried only once, which saves time on long runs.
FIXED: dict[str, Any] = {"factors": (1.1,), "rate": 0.3}


def run(gradients: Any, epochs: Sequence[int], **settings: Any) -> Case:
    """One call per entry of `epochs`. A flat list of gradients is a single coordinate's."""
    gradients = np.reshape(gradients, (len(epochs), -1)).astype(float)
    return Case(settings=settings, gradients=gradients, epochs=list(epochs), known=Case())


@st.composite
def runs(
    draw: st.DrawFn,
    epochs: Sequence[int],
    *,
    n: int = 2,
    factors: Sequence[float] = FRACTIONS,
    unit: Any = 1,
    zeros: Sequence[Any] = (),
    **choices: Any,
) -> Case:
    """Each setting is a value or a list to choose from. `zeros` indexes the gradients to clear."""
    settings = {
        name: draw(st.sampled_from(choice)) if isinstance(choice, list) else choice
        for name, choice in {"rate": RATES, **choices}.items()
    }
    places = np.add.outer(np.arange(len(epochs)), 4 * np.arange(n)) % len(SIZES)
    gradients = (SIZES[places] * draw(arrays(n, values=factors))).round(1) * unit
    for place in zeros:
        gradients[place] = 0
    return run(gradients, epochs, **settings)


def faded_sums(history: np.ndarray, fading: float) -> np.ndarray:
    """Row t is the sum of the rows up to t, each weighted by fading to the power of its age."""
    weights = float(fading) ** np.arange(len(history))
    return np.transpose([np.convolve(column, weights)[: len(history)] for column in history.T])


def with_steps(formula: Callable[..., np.ndarray], plain: Cases) -> Cases:
    """The same runs, each with the steps that `formula(gradients, epochs, **settings)` gives.

    They are worked out once, when the cases are drawn, and stored as `known.steps`.
    """

    def solved(case: Case) -> Case:
        defaults = dict(formula.__kwdefaults__ or {})
        settings, epochs = defaults | case.settings, np.array(case.epochs)
        steps = formula(case.gradients, epochs, **settings)
        # The scale of the rounding error: what the steps would be if no gradients cancelled.
        sizes = formula(abs(case.gradients), epochs, **settings)
        case.known = Case(defaults=defaults, **settings, steps=steps, sizes=sizes)
        return case

    families = (family.map(solved) for family in plain.families)
    return Cases(*families, count=plain.count, examples=[solved(it) for it in plain.examples])


def _one_each(*families: Family, example: Case | None = None) -> Cases:
    return Cases(*families, count=1, examples=[example] if example else [])


def _pairs(change: Callable[[Case], dict[str, Any]], *families: Family) -> Cases:
    """A run of each family. Its field `changed` holds what differs in a second run."""

    def paired(case: Case) -> Case:
        return Case(**vars(case), changed=change(case))

    return _one_each(*(family.map(paired) for family in families))


STAIRS: dict[str, Any] = {"factor": [0.2, 0.4, 0.6], "every": 3}
DECAYS = [0.3, 0.6, 1.5]
# With a gradient of 1, the step is the rate.
ONES = np.ones(9)
REPEATED, JUMBLED = (0, 0, 3, 3), (7, 2, 6, 0, 4)
LATE_START = ((0, 0), 2)  # one coordinate starts late, and one call has no gradient at all

STEP_DECAY = _one_each(
    runs(range(10), **STAIRS),
    runs(range(7), n=1, factor=[0.3, 0.7], every=2),
    runs(range(3), factor=[0.35, 0.65], every=1),
    runs((4, 8, 9), **STAIRS),
    runs(JUMBLED, **STAIRS),
    example=run([8] * 4, (0, 9, 10, 25), rate=1.0, factor=0.5, every=10),
)
STEP_DECAY_IN_ORDER = _one_each(
    runs(range(10), **STAIRS),
    runs(range(7), factor=[0.3, 0.7], every=2),
    example=run([8] * 5, range(5), rate=1.0, factor=0.5, every=2),
)
STAIRCASES = Cases(
    examples=[
        run(ONES[:7], range(7), rate=1.0, factor=0.5, every=2),
        run(ONES, range(9), rate=0.7, factor=0.4, every=3),
    ]
)
INVERSE_TIME = _one_each(
    runs(range(5), decay=DECAYS),
    runs(range(3), rate=2, decay=[2, 4]),
    runs((2, 5, 6), decay=DECAYS),
    runs((1, 3), n=3, decay=[0.2, 0.8]),
    runs(JUMBLED, decay=DECAYS),
    example=run([6] * 3, (0, 1, 4), rate=1.0, decay=0.5),
)
INVERSE_TIME_IN_ORDER = _one_each(
    runs(range(5), decay=DECAYS),
    runs(range(4), decay=[0.2, 0.8]),
    example=run([6] * 3, range(3), rate=1.0, decay=0.5),
)
CONSECUTIVE_EPOCHS = Cases(
    examples=[
        run(ONES[:4], range(1, 5), rate=1.0, decay=0.5),
        run(ONES[:5], range(3, 8), rate=0.7, decay=0.3),
    ]
)
# These only ask which of two steps is shorter. With 20 entries, no answer passes that by luck.
SMALLER_FACTOR = _pairs(
    lambda case: {"settings": case.settings | {"factor": 0.25}},
    runs(range(11), factor=0.5, every=2, **FIXED),
    runs(range(11), n=20, factor=0.5, every=5, **FIXED),
)
LARGER_DECAY = _pairs(
    lambda case: {"settings": case.settings | {"decay": 0.2}},
    *(runs(range(4), n=n, decay=0.05, **FIXED) for n in (2, 20)),
)
ANY_ORDER = Cases(runs((0, 0, 10, 10), n=1), runs((25, 2, 20, 0, 14)), runs((9, 10, 11)), count=1)


def _extremes_of_decay(*families: Family) -> Cases:
    return _one_each(
        runs(range(12), n=1),
        runs(range(3), n=5, unit=np.array([1e-12, 1, 1e6, 1, 1]), zeros=LATE_START),
        runs(range(130), **FIXED),
        *families,
    )


STEP_DECAY_EXTREMES = _extremes_of_decay(
    runs(range(3), factor=1, every=2),
    runs(REPEATED, n=1, **STAIRS),
    runs((48, 49, 3000, 70_000), n=1, factor=[0.8, 0.9], every=49),
)
INVERSE_TIME_EXTREMES = _extremes_of_decay(
    runs(range(3), decay=0),
    runs(REPEATED, n=1, decay=DECAYS),
    runs((300, 100_000), n=1, rate=0.001, decay=DECAYS),
)

BETA: dict[str, Any] = {"beta": [0.6, 0.7, 0.8]}
BETAS: dict[str, Any] = {"beta1": [0.3, 0.6], "beta2": [0.7, 0.85]}


def _plain_runs(example: Case, **betas: Any) -> Cases:
    sizes = (3, 2), (4, 1), (4, 3), (5, 2), (6, 3)
    return _one_each(*(runs([0] * calls, n=n, **betas) for calls, n in sizes), example=example)


def _extremes(most_calls: int, **betas: Any) -> Cases:
    """Runs with unusual values of eps and the betas, with tiny, huge or zero g, and a long one."""
    one_at_zero: list[dict[str, Any]] = [betas | {name: 0} for name in betas]
    return _one_each(
        runs([0] * 3, eps=[0.2, 0.6, 2.5], **betas),
        runs([0] * 3, eps=0, unit=1e-9, **betas),
        runs([0] * 3, n=3, unit=np.array([1e-8, 1e-13, 1e5]), **betas),
        runs([0] * 4, zeros=LATE_START, **betas),
        runs([0] * 3, zeros=[0], **betas),
        *(runs([0] * 4, **settings) for settings in one_at_zero),
        runs([0] * 3, n=5, rate=[1, 3]),
        runs([0] * most_calls, **FIXED),
    )


ADAGRAD = _plain_runs(run([3, 4], [0, 0], rate=1.0))
RMSPROP = _plain_runs(run([4, 2], [0, 0], rate=1.0, beta=0.75), **BETA)
ADAM = _plain_runs(run([3, -3], [0, 0], rate=1.0, beta1=0.5, beta2=0.5), **BETAS)
ADAGRAD_EXTREMES = _extremes(300)
RMSPROP_EXTREMES = _extremes(300, **BETA)
ADAM_EXTREMES = _extremes(1010, **BETAS)
ADAM_SETTLED = _one_each(
    runs([0] * 30, beta1=0.3, beta2=0.5, **FIXED),
    runs([0] * 26, beta1=0.4, beta2=0.2, **FIXED),
)

# The cases from here on set nothing but the rate, so they suit every rule.
EPS_VALUES = Cases(
    examples=[
        Case(**vars(run(gradients, (0, 1), rate=rate)), eps_values=[1.0, 21.0, 41.0])
        for gradients, rate in (([[3, 0], [4, 0]], 1.0), ([[2, 7, 0], [5, 3, 0]], 0.7))
    ]
)

# The large gradients all but cancel in a running mean, and the last one is the same in both runs.
LARGE_EARLY_GRADIENTS = _pairs(
    lambda case: {"gradients": case.gradients * [[50], [-50], [1]]},
    *(
        st.just(run(np.outer([1, 1, 2], sizes), (0, 1, 1), rate=1.0))
        for sizes in ([1], [2, -3, 1, 4, -1], np.arange(1, 16) / 4)
    ),
)
TEN_TIMES = _pairs(lambda case: {"gradients": 10 * case.gradients}, runs((0, 1, 1)))
SAME_FIRST_COORDINATE = _pairs(
    lambda case: {"gradients": case.gradients * [1, 3, -2]}, runs((0, 1, 1, 2), n=3)
)
OTHER_EPOCHS = _pairs(
    lambda case: {"epochs": [0] * len(case.epochs)}, runs((0, 0, 1, 2)), runs((*JUMBLED, 5000))
)
FIRST_CALLS = Cases(runs([0], n=3), runs([0], n=1), runs([0], n=5), count=1)


def _integers(case: Case) -> dict[str, Any]:
    """All gradients as integers, or just the first where the others have fractions."""
    rows = [row if (row % 1).any() else row.astype(int) for row in case.gradients]
    return {"gradients": rows}


INTEGERS = _pairs(
    _integers,
    runs((0, 1, 11), factors=WHOLE),
    runs((0, 1, 11), n=5, factors=WHOLE, rate=[1, 3]),
    runs((0, 1, 11), factors=(1,), unit=np.array([[1], [0.25], [0.75]])),
)
ONE_RUN = Cases(runs((0, 1, 1, 11), **FIXED), count=1)
# A rate of 1 tempts one to return the gradient itself.
ANY_RULE = Cases(
    runs((0, 0, 11), rate=1, factors=(1.1,)),
    runs((0, 11), n=1, **FIXED),
    runs((0, 1, 1, 11), n=3, unit=np.array([1, 1e-9, 100]), zeros=LATE_START),
    count=1,
)
