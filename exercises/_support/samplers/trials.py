"""How the answers of samplers.py are called."""

from array import array
from collections.abc import Set
from contextlib import suppress
from itertools import islice, product
from typing import Any

import numpy as np

from grader.course.checks import Case, Seen, calls, overlap, snapshot

MOST_POINTS = 60_000  # well above what any case asks for


@calls("""
    rng = np.random.default_rng(seed)
    [list(ANSWER(m, batch_size, rng)) for _ in range(epochs)]
""")
def many_epochs(answer: Any, case: Case) -> Seen:
    """Calls the sampler `case.epochs` times with one generator.

    The epochs come back end to end: all `points`, the `sizes` of the batches, and the `lengths` of
    the epochs. If a result has another form, `wrong_form` says which. Its numbers still count.
    """
    m, batch_size, rng = case.m, case.batch_size, np.random.default_rng(case.seed)
    state = rng.bit_generator.state
    points: list[Any] = []
    sizes: list[int] = []
    lengths, wrong_form = [], None
    most_batches = m + batch_size + 2  # a generator may never end
    for _ in range(case.epochs):
        epoch, before = answer(m, batch_size, rng), len(sizes)
        if type(epoch) is np.ndarray and epoch.ndim == 2:
            epoch = epoch[:most_batches].tolist()
        elif type(epoch) is not list and not np.iterable(epoch):
            wrong_form = f"The epoch is {_in_words(epoch)}"
            break
        for batch in islice(epoch, most_batches):
            if type(batch) is np.ndarray and batch.ndim == 1:
                batch = batch.tolist()
            elif type(batch) is not list and not _is_flat(batch):
                wrong_form, batch = (
                    wrong_form or f"A batch is {_in_words(batch)}",
                    _numbers_in(batch),
                )
            points.extend(batch)
            sizes.append(len(batch))
            if len(points) > MOST_POINTS:
                break
        lengths.append(len(sizes) - before)
        if len(points) > MOST_POINTS:
            break
    return Seen(
        wrong_form=wrong_form,
        points=_as_array(points[:MOST_POINTS]),
        sizes=np.array(sizes, dtype=np.int32),
        lengths=np.array(lengths, dtype=np.int32),
        drew=rng.bit_generator.state != state,
    )


@calls("""
    rng = np.random.default_rng(seed)
    first, second = list(ANSWER(m, batch_size, rng)), list(ANSWER(m, batch_size, rng))
    [[np.shares_memory(a, b) or a is b for b in first + second] for a in first]
""")
def kept_batches(answer: Any, case: Case) -> Seen:
    """Whether a batch changes once it is handed out, or two calls hand out the same storage."""
    rng, kept, handed = np.random.default_rng(case.seed), [], []
    for _ in range(2):
        epoch = answer(case.m, case.batch_size, rng)
        first = islice(epoch, case.m) if np.iterable(epoch) else ()
        batches = [(batch, snapshot(batch)) for batch in first]
        kept.append([each for each in (epoch, *(b for b, _ in batches)) if np.iterable(each)])
        handed += batches
    changed = any(not np.array_equal(snapshot(batch), copy) for batch, copy in handed)
    return Seen(reuses=changed or any(overlap(*pair) for pair in product(*kept)))


@calls("""
    twins = np.random.default_rng(seed), np.random.default_rng(seed)
    [[list(ANSWER(m, batch_size, rng)) for _ in range(epochs)] for rng in twins]
""")
def with_equal_seeds(answer: Any, case: Case) -> Seen:
    return Seen(**vars(many_epochs(answer, case)), again=many_epochs(answer, case))


@calls("ANSWER(batches, m)")
def on_batches(answer: Any, case: Case) -> Seen:
    before = [np.ravel(batch).tolist() for batch in case.batches]
    result = snapshot(answer(case.batches, case.m))
    after = [np.ravel(batch).tolist() for batch in case.batches]
    return Seen(result=result, changed={} if after == before else {"batches": after})


@calls("ANSWER((batch for batch in batches), m)")
def on_a_generator(answer: Any, case: Case) -> Seen:
    return Seen(result=snapshot(answer((batch for batch in case.batches), case.m)))


@calls("ANSWER(tuple(range(*pair) for pair in bounds), m)")
def on_ranges(answer: Any, case: Case) -> Seen:
    return Seen(result=snapshot(answer(tuple(range(*pair) for pair in case.bounds), case.m)))


def _is_flat(batch: Any) -> bool:
    if type(batch) in (range, tuple) and batch and isinstance(batch[0], (int, np.integer)):
        return True
    return np.ndim(snapshot(batch)) == 1


def _as_array(points: list[Any]) -> np.ndarray | str:
    """Small integers take 16 bits each, which is quicker to convert and to send."""
    if points and not isinstance(points[0], bool):
        with suppress(TypeError, OverflowError):
            return np.array(array("h", points))
    return snapshot(points)


def _numbers_in(batch: Any) -> list[Any]:
    copy = snapshot(list(batch) if isinstance(batch, Set) else batch)
    return [] if isinstance(copy, str) else copy.ravel().tolist()


def _in_words(value: Any) -> str:
    copy = snapshot(value)
    if isinstance(copy, str):
        return copy
    return f"an array of shape {copy.shape}" if copy.ndim else "a single value"
