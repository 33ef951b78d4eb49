"""How the answers of adaline.py are called."""

from contextlib import suppress
from dis import opmap
from functools import cache
from itertools import permutations, product
from typing import Any

import numpy as np

from grader.course.checks import Case, Seen, Watched, calls, snapshot

from . import shuffles

SETTINGS = ("eta", "n_iter", "random_state", "shuffle", "batch_size")


_GD = "ANSWER(eta=eta, n_iter=n_iter, random_state=random_state)"
_SGD = "ANSWER(eta, n_iter, random_state, shuffle=shuffle)"
_MINI = "ANSWER(eta, n_iter, random_state, shuffle=shuffle, batch_size=batch_size)"
_FIT = "model = {}\nmodel.fit(X, y)\nmodel.w_, model.cost_"
_EACH_SEED = "[{}.fit(X, y).w_ for random_state in random_states]"
_REORDERED = """
import itertools
def w(rows, shuffle):
    return {}.fit(X[rows], y[rows]).w_
w([0, 1, 2], True), [w(list(p), False) for p in itertools.permutations(range(3))]
"""


@calls("ANSWER(X)")
def on_own_columns(answer: Any, case: Case) -> Seen:
    return on_columns(answer, case)


@calls("ANSWER(X, reference=reference)")
def on_columns(answer: Any, case: Case) -> Seen:
    given = dict(vars(case))
    arguments = Watched(**{name: value for name, value in given.items() if value is not None})
    result = answer(given.pop("X"), **given)
    return Seen(result=snapshot(result), changed=arguments.changed())


@calls("""
    floats = None if reference is None else reference * 1.0
    ANSWER(X, reference=reference), ANSWER(X * 1.0, reference=floats)
""")
def on_integers_and_floats(answer: Any, case: Case) -> Seen:
    floats = {name: None if each is None else each * 1.0 for name, each in vars(case).items()}
    return Seen(
        result=on_columns(answer, case).result, of_floats=on_columns(answer, Case(**floats)).result
    )


@calls("model = ANSWER()\nmodel.w_ = w_\nmodel.net_input(X)")
def net_inputs(answer: Any, case: Case) -> Seen:
    return Seen(result=snapshot(_with_weights(answer, case.w_).net_input(case.X)))


@calls("model = ANSWER()\nmodel.w_ = w_\nmodel.predict(X)")
def predictions(answer: Any, case: Case) -> Seen:
    return Seen(result=snapshot(_with_weights(answer, case.w_).predict(case.X)))


@calls("""
    model = ANSWER()
    model.w_ = earlier_w_.copy()
    model.net_input(X), model.predict(X)
    model.w_[:] = w_
    model.net_input(X), model.predict(X)
""")
def while_weights_change(answer: Any, case: Case) -> Seen:
    """One model gets `earlier_w_`, then `w_` written into that array, then `earlier_w_` anew."""

    def outputs(model: Any) -> list[Any]:
        return [snapshot(model.net_input(case.X)), snapshot(model.predict(case.X))]

    arguments, model = Watched(X=case.X), _with_weights(answer, case.earlier_w_)
    first = outputs(model)
    left = _read(model, "w_")
    model.w_[:] = case.w_
    overwritten = outputs(model)
    model.w_ = case.earlier_w_.copy()
    return Seen(
        used=overwritten + outputs(model),
        new=outputs(_with_weights(answer, case.w_)) + first,
        w=left,
        changed=arguments.changed(),
    )


@calls(_FIT.format(_GD))
def batch_fit(answer: Any, case: Case) -> Seen:
    return _one_fit(answer, case)


@calls(_FIT.format(_SGD))
def point_fit(answer: Any, case: Case) -> Seen:
    return _one_fit(answer, case)


@calls(_FIT.format(_MINI))
def mini_batch_fit(answer: Any, case: Case) -> Seen:
    return _one_fit(answer, case)


