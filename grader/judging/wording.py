"""Puts a failed attempt into words and readable numbers."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from grader.course.check_definition import Case, Mismatch
from grader.course.symptoms import Attempt
from grader.judging.literals import case_id, fields_of, literal
from grader.record import Failure
from grader.submission.source import Source
from grader.worker.protocol import Raised

VALUE_WIDTH = 68
_INPUT_WIDTH = 240
_INPUT_DIGITS = 7


def describe(attempt: Attempt, sources: Mapping[str, Source], call: str = "") -> Failure:
    """`sources` holds the student's files by the names that they were compiled under."""
    given = [
        f"{name} = {_cut(literal(value, _INPUT_DIGITS, _INPUT_WIDTH // 3), _INPUT_WIDTH)}"
        for name, value in fields_of(attempt.case).items()
    ]
    failure = Failure(
        given=given, case=case_id(attempt.case), call=call, printed=attempt.printed[:1000]
    )
    if raised := attempt.raised:
        failure.problem, failure.exception = explain(raised), raised.kind[:80]
        if raised.line and (source := sources.get(raised.file or "")):
            point_at(failure, source, raised.line)
            failure.problem = explain(raised, _function_around(source, raised.line))
        elif not raised.file and (reason := _why_unread(raised)):
            failure.problem = f"The check could not read the result. {reason}"
    elif mismatch := attempt.mismatch:
        failure.problem, failure.hints = mismatch.problem[:500], list(mismatch.hints)
        if mismatch.expected is not None:
            failure.expected, failure.actual = _contrast(mismatch.expected, mismatch.actual)
            failure.problem += _departure(mismatch)
    return failure


def point_at(failure: Failure, source: Source, line: int) -> None:
    failure.where, failure.place = source.locate(line), source.place(line)
    failure.line = source.line(line)[:200]


def explain(raised: Raised, function: str | None = None) -> str:
    if raised.kind == "NotImplementedError":
        what = function or "this part"
        return f"NotImplementedError: write {what} next, and take out its `raise` line."
    if raised.kind == "SystemExit":
        return "SystemExit: the answer calls sys.exit() or exit(), which ends the program."
    if raised.kind == "RecursionError":
        return "RecursionError: endless recursion. A function keeps calling itself."
    text = " ".join(raised.text[:500].split())
    return f"{raised.kind[:80]}: {text}" if text else raised.kind[:80]


def _function_around(source: Source, line: int) -> str | None:
    """The nearest that is indented less than the line, or that starts on it."""
    lines = source.lines[: max(line, 1)]
    depth = len(lines[-1]) - len(lines[-1].lstrip())
    for back, text in enumerate(reversed(lines)):
        if (found := re.match(r"(\s*)def (\w+)", text)) and (len(found[1]) < depth or not back):
            return found[2]
    return None


def _why_unread(raised: Raised) -> str | None:
    """For an exception that passed through no line of the answer, and so arose in the trial."""
    error = explain(raised)
    if re.match(r"TypeError: .*(\(\) (missing|takes|got) |is not callable)", error):
        return None  # the call itself failed, and there is no result
    if not re.match(r"(Key|Index|Attribute|Type)Error|ValueError: .* to unpack", error):
        return None
    if "NoneType" in raised.text:
        return f"It found None, as when a `return` is missing ({error})."
    if raised.kind == "KeyError":
        return f"It lacks a column, label or key ({error})."
    return f"Its form is not the one asked for ({error})."


def show(value: Any, digits: int = 4, width: int = VALUE_WIDTH) -> str:
    return _cut(_show(value, digits, width), width)


def _cut(text: str, width: int) -> str:
    """At a space, if there is one."""
    return text if len(text) <= width else text[: width - 4].rsplit(" ", 1)[0] + " ..."


def _show(value: Any, digits: int, width: int) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = np.asarray(value)[:width].tolist() if value.ndim else value.item()
    if isinstance(value, Case):
        value = vars(value)
    if isinstance(value, float):
        # Rounded twice, so that rounding error does not show 0.18625 as both 0.1862 and 0.1863.
        steady = float(f"{value + 0.0:.{digits + 3}g}")
        text = f"{steady:.{digits}g}"
        return f"{text}." if text.lstrip("-").isdigit() else text  # as NumPy tells 2. from 2
    if isinstance(value, dict):
        pairs = (f"{key}: {_show(item, digits, width)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_show(item, digits, width) for item in value[:width]) + "]"
    return repr(value)


def _departure(mismatch: Mismatch) -> str:
    """Where the value first differs from the right one, and by what factor."""
    expected, actual = mismatch.expected, mismatch.actual
    if not _same_shape(expected, actual):
        return ""
    if not (differs := _differs(expected, actual)).any():
        return ""
    place = tuple(np.argwhere(differs)[0].tolist()) if expected.ndim else ()
    named = ", ".join(f"{axis} {at}" for axis, at in zip(mismatch.axes, place, strict=False))
    factor = _factor(expected[place], actual[place])
    if expected.size == 1:
        return f" It is {factor:.4g} times the right value." if factor else ""
    ending = f", where it is {factor:.4g} times the right value" if factor else ""
    return f" It first departs at {named or list(place)}{ending}."


def _factor(right: Any, found: Any) -> float | None:
    """None where it would say nothing."""
    if isinstance(right, str) or isinstance(found, str) or not (right and found):
        return None
    factor = float(found) / float(right)
    return factor if np.isfinite(factor) and abs(factor - 1) > 1e-3 else None


def _differs(expected: np.ndarray, actual: np.ndarray) -> np.ndarray:
    if expected.dtype.kind == "U" or actual.dtype.kind == "U":
        return expected.astype(str) != actual.astype(str)
    return ~np.isclose(actual, expected, rtol=1e-9, atol=1e-12, equal_nan=True)


def _contrast(expected: Any, actual: Any) -> tuple[str, str]:
    """Both values, with as many digits as it takes to differ. Of long ones, the first gap."""
    while _same_shape(expected, actual) and _is_long(expected):
        first = np.argmax(_differs(expected, actual).reshape(len(expected), -1).any(axis=1))
        expected, actual = expected[first], actual[first]
    digits = next((d for d in (4, 7, 10, 13) if show(expected, d) != show(actual, d)), 4)
    return _plain(expected, digits), _plain(actual, digits)


def _is_long(array: np.ndarray) -> bool:
    return array.ndim > 0 and len(show(array, width=999)) > VALUE_WIDTH


def _plain(value: Any, digits: int) -> str:
    return value[:VALUE_WIDTH] if type(value) is str else show(value, digits)


def _same_shape(expected: Any, actual: Any) -> bool:
    arrays = isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray)
    return arrays and expected.shape == actual.shape
