import copy
from importlib import import_module

import numpy as np
import pytest

from grader.worker.seeding import quicken_seeding


@pytest.fixture
def quicken(monkeypatch):
    monkeypatch.setattr(import_module("numpy.random.mtrand"), "_MT19937", np.random.MT19937)
    return quicken_seeding


def uses(seed):
    rgen = np.random.RandomState(seed)
    found = [rgen.normal(size=3), rgen.permutation(700), copy.deepcopy(rgen).random(2)]
    state = rgen.get_state()
    rgen.seed(5)
    found.append(rgen.random(2))
    rgen.set_state(state)
    np.random.seed(seed)
    return [each.tolist() for each in (*found, rgen.random(2), np.random.random(2))]


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1, [3, 4]])
def test_a_seed_gives_the_same_numbers(seed, quicken):
    before = uses(seed)
    quicken()
    assert uses(seed) == before


def test_without_a_seed_the_numbers_differ(quicken):
    quicken()
    assert len({np.random.RandomState().random() for _ in range(50)}) == 50