@calls("ANSWER(eta=eta, n_iter=n_iter).fit(X, y).cost_")
def past_overflow(answer: Any, case: Case) -> Seen:
    """Where NumPy gives inf or NaN, plain Python may raise. So only a raise on purpose fails."""
    model = _model(answer, case)
    try:
        with np.errstate(all="ignore"):
            model.fit(case.X, case.y)
        return Seen(n_costs=len(model.cost_))
    except Exception as error:
        if isinstance(error, NotImplementedError) or _is_on_purpose(error):
            raise
        return Seen(n_costs=None)


def _is_on_purpose(error: Exception) -> bool:
    """Whether it began at a `raise` or `assert` in the answer's file, and not in its arithmetic."""
    in_fit = last = error.__traceback__ and error.__traceback__.tb_next
    if not in_fit or not last or error.__context__:
        return False
    while last.tb_next:
        last = last.tb_next
    code = last.tb_frame.f_code
    is_raise = code.co_code[last.tb_lasti] == opmap["RAISE_VARARGS"]
    return is_raise and code.co_filename == in_fit.tb_frame.f_code.co_filename


@calls(_EACH_SEED.format(_SGD))
def first_epochs_of_points(answer: Any, case: Case) -> Seen:
    return _first_epochs(answer, case)


@calls(_EACH_SEED.format(_MINI))
def first_epochs_of_runs(answer: Any, case: Case) -> Seen:
    return _first_epochs(answer, case)


@calls(_FIT.format(_SGD))
def long_point_fit(answer: Any, case: Case) -> Seen:
    return _long_fit(answer, case)


@calls(_FIT.format(_MINI))
def long_mini_batch_fit(answer: Any, case: Case) -> Seen:
    return _long_fit(answer, case)


@calls(_REORDERED.format(_SGD))
def points_in_every_order(answer: Any, case: Case) -> Seen:
    return _in_every_order(answer, case)


@calls(_REORDERED.format(_MINI))
def runs_in_every_order(answer: Any, case: Case) -> Seen:
    return _in_every_order(answer, case)


def _in_every_order(answer: Any, case: Case) -> Seen:
    def weights(rows: list[int], shuffle: bool) -> np.ndarray | str:
        return _weights(_model(answer, case, shuffle=shuffle), case.X[rows], case.y[rows])

    orders = [list(each) for each in permutations(range(len(case.y)))]
    w, unshuffled = weights(orders[0], True), []
    for order in orders:
        unshuffled.append(weights(order, False))
        if _agree(w, unshuffled[-1]):  # one such order is all that the law asks for
            unshuffled[-1] = weights(order, False)  # again, so that it does not agree by chance
            break
    return Seen(w=w, unshuffled=unshuffled)


def _agree(one: np.ndarray | str, other: np.ndarray | str) -> bool:
    if isinstance(one, str) or isinstance(other, str) or one.shape != other.shape:
        return False
    return one.dtype == other.dtype == float and abs(one - other).max(initial=0) < 1e-12


def _first_epochs(answer: Any, case: Case) -> Seen:
    models = (_model(answer, case, random_state=seed) for seed in case.random_states)
    return Seen(weights=[_weights(model, case.X, case.y) for model in models])


def _long_fit(answer: Any, case: Case) -> Seen:
    """A shuffle may be only slightly biased, so it gets `n_iter_by_hand` epochs.

    That is needless if it is known to be fair. So it is if it draws nothing from `rgen`, which
    breaks a law of its own.
    """
    seen = _one_fit(answer, case)
    if not hasattr(case, "n_iter_by_hand") or np.shape(seen.cost) != (case.n_iter,):
        return seen
    unused = shuffles.after_reset(case.random_state, case.X.shape[1])
    with suppress(Exception):  # a fit without shuffle may raise, which other laws will say
        if seen.next_draw == unused.random() or _shuffles_in_a_known_way(answer, case):
            return seen
    case.n_iter = case.n_iter_by_hand
    return _one_fit(answer, case)


