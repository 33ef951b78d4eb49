"""Makes `np.random.RandomState(seed)` four times cheaper, and leaves its numbers as they are.

NumPy first fills a new state by hashing entropy, and then overwrites that from the seed. A trial
may make hundreds of them, so here the first filling comes straight from the system.
"""

import os
from importlib import import_module
from typing import Any

from numpy.random import MT19937
from numpy.random.bit_generator import ISeedSequence


class _Entropy(ISeedSequence):
    def generate_state(self, n_words: int, dtype: Any = None) -> Any:
        return memoryview(os.urandom(4 * n_words)).cast("I").tolist()


class _Maker:
    """Stands in for the class MT19937, which NumPy's `mtrand` only calls or tests for."""

    def __call__(self) -> MT19937:
        return MT19937(_Entropy())  # type: ignore[arg-type]

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, MT19937)


def quicken_seeding() -> None:
    vars(import_module("numpy.random.mtrand"))["_MT19937"] = _Maker()
