import pickle
from decimal import Decimal
from fractions import Fraction

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays

from grader.worker.plain import Case, decode, encode, snapshot

KINDS = arrays.floating_dtypes() | arrays.integer_dtypes() | arrays.unicode_string_dtypes()


@given(arrays.arrays(KINDS, arrays.array_shapes(min_dims=0, min_side=0)))
def test_an_array_arrives_whole_and_writable(array):
    arrived = decode(encode(Case(value=[array]))).value[0]
    np.testing.assert_array_equal(arrived, array, strict=True)
    assert arrived.flags.writeable


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (Fraction(1, 2), 0.5),
        (Decimal("0.5"), 0.5),
        ((1, np.float32(2)), [1, 2]),
        (range(2), [0, 1]),
        ([10**30], [1e30]),
        (np.array(["a", "bc"], dtype=object), ["a", "bc"]),
        (np.ones(1, dtype=np.longdouble), [1]),
    ],
)
def test_any_array_like_becomes_an_array(value, plain):
    assert decode(encode(snapshot(value))).tolist() == plain


@pytest.mark.parametrize("value", [None, [None], {1: 2}, [[1], [1, 2]], 1j, iter([1]), print])
def test_anything_else_is_described(value):
    assert isinstance(snapshot(value), str)


@pytest.mark.parametrize(
    "layout",
    [
        ("|O", (1,), pickle.dumps(print)),
        ("<f8", (10**12, 0), b""),
        ("<f8", (-1,), b"12345678"),
        ("<f8", (5,), b"short"),
    ],
)
def test_a_made_up_array_is_refused(layout):
    data = msgspec.msgpack.encode(msgspec.msgpack.Ext(1, msgspec.msgpack.encode(layout)))
    with pytest.raises((ValueError, TypeError)):
        decode(data)
