"""What an exception shows in any exercise. The first that fits is taken, so the narrow come first.

Each text says only what the exception proves, and then where to look.
"""

import re

from grader.course.symptoms import Attempt, Attempts, Symptom


def _crash(name: str, error: str, diagnosis: str) -> Symptom:
    """`error` is a regular expression, which is looked for in `Kind: text`."""

    def shows(failure: Attempt) -> bool:
        raised = failure.raised
        return bool(raised and re.search(error, f"{raised.kind}: {raised.text}"))

    def explains(failures: Attempts, passes: Attempts) -> bool:
        return all(map(shows, failures))

    return Symptom(name, diagnosis, (), explains, is_local=True)


_NUMBER = r"'(numpy\.)?(int|float|bool)\d*'"
_SEQUENCE = r"""['"](list|tuple|range)['"]"""
_FUNCTION = r"'(function|method|builtin_function_or_method|numpy\.ufunc|[\w.]*Dispatcher)'"

CRASHES = (
    _crash(
        "module_not_imported",
        r"^NameError: name '(np|numpy|math|random|itertools|copy)'",
        "A module is used under a name that no import gives it. Import it at the top of the file. "
        "After `import numpy as np`, NumPy is called `np` and nothing else.",
    ),
    _crash(
        "numpy_prefix_missing",
        r"^NameError: name '(sqrt|tanh|exp|dot|zeros|ones|array|arange|eye|where|ceil|floor)'",
        "A name is not defined there. If NumPy's function is meant, write `np.` before it.",
    ),
    _crash(
        "self_missing",
        r"^NameError: .* Did you mean: 'self\.",
        "A name is used that is not defined there. If it is the object's own attribute or method, "
        "it needs `self.` before it, in every method.",
    ),
    _crash(
        "undefined_name",
        r"^NameError",
        "A name is used that is not defined there. Compare its spelling and capitals with the "
        "arguments and the lines above. In a class, an attribute needs `self.` before it.",
    ),
    _crash(
        "read_before_assigned",
        r"^UnboundLocalError",
        "A variable is read before it has a value. `a += b` needs an earlier `a = ...`, and a loop "
        "or `if` that is skipped assigns nothing. What must last between calls goes in `self.`.",
    ),
    _crash(
        "none_as_value",
        r"^(Type|Attribute)Error: .*NoneType",
        "None is used as a value. Look for a variable that is still None, a function with no "
        "`return`, or a method that works in place, such as shuffle, sort or append.",
    ),
    _crash(
        "not_in_module",
        rf"^AttributeError: (module '|`np\.|{_FUNCTION} object has no attribute '(like|[a-z]+_))",
        "The module has no such name. Check the spelling, dots and underscores included, as in "
        "np.zeros_like. `help(np.zeros_like)` shows whether a name exists.",
    ),
    _crash(
        "function_as_value",
        rf"^(Type|Attribute)Error: .*{_FUNCTION}",
        "A function is used where its result is meant. Call it with round brackets, as in "
        "`a.mean()` or `f(x)`. Square brackets do not call it.",
    ),
    _crash(
        "array_as_list",
        r"ndarray' object has no attribute '(append|extend|pop|index|count|insert|remove)'",
        "An array is used as a list, but has none of a list's methods, such as append. Collect the "
        "values in a list, and call np.array on it at the end.",
    ),
    _crash(
        "not_an_array_attribute",
        r"ndarray' object has no attribute",
        "An array has no such attribute. Check the spelling (`.T`, `.shape`, `.size`). Many "
        "operations are functions instead, as in len(a), np.sqrt(a) and np.abs(a).",
    ),
    _crash(
        "not_a_generator_method",
        r"(Generator|RandomState)' object has no attribute",
        "The random generator has no such method. Both kinds have permutation, shuffle and choice. "
        "For whole numbers a Generator has `integers`, and a RandomState has `randint`.",
    ),
    _crash(
        "list_indexed_as_array",
        r"(list|tuple|range) indices must be integers or slices, not (tuple|list|numpy\.nd)"
        r"|only integer scalar arrays can be converted",
        "Several numbers stand where one integer is needed: in range(...), as an end of a slice, "
        "or as an index of a list. Only an array takes a[rows] or a[i, j]; a slice is a[i:j].",
    ),
    _crash(
        "float_as_integer",
        r"float\d*' object cannot be interpreted as an integer|slice indices must be integers"
        r"|indices must be integers or slices, not (numpy\.)?float",
        "A size, a count or an index is not an integer. `/`, np.ceil and np.floor give floats, "
        "even for whole numbers. Use `//`, math.ceil or int(...).",
    ),
    _crash(
        "index_not_integer",
        r"^IndexError: (only integers, slices|arrays used as indices must be)",
        "An array is indexed with something that is not an integer. Look for a float from `/` or "
        "np.zeros, or a loop over the values where their positions are meant.",
    ),
    _crash(
        "sequence_as_integer",
        r"'(tuple|list|range|numpy\.ndarray)' object cannot be interpreted as an integer",
        "A whole sequence stands where one integer is needed. `a.shape` is a tuple: the number of "
        "rows is `a.shape[0]` or len(a).",
    ),
    _crash(
        "range_as_list",
        r"'(range|tuple)' object does not support item assignment",
        "A range or a tuple cannot be changed. Make a list or an array of it first.",
    ),
    _crash(
        "list_as_array",
        rf"unsupported operand type.*{_SEQUENCE}|bad operand type.*{_SEQUENCE}"
        r"|can't multiply sequence by non-int|can only concatenate (list|tuple)"
        rf"|not supported between instances of .*{_SEQUENCE}"
        rf"|{_SEQUENCE} object has no attribute '(shape|T|size|ndim|dtype|mean|sum|std|dot"
        r"|reshape|astype|flatten|ravel|min|max|argmax|tolist)'",
        "A list or a tuple is used as if it were an array or a number. Convert a list with "
        "np.array(...) first. `a.shape` is a tuple too: the number of rows is `a.shape[0]`.",
    ),
    _crash(
        "iterator_as_list",
        r"'(generator|zip|map|\w*iterator)' (has no len|object is not subscr|object has no attr)",
        "A generator or an iterator has no length and no indices. Loop over it, or make a list of "
        "it first.",
    ),
    _crash(
        "value_called",
        r"' object is not callable",
        "Round brackets follow something that is not a function. An index takes square brackets, "
        "`.shape`, `.size` and `.T` take none, and a product needs its `*`. A variable may also "
        "hide a function of the same name.",
    ),
    _crash(
        "number_as_sequence",
        rf"{_NUMBER} (object is not (iterable|subscriptable)|has no len|object does not support it)"
        r"|invalid index to scalar|len\(\) of unsized|iteration over a 0-d|cannot unpack non-iter"
        r"|is 0-dimensional, but",
        "A single value is used as if it held several: it is indexed, unpacked, looped over or "
        "given to len. To count up to a number, loop over range(...) of it.",
    ),
    _crash(
        "number_as_array",
        rf"^AttributeError: {_NUMBER} object has no attribute|does not have enough dimensions",
        "A single number is used as if it were an array or a list. Print the value, and look for "
        "where it became, or started as, one number.",
    ),
    _crash(
        "attribute_not_set",
        r"^AttributeError: '[A-Z]\w*' object has no attribute",
        "An attribute is read that the object does not have. Check its spelling, a final "
        "underscore included, and that `self.name = ...` has run before this line.",
    ),
    _crash(
        "no_such_attribute",
        r"^AttributeError: .* has no attribute",
        "The value before the dot has no such attribute. Check the spelling, and print its type.",
    ),
    _crash(
        "shape_not_a_tuple",
        r"^TypeError: Cannot interpret '\d+' as a data type",
        "A number is given where NumPy expects a type. A shape is one tuple, so it needs its own "
        "brackets, as in np.zeros((m, n)).",
    ),
    _crash(
        "entries_not_in_a_list",
        r"^TypeError: (Cannot interpret .* as a data type|Cannot construct a dtype|Field elements)",
        "A value is given where NumPy expects a type. The entries of an array go in one list, as "
        "in np.array([a, b]).",
    ),
    _crash(
        "unknown_keyword",
        r"unexpected keyword argument|invalid keyword argument|takes no keyword arg",
        "A call names an argument that the function does not have. Compare it with the signature. "
        "Python's own sum, min and max have no `axis`; NumPy's have.",
    ),
    _crash(
        "wrong_arguments",
        r"^TypeError: .*(missing .*required|takes .* argument|multiple values for|expected .* arg)",
        "A function is called with too many or too few arguments. Compare the call with its "
        "signature. A method lists `self` first in its `def`, and is called without it.",
    ),
    _crash(
        "unpacking_does_not_fit",
        r"^ValueError: (too many|not enough) values to unpack",
        "The number of names on the left of `=`, or after `for`, is not the number of values. A "
        "vector's shape has one entry, and a loop over pairs needs zip or enumerate.",
    ),
    _crash(
        "too_many_indices",
        r"^IndexError: too many indices",
        "An array gets more indices than it has axes. A vector takes one: a[i], or a[i:j] with a "
        "colon for a slice. a[i, j] with a comma is for a matrix.",
    ),
    _crash(
        "no_such_axis",
        r"^AxisError|^IndexError: tuple index out of range",
        "An axis, or an entry of a tuple, is asked for that is not there. A vector has only axis 0 "
        "and shape[0]. Print the `.shape`.",
    ),
    _crash(
        "mask_does_not_fit",
        r"^IndexError: boolean index did not match",
        "A mask of True and False has another length than the axis that it picks from. Make it "
        "from an array with the same rows.",
    ),
    _crash(
        "list_entry_not_there",
        r"^IndexError: list assignment index out of range",
        "A list does not grow by `a[i] = ...`: that entry must exist already. Use append.",
    ),
    _crash(
        "index_out_of_range",
        r"^IndexError: .*out of (bounds|range)",
        "An index is past the end: k entries have the indices 0 to k - 1. Check where the index "
        "comes from, and that it counts along this axis of this array.",
    ),
    _crash(
        "key_not_there",
        r"^KeyError",
        "A dict is asked for a key that it does not hold. Print its keys beside the one asked for.",
    ),
    _crash(
        "array_as_number",
        r"converted to Python scalars",
        "An array is given where one number is needed. float, int and the functions of `math` take "
        "one number; np.sqrt, np.tanh and the like work on each entry of an array.",
    ),
    _crash(
        "ragged_array",
        r"inhomogeneous|all input arrays must have|all the input array",
        "Pieces of different shapes are put into one array, whose rows must all be alike. Print "
        "the shape of each piece.",
    ),
    _crash(
        "does_not_fit_its_place",
        r"array element with a sequence|could not broadcast input array|non-broadcastable output"
        r"|shape mismatch: value array",
        "What is stored has another shape than the place that it is stored in, such as a vector "
        "in a single entry. Print the `.shape` of both sides of the `=` or `+=`.",
    ),
    _crash(
        "reshape_does_not_fit",
        r"cannot reshape array",
        "reshape cannot change the number of entries, and the new shape has more or fewer.",
    ),
    _crash(
        "division_by_zero",
        r"^ZeroDivisionError",
        "Something is divided by zero. Work out the divisor on that line for this case: look for "
        "a count that starts at 0, is rounded down, or has 1 taken off.",
    ),
    _crash(
        "negative_power_of_integers",
        r"Integers to negative integer powers",
        "NumPy does not raise integers to a negative power. Divide instead, or use a float.",
    ),
    _crash(
        "calls_itself",
        r"^RecursionError",
        "A function calls itself without end, directly or through another one.",
    ),
)
