"""Draws the bank's cases from the checks' strategies."""

import sys
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.strategies import SearchStrategy

from grader.course.bank import AUTHORS_MISTAKE, Entry, ModuleCases, named_cases
from grader.course.importing import with_location
from grader.worker.mount import Mount
from grader.worker.plain import Case, encode
from grader.worker.properties import steady_hypothesis


def main(mount: str, draw: str, *modules: str) -> None:
    code = msgspec.json.decode(mount, type=Mount)
    try:
        with steady_hypothesis():
            drawn = {module: draw_module(code, module, draw) for module in modules}
    except Exception as error:
        sys.stderr.buffer.write(with_location(error, code).encode(errors="replace"))
        sys.exit(AUTHORS_MISTAKE)
    sys.stdout.buffer.write(msgspec.msgpack.encode(drawn))


def draw_module(code: Mount, module: str, draw: str) -> ModuleCases:
    return {
        name: [_example(case, place) for place, case in enumerate(cases.examples)]
        + [
            entry
            for number, family in enumerate(cases.families)
            for entry in draw_family(family, cases.count, f"{draw} {module} {name} {number}")
        ]
        for name, cases in named_cases(code, module).items()
    }


def _example(case: Case, place: int) -> Entry:
    return msgspec.structs.replace(to_entry(case), size=(0, place))


def draw_family(family: SearchStrategy[Case], count: int, salt: str) -> list[Entry]:
    """Draw more than needed, and keep an even spread from the largest case to the smallest."""
    pool = {_draw_one(family, f"{salt} {number}") for number in range(count + count // 2 + 1)}
    by_size = sorted(pool, reverse=True)
    places = np.linspace(0, len(by_size) - 1, count).round().astype(int)
    return [by_size[place] for place in dict.fromkeys(places)]


def _draw_one(family: SearchStrategy[Case], salt: str) -> Entry:
    # A run opens with the plainest case, and from the third on it varies earlier ones. Both kinds
    # are full of equal entries, and catch little. Only the second case is drawn freely.
    drawn: list[Entry] = []

    @seed(salt)
    @settings(
        max_examples=2,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(family)
    def collect(case: Case) -> None:
        drawn.append(to_entry(case))

    collect()
    return drawn[-1]


def to_entry(case: Case) -> Entry:
    fields = dict(vars(case))
    known = fields.pop("known", None)
    magnitudes = np.abs(np.fromiter(_numbers(fields), dtype=float))
    # Rounded, or the last bit of a system's logarithm would decide which cases are kept.
    size = (len(magnitudes), round(float(np.log1p(magnitudes).sum()), 6))
    return Entry(size, encode(Case(**fields)), encode(known))


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Case):
        value = vars(value)
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item)
    else:
        yield value if isinstance(value, int | float) else 0
