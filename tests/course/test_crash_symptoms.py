"""Each crash is made for real, so that a new wording in Python or NumPy shows here."""

import math

import numpy as np
import pytest

from grader.course import general_symptoms
from grader.course.check_definition import Case
from grader.course.crash_symptoms import CRASHES
from grader.course.symptoms import Attempt, Symptom
from grader.worker.trial import describe

GENERAL = [each for each in vars(general_symptoms).values() if isinstance(each, Symptom)]
SLIPS = {
    "module_not_imported": ["numpy.sum(v)"],
    "numpy_prefix_missing": ["tanh(v)"],
    "self_missing": ["class A:\n width = 1\n def f(self): return [width * x for x in v]\nA().f()"],
    "undefined_name": ["x @ v"],
    "read_before_assigned": ["def f():\n total += 1\nf()"],
    "none_as_value": ["rng.shuffle(v)[:2]", "None * 2", "v + None", "[].append(1).append(2)"],
    "not_in_module": ["np.zeroes(2)", "np.zeros.like(v)", "math.mean(v)"],
    "function_as_value": ["v.mean / 2", "np.array[1, 2]", "np.tanh[v]", "np.sum[v]", "v.copy[0]"],
    "array_as_list": ["v.append(1)"],
    "not_an_array_attribute": ["X.t", "v.len()"],
    "not_a_generator_method": ["rng.randint(3)", "np.random.RandomState(0).integers(3)"],
    "list_indexed_as_array": ["[1, 2][0, 1]", "[1, 2][np.arange(2)]", "range(np.arange(2))"],
    "float_as_integer": ["range(4 / 2)", "range(np.ceil(1.5))", "v[: 4 / 2]", "[1][0.0]"],
    "index_not_integer": ["v[1.0]", "X[v]"],
    "sequence_as_integer": ["range(v.shape)"],
    "range_as_list": ["range(3)[0] = 1"],
    "list_as_array": ["[1] / 2", "0.5 * [1]", "[1] ** 2", "[1].shape", "1 / v.shape", "-[1]"],
    "iterator_as_list": ["len(i for i in v)", "zip(v, v)[0]"],
    "value_called": ["v(0)", "X.shape(0)", "v.size()", "X.T()"],
    "number_as_sequence": ["list(3)", "v[0][0]", "len(v[0])", "a, b = 3", "len(v)[0]"],
    "number_as_array": ["len(v).sum()", "v[0] @ v"],
    "attribute_not_set": ["class Rule: pass\nRule().total"],
    "no_such_attribute": ["[].add(1)"],
    "shape_not_a_tuple": ["np.zeros(2, 3)"],
    "entries_not_in_a_list": ["np.array(0.5, 1.5)"],
    "unknown_keyword": ["sum(X, axis=0)", "np.mean(X, axes=0)"],
    "wrong_arguments": ["np.dot(v)", "(lambda a: a)(1, 2)", "(lambda a: a)()", "[].append(1, 2)"],
    "unpacking_does_not_fit": ["m, n = v.shape", "a, b = X"],
    "too_many_indices": ["v[0, 1]"],
    "no_such_axis": ["v.sum(axis=1)", "v.shape[1]"],
    "mask_does_not_fit": ["X[v > 0]"],
    "list_entry_not_there": ["[][0] = 1"],
    "index_out_of_range": ["v[2]", "[][0]"],
    "key_not_there": ["{}[0]"],
    "array_as_number": ["float(v)", "math.tanh(v)"],
    "ragged_array": ["np.array([v, 1])", "np.vstack([v, X.T])"],
    "does_not_fit_its_place": ["v[0] = v", "v[:] = X[:, 0]", "v += X"],
    "reshape_does_not_fit": ["v.reshape(3)"],
    "division_by_zero": ["1 / 0"],
    "negative_power_of_integers": ["np.arange(2) ** -1"],
    "calls_itself": ["def f(): f()\nf()"],
    "product_does_not_fit": ["v @ X", "np.dot(v, X)"],
    "entries_do_not_fit": ["X.T * v"],
    "array_as_condition": ["not v"],
    "caret": ["v ^ 2", "0.5 ^ 2"],
    "in_place_on_integers": ["a = np.arange(2); a += v"],
}


def cause_of(code):
    names = {"np": np, "math": math, "rng": np.random.default_rng(0)}
    with pytest.raises(Exception) as caught:  # noqa: PT011
        exec(code, names | {"v": np.ones(2), "X": np.ones((3, 2))})
    failure = Attempt("check", Case(), None, describe(caught.value, ["<string>"]))
    local = (each for each in [*GENERAL, *CRASHES] if each.is_local)
    return next((each.name for each in local if each.fits([failure], [])), None)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("name", SLIPS)
def test_a_crash_gets_its_own_cause(name):
    assert {code: cause_of(code) for code in SLIPS[name]} == dict.fromkeys(SLIPS[name], name)


def test_every_cause_is_tried():
    assert {each.name for each in CRASHES} <= SLIPS.keys()


def test_an_error_of_the_students_own_gets_none():
    assert cause_of("raise ValueError('batch is empty')") is None
