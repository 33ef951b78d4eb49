"""Makes other people's code draw the same random numbers each time that it is run."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np


@contextmanager
def same_draws(function: Callable[..., Any] | None = None) -> Iterator[None]:
    """Inside, global and unseeded generators give the same numbers every time.

    The generators at the top level of `function`'s module are rewound afterwards.
    """
    module = sys.modules.get(getattr(function, "__module__", ""))
    values = list(vars(module).values()) if module else []
    undo = [_restorer(each) for each in (*values, np.random.mtrand._rand)]
    seeding = vars(np.random.bit_generator)
    undo += [partial(random.setstate, random.getstate())]
    undo += [partial(seeding.update, randbits=seeding["randbits"])]
    seed_everything()
    try:
        yield
    finally:
        for step in filter(None, undo):
            step()


def seed_everything() -> None:
    """Start the global and unseeded generators again. Call it inside `same_draws`."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def _restorer(value: Any) -> Callable[[], Any] | None:
    """If the value is a random generator, a function that puts it back into its present state."""
    if isinstance(value, np.random.Generator):
        return partial(setattr, value.bit_generator, "state", value.bit_generator.state)
    if isinstance(value, np.random.RandomState):
        return partial(value.set_state, value.get_state(legacy=False))
    return partial(value.setstate, value.getstate()) if type(value) is random.Random else None
