"""What the answers of investigations.py must give.

The right values were measured beforehand, and are in `case.known`. So these laws say what is
asked for, and not how to find it.
"""

from typing import Any

import numpy as np

from grader.course.checks import (
    Attempts,
    Case,
    Exercise,
    Mismatch,
    Seen,
    Summary,
    assert_shape,
    assert_unchanged,
    check,
    summary,
)

from ._support.investigations import cases, trials
from ._support.investigations.problems import KINDS, TIERS, curve, keep_budget, problem_of, tier_of
from ._support.investigations.symptoms import is_a_little_low

POSITION = 8


def test_name_the_sampler_example(yours: Any) -> None:
    assert yours.name_the_sampler([[[0, 1], [2]]] * 12, 3) == "fixed_order"


def test_batch_size_for_example(yours: Any) -> None:
    # A batch of one point is always 2 away. One of two points is exact half of the time.
    assert yours.batch_size_for(np.array([[1.0], [5.0]]), 1.5) in (1, 2, 3)


def test_largest_stable_rate_example(yours: Any) -> None:
    assert 0.080 < yours.largest_stable_rate(np.array([[1.0], [2.0], [4.0]])) < 0.090


def test_predict_wandering_example(yours: Any) -> None:
    assert 0.34 < yours.predict_wandering(0.5, 5, 1.0) < 0.47


def test_train_example(yours: Any) -> None:
    costs = []

    def gradient(theta: np.ndarray, rows: list[int]) -> np.ndarray:
        costs.append(len(rows))
        return np.array(theta) - 4

    theta = yours.train(gradient, 1000, 8, 2000, np.random.default_rng(0))
    assert np.shape(theta) == (8,)
    assert 0 < sum(costs) <= 2000


NAME_THE_SAMPLER = Exercise(
    "investigations.name_the_sampler",
    points=6,
    hints=(
        "For each sampler, what can never happen in a batch, and what never in an epoch?",
        "One sight of what a sampler cannot do rules it out. Test the strictest sampler first.",
        "Join an epoch's batches into one list. A set of a batch is shorter if a point repeats.",
    ),
)
BATCH_SIZE_FOR = Exercise(
    "investigations.batch_size_for",
    points=6,
    hints=(
        "How far off is a batch of one point? That needs no random draw: there are only m.",
        "Measure the mean squared distance for batches of 1, 2, 4 and 8. What is the pattern?",
        "The draws are independent. What do variances do when you add, and when you divide?",
    ),
)
LARGEST_STABLE_RATE = Exercise(
    "investigations.largest_stable_rate",
    points=6,
    hints=(
        "With one weight and no bias, what does an epoch do to the distance from the minimum?",
        "The labels only move the minimum, so take them all as 0. The bias is a feature too.",
        "Run a few hundred epochs from a random start, see if the weights grew, and bisect on eta.",
    ),
)
PREDICT_WANDERING = Exercise(
    "investigations.predict_wandering",
    points=6,
    hints=(
        "Simulate it, and change one setting at a time. Plot the results on logarithmic axes.",
        "Start at the true theta, or leave out the way there. Average squares, then take the root.",
        "In the long run, noise adds to the mean squared distance just what an update takes off.",
    ),
)
TRAIN = Exercise(
    "investigations.train",
    points=16,
    hints=(
        "Begin with plain SGD, and run `sgdkit lab training`. Which curves stall, which blow up?",
        "A curve that levels off too high is wandering. Which two ideas end that, or cancel it?",
        "No one rate suits features of unlike sizes. Give each coordinate a step of its own, start "
        "boldly, since an entry may have far to go, and end gently.",
    ),
)


def assert_named(case: Case, seen: Seen, allowed: tuple[str, ...]) -> None:
    if seen.name not in map(repr, allowed):
        problem = f"{case.known.name} drew this record."
        raise Mismatch(problem, what="name", expected=repr(case.known.name), actual=seen.name)


@check(NAME_THE_SAMPLER, cases=cases.ALL_RECORDS, trial=trials.on_a_record)
def test_passes_or_draws(case: Case, seen: Seen) -> None:
    """The two samplers that pass through the data are told from the two that draw each batch."""
    assert_named(case, seen, cases.PASSES if case.known.name in cases.PASSES else cases.DRAWS)


