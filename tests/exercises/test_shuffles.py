"""Which of Adaline's shuffles are spared the long fit, and that those are fair."""

from collections import Counter
from itertools import pairwise

import pytest

from exercises._support.adaline import cases, shuffles, trials
from grader.course.bank import Bank
from grader.course.check_definition import checks_in
from grader.course.checks import assert_fits
from tests.answers import COURSE, with_answer


@pytest.mark.parametrize(("shuffle", "count"), shuffles.FAIR)
def test_each_known_shuffle_is_fair(shuffle, count):
    orders = Counter(map(tuple, shuffles.epochs(shuffle, (4, 1), 6000, of_last=False)))
    assert len(orders) == 24
    assert_fits(list(orders.values()), 1 / 24)


def test_the_short_comparison_meets_every_draw_and_a_repeat():
    from_integers = [each for each, count in shuffles.FAIR if count == shuffles.EVERY_DRAW]
    assert from_integers
    for shuffle in from_integers:
        orders = list(map(tuple, shuffles.epochs(shuffle, (4, 1), shuffles.EVERY_DRAW, False)))
        assert len(set(orders)) == 24 and any(a == b for a, b in pairwise(orders))


@pytest.mark.parametrize(
    ("order", "is_long"),
    [
        ("self.rgen.permutation(m)", False),
        ("self.rgen.permutation(order)", False),
        ("self.rgen.choice(m, m, replace=False)", False),
        ("np.argsort(self.rgen.random(m))", False),
        ("np.argsort(self.rgen.random(m).round(2), kind='stable')", True),
        ("np.minimum(self.rgen.permutation(m), 2).argsort(kind='stable')", True),
    ],
)
def test_only_a_shuffle_that_is_known_to_be_fair_is_spared(order, is_long):
    edit = {"self.reset(n)": "self.reset(n); order = np.arange(m)"}
    namespace = {}
    exec(with_answer("AdalineSGD", edit=edit | {"self.rgen.permutation(m)": order}), namespace)
    case = cases._with_distinguishable_orders(4, n_iter=5, random_state=7, n_iter_by_hand=9)
    assert trials.long_point_fit(namespace["AdalineSGD"], case).n_iter == (9 if is_long else 5)


def test_the_runs_to_reorder_begin_with_every_order():
    checks = checks_in(COURSE.code, "adaline")
    [check] = [each for each in checks if each.name == "shuffle_only_reorders_runs"]
    seeds = [each.random_state for each in Bank(COURSE).case_set(check).cases]
    assert len({tuple(shuffles.after_reset(seed, 2).permutation(3)) for seed in seeds}) == 6