def _shuffles_in_a_known_way(answer: Any, case: Case) -> bool:
    """Whether a shuffled fit ends as one pass without shuffle does, over a fair shuffle's orders.

    Both fits are the answer's own, so a wrong update makes no difference.
    """

    def weights(rows: Any, count: int, **settings: Any) -> np.ndarray | str:
        # At so small a rate, the final weights still show the order of the first epoch.
        settings |= {"eta": 0.2 / count, "random_state": shuffles.SEED}
        return _weights(answer(**_settings(case) | settings), case.X[rows], case.y[rows])

    @cache
    def shuffled(count: int) -> np.ndarray | str:
        return weights(slice(None), count, n_iter=count)

    def agrees(shuffle: shuffles.Shuffle, count: int, of_last: bool) -> bool:
        rows = np.concatenate(shuffles.epochs(shuffle, case.X.shape, count, of_last))
        return _agree(shuffled(count), weights(rows, count, n_iter=1, shuffle=False))

    # Three epochs are enough to rule out most ways.
    return any(
        agrees(shuffle, 3, of_last) and agrees(shuffle, count, of_last)
        for (shuffle, count), of_last in product(shuffles.FAIR, (False, True))
    )


@calls(f"""
    new, twin, used = ({_GD} for _ in range(3))
    used.fit(earlier_X, y[: len(earlier_X)])
    new.fit(X, y), twin.fit(X, y), used.fit(X, y)
    new.w_, twin.w_, used.w_
""")
def new_and_used_models(answer: Any, case: Case) -> Seen:
    new, twin = _one_fit(answer, case), _one_fit(answer, case)
    used = _model(answer, case)
    used.fit(case.earlier_X, case.y[: len(case.earlier_X)].copy())
    return Seen(new=new, twin=twin, used=_fit(used, case))


@calls("""
    a, b = (ANSWER(eta, n_iter, random_state, shuffle=False) for _ in range(2))
    a.partial_fit(X, y), b.fit(X, y)
    a.w_, b.w_
""")
def partial_fit_and_fit(answer: Any, case: Case) -> Seen:
    model, other = (_model(answer, case, shuffle=False) for _ in range(2))
    model.partial_fit(case.X.copy(), case.y.copy())
    return Seen(w=_read(model, "w_"), of_fit=_weights(other, case.X, case.y))


@calls(f"""
    model = {_SGD}
    if fit_first: model.fit(X, y)
    if w_ is not None: model.w_ = w_
    [(model.partial_fit(X, y), np.copy(model.w_)) for call in range(2)]
""")
def two_partial_fits(answer: Any, case: Case) -> Seen:
    model = _model(answer, case)
    if case.fit_first:
        model.fit(case.X.copy(), case.y.copy())
    elif case.w_ is not None:
        model.w_ = case.w_
    before = Seen(w=_read(model, "w_"), cost=snapshot(getattr(model, "cost_", [])))
    passes = [_train(model, model.partial_fit, case) for _ in range(2)]
    return Seen(before=before, passes=passes, cost=snapshot(getattr(model, "cost_", [])))


def _with_weights(answer: Any, weights: np.ndarray) -> Any:
    model = answer()
    model.w_ = weights.copy()
    return model


def _model(answer: Any, case: Case, **more: Any) -> Any:
    return answer(**_settings(case), **more)


def _settings(holder: Any) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in SETTINGS if hasattr(holder, name)}


def _weights(model: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray | str:
    model.fit(X.copy(), y.copy())
    return _read(model, "w_")


def _one_fit(answer: Any, case: Case) -> Seen:
    return _fit(_model(answer, case), case)


def _fit(model: Any, case: Case) -> Seen:
    seen = _train(model, model.fit, case)
    rgen: Any = getattr(model, "rgen", None)
    seen.next_draw = float(rgen.random()) if hasattr(rgen, "random") else None
    seen.cost, seen.n_iter = _read(model, "cost_"), case.n_iter
    return seen


def _train(model: Any, method: Any, case: Case) -> Seen:
    X, y = case.X.copy(), case.y.copy()
    arguments, settings = Watched(X=X, y=y), _settings(model)
    returned = method(X, y)
    return Seen(
        w=_read(model, "w_"),
        returned="self" if returned is model else type(returned).__name__.removesuffix("Type"),
        changed=arguments.changed(),
        changed_settings=[
            name for name, value in settings.items() if getattr(model, name, None) != value
        ],
    )


def _read(model: Any, name: str) -> np.ndarray | str:
    return snapshot(getattr(model, name)) if hasattr(model, name) else "missing"