@check(NAME_THE_SAMPLER, cases=cases.RECORDS_OF_PASSES, trial=trials.on_a_record)
def test_fixed_or_shuffled(case: Case, seen: Seen) -> None:
    """fixed_order is told from shuffled_epoch."""
    assert_named(case, seen, (case.known.name,))


@check(NAME_THE_SAMPLER, cases=cases.RECORDS_OF_DRAWS, trial=trials.on_a_record)
def test_with_or_without(case: Case, seen: Seen) -> None:
    """with_replacement is told from without_replacement."""
    assert_named(case, seen, (case.known.name,))


@check(NAME_THE_SAMPLER, cases=cases.MISLEADING_RECORDS, trial=trials.on_a_record)
def test_one_epoch_is_not_enough(case: Case, seen: Seen) -> None:
    """The sampler is named though its first epoch could be another's."""
    assert_named(case, seen, (case.known.name,))


def assert_near(actual: Any, expected: float, tolerance: float, what: str) -> None:
    assert_shape(actual, ())
    if not abs(actual - expected) <= tolerance:
        allowed = f"from {expected - tolerance:.3g} to {expected + tolerance:.3g}"
        problem = f"The {what} should be {allowed}. Yours is {actual:.4g}."
        raise Mismatch(problem, what=what, expected=np.array(expected), actual=actual)


def assert_batch_size(case: Case, seen: Seen) -> None:
    assert_near(seen.size, case.known.size, max(0.05 * case.known.size, 1), "batch size")


@check(BATCH_SIZE_FOR, cases=cases.ONE_FEATURE, trial=trials.on_gradients, weight=4)
def test_one_feature(case: Case, seen: Seen) -> None:
    """With one feature, it is the smallest batch size that is good enough, within 5% or 1."""
    assert_batch_size(case, seen)


@check(BATCH_SIZE_FOR, cases=cases.SEVERAL_FEATURES, trial=trials.on_gradients, weight=4)
def test_several_features(case: Case, seen: Seen) -> None:
    """With several features, the distance is that between whole gradients."""
    assert_batch_size(case, seen)


@check(BATCH_SIZE_FOR, cases=cases.FEW_POINTS, trial=trials.on_gradients, weight=2)
def test_few_points(case: Case, seen: Seen) -> None:
    """The batch size is right also where it exceeds the number of points."""
    assert_batch_size(case, seen)


@check(BATCH_SIZE_FOR, cases=cases.LOOSE_ERRORS, trial=trials.on_gradients, side=True)
def test_a_whole_number(case: Case, seen: Seen) -> None:
    """However large the error may be, the result is a whole number, and at least 1."""
    assert_shape(seen.size, ())
    if not (seen.size >= 1 and seen.size % 1 == 0):
        raise Mismatch(f"There is no batch of {seen.size:g} points.", what="whole number")


@check(BATCH_SIZE_FOR, cases=cases.SEVERAL_FEATURES, trial=trials.on_gradients, side=True)
def test_gradients_are_left_alone(case: Case, seen: Seen) -> None:
    """The gradients hold their original values."""
    assert_unchanged(case, seen.changed)


def assert_rate(case: Case, seen: Seen) -> None:
    """Within 5%, and a little more because the known rate is rounded."""
    assert_near(seen.rate, case.known.rate, 0.0505 * case.known.rate, "rate")


@check(LARGEST_STABLE_RATE, cases=cases.CENTRED, trial=trials.on_data, weight=4)
def test_centred_features(case: Case, seen: Seen) -> None:
    """On centred features, it is the rate at which Adaline begins to diverge, within 5%."""
    assert_rate(case, seen)


@check(LARGEST_STABLE_RATE, cases=cases.OFF_CENTRE, trial=trials.on_data, weight=4)
def test_off_centre_features(case: Case, seen: Seen) -> None:
    """The rate is right on raw features that lie far from 0."""
    assert_rate(case, seen)


@check(LARGEST_STABLE_RATE, cases=cases.SMALL, trial=trials.on_data, weight=3)
def test_small_features(case: Case, seen: Seen) -> None:
    """The rate is right on features that are all smaller than 1."""
    assert_rate(case, seen)


@check(LARGEST_STABLE_RATE, cases=cases.FAR_APART, trial=trials.on_data, weight=3)
def test_roughly_the_rate(case: Case, seen: Seen) -> None:
    """On large features and on small ones, the rate is within 25%."""
    assert_near(seen.rate, case.known.rate, 0.25 * case.known.rate, "rate")


@check(LARGEST_STABLE_RATE, cases=cases.OFF_CENTRE, trial=trials.on_data, side=True)
def test_x_is_left_alone(case: Case, seen: Seen) -> None:
    """X holds its original values."""
    assert_unchanged(case, seen.changed)


def assert_effect(case: Case, seen: Seen, place: int, setting: str) -> None:
    """Changing one setting changes the distance by the right factor.

    `case.settings[place]` differs from the first in that setting. Both distances may be 15% off.
    """
    for each in seen.distances:
        assert_shape(each, ())
    actual, expected = (each[place] / each[0] for each in (seen.distances, case.known.distances))
    if not 0.85 / 1.15 <= actual / expected <= 1.15 / 0.85:
        old, new = (case.settings[at][place - 1] for at in (0, place))
        problem = f"Changing the {setting} from {old} to {new} multiplies the distance wrongly."
        raise Mismatch(problem, what="factor", expected=float(expected), actual=float(actual))


def assert_distances(case: Case, seen: Seen, share: float, least: float = 0) -> None:
    for setting, actual, expected in zip(
        case.settings, seen.distances, case.known.distances, strict=True
    ):
        if expected >= least:
            assert_near(actual, expected, share * expected, f"distance for {setting}")


@check(PREDICT_WANDERING, cases=cases.SETTINGS, trial=trials.on_settings, weight=2)
def test_the_distance(case: Case, seen: Seen) -> None:
    """It is the root-mean-square distance in the long run, within 15%."""
    assert_distances(case, seen, 0.15)


@check(PREDICT_WANDERING, cases=cases.SETTINGS, trial=trials.on_settings)
def test_roughly_the_distance(case: Case, seen: Seen) -> None:
    """Where the true distance is 0.3 or more, the result is within 25%."""
    assert_distances(case, seen, 0.25, least=0.3)


@check(PREDICT_WANDERING, cases=cases.SETTINGS, trial=trials.on_settings)
def test_the_effect_of_the_rate(case: Case, seen: Seen) -> None:
    """A smaller rate cuts the distance by the right factor."""
    assert_effect(case, seen, 1, "rate")


@check(PREDICT_WANDERING, cases=cases.SETTINGS, trial=trials.on_settings)
def test_the_effect_of_the_batch_size(case: Case, seen: Seen) -> None:
    """A larger batch cuts the distance by the right factor."""
    assert_effect(case, seen, 2, "batch size")


@check(PREDICT_WANDERING, cases=cases.SETTINGS, trial=trials.on_settings, side=True)
def test_the_effect_of_the_noise(case: Case, seen: Seen) -> None:
    """More noise widens the distance by the right factor."""
    assert_effect(case, seen, 3, "noise")


@summary(PREDICT_WANDERING)
def low_though_allowed(attempts: Attempts) -> Summary:
    """Averaging the distances, not their squares, stays within 15%. So a note says it instead."""
    if any(each.failed for each in attempts) or not is_a_little_low(attempts):
        return Summary([])
    return Summary(["within 15%, but always low: do you average distances, and not their squares?"])


def assert_tier(case: Case, seen: Seen, tier: int) -> None:
    """The held-out loss is within this tier's multiple of the best fit's."""
    assert_shape(seen.theta, (case.n,))
    ratio = problem_of(case).loss_ratio(seen.theta)
    if tier_of(ratio) < tier:
        spent = f"{seen.log.spent} of {case.budget} gradients were spent"
        raise Mismatch(
            f"On this data set the held-out loss is {in_words(ratio)}, and {spent}.", what="loss"
        )


def in_words(ratio: float) -> str:
    return f"{ratio:.4g} times the best fit's" if np.isfinite(ratio) else "not finite"


ON_A_BUDGET: dict[str, Any] = {"trial": trials.on_a_problem, "oracle": keep_budget}


@check(TRAIN, cases=cases.PLAIN, weight=0.5, **ON_A_BUDGET)
def test_plain_tier_1(case: Case, seen: Seen) -> None:
    """On a plain problem, the held-out loss is at most 10 times the best fit's."""
    assert_tier(case, seen, 1)


@check(TRAIN, cases=cases.PLAIN, weight=1, **ON_A_BUDGET)
def test_plain_tier_2(case: Case, seen: Seen) -> None:
    """On a plain problem, the held-out loss is at most 1.3 times the best fit's."""
    assert_tier(case, seen, 2)


@check(TRAIN, cases=cases.PLAIN, weight=1.5, **ON_A_BUDGET)
def test_plain_tier_3(case: Case, seen: Seen) -> None:
    """On a plain problem, the held-out loss is at most 1.15 times the best fit's."""
    assert_tier(case, seen, 3)


@check(TRAIN, cases=cases.NOISY, weight=0.5, **ON_A_BUDGET)
def test_noisy_tier_1(case: Case, seen: Seen) -> None:
    """On a noisy problem, the held-out loss is at most 10 times the best fit's."""
    assert_tier(case, seen, 1)


@check(TRAIN, cases=cases.NOISY, weight=1, **ON_A_BUDGET)
def test_noisy_tier_2(case: Case, seen: Seen) -> None:
    """On a noisy problem, the held-out loss is at most 1.3 times the best fit's."""
    assert_tier(case, seen, 2)


@check(TRAIN, cases=cases.NOISY, weight=1.5, **ON_A_BUDGET)
def test_noisy_tier_3(case: Case, seen: Seen) -> None:
    """On a noisy problem, the held-out loss is at most 1.15 times the best fit's."""
    assert_tier(case, seen, 3)


@check(TRAIN, cases=cases.SORTED, weight=0.5, **ON_A_BUDGET)
def test_sorted_tier_1(case: Case, seen: Seen) -> None:
    """On rows sorted by label, the held-out loss is at most 10 times the best fit's."""
    assert_tier(case, seen, 1)


@check(TRAIN, cases=cases.SORTED, weight=1, **ON_A_BUDGET)
def test_sorted_tier_2(case: Case, seen: Seen) -> None:
    """On rows sorted by label, the held-out loss is at most 1.3 times the best fit's."""
    assert_tier(case, seen, 2)


@check(TRAIN, cases=cases.SORTED, weight=1.5, **ON_A_BUDGET)
def test_sorted_tier_3(case: Case, seen: Seen) -> None:
    """On rows sorted by label, the held-out loss is at most 1.15 times the best fit's."""
    assert_tier(case, seen, 3)


@check(TRAIN, cases=cases.BADLY_SCALED, weight=1, **ON_A_BUDGET)
def test_badly_scaled_tier_1(case: Case, seen: Seen) -> None:
    """On badly scaled features, the held-out loss is at most 10 times the best fit's."""
    assert_tier(case, seen, 1)


@check(TRAIN, cases=cases.BADLY_SCALED, weight=2.5, **ON_A_BUDGET)
def test_badly_scaled_tier_2(case: Case, seen: Seen) -> None:
    """On badly scaled features, the held-out loss is at most 1.3 times the best fit's."""
    assert_tier(case, seen, 2)


@check(TRAIN, cases=cases.BADLY_SCALED, weight=3.5, **ON_A_BUDGET)
def test_badly_scaled_tier_3(case: Case, seen: Seen) -> None:
    """On badly scaled features, the held-out loss is at most 1.15 times the best fit's."""
    assert_tier(case, seen, 3)


@summary(TRAIN)
def tiers_and_curves(attempts: Attempts) -> Summary:
    """Each problem's worst run. The value is 100 for the best fit, and 50 for twice its loss."""
    lines, shares, curves = [], [], {}
    for kind in KINDS:
        runs = [
            curve(each.case, each.seen.log, None if each.raised else each.seen.theta)
            for each in attempts
            if each.case.known.kind == kind and each.check.endswith("tier_1")
        ]
        curves[kind] = max(runs, key=lambda run: run[-1][1])
        ratio = curves[kind][-1][1]
        loss = f"loss {in_words(ratio)}" if np.isfinite(ratio) else "no finite loss"
        lines.append(f"{kind}: tier {tier_of(ratio)} of {len(TIERS)}, {loss} on its worst data set")
        shares.append(100 / ratio)
    return Summary(lines, round(float(np.mean(shares)), 2), curves)
